"""A logistic or Cox path, in the units of the data."""

from dataclasses import dataclass

import numpy as np

from ...fitting.likelihood_path import LikelihoodPath
from ...fitting.threads import one_blas_thread
from ...solvers.compiling import Array
from ...solvers.newton import UNPINNED, correct
from ...solvers.stepping import Problem, segment_of
from ..data import Predictors
from .path_result import STATUS, SolutionPath


class Curves:
    """What it takes to refit anywhere on a path. Of X it keeps the columns that were active."""

    def __init__(self, path: LikelihoodPath, predictors: Predictors) -> None:
        columns, problem = predictors.columns, path.problem
        used = np.unique(np.concatenate([station.members for station in path.stations]))
        self.problem = Problem(problem.model, problem.rows[used], problem.weights[used])
        self.stations = [
            station._replace(members=np.searchsorted(used, station.members))
            for station in path.stations
        ]
        self.alphas = np.array([station.alpha for station in path.stations])
        self.p = columns.p
        self.free = len(path.free)
        self.penalised = path.penalised[used[self.free :] - self.free]
        self.unpenalised = path.span.kept
        self.scale = columns.scale
        # A basis row is a constant plus a combination of the unpenalised columns.
        self.constants = path.free.mean(axis=1) * columns.fit_intercept
        self.combinations = (path.free - self.constants[:, None]) @ path.span.pseudo_inverse.T

    def in_units(self, members: Array, coef: Array) -> Array:
        """The coefficients of all the columns of X, from those of some rows of the problem."""
        whole = np.zeros(self.p)
        whole[self.unpenalised] = coef[: self.free] @ self.combinations
        whole[self.penalised[members[self.free :] - self.free]] = coef[self.free :]
        return whole / self.scale

    def coef_at(self, alpha: float) -> Array:
        """Refit, from a guess between the points on either side."""
        after = int(np.searchsorted(-self.alphas, -alpha))
        below = self.stations[after]
        if after == 0 or alpha == below.alpha:
            return self.in_units(below.members, below.coef)
        above = self.stations[after - 1]
        share = (above.alpha - alpha) / (above.alpha - below.alpha)
        guess = (1 - share) * above.coef + share * below.coef_of(above.members)
        segment = segment_of(self.problem, above.members, above.signs)
        point, found = correct(segment, float(alpha), guess, UNPINNED)
        # Newton's method fails only along a direction that the likelihood can hardly see.
        return self.in_units(above.members, point.coef if found else guess)


@dataclass(frozen=True, repr=False, eq=False)
class CurvedPath(SolutionPath):
    """A path that is not linear between its knots."""

    _curves: Curves
    _active: Array

    def _between_knots(self, alphas: Array, columns: Array) -> Array:
        with one_blas_thread():
            return np.array([self._curves.coef_at(alpha)[columns] for alpha in alphas])

    def _active_on_segments(self) -> Array:
        return self._active


def curved_in_units(path: LikelihoodPath, predictors: Predictors, family: str) -> CurvedPath:
    """The path as the user gets it."""
    columns = predictors.columns
    curves = Curves(path, predictors)
    alphas = np.array([knot.alpha for knot in path.knots])
    at_alpha = {station.alpha: station for station in curves.stations}
    knots = [at_alpha[alpha] for alpha in alphas]
    coefs = np.array([curves.in_units(knot.members, knot.coef) for knot in knots])
    constants = np.array([knot.coef[: curves.free] @ curves.constants for knot in knots])
    active = np.zeros((len(knots) - 1, columns.p), bool)
    for row, knot in zip(active, knots, strict=False):
        row[curves.penalised[knot.members[curves.free :] - curves.free]] = True
    return CurvedPath(
        alphas=alphas,
        coefs=coefs,
        intercepts=np.zeros(len(knots)) if family == "cox" else constants - coefs @ columns.mean,
        features=predictors.names,
        penalty="lasso",
        family=family,
        status=STATUS[path.status],
        _scale=columns.scale,
        _penalised=np.isin(np.arange(columns.p), path.penalised),
        _curves=curves,
        _active=active,
    )
