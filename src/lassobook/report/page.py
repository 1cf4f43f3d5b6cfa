"""Run the "Your own data" notebook on a table, and write the result as one HTML file."""

import html
import tempfile
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from string import Template

import nbformat
from nbformat import NotebookNode
lazy from nbconvert import HTMLExporter

from .. import __version__, sources
from ..context import Context
from ..execution import in_process, notebooks, output
from ..execution.errors import BuildError
from ..execution.status import status_line
from . import folders
from .folders import NOTEBOOK, PAGE, RESULTS

CHAPTER = "your-data"
TEMPLATE = Path(__file__).with_suffix(".html")


@dataclass(frozen=True)
class Options:
    """The options of ``lassobook report``, which are parameters of the notebook."""

    response: str
    exclude: list[str]
    categorical: list[str]
    keep: list[str]
    groups: str | None
    sheet: str | None
    missing: list[str]
    decimal: str | None
    drop_missing: bool
    level: float
    resamples: int
    seed: int

    def __post_init__(self) -> None:
        if not 0 < self.level < 1:
            raise BuildError("--level must be between 0 and 1, such as 0.95.")
        if self.seed < 0:
            raise BuildError("--seed must not be negative.")
        if round((self.resamples + 1) * (1 - self.level), 9) < 2:
            raise BuildError("--resamples is too small for this --level; it needs 2 / (1 - level).")


def write(table: Path, target: Path, options: Options) -> None:
    """Write the report's files to `target`. If anything fails, what was there stays as it was."""
    _check_paths(table, target)
    with tempfile.TemporaryDirectory() as scratch, status_line() as doing:
        folder = Path(scratch)
        notebook = _execute(table, options, folder / RESULTS, doing)
        doing("Write the page")
        _forget_the_disk(notebook, folders.seen_from(target, table))
        nbformat.write(notebook, folder / NOTEBOOK)
        (folder / PAGE).write_text(_page(notebook, table, options.seed), "utf-8")
        output.install(folder, target)


def _check_paths(table: Path, target: Path) -> None:
    if not table.is_file():
        raise BuildError(f"There is no file {table}.")
    names = [PAGE, RESULTS, NOTEBOOK]
    if any((target / name).exists() and (target / name).samefile(table) for name in names):
        raise BuildError(
            f"The report would overwrite its own input, {table}; choose another --output."
        )
    output.check(target, names)


def _execute(
    table: Path, options: Options, results: Path, doing: Callable[[str], None]
) -> NotebookNode:
    notebook = notebooks.read(sources.root() / "book" / f"{CHAPTER}.py")
    notebook.cells = [cell for cell in notebook.cells if not notebooks.has_tag(cell, "book-only")]
    parameters = {"table": str(table), "results": str(results), **asdict(options)}
    notebooks.set_parameters(notebook, CHAPTER, parameters)
    try:
        in_process.execute(notebook, Context(Context.current().cache, write_files=False), doing)
    except ValueError as error:  # how the library and the reader refuse their input
        raise BuildError(str(error)) from None
    return notebook


def _forget_the_disk(notebook: NotebookNode, table: str) -> None:
    """The notebook may be passed on, and its parameters and figures' records hold full paths."""
    notebooks.set_parameters(notebook, CHAPTER, {"table": table, "results": RESULTS})
    for shown in notebooks.outputs(notebook):
        shown.metadata = {kind: about for kind, about in shown.metadata.items() if "/" in kind}


def _page(notebook: NotebookNode, table: Path, seed: int) -> str:
    exporter = HTMLExporter(
        template_name="basic",
        exclude_input=True,
        exclude_input_prompt=True,
        exclude_output_prompt=True,
    )
    body, _ = exporter.from_notebook_node(notebook)
    commit = sources.commit()[:12]
    return Template(TEMPLATE.read_text("utf-8")).substitute(
        title=html.escape(f"Lasso report on {table.name}"),
        body=body,
        footer=f"Made by lassobook {__version__} (commit {commit}) with seed {seed}.",
    )
