"""Paragraphs, lists and tables as HTML. Any text that names a column must go through here."""

from html import escape
from typing import NamedTuple

import pandas as pd
from IPython.display import HTML


class Led(NamedTuple):
    """Text that opens with a few words in bold."""

    lead: str
    text: str


type Block = str | Led | list[str] | list[Led] | pd.DataFrame


def as_html(*blocks: Block) -> HTML:
    """A DataFrame is a table, a list is bullets, and text is a paragraph. Empty ones vanish."""
    body = "".join(_block(block) for block in blocks if len(block))
    return HTML(f'<div class="own-data tex2jax_ignore mathjax_ignore">{body}</div>')


def _block(block: Block) -> str:
    if isinstance(block, pd.DataFrame):
        return _table(block)
    if isinstance(block, list):
        return "<ul>" + "".join(f"<li>{_text(item)}</li>" for item in block) + "</ul>"
    return f"<p>{_text(block)}</p>"


def _text(text: str | Led) -> str:
    if isinstance(text, Led):
        return f"<strong>{escape(text.lead)}</strong> {escape(text.text)}"
    return escape(text)


def _table(frame: pd.DataFrame) -> str:
    """Cells may be `Led`. A name may break anywhere, so that no number leaves the page."""

    def cell(value: str | Led) -> str:
        words = " ".join(value) if isinstance(value, Led) else value
        is_long = max(map(len, words.split(" "))) > 12
        return '<td style="overflow-wrap: anywhere">' if is_long else "<td>"

    head = "".join(f"<th>{escape(name)}</th>" for name in frame)
    rows = (
        "".join(f"{cell(value)}{_text(value)}</td>" for value in row)
        for row in frame.itertuples(index=False)
    )
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
