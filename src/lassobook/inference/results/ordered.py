"""Quantiles of each feature's draws. One sort serves every level, where NumPy would redo it."""

import numpy as np

from ...solvers.compiling import Array


class OrderedDraws:
    """Each feature's draws in order, NaN last.

    Attributes
    ----------
    valid : array of shape (p,)
        How many of them are not NaN.
    """

    def __init__(self, draws: Array) -> None:
        self._ordered = draws.T.copy()
        self._ordered.sort(axis=1)
        self.valid = np.count_nonzero(~np.isnan(self._ordered), axis=1)

    def quantile(self, share: float) -> Array:
        """The same as np.nanquantile(draws, share, axis=0)."""
        features = np.arange(len(self._ordered))
        position = share * np.maximum(self.valid - 1, 0)
        below = self._ordered[features, np.floor(position).astype(int)]
        above = self._ordered[features, np.ceil(position).astype(int)]
        return below + position % 1 * (above - below)
