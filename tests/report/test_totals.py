"""Rows that summarise the others are told by their numbers."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tables import FRAME, assert_clean, loaded

from lassobook.report.reading import totals
from lassobook.report.reading.limits import TableError

NUMBERS = FRAME.drop(columns="site")


def with_rows(rows, at):
    return pd.concat([FRAME[:at], pd.DataFrame(rows), FRAME[at:]]).to_csv(index=False)


@pytest.mark.parametrize("at", [0, 11, 30])
@pytest.mark.parametrize("label", ["Total", "Insgesamt", None])
@pytest.mark.parametrize("kind", ["sum", "mean"])
def test_a_summary_is_left_out_whatever_its_label_or_place(tmp_path, kind, label, at):
    table = loaded(tmp_path, with_rows([{**NUMBERS.agg(kind).round(4), "site": label}], at))
    assert_clean(table)
    assert f"Left out line {at + 2}: it is the {kind} of the other rows." in table.notes


def test_a_block_of_summaries_is_left_out(tmp_path):
    block = NUMBERS.agg(["mean", "std", "min", "max"]).round(4)
    assert_clean(loaded(tmp_path, with_rows(block.assign(site=block.index), 30)))


def test_a_real_row_labelled_average_is_kept(tmp_path):
    row = {"Yield": 0.31, "âge": 44, "dose": 0.2871, "site": "Average"}
    assert len(loaded(tmp_path, with_rows([row], 30)).y) == 31


def test_a_subtotal_is_refused(tmp_path):
    with pytest.raises(TableError, match=r"line 14\. Remove the subtotals"):
        loaded(tmp_path, with_rows([{**NUMBERS[:12].sum().round(4), "site": "A"}], 12))


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.integers(20, 200), st.integers(2, 8), st.integers(0, 2))
def test_ordinary_rows_are_no_summaries(seed, rows, columns, decimals):
    values = np.random.default_rng(seed).gamma(2, 3, (columns, rows)).round(decimals)
    assert totals.find(list(values), set()) == ({}, None)
