"""How results print and plot."""

import html
import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence
from textwrap import fill
from typing import Any, NamedTuple

lazy import matplotlib.pyplot as plt
lazy import pandas as pd
lazy from matplotlib.axes import Axes

MAX_ROWS = 20
MAX_LABEL = 32  # characters


class Summary(NamedTuple):
    """A title, a table, and a note on how to read it."""

    title: str
    table: pd.DataFrame
    note: str


class Printable:
    """A result that shows as the head of its summary, in text and in Jupyter."""

    def _summary(self) -> Summary:
        raise NotImplementedError

    def _head(self) -> Summary:
        title, table, note = self._summary()
        if len(table) > MAX_ROWS:
            note = f"{MAX_ROWS} of {len(table)} rows; to_frame() has all. {note}"
        return Summary(title, table.head(MAX_ROWS), note)

    def __repr__(self) -> str:
        title, table, note = self._head()
        body = "(no rows)"
        if len(table):
            body = table.to_string(index=False, float_format="{:.4g}".format)
        return f"{title}\n{body}\n{textwrap.fill(note, 88)}".rstrip()

    def _repr_html_(self) -> str:
        title, table, note = self._head()
        body = table.to_html(index=False, float_format="{:.4g}".format, border=0)
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'
            f"<p><b>{html.escape(title)}</b></p>{body}<p>{html.escape(note)}</p></div>"
        )


def axes(ax: Axes | None, height: float = 4.0) -> Axes:
    """The given axes, or those of a new figure."""
    if ax is None:
        _, ax = plt.subplots(figsize=(7, height), layout="constrained")
    return ax


def axes_with_rows(ax: Axes | None, names: Sequence[Any]) -> Axes:
    """Axes with a named row at each of 0, 1, ..., from the top down."""
    ax = axes(ax, height=1.2 + 0.24 * len(names))
    ax.set_yticks(range(len(names)), as_labels(names))
    ax.set_ylim(len(names) - 0.5, -0.5)
    return ax


def as_labels(names: Iterable[Any]) -> list[str]:
    """Names for a plot: short unless that would make two alike, and never read as mathematics."""
    texts = [" ".join(str(name).split()) for name in names]
    cut = {text: text if len(text) <= MAX_LABEL else text[: MAX_LABEL - 1] + "…" for text in texts}
    times = Counter(cut.values())
    labels = [cut[text] if times[cut[text]] == 1 else fill(text, MAX_LABEL) for text in texts]
    return [label.replace("$", r"\$") for label in labels]
