"""Match the names that a user types with those in a file."""

import difflib
import unicodedata
from collections.abc import Sequence

from ...messages import listing
from .limits import TableError

INVISIBLE = dict.fromkeys(map(ord, "\0\ufeff\u200b"))


def tidy(text: str) -> str:
    """One spelling for texts that look the same."""
    return unicodedata.normalize("NFC", " ".join(text.translate(INVISIBLE).split()))


def folded(text: str) -> str:
    """The same, whatever the letter case."""
    return tidy(text).casefold()


def find(wanted: str, names: Sequence[str], option: str, kind: str = "column") -> str:
    """The name that is `wanted`, or else the only one that is so in another letter case."""
    if tidy(wanted) in names:
        return tidy(wanted)
    matches = [name for name in names if folded(name) == folded(wanted)]
    if len(matches) == 1:
        return matches[0]
    by_folded = {folded(name): name for name in names}
    similar = difflib.get_close_matches(folded(wanted), by_folded, n=5, cutoff=0.5)
    near = matches or [by_folded[name] for name in similar]
    hint = f"Did you mean {listing(near)}?" if near else f"The {kind}s are {listing(names, 20)}."
    raise TableError(f"{option}: no {kind} is named {wanted!r}. {hint}")


def find_all(wanted: Sequence[str], names: Sequence[str], option: str) -> list[str]:
    """Each item is one name, or several with commas between."""
    found = []
    for item in [wanted] if isinstance(wanted, str) else wanted:
        is_one_name = "," not in item or folded(item) in map(folded, names)
        parts = [item] if is_one_name else item.split(",")
        found += [find(part, names, option) for part in parts]
    return list(dict.fromkeys(found))


def excerpt(text: str) -> str:
    """A cell's text, quoted and short enough for a message."""
    return repr(text if len(text) <= 60 else text[:59] + "…")
