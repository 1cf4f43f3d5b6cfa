"""Kernels that make one pass over a data matrix.

`transposed` says that the argument X holds the data's columns as its rows.
"""

import numpy as np

from .compiling import Array, helper, kernel, unsigned

SLAB = 64  # rows that are transposed together, so that they stay in the cache


@kernel
def column_moments(X: Array, transposed: bool, centre: bool) -> tuple[Array, Array]:
    """Each column's mean, or 0, and its root mean square about that."""
    p, n = X.shape if transposed else X.shape[::-1]
    mean = np.zeros(p)
    if centre:  # begin with a value near the mean, so that the squares stay small
        for j in range(p):
            mean[j] = X[j, 0] if transposed else X[0, j]
    sums, squares = _shifted_sums(X, transposed, mean)
    scale = np.empty(p)
    for j in range(p):
        offset = sums[j] * (1 / n) if centre else 0.0
        variance = squares[j] / n - offset * offset
        mean[j] += offset
        scale[j] = 0.0 if variance < 0 else np.sqrt(variance)
    return mean, scale


@helper
def _shifted_sums(X: Array, transposed: bool, shift: Array) -> tuple[Array, Array]:
    """The sums and the sums of squares of the columns, less `shift`."""
    sums = np.zeros(len(shift))
    squares = np.zeros(len(shift))
    for i in range(X.shape[0]):
        if transposed:
            total = total_square = 0.0
            for j in range(X.shape[1]):
                value = X[i, j] - shift[i]
                total += value
                total_square += value * value
            sums[i] = total
            squares[i] = total_square
        else:
            for j in range(X.shape[1]):
                value = X[i, j] - shift[j]
                sums[j] += value
                squares[j] += value * value
    return sums, squares


@kernel
def standardise(
    X: Array, transposed: bool, chosen: Array, shift: Array, factor: Array, out: Array
) -> None:
    """Fill the rows of `out` with (column j - shift[j]) * factor[j], for each chosen j."""
    n = out.shape[1]
    slab = n if transposed else SLAB
    for first in range(0, n, slab):
        for k in range(len(chosen)):
            j = unsigned(chosen[k])
            for i in range(unsigned(first), unsigned(min(first + slab, n))):
                value = X[j, i] if transposed else X[i, j]
                out[k, i] = (value - shift[j]) * factor[j]


@kernel
def gather(matrix: Array, chosen: Array, shares: Array, means: Array, out: Array) -> None:
    """Fill out[b] so that out[b] @ out[b].T is the covariance of matrix[chosen[b]].

    Observation i has the share shares[b, i]. Those with none are skipped, and the spare end of
    `out` is zeroed.
    """
    n = matrix.shape[1]
    kept = np.empty(n, np.uint32)
    roots = np.empty(n)
    for b in range(len(chosen)):
        count = 0
        for i in range(n):
            kept[count] = i
            roots[count] = np.sqrt(shares[b, i])
            count += shares[b, i] > 0
        for k in range(chosen.shape[1]):
            source = matrix[chosen[b, k]]
            target = out[b, k]
            mean = means[b, k]
            for i in range(count):
                target[i] = roots[i] * (source[kept[i]] - mean)
            for i in range(count, len(target)):
                target[i] = 0.0
