"""Plots of what a decision needs: ranks, relevance, and bounds on groups."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
lazy from matplotlib.axes import Axes
lazy from matplotlib.ticker import MaxNLocator

from ...solvers.compiling import Array
from ..display import axes_with_rows
from .effects import Ranges

STYLES = {"relevant": ("C0", "o"), "undecided": ("0.45", "s"), "negligible": ("C1", "v")}


def draw_ranks(
    ax: Axes | None, names: Sequence[Any], estimates: Array, limits: Array, level: float
) -> Axes:
    """A bar from each feature's best rank to its worst, with a dot at its estimated rank."""
    ax = axes_with_rows(ax, names)
    rows = np.arange(len(names))
    best, worst = limits.T
    ax.barh(rows, worst - best + 1, left=best - 0.5, height=0.6, color="C0", alpha=0.35)
    ax.plot(estimates, rows, "o", color="C0")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set_xlabel(f"Rank by absolute effect of one s.d., {100 * level:g}% jointly")
    return ax


def draw_relevance(
    ax: Axes | None, names: Sequence[Any], estimates: Array, ranges: Ranges, verdicts: Array
) -> Axes:
    """Each effect's range, marked by its verdict. One with no limit runs to the edge."""
    ax = axes_with_rows(ax, names)
    most = _cut_at_edge(ranges.most)
    for verdict, (colour, marker) in STYLES.items():
        rows = np.flatnonzero(verdicts == verdict)
        if len(rows):
            ax.hlines(rows, ranges.least[rows], most[rows], color=colour)
            ax.plot(estimates[rows], rows, marker, color=colour, label=verdict)
    return ax


def draw_bounds(ax: Axes | None, bounds: Mapping[Any, float], level: float) -> Axes:
    """A bar from zero to each group's bound."""
    ax = axes_with_rows(ax, list(bounds))
    values = np.array(list(bounds.values()))
    bars = ax.barh(np.arange(len(values)), _cut_at_edge(values), height=0.6, color="C0", alpha=0.6)
    ax.bar_label(bars, ["no bound" if v == np.inf else f"{v:.3g}" for v in values], padding=3)
    ax.margins(x=0.15)
    ax.set_xlabel(f"Largest absolute effect of one s.d., {100 * level:g}% upper limit")
    return ax


def _cut_at_edge(values: Array) -> Array:
    finite = values[np.isfinite(values)]
    return np.minimum(values, 1.1 * finite.max() if len(finite) else 1.0)
