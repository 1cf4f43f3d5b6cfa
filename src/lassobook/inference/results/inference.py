"""What the de-biased lasso's bootstrap adds to its intervals: tests, and help with decisions."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
lazy from matplotlib.axes import Axes

from ...checks import check_flag, check_number
from ...solvers.compiling import Array
from . import decision_plots
from .base import PLOTTED, BootstrapResult
from .effects import Ranges


@dataclass(frozen=True, repr=False, eq=False)
class InferenceResult(BootstrapResult):
    """The bootstrap of the de-biased lasso: a :class:`BootstrapResult` that also has tests.

    Ranks, relevance and bounds are about each feature's *effect*: its coefficient times its
    column's standard deviation, in the units of y.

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
    >>> result.rank_intervals()[X.columns.get_loc("bmi")].tolist()
    [1, 8]
    >>> X.columns[result.relevance(threshold=10) == "relevant"].tolist()
    ['bmi', 's5']
    >>> result.group_bound(["age", "s6"]) < 15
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

    def rank_intervals(self, level: float = 0.95) -> Array:
        """The best and the worst rank that each absolute effect can have, for all features at once.

        A feature is surely among the largest k if its worst rank is at most k, and surely not if
        its best rank is above k. These are not the ranks by generalized t that `ranks` gives.

        The default de-biased lasso compares the effects in pairs if p <= 60 and n p^2 <= 5e7.
        Otherwise one is above another if their simultaneous intervals say so.

        Returns
        -------
        integer array of shape (p, 2)
            1 is the largest. An effect that the data cannot determine gets 1 and p.
        """
        return self._rank_intervals(check_number(level, "level", high=1))

    def relevance(self, threshold: float, level: float = 0.95) -> Array:
        """Which absolute effects are surely above a threshold, and which surely below.

        The chance that any verdict is wrong is at most one minus the level, and that holds for all
        thresholds at once.

        Parameters
        ----------
        threshold : float
            The least change in y, for one standard deviation of a feature, that would matter.

        Returns
        -------
        array of shape (p,)
            "relevant", "negligible" or "undecided".
        """
        threshold = check_number(threshold, "threshold")
        least, most = self._ranges(level)
        return np.select(
            [least > threshold, most < threshold], ["relevant", "negligible"], "undecided"
        )

    def group_bound(
        self, features: Any, level: float = 0.95, *, prespecified: bool = False
    ) -> float:
        """An upper limit for the largest absolute effect in a group.

        It holds for all groups at once, so the group may be chosen from the data: the features
        that the lasso left out, say. It bounds each member's effect, not their sum.

        Parameters
        ----------
        features : column names, or numbers if X had no names; or a boolean mask
        prespecified : bool
            Whether the group was fixed without looking at y. Only its largest member's interval
            must then cover, and the limit is smaller.

        Returns
        -------
        float
            Infinite if the data cannot determine a member's coefficient.
        """
        simultaneous = not check_flag(prespecified, "prespecified")
        return float(self._ranges(level, simultaneous).most[self._positions(features)].max())

    def plot_ranks(self, ax: Axes | None = None, level: float = 0.95, features: Any = None) -> Axes:
        """Draw `rank_intervals`; by default for the 20 largest estimated effects.

        Returns
        -------
        matplotlib Axes
        """
        shown, names = self._shown(features)
        sizes = np.nan_to_num(self._sizes)
        estimates = 1 + np.searchsorted(np.sort(-sizes), -self._sizes[shown])
        estimates = np.where(self._unidentified[shown], np.nan, estimates)
        return decision_plots.draw_ranks(
            ax, names, estimates, self.rank_intervals(level)[shown], level
        )

    def plot_relevance(
        self, threshold: float, ax: Axes | None = None, level: float = 0.95, features: Any = None
    ) -> Axes:
        """Draw each absolute effect's range against the threshold; by default for the largest 20.

        Returns
        -------
        matplotlib Axes
        """
        shown, names = self._shown(features)
        verdicts = self.relevance(threshold, level)[shown]
        ranges = Ranges._make(limit[shown] for limit in self._ranges(level))
        ax = decision_plots.draw_relevance(ax, names, self._sizes[shown], ranges, verdicts)
        ax.axvline(threshold, color="0.2", linestyle=":", label="threshold")
        ax.set_xlabel(f"Absolute effect of one s.d., {100 * level:g}% jointly")
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
        return ax

    def plot_group_bounds(
        self, groups: Mapping[Any, Any], ax: Axes | None = None, level: float = 0.95
    ) -> Axes:
        """Draw `group_bound` for each of some groups, given as ``{name: features}``.

        Returns
        -------
        matplotlib Axes
        """
        if not isinstance(groups, Mapping) or not groups:
            raise ValueError("groups must be a dict from each group's name to its features.")
        bounds = {name: self.group_bound(features, level) for name, features in groups.items()}
        return decision_plots.draw_bounds(ax, bounds, level)

    @property
    def _sizes(self) -> Array:
        return np.where(self._unidentified, np.nan, abs(self.coef) * self._scale)

    def _shown(self, features: Any) -> tuple[Array, list[Any]]:
        """The column numbers and the names for a plot."""
        if features is None:
            shown = np.argsort(-self._sizes, kind="stable")[:PLOTTED]
        else:
            shown = self._positions(features)
        return shown, [self.features[j] for j in shown.tolist()]

    def _ranges(self, level: float, simultaneous: bool = True) -> Ranges:
        return Ranges.within(self.confidence_interval(level, simultaneous) * self._scale[:, None])

    def _rank_intervals(self, level: float) -> Array:
        return self._ranges(level).ranks()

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
