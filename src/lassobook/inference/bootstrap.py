"""The residual, wild and paired bootstrap of the lasso and the estimators built on it."""

from typing import Any

import numpy as np
from sklearn.base import clone

from ..solvers.compiling import Array
from . import checks
from .blocks import block_size, one_blas_thread, run_blocks
from .bootstrap_result import BootstrapResult
from .debiasing import Scores, debias, warn_unidentified
from .design import Columns
from .estimators import DebiasedLasso, Fit, Lasso, LassoPartialRidge
from .fitting import Reweighting, fit_lasso


class Resampler:
    """Refits an estimator, at its fitted penalty, to blocks of resamples."""

    def __init__(self, estimator: Lasso, fit: Fit, resampling: str) -> None:
        self.estimator, self.fit, self.resampling = estimator, fit, resampling
        self.columns, self.scores, self.penalty = fit.columns, fit.scores, fit.penalty
        # The coefficients that are true in the bootstrap's world.
        self.truth = fit.lasso if self.scores else fit.coef
        errors = self.columns.residuals(fit.y[None], self.truth[None])[0]
        self.errors = errors - errors.mean()
        if self.scores and resampling == "paired":
            self._project_errors_out(self.scores)
        self.signal = -self.columns.residuals(np.zeros((1, len(errors))), self.truth[None])[0]
        if resampling == "paired":
            _ = self.columns.squares  # once, before the threads need it
        elif self.columns.use_gram:
            _ = self.columns.gram
        self.signal_target = self.columns.correlate(self.signal)

    def _project_errors_out(self, scores: Scores) -> None:
        """The xyz-paired bootstrap: with e orthogonal to X and Z, the lasso fit is the truth.

        Here e is the residual of least squares on the support, so the selected columns stay as
        they are. The lasso's own residual leans on them; projecting that out would shift each
        T*_j by about -t_j * s * (alpha / sigma)^2, and the intervals would under-cover.
        """
        old, support = self.columns, self.columns.matrix[self.truth != 0]
        self.errors -= np.linalg.lstsq(support.T, self.errors)[0] @ support
        unit = self.errors / np.linalg.norm(self.errors)
        X, Z = (M - np.outer(M @ unit, unit) for M in (old.matrix, scores.Z))
        self.columns = Columns(X.T, old.names, old.fit_intercept, fits=2)
        self.truth = self.truth * self.columns.scale
        if not self.estimator.standardize:
            self.penalty = self.penalty / self.columns.scale
        self.scores, self.products = Scores(Z, scores.alpha), Z * self.columns.matrix

    def draw(self, count: int, rng: np.random.Generator) -> Array:
        """(count, n) multipliers for the wild bootstrap, and row numbers for the others."""
        n = self.columns.n
        if self.resampling == "wild":
            return rng.standard_normal((count, n))
        return rng.integers(n, size=(count, n))

    def refit(self, draws: Array, null: bool) -> list[Array]:
        """Estimates, or t-statistics if de-biased; and then, if `null`, those of pure noise."""
        rows, counts = None, None
        if self.resampling == "paired":
            flat = (draws + np.arange(0, draws.size, draws.shape[1])[:, None]).ravel()
            counts = np.bincount(flat, minlength=draws.size).reshape(draws.shape).astype(float)
            rows = Reweighting(self.columns, counts)
            noise = np.tile(
                self.errors if self.scores else self.fit.y - self.signal, (len(draws), 1)
            )
        else:
            noise = draws * self.errors if self.resampling == "wild" else self.errors.take(draws)
            if self.columns.fit_intercept:
                noise -= noise.mean(axis=1, keepdims=True)
        # X'y* is X'e* plus a constant, so the two worlds share their largest product.
        targets = None if rows else self.columns.correlate(noise)
        results = [self._statistics(noise, targets, rows, counts, False)]
        return results + ([self._statistics(noise, targets, rows, counts, True)] if null else [])

    def _statistics(
        self, noise: Array, targets: Array | None, rows: Reweighting | None, counts: Array | None,
        null: bool,
    ) -> Array:  # fmt: skip
        estimator, columns = self.estimator, self.columns
        Y, start = (noise, None) if null else (noise + self.signal, self.fit.lasso[None])
        if targets is not None and not null:
            targets = targets + self.signal_target
        penalty = rows.penalty(self.penalty, estimator.standardize) if rows else self.penalty
        alphas = np.array([self.fit.alpha])
        coefs = fit_lasso(columns, Y, alphas, penalty, start, rows, estimator._refits, targets)[
            -1, :, 0
        ]
        if isinstance(estimator, LassoPartialRidge):
            return estimator._second_stage(columns, Y, coefs, rows)
        if not (isinstance(estimator, DebiasedLasso) and self.scores):
            return coefs
        errors = columns.residuals(Y, coefs)
        if rows and rows.centred:
            errors -= np.sum(errors * rows.weights, axis=1, keepdims=True)
        correction, stderr = debias(columns, self.scores, coefs, errors, estimator.robust, counts)
        if not null:
            coefs -= self.truth
        undefined = stderr <= 1e-12 * stderr.max(axis=1, keepdims=True)
        if rows and counts is not None:  # Z_j'X_j is no longer 1
            coefs *= counts @ self.products.T - rows.means * (counts @ self.scores.Z.T)
            undefined |= rows.constant
        correction += coefs
        correction /= np.where(undefined, np.nan, stderr)
        return correction


def bootstrap(
    estimator: Lasso, X: Any, y: Any, resampling: str = "wild", n_resamples: int = 999,
    adjust: bool = True, n_jobs: int | None = None, *, random_state: Any = 0, draws: Any = None,
    progress: bool = True,
) -> BootstrapResult:  # fmt: skip
    """Fit an estimator, then refit it to resamples with its penalty held fixed.

    Parameters
    ----------
    estimator : Lasso, LassoOLS, LassoPartialRidge or DebiasedLasso
        It is copied, not changed. Only the de-biased lasso gives intervals that are meant to
        cover, and p-values.
    X : array, DataFrame or Design of shape (n, p)
    y : array of shape (n,)
    resampling : "wild", "residual" or "paired"
        Multiply the centred residuals by N(0, 1) draws; resample them; or resample rows. For the
        de-biased lasso, "paired" is the xyz-paired bootstrap of Dezeure et al. (2017).
    n_resamples : int
        An adjusted p-value is at least 1 / (n_resamples + 1).
    adjust : bool
        For the de-biased lasso, refit each resample under the complete null too, for
        Westfall-Young p-values and group tests.
    n_jobs : int, optional
        Threads; one by default, -1 for all cores. The result does not depend on it.
    random_state : int, NumPy generator or None
        Seeds the resamples. The estimator's own seeds its folds.
    draws : array of shape (n_resamples, n), optional
        Recorded multipliers ("wild") or row numbers from 0, to use in place of random ones.
    progress : bool
        Show a bar if the run takes more than three seconds.
    """
    if not isinstance(estimator, Lasso):
        raise TypeError(
            "estimator must be an instance of lassobook's Lasso, LassoOLS, LassoPartialRidge or "
            f"DebiasedLasso, not {estimator!r}."
        )
    checks.check_choice(resampling, "resampling", ("wild", "residual", "paired"))
    checks.check_flags(adjust=adjust)
    seed = checks.check_seed(random_state)
    shape = X.shape if hasattr(X, "shape") else checks.check_matrix(X)[0].shape
    if draws is not None:
        draws = _check_draws(draws, shape[0], resampling)
    total = checks.check_count(n_resamples if draws is None else len(draws), "n_resamples", 2)
    checks.check_size(total * shape[-1], "The resampled estimates", "lower n_resamples")
    estimator = clone(estimator)
    with one_blas_thread():
        fit = estimator._fit(X, y, total, n_jobs)
        if not fit.scores:
            warn_unidentified(fit.columns)
        resampler = Resampler(estimator, fit, resampling)
    columns, null = fit.columns, adjust and fit.scores is not None
    outputs = [np.empty((total, columns.p)) for _ in range(1 + null)]

    def work(block: slice) -> None:
        rng = np.random.default_rng([seed, block.start])
        chosen = resampler.draw(block.stop - block.start, rng) if draws is None else draws[block]
        for output, values in zip(outputs, resampler.refit(chosen, null), strict=True):
            output[block] = values

    run_blocks(
        work, total, block_size(columns.n, columns.p), n_jobs, "Resamples" if progress else None
    )
    if not fit.scores:
        outputs[0] *= fit.unit
    return BootstrapResult(
        estimator, resampling, columns.names, outputs[0], outputs[1] if null else None,
        columns.unidentified, columns.scale,
    )  # fmt: skip


def _check_draws(draws: Any, n: int, resampling: str) -> Array:
    values = checks.as_numbers(draws, "draws")
    if values.ndim != 2 or values.shape[1] != n or not np.isfinite(values).all():
        raise ValueError(f"draws must be a finite array of shape (n_resamples, {n}).")
    if resampling == "wild":
        return np.ascontiguousarray(values)
    if not np.isin(values, np.arange(n)).all():
        raise ValueError(
            f"draws must hold row numbers from 0 to {n - 1} for {resampling} resampling."
        )
    return values.astype(np.int64, order="C")
