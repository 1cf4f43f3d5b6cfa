"""Whether two runs gave the same table, but for what another processor can change.

Its sums differ in their last digits. Now and then that tips one replicate over a threshold, which
moves a mean by a small part of its standard error, or one point of a large scatter plot.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from ..simulation.tables import ERROR_SUFFIX

RELATIVE = 1e-3
OF_ERROR = 0.5
STRAYS = 0.005  # the share of a column that may miss those,
OF_RANGE = 0.05  # by this much of the column's range
TOLERANCE = (
    f"A number agrees within {RELATIVE:.1%} of its size or of its column's median size, or within "
    f"{OF_ERROR:g} standard errors. One in {1 / STRAYS:.0f} may miss by {OF_RANGE:.0%} of its "
    "column's range."
)


def disagreement(expected: Path, found: Path) -> str | None:
    """How two CSV files differ, or None if they agree."""
    old, new = pd.read_csv(expected), pd.read_csv(found)
    if list(old) != list(new):
        return f"the columns are {list(new)}, not {list(old)}"
    if len(old) != len(new):
        return f"there are {len(new):,} rows, not {len(old):,}"
    for name in old:
        errors = old.get(name.removesuffix(ERROR_SUFFIX) + ERROR_SUFFIX)
        if (rows := np.flatnonzero(_differing(old[name], new[name], errors))).size:
            first = rows[0]
            return (
                f"{name!r} differs in {len(rows):,} of {len(old):,} rows: on line {first + 2} it "
                f"is {new[name][first]}, not {old[name][first]}"
            )
    return None


def _differing(old: pd.Series, new: pd.Series, errors: pd.Series | None) -> pd.Series:
    unequal = (old != new) & (old.notna() | new.notna())
    if old.dtype.kind not in "if" or new.dtype.kind not in "if":
        return unequal
    finite = old[np.isfinite(old)]
    allowed = RELATIVE * np.fmax(abs(finite), abs(finite).median()).reindex(old.index) + 1e-9
    if errors is not None:
        allowed = np.fmax(allowed, OF_ERROR * errors)
    gaps = abs(new - old)
    missed = unequal & ~(gaps <= allowed)
    if missed.sum() > STRAYS * len(old):
        return missed
    return missed & ~(gaps <= OF_RANGE * (finite.max() - finite.min()))
