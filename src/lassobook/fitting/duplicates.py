"""Columns that copy one another, and columns that take two values."""

from typing import NamedTuple

import numpy as np

from ..solvers.compiling import Array
from .columns import Columns
from .memo import remembered

SAME_MARK = 1e-6
SAME_COLUMN = 1 - 1e-13  # as a correlation


class Copies(NamedTuple):
    """For each column, the first that it copies (else itself); and whether it stands alone.

    A copy may differ in sign, shift and scale. A constant, a copy and its original are not alone.
    """

    original: Array
    alone: Array


@remembered()
def copies_among(columns: Columns) -> Copies:
    """Mark each column by a random projection, and compare only those whose marks agree."""
    matrix = columns.matrix
    probe = np.random.default_rng(0).standard_normal(columns.n) / np.sqrt(columns.n)
    marks = abs(matrix @ probe)
    order = np.argsort(marks, kind="stable")
    order = order[~columns.constant[order]]
    runs = np.cumsum(np.diff(marks[order], prepend=-1) > SAME_MARK)
    original = np.arange(columns.p)
    for run in np.flatnonzero(np.bincount(runs) > 1):
        first, last = np.searchsorted(runs, [run, run + 1])
        suspects = np.sort(order[first:last])
        while len(suspects) > 1:
            same = abs(matrix[suspects] @ matrix[suspects[0]]) / columns.n > SAME_COLUMN
            same[0] = True
            original[suspects[same]] = suspects[0]
            suspects = suspects[~same]
    family_sizes = np.bincount(original, minlength=columns.p)[original]
    return Copies(original, alone=(family_sizes == 1) & ~columns.constant)


def distinct_columns(columns: Columns, included: Array) -> Array:
    """The included columns, less the constants and all but the first of each set of copies."""
    varying = np.flatnonzero(included & ~columns.constant)
    _, firsts = np.unique(copies_among(columns).original[varying], return_index=True)
    return np.sort(varying[firsts])


@remembered()
def two_valued(columns: Columns) -> Array:
    """Whether each column takes at most two values."""
    return has_two_values(columns.matrix)


def has_two_values(values: Array) -> Array:
    """The same for a vector, or for each row of a matrix."""
    low = values.min(axis=-1, keepdims=True)
    high = values.max(axis=-1, keepdims=True)
    return ((values == low) | (values == high)).all(axis=-1)
