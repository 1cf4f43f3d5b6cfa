"""A batch of lasso problems, its fits, and the call to the solver."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..solvers.active_set import Batch, solve_lasso
from ..solvers.compiling import Array, interruptible
from .columns import Columns
from .reweighting import Reweighting

LONG = 2e10  # a batch that may take more operations than this heeds Ctrl-C, which costs a thread


class Problems:
    """Lasso problems that share their columns.

    Parameters
    ----------
    Y : array of shape (B, n), or (n,) for one problem
        Or a function that makes it. Fits from `correlations` and a whole Gram matrix never call it.
    weights : array of shape (B, p), or (p,) for all
    reweighting : Reweighting, optional
        Versions of the design. Each serves an equal run of consecutive responses.
    correlations : array of shape (B, p), optional
        X'y / n for each response, if that is at hand.
    """

    def __init__(
        self,
        columns: Columns,
        Y: Array | Callable[[], Array],
        weights: Array,
        *,
        reweighting: Reweighting | None = None,
        correlations: Array | None = None,
    ) -> None:
        self.columns = columns
        self._Y = Y
        self.weights = weights.reshape(-1, columns.p)
        self.reweighting = reweighting
        if correlations is None:
            correlations = self.gradients(self.Y[:, None], slice(None))[:, 0]
        self.correlations = correlations

    @property
    def Y(self) -> Array:
        """The responses, (B, n)."""
        if callable(self._Y):
            self._Y = self._Y()
        return self._Y.reshape(-1, self.columns.n)

    def gradients(self, residuals: Array, which: Array | slice) -> Array:
        """(., K, p) gradients, from the (., K, n) residuals of some of the problems."""
        if self.reweighting:
            versions = self.reweighting.versions_of(len(self.Y))[which]
            residuals = self.reweighting.weigh(residuals, versions)
        count, steps, n = residuals.shape
        return self.columns.correlate(residuals.reshape(-1, n)).reshape(count, steps, -1)

    def whole_grams(self) -> Array | None:
        """The Gram matrices of all the columns, if those are what the fits should use."""
        if self.reweighting:
            return self.reweighting.grams
        return self.columns.gram()[None] if self.columns.use_gram else None

    def gram_of(self, chosen: Array, which: Array) -> Array:
        """The Gram matrices of some of the problems, each on its own row of `chosen`."""
        if self.reweighting:
            versions = self.reweighting.versions_of(len(self.Y))[which]
            return self.reweighting.gram_of(chosen, versions)
        return self.columns.gram_of(chosen)


class Fits(NamedTuple):
    """The lasso's coefficients, and those of least squares on its support (empty if not wanted)."""

    lasso: Array
    least_squares: Array


def solve(batch: Batch, alphas: Array, least_squares: bool) -> Fits:
    """Fits of shape (B, len(alphas), p), or an error if any is not optimal."""
    count, p = batch.correlations.shape
    long = count * len(alphas) * p**3 > LONG
    lasso, refits, solved = interruptible(solve_lasso, batch, alphas, least_squares, long=long)
    if not solved:
        raise ArithmeticError(
            "A lasso fit cannot meet its optimality conditions: the columns of X are too nearly "
            "collinear for so small an alpha."
        )
    return Fits(lasso, refits)


def zero_fits(count: int, steps: int, p: int, least_squares: bool) -> Fits:
    """Arrays of the shapes that `solve` returns."""
    return Fits(np.zeros((count, steps, p)), np.zeros((count if least_squares else 0, steps, p)))
