"""A rough lasso fit by coordinate descent. It only guesses the support, for an exact solve."""

import numpy as np

from .compiling import Array, kernel

ROUNDS = 8
SWEEPS = 6  # in a round: one over all the columns, and the others over those in use


@kernel
def descend(matrix: Array, y: Array, penalties: Array) -> Array:
    """`matrix` holds standardised columns as its rows."""
    p, n = matrix.shape
    coef = np.zeros(p)
    residuals = y.copy()
    for sweep in range(ROUNDS * SWEEPS):
        for j in range(p):
            if sweep % SWEEPS and coef[j] == 0:
                continue
            product = 0.0
            for i in range(n):
                product += matrix[j, i] * residuals[i]
            unshrunk = coef[j] + product / n
            step = np.sign(unshrunk) * max(abs(unshrunk) - penalties[j], 0.0) - coef[j]
            if step != 0:
                coef[j] += step
                for i in range(n):
                    residuals[i] -= step * matrix[j, i]
    return coef
