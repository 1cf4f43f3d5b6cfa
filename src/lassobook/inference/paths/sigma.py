"""The errors' standard deviation, for the tests along a path."""

from typing import NamedTuple

import numpy as np

from ...fitting.columns import Columns
from ...fitting.cross_validation import cross_validate
from ...fitting.folds import FOLDS, make_folds
from ...fitting.lasso import fit_at
from ...fitting.problems import Problems
from ...fitting.span import Span
from ...fitting.workload import CROSS_VALIDATION
from ...solvers.compiling import Array
from ..data import Data, Weights

LEAST_SQUARES = "least squares"
LEAST_VARIANCE = 1e-24  # y is at most 1, so a smaller residual variance is rounding error


class Sigma(NamedTuple):
    """Sigma in the units of y, where it came from, and its degrees of freedom."""

    value: float
    source: str
    df: float


def estimate_sigma(data: Data, weights: Weights, seed: int) -> Sigma:
    """By least squares on all the columns if n >= 2p, and otherwise by the lasso."""
    columns = data.columns
    if columns.n >= 2 * columns.p:
        source = LEAST_SQUARES
        span = Span(columns, np.flatnonzero(~columns.constant))
        residuals = span.residuals(data.y)
        df = columns.n - span.dimension
    else:
        source = "lasso at cv-1se"
        columns = columns.for_workload(CROSS_VALIDATION)
        zero_or_one = data.weights(weights.values != 0, weights.standardize)
        coef = _sparse_fit(columns, data.y, zero_or_one, seed)
        residuals = columns.residuals(data.y, coef)
        df = columns.n - int(np.count_nonzero(coef)) - columns.fit_intercept
    rss = float(np.sum(residuals**2))
    if df < 1 or rss < LEAST_VARIANCE * columns.n:
        raise ValueError("X fits y exactly, so sigma cannot be estimated; pass sigma.")
    return Sigma(data.units.to_y(float(np.sqrt(rss / df))), source, float(df))


def _sparse_fit(columns: Columns, y: Array, weights: Weights, seed: int) -> Array:
    """The lasso at "cv-1se". The minimum of the curve would fit noise and understate sigma."""
    folds = make_folds(min(FOLDS, columns.n), columns, y, seed)
    curves = cross_validate(columns, y, weights.values, folds, standardize=weights.standardize)
    (coef,) = fit_at(Problems(columns, y, weights.values), curves.lasso.choose("cv-1se")).lasso
    return coef
