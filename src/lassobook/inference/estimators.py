"""The lasso and three estimators built on it, in scikit-learn's form."""

import warnings
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from scipy import special
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.exceptions import DataConversionWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from ..solvers.compiling import Array
from . import checks, debiasing
from .cross_validation import Curve, cross_validate, make_folds
from .design import Columns, Design, columns_of
from .fitting import Reweighting, fit_lasso
from .partial_ridge import PartialRidge


@dataclass
class Fit:
    """A fit on the standardised scale, which is what the bootstrap resamples."""

    columns: Columns
    y: Array
    alpha: float
    penalty: Array
    lasso: Array
    coef: Array
    unit: Array  # a standardised coefficient times this is in the units of X and y
    scores: debiasing.Scores | None = None


class Lasso(RegressorMixin, BaseEstimator):
    """The lasso: minimises RSS / (2n) + alpha * sum of abs(b), exactly.

    Parameters
    ----------
    alpha : positive number, "cv" or "cv-1se"
        The penalty; or the minimiser of the cross-validated error; or the largest penalty within
        one standard error of that minimum.
    cv : int, array of fold labels, scikit-learn splitter or list of (train, test) pairs
        An int makes that many random folds.
    alphas : array, optional
        Penalties to cross-validate. By default, up to 100 that span four decades.
    penalty_weights : array of shape (p,), optional
        A positive factor on each column's penalty, used as given.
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

    def fit(self, X: Any, y: Any) -> Self:
        """Fit to X, an (n, p) array, DataFrame or Design, and y, of length n."""
        self._fit(X, y)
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

    def _fit(self, X: Any, y: Any, resamples: int = 0, n_jobs: int | None = None) -> Fit:
        tuned = isinstance(self.alpha, str)
        if tuned:
            checks.check_choice(self.alpha, "alpha", ("cv", "cv-1se"))
        columns = columns_of(X, self.fit_intercept, self._expected_fits() + resamples)
        columns.n_jobs = n_jobs
        response, mean, scale = checks.check_response(y, X, columns.n, self.fit_intercept)
        if np.asarray(y).ndim == 2:
            message = "A column-vector y was passed when a 1d array was expected."
            warnings.warn(message, DataConversionWarning, stacklevel=3)
        penalty = columns.penalty(self.standardize, self.penalty_weights)[None]
        if tuned:
            curve = self._cross_validate(columns, response, penalty, scale)
            alpha = curve.choose(str(self.alpha)) * scale
            self.cv_alphas_ = curve.alphas * scale
            with np.errstate(over="ignore"):
                self.cv_error_, self.cv_stderr_ = (
                    curve.error * scale * scale,
                    curve.stderr * scale * scale,
                )
        else:
            alpha = checks.check_number(self.alpha, "alpha")
        fits = fit_lasso(
            columns, response[None], np.array([alpha / scale]), penalty, refit=self._refits
        )
        fit = Fit(
            columns,
            response,
            alpha / scale,
            penalty,
            fits[0, 0, 0],
            fits[-1, 0, 0],
            scale / columns.scale,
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

    def _cross_validate(self, columns: Columns, y: Array, penalty: Array, scale: float) -> Curve:
        folds = make_folds(self.cv, columns, y, checks.check_seed(self.random_state))
        grid = None
        if self.alphas is not None:
            grid = np.unique(checks.as_numbers(self.alphas, "alphas"))[::-1] / scale
            if not (len(grid) and np.isfinite(grid).all() and grid[-1] > 0):
                raise ValueError("alphas must be positive, finite numbers.")
        key = (
            self.standardize,
            *(np.asarray(a, float).tobytes() for a in (y, penalty, grid)),
            folds.tobytes(),
        )
        both = self._refits or columns.reused  # a Design's next estimator may want the other curve
        search = partial(
            cross_validate, columns, y[None], penalty, self.standardize, folds, both, grid
        )
        return columns.latest("curves", key, search)[self._refits]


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
        fit.coef = self._second_stage(fit.columns, fit.y[None], fit.lasso[None], None)[0]

    def _second_stage(
        self, columns: Columns, Y: Array, lassos: Array, rows: Reweighting | None
    ) -> Array:
        key = checks.check_number(self.ridge, "ridge"), self.standardize
        ridge = key[0] * (np.ones(columns.p) if self.standardize else columns.scale**-2)
        if not rows:
            wide = columns.p > 1.2 * columns.n
            if wide:
                solver = columns.latest(
                    "ridge", key, lambda: PartialRidge(columns.n * ridge, columns.matrix, wide)
                )
            else:
                solver = columns.latest(
                    "ridge", key, lambda: PartialRidge(ridge, columns.gram, wide)
                )
            return solver.fit(Y if wide else columns.correlate(Y), lassos != 0)
        coefs = np.empty_like(lassos)
        for b, weights in enumerate(rows.weights):
            kept = np.flatnonzero(weights)
            root, wide = np.sqrt(weights[kept]), columns.p > len(kept)
            matrix = (columns.matrix.take(kept, axis=1) - rows.means[b, :, None]) * root
            matrix[rows.constant[b]] = 0
            y, scaled = Y[b, kept][None] * root, ridge * rows.spreads[b] ** (2 * self.standardize)
            solver = PartialRidge(scaled, matrix if wide else matrix @ matrix.T, wide)
            coefs[b] = solver.fit(y if wide else y @ matrix.T, lassos[b, None] != 0)
        return coefs


class DebiasedLasso(Lasso):
    """The de-biased lasso (Zhang and Zhang, 2014; van de Geer et al., 2014).

    Parameters
    ----------
    alpha : positive number, "cv" or "cv-1se"
        The penalty of the initial lasso.
    nodewise_alpha : positive number or "auto"
        The penalty of each column's regression on the others. "auto" cross-validates it on a
        sample of columns, then lowers it until the estimates' mean variance has grown by 60%
        (or to an eighth, if that comes first); it always refers to standardised columns.
    robust : bool
        Use standard errors that allow for unequal error variances.
    n_jobs : int, optional
        Threads for the nodewise regressions; -1 for all cores.

    Attributes
    ----------
    stderr_, pvalues_ : arrays of shape (p,)
        From the normal approximation, not adjusted for multiplicity. NaN for a constant or
        duplicated column, whose ``coef_`` is the lasso's.
    lasso_coef_ : array of shape (p,)
    nodewise_alpha_ : float

    Notes
    -----
    The other parameters and attributes are those of :class:`Lasso`.
    """

    def __init__(
        self, alpha: float | str = "cv-1se", nodewise_alpha: float | str = "auto",
        robust: bool = True, *, cv: Any = 10, alphas: Any = None, penalty_weights: Any = None,
        standardize: bool = True, fit_intercept: bool = True, random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:  # fmt: skip
        super().__init__(
            alpha, cv, alphas=alphas, penalty_weights=penalty_weights, standardize=standardize,
            fit_intercept=fit_intercept, random_state=random_state,
        )  # fmt: skip
        self.nodewise_alpha, self.robust, self.n_jobs = nodewise_alpha, robust, n_jobs

    def _expected_fits(self) -> float:
        return 1e6

    def _scores(self, columns: Columns) -> debiasing.Scores:
        alpha = None
        if isinstance(self.nodewise_alpha, str):
            checks.check_choice(self.nodewise_alpha, "nodewise_alpha", ("auto",))
        else:
            alpha = checks.check_number(self.nodewise_alpha, "nodewise_alpha")
        seed = checks.check_seed(self.random_state)
        return debiasing.nodewise_scores(
            columns, alpha, self.standardize, seed, self.n_jobs or columns.n_jobs
        )

    def _finish(self, fit: Fit) -> None:
        checks.check_flags(robust=self.robust)
        columns, lasso = fit.columns, fit.lasso[None]
        if debiasing.degrees_of_freedom(columns, fit.lasso) < 1:
            raise ValueError(
                f"The lasso at alpha={self.alpha!r} fits all {columns.n} rows, leaving nothing "
                "to estimate the noise from; give a larger alpha."
            )
        debiasing.warn_unidentified(columns)
        fit.scores = scores = self._scores(columns)
        errors = columns.residuals(fit.y[None], lasso)
        correction, stderr = debiasing.debias(columns, scores, lasso, errors, self.robust)
        fit.coef, stderr = (
            fit.lasso + correction[0],
            np.where(columns.unidentified, np.nan, stderr[0]),
        )
        self.lasso_coef_, self.stderr_ = fit.lasso * fit.unit, stderr * fit.unit
        self.pvalues_ = 2 * special.ndtr(-abs(fit.coef / stderr))
        self.nodewise_alpha_ = scores.alpha
