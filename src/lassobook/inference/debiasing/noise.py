"""Standard errors and degrees of freedom for estimates of the form z'y."""

from typing import NamedTuple

import numpy as np
from scipy import special

from ...fitting.row_groups import RowGroups
from ...fitting.span import Span
from ...fitting.threads import block_size, blocks
from ...solvers.compiling import Array

FITTED_EXACTLY = 1e-8  # a leverage this near to 1 leaves no residual to learn from
FEW_GROUPS = 2  # a sandwich that rests on no more groups than this is not trusted
LEAST_VARIANCE = 1e-26  # y is at most 1, so a smaller residual variance is rounding error


class Spread(NamedTuple):
    """Standard errors, and the degrees of freedom of Student's law for each."""

    stderr: Array
    df: Array


class Components(NamedTuple):
    """A row's own variance, its group's shared variance, and the mean leverage of a group."""

    own: float
    shared: float
    leverage: float


class Noise:
    """What the residuals of a least-squares fit say about the errors.

    Parameters
    ----------
    selected : bool
        Whether y chose the columns of the span. The residuals are then too small by more than
        their leverage accounts for, so they are divided by 1 - h in place of its square root.
    robust : bool
        Allow for unequal variances. Dependent rows are allowed for in either case.
    """

    def __init__(
        self, span: Span, y: Array, groups: RowGroups | None, *, selected: bool, robust: bool
    ) -> None:
        self.groups = groups
        self.robust = robust
        self.selected = selected
        self.residuals = span.residuals(y)
        self.df = len(y) - span.dimension
        self.most_df = min(self.df, groups.count - 1) if groups else self.df
        self.variance = max(self.residuals @ self.residuals / self.df, LEAST_VARIANCE)
        power = 1.0 if selected else 0.5
        if groups is None:
            self.components = Components(own=self.variance, shared=0.0, leverage=0.0)
            self.inflated = self._inflate_rows(span, power)
        else:
            self.components = self._components(span, groups)
            self.inflated = self._inflate_groups(span, groups, power)

    def _inflate_rows(self, span: Span, power: float) -> Array:
        leverage = np.einsum("ki,ki->i", span.basis, span.basis)
        room = 1 - leverage - span.columns.fit_intercept / span.columns.n
        inflated = self.residuals / np.maximum(room, FITTED_EXACTLY) ** power
        return np.where(room > FITTED_EXACTLY, inflated, np.sqrt(self.variance))

    def _inflate_groups(self, span: Span, groups: RowGroups, power: float) -> Array:
        """The same with each group's block of the hat matrix in place of h."""
        inflated = self.residuals.copy()
        constant = span.columns.fit_intercept / np.sqrt(span.columns.n)
        for rows in groups.rows():
            block = np.vstack([span.basis[:, rows], np.full(len(rows), constant)])
            _, singular, directions = np.linalg.svd(block, full_matrices=False)
            room = 1 - singular**2
            growth = np.where(room > FITTED_EXACTLY, room, 1) ** -power - 1
            inflated[rows] += (directions @ self.residuals[rows] * growth) @ directions
        return inflated

    def _components(self, span: Span, groups: RowGroups) -> Components:
        """Match the residuals' sums of squares, by row and by group, with their expectations.

        Those depend on B, the covariance of the groups' residual totals under independent errors.
        """
        n = span.columns.n
        sizes = np.bincount(groups.codes)
        fitted = np.vstack([groups.totals(span.basis), sizes * span.columns.fit_intercept / n**0.5])
        taken = np.sum(fitted**2, axis=0)
        trace = n - taken.sum()  # of B
        square = sizes @ sizes - 2 * sizes @ taken + np.sum((fitted @ fitted.T) ** 2)  # and of B^2
        if trace < FITTED_EXACTLY * n:  # the model has a dummy for each group
            return Components(own=self.variance, shared=0.0, leverage=1.0)
        excess = np.sum(groups.totals(self.residuals) ** 2) - trace * self.variance
        contrast = square - trace**2 / self.df  # zero if every group is a single row
        shared = max(excess / contrast, 0.0) if contrast > FITTED_EXACTLY * square else 0.0
        own = max(self.variance - shared * trace / self.df, 0.0)
        return Components(own, shared, leverage=float(np.mean(taken / sizes)))

    def terms(self, Z: Array) -> Array:
        """The independent terms of each z'e: one a row, or one a group."""
        terms = Z * self.inflated
        return self.groups.totals(terms) if self.groups else terms

    def spread(self, Z: Array) -> Spread:
        """The spread of z'y for each row z of Z; NaN where z is zero."""
        size = block_size(Z.shape[1], 1)
        of_block = self._spread_by_rows if self.groups is None else self._spread_by_groups
        parts = [of_block(Z[block]) for block in blocks(len(Z), size)]
        return Spread(*np.concatenate(parts, axis=1))

    def _sandwich(self, Z: Array) -> Array:
        terms = self.terms(Z)
        return np.einsum("ji,ji->j", terms, terms)

    def _spread_by_rows(self, Z: Array) -> Spread:
        variance, effective_rows = _total_and_effective_number(self.variance * Z**2)
        if not self.robust:
            return Spread(np.sqrt(variance), np.where(np.isnan(variance), np.nan, self.df))
        # A score that rests on a few rows, as a rare dummy's does, gets long tails.
        df = np.minimum(self.df, 2 * effective_rows)
        return Spread(np.sqrt(np.maximum(variance, self._sandwich(Z))), df)

    def _spread_by_groups(self, Z: Array) -> Spread:
        assert self.groups
        own, shared, leverage = self.components
        within = self.groups.totals(Z**2)
        between = self.groups.totals(Z) ** 2
        variance, effective = _total_and_effective_number(own * within + shared * between)
        # A score that compares whole groups loses the groups that the model has used up.
        compares = between.sum(axis=1) / ((within + between).sum(axis=1) + np.finfo(float).tiny)
        left = np.minimum(effective, self.most_df) * (1 - compares * leverage)
        sandwich = self._sandwich(Z)
        if not self.selected:
            # Dependence takes more forms than a shared variance, so the sandwich mostly decides.
            doubt = np.minimum(1, FEW_GROUPS / left)
            variance = doubt * variance + (1 - doubt) * sandwich
        return Spread(np.sqrt(np.maximum(variance, sandwich)), np.maximum(left, 1))

    def loadings(self, Z: Array) -> Array:
        """Rows of norm 1, or 0, whose inner products are the correlations of the z'y."""
        return unit_rows(self.terms(Z) if self.groups else Z)


def _total_and_effective_number(variances: Array) -> tuple[Array, Array]:
    """Each row's sum, and how many equal terms would be as concentrated; NaN if all are zero."""
    total = variances.sum(axis=1)
    total[total == 0] = np.nan
    return total, total**2 / np.einsum("ji,ji->j", variances, variances)


def unit_rows(matrix: Array) -> Array:
    """Scale each row to norm 1, unless it is zero."""
    norms = np.linalg.norm(matrix, axis=1, keepdims=True)
    return matrix / np.where(norms > 0, norms, 1)


def two_sided(t: Array, df: Array) -> Array:
    """P-values from Student's law."""
    return 2 * special.stdtr(df, -abs(t))


def normal_scores(pvalues: Array) -> Array:
    """The absolute values of standard normals that have these two-sided p-values."""
    return -special.ndtri(pvalues / 2)
