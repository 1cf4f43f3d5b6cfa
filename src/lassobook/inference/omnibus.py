"""A test of whether any column has an effect."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..solvers.compiling import Array
from . import checks
from .blocks import one_blas_thread
from .design import columns_of
from .display import Printable
from .permutation import Permutations
from .unpenalised import project_out

if TYPE_CHECKING:
    import pandas as pd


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

    def _summary(self) -> tuple[str, pd.DataFrame, str]:
        import pandas as pd

        table = pd.DataFrame([{"feature": self.feature, "statistic": self.statistic}])
        return (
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
    """
    given = columns_of(X, fit_intercept=True)
    response, _, scale = checks.check_response(y, X, given.n, fit_intercept=True)
    with one_blas_thread():
        problem = project_out(given, response, given.penalty(True, penalty_weights))
        columns, tested = problem.columns, np.flatnonzero(problem.penalty < np.inf)
        if not len(tested):
            raise ValueError(
                "X has no column to test: each is constant, unpenalised or kept out, or is "
                "determined by the unpenalised ones."
            )

        def largest(targets: Array) -> Array:
            return abs(targets[..., tested]).max(axis=-1)

        targets = columns.correlate(problem.y)
        observed = float(largest(targets))
        permutations = Permutations(columns, n_permutations, random_state)
        pvalue = permutations.pvalue(observed, largest, problem.y * np.sqrt(problem.inflation()))
    best = int(tested[abs(targets[tested]).argmax()])
    return GlobalTest(columns.n * (observed * scale) ** 2, columns.names[best], pvalue)
