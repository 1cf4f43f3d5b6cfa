"""The lasso and two estimators built on it, in scikit-learn's form."""

import numbers
import warnings
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.exceptions import DataConversionWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from ..solvers.compiling import Array
from . import checks
from .cross_validation import cross_validate, default_grid, make_folds
from .design import Columns, Design, columns_of
from .fit import Fit, Tuning
from .fitting import Reweighting, fit_lasso
from .partial_ridge import PartialRidge
from .row_groups import RowGroups


class Lasso(RegressorMixin, BaseEstimator):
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
    """

    _refits = False  # whether the estimate, and so the cross-validation, is least squares

    def __init__(
        self, alpha: float | str = "cv", cv: Any = 10, *, alphas: Any = None,
        penalty_weights: Any = None, standardize: bool = True, fit_intercept: bool = True,
        random_state: Any = 0,
    ) -> None:  # fmt: skip
        self.alpha, self.cv, self.alphas = alpha, cv, alphas
        self.penalty_weights, self.standardize = penalty_weights, standardize
        self.fit_intercept, self.random_state = fit_intercept, random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Fit to X, an (n, p) array, DataFrame or Design, and y, of length n.

        `groups` has a label for each row. Rows that share one may be dependent, and standard
        errors allow for it. Random folds keep them together; a splitter is passed the labels, and
        folds that you list are used as given.
        """
        self._fit(X, y, groups)
        return self

    def predict(self, X: Any) -> Array:
        """The fitted values at the rows of X."""
        check_is_fitted(self)
        values, names = checks.check_matrix(X, min_rows=1)
        self._match_columns(X, reset=False)
        checks.check_finite(values, names)
        return values @ self.coef_ + self.intercept_

    def _match_columns(self, X: Any, reset: bool) -> None:
        if (
            reset and type(X) is np.ndarray
        ):  # scikit-learn's check would take longer than a small fit
            self.n_features_in_ = X.shape[1]
            self.__dict__.pop("feature_names_in_", None)
            return
        if isinstance(X, Design) and not isinstance(X.names, range):
            import pandas as pd

            X = pd.DataFrame(np.zeros((1, X.shape[1])), columns=X.names)
        validate_data(self, X, reset=reset, skip_check_array=True)

    def _fit(
        self, X: Any, y: Any, groups: Any, resamples: int = 0, n_jobs: int | None = None
    ) -> Fit:
        tuned = isinstance(self.alpha, str)
        if tuned:
            checks.check_choice(self.alpha, "alpha", ("cv", "cv-1se"))
        columns = columns_of(X, self.fit_intercept, self._expected_fits() + resamples)
        columns.n_jobs = n_jobs
        response, mean, scale = checks.check_response(y, X, columns.n, self.fit_intercept)
        if np.asarray(y).ndim == 2:
            message = "A column-vector y was passed when a 1d array was expected."
            warnings.warn(message, DataConversionWarning, stacklevel=3)
        row_groups = None if groups is None else RowGroups(groups, X, columns.n)
        weights = columns.weights(self.penalty_weights)
        penalty = columns.penalty(self.standardize, weights)[None]
        tuning = self._tune(columns, response, penalty, scale, row_groups) if tuned else None
        self._keep_curve(tuning, scale)
        if tuning:
            alpha = tuning.curve.choose(str(self.alpha)) * scale
        else:
            alpha = checks.check_number(self.alpha, "alpha")
        fits = fit_lasso(
            columns, response[None], np.array([alpha / scale]), penalty, refit=self._refits
        )
        fit = Fit(
            columns=columns,
            y=response,
            groups=row_groups,
            alpha=alpha / scale,
            penalty=penalty,
            standardize=self.standardize,
            included=weights < np.inf,
            tuning=tuning,
            lasso=fits[0, 0, 0],
            coef=fits[-1, 0, 0],
            unit=scale / columns.scale,
        )
        self._finish(fit)
        self._match_columns(X, reset=True)
        self.alpha_, self.coef_ = alpha, fit.coef * fit.unit
        self.intercept_ = float(mean - columns.mean @ self.coef_)
        return fit

    def _expected_fits(self) -> float:
        return 4 if isinstance(self.alpha, str) else 1

    def _finish(self, fit: Fit) -> None:
        """Turn the lasso into this estimator."""

    def _keep_curve(self, tuning: Tuning | None, scale: float) -> None:
        """Publish this fit's cross-validation curve, or forget an earlier fit's."""
        if tuning is None:
            for name in ("cv_alphas_", "cv_error_", "cv_stderr_"):
                self.__dict__.pop(name, None)
            return
        self.cv_alphas_ = tuning.curve.alphas * scale
        with np.errstate(over="ignore"):
            self.cv_error_ = tuning.curve.error * scale * scale
            self.cv_stderr_ = tuning.curve.stderr * scale * scale

    def _grid(self, columns: Columns, y: Array, penalty: Array, scale: float) -> Array | None:
        """The penalties that the user asked for, on the standardised scale."""
        if self.alphas is None:
            return None
        if isinstance(self.alphas, numbers.Number):
            points = checks.check_count(self.alphas, "alphas, if not a list of penalties,", 2)
            checks.check_size(points * columns.p, "The grid", "lower alphas")
            return default_grid(columns, y[None], penalty, points)
        grid = np.unique(checks.as_numbers(self.alphas, "alphas"))[::-1] / scale
        if not (len(grid) and np.isfinite(grid).all() and grid[-1] > 0):
            raise ValueError("alphas must be positive, finite numbers.")
        return grid

    def _tune(
        self, columns: Columns, y: Array, penalty: Array, scale: float, groups: RowGroups | None
    ) -> Tuning:
        folds = make_folds(self.cv, columns, y, checks.check_seed(self.random_state), groups)
        grid = self._grid(columns, y, penalty, scale)
        key = (
            self.standardize,
            *(np.asarray(a, float).tobytes() for a in (y, penalty, grid)),
            folds.tobytes(),
        )
        both = self._refits or columns.reused  # a Design's next estimator may want the other curve
        search = partial(
            cross_validate, columns, y[None], penalty, self.standardize, folds, both, grid
        )
        return Tuning(folds, columns.latest("curves", key, search)[self._refits])


class LassoOLS(Lasso):
    """Least squares on the columns that the lasso selects (Liu and Yu, 2013).

    Cross-validation scores the refit. Parameters and attributes are those of :class:`Lasso`.
    """

    _refits = True


class LassoPartialRidge(Lasso):
    """No penalty on the lasso's support, and a ridge penalty on the rest (Liu, Xu and Li, 2020).

    Parameters
    ----------
    ridge : positive number
        The second stage minimises RSS / n + ridge * sum of b_j^2 over the unselected columns,
        scaled to mean square 1. The default equals a penalty of 1/n on columns of norm 1.

    Notes
    -----
    The other parameters and the attributes are those of :class:`Lasso`.
    """

    def __init__(
        self, alpha: float | str = "cv", cv: Any = 10, *, ridge: float = 1.0, alphas: Any = None,
        penalty_weights: Any = None, standardize: bool = True, fit_intercept: bool = True,
        random_state: Any = 0,
    ) -> None:  # fmt: skip
        super().__init__(
            alpha, cv, alphas=alphas, penalty_weights=penalty_weights, standardize=standardize,
            fit_intercept=fit_intercept, random_state=random_state,
        )  # fmt: skip
        self.ridge = ridge

    def _finish(self, fit: Fit) -> None:
        fit.coef = self._second_stage(fit, fit.y[None], fit.lasso[None], None)[0]

    def _second_stage(self, fit: Fit, Y: Array, lassos: Array, rows: Reweighting | None) -> Array:
        columns, included = fit.columns, fit.included
        key = checks.check_number(self.ridge, "ridge"), self.standardize, included.tobytes()
        ridge = key[0] * (np.ones(columns.p) if self.standardize else columns.scale**-2)
        if not rows:
            wide = columns.p > 1.2 * columns.n

            def factorise() -> PartialRidge:
                matrix = columns.matrix if wide else columns.gram
                if not included.all():  # a column of zeros gets a coefficient of zero
                    matrix = matrix * (included[:, None] if wide else np.outer(included, included))
                return PartialRidge(columns.n * ridge if wide else ridge, matrix, wide)

            solver = columns.latest("ridge", key, factorise)
            return solver.fit(Y if wide else columns.correlate(Y) * included, lassos != 0)
        coefs = np.empty_like(lassos)
        for b, weights in enumerate(rows.weights):
            kept = np.flatnonzero(weights)
            root, wide = np.sqrt(weights[kept]), columns.p > len(kept)
            matrix = (columns.matrix.take(kept, axis=1) - rows.means[b, :, None]) * root
            matrix[rows.constant[b] | ~included] = 0
            y, scaled = Y[b, kept][None] * root, ridge * rows.spreads[b] ** (2 * self.standardize)
            solver = PartialRidge(scaled, matrix if wide else matrix @ matrix.T, wide)
            coefs[b] = solver.fit(y if wide else y @ matrix.T, lassos[b, None] != 0)
        return coefs
