"""Figures, tables and claims in Jupyter Book's own Markdown, for the web or for print."""

import html

from ..publishing import citation, markup
from ..publishing.records import ClaimRecord, Exhibit, FigureRecord, TableRecord

BADGE_COLOURS = {"reproduced": "success", "partly": "warning", "not reproduced": "danger"}


def directive(name: str, argument: str, body: str, colons: int = 3) -> str:
    """A MyST directive. One that holds another needs more colons."""
    fence = ":" * colons
    return fence + "{" + name + "}" + f" {argument}\n{body}\n{fence}"


def role(name: str, text: str) -> str:
    """A MyST role."""
    return "{" + name + "}" + f"`{text}`"


def link(address: str, text: str, download: bool = False) -> str:
    """A link that Sphinx leaves alone."""
    attribute = " download" if download else ""
    return f'<a href="{html.escape(address)}"{attribute}>{text}</a>'


def row_of_links(links: list[str], css_class: str) -> str:
    """Links side by side."""
    return f'<p class="{css_class}">{" · ".join(links)}</p>'


def warning(title: str, text: str) -> str:
    """A banner."""
    return directive("admonition", title, f":class: warning\n{text}")


def badge(verdict: str, fragile: bool = False) -> str:
    """The verdict in colour, marked if another seed gave another one."""
    shown = role(f"bdg-{BADGE_COLOURS.get(verdict, 'info')}", verdict)
    if fragile:
        shown += " " + role("bdg-warning-line", "fragile")
    return shown


def claim(record: ClaimRecord, web: bool) -> str:
    """A claim with its anchor, and its evidence."""
    statement = record.statement
    for seed, verdict in record.fragile.items():
        statement += f" With seed {seed} the verdict is *{verdict}*."
    evidence = (
        f"{record.rule} Data: {record.data}. Monte Carlo standard errors are in brackets.\n\n"
        f"{markup.evidence(record)}"
    )
    if not web:  # a long table cannot break across pages inside a box
        return f"({record.anchor})=\n**{record.id}: {record.verdict}.** {statement}\n\n{evidence}"
    outcomes = [value.outcome for value in record.values if value.outcome]
    tally = f"{outcomes.count('holds')} of {len(outcomes)} conditions hold"
    folded = directive("dropdown", tally if outcomes else "Values", evidence)
    title = f"{record.id} {badge(record.verdict, bool(record.fragile))}"
    body = f":name: {record.anchor}\n:class: claim\n{statement}\n\n{folded}"
    return directive("admonition", title, body, colons=4)


def exhibit(record: FigureRecord | TableRecord, url: str | None, web: bool) -> str:
    """A figure or table with its anchor; on the web, with its downloads and citation too."""
    caption = markup.caption(record)
    if isinstance(record, FigureRecord):
        options = f":name: {record.id}\n:alt: {record.alt}\n:width: 100%"
        body = directive("figure", f"{record.stem}.*", f"{options}\n\n{caption}")
    else:
        body = f"({record.id})=\n{caption}\n\n{record.body}"
    return f"{body}\n\n{_downloads(record)}\n\n{_citation(record, url)}" if web else body


def code_anchors(exhibits: list[Exhibit]) -> str:
    """What the exhibits' "Code" links lead to."""
    spans = [f'<span id="{exhibit.id}-code" class="code-anchor"></span>' for exhibit in exhibits]
    return f"<div>{''.join(spans)}</div>"


def _downloads(record: Exhibit) -> str:
    links = [
        link(f"{record.stem}.{suffix}", suffix.upper(), download=True) for suffix in record.formats
    ]
    links += [link(f"#{record.id}-code", "Code"), link(f"#{record.id}", "Permanent link")]
    return row_of_links(links, "exhibit-links")


def _citation(record: Exhibit, url: str | None) -> str:
    body = (
        ":class-container: cite\n"
        f"```text\n{citation.text(record, url)}\n```\n"
        f"```bibtex\n{citation.bibtex(record, url)}```"
    )
    return directive("dropdown", f"Cite this {record.kind}", body)
