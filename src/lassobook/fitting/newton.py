"""One smooth segment of a likelihood's lasso path, and Newton's method for the points on it."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from ..solvers.compiling import Array
from .likelihoods import Derivatives, Likelihood

CONVERGED = 1e-9  # a step that moves no row's predictor by more, relative to 1 + its size
SLOW = 0.05  # a step that shrinks by less than this factor calls for a new information matrix
STALLED = 0.6  # and with a new one, it means that there is no solution nearby
NOISE = 1e-5  # unless the step is this small, and so is rounding error
ITERATIONS = 30
DEPENDENT = 1e-12  # a pivot, relative to its diagonal


class Point(NamedTuple):
    """A fit at the penalty `alpha`. `coef` has an entry for each row of its segment."""

    alpha: float
    coef: Array
    predictor: Array
    derivatives: Derivatives


class Segment:
    """The fits on some standardised columns, the `rows`, whose gradient is alpha * `pull`.

    The pull of an active column is its weight times its sign, and that of an unpenalised one is 0.
    """

    def __init__(self, likelihood: Likelihood, rows: Array, pull: Array) -> None:
        self.likelihood = likelihood
        self.rows = rows
        self.pull = pull

    def point(self, alpha: float, coef: Array) -> Point:
        """The point with these coefficients, whether or not it is on the segment."""
        predictor = coef @ self.rows
        return Point(alpha, coef, predictor, self.likelihood.at(predictor))

    def information(self, point: Point) -> Array:
        """The Hessian of -loglik / n."""
        whitened = point.derivatives.whiten(self.rows)
        return whitened @ whitened.T / self.rows.shape[1]

    def correct(self, alpha: float, guess: Array, pinned: int | None = None) -> Point | None:
        """The point at `alpha`, from a near guess; None if Newton's method fails.

        With `pinned`, it is instead the point at which that coefficient is zero. That is a knot,
        whether the column enters there or leaves.
        """
        point = self.point(alpha, guess)
        if not len(guess):
            return point
        n = self.rows.shape[1]
        scale = 1 / (1 + abs(point.predictor))
        previous = np.inf
        factor = None
        for _ in range(ITERATIONS):
            renewed = factor is None
            if factor is None:
                factor = factorise(self.information(point))
                if factor is None:
                    return None
                direction = solve(factor, self.pull)
            excess = self.rows @ point.derivatives.residuals / n - alpha * self.pull
            coef = point.coef + solve(factor, excess)
            if pinned is not None:
                fall = -coef[pinned] / direction[pinned]
                alpha -= fall
                coef += fall * direction
                coef[pinned] = 0
            before, point = point, self.point(alpha, coef)
            size = (abs(point.predictor - before.predictor) * scale).max()
            if size <= CONVERGED:
                return point
            if not size < (STALLED * previous if renewed else np.inf):
                return point if size <= NOISE else None
            if size > SLOW * previous:
                factor = None
            previous = size
        return None


def factorise(information: Array) -> Array | None:
    """The Cholesky factor; None if a column depends on those before it."""
    factor, failed = lapack.dpotrf(information)
    independent = factor.diagonal() ** 2 > DEPENDENT * information.diagonal()
    return factor if not failed and independent.all() else None


def solve(factor: Array, rhs: Array) -> Array:
    """Solve with a factor, without the checks of SciPy's cho_solve, which cost more than this."""
    return lapack.dpotrs(factor, rhs)[0] if len(rhs) else rhs
