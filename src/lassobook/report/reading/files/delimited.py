"""Text files whose fields are split by a separator, compressed or not."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from math import inf
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

from charset_normalizer import from_bytes

from ..limits import (
    MAX_CELLS,
    TableError,
    check_shape,
)
from . import unpacking
from .cells import Cells
from .rows import HEADER_WITHIN, Row, header_among, refuse_headless, under_header

ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}
SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
BLOCK = 2**21  # bytes or characters; no line may be longer
LINE_END = re.compile(b"[\r\n]")


class _Layout(NamedTuple):
    """The first rows under one separator, and their header if there is one."""

    separator: str
    top: list[Row]
    header: Row | None

    @property
    def usual_width(self) -> int:
        return median_low([len(row.fields) for row in self.top[len(self.top) // 2 :]] or [0])

    @property
    def is_even(self) -> bool:
        """Whether the header is as wide as the rows below, but for their names."""
        return self.header is not None and abs(self.usual_width - self.header.width) <= 1


def read(path: Path, response: str) -> Cells:
    """The separator is the one under which a row names the response."""
    content = unpacking.read(path)
    encoding = _encoding(content, path.name)

    def text() -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(content), encoding.replace("utf_8", "utf_8_sig"))

    lines = _filled_lines(text())
    separator, header = _layout(text().readlines(2 * BLOCK)[: 2 * HEADER_WITHIN], response)
    check_shape(lines - header.number, len(header.filled))  # before the split, which is slower
    notes = [f"The file is {ENCODINGS[encoding]} text, split by {SEPARATORS[separator]}."]
    rows = _rows(text(), separator, header)
    return under_header(header, rows, "line", notes, "doubtful" if separator == ";" else "usual")


def _encoding(content: bytes, name: str) -> str:
    """The library copies what it is given, so it gets the first block that is not plain ASCII."""
    starts = range(0, len(content), BLOCK)
    start = next((at for at in starts if not content[at : at + BLOCK].isascii()), 0)
    farthest = start + 5 * BLOCK  # room for the longest line, at four bytes a character
    line_end = LINE_END.search(content, start + BLOCK, farthest)
    end = line_end.end() // 2 * 2 if line_end else farthest  # between characters, in UTF-16 too
    matches = from_bytes(content[start:end], cp_isolation=[*ENCODINGS], threshold=inf)
    if not matches:
        raise TableError(
            f'{name} is not text in {", ".join(ENCODINGS.values())}. Save it as "CSV UTF-8".'
        )
    # Its ranking is made for prose, and takes a UTF-8 column of currency signs for Windows-1252.
    return min((match.encoding for match in matches), key=list(ENCODINGS).index)


def _filled_lines(text: io.TextIOWrapper) -> int:
    """Count them, and refuse a file whose lines are too long or too many to split."""
    filled = total = 0
    for block in iter(partial(text.read, BLOCK), ""):
        *lines, rest = block.split("\n")
        filled += len(lines) - lines.count("")
        total += len(lines)
        if len(rest) == BLOCK:
            raise TableError(f"Line {total + 1} is over the limit of {BLOCK:,} characters.")
        if total > MAX_CELLS:
            raise TableError(f"The file is over the limit of {MAX_CELLS:,} lines.")
    return filled


def _layout(lines: list[str], response: str) -> tuple[str, Row]:
    layouts = []
    for separator in SEPARATORS:
        top = list(islice(_filled_rows(lines, separator), HEADER_WITHIN))
        layouts.append(_Layout(separator, top, header_among(top, response)))
    *usual, spaced = layouts
    # Any title splits by spaces, so they count only if the rows below agree.
    plausible = [*usual, spaced] if spaced.is_even else usual
    for layout in sorted(plausible, key=lambda layout: not layout.is_even):
        if layout.header:
            return layout.separator, layout.header
    if not any(layout.top for layout in layouts):
        list(_rows(lines, ","))  # names a field that is too long
    likely = max(usual, key=lambda layout: layout.usual_width)
    refuse_headless((likely if likely.usual_width > 1 else spaced).top, response)


def _filled_rows(lines: list[str], separator: str) -> Iterator[Row]:
    """The rows up to any field that is too long, as a whole line may be under a wrong separator."""
    with suppress(TableError):
        yield from (row for row in _rows(lines, separator) if row.filled)


def _rows(lines: Iterable[str], separator: str, header: Row | None = None) -> Iterator[Row]:
    """Each row, with the number of the line that it starts on."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 1
    try:
        for fields in reader:
            if header and reader.line_num > start:
                _check_quotes(Row(start, fields), reader.line_num, separator, header.width)
            yield Row(start, fields)
            start = reader.line_num + 1
    except csv.Error:
        raise TableError(
            f"A field on line {start} is over the limit of {csv.field_size_limit():,} characters. "
            "Look there for a quotation mark that is never closed."
        ) from None


def _check_quotes(row: Row, last: int, separator: str, width: int) -> None:
    """A cell may run over several lines, but not over lines that are rows themselves."""
    lines = [line for line in separator.join(row.fields).split("\n") if line.strip()]
    whole_rows = sum(line.count(separator) >= width - 1 for line in lines)
    if whole_rows > max(1, 0.8 * len(lines)):
        raise TableError(
            f"A quotation mark on line {row.number} joins the rows down to line {last} into one "
            "cell. Remove it, or write it twice inside a quoted field."
        )
