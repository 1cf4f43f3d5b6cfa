"""Turn a user's table into X and y, with an account of every row and column."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..messages import listing
from ..solvers.compiling import Array
from .parsing import MISSING_LEVEL, Roles, parse
from .reading import TableError, check_shape, find, read

MIN_ROWS = 20
MOST_NAMED = 15  # columns with missing numbers, in a message


@dataclass(frozen=True)
class Table:
    """Predictors and response.

    Attributes
    ----------
    numeric : list
        The predictors that were numbers in the file.
    encoded : dict
        For each text column, how it became dummies.
    left_out : dict
        For each column that is not used, why.
    """

    X: pd.DataFrame
    y: pd.Series
    rows_read: int
    numeric: list[str]
    encoded: dict[str, str]
    left_out: dict[str, str]
    notes: list[str]


class _Dummies(NamedTuple):
    columns: list[tuple[str, Array]]
    description: str


def load(
    path: str | Path,
    response: str,
    exclude: Sequence[str] = (),
    categorical: Sequence[str] = (),
    drop_missing: bool = False,
) -> Table:
    """Read a CSV, TSV, Excel or Parquet file for a linear model of the column `response`.

    Returns
    -------
    Table
    """
    cells, notes = read(Path(path), response)
    roles = _roles(list(cells.columns), response, exclude, categorical)
    _check_rows(len(cells))
    parsed = parse(cells, roles)
    notes += parsed.notes

    numbers = _complete_rows(pd.DataFrame(parsed.numbers), drop_missing, notes)
    levels = pd.DataFrame(parsed.levels, index=cells.index).loc[numbers.index]
    y = numbers.pop(roles.response)
    if y.nunique() <= 2:
        raise TableError(
            f"The response {roles.response!r} has only {y.nunique()} distinct value(s). These are "
            "linear-model methods, for a numeric response."
        )
    width = numbers.shape[1] + int(levels.nunique().sum())
    check_shape(len(y), width, "With its dummies, the table")
    constant = [
        *numbers.columns[numbers.min() == numbers.max()],
        *levels.columns[levels.nunique() == 1],
    ]
    left_out = parsed.left_out | dict.fromkeys(constant, "constant")

    predictors: list[tuple[str, Array]] = []
    encoded = {}
    for name in cells.columns.drop([roles.response, *left_out]):
        if name in numbers:
            predictors.append((name, numbers[name].to_numpy()))
        else:
            dummies, encoded[name] = _dummies(name, levels[name], notes)
            predictors += dummies
    numeric = [name for name in numbers if name not in left_out]
    return Table(_frame(predictors, y.index), y, len(cells), numeric, encoded, left_out, notes)


def _roles(
    names: list[str], response: str, exclude: Sequence[str], categorical: Sequence[str]
) -> Roles:
    roles = Roles(
        response=find(response, names, "--response"),
        excluded=_find_all(exclude, names, "--exclude"),
        categorical=_find_all(categorical, names, "--categorical"),
    )
    if roles.response in roles.excluded + roles.categorical:
        raise TableError(
            f"The response {roles.response!r} cannot be excluded or categorical: these are "
            "linear-model methods."
        )
    return roles


def _find_all(wanted: Sequence[str], names: list[str], option: str) -> list[str]:
    """Each item is one name, or several with commas between."""
    found = []
    for item in [wanted] if isinstance(wanted, str) else wanted:
        parts = [item] if item in names else item.split(",")
        found += [find(part, names, option) for part in parts]
    return found


def _check_rows(count: int, which: str = "") -> None:
    if count < MIN_ROWS:
        raise TableError(
            f"The table has {count} rows{which}; the report needs at least {MIN_ROWS}."
        )


def _complete_rows(numbers: pd.DataFrame, drop_missing: bool, notes: list[str]) -> pd.DataFrame:
    """The rows that have every number, if the others may be dropped."""
    gaps = numbers.isna().sum()
    gaps = gaps[gaps > 0]
    if gaps.empty:
        return numbers
    where = ", ".join(f"{name!r} ({count})" for name, count in gaps.head(MOST_NAMED).items())
    if len(gaps) > MOST_NAMED:
        where += f" and {len(gaps) - MOST_NAMED} more columns"
    if not drop_missing:
        raise TableError(
            f"Numbers are missing in {where}. Pass --drop-missing to drop those rows, or "
            "--exclude the columns."
        )
    complete = numbers.dropna()
    dropped = len(numbers) - len(complete)
    notes.append(f"{dropped:,} rows were dropped for missing numbers in {where}.")
    _check_rows(len(complete), " without missing numbers")
    return complete


def _dummies(name: str, levels: pd.Series, notes: list[str]) -> _Dummies:
    """A dummy for each level but the commonest."""
    counts = levels.value_counts().sort_index()
    baseline = counts.idxmax()
    alike = counts.index[counts.index.str.casefold().duplicated(keep=False)]
    if len(alike):
        notes.append(f"In {name!r}, {listing(alike)} differ only in case, and were kept apart.")
    description = f"{len(counts)} levels, against {baseline!r}"
    if MISSING_LEVEL in counts:
        description += f"; blank or NA ({counts[MISSING_LEVEL]} rows) is a level of its own"
    columns = [
        (f"{name}={level}", (levels == level).to_numpy(float))
        for level in counts.index.drop(baseline)
    ]
    return _Dummies(columns, description)


def _frame(predictors: list[tuple[str, Array]], index: pd.Index) -> pd.DataFrame:
    if not predictors:
        raise TableError("No column is left to use as a predictor.")
    names, columns = zip(*predictors, strict=True)
    X = pd.DataFrame(np.column_stack(columns), index, list(names))
    if X.columns.has_duplicates:
        repeated = listing(X.columns[X.columns.duplicated()])
        raise TableError(f"A dummy and another column are both named {repeated}; rename one.")
    return X
