"""What the bootstrap asks of a fitted estimator."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from ...solvers.compiling import Array
from ..identification import dependent_sets, members_of, warn_dependent
from ..results.base import BootstrapResult
from ..results.ranking import RankingResult
from .resamples import Population, Resamples
from .schemes import Scheme, name_of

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

    def result(self, draws: list[Array]) -> BootstrapResult:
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

    def result(self, draws: list[Array]) -> RankingResult:
        data = self.population.data
        (coefs,) = draws
        return RankingResult(
            estimator=self.estimator,
            resampling=name_of(self.scheme),
            features=data.names,
            draws=coefs,
            null_draws=None,
            _unidentified=members_of(self.dependent, data.columns.p),
            _scale=data.units.x_scale,
            _percentile=self.scheme.resamples_rows,
        )
