"""Everything that the chapters published, and the files that list it."""

import json
import re
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..execution.errors import BuildError
from ..publishing.records import ClaimRecord, Exhibit, Record
from . import seeds
from .provenance import Provenance

CLAIM_KEYS = (
    "id",
    "statement",
    "page",
    "rule",
    "data",
    "verdict",
    "fragile",
    "parts",
    "fragile_parts",
    "values",
)
EXHIBIT_KEYS = ("id", "page", "caption", "original", "alt", "version", "stamp")


class Catalogue:
    """The book's figures, tables and claims.

    Attributes
    ----------
    exhibits : list
        The figures and tables, in the order of the book.
    claims : dict
        By id: FK1, FK2 and so on, then LY, then X.
    anchors : dict
        Of them all and of the claims' parts, by title.
    """

    def __init__(self, records: list[Record]) -> None:
        uses = Counter(record.id for record in records)
        if repeated := [f"{r.id} ({r.page})" for r in records if uses[r.id] > 1]:
            raise BuildError(f"An id is used twice: {', '.join(repeated)}.")
        claims = sorted((r for r in records if isinstance(r, ClaimRecord)), key=_prefix_and_number)
        self.claims = {claim.id: seeds.with_fragility(claim) for claim in claims}
        self.exhibits = [record for record in records if isinstance(record, Exhibit)]
        self.anchors = {record.title: record.anchor for record in records}
        self.anchors |= {part.id: part.anchor for claim in claims for part in claim.parts}
        self._titles = {anchor: title for title, anchor in self.anchors.items()}

    def name_links(self, text: str) -> str:
        """Give an empty link to a figure, table or claim its permanent name as text."""

        def named(link: re.Match[str]) -> str:
            anchor = link[1]
            return f"[{self._titles.get(anchor, '')}](#{anchor})"

        return re.sub(r"\[\]\(#([\w-]+)\)", named, text)

    def export(self, folder: Path, provenance: Provenance) -> None:
        """Write the JSON files."""
        files = {
            "claims.json": [_entry(claim, CLAIM_KEYS) for claim in self.claims.values()],
            "figures.json": [_exhibit_entry(exhibit) for exhibit in self.exhibits],
            "provenance.json": asdict(provenance),
        }
        for name, content in files.items():
            (folder / name).write_text(json.dumps(content, indent=1))


def _prefix_and_number(claim: ClaimRecord) -> tuple[str, int]:
    return claim.prefix, int(claim.id.removeprefix(claim.prefix) or 0)


def _entry(record: Record, keys: tuple[str, ...]) -> dict[str, Any]:
    fields = asdict(record)
    return {key: fields[key] for key in keys if key in fields}


def _exhibit_entry(exhibit: Exhibit) -> dict[str, Any]:
    files = {suffix: f"{exhibit.stem}.{suffix}" for suffix in exhibit.formats}
    return {**_entry(exhibit, EXHIBIT_KEYS), "kind": exhibit.kind, "files": files}
