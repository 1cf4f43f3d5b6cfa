"""The tests that the de-biased lasso's bootstrap adds to its intervals."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ...solvers.compiling import Array
from .base import BootstrapResult


@dataclass(frozen=True, repr=False, eq=False)
class InferenceResult(BootstrapResult):
    """The bootstrap of the de-biased lasso: a :class:`BootstrapResult` that also has tests.

    Examples
    --------
    >>> import lassobook as lb
    >>> from sklearn.datasets import load_diabetes
    >>> X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    >>> result = lb.bootstrap(lb.DebiasedLasso(), X, y)
    >>> serum = ["s1", "s2", "s3", "s4"]
    >>> result.to_frame().loc[serum, "pvalue"].round(2).tolist()
    [0.06, 0.16, 0.64, 0.27]
    >>> result.group_test(serum) < 0.01
    True
    """

    @cached_property
    def pvalues(self) -> Array:
        """Two-sided p-values, one coefficient at a time."""
        return self._pvalues()

    @cached_property
    def pvalues_adjusted(self) -> Array:
        """P-values that control the familywise error rate, from the law of the largest statistic.

        Under ``method="nodewise"`` that law comes from refits to pure noise (Westfall-Young), so
        one can fall below its unadjusted p-value.
        """
        return self._adjusted_pvalues(self._null_draws())

    def group_test(self, features: Any) -> float:
        """Test that all these coefficients are zero.

        The default de-biased lasso adjusts the group for the other columns only, so it can test
        near-copies and dependent sets. The nodewise one looks at the group's largest t-statistic.

        Parameters
        ----------
        features : column names, or numbers if X had no names; or a boolean mask

        Returns
        -------
        float
            The p-value.
        """
        return self._group_pvalue(self._positions(features), self._null_draws())

    def _pvalues(self) -> Array:
        raise NotImplementedError

    def _adjusted_pvalues(self, null_draws: Array) -> Array:
        raise NotImplementedError

    def _group_pvalue(self, group: Array, null_draws: Array) -> float:
        raise NotImplementedError

    def _null_draws(self) -> Array:
        if self.null_draws is None:
            raise ValueError("This test needs draws under the null; bootstrap with adjust=True.")
        return self.null_draws

    def _tests(self) -> dict[str, Array]:
        if self.null_draws is None:
            return {"pvalue": self.pvalues}
        return {"pvalue": self.pvalues, "pvalue_adjusted": self.pvalues_adjusted}

    def _method(self) -> str:
        return f"{super()._method()} ({self.estimator.method_})"

    def _note(self) -> str:
        note = "Intervals and pvalue hold for one coefficient at a time."
        if self.null_draws is not None:
            note += " pvalue_adjusted controls the familywise error rate."
        return note
