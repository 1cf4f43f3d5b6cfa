"""The means and scales of columns, without overflow and without losing digits to a large mean."""

from typing import NamedTuple

import numpy as np

from ..solvers.columns import column_moments, standardise
from ..solvers.compiling import Array

SAFE_SCALE = 1e100  # between this and its reciprocal, a square neither overflows nor underflows
SMALL_MEAN = 8  # in standard deviations; taking it out of a product afterwards costs two digits
CONSTANT = 1e-15  # a scale this small, relative to the mean, is rounding error


class NotFiniteError(ValueError):
    """A matrix holds NaN or infinity. The caller, who knows the columns' names, says where."""


class Scaling(NamedTuple):
    """How to standardise X.

    Attributes
    ----------
    mean, scale : arrays of shape (p,)
        The mean is 0 without an intercept. A constant column has the scale 1.
    constant : array of shape (p,)
    values, shift, factor : arrays
        The standardised X is (values - shift) * factor, with zeros for a constant column.
        `values` is X itself, unless its columns had to be brought into range.
    ordinary : bool
        Whether products with X can be standardised afterwards, without a copy.
    """

    mean: Array
    scale: Array
    constant: Array
    values: Array
    shift: Array
    factor: Array
    ordinary: bool

    def standardised(self, chosen: Array) -> Array:
        """Some standardised columns, along the last axis of a new array."""
        matrix = np.empty((chosen.size, len(self.values)))
        view, transposed = _contiguous(self.values)
        standardise(view, transposed, chosen.ravel(), self.shift, self.factor, matrix)
        return matrix.reshape(*chosen.shape, len(self.values))


def scaling_of(X: Array, centre: bool) -> Scaling:
    """Measure the columns of X."""
    X = X if X.flags.f_contiguous else np.ascontiguousarray(X)
    mean, scale = column_moments(*_contiguous(X), centre)
    in_range = 1 / SAFE_SCALE < scale.min() <= scale.max() < SAFE_SCALE
    if in_range and (abs(mean) < SMALL_MEAN * scale).all():
        constant = np.zeros(len(mean), bool)
        return Scaling(mean, scale, constant, X, mean, 1 / scale, ordinary=True)
    if not np.isfinite(X).all():
        raise NotFiniteError
    unit = np.ones(len(mean))
    if not in_range:  # divide by a power of two near the largest value, which is exact
        _, exponent = np.frexp(np.maximum(X.max(axis=0), -X.min(axis=0)))
        unit = np.ldexp(1.0, exponent - 1)
        X = X / unit
        mean, scale = column_moments(*_contiguous(X), centre)
    constant = scale <= CONSTANT * abs(mean)
    return Scaling(
        mean=mean * unit,
        scale=np.where(constant, 1.0, scale * unit),
        constant=constant,
        values=X,
        shift=mean,
        factor=1 / np.where(constant, np.inf, scale),
        ordinary=False,
    )


def _contiguous(X: Array) -> tuple[Array, bool]:
    """X, or its transpose if that saves a copy; read-only, so that one compiled kernel serves."""
    transposed = X.flags.f_contiguous
    view = np.ascontiguousarray(X.T if transposed else X).view()
    view.flags.writeable = False
    return view, transposed
