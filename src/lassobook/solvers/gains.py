"""What an entry on the path adds to c'b, the inner product of the response and the fit."""

import numpy as np

from .compiling import Array, helper, in_place, integer, kernel
from .homotopy import COMPLETE, NO_LIMIT, TRUNCATED, Knots, first_knots, follow_path
from .optimality import exact_knots
from .penalties import PathProblem
from .sparse import dot


@kernel
def entry_gains(problem: PathProblem, knots: Knots, stop: Array) -> tuple[Array, Array]:
    """For each knot at which columns enter, what they add by the next change of the active set.

    Returns
    -------
    gains : (K,)
        c'(b - a), where b is the path at that change and a is the fit there without the newcomers.
        NaN at other knots, and where either fit is not reached.
    turns : (K,)
        The squared G-norm of the change in direction. NaN at other knots.
    """
    count, p = knots.coefs.shape
    gains = np.full(count, np.nan)
    turns = np.full(count, np.nan)
    earlier = np.empty(p, np.int64)
    for k in range(count - 1):
        ahead = k + 1
        while ahead < count and not knots.changes[ahead]:
            ahead += 1
        if ahead == count or stop[0]:
            break
        size, enters, turn = _split_columns(problem, knots, k, earlier)
        if not enters:
            continue
        end = knots.alphas[ahead]
        runs_on, without = _extrapolate(problem, knots, k, earlier[:size], end)
        if not runs_on:
            without = _follow_without_newcomers(problem, knots, k, earlier[:size], end, stop)
        gains[k] = dot(problem.correlations, knots.coefs[ahead]) - without
        turns[k] = turn
    return gains, turns


@kernel
def first_gains(batch: PathProblem) -> Array:
    """c'b at the end of the first step, for problems that are stacked along a first axis."""
    count, p = batch.correlations.shape
    gains = np.zeros(count)
    start = np.zeros(p)
    never_stop = np.zeros(1, np.bool_)
    for b in range(count):
        correlations, weights = batch.correlations[b], batch.weights[b]
        problem = PathProblem(
            batch.gram[b], correlations, weights, batch.concavities[b], batch.pieces
        )
        knots, _ = follow_path(problem, start, _first_knot(problem), 0.0, integer(1), never_stop)
        gains[b] = dot(correlations, knots.coefs[-1])
    return gains


@kernel
def leading_gains(batch: PathProblem, count: int, gram_error: float) -> Array:
    """The gains of the first `count` entries, for each row of the batch's `correlations`.

    The weights are 1 or infinite. A gain is NaN if the path ends, or loses its accuracy, too soon.
    """
    gains = np.full((len(batch.correlations), count), np.nan)
    start = np.zeros(len(batch.weights))
    never_stop = np.zeros(1, np.bool_)
    for b, correlations in enumerate(batch.correlations):
        problem = PathProblem(
            batch.gram, correlations, batch.weights, batch.concavities, batch.pieces
        )
        first = _first_knot(problem)
        steps, found, status = count, 0, TRUNCATED
        while found < count and status == TRUNCATED:  # a step that drops a column has no gain
            knots, status = follow_path(problem, start, first, 0.0, steps, never_stop)
            exact = first_knots(knots, exact_knots(problem, knots, first, gram_error))
            at_knots, turns = entry_gains(problem, exact, never_stop)
            found = 0
            for k in range(len(turns)):
                if found < count and not np.isnan(turns[k]):
                    gains[b, found] = at_knots[k]
                    found += 1
            steps *= 2
    return gains


@in_place
def _first_knot(problem: PathProblem) -> float:
    first = 0.0
    for j in range(len(problem.weights)):
        first = max(first, abs(problem.correlations[j]) / problem.weights[j])
    return first


@in_place
def _split_columns(
    problem: PathProblem, knots: Knots, k: int, earlier: Array
) -> tuple[int, bool, float]:
    """List the columns active before knot k. Returns how many, whether any enters, and the turn."""
    coefs, directions = knots.coefs, knots.directions
    size = 0
    enters = False
    turn = 0.0
    for j in range(len(earlier)):
        if k > 0 and (coefs[k, j] != 0 or coefs[k - 1, j] != 0):
            earlier[size] = j
            size += 1
        elif directions[k, j] != 0:
            enters = True
            for t in range(len(earlier)):
                previous = directions[k - 1, t] if k > 0 else 0.0
                turn += directions[k, j] * problem.gram[j, t] * (directions[k, t] - previous)
    return size, enters, turn


@in_place
def _extrapolate(
    problem: PathProblem, knots: Knots, k: int, earlier: Array, end: float
) -> tuple[bool, float]:
    """Run the segment before knot k on to `end`. Returns whether that is a solution, and c'b."""
    runs_on = len(earlier) == 0 or len(problem.pieces.edge) == 1
    total = 0.0
    for j in earlier:
        coef = knots.coefs[k, j] + (knots.alphas[k] - end) * knots.directions[k - 1, j]
        runs_on &= coef * knots.coefs[k, j] > 0
        total += problem.correlations[j] * coef
    return runs_on, total


@helper
def _follow_without_newcomers(
    problem: PathProblem, knots: Knots, k: int, earlier: Array, end: float, stop: Array
) -> float:
    """c'b at `end`, on the path of the `earlier` columns alone; NaN if it ends too soon."""
    size = len(earlier)
    small = PathProblem(
        np.empty((size, size)), np.empty(size), np.empty(size), np.empty(size), problem.pieces
    )
    start = np.empty(size)
    for i in range(size):
        j = earlier[i]
        start[i] = knots.coefs[k, j]
        small.correlations[i] = problem.correlations[j]
        small.weights[i] = problem.weights[j]
        small.concavities[i] = problem.concavities[j]
        for t in range(size):
            small.gram[i, t] = problem.gram[j, earlier[t]]
    path, status = follow_path(small, start, knots.alphas[k], end, integer(NO_LIMIT), stop)
    return dot(small.correlations, path.coefs[-1]) if status == COMPLETE else np.nan
