"""A fit on the standardised scale, which estimators finish and the bootstrap resamples."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from ..solvers.compiling import Array
from .cross_validation import Curve
from .debiasing import Scores
from .design import Columns
from .row_groups import RowGroups

if TYPE_CHECKING:
    from .linear_estimates import LinearEstimates


class Tuning(NamedTuple):
    """The folds and the curve that chose the penalty."""

    folds: Array
    curve: Curve


@dataclass
class Fit:
    """The data, the penalty and the estimates.

    Attributes
    ----------
    penalty : array of shape (1, p)
    included : array of shape (p,)
        False where an infinite weight keeps the column out.
    unit : array of shape (p,)
        A standardised coefficient times this is in the units of X and y.
    scores, estimates
        What the de-biased lasso adds, by its nodewise and its default method.
    dependent : list of arrays
        The sets of columns that the data cannot tell apart; found when intervals are wanted.
    """

    columns: Columns
    y: Array
    groups: RowGroups | None
    alpha: float
    penalty: Array
    standardize: bool
    included: Array
    tuning: Tuning | None
    lasso: Array
    coef: Array
    unit: Array
    scores: Scores | None = None
    estimates: "LinearEstimates | None" = None
    dependent: list[Array] = field(default_factory=list)
