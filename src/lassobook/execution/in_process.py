"""Execute a notebook in this process, which spares a short job a kernel's time and memory."""

import os
import tempfile
from collections.abc import Callable
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display
from IPython.utils.capture import capture_output
from nbformat import NotebookNode
from nbformat.v4 import new_output
from traitlets.config import Config

from ..context import Context
from . import notebooks


class _DisplayResult(DisplayHook):
    def __call__(self, result: Any = None) -> None:
        if result is not None:
            display(result)


class _QuietShell(InteractiveShell):
    def showtraceback(self, *arguments: Any, **options: Any) -> None:
        """A cell's exception is raised to the caller instead."""


def execute(notebook: NotebookNode, context: Context, starting: Callable[[str], object]) -> None:
    """Fill in what the cells display, and tell `starting` their titles.

    IPython takes over ``__main__``, so this is for a command to call, once.
    """
    os.environ.update(context.as_environment(), MPLBACKEND="agg")
    config = Config({"HistoryManager": {"enabled": False}})
    with tempfile.TemporaryDirectory() as profile:
        shell = _QuietShell.instance(
            config=config, ipython_dir=profile, displayhook_class=_DisplayResult
        )
        for count, cell in enumerate(notebooks.cells(notebook, "code"), 1):
            starting(cell.metadata.get("title", ""))
            with capture_output(stdout=False, stderr=False) as captured:
                shell.run_cell(cell.source).raise_error()
            cell.execution_count = count
            cell.outputs = [
                new_output("display_data", shown.data, metadata=shown.metadata)
                for shown in captured.outputs
            ]
