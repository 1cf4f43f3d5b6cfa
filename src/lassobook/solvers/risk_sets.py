"""Sums over the risk sets of Cox's model.

Rows are taken from the latest time to the earliest, so that each risk set is the one before it
and one more row. Every sum is a running average in the newcomer's share of the risk, which cannot
overflow however far apart the rows' risks are.
"""

from typing import NamedTuple

import numpy as np

from .compiling import Array, helper


class RiskSets(NamedTuple):
    """Arrays of length n, from the latest time to the earliest.

    Attributes
    ----------
    order
        The row numbers.
    events
        The events whose risk set ends here. Those at a tied time all stand at its last row.
    shares, rests
        The row's share of the risk of the set that ends at it, and one minus that.
    exposures
        The events expected, over the whole study, of the rows up to here.
    """

    order: Array
    events: Array
    shares: Array
    rests: Array
    exposures: Array


@helper
def fill(sets: RiskSets, predictor: Array) -> Array:
    """Fill in the shares, rests and exposures. Returns each row's expected number of events."""
    order, events, shares, rests, exposures = sets
    highest = predictor[order[0]]
    total = 0.0  # of the risks so far, over the highest
    for i in range(len(order)):
        excess = predictor[order[i]] - highest
        risk = np.exp(-abs(excess))
        if excess > 0:
            total *= risk
            highest = predictor[order[i]]
            risk = 1.0
        inverse = 1.0 / (total + risk)
        shares[i] = risk * inverse
        rests[i] = total * inverse
        total += risk
    expected = np.empty(len(order))
    later = 0.0
    for i in range(len(order) - 1, -1, -1):
        exposures[i] = events[i] + later
        later = exposures[i] * rests[i]
        expected[order[i]] = shares[i] * exposures[i]
    return expected


@helper
def whiten(sets: RiskSets, rows: Array, factors: Array) -> Array:
    """Rows whose inner products are the sums, over events, of the risk sets' covariances.

    This is Welford's update: each newcomer adds its deviation from the mean before it. The
    `factors` are the square roots of exposures * shares * rests.
    """
    order, _, shares, rests, _ = sets
    whitened = np.empty(rows.shape)
    for j in range(len(rows)):
        mean = 0.0
        for i in range(len(order)):
            value = rows[j, order[i]]
            whitened[j, i] = factors[i] * (value - mean)
            mean = rests[i] * mean + shares[i] * value
    return whitened


@helper
def expected_change(sets: RiskSets, move: Array) -> Array:
    """The derivative of each row's expected number of events, along a move of the predictor."""
    order, events, shares, rests, exposures = sets
    means = np.empty(len(order))
    mean = 0.0
    for i in range(len(order)):
        mean = rests[i] * mean + shares[i] * move[order[i]]
        means[i] = mean
    change = np.empty(len(order))
    later = 0.0
    for i in range(len(order) - 1, -1, -1):
        later += events[i] * means[i]
        change[order[i]] = shares[i] * (exposures[i] * move[order[i]] - later)
        later *= rests[i]
    return change
