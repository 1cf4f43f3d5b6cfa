"""The derivatives of the logistic and Cox log-likelihoods, in the linear predictor."""

from typing import NamedTuple

import numpy as np

from . import risk_sets
from .compiling import Array, helper, kernel
from .risk_sets import RiskSets

LARGEST_LOG_ODDS = 700.0  # its exponential is still finite


class Model(NamedTuple):
    """`outcomes` are 1 for an event and 0 for none. The others are as in `RiskSets`.

    Logistic regression has no risk sets, so there they are empty.
    """

    outcomes: Array
    order: Array
    events: Array


class Derivatives(NamedTuple):
    """The first two derivatives of a log-likelihood, at one predictor.

    Attributes
    ----------
    residuals : array of shape (n,)
        The first derivative: each row's observed events, less the expected.
    spreads : array of shape (n,)
        The standard deviation of the count of events behind each entry of a whitened row. In
        logistic regression it has the residual's sign.
    """

    residuals: Array
    spreads: Array
    sets: RiskSets


@kernel
def derivatives_at(model: Model, predictor: Array) -> Derivatives:
    """The derivatives there."""
    size = len(model.order)
    sets = RiskSets(model.order, model.events, np.empty(size), np.empty(size), np.empty(size))
    if size:
        residuals = model.outcomes - risk_sets.fill(sets, predictor)
        return Derivatives(residuals, np.sqrt(sets.exposures * sets.shares * sets.rests), sets)
    residuals = np.empty(len(predictor))
    spreads = np.empty(len(predictor))
    for i in range(len(predictor)):
        sign = 2 * model.outcomes[i] - 1
        log_odds = min(max(sign * predictor[i], -LARGEST_LOG_ODDS), LARGEST_LOG_ODDS)
        root = np.exp(log_odds / 2)  # of the odds of the class that was observed
        residuals[i] = sign / (1 + root * root)
        spreads[i] = residuals[i] * root
    return Derivatives(residuals, spreads, sets)


@kernel
def whiten(derivatives: Derivatives, rows: Array) -> Array:
    """Rows whose inner products are the information about these rows' coefficients."""
    if len(derivatives.sets.order):
        return risk_sets.whiten(derivatives.sets, rows, derivatives.spreads)
    whitened = np.empty(rows.shape)
    for j in range(rows.shape[0]):
        for i in range(rows.shape[1]):
            whitened[j, i] = rows[j, i] * derivatives.spreads[i]
    return whitened


@helper
def residual_change(derivatives: Derivatives, move: Array) -> Array:
    """The derivative of the residuals, along a move of the predictor."""
    if len(derivatives.sets.order):
        return -risk_sets.expected_change(derivatives.sets, move)
    return -derivatives.spreads * derivatives.spreads * move
