"""What the bootstrap tells an estimator, and what it asks of it once it is fitted."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from ...solvers.compiling import Array
from ..identification import dependent_sets, members_of, warn_dependent
from ..results.base import BootstrapResult
from ..results.ranking import RankingResult
from .resamples import Population, Resamples
from .schemes import Scheme

Statistic = Callable[[Resamples], Array]


class Plan(NamedTuple):
    """The options of one bootstrap. `recorded` says that the user brings the draws."""

    scheme: Scheme
    n_resamples: int
    adjust: bool
    seed: int
    recorded: bool
    n_jobs: int | None


class Refitter(Protocol):
    """A fitted estimator, ready to be bootstrapped."""

    population: Population

    def statistics(self) -> list[Statistic]:
        """What to compute from each batch of resamples. Each gives a (B, p) array."""

    def result(self, outputs: list[Array]) -> BootstrapResult:
        """The result, from a (n_resamples, p) array for each statistic."""


class CoefficientRefitter:
    """Refits any estimator's coefficients, for ranking. `refit` gives them in the user's units."""

    def __init__(
        self, estimator: Any, plan: Plan, population: Population, refit: Statistic, included: Array
    ) -> None:
        self.estimator = estimator
        self.scheme = plan.scheme
        self.population = population
        self.refit = refit
        self.dependent = dependent_sets(population.data.columns, included, thorough=False)
        warn_dependent(population.data.names, self.dependent)

    def statistics(self) -> list[Statistic]:
        return [self.refit]

    def result(self, outputs: list[Array]) -> RankingResult:
        data = self.population.data
        (coefs,) = outputs
        unshrunk = getattr(self.estimator, "_undoes_shrinkage", False)
        return RankingResult(
            estimator=self.estimator,
            resampling=self.scheme.name,
            features=data.names,
            draws=coefs,
            null_draws=None,
            _unidentified=members_of(self.dependent, data.columns.p),
            _scale=data.units.x_scale,
            interval_method="percentile" if unshrunk or self.scheme.resamples_rows else "basic",
        )
