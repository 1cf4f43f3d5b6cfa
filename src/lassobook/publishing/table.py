"""Turn a user's table into X and y, refusing whatever could be read in two ways."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from ..inference.checks import listing
from .reading import TableError, check_shape, find, read

MIN_ROWS = 20
MAX_LEVELS = 50
MISSING = "(missing)"
PATTERNS = {
    "missing": r"(?i)|na|n/a|nan|null|#n/a|<na>|\.",
    "number": r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?",
    "point": r"[-+]?\d*\.\d+([eE][-+]?\d+)?",
    "comma": r"[-+]?\d*,\d+([eE][-+]?\d+)?",
    "grouped": r"[-+]?[1-9]\d{0,2}\.\d{3}",
    "hundreds": r"[-+]?[1-9]\d\d",
    "thousands": r"[-+]?[1-9]\d{0,2},\d{3}",
    # With a currency, a unit, grouped digits or a bound; or a date or time.
    "numberlike": r"[-+(<>≤≥~$€£¥' ]*\d[\d.,'’ \x{a0}\x{202f}]*([%€$£)*-]| [\pL°/]{1,4})?"
    r"|\d{1,4}([-/.:]\d{1,4}){2}.*",
    "total": r"(?i)(grand )?(total|sum|mean|average)s?:?",
}


@dataclass(frozen=True)
class Table:
    """Predictors and response, with an account of every row and column of the file."""

    X: pd.DataFrame
    y: pd.Series
    rows_read: int
    numeric: list[str]
    encoded: dict[str, str]  # a text column: how it became dummies
    left_out: dict[str, str]  # a column: why
    notes: list[str]


def load(
    path: str | Path, response: str, exclude: Sequence[str] = (), categorical: Sequence[str] = (),
    drop_missing: bool = False,
) -> Table:  # fmt: skip
    """Read a CSV, TSV, Excel or Parquet file for a linear model of the column `response`."""
    cells, notes = read(Path(path), response)
    names, rows_read = list(cells.columns), len(cells)
    response = find(response, names, "--response")
    left_out = dict.fromkeys(_find_all(exclude, names, "--exclude"), "excluded")
    forced = _find_all(categorical, names, "--categorical")
    if response in left_out or response in forced:
        raise TableError(
            f"The response {response!r} cannot be excluded or categorical: these are "
            "linear-model methods."
        )
    _check_rows(rows_read)
    numbers, levels = _parse(cells, response, left_out, forced, notes)

    gaps = numbers.isna().sum()
    if gaps.any():
        counts = ", ".join(f"{name!r} ({count})" for name, count in gaps[gaps > 0].head(15).items())
        counts += f" and {(gaps > 0).sum() - 15} more columns" * bool((gaps > 0).sum() > 15)
        if not drop_missing:
            raise TableError(
                f"Numbers are missing in {counts}. Pass --drop-missing to drop those rows, or "
                "--exclude the columns."
            )
        numbers = numbers.dropna()
        notes.append(
            f"{rows_read - len(numbers):,} rows were dropped for missing numbers in {counts}."
        )
        _check_rows(len(numbers), " without missing numbers")
    y, levels = numbers.pop(response), levels.loc[numbers.index]
    if y.nunique() <= 2:
        raise TableError(
            f"The response {response!r} has only {y.nunique()} distinct value(s). These are "
            "linear-model methods, for a numeric response."
        )
    check_shape(
        len(y), numbers.shape[1] + int(levels.nunique().sum()), "With its dummies, the table"
    )
    constant = [
        *numbers.columns[numbers.min() == numbers.max()],
        *levels.columns[levels.nunique() == 1],
    ]
    left_out |= dict.fromkeys(constant, "constant")
    parts, encoded = {name: numbers[name] for name in numbers if name not in left_out}, {}
    numeric, columns = list(parts), []
    for name in names:
        if name in parts:
            columns.append((name, parts[name].to_numpy()))
        elif name in levels and name not in left_out:
            dummies, encoded[name] = _dummies(name, levels[name], notes)
            columns += dummies
    if not columns:
        raise TableError("No column is left to use as a predictor.")
    X = pd.DataFrame(
        np.column_stack([values for _, values in columns]), y.index, [name for name, _ in columns]
    )
    if X.columns.has_duplicates:
        raise TableError(
            "A dummy and another column are both named "
            f"{listing(X.columns[X.columns.duplicated()])}; rename one."
        )
    return Table(X, y, rows_read, numeric, encoded, left_out, notes)


def _find_all(wanted: Sequence[str], names: list[str], option: str) -> list[str]:
    """Each item is one name, or several with commas between."""
    wanted = [wanted] if isinstance(wanted, str) else wanted
    return [
        find(part, names, option)
        for item in wanted
        for part in ([item] if item in names else item.split(","))
    ]


def _check_rows(count: int, which: str = "") -> None:
    if count < MIN_ROWS:
        raise TableError(
            f"The table has {count} rows{which}; the report needs at least {MIN_ROWS}."
        )


def _parse(
    cells: pd.DataFrame,
    response: str,
    left_out: dict[str, str],
    forced: list[str],
    notes: list[str],
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Split the columns into numbers and levels. Empty columns and identifiers join `left_out`."""
    text = pd.Series(cells.to_numpy().ravel(), dtype="string[pyarrow]").str.replace("−", "-")
    is_a = {
        kind: text.str.fullmatch(pattern).to_numpy(bool).reshape(cells.shape)
        for kind, pattern in PATTERNS.items()
    }
    if (is_a["total"][-1] & ~is_a["total"][:-1].any(axis=0)).any():
        raise TableError(
            "The last row looks like a row of totals or means, not an observation; remove it."
        )
    open_ = ~cells.columns.isin([*left_out, *forced])
    is_number = is_a["number"]
    if (is_a["comma"] & ~is_a["thousands"])[:, open_].any() and not is_a["point"][:, open_].any():
        is_number = is_number | is_a["comma"]
        notes.append("Commas in numbers were read as decimal commas.")
    if (is_a["point"] == is_a["grouped"])[:, open_].all():  # as in 950 and 1.200
        mixed = open_ & is_a["grouped"].any(axis=0) & is_a["hundreds"].any(axis=0)
        if mixed.any():
            raise TableError(
                f"The points in {listing(cells.columns[mixed])} may mark decimals or thousands; "
                "save the numbers without separators."
            )
    values = (
        text.str.replace(",", ".")
        .where(is_number.ravel())
        .astype("float64[pyarrow]")
        .to_numpy(float, na_value=np.nan)
    )
    values, grid, numbers, levels = values.reshape(cells.shape), cells.to_numpy(), {}, {}
    for j, name in enumerate(cells.columns):
        present = ~is_a["missing"][:, j]
        odd, column = present & ~np.isfinite(values[:, j]), grid[:, j]
        if name in left_out:
            continue
        if not present.any() and name != response:
            left_out[name] = "empty"
        elif name in forced:
            levels[name] = np.where(present, column, MISSING)
        elif not odd.any():
            numbers[name] = values[:, j]
            if name != response and present.all() and (np.diff(values[:, j]) == 1).all():
                notes.append(f"{name!r} counts the rows. If it is an identifier, --exclude it.")
        else:
            like_numbers = is_number[:, j] | is_a["comma"][:, j] | is_a["numberlike"][:, j]
            if like_numbers.sum() >= present.sum() / 2 or len(set(column[like_numbers])) >= 5:
                i = int(odd.argmax())
                cause = (
                    "has a comma that may mark decimals or thousands"
                    if is_a["comma"][i, j]
                    else "is not a plain number"
                )
                remedy = (
                    "" if name == response else ", or pass the column to --exclude or --categorical"
                )
                raise TableError(
                    f"Column {name!r} looks numeric, but {column[i][:40]!r} in data row "
                    f"{i + 1} {cause}. Correct it{remedy}."
                )
            if name == response:
                raise TableError(
                    f"The response {name!r} is not numeric. These are linear-model methods, "
                    "for a numeric response."
                )
            distinct = len(set(column[present]))
            if distinct == present.sum() > len(column) / 2:
                left_out[name] = "an identifier: every value is different"
            elif distinct > min(MAX_LEVELS, len(column) / 2):
                raise TableError(
                    f"Column {name!r} has {distinct} different texts, like an identifier. "
                    "Pass it to --exclude, or to --categorical if you want a dummy for each."
                )
            else:
                levels[name] = np.where(present, column, MISSING)
    return pd.DataFrame(numbers), pd.DataFrame(levels, index=cells.index)


def _dummies(
    name: str, levels: pd.Series, notes: list[str]
) -> tuple[list[tuple[str, np.ndarray]], str]:
    """A dummy for each level but the commonest, and a description."""
    counts = levels.value_counts().sort_index()
    baseline, lowered = counts.idxmax(), counts.index.str.casefold()
    if lowered.has_duplicates:
        notes.append(
            f"In {name!r}, {listing(counts.index[lowered.duplicated(keep=False)])} differ "
            "only in case, and were kept apart."
        )
    description = f"{len(counts)} levels, against {baseline!r}"
    if MISSING in counts:
        description += f"; blank or NA ({counts[MISSING]} rows) is a level of its own"
    return [
        (f"{name}={level}", (levels == level).to_numpy(float))
        for level in counts.index.drop(baseline)
    ], description
