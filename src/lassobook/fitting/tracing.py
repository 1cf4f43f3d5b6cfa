"""Follow a likelihood's lasso path, which is smooth between knots, by prediction and correction.

Each column has a *slack*: how far its gradient is from its bound if it is inactive, and how far
its coefficient is from zero if it is active. A knot is where a slack vanishes. One step

1. chooses the active set and the tangent, as the least-squares path would on the quadratic
   approximation;
2. predicts the first slack to vanish, and finds that knot by Newton's method; or, if the path bends
   too much to go so far, finds a point on the way;
3. fits a parabola to every slack over the step, and steps again, less far, if one dips below zero.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..solvers.compiling import Array
from ..solvers.homotopy import follow_path
from ..solvers.penalties import LASSO, PathProblem
from .likelihoods import Likelihood
from .newton import Point, Segment, factorise, solve

TIE = 1e-8  # a slack this small, relative to its bound or to 1 for a coefficient, is zero
ROUNDING = 1e-13  # of a gradient
BEND = 0.1  # over a step, the residuals may miss their tangent by this share of their change
ATTEMPTS = 40  # at one step
SIDES = np.array([[1.0], [-1.0]])  # slacks have a row for each sign of the gradient


class Problem(NamedTuple):
    """Minimise -loglik / n + alpha * sum(weights * |b|), over the coefficients b of the `rows`."""

    likelihood: Likelihood
    rows: Array
    weights: Array

    def gradient(self, residuals: Array) -> Array:
        """Of loglik / n, for each column."""
        return self.rows @ residuals / len(residuals)

    def segment(self, members: Array, signs: Array) -> Segment:
        """The segment on which these columns are active, with these signs."""
        return Segment(self.likelihood, self.rows[members], self.weights[members] * signs)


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


class _Arrival(NamedTuple):
    """A point of the path, with the coefficients and the gradient of all the columns."""

    point: Point
    coef: Array
    gradient: Array


class _Event(NamedTuple):
    """After this fall in alpha, the slack of `column` on the side `sign` vanishes."""

    fall: float
    column: int
    sign: float


class Tracer:
    """Steps along a path, from a fit that is optimal at `alpha` down to the penalty `end`."""

    def __init__(self, problem: Problem, alpha: float, coef: Array, end: float = 0.0) -> None:
        self.problem = problem
        self.end = end
        self.free = problem.weights == 0
        self.reach = np.inf  # the longest fall that the next step may try
        members = np.flatnonzero(coef)
        point = problem.segment(members, np.zeros(len(members))).point(alpha, coef[members])
        self.here = self._arrival(point, members)

    def stations(self) -> Iterator[Station]:
        """Each point in turn, the first included. They stop short of `end` if no step succeeds."""
        while True:
            station, segment = self._choose_direction()
            yield station
            if segment is None or not self._step(station, segment):
                return

    def _arrival(self, point: Point, members: Array) -> _Arrival:
        coef = np.zeros(len(self.free))
        coef[members] = point.coef
        return _Arrival(point, coef, self.problem.gradient(point.derivatives.residuals))

    # ------------------------------------------------------------ 1. the direction

    def _choose_direction(self) -> tuple[Station, Segment | None]:
        """The station here, and its segment unless the path can go no further."""
        point, coef, gradient = self.here
        bounds = point.alpha * self.problem.weights
        at_bound = abs(gradient) >= bounds * (1 - TIE) - ROUNDING
        members = np.flatnonzero((coef != 0) | at_bound)
        signs = np.sign(np.where(coef != 0, coef, gradient) * ~self.free)[members]
        if point.alpha <= self.end:
            return Station(point.alpha, members, signs, coef[members], np.zeros(len(members))), None

        segment = self.problem.segment(members, signs)
        information = segment.information(point)
        factor = factorise(information)
        direction = np.zeros(len(members)) if factor is None else solve(factor, segment.pull)
        undecided = (coef[members] == 0) & (signs != 0)
        moves_off = direction * signs > TIE * abs(direction).max(initial=0)
        if undecided.sum() > 1 or not moves_off[undecided].all():
            active = _active_on_quadratic(information, segment.pull, coef[members], point.alpha)
            members, signs = members[active], signs[active]
            segment = self.problem.segment(members, signs)
            factor = factorise(information[np.ix_(active, active)])
            direction = np.zeros(len(members)) if factor is None else solve(factor, segment.pull)
        station = Station(point.alpha, members, signs, coef[members], direction)
        return station, None if factor is None else segment

    # ------------------------------------------------------------ 2. the step

    def _step(self, station: Station, segment: Segment) -> bool:
        """Move to the next point. Returns whether one was found."""
        start = self.here.point
        change = start.derivatives.change(station.direction @ segment.rows)
        slack = self._slack(station, self.here.gradient, station.alpha, station.coef)
        speed = self._slack(station, self.problem.gradient(change), -1.0, station.direction)
        at_zero = slack <= self._margin(
            station, station.alpha
        )  # the direction was chosen so that these do not fall
        slack[at_zero] = 0
        speed[at_zero] = np.maximum(speed[at_zero], 0)

        event = _first_event(slack, speed, np.zeros(1))
        remaining = station.alpha - self.end
        for attempt in range(ATTEMPTS):
            longest = remaining if remaining < 1.2 * self.reach else self.reach
            at_knot = event.fall < longest * (1 - TIE)
            if at_knot:
                arrival = self._knot(station, segment, event)
            else:
                arrival = self._at(station, segment, longest)
            fall = station.alpha - arrival.point.alpha if arrival else 0.0
            if arrival is None or not _is_gentle(start, arrival.point, fall * change):
                self.reach = min(event.fall, longest) / 2
                continue
            coef = arrival.coef[station.members]
            final = self._slack(station, arrival.gradient, arrival.point.alpha, coef)
            curvature = (final - slack - fall * speed) / fall**2
            margin = self._margin(station, arrival.point.alpha)
            event = _first_event(slack + margin, speed, curvature)
            if event.fall >= fall:
                arrival.coef[station.members[_have_vanished(station, coef)]] = 0
                self.here = arrival
                self.reach *= 1 if at_knot else 2
                return True
            if attempt > 1:
                self.reach = event.fall / 2
        return False

    def _at(self, station: Station, segment: Segment, fall: float) -> _Arrival | None:
        alpha = self.end if fall == station.alpha - self.end else station.alpha - fall
        point = segment.correct(alpha, station.coef + fall * station.direction)
        if point is None or not alpha < station.alpha:
            return None
        return self._arrival(point, station.members)

    def _knot(self, station: Station, segment: Segment, event: _Event) -> _Arrival | None:
        """The knot of an event; or the end, if that proves to come first."""
        members, signs = station.members, station.signs
        guess = station.coef + event.fall * station.direction
        if event.column not in members:
            members = np.append(members, event.column)
            signs = np.append(signs, event.sign)
            guess = np.append(guess, 0)
        pinned = int(np.argmax(members == event.column))
        either = self.problem.segment(members, signs)  # a knot lies on the segments on both sides
        point = either.correct(station.alpha - event.fall, guess, pinned)
        if point is None or point.alpha >= station.alpha:
            return None
        if point.alpha <= self.end + TIE * station.alpha:
            return self._at(station, segment, station.alpha - self.end)
        arrival = self._arrival(point, members)
        arrival.gradient[event.column] = point.alpha * either.pull[pinned]
        return arrival

    # ------------------------------------------------------------ 3. the slacks

    def _slack(self, station: Station, gradient: Array, alpha: float, coef: Array) -> Array:
        """It is linear in its last three arguments, so their derivatives give its own."""
        slack = alpha * self.problem.weights - SIDES * gradient
        slack[:, station.members] = station.signs * coef
        return slack

    def _margin(self, station: Station, alpha: float) -> Array:
        margin = TIE * alpha * self.problem.weights + ROUNDING
        margin[station.members] = TIE
        return margin


def _first_event(slack: Array, speed: Array, curvature: Array) -> _Event:
    """The first positive root of any slack + speed * t + curvature * t^2."""
    with np.errstate(divide="ignore", invalid="ignore"):
        roots = 2 * slack / (np.sqrt(speed**2 - 4 * slack * curvature) - speed)
    roots[~(roots > 0)] = np.inf
    side, column = divmod(int(roots.argmin()), roots.shape[1])
    return _Event(float(roots[side, column]), column, float(SIDES[side, 0]))


def _have_vanished(station: Station, coef: Array) -> Array:
    """Which coefficients are past zero, or were heading for it and are there but for rounding."""
    size = coef * station.signs
    return (size < 0) | ((size <= TIE) & (station.direction * station.signs < 0))


def _is_gentle(start: Point, end: Point, predicted: Array) -> bool:
    """Whether the residuals moved about as the tangent predicted."""
    miss = end.derivatives.residuals - start.derivatives.residuals - predicted
    return bool(miss @ miss <= BEND**2 * (predicted @ predicted) + 1e-18 * len(miss))


def _active_on_quadratic(information: Array, pull: Array, coef: Array, alpha: float) -> Array:
    """Which columns stay or become active, when all are at their bounds.

    The least-squares homotopy settles ties and dependent columns. The unpenalised ones are
    projected out for it.
    """
    free = pull == 0
    across = information[np.ix_(free, ~free)]
    fitted = across.T @ np.linalg.solve(information[np.ix_(free, free)], across)
    gram = information[np.ix_(~free, ~free)] - fitted
    pull, coef = pull[~free], coef[~free]
    problem = PathProblem(gram, gram @ coef + alpha * pull, abs(pull), np.ones(len(pull)), LASSO)
    knots, _ = follow_path(problem, coef, alpha, 0.0, 1, np.zeros(1, np.bool_))
    active = free.copy()
    active[~free] = (coef != 0) | (knots.directions[0] != 0)
    return active
