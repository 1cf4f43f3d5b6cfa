"""Ridge regression that leaves a given support unpenalised.

It minimises |y - Xb|^2 + the sum of ridge_j b_j^2 over j outside the support S. With H the
operator of the ridge fit on all columns, the unpenalised part is the one that leaves
H(y - X_S b_S) zero on S, and that vector is then the rest of b. So one factorisation serves every
support.
"""

import numpy as np
from scipy import linalg

from ..solvers.compiling import Array
from .columns import Columns
from .memo import remembered
from .reweighting import Reweighting

WIDE = 1.2  # with more columns for each row, an n x n system beats the p x p one


def fit_partial_ridge(
    columns: Columns, Y: Array, supports: Array, ridge: Array, included: Array
) -> Array:
    """(B, p) coefficients for a batch of responses, each with a mask of its support.

    `ridge` is on the scale of RSS / n. A column that is not `included` gets zero.
    """
    system = _system_of(columns, ridge, included)
    return system.fit(Y if system.wide else columns.correlate(Y) * included, supports)


def fit_reweighted_partial_ridge(
    reweighting: Reweighting, Y: Array, supports: Array, ridges: Array, included: Array
) -> Array:
    """The same, where each response has a version of the rows and a row of `ridges` to itself."""
    coefs = np.empty(supports.shape)
    for b, shares in enumerate(reweighting.shares):
        kept = np.flatnonzero(shares)
        roots = np.sqrt(shares[kept])
        matrix = (
            reweighting.columns.matrix.take(kept, axis=1) - reweighting.means[b, :, None]
        ) * roots
        matrix[reweighting.constant[b] | ~included] = 0
        y = Y[b, kept][None] * roots
        if reweighting.columns.p > len(kept):
            coefs[b] = _System(ridges[b], matrix, wide=True).fit(y, supports[b, None])
        else:
            system = _System(ridges[b], matrix @ matrix.T, wide=False)
            coefs[b] = system.fit(y @ matrix.T, supports[b, None])
    return coefs


class _System:
    """The factorised ridge problem. `matrix` is X'X; or, if `wide`, X' itself."""

    def __init__(self, ridge: Array, matrix: Array, wide: bool) -> None:
        self.ridge = ridge
        self.matrix = matrix
        self.wide = wide
        if wide and (ridge == ridge[0]).all():  # spare a copy of X
            system = matrix.T @ matrix
            system /= ridge[0]
        elif wide:
            scaled = matrix / np.sqrt(ridge)[:, None]
            system = scaled.T @ scaled
        else:
            system = matrix.copy()
        diagonal = slice(None, None, len(system) + 1)
        system.flat[diagonal] += 1 if wide else ridge
        try:
            self.factor = linalg.cho_factor(system.T, True, overwrite_a=True, check_finite=False)
        except linalg.LinAlgError:
            raise ValueError(
                "ridge is too small for the scale of some columns, and is lost in rounding. Raise "
                "it, or use standardize=True."
            ) from None

    def fit(self, right_sides: Array, supports: Array) -> Array:
        """(B, p) coefficients, from a row X'y (y itself, if wide) and a support mask for each."""
        used = np.flatnonzero(supports.any(axis=0))
        given = np.concatenate([self.matrix[used], right_sides])
        solved = linalg.cho_solve(self.factor, given.T, check_finite=False).T
        rests = solved[len(used) :]
        unpenalised = np.zeros(supports.shape)
        for b, support in enumerate(supports):
            basis = solved[np.flatnonzero(support[used])]
            if self.wide:
                selected = self.matrix[support]
                coef = np.linalg.solve(selected @ basis.T, selected @ rests[b])
            else:
                coef = np.linalg.solve(basis[:, support].T, rests[b, support])
            unpenalised[b, support] = coef
            rests[b] -= coef @ basis
        penalised = rests @ self.matrix.T / self.ridge if self.wide else rests
        return np.where(supports, unpenalised, penalised)


@remembered()
def _system_of(columns: Columns, ridge: Array, included: Array) -> _System:
    """A column of zeros gets a coefficient of zero, so that is how one is kept out."""
    if columns.p > WIDE * columns.n:
        matrix = columns.matrix if included.all() else columns.matrix * included[:, None]
        return _System(columns.n * ridge, matrix, wide=True)
    gram = columns.gram() if included.all() else columns.gram() * np.outer(included, included)
    return _System(ridge, gram, wide=False)
