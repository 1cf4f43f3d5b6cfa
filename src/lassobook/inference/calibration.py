"""The covariance test's null law, by permutation."""

import numpy as np

from ..solvers.compiling import Array
from ..solvers.gram import first_gains
from .design import MAX_GRAM_COLUMNS
from .path import Homotopy
from .permutation import Permutations
from .span import Span

LEADERS = 32  # a permutation's first step is taken among this many columns
RESOLVED = 1e-6  # X'e cannot show the fit along a shorter direction than this


class Calibration:
    """Compares a step of the path with first steps on shuffled residuals.

    The residuals are those of least squares on the columns already active, and the first step is
    taken among the others.

    Parameters
    ----------
    variance : float, optional
        The error variance that least squares on all the columns gave. Each permutation then gets
        the same estimate, so that signals still outside the model cost no power. Without it, the
        step and the permutations are all scaled by the variance of the residuals, which cancels.
    """

    def __init__(self, path: Homotopy, permutations: Permutations, variance: float | None) -> None:
        self.path, self.permutations = path, permutations
        self.variance = variance or 1.0
        self.span = None
        if variance:
            self.span = Span(path.columns, np.flatnonzero(~path.columns.constant), RESOLVED)

    def pvalue(self, knot: int, gain: float) -> float:
        """The p-value of the entry at a knot; NaN if the path does not reach its gain."""
        if np.isnan(gain):
            return np.nan
        path, span, n = self.path, self.span, self.path.columns.n
        active = np.flatnonzero(path.coefs[knot])
        inactive = np.setdiff1d(np.flatnonzero(path.factors < np.inf), path.used[active])
        residuals = self._residuals(active)
        total = residuals @ residuals * (1 if path.columns.fit_intercept else n / (n - 1))

        def statistic(targets: Array) -> Array:
            gains = _first_gains(path, inactive, targets)
            if span is None:
                return gains
            rss = np.maximum(total - n * span.explained(targets), 1e-30 * n)
            return gains / rss * (n - span.dimension)

        return self.permutations.pvalue(gain / self.variance, statistic, residuals)

    def _residuals(self, active: Array) -> Array:
        """Those of least squares on some of the path's columns, with the errors' variance."""
        path, (gram, targets, *_) = self.path, self.path.problem
        coef = np.zeros((1, path.columns.p))
        coef[0, path.used[active]] = np.linalg.solve(gram[np.ix_(active, active)], targets[active])
        residuals = path.columns.residuals(path.y[None], coef)[0]
        residuals -= residuals.mean()
        return residuals * np.sqrt(path.projected.inflation(len(active)))


def _first_gains(path: Homotopy, inactive: Array, targets: Array) -> Array:
    """The first step's gain for each row of `targets`.

    Leaving columns out can only postpone the second entry, and so errs toward a larger p-value.
    """
    columns, count = path.columns, min(LEADERS, len(inactive))
    ratios = abs(targets[:, inactive]) / path.factors[inactive]
    leaders = inactive[np.argpartition(ratios, -count, axis=1)[:, -count:]]
    if columns.p <= MAX_GRAM_COLUMNS:
        grams = columns.gram[leaders[:, :, None], leaders[:, None, :]]
    else:
        grams = columns.gram_of(leaders)
    chosen = np.take_along_axis(targets, leaders, axis=1)
    return first_gains(grams, chosen, path.factors[leaders], path.bends[leaders], path.pieces)
