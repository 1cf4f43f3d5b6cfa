"""Cross-validation of the penalty, for the lasso and for its least-squares refit."""

import numbers
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..solvers.compiling import Array
from .checks import check_count, check_size
from .design import Columns
from .fitting import Reweighting, fit_lasso, targets_of
from .row_groups import RowGroups

FOLDS = 10
DECADES, POINTS = 4, 100  # of the default grid
PATIENCE = 5  # grid points that a curve must run past its minimum
CHEAP_SUPPORT = 100  # a search never stops while its fits are smaller than this, unless saturated
MAX_FOLD_GRAM_CELLS = 45_000_000


@dataclass(frozen=True)
class Curve:
    """Held-out mean squared error, with its standard error over folds, at decreasing penalties."""

    alphas: Array
    error: Array
    stderr: Array

    def choose(self, rule: str) -> float:
        """The minimiser ("cv"), or the largest penalty within one standard error ("cv-1se")."""
        best = np.argmin(self.error)
        slack = self.stderr[best] if rule == "cv-1se" else 1e-12 * self.error[best]
        return float(self.alphas[np.argmax(self.error <= self.error[best] + slack)])


def make_folds(
    cv: Any, columns: Columns, y: Array, seed: int, groups: RowGroups | None = None
) -> Array:
    """A (2, folds, n) mask of each fold's training and test rows."""
    n = columns.n
    splits: Any
    if isinstance(cv, (numbers.Number, str)) or cv is None:
        folds = FOLDS if cv is None else check_count(cv, "cv", 2)
        if folds > n:
            raise ValueError(f"cv={folds} needs at least {folds} rows, and X has {n}; lower cv.")
        splits = np.random.default_rng(seed).permutation(groups.count if groups else n) % folds
        splits = splits[groups.codes] if groups else splits
    elif hasattr(cv, "split"):
        by_group = (groups.labels,) if groups else ()
        splits = list(cv.split(columns.matrix.T, y, *by_group))
    else:
        splits = cv if isinstance(cv, np.ndarray) else list(cv)
    if len(splits) and np.isscalar(splits[0]):
        labels = np.asarray(splits)
        if len(labels) != n:
            raise ValueError(f"cv has {len(labels)} fold labels but X has {n} rows.")
        splits = [(labels != label, labels == label) for label in np.unique(labels)]
    check_size(len(splits) * max(n, PATIENCE * columns.p), "The folds", "lower cv")
    masks = np.zeros((2, len(splits), n), bool)
    for fold, (train, test) in enumerate(splits):
        masks[0, fold, train] = masks[1, fold, test] = True
    if len(splits) < 2 or not masks.any(axis=2).all():
        raise ValueError(
            "cv must give at least two folds, each with training and test rows. (A generator "
            "gives them only once.)"
        )
    return masks


def default_grid(columns: Columns, Y: Array, penalty: Array, points: int | None = None) -> Array:
    """Penalties from the smallest that selects nothing, evenly spaced on a log scale.

    With equal weights they span four decades. Unequal weights stretch the grid, so that the most
    heavily penalised column gets its four decades too.
    """
    penalised, unpenalised = (penalty > 0) & (penalty < np.inf), penalty == 0
    if unpenalised.any():
        only = np.where(unpenalised, 0.0, np.inf)
        Y = columns.residuals(Y, fit_lasso(columns, Y, np.ones(1), only)[0, :, 0])
    sizes, weights = abs(columns.correlate(Y))[penalised], penalty[penalised]
    if sizes.max(initial=0) < 1e-13:  # nothing is left to fit but rounding error
        return np.logspace(0, -DECADES, points or POINTS)
    top = np.max(sizes / weights)
    stretch = np.log10(top) - np.log10(sizes.max() / weights.max())
    step = DECADES / (POINTS - 1)
    extra = round(stretch / step)
    return top * np.logspace(0, -DECADES - extra * step, points or POINTS + extra)


def cross_validate(
    columns: Columns, Y: Array, penalty: Array, standardize: bool, folds: Array,
    refit: bool = False, alphas: Array | None = None,
) -> list[Curve]:  # fmt: skip
    """The lasso's curve, then the refit's if asked for, pooled over the responses in Y.

    Y is (m, n) and `penalty` (m, p). Given `alphas` are all tried. On the default grid, each
    curve ends once it is clearly past its minimum and the fits have grown costly.
    """
    rows, (train, test), complete = fold_versions(columns, folds), folds, alphas is not None
    if alphas is None:
        alphas = default_grid(columns, Y, penalty)
    count, sizes = len(train), test.sum(axis=1)
    responses, penalties = np.tile(Y, (count, 1)), rows.penalty(penalty, standardize)
    targets = targets_of(columns, responses, rows)
    # Test rows, centred as their training rows were.
    held = [np.flatnonzero(mask) for mask in test]
    held_y = [
        Y[:, i] - (Y @ w)[:, None] * rows.centred for i, w in zip(held, rows.weights, strict=True)
    ]
    losses, supports = np.empty((1 + refit, count, 0)), np.empty(0)
    ends: list[int | None] = [None] * (1 + refit)
    start, saturated = None, 0.85 * train.sum(axis=1).min()
    while len(supports) < len(alphas) and None in ends:
        chunk = PATIENCE if columns.p > min(CHEAP_SUPPORT, saturated) else POINTS
        grid = alphas[len(supports) : len(supports) + chunk]
        fits = fit_lasso(columns, responses, grid, penalties, start, rows, refit, targets)
        start, nonzero = fits[0, :, -1].copy(), fits[0] != 0
        loss = np.empty((1 + refit, count, len(grid)))
        for fold, i in enumerate(held):
            mine = slice(fold * len(Y), (fold + 1) * len(Y))
            used = np.flatnonzero(nonzero[mine].any(axis=(0, 1)))
            coefs = fits[:, mine][..., used]
            errors = coefs @ (columns.matrix[used[:, None], i] - rows.means[fold, used, None])
            errors -= held_y[fold][:, None]
            loss[:, fold] = np.einsum("cmki,cmki->ck", errors, errors) / (len(Y) * len(i))
        losses = np.concatenate([losses, loss], axis=2)
        supports = np.append(supports, np.count_nonzero(nonzero, axis=2).mean(axis=0))
        if not complete:
            ends = [
                end or _stop(one, sizes, supports, saturated)
                for end, one in zip(ends, losses, strict=True)
            ]
    return [
        Curve(alphas[:end], *_summary(one[:, :end], sizes))
        for end, one in zip(ends, losses, strict=True)
    ]


def fold_versions(columns: Columns, folds: Array) -> Reweighting:
    """The design on each fold's training rows."""
    small = folds.shape[1] * columns.p**2 <= MAX_FOLD_GRAM_CELLS
    keep_grams = small and (columns.reused or columns.p <= 600)
    return columns.latest(
        "folds",
        folds[0].tobytes(),
        lambda: Reweighting(columns, folds[0].astype(float), keep_grams),
    )


def _summary(losses: Array, sizes: Array) -> tuple[Array, Array]:
    """Mean and standard error over folds, weighted by their sizes."""
    shares = sizes / sizes.sum()
    mean = shares @ losses
    return mean, np.sqrt(shares @ (losses - mean) ** 2 / (len(sizes) - 1))


def _stop(losses: Array, sizes: Array, supports: Array, saturated: float) -> int | None:
    """The length of a curve if it may end here, and None if the search must go on."""
    best = int(np.argmin(sizes @ losses))
    if len(supports) <= best + PATIENCE:
        return None
    rise, noise = _summary(losses[:, -1] - losses[:, best], sizes)
    costly = supports[-1] >= max(CHEAP_SUPPORT, 1.5 * supports[best])
    return len(supports) if (costly and rise > 2 * noise) or supports[-1] >= saturated else None
