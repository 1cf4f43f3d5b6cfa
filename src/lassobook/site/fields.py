"""The fields that the book's Markdown pages can use: the scorecard, the indexes, provenance."""

import html
import re
from collections.abc import Callable
from functools import cached_property

import pandas as pd

from ..publishing import markup
from ..publishing.agreement import TOLERANCE
from ..publishing.claims import SCORED, UNSCORED, published
from ..publishing.records import Assertion, ClaimRecord, Exhibit, FigureRecord, Record
from . import links, myst, page_figures, seeds
from .catalogue import Catalogue
from .provenance import Provenance
from .speed import Speed


class BookFields:
    """Views of everything that the chapters published. A page calls them as ``{{book.name()}}``."""

    def __init__(
        self,
        catalogue: Catalogue,
        provenance: Provenance,
        web: bool,
        as_myst: Callable[[Record], str],
    ) -> None:
        self.catalogue = catalogue
        self.provenance = provenance
        self.web = web
        self._as_myst = as_myst

    @cached_property
    def speed(self) -> Speed:
        """The recorded benchmark."""
        return Speed()

    def value(self, id: str, name: str) -> float:
        """The estimate of a claim's value: that has this `name`, or alone contains it."""
        values = self.catalogue.claims[id].values
        (found,) = [v for v in values if v.name == name] or [v for v in values if name in v.name]
        return found.estimate

    def scorecard(self) -> str:
        """Each paper's assertions, by verdict: a claim's lettered parts count one each."""
        claims = self.catalogue.claims.values()
        verdicts = [assertion.verdict for claim in claims for assertion in claim.assertions]
        papers = self._papers()
        rows = []
        for verdict in dict.fromkeys([*SCORED, *verdicts]):
            if not verdict.startswith(UNSCORED):
                cells = {paper: self._tally(prefix, verdict) for prefix, paper in papers.items()}
                rows.append({"Verdict": myst.badge(verdict), **cells})
        text = markup.table(pd.DataFrame(rows))
        if "†" in text:
            text += "\n\n† Fragile: another seed gave another verdict."
        return text

    def figure(self, id: str) -> str:
        """A page's own figure; on the web, with the folded script that draws it."""
        (record,) = (exhibit for exhibit in self.catalogue.exhibits if exhibit.id == id)
        shown = self._as_myst(record)
        if not self.web:
            return shown
        code = f"```{{literalinclude}} {page_figures.FOLDER}/{id}.py\n```"
        folded = myst.directive("dropdown", "Code", f":class-container: cite\n{code}")
        holder = myst.directive("div", "", folded, colons=4)
        return "\n\n".join([shown, myst.code_anchors([record]), holder])

    def ledger(self, prefix: str) -> str:
        """Every claim with a prefix, each followed by its parts."""
        rows = []
        for claim in self._part(prefix):
            statement = f"**{claim.statement}**" if claim.parts else claim.statement
            verdict = myst.badge(claim.verdict, bool(claim.fragile))
            rows.append((f"**{_link(claim)}**", verdict, statement))
            for part in claim.parts:
                verdict = myst.badge(part.verdict, bool(claim.other_verdicts(part)))
                rows.append((_assertion_link(part), verdict, part.statement))
        return markup.table(pd.DataFrame(rows, columns=["Id", "Verdict", "Statement"]))

    def other_ledgers(self, *shown: str) -> str:
        """A section for each prefix besides those that the page has `shown`."""
        prefixes = dict.fromkeys(claim.prefix for claim in self.catalogue.claims.values())
        return "\n\n".join(
            f"## {self._papers().get(prefix, prefix)}\n\n{self.ledger(prefix)}"
            for prefix in prefixes
            if prefix not in shown
        )

    def runs(self) -> str:
        """Each chapter's commit and run time."""
        rows = [
            (name, re.sub(r"(?<=^\w{12})\w+", "", run["commit"]), self.provenance.seconds[name])
            for name, run in self.provenance.chapters.items()
        ]
        return markup.table(pd.DataFrame(rows, columns=["Chapter", "Commit", "Seconds"]))

    def other_seeds(self) -> str:
        """The seeds with which the verdicts have been compared, and at which commits."""
        compared = []
        for seed, verdicts in seeds.recorded().items():
            commits = dict.fromkeys(f"`{one['commit'][:7]}`" for one in verdicts.values())
            compared.append(f"{seed} (at {', '.join(commits)})")
        return ", ".join(compared) or "none"

    def tolerance(self) -> str:
        """When two runs of a figure agree."""
        return TOLERANCE

    def index(self, kind: str) -> str:
        """The figures as cards with thumbnails, or the tables as a list."""
        exhibits = [exhibit for exhibit in self.catalogue.exhibits if exhibit.kind == kind]
        if not (kind == "figure" and self.web):
            return "\n".join(f"- {_link(exhibit)}. {_lead(exhibit)}" for exhibit in exhibits)
        cards = [_card(figure) for figure in exhibits if isinstance(figure, FigureRecord)]
        return myst.directive("grid", "1 2 2 2", "\n".join([":gutter: 2\n", *cards]), colons=4)

    def listing(self, key: str, *columns: str) -> str:
        """A part of provenance.json as a table."""
        rows = getattr(self.provenance, key).items()
        return markup.table(pd.DataFrame(rows, columns=list(columns)))

    def _papers(self) -> dict[str, str]:
        """By prefix: the papers in data/published.json, and any other that has a judged claim."""
        judged = [c for c in self.catalogue.claims.values() if any(v.outcome for v in c.values)]
        return {claim.prefix: claim.prefix for claim in judged} | published("papers")

    def _part(self, prefix: str) -> list[ClaimRecord]:
        return [claim for claim in self.catalogue.claims.values() if claim.prefix == prefix]

    def _with_statement(self, claim: ClaimRecord, assertion: Assertion) -> str:
        """A link that on the web shows the assertion's words under the pointer."""
        if not self.web:
            return _assertion_link(assertion)
        address = f"{claim.page}#{assertion.anchor}"
        title = html.escape(assertion.statement)
        return f'<a class="reference" href="{address}" title="{title}">{assertion.id}</a>'

    def _tally(self, prefix: str, verdict: str) -> str:
        """How many of a paper's assertions have a verdict, and which."""
        named = [
            self._with_statement(claim, assertion)
            + ("†" if claim.other_verdicts(assertion) else "")
            for claim in self._part(prefix)
            for assertion in claim.assertions
            if assertion.verdict == verdict
        ]
        return f"**{len(named)}**: {', '.join(named)}" if named else "**0**"


def _link(record: ClaimRecord | Exhibit) -> str:
    return f"[{record.title}](#{record.anchor})"


def _assertion_link(assertion: Assertion) -> str:
    return f"[{assertion.id}](#{assertion.anchor})"


def _lead(exhibit: Exhibit) -> str:
    """The caption's first sentence without its links, and the original that it follows."""
    lead = markup.first_sentence(links.LINK.sub(r"\g<text>", exhibit.caption))
    return f"{lead} *{exhibit.original}.*" if exhibit.original else lead


def _card(figure: FigureRecord) -> str:
    thumbnail = f"[![{figure.alt}]({figure.stem}.png)](#{figure.anchor})"
    return myst.directive("grid-item-card", _link(figure), f"{thumbnail}\n\n{_lead(figure)}")
