"""P-values from permuted residuals, which need no law for the errors."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from ...fitting.columns import Columns
from ...fitting.threads import block_size
from ...solvers.compiling import Array
from ..multipliers import square_root

ROUND = 50  # permutations between looks at the count
TIED = 1 - 1e-9  # a statistic this near to the observed one reaches it
# On a larger X, shuffled products are made in single precision. Their ties then get more room,
# which errs toward a larger p-value.
LARGE = 100_000
ROUGHLY_TIED = 1 - 1e-3
NEARLY_NORMAL = 0.003  # a bound on the excess kurtosis, and on the squared skewness, of each X'e


def sequential_pvalue(
    observed: float, simulate: Callable[[int], Array], count: int, tied: float = TIED
) -> float:
    """The share of `count` null draws, and the data, whose statistic reaches the observed one.

    `simulate` returns at most as many statistics as it is asked for. Sampling stops once the
    p-value is sure to exceed 0.05 and 50 draws have reached the data (Besag and Clifford, 1991).
    """
    enough = max(50, count / 20)
    done = reached = 0
    while done < count and reached < enough:
        values = simulate(min(ROUND, count - done))
        reached += int(np.count_nonzero(values >= observed * tied))
        done += len(values)
    return (reached + 1) / (done + 1)


class Permutations:
    """Compares statistics of X'e / n with their law when the entries of e are shuffled."""

    def __init__(self, columns: Columns, count: int, seed: int) -> None:
        self.columns = columns
        self.count = count
        self.seed = seed
        self.is_large = columns.n * columns.p > LARGE

    def pvalue(
        self, observed: float, statistic: Callable[[Array], Array], residuals: Array
    ) -> float:
        """`residuals` are centred, and `statistic` maps a batch of X'e / n to a number each.

        That batch may be in single precision.
        """
        draw = partial(self._sampler(residuals), np.random.default_rng(self.seed))
        tied = ROUGHLY_TIED if self.is_large else TIED
        return sequential_pvalue(observed, lambda most: statistic(draw(most)), self.count, tied)

    def _sampler(self, residuals: Array) -> Callable[[np.random.Generator, int], Array]:
        """Shuffle; or, with so many rows that X'e is normal, draw it at a fraction of the cost."""
        n, p = self.columns.n, self.columns.p
        squares = residuals**2
        sd_of_mean = np.sqrt(squares.mean() / n)

        def normal(rng: np.random.Generator, count: int) -> Array:
            return rng.standard_normal((count, p)) @ self._root * sd_of_mean

        def shuffled(rng: np.random.Generator, count: int) -> Array:
            copies = np.tile(residuals, (min(count, block_size(n, p)), 1))
            rng.permuted(copies, axis=1, out=copies)
            if not self.columns.fit_intercept:  # shuffling would hold the errors' mean fixed
                copies += rng.normal(0, sd_of_mean, (len(copies), 1))
            if self.is_large:
                return np.divide(copies, n, dtype=np.float32) @ self._rounded.T
            return self.columns.correlate(copies)

        if n >= 2 * p and squares.any():
            kurtosis = np.mean(squares**2) / squares.mean() ** 2
            if kurtosis * self._largest_kurtosis / n <= NEARLY_NORMAL:
                return normal
        return shuffled

    @cached_property
    def _rounded(self) -> Array:
        return self.columns.matrix.astype(np.float32)

    @cached_property
    def _largest_kurtosis(self) -> float:
        return max(float(np.mean(np.square(column**2))) for column in self.columns.matrix)

    @cached_property
    def _root(self) -> Array:
        return square_root(self.columns.gram())
