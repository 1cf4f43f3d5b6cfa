"""The covariance test, and the spacing test."""

from typing import Any

import numpy as np

from ... import checks
from ...fitting.duplicates import has_two_values
from ...fitting.homotopy import Entries, Homotopy
from ...fitting.likelihood_path import LikelihoodPath
from ...fitting.threads import one_blas_thread
from ...solvers.compiling import Array
from ..data import standardise
from .calibration import Calibration
from .covariance_result import CovarianceTest, Spacings
from .curved_result import curved_in_units
from .families import follow_likelihood, is_gaussian, model_of
from .likelihood_calibration import calibrate
from .path import follow, in_units
from .path_result import SolutionPath
from .permutation import Permutations
from .sigma import LEAST_SQUARES, Sigma, estimate_sigma


def covariance_test(  # noqa: PLR0917  (a released signature)
    X: Any,
    y: Any,
    sigma: float | None = None,
    penalty: str = "lasso",
    gamma: float | None = None,
    max_steps: int | None = None,
    *,
    family: str = "gaussian",
    penalty_weights: Any = None,
    standardize: bool = True,
    fit_intercept: bool = True,
    null: str = "auto",
    n_permutations: int = 999,
    random_state: Any = 0,
) -> CovarianceTest:
    """Test, at each entry on the path, whether the model already holds all the signals.

    The statistic is the gain in <y, fit> / sigma^2 that the entering column brings by the next
    change of the active set. A drop has no statistic; a re-entry has one. For a logistic or Cox
    model it is the gain in <r, X b>, where r holds the residuals of the model that the path starts
    from.

    Parameters
    ----------
    family : "gaussian", "binomial" or "cox"
        Under "gaussian" a y with two values is refused, since the test would not hold its size.
        The exception is a first step alone (`max_steps=1`), by permutation.
    sigma : float, optional
        The errors' standard deviation. By default it is estimated: by least squares if n >= 2p,
        and otherwise from the lasso at "cv-1se". Columns of infinite weight help to estimate it.
    null : "auto", "theory" or "permutation"
        The published limit law, or the law of a first step on permuted residuals. The limit law
        fails when rare values of a column meet heavy-tailed errors. "auto" permutes unless sigma
        is given. Either assumes errors of constant variance.

        For a logistic or Cox model the limit law is Exp(1), and "auto" keeps it except at a step
        whose statistic or local statistic exceeds 1 and that shows one of two faults. If the
        entering column rests on fewer than five effective events, the step is simulated, as all
        are under "permutation". If the two statistics differ by over 15%, as they do after strong
        signals, Exp(1) is applied to the local one. A simulated p-value is that of the weighted
        least-squares approximation at the knot, so it need not follow the statistic.
    n_permutations : int
        For each step, so `max_steps` saves time. A p-value is at least 1 / (n_permutations + 1).
        Fewer are drawn where it is plainly above 0.05.
    random_state : int, NumPy generator or None
        Seeds the permutations, and the folds of the cross-validation for sigma.

    Returns
    -------
    CovarianceTest

    Notes
    -----
    The p-values are not valid with `penalty_weights` that were computed from y. Those from the
    limit law of MCP are too small when the columns are correlated.

    The other parameters are those of :func:`solution_path`.

    References
    ----------
    Lockhart, Taylor, Tibshirani and Tibshirani (2014). A significance test for the lasso. *The
    Annals of Statistics* 42, 413-468.

    Examples
    --------
    >>> import lassobook as lb
    >>> from sklearn.datasets import load_diabetes
    >>> X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    >>> test = lb.covariance_test(X, y, max_steps=4)
    >>> test.statistics.round(1).tolist()
    [19.5, 50.7, 5.6, 6.0]
    >>> test.sigma_source, test.null
    ('least squares', 'permutation')
    >>> logistic = lb.covariance_test(X, y > 140, family="binomial", max_steps=3)
    >>> logistic.to_frame()["feature"].tolist()
    ['s5', 'bmi', 'bp']
    """
    if sigma is not None:
        sigma = checks.check_number(sigma, "sigma")
    checks.check_choice(null, "null", ("auto", "theory", "permutation"))
    seed = checks.check_seed(random_state)
    n_permutations = checks.check_count(n_permutations, "n_permutations", 1)
    if not is_gaussian(family, penalty, gamma):
        if sigma is not None:
            raise ValueError(f'sigma applies only to family="gaussian", not to "{family}".')
        predictors, likelihood = model_of(X, y, family, fit_intercept)
        weights = predictors.weights(penalty_weights, standardize)
        curved = follow_likelihood(predictors, likelihood, weights, max_steps)
        in_users_units = curved_in_units(curved, predictors, family)
        with one_blas_thread():
            return _likelihood_test(curved, in_users_units, null, n_permutations, seed)
    if null == "auto":
        null = "permutation" if sigma is None else "theory"
    data = standardise(X, y, fit_intercept=fit_intercept)
    weights = data.weights(penalty_weights, standardize)

    exact = null == "permutation" and max_steps == 1 and weights.values.all()
    if not exact and has_two_values(data.y):
        raise ValueError(
            "y takes only two values, and the linear model's test would not hold its size; pass "
            'family="binomial".'
        )

    path = follow(data, weights, penalty, gamma, max_steps)
    entries = path.entries()
    noise = estimate_sigma(data, weights, seed) if sigma is None else Sigma(sigma, "given", np.inf)
    precision = data.columns.n / data.units.from_y(noise.value) ** 2
    statistics = entries.gains * precision
    limit_mean = 1 / (1 - path.pieces.decline[0])  # for MCP, gamma / (gamma - 1)
    if null == "theory":
        pvalues = _limit_pvalues(statistics / limit_mean, noise.df)
    else:
        permutations = Permutations(path.projected.columns, n_permutations, seed)
        variance = data.columns.n / precision if noise.source == LEAST_SQUARES else None
        with one_blas_thread():
            pvalues = Calibration(path, permutations, variance).pvalues(entries)
    return CovarianceTest(
        statistics=statistics,
        local_statistics=statistics,
        pvalues=pvalues,
        sigma=noise.value,
        sigma_source=noise.source,
        df=noise.df,
        path=in_units(path, data, penalty),
        null=null,
        step_nulls=[null] * len(pvalues),
        _knots=entries.knots,
        _spacings=_spacings(path, entries, precision),
        _limit_mean=limit_mean,
    )


def _likelihood_test(
    path: LikelihoodPath, in_units: SolutionPath, null: str, count: int, seed: int
) -> CovarianceTest:
    """The test on a logistic or Cox path."""
    entries = path.entries()
    n = path.problem.rows.shape[1]
    calibrated = [calibrate(path, entry, null, count, seed) for entry in entries]
    nulls = [law for law, _ in calibrated]
    return CovarianceTest(
        statistics=n * np.array([entry.gain for entry in entries]),
        local_statistics=n * np.array([entry.local_gain for entry in entries]),
        pvalues=np.array([pvalue for _, pvalue in calibrated]),
        sigma=1.0,
        sigma_source="fixed by the family",
        df=np.inf,
        path=in_units,
        null="theory" if set(nulls) <= {"theory"} else null,
        step_nulls=nulls,
        _knots=np.array([entry.knot for entry in entries], int),
        _spacings=Spacings(*np.full((3, len(entries)), np.nan)),
        _limit_mean=1.0,
    )


def _limit_pvalues(statistics: Array, df: float) -> Array:
    """Tail areas of Exp(1), or of F(2, df)."""
    scaled = np.maximum(statistics, 0)
    if df == np.inf:
        return np.exp(-scaled)
    return np.exp(-df / 2 * np.log1p(2 * scaled / df))


def _spacings(path: Homotopy, entries: Entries, precision: float) -> Spacings:
    """The spacing test holds for the lasso, up to its first drop."""
    alphas, tested = path.knots.alphas, entries.knots
    end = path.first_drop() if path.is_lasso else 0
    per_alpha = np.where(tested < end, np.sqrt(abs(entries.turns) * precision), np.nan)
    return Spacings(
        previous=np.where(tested == 0, np.inf, alphas[tested - 1] * per_alpha),
        current=alphas[tested] * per_alpha,
        following=path.knots.next_entries[tested] * per_alpha,
    )
