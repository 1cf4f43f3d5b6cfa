"""Effects and p-values in words, in the user's units."""

from typing import NamedTuple

import numpy as np

from ...fitting.duplicates import has_two_values
from ...publishing.markup import number
from ..analysis.findings import Effect
from ..reading.terms import Term


class Change(NamedTuple):
    """A change in a feature: in words, and in its units."""

    words: str
    amount: float


def counted(count: int, noun: str) -> str:
    """For example, "1 step" or "2 steps"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def with_unit(value: float, unit: str) -> str:
    return f"{number(float(value))} {unit}".strip()


def pvalue(value: float) -> str:
    """Three decimals at most, so that 0.052 is not taken for 0.05."""
    if np.isnan(value):
        return ""
    if value < 0.001:
        return "<0.001"
    return f"{value:.3f}" if value < 0.1 else f"{value:.2f}"


def p_is(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {pvalue(value)}"


def change_in(term: Term, feature: str) -> Change:
    """A level against the baseline; one of two values against the other; or a round step.

    The step is the largest power of ten within the standard deviation, so that the data span it.
    """
    if term.baseline is not None:
        return Change(f"{term.level_of(feature)!r} rather than {term.baseline!r}", 1)
    values = term.features[feature]
    if has_two_values(values):
        low, high = values.min(), values.max()
        return Change(f"{with_unit(high, term.unit)} rather than {number(float(low))}", high - low)
    step = 10.0 ** np.floor(np.log10(values.std()))
    if step < 1 and (values % 1 == 0).all():
        step = 1.0
    return Change(f"{with_unit(step, term.unit)} more", step)


def direction(change: float) -> str:
    return "higher" if change > 0 else "lower"


def sizes(effect: Effect, amount: float) -> str:
    """An interval without signs: "0.7 to 1.6", or "0.2 lower to 1.6 higher"."""
    ends = [float(effect.lower * amount), float(effect.upper * amount)]
    if ends[0] < 0 < ends[1]:
        return " to ".join(f"{number(abs(end))} {direction(end)}" for end in ends)
    return " to ".join(map(number, sorted(map(abs, ends))))


def estimate(effect: Effect, amount: float) -> str:
    """For example, "+1.2 (0.7 to 1.6)"."""
    if np.isnan(effect.lower):
        return "not determined"
    sign = "+" if effect.coef > 0 else ""
    coef, lower, upper = (number(float(value * amount)) for value in effect[1:4])
    return f"{sign}{coef} ({lower} to {upper})"
