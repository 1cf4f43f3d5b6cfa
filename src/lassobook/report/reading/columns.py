"""A column's cells, seen as numbers and as labels."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from . import numerals
from .names import tidy

MISSING_LEVEL = "(missing)"
_MISSING = ["", ".", "NA", "N/A", "NaN", "null", "#N/A", "<NA>", "#DIV/0!", "#VALUE!", "#NULL!"]
MISSING = {form(text) for text in _MISSING for form in (str, str.lower, str.upper, str.title)}


class Column:
    """`missing` holds more texts that stand for no value.

    Attributes
    ----------
    present : mask
    numerals : Numerals
    is_typed_as_text : bool
        Whether the file itself says that the cells are no numbers.
    """

    def __init__(self, name: str, cells: pa.Array, missing: Sequence[str] = ()) -> None:
        self.name = name
        self.is_typed_as_text = pa.types.is_dictionary(cells.type)
        self._cells = _with_nulls(cells, pa.array(sorted({*MISSING, *missing})))
        self.present = self._cells.is_valid().to_numpy(zero_copy_only=False)
        self.numerals = self._read_numerals()

    def _read_numerals(self) -> numerals.Numerals:
        if pa.types.is_floating(self._cells.type):
            values = self._cells.to_numpy(zero_copy_only=False)
            return numerals.Numerals(values, values)
        quick = None if self.is_typed_as_text else numerals.plain(self._cells)
        return quick or numerals.read(self.distinct).take(self.codes)

    @cached_property
    def _dictionary(self) -> pa.DictionaryArray:
        return self._cells.dictionary_encode()

    @cached_property
    def distinct(self) -> pa.Array:
        """The texts that occur."""
        return self._dictionary.dictionary.cast(pa.string())

    @cached_property
    def codes(self) -> np.ndarray:
        """Each cell's position among the distinct texts; -1 if it is missing."""
        return self._dictionary.indices.fill_null(-1).to_numpy()

    def text(self, row: int) -> str:
        return str(self.distinct[int(self.codes[row])].as_py())

    def matching(self, pattern: str) -> np.ndarray:
        """A mask of the cells whose whole text fits a pattern, in any letter case."""
        fits = pc.match_substring_regex(self.distinct, f"(?i)^({pattern})$")
        return np.append(fits.to_numpy(zero_copy_only=False), False)[self.codes]

    def levels(self) -> pd.Categorical:
        """The cells as labels, in alphabetical order. Being missing is a level too."""
        labels = [*map(tidy, self.distinct.to_pylist()), MISSING_LEVEL]
        codes, levels = pd.factorize(np.array(labels, object), sort=True)
        return pd.Categorical.from_codes(codes[self.codes], levels).remove_unused_categories()


def _with_nulls(cells: pa.Array, missing: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(cells.type):
        is_missing = pc.is_in(cells.dictionary, missing).take(cells.indices)
        return pa.DictionaryArray.from_arrays(
            pc.if_else(is_missing, None, cells.indices), cells.dictionary
        )
    if pa.types.is_floating(cells.type):
        codes = pa.array(pd.to_numeric(missing.to_pylist(), errors="coerce"))
        return pc.if_else(pc.or_(pc.is_nan(cells), pc.is_in(cells, codes)), None, cells)
    return pc.if_else(pc.is_in(cells, missing), None, cells)
