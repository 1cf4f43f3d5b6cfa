"""Fit any estimator to the data, and find the fastest faithful way to refit it."""

import copy
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone, is_regressor
from sklearn.utils.validation import has_fit_parameter

from ...fitting.workload import Workload
from ...solvers.compiling import Array
from ..base import _LassoBase
from ..data import standardise
from ..design import Design
from .refitters import CoefficientRefitter, Plan, Refitter
from .resamples import Population, Resamples


def fit_for_bootstrap(estimator: Any, X: Any, y: Any, groups: Any, plan: Plan) -> Refitter:
    """Fit a clone. The library's own refits serve only where `fit` is the library's own."""
    unfitted = _clone(estimator)
    if type(unfitted).fit is _LassoBase.fit and not hasattr(unfitted, "fit_resamples"):
        return unfitted._fit(X, y, groups, plan.n_resamples, plan.n_jobs).refitter(plan)
    return _fit_other(unfitted, X, y, groups, plan)


def _clone(estimator: Any) -> Any:
    """A clone, even if `cv` is a generator, which cannot be copied."""
    if not (isinstance(estimator, BaseEstimator) and is_regressor(estimator)):
        raise TypeError(
            "estimator must be an instance of a scikit-learn regressor with coef_, such as "
            f"lassobook.Lasso(), not {estimator!r}."
        )
    if isinstance(getattr(estimator, "cv", None), Iterator):
        estimator = copy.copy(estimator)
        estimator.cv = list(estimator.cv)
    return clone(estimator)


def _fit_other(unfitted: Any, X: Any, y: Any, groups: Any, plan: Plan) -> Refitter:
    fit_intercept = getattr(unfitted, "fit_intercept", True)
    workload = Workload(plan.n_resamples)
    data = standardise(X, y, fit_intercept=fit_intercept, groups=groups, workload=workload)
    ours = isinstance(unfitted, _LassoBase)
    if not ours:  # it gets what it will get from each resample: a copy, which it may overwrite
        X = data.given.take(np.arange(data.columns.n))
    fitted = _fit_clone(unfitted, X, y, groups)
    _coef_of(fitted, data.columns.p)

    predicted = fitted.predict(X if ours else data.given.take(slice(None)))
    signal = (np.ravel(predicted) - data.units.y_mean) / data.units.y_scale
    population = Population(data, signal, data.y - signal)
    included = data.weights(unfitted.penalty_weights if ours else None, True).included
    if _refits_batches(type(fitted)):
        refit = partial(_refit_batch, fitted, data.columns.p)
    else:
        shared = X if isinstance(X, Design) and not plan.scheme.resamples_rows else None
        refit = partial(_refit_clones, unfitted, shared, data.columns.p)
    return CoefficientRefitter(fitted, plan, population, refit, included)


def _refits_batches(kind: type) -> bool:
    """Whether the class has a `fit_resamples` that no later `fit` has made out of date."""
    for ancestor in kind.__mro__:
        if "fit_resamples" in vars(ancestor):
            return True
        if "fit" in vars(ancestor):
            break
    return False


def _refit_batch(fitted: Any, p: int, resamples: Resamples) -> Array:
    coefs = np.asarray(fitted.fit_resamples(resamples), float)
    if coefs.shape != (len(resamples), p):
        raise ValueError(
            f"{type(fitted).__name__}.fit_resamples must return an array of shape "
            f"{(len(resamples), p)}, not {coefs.shape}."
        )
    return coefs


def _refit_clones(unfitted: Any, shared: Design | None, p: int, resamples: Resamples) -> Array:
    """Fit a clone to each resample. Where the rows stay as they are, a Design can be `shared`."""
    coefs = np.empty((len(resamples), p))
    for b, (X, y, groups) in enumerate(resamples):
        coefs[b] = _coef_of(_fit_clone(unfitted, shared or X, y, groups), p)
    return coefs


def _fit_clone(unfitted: Any, X: Any, y: Any, groups: Any) -> Any:
    estimator = clone(unfitted)
    if groups is not None and has_fit_parameter(estimator, "groups"):
        estimator.fit(X, y, groups=groups)
    else:
        estimator.fit(X, y)
    return estimator


def _coef_of(fitted: Any, p: int) -> Array:
    coef = np.ravel(getattr(fitted, "coef_", []))
    if len(coef) != p:
        raise TypeError(
            f"estimator must have coef_, with a value for each of the {p} columns of X, once it "
            f"is fitted; {type(fitted).__name__} does not."
        )
    return coef
