"""Decide what each column is: numbers, levels, or something that cannot be a predictor."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ...messages import listing
from . import spellings
from .choices import Choices, Questions
from .columns import Column
from .files.cells import Cells
from .limits import MAX_NAME
from .names import excerpt
from .numerals import Mark

MAX_LEVELS = 50
FEW_LEVELS = 12  # so few texts are levels, even if some are numbers,
MOST_SLIPS = 2  # unless the others are in no more cells than this

MONTH = r"(jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}\.?"
DAY = r"\d{1,2}(st|nd|rd|th)?"
YEAR = r"(19|20)\d\d"
DATE = "|".join(
    [
        r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d|\d{4})",
        rf"{DAY}[-/. ]*{MONTH}([-/, ]*\d{{2,4}})?|{MONTH}[-/ ]*{DAY}([-/, ]+\d{{2,4}})?",
        rf"{MONTH}[-/, ]*\d{{4}}|\d{{4}}[-/ ]{MONTH}([-/ ]\d\d?)?",
        rf"{YEAR}[-/](0[1-9]|1[0-2])|\d\d?/{YEAR}|{YEAR}[- ]?(Q[1-4]|W\d\d)",
    ]
)
TIME = r"\d{1,2}:\d\d(:\d\d([.,]\d+)?)?( ?[ap]\.?m\.?)?( ?(Z|UTC|[-+]\d\d:?\d\d))?"
DATE_OR_TIME = rf"([a-z]{{3,9}},? )?({DATE})(,?[T ]{TIME})?|{TIME}"
MEASUREMENT = r"[-+(<>≤≥~\p{Sc} ]*\d[\d.,' ]*[\p{Sc}%)*+-]?( ?[a-zµ°/]{1,8})?"
NAMES_AN_ID = r"(.*[ ._])?(?i:id)|.*[a-z](ID|Id)|(?i:id)[ ._].*"


@dataclass
class Sorted:
    """The columns as numbers, with any units, or as levels; why others are left out; and notes.

    `repeating` columns are left out, and have labels that several rows share.
    """

    numbers: dict[str, np.ndarray] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)
    levels: dict[str, pd.Categorical] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    repeating: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def sort(columns: Sequence[Column], cells: Cells, choices: Choices, questions: Questions) -> Sorted:
    """Sort these columns, and ask about those that could be read in two ways."""
    sorter = _Sorter(columns, cells, choices, questions)
    for column in columns:
        sorter.add(column)
    return sorter.finish()


class _Sorter:
    def __init__(
        self, columns: Sequence[Column], cells: Cells, choices: Choices, questions: Questions
    ) -> None:
        self.cells = cells
        self.choices = choices
        self.questions = questions
        self.sorted = Sorted()
        self.marks = {
            column.numerals.mark
            for column in columns
            if column.name not in choices.categorical and _is_mostly_numbers(column)
        } - {None}
        self.readings: dict[str, list[str]] = {}  # of separators, and the columns that had each
        self.ambiguous: list[Column] = []

    def add(self, column: Column) -> None:
        name = column.name
        is_response = name == self.choices.response
        if not column.present.any() and not is_response:
            self.sorted.left_out[name] = "empty"
        elif name in self.choices.categorical:
            self._add_levels(column)
        elif is_response or _is_mostly_numbers(column):
            self._add_numbers(column)
        elif _holds_measurements(column):
            self._ask_about_strays(column, column.numerals.likely)
        else:
            self._add_text(column)

    def finish(self) -> Sorted:
        for reading, names in self.readings.items():
            self.sorted.notes.append(f"In {listing(names)}, {reading}.")
        if self.ambiguous:
            first = self.ambiguous[0]
            row = int(_differing(first).argmax())
            self.questions.ask(
                f"In {listing(column.name for column in self.ambiguous)}, the separator may mark "
                f"decimals or thousands, as in {excerpt(first.text(row))} on "
                f"{self.cells.where([row])}. Pass --decimal point or --decimal comma.",
                "--decimal",
                [self._likely_mark()],
            )
        return self.sorted

    def _add_numbers(self, column: Column) -> None:
        name = column.name
        values = self._values(column)
        if (column.present & ~np.isfinite(values)).any():
            self._ask_about_strays(column, values)
        elif name not in (self.choices.response, *self.choices.keep) and _is_id(name, values):
            self._leave_out_labels(name, len(np.unique(values)), len(values))
        else:
            self.sorted.numbers[name] = values
            if unit := column.numerals.unit:
                self.sorted.units[name] = unit
                self.sorted.notes.append(f"{name!r} was read as numbers, with the unit {unit!r}.")
            if name != self.choices.response and (np.diff(values) == 1).all():
                note = f"{name!r} counts the rows. If it is an identifier, --exclude it."
                self.sorted.notes.append(note)

    def _values(self, column: Column) -> np.ndarray:
        """The column's own cells decide its decimal mark if they can."""
        mark = column.numerals.mark
        if mark is None and not _differing(column).any():
            return column.numerals.point
        mark = mark or self.choices.decimal or self._tables_mark(column)
        if mark is None:
            self.ambiguous.append(column)
            return column.numerals.under(self._likely_mark())
        reading = None
        if mark == "comma":
            reading = "a comma was read as the decimal mark, and any point as marking thousands"
        elif (column.numerals.point > column.numerals.comma + 1).any():
            reading = "commas were read as marking thousands"
        if reading:
            self.readings.setdefault(reading, []).append(column.name)
        return column.numerals.under(mark)

    def _tables_mark(self, column: Column) -> Mark | None:
        """For a column like 3.600 or 3,600: what the format or the other columns say."""
        as_point, as_comma = abs(column.numerals.point), abs(column.numerals.comma)
        has_points = bool((as_point < as_comma).any())
        if has_points and self.cells.points == "certain":
            return "point"
        if len(self.marks) == 1:
            return next(iter(self.marks))
        has_hundreds = bool(((as_point == as_comma) & (as_point >= 100)).any())
        is_usual = has_points and self.cells.points == "usual" and not self.marks
        return "point" if is_usual and not has_hundreds else None

    def _likely_mark(self) -> Mark:
        return "comma" if self.cells.points == "doubtful" else "point"

    def _ask_about_strays(self, column: Column, values: np.ndarray) -> None:
        """For a column that is meant as numbers, and has cells that are none."""
        name = column.name
        is_response = name == self.choices.response
        strays = np.flatnonzero(column.present & ~np.isfinite(values))
        texts = column.distinct.take(pd.unique(column.codes[strays])[:10]).to_pylist()
        cells = f"{excerpt(texts[0])} on {self.cells.where(strays[:1])}"
        if len(strays) > 1:
            cells += f" and {len(strays) - 1:,} more cell(s)"
        question = f"{name!r} looks numeric, but for {cells}."
        are_words = len(texts) <= 3 and not any(re.search(r"\d|.{30}", text) for text in texts)
        has_few_levels = len(column.distinct) <= FEW_LEVELS
        if is_response and not (are_words and np.isfinite(values).any()):
            question = f"The response {name!r} must be numeric, and has {cells}."
            self.questions.ask(f"{question} These are linear-model methods.", None)
            self.sorted.numbers[name] = np.where(np.isfinite(values), values, np.nan)
        elif are_words and (is_response or not has_few_levels):
            self.questions.ask(
                f"{question} Correct it, or pass it to --missing.", "--missing", texts
            )
            self.sorted.numbers[name] = np.where(np.isfinite(values), values, np.nan)
        else:
            remedy = "Correct it, or pass the column to --categorical or --exclude."
            if has_few_levels or name in self.choices.keep:
                self.questions.ask(f"{question} {remedy}", "--categorical", [name])
                self._add_levels(column)
            else:
                self.questions.ask(f"{question} {remedy}", "--exclude", [name])
                self.sorted.left_out[name] = "excluded"

    def _add_text(self, column: Column) -> None:
        if _holds_dates(column):
            self.sorted.left_out[column.name] = "dates or times"
        elif len(column.distinct) > min(MAX_LEVELS, len(column.codes) / 2):
            self._leave_out_labels(column.name, len(column.distinct), int(column.present.sum()))
        else:
            self._add_levels(column)

    def _leave_out_labels(self, name: str, distinct: int, rows: int) -> None:
        if distinct == rows:
            self.sorted.left_out[name] = "an identifier"
            return
        reason = f"{distinct:,} different labels; --categorical would make a dummy of each"
        self.sorted.left_out[name] = reason
        if 2 * distinct <= rows:
            self.sorted.repeating.append(name)

    def _add_levels(self, column: Column) -> None:
        if pc.max(pc.utf8_length(column.distinct)).as_py() > MAX_NAME:
            self.sorted.left_out[column.name] = f"texts of over {MAX_NAME:,} characters"
        else:
            self.sorted.levels[column.name], notes = spellings.unify(column.levels())
            self.sorted.notes += [f"In {column.name!r}, {note}." for note in notes]


def _differing(column: Column) -> np.ndarray:
    """The cells whose value depends on the decimal mark."""
    return np.isfinite(column.numerals.point) & (column.numerals.point != column.numerals.comma)


def _is_mostly_numbers(column: Column) -> bool:
    """Digits that the file types as text are codes. So are a few texts like 1, 2 and "3+"."""
    is_number = ~np.isnan(column.numerals.likely)
    if column.is_typed_as_text and column.matching(r"\d+").sum() == column.present.sum():
        return False
    if is_number.sum() == column.present.sum():
        return not (column.numerals.unit and column.matching(DATE_OR_TIME).any())
    strays = column.present.sum() - is_number.sum()
    if len(column.distinct) <= FEW_LEVELS and strays > MOST_SLIPS:
        return False
    return bool(strays <= is_number.sum())


def _holds_measurements(column: Column) -> bool:
    """Whether most of its many texts are like "<0.5" or "300 g"."""
    if len(column.distinct) <= FEW_LEVELS or column.is_typed_as_text or _holds_dates(column):
        return False
    return 2 * len(np.unique(column.codes[column.matching(MEASUREMENT)])) > len(column.distinct)


def _holds_dates(column: Column) -> bool:
    return bool(column.matching(DATE_OR_TIME).sum() >= 0.9 * column.present.sum())


def _is_id(name: str, values: np.ndarray) -> bool:
    if not re.fullmatch(NAMES_AN_ID, name):
        return False
    return bool((values % 1 == 0).all()) and len(np.unique(values)) > FEW_LEVELS
