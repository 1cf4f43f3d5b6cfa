"""The fields that the book's Markdown pages can use: the scorecard, the indexes, provenance."""

import json
import os
import platform
import re
from functools import cached_property
from importlib.metadata import version
from typing import Any

import pandas as pd

from .. import sources
from . import citation, markup
from .claims import SCORED
from .markup import Record
from .speed import Speed

PACKAGES = ("numpy", "scipy", "numba", "scikit-learn", "pandas", "matplotlib", "joblib",
            "jupytext", "papermill", "jupyter-book")  # fmt: skip
PARTS = {
    "FK": "Fan and Ke (2014)",
    "LY": "Liu and Yu (2017), on stand-in designs",
    "X": "Beyond the papers",
}


def machine() -> dict[str, Any]:
    """The platform, without anything that identifies its owner."""
    return {
        "system": platform.system(), "architecture": platform.machine(), "cores": os.cpu_count(),
        "python": platform.python_version(),
    }  # fmt: skip


def package_versions() -> dict[str, str]:
    """The versions of the packages that compute and build the book."""
    return {name: version(name) for name in PACKAGES}


def in_order(claims: list[Record]) -> list[Record]:
    """FK1, FK2, ..., then LY, then X."""
    return sorted(
        claims, key=lambda c: (c["id"].rstrip("0123456789"), int(re.sub(r"\D", "", c["id"]) or 0))
    )


class Reference:
    """Views of everything that the chapters published. A page calls them as ``{{book.name()}}``."""

    def __init__(self, records: list[Record], provenance: dict[str, Any], web: bool) -> None:
        self.records, self.provenance, self.web = records, provenance, web
        self.claims = {c["id"]: c for c in in_order([r for r in records if r["kind"] == "claim"])}

    @cached_property
    def speed(self) -> Speed:
        """The recorded benchmark."""
        return Speed()

    def value(self, id: str, name: str) -> float:
        """The estimate of the one value of a claim whose name contains `name`."""
        (found,) = (
            value["estimate"] for value in self.claims[id]["values"] if name in value["name"]
        )
        return found

    def scorecard(self) -> str:
        """The claims of each paper, by verdict."""
        verdicts = dict.fromkeys([*SCORED, *(c["verdict"] for c in self.claims.values())])
        rows = []
        for verdict in (v for v in verdicts if not v.startswith("finding")):
            row = {"Verdict": markup.badge({"verdict": verdict})}
            for prefix in ("FK", "LY"):
                found = [c for c in self._part(prefix) if c["verdict"] == verdict]
                links = [
                    f"[{c['id']}](#{c['id'].lower()}){'†' * bool(c['fragile'])}" for c in found
                ]
                row[PARTS[prefix]] = f"**{len(found)}**" + ": " * bool(found) + ", ".join(links)
            rows.append(row)
        fragile = any(c["fragile"] for c in self.claims.values())
        return (
            markup.table(pd.DataFrame(rows))
            + "\n\n† Fragile: another seed gave another verdict." * fragile
        )

    def ledger(self, prefix: str) -> str:
        """Every claim of a part."""
        rows = [
            (f"[{c['id']}](#{c['id'].lower()})", c["statement"], markup.badge(c))
            for c in self._part(prefix)
        ]
        return markup.table(pd.DataFrame(rows, columns=["Id", "Statement", "Verdict"]))

    def other_seeds(self) -> str:
        """The seeds with which the verdicts have been compared."""
        return ", ".join(json.loads(sources.data("other_seeds.json").read_text())) or "none"

    def index(self, kind: str) -> str:
        """The figures as cards with thumbnails, or the tables as a list."""
        entries = []
        for record in (r for r in self.records if r["kind"] == kind):
            lead = re.split(r"(?<=[^.]{2}\.)\s+(?=[A-Z])", record["caption"])[0]
            lead += f" *{record['original']}.*" if record["original"] else ""
            name = f"[{citation.title(record)}](#{record['id']})"
            image = f"![{record.get('alt')}](figures/{record['id']}.png)"
            card = kind == "figure" and self.web
            entries.append(
                f":::{{grid-item-card}} {name}\n[{image}](#{record['id']})\n\n{lead}\n:::"
                if card
                else f"- {name}. {lead}"
            )
        body = "\n".join(entries)
        return (
            f"::::{{grid}} 1 2 2 2\n:gutter: 2\n\n{body}\n::::"
            if kind == "figure" and self.web
            else body
        )

    def listing(self, key: str, *columns: str) -> str:
        """A part of provenance.json as a table."""
        return markup.table(pd.DataFrame(self.provenance[key].items(), columns=list(columns)))

    def _part(self, prefix: str) -> list[Record]:
        return [claim for id, claim in self.claims.items() if id.startswith(prefix)]
