"""Parquet files, whose columns have types."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ..limits import MAX_MEGABYTES, check_bytes, check_shape
from ..names import tidy
from .cells import Cells, named

UNNAMED_INDEX = "__index_level_"  # pandas's


def read(path: Path) -> Cells:
    """Text stays a dictionary, so that a long value is held once however often it is repeated."""
    check_bytes(path.stat().st_size, MAX_MEGABYTES, path.name)
    metadata = pq.read_metadata(path)
    schema = metadata.schema.to_arrow_schema()
    names = [name for name in schema.names if not name.startswith(UNNAMED_INDEX)]
    check_shape(metadata.num_rows, len(names))
    size = sum(metadata.row_group(k).total_byte_size for k in range(metadata.num_row_groups))
    check_bytes(size, MAX_MEGABYTES, f"Unpacked, {path.name}")

    flat = [name for name in names if not pa.types.is_nested(schema.field(name).type)]
    notes = [
        f"{name!r} was left out: its cells hold lists or records."
        for name in names
        if pa.types.is_nested(schema.field(name).type)
    ]
    table = pq.ParquetFile(path, read_dictionary=flat).read(flat)
    described = (schema.pandas_metadata or {}).get("columns", [])
    labels = {each["name"] for each in described if each["pandas_type"] == "categorical"}
    columns = [_column(table[name], name in labels) for name in flat]
    by_name = named([tidy(name) for name in flat], columns, notes)
    return Cells(by_name, np.arange(1, table.num_rows + 1), "row", notes, "certain")


def _column(chunks: pa.ChunkedArray, holds_labels: bool) -> pa.Array:
    """Floats, or a dictionary of text."""
    column = chunks.combine_chunks()
    kinds = pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal
    if any(is_kind(column.type) for is_kind in kinds) and not holds_labels:
        return column.cast(pa.float64(), safe=False)
    column = column.dictionary_encode()
    texts = pc.utf8_trim_whitespace(pa.array(map(str, column.dictionary.to_pylist()), pa.string()))
    return pa.DictionaryArray.from_arrays(column.indices, texts)
