"""The lasso, and two estimators that refit its support, in scikit-learn's form."""

from functools import partial
from typing import Any

import numpy as np

from ..checks import check_number
from ..fitting.lasso import fit_at
from ..fitting.partial_ridge import fit_partial_ridge, fit_reweighted_partial_ridge
from ..fitting.problems import Fits, Problems
from ..solvers.compiling import Array
from .base import Estimate, _LassoBase
from .fit import Fit
from .resampling.refitters import CoefficientRefitter, Plan
from .resampling.resamples import Population, Resamples


class _TwoStage(_LassoBase):
    """An estimator whose second stage works on a batch of lassos: the data's, or resamples'."""

    def _second_stage(self, fit: Fit, problems: Problems, fits: Fits) -> Array:
        raise NotImplementedError

    def _estimate(self, fit: Fit, problems: Problems, fits: Fits) -> Estimate:
        (coef,) = self._second_stage(fit, problems, fits)
        return Estimate(coef, partial(self._refitter, fit, coef))

    def _refitter(self, fit: Fit, coef: Array, plan: Plan) -> CoefficientRefitter:
        def refit(resamples: Resamples) -> Array:
            problems = resamples._problems(fit.weights)
            fits = fit_at(problems, fit.alpha, fit.lasso, self._least_squares)
            return self._second_stage(fit, problems, fits) * fit.data.units.per_coefficient()

        population = Population.around(fit.data, coef)
        return CoefficientRefitter(self, plan, population, refit, fit.weights.included)


class Lasso(_TwoStage):
    """The lasso: minimises RSS / (2n) + alpha * sum of abs(b), exactly.

    Parameters
    ----------
    alpha : positive number, "cv" or "cv-1se"
        The penalty; or the minimiser of the cross-validated error; or the largest penalty within
        one standard error of that minimum.
    cv : int, array of fold labels, scikit-learn splitter or iterable of (train, test) pairs
        An int makes that many random folds, which keep groups of rows whole. None means 10.
    alphas : array or int, optional
        Penalties to cross-validate, or how many. By default, up to 100 that span four decades,
        and more where the columns' penalties are unequal.
    penalty_weights : array of shape (p,), optional
        A factor on each column's penalty, used as given. 0 leaves the column unpenalised, and
        infinity keeps it out.
    standardize : bool
        Apply the penalty to columns scaled to mean square 1. Coefficients are in the units of X
        either way.
    fit_intercept : bool
    random_state : int, NumPy generator or None
        Seeds the folds.

    Attributes
    ----------
    coef_ : array of shape (p,)
    intercept_ : float
    alpha_ : float
    cv_alphas_, cv_error_, cv_stderr_ : arrays
        The cross-validation curve, if there was one.

    References
    ----------
    Tibshirani (1996). Regression shrinkage and selection via the lasso. *Journal of the Royal
    Statistical Society, Series B* 58, 267-288.

    Examples
    --------
    >>> import lassobook as lb
    >>> from sklearn.datasets import load_diabetes
    >>> X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    >>> model = lb.Lasso(alpha=20).fit(X, y)
    >>> model.coef_.round(1).tolist()
    [0.0, 0.0, 4.1, 0.1, 0.0, 0.0, 0.0, 0.0, 29.1, 0.0]
    >>> model.predict(X[:2]).round().tolist()
    [182.0, 110.0]
    """

    def _second_stage(self, fit: Fit, problems: Problems, fits: Fits) -> Array:
        return fits.lasso


class LassoOLS(_TwoStage):
    """Least squares on the columns that the lasso selects.

    Cross-validation scores the refit. Parameters and attributes are those of :class:`Lasso`.

    References
    ----------
    Liu and Yu (2013). Asymptotic properties of Lasso+mLS and Lasso+Ridge in sparse
    high-dimensional linear regression. *Electronic Journal of Statistics* 7, 3124-3169.

    Examples
    --------
    >>> import lassobook as lb
    >>> from sklearn.datasets import load_diabetes
    >>> X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    >>> lb.LassoOLS(alpha=20).fit(X, y).coef_.round(1).tolist()
    [0.0, 0.0, 6.5, 0.9, 0.0, 0.0, 0.0, 0.0, 49.6, 0.0]
    """

    _least_squares = True
    _undoes_shrinkage = True

    def _second_stage(self, fit: Fit, problems: Problems, fits: Fits) -> Array:
        return fits.least_squares


class LassoPartialRidge(_TwoStage):
    """No penalty on the lasso's support, and a ridge penalty on the rest.

    Parameters
    ----------
    ridge : positive number
        The second stage minimises RSS / n + ridge * sum of b_j^2 over the unselected columns,
        scaled to mean square 1. The default equals a penalty of 1/n on columns of norm 1.

    Notes
    -----
    The other parameters and the attributes are those of :class:`Lasso`.

    References
    ----------
    Liu, Xu and Li (2020). A bootstrap lasso + partial ridge method to construct confidence
    intervals for parameters in high-dimensional sparse linear models. *Statistica Sinica*.

    Examples
    --------
    >>> import lassobook as lb
    >>> from sklearn.datasets import load_diabetes
    >>> X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    >>> lb.LassoPartialRidge(alpha=20).fit(X, y).coef_[1:4].round(1).tolist()
    [-8.1, 6.2, 1.0]
    """

    _undoes_shrinkage = True

    def __init__(
        self,
        alpha: float | str = "cv",
        cv: Any = 10,
        *,
        ridge: float = 1.0,
        alphas: Any = None,
        penalty_weights: Any = None,
        standardize: bool = True,
        fit_intercept: bool = True,
        random_state: Any = 0,
    ) -> None:
        super().__init__(
            alpha,
            cv,
            alphas=alphas,
            penalty_weights=penalty_weights,
            standardize=standardize,
            fit_intercept=fit_intercept,
            random_state=random_state,
        )
        self.ridge = ridge

    def _second_stage(self, fit: Fit, problems: Problems, fits: Fits) -> Array:
        columns, reweighting = problems.columns, problems.reweighting
        ridge = np.full(columns.p, check_number(self.ridge, "ridge"))
        if not self.standardize:
            ridge *= columns.scale**-2
        supports = fits.lasso != 0
        included = fit.weights.included
        if reweighting is None:
            return fit_partial_ridge(columns, problems.Y, supports, ridge, included)
        variances = reweighting.scales**2 if self.standardize else np.ones_like(reweighting.scales)
        return fit_reweighted_partial_ridge(
            reweighting, problems.Y, supports, ridge * variances, included
        )
