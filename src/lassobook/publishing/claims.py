"""The rules that turn a simulation into a verdict. None of them looks at the result first."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from .. import sources
from ..simulation.metrics import jackknife, ks_distance, mean_and_error
from ..solvers.compiling import Array

KS_LIMIT = 0.061  # the 5% point of the KS distance for Fan and Ke's 500 draws
SCORED = ("reproduced", "partly", "not reproduced", "inconclusive")
CLOSE_IN_LAW = (
    f"A law is close if the KS distance is at most {KS_LIMIT}, the 5% point for the paper's "
    "500 draws."
)
ORDERING = (
    "An ordering holds if the paired difference exceeds three standard errors, and fails if "
    "it is that far the other way."
)
AGREEMENT = (
    "Printed numbers agree with ours if they differ by no more than rounding plus the two "
    "studies' combined Monte Carlo error, simultaneously at the 1% level."
)


@dataclass(frozen=True)
class Value:
    """A number in a claim. Its `outcome` is "holds", "fails", "unclear", or None if unjudged."""

    name: str
    estimate: float
    stderr: float | None = None
    published: float | None = None
    outcome: str | None = None

    def judged(self, holds: Any, printed: Any = None) -> "Value":
        """The same number, with a yes-or-no condition."""
        return judged(self.name, self.estimate, self.stderr, holds, printed)

    def positive(self) -> "Value":
        """The claim that this number is positive."""
        return signed(self.name, self.estimate, self.stderr)


def published(paper: str) -> Any:
    """The numbers that a paper prints: "fan_ke" or "liu_yu". Also "papers" and "settings"."""
    return json.loads(sources.data("published.json").read_text("utf-8"))[paper]


def judged(name: str, estimate: Any, stderr: Any, holds: Any, printed: Any = None) -> Value:
    """A value with a yes-or-no condition."""
    return Value(name, estimate, stderr, printed, "holds" if holds else "fails")


def average(name: str, sample: Array) -> Value:
    """A mean over replicates, reported and not judged."""
    mean, error = mean_and_error(sample)
    return Value(name, float(mean), float(error))


def signed(name: str, estimate: Any, stderr: Any) -> Value:
    """The claim that a quantity is positive."""
    if estimate > 3 * stderr:
        outcome = "holds"
    elif estimate < -3 * stderr:
        outcome = "fails"
    else:
        outcome = "unclear"
    return Value(name, estimate, stderr, outcome=outcome)


def positive(name: str, differences: Array) -> Value:
    """The claim that paired differences have a positive mean."""
    return signed(name, *mean_and_error(differences))


def within(name: str, sample: Array, low: float, high: float) -> Value:
    """The claim that a mean lies in a range: it fails if three standard errors outside."""
    mean, error = mean_and_error(sample)
    return judged(name, mean, error, low - 3 * error <= mean <= high + 3 * error)


def agrees(
    name: str,
    printed: float,
    estimate: Any,
    stderr: Any,
    *,
    among: int,
    their_stderr: Any = 0.0,
    rounding: float = 0.0,
) -> Value:
    """The claim that a printed number, one of `among`, is ours up to Monte Carlo error."""
    critical = special.ndtri(1 - 0.005 / among)  # two-sided, at 1% for all of them
    margin = critical * np.hypot(stderr, their_stderr) + rounding
    return judged(name, estimate, stderr, abs(estimate - printed) <= margin, printed)


def exponential(mean: float) -> Callable[[Array], Array]:
    """The distribution function of Exp(mean)."""
    return lambda t: -np.expm1(-np.maximum(t, 0) / mean)


def distance(
    name: str, sample: Array, cdf: Callable[[Array], Array], close: bool | None = None
) -> Value:
    """A KS distance; with `close`, the claim that it is, or is not, within KS_LIMIT."""
    sample = np.asarray(sample)
    value = ks_distance(sample, cdf)
    rng = np.random.default_rng(0)  # the jackknife is unreliable for a maximum
    resamples = [rng.choice(sample, len(sample)) for _ in range(40)]
    error = float(np.std([ks_distance(resample, cdf) for resample in resamples]))
    if close is None:
        return Value(name, value, error)
    return judged(name, value, error, (value <= KS_LIMIT) == close)


def estimated(name: str, stack: Array) -> Value:
    """A statistic from `leave_out`, reported and not judged."""
    value, error = jackknife(np.asarray(stack))
    return Value(name, float(value), float(error))


def exceeds(name: str, larger: Value, smaller: Value) -> Value:
    """The claim that one estimate is above another, taking the two as independent."""
    stderr = np.hypot(larger.stderr or 0, smaller.stderr or 0)
    return signed(name, larger.estimate - smaller.estimate, stderr)


def verdict(values: Sequence[Value]) -> str:
    """Reproduced if every judged value holds, partly if some do, and so on."""
    outcomes = {value.outcome for value in values} - {None}
    if not outcomes:
        return "finding"
    if "holds" in outcomes:
        return "reproduced" if len(outcomes) == 1 else "partly"
    return "not reproduced" if "fails" in outcomes else "inconclusive"
