"""Read a user's file into named columns of cells, without deciding what the cells mean."""

from pathlib import Path

from ..limits import TableError
from . import delimited, parquet, workbook
from .cells import Cells

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
PARQUET = (".parquet", ".pq")


def read(path: Path, response: str, sheet: str | None = None) -> Cells:
    """The cells under the header, which is the row that names the response."""
    suffix = path.suffix.lower()
    if sheet is not None and suffix not in WORKBOOKS:
        raise TableError(f"--sheet is for a workbook, and {path.name} is not one.")
    if not path.stat().st_size:
        raise TableError(f"{path.name} is empty.")
    try:
        if suffix in WORKBOOKS:
            return workbook.read(path, response, sheet)
        if suffix in PARQUET:
            return parquet.read(path)
        return delimited.read(path, response)
    except TableError:
        raise
    except Exception as error:  # each reader has exception classes of its own
        reason = " ".join(str(error).split())[:200]
        raise TableError(f"{path.name} cannot be read as a {suffix} file: {reason}") from error
