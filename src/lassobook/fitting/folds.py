"""The folds of a cross-validation."""

import numbers
import weakref
from typing import Any, NamedTuple

import numpy as np

from ..checks import check_count, check_size
from ..solvers.compiling import Array
from .columns import Columns
from .memo import remembered
from .reweighting import Reweighting
from .row_groups import RowGroups

FOLDS = 10
ALPHAS_AT_ONCE = 5  # on wide data, the folds are fitted this many penalties at a time


class Folds(NamedTuple):
    """Masks of shape (folds, n)."""

    train: Array
    test: Array


def make_folds(
    cv: Any, columns: Columns, y: Array, seed: int, groups: RowGroups | None = None
) -> Folds:
    """The folds for any form of an estimator's `cv`."""
    splits: Any
    if cv is None or isinstance(cv, (numbers.Number, str)):
        count = FOLDS if cv is None else check_count(cv, "cv", 2)
        splits = _random_labels(count, columns.n, seed, groups)
    elif hasattr(cv, "split"):
        by_group = [groups.labels] if groups else []
        splits = list(cv.split(columns.matrix.T, y, *by_group))
    else:
        splits = cv if isinstance(cv, np.ndarray) else list(cv)

    if len(splits) and np.isscalar(splits[0]):
        folds = _from_labels(np.asarray(splits), columns)
    else:
        folds = _from_splits(splits, columns)
    if len(folds.train) < 2 or not all(masks.any(axis=1).all() for masks in folds):
        raise ValueError(
            "cv must give at least two folds, each with training and test rows. (A generator "
            "gives them only once.)"
        )
    return folds


@remembered()
def training_sets(columns: Columns, train: Array) -> Reweighting:
    """The design on each fold's training rows."""
    keep_grams = columns.workload.wants_fold_grams(columns.p, len(train))
    # The columns remember the result. If it held them in turn, both would outlive their use.
    return Reweighting(weakref.proxy(columns), train.astype(float), keep_grams)


def _random_labels(count: int, n: int, seed: int, groups: RowGroups | None) -> Array:
    if count > n:
        raise ValueError(f"cv={count} needs at least {count} rows, and X has {n}; lower cv.")
    rng = np.random.default_rng(seed)
    if groups is None:
        return rng.permutation(n) % count
    return (rng.permutation(groups.count) % count)[groups.codes]


def _from_labels(labels: Array, columns: Columns) -> Folds:
    if len(labels) != columns.n:
        raise ValueError(f"cv has {len(labels)} fold labels but X has {columns.n} rows.")
    distinct = np.unique(labels)
    _check_room(len(distinct), columns)
    test = labels == distinct[:, None]
    return Folds(train=~test, test=test)


def _from_splits(splits: Any, columns: Columns) -> Folds:
    _check_room(len(splits), columns)
    shape = len(splits), columns.n
    folds = Folds(np.zeros(shape, bool), np.zeros(shape, bool))
    for fold, (train, test) in enumerate(splits):
        folds.train[fold, train] = True
        folds.test[fold, test] = True
    return folds


def _check_room(count: int, columns: Columns) -> None:
    check_size(count * max(columns.n, ALPHAS_AT_ONCE * columns.p), "The folds", "lower cv")
