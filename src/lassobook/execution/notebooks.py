"""Read a chapter's source as a notebook, and look into its cells."""

from pathlib import Path
from typing import Any

import jupytext
import nbformat
from nbformat import NotebookNode

from ..publishing import parameters
from .errors import BuildError

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def read(source: Path) -> NotebookNode:
    """A percent-format script as a notebook."""
    notebook = jupytext.read(source, fmt="py:percent")
    notebook.metadata = nbformat.from_dict({"kernelspec": KERNEL})
    return notebook


def has_tag(cell: NotebookNode, tag: str) -> bool:
    """Whether a cell has a tag."""
    return tag in cell.metadata.get("tags", ())


def cells(notebook: NotebookNode, cell_type: str) -> list[NotebookNode]:
    """The "code" or the "markdown" cells."""
    return [cell for cell in notebook.cells if cell.cell_type == cell_type]


def outputs(notebook: NotebookNode) -> list[NotebookNode]:
    """The outputs of all the cells, in order."""
    return [output for cell in cells(notebook, "code") for output in cell.outputs]


def set_parameters(notebook: NotebookNode, chapter: str, new: dict[str, Any]) -> None:
    """Write values into the parameters cell. Unlike papermill, refuse a name that it lacks."""
    tagged = [cell for cell in notebook.cells if has_tag(cell, "parameters")]
    known = [name for cell in tagged for name in parameters.values(cell.source)]
    if unknown := new.keys() - known:
        raise BuildError(
            f"Chapter {chapter} has no parameter {', '.join(sorted(unknown))}; it has "
            f"{', '.join(known)}."
        )
    for cell in tagged:
        cell.source = parameters.rewrite(cell.source, new)
