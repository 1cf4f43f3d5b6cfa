"""Find the header among a file's rows, and account for every row above and below it."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Literal, NamedTuple, NoReturn

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..limits import TableError, check_shape
from ..names import excerpt, find, folded, tidy
from .cells import Cells, located, named

HEADER_WITHIN = 100  # rows
MOST_FOOTNOTES = 50
BATCH = 200_000  # cells that are held as Python strings


class Row(NamedTuple):
    """The fields of a line of text, or of a row of a sheet, and its number there."""

    number: int
    fields: list[str]

    @property
    def filled(self) -> list[str]:
        return [field for field in map(str.strip, self.fields) if field]

    @property
    def width(self) -> int:
        """The number of fields up to the last that is filled."""
        filled = (j for j in range(len(self.fields), 0, -1) if self.fields[j - 1].strip())
        return next(filled, 0)


def header_among(top: Sequence[Row], response: str) -> Row | None:
    """The first row that names the response, but for a short one, as in a title."""
    wanted = folded(response)
    naming = [row for row in top if len(row.filled) > 1 and wanted in map(folded, row.fields)]
    most = max((len(row.filled) for row in naming), default=0)
    least = min(most - 1, max(3, most / 2))
    return next((row for row in naming if len(row.filled) >= least), None)


def refuse_headless(top: Sequence[Row], response: str) -> NoReturn:
    """Say why no row names the response."""
    widest = max((len(row.filled) for row in top), default=0)
    if widest == 0:
        raise TableError("The table is empty.")
    if widest == 1:
        raise TableError(
            "The table reads as a single column. A text file's fields must be split by commas, "
            "semicolons, tabs, bars or spaces."
        )
    likely = next(row for row in top if len(row.filled) >= max(2, widest - 1))
    if sum(map(_has_letters, likely.filled)) > len(likely.filled) / 2:
        find(response, [tidy(name)[:100] for name in likely.filled], "--response")
    raise TableError(
        f"None of the first {HEADER_WITHIN} rows names the column {response!r}. The table needs a "
        "header, with a name for each column."
    )


def under_header(
    header: Row,
    rows: Iterable[Row],
    place: Literal["line", "row"],
    notes: list[str],
    points: Literal["certain", "usual", "doubtful"],
) -> Cells:
    """Gather `rows`, which are all those of the file, under their header."""
    names = [tidy(name) for name in header.fields[: header.width]]
    check_shape(0, sum(map(bool, names)))
    body = _Body(header, place)
    for row in rows:
        body.add(row)
    columns = body.columns()
    notes = notes + body.notes()
    if body.is_wider:
        _check_row_names(columns[0], header, place)
        names = ["", *names]
    used = [
        j for j, name in enumerate(names) if name or pc.any(pc.not_equal(columns[j], "")).as_py()
    ]
    check_shape(len(body.numbers), len(used))
    by_name = named([names[j] for j in used], [columns[j] for j in used], notes)
    return Cells(by_name, np.array(body.numbers, int), place, notes, points)


class _Body:
    """Sorts rows into data, and what is skipped: titles, blanks, footnotes and repeated headers."""

    def __init__(self, header: Row, place: str) -> None:
        self.header = header
        self.place = place
        self.width = header.width
        self.is_wider = False
        self.numbers: list[int] = []
        self.titles: list[int] = []
        self.blanks: list[int] = []
        self.repeats: list[int] = []
        self.footnotes: list[Row] = []  # unless more data follow them
        self._batch: list[str] = []
        self._batches: list[pa.Array] = []

    def add(self, row: Row) -> None:
        number, fields = row
        if not any(map(str.strip, fields)):
            self.blanks.append(number)
        elif number < self.header.number:
            self.titles.append(number)
        elif fields == self.header.fields:
            self.repeats.append(number)
        elif self._may_be_footnote(row):
            self.footnotes.append(row)
        else:
            for earlier in self.footnotes:
                self._add_data(earlier)
            self.footnotes = []
            self._add_data(row)

    def _may_be_footnote(self, row: Row) -> bool:
        fields = row.fields
        is_sparse = len(fields) < self.width or not (fields[1] or any(fields[2:]))
        return is_sparse and len(self.footnotes) < MOST_FOOTNOTES and _has_letters(row.filled[0])

    def _add_data(self, row: Row) -> None:
        number, fields = row
        if len(fields) != self.width:
            if not self.numbers and self._starts_with_a_name(row):
                self.is_wider = True
                self.width += 1
            if len(fields) < self.width or any(map(str.strip, fields[self.width :])):
                self._refuse_width(row)
            fields = fields[: self.width]
        self.numbers.append(number)
        self._batch += fields
        if len(self._batch) > BATCH:
            self._store_batch()

    def _starts_with_a_name(self, row: Row) -> bool:
        """R's write.table gives each row a name, and the header no field for them."""
        return self.place == "line" and row.width == self.width + 1 == len(self.header.fields) + 1

    def _refuse_width(self, row: Row) -> NoReturn:
        if self.place == "row":
            raise TableError(
                f"Row {row.number} has {excerpt(row.filled[-1])} to the right of the last named "
                "column. Name its column, or remove it."
            )
        raise TableError(
            f"Line {row.number} has {len(row.fields)} field(s), and the header on line "
            f"{self.header.number} has {self.header.width}"
            f"{', or one more with row names' if self.is_wider else ''}. Look there for a missing "
            "or extra separator, a stray quotation mark, or the start of another table."
        )

    def _store_batch(self) -> None:
        """Column by column, so that a column is a few slices to join."""
        cells = pc.utf8_trim_whitespace(pa.array(self._batch, pa.string()))
        self._batches.append(cells.take(np.arange(len(cells)).reshape(-1, self.width).T.ravel()))
        self._batch = []

    def columns(self) -> list[pa.Array]:
        self._store_batch()
        batches = [(cells, len(cells) // self.width) for cells in self._batches]
        self._batches = []
        return [
            pa.concat_arrays([cells.slice(j * rows, rows) for cells, rows in batches])
            for j in range(self.width)
        ]

    def notes(self) -> list[str]:
        skipped = {
            "above the header": self.titles,
            "blank": self.blanks,
            "the header again": self.repeats[1:],
        }
        notes = [
            f"Skipped {located(self.place, numbers)}: {what}."
            for what, numbers in skipped.items()
            if numbers
        ]
        if self.footnotes:
            where = located(self.place, [row.number for row in self.footnotes])
            text = " ".join(chain.from_iterable(row.filled for row in self.footnotes))
            notes.append(f"Skipped {where}: text under the table, {excerpt(text)}.")
        return notes


def _check_row_names(first: pa.Array, header: Row, place: str) -> None:
    """Otherwise it may be the last column that has no name, and every name would be misplaced."""
    has_decimals = pc.any(pc.match_substring_regex(first, r"^-?\d*[.,]\d+$")).as_py()
    if len(first.unique()) < len(first) or (has_decimals and first[0].as_py() != "1"):
        raise TableError(
            f"Every row has one more field than the header on {place} {header.number}, and the "
            "first is no row name. Add the missing name to the header."
        )


def _has_letters(text: str) -> bool:
    return bool(re.search(r"[^\W\d]", text))
