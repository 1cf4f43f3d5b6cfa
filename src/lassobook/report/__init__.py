"""From a user's table to a report: reading the file, making X and y, and writing the page."""

from ..checks import listing
from .reading import TableError
from .table import Table, load

__all__ = ["Table", "TableError", "listing", "load"]
