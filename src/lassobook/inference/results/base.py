"""Intervals and ranks, which every bootstrap gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
lazy import pandas as pd
lazy from matplotlib.axes import Axes

from ...checks import check_number
from ...messages import listing
from ...solvers.compiling import Array
from ..display import Printable, Summary, axes_with_rows
from .ordered import OrderedDraws

PLOTTED = 20  # features, by default


class Limits(NamedTuple):
    """Arrays of shape (p,)."""

    lower: Array
    upper: Array


@dataclass(frozen=True, repr=False, eq=False)
class BootstrapResult(Printable):
    """What :func:`bootstrap` returns: a :class:`RankingResult` or an :class:`InferenceResult`.

    Attributes
    ----------
    estimator
        Fitted to the data.
    resampling : str
    features : sequence
    draws : array of shape (n_resamples, p)
        The resampled estimates; for the de-biased lasso, the standardised errors. Under
        ``method="nodewise"`` those are the refits' t-statistics. They are NaN where a paired
        resample makes a column constant, and that column's results use the other draws.
    null_draws : array of shape (n_resamples, p), or None
        The same under the complete null.

    Examples
    --------
    >>> import lassobook as lb
    >>> from sklearn.datasets import load_diabetes
    >>> X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    >>> result = lb.bootstrap(lb.LassoOLS(), X, y, "residual")
    >>> X.columns[result.ranks() <= 3].tolist()
    ['bmi', 'bp', 's5']
    >>> result.to_frame().loc["bmi"].round(1).to_dict()
    {'coef': 5.7, 'lower': 4.2, 'upper': 7.0, 'generalized_t': 1.6, 'rank': 1.0}
    """

    estimator: Any
    resampling: str
    features: Sequence[Any]
    draws: Array
    null_draws: Array | None
    _unidentified: Array
    _scale: Array

    _caveat: ClassVar[str] = ""  # for the label of a plot's intervals

    @property
    def coef(self) -> Array:
        """The estimates, in the units of X."""
        return np.ravel(self.estimator.coef_)

    def confidence_interval(
        self, level: float = 0.95, simultaneous: bool = False, method: str | None = None
    ) -> Array:
        """An interval for each coefficient.

        Parameters
        ----------
        level : float
        simultaneous : bool
            For the de-biased lasso: cover all coefficients at once.
        method : "basic" or "percentile", optional
            The type of interval; :class:`RankingResult` gives the default. The de-biased lasso has
            one type only: from Student's law, or studentised under ``method="nodewise"``.

        Returns
        -------
        array of shape (p, 2)
            Lower and upper limits; NaN where the data cannot determine a coefficient.
        """
        limits = self._limits_by(method, _tail(level), simultaneous)
        return np.where(self._unidentified[:, None], np.nan, np.column_stack(limits))

    def generalized_t(self, level: float = 0.99) -> Array:
        """Liu and Yu's abs(estimate) / length of the interval.

        Returns
        -------
        array of shape (p,)
            0 where the length is 0.
        """
        length = self._lengths(level)
        return abs(self.coef) / np.where(length == 0, np.inf, length)

    def ranks(self, level: float = 0.99) -> Array:
        """Ranks by generalized t.

        Returns
        -------
        array of shape (p,)
            1 is first. Intervals of zero length come last, and ties share their worst rank.
        """
        keys = np.where(self._lengths(level) > 0, -self.generalized_t(level), 1.0)
        return np.searchsorted(np.sort(keys), keys, side="right")

    def to_frame(self, level: float = 0.95, method: str | None = None) -> pd.DataFrame:
        """A row for each feature, in the order of X.

        `level` and `method` are those of the limits; generalized_t and rank always use 99%
        intervals, as Liu and Yu do.

        Returns
        -------
        DataFrame
            The columns are coef, lower, upper, generalized_t and rank; for the de-biased lasso
            also pvalue and, unless ``adjust=False``, pvalue_adjusted.
        """
        lower, upper = self.confidence_interval(level, method=method).T
        table = {
            "coef": self.coef,
            "lower": lower,
            "upper": upper,
            "generalized_t": self.generalized_t(),
            "rank": self.ranks(),
            **self._tests(),
        }
        index = pd.Index(self.features, name="feature", tupleize_cols=False)
        return pd.DataFrame(table, index=index)

    def plot(
        self,
        ax: Axes | None = None,
        level: float = 0.95,
        features: Any = None,
        *,
        method: str | None = None,
        **style: Any,
    ) -> Axes:
        """Draw estimates and intervals for one s.d. of each feature; by default the top 20.

        Returns
        -------
        matplotlib Axes
        """
        if features is None:
            shown = np.argsort(self.ranks(), kind="stable")[:PLOTTED]
        else:
            shown = self._positions(features)
        ax = axes_with_rows(ax, [self.features[j] for j in shown])
        rows = np.arange(len(shown))
        scale = self._scale[shown]
        lower, upper = self.confidence_interval(level, method=method)[shown].T * scale
        ax.axvline(0, color="0.5", linewidth=0.8)
        (points,) = ax.plot(self.coef[shown] * scale, rows, "o", **style)
        ax.hlines(rows, lower, upper, color=points.get_color())
        ax.set_xlabel(f"Effect of one s.d., {100 * level:g}% interval{self._caveat}")
        return ax

    def _limits(self, tail: float, simultaneous: bool) -> Limits:
        """Intervals that leave out `tail` on each side. Every type has their length."""
        raise NotImplementedError

    def _limits_by(self, method: str | None, tail: float, simultaneous: bool) -> Limits:
        """The same, of the type that the user asks for."""
        if method is not None:
            raise ValueError(
                f"method must be None, not {method!r}: the de-biased lasso has one interval type."
            )
        return self._limits(tail, simultaneous)

    def _tests(self) -> dict[str, Array]:
        """The columns that `to_frame` adds."""
        return {}

    def _method(self) -> str:
        return type(self.estimator).__name__

    def _note(self) -> str:
        raise NotImplementedError

    @cached_property
    def _ordered(self) -> OrderedDraws:
        return OrderedDraws(self.draws)

    def _lengths(self, level: float) -> Array:
        """For ranking. The lasso family ranks a dependent column by the share that it gave it."""
        lower, upper = self._limits(_tail(level), simultaneous=False)
        return upper - lower

    def _positions(self, features: Any) -> Array:
        """The column numbers for a name, a list of names, or a boolean mask."""
        wanted: Any = [features] if np.isscalar(features) else list(features)
        is_mask = all(isinstance(item, (bool, np.bool_)) for item in wanted)
        if is_mask and len(wanted) == len(self.features):
            positions = np.flatnonzero(wanted).tolist()
        else:
            columns_named: dict[Any, list[int]] = {}
            for j, name in enumerate(self.features):
                columns_named.setdefault(name, []).append(j)
            if unknown := [name for name in wanted if name not in columns_named]:
                raise ValueError(f"features holds {listing(unknown)}, not among the columns of X.")
            positions = [j for name in wanted for j in columns_named[name]]
        if not positions:
            raise ValueError("features is empty.")
        return np.array(positions)

    def _summary(self) -> Summary:
        resamples = f"{len(self.draws)} {self.resampling} resamples"
        return Summary(
            title=f"{self._method()}, {resamples}: 95% intervals, by rank",
            table=self.to_frame().sort_values("rank", kind="stable").reset_index(),
            note=f"{self._note()} generalized_t and rank use 99% intervals.",
        )


def _tail(level: float) -> float:
    return (1 - check_number(level, "level", high=1)) / 2
