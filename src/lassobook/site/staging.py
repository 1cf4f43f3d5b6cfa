"""Turn executed chapters and Markdown pages into the folder that Jupyter Book reads."""

import re
import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

import nbformat

from ..context import Context
from ..execution import notebooks
from ..execution.errors import BuildError
from ..publishing import markup
from ..publishing.archive import Archive
from ..publishing.records import OUTPUT, Exhibit, FigureRecord, Record, TableRecord
from . import archive_pages, cells, download, explorers, links, myst, page_figures, templates
from .catalogue import Catalogue
from .chapters import Executed, records_in
from .fields import BookFields
from .provenance import Provenance

BINDER = "https://mybinder.org/v2/git"
DRAFT = (
    "This is a `quick` build with few replicates. Its numbers are noisy, its verdicts are drafts, "
    "and its conclusions describe the full run. Do not cite it."
)
CHANGED = "This page was run with {}. Its numbers and figures follow that setting."


@dataclass
class Stage:
    """Writes pages to `source`, and the files that are published as they are to `source`/_extra."""

    root: Path
    source: Path
    pages: list[str]
    chapters: dict[str, Executed]
    provenance: Provenance
    url: str | None  # of the published book
    context: Context  # of the chapters, with the address of these pages
    archive: Archive | None  # if the site serves it
    repository: str | None
    web: bool

    def __post_init__(self) -> None:
        self.extra = self.source / "_extra"

    def write(self) -> None:
        """Stage every page."""
        self._copy_files()
        records = []
        for executed in self.chapters.values():
            records += records_in(notebooks.outputs(executed.notebook))
        self.catalogue = Catalogue([*self._draw_page_figures(records), *records])
        if (self.extra / "figures").exists():  # they are shown, as well as downloaded
            shutil.copytree(self.extra / "figures", self.source / "figures", dirs_exist_ok=True)
        self.catalogue.export(self.extra, self.provenance)
        if self.archive and self.web:
            archive_pages.write(self.archive, self.extra, self.context.url)
        book = BookFields(self.catalogue, self.provenance, self.web, self._published)
        for name in self.pages:
            if name in self.chapters:
                self._write_chapter(name, self.chapters[name])
            else:
                self._write_page(name, book)

    def _copy_files(self) -> None:
        litter = shutil.ignore_patterns("[!_]*.md", "*.ipynb", ".*", "__pycache__", OUTPUT)
        shutil.copytree(self.root / "book", self.source, ignore=litter)
        for script in self.source.glob("*.py"):  # the chapters are staged as notebooks
            script.unlink()
        for name in ("_config.yml", "_toc.yml"):
            shutil.copy(self.root / name, self.source)
        (self.extra / "notebooks").mkdir(parents=True)
        for executed in self.chapters.values():
            for exported in filter(Path.is_dir, executed.folder.iterdir()):
                shutil.copytree(exported, self.extra / exported.name, dirs_exist_ok=True)

    def _draw_page_figures(self, records: list[Record]) -> list[FigureRecord]:
        exhibits = [record for record in records if isinstance(record, Exhibit)]
        drawer = page_figures.PageFigures(exhibits, self.extra, self.provenance, self.context)
        return [
            drawer.draw(self.source / page_figures.FOLDER / f"{id}.py", page)
            for page in self.pages
            if page not in self.chapters
            for id in page_figures.named_in(self._text_of(page))
        ]

    def _text_of(self, page: str) -> str:
        return (self.root / "book" / f"{page}.md").read_text("utf-8")

    def _write_page(self, name: str, book: BookFields) -> None:
        try:
            text = templates.fill(self._text_of(name), {"book": book})
        except ValueError as error:
            raise BuildError(f"Page {name}: {error}") from None
        if name == self.pages[0] and not self.web:  # LaTeX would make each section a chapter
            text = re.sub(r"(?m)^## (.*)", r":::{rubric} \1\n:::", text)
        text = self._with_notes(self.catalogue.name_links(text), [])
        (self.source / f"{name}.md").write_text(text, "utf-8")

    def _write_chapter(self, name: str, executed: Executed) -> None:
        to_download = download.notebook(executed, self.url, self.repository)
        nbformat.write(to_download, self.extra / "notebooks" / f"{name}.ipynb")

        notebook = executed.notebook
        notebook.cells = cells.staged(notebook, self._prose, self._published, self.web)
        notes = [self._rerun_links(name, executed.run.commit)] if self.web else []
        changed = [
            markup.code(f"{key} = {value}")
            for key, value in executed.run.parameters.items()
            if key not in ("seed", "profile")
        ]
        if changed:
            text = CHANGED.format(", ".join(changed))
            notes.append(myst.warning("Not the paper's setting", text))
        notebook.cells[0].source = self._with_notes(notebook.cells[0].source, notes)
        nbformat.write(notebook, self.source / f"{name}.ipynb")

    def _prose(self, text: str) -> str:
        text = self.catalogue.name_links(text)
        return links.for_site(text, self.catalogue.anchors, self.pages, self.url)

    def _published(self, record: Record) -> str:
        if isinstance(record, (FigureRecord, TableRecord)):
            linked = replace(record, caption=self._prose(record.caption))
            versions = self.archive.versions(record.id) if self.archive else []
            shown = myst.exhibit(linked, self.context.url, self.web, versions)
            if self.web and isinstance(record, FigureRecord) and record.explorer:
                return f"{shown}\n\n{explorers.embedded(record, self.extra)}"
            return shown
        return myst.claim(self.catalogue.claims[record.id], self.web)

    def _with_notes(self, text: str, notes: list[str]) -> str:
        """Put notes, and the banner of a draft, under the title."""
        if self.provenance.profile == "quick":
            notes = [myst.warning("Draft", DRAFT), *notes]
        return re.sub(r"(?m)^# .*", lambda title: "\n\n".join([title[0], *notes]), text, count=1)

    def _rerun_links(self, name: str, commit: str) -> str:
        """They lead to the commit that this chapter was run at."""
        row = [myst.link(f"notebooks/{name}.ipynb", "Download this notebook", download=True)]
        if self.repository:
            revision = download.revision(commit)
            address = self.repository.rstrip("/").removesuffix(".git")
            in_lab = quote(f"lab/tree/book/{name}.py?open-with=Jupytext+Notebook", safe="")
            on_binder = f"{BINDER}/{quote(address, safe='')}/{revision}?urlpath={in_lab}"
            row.append(myst.link(f"{address}/blob/{revision}/book/{name}.py", "Source"))
            row.append(myst.link(on_binder, "Run on Binder"))
        return myst.row_of_links(row, "rerun-links")
