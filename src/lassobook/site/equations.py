"""A Sphinx extension that labels equations by name, since its numbers restart on every page."""

from typing import Any

from docutils import nodes

PREFIX = "equation-"


def _label(app: Any, doctree: Any, page: str) -> None:
    for formula in list(doctree.findall(nodes.math_block)):
        anchor = next((name for name in formula["ids"] if name.startswith(PREFIX)), None)
        if anchor is None:
            continue
        name = anchor.removeprefix(PREFIX).replace("-", " ")
        if app.builder.format == "latex":  # which has its own counter, and ignores the number
            tagged = rf"{formula.astext().strip()}\tag{{{name}}}"
            formula[:] = [nodes.Text(rf"\begin{{equation*}}{tagged}\end{{equation*}}")]
            formula["nowrap"] = True
        else:
            formula["number"] = name


def setup(app: Any) -> dict[str, bool]:
    """Register the extension."""
    app.connect("doctree-resolved", _label)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
