"""Batches of lasso fits, on the whole Gram matrix where there is one and on working sets if not."""

import numpy as np

from ..solvers.columns import gather, worst_ratios
from ..solvers.compiling import Array, interruptible
from ..solvers.gram import solve_lasso
from .design import Columns


class Reweighting:
    """Versions of a design with its rows counted more or less often: folds, or paired resamples.

    Parameters
    ----------
    counts : (F, n)
        How often each row occurs in each version.
    keep_grams : bool
        Form each version's Gram matrix, by subtracting the rows that it leaves out.
    """

    def __init__(self, columns: Columns, counts: Array, keep_grams: bool = False) -> None:
        totals = counts.sum(axis=1)
        self.weights = counts / totals[:, None]
        self.centred = columns.fit_intercept
        self.means = self.weights @ columns.matrix.T * self.centred
        self.grams = None
        if keep_grams:
            self.grams = np.empty((len(counts), columns.p, columns.p))
            for gram, count, total, mean in zip(
                self.grams, counts, totals, self.means, strict=True
            ):
                out = columns.matrix.take(np.flatnonzero(count == 0), axis=1)
                out = np.column_stack([out, mean * np.sqrt(total)]) / np.sqrt(columns.n)
                np.subtract(columns.gram, np.matmul(out, out.T, out=gram), out=gram)
                gram *= columns.n / total
            variances = np.diagonal(self.grams, axis1=1, axis2=2)
        else:
            variances = self.weights @ columns.squares.T - self.means**2
        self.constant = variances <= 1e-12
        self.spreads = np.sqrt(np.where(self.constant, 1.0, variances))

    def penalty(self, penalty: Array, standardize: bool) -> Array:
        """(F * len(penalty), p) penalty factors: each version is standardised on its own rows."""
        spreads = self.spreads[:, None] if standardize else 1.0
        factors = np.where(self.constant[:, None], np.inf, spreads * penalty)
        return factors.reshape(-1, penalty.shape[1])

    def weigh(self, residuals: Array, versions: Array) -> Array:
        """Centre and weight (B, K, n) residuals, so that correlating them gives the gradients."""
        weights = self.weights[versions]
        if self.centred:
            residuals = residuals - residuals @ weights[:, :, None]
        return residuals * (weights[:, None] * weights.shape[1])


def fit_lasso(
    columns: Columns,
    Y: Array,
    alphas: Array,
    penalty: Array,
    start: Array | None = None,
    rows: Reweighting | None = None,
    refit: bool = False,
    targets: Array | None = None,
) -> Array:
    """Fit the lasso to each response in Y at each of `alphas`.

    Parameters
    ----------
    Y : (B, n)
        Centred, if there is an intercept.
    penalty, start : (1 or B, p)
        Factors on the penalty, and first guesses.
    rows : Reweighting, optional
        Each version serves an equal run of consecutive responses.
    targets : (B, p), optional
        The result of `targets_of`, if it is at hand.

    Returns
    -------
    (1 + refit, B, len(alphas), p) : the lasso, then least squares on its support.
    """
    start = np.zeros((1, columns.p)) if start is None else start
    targets = targets_of(columns, Y, rows) if targets is None else targets
    grams = rows.grams if rows else columns.gram[None] if columns.use_gram else None
    if grams is not None:
        return _solve(grams, targets, penalty, alphas, start, refit)
    return _sieve(columns, Y, alphas, penalty, start, rows, refit, targets)


def targets_of(columns: Columns, Y: Array, rows: Reweighting | None) -> Array:
    """X'y / n for each response, on its own version of the rows."""
    if rows:
        Y = rows.weigh(Y[:, None], np.arange(len(Y)) * len(rows.weights) // len(Y))[:, 0]
    return columns.correlate(Y)


def _solve(
    grams: Array, targets: Array, penalty: Array, alphas: Array, start: Array, refit: bool
) -> Array:
    long = targets.size * targets.shape[1] * len(alphas) > 3e6
    fits, solved = interruptible(
        solve_lasso, grams, targets, penalty, alphas, start, refit, long=long
    )
    if not solved:
        raise ArithmeticError(
            "A lasso fit cannot meet its optimality conditions: the columns of X are too nearly "
            "collinear for so small an alpha."
        )
    return fits


def _sieve(
    columns: Columns, Y: Array, alphas: Array, penalty: Array, start: Array,
    rows: Reweighting | None, refit: bool, targets: Array,
) -> Array:  # fmt: skip
    """Solve each problem on its most promising columns, and widen until no other column objects.

    The check on all columns is one matrix product for the whole batch.
    """
    (count, n), p = Y.shape, columns.p
    versions = np.arange(count) * (len(rows.weights) if rows else 0) // count
    penalty = np.broadcast_to(penalty, (count, p))
    fits = np.zeros((1 + refit, count, len(alphas), p))
    pending, coefs = np.arange(count), np.repeat(start, count // len(start), axis=0)[:, None]
    chosen, size = np.empty((count, 0), int), 0
    while True:
        if size or start.any():
            errors = columns.residuals(Y[pending], coefs.reshape(-1, p)).reshape(
                len(pending), -1, n
            )
            errors = rows.weigh(errors, versions[pending]) if rows else errors
            gradients = columns.correlate(errors.reshape(-1, n)).reshape(coefs.shape)
        else:
            gradients = targets[:, None]
        ratios = worst_ratios(gradients, alphas[-coefs.shape[1] :], penalty[pending])
        used = (coefs != 0).any(axis=1) | (penalty[pending] == 0)
        ratios[used] = 0
        if size:
            ratios[np.arange(len(pending))[:, None], chosen] *= 1 - 1e-6  # the kernel checked these
            failed = (ratios > 1 + 1e-10).any(axis=1)
            if not failed.any():
                return fits
            pending, coefs, ratios, used = (
                pending[failed],
                coefs[failed],
                ratios[failed],
                used[failed],
            )
        support, objections = int(used.sum(axis=1).max()), int((ratios > 1).sum(axis=1).max())
        size = max(size * 9 // 8, support * 5 // 4 + min(2 * objections, support + 96) + 24)
        ratios[used] = np.inf
        if size > 0.8 * p:
            size, chosen = p, np.tile(np.arange(p), (len(pending), 1))
        else:
            chosen = np.sort(np.argpartition(ratios, p - size, axis=1)[:, p - size :], axis=1)
        batch = max(1, 2**17 // (size * max(size, n)))
        for first in range(0, len(pending), batch):
            part = np.arange(first, min(first + batch, len(pending)))
            who, where = pending[part, None], chosen[part]
            grams = _small_grams(columns, where, rows, versions[who])
            guess = coefs[part[:, None], 0, where]
            found = _solve(grams, targets[who, where], penalty[who, where], alphas, guess, refit)
            if size == p:
                fits[:, who[:, 0]] = found
            else:  # the columns of the last round's support are among these, so none is left over
                fits[:, who, :, where] = found.transpose(1, 3, 0, 2)
        if size == p:
            return fits
        coefs = fits[0] if len(pending) == count else fits[0, pending]


def _small_grams(
    columns: Columns, chosen: Array, rows: Reweighting | None, versions: Array
) -> Array:
    """The Gram matrix of each problem's working set."""
    if not rows:
        return columns.gram_of(chosen)
    weights = rows.weights[versions[:, 0]]
    taken = np.empty((*chosen.shape, np.count_nonzero(weights, axis=1).max()))
    gather(columns.matrix, chosen, weights, rows.means[versions, chosen], taken)
    return taken @ taken.transpose(0, 2, 1)
