"""Follow a likelihood's lasso path, which is smooth between knots.

At each point, the active set and the tangent are chosen as the least-squares path would choose them
on the quadratic approximation. `solvers.stepping` then finds the next point.
"""

from collections.abc import Iterator

import numpy as np

from ..solvers.compiling import Array
from ..solvers.homotopy import follow_path
from ..solvers.newton import Segment, information_at, point_at
from ..solvers.penalties import LASSO, PathProblem
from ..solvers.stepping import (
    TIE,
    Problem,
    Station,
    arrival_at,
    at_bounds,
    segment_of,
    station_at,
    step,
)


class Tracer:
    """Steps along a path, from a fit that is optimal at `alpha` down to the penalty `end`."""

    def __init__(self, problem: Problem, alpha: float, coef: Array, end: float = 0.0) -> None:
        self.problem = problem
        self.end = end
        members = np.flatnonzero(coef)
        segment = segment_of(problem, members, np.zeros(len(members)))
        self.here = arrival_at(problem, point_at(segment, alpha, coef[members]), members)

    def stations(self) -> Iterator[Station]:
        """Each point in turn, the first included. They stop short of `end` if no step succeeds."""
        reach = np.inf
        while True:
            station, segment = self._choose_direction()
            yield station
            if segment is None:
                return
            self.here, reach = step(self.problem, self.here, station, segment, self.end, reach)
            if self.here.point.alpha == station.alpha:
                return

    def _choose_direction(self) -> tuple[Station, Segment | None]:
        """The station here, and its segment unless the path can go no further."""
        here, alpha = self.here, self.here.point.alpha
        members, signs = at_bounds(self.problem, here)
        if alpha <= self.end:
            return Station(alpha, members, signs, here.coef[members], np.zeros(len(members))), None

        segment = segment_of(self.problem, members, signs)
        station, independent = station_at(segment, here, members, signs)
        if not _is_settled(station):
            information = information_at(segment, here.point)
            active = _active_on_quadratic(information, segment.pull, station.coef, alpha)
            members, signs = members[active], signs[active]
            segment = segment_of(self.problem, members, signs)
            station, independent = station_at(segment, here, members, signs)
        return station, segment if independent else None


def _is_settled(station: Station) -> bool:
    """Whether at most one penalised coefficient is zero, and it moves off on its own side."""
    undecided = (station.coef == 0) & (station.signs != 0)
    speeds = (station.direction * station.signs)[undecided]
    if len(speeds) == 1:
        return bool(speeds[0] > TIE * abs(station.direction).max())
    return not len(speeds)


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
