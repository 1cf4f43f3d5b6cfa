"""The residual, wild and paired bootstrap of the lasso and the estimators built on it."""

import copy
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.base import clone

from ..solvers.compiling import Array
from . import checks
from .blocks import block_size, one_blas_thread, run_blocks
from .bootstrap_result import BootstrapResult
from .debiased_lasso import DebiasedLasso
from .estimators import Lasso
from .identification import dependent_sets, members_of, warn_dependent
from .linear_result import LinearResult
from .resamplers import Resampler, ScoreResampler, draw


def bootstrap(
    estimator: Lasso, X: Any, y: Any, resampling: str = "wild", n_resamples: int = 999,
    adjust: bool = True, n_jobs: int | None = None, *, random_state: Any = 0, draws: Any = None,
    progress: bool = True, groups: Any = None,
) -> BootstrapResult:  # fmt: skip
    """Fit an estimator, then refit it to resamples with its penalty held fixed.

    The default de-biased lasso needs no refits. Its intervals come from Student's law, and the
    resamples give the joint law of its scores, for adjusted p-values and simultaneous intervals.

    Parameters
    ----------
    estimator : Lasso, LassoOLS, LassoPartialRidge or DebiasedLasso
        It is copied, not changed. Only the de-biased lasso gives intervals that are meant to
        cover, and p-values.
    X : array, DataFrame or Design of shape (n, p)
    y : array of shape (n,)
    resampling : "wild", "residual" or "paired"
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
        Seeds the resamples. The estimator's own seeds its folds.
    draws : array of shape (n_resamples, n), optional
        Recorded multipliers ("wild") or row numbers from 0, to use in place of random ones.
        With `groups`, there is a column for each group, in order of appearance.
    progress : bool
        Show a bar if the run takes more than three seconds.
    groups : array of shape (n,), optional
        Labels of rows that may be dependent, such as the visits of one patient. Folds, resamples
        and standard errors then go by group. Residual resampling cannot.
    """
    if not isinstance(estimator, Lasso):
        raise TypeError(
            "estimator must be an instance of lassobook's Lasso, LassoOLS, LassoPartialRidge or "
            f"DebiasedLasso, not {estimator!r}."
        )
    checks.check_choice(resampling, "resampling", ("wild", "residual", "paired"))
    checks.check_flags(adjust=adjust)
    if groups is not None and resampling == "residual":
        raise ValueError(
            'Resampling residuals would break up the groups; use resampling="wild" or "paired".'
        )
    seed = checks.check_seed(random_state)
    shape = X.shape if hasattr(X, "shape") else checks.check_matrix(X)[0].shape
    if draws is not None:
        draws = np.atleast_1d(checks.as_numbers(draws, "draws"))
    total = checks.check_count(n_resamples if draws is None else len(draws), "n_resamples", 2)
    checks.check_size(total * shape[-1], "The resampled estimates", "lower n_resamples")
    estimator = _fresh_copy(estimator)
    resampler: Resampler | ScoreResampler
    with one_blas_thread():
        fit = estimator._fit(X, y, groups, total, n_jobs)
        columns, refit_null = fit.columns, adjust and fit.scores is not None
        if not isinstance(estimator, DebiasedLasso):
            fit.dependent = dependent_sets(columns, fit.included, thorough=False)
            warn_dependent(columns, fit.dependent, stacklevel=2)
        if fit.estimates:
            resampler = ScoreResampler(fit.estimates, resampling, recorded=draws is not None)
        else:
            resampler = Resampler(estimator, fit, resampling, refit_null)
    if draws is not None:
        draws = _check_draws(draws, resampler.units, resampling)
    outputs = [np.empty((total, columns.p)) for _ in range(1 + refit_null)]

    def work(block: slice) -> None:
        if draws is None:
            rng = np.random.default_rng([seed, block.start])
            chosen = draw(resampling, block.stop - block.start, resampler.units, rng)
        else:
            chosen = draws[block]
        for output, values in zip(outputs, resampler.statistics(chosen), strict=True):
            output[block] = values

    run_blocks(
        work, total, block_size(columns.n, columns.p), n_jobs, "Resamples" if progress else None
    )
    if not isinstance(estimator, DebiasedLasso):
        outputs[0] *= fit.unit
    fields: dict[str, Any] = {
        "estimator": estimator,
        "resampling": resampling,
        "features": columns.names,
        "draws": outputs[0],
        "null_draws": outputs[-1] if adjust and isinstance(estimator, DebiasedLasso) else None,
        "_unidentified": members_of(fit.dependent, columns.p),
        "_scale": columns.scale,
    }
    if fit.estimates:
        return LinearResult(
            **fields, _columns=columns.without_caches(), _estimates=fit.estimates, _seed=seed
        )
    return BootstrapResult(**fields)


def _fresh_copy(estimator: Lasso) -> Lasso:
    """A clone, even if `cv` is a generator, which cannot be copied."""
    if isinstance(estimator.cv, Iterator):
        estimator = copy.copy(estimator)
        estimator.cv = list(estimator.cv)
    return clone(estimator)


def _check_draws(values: Array, n: int, resampling: str) -> Array:
    if values.ndim != 2 or values.shape[1] != n or not np.isfinite(values).all():
        raise ValueError(f"draws must be a finite array of shape (n_resamples, {n}).")
    if resampling == "wild":
        return np.ascontiguousarray(values)
    if not np.isin(values, np.arange(n)).all():
        raise ValueError(
            f"draws must hold row numbers from 0 to {n - 1} for {resampling} resampling."
        )
    return values.astype(np.int64, order="C")
