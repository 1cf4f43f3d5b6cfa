"""Read a chapter's source, and execute it with papermill."""

import ast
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


def _assignments(cell: NotebookNode) -> dict[str, ast.expr]:
    nodes = ast.parse(cell.source).body
    return {
        ast.unparse(node.targets[0]): node.value for node in nodes if isinstance(node, ast.Assign)
    }


def defaults(notebook: NotebookNode) -> dict[str, Any]:
    """The values in the parameters cell."""
    cells = tagged(notebook, "parameters")
    return {
        name: ast.literal_eval(value)
        for cell in cells
        for name, value in _assignments(cell).items()
    }


def set_parameters(notebook: NotebookNode, chapter: str, parameters: dict[str, Any]) -> None:
    """Write values into the parameters cell itself, so that a page shows each just once."""
    known = defaults(notebook)
    if unknown := parameters.keys() - known:
        raise BuildError(
            f"Chapter {chapter} has no parameter {', '.join(sorted(unknown))}; it has {', '.join(known)}."
        )
    for cell in tagged(notebook, "parameters"):
        lines = cell.source.encode().split(b"\n")
        for name, node in reversed(_assignments(cell).items()):
            if name in parameters and parameters[name] != known[name]:
                first, last = node.lineno - 1, node.end_lineno or node.lineno
                value = repr(parameters[name]).encode()
                lines[first:last] = [
                    lines[first][: node.col_offset] + value + lines[last - 1][node.end_col_offset :]
                ]
        cell.source = b"\n".join(lines).decode()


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
            sys.executable,
            "-m",
            "papermill",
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
