"""One smooth segment of a likelihood's lasso path, and Newton's method for the points on it."""

from typing import NamedTuple

import numpy as np

from . import cholesky
from .cholesky import Factor
from .compiling import Array, helper, integer, kernel
from .likelihoods import Derivatives, Model, derivatives_at, whiten

CONVERGED = 1e-9  # a step that moves no row's predictor by more, relative to 1 + its size
SLOW = 0.05  # a step that shrinks by less than this factor calls for a new information matrix
STALLED = 0.6  # and with a new one, it means that there is no solution nearby
NOISE = 1e-5  # unless the step is this small, and so is rounding error
ITERATIONS = 30
DEPENDENT = 1e-12  # a pivot, relative to its diagonal
BAND = 48  # rows of the information that one matrix product makes
UNPINNED = -1


class Segment(NamedTuple):
    """The fits on some standardised columns, the `rows`, whose gradient is alpha * `pull`.

    The pull of an active column is its weight times its sign, and that of an unpenalised one is 0.
    """

    model: Model
    rows: Array
    pull: Array


class Point(NamedTuple):
    """A fit at the penalty `alpha`. `coef` has an entry for each row of its segment."""

    alpha: float
    coef: Array
    predictor: Array
    derivatives: Derivatives


@kernel
def gradient_of(rows: Array, residuals: Array) -> Array:
    """Of loglik / n, for each row."""
    return rows @ residuals / len(residuals)


@kernel
def point_at(segment: Segment, alpha: float, coef: Array) -> Point:
    """The point with these coefficients, whether or not it is on the segment."""
    predictor = coef @ segment.rows
    return Point(alpha, coef, predictor, derivatives_at(segment.model, predictor))


@kernel
def information_at(segment: Segment, point: Point) -> Array:
    """The Hessian of -loglik / n. It is symmetric, so each band stops at the diagonal."""
    whitened = whiten(point.derivatives, segment.rows)
    size, n = whitened.shape
    information = np.empty((size, size))
    for first in range(0, size, BAND):
        band = whitened[first : first + BAND] @ whitened[: first + BAND].T
        for i in range(first, first + len(band)):
            for j in range(i + 1):
                information[i, j] = information[j, i] = band[i - first, j] / n
    return information


@helper
def tangent(segment: Segment, point: Point) -> tuple[Array, Factor, bool]:
    """The coefficients' change for a unit fall in alpha, and the information's factor.

    The last result is whether the columns are independent. If not, the change is zero.
    """
    information = information_at(segment, point)
    size = len(information)
    factor = cholesky.with_room(cholesky.empty(size), integer(0), size)
    for j in range(size):
        if not cholesky.append(factor, j, information, j, 0.0) > DEPENDENT:
            return np.zeros(size), factor, False
    return _solve(factor, segment.pull), factor, True


@kernel
def correct(segment: Segment, alpha: float, guess: Array, pinned: int) -> tuple[Point, bool]:
    """The point at `alpha`, from a near guess; and whether Newton's method found it.

    If a coefficient is `pinned`, it is instead the point at which that one is zero. That is a
    knot, whether the column enters there or leaves.
    """
    point = start = point_at(segment, alpha, guess)
    direction, factor, independent = tangent(segment, point)
    renewed = True
    previous = np.inf
    for _ in range(ITERATIONS):
        if not independent:
            break
        excess = gradient_of(segment.rows, point.derivatives.residuals) - alpha * segment.pull
        coef = point.coef + _solve(factor, excess)
        if pinned != UNPINNED:
            fall = -coef[pinned] / direction[pinned]
            alpha -= fall
            coef = coef + fall * direction
            coef[pinned] = 0
        before, point = point, point_at(segment, alpha, coef)
        size = _largest_move(before.predictor, point.predictor, start.predictor)
        if size <= CONVERGED:
            return point, True
        if not size < (STALLED * previous if renewed else np.inf):
            return point, size <= NOISE
        renewed = size > SLOW * previous
        if renewed:
            direction, factor, independent = tangent(segment, point)
        previous = size
    return point, False


@helper
def _solve(factor: Factor, rhs: Array) -> Array:
    cholesky.solve(factor, len(rhs), rhs)
    return factor.work[: len(rhs)].copy()


@helper
def _largest_move(before: Array, after: Array, start: Array) -> float:
    """Relative to 1 + the size at the start. It is NaN if any move is."""
    return (np.abs(after - before) / (1 + np.abs(start))).max()
