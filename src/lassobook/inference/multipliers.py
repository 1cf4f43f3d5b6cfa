"""The joint null law of many scores. The scores stay fixed, so nothing is refitted."""

import numpy as np

from ..solvers.compiling import Array


def shortened(loadings: Array) -> Array:
    """Rows with the same inner products and no more entries than there are rows.

    Standard normal multipliers give the same joint law with either.
    """
    if loadings.shape[1] <= len(loadings):
        return loadings
    return square_root(loadings @ loadings.T)


def square_root(covariance: Array) -> Array:
    """The symmetric square root, which exists even if the matrix is singular."""
    values, vectors = np.linalg.eigh(covariance)
    return vectors * np.sqrt(np.maximum(values, 0)) @ vectors.T


def exceedance(maxima: Array, observed: Array | np.floating) -> Array:
    """Monte Carlo p-values: the share of the draws, and the data, that reach each observation."""
    maxima = np.sort(maxima[~np.isnan(maxima)])
    reached = len(maxima) - np.searchsorted(maxima, observed)
    return np.where(np.isnan(observed), np.nan, (1 + reached) / (len(maxima) + 1))


def critical_value(maxima: Array, size: float) -> float:
    """What an observation must exceed for its `exceedance` to be at most `size`."""
    rank = int(size * (len(maxima) + 1) + 1e-9)  # from the top
    if rank == 0:
        return np.inf
    return float(np.sort(maxima)[-min(rank, len(maxima))])
