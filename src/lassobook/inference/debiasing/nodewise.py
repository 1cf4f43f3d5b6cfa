"""Nodewise scores: what a lasso on the other columns leaves of each column, or node."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...fitting.columns import Columns
from ...fitting.cross_validation import cross_validate
from ...fitting.duplicates import copies_among
from ...fitting.folds import make_folds
from ...fitting.lasso import fit_at
from ...fitting.problems import Problems
from ...fitting.threads import block_size, run_blocks
from ...solvers.compiling import Array
from ..fit import Fit

SAMPLED_NODES = 24
FOLDS = 5
LARGE = 200_000  # entries of Z
VARIANCE_GROWTH = 1.6  # Zhang and Zhang's 1.25 under-covers when neighbours correlate at 0.9
LOWERINGS = 0.9 ** np.arange(21)  # at most to an eighth: the variance may level off


@dataclass
class Scores:
    """Z, with a row for each column that is scaled so that Z_j'X_j = 1; and the nodewise alpha."""

    Z: Array
    alpha: float

    def __reduce__(self) -> tuple[type, tuple[Array, float]]:
        """Travel without the squares and the rounded copy."""
        return Scores, (self.Z, self.alpha)

    @cached_property
    def squares(self) -> Array:
        """The squares of Z."""
        return self.Z**2

    @cached_property
    def rounded(self) -> Scores:
        """In single precision, where that halves the cost of a bootstrap."""
        return Scores(self.Z.astype(np.float32) if self.Z.size > LARGE else self.Z, self.alpha)


class _Recipe(NamedTuple):
    """All that the scores depend on, besides X."""

    fit_intercept: bool
    alpha: float | None
    standardize: bool
    seed: int
    unpenalised: bytes


def nodewise_scores(fit: Fit, alpha: float | None, seed: int) -> Scores:
    """The scores at a nodewise alpha, or at the automatic one for None."""
    columns, known = fit.data.columns, fit.data.known_scores
    unpenalised = fit.weights.values == 0
    recipe = _Recipe(
        fit_intercept=columns.fit_intercept,
        alpha=alpha,
        # The automatic choice serves the variance, so it has no use for the units of X.
        standardize=fit.weights.standardize or alpha is None,
        seed=seed if alpha is None else 0,
        unpenalised=unpenalised.tobytes(),
    )
    if recipe not in known:
        units = fit.data.weights(None, recipe.standardize).values
        regressions = _Regressions(columns, units, unpenalised)
        alpha = regressions.automatic_alpha(seed) if alpha is None else alpha
        known[recipe] = Scores(regressions.all_scores(alpha, fit.n_jobs), alpha)
    return known[recipe]


class _Regressions:
    """Each node's lasso on the others. `units` are the columns' weights before any is set aside."""

    def __init__(self, columns: Columns, units: Array, unpenalised: Array) -> None:
        copies = copies_among(columns)
        self.columns = columns
        self.units = units
        self.nodes = np.flatnonzero(copies.alone)
        self.weights = np.where(unpenalised, 0.0, units)
        self.weights[copies.original != np.arange(columns.p)] = np.inf

    def all_scores(self, alpha: float, n_jobs: int | None) -> Array:
        """Z. It is zero for a constant or copied column."""
        n, p = self.columns.n, self.columns.p
        Z = np.zeros((p, n))

        def fill(block: slice) -> None:
            problems = self._problems(self.nodes[block])
            Z[self.nodes[block]] = _scores(problems, fit_at(problems, alpha).lasso)

        run_blocks(fill, len(self.nodes), block_size(n, p), n_jobs, "Nodewise regressions")
        return Z

    def automatic_alpha(self, seed: int) -> float:
        """Cross-validate on a sample of nodes, then trade more variance for less bias."""
        columns = self.columns
        sample = np.random.default_rng(seed).permutation(self.nodes)[:SAMPLED_NODES]
        if not len(sample):
            return 1.0
        problems = self._problems(sample)
        folds = make_folds(min(FOLDS, columns.n), columns, problems.Y[0], seed)
        curves = cross_validate(columns, problems.Y, problems.weights, folds, standardize=True)
        limit = coefs = None
        for alpha in curves.lasso.choose("cv") * LOWERINGS:
            coefs = fit_at(problems, alpha, start=coefs).lasso
            variance = np.sum(_scores(problems, coefs) ** 2)
            limit = limit or VARIANCE_GROWTH * variance
            if variance >= limit:
                break
        return float(alpha)

    def _problems(self, nodes: Array) -> Problems:
        columns = self.columns
        weights = self.weights * self.units[nodes, None]
        weights[np.arange(len(nodes)), nodes] = np.inf
        correlations = columns.gram()[nodes] if columns.use_gram else None
        return Problems(columns, columns.matrix[nodes], weights, correlations=correlations)


def _scores(problems: Problems, coefs: Array) -> Array:
    """Scaled residuals; or zeros, where unpenalised columns fit the node exactly."""
    Z = problems.columns.residuals(problems.Y, coefs)
    products = np.vecdot(Z, problems.Y)[:, None]
    Z /= np.where(products > 1e-14 * problems.columns.n, products, np.inf)
    return Z
