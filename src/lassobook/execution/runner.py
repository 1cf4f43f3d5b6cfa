"""Execute a notebook with papermill."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ..context import Context
from . import notebooks, tools
from .errors import BuildError

KERNEL_NAME = "lassobook"
BAR = "%|"  # in every line of a progress bar
ONE_THREAD = dict.fromkeys(["OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS"], "1")


class Runner:
    """Runs notebooks on this Python, each in a process of its own.

    Parameters
    ----------
    folder : Path
        Their working directory.
    progress : function
        Is given a chapter's name and the text of its progress bar.
    one_thread : bool
        Hold the numerical libraries to one thread, because workers use the other cores.
    """

    def __init__(
        self, folder: Path, progress: Callable[[str, str], object], one_thread: bool = False
    ) -> None:
        self.folder = folder
        self.progress = progress
        self.environment = {**os.environ, "PYTHONUTF8": "1"}
        self.environment.pop("MPLBACKEND", None)
        if one_thread:
            self.environment |= ONE_THREAD
        self._processes: list[subprocess.Popen[str]] = []

    def execute(self, notebook: NotebookNode, chapter: str, context: Context) -> NotebookNode:
        """The executed notebook, without progress bars or papermill's records."""
        with tempfile.TemporaryDirectory() as scratch:
            executed = self._papermill(notebook, chapter, context, Path(scratch))
        _tidy(executed)
        return executed

    def terminate(self) -> None:
        """Stop every notebook that is running. Papermill then stops its kernel and the workers."""
        for process in self._processes:
            process.terminate()

    def _papermill(
        self, notebook: NotebookNode, chapter: str, context: Context, scratch: Path
    ) -> NotebookNode:
        given = scratch / "given.ipynb"
        done = scratch / "done.ipynb"
        log = scratch / "log"
        nbformat.write(notebook, given)
        _write_kernel(scratch)
        command = [*tools.command("papermill.cli", "papermill"), str(given), str(done)]
        command += ["--kernel", KERNEL_NAME, "--stderr-file", "-"]
        command += ["--no-progress-bar", "--no-request-save-on-cell-execute"]
        environment = {**self.environment, **context.as_environment(), "JUPYTER_PATH": str(scratch)}
        status = self._run(command, environment, log, chapter)
        executed = nbformat.read(done, 4) if done.exists() else notebook
        _raise_first_error(executed, chapter)
        if status:
            last_line = log.read_text("utf-8").strip().rpartition("\n")[-1]
            raise BuildError(f"Chapter {chapter} stopped: {last_line}")
        return executed

    def _run(self, command: list[str], environment: dict[str, str], log: Path, chapter: str) -> int:
        """Pass on the progress bars until the process ends; return its exit status."""
        with (
            log.open("wb") as errors,
            subprocess.Popen(
                command,
                cwd=self.folder,
                env=environment,
                stdout=subprocess.PIPE,
                stderr=errors,
                encoding="utf-8",
            ) as process,
        ):
            self._processes.append(process)
            for line in process.stdout or ():
                if BAR in line:
                    self.progress(chapter, re.sub(r"\|.*\|", "", line).strip())
            return process.wait()


def _write_kernel(jupyter_path: Path) -> None:
    """A kernel on this Python. A user's own "python3" kernel may be another."""
    folder = jupyter_path / "kernels" / KERNEL_NAME
    folder.mkdir(parents=True)
    argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    (folder / "kernel.json").write_text(json.dumps({**notebooks.KERNEL, "argv": argv}))


def _raise_first_error(notebook: NotebookNode, chapter: str) -> None:
    for cell in notebooks.cells(notebook, "code"):
        for output in cell.outputs:
            if output.output_type == "error":
                first_line, _, _ = cell.source.partition("\n")
                name = cell.metadata.get("title", first_line)
                cause = f"{output.ename}: {output.evalue}"
                raise BuildError(f"Chapter {chapter} failed in the cell `{name}`: {cause}")


def _tidy(notebook: NotebookNode) -> None:
    kept = {"kernelspec": notebooks.KERNEL, "language_info": notebook.metadata.language_info}
    notebook.metadata = nbformat.from_dict(kept)
    for cell in notebook.cells:
        kept = {key: value for key, value in cell.metadata.items() if key in ("tags", "title")}
        cell.metadata = nbformat.from_dict(kept)
    for cell in notebooks.cells(notebook, "code"):
        cell.outputs = [output for output in cell.outputs if not _is_progress(output)]


def _is_progress(output: NotebookNode) -> bool:
    if output.get("name") != "stderr":
        return False
    return all(BAR in line or not line.strip() for line in output.text.splitlines())
