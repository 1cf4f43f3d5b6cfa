"""Take unpenalised columns out of a problem, as centring takes out the intercept."""

from dataclasses import dataclass

import numpy as np

from ..solvers.compiling import Array
from .design import Columns
from .span import Span

DETERMINED = 1e-9  # what is left of a column or of y, if less than this, is rounding error


@dataclass(frozen=True)
class Projected:
    """A problem with no unpenalised columns.

    Attributes
    ----------
    columns, y, penalty
        What the unpenalised columns leave of the others, standardised afresh, and of y.
    shrinkage : array of shape (p,)
        The root mean square of what is left of each standardised column.
    span : Span or None
        The unpenalised columns, if there are any.
    """

    columns: Columns
    y: Array
    penalty: Array
    shrinkage: Array
    span: Span | None

    def inflation(self, fitted: int = 0) -> float:
        """The errors' variance over the residuals', if `fitted` more columns are projected out."""
        rows = self.columns.n - self.columns.fit_intercept
        return rows / max(rows - fitted - (len(self.span.kept) if self.span else 0), 1)


def project_out(columns: Columns, y: Array, penalty: Array) -> Projected:
    """Replace the columns and y by their residuals on the columns whose penalty is 0."""
    if penalty.all():
        return Projected(columns, y, penalty, np.ones(columns.p), None)
    span = Span(columns, np.flatnonzero(penalty == 0))
    rests, y = span.residuals(span.residuals(columns.matrix)), span.residuals(y)
    rests[(penalty == 0) | (abs(rests).max(axis=1) < DETERMINED)] = 0
    left = Columns(rests.T, columns.names, columns.fit_intercept, fits=1)
    factors = np.where(left.constant, np.inf, penalty / left.scale)
    return Projected(left, y * (abs(y).max() >= DETERMINED), factors, left.scale, span)
