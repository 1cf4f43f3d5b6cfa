"""Make a score orthogonal to the columns that could pass their effect off as its own."""

import numpy as np

from .compiling import Array, helper, kernel
from .sparse import dot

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
def _sweep(vector: Array, unit: Array) -> float:
    """Remove a unit vector's direction, in place; return how much there was of it."""
    length = dot(vector, unit)
    for i in range(len(unit)):
        vector[i] -= length * unit[i]
    return length


@kernel
def remove_rivals(
    score: Array, column: Array, candidates: Array, y: Array, limit: float, most: int
) -> None:
    """Project a column's worst rival out of it, its score and y, until none is left or `most` are.

    A rival is a candidate whose threat exceeds `limit`, given the rivals before it.
    All the vectors, `candidates` being rows, must already be orthogonal to the rest of the model,
    and y must be in units of sigma.
    """
    count, n = candidates.shape
    covariances, others, others_y = np.empty(count), np.empty(count), np.empty(count)
    for k in range(count):
        covariances[k] = dot(candidates[k], column)
        others[k] = dot(candidates[k], candidates[k])
        others_y[k] = dot(candidates[k], y)
    units = np.empty((most, n))
    for found in range(most):
        own, own_y = dot(column, column), dot(column, y)
        threats = first_threats(covariances, own, others, own_y, others_y, n)
        rival = np.argmax(threats)
        if not threats[rival] > limit:
            return
        unit = units[found]
        for i in range(n):
            unit[i] = candidates[rival, i]
        for _ in range(2):  # the second pass removes the rounding error of the first
            for earlier in units[:found]:
                _sweep(unit, earlier)
        unit /= np.sqrt(dot(unit, unit))
        _sweep(score, unit)
        of_column, of_y = _sweep(column, unit), _sweep(y, unit)
        for k in range(count):
            load = dot(candidates[k], unit)
            covariances[k] -= load * of_column
            others[k] -= load * load
            others_y[k] -= load * of_y
        others[rival] = 0.0
