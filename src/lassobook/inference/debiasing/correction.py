"""The correction that nodewise scores make to lasso fits, and its standard error."""

from typing import NamedTuple

import numpy as np

from ...fitting.columns import Columns
from ...solvers.compiling import Array
from ..data import Data
from .nodewise import Scores


class Debiasing(NamedTuple):
    """Arrays of shape (B, p)."""

    correction: Array
    stderr: Array


def degrees_of_freedom(columns: Columns, coefs: Array) -> Array:
    """n - s - 1 for each fit, or n - s without an intercept."""
    return columns.n - np.count_nonzero(coefs, axis=-1) - columns.fit_intercept


def debias(
    data: Data,
    scores: Scores,
    coefs: Array,
    residuals: Array,
    *,
    robust: bool,
    counts: Array | None = None,
) -> Debiasing:
    """Z e for each of a batch of fits, with residuals e, in the precision of Z.

    `counts` says how often each row occurs, if not once; the caller then divides both results
    by Z_j'X_j on those rows.
    """
    n, groups, precision = data.columns.n, data.groups, scores.Z.dtype
    df = np.maximum(degrees_of_freedom(data.columns, coefs), 1)[:, None].astype(precision)
    residuals = residuals.astype(precision, copy=False)
    counts = None if counts is None else counts.astype(precision, copy=False)
    counted = residuals if counts is None else residuals * counts
    correction = counted @ scores.Z.T
    if groups:
        squares = np.zeros_like(correction)
        for rows in groups.rows():
            Z = scores.Z[:, rows].T
            squares += (counted[:, rows] @ Z) * (residuals[:, rows] @ Z)
        inflation = groups.count / (groups.count - 1) * (n - 1) / df
        variance = (squares - correction**2 / groups.count) * inflation
    elif robust:
        squares = (counted * residuals) @ scores.squares.T
        variance = (squares - correction**2 / n) * (n / df)
    else:
        norms = scores.squares.sum(axis=1) if counts is None else counts @ scores.squares.T
        variance = np.sum(counted * residuals, axis=1, keepdims=True) / df * norms
    return Debiasing(correction, np.sqrt(np.maximum(variance, 0)))
