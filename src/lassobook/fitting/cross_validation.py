"""Cross-validation of alpha, for the lasso and for least squares on its support."""

from typing import NamedTuple

import numpy as np

from ..solvers.compiling import Array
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
    test_sets = _TestSets(training, folds, Y)

    saturated = SATURATED * folds.train.sum(axis=1).min()
    of_lasso = _Search(test_sets.sizes, saturated, wanted=lasso)
    of_refit = _Search(test_sets.sizes, saturated, wanted=least_squares)
    at_once = ALPHAS_AT_ONCE if columns.p > min(CHEAP_SUPPORT, saturated) else POINTS
    start = None
    for block in blocks(len(alphas), at_once):
        fits = fit_along(problems, alphas[block], start, least_squares)
        start = fits.lasso[:, -1].copy()
        selected = fits.lasso != 0
        supports = selected.sum(axis=0).sum(axis=1) / len(selected)
        pairs = [(of_lasso, fits.lasso), (of_refit, fits.least_squares)]
        estimates = {search: coefs for search, coefs in pairs if not search.ended}
        losses = test_sets.losses(selected, list(estimates.values()))
        for search, loss in zip(estimates, losses, strict=True):
            search.extend(loss, supports, may_end_early)
        if of_lasso.ended and of_refit.ended:
            break
    return Curves(of_lasso.curve(alphas), of_refit.curve(alphas))


class _TestSets:
    """Each fold's test rows, centred as its training rows were."""

    def __init__(self, training: Reweighting, folds: Folds, Y: Array) -> None:
        self.training = training
        self.sizes = folds.test.sum(axis=1)
        self.rows = [mask.nonzero()[0] for mask in folds.test]
        self.responses = [Y[:, rows] for rows in self.rows]
        if training.columns.fit_intercept:
            for held_out, shares in zip(self.responses, training.shares, strict=True):
                held_out -= (Y @ shares)[:, None]

    def losses(self, selected: Array, estimates: list[Array]) -> Array:
        """(estimates, folds, alphas) mean squared errors, from (folds * m, alphas, p) estimates."""
        matrix, means = self.training.columns.matrix, self.training.means
        losses = np.empty((len(estimates), len(self.rows), selected.shape[1]))
        by_fold = selected.reshape(len(self.rows), -1, selected.shape[2])
        ever_selected = np.logical_or.reduce(by_fold, axis=1)
        for fold, (rows, Y) in enumerate(zip(self.rows, self.responses, strict=True)):
            own = slice(fold * len(Y), (fold + 1) * len(Y))
            (used,) = ever_selected[fold].nonzero()
            X = matrix.take(used[:, None] * matrix.shape[1] + rows)  # faster than two indices
            X -= means[fold, used, None]
            for k, coefs in enumerate(estimates):
                errors = coefs[own].take(used, axis=2) @ X
                errors -= Y[:, None]
                losses[k, fold] = np.einsum("mai,mai->a", errors, errors) / Y.size
        return losses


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
