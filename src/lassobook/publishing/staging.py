"""Turn executed chapters and Markdown pages into the folder that Jupyter Book reads."""

import copy
import json
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from .. import sources
from . import citation, markup, notebooks
from .markup import Record
from .reference import Reference, in_order

BINDER = "https://mybinder.org/v2/git"
DRAFT = (
    ":::{admonition} Draft\n:class: warning\nThis is a `quick` build with few replicates. "
    "Its numbers "
    "are noisy, its verdicts are drafts, and the prose describes the full run. Do not cite it.\n:::"
)
CHANGED = (
    ":::{{admonition}} Not the paper's setting\n:class: warning\nThis page was run with {}. "
    "The numbers follow that setting; the prose around them describes the usual one.\n:::"
)


@dataclass
class Stage:
    """Writes pages to `source`, and the files that are published as they are to `source`/_extra."""

    root: Path
    source: Path
    provenance: dict[str, Any]
    url: str | None
    repository: str | None
    web: bool = True

    def write(self, pages: list[str], executions: dict[str, Path]) -> None:
        """Stage the whole book. `executions` has the folder of each executed chapter."""
        shutil.copytree(
            self.root / "book",
            self.source,
            ignore=shutil.ignore_patterns("*.py", "*.md", "*.ipynb", ".*", "__pycache__"),
        )
        (self.source / "_extra" / "notebooks").mkdir(parents=True)
        executed = {
            name: nbformat.read(folder / "chapter.ipynb", 4) for name, folder in executions.items()
        }
        found = [
            r
            for notebook in executed.values()
            for cell in notebook.cells
            for r in notebooks.records(cell)
        ]
        ids = [record["id"] for record in found]
        if repeated := [f"{r['id']} ({r['page']})" for r in found if ids.count(r["id"]) > 1]:
            raise notebooks.BuildError(f"An id is used twice: {', '.join(repeated)}.")
        self.names = {
            r["id"].lower(): r["id"] if r["kind"] == "claim" else citation.title(r) for r in found
        }
        self._export(found, executions)
        book = Reference(found, self.provenance, self.web)
        for name in pages:
            if name in executed:
                self._chapter(name, executed[name])
                continue
            text = (self.root / "book" / f"{name}.md").read_text("utf-8")
            try:
                text = notebooks.PLACEHOLDER.sub(
                    lambda m: markup.evaluate(m[1], {"book": book}), text
                )
            except ValueError as error:
                raise notebooks.BuildError(f"Page {name}: {error}") from None
            if name == pages[0] and not self.web:  # LaTeX would make each section a chapter
                text = re.sub(r"(?m)^## (.*)", r":::{rubric} \1\n:::", text)
            (self.source / f"{name}.md").write_text(self._head(self._links(text), []), "utf-8")

    def _export(self, found: list[Record], executions: dict[str, Path]) -> None:
        extra, others = (
            self.source / "_extra",
            json.loads(sources.data("other_seeds.json").read_text()),
        )
        for folder in executions.values():
            for kind in ("figures", "tables"):
                for target in (extra, self.source) if (folder / kind).exists() else ():
                    shutil.copytree(folder / kind, target / kind, dirs_exist_ok=True)
        for record in found:
            if record["kind"] == "claim":
                verdicts = {
                    seed: other.get(record["id"], record["verdict"])
                    for seed, other in others.items()
                }
                comparable = not record["stamp"]["changed"]
                record["fragile"] = {
                    seed: v for seed, v in verdicts.items() if comparable and v != record["verdict"]
                }
            else:
                (extra / f"{record['kind']}s" / f"{record['id']}.bib").write_text(
                    citation.bibtex(record, self.url), "utf-8"
                )
        claim_keys = ("id", "statement", "page", "rule", "data", "verdict", "fragile", "values")
        files = {
            "claims": [
                {key: r[key] for key in claim_keys}
                for r in in_order([r for r in found if r["kind"] == "claim"])
            ],
            "figures": [
                {key: r[key] for key in ("id", "page", "caption", "original")}
                for r in found
                if r["kind"] == "figure"
            ],
            "provenance": self.provenance,
        }
        for name, content in files.items():
            (extra / f"{name}.json").write_text(json.dumps(content, indent=1))

    def _links(self, text: str) -> str:
        """Give an empty link to a figure, table or claim its permanent name as text."""
        return re.sub(
            r"\[\]\(#([\w-]+)\)", lambda m: f"[{self.names.get(m[1], '')}](#{m[1]})", text
        )

    def _head(self, text: str, notes: list[str]) -> str:
        """Put notes, and the banner of a draft, under the title."""
        notes = [DRAFT] * (self.provenance["profile"] == "quick") + notes
        return re.sub(
            r"^# .*", lambda m: "\n\n".join([m[0], *notes]), text, count=1, flags=re.MULTILINE
        )

    def _chapter(self, name: str, notebook: NotebookNode) -> None:
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = self._links(cell.source)
        self._download(name, copy.deepcopy(notebook))
        cells = []
        for cell in notebook.cells:
            found = notebooks.records(cell)
            if cell.cell_type == "code":
                cell.outputs = [
                    output
                    for output in cell.outputs
                    if "lassobook" not in output.get("metadata", ())
                ]
                self._fold(cell)
            anchors = [
                f'<span id="{r["id"]}-code" class="code-anchor"></span>'
                for r in found
                if r["kind"] != "claim"
            ]
            cells += [new_markdown_cell(f"<div>{''.join(anchors)}</div>")] * bool(
                anchors and self.web
            ) + [cell]
            for record in found:
                text = (
                    markup.claim(record, self.web)
                    if record["kind"] == "claim"
                    else markup.exhibit(record, self.url, self.web)
                )
                cells.append(new_markdown_cell(self._links(text)))
        changed = ", ".join(
            f"`{k} = {v}`"
            for k, v in notebook.metadata.lassobook["parameters"].items()
            if k not in ("seed", "profile")
        )
        notes = [self._rerun_links(name)] * self.web + [CHANGED.format(changed)] * bool(changed)
        cells[0].source, notebook.cells = self._head(cells[0].source, notes), cells
        nbformat.write(notebook, self.source / f"{name}.ipynb")

    def _fold(self, cell: NotebookNode) -> None:
        tags, title = cell.metadata.setdefault("tags", []), cell.metadata.pop("title", "")
        if "hide-output" in tags and not self.web:
            cell.outputs = []
        if "show" not in tags:
            tags.append("hide-input" if self.web else "remove-input")
            cell.metadata["mystnb"] = dict.fromkeys(
                ("code_prompt_show", "code_prompt_hide"), f"Code: {title}"
            )

    def _download(self, name: str, notebook: NotebookNode) -> None:
        """The chapter with this build's parameters and prose, and no outputs."""
        for cell in notebook.cells:
            if cell.cell_type == "code":
                cell.outputs, cell.execution_count = [], None
            else:
                cell.source = re.sub(r"\{cite:[tp]\}`(.+?)`", r"[\1]", cell.source)
        notebook.cells[0].source += (
            "\n\n*This notebook needs the lassobook package. The numbers in its prose are "
            "those of the "
            "published run; figures, tables and verdicts are computed when you run it.*"
        )
        del notebook.metadata["lassobook"]
        nbformat.write(notebook, self.source / "_extra" / "notebooks" / f"{name}.ipynb")

    def _rerun_links(self, name: str) -> str:
        links = [markup.link(f"notebooks/{name}.ipynb", "Download this notebook", download=True)]
        commit = self.provenance["commit"].removesuffix("+changes").replace("unknown", "HEAD")
        if self.repository:
            address = self.repository.rstrip("/").removesuffix(".git")
            path = quote(f"lab/tree/book/{name}.py?factory=Jupytext+Notebook", safe="")
            links.append(markup.link(f"{address}/blob/{commit}/book/{name}.py", "Source"))
            links.append(
                markup.link(
                    f"{BINDER}/{quote(address, safe='')}/{commit}?urlpath={path}",
                    "Run on Binder",
                )
            )
        return f'<p class="rerun-links">{" · ".join(links)}</p>'
