"""Compare absolute effects pair by pair.

|a| exceeds |b| exactly when a - b and a + b have one sign. Joint intervals for all those sums and
differences separate more pairs than joint intervals for the effects themselves.
"""

import numpy as np
from scipy import special

from ...solvers.compiling import Array
from ..multipliers import critical_value
from .linear_estimates import LinearEstimates

MOST_COLUMNS = 60
MOST_CELLS = 5e7  # in the scores of all the contrasts


def are_affordable(estimates: LinearEstimates) -> bool:
    """Whether there are few enough pairs."""
    p, n = estimates.Z.shape
    return p <= MOST_COLUMNS and p * p * n <= MOST_CELLS


def surely_above(estimates: LinearEstimates, draws: Array, size: float) -> Array:
    """(p, p): whether the row's absolute effect exceeds the column's, with a joint error `size`.

    `draws` holds the estimates' standardised errors.
    """
    Z, noise = estimates.Z, estimates.noise
    above = np.zeros((len(Z), len(Z)), bool)
    known = np.flatnonzero(~np.isnan(estimates.spread.stderr))
    if len(known) < 2:
        return above
    first, second = known[np.array(np.triu_indices(len(known), 1))]
    unit = np.eye(len(Z))
    contrasts = np.vstack([unit[first] - unit[second], unit[first] + unit[second]])

    terms = noise.terms(Z) if noise.groups else Z  # as for the draws
    errors = np.nan_to_num(draws) * np.linalg.norm(terms, axis=1) @ contrasts.T
    variances = np.sum(contrasts @ (terms @ terms.T) * contrasts, axis=1)
    maxima = np.max(abs(errors) / np.sqrt(np.maximum(variances, np.finfo(float).tiny)), axis=1)
    tail = min(size / 2, special.ndtr(-critical_value(maxima, size)))

    spread = noise.spread(contrasts @ Z)
    values = contrasts @ estimates.coef
    is_clear = special.stdtr(spread.df, -abs(values) / spread.stderr) < tail
    difference, total = np.split(np.sign(values) * is_clear, 2)
    above[first, second] = difference * total > 0
    above[second, first] = difference * total < 0
    return above
