"""Nodewise scores, and the correction that they make to a lasso fit."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..solvers.compiling import Array
from .blocks import block_size, one_blas_thread, run_blocks
from .cross_validation import cross_validate, make_folds
from .design import Columns
from .fitting import fit_lasso
from .row_groups import RowGroups

SAMPLED_NODES = 24
VARIANCE_GROWTH = 1.6  # Zhang and Zhang's 1.25 under-covers when neighbours correlate at 0.9


@dataclass
class Scores:
    """Z, a row for each column: its residual after a lasso on the others, and that penalty."""

    Z: Array
    alpha: float

    def __reduce__(self) -> tuple[type, tuple[Array, float]]:
        return Scores, (self.Z, self.alpha)

    @cached_property
    def squares(self) -> Array:
        """The squares of Z."""
        return self.Z**2


def nodewise_scores(
    columns: Columns,
    alpha: float | None,
    unpenalised: Array,
    *,
    standardize: bool,
    seed: int,
    n_jobs: int | None,
) -> Scores:
    """The scores at a penalty, or at the automatic one for None, scaled so that Z_j'X_j = 1."""
    key = (
        columns.fit_intercept,
        alpha,
        standardize,
        seed if alpha is None else 0,
        unpenalised.tobytes(),
    )
    if key not in columns.scores:
        # The automatic choice serves the variance, so it has no use for the units of X.
        penalty = NodePenalty(columns, standardize or alpha is None, unpenalised)
        if alpha is None:
            with one_blas_thread():
                alpha = _automatic_penalty(columns, penalty, seed)
        Z, nodes = np.zeros((columns.p, columns.n)), np.flatnonzero(~columns.constant_or_copied)
        alphas = np.array([alpha])

        def fill(block: slice) -> None:
            Z[nodes[block]] = _scores(columns, nodes[block], alphas, penalty)[0][:, 0]

        with one_blas_thread():
            _ = columns.use_gram and columns.gram  # once, before the threads need it
        size = block_size(columns.n, columns.p)
        run_blocks(fill, len(nodes), size, n_jobs, "Nodewise regressions")
        columns.scores[key] = Scores(Z, alpha)
    return columns.scores[key]


class NodePenalty:
    """Penalty factors that keep each node, and every redundant copy, out of its regression."""

    def __init__(self, columns: Columns, standardize: bool, unpenalised: Array) -> None:
        self.units = columns.penalty(standardize)
        self.factors = np.where(unpenalised, 0.0, self.units)
        self.factors[columns.original != np.arange(columns.p)] = np.inf

    def of(self, nodes: Array) -> Array:
        """A row of factors for each node."""
        penalty = self.factors * self.units[nodes, None]
        penalty[np.arange(len(nodes)), nodes] = np.inf
        return penalty


def _scores(
    columns: Columns, nodes: Array, alphas: Array, penalty: NodePenalty, start: Array | None = None
) -> tuple[Array, Array]:
    """(nodes, alphas, n) scores, and the coefficients at the last penalty."""
    Y = columns.matrix[nodes]
    targets = columns.gram[nodes] if columns.use_gram else None
    coefs = fit_lasso(columns, Y, alphas, penalty.of(nodes), start, targets=targets)[0]
    Z = columns.residuals(Y, coefs.reshape(-1, columns.p)).reshape(len(nodes), len(alphas), -1)
    products = Z @ Y[:, :, None]
    Z /= np.where(products > 1e-14 * columns.n, products, np.inf)  # unpenalised columns may fit Y
    return Z, coefs[:, -1].copy()


def _automatic_penalty(columns: Columns, penalty: NodePenalty, seed: int) -> float:
    """Cross-validate on a sample of nodes, then trade more variance for less bias."""
    nodes = np.random.default_rng(seed).permutation(np.flatnonzero(~columns.constant_or_copied))
    nodes = nodes[:SAMPLED_NODES]
    if not len(nodes):
        return 1.0
    Y = columns.matrix[nodes]
    folds = make_folds(min(5, columns.n), columns, Y[0], seed)
    alpha = cross_validate(columns, Y, penalty.of(nodes), True, folds)[0].choose("cv")
    limit, start = None, None
    for trial in alpha * 0.9 ** np.arange(21):  # at most to an eighth: the variance may level off
        Z, start = _scores(columns, nodes, np.array([trial]), penalty, start)
        variance = np.sum(Z**2)
        limit = limit or VARIANCE_GROWTH * variance
        if variance >= limit:
            break
    return float(trial)


def degrees_of_freedom(columns: Columns, coefs: Array) -> Array:
    """n - s - 1 for each fit, or n - s without an intercept."""
    return columns.n - np.count_nonzero(coefs, axis=-1) - columns.fit_intercept


def debias(
    columns: Columns, scores: Scores, coefs: Array, errors: Array, robust: bool,
    counts: Array | None = None, groups: RowGroups | None = None,
) -> tuple[Array, Array]:  # fmt: skip
    """Corrections to lasso fits, and standard errors, each (B, p), from the fits' residuals.

    `counts` says how often each row occurs, if not once; the caller then divides both results
    by Z_j'X_j on those rows.
    """
    df = np.maximum(degrees_of_freedom(columns, coefs), 1)[:, None]
    weighted = errors if counts is None else errors * counts
    correction = weighted @ scores.Z.T
    if groups:
        squares = np.zeros_like(correction)
        for rows in groups.rows():
            Z = scores.Z[:, rows].T
            squares += (weighted[:, rows] @ Z) * (errors[:, rows] @ Z)
        inflation = groups.count / (groups.count - 1) * (columns.n - 1) / df
        variance = (squares - correction**2 / groups.count) * inflation
    elif robust:
        variance = ((weighted * errors) @ scores.squares.T - correction**2 / columns.n) * (
            columns.n / df
        )
    else:
        norms = scores.squares.sum(axis=1) if counts is None else counts @ scores.squares.T
        variance = np.sum(weighted * errors, axis=1, keepdims=True) / df * norms
    return correction, np.sqrt(np.maximum(variance, 0))
