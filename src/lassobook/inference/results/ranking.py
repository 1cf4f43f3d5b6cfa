"""Resampled coefficients, whose spread ranks the features."""

from dataclasses import dataclass
from typing import Any, ClassVar, NoReturn

from .base import BootstrapResult, Limits


@dataclass(frozen=True, repr=False, eq=False)
class RankingResult(BootstrapResult):
    """The bootstrap of any estimator but the de-biased lasso.

    Its intervals are basic, or percentile if rows were resampled. They ignore the estimator's
    bias, and are meant for ranking. It has no p-values, and asking for them is a ValueError.

    Examples
    --------
    >>> import lassobook as lb
    >>> from sklearn.datasets import load_diabetes
    >>> X, y = load_diabetes(return_X_y=True)
    >>> lb.bootstrap(lb.Lasso(), X, y).pvalues
    Traceback (most recent call last):
    ValueError: Lasso has no p-values. Only DebiasedLasso does, with its fit not overridden.
    """

    _percentile: bool

    _caveat: ClassVar[str] = " (for ranking only)"

    @property
    def pvalues(self) -> NoReturn:
        self._refuse("p-values")

    @property
    def pvalues_adjusted(self) -> NoReturn:
        self._refuse("adjusted p-values")

    def group_test(self, features: Any) -> NoReturn:
        self._refuse("group tests")

    def _refuse(self, what: str) -> NoReturn:
        raise ValueError(
            f"{self._method()} has no {what}. Only DebiasedLasso does, with its fit not overridden."
        )

    def _limits(self, tail: float, simultaneous: bool) -> Limits:
        if simultaneous:
            self._refuse("simultaneous intervals")
        low = self._ordered.quantile(tail)
        high = self._ordered.quantile(1 - tail)
        if self._percentile:
            return Limits(low, high)
        return Limits(2 * self.coef - high, 2 * self.coef - low)

    def _note(self) -> str:
        return (
            "These intervals are for ranking: a penalty makes them under-cover non-zero "
            "coefficients. Use DebiasedLasso for inference."
        )
