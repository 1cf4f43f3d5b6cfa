"""Execute chapters, and keep each one's last execution."""

import json
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor, as_completed, wait
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
from nbformat import NotebookNode
from tqdm import tqdm

from .. import sources
from ..context import Context
from ..execution import notebooks
from ..execution.runner import Runner
from ..publishing import records

NOTEBOOK = "chapter.ipynb"
BAR_FORMAT = "{l_bar}{bar:12}| {n}/{total} [{elapsed}]{postfix}"


class Run(NamedTuple):
    """How a chapter was executed. `parameters` are the profile, the seed, and any that differ."""

    seconds: float
    parameters: dict[str, Any]
    commit: str


class Executed(NamedTuple):
    """An executed chapter, and the folder with its figures and tables."""

    notebook: NotebookNode
    run: Run
    folder: Path


def is_record(output: NotebookNode) -> bool:
    """Whether an output is a figure, a table or a claim."""
    return records.KEY in output.get("metadata", ())


def records_in(outputs: list[NotebookNode]) -> list[records.Record]:
    """The figures, tables and claims among some outputs."""
    return [records.from_metadata(output.metadata) for output in outputs if is_record(output)]


def _as_run(notebook: NotebookNode, given: dict[str, Any]) -> dict[str, Any]:
    """The profile and the seed, and what the chapter itself found not to be the paper's."""
    parameters = {name: given[name] for name in ("profile", "seed")}
    for record in records_in(notebooks.outputs(notebook)):
        parameters |= {name: given.get(name, text) for name, text in record.stamp.changed.items()}
    return parameters


class Executions:
    """The last execution of each chapter of `book`, kept in `folder`."""

    def __init__(self, book: Path, folder: Path, context: Context) -> None:
        self.book = book
        self.folder = folder
        self.context = context

    def has(self, name: str) -> bool:
        """Whether the chapter has run, and its notebook is still whole."""
        try:
            json.loads((self.folder / name / NOTEBOOK).read_bytes())
        except FileNotFoundError, ValueError:
            return False
        return True

    def load(self, name: str) -> Executed:
        """A chapter's last execution."""
        notebook = nbformat.read(self.folder / name / NOTEBOOK, 4)
        return Executed(notebook, Run(**notebook.metadata.pop(records.KEY)), self.folder / name)

    def execute(self, parameters: dict[str, dict[str, Any]], at_once: int) -> None:
        """Run chapters, each with its own parameters. The first failure stops the others."""
        with tqdm(total=len(parameters), desc="Chapters", bar_format=BAR_FORMAT) as bar:

            def show(name: str, progress: str) -> None:
                bar.set_postfix_str(f"{name}: {progress}")

            runner = Runner(show)
            pool = ThreadPoolExecutor(at_once)
            # The longest start first, so that short ones fill the cores at the end.
            names = sorted(parameters, key=lambda name: -self._script(name).stat().st_size)
            futures = {
                pool.submit(self._execute_one, runner, name, parameters[name]): name
                for name in names
            }
            try:
                for future in as_completed(futures):
                    future.result()
                    bar.set_postfix_str(f"{futures[future]} done", refresh=False)
                    bar.update()
            finally:
                pool.shutdown(wait=False, cancel_futures=True)
                while unfinished := [future for future in futures if future.running()]:
                    runner.terminate()
                    wait(unfinished, timeout=5)

    def _script(self, name: str) -> Path:
        return self.book / f"{name}.py"

    def _execute_one(self, runner: Runner, name: str, parameters: dict[str, Any]) -> None:
        """The last execution is replaced only if this one succeeds."""
        started = time.monotonic()
        notebook = notebooks.read(self._script(name))
        notebooks.set_parameters(notebook, name, parameters)
        fresh = self.folder / f"{name}.running"
        shutil.rmtree(fresh, ignore_errors=True)
        fresh.mkdir()
        context = replace(self.context, export=str(fresh), given=list(parameters))
        notebook = runner.execute(notebook, name, context)
        for output in notebooks.outputs(notebook):
            if output.get("name") == "stderr":
                tqdm.write(f"Chapter {name} warns: {output.text.strip()}", sys.stderr)

        seconds = round(time.monotonic() - started, 1)
        run = Run(seconds, _as_run(notebook, parameters), sources.commit())
        notebook.metadata[records.KEY] = run._asdict()
        nbformat.write(notebook, fresh / NOTEBOOK)
        shutil.rmtree(self.folder / name, ignore_errors=True)
        fresh.rename(self.folder / name)
