"""The de-biased lasso: the published estimator, and a default that holds on real designs."""

from typing import Any

import numpy as np

from ..solvers.compiling import Array
from . import checks, debiasing, linear_estimates
from .blocks import one_blas_thread
from .estimators import Lasso
from .fit import Fit
from .identification import dependent_sets, members_of, warn_dependent
from .noise import two_sided


class DebiasedLasso(Lasso):
    """Estimates of single coefficients, with standard errors and p-values.

    Parameters
    ----------
    alpha : positive number, "cv" or "cv-1se"
        The penalty of the initial lasso.
    nodewise_alpha : positive number or "auto"
        The penalty of each column's lasso on the others. For ``method="nodewise"``, "auto"
        cross-validates it on a sample of columns, then lowers it until the estimates' mean
        variance has grown by 60% (or to an eighth, if that comes first); it always refers to
        standardised columns. For ``method="auto"``, a number makes hybrid scores start from these
        lassos in place of ridge regressions.
    robust : bool
        Use standard errors that allow for unequal error variances.
    method : "auto" or "nodewise"
        "auto" is least squares where there are rows to spare: two for each column, or 20 more
        than columns and a fifth of all. Otherwise it uses hybrid scores, which assume that few
        coefficients are large. "nodewise" is the estimator of Zhang and Zhang (2014) and van de
        Geer et al. (2014), which does not hold its level when columns are nearly collinear.
    n_jobs : int, optional
        Threads for the scores; -1 for all cores.

    Attributes
    ----------
    stderr_, pvalues_ : arrays of shape (p,)
        Not adjusted for multiplicity. NaN for a column in a dependent set, whose ``coef_`` is
        just one of the values that fit equally well.
    df_ : array of shape (p,)
        The degrees of freedom of each p-value's Student law; infinite for "nodewise".
    dependent_sets_ : list of lists
        The names or numbers of columns whose coefficients the data cannot tell apart.
    method_ : str
        "least squares", "hybrid" or "nodewise".
    lasso_coef_ : array of shape (p,)
    nodewise_alpha_ : float
        NaN if no nodewise lasso was needed.

    Notes
    -----
    Under "auto", a column of infinite weight is no part of the model: its coefficient is 0, with
    no standard error. Under "nodewise" it is kept out of the initial lasso only.

    The other parameters and attributes are those of :class:`Lasso`.
    """

    def __init__(
        self,
        alpha: float | str = "cv-1se",
        nodewise_alpha: float | str = "auto",
        robust: bool = True,
        *,
        method: str = "auto",
        cv: Any = 10,
        alphas: Any = None,
        penalty_weights: Any = None,
        standardize: bool = True,
        fit_intercept: bool = True,
        random_state: Any = 0,
        n_jobs: int | None = None,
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
        self.nodewise_alpha = nodewise_alpha
        self.robust = robust
        self.method = method
        self.n_jobs = n_jobs

    def _expected_fits(self) -> float:
        return 1e6

    def _finish(self, fit: Fit) -> None:
        checks.check_choice(self.method, "method", ("auto", "nodewise"))
        checks.check_flags(robust=self.robust)
        if isinstance(self.nodewise_alpha, str):
            checks.check_choice(self.nodewise_alpha, "nodewise_alpha", ("auto",))
        else:
            checks.check_number(self.nodewise_alpha, "nodewise_alpha")
        self.nodewise_alpha_ = np.nan
        with one_blas_thread():
            stderr = self._default(fit) if self.method == "auto" else self._published(fit)
        self.lasso_coef_ = fit.lasso * fit.unit
        self.stderr_ = stderr * fit.unit
        self.pvalues_ = two_sided(fit.coef / stderr, self.df_)
        names = fit.columns.names
        self.dependent_sets_ = [[names[j] for j in members.tolist()] for members in fit.dependent]
        warn_dependent(fit.columns, fit.dependent, stacklevel=4)

    def _default(self, fit: Fit) -> Array:
        """Complete the fit by least squares or hybrid scores, and return the standard errors."""
        start = None if self.nodewise_alpha == "auto" else lambda: self._nodewise(fit).Z
        found = linear_estimates.estimate(fit, self.robust, start, self._threads(fit))
        fit.estimates, fit.coef, fit.dependent = found, found.coef, found.dependent
        self.method_ = "least squares" if found.least_squares else "hybrid"
        self.df_ = found.spread.df
        return found.spread.stderr

    def _published(self, fit: Fit) -> Array:
        """Complete the fit by the nodewise correction, and return the standard errors."""
        columns, lasso = fit.columns, fit.lasso[None]
        if debiasing.degrees_of_freedom(columns, fit.lasso) < 1:
            raise ValueError(
                f"The lasso at alpha={self.alpha!r} fits all {columns.n} rows, leaving nothing "
                "to estimate the noise from; give a larger alpha."
            )
        fit.scores = self._nodewise(fit)
        errors = columns.residuals(fit.y[None], lasso)
        correction, stderr = debiasing.debias(
            columns, fit.scores, lasso, errors, self.robust, groups=fit.groups
        )
        fit.coef = fit.lasso + correction[0]
        fit.dependent = dependent_sets(columns, np.ones(columns.p, bool), thorough=True)
        self.method_, self.df_ = "nodewise", np.full(columns.p, np.inf)
        undefined = members_of(fit.dependent, columns.p) | (stderr[0] == 0)
        return np.where(undefined, np.nan, stderr[0])

    def _nodewise(self, fit: Fit) -> debiasing.Scores:
        scores = debiasing.nodewise_scores(
            fit.columns,
            None if self.nodewise_alpha == "auto" else float(self.nodewise_alpha),
            fit.penalty[0] == 0,
            standardize=self.standardize,
            seed=checks.check_seed(self.random_state),
            n_jobs=self._threads(fit),
        )
        self.nodewise_alpha_ = scores.alpha
        return scores

    def _threads(self, fit: Fit) -> int | None:
        return self.n_jobs or fit.columns.n_jobs
