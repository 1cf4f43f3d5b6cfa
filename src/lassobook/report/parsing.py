"""Decide what each column of text holds, refusing whatever could be read in two ways."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..messages import listing
from ..solvers.compiling import Array
from .reading import TableError

MAX_LEVELS = 50
MISSING_LEVEL = "(missing)"

MISSING = r"(?i)|na|n/a|nan|null|#n/a|<na>|\."
NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
WITH_POINT = r"[-+]?\d*\.\d+([eE][-+]?\d+)?"
WITH_COMMA = r"[-+]?\d*,\d+([eE][-+]?\d+)?"
HUNDREDS = r"[-+]?[1-9]\d\d"
THOUSANDS_BY_POINT = r"[-+]?[1-9]\d{0,2}\.\d{3}"
THOUSANDS_BY_COMMA = r"[-+]?[1-9]\d{0,2},\d{3}"
# With a currency, a unit, grouped digits or a bound.
DRESSED_NUMBER = r"[-+(<>≤≥~$€£¥' ]*\d[\d.,'’ \x{a0}\x{202f}]*([%€$£)*-]| [\pL°/]{1,4})?"
DATE_OR_TIME = r"\d{1,4}([-/.:]\d{1,4}){2}.*"
TOTAL = r"(?i)(grand )?(total|sum|mean|average)s?:?"


class Roles(NamedTuple):
    """The columns that the user named."""

    response: str
    excluded: list[str]
    categorical: list[str]


@dataclass
class Parsed:
    """The columns as numbers or as levels; why others were left out; and notes for the reader."""

    numbers: dict[str, Array] = field(default_factory=dict)
    levels: dict[str, Array] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


class _Column(NamedTuple):
    """A column's cells, their values as numbers (NaN if they have none), and masks of them."""

    name: str
    text: Array
    values: Array
    present: Array
    has_comma: Array
    looks_numeric: Array

    def levels(self) -> Array:
        return np.where(self.present, self.text, MISSING_LEVEL)


class _Cells:
    """A table's cells as one array of text, so that a pattern is matched on all at once."""

    def __init__(self, cells: pd.DataFrame) -> None:
        self.names = cells.columns
        self.shape = cells.shape
        text = pd.Series(cells.to_numpy().ravel(), dtype="string[pyarrow]")
        self.text = text.str.replace("−", "-")

    def match(self, pattern: str) -> Array:
        return self.text.str.fullmatch(pattern).to_numpy(bool).reshape(self.shape)

    def values(self, is_number: Array) -> Array:
        numbers = self.text.str.replace(",", ".").where(is_number.ravel())
        values = numbers.astype("float64[pyarrow]").to_numpy(float, na_value=np.nan)
        return values.reshape(self.shape)


def parse(table: pd.DataFrame, roles: Roles) -> Parsed:
    """Sort the columns of a table of text."""
    parsed = Parsed(left_out=dict.fromkeys(roles.excluded, "excluded"))
    cells = _Cells(table)
    _refuse_totals(cells)
    undecided = ~table.columns.isin([*roles.excluded, *roles.categorical])
    is_number = cells.match(NUMBER)
    has_point = cells.match(WITH_POINT)
    has_comma = cells.match(WITH_COMMA)
    surely_decimal = has_comma & ~cells.match(THOUSANDS_BY_COMMA)
    if surely_decimal[:, undecided].any() and not has_point[:, undecided].any():
        is_number = is_number | has_comma
        parsed.notes.append("Commas in numbers were read as decimal commas.")
    _refuse_ambiguous_points(cells, has_point, undecided)

    text = table.to_numpy()
    values = cells.values(is_number)
    present = ~cells.match(MISSING)
    looks_numeric = is_number | has_comma | cells.match(f"{DRESSED_NUMBER}|{DATE_OR_TIME}")
    for j, name in enumerate(table.columns):
        if name not in roles.excluded:
            grids = text, values, present, has_comma, looks_numeric
            _sort_column(_Column(name, *(grid[:, j] for grid in grids)), roles, parsed)
    return parsed


def _refuse_totals(cells: _Cells) -> None:
    says_total = cells.match(TOTAL)
    if (says_total[-1] & ~says_total[:-1].any(axis=0)).any():
        raise TableError(
            "The last row looks like a row of totals or means, not an observation; remove it."
        )


def _refuse_ambiguous_points(cells: _Cells, has_point: Array, undecided: Array) -> None:
    """As in a column of 950 and 1.200, if no point in the table is surely a decimal one."""
    may_group = cells.match(THOUSANDS_BY_POINT)
    if (has_point != may_group)[:, undecided].any():
        return
    mixed = undecided & may_group.any(axis=0) & cells.match(HUNDREDS).any(axis=0)
    if mixed.any():
        raise TableError(
            f"The points in {listing(cells.names[mixed])} may mark decimals or thousands; "
            "save the numbers without separators."
        )


def _sort_column(column: _Column, roles: Roles, parsed: Parsed) -> None:
    name, present = column.name, column.present
    is_response = name == roles.response
    not_numbers = present & ~np.isfinite(column.values)
    if not present.any() and not is_response:
        parsed.left_out[name] = "empty"
    elif name in roles.categorical:
        parsed.levels[name] = column.levels()
    elif not not_numbers.any():
        parsed.numbers[name] = column.values
        if not is_response and present.all() and (np.diff(column.values) == 1).all():
            parsed.notes.append(f"{name!r} counts the rows. If it is an identifier, --exclude it.")
    else:
        _refuse_spoiled_numbers(column, int(not_numbers.argmax()), is_response)
        if is_response:
            raise TableError(
                f"The response {name!r} is not numeric. These are linear-model methods, for a "
                "numeric response."
            )
        _sort_text(column, parsed)


def _refuse_spoiled_numbers(column: _Column, row: int, is_response: bool) -> None:
    """Refuse a column that is meant as numbers, and name the cell in `row`, which is none."""
    mostly_numeric = column.looks_numeric.sum() >= column.present.sum() / 2
    if not mostly_numeric and len(set(column.text[column.looks_numeric])) < 5:
        return
    cause = "is not a plain number"
    if column.has_comma[row]:
        cause = "has a comma that may mark decimals or thousands"
    remedy = "" if is_response else ", or pass the column to --exclude or --categorical"
    raise TableError(
        f"Column {column.name!r} looks numeric, but {column.text[row][:40]!r} in data row "
        f"{row + 1} {cause}. Correct it{remedy}."
    )


def _sort_text(column: _Column, parsed: Parsed) -> None:
    rows = len(column.text)
    distinct = len(set(column.text[column.present]))
    if distinct == column.present.sum() and distinct > rows / 2:
        parsed.left_out[column.name] = "an identifier: every value is different"
    elif distinct > min(MAX_LEVELS, rows / 2):
        raise TableError(
            f"Column {column.name!r} has {distinct} different texts, like an identifier. "
            "Pass it to --exclude, or to --categorical if you want a dummy for each."
        )
    else:
        parsed.levels[column.name] = column.levels()
