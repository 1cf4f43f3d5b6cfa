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
from ..execution import output
from ..execution.errors import BuildError
from ..publishing.parameters import defaults
from ..simulation import cache
from ..simulation.fingerprints import fingerprint
from . import provenance, rendering
from .chapters import Executions
from .staging import Stage

CHAPTERS_AT_ONCE = 2  # so that one's start-up and plots fill the other's gaps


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
        executions = self._executions()
        with FileLock(executions.folder / "lock"), tempfile.TemporaryDirectory() as scratch:
            due = {
                name: {"profile": self.profile, "seed": self.seed, **given.get(name, {})}
                for name in self.chapters
                if name in wanted or not executions.has(name)
            }
            executions.execute(due, at_once=min(self.jobs, CHAPTERS_AT_ONCE))
            output.install(self._render(executions, Path(scratch), pdf), self.target)

    def _script(self, name: str) -> Path:
        return self.root / "book" / f"{name}.py"

    def _wanted(self, named: tuple[str, ...]) -> list[str]:
        """The chapters among the named pages, or all if none is named."""
        names = {Path(name).stem for name in named}
        if unknown := names.difference(self.pages):
            raise BuildError(
                f"There is no chapter {', '.join(sorted(unknown))}. The chapters are: "
                f"{', '.join(self.chapters)}."
            )
        return [name for name in self.chapters if name in names or not named]

    def _given_parameters(self, chapters: list[str]) -> dict[str, dict[str, Any]]:
        """Give each parameter to the chapters that it changes. One that none has is an error."""
        usual = {name: defaults(self._script(name)) for name in chapters}
        given: dict[str, dict[str, Any]] = {name: {} for name in chapters}
        for key, value in self.parameters.items():
            having = [name for name in chapters if key in usual[name]]
            if not having:
                raise BuildError(
                    f"Unknown parameter {key}: it is in none of the chapters {', '.join(chapters)}."
                )
            for name in having:
                if usual[name][key] != value:
                    given[name][key] = value
        return given

    def _executions(self) -> Executions:
        """Each source, target, profile and seed has executions of its own."""
        key = fingerprint((str(self.root), str(self.target.absolute()), self.profile, self.seed))
        folder = cache.folder() / "executions" / key
        folder.mkdir(parents=True, exist_ok=True)
        context = Context(
            cache=str(cache.folder()),
            # A quick chapter would spend longer starting workers than using them.
            jobs=1 if self.profile == "quick" else self.jobs,
            scheduler=self.scheduler,
            url=self.url,
        )
        return Executions(self.root / "book", folder, context)

    def _render(self, executions: Executions, scratch: Path, pdf: bool) -> Path:
        """The folder to publish."""
        chapters = {name: executions.load(name) for name in self.chapters}
        runs = {name: executed.run for name, executed in chapters.items()}
        stage = Stage(
            root=self.root,
            source=scratch / "source",
            chapters=chapters,
            provenance=provenance.of_build(self.profile, self.seed, runs),
            url=self.url,
            repository=self.repository,
            web=not pdf,
        )
        stage.write(self.pages)
        print("Rendering the pages", file=sys.stderr)
        render = rendering.render_pdf if pdf else rendering.render_site
        return render(stage.source, scratch)
