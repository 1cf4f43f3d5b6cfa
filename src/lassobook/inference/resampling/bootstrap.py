"""The bootstrap: a loop over blocks, in which a scheme draws and an estimator refits."""

from typing import Any

import numpy as np

from ... import checks
from ...fitting.threads import block_size, one_blas_thread, run_blocks
from ..arrays import as_numbers
from ..design import matrix_of
from ..results.base import BootstrapResult
from .checked import check_recorded, scheme_for
from .refitters import Plan
from .regressors import fit_for_bootstrap
from .resamples import Resamples
from .schemes import Scheme


def bootstrap(  # noqa: PLR0917  (a released signature)
    estimator: Any,
    X: Any,
    y: Any,
    resampling: str | Scheme = "wild",
    n_resamples: int = 999,
    adjust: bool = True,
    n_jobs: int | None = None,
    *,
    random_state: Any = 0,
    draws: Any = None,
    progress: bool = True,
    groups: Any = None,
) -> BootstrapResult:
    """Fit an estimator, then refit it to resamples.

    The library's estimators are refitted in batches, with their penalty held fixed. The default
    de-biased lasso needs no refits: its intervals come from Student's law, and the resamples give
    the joint law of its scores, for adjusted p-values and simultaneous intervals.

    Any other regressor, and a subclass that overrides `fit`, is cloned and fitted to each
    resample, so whatever it tunes is tuned again each time. It is given y as an array, and X as an
    array or a DataFrame; a subclass gets a Design as it is. :class:`Resamples` has a faster way.

    Parameters
    ----------
    estimator : scikit-learn regressor with `coef_`
        It is copied, not changed. Only :class:`DebiasedLasso` gives intervals that are meant to
        cover, and p-values.
    X : array, DataFrame or Design of shape (n, p)
    y : array of shape (n,)
    resampling : "wild", "residual", "paired" or a Scheme
        Multiply the centred residuals by N(0, 1) draws; resample them; or resample rows. For the
        nodewise de-biased lasso, "paired" is the xyz-paired bootstrap of Dezeure et al. (2017).
    n_resamples : int
        An adjusted p-value is at least 1 / (n_resamples + 1).
    adjust : bool
        For the de-biased lasso, draw under the complete null too, for adjusted p-values and
        group tests.
    n_jobs : int, optional
        Threads; one by default, -1 for all cores. The result does not depend on it.
    random_state : int, NumPy generator or None
        Seeds the resamples. The estimator's own seeds its folds, or whatever else it draws.
    draws : array of shape (n_resamples, n), optional
        Recorded multipliers ("wild") or row numbers from 0, to use in place of random ones.
        With `groups`, there is a column for each group, in order of appearance.
    progress : bool
        Show a bar if the run takes more than three seconds.
    groups : array of shape (n,), optional
        Labels of rows that may be dependent, such as the visits of one patient. Folds, resamples
        and standard errors then go by group. Residual resampling cannot, nor can an estimator
        that cross-validates and whose `fit` takes no `groups`.

    Returns
    -------
    BootstrapResult
        An :class:`InferenceResult` for the de-biased lasso, and otherwise a :class:`RankingResult`.

    References
    ----------
    Dezeure, Bühlmann and Zhang (2017). High-dimensional simultaneous inference with the
    bootstrap. *TEST* 26, 685-719.

    Liu and Yu (2017). Comments on: High-dimensional simultaneous inference with the bootstrap.
    *TEST* 26, 740-750.

    Examples
    --------
    >>> import lassobook as lb
    >>> from sklearn.datasets import load_diabetes
    >>> from sklearn.linear_model import Ridge
    >>> X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    >>> result = lb.bootstrap(lb.DebiasedLasso(), X, y)
    >>> X.columns[result.pvalues_adjusted < 0.05].tolist()
    ['sex', 'bmi', 'bp', 's5']
    >>> lb.bootstrap(Ridge(), X, y, "paired", n_resamples=50).draws.shape
    (50, 10)
    """
    scheme = scheme_for(resampling, grouped=groups is not None)
    if draws is not None:
        draws = np.atleast_1d(as_numbers(draws, "draws"))
        n_resamples = len(draws)
    plan = Plan(
        scheme=scheme,
        n_resamples=checks.check_count(n_resamples, "n_resamples", 2),
        adjust=checks.check_flag(adjust, "adjust"),
        seed=checks.check_seed(random_state),
        recorded=draws is not None,
        n_jobs=n_jobs,
    )
    shape = X.shape if hasattr(X, "shape") else matrix_of(X).values.shape
    checks.check_size(plan.n_resamples * shape[-1], "The resampled estimates", "lower n_resamples")

    with one_blas_thread():
        refitter = fit_for_bootstrap(estimator, X, y, groups, plan)
    population = refitter.population
    n, p = shape
    if draws is not None:
        draws = check_recorded(draws, scheme, population.n_units)
    statistics = refitter.statistics()
    outputs = [np.empty((plan.n_resamples, p)) for _ in statistics]

    def draw_and_refit(block: slice) -> None:
        if draws is None:
            rng = np.random.default_rng([plan.seed, block.start])
            drawn = scheme.draw(rng, block.stop - block.start, population.n_units)
        else:
            drawn = draws[block]
        resamples = Resamples(population, scheme, drawn)
        for output, statistic in zip(outputs, statistics, strict=True):
            output[block] = statistic(resamples)

    label = "Resamples" if progress else None
    run_blocks(draw_and_refit, plan.n_resamples, block_size(n, p), n_jobs, label)
    return refitter.result(outputs)
