"""Summaries of replicates, with their Monte Carlo errors."""

from collections.abc import Callable

import numpy as np

from ..solvers.compiling import Array


def mean_and_error(values: Array) -> tuple[Array, Array]:
    """The mean over replicates (the first axis), and its standard error."""
    values = np.asarray(values, float)
    return values.mean(axis=0), values.std(axis=0, ddof=1) / np.sqrt(len(values))


def leave_out(statistic: Callable[[Array], Array], values: Array, groups: int = 50) -> Array:
    """A smooth statistic of all the replicates, then of those left by dropping each group in turn.

    Do any arithmetic on the stack, and pass the result to `jackknife`.
    """
    parts = np.array_split(np.arange(len(values)), min(groups, len(values)))
    return np.array(
        [statistic(values), *(statistic(np.delete(values, part, axis=0)) for part in parts)]
    )


def jackknife(stack: Array) -> tuple[Array, Array]:
    """The estimate and its standard error, from a stack that `leave_out` made."""
    return stack[0], stack[1:].std(axis=0) * np.sqrt(len(stack) - 2)


def ks_distance(sample: Array, cdf: Callable[[Array], Array]) -> float:
    """The Kolmogorov-Smirnov distance of a sample from a continuous law."""
    gap = np.arange(1, len(sample) + 1) / len(sample) - cdf(np.sort(sample))
    return float(max(gap.max(), 1 / len(sample) - gap.min()))


def rediscovery(ranks: Array, truth: Array, k_max: int = 20) -> Array:
    """For k = 1, ..., k_max: how many of the k largest |truth| are among the first k ranked.

    Any increasing score serves as `ranks`. Tied features are averaged over all their orders.
    """
    ordered, leaders = np.sort(ranks), ranks[np.argsort(-abs(truth), kind="stable")[:k_max]]
    ahead = np.searchsorted(ordered, leaders)
    tied = np.searchsorted(ordered, leaders, side="right") - ahead
    chance = np.clip((np.arange(1, k_max + 1)[:, None] - ahead) / tied, 0, 1)
    return np.tril(chance).sum(axis=1)
