"""Checks of options and sizes, for every layer. Each error names the argument."""

import numbers
from collections.abc import Sequence
from typing import Any

import numpy as np

from .messages import listing

CELLS_PER_GIB = 2**27  # of float64
MAX_CELLS = 4 * CELLS_PER_GIB  # the largest array that a call may allocate


def check_size(cells: float, what: str, remedy: str) -> None:
    """Refuse a job past the memory limit, before anything is allocated for it."""
    if cells > MAX_CELLS:
        raise ValueError(
            f"{what} would take {cells / CELLS_PER_GIB:.1f} GiB, over the limit of "
            f"{MAX_CELLS / CELLS_PER_GIB:g} GiB an array; {remedy}."
        )


def check_choice(value: Any, argument: str, choices: Sequence[str]) -> None:
    """Refuse a value that is not among the choices."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{argument} must be one of {listing(choices)}, not {value!r}.")


def check_flag(value: Any, argument: str) -> bool:
    """A boolean. Anything else is refused: the string "False" would count as true."""
    if not isinstance(value, (bool, np.bool_)):
        raise ValueError(f"{argument} must be True or False, not {value!r}.")
    return bool(value)


def check_count(value: Any, argument: str, least: int) -> int:
    """A whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < least:
        raise ValueError(f"{argument} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def check_number(value: Any, argument: str, low: float = 0, high: float = np.inf) -> float:
    """A number strictly between `low` and `high`."""
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if not (is_number and low < float(value) < high):
        span = f"above {low:g}" if high == np.inf else f"between {low:g} and {high:g}"
        raise ValueError(f"{argument} must be a finite number {span}, not {value!r}.")
    return float(value)


def check_seed(random_state: Any) -> int:
    """A seed from an integer, a NumPy generator, or None for a fresh one."""
    if random_state is None:
        random_state = np.random.default_rng()
    if isinstance(random_state, (np.random.Generator, np.random.RandomState)):
        return int.from_bytes(random_state.bytes(8))
    return check_count(random_state, "random_state", 0)
