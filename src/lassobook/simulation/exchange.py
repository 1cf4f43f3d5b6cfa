"""Part II's data as CSV files, and the results that come back. Both count from 1, as R does."""

import gzip
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from ..messages import listing
from ..solvers.compiling import Array
from .answers import FIELDS
from .experiment import generator
from .liu_yu import label
from .scenario import Scenario

KEYS = ["design", "snr", "replicate", "feature"]
DIGITS = "%.9g"


def export(
    scenario: Scenario, folder: Path, *, snrs: Sequence[float], replicates: int, seed: int
) -> dict[Path, str]:
    """Write X, the true coefficients and the responses. Returns each file, and what it holds."""
    folder.mkdir(parents=True, exist_ok=True)
    name = scenario.name
    n, p = scenario.design.shape
    X = _write(folder / f"{name}-X.csv.gz", scenario.design.values, _numbered("x", p))
    beta = _write(folder / f"{name}-beta.csv.gz", scenario.beta, ["beta"])
    files = {X: f"X: {n} × {p}", beta: "β*: one column"}
    for snr in snrs:
        streams = (generator(seed, label(name, snr), i) for i in range(replicates))
        responses = np.column_stack([scenario.response(rng, snr) for rng in streams])
        path = _write(folder / f"{name}-y-{snr:g}.csv.gz", responses, _numbered("y", replicates))
        files[path] = f"The responses at SNR {snr:g}: a column for each of {replicates} replicates"
    return files


def _numbered(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{j + 1}" for j in range(count)]


def _write(path: Path, values: Array, names: list[str]) -> Path:
    with gzip.GzipFile(path, "wb", compresslevel=1, mtime=0) as file:
        np.savetxt(file, values, DIGITS, ",", header=",".join(names), comments="")
    return path


def read(results: str | Path | pd.DataFrame) -> pd.DataFrame:
    """A table of results, without the row names that R and pandas write."""
    table = results if isinstance(results, pd.DataFrame) else pd.read_csv(results)
    table = table.drop(columns="Unnamed: 0", errors="ignore")
    given = set(table) - set(KEYS)
    if set(KEYS) - set(table) or not given or given - set(FIELDS):
        raise ValueError(
            f"its results need the columns {listing(KEYS)} and some of {listing(FIELDS)}, "
            f"separated by commas. They have {listing(table)}."
        )
    for name in table.columns.drop("design"):
        if not pd.api.types.is_numeric_dtype(table[name]):
            raise ValueError(f"the column {name!r} of its results is not numeric.")
    return table


def answers(
    table: pd.DataFrame, scenario: Scenario, snr: float, replicates: int
) -> Iterator[pd.DataFrame]:
    """The rows of each replicate of one setting, in the order of the features."""
    rows = table[(table["design"] == scenario.name) & (table["snr"] == snr)]
    where = f"design {scenario.name!r} at SNR {snr:g}"
    if rows.empty:
        raise ValueError(f"its results have no rows for {where}. Set `designs` and `snrs` to fit.")
    if (rows["replicate"] < 1).any():
        raise ValueError("its results must number the replicates from 1.")
    features = np.arange(1, len(scenario.beta) + 1)
    by_replicate = dict(iter(rows.sort_values("feature").groupby("replicate")))
    for number in range(1, replicates + 1):
        if number not in by_replicate:
            raise ValueError(f"its results lack replicate {number} of {where}. Lower `replicates`.")
        if not np.array_equal(by_replicate[number]["feature"], features):
            raise ValueError(
                f"replicate {number} of {where} needs a row for each feature, 1 to {features[-1]}."
            )
        yield by_replicate[number].drop(columns=KEYS)
