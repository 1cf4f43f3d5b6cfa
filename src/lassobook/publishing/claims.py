"""The rules that turn a simulation into a verdict."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import special

from .. import sources
from ..simulation.metrics import jackknife, ks_distance, mean_and_error, resampled
from ..solvers.compiling import Array

KS_LIMIT = 0.061  # the 5% point of the KS distance for Fan and Ke's 500 draws
PRECISION = 0.02  # a relative standard error that is small enough to confirm any printed number
SCORED = ("reproduced", "not reproduced", "inconclusive")  # the verdicts of one assertion
UNSCORED = "finding"
CLOSE_IN_LAW = (
    f"A law is close if the KS distance is below {KS_LIMIT}, the 5% point for the paper's 500 "
    "draws. Within three standard errors of that limit, the outcome is unclear."
)
ORDERING = (
    "An ordering holds if the difference exceeds three standard errors, and fails if it is that "
    "far the other way."
)
AGREEMENT = (
    "Printed numbers agree with ours if they differ by no more than rounding plus the two "
    "studies' combined Monte Carlo error, simultaneously at the 1% level. Agreement counts only "
    f"if our standard error is at most the paper's, or {PRECISION:.0%} of the number."
)


@dataclass(frozen=True)
class Value:
    """A number in a claim. Its `outcome` is "holds", "fails", "unclear", or None if unjudged.

    `part` is the id of the claim's part that it belongs to, if any.
    """

    name: str
    estimate: float
    stderr: float | None = None
    published: float | None = None
    outcome: str | None = None
    part: str | None = None

    def judged(self, holds: Any, printed: Any = None) -> Value:
        """The same number, with a yes-or-no condition. That suits a number without error."""
        return judged(self.name, self.estimate, self.stderr, holds, printed)

    def within(self, low: float = -np.inf, high: float = np.inf) -> Value:
        """The claim that this number is in a range: unclear within three errors of an end."""
        margin = 3 * (self.stderr or 0)
        if low < self.estimate - margin and self.estimate + margin < high:
            outcome = "holds"
        elif self.estimate + margin < low or high < self.estimate - margin:
            outcome = "fails"
        else:
            outcome = "unclear"
        return replace(self, outcome=outcome)

    def positive(self) -> Value:
        """The claim that this number is positive."""
        return self.within(low=0)

    def reported(self) -> Value:
        """The same number, not judged."""
        return replace(self, outcome=None)

    @property
    def holds(self) -> bool:
        """Whether it was judged, and clearly holds."""
        return self.outcome == "holds"

    @property
    def fails(self) -> bool:
        """Whether it was judged, and clearly fails."""
        return self.outcome == "fails"


@dataclass(frozen=True)
class Part:
    """One of a claim's assertions, with its evidence. It is not scored if no value is judged."""

    statement: str
    values: Sequence[Value]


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
    return Value(name, estimate, stderr).positive()


def positive(name: str, differences: Array) -> Value:
    """The claim that paired differences have a positive mean."""
    return signed(name, *mean_and_error(differences))


def within(name: str, sample: Array, low: float, high: float) -> Value:
    """The claim that a mean lies in a range."""
    return average(name, sample).within(low, high)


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
    value = judged(name, estimate, stderr, abs(estimate - printed) <= margin, printed)
    if value.holds and stderr > max(their_stderr, PRECISION * abs(printed)):
        return replace(value, outcome="unclear")
    return value


def exponential(mean: float) -> Callable[[Array], Array]:
    """The distribution function of Exp(mean)."""
    return lambda t: -np.expm1(-np.maximum(t, 0) / mean)


def distance(
    name: str, sample: Array, cdf: Callable[[Array], Array], close: bool | None = None
) -> Value:
    """A KS distance; with `close`, the claim that it is, or is not, within KS_LIMIT.

    If draws come in dependent groups, give a row for each group.
    """
    stack = resampled(lambda kept: ks_distance(kept.ravel(), cdf), np.asarray(sample), count=60)
    value = estimated(name, stack)
    if close is None:
        return value
    return value.within(high=KS_LIMIT) if close else value.within(low=KS_LIMIT)


def estimated(name: str, stack: Array) -> Value:
    """A statistic from `leave_out`, reported and not judged."""
    value, error = jackknife(np.asarray(stack))
    return Value(name, float(value), float(error))


def exceeds(name: str, larger: Value, smaller: Value) -> Value:
    """The claim that one estimate is above another, taking the two as independent."""
    stderr = np.hypot(larger.stderr or 0, smaller.stderr or 0)
    return signed(name, larger.estimate - smaller.estimate, stderr)


def verdict(values: Sequence[Value]) -> str:
    """Of one assertion: a condition that fails refutes it, and one that is unclear leaves doubt."""
    outcomes = {value.outcome for value in values} - {None}
    if not outcomes:
        return UNSCORED
    if "fails" in outcomes:
        return "not reproduced"
    return "inconclusive" if "unclear" in outcomes else "reproduced"


def combined(verdicts: Sequence[str]) -> str:
    """Of a claim, from those of its parts. It is "partly" if some, and not all, are reproduced."""
    scored = [verdict for verdict in SCORED if verdict in verdicts]
    if "reproduced" in scored and len(scored) > 1:
        return "partly"
    return scored[0] if scored else UNSCORED
