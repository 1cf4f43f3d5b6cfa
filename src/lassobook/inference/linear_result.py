"""Intervals and tests of the default de-biased lasso, which agree with one another."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import special

from ..solvers.compiling import Array
from .blocks import one_blas_thread
from .bootstrap_result import BootstrapResult
from .checks import listing
from .debiased_lasso import DebiasedLasso
from .design import Columns
from .group_tests import group_pvalue
from .linear_estimates import LinearEstimates
from .multipliers import critical_value, exceedance
from .noise import normal_scores


@dataclass(frozen=True, repr=False, eq=False)
class LinearResult(BootstrapResult):
    """Each t-statistic has its own Student law, and the draws say how they vary together.

    An interval excludes zero exactly when its p-value is at most one minus the level, and a
    simultaneous interval exactly when the adjusted p-value is.
    """

    estimator: DebiasedLasso
    _columns: Columns
    _estimates: LinearEstimates
    _seed: int

    @cached_property
    def pvalues(self) -> Array:
        """Two-sided p-values, one coefficient at a time."""
        return self.estimator.pvalues_

    @cached_property
    def pvalues_adjusted(self) -> Array:
        """P-values that control the familywise error rate."""
        self._need_null_draws()
        return np.maximum(exceedance(self._maxima, normal_scores(self.pvalues)), self.pvalues)

    def group_test(self, features: Any) -> float:
        """The p-value of the hypothesis that all these coefficients are zero."""
        self._need_null_draws()
        group = np.unique(self._positions(features))
        with one_blas_thread():
            pvalue = group_pvalue(
                self._columns, self._estimates, group, len(self.draws), self._seed
            )
        if np.isnan(pvalue):
            raise ValueError(
                f"{listing(self.features[j] for j in group.tolist())} cannot be tested: each is "
                "constant, kept out, or duplicated or determined by columns outside the group. "
                "Test the whole dependent set."
            )
        return pvalue

    def _limits(self, tail: float, simultaneous: bool) -> tuple[Array, Array]:
        if simultaneous:
            tail = min(tail, special.ndtr(-critical_value(self._maxima, 2 * tail)))
        multiple = -special.stdtrit(self.estimator.df_, tail) if tail else np.inf
        margin = multiple * self.estimator.stderr_
        return self.coef - margin, self.coef + margin

    @cached_property
    def _maxima(self) -> Array:
        return np.fmax.reduce(abs(self.draws), axis=1, initial=0)
