"""What every timed call is given, and how it reports. The peers' Python imports this too."""

import time
from typing import NamedTuple

import numpy as np

RESAMPLES = 1000
PAIRED_RESAMPLES = 200
PERMUTATIONS = 999
FOLDS = 10


class Problem(NamedTuple):
    """A standardised X, a centred y, and the penalties that give every peer lassobook's work.

    Attributes
    ----------
    alpha, small_alpha
        The cross-validated penalty, and a fifth of it.
    grid, refit_grid
        The penalties that cross-validation tried, for the lasso and for LassoOLS.
    nodewise_alpha
        The automatic one; NaN where it is not timed.
    steps
        Of a path.
    logistic_end, cox_end
        The penalties at which those steps end.
    """

    X: np.ndarray
    y: np.ndarray
    alpha: float
    small_alpha: float
    grid: np.ndarray
    refit_grid: np.ndarray
    nodewise_alpha: float
    steps: int
    logistic_end: float
    cox_end: float

    @property
    def has_spare_rows(self):
        return len(self.X) >= 2 * self.X.shape[1]

    def save(self, file):
        np.savez(file, **self._asdict())

    @classmethod
    def load(cls, file):
        return cls(**{name: value[()] for name, value in np.load(file).items()})


def classes(y):
    """A logistic response."""
    return y > 0


def survival(y):
    """Times that fall as y rises, and whether each is an event. Every fourth is censored."""
    return np.column_stack([np.exp(-y / y.std()), np.arange(len(y)) % 4 > 0])


class Fit(NamedTuple):
    """A lasso fit to the problem's X. A call that returns one has its accuracy checked."""

    y: np.ndarray
    alpha: float
    coef: np.ndarray

    def breach(self, X):
        """The largest violation of the optimality conditions, relative to the penalty."""
        residuals = self.y - self.y.mean() - X @ self.coef
        gradient = residuals @ X / len(X) / self.alpha
        active = abs(gradient - np.sign(self.coef))
        return float(np.where(self.coef != 0, active, abs(gradient) - 1).max())


class Sampler:
    """Times part of a peer's long loop, and books the time that the rest would take."""

    def __init__(self):
        self.skipped_seconds = 0.0

    def loop(self, step, total, budget=1.0):
        """Call step(0), step(1), ... for `budget` seconds; return the last result."""
        start = time.perf_counter()
        for done in range(1, total + 1):
            result = step(done - 1)
            spent = time.perf_counter() - start
            if spent > budget:
                break
        self.skipped_seconds += spent * (total / done - 1)
        return result


sampler = Sampler()
