"""Figures, tables and claims in Jupyter Book's own Markdown, for the web or for print."""

import html

from ..publishing import citation, markup
from ..publishing.archive import Version
from ..publishing.records import Assertion, ClaimRecord, Exhibit, FigureRecord, TableRecord

BADGE_COLOURS = {
    "reproduced": "success",
    "partly": "warning",
    "not reproduced": "danger",
    "inconclusive": "muted",
}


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
    """A claim with its anchor, and each of its assertions with its evidence."""
    statement = record.statement if record.parts else _statement(record, record.assertions[0])
    rule = f"{record.rule} Data: {record.data}. Monte Carlo standard errors are in brackets."
    if not web:  # a long table cannot break across pages inside a box
        blocks = [f"({record.anchor})=\n**{record.id}: {record.verdict}.** {statement}", rule]
        for assertion in record.assertions:
            if record.parts:
                blocks.append(_part(record, assertion, verdict=f"*{assertion.verdict}.*"))
            blocks.append(markup.evidence(record, assertion))
        return "\n\n".join(blocks)

    blocks = [f":name: {record.anchor}\n:class: claim\n{statement}"]
    evidence = [rule]
    for assertion in record.assertions:
        if record.parts:
            verdict = badge(assertion.verdict, bool(record.other_verdicts(assertion)))
            blocks.append(_part(record, assertion, verdict))
            evidence.append(f"**{assertion.id}.** {assertion.statement}")
        evidence.append(markup.evidence(record, assertion))
    is_judged = any(value.outcome for value in record.values)
    label = "Rule and evidence" if is_judged else "Values"
    blocks.append(directive("dropdown", label, "\n\n".join(evidence)))
    title = f"{record.id} {badge(record.verdict, bool(record.fragile))}"
    return directive("admonition", title, "\n\n".join(blocks), colons=4)


def _part(record: ClaimRecord, part: Assertion, verdict: str) -> str:
    return f"({part.anchor})=\n**{part.id}** {verdict} {_statement(record, part)}"


def _statement(record: ClaimRecord, assertion: Assertion) -> str:
    others = record.other_verdicts(assertion).items()
    notes = [f"With seed {seed} the verdict is *{verdict}*." for seed, verdict in others]
    return " ".join([assertion.statement, *notes])


def exhibit(
    record: FigureRecord | TableRecord, url: str | None, web: bool, versions: list[Version]
) -> str:
    """A figure or table with its anchor; on the web, with its downloads, versions and citation."""
    caption = markup.caption(record)
    if isinstance(record, FigureRecord):
        options = f":name: {record.id}\n:alt: {record.alt}\n:width: 100%"
        body = directive("figure", f"{record.stem}.*", f"{options}\n\n{caption}")
    else:
        body = f"({record.id})=\n{caption}\n\n{record.body}"
    if not web:
        return f"{body}\n\n*Version {record.version} in the archive.*" if record.version else body
    return "\n\n".join(
        [body, _downloads(record), _versions(record, versions), _citation(record, url)]
    )


def code_anchors(exhibits: list[Exhibit]) -> str:
    """What the exhibits' "Code" links lead to."""
    spans = [f'<span id="{exhibit.id}-code" class="code-anchor"></span>' for exhibit in exhibits]
    return f"<div>{''.join(spans)}</div>"


def _downloads(record: Exhibit) -> str:
    links = [
        link(f"{record.stem}.{suffix}", suffix.upper(), download=True) for suffix in record.formats
    ]
    links += [link(f"#{record.id}-code", "Code"), link(f"#{record.id}", "Link")]
    return row_of_links(links, "exhibit-links")


def _versions(record: Exhibit, versions: list[Version]) -> str:
    """A reader who comes by an old link sees here whether the figure has changed."""
    listed = [] if record.version or not versions else ["This one is not archived"]
    for version in reversed(versions):
        state = "this one" if version.number == record.version else version.since(versions)
        address = f"archive/{record.id}/v{version.number}/index.html"
        about = f"commit {version.stamp.commit[:7]}; {state}"
        listed.append(f"{link(address, f'Version {version.number}')} ({about})")
    return row_of_links(listed, "exhibit-links versions") if listed else ""


def _citation(record: Exhibit, url: str | None) -> str:
    body = (
        ":class-container: cite\n"
        f"```text\n{citation.text(record, url)}\n```\n"
        f"```bibtex\n{citation.bibtex(record, url)}```"
    )
    return directive("dropdown", f"Cite this {record.kind}", body)
