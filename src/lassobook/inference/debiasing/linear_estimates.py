"""The default de-biased estimates: z'y for each column, by least squares or by hybrid scores."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...fitting.duplicates import distinct_columns
from ...fitting.span import EXACT, Span
from ...solvers.compiling import Array
from ..fit import Fit
from ..identification import dependent_sets, members_of, with_determined
from .hybrid import Adjustment
from .noise import Noise, Spread
from .support import choose_support

SPARE_ROWS = 20  # least squares is used if it leaves this many degrees of freedom,
SPARE_SHARE = 0.2  # and this share of the rows; or if there are two rows a column


@dataclass(frozen=True)
class LinearEstimates:
    """Estimates on the standardised scale, and what group tests need to make more of them.

    Attributes
    ----------
    Z : array of shape (p, n)
        The scores; zero for a column that is kept out or that the data cannot determine.
    model : array of column numbers
        The columns that every score is orthogonal to.
    candidates : array of column numbers
        The columns that were not kept out.
    least_squares : bool
        Whether the model holds all the candidates.
    dependent : list of arrays
        The sets of columns that the data cannot tell apart.
    """

    y: Array
    Z: Array
    coef: Array
    spread: Spread
    noise: Noise
    model: Array
    candidates: Array
    least_squares: bool
    dependent: list[Array]


def has_rows_to_spare(n: int, columns: int, fit_intercept: bool) -> bool:
    """Whether least squares on this many columns is precise enough to be the default."""
    spare = n - columns - fit_intercept
    return spare >= 1 and (n >= 2 * columns or spare >= max(SPARE_ROWS, SPARE_SHARE * n))


def estimate(fit: Fit, robust: bool, start: Callable[[], Array] | None) -> LinearEstimates:
    """Choose the scores. `start` gives (p, n) scores to adjust in place of ridge residuals."""
    columns, y = fit.data.columns, fit.data.y
    included = fit.weights.included
    candidates = np.flatnonzero(included)
    distinct = distinct_columns(columns, included)
    least_squares = has_rows_to_spare(columns.n, len(distinct), columns.fit_intercept)
    span = Span(columns, distinct if least_squares else choose_support(fit), EXACT)
    if span.dimension >= columns.n:
        raise ValueError(
            f"The lasso fits all {columns.n} rows, leaving nothing to estimate the noise from; "
            "give a larger alpha, or fewer unpenalised columns."
        )
    noise = Noise(span, y, fit.data.groups, selected=not least_squares, robust=robust)
    dependent = dependent_sets(columns, included, thorough=True)
    Z = np.zeros((columns.p, columns.n))
    if least_squares and np.array_equal(span.kept, np.arange(columns.p)):
        Z = span.pseudo_inverse  # tall data do without a copy
    elif least_squares:
        Z[span.kept] = span.pseudo_inverse
    else:
        adjustment = Adjustment(span, candidates, y / np.sqrt(noise.variance))
        first = start()[candidates] if start else adjustment.ridge_residuals(adjustment.candidates)
        Z[candidates] = adjustment.scores_of_candidates(first, fit.n_jobs)
        dependent = with_determined(dependent, span, included & ~Z.any(axis=1))
    coef = Z @ y
    undetermined = members_of(dependent, columns.p)
    Z[undetermined] = 0
    if not least_squares:
        coef[undetermined] = fit.lasso[undetermined]
    return LinearEstimates(
        y=y,
        Z=Z,
        coef=coef,
        spread=noise.spread(Z),
        noise=noise,
        model=candidates if least_squares else span.kept,
        candidates=candidates,
        least_squares=least_squares,
        dependent=dependent,
    )
