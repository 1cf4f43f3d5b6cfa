"""Intervals and tests of the nodewise de-biased lasso, from its refitted t-statistics."""

from dataclasses import dataclass

import numpy as np

from ...messages import listing
from ...solvers.compiling import Array
from ..multipliers import exceedance
from .base import Limits
from .inference import InferenceResult


@dataclass(frozen=True, repr=False, eq=False)
class NodewiseResult(InferenceResult):
    """Studentised intervals, and Westfall and Young's adjustment."""

    @property
    def _t(self) -> Array:
        return self.coef / self.estimator.stderr_

    def _limits(self, tail: float, simultaneous: bool) -> Limits:
        if simultaneous:
            low = np.nanquantile(np.fmin.reduce(self.draws, axis=1), tail)
            high = np.nanquantile(np.fmax.reduce(self.draws, axis=1), 1 - tail)
        else:
            low = self._ordered.quantile(tail)
            high = self._ordered.quantile(1 - tail)
        stderr = self.estimator.stderr_
        return Limits(self.coef - stderr * high, self.coef - stderr * low)

    def _pvalues(self) -> Array:
        valid = self._ordered.valid
        below = np.count_nonzero(self.draws <= self._t, axis=0)
        beyond = np.minimum(below, valid - below)
        return np.where(np.isnan(self._t), np.nan, (2 * beyond + 1) / (valid + 1))

    def _adjusted_pvalues(self, null_draws: Array) -> Array:
        return exceedance(np.fmax.reduce(abs(null_draws), axis=1), abs(self._t))

    def _group_pvalue(self, group: Array, null_draws: Array) -> float:
        if untestable := [self.features[j] for j in group.tolist() if self._unidentified[j]]:
            raise ValueError(
                "features holds constant, duplicated or dependent columns, which the nodewise "
                f"method cannot test: {listing(untestable)}."
            )
        maxima = np.fmax.reduce(abs(null_draws[:, group]), axis=1)
        return float(exceedance(maxima, abs(self._t[group]).max()))
