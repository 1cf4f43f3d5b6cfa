"""Take unpenalised columns out of a problem, as centring takes out the intercept."""

from typing import NamedTuple

import numpy as np

from ..solvers.compiling import Array
from .columns import Columns
from .span import Span

DETERMINED = 1e-9  # what is left of a column or of y, if less than this, is rounding error


class Projected(NamedTuple):
    """A problem with no unpenalised columns.

    Attributes
    ----------
    columns, y, weights
        What the unpenalised columns leave of the others, standardised afresh, and of y.
    shrinkage : array of shape (p,)
        The root mean square of what is left of each standardised column.
    span : Span or None
        The unpenalised columns, if there are any.
    """

    columns: Columns
    y: Array
    weights: Array
    shrinkage: Array
    span: Span | None

    def inflation(self, fitted: int = 0) -> float:
        """The errors' variance over the residuals', if `fitted` more columns are projected out."""
        df = self.columns.n - self.columns.fit_intercept
        unpenalised = len(self.span.kept) if self.span else 0
        return df / max(df - fitted - unpenalised, 1)


def project_out(columns: Columns, y: Array, weights: Array) -> Projected:
    """Replace the columns and y by their residuals on the columns whose weight is 0."""
    if weights.all():
        return Projected(columns, y, weights, np.ones(columns.p), None)
    span = Span(columns, np.flatnonzero(weights == 0))
    rests = span.residuals(span.residuals(columns.matrix))  # twice, to remove rounding error
    rests[(weights == 0) | (abs(rests).max(axis=1) < DETERMINED)] = 0
    y = span.residuals(y)
    if abs(y).max() < DETERMINED:
        y = np.zeros_like(y)
    left = Columns(rests.T, columns.fit_intercept)
    weights = np.where(left.constant, np.inf, weights / left.scale)
    return Projected(left, y, weights, left.scale, span)
