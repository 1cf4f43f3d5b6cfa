"""Standard errors and degrees of freedom for estimates of the form z'y."""

from typing import NamedTuple

import numpy as np
from scipy import special

from ..solvers.compiling import Array
from .blocks import block_size
from .row_groups import RowGroups
from .span import Span

FITTED_EXACTLY = 1e-8  # a leverage this near to 1 leaves no residual to learn from
LEAST_VARIANCE = 1e-26  # y is at most 1, so a smaller residual variance is rounding error


class Spread(NamedTuple):
    """Standard errors, and the degrees of freedom of Student's law for each."""

    stderr: Array
    df: Array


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
        self.groups, self.robust = groups, robust or groups is not None
        self.selected = selected
        self.residuals = span.residuals(y)
        self.df = len(y) - span.dimension
        self.variance = max(self.residuals @ self.residuals / self.df, LEAST_VARIANCE)
        power = 1.0 if selected else 0.5
        if groups is None:
            self.own, self.shared, self.df_between = self.variance, 0.0, np.inf
            self.inflated = self._inflate_rows(span, power)
        else:
            self.own, self.shared, self.df_between = self._components(span, groups)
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

    def _components(self, span: Span, groups: RowGroups) -> tuple[float, float, float]:
        """A row's own variance, the variance that its group shares, and the latter's df.

        They match the residuals' sums of squares, by row and by group, with their expectations.
        Both depend on B, the covariance of the groups' residual totals under independent errors.
        """
        sizes, n = np.bincount(groups.codes), span.columns.n
        fitted = np.vstack([groups.totals(span.basis), sizes * span.columns.fit_intercept / n**0.5])
        taken = np.sum(fitted**2, axis=0)
        trace = n - taken.sum()  # of B
        square = sizes @ sizes - 2 * sizes @ taken + np.sum((fitted @ fitted.T) ** 2)  # and of B^2
        if trace < FITTED_EXACTLY * n:  # the model has a dummy for each group
            return self.variance, 0.0, 0.0
        excess = np.sum(groups.totals(self.residuals) ** 2) - trace * self.variance
        contrast = square - trace**2 / self.df  # zero if every group is a single row
        shared = max(excess / contrast, 0.0) if contrast > FITTED_EXACTLY * square else 0.0
        return max(self.variance - shared * trace / self.df, 0.0), shared, trace**2 / square

    def terms(self, Z: Array) -> Array:
        """The independent terms of each z'e: one a row, or one a group."""
        terms = Z * self.inflated
        return self.groups.totals(terms) if self.groups else terms

    def spread(self, Z: Array) -> Spread:
        """The spread of z'y for each row z of Z; NaN where z is zero."""
        size = block_size(Z.shape[1], 1)
        parts = [self._spread(Z[first : first + size]) for first in range(0, len(Z), size)]
        return Spread(*np.concatenate(parts, axis=1))

    def _spread(self, Z: Array) -> Spread:
        # Each term's variance, if all rows have one variance and one covariance within a group.
        squares, most_df = Z**2, np.full(len(Z), self.df, float)
        if self.groups:
            within, between = self.groups.totals(squares), self.groups.totals(Z) ** 2
            shares = self.own * within + self.shared * between
            most_df = self._df_with_groups(within.sum(axis=1), between.sum(axis=1))
            most_df = np.minimum(most_df, min(self.df, self.groups.count - 1))
        else:
            shares = self.own * squares
        variance = shares.sum(axis=1)
        variance[variance == 0] = np.nan
        if not self.robust:
            return Spread(np.sqrt(variance), np.where(np.isnan(variance), np.nan, most_df))
        terms = self.terms(Z)
        sandwich = np.einsum("ji,ji->j", terms, terms)
        # A score that rests on a few rows, as a rare dummy's does, gets long tails.
        effective_terms = variance**2 / np.einsum("ji,ji->j", shares, shares)
        if self.groups and not self.selected:
            # From few groups both estimates are noisy, and the larger is too large. Go halfway.
            variance = (variance + sandwich) / 2
        return Spread(
            np.sqrt(np.maximum(variance, sandwich)), np.minimum(most_df, 2 * effective_terms)
        )

    def _df_with_groups(self, within: Array, between: Array) -> Array:
        """Satterthwaite's, were the two variances equal: comparisons of whole groups get fewer."""
        share = between / np.maximum(within + between, np.finfo(float).tiny)
        return 1 / (share**2 / max(self.df_between, 1) + (1 - share) ** 2 / self.df)

    def loadings(self, Z: Array) -> Array:
        """Rows of norm 1, or 0, whose inner products are the correlations of the z'y."""
        return unit_rows(self.terms(Z) if self.groups else Z)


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
