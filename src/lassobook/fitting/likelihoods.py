"""The logistic and Cox models of a response."""

from typing import Protocol

import numpy as np

from ..solvers.compiling import Array
from ..solvers.likelihoods import Derivatives, Model


class Likelihood(Protocol):
    """A response, and a model for it. `model` is the form that the kernels take."""

    model: Model

    def margin(self, predictor: Array) -> float:
        """The least by which a row is on its right side.

        Unless that is negative, the likelihood never falls as the predictor is scaled up.
        """

    def draw(self, derivatives: Derivatives, rng: np.random.Generator, count: int) -> Array:
        """Event counts from the model, standardised. Times a whitened row, they give a score."""


class Logistic:
    """Logistic regression, of a boolean response."""

    def __init__(self, response: Array) -> None:
        self.signs = np.where(response, 1.0, -1.0)
        self.model = Model(response.astype(float), np.empty(0, np.int64), np.empty(0))

    def margin(self, predictor: Array) -> float:
        return float((self.signs * predictor).min())

    def draw(self, derivatives: Derivatives, rng: np.random.Generator, count: int) -> Array:
        root = derivatives.spreads / derivatives.residuals  # of the observed class's odds
        other_class = rng.random((count, len(root))) < abs(derivatives.residuals)
        return np.where(other_class, -root, 1 / root)


class Cox:
    """Cox's partial likelihood, with Breslow's rule for tied times."""

    def __init__(self, time: Array, event: Array) -> None:
        outcomes = event.astype(float)
        order = np.lexsort((event, -time))  # at one time, the censored come first
        falling = -time[order]
        self.set_ends = np.searchsorted(falling, falling, side="right") - 1
        self.model = Model(outcomes, order, np.bincount(self.set_ends, outcomes[order], len(time)))

    def margin(self, predictor: Array) -> float:
        """An event's right side is above all the others at risk."""
        outcomes, order, _ = self.model
        values = predictor[order]
        highest = np.maximum.accumulate(values)
        before = np.append(-np.inf, highest[:-1])
        # Events at one time are each other's rivals, so the lower of two decides.
        rivals = np.where(highest[self.set_ends] > values, highest[self.set_ends], before)
        return float((values - rivals)[outcomes[order] > 0].min())

    def draw(self, derivatives: Derivatives, rng: np.random.Generator, count: int) -> Array:
        """Poisson counts, as in the Poisson regression that has the same likelihood."""
        means = np.maximum(derivatives.spreads**2, 1e-100)
        return (rng.poisson(means, (count, len(means))) - means) / np.sqrt(means)
