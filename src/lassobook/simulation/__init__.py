"""Designs, error laws, metrics, and the replicate runner with its cache."""

from .runner import simulate

__all__ = ["simulate"]
