"""Read a user's file into named columns of text. What the text means is decided in table.py."""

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

from ..inference.checks import listing

EXCEL = (".xlsx", ".xlsm", ".xls", ".ods")
MAX_MEGABYTES = 200
MAX_EXCEL_MEGABYTES = 50
MAX_CELLS = 10_000_000
MAX_COLUMNS = 10_000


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
    matches = [n for n in names if n == wanted] or [
        n for n in names if n.casefold() == wanted.strip().casefold()
    ]
    if len(matches) == 1:
        return matches[0]
    folded = {name.casefold(): name for name in names}
    near = matches or [
        folded[n] for n in difflib.get_close_matches(wanted.casefold(), folded, 5, 0.5)
    ]
    hint = f"Did you mean {listing(near)}?" if near else f"The columns are {listing(names)}."
    raise TableError(f"{option}: no column is named {wanted!r}. {hint}")


def read(path: Path, response: str) -> tuple[pd.DataFrame, list[str]]:
    """The cells under the header, as stripped text, and notes on how they were read."""
    suffix, notes = path.suffix.lower(), []
    limit = MAX_EXCEL_MEGABYTES if suffix in EXCEL else MAX_MEGABYTES
    if path.stat().st_size > limit * 1e6:
        raise TableError(
            f"{path.name} is over the limit of {limit} MB; use part of it, or call the library."
        )
    try:
        if suffix in (".parquet", ".pq"):
            metadata = pyarrow.parquet.read_metadata(path)
            check_shape(metadata.num_rows, metadata.num_columns)
            frame = pd.read_parquet(path)
            frame = frame.reset_index([name for name in frame.index.names if name])
            grid = np.vstack([frame.columns.astype(str), frame.astype(object)])
        elif suffix in EXCEL:
            with pd.ExcelFile(path, engine="calamine") as book:
                grid = pd.read_excel(
                    book, header=None, dtype=object, keep_default_na=False
                ).to_numpy()
                if len(book.sheet_names) > 1:
                    notes.append(f"Only the first sheet, {book.sheet_names[0]!r}, was read.")
        else:
            grid = _delimited(path.read_text("utf-8-sig"))
    except TableError:
        raise
    except Exception as error:  # each reader has exception classes of its own
        raise TableError(_unreadable(path, error)) from None
    if not grid.size:
        raise TableError(f"{path.name} is empty.")
    check_shape(*grid.shape)
    text = pd.Series(grid.ravel(), dtype="string").fillna("").str.strip().str.normalize("NFC")
    return _under_header(text.to_numpy(object).reshape(grid.shape), response, notes), notes


def _delimited(text: str) -> np.ndarray:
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


def _under_header(grid: np.ndarray, response: str, notes: list[str]) -> pd.DataFrame:
    """Drop empty rows and columns, and any title above the row that names the columns."""
    grid = grid[(grid != "").any(axis=1)][:, (grid != "").any(axis=0)]
    if grid.shape[1] < 2:
        raise TableError(
            "The table reads as a single column. Every row must have the same number of fields, "
            "split by commas, semicolons or tabs; look for a short or long row, or a footnote."
        )
    filled = (grid[:50] != "").sum(axis=1)
    named = [
        i
        for i, row in enumerate(grid[:50])
        if filled[i] > 1 and response.strip().casefold() in map(str.casefold, row)
    ]
    first = named[0] if named else int(np.argmax(filled >= filled.max() - 1))
    header = list(grid[first])
    if not named and pd.to_numeric(pd.Series(header), errors="coerce").notna().mean() >= 0.3:
        raise TableError(
            f"No row names the column {response!r}. The table needs a header with as many "
            "fields as "
            "every other row; from R, use write.csv, or write.table with row.names=FALSE."
        )
    if first:
        notes.append(f"{first} row(s) above the header were skipped.")
    frame = pd.DataFrame(grid[first + 1 :], columns=header, dtype=object)
    frame = frame.loc[:, (grid[first:] != "").any(axis=0)]
    if frame.columns[0] in ("", "Unnamed: 0", "rownames"):
        frame = frame.iloc[:, 1:]
        notes.append(
            "The first column has no name of its own, so it was taken for row names and left out."
        )
    if "" in frame.columns:
        raise TableError(
            f"The column after {frame.columns[list(frame.columns).index('') - 1]!r} has "
            "values but no name; name it, or look for a row with too many fields."
        )
    if repeated := [name for name, times in Counter(frame.columns).items() if times > 1]:
        raise TableError(f"More than one column is named {listing(repeated)}; rename them.")
    return frame
