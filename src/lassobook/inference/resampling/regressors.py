"""Fit any estimator to the data, and find the fastest faithful way to refit it."""

import copy
import inspect
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone, is_regressor

from ...fitting.workload import Workload
from ...solvers.compiling import Array
from ..arrays import as_response
from ..base import _LassoBase
from ..data import standardise
from ..design import Design
from .refitters import CoefficientRefitter, Plan, Refitter
from .resamples import Population, Resample, Resamples


def fit_for_bootstrap(estimator: Any, X: Any, y: Any, groups: Any, plan: Plan) -> Refitter:
    """Fit a clone. The library's own refits serve only where `fit` is the library's own."""
    unfitted = _clone(estimator)
    if type(unfitted).fit is _LassoBase.fit and not hasattr(unfitted, "fit_resamples"):
        estimate = unfitted._fit(X, y, groups, plan.n_resamples, plan.n_jobs)
        return estimate.make_refitter(plan)
    return _Regressor(unfitted, X, y, groups, plan).refitter()


def _clone(estimator: Any) -> Any:
    """A clone, even if `cv` is a generator, which cannot be copied."""
    is_estimator = isinstance(estimator, BaseEstimator) and hasattr(estimator, "predict")
    if not (is_estimator and is_regressor(estimator)):
        raise TypeError(
            "estimator must be an instance of a scikit-learn regressor with predict and coef_, "
            f"such as lassobook.Lasso(), not {estimator!r}."
        )
    if isinstance(getattr(estimator, "cv", None), Iterator):
        estimator = copy.copy(estimator)
        estimator.cv = list(estimator.cv)
    return clone(estimator)


class _Regressor:
    """An estimator whose `fit` is not the library's. It gets copies, which it may overwrite."""

    def __init__(self, unfitted: Any, X: Any, y: Any, groups: Any, plan: Plan) -> None:
        self.unfitted = unfitted
        self.name = type(unfitted).__name__
        self.plan = plan
        self.is_subclass = isinstance(unfitted, _LassoBase)
        self.gets_groups = groups is not None and self._takes_groups()
        self.data = data = standardise(
            X,
            y,
            fit_intercept=getattr(unfitted, "fit_intercept", True),
            groups=groups,
            workload=Workload(plan.n_resamples),
        )
        # The library's estimators can share a Design's work wherever the rows stay as they are.
        self.design = X if self.is_subclass and isinstance(X, Design) else None
        labels = data.groups.labels.copy() if data.groups else None
        original = Resample(self._all_rows(), as_response(y, data.given).copy(), labels)
        self.fitted = self._fit_clone(original)

    def refitter(self) -> Refitter:
        data = self.data
        self._coef_of(self.fitted)
        signal = data.units.from_response(np.ravel(self.fitted.predict(self._all_rows())))
        population = Population(data, signal, data.y - signal)
        weights = self.unfitted.penalty_weights if self.is_subclass else None
        included = data.weights(weights, standardize=True).included
        refit = self._refit_batch if self._refits_batches() else self._refit_clones
        return CoefficientRefitter(self.fitted, self.plan, population, refit, included)

    def _all_rows(self) -> Any:
        return self.design or self.data.given.take(np.arange(self.data.columns.n))

    def _takes_groups(self) -> bool:
        """One that cannot, and cross-validates, would split the groups among its folds."""
        parameters = inspect.signature(self.unfitted.fit).parameters
        passes_on = any(one.kind is one.VAR_KEYWORD for one in parameters.values())
        if "groups" in parameters or (self.is_subclass and passes_on):
            return True
        if self.is_subclass or hasattr(self.unfitted, "cv"):
            raise ValueError(
                f"{self.name}.fit takes no groups, so it would treat the rows as independent. Give "
                "it that parameter, or use a regressor that does not cross-validate."
            )
        return False

    def _refits_batches(self) -> bool:
        """Whether the class has a `fit_resamples` that no later `fit` has made out of date."""
        for ancestor in type(self.fitted).__mro__:
            if "fit_resamples" in vars(ancestor):
                return True
            if "fit" in vars(ancestor):
                break
        return False

    def _refit_batch(self, resamples: Resamples) -> Array:
        coefs = np.asarray(self.fitted.fit_resamples(resamples), float)
        shape = len(resamples), self.data.columns.p
        if coefs.shape != shape or not np.isfinite(coefs).all():
            raise ValueError(
                f"{self.name}.fit_resamples must return a finite array of shape {shape}."
            )
        return coefs

    def _refit_clones(self, resamples: Resamples) -> Array:
        coefs = []
        for resample in resamples:
            if self.design and not self.plan.scheme.resamples_rows:
                resample = resample._replace(X=self.design)
            coefs.append(self._coef_of(self._fit_clone(resample)))
        return np.array(coefs)

    def _fit_clone(self, resample: Resample) -> Any:
        estimator = clone(self.unfitted)
        options = {"groups": resample.groups} if self.gets_groups else {}
        estimator.fit(resample.X, resample.y, **options)
        return estimator

    def _coef_of(self, fitted: Any) -> Array:
        coef = np.ravel(getattr(fitted, "coef_", []))
        if len(coef) != self.data.columns.p:
            raise TypeError(
                f"A fitted estimator must have coef_, with a value for each of the "
                f"{self.data.columns.p} columns of X, and {self.name} does not. For a pipeline or "
                "a search, subclass it and add a coef_ property in the units of X."
            )
        if not np.isfinite(coef).all():
            raise ValueError(f"A fit of {self.name} has NaN or infinity in its coef_.")
        return coef
