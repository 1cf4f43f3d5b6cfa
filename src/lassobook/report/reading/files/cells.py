"""What every kind of file is read into."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
import pyarrow as pa

from ....messages import listing
from ..limits import MAX_NAME, TableError
from ..names import excerpt

ROW_NAMES = ("", "Unnamed: 0", "rownames")  # what pandas and R call a first column of them


@dataclass(frozen=True)
class Cells:
    """Named columns, and where their rows stand in the file.

    Attributes
    ----------
    columns : dict
        Arrow arrays of text. A format with types also gives floats, and dictionaries of labels.
    places : array
        The number of each row's line, or its row in a sheet.
    place : str
        What those numbers count.
    notes : list
        How the file was read, and what was skipped.
    points : str
        How surely the format makes the point in 3.600 a decimal one.
    """

    columns: dict[str, pa.Array]
    places: np.ndarray
    place: Literal["line", "row"]
    notes: list[str]
    points: Literal["certain", "usual", "doubtful"]

    def where(self, rows: Iterable[int]) -> str:
        """For example, "line 7" or "lines 7, 9", for positions among the cells."""
        return located(self.place, self.places[list(rows)].tolist())

    def without(self, rows: Sequence[int]) -> Self:
        """The same, less the rows at these positions."""
        kept = np.delete(np.arange(len(self.places)), rows)
        columns = {name: column.take(kept) for name, column in self.columns.items()}
        return replace(self, columns=columns, places=self.places[kept])


def located(place: str, numbers: Sequence[int]) -> str:
    """For example, "row 7" or "rows 7, 9"."""
    return f"{place}{'s' if len(numbers) > 1 else ''} {listing(numbers)}"


def named(names: list[str], columns: list[pa.Array], notes: list[str]) -> dict[str, pa.Array]:
    """The columns by name, without a first one of row names."""
    if names and names[0] in ROW_NAMES:
        names, columns = names[1:], columns[1:]
        notes.append("The first column was taken for row names, and left out.")
    if "" in names:
        raise TableError(
            f"The column after {names[names.index('') - 1]!r} has values but no name; name it."
        )
    if too_long := [name for name in names if len(name) > MAX_NAME]:
        raise TableError(
            f"The column name {excerpt(too_long[0])} is over the limit of {MAX_NAME:,} characters."
        )
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise TableError(f"More than one column is named {listing(repeated)}; rename them.")
    return dict(zip(names, columns, strict=True))
