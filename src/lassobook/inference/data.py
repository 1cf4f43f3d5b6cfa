"""The one conversion from a user's data to the standardised scale, and the one back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..checks import check_flag
from ..fitting.columns import Columns
from ..fitting.row_groups import RowGroups
from ..fitting.scaling import NotFiniteError
from ..fitting.workload import ONE_FIT, Workload
from ..solvers.compiling import Array
from .arrays import Matrix, as_groups, as_response, as_weights
from .design import Design, matrix_of

CONSTANT = 2e-15  # a response that varies no more, relative to its mean, is constant
ALL = slice(None)


class Units(NamedTuple):
    """The way between the standardised scale and the units of X and y."""

    x_mean: Array
    x_scale: Array
    y_mean: float
    y_scale: float

    def per_coefficient(self, chosen: Array | slice = ALL) -> Array:
        """A standardised coefficient, or its standard error, times this is in the user's units."""
        return self.y_scale / self.x_scale[chosen]

    def to_y(self, amount: Any) -> Any:
        """An alpha, a sigma or a difference of responses, in the units of y."""
        return amount * self.y_scale

    def from_y(self, amount: Any) -> Any:
        """The reverse of `to_y`."""
        return amount / self.y_scale

    def to_response(self, standardised: Array) -> Array:
        """Values of y."""
        return self.y_mean + self.to_y(standardised)

    def from_response(self, values: Array) -> Array:
        """The reverse of `to_response`."""
        return self.from_y(values - self.y_mean)

    def intercept(self, coef: Array, chosen: Array | slice = ALL) -> Array:
        """The intercept that goes with coefficients in the user's units."""
        return self.y_mean - coef @ self.x_mean[chosen]


class Weights(NamedTuple):
    """Each column's factor on alpha, on the standardised scale.

    Attributes
    ----------
    values : array
        0 for an unpenalised column; infinite for one that is constant or kept out.
    included : array
        False where the user keeps the column out.
    standardize : bool
        Whether the penalty applies to standardised columns, as it then must in each fold.
    """

    values: Array
    included: Array
    standardize: bool


@dataclass(frozen=True)
class Predictors:
    """X on the standardised scale, with what it takes to report on it.

    Attributes
    ----------
    given : Matrix
        X as it came, with its names and row labels.
    known_scores : dict
        Nodewise scores that were computed before, on the same Design.
    """

    given: Matrix
    columns: Columns
    known_scores: dict[Any, Any]

    @property
    def names(self) -> Sequence[Any]:
        """The column names, or the column numbers of an array."""
        return self.given.names

    def weights(self, penalty_weights: Any, standardize: bool, fits: int | None = None) -> Weights:
        """Convert the user's weights. With `fits`, there may be a row of them for each fit."""
        given = as_weights(penalty_weights, self.given, fits)
        values = given if check_flag(standardize, "standardize") else given / self.columns.scale
        values = np.where(self.columns.constant, np.inf, values)
        return Weights(values, given < np.inf, bool(standardize))


@dataclass(frozen=True)
class Data(Predictors):
    """A linear regression problem on the standardised scale.

    Attributes
    ----------
    y : array of shape (n,)
        Centred if there is an intercept, and scaled to a largest absolute value of 1.
    """

    y: Array
    groups: RowGroups | None
    units: Units


def standardise_predictors(
    X: Any, *, fit_intercept: bool, workload: Workload = ONE_FIT
) -> Predictors:
    """Check X, and bring it to the standardised scale."""
    fit_intercept = check_flag(fit_intercept, "fit_intercept")
    given = matrix_of(X)
    if isinstance(X, Design):
        return Predictors(given, X._standardised(fit_intercept), X._scores)
    return Predictors(given, _columns(given, fit_intercept, workload), {})


def standardise(
    X: Any, y: Any, *, fit_intercept: bool, groups: Any = None, workload: Workload = ONE_FIT
) -> Data:
    """Check X, y and the groups, and bring them to the standardised scale."""
    predictors = standardise_predictors(X, fit_intercept=fit_intercept, workload=workload)
    given, columns = predictors.given, predictors.columns
    response = as_response(y, given)
    mean = float(response.sum()) / columns.n if fit_intercept else 0.0
    centred = response - mean
    scale = float(np.abs(centred).max())
    if not scale < np.inf:
        raise ValueError("y is so large that its sum overflows; rescale it.")
    if scale <= CONSTANT * abs(mean):
        raise ValueError("y is constant, so there is nothing to fit.")
    return Data(
        given=given,
        columns=columns,
        y=centred / scale,
        groups=None if groups is None else as_groups(groups, given),
        units=Units(columns.mean, columns.scale, mean, scale),
        known_scores=predictors.known_scores,
    )


def _columns(given: Matrix, fit_intercept: bool, workload: Workload) -> Columns:
    try:
        return Columns(given.values, fit_intercept, workload)
    except NotFiniteError:
        given.check_finite()  # names the columns
        raise
