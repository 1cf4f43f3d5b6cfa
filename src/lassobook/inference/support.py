"""Prune the lasso's support, if cross-validation says that a few columns explain y.

The lasso selects null columns that resemble the signals, and adjusting for them costs power. But
where there are many small effects they stand in for those, and dropping them biases the rest.
"""

import numpy as np

from ..solvers.compiling import Array
from .cross_validation import fold_versions
from .design import Columns
from .fit import Fit
from .fitting import fit_lasso


def choose_support(fit: Fit) -> Array:
    """The columns that every score is adjusted for. Unpenalised ones are always among them."""
    columns, unpenalised = fit.columns, fit.penalty[0] == 0
    selected = np.flatnonzero((fit.lasso != 0) | unpenalised)
    if fit.tuning is None or _pruned_error(fit, fit.tuning.folds) > fit.tuning.curve.error.min():
        return selected
    everything = np.ones(columns.n, bool)
    pruned, _ = _prune(columns, fit.y, everything, fit.lasso, fit.penalty[0])
    return np.union1d(pruned, np.flatnonzero(unpenalised))


def _pruned_error(fit: Fit, folds: Array) -> float:
    """The held-out error of least squares on a support that each fold selects and prunes."""
    columns, rows = fit.columns, fold_versions(fit.columns, folds)
    responses = np.tile(fit.y, (folds.shape[1], 1))
    penalties = rows.penalty(fit.penalty, fit.standardize)
    lassos = fit_lasso(columns, responses, np.array([fit.alpha]), penalties, fit.lasso[None], rows)
    errors = [
        _prune(columns, fit.y, train, lasso, fit.penalty[0])[1][test]
        for train, test, lasso in zip(*folds, lassos[0, :, 0], strict=True)
    ]
    return float(np.mean(np.concatenate(errors) ** 2))


def _prune(
    columns: Columns, y: Array, train: Array, lasso: Array, penalty: Array
) -> tuple[Array, Array]:
    """Drop the weakest column, until each has a t-statistic above what noise reaches among p.

    Only the `train` rows are fitted. Returns the columns left, and the residuals of all rows.
    """
    selected = np.flatnonzero(lasso)
    X = columns.take(selected)
    if columns.fit_intercept:
        X, y = X - X[:, train].mean(axis=1, keepdims=True), y - y[train].mean()
    inverse = np.linalg.pinv(X[:, train] @ X[:, train].T, hermitian=True)
    coef = inverse @ (X[:, train] @ y[train])
    rss = np.sum((y - coef @ X)[train] ** 2)
    threshold = 2 * np.log(np.count_nonzero(penalty < np.inf) or 1)
    df = np.count_nonzero(train) - len(selected) - columns.fit_intercept
    left, removable = np.ones(len(selected), bool), penalty[selected] > 0
    while (open_ := np.flatnonzero(left & removable)).size:
        rises = coef[open_] ** 2 / inverse[open_, open_]
        weakest = open_[rises.argmin()]
        if rises.min() * df >= threshold * rss:
            break
        step = inverse[weakest] / inverse[weakest, weakest]
        coef -= coef[weakest] * step
        inverse -= np.outer(inverse[weakest], step)
        left[weakest], rss, df = False, rss + rises.min(), df + 1
    return selected[left], y - coef[left] @ X[left]
