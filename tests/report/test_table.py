"""Tables as people save them: each gives the clean result, or a message that names the cause."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lassobook import sources
from lassobook.report.reading import TableError
from lassobook.report.table import load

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
    expected = pd.get_dummies(FRAME, prefix_sep="=", dtype=float).drop(
        columns=f"site={FRAME['site'].mode()[0]}"
    )
    pd.testing.assert_frame_equal(
        table.X,
        expected.drop(columns="Yield").astype(float),
        check_exact=True,
        check_column_type=False,
    )
    assert table.y.tolist() == FRAME["Yield"].tolist()


def with_cell(column, value, row=4):
    frame = FRAME.astype(object)
    frame.loc[row, column] = value
    return frame.to_csv(index=False)


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        FRAME.to_csv(index=False, sep=";"),
        FRAME.to_csv(index=False, sep=";", decimal=","),
        FRAME.to_csv(index=False, sep="\t", decimal=","),
        FRAME.to_csv(index=False, decimal=","),
        FRAME.to_csv(index=False, quoting=1),
        FRAME.set_axis(range(1, 31)).to_csv(quoting=2),  # R's write.csv
        FRAME.assign(sample=[f"s{i}" for i in range(30)], flat=1, blank="").to_csv(index=False),
        "\ufeff" + CSV.replace("\n", "\r\n"),
        "Trial of 2020\n\n" + CSV,
        "Yield,,,\n,,,\n" + CSV,
        "sep=;\n" + FRAME.to_csv(index=False, sep=";"),
        "".join([*LINES[:5], "\n", ",,,\n", *LINES[5:], "\n\n"]),
        CSV.replace("\n", ",,\n"),
        CSV.replace("\n", "\r\n", 7),
        "".join([*LINES[:5], "   \n", *LINES[5:]]),
        CSV.replace("-", "−").replace("dose", " dose "),
    ],
)
def test_forms_that_give_the_clean_result(tmp_path, content):
    assert_clean(loaded(tmp_path, content, "yield", name="t[1].csv"))


def test_excel_and_parquet(tmp_path):
    FRAME.to_excel(tmp_path / "t.xlsx", index=False, startrow=2, startcol=1)
    FRAME.astype({"site": "category"}).to_parquet(tmp_path / "t.parquet")
    assert_clean(load(tmp_path / "t.xlsx", "Yield"))
    assert_clean(load(tmp_path / "t.parquet", "Yield"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (with_cell("dose", "trace"), "'dose' looks numeric, but 'trace' in data row 5"),
        (with_cell("dose", "inf"), "'inf' in data row 5"),
        (with_cell("dose", "0,5"), "decimals or thousands"),
        (with_cell("dose", "NA"), r"missing in 'dose' \(1\).*--drop-missing"),
        (
            FRAME.assign(cost=[f"1,{i:03}" for i in range(30)]).to_csv(index=False),
            "decimals or thousands",
        ),
        (
            FRAME.assign(cost=[f"${i}" for i in range(30)]).to_csv(index=False),
            "'cost' looks numeric",
        ),
        (
            FRAME.assign(day=pd.date_range("2020", periods=30)).to_csv(index=False),
            "'day' looks numeric",
        ),
        (
            FRAME.assign(who=[f"p{i % 20}" for i in range(30)]).to_csv(index=False),
            "like an identifier",
        ),
        (FRAME.assign(Yield=FRAME["site"]).to_csv(index=False), "not numeric.*linear-model"),
        (
            FRAME.assign(Yield=np.arange(30) % 2).to_csv(index=False),
            "only 2 distinct.*linear-model",
        ),
        (CSV.replace("Yield", "Yields"), "Did you mean 'Yields'"),
        (CSV.replace("dose", "âge"), "More than one column is named 'âge'"),
        (CSV + "1,2,3,Total\n", "totals"),
        (
            "Yield;x\n" + "".join(f"{900 + i};1.{i:03}\n{i};950\n" for i in range(15)),
            "decimals or thousands",
        ),
        (CSV.encode("cp1252"), "not UTF-8"),
        (CSV.encode("utf-16"), "not UTF-8"),
        (
            "".join([*LINES[:9], "1,2\n", *LINES[9:]]),
            "number of fields|unequal length|as many fields",
        ),
        (
            "".join([*LINES[:2], "1,2,3,4,5\n", *LINES[2:]]),
            "number of fields|unequal length|as many fields",
        ),
        (FRAME.to_csv(sep="\t", index_label=False), "write.csv"),  # R's write.table
        ("".join(LINES[:6]), "has 5 rows"),
        ("", "empty"),
        (
            ",".join(["Yield", *(f"x{j}" for j in range(10_000))]) + "\n" + "1," * 10_000 + "1\n",
            "limit",
        ),
    ],
    ids=lambda value: value[:30],
)
def test_forms_that_name_their_cause(tmp_path, content, message):
    with pytest.raises(TableError, match=message):
        loaded(tmp_path, content)


def test_blanks_are_a_level_in_text_and_a_dropped_row_in_numbers(tmp_path):
    table = loaded(tmp_path, with_cell("site", "NA"))
    assert table.X["site=(missing)"].tolist() == [i == 4 for i in range(30)]
    assert "level of its own" in table.encoded["site"]
    assert (
        loaded(tmp_path, with_cell("dose", ""), drop_missing=True).y.tolist()
        == FRAME["Yield"].drop(4).tolist()
    )


def test_the_raw_ames_table():
    table = load(
        sources.data("ames.csv"), "price", ["Order,PID"], ["MS.SubClass"], drop_missing=True
    )
    raw = pd.read_csv(sources.data("ames.csv"))
    assert (
        table.y.tolist() == raw["price"][raw.select_dtypes("number").notna().all(axis=1)].tolist()
    )
    assert "MS.SubClass=60" in table.X


@settings(max_examples=15, derandomize=True, deadline=None)
@given(
    st.lists(st.floats(-1e100, 1e100), min_size=30, max_size=30, unique=True), st.sampled_from(".,")
)
def test_numbers_survive_to_the_last_bit(tmp_path_factory, values, decimal):
    content = FRAME.assign(dose=values).to_csv(index=False, sep=";", decimal=decimal)
    assert loaded(tmp_path_factory.mktemp("t"), content).X["dose"].tolist() == values
