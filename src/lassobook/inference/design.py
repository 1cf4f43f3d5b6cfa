"""What depends on X alone."""

import copy
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import combinations
from typing import Any, TypeVar

import numpy as np

from ..solvers.columns import column_sums, standardise
from ..solvers.compiling import Array
from ..solvers.gram import residuals
from .blocks import in_threads
from .checks import as_numbers, check_finite, check_flags, check_matrix, check_size, row_labels

T = TypeVar("T")
TILE = 700
MAX_GRAM_COLUMNS = 5000  # 200 MB; wider problems are solved on working sets


class Design:
    """A design matrix that remembers the work done on it.

    Pass it wherever X is accepted. Its scaling, Gram matrix, fold Gram matrices and nodewise
    scores are computed when first needed and then reused, and estimators fitted in a row to one
    response share one cross-validation. It keeps its own copy of X, and of its labels.

    Parameters
    ----------
    X : array or DataFrame of shape (n, p)
    """

    def __init__(self, X: Any) -> None:
        values, self.names = check_matrix(X)
        check_finite(values, self.names)
        self.index = row_labels(X)
        self.values: Array = np.array(values, order="F")
        self.values.flags.writeable = False
        self.shape = self.values.shape
        self.scores: dict[Any, Any] = {}
        self._columns: dict[bool, Columns] = {}

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.values, dtype=dtype, copy=copy)

    def __len__(self) -> int:
        return self.shape[0]

    def __getstate__(self) -> dict[str, Any]:
        """Travel with the nodewise scores, which are slow to make, and without the large rest."""
        return {**self.__dict__, "_columns": {}}

    def __repr__(self) -> str:
        return f"Design({self.shape[0]} rows x {self.shape[1]} columns)"


class Columns:
    """The columns of X, centred if there is an intercept and scaled to mean square 1.

    All fitting happens on this scale; ``standardize=False`` only changes the penalty weights.
    `fits` is about how many lasso fits are to come. It alone decides what is worth computing in
    advance, so a result never depends on what happens to be cached.
    """

    def __init__(self, X: Array, names: Sequence[Any], fit_intercept: bool, fits: float) -> None:
        self.n, self.p = X.shape
        self.names, self.fit_intercept, self.reused = names, fit_intercept, fits == np.inf
        self.use_gram = self.p <= min(MAX_GRAM_COLUMNS, 300 + 16 * fits)
        self.scores: dict[Any, Any] = {}
        self.n_jobs: int | None = None  # threads for the Gram matrix
        self._memo: dict[str, tuple[Any, Any]] = {}
        mean, scale = _moments(X, fit_intercept)
        self.mean, self.scale = mean, scale
        plain = 1e-100 < scale.min() <= scale.max() < 1e100 and (abs(mean) < 8 * scale).all()
        self.constant = np.zeros(self.p, bool)
        if not plain:
            check_finite(X, names)
            unit = np.ones(self.p)
            if not ((scale > 1e-100) & (scale < 1e100)).all():  # the squares may have overflowed
                unit = np.ldexp(1.0, np.frexp(np.maximum(X.max(0), -X.min(0)))[1] - 1)
                X = X / unit
                mean, scale = _moments(X, fit_intercept)
            self.constant = scale <= 1e-15 * abs(mean)
            self.mean, self.scale = mean * unit, np.where(self.constant, 1.0, scale * unit)
            scale = np.where(self.constant, np.inf, scale)
        self._raw, self._shift, self._factor = X, mean, 1 / scale
        # One fit reads X where it lies, unless subtracting the means afterwards would lose digits.
        self._copied = fits > 1 or not plain

    @cached_property
    def matrix(self) -> Array:
        """The standardised columns as the rows of a (p, n) array."""
        matrix = np.empty((self.p, self.n))
        standardise(*_contiguous(self._raw), self._shift, self._factor, matrix)
        return matrix

    @cached_property
    def squares(self) -> Array:
        """The squares of `matrix`."""
        return self.matrix**2

    @cached_property
    def gram(self) -> Array:
        """X'X / n. A large one is made in fixed tiles, which threads can share."""
        if not self._copied and self.p <= TILE:
            gram = self._raw.T @ self._raw / self.n - self._shift[:, None] * self._shift
            return gram * (self._factor[:, None] * self._factor)
        check_size(self.p**2, "The Gram matrix of X", "use fewer columns")
        gram, matrix = np.empty((self.p, self.p)), self.matrix

        def fill(rows: slice, columns: slice) -> None:
            tile = matrix[rows] @ matrix[columns].T
            tile /= self.n
            gram[rows, columns], gram[columns, rows] = tile, tile.T

        count = -(-self.p // TILE)
        bands = [slice(self.p * k // count, self.p * (k + 1) // count) for k in range(count)]
        tiles = [*combinations(bands, 2), *zip(bands, bands, strict=True)]
        list(in_threads(fill, tiles, self.n_jobs))
        return gram

    @property
    def gram_error(self) -> float:
        """About the rounding error in `gram`, which is larger if the means came out afterwards."""
        offset = 0.0 if self._copied else np.max(abs(self._shift * self._factor))
        return 2e-16 * (1 + offset**2)

    def without_caches(self) -> "Columns":
        """The same columns, for a result to keep: no Gram matrices, and no hold on the user's X."""
        light = copy.copy(self)
        light._raw, light._copied = self.matrix.T, True
        light.matrix, light.use_gram = self.matrix, False
        light.scores, light._memo = {}, {}
        for name in ("gram", "squares"):
            light.__dict__.pop(name, None)
        return light

    def latest(self, what: str, key: Any, compute: Callable[[], T]) -> T:
        """Compute something, unless the last thing of its kind had the same key."""
        entry = self._memo.get(what)
        if entry is None or entry[0] != key:
            entry = self._memo[what] = key, compute()
        return entry[1]

    def take(self, chosen: Array) -> Array:
        """matrix[chosen]."""
        if self._copied:
            return self.matrix[chosen]
        taken = np.subtract(self._raw.T[chosen], self._shift[chosen, None], order="C")
        taken *= self._factor[chosen, None]
        return taken

    def gram_of(self, chosen: Array) -> Array:
        """The Gram matrix of some columns, or of each row of a batch of them."""
        if self.use_gram:
            return self.gram[chosen[..., :, None], chosen[..., None, :]]
        taken = self.take(chosen)
        return taken @ taken.swapaxes(-1, -2) / self.n

    def correlate(self, Y: Array) -> Array:
        """Y X / n, for rows of Y that sum to zero if there is an intercept."""
        product = Y @ self.matrix.T if self._copied else Y @ self._raw
        product *= 1 / self.n if self._copied else self._factor / self.n
        return product

    def residuals(self, Y: Array, coefs: Array) -> Array:
        """Y - coefs X', a row for each row of the sparse `coefs`."""
        if self._copied:
            return residuals(Y, coefs, self.matrix)
        used = np.flatnonzero(coefs.any(axis=0))
        return residuals(Y, np.ascontiguousarray(coefs[:, used]), self.take(used))

    def weights(self, weights: Any) -> Array:
        """Checked penalty weights, in the order of the columns."""
        if weights is None:
            return np.ones(self.p)
        if hasattr(weights, "loc") and set(weights.index) == set(self.names):
            weights = weights.loc[list(self.names)]
        weights = as_numbers(weights, "penalty_weights")
        if weights.shape != (self.p,) or not (weights >= 0).all():
            raise ValueError(
                f"penalty_weights must be {self.p} numbers of at least 0, one for each column of X "
                "(0 leaves a column unpenalised, and infinity keeps it out)."
            )
        return weights

    def penalty(self, standardize: bool, weights: Any = None) -> Array:
        """Each column's factor on the penalty; infinite for a constant column."""
        check_flags(standardize=standardize)
        penalty = self.weights(weights) / (1 if standardize else self.scale)
        penalty[self.constant] = np.inf
        return penalty

    @cached_property
    def original(self) -> Array:
        """For each column, the first that it copies up to sign, shift and scale; else itself."""
        probes = np.random.default_rng(0).standard_normal((2, self.n)) / np.sqrt(self.n)
        marks = abs(probes @ self.matrix.T)
        order = np.argsort(marks[0], kind="stable")
        order = order[~self.constant[order]]
        original = np.arange(self.p)
        runs = np.cumsum(np.diff(marks[0, order], prepend=-1) > 1e-6)
        for run in np.flatnonzero(np.bincount(runs) > 1):
            group = np.sort(order[slice(*np.searchsorted(runs, [run, run + 1]))])
            while len(group) > 1:
                same = abs(self.matrix[group] @ self.matrix[group[0]]) / self.n > 1 - 1e-13
                same[0] = True
                original[group[same]], group = group[0], group[~same]
        return original

    @cached_property
    def two_valued(self) -> Array:
        """Whether each column takes at most two values."""
        low, high = self.matrix.min(axis=1, keepdims=True), self.matrix.max(axis=1, keepdims=True)
        return ((self.matrix == low) | (self.matrix == high)).all(axis=1)

    @cached_property
    def constant_or_copied(self) -> Array:
        """Whether each column is constant, a copy, or copied."""
        return self.constant | (np.bincount(self.original, minlength=self.p)[self.original] > 1)


def _contiguous(X: Array) -> tuple[Array, bool]:
    """X, or its transpose if that saves a copy; read-only, so that one compiled kernel serves."""
    view = np.ascontiguousarray(X.T if X.flags.f_contiguous else X).view()
    view.flags.writeable = False
    return view, X.flags.f_contiguous


def _moments(X: Array, centre: bool) -> tuple[Array, Array]:
    """Each column's mean, or 0, and its root mean square about that."""
    shift = X[0].copy() if centre else np.zeros(X.shape[1])
    view, by_column = _contiguous(X)
    total, squares = column_sums(view, shift, by_column)
    with np.errstate(all="ignore"):
        offset = total * (centre / len(X))
        return shift + offset, np.sqrt(np.maximum(squares / len(X) - offset**2, 0))


def columns_of(X: Any, fit_intercept: bool, fits: float = 1) -> Columns:
    """The standardised columns of an array, a DataFrame or a Design."""
    check_flags(fit_intercept=fit_intercept)
    if not isinstance(X, Design):
        return Columns(*check_matrix(X), bool(fit_intercept), fits)
    if fit_intercept not in X._columns:
        X._columns[fit_intercept] = Columns(X.values, X.names, bool(fit_intercept), np.inf)
        X._columns[fit_intercept].scores = X.scores
    return X._columns[fit_intercept]
