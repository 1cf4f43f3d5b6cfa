"""The book's bibliography. A chapter cites in plain words, and these are found in its text."""

import re
from functools import cache
from typing import Any, NamedTuple

lazy from pybtex.database import parse_file
lazy from pybtex.richtext import Text

from .. import sources


class Reference(NamedTuple):
    """A work, cited as "`authors` (`year`)" or as "`authors`, `year`"."""

    key: str
    authors: str
    year: str
    entry: Any

    @property
    def pattern(self) -> str:
        """Matches either form, even across a line break."""
        authors = re.escape(self.authors).replace(r"\ ", r"\s+")
        return rf"(?<!and )\b{authors}(?:\s+\({self.year}\)|,\s+{self.year})"

    def in_full(self) -> str:
        """As Markdown."""
        fields = {name: _plain(value) for name, value in self.entry.fields.items()}
        where = [f"*{fields[n]}*" for n in ("journal", "booktitle", "publisher") if n in fields]
        where += [fields[name] for name in ("volume", "pages", "note") if name in fields]
        authors = ", ".join(_surnames(self.entry))
        text = f"{authors} ({self.year}). {fields['title']}. {', '.join(where)}."
        return f"{text} <https://doi.org/{fields['doi']}>" if "doi" in fields else text


@cache
def bibliography() -> list[Reference]:
    """The works in book/references.bib."""
    entries = parse_file(sources.root() / "book" / "references.bib").entries
    return [
        Reference(key, _authors(entry), entry.fields["year"], entry)
        for key, entry in entries.items()
    ]


def cited_in(text: str) -> list[Reference]:
    """The works that a text cites, by author."""
    cited = [work for work in bibliography() if re.search(work.pattern, text)]
    return sorted(cited, key=lambda work: (work.authors.lower(), work.year))


def _authors(entry: Any) -> str:
    names = _surnames(entry)
    return " and ".join(names) if len(names) <= 2 else f"{names[0]} et al."


def _surnames(entry: Any) -> list[str]:
    people = entry.persons["author"]
    return [_plain(" ".join(person.prelast_names + person.last_names)) for person in people]


def _plain(latex: str) -> str:
    return str(Text.from_latex(latex))
