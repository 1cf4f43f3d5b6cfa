"""Exact penalised least squares on a Gram matrix: an active-set solver and a homotopy.

Both minimise b'Gb/2 - c'b + penalty, and both keep a Cholesky factor of G on the active set.
They share this file because numba's cache does not see an edit to a callee in another one.

A factor is upper triangular, with the *reciprocals* of its diagonal on the diagonal.
Inner loops count in unsigned integers, which lets numba vectorise them.
An infinite penalty weight keeps a column out.
"""

from typing import Any

import numpy as np
from numpy import uint64 as U

from .compiling import Array, kernel

SINGULAR = 1e-13  # a pivot this small, relative to its diagonal, marks a dependent column
TIE = 1e-11  # gradients this close, relative to the largest at b = 0, are tied
COMPLETE, TRUNCATED, NONCONVEX, FAILED = range(4)
# A bare literal argument would make numba compile the callee again, for that value.
_int: Any = np.int64
_bool: Any = np.bool_


# ---------------------------------------------------------------- the Cholesky factor


@kernel
def _forward(R: Array, size: int, v: Array) -> None:
    """Solve R'x = v in place, four rows at a time."""
    whole = size - size % 4
    for start in range(0, whole, 4):
        i, j, k, m = U(start), U(start + 1), U(start + 2), U(start + 3)
        a = v[i] * R[i, i]
        b = (v[j] - a * R[i, j]) * R[j, j]
        c = (v[k] - a * R[i, k] - b * R[j, k]) * R[k, k]
        d = (v[m] - a * R[i, m] - b * R[j, m] - c * R[k, m]) * R[m, m]
        v[i], v[j], v[k], v[m] = a, b, c, d
        for t in range(U(start + 4), U(size)):
            v[t] -= a * R[i, t] + b * R[j, t] + c * R[k, t] + d * R[m, t]
    for row in range(whole, size):
        v[row] *= R[row, row]
        for t in range(row + 1, size):
            v[t] -= v[row] * R[row, t]


@kernel
def _solve(R: Array, size: int, v: Array) -> None:
    """Solve R'Rx = v in place."""
    _forward(R, size, v)
    whole = size - size % 4
    for row in range(size - 1, whole - 1, -1):
        for t in range(row + 1, size):
            v[row] -= R[row, t] * v[t]
        v[row] *= R[row, row]
    for start in range(whole - 4, -1, -4):
        i, j, k, m = U(start), U(start + 1), U(start + 2), U(start + 3)
        a, b, c, d = v[i], v[j], v[k], v[m]
        for t in range(U(start + 4), U(size)):
            a -= R[i, t] * v[t]
            b -= R[j, t] * v[t]
            c -= R[k, t] * v[t]
            d -= R[m, t] * v[t]
        d *= R[m, m]
        c = (c - R[k, m] * d) * R[k, k]
        b = (b - R[j, m] * d - R[j, k] * c) * R[j, j]
        a = (a - R[i, m] * d - R[i, k] * c - R[i, j] * b) * R[i, i]
        v[i], v[j], v[k], v[m] = a, b, c, d


@kernel
def _append(
    R: Array, size: int, active: Array, gram: Array, j: int, bend: float, work: Array
) -> float:
    """Write column j, less `bend` on its diagonal, at position `size`. Returns the relative pivot.

    A singular pivot is raised to a tiny one. The next solve then runs far along the null
    direction until a coefficient reaches zero, which exchanges that column for this one.
    """
    for i in range(size):
        work[i] = gram[active[i], j]
    _forward(R, size, work)
    pivot = gram[j, j] - bend
    for i in range(size):
        R[i, size] = work[i]
        pivot -= work[i] * work[i]
    R[size, size] = 1.0 / np.sqrt(max(pivot, SINGULAR * gram[j, j]))
    active[size] = j
    return pivot / gram[j, j]


@kernel
def _remove(R: Array, size: int, active: Array, position: int) -> None:
    """Delete a column of the factor, and restore its shape by Givens rotations."""
    for row in range(position + 1):
        i = U(row)
        for t in range(U(position), U(size - 1)):
            R[i, t] = R[i, t + U(1)]
    for row in range(position, size - 1):
        i, below = U(row), U(row + 1)
        a, b = R[i, i], 1.0 / R[below, below]
        inverse = 1.0 / np.sqrt(a * a + b * b)
        cos, sin = a * inverse, b * inverse
        R[i, i] = inverse
        for t in range(below, U(size - 1)):
            upper, lower = R[i, t], R[below, t + U(1)]
            R[i, t] = cos * upper + sin * lower
            R[below, t] = cos * lower - sin * upper
        active[i] = active[below]


@kernel
def _copy(source: Array, size: int, target: Array) -> None:
    for i in range(U(size)):
        for t in range(i, U(size)):
            target[i, t] = source[i, t]


@kernel
def _with_room(R: Array, size: int, more: int) -> Array:
    """The factor itself, or a larger copy if `more` columns would not fit."""
    if size + more <= len(R):
        return R
    rows = (size + more) * 3 // 2
    larger = np.empty((rows, rows | 7))  # an odd stride spreads a column over the cache
    _copy(R, size, larger)
    return larger


@kernel
def _subtract(out: Array, base: Array, matrix: Array, rows: Array, size: int, v: Array) -> None:
    """out = base - sum of v[j] * matrix[j] over j in rows[:size], six rows a pass."""
    for t in range(len(out)):
        out[t] = base[t]
    whole = size - size % 6
    for s in range(0, whole, 6):
        i, j, k = U(rows[s]), U(rows[s + 1]), U(rows[s + 2])
        m, q, r = U(rows[s + 3]), U(rows[s + 4]), U(rows[s + 5])
        a, b, c, d, e, f = v[i], v[j], v[k], v[m], v[q], v[r]
        for t in range(len(out)):
            first = a * matrix[i, t] + b * matrix[j, t] + c * matrix[k, t]
            out[t] -= first + d * matrix[m, t] + e * matrix[q, t] + f * matrix[r, t]
    for s in range(whole, size):
        i = U(rows[s])
        a = v[i]
        for t in range(len(out)):
            out[t] -= a * matrix[i, t]


@kernel
def residuals(Y: Array, coefs: Array, matrix: Array) -> Array:
    """Y - coefs @ matrix, for coefs that are mostly zero. A row of Y serves consecutive coefs."""
    out, rows = np.empty((len(coefs), Y.shape[1])), np.empty(coefs.shape[1] + 1, np.int64)
    for b in range(len(coefs)):
        size = 0
        for j in range(coefs.shape[1]):
            rows[size] = j
            size += coefs[b, j] != 0
        _subtract(out[b], Y[b * len(Y) // len(coefs)], matrix, rows, size, coefs[b])
    return out


# ---------------------------------------------------------------- the lasso at given penalties


@kernel
def _settle(
    R: Array, size: int, active: Array, rhs: Array, sign: Array, coef: Array,
    bound: Array, eager: bool, work: Array,
) -> int:  # fmt: skip
    """Minimise over the active columns, keeping the signs of those that are `bound`.

    Moves `coef` toward the solution of G x = rhs and drops the first column to reach zero, which
    always lowers the objective; or, if `eager`, drops all of the wrong sign at once.
    """
    while True:
        for i in range(size):
            work[i] = rhs[active[i]]
        _solve(R, size, work)
        step, first = 2.0, -1
        for i in range(size - 1, -1, -1):
            j = active[i]
            if bound[j] and work[i] * sign[j] <= 0:
                reach = coef[j] / (coef[j] - work[i]) if coef[j] * sign[j] > 0 else 0.0
                if reach < step:
                    step, first = reach, i
                if eager:
                    coef[j] = 0.0
                    _remove(R, size, active, i)
                    size -= 1
        if first < 0:
            for i in range(size):
                coef[active[i]] = work[i]
            return size
        if not eager:
            for i in range(size):
                coef[active[i]] += step * (work[i] - coef[active[i]])
            coef[active[first]] = 0.0
            _remove(R, size, active, first)
            size -= 1


@kernel
def _violators(
    gradient: Array, weights: Array, alpha: float, floor: float, most: int,
    found: Array, excess: Array,
) -> int:  # fmt: skip
    """Put the `most` worst violators of |gradient| <= alpha * weights first in `found`."""
    count = 0
    for j in range(len(gradient)):
        over = abs(gradient[j]) - alpha * weights[j]
        if over > floor:
            i = min(count, most - 1)
            while i > 0 and excess[i - 1] < over:
                excess[i], found[i] = excess[i - 1], found[i - 1]
                i -= 1
            excess[i], found[i] = over, j
            count = min(count + 1, most)
            if count == most:
                floor = excess[most - 1]
    return count


@kernel
def solve_lasso(
    grams: Array, targets: Array, weights: Array, alphas: Array, starts: Array,
    refit: bool, stop: Array,
) -> tuple[Array, bool]:  # fmt: skip
    """Solve a batch of lasso problems exactly, each along `alphas`.

    Parameters
    ----------
    grams : (., p, p)
    targets : (B, p)
        The vectors c.
    weights, starts : (., p)
        Penalty factors and first guesses. Here and in `grams`, a first dimension that divides
        B shares each item among consecutive problems.
    refit : bool
        Also return least squares on each support.

    Returns
    -------
    fits : (1 + refit, B, len(alphas), p)
    solved : bool
        Whether every fit meets the optimality conditions to 1e-9 of its penalty, or to rounding.
    """
    problems, p = targets.shape
    fits = np.zeros((2 if refit else 1, problems, len(alphas), p))
    coef, sign, rhs, gradient = np.zeros(p), np.zeros(p), np.zeros(p), np.zeros(p)
    work, excess, bound = np.zeros(p + 1), np.zeros(p + 1), np.ones(p, np.bool_)
    active, found = np.empty(p + 1, np.int64), np.empty(p + 1, np.int64)
    initial = np.empty(p + 1, np.int64)
    R, R0, size0 = np.empty((0, 0)), np.empty((0, 0)), _int(0)
    shared = len(grams) == len(weights) == len(starts) == 1
    for b in range(problems):
        gram, c = grams[b * len(grams) // problems], targets[b]
        w, start = weights[b * len(weights) // problems], starts[b * len(starts) // problems]
        if b == 0 or not shared:
            size0 = _int(0)
            for j in range(p):
                if start[j] != 0 and w[j] < np.inf:
                    R0 = _with_room(R0, size0, _int(1))
                    size0 += _append(R0, size0, initial, gram, j, 0.0, work) > 1e-9
        R, size = _with_room(R, _int(0), size0), size0
        _copy(R0, size, R)
        coef[:] = 0.0
        for i in range(size):
            j = active[i] = initial[i]
            coef[j], sign[j] = start[j], np.sign(start[j])
        for k in range(len(alphas)):
            alpha, eager, best = alphas[k], _bool(True), np.inf
            exchange = False
            for _ in range(1000 + 20 * p):
                for i in range(size):
                    j = active[i]
                    rhs[j] = c[j] - alpha * w[j] * sign[j]
                size = _settle(R, size, active, rhs, sign, coef, bound, eager, work)
                if exchange and size:  # the newcomer's pivot was a stand-in; compute the true one
                    _append(R, size - 1, active, gram, active[size - 1], 0.0, work)
                    size = _settle(R, size, active, rhs, sign, coef, bound, eager, work)
                _subtract(gradient, c, gram, active, size, coef)
                objective = rounding = error = 0.0
                for i in range(size):
                    j = active[i]
                    objective -= coef[j] * rhs[j]
                    rounding += 4e-15 * abs(coef[j])
                    error = max(
                        error, abs(gradient[j] - alpha * w[j] * sign[j]) - 1e-9 * alpha * w[j]
                    )
                    gradient[j] = 0.0
                eager, best, exchange = eager and objective < best, objective, False
                most = min(10 + size // 5, p)
                count = _violators(gradient, w, alpha * (1 + 1e-10), rounding, most, found, excess)
                if count == 0 or stop[0]:
                    break
                R = _with_room(R, size, count)
                for i in range(count):
                    j = found[i]
                    sign[j] = np.sign(gradient[j])
                    if _append(R, size, active, gram, j, 0.0, work) > 1e-9:
                        size += 1
                    elif i == 0:  # a dependent column may enter only alone, as an exchange
                        size, eager, exchange = size + 1, False, True
                        break
            if count > 0 or not error <= 50 * rounding:
                return fits, False
            for i in range(size):
                fits[0, b, k, active[i]], work[i] = coef[active[i]], c[active[i]]
            if refit:
                _solve(R, size, work)
                for i in range(size):
                    fits[1, b, k, active[i]] = work[i]
    return fits, True


# ---------------------------------------------------------------- the path


@kernel
def _next_entry(
    gradient: Array, slope: Array, w: Array, alpha: float, piece: Array, tied: Array, tie: float
) -> float:
    """The largest penalty below alpha at which an inactive gradient reaches its bound, or 0.

    `slope` is the change in the gradient for a unit fall in the penalty.
    """
    entry = 0.0
    for j in range(len(w)):
        last = gradient[j] + alpha * slope[j]  # the gradient if the segment ran on to zero
        side = np.sign(last)
        if piece[j] < 0 and abs(last) > tie and not (tied[j] and side * gradient[j] > 0):
            reach = abs(last) / (w[j] + side * slope[j])
            if entry < reach < alpha:
                entry = reach
    return entry


@kernel
def follow_path(
    gram: Array, c: Array, w: Array, bend: Array, pieces: Array, start: Array,
    alpha: float, end: float, max_steps: int, stop: Array,
) -> tuple[Array, Array, Array, Array, Array, int]:  # fmt: skip
    """Follow the piecewise linear solution from `start`, at penalty `alpha`, down to `end`.

    Row (edge, level, curve) of `pieces` says that from |b| = edge * alpha * w / bend on, the
    penalty's derivative is level * alpha * w - curve * bend * |b|. The lasso is one row (0, 1, 0).
    Where several columns are at their bound, the direction solves a non-negative least-squares
    problem over them. A step is a change of the active set.

    Returns
    -------
    alphas : (K,)
    coefs, directions : (K, p)
        The solution at each knot, and its change for a unit fall in the penalty from there.
    entries : (K,)
        Where the next column would enter if that direction were kept.
    changes : (K,)
        Whether the active set changes at the knot; true of the knot at `end`.
    status : int
    """
    p, tie = len(c), 0.0
    coef, sign, direction, rhs = start.copy(), np.zeros(p), np.zeros(p), np.zeros(p)
    gradient, slope, work, zero = np.zeros(p), np.zeros(p), np.zeros(p + 1), np.zeros(p)
    active, piece = np.empty(p + 1, np.int64), np.empty(p, np.int64)
    turn, reach = np.empty(p, np.int64), np.zeros(p)
    tied, before = np.zeros(p, np.bool_), np.zeros(p, np.bool_)
    R, size, status = np.empty((0, 0)), _int(0), COMPLETE
    for j in range(p):
        piece[j], tie = -1, max(tie, TIE * abs(c[j]))
        if coef[j] != 0:
            sign[j], piece[j] = np.sign(coef[j]), 0
            for q in range(1, len(pieces)):
                piece[j] += abs(coef[j]) * bend[j] > pieces[q, 0] * alpha * w[j]
            R = _with_room(R, size, _int(1))
            if _append(R, size, active, gram, j, pieces[piece[j], 2] * bend[j], work) < -TIE:
                status = NONCONVEX
            size += 1
    _subtract(gradient, c, gram, active, size, coef)
    knots, steps, idle, moved = [np.zeros(0)][:0], 0, 0, True
    while True:
        going = alpha > end and status == COMPLETE
        for j in range(p):
            tied[j] = coef[j] == 0 and abs(gradient[j]) >= alpha * w[j] - tie
            if tied[j]:
                sign[j], direction[j] = np.sign(gradient[j]), 0.0
            rhs[j] = pieces[max(piece[j], 0), 1] * w[j] * sign[j]
        for _ in range(20 + 5 * p if going else 0):  # Lawson and Hanson's method, over the ties
            size = _settle(R, size, active, rhs, sign, direction, tied, _bool(False), work)
            for j in range(p):
                if tied[j]:
                    piece[j] = -1
            for i in range(size):
                piece[active[i]] = max(piece[active[i]], 0)
            worst, chosen = 0.0, -1
            for j in range(p):
                if tied[j] and piece[j] < 0:
                    gain = w[j]
                    for i in range(size):
                        gain -= sign[j] * gram[j, active[i]] * direction[active[i]]
                    if gain > worst + 1e-10 * w[j]:
                        worst, chosen = gain, j
            if chosen < 0:
                break
            R = _with_room(R, size, _int(1))
            pivot = _append(R, size, active, gram, chosen, pieces[0, 2] * bend[chosen], work)
            size, piece[chosen] = size + 1, 0
            if pivot <= TIE and len(pieces) > 1:
                status = NONCONVEX
                break
        changed = alpha <= end
        for j in range(p):
            changed |= before[j] != (piece[j] >= 0)
        if changed and going and steps == max_steps:
            status = TRUNCATED
        _subtract(slope, zero, gram, active, size, direction)
        entry = _next_entry(gradient, slope, w, alpha, piece, tied, tie)
        knot = np.empty(3 + 2 * p)
        knot[0], knot[1], knot[2] = alpha, entry, changed
        for j in range(p):
            knot[3 + j], knot[3 + p + j] = coef[j], direction[j]
        if not going or status != COMPLETE:
            knots.append(knot)
            break

        # The segment ends at an entry, a drop, a change of piece, or `end`.
        following = max(entry, end)
        for i in range(size):
            j = active[i]
            last = sign[j] * (coef[j] + alpha * direction[j])  # |b| if the segment ran on to zero
            turn[j], reach[j] = 1 if last > 0 else -1, -1.0
            if abs(last) > tie and piece[j] + turn[j] < len(pieces):
                edge = pieces[piece[j] + max(turn[j], 0), 0] * w[j] / bend[j]
                speed = sign[j] * direction[j] + edge
                if turn[j] * speed > 0:
                    reach[j] = alpha if last / speed > alpha * (1 - 1e-13) else last / speed
                    following = max(following, reach[j])
        fall = alpha - following
        if fall > 0:
            if changed or moved:
                knots.append(knot)
            steps, idle, moved = steps + changed, 0, False
            for j in range(p):
                before[j] = piece[j] >= 0
                gradient[j] += fall * slope[j]
                coef[j] += fall * direction[j]
        alpha, idle = following, idle + 1
        if idle > 20 + 5 * p or stop[0]:
            status = FAILED
        first = p  # if tied changes of piece keep undoing each other, make one at a time
        for i in range(size):
            if reach[active[i]] >= alpha * (1 - 1e-13):
                first = min(first, active[i])
        for i in range(size - 1, -1, -1):
            j = active[i]
            vanishes = coef[j] * sign[j] <= tie and direction[j] * sign[j] < 0
            if vanishes or j == first or (idle < 4 and reach[j] >= alpha * (1 - 1e-13)):
                _remove(R, size, active, i)
                piece[j], moved = -1 if vanishes else piece[j] + turn[j], True
                curve = pieces[piece[j], 2] * bend[j]
                if piece[j] < 0:
                    size, coef[j], direction[j] = size - 1, 0.0, 0.0
                elif _append(R, size - 1, active, gram, j, curve, work) <= TIE:
                    status = NONCONVEX
    table = np.empty((len(knots), 3 + 2 * p))
    for k in range(len(knots)):
        for j in range(3 + 2 * p):
            table[k, j] = knots[k][j]
    return table[:, 0], table[:, 3 : 3 + p], table[:, 3 + p :], table[:, 1], table[:, 2], status


@kernel
def entry_gains(
    gram: Array, c: Array, w: Array, bend: Array, pieces: Array,
    alphas: Array, coefs: Array, directions: Array, changes: Array, stop: Array,
) -> tuple[Array, Array]:  # fmt: skip
    """For each knot of a path at which columns enter, what they add by the next change.

    Returns c'(b - a), where b is the path at the next change of its active set and a is the fit
    there without the newcomers; and the squared G-norm of the turn that the direction makes.
    Both are NaN at other knots; the first also where either fit is not reached.
    """
    knots, p = coefs.shape
    gains, turns, old = np.empty(knots), np.empty(knots), np.empty(p, np.int64)
    gains[:], turns[:] = np.nan, np.nan
    for k in range(knots - 1):
        ahead, size, enters, straight = k + 1, 0, False, len(pieces) == 1
        while ahead < knots and not changes[ahead]:
            ahead += 1
        if ahead == knots or stop[0]:
            break
        gain = turn = 0.0
        for j in range(p):
            previous = directions[k - 1, j] if k else 0.0
            gain += c[j] * coefs[ahead, j]
            if k and (coefs[k, j] != 0 or coefs[k - 1, j] != 0):
                old[size], size = j, size + 1
                straight &= coefs[k, j] * (coefs[k, j] + (alphas[k] - alphas[ahead]) * previous) > 0
            elif directions[k, j] != 0:
                enters = True
                for t in range(p):
                    turn += (
                        directions[k, j]
                        * gram[j, t]
                        * (directions[k, t] - (directions[k - 1, t] if k else 0.0))
                    )
        if not enters:
            continue
        if straight:  # without the newcomers, the last segment simply runs on
            for j in old[:size]:
                gain -= c[j] * (coefs[k, j] + (alphas[k] - alphas[ahead]) * directions[k - 1, j])
        elif size:
            small, vectors = np.empty((size, size)), np.empty((4, size))
            for i in range(size):
                j = old[i]
                vectors[0, i], vectors[1, i], vectors[2, i], vectors[3, i] = (
                    c[j],
                    w[j],
                    bend[j],
                    coefs[k, j],
                )
                for t in range(size):
                    small[i, t] = gram[j, old[t]]
            fit = follow_path(
                small, vectors[0], vectors[1], vectors[2], pieces, vectors[3],
                alphas[k], alphas[ahead], _int(-1), stop,
            )  # fmt: skip
            for i in range(size):
                gain -= vectors[0, i] * fit[1][-1, i] if fit[5] == COMPLETE else np.nan
        gains[k], turns[k] = gain, turn
    return gains, turns


@kernel
def first_gains(grams: Array, targets: Array, w: Array, bend: Array, pieces: Array) -> Array:
    """For each problem of a batch, c'b where its path's first step ends."""
    count, p = targets.shape
    gains, start, stop = np.zeros(count), np.zeros(p), np.zeros(1, np.bool_)
    for b in range(count):
        first = 0.0
        for j in range(p):
            first = max(first, abs(targets[b, j]) / w[b, j])
        coefs = follow_path(
            grams[b], targets[b], w[b], bend[b], pieces, start, first, 0.0, _int(1), stop
        )[1]
        for j in range(p):
            gains[b] += targets[b, j] * coefs[-1, j]
    return gains


@kernel
def exact_knots(
    gram: Array,
    c: Array,
    w: Array,
    bend: Array,
    pieces: Array,
    alphas: Array,
    coefs: Array,
    largest: float,
    gram_error: float,
) -> int:
    """How many knots in a row meet the optimality conditions.

    A column may miss by 1e-6 of its own penalty, held between 1e-12 and 1e-9 of the `largest`
    gradient at b = 0. A knot at 0 has no penalty to go by, and gets the latter.
    The path updates its gradients; here they are computed afresh, and charged for rounding.
    """
    p = len(c)
    coef, gradient, active = np.zeros(p), np.zeros(p), np.empty(p + 1, np.int64)
    for k in range(1, len(alphas)):
        size, rounding = _int(0), 0.0
        for j in range(p):
            if not coef[j] * coefs[k, j] >= 0:  # NaN, or a change of sign between knots
                return k
            coef[j], active[size] = coefs[k, j], j
            size += coef[j] != 0
            rounding += gram_error * abs(coef[j])
        _subtract(gradient, c, gram, active, size, coef)
        for j in range(p):
            if w[j] == np.inf:
                continue
            bound, reach = alphas[k] * w[j], abs(coef[j]) * bend[j]
            breach = abs(gradient[j]) - bound
            if coef[j] != 0:
                piece = 0
                for q in range(1, len(pieces)):
                    piece += reach > pieces[q, 0] * bound
                pull = pieces[piece, 1] * bound - pieces[piece, 2] * reach
                breach = abs(gradient[j] - pull * np.sign(coef[j]))
            allowed = 1e-9 * largest
            if alphas[k] > 0:
                allowed = min(max(1e-6 * bound, 1e-12 * largest), allowed)
            if not breach + rounding <= allowed + 1e-12 * bound:
                return k
    return len(alphas)
