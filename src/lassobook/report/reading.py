"""Read a user's file into named columns of text. What the text means is decided in parsing.py."""

import difflib
import re
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pyarrow.parquet

from ..messages import listing
from ..solvers.compiling import Array

EXCEL = (".xlsx", ".xlsm", ".xls", ".ods")
PARQUET = (".parquet", ".pq")
MAX_MEGABYTES = 200
MAX_EXCEL_MEGABYTES = 50
MAX_CELLS = 10_000_000
MAX_COLUMNS = 10_000
HEADER_WITHIN = 50  # rows
ROW_NAMES = ("", "Unnamed: 0", "rownames")  # what pandas and R call a first column of them


class TableError(ValueError):
    """A table cannot be used as it is. The message names the cause and the remedy."""


def check_shape(rows: int, columns: int, what: str = "The table") -> None:
    """Refuse a table past the stated limits."""
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise TableError(
            f"{what} has {rows:,} rows and {columns:,} columns. The limit is {MAX_COLUMNS:,} "
            f"columns and {MAX_CELLS:,} cells; use fewer, or call the library."
        )


def find(wanted: str, names: Sequence[str], option: str) -> str:
    """The column with this name, or with this name in another letter case."""
    if wanted in names:
        return wanted
    matches = [name for name in names if name.casefold() == wanted.strip().casefold()]
    if len(matches) == 1:
        return matches[0]
    by_folded = {name.casefold(): name for name in names}
    similar = difflib.get_close_matches(wanted.casefold(), by_folded, n=5, cutoff=0.5)
    near = matches or [by_folded[folded] for folded in similar]
    hint = f"Did you mean {listing(near)}?" if near else f"The columns are {listing(names)}."
    raise TableError(f"{option}: no column is named {wanted!r}. {hint}")


def read(path: Path, response: str) -> tuple[pd.DataFrame, list[str]]:
    """The cells under the header, as stripped text, and notes on how they were read."""
    limit = MAX_EXCEL_MEGABYTES if path.suffix.lower() in EXCEL else MAX_MEGABYTES
    if path.stat().st_size > limit * 1e6:
        raise TableError(
            f"{path.name} is over the limit of {limit} MB; use part of it, or call the library."
        )
    notes: list[str] = []
    try:
        grid = _grid(path, notes)
    except TableError:
        raise
    except Exception as error:  # each reader has exception classes of its own
        raise TableError(_unreadable(path, error)) from None
    if not grid.size:
        raise TableError(f"{path.name} is empty.")
    check_shape(*grid.shape)
    text = pd.Series(grid.ravel(), dtype="string").fillna("").str.strip().str.normalize("NFC")
    return _under_header(text.to_numpy(object).reshape(grid.shape), response, notes), notes


def _grid(path: Path, notes: list[str]) -> Array:
    """All the file's cells, the header among them."""
    suffix = path.suffix.lower()
    if suffix in PARQUET:
        return _parquet(path)
    if suffix in EXCEL:
        return _excel(path, notes)
    return _delimited(path.read_text("utf-8-sig"))


def _parquet(path: Path) -> Array:
    metadata = pyarrow.parquet.read_metadata(path)
    check_shape(metadata.num_rows, metadata.num_columns)
    frame = pd.read_parquet(path)
    frame = frame.reset_index([name for name in frame.index.names if name])
    return np.vstack([frame.columns.astype(str), frame.astype(object)])


def _excel(path: Path, notes: list[str]) -> Array:
    with pd.ExcelFile(path, engine="calamine") as book:
        if len(book.sheet_names) > 1:
            notes.append(f"Only the first sheet, {book.sheet_names[0]!r}, was read.")
        return pd.read_excel(book, header=None, dtype=object, keep_default_na=False).to_numpy()


def _delimited(text: str) -> Array:
    """Split text into cells. DuckDB finds the separator, and skips a title above the table."""
    with tempfile.TemporaryDirectory() as folder, duckdb.connect() as database:
        file = Path(folder, "table.csv")
        file.write_text(re.sub(r"(?m)^ +$", "", text), "utf-8")
        table = database.read_csv(
            file, header=False, all_varchar=True, quotechar='"', escapechar='"', comment=""
        )
        return np.array(table.limit(MAX_CELLS // len(table.columns) + 1).fetchall(), object)


def _unreadable(path: Path, error: Exception) -> str:
    if isinstance(error, UnicodeDecodeError):
        return f'{path.name} is not UTF-8 text. Save it as "CSV UTF-8", or as .xlsx or .parquet.'
    if isinstance(error, duckdb.Error):
        line = re.search(r"Line: (\d+)", str(error))
        where = f" near line {line[1]}" if line else ""
        return f"{path.name} has rows of unequal length, or a stray quotation mark{where}."
    reason = " ".join(str(error).split())[:200]
    return f"{path.name} cannot be read as a {path.suffix} file: {reason}"


def _under_header(grid: Array, response: str, notes: list[str]) -> pd.DataFrame:
    """Drop empty rows and columns, and any title above the row that names the columns."""
    filled = grid != ""
    grid = grid[filled.any(axis=1)][:, filled.any(axis=0)]
    if grid.shape[1] < 2:
        raise TableError(
            "The table reads as a single column. Every row must have the same number of fields, "
            "split by commas, semicolons or tabs; look for a short or long row, or a footnote."
        )
    header = _header_row(grid[:HEADER_WITHIN], response)
    if header > 0:
        notes.append(f"{header} row(s) above the header were skipped.")
    frame = pd.DataFrame(grid[header + 1 :], columns=list(grid[header]), dtype=object)
    frame = frame.loc[:, (grid[header:] != "").any(axis=0)]
    if frame.columns[0] in ROW_NAMES:
        frame = frame.iloc[:, 1:]
        notes.append(
            "The first column has no name of its own, so it was taken for row names and left out."
        )
    _check_names(list(frame.columns))
    return frame


def _header_row(top: Array, response: str) -> int:
    """The first row that names the response; or else the first that is about full."""
    filled = (top != "").sum(axis=1)
    for i, row in enumerate(top):
        if filled[i] > 1 and response.strip().casefold() in map(str.casefold, row):
            return i
    first_full = int(np.argmax(filled >= filled.max() - 1))
    is_number = pd.to_numeric(pd.Series(list(top[first_full])), errors="coerce").notna()
    if is_number.mean() >= 0.3:
        raise TableError(
            f"No row names the column {response!r}. The table needs a header with as many fields "
            "as every other row; from R, use write.csv, or write.table with row.names=FALSE."
        )
    return first_full


def _check_names(names: list[str]) -> None:
    if "" in names:
        raise TableError(
            f"The column after {names[names.index('') - 1]!r} has values but no name; name it, or "
            "look for a row with too many fields."
        )
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise TableError(f"More than one column is named {listing(repeated)}; rename them.")
