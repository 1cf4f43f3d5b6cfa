"""Prune the lasso's support, if cross-validation says that a few columns explain y.

The lasso selects null columns that resemble the signals, and adjusting for them costs power. But
where there are many small effects they stand in for those, and dropping them biases the rest.
"""

from typing import NamedTuple

import numpy as np

from ...fitting.folds import Folds, training_sets
from ...fitting.lasso import fit_at
from ...fitting.problems import Problems
from ...solvers.compiling import Array
from ..fit import Fit


class Pruned(NamedTuple):
    """The columns that are left, and the residuals of least squares on them, for all rows."""

    support: Array
    residuals: Array


def choose_support(fit: Fit) -> Array:
    """The columns that every score is adjusted for. Unpenalised ones are always among them."""
    support = np.flatnonzero(fit.lasso)
    if fit.tuning and _pruned_error(fit, fit.tuning.folds) <= fit.tuning.curve.error.min():
        all_rows = np.ones(fit.data.columns.n, bool)
        support = _prune(fit, fit.lasso, all_rows).support
    return np.union1d(support, np.flatnonzero(fit.weights.values == 0))


def _pruned_error(fit: Fit, folds: Folds) -> float:
    """The held-out error of least squares on a support that each fold selects and prunes."""
    columns = fit.data.columns
    training = training_sets(columns, folds.train)
    responses = np.tile(fit.data.y, (len(folds.train), 1))
    weights = training.rescale(fit.weights.values, fit.weights.standardize)
    problems = Problems(columns, responses, weights, reweighting=training)
    lassos = fit_at(problems, fit.alpha, start=fit.lasso).lasso
    errors = [
        _prune(fit, lasso, train).residuals[test]
        for lasso, train, test in zip(lassos, folds.train, folds.test, strict=True)
    ]
    return float(np.mean(np.concatenate(errors) ** 2))


def _prune(fit: Fit, lasso: Array, train: Array) -> Pruned:
    """Drop the weakest column, until each has a t-statistic above what noise reaches among p.

    Only the `train` rows are fitted.
    """
    columns, y, weights = fit.data.columns, fit.data.y, fit.weights.values
    selected = np.flatnonzero(lasso)
    X = columns.take(selected)
    if columns.fit_intercept:
        X = X - X[:, train].mean(axis=1, keepdims=True)
        y = y - y[train].mean()
    inverse = np.linalg.pinv(X[:, train] @ X[:, train].T, hermitian=True)
    coef = inverse @ (X[:, train] @ y[train])
    rss = np.sum((y - coef @ X)[train] ** 2)
    df = np.count_nonzero(train) - len(selected) - columns.fit_intercept
    least_t_squared = 2 * np.log(np.count_nonzero(weights < np.inf) or 1)
    left = np.ones(len(selected), bool)
    penalised = weights[selected] > 0
    while (removable := np.flatnonzero(left & penalised)).size:
        rises = coef[removable] ** 2 / inverse[removable, removable]  # in RSS, if each were dropped
        if rises.min() * df >= least_t_squared * rss:
            break
        weakest = removable[rises.argmin()]
        step = inverse[weakest] / inverse[weakest, weakest]
        coef -= coef[weakest] * step
        inverse -= np.outer(inverse[weakest], step)
        left[weakest] = False
        rss += rises.min()
        df += 1
    return Pruned(selected[left], y - coef[left] @ X[left])
