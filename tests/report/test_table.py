"""Tables as people save them: each gives the clean result, or a message that names the cause."""

import gzip
import shlex

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tables import CSV, FRAME, LINES, SAMPLES, assert_clean, from_frame, loaded, with_cell

from lassobook import cli, sources
from lassobook.report.reading.limits import TableError
from lassobook.report.table import load

FULL_WIDTH = {ord(digit): ord(digit) + 0xFEE0 for digit in "0123456789"}


def with_column(values):
    return FRAME.assign(extra=values).to_csv(index=False)


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        FRAME.to_csv(index=False, sep=";"),
        FRAME.to_csv(index=False, sep=";", decimal=","),
        FRAME.to_csv(index=False, sep="\t", decimal=","),
        FRAME.to_csv(index=False, sep="|"),
        FRAME.to_csv(index=False, decimal=","),
        FRAME.to_csv(index=False, quoting=1),
        FRAME.set_axis(range(1, 31)).to_csv(quoting=2),  # R's write.csv
        FRAME.to_csv(sep=" ", index_label=False, quoting=2),  # R's write.table
        FRAME.assign(sample=[f"s{i}" for i in range(30)], flat=1, blank="").to_csv(index=False),
        FRAME.assign(patient_id=np.arange(30) * 7).to_csv(index=False),
        with_column(pd.date_range("2020", periods=30)),
        with_column([f"{1 + i % 3} March 2020" for i in range(30)]),
        with_column([f"p{i % 20}x" for i in range(30)]),
        "\ufeff" + CSV.replace("\n", "\r\n"),
        CSV.encode("cp1252"),
        CSV.encode("utf-16"),
        "Trial of 2020\n\n" + CSV,
        "Yield,,,\n,,,\n" + CSV,
        "sep=;\n" + FRAME.to_csv(index=False, sep=";"),
        CSV + "\nSource: the trial's log\n",
        "".join([*LINES[:5], "\n", ",,,\n", *LINES[5:], "\n\n"]),
        "".join([*LINES[:5], "   \n", *LINES[5:]]),
        "".join([*LINES[:15], LINES[0], *LINES[15:]]),
        "".join([LINES[0], "t/ha,years,mg,\n", *LINES[1:]]),
        CSV.replace("\n", ",,\n"),
        CSV.replace("\n", "\r\n", 7),
        CSV.replace("-", "−").replace("dose", " dose "),
        CSV.replace("Zürich", "ZÜRICH", 1),
        FRAME.assign(âge=[str(age).translate(FULL_WIDTH) for age in FRAME["âge"]]).to_csv(),
        FRAME.assign(âge=[f"{age} years" for age in FRAME["âge"]]).to_csv(),
        FRAME.assign(dose=[f"${dose}" for dose in FRAME["dose"]]).to_csv(),
    ],
    ids=range(32),
)
def test_forms_that_give_the_clean_result(tmp_path, content):
    assert_clean(loaded(tmp_path, content, "yield", name="t[1].csv"))


@pytest.mark.parametrize(
    ("name", "reported"),
    [
        ("compressed.csv.gz", "UTF-8"),
        ("cover-sheet.xlsx", "pass --sheet"),
        ("currency.csv", "with the unit '₹'"),
        ("date-column.csv", "dates or times"),
        ("decimal-commas.csv", "a comma was read as the decimal mark"),
        ("duplicate-in-other-units.csv", "a copy of 'Größe'"),
        ("footnote.csv", "text under the table"),
        ("labelled-sum-first.csv", "Left out line 2: it is the sum"),
        ("r-write-table.txt", "row names"),
        ("spaces.txt", "split by spaces"),
        ("sum-row.csv", "Left out line 62: it is the sum"),
        ("thousands.csv", "marking thousands"),
        ("unicode-text.txt", "UTF-16"),
        ("unit-word.csv", "with the unit 'months'"),
        ("windows-1252.csv", "Windows-1252"),
    ],
)
def test_samples_that_give_the_clean_result(name, reported):
    clean = pd.get_dummies(pd.read_csv(SAMPLES / "clean.csv"), prefix_sep="=", dtype=float)
    table = load(SAMPLES / name, "y")
    assert table.X.shape == (60, 3 if name == "decimal-commas.csv" else 5)
    assert table.X.to_numpy().tolist() == clean[list(table.X)].to_numpy().tolist()
    assert table.y.tolist() == clean["y"].tolist()
    assert reported in " ".join([*table.notes, *(table.left_out | table.redundant).values()])


@pytest.mark.parametrize("name", ["stray-quotes.tsv", "two-exports.csv"])
def test_samples_that_would_lose_rows_name_the_line(name):
    with pytest.raises(TableError, match=r"[Ll]ine \d+"):
        load(SAMPLES / name, "y")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (with_cell("dose", "trace"), "'dose' looks numeric, but for 'trace' on line 6"),
        (with_cell("dose", "inf"), "'inf' on line 6"),
        (with_cell("dose", "0,5"), "'0,5' on line 6"),
        (with_cell("dose", "NA"), r"(?s)missing in 'dose' \(1\).*--drop-missing"),
        (with_cell("Yield", ""), "One way on is to add: --drop-missing$"),
        (with_column([f"1,{i:03}" for i in range(30)]).replace(".", ""), "decimals or thousands"),
        ("Yield;x\n" + "".join(f"{i};3.{600 + i * i}\n" for i in range(20)), "or thousands"),
        (with_column(FRAME["Yield"] * 2), "exact function of 'extra'"),
        (FRAME.assign(Yield=FRAME["site"]).to_csv(), "must be numeric.*linear-model"),
        (FRAME.assign(Yield=np.arange(30) % 2).to_csv(), "only 2 distinct.*linear-model"),
        (CSV.replace("Yield", "Yields"), "Did you mean 'Yields'"),
        (CSV.replace("dose", "âge"), "More than one column is named 'âge'"),
        ("".join([*LINES[:9], "1,2\n", *LINES[9:]]), "Line 10 has 2 field"),
        ("".join([*LINES[:2], "1,2,3,4,5\n", *LINES[2:]]), "Line 3 has 5 field"),
        ("".join(LINES[:6]), "has 5 rows"),
        ("".join(LINES[1:]), "needs a header"),
        (gzip.compress(CSV.encode()), "not text in UTF-8"),
        ("", "empty"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_forms_that_name_their_cause(tmp_path, content, message):
    with pytest.raises(TableError, match=message):
        loaded(tmp_path, content)


def test_one_message_has_every_question_and_its_options_settle_them(tmp_path):
    frame = FRAME.astype(object).assign(
        **{"it's sparse": [1.5, 2.5, 7] + [None] * 27, "size": [4, 6, 8] * 9 + [4, 6, "rotary"]}
    )
    frame.loc[3, "dose"] = "n.d."
    content = frame.to_csv(index=False)
    with pytest.raises(TableError, match=r"(?s)'dose'.*'size'.*sparse") as refusal:
        loaded(tmp_path, content)
    arguments = shlex.split(str(refusal.value).rpartition("add: ")[2])
    given = cli.report.make_context("report", ["t.csv", "--response", "Yield", *arguments]).params
    options = {name: given[name] for name in ("exclude", "categorical", "missing", "drop_missing")}
    table = loaded(tmp_path, content, **options)
    assert table.y.tolist() == FRAME["Yield"].drop(3).tolist()
    assert "size=rotary" in table.X


@pytest.mark.parametrize(("decimal", "first"), [("point", 3.6), ("comma", 3600)])
def test_the_decimal_option_settles_an_ambiguous_number(tmp_path, decimal, first):
    content = "Yield;x\n" + "".join(f"{i % 7};3.{600 + i * i}\n" for i in range(20))
    assert loaded(tmp_path, content, decimal=decimal).X["x"].iloc[0] == first


def test_blanks_are_a_level_in_text_and_a_dropped_row_in_numbers(tmp_path):
    table = loaded(tmp_path, with_cell("site", "NA"))
    assert table.X["site=(missing)"].tolist() == [i == 4 for i in range(30)]
    table = loaded(tmp_path, with_cell("dose", ""), drop_missing=True)
    assert table.y.tolist() == FRAME["Yield"].drop(4).tolist()
    assert "Dropped line 6" in table.notes[-1]


def test_genotypes_that_differ_in_case_stay_apart(tmp_path):
    table = loaded(tmp_path, with_column(["AA", "AA", "Aa", "aa", "Aa", "AA"] * 5))
    assert {"extra=Aa", "extra=aa"} <= set(table.X)


def test_an_exact_combination_is_left_out_but_not_if_it_is_kept(tmp_path):
    frame = FRAME.assign(total=FRAME["âge"] + FRAME["dose"])
    table = from_frame(tmp_path, frame, "Yield")
    assert table.redundant == {"total": "an exact combination of 'âge', 'dose'"}
    assert list(from_frame(tmp_path, frame, "Yield", keep=["total"]).redundant) == ["dose"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"keep": ["Yield"]}, "is the response"),
        ({"keep": ["dose"], "exclude": ["dose"]}, "both --keep and --exclude"),
        ({"keep": ["extra"]}, "cannot be a predictor"),
        ({"groups": "extra"}, "at least 3"),
        ({"groups": "sight"}, "Did you mean 'site'"),
        ({"sheet": "data"}, "is for a workbook"),
    ],
)
def test_options_that_cannot_be_followed(tmp_path, options, message):
    with pytest.raises(TableError, match=message):
        loaded(tmp_path, with_column(1), **options)


def test_the_raw_ames_table():
    table = load(
        sources.data("ames.csv"), "price", ["Order,PID"], ["MS.SubClass"], drop_missing=True
    )
    raw = pd.read_csv(sources.data("ames.csv"))
    complete = raw.select_dtypes("number").notna().all(axis=1)
    assert table.y.tolist() == raw["price"][complete].tolist()
    assert "MS.SubClass=60" in table.X
    assert np.linalg.matrix_rank(table.X / table.X.std()) == table.X.shape[1]


@settings(max_examples=15, derandomize=True, deadline=None)
@given(
    st.lists(st.floats(-1e100, 1e100), min_size=30, max_size=30, unique=True), st.sampled_from(".,")
)
def test_numbers_survive_to_the_last_bit(tmp_path_factory, values, decimal):
    content = FRAME.assign(dose=values).to_csv(index=False, sep=";", decimal=decimal)
    assert loaded(tmp_path_factory.mktemp("t"), content).X["dose"].tolist() == values


@settings(max_examples=30, derandomize=True, deadline=None)
@given(
    st.lists(st.integers(-(10**9), 10**9), min_size=30, max_size=30, unique=True),
    st.sampled_from([",.", ".,", " ,", "'."]),
    st.sampled_from(["{}", "${}", "{} €", "{}%", "{} kg"]),
)
def test_amounts_are_read_in_any_dress(tmp_path_factory, cents, marks, dress):
    local = str.maketrans(",.", marks)
    texts = [dress.format(f"{amount / 100:,.2f}".translate(local)) for amount in cents]
    table = loaded(tmp_path_factory.mktemp("t"), with_column(texts))
    assert table.X["extra"].tolist() == [amount / 100 for amount in cents]
