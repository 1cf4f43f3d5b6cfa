"""What a table may hold, and the error for one that cannot be used."""

MAX_MEGABYTES = 200  # once unpacked
MAX_SLOWLY_UNPACKED_MEGABYTES = 20
MAX_WORKBOOK_MEGABYTES = 50
MAX_UNPACKED_WORKBOOK_MEGABYTES = 500
MAX_CELLS = 10_000_000
MAX_COLUMNS = 10_000
MAX_NAME = 1000  # characters, in a column's name or a level
MIN_ROWS = 20


class TableError(ValueError):
    """A table cannot be used as it is. The message names the cause and the remedy."""


def fits(rows: int, columns: int) -> bool:
    """Whether a table of this shape is within the limits."""
    return columns <= MAX_COLUMNS and rows * columns <= MAX_CELLS


def check_shape(rows: int, columns: int, what: str = "The table") -> None:
    """Refuse a table with too many columns or cells."""
    if not fits(rows, columns):
        raise TableError(
            f"{what} has {rows:,} rows and {columns:,} columns. The limit is {MAX_COLUMNS:,} "
            f"columns and {MAX_CELLS:,} cells; use fewer, or call the library."
        )


def check_bytes(size: int, megabytes: int, what: str) -> None:
    """Refuse a file that is too large."""
    if size > megabytes * 1e6:
        raise TableError(
            f"{what} is over the limit of {megabytes} MB; use part of it, or call the library."
        )
