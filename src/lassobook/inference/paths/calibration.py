"""The covariance test's null law, by permutation."""

from typing import NamedTuple

import numpy as np

from ...fitting.columns import Columns
from ...fitting.homotopy import Entries, Homotopy
from ...fitting.span import Span
from ...fitting.workload import MAX_GRAM_COLUMNS
from ...solvers.compiling import Array
from ...solvers.gains import first_gains
from ...solvers.penalties import PathProblem, Pieces
from .permutation import Permutations

LEADERS = 32  # a permutation's first step is taken among this many columns
RESOLVED = 1e-6  # X'e cannot show the fit along a shorter direction than this


class FirstSteps(NamedTuple):
    """The first steps of many paths on the same columns."""

    columns: Columns
    weights: Array
    concavities: Array
    pieces: Pieces

    def gains(self, inactive: Array, correlations: Array) -> Array:
        """The gain among the `inactive` columns, for each row of `correlations`.

        Leaving columns out can only postpone the second entry, and so errs toward a larger p-value.
        """
        columns, weights = self.columns, self.weights
        count = min(LEADERS, len(inactive))
        ratios = abs(correlations[:, inactive]) / weights[inactive]
        leaders = inactive[np.argpartition(ratios, -count, axis=1)[:, -count:]]
        if columns.p <= MAX_GRAM_COLUMNS:  # so many small Gram matrices pay for the whole one
            grams = columns.gram()[leaders[:, :, None], leaders[:, None, :]]
        else:
            grams = columns.gram_of(leaders)
        batch = PathProblem(
            gram=grams,
            correlations=np.take_along_axis(correlations, leaders, axis=1).astype(float),
            weights=weights[leaders],
            concavities=self.concavities[leaders],
            pieces=self.pieces,
        )
        return first_gains(batch)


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
        self.path = path
        self.columns = columns = path.projected.columns
        self.steps = FirstSteps(columns, path.projected.weights, path.concavities, path.pieces)
        self.permutations = permutations
        self.variance = variance or 1.0
        self.span = None
        if variance:
            self.span = Span(columns, np.flatnonzero(~columns.constant), RESOLVED)

    def pvalues(self, entries: Entries) -> Array:
        """The p-value of each entry; NaN where the path does not reach its gain."""
        steps = zip(entries.knots, entries.gains, strict=True)
        return np.array([self._pvalue(knot, gain) for knot, gain in steps])

    def _pvalue(self, knot: int, gain: float) -> float:
        if np.isnan(gain):
            return np.nan
        path, span, n = self.path, self.span, self.columns.n
        active = np.flatnonzero(path.knots.coefs[knot])
        inactive = np.setdiff1d(np.flatnonzero(path.projected.weights < np.inf), path.used[active])
        residuals = self._residuals(active)
        total = residuals @ residuals
        if not self.columns.fit_intercept:  # each permutation gets a mean of its own
            total *= n / (n - 1)

        def statistic(correlations: Array) -> Array:
            gains = self.steps.gains(inactive, correlations)
            if span is None:
                return gains
            rss = np.maximum(total - n * span.explained(correlations), 1e-30 * n)
            return gains / rss * (n - span.dimension)

        return self.permutations.pvalue(gain / self.variance, statistic, residuals)

    def _residuals(self, active: Array) -> Array:
        """Those of least squares on some of the path's columns, with the errors' variance."""
        path = self.path
        gram = path.problem.gram[np.ix_(active, active)]
        coef = np.zeros(self.columns.p)
        coef[path.used[active]] = np.linalg.solve(gram, path.problem.correlations[active])
        residuals = self.columns.residuals(path.projected.y, coef)
        residuals -= residuals.mean()
        return residuals * np.sqrt(path.projected.inflation(len(active)))
