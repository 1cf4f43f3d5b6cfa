"""A solution path, followed on a working set of columns that provably contains it."""

from typing import NamedTuple

import numpy as np

from ..checks import check_size
from ..solvers.compiling import Array, interruptible
from ..solvers.gains import entry_gains
from ..solvers.homotopy import IMPRECISE, NO_LIMIT, TRUNCATED, Knots, follow_path
from ..solvers.optimality import exact_knots, worst_ratios
from ..solvers.penalties import PathProblem, Pieces
from . import working_sets
from .columns import Columns
from .threads import blocks
from .unpenalised import project_out

MOST_WORKING = 0.5  # a working set with a larger share of the columns takes them all
KNOTS_AT_ONCE = 64  # in the check of the other columns
LONG = 1e8  # a path of more operations than this heeds Ctrl-C


class Entries(NamedTuple):
    """The knots at which columns enter, and what `entry_gains` says of each."""

    knots: Array
    gains: Array
    turns: Array


class Homotopy:
    """The path of y on the columns, from the empty model down.

    Parameters
    ----------
    standardize : bool
        Whether a non-convex penalty is defined on the standardised columns, or on the raw ones.

    Attributes
    ----------
    projected : Projected
        The problem that is followed: what the unpenalised columns leave of the given one.
    concavities : array of shape (p,)
    used : array of column numbers
        The working set.
    problem, knots, status
        The kernel's argument and results, on the working set.
    """

    def __init__(
        self,
        columns: Columns,
        y: Array,
        weights: Array,
        *,
        pieces: Pieces,
        standardize: bool,
        max_steps: int | None,
    ) -> None:
        self.y = y
        self.weights = weights
        self.columns = columns
        self.projected = projected = project_out(columns, y, weights)
        self.pieces = pieces
        self.is_lasso = len(pieces.edge) == 1
        self.concavities = np.ones(columns.p)
        if not self.is_lasso:
            self.concavities /= (projected.shrinkage * (1 if standardize else columns.scale)) ** 2
        self._max_steps = NO_LIMIT if max_steps is None else max_steps
        self._length = min(columns.n, columns.p, max_steps or columns.n)  # about, in knots
        check_size(2.0 * self._length * columns.p, "The path", "lower max_steps")

        self._correlations = projected.columns.correlate(projected.y)
        sizes = abs(self._correlations)
        ratios = sizes / projected.weights
        self._largest = float(sizes[projected.weights < np.inf].max(initial=0))
        self._first_alpha = float(ratios.max()) if self._largest > 1e-15 else 0.0
        self._widen_until_exact(ratios)

    def entries(self) -> Entries:
        """What each entry on the path gains."""
        gains, turns = interruptible(entry_gains, self.problem, self.knots, long=self._long)
        entered = np.flatnonzero(~np.isnan(turns))
        return Entries(entered, gains[entered], turns[entered])

    def first_drop(self) -> int:
        """The first knot at which a column leaves, or the number of knots."""
        coefs = self.knots.coefs
        dropped = ((coefs[:-1] != 0) & (coefs[1:] == 0)).any(axis=1)
        return int(dropped.argmax()) + 1 if dropped.any() else len(coefs)

    def coefs(self) -> tuple[Array, Array]:
        """The given columns that can be non-zero, and their coefficients at the knots."""
        span = self.projected.span
        if span is None:
            return self.used, self.knots.coefs
        coefs = self.knots.coefs / self.projected.shrinkage[self.used]
        inverse = span.pseudo_inverse  # the unpenalised columns fit what the others leave
        unpenalised = inverse @ self.y - coefs @ (self.columns.take(self.used) @ inverse.T)
        others = ~np.isin(self.used, span.kept)
        return np.append(self.used[others], span.kept), np.hstack([coefs[:, others], unpenalised])

    def _widen_until_exact(self, ratios: Array) -> None:
        columns = self.projected.columns
        size = 32 + 3 * self._length
        while size <= MOST_WORKING * columns.p:
            used = working_sets.most_promising(ratios, size)
            taken = None if columns.use_gram and columns.workload.reused else columns.take(used)
            gram = columns.gram_of(used) if taken is None else taken @ taken.T / columns.n
            self._follow(used, gram)
            if self._first_alpha == 0:
                return
            ratios = self._ratios(taken)
            objecting = int(working_sets.objections(ratios))
            if not objecting:
                return
            ratios[used] = np.inf
            size = working_sets.next_size(size, kept=size, objecting=objecting)
        self._follow(np.arange(columns.p), columns.gram())

    def _follow(self, used: Array, gram: Array) -> None:
        """Follow the path on these columns, until rounding error takes over."""
        self.used = used
        self.problem = problem = PathProblem(
            gram,
            self._correlations[used],
            self.projected.weights[used],
            self.concavities[used],
            self.pieces,
        )
        self._long = len(used) * self._length**2 > LONG
        start = np.zeros(len(used))
        self.knots, self.status = interruptible(
            follow_path, problem, start, self._first_alpha, 0.0, self._max_steps, long=self._long
        )
        count = exact_knots(problem, self.knots, self._largest, self.projected.columns.gram_error())
        if count < len(self.knots.alphas):
            self.knots = Knots._make(field[:count] for field in self.knots)
            self.status = IMPRECISE

    def _ratios(self, taken: Array | None) -> Array:
        """Each other column's worst ratio along the path. Gradients are linear between knots."""
        alphas, coefs = self._points_to_check()
        if self.status == TRUNCATED:  # the last knot objects most often, and is quick to check
            last = len(self.knots.alphas) - 2
            ratios = self._ratios_at(alphas[last : last + 1], coefs[last : last + 1], taken)
            if working_sets.objections(ratios):
                return ratios
        ratios = np.zeros(self.columns.p)
        for block in blocks(len(alphas), KNOTS_AT_ONCE):
            ratios = np.maximum(ratios, self._ratios_at(alphas[block], coefs[block], taken))
        return ratios

    def _points_to_check(self) -> tuple[Array, Array]:
        """The knots after the first; and the spacing test's look past the lasso's first drop."""
        knots = self.knots
        alphas, coefs = knots.alphas[1:], knots.coefs[1:]
        k = self.first_drop() - 1
        if self.is_lasso and k < len(alphas):
            beyond = (
                knots.coefs[k] + (knots.alphas[k] - knots.next_entries[k]) * knots.directions[k]
            )
            alphas = np.append(alphas, knots.next_entries[k])
            coefs = np.vstack([coefs, beyond])
        weights = np.sort(self.projected.weights[self.projected.weights < np.inf])
        typical_weight = weights[len(weights) // 2]
        least_alpha = 1e-10 * self._largest / typical_weight  # at 0, rounding error would object
        return np.maximum(alphas, least_alpha), coefs

    def _ratios_at(self, alphas: Array, coefs: Array, taken: Array | None) -> Array:
        """`taken` holds the working set's columns, unless the whole Gram matrix serves."""
        projected = self.projected
        if taken is None:
            moved = coefs.any(axis=0)
            fitted = coefs[:, moved] @ projected.columns.gram()[self.used[moved]]
            gradients = self._correlations - fitted
        else:
            gradients = projected.columns.correlate(projected.y - coefs @ taken)
        ratios = worst_ratios(gradients[None], alphas, projected.weights[None])[0]
        ratios[self.used] = 0
        return ratios
