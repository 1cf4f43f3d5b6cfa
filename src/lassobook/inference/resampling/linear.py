"""The bootstrap of the default de-biased lasso, whose scores stay fixed. Nothing is refitted."""

from typing import Any

import numpy as np

from ...solvers.compiling import Array
from ..data import Data
from ..debiasing.linear_estimates import LinearEstimates
from ..identification import members_of
from ..multipliers import shortened
from ..results.linear import LinearResult
from .checked import check_multipliers
from .refitters import Plan, Statistic
from .resamples import Population, Resamples
from .schemes import Wild


class LinearRefitter:
    """Draws the estimates' errors, each over its standard deviation."""

    def __init__(self, estimator: Any, data: Data, estimates: LinearEstimates, plan: Plan) -> None:
        self.estimator = estimator
        self.estimates = estimates
        self.plan = plan
        self.loadings = estimates.noise.loadings(estimates.Z)
        # Fresh normal multipliers need not belong to rows, so p of them can stand for all n.
        if isinstance(plan.scheme, Wild) and not plan.recorded:
            self.loadings = shortened(self.loadings)
        residuals = estimates.noise.residuals
        n_units = self.loadings.shape[1]
        self.population = Population(data, data.y - residuals, residuals, n_units)
        check_multipliers(plan.scheme, self.population)

    def statistics(self) -> list[Statistic]:
        return [self._standardised_errors]

    def result(self, outputs: list[Array]) -> LinearResult:
        data = self.population.data
        (errors,) = outputs
        return LinearResult(
            estimator=self.estimator,
            resampling=self.plan.scheme.name,
            features=data.names,
            draws=errors,
            null_draws=errors if self.plan.adjust else None,
            _unidentified=members_of(self.estimates.dependent, data.columns.p),
            _scale=data.units.x_scale,
            _columns=data.columns.without_caches(),
            _estimates=self.estimates,
            _seed=self.plan.seed,
        )

    def _standardised_errors(self, resamples: Resamples) -> Array:
        undefined = np.isnan(self.estimates.spread.stderr)
        return np.where(undefined, np.nan, resamples._multipliers() @ self.loadings.T)
