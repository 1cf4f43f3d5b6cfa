"""Run the "Your own data" notebook on a table, and write the result as one HTML file."""

import html
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from string import Template
from typing import Any

import nbformat
from tqdm import tqdm

from .. import __version__, sources
from . import notebooks, output
from .notebooks import BuildError, CellError

CHAPTER = "your-data"
FILES = ("report.html", "results.csv", "report.ipynb")
PAGE = Template(Path(__file__).with_suffix(".html").read_text("utf-8"))


def write(table: Path, target: Path, **parameters: Any) -> None:
    """Write FILES to `target`. If anything fails, what was there stays as it was."""
    if any((target / name).exists() and (target / name).samefile(table) for name in FILES):
        raise BuildError(
            f"The report would overwrite its own input, {table}; choose another --output."
        )
    output.check(target, FILES)
    notebook = notebooks.read(sources.root() / "book" / f"{CHAPTER}.py")
    notebook.cells = [
        cell for cell in notebook.cells if cell not in notebooks.tagged(notebook, "book-only")
    ]
    notebooks.set_parameters(
        notebook, CHAPTER, {"table": str(table.absolute()), "results": FILES[1], **parameters}
    )
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(1) as pool:
        folder, exporter = (
            Path(scratch),
            pool.submit(import_module, "nbconvert"),
        )  # loads while the kernel works
        try:
            with tqdm(bar_format="{desc}", leave=False, disable=None) as line:
                notebook = notebooks.execute(
                    notebook, CHAPTER, folder, {"LASSOBOOK_EXPORT": ""}, line.set_description_str
                )
        except CellError as error:
            raise BuildError(" ".join(error.message.split()) or error.kind) from None
        nbformat.write(notebook, folder / FILES[2])
        for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
            for said in (o.text for o in cell.outputs if o.output_type == "stream"):
                print(said.rstrip(), file=sys.stderr)
            cell.outputs = [o for o in cell.outputs if o.output_type != "stream"]
        options = {
            "exclude_input": True,
            "exclude_input_prompt": True,
            "exclude_output_prompt": True,
        }
        body, _ = (
            exporter.result()
            .HTMLExporter(template_name="basic", **options)
            .from_notebook_node(notebook)
        )
        title = html.escape(f"Lasso report on {table.name}")
        footer = (
            f"Made by lassobook {__version__} (commit {sources.commit()[:12]}) with seed "
            f"{parameters['seed']}."
        )
        (folder / FILES[0]).write_text(
            PAGE.substitute(title=title, body=body, footer=footer), "utf-8"
        )
        output.install(folder, target)
