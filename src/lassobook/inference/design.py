"""A design matrix that remembers the work done on it."""

from typing import Any

import numpy as np

from ..fitting.columns import Columns
from ..fitting.workload import REUSED
from ..solvers.compiling import Array
from .arrays import MIN_ROWS, Matrix, as_matrix


class Design:
    """A design matrix that remembers the work done on it.

    Pass it wherever X is accepted. Its scaling, Gram matrix, fold Gram matrices and nodewise
    scores are computed when first needed and then reused, and estimators fitted in a row to one
    response share one cross-validation. It keeps its own copy of X, and of its labels.

    Parameters
    ----------
    X : array or DataFrame of shape (n, p)

    Attributes
    ----------
    values : read-only array of shape (n, p)
    names : sequence
        The column names, or the column numbers of an array.
    index : pandas Index or None
    shape : tuple

    Examples
    --------
    >>> import lassobook as lb
    >>> from sklearn.datasets import load_diabetes
    >>> X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    >>> design = lb.Design(X)
    >>> design
    Design(442 rows x 10 columns)
    >>> lasso = lb.Lasso().fit(design, y)
    >>> refit = lb.LassoOLS().fit(design, y)  # no second cross-validation
    """

    def __init__(self, X: Any) -> None:
        matrix = matrix_of(X)
        matrix.check_finite()
        self.values: Array = np.array(matrix.values, order="F")
        self.values.flags.writeable = False
        self.names = matrix.names
        self.index = matrix.labels
        self.shape = self.values.shape
        self._scores: dict[Any, Any] = {}
        self._columns: dict[bool, Columns] = {}

    @property
    def _matrix(self) -> Matrix:
        return Matrix(self.values, self.names, self.index)

    def _standardised(self, fit_intercept: bool) -> Columns:
        if fit_intercept not in self._columns:
            self._columns[fit_intercept] = Columns(self.values, fit_intercept, REUSED)
        return self._columns[fit_intercept]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.values, dtype=dtype, copy=copy)

    def __len__(self) -> int:
        return self.shape[0]

    def __getstate__(self) -> dict[str, Any]:
        """Travel with the nodewise scores, which are slow to make, and without the large rest."""
        return {**self.__dict__, "_columns": {}}

    def __repr__(self) -> str:
        n, p = self.shape
        return f"Design({n} rows x {p} columns)"


def matrix_of(X: Any, min_rows: int = MIN_ROWS) -> Matrix:
    """The values, names and labels of an array, a DataFrame or a Design."""
    return X._matrix if isinstance(X, Design) else as_matrix(X, min_rows)
