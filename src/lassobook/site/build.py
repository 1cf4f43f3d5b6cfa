"""Build the book: execute the chapters, stage the pages, render them, and install the site."""

import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock

from .. import sources
from ..context import Context
from ..execution import notebooks, output
from ..execution.errors import BuildError
from ..publishing.archive import Archive
from ..simulation import cache
from ..simulation.parcels import fingerprint
from . import provenance, rendering
from .chapters import Executions
from .staging import Stage

CHAPTERS_AT_ONCE = 2  # so that one's start-up and plots fill the other's gaps
QUICK_CHAPTERS_AT_ONCE = 4
BIBLIOGRAPHY = "bibliography"
WHOLE_BOOK = (
    "The book also needs {} chapters that have not been run for this folder. For one chapter "
    "alone, use `lassobook run`."
)


@dataclass
class Build:
    """One build of the book; the fields are the options of ``lassobook build``."""

    target: Path
    profile: str = "paper"
    seed: int = 0
    jobs: int = 1
    scheduler: str | None = None
    url: str | None = None
    repository: str | None = None
    parameters: dict[str, Any] = field(default_factory=dict)
    root: Path = field(default_factory=sources.root)

    def __post_init__(self) -> None:
        toc = yaml.safe_load((self.root / "_toc.yml").read_text("utf-8"))
        self.pages = [toc["root"]]
        for part in toc["parts"]:
            self.pages += [entry["file"] for entry in part["chapters"]]
        self.chapters = [name for name in self.pages if self._script(name).exists()]

    def run(self, named: tuple[str, ...] = (), pdf: bool = False) -> None:
        """Execute the named chapters (by default all) and any that never ran; then publish."""
        wanted = self._wanted(named)
        if pdf:
            rendering.check_latex()
        output.check(self.target, [rendering.PDF] if pdf else [f"{p}.html" for p in self.pages])
        given = self._given_parameters(wanted)
        executions = self._executions(self._kept_folder(), self.url)
        with FileLock(executions.folder / "lock"), tempfile.TemporaryDirectory() as scratch:
            due = {
                name: {"profile": self.profile, "seed": self.seed, **given.get(name, {})}
                for name in self.chapters
                if name in wanted or not executions.has(name)
            }
            if named and len(due) > len(wanted):
                print(WHOLE_BOOK.format(len(due) - len(wanted)), file=sys.stderr)
            executions.execute(due, at_once=self._chapters_at_once())
            output.install(self._render(executions, self.pages, Path(scratch), pdf), self.target)

    def run_alone(self, chapter: str) -> Path:
        """Execute one chapter, and publish its page and its files. Returns the page."""
        name = Path(chapter).stem
        if name not in self.chapters:
            raise self._no_such({name})
        pages = [name, BIBLIOGRAPHY] if BIBLIOGRAPHY in self.pages else [name]
        output.check(self.target, [f"{page}.html" for page in pages])
        self._refuse_to_remove_others(pages)
        with tempfile.TemporaryDirectory() as scratch:
            # The page at the book's address has other numbers, so citations must not lead there.
            executions = self._executions(Path(scratch), url=None)
            parameters = {"profile": self.profile, "seed": self.seed, **self.parameters}
            executions.execute({name: parameters}, at_once=1)
            output.install(self._render(executions, pages, Path(scratch)), self.target)
        return self.target / f"{name}.html"

    def _refuse_to_remove_others(self, pages: list[str]) -> None:
        """Installing a chapter would remove a book, a report or another chapter from the folder."""
        others = {name for name in output.written_before(self.target) if name.endswith(".html")}
        others = {Path(name).stem for name in others} & {*self.chapters, "report"} - set(pages)
        if others:
            raise BuildError(
                f"{self.target} holds {min(others)}.html, which this run would remove. "
                "Choose another --output."
            )

    def _chapters_at_once(self) -> int:
        """A quick chapter has no workers, and some wait for a design that another is making."""
        if self.profile == "quick" and self.jobs > 1:
            return min(self.jobs + 1, QUICK_CHAPTERS_AT_ONCE)
        return min(self.jobs, CHAPTERS_AT_ONCE)

    def _script(self, name: str) -> Path:
        return self.root / "book" / f"{name}.py"

    def _wanted(self, named: tuple[str, ...]) -> list[str]:
        """The chapters among the named pages, or all if none is named."""
        names = {Path(name).stem for name in named}
        if unknown := names.difference(self.pages):
            raise self._no_such(unknown)
        return [name for name in self.chapters if name in names or not named]

    def _no_such(self, names: set[str]) -> BuildError:
        return BuildError(
            f"There is no chapter {', '.join(sorted(names))}. The chapters are: "
            f"{', '.join(self.chapters)}."
        )

    def _given_parameters(self, chapters: list[str]) -> dict[str, dict[str, Any]]:
        """Give each parameter to the chapters that have it. One that none has is an error."""
        if not self.parameters:
            return {}
        known = {
            name: notebooks.parameter_names(notebooks.read(self._script(name))) for name in chapters
        }
        for key in self.parameters:
            if not any(key in names for names in known.values()):
                raise BuildError(
                    f"Unknown parameter {key}: it is in none of the chapters {', '.join(chapters)}."
                )
        return {
            chapter: {key: value for key, value in self.parameters.items() if key in names}
            for chapter, names in known.items()
        }

    def _kept_folder(self) -> Path:
        """Each source, target, profile and seed has executions of its own."""
        key = fingerprint((str(self.root), str(self.target.absolute()), self.profile, self.seed))
        return cache.folder("executions", key)

    def _executions(self, folder: Path, url: str | None) -> Executions:
        context = Context(
            cache=str(cache.folder()),
            # A quick chapter would spend longer starting workers than using them.
            jobs=1 if self.profile == "quick" else self.jobs,
            scheduler=self.scheduler,
            url=url,
            archive=str(self.root / "data/archive"),
        )
        return Executions(self.root / "book", folder, context)

    def _render(
        self, executions: Executions, pages: list[str], scratch: Path, pdf: bool = False
    ) -> Path:
        """The folder to publish."""
        chapters = {name: executions.load(name) for name in self.chapters if name in pages}
        runs = {name: executed.run for name, executed in chapters.items()}
        stage = Stage(
            root=self.root,
            source=scratch / "source",
            pages=pages,
            chapters=chapters,
            provenance=provenance.of_build(self.profile, self.seed, runs),
            url=self.url,
            context=executions.context,
            archive=Archive(Path(executions.context.archive)) if pages == self.pages else None,
            repository=self.repository,
            web=not pdf,
        )
        stage.write()
        if pages != self.pages:
            first, *others = pages
            contents: dict[str, Any] = {"format": "jb-book", "root": first}
            if others:
                contents["chapters"] = [{"file": page} for page in others]
            (stage.source / "_toc.yml").write_text(yaml.safe_dump(contents))
        print("Rendering the pages", file=sys.stderr)
        render = rendering.render_pdf if pdf else rendering.render_site
        return render(stage.source, scratch)
