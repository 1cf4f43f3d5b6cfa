"""The book's one figure style, and helpers that draw in it."""

from collections.abc import Iterable, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import ScaledTranslation
from scipy import special

from ..simulation import metrics
from ..simulation.tables import ERROR_SUFFIX, joined
from ..solvers.compiling import Array

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE = "#0072B2"
RED = "#D55E00"
GREEN = "#009E73"
PURPLE = "#CC79A7"
ORANGE = "#E69F00"
SKY = "#56B4E9"
BLACK = "#333333"
PALETTE = (BLUE, RED, GREEN, PURPLE, ORANGE, SKY, BLACK)
MARKERS = "os^DvPX"
METHODS = {  # a method has the same colour and marker in every figure
    "De-biased": (BLUE, "s"),
    "LassoOLS": (RED, "^"),
    "Lasso": (GREEN, "o"),
    "Partial ridge": (PURPLE, "D"),
    "SCAD": (ORANGE, "v"),
    "MCP": (SKY, "P"),
    "Published": (BLUE, "s"),
    "Default": (BLACK, "o"),
    "Least squares": (ORANGE, "v"),
    "Bias removed": (PURPLE, "D"),
}
STYLE: dict[str, Any] = {
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 9.5,
    "figure.constrained_layout.use": True,
    "figure.labelsize": 9.5,
    "font.size": 9,
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "lines.markersize": 3.5,
    "pdf.fonttype": 42,
    "svg.hashsalt": "lassobook",
}
DODGE = 0.05  # inches between the series of a panel
_series_drawn: WeakKeyDictionary[Axes, int] = WeakKeyDictionary()


class Drawing(NamedTuple):
    """A figure, with what `Chapter.figure` would be given."""

    figure: Figure
    caption: str
    alt: str
    data: pd.DataFrame


def use_style() -> None:
    """Set Matplotlib's defaults for this process."""
    plt.style.use(STYLE)


def panels(
    rows: int = 1, columns: int = 1, height: float = 2.4, **sharing: Any
) -> tuple[Figure, Any]:
    """A figure of the page's width, with `height` inches for each row of panels."""
    return plt.subplots(rows, columns, figsize=(7.2, 0.45 + rows * height), **sharing)


def finish(figure: Figure, x: str = "", y: str = "", columns: int = 4, dodge: bool = False) -> None:
    """Add axis labels that all panels share, and one legend above them.

    `dodge` nudges the series of each panel sideways, so that none hides another.
    """
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        if dodge:
            _dodge(ax, figure)
        handles, labels = ax.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    if entries:
        figure.legend(
            entries.values(),
            entries.keys(),
            markerscale=1.4,
            loc="outside upper center",
            ncols=columns,
        )
    if x:
        figure.supxlabel(x)
    if y:
        figure.supylabel(y)


def _dodge(ax: Axes, figure: Figure) -> None:
    middle = (len(ax.containers) - 1) / 2
    for k, series in enumerate(ax.containers):
        shift = ScaledTranslation((k - middle) * DODGE, 0, figure.dpi_scale_trans)
        for artist in series.get_children():
            artist.set_transform(ax.transData + shift)


def _styled(ax: Axes, label: str, style: dict[str, Any]) -> dict[str, Any]:
    """Give a series its method's colour, or the panel's next one.

    A label that starts with an underscore stays out of the legend.
    """
    turn = _series_drawn.get(ax, 0) % len(PALETTE)
    _series_drawn[ax] = turn + 1
    colour, marker = METHODS.get(label.lstrip("_"), (PALETTE[turn], MARKERS[turn]))
    return {"color": colour, "marker": marker, "label": label, **style}


def method_styles(names: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Each method's label, colour and marker. A new one takes those that the others leave."""
    names = list(names)
    taken = {METHODS[name][0] for name in names if name in METHODS}
    spare = cycle([pair for pair in zip(PALETTE, MARKERS, strict=True) if pair[0] not in taken])
    pairs = {name: METHODS.get(name) or next(spare) for name in names}
    return {name: {"label": name, "color": c, "marker": m} for name, (c, m) in pairs.items()}


def lines(ax: Axes, table: pd.DataFrame, x: str, y: str, by: str = "", **style: Any) -> None:
    """A `curve` for each value of the column `by`. Its bars come from the column "`y` s.e."."""
    for label, rows in table.groupby(by, sort=False) if by else [("", table)]:
        options = {"label": str(label), **style}
        curve(ax, rows[x], rows[y], rows.get(y + ERROR_SUFFIX), **options)


def points(ax: Axes, table: pd.DataFrame, x: str, y: str, by: str = "", **style: Any) -> None:
    """A `scatter` for each value of the column `by`."""
    for label, rows in table.groupby(by, sort=False) if by else [("", table)]:
        scatter(ax, rows[x], rows[y], **{"label": str(label), **style})


def curve(ax: Axes, x: Any, y: Any, stderr: Any = None, label: str = "", **style: Any) -> None:
    """Points joined by a line, with bars of two standard errors."""
    bars = None if stderr is None else 2 * np.asarray(stderr)
    ax.errorbar(np.asarray(x), np.asarray(y), bars, elinewidth=0.8, **_styled(ax, label, style))


def means(
    ax: Axes, x: Any, samples: Sequence[Array] | Array, label: str = "", **style: Any
) -> None:
    """A curve through the mean of one sample of replicates at each x."""
    y, stderr = np.transpose([metrics.mean_and_error(sample) for sample in samples])
    curve(ax, x, y, stderr, label, **style)


def dot(ax: Axes, name: str, value: float, stderr: float, method: str) -> None:
    """One row of a dot plot, in its method's colour, with a bar of two standard errors."""
    style = _styled(ax, method, {})
    ax.errorbar([value], [name], xerr=2 * stderr, elinewidth=0.8, **style)


def scatter(ax: Axes, x: Any, y: Any, label: str = "", **style: Any) -> None:
    """A cloud of points; rasterised if it is large."""
    faint = {"markersize": 2.5, "markeredgewidth": 0, "alpha": 0.8}
    style = faint | _styled(ax, label, style)
    ax.plot(x, y, linestyle="", rasterized=len(x) > 600, **style)


def guide(ax: Axes, y: float, label: str | None = None) -> None:
    """A dotted reference level."""
    ax.axhline(y, color="0.4", linestyle=":", linewidth=1, label=label)


def ticks(ax: Axes, values: Sequence[float]) -> None:
    """Label just these values on a logarithmic x axis."""
    ax.set_xticks(values, [f"{value:g}" for value in values])
    ax.set_xticks([], minor=True)


def exponential_quantiles(ax: Axes, count: int, mean: float = 1.0, band: float = 1.0) -> Array:
    """The x values of a Q-Q plot. Draws the line of slope `band` and its pointwise 95% band."""
    k = np.arange(1, count + 1)
    x = metrics.exponential_quantiles(count, mean)
    uniform = special.betaincinv(k, count + 1 - k, [[0.025], [0.975]])  # for each order statistic
    low, high = -mean * band * np.log1p(-uniform)
    ax.fill_between(x, low, high, color="0.88", linewidth=0)
    ax.plot(x[[0, -1]], band * x[[0, -1]], color="0.4", linewidth=0.8)
    return x


def by_panel(tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """The data of a figure whose panels show unlike things. Each leaves others' columns empty."""
    whole_numbers_kept = {name: table.convert_dtypes() for name, table in tables.items()}
    return joined(whole_numbers_kept, ["panel"])


def export(figure: Figure, stem: Path, title: str, citation: str) -> None:
    """Write SVG, PDF and PNG files that carry their citation, and no date."""
    figure.savefig(f"{stem}.png", dpi=200, metadata={"Title": title, "Description": citation})
    figure.set_layout_engine("none")  # the layout is now known
    figure.savefig(
        f"{stem}.svg", dpi=200, metadata={"Title": title, "Description": citation, "Date": None}
    )
    figure.savefig(
        f"{stem}.pdf", dpi=200, metadata={"Title": title, "Subject": citation, "CreationDate": None}
    )
