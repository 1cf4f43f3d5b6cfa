"""How far a sheet's cells reach. The reader would fill the whole rectangle, however empty."""

import re
import zipfile
from functools import partial, reduce
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.parsers import expat

from ..limits import MAX_CELLS, MAX_COLUMNS, TableError, check_shape, fits

DECLARED = rb'<(?:\w+:)?dimension ref="\w+:([A-Z]+)(\d+)"'
FILLED = rb'c r="([A-Z]+)(\d+)"[^>/]*><[^/]'
DIMENSIONS_RECORD = rb"(?s)\0\x02\x0e\0..\0\0(..\0|\0\0\x01)\0.\0(.\0|\0\x01)\0\0"
BLOCK = 2**22
QUICK_TO_SEARCH = 10**8  # bytes


def check(path: Path, sheet: str) -> None:
    """Refuse a sheet of an .xlsx or .xlsm file that reaches past the limits."""
    if path.suffix.lower() not in (".xlsx", ".xlsm") or not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        part = archive.getinfo(_part_of(archive, sheet))
        with archive.open(part) as xml:
            corner = _corner(re.findall(DECLARED, xml.read(4096)))
            # A declared extent counts cells that have a format and no value.
            is_doubtful = not _fits(*corner) and part.file_size < QUICK_TO_SEARCH
            if is_doubtful or corner == (b"", 0):
                xml.seek(0)
                blocks = iter(partial(xml.read, BLOCK), b"")
                corner = _corner([_corner(re.findall(FILLED, block)) for block in blocks])
    if not _fits(*corner):
        column, row = corner
        raise TableError(
            f"The cells of the sheet {sheet!r} reach column {column.decode()} and row {row:,}. "
            f"The limit is {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells; delete any stray cell "
            "far from the table, or choose another --sheet."
        )


def check_binary(path: Path) -> None:
    """Refuse an .xls file with such a sheet, by the extents that it declares."""
    for rows, columns in re.findall(DIMENSIONS_RECORD, path.read_bytes()):
        shape = int.from_bytes(rows, "little") - 1, int.from_bytes(columns, "little")
        check_shape(*shape, "Up to its farthest cell, a sheet")


def check_open_document(path: Path) -> None:
    """Refuse an .ods file with such a sheet. The reader opens all its sheets at once."""
    rows = columns = width = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal rows, columns, width
        if tag == "table:table":
            rows = width = 0
        elif tag == "table:table-row":
            rows += int(attributes.get("table:number-rows-repeated", 1))
            columns = 0
        elif tag.endswith("table-cell"):
            columns += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes:
                width = max(width, columns)
                check_shape(rows - 1, width, "Up to its farthest cell, a sheet")

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    with zipfile.ZipFile(path) as archive, archive.open("content.xml") as xml:
        parser.ParseFile(xml)


def _part_of(archive: zipfile.ZipFile, sheet: str) -> str:
    """The name of the sheet's file in the archive."""
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    entry = next(entry for entry in book.iterfind(".//{*}sheet") if entry.get("name") == sheet)
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _corner(cells: list[tuple[bytes, Any]]) -> tuple[bytes, int]:
    """The last column's letters and the last row."""
    column = max({letters for letters, _ in cells}, key=lambda text: (len(text), text), default=b"")
    return column, max((int(row) for _, row in cells), default=0)


def _fits(column: bytes, row: int) -> bool:
    width = reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, column, 0)
    return fits(row - 1, width)
