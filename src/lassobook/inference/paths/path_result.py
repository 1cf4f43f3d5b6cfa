"""A solution path, in the units of the data."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
lazy import pandas as pd
lazy from matplotlib.axes import Axes
lazy from matplotlib.ticker import LogLocator

from ...fitting.likelihood_path import SEPARATED
from ...solvers import homotopy as kernel
from ...solvers.compiling import Array
from ..display import Printable, Summary, as_labels, axes
from .penalties import LABELS

STATUS = {
    kernel.COMPLETE: "complete",
    kernel.TRUNCATED: "max_steps",
    kernel.NONCONVEX: "nonconvex",
    kernel.IMPRECISE: "precision",
    SEPARATED: "separation",
}
MODELS = {"gaussian": "", "binomial": "logistic ", "cox": "Cox "}
NOTES = {
    "complete": "",
    "max_steps": "The path was cut at max_steps.",
    "nonconvex": "The path ends early: below its last knot the problem is not locally convex.",
    "precision": (
        "The path ends early: below its last knot, rounding error would break the optimality "
        "conditions. The columns are nearly collinear, or fit y almost exactly."
    ),
    "separation": (
        "The path ends early: the columns separate the outcomes of some or all of the rows, so "
        "coefficients grow without limit as the penalty falls."
    ),
}
COLOURS = 7  # in a plot's cycle; later curves are dashed


@dataclass(frozen=True, repr=False, eq=False)
class SolutionPath(Printable):
    """A path of coefficients: linear between its knots, or smooth for a logistic or Cox model.

    Attributes
    ----------
    alphas : array of shape (K + 1,)
        The knots, decreasing; the last is 0 if the path is complete.
    coefs : array of shape (K + 1, p)
        The coefficients at the knots, in the units of X.
    intercepts : array of shape (K + 1,)
        Zero in Cox's model.
    features : sequence
        The column names, or the column numbers of an array.
    penalty, family : str
    status : str
        "complete"; "max_steps"; "nonconvex" if the problem stopped being locally convex;
        "precision" if the next knot could not be computed accurately; or "separation" if the
        likelihood has no maximum.

    Examples
    --------
    >>> import numpy as np
    >>> import lassobook as lb
    >>> path = lb.solution_path(2 * np.eye(4), [8, 6, 2, 0], fit_intercept=False)
    >>> path.alphas.round(6).tolist()
    [4.0, 3.0, 1.0, 0.0]
    >>> path.coef_at(2).round(6).tolist()  # soft thresholding
    [2.0, 1.0, 0.0, 0.0]
    """

    alphas: Array
    coefs: Array
    intercepts: Array
    features: Sequence[Any]
    penalty: str
    family: str
    status: str
    _scale: Array
    _penalised: Array

    def coef_at(self, alpha: float) -> Array:
        """The coefficients at any penalty that the path reaches.

        Returns
        -------
        array of shape (p,)
        """
        if not alpha >= self.alphas[-1]:
            raise ValueError(f"alpha must be at least {self.alphas[-1]:g}, where the path ends.")
        return self._between_knots(np.array([alpha]), np.arange(self.coefs.shape[1]))[0]

    def to_frame(self) -> pd.DataFrame:
        """A row for each entry or drop.

        Returns
        -------
        DataFrame
            The columns are knot, alpha, event and feature.
        """
        active = self._active_on_segments().astype(np.int8)
        changes = np.diff(active, axis=0, prepend=np.int8(0))
        knots, columns = np.nonzero(changes)
        table = {
            "knot": knots + 1,
            "alpha": self.alphas[knots],
            "event": np.where(changes[knots, columns] > 0, "enters", "leaves"),
            "feature": [self.features[j] for j in columns.tolist()],
        }
        return pd.DataFrame(table)

    def plot(self, ax: Axes | None = None, labels: int = 10) -> Axes:
        """Draw the standardised coefficients against the penalty, naming the first to enter.

        Returns
        -------
        matplotlib Axes
        """
        ax = axes(ax)
        ax.set(xlabel="Penalty α (decreasing)", ylabel="Coefficient × s.d. of its column")
        nonzero = self.coefs != 0
        used = np.flatnonzero(nonzero.any(axis=0))
        knots = self.alphas[self.alphas > 0]
        if not (len(used) and len(knots)):
            return ax
        by_entry = used[np.argsort(nonzero[:, used].argmax(axis=0), kind="stable")]
        named = by_entry[:labels]
        highest = knots[0]
        lowest = knots[-1] / 2 if self.alphas[-1] == 0 else knots[-1]
        grid = np.union1d(knots, np.geomspace(lowest, highest, 200))
        curves = (self._between_knots(grid, by_entry) * self._scale[by_entry]).T
        for curve in curves[len(named) :]:
            ax.plot(grid, curve, color="0.75", linewidth=0.7)
        lines = []
        for k, curve in enumerate(curves[: len(named)]):
            lines += ax.plot(grid, curve, linestyle="-" if k < COLOURS else "--")
        names = as_labels(self.features[j] for j in named)
        ax.legend(lines, names, loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
        _decreasing_log_axis(ax, highest, lowest)
        return ax

    def _between_knots(self, alphas: Array, columns: Array) -> Array:
        """A row of these columns' coefficients for each penalty."""
        position = np.interp(-alphas, -self.alphas, np.arange(len(self.alphas)))
        before = position.astype(int)[:, None]
        after = np.minimum(before + 1, len(self.alphas) - 1)
        share = position[:, None] - before
        return (1 - share) * self.coefs[before, columns] + share * self.coefs[after, columns]

    def _active_on_segments(self) -> Array:
        nonzero = (self.coefs != 0) & self._penalised
        return nonzero[:-1] | nonzero[1:]

    @property
    def _label(self) -> str:
        return MODELS[self.family] + LABELS[self.penalty]

    def _summary(self) -> Summary:
        title = f"Solution path ({self._label}), {len(self.alphas)} knots"
        return Summary(title, self.to_frame(), NOTES[self.status])


def _decreasing_log_axis(ax: Axes, highest: float, lowest: float) -> None:
    ax.set(xscale="log", xlim=(highest * 1.1, lowest))
    ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if highest < 300 * lowest else (1,)))
    ax.xaxis.set_major_formatter("{x:g}")
    ax.tick_params(axis="x", which="minor", labelbottom=False)
