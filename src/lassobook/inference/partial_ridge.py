"""Ridge regression that leaves a given support unpenalised."""

import numpy as np
from scipy import linalg

from ..solvers.compiling import Array


class PartialRidge:
    """Minimises |y - Xb|^2 + the sum of ridge_j b_j^2 over j outside a support.

    With H the operator of the ridge fit on all columns, the unpenalised part is the one that
    leaves H(y - X_S b_S) zero on S, and that vector is then the rest of b. So one factorisation
    serves every support.

    Parameters
    ----------
    ridge : (p,)
    matrix : X'X; or, if `wide`, X' itself, and the factorisation is then of an n x n matrix.
    """

    def __init__(self, ridge: Array, matrix: Array, wide: bool) -> None:
        self.ridge, self.matrix, self.wide = ridge, matrix, wide
        scaled = matrix if not wide or (ridge == 1).all() else matrix / np.sqrt(ridge)[:, None]
        system = scaled.T @ scaled if wide else matrix.copy()
        system.flat[:: len(system) + 1] += 1 if wide else ridge
        self.factor = linalg.cho_factor(system.T, lower=True, overwrite_a=True, check_finite=False)

    def fit(self, targets: Array, supports: Array) -> Array:
        """(B, p) coefficients, from a row X'y (y itself, if wide) and a support mask for each."""
        used = np.flatnonzero(supports.any(axis=0))
        given = np.concatenate([self.matrix[used], targets])
        solved = linalg.cho_solve(self.factor, given.T, check_finite=False).T
        rests, free = solved[len(used) :], np.zeros(supports.shape)
        for b, support in enumerate(supports):
            basis = solved[np.flatnonzero(support[used])]
            if self.wide:
                system, right = self.matrix[support] @ basis.T, self.matrix[support] @ rests[b]
            else:
                system, right = basis[:, support].T, rests[b, support]
            free[b, support] = np.linalg.solve(system, right)
            rests[b] -= free[b, support] @ basis
        return np.where(supports, free, rests @ self.matrix.T / self.ridge if self.wide else rests)
