"""One step along a likelihood's lasso path, by prediction and correction.

Each column has a *slack*: how far its gradient is from its bound if it is inactive, and how far
its coefficient is from zero if it is active. A knot is where a slack vanishes. A step

1. predicts the first slack to vanish, and finds that knot by Newton's method; or, if the path bends
   too much to go so far, finds a point on the way;
2. fits a parabola to every slack over the step, and steps again, less far, if one dips below zero.
"""

from typing import NamedTuple

import numpy as np

from .compiling import Array, helper, in_place, integer, kernel
from .likelihoods import Model, residual_change
from .newton import UNPINNED, Point, Segment, correct, gradient_of, tangent
from .sparse import dot

TIE = 1e-8  # a slack this small, relative to its bound or to 1 for a coefficient, is zero
ROUNDING = 1e-13  # of a gradient
BEND = 0.1  # over a step, the residuals may miss their tangent by this share of their change
ATTEMPTS = 40  # at one step
SIDES = (1.0, -1.0)  # slacks have a row for each sign of the gradient


class Problem(NamedTuple):
    """Minimise -loglik / n + alpha * sum(weights * |b|), over the coefficients b of the `rows`."""

    model: Model
    rows: Array
    weights: Array


class Station(NamedTuple):
    """A point of the path, and the way on from it.

    Attributes
    ----------
    members, signs : arrays
        The columns that are active just below it, in order. An unpenalised one has the sign 0.
    coef, direction : arrays
        Their coefficients, and the change in those for a unit fall in alpha.
    """

    alpha: float
    members: Array
    signs: Array
    coef: Array
    direction: Array

    def coef_of(self, columns: Array) -> Array:
        """The coefficients of any columns."""
        whole = np.zeros(1 + max(self.members.max(initial=0), columns.max(initial=0)))
        whole[self.members] = self.coef
        return whole[columns]


class Arrival(NamedTuple):
    """A point of the path, with the coefficients and the gradient of all the columns."""

    point: Point
    coef: Array
    gradient: Array


class _Leg(NamedTuple):
    """What all the attempts at one step share. No step goes below the penalty `end`."""

    problem: Problem
    here: Arrival
    station: Station
    segment: Segment
    end: float


class _Event(NamedTuple):
    """After this fall in alpha, the slack of `column` on the side `sign` vanishes."""

    fall: float
    column: int
    sign: float


@kernel
def segment_of(problem: Problem, members: Array, signs: Array) -> Segment:
    """The segment on which these columns are active, with these signs."""
    rows = np.empty((len(members), problem.rows.shape[1]))
    for k, j in enumerate(members):
        for i in range(rows.shape[1]):
            rows[k, i] = problem.rows[j, i]
    return Segment(problem.model, rows, _taken(problem.weights, members) * signs)


@kernel
def arrival_at(problem: Problem, point: Point, members: Array) -> Arrival:
    """`point` has a coefficient for each of the `members`."""
    coef = np.zeros(len(problem.weights))
    for k, j in enumerate(members):
        coef[j] = point.coef[k]
    return Arrival(point, coef, gradient_of(problem.rows, point.derivatives.residuals))


@kernel
def at_bounds(problem: Problem, here: Arrival) -> tuple[Array, Array]:
    """The columns that may be active just below a point, and their signs."""
    members = np.empty(len(here.coef), np.int64)
    signs = np.empty(len(here.coef))
    size = 0
    for j, weight in enumerate(problem.weights):
        coef, gradient = here.coef[j], here.gradient[j]
        if coef != 0 or abs(gradient) >= here.point.alpha * weight * (1 - TIE) - ROUNDING:
            members[size] = j
            signs[size] = np.sign(coef if coef != 0 else gradient) if weight else 0.0
            size += 1
    return members[:size].copy(), signs[:size].copy()


@kernel
def station_at(
    segment: Segment, here: Arrival, members: Array, signs: Array
) -> tuple[Station, bool]:
    """The way on along the segment of these columns; and whether they are independent."""
    direction, _, independent = tangent(segment, here.point)
    coef = _taken(here.coef, members)
    return Station(here.point.alpha, members, signs, coef, direction), independent


@kernel
def step(
    problem: Problem, here: Arrival, station: Station, segment: Segment, end: float, reach: float
) -> tuple[Arrival, float]:
    """The next point, or `here` if none is found; and the new `reach`, the longest fall to try."""
    leg = _Leg(problem, here, station, segment, end)
    change = residual_change(here.point.derivatives, station.direction @ segment.rows)
    slack = _slack(leg, here.gradient, station.alpha, station.coef)
    speed = _slack(leg, gradient_of(problem.rows, change), -1.0, station.direction)
    _hold_at_zero(slack, speed, _margin(leg, station.alpha))

    event = _first_event(slack, speed, np.zeros(slack.shape), np.zeros(len(problem.weights)))
    remaining = station.alpha - end
    for attempt in range(ATTEMPTS):
        longest = remaining if remaining < 1.2 * reach else reach
        at_knot = event.fall < longest * (1 - TIE)
        arrival = knot_of(leg, event) if at_knot else after_fall(leg, longest)
        alpha = arrival.point.alpha
        fall = station.alpha - alpha
        if fall == 0 or not _is_gentle(here.point, arrival.point, fall * change):
            reach = min(event.fall, longest) / 2
            continue
        final = _slack(leg, arrival.gradient, alpha, _taken(arrival.coef, station.members))
        curvature = (final - slack - fall * speed) / (fall * fall)
        event = _first_event(slack, speed, curvature, _margin(leg, alpha))
        if event.fall >= fall:
            _zero_the_vanished(station, arrival.coef)
            return arrival, reach if at_knot else 2 * reach
        if attempt > 1:
            reach = event.fall / 2
    return here, reach


@helper
def _taken(values: Array, places: Array) -> Array:
    """values[places], which numba is slow to compile."""
    taken = np.empty(len(places))
    for k, j in enumerate(places):
        taken[k] = values[j]
    return taken


# ---------------------------------------------------------------- 1. the next point


@helper
def after_fall(leg: _Leg, fall: float) -> Arrival:
    """The point that much further on; or the present one, if it is not found."""
    station = leg.station
    alpha = leg.end if fall == station.alpha - leg.end else station.alpha - fall
    guess = station.coef + fall * station.direction
    point, found = correct(leg.segment, alpha, guess, integer(UNPINNED))
    if not (found and alpha < station.alpha):
        return leg.here
    return arrival_at(leg.problem, point, station.members)


@helper
def knot_of(leg: _Leg, event: _Event) -> Arrival:
    """The knot of an event, likewise; or the end, if that proves to come first."""
    station = leg.station
    members, signs = station.members, station.signs
    guess = station.coef + event.fall * station.direction
    pinned = int(np.searchsorted(members, event.column))
    either = leg.segment  # a knot lies on the segments on both sides
    if pinned == len(members) or members[pinned] != event.column:
        pinned = len(members)
        members = _extended(members, event.column)
        guess = _extended(guess, 0.0)
        either = segment_of(leg.problem, members, _extended(signs, event.sign))
    point, found = correct(either, station.alpha - event.fall, guess, pinned)
    if not (found and point.alpha < station.alpha):
        return leg.here
    if point.alpha <= leg.end + TIE * station.alpha:
        return after_fall(leg, station.alpha - leg.end)
    arrival = arrival_at(leg.problem, point, members)
    arrival.gradient[event.column] = point.alpha * either.pull[pinned]
    return arrival


@helper
def _extended(values: Array, last: float) -> Array:
    longer = np.full(len(values) + 1, last)
    for k, value in enumerate(values):
        longer[k] = value
    return longer


@helper
def _is_gentle(start: Point, end: Point, predicted: Array) -> bool:
    """Whether the residuals moved about as the tangent predicted."""
    miss = end.derivatives.residuals - start.derivatives.residuals - predicted
    return dot(miss, miss) <= BEND**2 * dot(predicted, predicted) + 1e-18 * len(miss)


@in_place
def _zero_the_vanished(station: Station, coef: Array) -> None:
    """Those that are past zero, or were heading for it and are there but for rounding."""
    for k, j in enumerate(station.members):
        size = coef[j] * station.signs[k]
        if size < 0 or (size <= TIE and station.direction[k] * station.signs[k] < 0):
            coef[j] = 0


# ---------------------------------------------------------------- 2. the slacks


@helper
def _slack(leg: _Leg, gradient: Array, alpha: float, coef: Array) -> Array:
    """It is linear in its last three arguments, so their derivatives give its own."""
    slack = np.empty((len(SIDES), len(gradient)))
    for side, sign in enumerate(SIDES):
        for j in range(len(gradient)):
            slack[side, j] = alpha * leg.problem.weights[j] - sign * gradient[j]
        for k, j in enumerate(leg.station.members):
            slack[side, j] = leg.station.signs[k] * coef[k]
    return slack


@helper
def _margin(leg: _Leg, alpha: float) -> Array:
    """For each column, the slack that counts as zero."""
    margin = TIE * alpha * leg.problem.weights + ROUNDING
    for j in leg.station.members:
        margin[j] = TIE
    return margin


@in_place
def _hold_at_zero(slack: Array, speed: Array, margin: Array) -> None:
    """The direction was chosen so that the slacks that are zero do not fall."""
    for side in range(len(SIDES)):
        for j in range(len(margin)):
            if slack[side, j] <= margin[j]:
                slack[side, j] = 0
                speed[side, j] = max(speed[side, j], 0.0)


@in_place
def _first_event(slack: Array, speed: Array, curvature: Array, margin: Array) -> _Event:
    """The first positive root of any margin + slack + speed * t + curvature * t^2."""
    first = _Event(np.inf, integer(0), 1.0)
    for side, sign in enumerate(SIDES):
        for j in range(len(margin)):
            a, b, c = curvature[side, j], speed[side, j], slack[side, j] + margin[j]
            root = 2 * c / (np.sqrt(b * b - 4 * a * c) - b)
            if 0 < root < first.fall:
                first = _Event(root, j, sign)
    return first
