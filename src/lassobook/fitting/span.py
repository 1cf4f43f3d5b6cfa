"""Least squares on a set of columns that may be nearly or exactly dependent."""

from functools import cached_property

import numpy as np
from scipy import linalg

from ..solvers.compiling import Array
from .columns import Columns

EXACT = 1e-10  # looser than rounding error, because files are saved with 12 or 15 digits
ROUNDING = 1e-14  # what is left of a dependent column of 100 rows, relative to its values
WELL_CONDITIONED = 1e-3  # above this reciprocal condition number, the Gram matrix keeps 10 digits


class Span:
    """The space spanned by the intercept, if there is one, and some of the columns.

    Parameters
    ----------
    chosen : array of column numbers
    tolerance : float, optional
        A column is redundant if the others leave less of it than this, relative to the size of
        its values before centring. By default, that is rounding error.

    Attributes
    ----------
    kept : array
        The column numbers of a basis.
    redundant : array
        The other chosen columns.
    """

    def __init__(self, columns: Columns, chosen: Array, tolerance: float | None = None) -> None:
        self.columns = columns
        self.tolerance = tolerance or ROUNDING * max(1, np.sqrt(columns.n / 100))
        self.kept = chosen
        self.redundant = chosen[:0]
        self._orthonormal: Array | None = None
        triangle = _cholesky(columns.gram_of(chosen))
        self._triangle = self._pivoted_qr(chosen) if triangle is None else triangle

    def _pivoted_qr(self, chosen: Array) -> Array:
        """The triangular factor from the columns themselves, which keeps twice the digits."""
        columns = self.columns
        rows = columns.take(chosen) * self._precision(chosen)[:, None]
        if columns.fit_intercept:
            rows -= rows.mean(axis=1, keepdims=True)  # the first centring leaves rounding error
        Q, R, order = linalg.qr(
            rows.T, mode="economic", pivoting=True, overwrite_a=True, check_finite=False
        )
        R /= np.sqrt(columns.n)
        rank = np.count_nonzero(abs(np.diag(R)) > self.tolerance)
        self.kept = chosen[order[:rank]]
        self.redundant = chosen[order[rank:]]
        self._orthonormal = Q.T[:rank]
        self._beyond = R[:rank, rank:]
        return R[:rank, :rank] / self._precision(self.kept)

    def _precision(self, chosen: Array) -> Array:
        """Factors that give every standardised column the same rounding error."""
        return 1 / np.hypot(1, self.columns.mean[chosen] / self.columns.scale[chosen])

    @property
    def dimension(self) -> int:
        """The rank, counting the intercept."""
        return len(self.kept) + self.columns.fit_intercept

    @cached_property
    def _inverse(self) -> Array:
        return linalg.solve_triangular(self._triangle, np.eye(len(self.kept)), check_finite=False)

    @cached_property
    def basis(self) -> Array:
        """Orthonormal rows that span the kept columns. They leave out the intercept."""
        if self._orthonormal is not None:
            return self._orthonormal
        return self._times_inverse(self.columns.take(self.kept), transposed=True)

    @cached_property
    def pseudo_inverse(self) -> Array:
        """A row for each kept column, whose product with y is its least-squares coefficient."""
        return self._times_inverse(np.array(self.basis, order="C"), transposed=False)

    def _times_inverse(self, rows: Array, transposed: bool) -> Array:
        """The triangle's inverse times these rows, over root n. It overwrites them."""
        if not len(rows):
            return rows
        options = {"side": 1, "trans_a": not transposed, "overwrite_b": True}
        return linalg.blas.dtrmm(self.columns.n**-0.5, self._inverse, rows.T, **options).T

    def residuals(self, Y: Array) -> Array:
        """What the span leaves of a vector, or of each row of a matrix, already centred."""
        if Y.ndim > 1 or self._orthonormal is not None:
            return Y - (Y @ self.basis.T) @ self.basis
        coef = np.zeros(self.columns.p)  # one vector does not repay the cost of the basis
        coef[self.kept] = self._inverse @ (self.columns.correlate(Y)[self.kept] @ self._inverse)
        return self.columns.residuals(Y, coef)

    def explained(self, correlations: Array) -> Array:
        """The mean square of the least-squares fit, for each row X'y / n of `correlations`."""
        return np.sum((correlations[:, self.kept] @ self._inverse) ** 2, axis=1)

    def relations(self) -> list[Array]:
        """For each redundant column: itself, and the kept columns that it is a combination of."""
        if not len(self.redundant):
            return []
        weights = self._inverse @ self._beyond
        # A column takes part if the combination would visibly miss without it.
        misses = abs(weights) / np.linalg.norm(self._inverse, axis=1, keepdims=True)
        return [
            np.sort(np.append(self.kept[miss > self.tolerance], column))
            for column, miss in zip(self.redundant, misses.T, strict=True)
        ]


def _cholesky(gram: Array) -> Array | None:
    """The upper triangular factor, or None if it would be inaccurate."""
    if not len(gram):
        return gram
    triangle, failed = linalg.lapack.dpotrf(gram)
    if failed:
        return None
    reciprocal_condition, _ = linalg.lapack.dtrcon(triangle)
    return None if reciprocal_condition < WELL_CONDITIONED / np.sqrt(len(gram)) else triangle
