"""Scores for data with too few rows for least squares.

A score z estimates a coefficient by z'y, and its bias is the sum of z'X_k beta_k over the other
columns. Three things keep that small, each against another kind of column:

- z is exactly orthogonal to the *support*, the columns that visibly matter;
- and to its own column's *rivals*, which resemble that column enough to hide an effect behind it;
- it starts as the residual of a ridge regression, which damps what many small effects share.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import linalg

from ...fitting.span import Span
from ...fitting.threads import block_size, run_blocks
from ...solvers.compiling import Array
from ...solvers.rivals import VANISHED, first_threats, remove_rivals
from .noise import unit_rows

# A rival could move an estimate by more than this many standard errors. A column outside the
# support is rarely a finding, so caution there lengthens its interval and costs little power.
THREAT_TO_SUPPORT = 3.5
THREAT_TO_OTHERS = 1.5
SHORTLIST = 50  # a column's rivals come from this many of its largest threats
MOST_RIVALS = 25
# Projection can leave a score pointing away from what is left of its column, as on spectra. It
# then measures other columns' effects, so below this cosine it gives way to the column itself.
LEAST_ALIGNMENT = 0.5


class Tested(NamedTuple):
    """The columns that are to get scores, a row each.

    Attributes
    ----------
    start
        The scores that they start from.
    own
        For a member of the support, the unit direction that only it adds; otherwise zero. That
        direction is put back into everything that the column is compared with.
    selected
        Whether the column, or the group that it stands for, was selected.
    """

    columns: Array
    start: Array
    own: Array
    selected: Array


class Adjustment:
    """Turns columns into scores, given a support and the columns that may be rivals.

    Parameters
    ----------
    support : Span
    candidates : array of column numbers
        In increasing order. The support is among them.
    y : array of shape (n,)
        In units of sigma.

    Attributes
    ----------
    rests, sizes, products
        What the support leaves of each candidate; its sum of squares; and its product with y.
    """

    def __init__(self, support: Span, candidates: Array, y: Array) -> None:
        self.support = support
        self.given_y = y
        self.y = support.residuals(y)
        self.candidates = support.columns.take(candidates)
        self.rests = support.residuals(self.candidates)
        self.sizes = np.einsum("ki,ki->k", self.rests, self.rests)
        self.products = self.rests @ y
        self.numbers = candidates
        self.most_rivals = min(MOST_RIVALS, (len(y) - support.dimension) // 2)

    def ridge_residuals(self, columns: Array) -> Array:
        """What a ridge regression on the candidates leaves of each row of `columns`.

        Its penalty is the number of candidates, as if all their effects together were as large
        as the noise. Leaving a column out of its own regression would only rescale the result.
        """
        count, n = self.candidates.shape
        if count >= n:
            return linalg.cho_solve(self._ridge_factor, columns.T, check_finite=False).T
        fitted = linalg.cho_solve(self._ridge_factor, self.candidates @ columns.T / max(count, 1))
        return columns - fitted.T @ self.candidates

    @cached_property
    def _ridge_factor(self) -> tuple[Array, bool]:
        count, n = self.candidates.shape
        narrow = self.candidates.T if count >= n else self.candidates
        return linalg.cho_factor(narrow @ narrow.T / max(count, 1) + np.eye(len(narrow)))

    def scores_of_candidates(self, start: Array, n_jobs: int | None) -> Array:
        """A score for each candidate. A member of the support is not adjusted for itself."""
        own = np.zeros_like(self.candidates)
        members = np.searchsorted(self.numbers, self.support.kept)
        own[members] = unit_rows(self.support.pseudo_inverse)
        tested = Tested(self.candidates, start, own, np.isin(self.numbers, self.support.kept))
        return self._scores(tested, n_jobs)

    def scores_of_group(self, columns: Array, selected: bool) -> Array:
        """A score for each row of `columns`, none of which is a candidate."""
        start = self.ridge_residuals(columns)
        everywhere = np.full(len(columns), selected)
        return self._scores(Tested(columns, start, np.zeros_like(columns), everywhere), None)

    def _scores(self, tested: Tested, n_jobs: int | None) -> Array:
        """Scores with z'x = 1; or zero, for a column that the support determines."""
        scores = np.empty(tested.columns.shape)

        def fill(block: slice) -> None:
            own = tested.own[block]
            columns = self._rest(tested.columns[block], own)
            scores[block] = self._rest(tested.start[block], own)
            limits = np.where(tested.selected[block], THREAT_TO_SUPPORT, THREAT_TO_OTHERS)
            covariances = columns @ self.rests.T
            for k, score in enumerate(scores[block]):
                self._finish(score, columns[k], own[k], covariances[k], limits[k])

        size = block_size(len(self.y), len(self.candidates))
        run_blocks(fill, len(scores), size, n_jobs, "Scores")
        return scores

    def _finish(
        self, score: Array, column: Array, own: Array, covariances: Array, limit: float
    ) -> None:
        """Take a column's rivals out of its score, and scale the score, in place."""
        n = len(column)
        size = float(column @ column)
        if size <= VANISHED * n:
            score[:] = 0
            return
        sizes, products, y = self.sizes, self.products, self.y
        loads = None
        if own.any():  # put the column's own direction back into the candidates and y
            loads = self.candidates @ own
            y_load = own @ self.given_y
            covariances = covariances + loads * (own @ column)
            sizes = sizes + loads**2
            products = products + loads * y_load
            y = y + y_load * own
        threats = first_threats(covariances, size, sizes, float(column @ y), products, n)
        if threats.max(initial=0) > limit:
            near = np.argpartition(threats, -min(SHORTLIST, len(threats)))[-SHORTLIST:]
            rivals = self.rests[near]
            if loads is not None:
                rivals += np.outer(loads[near], own)
            remove_rivals(score, column, rivals, y.copy(), limit, self.most_rivals)
        if score @ column < LEAST_ALIGNMENT * np.sqrt((score @ score) * (column @ column)):
            score[:] = column
        score /= score @ column

    def _rest(self, rows: Array, own: Array) -> Array:
        """What the support leaves of each row, but for that row's own direction."""
        rest = self.support.residuals(rows) + own * np.sum(rows * own, axis=1, keepdims=True)
        return np.ascontiguousarray(rest)
