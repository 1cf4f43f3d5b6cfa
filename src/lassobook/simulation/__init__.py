"""Designs, error laws, metrics, and the replicate runner with its cache."""

from ..fitting.tally import count_fits
from .cache import remember
from .runner import simulate
from .scenario import Scenario

__all__ = ["Scenario", "count_fits", "remember", "simulate"]
