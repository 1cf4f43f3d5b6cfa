"""Designs, error laws, metrics, the replicate runner with its cache, and comparing methods."""

from typing import Any

from ..fitting.tally import count_fits
from .cache import remember
from .runner import simulate, simulate_table
from .scenario import Scenario

__all__ = [
    "Comparison",
    "Scenario",
    "compare",
    "count_fits",
    "remember",
    "simulate",
    "simulate_table",
]


def __getattr__(name: str) -> Any:
    """The comparison loads xarray and scikit-learn, which most experiments do without."""
    if name in ("Comparison", "compare"):
        from . import comparison

        return getattr(comparison, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
