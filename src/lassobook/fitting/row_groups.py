"""Groups of dependent rows, such as the visits of one patient."""

import numpy as np

from ..solvers.compiling import Array


class RowGroups:
    """Rows that share a label.

    Attributes
    ----------
    labels : array of shape (n,)
        As given.
    codes : array of shape (n,)
        Each row's group, numbered in order of appearance.
    count : int
    """

    def __init__(self, labels: Array, codes: Array) -> None:
        self.labels = labels
        self.codes = codes
        self.count = int(codes.max()) + 1
        self._order = np.argsort(codes, kind="stable")
        self._starts = np.searchsorted(codes[self._order], np.arange(self.count))

    def rows(self) -> list[Array]:
        """The row numbers of each group."""
        return np.split(self._order, self._starts[1:])

    def totals(self, values: Array) -> Array:
        """Sum the last axis, which runs over the rows, within each group."""
        return np.add.reduceat(values[..., self._order], self._starts, axis=-1)
