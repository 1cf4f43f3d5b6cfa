"""What the lasso adds to the findings: a fit, a ranking, and tests along its path."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...inference.estimators import LassoOLS
from ...inference.paths.covariance import covariance_test
from ...inference.paths.covariance_result import CovarianceTest
from ...inference.paths.path import solution_path
from ...inference.resampling.bootstrap import bootstrap
from ...messages import listing
from ..reading.limits import TableError
from ..table import Table

MOST_STEPS = 500
NEEDLESS_STEPS = 0.1  # ForwardStop's false discovery rate
NEGLIGIBLE = 1e-6  # of the response's standard deviation


@dataclass(frozen=True)
class Fit:
    """Least squares on the features that the lasso selects.

    Attributes
    ----------
    error : float
        The root mean square error on held-out rows, at the best penalty.
    explained : float
        One minus its square over the response's variance.
    """

    fitted: np.ndarray
    residuals: np.ndarray
    selected: int
    error: float
    explained: float


@dataclass(frozen=True)
class Evidence:
    """The fit, the ranking and the path.

    Attributes
    ----------
    ranking : DataFrame
        For each feature: lasso_ols_coef, generalized_t and rank.
    steps : DataFrame
        For each entry on the path: feature, step and pvalue. Dependent rows have no p-values.
    model : list or None
        The features that ForwardStop keeps; None if it cannot tell.
    """

    fit: Fit
    ranking: pd.DataFrame
    steps: pd.DataFrame
    model: list[str] | None


def gather_evidence(table: Table, resamples: int = 999, seed: int = 0) -> Evidence:
    """Bootstrap LassoOLS, and follow the lasso's path."""
    weights = table.penalty_weights
    result = bootstrap(
        LassoOLS(penalty_weights=weights, random_state=seed),
        table.design,
        table.y,
        "residual" if table.groups is None else "wild",
        n_resamples=resamples,
        n_jobs=-1,
        random_state=seed,
        groups=table.groups,
    )
    ranking = result.to_frame()[["coef", "generalized_t", "rank"]]
    ranking = ranking.rename(columns={"coef": "lasso_ols_coef"})
    fit = _fit(table, result.estimator)
    options: dict[str, Any] = {"max_steps": MOST_STEPS, "penalty_weights": weights}
    if not weights.any():
        return Evidence(fit, ranking, pd.DataFrame(columns=["feature", "step", "pvalue"]), None)
    if table.groups is not None:
        events = solution_path(table.design, table.y, **options).to_frame()
        entries = events[events["event"] == "enters"]
        steps = entries.assign(step=entries["knot"].rank(method="dense").astype(int), pvalue=np.nan)
        return Evidence(fit, ranking, steps[["feature", "step", "pvalue"]], None)
    test = covariance_test(table.design, table.y, random_state=seed, **options)
    return Evidence(fit, ranking, test.to_frame()[["feature", "step", "pvalue"]], _model(test))


def _fit(table: Table, estimator: LassoOLS) -> Fit:
    y = table.y.to_numpy()
    fitted = estimator.predict(table.X)
    if np.std(y - fitted) < NEGLIGIBLE * y.std():  # reading finds this unless the table is wide
        used = table.X.columns[abs(estimator.coef_) * table.X.std() > NEGLIGIBLE * y.std()]
        raise TableError(
            f"The response is an exact function of {listing(used)}; --exclude what it was computed "
            "from, or what was computed from it."
        )
    error = float(np.sqrt(estimator.cv_error_.min()))
    selected = int(np.count_nonzero(estimator.coef_))
    return Fit(fitted, y - fitted, selected, error, explained=1 - (error / y.std()) ** 2)


def _model(test: CovarianceTest) -> list[str] | None:
    # ForwardStop warns if it keeps every step that was tested, and the path goes on.
    with warnings.catch_warnings(record=True, action="always") as undecided:
        kept = test.forward_stop(NEEDLESS_STEPS, "covariance")
    if undecided:
        return None
    steps = test.to_frame()
    later = steps.loc[steps["step"] > kept, "alpha"]
    coef = test.path.coef_at(later.max() if len(later) else test.path.alphas[-1])
    return [test.path.features[j] for j in np.flatnonzero(coef).tolist()]
