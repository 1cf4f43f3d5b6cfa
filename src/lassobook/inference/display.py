"""How results print and plot."""

from __future__ import annotations

import html
import textwrap
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

MAX_ROWS = 20


class Printable:
    """A result that shows as a title, the head of a table, and a note on how to read it."""

    def _summary(self) -> tuple[str, pd.DataFrame, str]:
        raise NotImplementedError

    def _parts(self) -> tuple[str, pd.DataFrame, str]:
        title, table, note = self._summary()
        if len(table) > MAX_ROWS:
            note = f"{MAX_ROWS} of {len(table)} rows; to_frame() has all. {note}"
        return title, table.head(MAX_ROWS), note

    def __repr__(self) -> str:
        title, table, note = self._parts()
        body = (
            table.to_string(index=False, float_format="{:.4g}".format)
            if len(table)
            else "(no rows)"
        )
        return f"{title}\n{body}\n{textwrap.fill(note, 88)}".rstrip()

    def _repr_html_(self) -> str:
        title, table, note = self._parts()
        body = table.to_html(index=False, float_format="{:.4g}".format, border=0)
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'
            f"<p><b>{html.escape(title)}</b></p>{body}<p>{html.escape(note)}</p></div>"
        )


def axes(ax: Axes | None, height: float = 4.0) -> Axes:
    """The given axes, or those of a new figure."""
    if ax is not None:
        return ax
    import matplotlib.pyplot as plt

    return plt.subplots(figsize=(7, height), layout="constrained")[1]


def plain(name: Any) -> str:
    """A feature's name as a label: short, and never read as mathematics."""
    text = " ".join(str(name).split())
    return (text if len(text) <= 32 else text[:31] + "…").replace("$", r"\$")
