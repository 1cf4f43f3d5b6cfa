"""The covariance statistics of many responses on one design."""

from typing import Any

import numpy as np

from ..checks import check_count
from ..fitting.workload import REUSED
from ..inference.arrays import as_numbers
from ..inference.data import standardise_predictors
from ..solvers.compiling import Array
from ..solvers.gains import leading_gains
from ..solvers.penalties import LASSO, PathProblem


def covariance_statistics(X: Any, Y: Any, count: int) -> Array:
    """The lasso's first `count` covariance statistics for each response, in the papers' setting.

    They are those of ``covariance_test(X, y, sigma=1, fit_intercept=False)``, at a small part of
    the cost of a loop. The whole Gram matrix of X is formed.

    Parameters
    ----------
    X : array, DataFrame or Design of shape (n, p)
    Y : array of shape (B, n)
        A row for each response.

    Returns
    -------
    array of shape (B, count)
        NaN where a path has no more entries.

    Examples
    --------
    >>> import numpy as np
    >>> from lassobook.simulation import covariance_statistics
    >>> covariance_statistics(np.eye(3), [[4, 3, 1], [1, -5, 2]], 2).round(6).tolist()
    [[4.0, 6.0], [15.0, 2.0]]
    """
    count = check_count(count, "count", 1)
    predictors = standardise_predictors(X, fit_intercept=False, workload=REUSED)
    columns = predictors.columns
    Y = as_numbers(Y, "Y")
    if Y.ndim != 2 or Y.shape[1] != columns.n:
        raise ValueError(f"Y must have a row of {columns.n} for each response, not {Y.shape}.")
    if not np.isfinite(Y).all():
        raise ValueError("Y holds NaN or infinity.")
    weights = predictors.weights(None, standardize=True).values
    problems = PathProblem(columns.gram(), columns.correlate(Y), weights, np.ones(columns.p), LASSO)
    return columns.n * leading_gains(problems, count, columns.gram_error())
