"""The bootstrap of the nodewise de-biased lasso (Dezeure, Bühlmann and Zhang, 2017)."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...fitting.columns import Columns
from ...fitting.lasso import fit_at
from ...fitting.problems import Problems
from ...fitting.workload import Workload
from ...solvers.compiling import Array
from ..debiasing.correction import debias
from ..debiasing.nodewise import Scores
from ..fit import Fit
from ..results.nodewise import NodewiseResult
from .checked import check_counts
from .refitters import Plan, Statistic
from .resamples import Population, Resamples

VANISHED = 1e-12  # a standard error this small, relative to the largest, is rounding error
# A paired resample has Gram matrices of its own, so the projected columns need only their copy.
PAIRED = Workload(2)


class NodewiseRefitter:
    """Refits t-statistics, in a population whose true coefficients are the initial lasso's."""

    def __init__(
        self, estimator: Any, fit: Fit, scores: Scores, unidentified: Array, plan: Plan
    ) -> None:
        self.estimator = estimator
        self.fit = fit
        self.scores = scores
        self.unidentified = unidentified
        self.plan = plan
        self.truth = fit.lasso
        self.weights = fit.weights
        self.population = Population.around(fit.data, fit.lasso)
        if plan.scheme.resamples_rows:
            check_counts(plan.scheme, self.population)
            self._project_errors_out()
            self.score_times_column = self.scores.Z * self.population.data.columns.matrix

    def statistics(self) -> list[Statistic]:
        return [self._refit, self._refit_null] if self.plan.adjust else [self._refit]

    def result(self, outputs: list[Array]) -> NodewiseResult:
        return NodewiseResult(
            estimator=self.estimator,
            resampling=self.plan.scheme.name,
            features=self.fit.data.names,
            draws=outputs[0],
            null_draws=outputs[1] if self.plan.adjust else None,
            _unidentified=self.unidentified,
            _scale=self.fit.data.units.x_scale,
        )

    def _project_errors_out(self) -> None:
        """The xyz-paired bootstrap: with e orthogonal to X and Z, the lasso fit is the truth.

        Here e is the residual of least squares on the support, so the selected columns stay as
        they are. The lasso's own residual leans on them; projecting that out would shift each
        T*_j by about -t_j * s * (alpha / sigma)^2, and the intervals would under-cover.
        """
        data = self.fit.data
        support = data.columns.matrix[self.truth != 0]
        errors = self.population.residuals - self.population.residuals.mean()
        leaning, *_ = np.linalg.lstsq(support.T, errors)
        errors -= leaning @ support
        direction = errors / np.linalg.norm(errors)

        def projected(vectors: Array) -> Array:
            return vectors - np.outer(vectors @ direction, direction)

        columns = Columns(projected(data.columns.matrix).T, data.columns.fit_intercept, PAIRED)
        self.truth = self.truth * columns.scale
        if not self.weights.standardize:
            self.weights = self.weights._replace(values=self.weights.values / columns.scale)
        self.scores = Scores(projected(self.scores.Z), self.scores.alpha)
        signal = -columns.residuals(np.zeros(columns.n), self.truth)
        self.population = Population(replace(data, columns=columns), signal, errors)

    def _refit(self, resamples: Resamples) -> Array:
        problems = resamples._problems(self.weights)
        lassos = fit_at(problems, self.fit.alpha, start=self.fit.lasso).lasso
        return self._t_statistics(problems, lassos, lassos - self.truth)

    def _refit_null(self, resamples: Resamples) -> Array:
        problems = resamples._problems(self.weights, null=True)
        lassos = fit_at(problems, self.fit.alpha).lasso
        return self._t_statistics(problems, lassos, lassos)

    def _t_statistics(self, problems: Problems, lassos: Array, deviations: Array) -> Array:
        """(deviation + correction) / stderr, where `deviations` are the lassos less the truth.

        The lassos are exact. These draws need fewer digits, since their quantiles have only two.
        """
        reweighting = problems.reweighting
        residuals = problems.columns.residuals(problems.Y, lassos)
        if reweighting and problems.columns.fit_intercept:
            residuals -= np.sum(residuals * reweighting.shares, axis=1, keepdims=True)
        correction, stderr = debias(
            self.population.data,
            self.scores.rounded,
            lassos,
            residuals,
            robust=self.estimator.robust,
            counts=reweighting.counts if reweighting else None,
        )
        undefined = stderr <= VANISHED * stderr.max(axis=1, keepdims=True)
        if reweighting:  # Z_j'X_j is no longer 1, and the other two terms are multiplied by it
            score_totals = reweighting.counts @ self.scores.Z.T
            products = reweighting.counts @ self.score_times_column.T
            deviations = deviations * (products - reweighting.means * score_totals)
            undefined |= reweighting.constant
        t = np.add(correction, deviations, out=correction)
        t /= np.where(undefined, np.nan, stderr)
        return t
