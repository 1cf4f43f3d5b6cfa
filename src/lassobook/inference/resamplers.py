"""What the bootstrap draws, and what it computes from each block of draws."""

import numpy as np

from ..solvers.compiling import Array
from .debiased_lasso import DebiasedLasso
from .debiasing import Scores, debias
from .design import Columns
from .estimators import Lasso, LassoPartialRidge
from .fit import Fit
from .fitting import Reweighting, fit_lasso
from .linear_estimates import LinearEstimates
from .multipliers import shortened


def draw(resampling: str, count: int, units: int, rng: np.random.Generator) -> Array:
    """(count, units) multipliers for the wild bootstrap, and the units' numbers for the others.

    A unit is a row, or a group of dependent rows.
    """
    if resampling == "wild":
        return rng.standard_normal((count, units))
    return rng.integers(units, size=(count, units))


def _counts(draws: Array) -> Array:
    """How often each resample holds each unit."""
    flat = (draws + np.arange(0, draws.size, draws.shape[1])[:, None]).ravel()
    return np.bincount(flat, minlength=draws.size).reshape(draws.shape).astype(float)


class ScoreResampler:
    """Draws the errors of the default de-biased estimates, each over its standard deviation.

    `recorded` draws refer to the rows or groups themselves, so they rule out a short cut.
    """

    def __init__(self, estimates: LinearEstimates, resampling: str, recorded: bool) -> None:
        self.resampling = resampling
        self.undefined = np.isnan(estimates.spread.stderr)
        self.loadings = estimates.noise.loadings(estimates.Z)
        if resampling == "wild" and not recorded:
            self.loadings = shortened(self.loadings)
        self.units = self.loadings.shape[1]
        errors = estimates.noise.residuals
        self.errors = (errors - errors.mean()) / (errors.std() or 1)

    def statistics(self, draws: Array) -> list[Array]:
        """Each scheme supplies multipliers of mean 0 and variance 1."""
        if self.resampling == "wild":
            multipliers = draws
        elif self.resampling == "residual":
            multipliers = self.errors.take(draws)
        else:
            multipliers = (_counts(draws) - 1) / np.sqrt(1 - 1 / self.units)
        return [np.where(self.undefined, np.nan, multipliers @ self.loadings.T)]


class Resampler:
    """Refits an estimator, at its fitted penalty, to blocks of resamples."""

    def __init__(self, estimator: Lasso, fit: Fit, resampling: str, null: bool) -> None:
        self.null = null
        self.units = fit.groups.count if fit.groups else fit.columns.n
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

    def statistics(self, draws: Array) -> list[Array]:
        """Estimates, or t-statistics if de-biased; and then, if `null`, those of pure noise."""
        rows, counts = None, None
        unit_of_row = self.fit.groups.codes if self.fit.groups else slice(None)
        if self.resampling == "paired":
            counts = _counts(draws)[:, unit_of_row]
            rows = Reweighting(self.columns, counts)
            noise = np.tile(
                self.errors if self.scores else self.fit.y - self.signal, (len(draws), 1)
            )
        else:
            if self.resampling == "wild":
                noise = draws[:, unit_of_row] * self.errors
            else:
                noise = self.errors.take(draws)
            if self.columns.fit_intercept:
                noise -= noise.mean(axis=1, keepdims=True)
        # X'y* is X'e* plus a constant, so the two worlds share their largest product.
        targets = None if rows else self.columns.correlate(noise)
        worlds = (False, True) if self.null else (False,)
        return [self._refit(noise, targets, rows, counts, null) for null in worlds]

    def _refit(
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
            return estimator._second_stage(self.fit, Y, coefs, rows)
        if not (isinstance(estimator, DebiasedLasso) and self.scores):
            return coefs
        errors = columns.residuals(Y, coefs)
        if rows and rows.centred:
            errors -= np.sum(errors * rows.weights, axis=1, keepdims=True)
        correction, stderr = debias(
            columns, self.scores, coefs, errors, estimator.robust, counts, self.fit.groups
        )
        if not null:
            coefs -= self.truth
        undefined = stderr <= 1e-12 * stderr.max(axis=1, keepdims=True)
        if rows and counts is not None:  # Z_j'X_j is no longer 1
            coefs *= counts @ self.products.T - rows.means * (counts @ self.scores.Z.T)
            undefined |= rows.constant
        correction += coefs
        correction /= np.where(undefined, np.nan, stderr)
        return correction
