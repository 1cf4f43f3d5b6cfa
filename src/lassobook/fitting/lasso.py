"""Batches of lasso fits, on the whole Gram matrix where there is one and on working sets if not."""

import numpy as np

from ..solvers.active_set import Batch
from ..solvers.compiling import Array
from ..solvers.descent import descend
from ..solvers.optimality import worst_ratios
from . import tally, working_sets
from .problems import Fits, Problems, solve, zero_fits
from .threads import blocks

MOST_WORKING = 0.8  # a working set with a larger share of the columns takes them all
GUESS_ABOVE = 75  # a guess costs about as much as a Gram matrix of this many entries a column
GATHERED_CELLS = 2**17  # of the working sets that are copied out together, to stay in the cache
CHECKED = 1 - 1e-6  # the solver has checked a working set, so its ratios get this much slack


def fit_at(
    problems: Problems, alpha: float, start: Array | None = None, least_squares: bool = False
) -> Fits:
    """(B, p) fits at one penalty. `start` holds first guesses: (B, p), or (p,) for all."""
    fits = fit_along(problems, np.array([alpha]), start, least_squares)
    return Fits(fits.lasso[:, 0], fits.least_squares[:, 0])


def fit_along(
    problems: Problems, alphas: Array, start: Array | None = None, least_squares: bool = False
) -> Fits:
    """(B, len(alphas), p) fits at decreasing penalties."""
    p = problems.columns.p
    starts = np.zeros((1, p)) if start is None else start.reshape(-1, p)
    tally.add(len(problems.correlations) * len(alphas))
    grams = problems.whole_grams()
    if grams is None:
        return _WorkingSets(problems, alphas, least_squares).fit(starts)
    batch = Batch(grams, problems.correlations, problems.weights, starts)
    return solve(batch, alphas, least_squares)


class _WorkingSets:
    """Gives each problem a working set of its own. One matrix product checks the whole batch."""

    def __init__(self, problems: Problems, alphas: Array, least_squares: bool) -> None:
        count, p = problems.correlations.shape
        self.problems = problems
        self.alphas = alphas
        self.least_squares = least_squares
        self.weights = np.broadcast_to(problems.weights, (count, p))
        self.fits = zero_fits(count, len(alphas), p, least_squares)

    def fit(self, starts: Array) -> Fits:
        """Solve, check, and widen the sets of the problems that are still `pending`."""
        count, p = self.weights.shape
        pending = np.arange(count)
        coefs = np.repeat(starts, count // len(starts), axis=0)[:, None]
        ratios = self._ratios(pending, coefs)
        size = 0
        is_one_fit = count == len(self.alphas) == 1 and not self.problems.reweighting
        may_guess = is_one_fit and not starts.any()
        while True:
            kept = (coefs != 0).any(axis=1) | (self._weights_of(pending) == 0)
            ratios[kept] = 0
            objecting = working_sets.objections(ratios).max()
            size = working_sets.next_size(size, kept.sum(axis=1).max(), objecting)
            if may_guess and size**2 > GUESS_ABOVE * p and (guess := self._guess()).any():
                return _WorkingSets(self.problems, self.alphas, self.least_squares).fit(guess)
            if size > MOST_WORKING * p:
                self._solve(pending, np.tile(np.arange(p), (len(pending), 1)), coefs[:, 0])
                return self.fits
            ratios[kept] = np.inf
            chosen = working_sets.most_promising(ratios, size)
            self._solve(pending, chosen, coefs[:, 0])

            coefs = self.fits.lasso if len(pending) == count else self.fits.lasso[pending]
            ratios = self._ratios(pending, coefs)
            self._excuse_members(ratios, pending, chosen, coefs)
            failed = working_sets.objections(ratios) > 0
            if not failed.any():
                return self.fits
            pending = pending[failed]
            coefs = coefs[failed]
            ratios = ratios[failed]

    def _guess(self) -> Array:
        """A start that spares a dense fit the Gram matrices of ever larger sets."""
        problems = self.problems
        penalties = self.alphas[0] * self.weights[0]
        return descend(problems.columns.matrix, problems.Y[0], penalties)[None]

    def _ratios(self, pending: Array, coefs: Array) -> Array:
        """Each column's worst ratio. `coefs` has a fit at every alpha, or a start for the last."""
        problems = self.problems
        count, steps, p = coefs.shape
        if coefs.any():
            residuals = problems.columns.residuals(problems.Y[pending], coefs.reshape(-1, p))
            gradients = problems.gradients(residuals.reshape(count, steps, -1), pending)
        else:
            gradients = problems.correlations[pending][:, None]
        alphas = self.alphas[-gradients.shape[1] :]
        return worst_ratios(gradients, alphas, self._weights_of(pending))

    def _weights_of(self, pending: Array) -> Array:
        """A row for each of these problems, or the one row that all share."""
        weights = self.problems.weights
        return weights if len(weights) == 1 else weights[pending]

    def _excuse_members(self, ratios: Array, pending: Array, chosen: Array, coefs: Array) -> None:
        """Lower the ratios of the working sets' own columns, so that rounding cannot object."""
        members = np.arange(len(pending))[:, None], chosen
        unpenalised = self.weights[pending[:, None], chosen] == 0
        active = np.take_along_axis(coefs, chosen[:, None], axis=2).any(axis=1)
        ratios[members] = np.where(active | unpenalised, 0, ratios[members] * CHECKED)

    def _solve(self, pending: Array, chosen: Array, starts: Array) -> None:
        """Fit on the working sets. They hold the last supports, so no old coefficient survives."""
        problems = self.problems
        size = chosen.shape[1]
        together = max(1, GATHERED_CELLS // (size * max(size, problems.columns.n)))
        for block in blocks(len(pending), together):
            which, where = pending[block], chosen[block]
            cells = which[:, None], where
            batch = Batch(
                grams=problems.gram_of(where, which),
                correlations=problems.correlations[cells],
                weights=self.weights[cells],
                starts=starts[np.arange(block.start, block.stop)[:, None], where],
            )
            found = solve(batch, self.alphas, self.least_squares)
            self._store(self.fits.lasso, found.lasso, which, where)
            if self.least_squares:
                self._store(self.fits.least_squares, found.least_squares, which, where)

    @staticmethod
    def _store(whole: Array, found: Array, which: Array, where: Array) -> None:
        if found.shape[2] == whole.shape[2]:
            whole[which] = found
        else:
            whole[which[:, None], :, where] = found.transpose(0, 2, 1)
