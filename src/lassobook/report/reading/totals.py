"""Find rows that summarise the others. They are told by their numbers, not by a label."""

from collections.abc import Callable
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

EDGE = 6  # rows at each end that may be a block of summaries
MOST_COLUMNS = 30  # that are compared
MOST_CELLS = 10**6  # likewise, though a long table still has five columns compared
# The most that chance may account for a match, for a row that is suspect already and for any other.
SUSPECT = 2e-4
UNSUSPECTED = 1e-5
LABELLED = 0.5

type Statistic = Callable[..., Any]
MAIN: dict[str, Statistic] = {"sum": np.nansum, "mean": np.nanmean}
BESIDE: dict[str, Statistic] = {
    "standard deviation": lambda rows, axis: np.nanstd(rows, axis=axis, ddof=1),
    "median": np.nanmedian,
    "minimum": np.nanmin,
    "maximum": np.nanmax,
    "count": lambda rows, axis: np.isfinite(rows).sum(axis=axis),
}


class Totals(NamedTuple):
    """What each summary row is of the others; and a row that sums only those above it, if any."""

    rows: dict[int, str]
    subtotal: int | None


def find(columns: list[np.ndarray], labelled: set[int]) -> Totals:
    """`columns` hold numbers or NaN. `labelled` rows say "Total", and need less proof."""
    enough = 2 * EDGE + 2
    most = np.clip(MOST_CELLS // len(columns[0]), 5, MOST_COLUMNS)
    usable = list(islice((values for values in columns if _varies(values, enough)), most))
    if not usable:
        return Totals({}, None)
    table = np.array(usable).T
    table[np.isinf(table)] = np.nan
    order = np.arange(len(table))
    found = _at_the_end(table, order, labelled) | _at_the_end(table, order[::-1], labelled)
    order = np.delete(order, list(found))
    found |= _anywhere(table, order, labelled)
    return Totals(found, _subtotal(table, order[~np.isin(order, list(found))], labelled))


def _varies(values: np.ndarray, enough: int) -> bool:
    finite = values[np.isfinite(values)]
    return len(finite) >= enough and finite.min() < finite.max() < 1e150 and finite.min() > -1e150


def _at_the_end(table: np.ndarray, order: np.ndarray, labelled: set[int]) -> dict[int, str]:
    """The longest run of last rows that all summarise the rest, one as its sum or mean."""
    inner = table[order[:-EDGE]]
    sums, counts = np.nansum(inner, axis=0), np.isfinite(inner).sum(axis=0)
    for size in range(EDGE, 0, -1):
        last = order[-size:].tolist()
        edge = table[order[-EDGE:-size]]
        total = sums + np.nansum(edge, axis=0)
        mean = total / (counts + np.isfinite(edge).sum(axis=0))
        if not any(_is_near(table[i], total, mean) for i in last):
            continue
        rest = table[order[:-size]]
        kinds = {
            i: _kind(table[i], rest, MAIN, LABELLED if i in labelled else SUSPECT) for i in last
        }
        if any(kinds.values()):
            kinds = {i: kinds[i] or _kind(table[i], rest, BESIDE, LABELLED) for i in last}
            if all(kinds.values()):
                return kinds
    return {}


def _is_near(row: np.ndarray, total: np.ndarray, mean: np.ndarray) -> bool:
    """A quick first look, which any sum or mean passes."""
    filled = np.isfinite(row)
    distances = np.fmin(abs(row - total), abs(row - mean))[filled]
    slack = [2 * _rounding(value) + 1e-3 * abs(value) for value in row[filled]]
    return bool(3 * np.sum(distances <= slack) >= len(distances))


def _anywhere(table: np.ndarray, order: np.ndarray, labelled: set[int]) -> dict[int, str]:
    """A row that is half the sum of all, or their mean, is the sum or the mean of the others."""
    found = {}
    for target in (lambda rows: np.nansum(rows, axis=0) / 2, lambda rows: np.nanmean(rows, axis=0)):
        rows = table[order]
        nearest = _nearest(rows, target(rows), np.nanstd(rows, axis=0))
        i = int(order[nearest])
        doubt = LABELLED if i in labelled else UNSUSPECTED / len(rows)
        rest = np.delete(rows, nearest, axis=0)
        is_near = _is_near(table[i], np.nansum(rest, axis=0), np.nanmean(rest, axis=0))
        if is_near and (kind := _kind(table[i], rest, MAIN, doubt)):
            found[i] = kind
            order = np.delete(order, nearest)
    return found


def _subtotal(table: np.ndarray, order: np.ndarray, labelled: set[int]) -> int | None:
    rows = table[order]
    above = np.nancumsum(rows, axis=0)[1:-1]
    above[above == 0] = np.nan
    nearest = 2 + _nearest(rows[2:], above, abs(above))
    i = int(order[nearest])
    doubt = SUSPECT if i in labelled else UNSUSPECTED / EDGE
    matches, chances = _compare(table[i], rows[:nearest], "sum", np.nansum)
    sure = matches & (chances < 1)
    return (
        i if sure.sum() >= 2 and matches.mean() > 0.7 and chances[matches].prod() < doubt else None
    )


def _nearest(rows: np.ndarray, target: np.ndarray, scale: np.ndarray) -> int:
    """The row whose cells are mostly closest to the target."""
    distances = np.nan_to_num(abs(rows - target) / np.where(scale > 0, scale, 1), nan=1)
    return int(np.log(np.clip(distances, 1e-3, 1)).sum(axis=1).argmin())


def _kind(row: np.ndarray, rest: np.ndarray, statistics: dict[str, Statistic], doubt: float) -> str:
    """The statistic of `rest` that the row is, or "". A row of totals may hold some means."""
    compared = {
        name: _compare(row, rest, name, statistic) for name, statistic in statistics.items()
    }
    chances = {name: np.where(*pair, np.nan) for name, pair in compared.items()}
    best = np.fmin.reduce(list(chances.values()))
    matched = np.isfinite(best)
    kind = min(chances, key=lambda name: np.nanprod(chances[name]))
    share = 0.5 if kind == "sum" else 0.9  # a rate, say, is not added up
    is_summary = matched.sum() >= share * len(best) > 0 and np.nanprod(best) < doubt
    return kind if is_summary else ""


def _compare(
    row: np.ndarray, rest: np.ndarray, name: str, statistic: Statistic
) -> tuple[np.ndarray, np.ndarray]:
    """For each number in the row: is it the statistic, and how often would chance come as close?"""
    filled = np.isfinite(row) & (np.isfinite(rest).sum(axis=0) > 1)
    row, rest = row[filled], rest[:, filled]
    rounding = np.array([_rounding(value) for value in row])
    miss = abs(row - statistic(rest, axis=0))
    scale = np.nanstd(rest, axis=0)
    if name == "sum":  # of cells that were rounded too
        matches = miss <= np.maximum(
            rounding, np.minimum(rounding * len(rest) ** 0.5, 1e-3 * abs(row))
        )
        is_beyond = abs(row) > np.nanmax(abs(rest), axis=0) + 2 * rounding  # as one row in n is
        scale = np.maximum(scale, abs(row)) * np.where(is_beyond, len(rest), 1)
    else:
        matches = miss <= 1.001 * rounding
    window = np.maximum(miss, rounding)
    as_close = np.mean(abs(rest - row) <= window, axis=0)
    return matches, np.maximum(as_close, window / np.maximum(scale, window))


def _rounding(value: float) -> float:
    """Half a unit in the last place that the number shows, of at most ten significant digits."""
    decimals = np.format_float_positional(value, precision=10, fractional=False).partition(".")[2]
    return max(0.5 * 10.0 ** -len(decimals.rstrip("0")), 1e-9 * abs(value))
