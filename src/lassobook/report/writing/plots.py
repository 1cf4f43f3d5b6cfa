"""The report's figures. They are narrow, and wrap names, so that a phone shows them whole."""

import textwrap
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib import font_manager, rcParams
from matplotlib.axes import Axes
from scipy import special

from ...fitting.duplicates import has_two_values
from ...inference.paths.path import solution_path
from ...publishing import figures
from ...publishing.figures import Drawing
from ..analysis.evidence import Evidence, Fit
from ..analysis.findings import Findings, Test
from ..table import Table
from . import phrases

WIDTH = 4.8  # inches
LINE = 0.16
CHARACTERS = 58  # in a line
EFFECTS = 12
CURVES = 7
STEPS = 20
POINTS = 5000
FONTS = ["Noto Sans CJK JP", "Arial Unicode MS", "Microsoft YaHei"]  # for other scripts


def use_fonts() -> None:
    """Names may be in scripts that the default font lacks."""
    installed = font_manager.get_font_names()
    rcParams["font.family"] = ["DejaVu Sans", *(font for font in FONTS if font in installed)]
    warnings.filterwarnings("ignore", "Glyph .* missing from font")


def _wrapped(text: str) -> str:
    """Never read as mathematics. Capitals and Chinese characters are wider than the rest."""
    wide = sum(0.3 * char.isupper() + (ord(char) > 0x2E7F) for char in text)
    width = int(CHARACTERS / (1 + wide / max(len(text), 1)))
    return textwrap.fill(text, width).replace("$", r"\$")


def effects(table: Table, findings: Findings) -> Drawing:
    """The kept columns, then the others in the order of the tests."""
    tests = [test for test in findings.tests if np.isfinite(test.effect.lower)]
    shown = sorted(tests, key=lambda test: not test.term.kept)[:EFFECTS]
    names = ["feature", "change", "effect", "lower", "upper", "finding"]
    data = pd.DataFrame(map(_standard_effect, shown), columns=names)
    labels = [_wrapped(_label(*pair)) for pair in zip(shown, data["change"], strict=True)]
    rows = np.cumsum([label.count("\n") + 2.3 for label in labels])
    end = rows.max(initial=1) + 0.8
    figure, ax = plt.subplots(figsize=(WIDTH, 0.9 + LINE * end))
    ax.axvline(0, color="0.6", linewidth=0.8)
    for row, label, effect in zip(rows, labels, data.itertuples(), strict=True):
        colour = figures.BLUE if effect.finding else "0.45"
        fill = colour if effect.finding else "white"
        ax.plot([effect.lower, effect.upper], [row, row], color=colour)
        ax.plot(effect.effect, row, "o", color=colour, markerfacecolor=fill, markersize=5)
        _write_above(ax, row, label)
    ax.set(yticks=[], ylim=(end, 0), xlabel=_wrapped(f"Change in {table.y.name}"))
    ax.spines["left"].set_visible(False)
    ax.locator_params("x", nbins=5)
    return Drawing(
        figure,
        f"""Effects with {100 * findings.level:g}% intervals; filled dots are findings. So that they
        can be compared, a measurement rises by one standard deviation (s.d.).""",
        "A dot and an interval for each column, against a line at zero.",
        data,
    )


def _standard_effect(test: Test) -> tuple[str, str, float, float, float, bool]:
    effect = test.effect
    values = test.term.features[effect.feature]
    words, amount = phrases.change_in(test.term, effect.feature)
    if not has_two_values(values):
        words, amount = "1 s.d. more", values.std()
    sizes = effect.coef * amount, effect.lower * amount, effect.upper * amount
    return effect.feature, words, *sizes, test.is_finding


def _label(test: Test, change: str) -> str:
    return f"{test.term.name}{', for its group' if test.is_group else ''}: {change}"


def _write_above(ax: Axes, row: float, label: str) -> None:
    backing = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}
    ax.text(0, row - 0.45, label, transform=ax.get_yaxis_transform(), va="bottom", bbox=backing)


def path(table: Table, evidence: Evidence) -> Drawing:
    """The start of the lasso path, above the p-values of its steps if it has any."""
    early = solution_path(
        table.design, table.y, max_steps=40, penalty_weights=table.penalty_weights
    )
    used = early.coefs.any(axis=0)
    by_entry = np.argsort((early.coefs[:, used] != 0).argmax(axis=0), kind="stable")
    X = table.X.loc[:, used]
    names = [_wrapped(name) for name in X.columns[by_entry[:CURVES]]]
    tests = evidence.steps.dropna().head(STEPS)
    panels = 2 if len(tests) else 1
    height = 2.3 * panels + 0.3 + 0.2 * sum(name.count("\n") + 1 for name in names)
    figure, axes = plt.subplots(panels, figsize=(WIDTH, height), squeeze=False)
    top = early.plot(axes[0, 0], labels=CURVES)
    top.set_ylabel("Effect of one s.d.")
    top.tick_params(axis="x", labelsize=8)
    if legend := top.get_legend():
        figure.legend(legend.get_lines(), names, loc="outside upper left")
        legend.remove()
    if len(tests):
        bottom = axes[1, 0]
        bottom.plot(tests["step"], tests["pvalue"], "o")
        figures.guide(bottom, 0.05)
        bottom.set(yscale="log", ylim=(7e-4, 1.4), xlabel="Step", ylabel="p-value of the step")
        bottom.yaxis.set_major_formatter("{x:g}")
        bottom.locator_params("x", integer=True, min_n_ticks=1)
    knots = pd.DataFrame(early.coefs[:, used], early.alphas, X.columns) * X.std(ddof=0)
    knots = knots.stack().rename_axis(["alpha", "feature"]).reset_index(name="coef per s.d.")
    caption = "The start of the lasso path. The legend names the first features to enter."
    if len(tests):
        caption += " Below are the tests of its first steps, with a dotted line at 0.05."
    alt = "Coefficient curves against the penalty, above any tests of the path's steps."
    return Drawing(figure, caption, alt, figures.by_panel({"path": knots, "tests": tests}))


def residuals(table: Table, fit: Fit) -> Drawing:
    """Against the fit, and against the normal law."""
    n = len(fit.residuals)
    stride = int(np.ceil(n / POINTS))
    places = table.y.index
    against_fit = pd.DataFrame(
        {places.name: places, "fitted value": fit.fitted, "residual": fit.residuals}
    ).iloc[::stride]
    quantiles = special.ndtri((np.arange(n) + 0.5) / n)
    against_normal = pd.DataFrame(
        {"normal quantile": quantiles, "residual": np.sort(fit.residuals)}
    )
    against_normal = against_normal.iloc[np.linspace(0, n - 1, min(n, POINTS)).round().astype(int)]

    figure, (left, right) = plt.subplots(1, 2, figsize=(WIDTH, 2.6), sharey=True)
    figures.points(left, against_fit, "fitted value", "residual")
    figures.guide(left, 0)
    left.set(xlabel="Fitted value", ylabel="Residual")
    left.locator_params("x", nbins=3)
    figures.points(right, against_normal, "normal quantile", "residual")
    right.axline((0, 0), slope=fit.residuals.std(), color="0.4", linewidth=0.8)
    right.set(xlabel="Normal quantile")
    return Drawing(
        figure,
        f"""Residuals of least squares on the {phrases.counted(fit.selected, "feature")} that the
        lasso selects, against the fit and against the normal law.""",
        "A scatter plot of residuals against fitted values, and a normal Q-Q plot.",
        figures.by_panel({"fit": against_fit, "normal law": against_normal}),
    )
