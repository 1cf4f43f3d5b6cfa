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

    def fit(self, Y: Array, supports: Array) -> Array:
        """(B, p) coefficients, for responses Y / sqrt(n) and a (B, p) mask of their supports."""
        used = np.flatnonzero(supports.any(axis=0))
        if self.wide:
            given = np.vstack([self.matrix[used], Y])
        else:
            given = np.vstack([self.gram[used], Y @ self.matrix.T])
        solved = linalg.cho_solve((self.factor, True), given.T, check_finite=False).T
        rests, free = solved[len(used) :].copy(), np.zeros(supports.shape)
        for b, support in enumerate(supports):
            both = np.vstack([solved[np.flatnonzero(support[used])], rests[b]])
            system = self.matrix[support] @ both.T if self.wide else both[:, support].T
            free[b, support] = np.linalg.solve(system[:, :-1], system[:, -1])
            rests[b] -= free[b, support] @ both[:-1]
        return np.where(supports, free, rests @ self.matrix.T if self.wide else rests) / self.root
