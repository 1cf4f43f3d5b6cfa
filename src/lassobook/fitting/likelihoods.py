"""The logistic and Cox log-likelihoods, as functions of the linear predictor."""

from typing import Protocol

import numpy as np

from ..solvers import risk_sets
from ..solvers.compiling import Array


class Derivatives(Protocol):
    """The first two derivatives of a log-likelihood, at one predictor.

    Attributes
    ----------
    residuals : array of shape (n,)
        The first derivative: each row's observed events, less the expected.
    """

    residuals: Array

    def whiten(self, rows: Array) -> Array:
        """Rows whose inner products are the information about these rows' coefficients."""

    @property
    def variances(self) -> Array:
        """The variance of the count of events behind each entry of a whitened row."""

    def draw(self, rng: np.random.Generator, count: int) -> Array:
        """Such counts from the model, standardised. Times a whitened row, they give a score."""

    def change(self, move: Array) -> Array:
        """The derivative of the residuals, along a move of the predictor."""


class Likelihood(Protocol):
    """A response, and a model for it."""

    def at(self, predictor: Array) -> Derivatives:
        """The derivatives there."""

    def margin(self, predictor: Array) -> float:
        """The least by which a row is on its right side.

        Unless that is negative, the likelihood never falls as the predictor is scaled up.
        """


class Logistic:
    """Logistic regression, of a boolean response."""

    def __init__(self, response: Array) -> None:
        self.signs = np.where(response, 1.0, -1.0)

    def at(self, predictor: Array) -> Derivatives:
        return _LogisticDerivatives(self.signs, predictor)

    def margin(self, predictor: Array) -> float:
        return float((self.signs * predictor).min())


class _LogisticDerivatives:
    def __init__(self, signs: Array, predictor: Array) -> None:
        odds = np.exp(np.clip(signs * predictor, -700, 700))  # of the class that was observed
        self.residuals = signs / (1 + odds)
        self._odds = odds

    @property
    def variances(self) -> Array:
        return self.residuals * self._odds * self.residuals

    def whiten(self, rows: Array) -> Array:
        return rows * (self.residuals * np.sqrt(self._odds))

    def draw(self, rng: np.random.Generator, count: int) -> Array:
        root = np.sqrt(self._odds)
        other_class = rng.random((count, len(root))) < abs(self.residuals)
        return np.where(other_class, -root, 1 / root)

    def change(self, move: Array) -> Array:
        return -self.variances * move


class Cox:
    """Cox's partial likelihood, with Breslow's rule for tied times."""

    def __init__(self, time: Array, event: Array) -> None:
        self.event = event.astype(float)
        self.order = np.lexsort((event, -time))  # at one time, the censored come first
        falling = -time[self.order]
        self.set_ends = np.searchsorted(falling, falling, side="right") - 1
        self.events = np.bincount(self.set_ends, self.event[self.order], len(time))

    def at(self, predictor: Array) -> Derivatives:
        return _CoxDerivatives(self, predictor)

    def margin(self, predictor: Array) -> float:
        """An event's right side is above all the others at risk."""
        values = predictor[self.order]
        highest = np.maximum.accumulate(values)
        before = np.append(-np.inf, highest[:-1])
        # Events at one time are each other's rivals, so the lower of two decides.
        rivals = np.where(highest[self.set_ends] > values, highest[self.set_ends], before)
        return float((values - rivals)[self.event[self.order] > 0].min())


class _CoxDerivatives:
    def __init__(self, model: Cox, predictor: Array) -> None:
        self._sets = risk_sets.RiskSets(model.order, model.events, *np.empty((3, len(predictor))))
        self.residuals = model.event - risk_sets.fill(self._sets, predictor)

    @property
    def variances(self) -> Array:
        return self._sets.exposures * self._sets.shares * self._sets.rests

    def whiten(self, rows: Array) -> Array:
        return risk_sets.whiten(self._sets, rows, np.sqrt(self.variances))

    def draw(self, rng: np.random.Generator, count: int) -> Array:
        """Poisson counts, as in the Poisson regression that has the same likelihood."""
        means = np.maximum(self.variances, 1e-100)
        return (rng.poisson(means, (count, len(means))) - means) / np.sqrt(means)

    def change(self, move: Array) -> Array:
        return -risk_sets.expected_change(self._sets, move)
