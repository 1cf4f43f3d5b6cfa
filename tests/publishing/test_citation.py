"""Citations, and when two runs of a figure agree."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pybtex.database
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lassobook.publishing import citation
from lassobook.publishing.agreement import disagreement
from lassobook.publishing.records import Stamp, TableRecord

STAMP = Stamp("0.2.0", "abc", seed=0, year=2027, changed={})
TABLE = TableRecord("t", "one.html", STAMP, "Sizes. More words.", None, [], "")


def entry(exhibit, url=None):
    (only,) = pybtex.database.parse_string(citation.bibtex(exhibit, url), "bibtex").entries.values()
    return only


def test_each_version_and_setting_has_its_own_key():
    others = [replace(TABLE, version=1), replace(TABLE, version=2)]
    for change in ({"seed": 1}, {"commit": "def"}, {"changed": {"p": "5"}}):
        others.append(replace(TABLE, stamp=replace(STAMP, **change)))
    assert len({entry(exhibit).key for exhibit in [TABLE, *others]}) == 6


def test_a_title_says_what_is_shown_in_latex():
    caption = "The *5%* test of [$T_1$](a.py) & σ. More."
    title = entry(replace(TABLE, caption=caption, version=2)).fields["title"]
    assert title == r"{Table t (version 2): The 5\% test of $T_1$ \& $\sigma$}"


def test_a_citation_without_an_address_names_its_page():
    assert citation.text(TABLE, None).endswith("Page one.html#t")
    assert entry(replace(TABLE, version=2)).fields["note"].endswith("page archive/t/v2/")


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text("ab {}%#$&_^~\\@,=", max_size=12))
def test_any_parameter_leaves_the_entry_whole(text):
    exhibit = replace(TABLE, stamp=replace(STAMP, changed={"file": text}))
    assert entry(exhibit, "https://example.org").fields["url"] == "https://example.org/one.html#t"


def numbers(rows):
    values = np.random.default_rng(0).random(rows)
    return pd.DataFrame({"name": "a", "mean": values, "mean s.e.": 0.02, "share": values})


def moved(table, column, by, rows=1):
    return table.assign(**{column: table[column] + by * (table.index < rows)})


@pytest.mark.parametrize(
    ("old", "new", "difference"),
    [
        (numbers(9), moved(numbers(9), "share", 1e-6, rows=9), None),
        (numbers(9), moved(numbers(9), "mean", 0.009), None),
        (numbers(9), moved(numbers(9), "mean", 0.011), "'mean' differs in 1 of 9 rows: on line 2"),
        (numbers(9), moved(numbers(9), "share", 0.002), "'share' differs"),
        (numbers(400), moved(numbers(400), "share", 0.01, rows=2), None),
        (numbers(400), moved(numbers(400), "share", 0.01, rows=3), "in 3 of 400"),
        (numbers(400), moved(numbers(400), "share", 0.2), "in 1 of 400"),
        (numbers(9), numbers(9).assign(share=np.nan), "'share' differs"),
        (numbers(9).assign(share=np.inf), numbers(9).assign(share=np.inf), None),
        (numbers(9).assign(share=np.nan), numbers(9), "'share' differs"),
        (numbers(9), numbers(9).assign(name="b"), "it is b, not a"),
        (numbers(9), numbers(8), "8 rows, not 9"),
        (numbers(9), numbers(9).drop(columns="name"), "the columns are"),
    ],
)
def test_agreement(tmp_path, old, new, difference):
    old.to_csv(tmp_path / "old.csv", index=False)
    new.to_csv(tmp_path / "new.csv", index=False)
    found = disagreement(tmp_path / "old.csv", tmp_path / "new.csv")
    assert found is None if difference is None else difference in found
