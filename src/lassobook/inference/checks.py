"""Input checks. Every error names the argument, and the column if there is one."""

import numbers
import sys
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..solvers.compiling import Array

MIN_ROWS = 3
MAX_CELLS = 2**29  # the largest array that a call may allocate: 4 GiB of float64


def listing(names: Iterable[Any], most: int = 8) -> str:
    """Quote a few names for a message."""
    shown = [repr(name.item() if isinstance(name, np.generic) else name) for name in names]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if len(shown) > most else "")


def check_size(cells: float, what: str, remedy: str) -> None:
    """Refuse a job past the memory limit, before anything is allocated for it."""
    if cells > MAX_CELLS:
        raise ValueError(
            f"{what} would take {cells / 2**27:.1f} GiB, over the limit of "
            f"{MAX_CELLS / 2**27:g} GiB an array; {remedy}."
        )


def as_numbers(values: Any, argument: str, names: Sequence[Any] | None = None) -> Array:
    """Convert to float64, without copying if possible. Text is refused even if it looks numeric."""
    if hasattr(values, "toarray"):
        raise TypeError(f"{argument} is sparse; pass a dense array, {argument}.toarray().")
    if isinstance(values, np.ma.MaskedArray):
        values = np.ma.filled(values.astype(float), np.nan)
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{argument} is not a rectangular array: {error}") from None
    check_size(array.size, argument, "use fewer rows or columns")
    if array.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: {argument} must be real.")
    if array.dtype.kind not in "fiub":
        import pandas as pd

        if array.dtype.kind == "O":
            array = np.where(pd.isna(array), np.nan, array)
        for j, column in enumerate(array.T if array.ndim == 2 else [array.ravel()]):
            kinds = {type(value) for value in column}
            if any(
                issubclass(kind, (str, bytes, np.datetime64, np.timedelta64, pd.Timestamp))
                for kind in kinds
            ):
                where = f" column {listing([j if names is None else names[j]])}" * (array.ndim == 2)
                raise ValueError(f"{argument}{where} holds text or dates; encode it as numbers.")
    try:
        return array.astype(np.float64, copy=False)
    except TypeError as error:
        raise TypeError(f"{argument} is not numeric: {error}") from None


def check_matrix(X: Any, min_rows: int = MIN_ROWS) -> tuple[Array, Sequence[Any]]:
    """X as a two-dimensional float array, and its column names. See also `check_finite`."""
    names = list(X.columns) if hasattr(X, "columns") else None
    array = as_numbers(X, "X", names)
    if array.ndim != 2:
        raise ValueError(
            f"X must be two-dimensional, not of shape {array.shape}. "
            "Reshape your data with X.reshape(-1, 1) if it is a single column."
        )
    if array.shape[1] == 0:
        raise ValueError(
            f"X has 0 feature(s) (shape={array.shape}) while a minimum of 1 is required."
        )
    if len(array) < min_rows:
        raise ValueError(f"X has too few rows: {len(array)} sample(s), and {min_rows} are needed.")
    return array, range(array.shape[1]) if names is None else names


def check_finite(X: Array, names: Sequence[Any]) -> None:
    """Refuse NaN and infinity."""
    bad = np.flatnonzero(~np.isfinite(X).all(axis=0)).tolist()
    if bad:
        raise ValueError(f"X contains NaN or infinity in column {listing(names[j] for j in bad)}.")


def row_labels(data: Any) -> Any:
    """The index of a DataFrame, a Series or a Design made from one; otherwise None."""
    pandas, index = sys.modules.get("pandas"), getattr(data, "index", None)
    return index if pandas and isinstance(index, pandas.Index) else None


def check_row_order(values: Any, X: Any, argument: str) -> None:
    """Refuse a Series or a one-column frame whose rows are those of X, shuffled."""
    ours, theirs = row_labels(X), row_labels(values)
    if ours is None or theirs is None or ours.equals(theirs):
        return
    if ours.isin(theirs).all():
        raise ValueError(
            f"X and {argument} have the same row labels in another order; use "
            f"{argument}.loc[X.index]."
        )


def check_response(y: Any, X: Any, n: int, fit_intercept: bool) -> tuple[Array, float, float]:
    """Check y; return it centred and scaled to a largest value of 1, with its mean and scale."""
    if y is None:
        raise ValueError("The fit requires y to be passed, but the target y is None.")
    values = as_numbers(y, "y")
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1:
        raise ValueError(f"y must be one-dimensional, not of shape {values.shape}.")
    if len(values) != n:
        raise ValueError(f"X has {n} rows but y has {len(values)} values.")
    check_row_order(y, X, "y")
    mean = float(values.sum()) / n if np.isfinite(values).all() else np.nan
    if not np.isfinite(mean):
        raise ValueError(
            f"y contains NaN or infinity, first at row {np.argmin(np.isfinite(values))}."
        )
    mean *= fit_intercept
    centred = values - mean
    scale = float(np.abs(centred).max())
    if scale <= 2e-15 * abs(mean):
        raise ValueError("y is constant, so there is nothing to fit.")
    return centred / scale, mean, scale


def check_choice(value: Any, argument: str, choices: Sequence[str]) -> None:
    """Refuse a value that is not among the choices."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{argument} must be one of {listing(choices)}, not {value!r}.")


def check_flags(**flags: Any) -> None:
    """Refuse a flag that is not a boolean: the string "False" would count as true."""
    for argument, value in flags.items():
        if not isinstance(value, (bool, np.bool_)):
            raise ValueError(f"{argument} must be True or False, not {value!r}.")


def check_count(value: Any, argument: str, least: int) -> int:
    """A whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < least:
        raise ValueError(f"{argument} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def check_number(value: Any, argument: str, low: float = 0, high: float = np.inf) -> float:
    """A number strictly between `low` and `high`."""
    if (
        isinstance(value, bool)
        or not isinstance(value, numbers.Real)
        or not low < float(value) < high
    ):
        span = f"above {low:g}" if high == np.inf else f"between {low:g} and {high:g}"
        raise ValueError(f"{argument} must be a finite number {span}, not {value!r}.")
    return float(value)


def check_seed(random_state: Any) -> int:
    """A seed from an integer, a NumPy generator, or None for a fresh one."""
    if random_state is None or isinstance(
        random_state, (np.random.Generator, np.random.RandomState)
    ):
        return int.from_bytes((random_state or np.random.default_rng()).bytes(8))
    return check_count(random_state, "random_state", 0)
