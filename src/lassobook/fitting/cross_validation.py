"""Cross-validation of alpha, for the lasso and for least squares on its support."""

from typing import NamedTuple

import numpy as np

from ..solvers.compiling import Array
from ..solvers.held_out import TestRows, mean_squared_errors
from .columns import Columns
from .folds import ALPHAS_AT_ONCE, Folds, training_sets
from .lasso import fit_along, fit_at
from .problems import Problems
from .reweighting import Reweighting
from .threads import blocks

DECADES = 4  # of the default grid
POINTS = 100
PATIENCE = 5  # grid points that a curve must run past its minimum
CHEAP_SUPPORT = 100  # a search never stops while its fits are smaller than this, unless saturated
SATURATED = 0.85  # a fit with this many columns for each training row ends the search


class Curve(NamedTuple):
    """Held-out mean squared error, with its standard error over folds, at decreasing alphas."""

    alphas: Array
    error: Array
    stderr: Array

    def choose(self, rule: str) -> float:
        """The minimiser ("cv"), or the largest alpha within one standard error ("cv-1se")."""
        best = np.argmin(self.error)
        slack = self.stderr[best] if rule == "cv-1se" else 1e-12 * self.error[best]
        return float(self.alphas[np.argmax(self.error <= self.error[best] + slack)])


class Curves(NamedTuple):
    """The lasso's curve, and that of least squares on its support; empty if not asked for."""

    lasso: Curve
    least_squares: Curve


def default_grid(columns: Columns, Y: Array, weights: Array, points: int | None = None) -> Array:
    """Alphas from the smallest that selects nothing, evenly spaced on a log scale.

    With equal weights they span four decades. Unequal weights stretch the grid, so that the most
    heavily penalised column gets its four decades too.
    """
    Y, weights = np.atleast_2d(Y, weights)
    if (weights == 0).any():
        unpenalised_only = Problems(columns, Y, np.where(weights == 0, 0.0, np.inf))
        Y = columns.residuals(Y, fit_at(unpenalised_only, alpha=1.0).lasso)
    penalised = (weights > 0) & (weights < np.inf)
    sizes = abs(columns.correlate(Y))[penalised]
    if sizes.max(initial=0) < 1e-13:  # nothing is left to fit but rounding error
        return np.logspace(0, -DECADES, points or POINTS)
    top = np.max(sizes / weights[penalised])
    stretch = np.log10(top) - np.log10(sizes.max() / weights[penalised].max())
    step = DECADES / (POINTS - 1)
    extra = round(stretch / step)
    return top * np.logspace(0, -DECADES - extra * step, points or POINTS + extra)


def cross_validate(
    columns: Columns,
    Y: Array,
    weights: Array,
    folds: Folds,
    *,
    standardize: bool,
    lasso: bool = True,
    least_squares: bool = False,
    alphas: Array | None = None,
) -> Curves:
    """The curves that are asked for, pooled over the responses in Y.

    Y is (n,) or (m, n), and `weights` (p,) or (m, p). Given `alphas` are all tried. On the default
    grid, each curve ends once it is clearly past its minimum and the fits have grown costly.
    """
    Y, weights = np.atleast_2d(Y, weights)
    may_end_early = alphas is None
    if alphas is None:
        alphas = default_grid(columns, Y, weights)
    training = training_sets(columns, folds.train)
    responses = np.tile(Y, (len(folds.train), 1))
    fold_weights = training.rescale(weights, standardize)
    problems = Problems(columns, responses, fold_weights, reweighting=training)
    tests = _test_rows(training, folds, Y)

    saturated = SATURATED * folds.train.sum(axis=1).min()
    of_lasso = _Search(np.diff(tests.edges), saturated, wanted=lasso)
    of_refit = _Search(np.diff(tests.edges), saturated, wanted=least_squares)
    at_once = ALPHAS_AT_ONCE if columns.p > min(CHEAP_SUPPORT, saturated) else POINTS
    start = None
    for block in blocks(len(alphas), at_once):
        fits = fit_along(problems, alphas[block], start, least_squares)
        start = fits.lasso[:, -1].copy()
        supports = np.count_nonzero(fits.lasso, axis=(0, 2)) / len(start)
        for search, coefs in ((of_lasso, fits.lasso), (of_refit, fits.least_squares)):
            if not search.ended:
                losses = mean_squared_errors(columns.matrix, tests, coefs)
                search.extend(losses, supports, may_end_early)
        if of_lasso.ended and of_refit.ended:
            break
    return Curves(of_lasso.curve(alphas), of_refit.curve(alphas))


def _test_rows(training: Reweighting, folds: Folds, Y: Array) -> TestRows:
    fold_of, rows = np.nonzero(folds.test)
    responses = Y.take(rows, axis=1)
    if training.columns.fit_intercept:
        responses -= (Y @ training.shares.T).take(fold_of, axis=1)
    edges = np.searchsorted(fold_of, np.arange(len(folds.test) + 1))
    return TestRows(rows.astype(np.uint32), edges, responses, training.means)


class _Search:
    """One curve, as it grows."""

    def __init__(self, fold_sizes: Array, saturated: float, wanted: bool) -> None:
        self.shares = fold_sizes / fold_sizes.sum()
        self.saturated = saturated
        self.losses = np.empty((len(fold_sizes), 0))
        self.supports = np.empty(0)
        self.ended = not wanted

    def extend(self, losses: Array, supports: Array, may_end: bool) -> None:
        """Add the folds' losses, and the fits' mean sizes, at some more alphas."""
        self.losses = np.concatenate([self.losses, losses], axis=1)
        self.supports = np.concatenate([self.supports, supports])
        self.ended = may_end and self._past_minimum()

    def curve(self, alphas: Array) -> Curve:
        """The curve so far."""
        error, stderr = self._mean_and_error(self.losses)
        return Curve(alphas[: len(error)], error, stderr)

    def _past_minimum(self) -> bool:
        best = int(np.argmin(self.shares @ self.losses))
        if len(self.supports) <= best + PATIENCE:
            return False
        if self.supports[-1] >= self.saturated:
            return True
        if self.supports[-1] < max(CHEAP_SUPPORT, 1.5 * self.supports[best]):
            return False
        rise, noise = self._mean_and_error(self.losses[:, -1] - self.losses[:, best])
        return bool(rise > 2 * noise)

    def _mean_and_error(self, losses: Array) -> tuple[Array, Array]:
        """Over the folds, weighted by their sizes."""
        mean = self.shares @ losses
        return mean, np.sqrt(self.shares @ (losses - mean) ** 2 / (len(self.shares) - 1))
