"""The adaptive lasso: a second lasso, weighted by the first."""

from sklearn.base import BaseEstimator, RegressorMixin

import lassobook as lb


class AdaptiveLasso(RegressorMixin, BaseEstimator):
    def __init__(self, alpha="cv"):
        self.alpha = alpha

    def fit(self, X, y):
        first = lb.Lasso(self.alpha).fit(X, y)
        second = lb.Lasso(self.alpha, penalty_weights=weights(first.coef_)).fit(X, y)
        self.alphas_ = first.alpha_, second.alpha_
        self.coef_ = second.coef_
        self.intercept_ = second.intercept_
        return self

    def predict(self, X):
        return X @ self.coef_ + self.intercept_

    def fit_resamples(self, resamples):
        """Optional. The same for a batch, with both penalties held fixed."""
        first_alpha, second_alpha = self.alphas_
        first = resamples.lasso(first_alpha)
        return resamples.lasso(second_alpha, penalty_weights=weights(first))


def weights(coef):
    return 1 / (abs(coef) + 0.1)
