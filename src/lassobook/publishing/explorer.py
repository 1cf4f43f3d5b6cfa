"""A figure whose setting the reader picks. Paper and notebooks show its first view."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from . import figures


@dataclass(frozen=True)
class Explorer:
    """How to view a tidy table: `value`, and its standard error, against `x`.

    Attributes
    ----------
    choices : dict
        The columns that the reader picks a value of, and the first pick of each.
    compare : str
        The one that has a line for each of its values, until the reader picks another.
    measure : str, optional
        The one that says what `value` measures. Its values cannot share an axis.
    log_x : bool
    diagonal : bool
        Whether to draw the line on which `value` equals `x`.
    """

    x: str
    value: str
    choices: dict[str, Any]
    compare: str
    measure: str | None = None
    log_x: bool = False
    diagonal: bool = False

    def first_view(self, table: pd.DataFrame) -> Figure:
        """The view that the reader starts from."""
        fixed = {name: pick for name, pick in self.choices.items() if name != self.compare}
        shown = table[(table[list(fixed)] == pd.Series(fixed)).all(axis=1)]
        if shown.empty or shown.duplicated([self.compare, self.x]).any():
            raise ValueError(f"The choices {fixed} must leave one row for each point.")
        figure, ax = figures.panels(height=2.8)
        for series, rows in shown.groupby(self.compare, sort=False):
            label = series if isinstance(series, str) else f"{self.compare} = {series}"
            figures.lines(ax, rows, self.x, self.value, label=label)
        if self.diagonal:
            ax.axline((0, 0), slope=1, color="0.4", linewidth=0.8, linestyle=":")
        if self.log_x:
            ax.set(xscale="log")
            figures.ticks(ax, shown[self.x].unique())
        setting = [f"{name}: {pick}" for name, pick in fixed.items() if name != self.measure]
        ax.set(title="; ".join(setting), xlabel=self.x)
        ax.set(ylabel=fixed[self.measure] if self.measure else self.value)
        figures.finish(figure)
        return figure
