"""A test of whether any column has an effect."""

from dataclasses import dataclass
from typing import Any

import numpy as np
lazy import pandas as pd

from ... import checks
from ...fitting.threads import one_blas_thread
from ...fitting.unpenalised import project_out
from ...solvers.compiling import Array
from ..data import standardise
from ..display import Printable, Summary
from .permutation import Permutations


@dataclass(frozen=True, repr=False, eq=False)
class GlobalTest(Printable):
    """What :func:`global_test` returns.

    Attributes
    ----------
    statistic : float
        The largest drop in the residual sum of squares that one column makes.
    feature
        That column's name or number. It need not have an effect itself.
    pvalue : float
    """

    statistic: float
    feature: Any
    pvalue: float

    def _summary(self) -> Summary:
        table = pd.DataFrame([{"feature": self.feature, "statistic": self.statistic}])
        return Summary(
            "Global test: the largest drop in RSS, by permutation",
            table.assign(pvalue=self.pvalue),
            "A small p-value says that some column has an effect, not which.",
        )


def global_test(
    X: Any,
    y: Any,
    *,
    penalty_weights: Any = None,
    n_permutations: int = 999,
    random_state: Any = 0,
) -> GlobalTest:
    """Test that no column of X has an effect on y, by the best single column's drop in RSS.

    The p-value comes from permuting y. It holds for any design if the errors are independent
    and have one law, whatever that is.

    Parameters
    ----------
    X : array, DataFrame or Design of shape (n, p)
    y : array of shape (n,)
    penalty_weights : array of shape (p,), optional
        A column of weight 0 is adjusted for and not tested; residuals are then permuted, and the
        test is approximate. One of infinite weight is left out. Other values make no difference.
    n_permutations : int
        The p-value is at least 1 / (n_permutations + 1). Fewer are drawn if it is plainly large.
    random_state : int, NumPy generator or None

    Returns
    -------
    GlobalTest

    References
    ----------
    Fan and Ke (2014). Discussion: "A significance test for the lasso". *The Annals of Statistics*
    42.

    Examples
    --------
    >>> import lassobook as lb
    >>> from sklearn.datasets import load_diabetes
    >>> X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    >>> test = lb.global_test(X, y)
    >>> test.feature, test.pvalue
    ('bmi', 0.001)
    """
    n_permutations = checks.check_count(n_permutations, "n_permutations", 1)
    seed = checks.check_seed(random_state)
    data = standardise(X, y, fit_intercept=True)
    weights = data.weights(penalty_weights, standardize=True)
    with one_blas_thread():
        problem = project_out(data.columns, data.y, weights.values)
        tested = np.flatnonzero(problem.weights < np.inf)
        if not len(tested):
            raise ValueError(
                "X has no column to test: each is constant, unpenalised or kept out, or is "
                "determined by the unpenalised ones."
            )

        def largest(correlations: Array) -> Array:
            if len(tested) < correlations.shape[1]:
                correlations = correlations.take(tested, axis=1)
            return np.maximum(correlations.max(axis=1), -correlations.min(axis=1))

        sizes = abs(problem.columns.correlate(problem.y)[tested])
        observed = float(sizes.max())
        residuals = problem.y * np.sqrt(problem.inflation())
        permutations = Permutations(problem.columns, n_permutations, seed)
        pvalue = permutations.pvalue(observed, largest, residuals)
    return GlobalTest(
        statistic=data.columns.n * data.units.to_y(observed) ** 2,
        feature=data.names[int(tested[sizes.argmax()])],
        pvalue=pvalue,
    )
