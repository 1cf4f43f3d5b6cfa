"""Kernels that make one pass over a data matrix."""

import numpy as np

from .compiling import Array, kernel


@kernel
def column_sums(X: Array, shift: Array, by_column: bool) -> tuple[Array, Array]:
    """Sums and sums of squares of the columns, less `shift`. `by_column`: X is transposed."""
    total, squares = np.zeros(len(shift)), np.zeros(len(shift))
    for i in range(X.shape[0]):
        if by_column:
            first = second = 0.0
            for j in range(X.shape[1]):
                value = X[i, j] - shift[i]
                first += value
                second += value * value
            total[i], squares[i] = first, second
        else:
            for j in range(X.shape[1]):
                value = X[i, j] - shift[j]
                total[j] += value
                squares[j] += value * value
    return total, squares


@kernel
def standardise(X: Array, by_column: bool, shift: Array, factor: Array, out: Array) -> None:
    """out[j] = (column j - shift[j]) * factor[j]; in slabs, so that transposing stays in cache."""
    p, n = out.shape
    slab = n if by_column else 64
    for first in range(0, n, slab):
        for j in range(p):
            for i in range(np.uint64(first), np.uint64(min(first + slab, n))):
                out[j, i] = ((X[j, i] if by_column else X[i, j]) - shift[j]) * factor[j]


@kernel
def gather(matrix: Array, chosen: Array, weights: Array, means: Array, out: Array) -> None:
    """Fill out[b] so that out[b] @ out[b].T is the weighted covariance of matrix[chosen[b]].

    Observations of weight zero are skipped, and the spare end of `out` is zeroed.
    """
    kept, roots = np.empty(matrix.shape[1], np.uint32), np.empty(matrix.shape[1])
    for b in range(len(chosen)):
        count = 0
        for i in range(matrix.shape[1]):
            kept[count], roots[count] = i, np.sqrt(weights[b, i])
            count += weights[b, i] > 0
        for k in range(chosen.shape[1]):
            source, target, mean = matrix[chosen[b, k]], out[b, k], means[b, k]
            for i in range(count):
                target[i] = roots[i] * (source[kept[i]] - mean)
            for i in range(count, len(target)):
                target[i] = 0.0


@kernel
def worst_ratios(gradients: Array, alphas: Array, penalty: Array) -> Array:
    """For each problem and column, the largest |gradient| / (alpha * penalty) over the alphas."""
    problems, steps, p = gradients.shape
    worst = np.zeros((problems, p))
    for b in range(problems):
        for k in range(steps):
            inverse = 1.0 / alphas[k]
            for j in range(p):
                worst[b, j] = max(worst[b, j], abs(gradients[b, k, j]) * inverse)
        for j in range(p):
            worst[b, j] /= penalty[b, j]
    return worst
