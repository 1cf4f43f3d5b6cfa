"""What every timed call is given, and how it reports. The peers' Python imports this too."""

import time
from typing import NamedTuple

import numpy as np

RESAMPLES = 1000
PAIRED_RESAMPLES = 200
NODEWISE_ALPHA = 0.1
FOLDS = 10


class Problem(NamedTuple):
    """X is standardised and y centred, so the peers are spared that work where they can be.

    `alpha` is the cross-validated penalty, `small_alpha` a fifth of it; a path has `steps`.
    """

    X: np.ndarray
    y: np.ndarray
    alpha: float
    small_alpha: float
    steps: int

    def save(self, file):
        np.savez(file, **self._asdict())

    @classmethod
    def load(cls, file):
        return cls(**{name: value[()] for name, value in np.load(file).items()})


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
