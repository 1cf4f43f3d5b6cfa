"""The whole solution path, exactly, from knot to knot.

Between knots the solution is linear in alpha. The homotopy maintains the coefficients and the
gradient; each active column's sign and piece of the penalty; and the Cholesky factor of the
objective's Hessian on the active columns. At a knot it

1. finds the direction. Where several columns are at their bounds, that is a non-negative
   least-squares problem over them;
2. finds the next knot: an entry, a drop, or a coefficient's change of piece;
3. moves there, and updates the factor.

A pivot that is not positive means that the problem is no longer locally convex.
"""

from typing import NamedTuple

import numpy as np

from . import cholesky
from .cholesky import Factor
from .compiling import Array, boolean, helper, in_place, integer, kernel
from .penalties import PathProblem, concavity, piece_of
from .signs import Signed, settle
from .sparse import find_support, subtract

TIE = 1e-11  # gradients this close, relative to the largest at b = 0, are tied
SAME_KNOT = 1 - 1e-13  # an event above this multiple of alpha happens at alpha
MOTIONLESS = 1e-13  # a direction this small, relative to its weight, is rounding error
STALLED = 4  # events at one knot after which changes of piece are made one at a time
INACTIVE = -1  # in place of a piece
NO_LIMIT = -1  # in place of max_steps
COMPLETE, TRUNCATED, NONCONVEX, IMPRECISE = range(4)
SOUND = COMPLETE  # the status of a path that nothing has stopped yet


class Knots(NamedTuple):
    """A path of K knots.

    Attributes
    ----------
    alphas : (K,)
    coefs, directions : (K, p)
        The solution at each knot, and its change for a unit fall in alpha from there.
    next_entries : (K,)
        The alpha at which the next column would enter if that direction were kept.
    changes : (K,)
        Whether the active set changes at the knot; true of the last knot of a complete path.
    """

    alphas: Array
    coefs: Array
    directions: Array
    next_entries: Array
    changes: Array


class _State(NamedTuple):
    """Where the path is. All but `tie` have an entry for each column.

    `slope` is the gradient's change for a unit fall in alpha. A coefficient would leave its piece
    at alpha = `leaves_at`, for the piece above (`heading` 1) or below (-1).
    """

    coef: Array
    sign: Array
    piece: Array
    gradient: Array
    at_bound: Array
    was_active: Array
    direction: Array
    slope: Array
    leaves_at: Array
    heading: Array
    rhs: Array
    zeros: Array
    tie: float


@kernel
def follow_path(
    problem: PathProblem, start: Array, alpha: float, end: float, max_steps: int, stop: Array
) -> tuple[Knots, int]:
    """Follow the solution from `start`, at `alpha`, down to `end`. Returns it, and its status.

    A step is a change of the active set.
    """
    p = len(start)
    state = _new_state(problem, start)
    factor = cholesky.empty(p)
    factor = cholesky.with_room(factor, integer(0), find_support(start, factor.columns))
    size, status = _factorise(problem, state, factor, alpha)
    subtract(state.gradient, problem.correlations, problem.gram, factor.columns[:size], state.coef)
    knots = _new_knots(integer(16), p)
    count = integer(0)
    steps = 0
    events = 0  # since the path last moved
    bent = True  # whether one of them was a drop or a change of piece
    while True:
        going = alpha > end and status == SOUND
        _mark_bounds(problem, state, alpha)
        if going:
            factor, size, status = _find_direction(problem, state, factor, size)
        changed = alpha <= end or _active_set_changed(state)
        if going and changed and steps == max_steps:
            status = TRUNCATED
        subtract(state.slope, state.zeros, problem.gram, factor.columns[:size], state.direction)
        entry = _next_entry(problem, state, alpha)
        if count == len(knots.alphas):
            knots = _doubled(knots)
        _write_knot(knots, count, state, alpha, entry, changed)
        if not going or status != SOUND:
            return first_knots(knots, count + 1), status

        following = max(entry, end, _next_exit(problem, state, factor, size, alpha))
        if following < alpha:
            count += changed or bent  # otherwise the next knot overwrites this one
            steps += changed
            events = 0
            bent = False
            _move(state, alpha - following)
        alpha = following
        events += 1
        if events > 20 + 5 * p or stop[0]:
            status = IMPRECISE
        size, any_left, convex = _leave_pieces(
            problem, state, factor, size, alpha, events < STALLED
        )
        bent = bent or any_left
        if not convex:
            status = NONCONVEX


@helper
def _new_state(problem: PathProblem, start: Array) -> _State:
    p = len(start)
    largest = 0.0
    for j in range(p):
        largest = max(largest, abs(problem.correlations[j]))
    return _State(
        coef=start.copy(),
        sign=np.zeros(p),
        piece=np.empty(p, np.int64),
        gradient=np.zeros(p),
        at_bound=np.zeros(p, np.bool_),
        was_active=np.zeros(p, np.bool_),
        direction=np.zeros(p),
        slope=np.zeros(p),
        leaves_at=np.zeros(p),
        heading=np.empty(p, np.int64),
        rhs=np.zeros(p),
        zeros=np.zeros(p),
        tie=TIE * largest,
    )


@in_place
def _factorise(
    problem: PathProblem, state: _State, factor: Factor, alpha: float
) -> tuple[int, int]:
    """Activate the start's support, for which the factor has room. Returns its size and status."""
    size = integer(0)
    status = SOUND
    for j in range(len(state.coef)):
        state.piece[j] = INACTIVE
        if state.coef[j] != 0:
            state.sign[j] = np.sign(state.coef[j])
            state.piece[j] = piece_of(problem, j, state.coef[j], alpha)
            if _append(problem, state, factor, size, j) < -TIE:
                status = NONCONVEX
            size += 1
    return size, status


@in_place
def _append(problem: PathProblem, state: _State, factor: Factor, size: int, j: int) -> float:
    """Add column j, on its present piece, to the factor; return the pivot."""
    return cholesky.append(factor, size, problem.gram, j, concavity(problem, j, state.piece[j]))


# ---------------------------------------------------------------- 1. the direction


@in_place
def _mark_bounds(problem: PathProblem, state: _State, alpha: float) -> None:
    """Find the zero coefficients that might enter, and set up the direction's equations."""
    for j in range(len(state.coef)):
        weight = problem.weights[j]
        reached = abs(state.gradient[j]) >= alpha * weight - state.tie
        state.at_bound[j] = state.coef[j] == 0 and reached
        if state.at_bound[j]:
            state.sign[j] = np.sign(state.gradient[j])
            state.direction[j] = 0.0
        state.rhs[j] = problem.pieces.level[max(state.piece[j], 0)] * weight * state.sign[j]


@helper
def _find_direction(
    problem: PathProblem, state: _State, factor: Factor, size: int
) -> tuple[Factor, int, int]:
    """Lawson and Hanson's method, over the columns at their bounds. The status comes last."""
    signed = Signed(state.direction, state.rhs, state.sign, state.at_bound)
    for _ in range(20 + 5 * len(state.coef)):
        size = settle(signed, factor, size, boolean(False))
        size = _drop_motionless(problem, state, factor, size)
        _deactivate_dropped(state, factor, size)
        newcomer = _most_pressing(problem, state, factor, size)
        if newcomer < 0:
            break
        if size == len(factor.R):
            factor = cholesky.with_room(factor, size, integer(1))
        state.piece[newcomer] = 0
        pivot = _append(problem, state, factor, size, newcomer)
        size += 1
        if pivot <= TIE and len(problem.pieces.edge) > 1:
            return factor, size, NONCONVEX
    return factor, size, SOUND


@in_place
def _drop_motionless(problem: PathProblem, state: _State, factor: Factor, size: int) -> int:
    """A column that would move by rounding error alone does not enter. Returns the new size."""
    for i in range(size - 1, -1, -1):
        j = factor.columns[i]
        if state.at_bound[j] and abs(state.direction[j]) <= MOTIONLESS * problem.weights[j]:
            state.direction[j] = 0.0
            cholesky.remove(factor, size, i)
            size -= 1
    return size


@in_place
def _deactivate_dropped(state: _State, factor: Factor, size: int) -> None:
    """A column at its bound is active only if it is still in the factor."""
    for j in range(len(state.coef)):
        if state.at_bound[j]:
            state.piece[j] = INACTIVE
    for i in range(size):
        j = factor.columns[i]
        state.piece[j] = max(state.piece[j], 0)


@in_place
def _most_pressing(problem: PathProblem, state: _State, factor: Factor, size: int) -> int:
    """The inactive column that the direction would take past its bound fastest, or -1."""
    fastest = 0.0
    chosen = -1
    for j in range(len(state.coef)):
        if state.at_bound[j] and state.piece[j] == INACTIVE:
            speed = problem.weights[j]
            for i in range(size):
                k = factor.columns[i]
                speed -= state.sign[j] * problem.gram[j, k] * state.direction[k]
            if speed > fastest + 1e-10 * problem.weights[j]:
                fastest = speed
                chosen = j
    return chosen


@in_place
def _active_set_changed(state: _State) -> bool:
    changed = False
    for j in range(len(state.coef)):
        changed |= state.was_active[j] != (state.piece[j] != INACTIVE)
    return changed


# ---------------------------------------------------------------- 2. the next knot


@in_place
def _next_entry(problem: PathProblem, state: _State, alpha: float) -> float:
    """The largest penalty below alpha at which an inactive gradient reaches its bound, or 0."""
    entry = 0.0
    for j in range(len(state.coef)):
        at_zero = state.gradient[j] + alpha * state.slope[j]  # if the segment ran on to alpha = 0
        side = np.sign(at_zero)
        passed_over = state.at_bound[j] and side * state.gradient[j] > 0
        if state.piece[j] == INACTIVE and abs(at_zero) > state.tie and not passed_over:
            reaches_at = abs(at_zero) / (problem.weights[j] + side * state.slope[j])
            if entry < reaches_at < alpha:
                entry = reaches_at
    return entry


@in_place
def _next_exit(
    problem: PathProblem, state: _State, factor: Factor, size: int, alpha: float
) -> float:
    """The largest penalty at which a coefficient leaves its piece, or 0. Notes each one's own."""
    edges = problem.pieces.edge
    first = 0.0
    for i in range(size):
        j = factor.columns[i]
        at_zero = state.sign[j] * (state.coef[j] + alpha * state.direction[j])
        heading = 1 if at_zero > 0 else -1
        state.heading[j] = heading
        state.leaves_at[j] = -1.0
        if abs(at_zero) > state.tie and state.piece[j] + heading < len(edges):
            edge = edges[state.piece[j] + max(heading, 0)]
            edge_speed = edge * problem.weights[j] / problem.concavities[j]
            closing_speed = state.sign[j] * state.direction[j] + edge_speed
            if heading * closing_speed > 0:
                meets_at = at_zero / closing_speed
                state.leaves_at[j] = alpha if meets_at > alpha * SAME_KNOT else meets_at
                first = max(first, state.leaves_at[j])
    return first


# ---------------------------------------------------------------- 3. the move


@in_place
def _move(state: _State, fall: float) -> None:
    for j in range(len(state.coef)):
        state.was_active[j] = state.piece[j] != INACTIVE
        state.gradient[j] += fall * state.slope[j]
        state.coef[j] += fall * state.direction[j]


@in_place
def _leave_pieces(
    problem: PathProblem, state: _State, factor: Factor, size: int, alpha: float, together: bool
) -> tuple[int, bool, bool]:
    """Drop the coefficients that have reached zero, and move those at an edge across it.

    Tied changes of piece can keep undoing each other, so unless they are to be made `together`,
    only the first column's is. Returns the new size, whether any coefficient left its piece, and
    whether the problem is still convex.
    """
    first = len(state.coef)
    for i in range(size):
        if state.leaves_at[factor.columns[i]] >= alpha * SAME_KNOT:
            first = min(first, factor.columns[i])
    any_left = False
    convex = True
    for i in range(size - 1, -1, -1):
        j = factor.columns[i]
        sign = state.sign[j]
        vanishes = state.coef[j] * sign <= state.tie and state.direction[j] * sign < 0
        at_edge = state.leaves_at[j] >= alpha * SAME_KNOT
        if not (vanishes or j == first or (together and at_edge)):
            continue
        any_left = True
        cholesky.remove(factor, size, i)
        state.piece[j] = INACTIVE if vanishes else state.piece[j] + state.heading[j]
        if state.piece[j] == INACTIVE:
            state.coef[j] = state.direction[j] = 0.0
            size -= 1
        elif _append(problem, state, factor, size - 1, j) <= TIE:
            convex = False
    return size, any_left, convex


# ---------------------------------------------------------------- the record


@helper
def _new_knots(room: int, p: int) -> Knots:
    return Knots(
        alphas=np.empty(room),
        coefs=np.empty((room, p)),
        directions=np.empty((room, p)),
        next_entries=np.empty(room),
        changes=np.zeros(room, np.bool_),
    )


@helper
def _doubled(knots: Knots) -> Knots:
    count, p = knots.coefs.shape
    larger = _new_knots(2 * count, p)
    for k in range(count):
        larger.alphas[k] = knots.alphas[k]
        larger.next_entries[k] = knots.next_entries[k]
        larger.changes[k] = knots.changes[k]
        for j in range(p):
            larger.coefs[k, j] = knots.coefs[k, j]
            larger.directions[k, j] = knots.directions[k, j]
    return larger


@in_place
def _write_knot(
    knots: Knots, k: int, state: _State, alpha: float, entry: float, changed: bool
) -> None:
    knots.alphas[k] = alpha
    knots.next_entries[k] = entry
    knots.changes[k] = changed
    for j in range(len(state.coef)):
        knots.coefs[k, j] = state.coef[j]
        knots.directions[k, j] = state.direction[j]


@helper
def first_knots(knots: Knots, count: int) -> Knots:
    """The path cut short."""
    return Knots(
        knots.alphas[:count],
        knots.coefs[:count],
        knots.directions[:count],
        knots.next_entries[:count],
        knots.changes[:count],
    )
