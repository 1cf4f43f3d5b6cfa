"""The lasso at given penalties, exactly, by an active-set method.

The solver maintains a set of linearly independent active columns, their signs, and the Cholesky
factor of their Gram matrix. Each round ends with coefficients that are optimal on that set. It
then admits the inactive columns whose gradients exceed their penalties by most. If there are
none, the fit is optimal on all columns.

An *eager* round drops all coefficients of the wrong sign at once, and a *careful* one drops them
one by one. Rounds are eager for as long as the objective falls, and careful from then on. A
careful round always lowers it, so no active set recurs.
"""

from typing import NamedTuple

import numpy as np

from . import cholesky
from .cholesky import Factor
from .compiling import Array, boolean, in_place, integer, kernel
from .signs import Signed, settle
from .sparse import find_support, subtract

ACCURACY = 1e-9  # of an active column's gradient, relative to its penalty
VIOLATION = 1 + 1e-10  # an inactive gradient may be this multiple of its penalty
INDEPENDENT = 1e-9  # a column with a larger relative pivot adds to the active set's span
ROUNDING = 4e-15  # of a gradient, for each unit of the coefficients' absolute sum
SLACK = 50  # times that, by which an active or unpenalised gradient may miss


class Batch(NamedTuple):
    """B lasso problems on p columns.

    `correlations` is (B, p), `grams` (., p, p), and `weights` and `starts` (., p). A first
    dimension that divides B shares each item among consecutive problems.
    """

    grams: Array
    correlations: Array
    weights: Array
    starts: Array


class _Problem(NamedTuple):
    gram: Array
    correlations: Array
    weights: Array


class _State(NamedTuple):
    """The coefficients (`signed.x`) and their gradient; the worst violators, and by how much."""

    signed: Signed
    gradient: Array
    violators: Array
    excess: Array


class _Round(NamedTuple):
    """Twice the objective; the gradient's rounding error; whether it is right where active."""

    objective: float
    rounding: float
    accurate: bool


@kernel
def solve_lasso(batch: Batch, alphas: Array, refit: bool, stop: Array) -> tuple[Array, Array, bool]:
    """Solve each problem along `alphas`, each fit starting from the one before.

    Returns
    -------
    lasso : (B, len(alphas), p)
    least_squares
        The same for least squares on each support, if `refit`; otherwise empty.
    solved : bool
        Whether every fit meets the optimality conditions, to ACCURACY or to rounding.
    """
    count, p = batch.correlations.shape
    lasso = np.zeros((count, len(alphas), p))
    least_squares = np.zeros((count if refit else 0, len(alphas), p))
    signed = Signed(np.zeros(p), np.zeros(p), np.zeros(p), np.ones(p, np.bool_))
    state = _State(signed, np.zeros(p), np.empty(p + 1, np.int64), np.zeros(p + 1))
    factor = cholesky.empty(p)
    start_factor = cholesky.empty(p)
    start_size = integer(0)
    support = np.empty(p + 1, np.int64)
    one_start = len(batch.grams) == len(batch.weights) == len(batch.starts) == 1
    for b in range(count):
        problem = _Problem(
            batch.grams[b * len(batch.grams) // count],
            batch.correlations[b],
            batch.weights[b * len(batch.weights) // count],
        )
        start = batch.starts[b * len(batch.starts) // count]
        if b == 0 or not one_start:
            nonzeros = find_support(start, support)
            _sort_by_size(support[:nonzeros], start)
            start_factor = cholesky.with_room(start_factor, integer(0), nonzeros)
            start_size = _factorise(problem, support[:nonzeros], start_factor)
        size = start_size
        if size > len(factor.R):
            factor = cholesky.with_room(factor, integer(0), size)
        cholesky.copy(start_factor, size, factor)
        _start_from(start, signed, factor, size)
        for k in range(len(alphas)):
            waiting = integer(0)
            while True:
                size, waiting, solved = _minimise(
                    problem, alphas[k], state, factor, size, waiting, stop
                )
                if not waiting:
                    break
                factor = cholesky.with_room(factor, size, waiting)
            if not solved:
                return lasso, least_squares, False
            for i in range(size):
                lasso[b, k, factor.columns[i]] = signed.x[factor.columns[i]]
            if refit:
                cholesky.solve(factor, size, problem.correlations)
                for i in range(size):
                    least_squares[b, k, factor.columns[i]] = factor.work[i]
    return lasso, least_squares, True


@in_place
def _sort_by_size(support: Array, start: Array) -> None:
    """The smallest coefficients are dropped most often, and the factor's last go most cheaply."""
    for i in range(1, len(support)):
        j = support[i]
        while i > 0 and abs(start[support[i - 1]]) < abs(start[j]):
            support[i] = support[i - 1]
            i -= 1
        support[i] = j


@in_place
def _factorise(problem: _Problem, support: Array, factor: Factor) -> int:
    """Put a linearly independent part of a support in the factor; return its size."""
    size = integer(0)
    for j in support:
        allowed = problem.weights[j] < np.inf
        if allowed and cholesky.append(factor, size, problem.gram, j, 0.0) > INDEPENDENT:
            size += 1
    return size


@in_place
def _start_from(start: Array, signed: Signed, factor: Factor, size: int) -> None:
    for j in range(len(start)):
        signed.x[j] = 0.0
    for i in range(size):
        j = factor.columns[i]
        signed.x[j] = start[j]
        signed.sign[j] = np.sign(start[j])


@in_place
def _minimise(
    problem: _Problem,
    alpha: float,
    state: _State,
    factor: Factor,
    size: int,
    waiting: int,
    stop: Array,
) -> tuple[int, int, bool]:
    """Run rounds until no column violates its bound, or the factor lacks room for those that do.

    Returns the new size, the number of violators left `waiting`, and whether the fit is optimal.
    """
    p = len(problem.weights)
    eager = boolean(True)
    objective = np.inf
    for _ in range(1000 + 20 * p):
        size, exchange = _admit(problem, state, waiting, factor, size)
        eager = eager and not exchange
        size = _solve_active(problem, alpha, state.signed, factor, size, eager, exchange)
        outcome = _update_gradient(problem, alpha, state, factor, size)
        most = min(10 + size // 5, p)
        waiting = _find_violators(problem, alpha, state, outcome.rounding, most)
        if stop[0]:
            break
        if waiting == 0 or size + waiting > len(factor.R):
            return size, waiting, outcome.accurate
        eager = eager and outcome.objective < objective
        objective = outcome.objective
    return size, 0, False


@in_place
def _solve_active(
    problem: _Problem,
    alpha: float,
    signed: Signed,
    factor: Factor,
    size: int,
    eager: bool,
    exchange: bool,
) -> int:
    """Make the coefficients optimal on the active set; return its new size."""
    for i in range(size):
        j = factor.columns[i]
        signed.rhs[j] = problem.correlations[j] - alpha * problem.weights[j] * signed.sign[j]
    size = settle(signed, factor, size, eager)
    if exchange and size:  # the newcomer's pivot was a stand-in; compute the true one
        cholesky.append(factor, size - 1, problem.gram, factor.columns[size - 1], 0.0)
        size = settle(signed, factor, size, eager)
    return size


@in_place
def _update_gradient(
    problem: _Problem, alpha: float, state: _State, factor: Factor, size: int
) -> _Round:
    """Compute the gradient afresh, check it on the active columns, and zero it there."""
    signed, gradient = state.signed, state.gradient
    subtract(gradient, problem.correlations, problem.gram, factor.columns[:size], signed.x)
    objective = rounding = error = 0.0
    for i in range(size):
        j = factor.columns[i]
        bound = alpha * problem.weights[j]
        objective -= signed.x[j] * signed.rhs[j]
        rounding += ROUNDING * abs(signed.x[j])
        error = max(error, abs(gradient[j] - bound * signed.sign[j]) - ACCURACY * bound)
        gradient[j] = 0.0
    return _Round(objective, rounding, error <= SLACK * rounding)


@in_place
def _find_violators(problem: _Problem, alpha: float, state: _State, floor: float, most: int) -> int:
    """List, worst first, up to `most` gradients that pass their bounds by over `floor`.

    An unpenalised column's bound of 0 has no margin, so rounding would admit a dependent one.
    """
    violators, excess = state.violators, state.excess
    lenient = alpha * VIOLATION
    unpenalised_floor = SLACK * (floor + ROUNDING)
    count = 0
    for j in range(len(state.gradient)):
        over = abs(state.gradient[j]) - lenient * problem.weights[j]
        if over > floor and (problem.weights[j] > 0 or over > unpenalised_floor):
            i = min(count, most - 1)
            while i > 0 and excess[i - 1] < over:  # an insertion sort
                excess[i] = excess[i - 1]
                violators[i] = violators[i - 1]
                i -= 1
            excess[i] = over
            violators[i] = j
            count = min(count + 1, most)
            if count == most:
                floor = excess[most - 1]
    return count


@in_place
def _admit(
    problem: _Problem, state: _State, count: int, factor: Factor, size: int
) -> tuple[int, bool]:
    """Activate the violators. Returns the new size, and whether this is an exchange.

    A column that depends on the active ones may enter only alone, in exchange for one of them.
    """
    for i in range(count):
        j = state.violators[i]
        state.signed.sign[j] = np.sign(state.gradient[j])
        if cholesky.append(factor, size, problem.gram, j, 0.0) > INDEPENDENT:
            size += 1
        elif i == 0:
            return size + 1, True
    return size, False
