"""Test that a group of coefficients is zero, by scores that ignore the rest of the group.

Near-copies leave one another nothing to be tested on. Here each is adjusted for the columns
outside the group only. Two tests are combined: the largest t-statistic, which finds one effect
among many columns, and a Wald test, which finds many small effects and contrasts.
"""

from collections.abc import Callable

import numpy as np
from scipy import special

from ...fitting.columns import Columns
from ...fitting.span import Span
from ...fitting.threads import block_size, blocks
from ...solvers.compiling import Array
from ..multipliers import exceedance, shortened
from .hybrid import Adjustment
from .linear_estimates import LinearEstimates
from .noise import Noise, normal_scores, two_sided, unit_rows

NEGLIGIBLE = 1e-7  # a direction this short, in standard deviations, is no part of the group
WALD_SHARE = 0.25  # with hybrid scores, the most columns for a Wald test, over the residual df


def group_pvalue(
    columns: Columns, estimates: LinearEstimates, group: Array, draws: int, seed: int
) -> float:
    """The p-value; NaN if the columns outside the group determine all of it."""
    outside = Span(columns, np.setdiff1d(_model_around(estimates, group), group))
    rests = outside.residuals(columns.take(np.intersect1d(group, estimates.candidates)))
    rests = rests[np.linalg.norm(rests, axis=1) > NEGLIGIBLE * np.sqrt(columns.n)]
    noise, y = estimates.noise, estimates.y
    scores_for = _scorer(estimates, outside, group)
    scores = scores_for(rests) if len(rests) else rests
    if not scores.any():
        return np.nan
    largest_t = _largest_t(noise, scores, y, draws, seed)
    wald_is_safe = estimates.least_squares or len(rests) <= WALD_SHARE * noise.df
    if len(rests) == 1 or not wald_is_safe:
        return min(1.0, largest_t)
    wald = _wald(noise, scores_for(_uncorrelated(rests)), y)
    return min(1.0, 2 * min(largest_t, wald))  # Bonferroni's bound


def _scorer(estimates: LinearEstimates, outside: Span, group: Array) -> Callable[[Array], Array]:
    """How what the outside leaves of the group becomes scores. For least squares, it is them."""
    if estimates.least_squares:
        return lambda rests: rests
    others = np.setdiff1d(estimates.candidates, group)
    adjustment = Adjustment(outside, others, estimates.y / np.sqrt(estimates.noise.variance))
    selected = bool(np.isin(group, estimates.model).any())
    return lambda rests: adjustment.scores_of_group(rests, selected)


def _model_around(estimates: LinearEstimates, group: Array) -> Array:
    """The model, with every dependent set that reaches into the group."""
    touched = [members for members in estimates.dependent if np.isin(members, group).any()]
    return np.concatenate([estimates.model, *touched])


def _uncorrelated(rows: Array) -> Array:
    """The rows nearest to these that weigh every direction of their span equally.

    A rare dummy stays close to itself, and so keeps its few degrees of freedom.
    """
    left, singular, right = np.linalg.svd(unit_rows(rows), full_matrices=False)
    kept = singular > NEGLIGIBLE
    return left[:, kept] @ right[kept] * np.sqrt(rows.shape[1])


def _pvalues(noise: Noise, Z: Array, y: Array) -> Array:
    spread = noise.spread(Z)
    return two_sided(Z @ y / spread.stderr, spread.df)


def _largest_t(noise: Noise, Z: Array, y: Array, draws: int, seed: int) -> float:
    smallest = float(np.nanmin(_pvalues(noise, Z, y)))
    loadings = shortened(noise.loadings(Z))
    rng = np.random.default_rng(seed)
    maxima = np.empty(draws)
    for block in blocks(draws, block_size(*loadings.shape)):
        multipliers = rng.standard_normal((block.stop - block.start, loadings.shape[1]))
        maxima[block] = abs(multipliers @ loadings.T).max(axis=1)
    simulated = float(exceedance(maxima, normal_scores(np.array(smallest))))
    # The true value lies between these bounds, which also reach below 1 / draws.
    return float(np.clip(simulated, smallest, len(Z) * smallest))


def _wald(noise: Noise, Z: Array, y: Array) -> float:
    """Refer the sum of squared normal scores to the chi-square law with its mean and variance.

    Inverting a robust covariance matrix, as the usual Wald test does, rejects far too often when
    the group is large or holds rare dummies.
    """
    Z = Z[Z.any(axis=1)]
    if not len(Z):
        return 1.0
    total = np.sum(normal_scores(_pvalues(noise, Z, y)) ** 2)
    # The scores' correlations if the errors have one variance, and as the residuals show them.
    spread = max(np.sum((rows @ rows.T) ** 2) for rows in map(unit_rows, (Z, noise.terms(Z))))
    return float(special.fdtrc(len(Z) ** 2 / spread, noise.most_df, total / len(Z)))
