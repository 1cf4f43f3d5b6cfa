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


def parameter_names(notebook: NotebookNode) -> list[str]:
    """What its parameters cell assigns to."""
    tagged = [cell for cell in notebook.cells if has_tag(cell, "parameters")]
    return [name for cell in tagged for name in parameters.names(cell.source)]


def set_parameters(notebook: NotebookNode, chapter: str, new: dict[str, Any]) -> None:
    """Write values into the parameters cell. Unlike papermill, refuse a name that it lacks."""
    try:
        parameters.refuse_unknown(chapter, list(new), parameter_names(notebook))
    except ValueError as error:
        raise BuildError(str(error)) from None
    for cell in notebook.cells:
        if has_tag(cell, "parameters"):
            cell.source = parameters.rewrite(cell.source, new)
