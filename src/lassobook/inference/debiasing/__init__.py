"""The de-biased lasso's scores, standard errors and group tests."""
