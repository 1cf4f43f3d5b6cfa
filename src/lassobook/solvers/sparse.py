"""Products inside kernels, above all with vectors that are mostly zero."""

import numpy as np

from .compiling import Array, in_place, kernel, unsigned


@in_place
def dot(a: Array, b: Array) -> float:
    """The inner product. numba's own calls BLAS, which is slower on short vectors."""
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@in_place
def subtract(out: Array, base: Array, matrix: Array, rows: Array, v: Array) -> None:
    """out = base - the sum of v[j] * matrix[j] over j in `rows`. Six rows share each pass."""
    for t in range(len(out)):
        out[t] = base[t]
    whole = len(rows) - len(rows) % 6
    for s in range(0, whole, 6):
        i, j, k = unsigned(rows[s]), unsigned(rows[s + 1]), unsigned(rows[s + 2])
        m, q, r = unsigned(rows[s + 3]), unsigned(rows[s + 4]), unsigned(rows[s + 5])
        a, b, c, d, e, f = v[i], v[j], v[k], v[m], v[q], v[r]
        for t in range(len(out)):
            first = a * matrix[i, t] + b * matrix[j, t] + c * matrix[k, t]
            out[t] -= first + d * matrix[m, t] + e * matrix[q, t] + f * matrix[r, t]
    for s in range(whole, len(rows)):
        i = unsigned(rows[s])
        a = v[i]
        for t in range(len(out)):
            out[t] -= a * matrix[i, t]


@in_place
def find_support(coef: Array, support: Array) -> int:
    """Count the non-zeros, and put their numbers first in `support`, which needs a spare place."""
    size = 0
    for j in range(len(coef)):
        support[size] = j
        size += coef[j] != 0
    return size


@kernel
def residuals(Y: Array, coefs: Array, matrix: Array) -> Array:
    """Y - coefs @ matrix. Each row of Y serves an equal run of consecutive `coefs`."""
    count, p = coefs.shape
    out = np.empty((count, Y.shape[1]))
    support = np.empty(p + 1, np.int64)
    for b in range(count):
        size = find_support(coefs[b], support)
        subtract(out[b], Y[b * len(Y) // count], matrix, support[:size], coefs[b])
    return out
