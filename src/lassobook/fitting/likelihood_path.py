"""The lasso path of a likelihood: its start, its knots, its end, and what entries gain."""

from bisect import bisect
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..checks import check_size
from ..solvers.compiling import Array
from ..solvers.homotopy import COMPLETE, IMPRECISE, TRUNCATED
from ..solvers.likelihoods import Model, derivatives_at, whiten
from ..solvers.newton import UNPINNED, Point, Segment, correct, gradient_of, point_at
from ..solvers.stepping import ROUNDING, Problem, Station, segment_of
from .columns import Columns
from .duplicates import copies_among
from .likelihoods import Likelihood
from .span import Span
from .tracing import Tracer

SEPARATED = IMPRECISE + 1  # one more status
SMALL = 1e-5  # a diverging path ends once every bound is below this share of the first gradient
SMALLEST = 1e-9  # and any path, below this share
DRIFT = 0.01  # of a predictor, as log(alpha) falls by 1
UNINFORMED = 1e-12  # information, for a direction of mean square 1


class SeparationError(ValueError):
    """The unpenalised columns alone have no finite fit. The caller, who knows names, says so."""


class Entry(NamedTuple):
    """A knot at which columns enter.

    By the next knot they change the coefficients by some d. The `gain` is g'd, for the gradient g
    where the path starts, and the `local_gain` is the same for the gradient at this knot. Under
    least squares the two would be equal.
    """

    knot: int
    newcomers: Array
    gain: float
    local_gain: float


class LikelihoodPath:
    """The path of a response on the columns, from the model of the unpenalised ones down.

    Attributes
    ----------
    problem : Problem
        Its rows are a basis of the intercept and the unpenalised columns, and then the others.
    penalised : array
        The column numbers of those others.
    stations : list of Station
        Every point that was found.
    knots : list of Station
        Those at which the active set changes, and the last.
    status : int
    """

    def __init__(
        self,
        columns: Columns,
        likelihood: Likelihood,
        weights: Array,
        *,
        intercept: bool,
        max_steps: int | None,
    ) -> None:
        length = min(columns.n, columns.p, max_steps or columns.n)
        check_size(2.0 * length * columns.p, "The path", "lower max_steps")
        self.likelihood = likelihood
        self.span = Span(columns, np.flatnonzero(weights == 0))
        self.free = free = _informed_basis(likelihood.model, self.span, intercept)
        self.penalised = _one_of_each(columns, weights)
        rows = np.empty((len(free) + len(self.penalised), columns.n))
        rows[: len(free)] = free
        columns.matrix.take(self.penalised, axis=0, out=rows[len(free) :], mode="clip")  # no buffer
        of_rows = np.append(np.zeros(len(free)), weights[self.penalised])
        self.problem = Problem(likelihood.model, rows, of_rows)
        first = _unpenalised_fit(likelihood.model, rows[: len(free)])
        start = np.append(first.coef, np.zeros(len(self.penalised)))
        self.gradient = gradient_of(rows, first.derivatives.residuals)
        self.stations: list[Station] = []
        self.knots: list[Station] = []
        self.status = self._follow(start, max_steps)
        if not self.knots or self.knots[-1] is not self.stations[-1]:
            self.knots.append(self.stations[-1])

    def _follow(self, start: Array, max_steps: int | None) -> int:
        """Collect the stations and the knots; return the status."""
        sizes = abs(self.gradient[len(self.free) :])
        weights = self.problem.weights[len(self.free) :]
        if not (sizes > ROUNDING).any():
            self.stations += Tracer(self.problem, 0.0, start).stations()
            return COMPLETE
        typical = sizes.max() / weights.max()  # the first alpha, but for unequal weights
        tracer = Tracer(self.problem, (sizes / weights).max(), start)
        for station in tracer.stations():
            self.stations.append(station)
            if station.alpha == 0:
                return COMPLETE
            if not self.knots or not np.array_equal(station.members, self.knots[-1].members):
                self.knots.append(station)
                if len(self.knots) - 1 == max_steps:
                    return TRUNCATED
                if self.likelihood.margin(tracer.here.point.predictor) > 0:
                    return SEPARATED
            share = station.alpha / typical
            if share < SMALLEST or (share < SMALL and self._diverges(station)):
                break
        return SEPARATED if any(map(self._diverges, self.stations[-3:])) else IMPRECISE

    def _diverges(self, station: Station) -> bool:
        """Whether the fit runs off along a ray, as it does if some or all rows are separated.

        Their predictors then grow at least like -log(alpha), and no other row's goes the wrong way.
        """
        drift = station.alpha * station.direction @ self.problem.rows[station.members]
        return bool(abs(drift).max() > 0.5 and self.likelihood.margin(drift) > -DRIFT)

    def entries(self) -> list[Entry]:
        """What each entry gains. That is NaN if the fit without the newcomers cannot be found."""
        entries = []
        earlier = np.arange(len(self.free))
        for k, (knot, following) in enumerate(pairwise(self.knots)):
            members = knot.members
            is_new = np.ones(len(self.gradient), bool)
            is_new[earlier] = False
            if is_new[members].any():
                change = np.zeros(len(self.gradient))
                change[following.members] = following.coef
                if k == 0:
                    change[earlier] = 0  # they are unpenalised, so their gradient is 0
                else:
                    change[earlier] -= self._continued(self._above(knot), following.alpha)
                gain = float(self.gradient @ change)
                pull = self.problem.weights[members] * knot.signs
                local_gain = knot.alpha * float(pull @ change[members])
                entries.append(Entry(k, members[is_new[members]], gain, local_gain))
            earlier = members
        return entries

    def _above(self, knot: Station) -> Station:
        """A knot as a point of the segment that ends there."""
        above = self.stations[bisect(self.stations, -knot.alpha, key=lambda at: -at.alpha) - 2]
        return above._replace(alpha=knot.alpha, coef=knot.coef_of(above.members))

    def _continued(self, station: Station, alpha: float) -> Array:
        """The fit of a station's columns alone, at a lower penalty; NaN if it is not reached."""
        segment = segment_of(self.problem, station.members, station.signs)
        guess = station.coef + (station.alpha - alpha) * station.direction
        point, found = correct(segment, alpha, guess, UNPINNED)
        if found and (point.coef * station.signs >= 0).all():
            return point.coef
        restricted = Problem(segment.model, segment.rows, abs(segment.pull))
        tracer = Tracer(restricted, station.alpha, station.coef, end=alpha)
        *_, last = tracer.stations()
        return tracer.here.coef if last.alpha == alpha else np.full(len(station.coef), np.nan)


def _informed_basis(model: Model, span: Span, intercept: bool) -> Array:
    """Rows of mean square 1 for the unpenalised part, less what the likelihood cannot see."""
    n = span.columns.n
    basis = span.basis * np.sqrt(n)
    if len(basis):
        whitened = whiten(derivatives_at(model, np.zeros(n)), np.ascontiguousarray(basis))
        information, directions = np.linalg.eigh(whitened @ whitened.T / n)
        basis = directions[:, information > UNINFORMED].T @ basis
    return np.vstack([np.ones((int(intercept), n)), basis])


def _one_of_each(columns: Columns, weights: Array) -> Array:
    """The penalised columns. Of a set of copies, only the first with the least weight can enter."""
    candidates = np.flatnonzero(weights < np.inf)
    candidates = candidates[np.argsort(weights[candidates], kind="stable")]
    _, firsts = np.unique(copies_among(columns).original[candidates], return_index=True)
    chosen = np.sort(candidates[firsts])
    return chosen[weights[chosen] > 0]


def _unpenalised_fit(model: Model, rows: Array) -> Point:
    """Shrink the gradient at zero away, in steps as long as Newton's method can take."""
    at_zero = derivatives_at(model, np.zeros(rows.shape[1]))
    segment = Segment(model, rows, gradient_of(rows, at_zero.residuals))
    point = point_at(segment, 1.0, np.zeros(len(rows)))
    share = 1.0  # of what is left of the gradient
    while point.alpha > 0:
        if min(point.alpha, share) < SMALLEST:
            raise SeparationError
        following, found = correct(segment, point.alpha * (1 - share), point.coef, UNPINNED)
        share = min(2 * share, 1) if found else share / 2
        point = following if found else point
    return point
