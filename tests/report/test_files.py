"""Workbooks, Parquet files, and the limits on any file."""

import gzip
import tracemalloc
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from tables import CSV, FRAME, SAMPLES, assert_clean, from_frame, loaded

from lassobook.report.reading import files, limits
from lassobook.report.reading.limits import TableError
from lassobook.report.table import load


def workbook(**frames):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, frame in frames.items():
        sheet = book.create_sheet(name)
        for row in [list(frame), *frame.to_numpy().tolist()]:
            sheet.append(row)
    return book


def from_book(tmp_path, book, **options):
    book.save(tmp_path / "t.xlsx")
    return load(tmp_path / "t.xlsx", "Yield", **options)


def test_a_table_need_not_start_in_the_corner(tmp_path):
    FRAME.to_excel(tmp_path / "t.xlsx", index=False, startrow=2, startcol=1)
    table = load(tmp_path / "t.xlsx", "Yield")
    assert_clean(table)
    assert table.y.index[0] == 4


def test_a_hidden_sheet_is_read_only_by_name(tmp_path):
    book = workbook(old=FRAME[:25], new=FRAME)
    book.active = 1
    book["old"].sheet_state = "hidden"
    assert_clean(from_book(tmp_path, book))
    assert len(from_book(tmp_path, book, sheet="OLD").y) == 25
    with pytest.raises(TableError, match="no sheet is named 'knew'"):
        from_book(tmp_path, book, sheet="knew")


def test_a_merged_cell_holds_for_each_of_its_rows(tmp_path):
    book = workbook(data=FRAME.assign(site=["north"] * 18 + ["south"] * 12))
    book["data"].merge_cells("D2:D19")
    book["data"].merge_cells("D20:D31")
    assert from_book(tmp_path, book).X["site=south"].tolist() == [0] * 18 + [1] * 12


def test_a_far_cell_is_refused_but_a_far_format_is_not(tmp_path):
    book = workbook(data=FRAME)
    book["data"]["ZZ100000"].number_format = "0.0"
    assert_clean(from_book(tmp_path, book))
    book["data"]["ZZ100000"] = "x"
    with pytest.raises(TableError, match="reach column ZZ and row 100,000"):
        from_book(tmp_path, book)


@pytest.mark.parametrize("codes", [pd.Categorical([1, 2, 10] * 10), ["1", "2", "10"] * 10])
def test_digits_that_parquet_types_as_labels_stay_labels(tmp_path, codes):
    assert_clean(from_frame(tmp_path, FRAME.astype({"site": "category"}), "Yield"))
    assert {"code=2", "code=10"} <= set(from_frame(tmp_path, FRAME.assign(code=codes), "Yield").X)


def test_a_long_repeated_text_is_never_unpacked(tmp_path):
    rows = 100_000
    texts = pa.DictionaryArray.from_arrays(np.arange(rows) % 2, ["a" * 100_000, "b" * 100_000])
    x, y = np.random.default_rng(0).normal(size=(2, rows))
    pq.write_table(
        pa.table({"x": x, "y": y, "text": texts}),
        tmp_path / "t.parquet",
        store_schema=False,
    )
    assert "over 1,000 characters" in load(tmp_path / "t.parquet", "y").left_out["text"]


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet", ".csv.gz", ".zip"])
def test_a_damaged_file_is_named(tmp_path, suffix):
    with pytest.raises(TableError, match=f"t{suffix} cannot be read"):
        loaded(tmp_path, CSV, name=f"t{suffix}")


def grid(rows, columns):
    header = ",".join(["Yield", *(f"x{j}" for j in range(columns - 1))])
    return header + "\n" + ("1," * (columns - 1) + "1\n") * rows


def test_a_table_at_the_limit_is_read_and_one_past_it_is_not(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 20 * limits.MAX_COLUMNS)
    (tmp_path / "t.csv").write_text(grid(20, limits.MAX_COLUMNS))
    assert len(files.read(tmp_path / "t.csv", "Yield").columns) == limits.MAX_COLUMNS
    for shape in ((21, limits.MAX_COLUMNS), (2, limits.MAX_COLUMNS + 1), (2, 60_000)):
        with pytest.raises(TableError, match="The limit is"):
            loaded(tmp_path, grid(*shape))


def test_compressed_text_is_limited_by_its_unpacked_size(tmp_path):
    megabyte = gzip.compress(b"1,2\n" * 250_000)
    with pytest.raises(TableError, match="over the limit of 200 MB"):
        loaded(tmp_path, megabyte * 1000, name="t.csv.gz")


@pytest.mark.parametrize("piece", ["a,", "é,", "1,2" + "0" * 40 + "\r"])
def test_text_without_line_feeds_is_refused_without_a_copy_of_it(tmp_path, monkeypatch, piece):
    monkeypatch.setattr(limits, "MAX_CELLS", 1000)
    monkeypatch.setattr(files.delimited, "BLOCK", 2**16)
    size = (tmp_path / "t.csv").write_bytes(f"Yield,x\r{piece * (10**7 // len(piece))}".encode())
    tracemalloc.start()
    with pytest.raises(TableError, match="limit"):
        load(tmp_path / "t.csv", "Yield")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1.6 * size


@pytest.mark.parametrize("old", ["dose", "Zürich"])
def test_a_huge_cell_is_refused(tmp_path, old):
    with pytest.raises(TableError, match="over the limit"):
        loaded(tmp_path, CSV.replace(old, "x" * 10**6, 1))


def test_a_far_cell_of_an_open_document_is_refused_before_it_is_opened(tmp_path):
    with zipfile.ZipFile(tmp_path / "t.ods", "w") as archive:
        archive.writestr(
            "content.xml",
            '<table:table><table:table-row table:number-rows-repeated="90000"/><table:table-row>'
            '<table:table-cell table:number-columns-repeated="999"/>'
            '<table:table-cell office:value-type="string"/></table:table-row></table:table>',
        )
    with pytest.raises(TableError, match="90,000 rows and 1,000 columns"):
        load(tmp_path / "t.ods", "y")


def test_a_far_cell_of_an_old_workbook_is_refused_before_it_is_opened():
    with pytest.raises(TableError, match="65,535 rows and 256 columns"):
        load(SAMPLES / "far-cell.xls", "y")


@pytest.mark.parametrize("suffix", [".gz", ".zip", ".bz2", ".xz"])
def test_compressed_text(tmp_path, suffix):
    FRAME.to_csv(tmp_path / f"t.csv{suffix}", index=False)
    assert_clean(load(tmp_path / f"t.csv{suffix}", "Yield"))
