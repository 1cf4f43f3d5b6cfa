"""A chapter as the notebook that a reader downloads."""

import base64
import copy

from nbformat import NotebookNode

from .. import __version__
from ..execution import notebooks
from ..publishing.records import FigureRecord
from . import links
from .chapters import Executed, records_in


def notebook(executed: Executed, url: str | None, repository: str | None) -> NotebookNode:
    """The chapter with this run's parameters and outputs, and what it needs in order to run."""
    notebook = copy.deepcopy(executed.notebook)
    for cell in notebook.cells:
        cell.source = links.for_download(cell.source, url)
    for output in notebooks.outputs(notebook):
        if "text/markdown" in output.get("data", ()):
            text = links.for_download(output.data["text/markdown"], url)
            output.data["text/markdown"] = links.files_for_download(text, url)
        for record in records_in([output]):
            if isinstance(record, FigureRecord):
                image = (executed.folder / f"{record.stem}.png").read_bytes()
                output.data["image/png"] = base64.b64encode(image).decode()
    title, _, rest = notebook.cells[0].source.partition("\n")
    notebook.cells[0].source = f"{title}\n\n{_origin(executed.run.commit, repository)}\n{rest}"
    return notebook


def _origin(commit: str, repository: str | None) -> str:
    if repository:
        install = f'`pip install "lassobook @ git+{repository}@{revision(commit)}"`'
    else:
        install = "`pip install .` in a clone of the book's repository"
    return (
        f"*This notebook is from lassobook {__version__}, commit {commit[:12]}. To run it, install "
        f"that package with* {install}."
    )


def revision(commit: str) -> str:
    """The nearest thing to a commit that a repository holds."""
    return commit.removesuffix("+changes").replace("unknown", "HEAD")
