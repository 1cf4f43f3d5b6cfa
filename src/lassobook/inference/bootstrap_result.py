"""Intervals, tests and ranks from bootstrap draws."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ..solvers.compiling import Array
from .checks import check_number, listing
from .debiased_lasso import DebiasedLasso
from .display import Printable, axes, plain
from .estimators import Lasso
from .multipliers import exceedance

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False, eq=False)
class BootstrapResult(Printable):
    """What :func:`bootstrap` returns.

    Attributes
    ----------
    estimator : Lasso
        Fitted to the data.
    resampling : str
    features : sequence
    draws : array of shape (n_resamples, p)
        The resampled estimates; for the de-biased lasso, the standardised errors. Under
        ``method="nodewise"`` those are the refits' t-statistics. They are NaN where a paired
        resample makes a column constant, and that column's results use the other draws.
    null_draws : array of shape (n_resamples, p), or None
        The same under the complete null.
    """

    estimator: Lasso
    resampling: str
    features: Sequence[Any]
    draws: Array
    null_draws: Array | None
    _unidentified: Array
    _scale: Array

    @property
    def coef(self) -> Array:
        """The estimates, in the units of X."""
        return self.estimator.coef_

    def confidence_interval(self, level: float = 0.95, simultaneous: bool = False) -> Array:
        """A (p, 2) array of lower and upper limits.

        From Student's law for the default de-biased lasso, and studentised for the nodewise one;
        otherwise basic, or percentile if paired. `simultaneous` intervals, for the de-biased
        lasso, cover all coefficients at once. NaN where the data cannot determine a coefficient.
        """
        limits = self._limits(_tail(level), simultaneous)
        return np.where(self._unidentified[:, None], np.nan, np.column_stack(limits))

    def _limits(self, tail: float, simultaneous: bool) -> tuple[Array, Array]:
        if simultaneous:
            self._debiased("simultaneous intervals")
            low = np.nanquantile(np.fmin.reduce(self.draws, axis=1), tail)
            high = np.nanquantile(np.fmax.reduce(self.draws, axis=1), 1 - tail)
        else:
            low, high = self._quantile(tail), self._quantile(1 - tail)
        if isinstance(self.estimator, DebiasedLasso):
            stderr = self.estimator.stderr_
            return self.coef - stderr * high, self.coef - stderr * low
        if self.resampling == "paired":
            return low, high
        return 2 * self.coef - high, 2 * self.coef - low

    def _lengths(self, level: float) -> Array:
        """For ranking. The lasso family ranks a dependent column by the share that it gave it."""
        lower, upper = self._limits(_tail(level), simultaneous=False)
        return upper - lower

    def generalized_t(self, level: float = 0.99) -> Array:
        """Liu and Yu's abs(estimate) / length of the interval; 0 where the length is 0."""
        length = self._lengths(level)
        return abs(self.coef) / np.where(length == 0, np.inf, length)

    def ranks(self, level: float = 0.99) -> Array:
        """Ranks by generalized t, 1 first.

        Intervals of zero length come last, and tied features share their worst rank.
        """
        length = self._lengths(level)
        keys = np.where(length > 0, -self.generalized_t(level), 1.0)
        return np.searchsorted(np.sort(keys), keys, side="right")

    @cached_property
    def pvalues(self) -> Array:
        """Two-sided p-values of the de-biased lasso, one coefficient at a time."""
        t, valid = self._debiased("p-values"), self._sorted[1]
        below = np.count_nonzero(self.draws <= t, axis=0)
        return np.where(
            np.isnan(t), np.nan, (2 * np.minimum(below, valid - below) + 1) / (valid + 1)
        )

    @cached_property
    def pvalues_adjusted(self) -> Array:
        """P-values that control the familywise error rate, from the law of the largest statistic.

        Under ``method="nodewise"`` that law comes from refits to pure noise (Westfall-Young), so
        one can fall below its unadjusted p-value.
        """
        return self._exceedance(abs(self._debiased("adjusted p-values")), slice(None))

    def group_test(self, features: Any) -> float:
        """The p-value of the hypothesis that all these coefficients are zero.

        `features` are column names, or numbers if X had no names; or a boolean mask.
        The default de-biased lasso adjusts the group for the other columns only, so it can test
        near-copies and dependent sets. The nodewise one looks at the group's largest t-statistic.
        """
        t, group = abs(self._debiased("group tests")), self._positions(features)
        if self._unidentified[group].any():
            names_left = listing(self.features[j] for j in group.tolist() if self._unidentified[j])
            raise ValueError(
                f"features holds constant, duplicated or dependent columns, which the nodewise "
                f"method cannot test: {names_left}."
            )
        return float(self._exceedance(t[group].max(), group))

    def to_frame(self, level: float = 0.95) -> pd.DataFrame:
        """A row for each feature, in the order of X.

        The columns are coef, lower, upper, generalized_t and rank; for the de-biased lasso also
        pvalue and, unless ``adjust=False``, pvalue_adjusted. `level` is that of lower and upper;
        generalized_t and rank always use 99% intervals, as Liu and Yu do.
        """
        import pandas as pd

        lower, upper = self.confidence_interval(level).T
        table = {"coef": self.coef, "lower": lower, "upper": upper}
        table |= {"generalized_t": self.generalized_t(), "rank": self.ranks()}
        if isinstance(self.estimator, DebiasedLasso):
            table["pvalue"] = self.pvalues
        if self.null_draws is not None:
            table["pvalue_adjusted"] = self.pvalues_adjusted
        return pd.DataFrame(
            table, index=pd.Index(self.features, name="feature", tupleize_cols=False)
        )

    def plot(
        self, ax: Axes | None = None, level: float = 0.95, features: Any = None, **style: Any
    ) -> Axes:
        """Draw estimates and intervals for one s.d. of each feature; by default the top 20."""
        order = (
            np.argsort(self.ranks(), kind="stable")[:20]
            if features is None
            else self._positions(features)
        )
        ax = axes(ax, 1.2 + 0.24 * len(order))
        rows, scale = np.arange(len(order)), self._scale[order]
        lower, upper = self.confidence_interval(level)[order].T * scale
        ax.axvline(0, color="0.5", linewidth=0.8)
        (points,) = ax.plot(self.coef[order] * scale, rows, "o", **style)
        ax.hlines(rows, lower, upper, color=points.get_color())
        ax.set_yticks(rows, [plain(self.features[j]) for j in order])
        use = "" if isinstance(self.estimator, DebiasedLasso) else " (for ranking only)"
        ax.set(
            ylim=(len(order) - 0.5, -0.5),
            xlabel=f"Effect of one s.d., {100 * level:g}% interval{use}",
        )
        return ax

    @cached_property
    def _sorted(self) -> tuple[Array, Array]:
        """Each feature's draws in order, NaN last, and how many are not NaN."""
        ordered = self.draws.T.copy()
        ordered.sort(axis=1)
        return ordered, np.count_nonzero(ordered == ordered, axis=1)

    def _positions(self, features: Any) -> Array:
        wanted: Any = [features] if np.isscalar(features) else list(features)
        if len(wanted) == len(self.features) and all(
            isinstance(f, (bool, np.bool_)) for f in wanted
        ):
            positions = np.flatnonzero(wanted).tolist()
        else:
            where: dict[Any, list[int]] = {}
            for j, name in enumerate(self.features):
                where.setdefault(name, []).append(j)
            if unknown := [name for name in wanted if name not in where]:
                raise ValueError(f"features holds {listing(unknown)}, not among the columns of X.")
            positions = [j for name in wanted for j in where[name]]
        if not positions:
            raise ValueError("features is empty.")
        return np.array(positions)

    def _quantile(self, share: float) -> Array:
        ordered, valid = self._sorted
        position, rows = share * np.maximum(valid - 1, 0), np.arange(len(ordered))
        low, high = (
            ordered[rows, np.floor(position).astype(int)],
            ordered[rows, np.ceil(position).astype(int)],
        )
        return low + position % 1 * (high - low)

    def _debiased(self, what: str) -> Array:
        """The observed t-statistics, which only the de-biased lasso has."""
        if not isinstance(self.estimator, DebiasedLasso):
            raise ValueError(f"Only DebiasedLasso has {what}, not {type(self.estimator).__name__}.")
        return self.coef / self.estimator.stderr_

    def _need_null_draws(self) -> Array:
        if self.null_draws is None:
            raise ValueError("This test needs draws under the null; bootstrap with adjust=True.")
        return self.null_draws

    def _exceedance(self, t: Array, group: Any) -> Array:
        return exceedance(np.fmax.reduce(abs(self._need_null_draws()[:, group]), axis=1), t)

    def _summary(self) -> tuple[str, pd.DataFrame, str]:
        name = type(self.estimator).__name__
        if isinstance(self.estimator, DebiasedLasso):
            name += f" ({self.estimator.method_})"
        title = f"{name}, {len(self.draws)} {self.resampling} resamples: 95% intervals, by rank"
        note = (
            "These intervals are for ranking: they under-cover non-zero coefficients. "
            "Use DebiasedLasso for inference."
        )
        if isinstance(self.estimator, DebiasedLasso):
            note = "Intervals and pvalue hold for one coefficient at a time."
            note += " pvalue_adjusted controls the familywise error rate." * (
                self.null_draws is not None
            )
        note += " generalized_t and rank use 99% intervals."
        return title, self.to_frame().sort_values("rank", kind="stable").reset_index(), note


def _tail(level: float) -> float:
    return (1 - check_number(level, "level", high=1)) / 2
