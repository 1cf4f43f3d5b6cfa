"""What the estimators share: their options, the choice of alpha, and scikit-learn's conventions."""

import numbers
from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.exceptions import DataConversionWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from .. import checks
from ..fitting.cross_validation import cross_validate, default_grid
from ..fitting.folds import make_folds
from ..fitting.lasso import fit_at
from ..fitting.memo import remembered
from ..fitting.problems import Fits, Problems
from ..fitting.workload import CROSS_VALIDATION, ONE_FIT, Workload
from ..messages import warn
from ..solvers.compiling import Array
from .arrays import as_numbers
from .data import Data, Units, Weights, standardise
from .design import Design, matrix_of
from .fit import Fit, Tuning
from .resampling.refitters import Plan, Refitter

_shared_cross_validation = remembered()(cross_validate)


class Estimate(NamedTuple):
    """Standardised coefficients, and how to get ready to bootstrap them."""

    coef: Array
    make_refitter: Callable[[Plan], Refitter]


class _LassoBase(RegressorMixin, BaseEstimator):
    """Tunes and fits a lasso. A subclass turns that into its own estimate, in `_estimate`."""

    _least_squares = False  # whether to fit, and cross-validate, least squares on the support

    def __init__(
        self,
        alpha: float | str = "cv",
        cv: Any = 10,
        *,
        alphas: Any = None,
        penalty_weights: Any = None,
        standardize: bool = True,
        fit_intercept: bool = True,
        random_state: Any = 0,
    ) -> None:
        self.alpha = alpha
        self.cv = cv
        self.alphas = alphas
        self.penalty_weights = penalty_weights
        self.standardize = standardize
        self.fit_intercept = fit_intercept
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Fit to the data.

        Parameters
        ----------
        X : array, DataFrame or Design of shape (n, p)
        y : array of shape (n,)
        groups : array of shape (n,), optional
            Rows that share a label may be dependent, and standard errors allow for it. Random
            folds keep them together; a splitter is passed the labels, and folds that you list are
            used as given.

        Returns
        -------
        self
        """
        self._fit(X, y, groups)
        return self

    def predict(self, X: Any) -> Array:
        """The fitted values at the rows of X.

        Returns
        -------
        array of shape (len(X),)
        """
        check_is_fitted(self)
        matrix = matrix_of(X, min_rows=1)
        self._match_columns(X, reset=False)
        matrix.check_finite()
        return matrix.values @ self.coef_ + self.intercept_

    def _estimate(self, fit: Fit, problems: Problems, fits: Fits) -> Estimate:
        """Go on from the tuned lasso, `fit`.

        `problems` and `fits` are the same data and lasso as a batch of one, so that code written
        for batches of resamples serves the data too.
        """
        raise NotImplementedError

    def _workload(self) -> Workload:
        return CROSS_VALIDATION if isinstance(self.alpha, str) else ONE_FIT

    def _fit(
        self, X: Any, y: Any, groups: Any, resamples: int = 0, n_jobs: int | None = None
    ) -> Estimate:
        """`fit`, for a bootstrap too, which says how many fits will follow and on what threads."""
        if isinstance(self.alpha, str):
            checks.check_choice(self.alpha, "alpha", ("cv", "cv-1se"))
        workload = self._workload().plus(resamples)
        data = standardise(X, y, fit_intercept=self.fit_intercept, groups=groups, workload=workload)
        if np.asarray(y).ndim == 2:
            message = "A column-vector y was passed when a 1d array was expected."
            warn(message, DataConversionWarning)
        weights = data.weights(self.penalty_weights, self.standardize)
        if data.columns.use_gram:
            data.columns.gram(n_jobs)

        units = data.units
        if isinstance(self.alpha, str):
            tuning = self._tune(data, weights)
            given_alpha = units.to_y(tuning.curve.choose(self.alpha))
        else:
            tuning = None
            given_alpha = checks.check_number(self.alpha, "alpha")
        alpha = units.from_y(given_alpha)
        problems = Problems(data.columns, data.y, weights.values)
        fits = fit_at(problems, alpha, least_squares=self._least_squares)
        fit = Fit(data, weights, alpha, tuning, fits.lasso[0], n_jobs)
        estimate = self._estimate(fit, problems, fits)

        self._match_columns(X, reset=True)
        self._publish_curve(tuning, units)
        self.alpha_ = given_alpha
        self.coef_ = estimate.coef * units.per_coefficient()
        self.intercept_ = float(units.intercept(self.coef_))
        return estimate

    def _tune(self, data: Data, weights: Weights) -> Tuning:
        columns = data.columns
        seed = checks.check_seed(self.random_state)
        folds = make_folds(self.cv, columns, data.y, seed, data.groups)
        both = columns.workload.reused  # the next estimator on a Design may want the other curve
        curves = _shared_cross_validation(
            columns,
            data.y,
            weights.values,
            folds,
            standardize=weights.standardize,
            lasso=both or not self._least_squares,
            least_squares=both or self._least_squares,
            alphas=self._grid(data, weights),
        )
        return Tuning(folds, curves.least_squares if self._least_squares else curves.lasso)

    def _grid(self, data: Data, weights: Weights) -> Array | None:
        """The alphas that the user asked for, on the standardised scale."""
        if self.alphas is None:
            return None
        if isinstance(self.alphas, numbers.Number):
            points = checks.check_count(self.alphas, "alphas, if not a list of penalties,", 2)
            checks.check_size(points * data.columns.p, "The grid", "lower alphas")
            return default_grid(data.columns, data.y, weights.values, points)
        grid = data.units.from_y(np.unique(as_numbers(self.alphas, "alphas"))[::-1])
        if not (len(grid) and np.isfinite(grid).all() and grid[-1] > 0):
            raise ValueError("alphas must be positive, finite numbers.")
        return grid

    def _publish_curve(self, tuning: Tuning | None, units: Units) -> None:
        """Keep this fit's cross-validation curve, or forget an earlier fit's."""
        if tuning is None:
            for name in ("cv_alphas_", "cv_error_", "cv_stderr_"):
                self.__dict__.pop(name, None)
            return
        self.cv_alphas_ = units.to_y(tuning.curve.alphas)
        with np.errstate(over="ignore"):  # these are in the units of y, squared
            self.cv_error_ = units.to_y(units.to_y(tuning.curve.error))
            self.cv_stderr_ = units.to_y(units.to_y(tuning.curve.stderr))

    def _match_columns(self, X: Any, reset: bool) -> None:
        """Record the number and the names of the columns, or check them against the record."""
        if reset and type(X) is np.ndarray:  # scikit-learn would take longer than a small fit
            self.n_features_in_ = X.shape[1]
            self.__dict__.pop("feature_names_in_", None)
            return
        if isinstance(X, Design) and not isinstance(X.names, range):
            X = matrix_of(X).take(slice(1))
        validate_data(self, X, reset=reset, skip_check_array=True)
