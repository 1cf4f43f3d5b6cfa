"""Users' arrays, frames and lists as checked arrays. Each error names the argument and column."""

import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
lazy import pandas as pd

from ..checks import check_size
from ..fitting.row_groups import RowGroups
from ..messages import listing
from ..solvers.compiling import Array

MIN_ROWS = 3


class Matrix(NamedTuple):
    """X as floats; its column names, or a range of numbers; and its row labels, if it has any."""

    values: Array
    names: Sequence[Any]
    labels: Any

    def check_finite(self) -> None:
        """Refuse NaN and infinity. This takes a pass over X, which a fit can save."""
        bad = np.flatnonzero(~np.isfinite(self.values).all(axis=0)).tolist()
        if bad:
            names = listing(self.names[j] for j in bad)
            raise ValueError(f"X contains NaN or infinity in column {names}.") from None

    def take(self, rows: Array | slice) -> Any:
        """Some rows, as a DataFrame if the columns have names."""
        if isinstance(self.names, range):
            return self.values[rows]
        return pd.DataFrame(self.values[rows], columns=self.names)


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
        array = _without_text(array, argument, names)
    try:
        return array.astype(np.float64, copy=False)
    except TypeError as error:
        raise TypeError(f"{argument} is not numeric: {error}") from None


def _without_text(array: Array, argument: str, names: Sequence[Any] | None) -> Array:
    """Make every kind of missing value NaN, and refuse text and dates."""
    if array.dtype.kind == "O":
        array = np.where(pd.isna(array), np.nan, array)
    refused = (str, bytes, np.datetime64, np.timedelta64, pd.Timestamp)
    for j, column in enumerate(array.T if array.ndim == 2 else [array.ravel()]):
        if any(issubclass(kind, refused) for kind in set(map(type, column))):
            if array.ndim == 2:
                argument += f" column {listing([j if names is None else names[j]])}"
            raise ValueError(f"{argument} holds text or dates; encode it as numbers.")
    return array


def as_matrix(X: Any, min_rows: int = MIN_ROWS) -> Matrix:
    """X, checked but for its finiteness. scikit-learn's tests expect these messages' words."""
    names = list(X.columns) if hasattr(X, "columns") else None
    values = as_numbers(X, "X", names)
    if values.ndim != 2:
        raise ValueError(
            f"X must be two-dimensional, not of shape {values.shape}. "
            "Reshape your data with X.reshape(-1, 1) if it is a single column."
        )
    n, p = values.shape
    if p == 0:
        raise ValueError(f"X has 0 feature(s) (shape={(n, p)}) while a minimum of 1 is required.")
    if n < min_rows:
        raise ValueError(f"X has too few rows: {n} sample(s), and {min_rows} are needed.")
    return Matrix(values, range(p) if names is None else names, _row_labels(X))


def as_response(y: Any, X: Matrix, parts: Sequence[str] = ()) -> Array:
    """A finite y, with a value for each row of X; or with a column for each of `parts`."""
    if y is None:
        raise ValueError("The fit requires y to be passed, but the target y is None.")
    values = as_numbers(y, "y")
    if parts and values.shape[1:] != (len(parts),):
        raise ValueError(
            f"y must have the shape (n, {len(parts)}), with the columns {' and '.join(parts)}, "
            f"not {values.shape}."
        )
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1 and not parts:
        raise ValueError(f"y must be one-dimensional, not of shape {values.shape}.")
    if len(values) != len(X.values):
        raise ValueError(f"X has {len(X.values)} rows but y has {len(values)} values.")
    _check_row_order(y, X, "y")
    finite = np.isfinite(values)
    if not finite.all():
        raise ValueError(f"y contains NaN or infinity, first at row {np.argwhere(~finite)[0, 0]}.")
    return values


def as_groups(groups: Any, X: Matrix) -> RowGroups:
    """A label for each row of X, as groups."""
    labels = np.asarray(groups, dtype=object if isinstance(groups, list) else None)
    if labels.shape != (len(X.values),):
        raise ValueError(
            f"groups must hold a label for each of the {len(X.values)} rows of X, not have the "
            f"shape {labels.shape}."
        )
    _check_row_order(groups, X, "groups")
    codes, distinct = pd.factorize(labels)
    if (codes < 0).any():
        raise ValueError(f"groups has a missing label, first at row {codes.argmin()}.")
    if len(distinct) < 2:
        raise ValueError("groups puts every row in one group; at least two are needed.")
    return RowGroups(labels, codes)


def as_weights(weights: Any, X: Matrix, fits: int | None = None) -> Array:
    """Penalty weights in the order of the columns. With `fits`, there may be a row for each."""
    p = len(X.names)
    if weights is None:
        return np.ones(p)
    if hasattr(weights, "loc") and set(weights.index) == set(X.names):
        weights = weights.loc[list(X.names)]
    weights = as_numbers(weights, "penalty_weights")
    if weights.shape not in [(p,), (fits, p)] or not (weights >= 0).all():
        raise ValueError(
            f"penalty_weights must be {p} numbers of at least 0, one for each column of X "
            "(0 leaves a column unpenalised, and infinity keeps it out)."
        )
    return weights


def _row_labels(values: Any) -> Any:
    """The index of a DataFrame or a Series; otherwise None. Does not import pandas."""
    pandas = sys.modules.get("pandas")
    index = getattr(values, "index", None)
    return index if pandas and isinstance(index, pandas.Index) else None


def _check_row_order(values: Any, X: Matrix, argument: str) -> None:
    """Refuse a Series or a one-column frame whose rows are those of X, shuffled."""
    labels = _row_labels(values)
    if X.labels is None or labels is None or X.labels.equals(labels):
        return
    if X.labels.isin(labels).all():
        raise ValueError(
            f"X and {argument} have the same row labels in another order; use "
            f"{argument}.loc[X.index]."
        )
