"""The sizes of effects, and what they say of ranks."""

from typing import NamedTuple

import numpy as np

from ...solvers.compiling import Array


class Ranges(NamedTuple):
    """The least and the most that each absolute effect can be."""

    least: Array
    most: Array

    @classmethod
    def within(cls, intervals: Array) -> Ranges:
        """From (p, 2) signed limits. Where those are NaN, the effect can be anything."""
        lower, upper = intervals.T
        unknown = np.isnan(intervals).any(axis=1)
        return cls(
            least=np.where(unknown, 0, np.maximum(np.maximum(lower, -upper), 0)),
            most=np.where(unknown, np.inf, np.maximum(upper, -lower)),
        )

    def ranks(self) -> Array:
        """The best and the worst rank of each. An effect is surely above one that it clears."""
        p = len(self.least)
        surely_larger = p - np.searchsorted(np.sort(self.least), self.most, side="right")
        surely_smaller = np.searchsorted(np.sort(self.most), self.least, side="left")
        return rank_limits(surely_larger, surely_smaller)


def rank_limits(surely_larger: Array, surely_smaller: Array) -> Array:
    """(p, 2) ranks, from how many of the others are known to be above and below each."""
    return np.column_stack([1 + surely_larger, len(surely_smaller) - surely_smaller])
