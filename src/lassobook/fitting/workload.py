"""What is worth computing in advance.

The work to come decides that alone, so a result never depends on what happens to be cached.
"""

from typing import NamedTuple

MAX_GRAM_COLUMNS = 5000  # 200 MB; wider problems are solved on working sets
GRAM_COLUMNS_FOR_ONE_FIT = 300  # a Gram matrix this small pays for itself at once,
GRAM_COLUMNS_PER_FIT = 16  # and each fit pays for this many more columns
FOLD_GRAM_COLUMNS = 600  # up to here, the folds' Gram matrices pay in one cross-validation
MAX_FOLD_GRAM_CELLS = 45_000_000


class Workload(NamedTuple):
    """About how many lasso fits are to come, and whether later calls will reuse the columns."""

    fits: int
    reused: bool = False

    def plus(self, fits: int) -> Workload:
        """This work and some more."""
        return Workload(self.fits + fits, self.reused)

    def wants_copy(self) -> bool:
        """Whether to make a standardised copy of X. One fit can read X where it lies."""
        return self.fits > 1

    def wants_gram(self, p: int) -> bool:
        """Whether to fit on the whole Gram matrix, and not on working sets."""
        paid_for = GRAM_COLUMNS_FOR_ONE_FIT + GRAM_COLUMNS_PER_FIT * self.fits
        return p <= min(MAX_GRAM_COLUMNS, paid_for)

    def wants_fold_grams(self, p: int, folds: int) -> bool:
        """The same for the folds of a cross-validation."""
        return folds * p**2 <= MAX_FOLD_GRAM_CELLS and (self.reused or p <= FOLD_GRAM_COLUMNS)


ONE_FIT = Workload(1)
CROSS_VALIDATION = Workload(4)  # it is the folds' Gram matrices that it uses most
FIT_FOR_EACH_COLUMN = Workload(MAX_GRAM_COLUMNS)
REUSED = Workload(MAX_GRAM_COLUMNS, reused=True)
