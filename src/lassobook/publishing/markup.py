"""Markdown for figures, tables and claims."""

import html
import re
from typing import Any

import pandas as pd

from . import citation

Record = dict[str, Any]
BADGES = {"reproduced": "success", "partly": "warning", "not reproduced": "danger"}


def evaluate(field: str, namespace: dict[str, Any]) -> str:
    """The text of a field of the book's own prose, read as in an f-string."""
    try:
        text = eval('f"""{' + " ".join(field.split()) + '}"""', namespace)
    except Exception as error:
        raise ValueError(f"{{{{{field}}}}} in the text: {error!r}") from None
    return re.sub(r"^-(?=[\d.]+%?$)", "−", text)


def number(value: Any, digits: int = 3) -> str:
    """A table cell: text as it is, a number to a few digits, nothing for a missing one."""
    if pd.isna(value):
        return ""
    if not isinstance(value, float):
        return str(value).replace("|", r"\|")
    return (f"{value:,.0f}" if abs(value) >= 10**digits - 0.5 else f"{value:.{digits}g}").replace(
        "-", "−"
    )


def table(frame: pd.DataFrame, digits: int = 3) -> str:
    """A pipe table, with each column "NAME s.e." in brackets beside NAME."""
    columns = {}
    for name in frame:
        if not name.endswith(" s.e."):
            errors = frame.get(f"{name} s.e.", [None] * len(frame))
            columns[name] = [
                number(value, digits) + ("" if pd.isna(error) else f"\u00a0({number(error, 2)})")
                for value, error in zip(frame[name], errors, strict=True)
            ]
    rule = ["--:" if pd.api.types.is_numeric_dtype(frame[name]) else ":--" for name in columns]
    return "\n".join(
        "| " + " | ".join(row) + " |"
        for row in [list(columns), rule, *zip(*columns.values(), strict=True)]
    )


def caption(record: Record) -> str:
    """The caption, led by its permanent name and closed by the original that it follows."""
    original = f" *Corresponds to {record['original']}.*" if record["original"] else ""
    return f"**{citation.title(record)}.** {record['caption']}{original}"


def _values(record: Record) -> str:
    names = {
        "name": "Quantity",
        "published": "Printed",
        "estimate": "Ours",
        "stderr": "Ours s.e.",
        "outcome": "Rule",
    }
    frame = (
        pd.DataFrame(record["values"])[list(names)].rename(columns=names).dropna(axis=1, how="all")
    )
    return table(frame)


def plain_claim(record: Record) -> str:
    """A claim for Jupyter."""
    head = f"**{record['id']}: {record['verdict']}.** {record['statement']}"
    return f"{head}\n\n{record['rule']} Data: {record['data']}.\n\n{_values(record)}"


def badge(record: Record) -> str:
    """The verdict in colour, marked if another seed gave another one."""
    shown = f"{{bdg-{BADGES.get(record['verdict'], 'info')}}}`{record['verdict']}`"
    return shown + " {bdg-warning-line}`fragile`" * bool(record.get("fragile"))


def claim(record: Record, web: bool) -> str:
    """A claim for the book."""
    fragile = "".join(
        f" With seed {seed} the verdict is *{other}*." for seed, other in record["fragile"].items()
    )
    judged = [value["outcome"] for value in record["values"] if value["outcome"]]
    count = f"{judged.count('holds')} of {len(judged)} conditions hold" if judged else "Values"
    evidence = (
        f"{record['rule']} Data: {record['data']}. Monte Carlo standard errors are in "
        f"brackets.\n\n{_values(record)}"
    )
    if not web:  # a long table cannot break across pages inside a box
        return (
            f"({record['id'].lower()})=\n**{record['id']}: {record['verdict']}.** "
            f"{record['statement']}{fragile}\n\n{evidence}"
        )
    return (
        f"::::{{admonition}} {record['id']} {badge(record)}\n:name: {record['id'].lower()}\n"
        ":class: claim\n"
        f"{record['statement']}{fragile}\n\n:::{{dropdown}} {count}\n{evidence}\n:::\n::::"
    )


def exhibit(record: Record, url: str | None, web: bool) -> str:
    """A figure or table for the book, with its anchor, downloads and citation."""
    id, kind = record["id"], record["kind"]
    if kind == "figure":
        body = (
            f":::{{figure}} figures/{id}.*\n:name: {id}\n:alt: {record['alt']}\n:width: 100%\n"
            f"\n{caption(record)}\n:::"
        )
    else:
        body = f"({id})=\n{caption(record)}\n\n{record['body']}"
    if not web:
        return body
    formats = ("svg", "pdf", "png", "csv", "bib") if kind == "figure" else ("csv", "bib")
    links = [f'<a href="{kind}s/{id}.{suffix}" download>{suffix.upper()}</a>' for suffix in formats]
    links += [f'<a href="#{id}-code">Code</a>', f'<a href="#{id}">Permanent link</a>']
    return (
        f'{body}\n\n<p class="exhibit-links">{" · ".join(links)}</p>\n\n'
        f":::{{dropdown}} Cite this {kind}\n:class-container: cite\n"
        f"```text\n{citation.text(record, url)}\n```\n```bibtex\n"
        f"{citation.bibtex(record, url)}```\n:::"
    )


def link(address: str, text: str, download: bool = False) -> str:
    """A link that Sphinx leaves alone."""
    return f'<a href="{html.escape(address)}"{" download" * download}>{text}</a>'
