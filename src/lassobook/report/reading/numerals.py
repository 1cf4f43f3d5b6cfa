"""Read numbers as people write them: with a unit or a currency, grouped digits, a decimal comma."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

Mark = Literal["point", "comma"]

# Full-width forms, and the other minus signs, spaces and apostrophes.
PLAIN_FORMS = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {
    ord(other): ord(plain) for other, plain in zip("−–\u00a0\u202f\u2009’", "--   '", strict=True)
}
CURRENCY = r"[A-Z]{0,3}\p{Sc} ?|[A-Z]{3} "
LETTER = r"[A-Za-z\x{80}-\x{10ffff}]"  # \pL is slow to compile
UNIT = rf"(?:{LETTER}|[$%])(?:{LETTER}|[%/. ]){{0,20}}|[a-z/]{{0,8}}m[23]"
DRESSED = (
    rf"^'?(?P<sign>[-+(]?)(?P<before>{CURRENCY}|)(?P<inner>[-+(]?)"
    rf"(?P<digits>[\d.,' ]*\d(?:[eE][-+]?\d+)?)\)? ?(?P<after>{UNIT}|)\)?$"
)
GLANCE = 50  # cells


@dataclass(frozen=True)
class Numerals:
    """The values of some texts if the decimal mark is a point, and if it is a comma; else NaN."""

    point: np.ndarray
    comma: np.ndarray
    unit: str = ""

    def under(self, mark: Mark) -> np.ndarray:
        return self.point if mark == "point" else self.comma

    @cached_property
    def mark(self) -> Mark | None:
        """The mark that reads more of them, if either does."""
        lead = np.isfinite(self.point).sum() - np.isfinite(self.comma).sum()
        return "point" if lead > 0 else "comma" if lead < 0 else None

    @property
    def likely(self) -> np.ndarray:
        return self.under(self.mark or "point")

    def take(self, positions: np.ndarray) -> Numerals:
        """The position -1 stands for a missing text."""
        point, comma = (np.append(values, np.nan)[positions] for values in (self.point, self.comma))
        return Numerals(point, comma, self.unit)


def plain(texts: pa.Array) -> Numerals | None:
    """The quick way, for texts that are all numbers as a program writes them."""
    try:
        point = texts.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
    if not pc.any(pc.match_substring(texts, ".")).as_py():
        return Numerals(point, point)
    if np.isnan(_values(texts[:GLANCE].drop_null(), ",", ".")).any():
        return Numerals(point, np.full(len(point), np.nan))
    return Numerals(point, _values(texts, ",", "."))


def read(texts: pa.Array) -> Numerals:
    """The commonest unit is the column's, and a text with any other is no number."""
    if not pc.all(pc.string_is_ascii(texts)).as_py():
        texts = pa.array([text.translate(PLAIN_FORMS) for text in texts.to_pylist()], pa.string())
    if not pc.any(pc.match_substring_regex(texts, r"\d")).as_py():
        return Numerals(*np.full((2, len(texts)), np.nan))
    bare = Numerals(_values(texts, ".", ","), _values(texts, ",", "."))
    if not np.isnan(np.fmax(bare.point, bare.comma)).any():
        return bare
    parts = pc.extract_regex(texts, DRESSED)
    sign, before, inner, digits, after = parts.flatten()
    units = pc.utf8_trim_whitespace(pc.binary_join_element_wise(before, after, ""))
    singular = pc.replace_substring_regex(units, r"([a-z]{3})s$", r"\1")
    counts = singular.drop_null().value_counts()
    if not len(counts):
        return bare
    commonest = counts.field("values")[int(np.argmax(counts.field("counts")))]
    has_unit = pc.equal(singular, commonest)
    signs = pc.replace_substring(pc.binary_join_element_wise(sign, inner, ""), "(", "-")
    numbers = pc.if_else(has_unit, pc.binary_join_element_wise(signs, digits, ""), None)
    unit = pc.max(units.filter(has_unit)).as_py()
    return Numerals(_values(numbers, ".", ","), _values(numbers, ",", "."), unit)


def _values(texts: pa.Array, decimal: str, grouping: str) -> np.ndarray:
    group = f"[{grouping}' ]"
    whole = rf"\d+|[1-9]\d{{0,2}}({group}\d{{3}})+|[1-9]\d?({group}\d\d)+{group}\d{{3}}"
    number = rf"^[-+]?(({whole})([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?$"
    valid = pc.if_else(pc.match_substring_regex(texts, number), texts, None)
    for mark in (grouping, "'", " "):
        valid = pc.replace_substring(valid, mark, "")
    valid = pc.replace_substring(valid, decimal, ".")
    return valid.cast(pa.float64()).to_numpy(zero_copy_only=False)
