"""Turn executed chapters and Markdown pages into the folder that Jupyter Book reads."""

import copy
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from ..execution import notebooks
from ..execution.errors import BuildError
from ..publishing import prose
from ..publishing.records import Exhibit, FigureRecord, Record, TableRecord
from . import myst
from .catalogue import Catalogue
from .chapters import Executed, is_record, records_in
from .fields import BookFields
from .provenance import Provenance

BINDER = "https://mybinder.org/v2/git"
DRAFT = (
    "This is a `quick` build with few replicates. Its numbers are noisy, its verdicts are drafts, "
    "and the prose describes the full run. Do not cite it."
)
CHANGED = (
    "This page was run with {}. The numbers follow that setting; the prose around them describes "
    "the usual one."
)
DOWNLOADED = (
    "*This notebook needs the lassobook package. The numbers in its prose are those of the "
    "published run; figures, tables and verdicts are computed when you run it.*"
)


@dataclass
class Stage:
    """Writes pages to `source`, and the files that are published as they are to `source`/_extra."""

    root: Path
    source: Path
    chapters: dict[str, Executed]
    provenance: Provenance
    url: str | None
    repository: str | None
    web: bool

    def __post_init__(self) -> None:
        self.extra = self.source / "_extra"
        records = []
        for executed in self.chapters.values():
            records += records_in(notebooks.outputs(executed.notebook))
        self.catalogue = Catalogue(records)

    def write(self, pages: list[str]) -> None:
        """Stage the whole book."""
        self._copy_files()
        self.catalogue.export(self.extra, self.provenance, self.url)
        book = BookFields(self.catalogue, self.provenance, self.web)
        for name in pages:
            if name in self.chapters:
                self._write_chapter(name, self.chapters[name])
            else:
                self._write_page(name, book, is_front=name == pages[0])

    def _copy_files(self) -> None:
        litter = shutil.ignore_patterns("*.md", "*.ipynb", ".*", "__pycache__")
        shutil.copytree(self.root / "book", self.source, ignore=litter)
        for script in self.source.glob("*.py"):  # the chapters are staged as notebooks
            script.unlink()
        for name in ("_config.yml", "_toc.yml"):
            shutil.copy(self.root / name, self.source)
        (self.extra / "notebooks").mkdir(parents=True)
        for executed in self.chapters.values():
            for exported in filter(Path.is_dir, executed.folder.iterdir()):
                for target in (self.source, self.extra):  # to be shown, and to be downloaded
                    shutil.copytree(exported, target / exported.name, dirs_exist_ok=True)

    def _write_page(self, name: str, book: BookFields, is_front: bool) -> None:
        text = (self.root / "book" / f"{name}.md").read_text("utf-8")
        try:
            text = prose.fill(text, lambda field: prose.evaluate(field, {"book": book}))
        except ValueError as error:
            raise BuildError(f"Page {name}: {error}") from None
        if is_front and not self.web:  # LaTeX would make each section a chapter
            text = re.sub(r"(?m)^## (.*)", r":::{rubric} \1\n:::", text)
        text = self._with_notes(self.catalogue.name_links(text), [])
        (self.source / f"{name}.md").write_text(text, "utf-8")

    def _write_chapter(self, name: str, executed: Executed) -> None:
        notebook = executed.notebook
        for cell in notebooks.cells(notebook, "markdown"):
            cell.source = self.catalogue.name_links(cell.source)
        nbformat.write(_for_download(notebook), self.extra / "notebooks" / f"{name}.ipynb")

        cells: list[NotebookNode] = []
        for cell in notebook.cells:
            cells += self._staged_code(cell) if cell.cell_type == "code" else [cell]
        notes = [self._rerun_links(name)] if self.web else []
        changed = [
            f"`{key} = {value}`"
            for key, value in executed.run.parameters.items()
            if key not in ("seed", "profile")
        ]
        if changed:
            notes.append(
                myst.warning("Not the paper's setting", CHANGED.format(", ".join(changed)))
            )
        cells[0].source = self._with_notes(cells[0].source, notes)
        notebook.cells = cells
        nbformat.write(notebook, self.source / f"{name}.ipynb")

    def _staged_code(self, cell: NotebookNode) -> list[NotebookNode]:
        """The cell, folded, and then a Markdown cell for each thing that it published."""
        records = records_in(cell.outputs)
        cell.outputs = [output for output in cell.outputs if not is_record(output)]
        self._fold(cell)
        staged = [cell, *(new_markdown_cell(self._markdown(record)) for record in records)]
        exhibits = [record for record in records if isinstance(record, Exhibit)]
        if exhibits and self.web:
            staged.insert(0, new_markdown_cell(myst.code_anchors(exhibits)))
        return staged

    def _markdown(self, record: Record) -> str:
        if isinstance(record, (FigureRecord, TableRecord)):
            text = myst.exhibit(record, self.url, self.web)
        else:
            text = myst.claim(self.catalogue.claims[record.id], self.web)
        return self.catalogue.name_links(text)

    def _fold(self, cell: NotebookNode) -> None:
        tags = cell.metadata.setdefault("tags", [])
        label = f"Code: {cell.metadata.pop('title', '')}"
        if "hide-output" in tags and not self.web:
            cell.outputs = []
        if "show" not in tags:
            tags.append("hide-input" if self.web else "remove-input")
            cell.metadata["mystnb"] = {"code_prompt_show": label, "code_prompt_hide": label}

    def _with_notes(self, text: str, notes: list[str]) -> str:
        """Put notes, and the banner of a draft, under the title."""
        if self.provenance.profile == "quick":
            notes = [myst.warning("Draft", DRAFT), *notes]
        return re.sub(r"(?m)^# .*", lambda title: "\n\n".join([title[0], *notes]), text, count=1)

    def _rerun_links(self, name: str) -> str:
        links = [myst.link(f"notebooks/{name}.ipynb", "Download this notebook", download=True)]
        if self.repository:
            commit = self.provenance.commit.removesuffix("+changes").replace("unknown", "HEAD")
            address = self.repository.rstrip("/").removesuffix(".git")
            in_lab = quote(f"lab/tree/book/{name}.py?factory=Jupytext+Notebook", safe="")
            on_binder = f"{BINDER}/{quote(address, safe='')}/{commit}?urlpath={in_lab}"
            links.append(myst.link(f"{address}/blob/{commit}/book/{name}.py", "Source"))
            links.append(myst.link(on_binder, "Run on Binder"))
        return myst.row_of_links(links, "rerun-links")


def _for_download(executed: NotebookNode) -> NotebookNode:
    """The chapter with this build's parameters and prose, and no outputs."""
    notebook = copy.deepcopy(executed)
    for cell in notebooks.cells(notebook, "code"):
        cell.outputs = []
        cell.execution_count = None
    for cell in notebooks.cells(notebook, "markdown"):
        cell.source = re.sub(r"\{cite:[tp]\}`(.+?)`", r"[\1]", cell.source)
    notebook.cells[0].source += f"\n\n{DOWNLOADED}"
    return notebook
