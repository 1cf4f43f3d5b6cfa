"""Resampled coefficients, whose spread ranks the features."""

from dataclasses import dataclass
from typing import Any, ClassVar, NoReturn

from ...checks import check_choice
from .base import BootstrapResult, Limits

INTERVALS = ("basic", "percentile")


@dataclass(frozen=True, repr=False, eq=False)
class RankingResult(BootstrapResult):
    """The bootstrap of any estimator but the de-biased lasso.

    Its intervals do not hold their level, and are meant for ranking. It has no p-values, rank
    intervals or bounds, and asking for them is a ValueError.

    A *percentile* interval runs between two quantiles of the draws, and a *basic* one is its mirror
    image about the estimate. They have the same length, and so give the same ranks.

    Attributes
    ----------
    interval_method : str
        The default type. It is "percentile" for LassoOLS and LassoPartialRidge, and wherever rows
        were resampled. Otherwise it is "basic": a refit shrinks the lasso a second time, so that
        its percentile interval misses strong signals.

    Examples
    --------
    >>> import lassobook as lb
    >>> from sklearn.datasets import load_diabetes
    >>> X, y = load_diabetes(return_X_y=True)
    >>> lb.bootstrap(lb.Lasso(), X, y).pvalues
    Traceback (most recent call last):
    ValueError: Lasso has no p-values. Only DebiasedLasso does, with its fit not overridden.
    """

    interval_method: str

    _caveat: ClassVar[str] = " (for ranking only)"

    @property
    def pvalues(self) -> NoReturn:
        self._refuse("p-values")

    @property
    def pvalues_adjusted(self) -> NoReturn:
        self._refuse("adjusted p-values")

    def group_test(self, features: Any) -> NoReturn:
        self._refuse("group tests")

    def rank_intervals(self, *args: Any, **options: Any) -> NoReturn:
        self._refuse("rank intervals")

    def relevance(self, *args: Any, **options: Any) -> NoReturn:
        self._refuse("verdicts on relevance")

    def group_bound(self, *args: Any, **options: Any) -> NoReturn:
        self._refuse("group bounds")

    plot_ranks = rank_intervals
    plot_relevance = relevance
    plot_group_bounds = group_bound

    def _refuse(self, what: str) -> NoReturn:
        raise ValueError(
            f"{self._method()} has no {what}. Only DebiasedLasso does, with its fit not overridden."
        )

    def _limits(self, tail: float, simultaneous: bool) -> Limits:
        if simultaneous:
            self._refuse("simultaneous intervals")
        return Limits(self._ordered.quantile(tail), self._ordered.quantile(1 - tail))

    def _limits_by(self, method: str | None, tail: float, simultaneous: bool) -> Limits:
        method = self.interval_method if method is None else method
        check_choice(method, "method", INTERVALS)
        low, high = self._limits(tail, simultaneous)
        if method == "percentile":
            return Limits(low, high)
        return Limits(2 * self.coef - high, 2 * self.coef - low)

    def _note(self) -> str:
        return (
            f"These {self.interval_method} intervals are for ranking: a penalty makes them "
            "under-cover non-zero coefficients. Use DebiasedLasso for inference."
        )
