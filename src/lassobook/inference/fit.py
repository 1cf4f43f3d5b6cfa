"""A tuned lasso on the standardised scale, from which every estimator goes on."""

from typing import NamedTuple

from ..fitting.cross_validation import Curve
from ..fitting.folds import Folds
from ..solvers.compiling import Array
from .data import Data, Weights


class Tuning(NamedTuple):
    """The folds and the curve that chose alpha."""

    folds: Folds
    curve: Curve


class Fit(NamedTuple):
    """The data, the penalty, and the lasso's coefficients.

    Attributes
    ----------
    tuning : Tuning or None
        None if alpha was given.
    n_jobs : int or None
        The threads that further work may use.
    """

    data: Data
    weights: Weights
    alpha: float
    tuning: Tuning | None
    lasso: Array
    n_jobs: int | None
