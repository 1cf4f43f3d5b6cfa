"""A Sphinx extension that lets the search lead to an id's anchor, and to a term's definition.

`book/_static/search.js` orders the results.
"""

from collections.abc import Iterator
from typing import Any

from docutils import nodes
from sphinx import addnodes

LONGEST_TERM = 4  # in words; a longer emphasis is a sentence


def _add_entries(app: Any, doctree: Any, page: str) -> None:
    if app.builder.format != "html":
        return
    labels = app.env.get_domain("std").anonlabels
    found = [(name, anchor) for name, (where, anchor) in labels.items() if where == page]
    found += [(equation["number"], equation["ids"][0]) for equation in doctree.findall(_is_named)]
    if str(app.env.doc2path(page)).endswith(".ipynb"):
        found += _defined_terms(doctree)
    entries = [("single", name, anchor, "main", None) for name, anchor in found]
    doctree += addnodes.index(entries=entries)


def _is_named(node: Any) -> bool:
    return isinstance(node, nodes.math_block) and isinstance(node.get("number"), str)


def _defined_terms(doctree: Any) -> Iterator[tuple[str, str]]:
    """A chapter emphasises a term where it defines it, as a caption does its figure's name."""
    for node in doctree.findall(lambda node: isinstance(node, (nodes.emphasis, nodes.strong))):
        words = node.astext().lower().removeprefix("the ").rstrip(".").split()
        holder = node
        while holder is not None and not holder["ids"]:
            holder = holder.parent
        in_prose = holder is not None and not _in_manual(node)
        if in_prose and 0 < len(words) <= LONGEST_TERM:
            yield " ".join(words), holder["ids"][0]


def _in_manual(node: Any) -> bool:
    """There, emphasis marks parameters and journals."""
    return node is not None and (isinstance(node, addnodes.desc) or _in_manual(node.parent))


def setup(app: Any) -> dict[str, bool]:
    """Register the extension."""
    app.connect("doctree-resolved", _add_entries, priority=600)  # after equations are named
    return {"parallel_read_safe": True, "parallel_write_safe": True}
