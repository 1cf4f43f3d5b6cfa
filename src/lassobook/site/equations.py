"""A Sphinx extension that labels equations by name, since its numbers restart on every page."""

from typing import Any

from docutils import nodes

PREFIX = "equation-"


def _label(app: Any, doctree: Any, root: str) -> None:
    for formula in list(doctree.findall(nodes.math_block)):
        anchor = next((name for name in formula["ids"] if name.startswith(PREFIX)), None)
        if anchor is None:
            continue
        name = anchor.removeprefix(PREFIX).replace("-", " ")
        if app.builder.format == "latex":
            # Its writer ignores the number, and gives an anchor with this prefix no label.
            page, _ = app.env.get_domain("std").anonlabels[anchor]  # all pages are in one tree
            tagged = rf"{formula.astext().strip()}\tag{{{name}}}\label{{{page}:{anchor}}}"
            formula[:] = [nodes.Text(rf"\begin{{equation*}}{tagged}\end{{equation*}}")]
            formula["nowrap"] = True
        else:
            formula["number"] = name


def setup(app: Any) -> dict[str, bool]:
    """Register the extension."""
    app.connect("doctree-resolved", _label)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
