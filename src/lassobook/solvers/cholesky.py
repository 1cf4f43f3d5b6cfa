"""The Cholesky factor of a Gram matrix on a changing set of columns."""

from typing import NamedTuple

import numpy as np

from .compiling import Array, helper, in_place, unsigned

SINGULAR = 1e-13  # a pivot this small, relative to its diagonal, marks a dependent column


class Factor(NamedTuple):
    """R'R is the Gram matrix of columns[:size]. A tuple cannot change, so `size` goes beside it.

    R is upper triangular, with the *reciprocals* of its diagonal on the diagonal.
    """

    R: Array
    columns: Array
    work: Array


@helper
def empty(p: int) -> Factor:
    """A factor of none of p columns."""
    return Factor(np.empty((0, 0)), np.empty(p + 1, np.int64), np.empty(p + 1))


@helper
def with_room(factor: Factor, size: int, more: int) -> Factor:
    """The factor itself, or a larger one if `more` columns would not fit."""
    if size + more <= len(factor.R):
        return factor
    rows = (size + more) * 3 // 2
    R = np.empty((rows, rows | 7))  # an odd stride spreads a column over the cache
    larger = Factor(R, factor.columns, factor.work)
    copy(factor, size, larger)
    return larger


@in_place
def copy(source: Factor, size: int, target: Factor) -> None:
    """Overwrite `target`, which must have room."""
    for i in range(unsigned(size)):
        target.columns[i] = source.columns[i]
        for t in range(i, unsigned(size)):
            target.R[i, t] = source.R[i, t]


@in_place
def solve(factor: Factor, size: int, rhs: Array) -> None:
    """Solve Gx = rhs on the factor's columns. Leaves x in `work`, in the factor's order."""
    for i in range(size):
        factor.work[i] = rhs[factor.columns[i]]
    _forward(factor.R, size, factor.work)
    _backward(factor.R, size, factor.work)


@in_place
def append(factor: Factor, size: int, gram: Array, j: int, concavity: float) -> float:
    """Put column j, less `concavity` on its diagonal, at position `size`; return its pivot.

    The pivot is relative to the diagonal. A singular one is stored as a tiny one. The next solve
    then runs far along the null direction until a coefficient reaches zero, which exchanges that
    column for this one.
    """
    R, columns, work = factor
    for i in range(size):
        work[i] = gram[columns[i], j]
    _forward(R, size, work)
    pivot = gram[j, j] - concavity
    for i in range(size):
        R[i, size] = work[i]
        pivot -= work[i] * work[i]
    R[size, size] = 1.0 / np.sqrt(max(pivot, SINGULAR * gram[j, j]))
    columns[size] = j
    return pivot / gram[j, j]


@in_place
def remove(factor: Factor, size: int, position: int) -> None:
    """Delete a column, and make R triangular again by Givens rotations."""
    R, columns, one = factor.R, factor.columns, unsigned(1)
    for row in range(position + 1):
        i = unsigned(row)
        for t in range(unsigned(position), unsigned(size - 1)):
            R[i, t] = R[i, t + one]
    for row in range(position, size - 1):
        i, below = unsigned(row), unsigned(row + 1)
        a, b = R[i, i], 1.0 / R[below, below]
        inverse = 1.0 / np.sqrt(a * a + b * b)
        cos, sin = a * inverse, b * inverse
        R[i, i] = inverse
        for t in range(below, unsigned(size - 1)):
            upper, lower = R[i, t], R[below, t + one]
            R[i, t] = cos * upper + sin * lower
            R[below, t] = cos * lower - sin * upper
        columns[i] = columns[below]


@in_place
def _four_rows(first: int) -> tuple[int, int, int, int]:
    return unsigned(first), unsigned(first + 1), unsigned(first + 2), unsigned(first + 3)


@in_place
def _forward(R: Array, size: int, v: Array) -> None:
    """Solve R'x = v in place. Four rows share each pass over v."""
    whole = size - size % 4
    for first in range(0, whole, 4):
        i, j, k, m = _four_rows(first)
        a = v[i] * R[i, i]
        b = (v[j] - a * R[i, j]) * R[j, j]
        c = (v[k] - a * R[i, k] - b * R[j, k]) * R[k, k]
        d = (v[m] - a * R[i, m] - b * R[j, m] - c * R[k, m]) * R[m, m]
        v[i], v[j], v[k], v[m] = a, b, c, d
        for t in range(unsigned(first + 4), unsigned(size)):
            v[t] -= a * R[i, t] + b * R[j, t] + c * R[k, t] + d * R[m, t]
    for row in range(whole, size):
        v[row] *= R[row, row]
        for t in range(row + 1, size):
            v[t] -= v[row] * R[row, t]


@in_place
def _backward(R: Array, size: int, v: Array) -> None:
    """Solve Rx = v in place, likewise."""
    whole = size - size % 4
    for row in range(size - 1, whole - 1, -1):
        for t in range(row + 1, size):
            v[row] -= R[row, t] * v[t]
        v[row] *= R[row, row]
    for first in range(whole - 4, -1, -4):
        i, j, k, m = _four_rows(first)
        a, b, c, d = v[i], v[j], v[k], v[m]
        for t in range(unsigned(first + 4), unsigned(size)):
            a -= R[i, t] * v[t]
            b -= R[j, t] * v[t]
            c -= R[k, t] * v[t]
            d -= R[m, t] * v[t]
        d *= R[m, m]
        c = (c - R[k, m] * d) * R[k, k]
        b = (b - R[j, m] * d - R[j, k] * c) * R[j, j]
        a = (a - R[i, m] * d - R[i, k] * c - R[i, j] * b) * R[i, i]
        v[i], v[j], v[k], v[m] = a, b, c, d
