"""The error of each fold's fits on its test rows."""

from typing import NamedTuple

import numpy as np

from .compiling import Array, helper, kernel


class TestRows(NamedTuple):
    """The test rows of F folds, end to end: those of fold f are rows[edges[f] : edges[f + 1]].

    `responses` is (m, len(rows)), and `means` (F, p). Both come from each fold's training rows:
    the responses are centred already, and the means are to be taken from the columns.
    """

    rows: Array
    edges: Array
    responses: Array
    means: Array


@kernel
def mean_squared_errors(matrix: Array, tests: TestRows, coefs: Array) -> Array:
    """(F, K) errors of the (F * m, K, p) fits, pooled over the m responses."""
    m, (_, steps, p) = len(tests.responses), coefs.shape
    losses = np.zeros((len(tests.means), steps))
    for fold in range(len(losses)):
        first, last = tests.edges[fold], tests.edges[fold + 1]
        fits = coefs[fold * m : (fold + 1) * m].reshape(m * steps, p)
        predictions = _predict(matrix, tests.rows[first:last], tests.means[fold], fits)
        for b in range(m * steps):
            y = tests.responses[b // steps, first:last]
            total = 0.0
            for i in range(len(y)):
                total += (predictions[b, i] - y[i]) ** 2
            losses[fold, b % steps] += total / (m * len(y))
    return losses


@helper
def _predict(matrix: Array, rows: Array, means: Array, fits: Array) -> Array:
    """One product, on the columns that any of the fits uses."""
    is_used = np.zeros(len(matrix), np.bool_)
    for fit in fits:
        for k in range(len(fit)):
            is_used[k] |= fit[k] != 0
    used = np.flatnonzero(is_used)
    X = np.empty((len(used), len(rows)))
    compact = np.empty((len(fits), len(used)))
    for k, j in enumerate(used):
        for i in range(len(rows)):
            X[k, i] = matrix[j, rows[i]] - means[j]
        for b in range(len(fits)):
            compact[b, k] = fits[b, j]
    return compact @ X
