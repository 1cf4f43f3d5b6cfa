"""How a working set grows, for single fits and for paths.

A problem is solved on its most promising columns, and then checked on all. A column's *ratio* is
its gradient over its bound. It *objects* if that exceeds 1, and the set grows until none does.
"""

import numpy as np

from ..solvers.active_set import VIOLATION
from ..solvers.compiling import Array


def objections(ratios: Array) -> Array:
    """How many columns object, for each row of `ratios`."""
    return np.count_nonzero(ratios > VIOLATION, axis=-1)


def next_size(size: int, kept: int, objecting: int) -> int:
    """Room for the columns to be kept and the objectors, and a margin for those to come.

    Objectors are often near-copies, of which few will enter, so the set at most about doubles.
    """
    margin = kept // 4 + 24
    newcomers = min(2 * objecting, kept + 96)
    return max(size * 9 // 8, kept + newcomers + margin)


def most_promising(ratios: Array, size: int) -> Array:
    """For each row, the `size` columns with the largest ratios, in increasing order."""
    p = ratios.shape[-1]
    return np.sort(np.argpartition(ratios, p - size)[..., p - size :])
