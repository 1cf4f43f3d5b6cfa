"""The standardised columns of X, and products with them."""

import copy
from functools import cached_property
from itertools import combinations, pairwise
from typing import Any

import numpy as np

from ..checks import check_size
from ..solvers import sparse
from ..solvers.compiling import Array
from .scaling import scaling_of
from .threads import in_threads
from .workload import ONE_FIT, Workload

DENSE = 0.15  # with a larger share of non-zeros, a batch of fits is quicker as one product
TILE = 700  # a larger Gram matrix is made in fixed tiles, which threads can share


class Columns:
    """The columns of X, centred if there is an intercept and scaled to mean square 1.

    All fitting happens on this scale; ``standardize=False`` only changes the weights.

    Attributes
    ----------
    mean, scale, constant : arrays of shape (p,)
        As in `Scaling`.
    use_gram : bool
        Whether fits use the whole Gram matrix.
    memo : dict
        For the functions that are decorated with `memo.remembered`.
    """

    def __init__(self, X: Array, fit_intercept: bool, workload: Workload = ONE_FIT) -> None:
        self.n, self.p = X.shape
        self.fit_intercept = fit_intercept
        self._scaling = scaling = scaling_of(X, centre=fit_intercept)
        self.mean = scaling.mean
        self.scale = scaling.scale
        self.constant = scaling.constant
        self._plan(workload)

    def _plan(self, workload: Workload) -> None:
        self.workload = workload
        self.use_gram = workload.wants_gram(self.p)
        self.memo: dict[Any, Any] = {}
        self._reads_copy = workload.wants_copy() or not self._scaling.ordinary
        self._gram: Array | None = None

    @cached_property
    def matrix(self) -> Array:
        """The standardised columns as the rows of a (p, n) array."""
        return self._scaling.standardised(np.arange(self.p))

    @cached_property
    def squares(self) -> Array:
        """The squares of `matrix`."""
        return self.matrix**2

    def take(self, chosen: Array) -> Array:
        """matrix[chosen]."""
        if "matrix" in vars(self) or self._reads_copy:  # either way, the bits are the same
            return self.matrix[chosen]
        return self._scaling.standardised(chosen)

    def gram(self, n_jobs: int | None = None) -> Array:
        """X'X / n, made on first use."""
        if self._gram is not None:
            return self._gram
        if self._reads_copy or self.p > TILE:
            check_size(self.p**2, "The Gram matrix of X", "use fewer columns")
            self._gram = _tiled_gram(self.matrix, n_jobs)
        else:
            X, shift, factor = self._scaling.values, self._scaling.shift, self._scaling.factor
            self._gram = (X.T @ X / self.n - shift[:, None] * shift) * (factor[:, None] * factor)
        return self._gram

    def gram_error(self) -> float:
        """About the Gram matrix's rounding error, which grows if the means come out afterwards."""
        offset = 0.0 if self._reads_copy else abs(self.mean / self.scale).max()
        return 2e-16 * (1 + offset**2)

    def gram_of(self, chosen: Array) -> Array:
        """The Gram matrix of some columns, or of each row of a batch of them."""
        if self.use_gram and chosen.size:
            return self.gram()[chosen[..., :, None], chosen[..., None, :]]
        taken = self.take(chosen)
        return taken @ taken.swapaxes(-1, -2) / self.n

    def correlate(self, Y: Array) -> Array:
        """Y X / n, for each row of Y.

        With an intercept, those rows must be centred, unless the workload is more than one fit.
        """
        if self._reads_copy:
            product = Y @ self.matrix.T
            product *= 1 / self.n
        else:
            product = Y @ self._scaling.values
            product *= self._scaling.factor / self.n
        return product

    def residuals(self, Y: Array, coefs: Array) -> Array:
        """Y - coefs X', for one sparse fit or a batch. A row of Y serves consecutive fits."""
        if coefs.ndim == 1:
            return self.residuals(Y[None], coefs[None])[0]
        if self._reads_copy and len(Y) == len(coefs) >= 8 and np.mean(coefs != 0) > DENSE:
            fitted = coefs @ self.matrix
            return np.subtract(Y, fitted, out=fitted)
        if self._reads_copy:
            return sparse.residuals(Y, coefs, self.matrix)
        used = np.flatnonzero(coefs.any(axis=0))
        return sparse.residuals(Y, np.ascontiguousarray(coefs[:, used]), self.take(used))

    def for_workload(self, workload: Workload) -> Columns:
        """The same columns, ready for other work."""
        if self.workload.reused:
            return self
        other = copy.copy(self)
        other._plan(workload)
        return other

    def without_caches(self) -> Columns:
        """The same columns, for a result to keep: no Gram matrices, and no hold on the user's X."""
        light = copy.copy(self)
        light.matrix = self.matrix
        light._scaling = self._scaling._replace(values=np.empty((0, self.p)))
        light._reads_copy = True
        light._gram = None
        light.use_gram = False
        light.memo = {}
        vars(light).pop("squares", None)
        return light


def _tiled_gram(matrix: Array, n_jobs: int | None) -> Array:
    p, n = matrix.shape
    gram = np.empty((p, p))

    def fill(tile: tuple[slice, slice]) -> None:
        rows, columns = tile
        products = matrix[rows] @ matrix[columns].T
        products /= n
        gram[rows, columns] = products
        gram[columns, rows] = products.T

    count = -(-p // TILE)
    edges = [p * k // count for k in range(count + 1)]
    bands = [slice(first, last) for first, last in pairwise(edges)]
    tiles = [*combinations(bands, 2), *((band, band) for band in bands)]
    list(in_threads(fill, tiles, n_jobs))
    return gram
