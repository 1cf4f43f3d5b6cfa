"""Check fits against the optimality conditions."""

import numpy as np

from .compiling import Array, in_place, kernel
from .homotopy import Knots
from .penalties import PathProblem, concavity, piece_of
from .sparse import find_support, subtract


@kernel
def exact_knots(problem: PathProblem, knots: Knots, largest: float, gram_error: float) -> int:
    """How many knots in a row meet the conditions, given the `largest` gradient at b = 0.

    The path updates its gradients; here they are computed afresh, and charged for rounding.
    """
    count, p = knots.coefs.shape
    gradient = np.zeros(p)
    support = np.empty(p + 1, np.int64)
    for k in range(1, count):
        alpha, coef = knots.alphas[k], knots.coefs[k]
        rounding = 0.0
        for j in range(p):
            if not knots.coefs[k - 1, j] * coef[j] >= 0:  # NaN, or a change of sign between knots
                return k
            rounding += gram_error * abs(coef[j])
        size = find_support(coef, support)
        subtract(gradient, problem.correlations, problem.gram, support[:size], coef)
        if not _is_optimal(problem, alpha, coef, gradient, rounding, largest):
            return k
    return count


@in_place
def _is_optimal(
    problem: PathProblem,
    alpha: float,
    coef: Array,
    gradient: Array,
    rounding: float,
    largest: float,
) -> bool:
    """A column may miss by 1e-6 of its own bound, held between 1e-12 and 1e-9 of `largest`.

    A knot at 0 has no bound to go by, and gets the latter.
    """
    for j in range(len(coef)):
        if problem.weights[j] == np.inf:
            continue
        bound = alpha * problem.weights[j]
        breach = abs(gradient[j]) - bound
        if coef[j] != 0:
            piece = piece_of(problem, j, coef[j], alpha)
            level = problem.pieces.level[piece] * bound
            derivative = level - concavity(problem, j, piece) * abs(coef[j])
            breach = abs(gradient[j] - derivative * np.sign(coef[j]))
        allowed = 1e-9 * largest
        if alpha > 0:
            allowed = min(max(1e-6 * bound, 1e-12 * largest), allowed)
        if not breach + rounding <= allowed + 1e-12 * bound:
            return False
    return True


@kernel
def worst_ratios(gradients: Array, alphas: Array, weights: Array) -> Array:
    """For each problem and column, the largest |gradient| / (alpha * weight) over the alphas.

    `weights` has a row for each problem, or one for all.
    """
    count, steps, p = gradients.shape
    worst = np.zeros((count, p))
    for b in range(count):
        for k in range(steps):
            inverse = 1.0 / alphas[k]
            for j in range(p):
                worst[b, j] = max(worst[b, j], abs(gradients[b, k, j]) * inverse)
        own_weights = weights[b * len(weights) // count]
        for j in range(p):
            worst[b, j] /= own_weights[j]
    return worst
