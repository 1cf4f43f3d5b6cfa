"""Groups of dependent rows, such as the visits of one patient."""

from typing import Any

import numpy as np

from ..solvers.compiling import Array
from .checks import check_row_order


class RowGroups:
    """Checked group labels.

    Attributes
    ----------
    labels : array of shape (n,)
        As given.
    codes : array of shape (n,)
        Each row's group, numbered in order of appearance.
    count : int
    """

    def __init__(self, groups: Any, X: Any, n: int) -> None:
        import pandas as pd

        self.labels = np.asarray(groups, dtype=object if isinstance(groups, list) else None)
        if self.labels.shape != (n,):
            raise ValueError(
                f"groups must hold a label for each of the {n} rows of X, not have the shape "
                f"{self.labels.shape}."
            )
        check_row_order(groups, X, "groups")
        self.codes, distinct = pd.factorize(self.labels)
        if (self.codes < 0).any():
            raise ValueError(f"groups has a missing label, first at row {self.codes.argmin()}.")
        self.count = len(distinct)
        if self.count < 2:
            raise ValueError("groups puts every row in one group; at least two are needed.")
        self._order = np.argsort(self.codes, kind="stable")
        self._starts = np.searchsorted(self.codes[self._order], np.arange(self.count))

    def rows(self) -> list[Array]:
        """The row numbers of each group."""
        return np.split(self._order, self._starts[1:])

    def totals(self, values: Array) -> Array:
        """Sum the last axis, which runs over the rows, within each group."""
        return np.add.reduceat(values[..., self._order], self._starts, axis=-1)
