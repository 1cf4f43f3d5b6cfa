"""Rows that lack a number, and the columns that cost the most of them."""

from typing import NamedTuple

import numpy as np

from ...messages import listing
from .choices import Choices, Questions
from .limits import MIN_ROWS


class Gaps(NamedTuple):
    """Which rows have every number.

    Attributes
    ----------
    counts : dict
        The missing numbers of each column that lacks any, from the most to the fewest.
    costly : list
        The columns without which the complete rows would hold the most numbers.
    rows_without_costly : int
    """

    complete: np.ndarray
    counts: dict[str, int]
    costly: list[str]
    rows_without_costly: int

    @property
    def where(self) -> str:
        """For example, "'age' (12), 'dose' (1)"."""
        named = [f"{name!r} ({count:,})" for name, count in list(self.counts.items())[:10]]
        more = len(self.counts) - len(named)
        return ", ".join(named) + (f" and {more:,} more columns" if more else "")


def find(numbers: dict[str, np.ndarray], needed: list[str], predictors: int) -> Gaps:
    """The `needed` columns cannot be done without."""
    is_missing = {name: np.isnan(values) for name, values in numbers.items()}
    counts = {name: int(mask.sum()) for name, mask in is_missing.items() if mask.any()}
    counts = dict(sorted(counts.items(), key=lambda item: -item[1]))
    optional = [name for name in counts if name not in needed]
    complete = ~np.any([is_missing[name] for name in needed if name in numbers], axis=0)
    rows = [int(complete.sum())]
    for name in reversed(optional):
        complete &= ~is_missing[name]
        rows.append(int(complete.sum()))
    rows.reverse()  # rows[k] are complete without the first k optional columns
    cells = [(count >= MIN_ROWS) * count * (predictors - k) for k, count in enumerate(rows)]
    best = int(np.argmax(cells))
    return Gaps(complete, counts, optional[:best], rows[best])


def ask_about(gaps: Gaps, choices: Choices, questions: Questions) -> list[str]:
    """Stop unless the rows may be dropped, and enough are left. Return what to exclude."""
    left, rows = int(gaps.complete.sum()), len(gaps.complete)
    if left == rows or (choices.drop_missing and left >= MIN_ROWS):
        return []
    question = (
        f"Numbers are missing in {gaps.where}. Dropping those rows leaves {left:,} of {rows:,}"
    )
    if gaps.rows_without_costly < MIN_ROWS:
        questions.ask(f"{question}, and the report needs at least {MIN_ROWS}.", None)
        questions.settle()
    if not gaps.costly:
        questions.ask(f"{question}.", "--drop-missing")
        return []
    question += f"; without {listing(gaps.costly)} it leaves {gaps.rows_without_costly:,}."
    questions.ask(question, "--exclude", gaps.costly)
    if gaps.rows_without_costly < rows and not choices.drop_missing:
        questions.suggest("--drop-missing")
    return gaps.costly
