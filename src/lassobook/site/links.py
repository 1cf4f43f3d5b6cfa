"""A chapter's links, labels and citations, from the form that any front end shows.

| In a chapter | On the site |
|---|---|
| Fan and Ke (2014); Fan and Ke, 2014 | A link to the bibliography |
| FK1; FK1a; Figure fk-fig1; Table fk-table1 | A link to it |
| [text](fk-null.py), [text](fk-null.py#anchor) | A link to that page or anchor |
| <a id="name"></a> before a heading | That section's anchor |
| \\tag{a name} at the end of a formula | That label, and the anchor equation-a-name |
| <!-- include _name.md --> | That file, which is for the site alone |
"""

import re
from collections.abc import Callable, Mapping

from ..publishing import markup, references
from . import myst

LINK = re.compile(r"\[(?P<text>[^\[\]]*)\]\((?P<page>[\w-]+)\.(?:py|md)(?:#(?P<anchor>[\w-]+))?\)")
UNTOUCHED = rf"{markup.VERBATIM}|\[[^\[\]]*\]\([^()]*\)|<[a-z!][^<>]*>|^#[^\n]*"
EXHIBIT_OR_CLAIM = r"\b(?:(?:Figure|Table)\s+[a-z][\w-]*\w|[A-Z]+\d+[a-z]?\b)"
DISPLAYED = re.compile(r"\$\$(.+?)\$\$", re.DOTALL)


def for_site(text: str, anchors: Mapping[str, str], pages: list[str], url: str | None) -> str:
    """As MyST. `anchors` are the figures, tables and claims, by title.

    A link to a page that is not among `pages` leads to the published book at `url`.
    """

    def named(match: re.Match[str]) -> str:
        title = " ".join(match[0].split())
        return f"[{title}](#{anchors[title]})" if title in anchors else match[0]

    def linked(link: re.Match[str]) -> str:
        if link["page"] not in pages:
            return _absolute(link, url)
        return link[0] if ".md" in link[0] else f"[{link['text']}]({_target(link)})"

    text = _outside_markup(EXHIBIT_OR_CLAIM, named, text)
    for work in references.bibliography():
        text = _outside_markup(work.pattern, _citing(work.key), text)
    text = LINK.sub(linked, text)
    text = re.sub(r'(?m)^<a id="([\w-]+)"></a>\n+', r"(\1)=\n", text)
    text = re.sub(r"(?m)^<!-- include (\S+) -->$", r"```{include} \1\n```", text)
    return DISPLAYED.sub(_labelled, text)


def for_download(text: str, url: str | None) -> str:
    """With links that lead to the published book, or none if it has no address."""
    return LINK.sub(lambda link: _absolute(link, url), text)


def files_for_download(text: str, url: str | None) -> str:
    """The same for the site's files, which a run of the notebook writes anew."""

    def moved(link: re.Match[str]) -> str:
        return myst.link(f"{url.rstrip('/')}/{link[1]}", link[2]) if url else link[2]

    return re.sub(r'<a href="([^"]+)" download>([^<]+)</a>', moved, text)


def _target(link: re.Match[str]) -> str:
    return f"#{link['anchor']}" if link["anchor"] else f"{link['page']}.ipynb"


def _absolute(link: re.Match[str], url: str | None) -> str:
    if not url:
        return link["text"]
    fragment = f"#{link['anchor']}" if link["anchor"] else ""
    return f"[{link['text']}]({url.rstrip('/')}/{link['page']}.html{fragment})"


def _citing(key: str) -> Callable[[re.Match[str]], str]:
    return lambda match: myst.role("cite:t" if match[0].endswith(")") else "cite:alp", key)


def _labelled(formula: re.Match[str]) -> str:
    """The tag becomes an anchor, from which `equations.py` takes the label."""
    tag = re.search(r"\s*\\tag\{([\w -]+)\}\s*$", formula[1])
    if not tag:
        return formula[0]
    return f"(equation-{tag[1].replace(' ', '-')})=\n$${formula[1][: tag.start()]}\n$$"


def _outside_markup(pattern: str, replace: Callable[[re.Match[str]], str], text: str) -> str:
    """Substitute, but not in mathematics, code, links, tags or headings."""
    either = re.compile(f"(?P<kept>{UNTOUCHED})|{pattern}", re.DOTALL | re.MULTILINE)
    return either.sub(lambda match: match["kept"] or replace(match), text)
