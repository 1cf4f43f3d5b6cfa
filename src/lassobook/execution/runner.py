"""Execute notebooks with papermill, each in a kernel of its own."""

import io
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import nbformat
import papermill
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode

from ..context import Context
from . import notebooks
from .errors import BuildError

KERNEL_NAME = "lassobook"
BAR = "%|"  # in every line of a progress bar
# Workers use the other cores.
ONE_THREAD = dict.fromkeys(["OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS"], "1")
# glibc would return a replicate's arrays to the system, which zeroes them again for the next.
KEPT_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**28)}


class Runner:
    """Runs notebooks on this Python, from any thread. A kernel ends when this process does.

    `progress` is given a chapter's name and the text of its progress bar.
    """

    def __init__(self, progress: Callable[[str, str], object]) -> None:
        self.progress = progress
        self._kernels: list[KernelManager] = []

    def execute(self, notebook: NotebookNode, chapter: str, context: Context) -> NotebookNode:
        """The executed notebook, without progress bars or papermill's records."""
        with tempfile.TemporaryDirectory() as scratch, self._kernel(Path(scratch), context) as km:
            given = Path(scratch, "given.ipynb")
            nbformat.write(notebook, given)
            try:
                executed = papermill.execute_notebook(
                    given,
                    None,
                    kernel_name=KERNEL_NAME,
                    km=km,
                    progress_bar=False,
                    stderr_file=_Bars(partial(self.progress, chapter)),
                )
            except papermill.PapermillExecutionError as error:
                cell = notebook.cells[error.cell_index]
                name = cell.metadata.get("title", cell.source.partition("\n")[0])
                cause = f"{error.ename}: {error.evalue}"
                raise BuildError(
                    f"Chapter {chapter} failed in the cell `{name}`: {cause}"
                ) from None
            except DeadKernelError:
                raise BuildError(
                    f"Chapter {chapter} stopped: its kernel died, perhaps for lack of memory. "
                    "Run the command again to resume; a lower --jobs needs less."
                ) from None
        _tidy(executed)
        return executed

    def terminate(self) -> None:
        """Stop every kernel that is running, with its workers."""
        for kernel in self._kernels.copy():
            with suppress(RuntimeError):  # it has just ended
                kernel.signal_kernel(signal.SIGTERM)

    @contextmanager
    def _kernel(self, scratch: Path, context: Context) -> Iterator[KernelManager]:
        """A kernel on this Python. A user's own "python3" kernel may be another."""
        argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        (scratch / KERNEL_NAME).mkdir()
        spec = json.dumps({**notebooks.KERNEL, "argv": argv})
        (scratch / KERNEL_NAME / "kernel.json").write_text(spec)
        kernel = KernelManager(
            kernel_name=KERNEL_NAME,
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[str(scratch)]),
            client_class="jupyter_client.asynchronous.AsyncKernelClient",
        )
        environment = {**KEPT_MEMORY, **os.environ, **ONE_THREAD, **context.as_environment()}
        environment.pop("MPLBACKEND", None)
        kernel.start_kernel(env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self._kernels.append(kernel)
        try:
            yield kernel
        finally:
            self._kernels.remove(kernel)
            kernel.shutdown_kernel()


class _Bars(io.TextIOBase):
    """Passes on the text of the progress bars among what a notebook writes."""

    def __init__(self, show: Callable[[str], object]) -> None:
        self.show = show

    def write(self, text: str) -> int:
        for line in text.splitlines():
            if BAR in line:
                self.show(re.sub(r"\|.*\|", "", line).strip())
        return len(text)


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
