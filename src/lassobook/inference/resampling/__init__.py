"""The bootstrap: a scheme draws a batch of resamples, and an estimator refits it."""
