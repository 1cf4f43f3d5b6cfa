"""Make a score orthogonal to the columns that could pass their effect off as its own."""

import numpy as np

from .compiling import Array, helper, kernel

HIDDEN = 2.0  # a column's true t-statistic may exceed its observed one by this much
VANISHED = 1e-14  # a mean square this small is rounding error


@helper
def _threat(
    covariance: float, own: float, other: float, own_y: float, other_y: float, n: int
) -> float:
    """How far leaving another column out could move a column's estimate, in standard errors.

    The arguments are inner products: of the two columns, of each with itself, and of each with
    y / sigma. A column that would leave nothing of ours is no threat: only sparsity can decide.
    """
    left = other - covariance * covariance / own
    if left <= max(1e-13 * other, VANISHED * n):
        return 0.0
    t = (other_y - covariance * own_y / own) / np.sqrt(left)
    return abs(covariance) / np.sqrt(own * left) * (abs(t) + HIDDEN)


@kernel
def first_threats(
    covariances: Array, own: float, others: Array, own_y: float, others_y: Array, n: int
) -> Array:
    """The threat of each of many columns, from inner products that are at hand."""
    threats = np.empty(len(others))
    for k in range(len(others)):
        threats[k] = _threat(covariances[k], own, others[k], own_y, others_y[k], n)
    return threats


@helper
def _worst_rival(column: Array, candidates: Array, y: Array, limit: float) -> int:
    """The candidate with the largest threat above `limit`, or -1."""
    own = np.sum(column * column)
    own_y = np.sum(column * y)
    worst = limit
    chosen = -1
    for k in range(len(candidates)):
        covariance = other = other_y = 0.0
        for i in range(len(y)):
            covariance += candidates[k, i] * column[i]
            other += candidates[k, i] * candidates[k, i]
            other_y += candidates[k, i] * y[i]
        threat = _threat(covariance, own, other, own_y, other_y, len(y))
        if threat > worst:
            worst = threat
            chosen = k
    return chosen


@helper
def _sweep(vector: Array, unit: Array) -> None:
    """Remove a unit vector's direction, in place."""
    length = 0.0
    for i in range(len(unit)):
        length += vector[i] * unit[i]
    for i in range(len(unit)):
        vector[i] -= length * unit[i]


@kernel
def remove_rivals(
    score: Array, column: Array, candidates: Array, y: Array, limit: float, most: int
) -> None:
    """Project a column's worst rival out of every argument, until none is left or `most` are out.

    A rival is a candidate whose threat exceeds `limit`.
    All the vectors, `candidates` being rows, must already be orthogonal to the rest of the model,
    and y must be in units of sigma.
    """
    for _ in range(most):
        rival = _worst_rival(column, candidates, y, limit)
        if rival < 0:
            return
        unit = candidates[rival] / np.sqrt(np.sum(candidates[rival] ** 2))
        _sweep(score, unit)
        _sweep(column, unit)
        _sweep(y, unit)
        for k in range(len(candidates)):
            _sweep(candidates[k], unit)
