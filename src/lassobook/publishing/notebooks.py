"""Read a chapter's source, and execute it with papermill."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jupytext
import nbformat
from nbformat import NotebookNode

from . import parameters

PLACEHOLDER = re.compile(r"\{\{(.+?)\}\}", re.DOTALL)  # an f-string field in the prose
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


class BuildError(Exception):
    """A failure that the command reports in a line or two, without a traceback."""


class CellError(BuildError):
    """A cell of a notebook raised an exception."""

    def __init__(self, chapter: str, line: str, kind: str, message: str) -> None:
        super().__init__(f"Chapter {chapter} failed in the cell `{line}`: {kind}: {message}")
        self.kind, self.message = kind, message


def read(source: Path) -> NotebookNode:
    """A percent-format script as a notebook."""
    notebook = jupytext.read(source, fmt="py:percent")
    notebook.metadata = nbformat.from_dict({"kernelspec": KERNEL})
    return notebook


def tagged(notebook: NotebookNode, tag: str) -> list[NotebookNode]:
    """The cells that have a tag."""
    return [cell for cell in notebook.cells if tag in cell.metadata.get("tags", ())]


def set_parameters(notebook: NotebookNode, chapter: str, new: dict[str, Any]) -> None:
    """Write values into the parameters cell. Unlike papermill, refuse a name that it lacks."""
    cells = tagged(notebook, "parameters")
    known = [name for cell in cells for name in parameters.values(cell.source)]
    if unknown := new.keys() - known:
        raise BuildError(
            f"Chapter {chapter} has no parameter {', '.join(sorted(unknown))}; it has "
            f"{', '.join(known)}."
        )
    for cell in cells:
        cell.source = parameters.rewrite(cell.source, new)


def python(module: str, function: str) -> list[str]:
    """The command that runs another tool's entry point on this Python. See `cli.main`."""
    skip = "import sys; sys.modules['rfc3987_syntax'] = None"
    return [sys.executable, "-P", "-c", f"{skip}; from {module} import {function}; {function}()"]


def records(cell: NotebookNode) -> list[dict[str, Any]]:
    """The figures, tables, claims and numbers that a cell published."""
    outputs = cell.get("outputs", ())
    return [
        output.metadata["lassobook"]
        for output in outputs
        if "lassobook" in output.get("metadata", ())
    ]


def execute(
    notebook: NotebookNode, chapter: str, folder: Path, environment: dict[str, str],
    progress: Callable[[str], Any], running: list[subprocess.Popen[str]] | None = None,
) -> NotebookNode:  # fmt: skip
    """Run a notebook in `folder` on this Python, and fill the numbers into its prose.

    `progress` is given the text of its progress bars. The process is added to `running`.
    """
    prose = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
    fields = sorted({field for cell in prose for field in PLACEHOLDER.findall(cell.source)})
    notebook.cells.append(
        nbformat.v4.new_code_cell(f"# numbers in the text\nchapter.evaluate({fields!r})")
    )
    with tempfile.TemporaryDirectory() as scratch:
        given, done, spec = (
            Path(scratch, name)
            for name in ("given.ipynb", "done.ipynb", "kernels/lassobook/kernel.json")
        )
        nbformat.write(notebook, given)
        spec.parent.mkdir(parents=True)  # a user's own "python3" kernel may be another Python
        argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        spec.write_text(json.dumps({**KERNEL, "argv": argv}))
        command = [
            *python("papermill.cli", "papermill"),
            str(given),
            str(done),
            "--kernel",
            "lassobook",
        ]
        command += ["--no-progress-bar", "--no-request-save-on-cell-execute", "--stderr-file", "-"]
        environment = {**os.environ, **environment, "JUPYTER_PATH": scratch, "PYTHONUTF8": "1"}
        environment.pop("MPLBACKEND", None)
        with (
            Path(scratch, "log").open("w+") as log,
            subprocess.Popen(
                command,
                cwd=folder,
                env=environment,
                stdout=subprocess.PIPE,
                stderr=log,
                encoding="utf-8",
            ) as process,
        ):
            (running if running is not None else []).append(process)
            for line in process.stdout or ():
                if "%|" in line:
                    progress(re.sub(r"\|.*\|", "", line).strip())
            status = process.wait()
            log.seek(0)
            last_words = log.read().strip().rpartition("\n")[2]
        result = nbformat.read(done, 4) if done.exists() else notebook
    for cell in result.cells:
        for output in cell.get("outputs", ()):
            if output.output_type == "error":
                raise CellError(
                    chapter, cell.source.partition("\n")[0], output.ename, output.evalue
                )
    if status:
        raise BuildError(f"Chapter {chapter} stopped: {last_words}")
    values = records(result.cells.pop())[0]
    result.metadata = nbformat.from_dict(
        {"kernelspec": KERNEL, "language_info": result.metadata.language_info}
    )
    for cell in result.cells:
        cell.metadata = nbformat.from_dict(
            {key: cell.metadata[key] for key in ("tags", "title") if key in cell.metadata}
        )
        if cell.cell_type == "markdown":
            cell.source = PLACEHOLDER.sub(lambda match: values[match[1]], cell.source)
        else:
            cell.outputs = [output for output in cell.outputs if not _is_progress(output)]
    return result


def _is_progress(output: NotebookNode) -> bool:
    lines = output.text.splitlines() if output.get("name") == "stderr" else None
    return lines is not None and all("%|" in line or not line.strip() for line in lines)
