"""Intervals and tests of the default de-biased lasso, which agree with one another."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from ...fitting.columns import Columns
from ...fitting.threads import one_blas_thread
from ...messages import listing
from ...solvers.compiling import Array
from ..debiasing import contrasts
from ..debiasing.group_tests import group_pvalue
from ..debiasing.linear_estimates import LinearEstimates
from ..debiasing.noise import normal_scores
from ..multipliers import critical_value, exceedance
from .base import Limits
from .effects import rank_limits
from .inference import InferenceResult


@dataclass(frozen=True, repr=False, eq=False)
class LinearResult(InferenceResult):
    """Each t-statistic has its own Student law, and the draws say how they vary together.

    An interval excludes zero exactly when its p-value is at most one minus the level, and a
    simultaneous interval exactly when the adjusted p-value is.
    """

    _columns: Columns
    _estimates: LinearEstimates
    _seed: int

    @cached_property
    def _maxima(self) -> Array:
        return np.fmax.reduce(abs(self.draws), axis=1, initial=0)

    def _limits(self, tail: float, simultaneous: bool) -> Limits:
        if simultaneous:
            tail = min(tail, special.ndtr(-critical_value(self._maxima, 2 * tail)))
        multiple = -special.stdtrit(self.estimator.df_, tail) if tail else np.inf
        margin = multiple * self.estimator.stderr_
        return Limits(self.coef - margin, self.coef + margin)

    def _rank_intervals(self, level: float) -> Array:
        if not contrasts.are_affordable(self._estimates):
            return super()._rank_intervals(level)
        with one_blas_thread():
            above = contrasts.surely_above(self._estimates, self.draws, 1 - level)
        return rank_limits(above.sum(axis=0), above.sum(axis=1))

    def _pvalues(self) -> Array:
        return self.estimator.pvalues_

    def _adjusted_pvalues(self, null_draws: Array) -> Array:
        return np.maximum(exceedance(self._maxima, normal_scores(self.pvalues)), self.pvalues)

    def _group_pvalue(self, group: Array, null_draws: Array) -> float:
        group = np.unique(group)
        count = len(null_draws)
        with one_blas_thread():
            pvalue = group_pvalue(self._columns, self._estimates, group, count, self._seed)
        if np.isnan(pvalue):
            raise ValueError(
                f"{listing(self.features[j] for j in group.tolist())} cannot be tested: each is "
                "constant, kept out, or duplicated or determined by columns outside the group. "
                "Test the whole dependent set."
            )
        return pvalue
