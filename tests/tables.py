"""A small clean table, and ways to save it for the report."""

from pathlib import Path

import numpy as np
import pandas as pd

from lassobook.report.table import load

SAMPLES = Path(__file__).parent / "report/tables"
rng = np.random.default_rng(0)
FRAME = pd.DataFrame(
    {
        "Yield": rng.normal(size=30).round(2) + 0.0,
        "âge": rng.integers(20, 80, 30),
        "dose": rng.random(30).round(4),
        "site": rng.choice(["Zürich", "O'Hare, IL", "#3 mill"], 30),
    }
)
CSV = FRAME.to_csv(index=False)
LINES = CSV.splitlines(keepends=True)


def loaded(tmp_path, content, response="Yield", name="t.csv", **options):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return load(tmp_path / name, response, **options)


def assert_clean(table):
    expected = pd.get_dummies(FRAME, prefix_sep="=", dtype=float)
    expected = expected.drop(columns=["Yield", f"site={FRAME['site'].mode()[0]}"])
    assert list(table.X) == list(expected)
    assert table.X.to_numpy().tolist() == expected.to_numpy().tolist()
    assert table.y.tolist() == FRAME["Yield"].tolist()


def with_cell(column, value, row=4):
    frame = FRAME.astype(object)
    frame.loc[row, column] = value
    return frame.to_csv(index=False)


def from_frame(tmp_path, frame, response="y", **options):
    frame.to_parquet(tmp_path / "t.parquet")
    return load(tmp_path / "t.parquet", response, **options)
