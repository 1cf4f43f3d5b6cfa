"""Excel and OpenDocument workbooks."""

import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ....messages import listing
from .. import limits
from ..limits import TableError
from ..names import find
from . import extents
from .cells import Cells
from .rows import HEADER_WITHIN, Row, header_among, refuse_headless, under_header


def read(path: Path, response: str, sheet: str | None) -> Cells:
    """By default, the first visible sheet in which a row names the response."""
    _check_size(path)
    is_open_document = path.suffix.lower() == ".ods"
    if is_open_document:
        extents.check_open_document(path)
    elif path.suffix.lower() == ".xls":
        extents.check_binary(path)
    with CalamineWorkbook.from_path(path) as book:
        searched = (
            _visible(book) if sheet is None else [find(sheet, book.sheet_names, "--sheet", "sheet")]
        )
        tops = []
        for name in searched:
            extents.check(path, name)
            loaded = book.get_sheet_by_name(name, load_merged_cells=not is_open_document)
            merged = [] if is_open_document else loaded.merged_cell_ranges
            tops.append(list(islice(_rows(loaded, merged), HEADER_WITHIN)))
            if header := header_among(tops[-1], response):
                notes = [_about_sheets(name, book.sheet_names)]
                return under_header(header, _rows(loaded, merged), "row", notes, "certain")
    refuse_headless(max(tops, key=lambda top: sum(len(row.filled) for row in top)), response)


def _check_size(path: Path) -> None:
    limits.check_bytes(path.stat().st_size, limits.MAX_WORKBOOK_MEGABYTES, path.name)
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(part.file_size for part in archive.infolist())
        limits.check_bytes(size, limits.MAX_UNPACKED_WORKBOOK_MEGABYTES, f"Unpacked, {path.name}")


def _visible(book: CalamineWorkbook) -> list[str]:
    names = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    ]
    if not names:
        raise TableError(
            f"No sheet is visible; pass one of {listing(book.sheet_names)} to --sheet."
        )
    return names


def _about_sheets(name: str, names: list[str]) -> str:
    others = [other for other in names if other != name]
    note = f"The table is the sheet {name!r}."
    return f"{note} To read {listing(others)} instead, pass --sheet." if others else note


def _rows(sheet: CalamineSheet, merged: list[Any]) -> Iterator[Row]:
    """A cell that is merged down several rows gives its value to each."""
    if sheet.start is None:
        return
    _, first_column = sheet.start
    spans: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _) in merged:
        if bottom > top and 0 <= left - first_column < sheet.width:
            spans.setdefault(top, []).append((left - first_column, bottom))
    carried: dict[int, tuple[str, int]] = {}
    for i, values in enumerate(sheet.iter_rows()):
        fields = list(map(_text, values))
        carried |= {j: (fields[j], bottom) for j, bottom in spans.get(i, ())}
        for j, (text, bottom) in carried.items():
            if i <= bottom:
                fields[j] = text
        yield Row(i + 1, fields)


def _text(value: Any) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
