"""Logistic and Cox responses: their checks, and their paths."""

from typing import Any

import numpy as np

from ...checks import check_choice, check_count, check_flag
from ...fitting.likelihood_path import LikelihoodPath, SeparationError
from ...fitting.likelihoods import Cox, Likelihood, Logistic
from ...fitting.threads import one_blas_thread
from ...messages import listing
from ..arrays import Matrix, as_response
from ..data import Predictors, Weights, standardise_predictors
from .penalties import pieces_of

FAMILIES = ("gaussian", "binomial", "cox")


def is_gaussian(family: str, penalty: str, gamma: float | None) -> bool:
    """Check `family`, and that the penalty suits it."""
    check_choice(family, "family", FAMILIES)
    pieces_of(penalty, gamma)
    if family != "gaussian" and penalty != "lasso":
        raise ValueError(f'family="{family}" takes only penalty="lasso", not {penalty!r}.')
    return family == "gaussian"


def model_of(X: Any, y: Any, family: str, fit_intercept: bool) -> tuple[Predictors, Likelihood]:
    """Check X and y. Cox's model cannot see a shift, so its columns are always centred."""
    centre = check_flag(fit_intercept, "fit_intercept") or family == "cox"
    predictors = standardise_predictors(X, fit_intercept=centre)
    likelihood_of = _cox if family == "cox" else _logistic
    return predictors, likelihood_of(y, predictors.given)


def follow_likelihood(
    predictors: Predictors, likelihood: Likelihood, weights: Weights, max_steps: int | None
) -> LikelihoodPath:
    """The path on the standardised scale."""
    steps = None if max_steps is None else check_count(max_steps, "max_steps", 1)
    intercept = predictors.columns.fit_intercept and isinstance(likelihood, Logistic)
    try:
        with one_blas_thread():
            return LikelihoodPath(
                predictors.columns, likelihood, weights.values, intercept=intercept, max_steps=steps
            )
    except SeparationError:
        names = [predictors.names[j] for j in np.flatnonzero(weights.values == 0).tolist()]
        raise ValueError(
            f"The unpenalised columns ({listing(names)}) separate the outcomes of some or all of "
            "the rows, so their coefficients would be infinite. Give them a positive weight, or "
            "merge their rare levels."
        ) from None


def _logistic(y: Any, X: Matrix) -> Logistic:
    response = as_response(y, X)
    classes = np.unique(response)
    if len(classes) == 1:
        raise ValueError(f'y has only one class, {classes[0]:g}; family="binomial" needs two.')
    if len(classes) > 2:
        raise ValueError(
            f'family="binomial" needs a y with two values, such as 0 and 1, and y has '
            f"{len(classes)}: {listing(classes.tolist())}."
        )
    return Logistic(response == classes[1])


def _cox(y: Any, X: Matrix) -> Cox:
    time, event = as_response(y, X, parts=("time", "event")).T
    if not np.isin(event, (0, 1)).all():
        swapped = " The two columns may be swapped." if np.isin(time, (0, 1)).all() else ""
        raise ValueError(
            "The second column of y must be 1 for an event and 0 for a censored time, but it "
            f"holds {listing(np.unique(event).tolist())}.{swapped}"
        )
    if (time < 0).any():
        raise ValueError(f"y has a negative time, first at row {(time < 0).argmax()}.")
    if not event.any():
        raise ValueError("y has no events: every time is censored, so there is nothing to fit.")
    first = time[event == 1].min()
    if not ((time > first) | ((time == first) & (event == 0))).any():
        raise ValueError("No row outlives the first event in y, so there is nothing to compare.")
    return Cox(time, event)
