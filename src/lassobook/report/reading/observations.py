"""Leave out the rows that are no observations: units under the header, totals and means."""

import numpy as np

from . import totals
from .choices import Choices, Questions
from .columns import Column
from .files.cells import Cells

TOTAL_LABEL = r"(grand |sub-?)?(totals?|sum|summe|gesamt|mean|average|avg|all|overall)\W*"
MOST_SUBHEADINGS = 3


def observations(
    cells: Cells, choices: Choices, questions: Questions
) -> tuple[Cells, dict[str, Column]]:
    """The other cells, with a note on each row that is left out; and their columns."""
    columns = _columns(cells, choices)
    response = columns[choices.response]
    in_order = [response, *(column for column in columns.values() if column is not response)]
    found = totals.find([column.numerals.likely for column in in_order], _labelled(in_order))
    if found.subtotal is not None:
        where = cells.where([found.subtotal])
        questions.ask(
            f"The sum of the rows above it stands on {where}. Remove the subtotals.", None
        )
    reasons = {row: f"it is the {kind} of the other rows" for row, kind in found.rows.items()}
    reasons |= dict.fromkeys(_subheadings(in_order), "it holds units or descriptions, not numbers")
    if not reasons:
        return cells, columns
    cells.notes.extend(f"Left out {cells.where([row])}: {reasons[row]}." for row in sorted(reasons))
    cells = cells.without(list(reasons))
    return cells, _columns(cells, choices)


def _columns(cells: Cells, choices: Choices) -> dict[str, Column]:
    return {name: Column(name, each, choices.missing) for name, each in cells.columns.items()}


def _labelled(columns: list[Column]) -> set[int]:
    """The rows with a word like "Total", unless it is a common level of its column."""
    labelled: set[int] = set()
    for column in columns:
        if (column.present & np.isnan(column.numerals.likely)).any():
            says_total = column.matching(TOTAL_LABEL)
            if says_total.mean() <= 0.1:
                labelled.update(np.flatnonzero(says_total).tolist())
    return labelled


def _subheadings(columns: list[Column]) -> range:
    """The first rows, if they hold no number and have text in two columns of numbers."""
    top = slice(MOST_SUBHEADINGS + 1)
    is_number = np.array([np.isfinite(column.numerals.likely[top]) for column in columns])
    present = np.array([column.present[top] for column in columns])
    count = int(is_number.any(axis=0).argmax())
    texts_above_numbers = present[is_number[:, count], :count].sum(axis=0)
    return range(count if (texts_above_numbers >= 2).all() else 0)
