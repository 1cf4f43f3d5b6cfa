"""Levels that are one word, typed in different ways."""

import unicodedata
from collections import defaultdict

import numpy as np
import pandas as pd

from ...messages import listing


def unify(levels: pd.Categorical) -> tuple[pd.Categorical, list[str]]:
    """Give "Elm", "ELM" and "elm." their commonest spelling, and say so.

    Where case may carry meaning, as in the genotypes "Aa" and "aa", they stay apart.
    """
    by_word = defaultdict(list)
    for code in np.argsort(-np.bincount(levels.codes), kind="stable"):
        by_word[_bare(levels.categories[code]).casefold()].append(code)
    alike = [codes for codes in by_word.values() if len(codes) > 1]
    spellings = [levels.categories[code] for codes in alike for code in codes]
    if not spellings:
        return levels, []
    if not all(map(_is_a_word, spellings)):
        return levels, [f"{listing(spellings)} differ only in case, and were kept apart"]
    new_codes = np.arange(len(levels.categories))
    for commonest, *others in alike:
        new_codes[others] = commonest
    unified = pd.Categorical.from_codes(new_codes[levels.codes], levels.categories)
    notes = [f"{listing(levels.categories[codes])} were taken for one level" for codes in alike]
    return unified.remove_unused_categories(), notes


def _bare(level: str) -> str:
    return unicodedata.normalize("NFKC", level).removesuffix(".")


def _is_a_word(level: str) -> bool:
    word = _bare(level)
    has_plain_case = word in (word.lower(), word.upper(), word.title(), word.capitalize())
    return has_plain_case and (len(word) > 2 or word.lower() in ("no", "ok"))
