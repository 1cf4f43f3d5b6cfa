"""Versions of a design with its rows counted more or less often: folds, or paired resamples."""

import numpy as np

from ..solvers.columns import gather
from ..solvers.compiling import Array
from .columns import Columns

CONSTANT = 1e-12  # a standardised column with no more variance is constant in that version


class Reweighting:
    """F versions of a design. None of them is copied out.

    Parameters
    ----------
    counts : array of shape (F, n)
        How often each row occurs in each version.
    keep_grams : bool
        Form each version's Gram matrix. The counts must then be 0 or 1.

    Attributes
    ----------
    shares : array of shape (F, n)
        The counts, scaled to sum to 1.
    means, scales, constant : arrays of shape (F, p)
        Of the standardised columns, in each version.
    grams : array of shape (F, p, p), or None
    """

    def __init__(self, columns: Columns, counts: Array, keep_grams: bool = False) -> None:
        self.columns = columns
        self.counts = counts
        self.shares = counts / counts.sum(axis=1, keepdims=True)
        self.means = np.zeros((len(counts), columns.p))
        if columns.fit_intercept:
            self.means = self.shares @ columns.matrix.T
        self.grams = self._grams_by_subtraction() if keep_grams else None
        if self.grams is None:
            variances = self.shares @ columns.squares.T - self.means**2
        else:
            variances = np.diagonal(self.grams, axis1=1, axis2=2)
        self.constant = variances <= CONSTANT
        self.scales = np.sqrt(np.where(self.constant, 1.0, variances))

    def _grams_by_subtraction(self) -> Array:
        """Take the rows that are left out, and the version's mean, from the whole Gram matrix."""
        columns = self.columns
        grams = np.empty((len(self.counts), columns.p, columns.p))
        for gram, counts, mean in zip(grams, self.counts, self.means, strict=True):
            total = counts.sum()
            left_out = columns.matrix.take(np.flatnonzero(counts == 0), axis=1)
            removed = np.column_stack([left_out, mean * np.sqrt(total)]) / np.sqrt(columns.n)
            np.matmul(removed, removed.T, out=gram)
            np.subtract(columns.gram(), gram, out=gram)
            gram *= columns.n / total
        return grams

    def versions_of(self, count: int) -> Array:
        """The version of each of `count` problems: each serves an equal run of them."""
        return np.arange(count) * len(self.shares) // count

    def rescale(self, weights: Array, standardize: bool) -> Array:
        """Penalty weights for versions that are standardised on their own rows.

        `weights` is (p,) or (m, p), for all versions, or (F, m, p). The result is (F * m, p).
        """
        scales = self.scales[:, None] if standardize else 1.0
        rescaled = np.where(self.constant[:, None], np.inf, scales * weights)
        return rescaled.reshape(-1, self.columns.p)

    def weigh(self, residuals: Array, versions: Array) -> Array:
        """Centre and weight (B, K, n) residuals, so that correlating them gives the gradients."""
        shares = self.shares[versions]
        if self.columns.fit_intercept:
            residuals = residuals - residuals @ shares[:, :, None]
        return residuals * (shares[:, None] * self.columns.n)

    def gram_of(self, chosen: Array, versions: Array) -> Array:
        """The Gram matrix of each row of `chosen`, in its own version."""
        shares = self.shares[versions]
        taken = np.empty((*chosen.shape, np.count_nonzero(shares, axis=1).max()))
        gather(self.columns.matrix, chosen, shares, self.means[versions[:, None], chosen], taken)
        return taken @ taken.transpose(0, 2, 1)
