"""The de-biased lasso: the published estimator, and a default that holds on real designs."""

from functools import partial
from typing import Any

import numpy as np

from .. import checks
from ..fitting.problems import Fits, Problems
from ..fitting.threads import one_blas_thread
from ..fitting.workload import FIT_FOR_EACH_COLUMN, Workload
from ..solvers.compiling import Array
from .base import Estimate, _LassoBase
from .debiasing import linear_estimates
from .debiasing.correction import debias, degrees_of_freedom
from .debiasing.nodewise import Scores, nodewise_scores
from .debiasing.noise import Spread, two_sided
from .fit import Fit
from .identification import dependent_sets, members_of, warn_dependent
from .resampling.linear import LinearRefitter
from .resampling.nodewise import NodewiseRefitter


class DebiasedLasso(_LassoBase):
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

    References
    ----------
    Zhang and Zhang (2014). Confidence intervals for low dimensional parameters in high
    dimensional linear models. *Journal of the Royal Statistical Society, Series B* 76, 217-242.

    van de Geer, Bühlmann, Ritov and Dezeure (2014). On asymptotically optimal confidence regions
    and tests for high-dimensional models. *The Annals of Statistics* 42, 1166-1202.

    Examples
    --------
    >>> import lassobook as lb
    >>> from sklearn.datasets import load_diabetes
    >>> X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    >>> model = lb.DebiasedLasso().fit(X, y)
    >>> model.method_
    'least squares'
    >>> X.columns[model.pvalues_ < 0.01].tolist()
    ['sex', 'bmi', 'bp', 's5']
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

    def _workload(self) -> Workload:
        return FIT_FOR_EACH_COLUMN

    def _estimate(self, fit: Fit, problems: Problems, fits: Fits) -> Estimate:
        checks.check_choice(self.method, "method", ("auto", "nodewise"))
        checks.check_flag(self.robust, "robust")
        if isinstance(self.nodewise_alpha, str):
            checks.check_choice(self.nodewise_alpha, "nodewise_alpha", ("auto",))
        else:
            checks.check_number(self.nodewise_alpha, "nodewise_alpha")
        self.nodewise_alpha_ = np.nan
        fit = fit._replace(n_jobs=self.n_jobs or fit.n_jobs)
        with one_blas_thread():
            return self._by_default(fit) if self.method == "auto" else self._as_published(fit)

    def _by_default(self, fit: Fit) -> Estimate:
        """Least squares, or hybrid scores."""
        start = None if self.nodewise_alpha == "auto" else lambda: self._nodewise_scores(fit).Z
        found = linear_estimates.estimate(fit, self.robust, start)
        self.method_ = "least squares" if found.least_squares else "hybrid"
        self._publish(fit, found.coef, found.spread, found.dependent)
        return Estimate(found.coef, partial(LinearRefitter, self, fit.data, found))

    def _as_published(self, fit: Fit) -> Estimate:
        """The nodewise correction."""
        columns = fit.data.columns
        if degrees_of_freedom(columns, fit.lasso) < 1:
            raise ValueError(
                f"The lasso at alpha={self.alpha!r} fits all {columns.n} rows, leaving nothing "
                "to estimate the noise from; give a larger alpha."
            )
        scores = self._nodewise_scores(fit)
        residuals = columns.residuals(fit.data.y, fit.lasso)
        (correction,), (stderr,) = debias(
            fit.data, scores, fit.lasso[None], residuals[None], robust=self.robust
        )
        coef = fit.lasso + correction
        dependent = dependent_sets(columns, np.ones(columns.p, bool), thorough=True)
        unidentified = members_of(dependent, columns.p)
        stderr[unidentified | (stderr == 0)] = np.nan
        self.method_ = "nodewise"
        self._publish(fit, coef, Spread(stderr, df=np.full(columns.p, np.inf)), dependent)
        return Estimate(coef, partial(NodewiseRefitter, self, fit, scores, unidentified))

    def _nodewise_scores(self, fit: Fit) -> Scores:
        alpha = None if self.nodewise_alpha == "auto" else float(self.nodewise_alpha)
        scores = nodewise_scores(fit, alpha, checks.check_seed(self.random_state))
        self.nodewise_alpha_ = scores.alpha
        return scores

    def _publish(self, fit: Fit, coef: Array, spread: Spread, dependent: list[Array]) -> None:
        """Set the attributes that both methods have."""
        to_users = fit.data.units.per_coefficient()
        names = fit.data.names
        self.lasso_coef_ = fit.lasso * to_users
        self.stderr_ = spread.stderr * to_users
        self.df_ = spread.df
        self.pvalues_ = two_sided(coef / spread.stderr, spread.df)
        self.dependent_sets_ = [[names[j] for j in members.tolist()] for members in dependent]
        warn_dependent(names, dependent)
