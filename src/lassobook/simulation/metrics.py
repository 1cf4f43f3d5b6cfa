"""Summaries of replicates, with their Monte Carlo errors."""

from collections.abc import Callable

import numpy as np
lazy from scipy import stats  # slow to import, and most chapters do without it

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
    without = [statistic(np.delete(values, part, axis=0)) for part in parts]
    return np.array([statistic(values), *without])


def resampled(
    statistic: Callable[[Array], Array | float], values: Array, count: int = 200
) -> Array:
    """Like `leave_out`, for a statistic that is not smooth, such as a quantile.

    The jackknife's errors are then erratic. These are the bootstrap's, with its deviations shrunk
    to the scale that `jackknife` expects.
    """
    rng = np.random.default_rng(0)
    whole = np.asarray(statistic(values))
    draws = np.array([statistic(rng.choice(values, len(values))) for _ in range(count)])
    return np.array([whole, *(whole + (draws - whole) / np.sqrt(count - 1))])


def jackknife(stack: Array) -> tuple[Array, Array]:
    """The estimate and its standard error, from a stack that `leave_out` or `resampled` made."""
    return stack[0], stack[1:].std(axis=0) * np.sqrt(len(stack) - 2)


def corrected_squared_bias(errors: Array) -> Array:
    """The squared mean over replicates (the first axis), less what their noise adds to it.

    It is unbiased for the squared bias. One replicate says nothing of the noise.
    """
    return errors.mean(axis=0) ** 2 - errors.var(axis=0) / max(len(errors) - 1, 1)


def ks_distance(sample: Array, cdf: Callable[[Array], Array]) -> float:
    """The Kolmogorov-Smirnov distance of a sample from a continuous law."""
    return float(stats.ks_1samp(sample, cdf, method="asymp").statistic)


def exponential_quantiles(count: int, mean: float = 1.0) -> Array:
    """What a Q-Q plot sets against a sorted sample of this size from Exp(mean)."""
    return -mean * np.log1p(-(np.arange(count) + 0.5) / count)


def rediscovery(ranks: Array, truth: Array, k_max: int = 20) -> Array:
    """For k = 1, ..., k_max: how many of the k largest |truth| are among the first k ranked.

    Any increasing score serves as `ranks`. Tied features are averaged over all their orders.
    """
    ordered = np.sort(ranks)
    leaders = ranks[np.argsort(-abs(truth), kind="stable")[:k_max]]
    ahead = np.searchsorted(ordered, leaders)
    tied = np.searchsorted(ordered, leaders, side="right") - ahead
    k = np.arange(1, k_max + 1)[:, None]
    chance = np.clip((k - ahead) / tied, 0, 1)  # that each leader is among the first k
    return np.tril(chance).sum(axis=1)
