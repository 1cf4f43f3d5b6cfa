"""Ridge regression that leaves a given support unpenalised."""

import numpy as np
from scipy import linalg

from ..solvers.compiling import Array


class PartialRidge:
    """Minimises |y - Xb|^2 / n + sum over j outside the support of ridge_j b_j^2.

    With H the operator of the ridge fit on all columns, the unpenalised part is the one that
    leaves H(y - X_S b_S) zero on S, and that vector is then the rest of b. So one factorisation,
    of the smaller of X'X and XX', serves every support.

    Parameters
    ----------
    matrix : (p, rows)
        X' / sqrt(n).
    ridge : (p,)
    """

    def __init__(self, matrix: Array, ridge: Array) -> None:
        self.root = np.sqrt(ridge)
        self.matrix = matrix / self.root[:, None]
        self.wide = len(matrix) > matrix.shape[1]
        self.gram = self.matrix.T @ self.matrix if self.wide else self.matrix @ self.matrix.T
        self.factor = linalg.cholesky(
            self.gram + np.eye(len(self.gram)), lower=True, check_finite=False
        )

    def fit(self, y: Array, support: Array) -> Array:
        """The coefficients for y / sqrt(n) and the indices in `support`."""
        given = np.vstack([self.matrix[support], y]).T
        if self.wide:
            solved = linalg.cho_solve((self.factor, True), given, check_finite=False)
            on_support = self.matrix[support] @ solved
        else:
            given = np.column_stack([self.gram[:, support], self.matrix @ y])
            solved = linalg.cho_solve((self.factor, True), given, check_finite=False)
            on_support = solved[support]
        free = np.linalg.solve(on_support[:, :-1], on_support[:, -1])
        rest = solved[:, -1] - solved[:, :-1] @ free
        coef = self.matrix @ rest if self.wide else rest
        coef[support] = free
        return coef / self.root
