"""Designs, error laws, metrics, the replicate runner with its cache, and comparing methods."""

from ..fitting.tally import count_fits
from .cache import remember
from .many_responses import covariance_statistics
from .runner import simulate, simulate_table
from .scenario import Scenario
lazy from .comparison import Comparison, compare  # most experiments need no xarray or scikit-learn

__all__ = [
    "Comparison",
    "Scenario",
    "compare",
    "count_fits",
    "covariance_statistics",
    "remember",
    "simulate",
    "simulate_table",
]
