"""Build the book: execute the chapters, stage the pages, run Jupyter Book, install the site."""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, as_completed, wait
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat
import yaml
from filelock import FileLock
from tqdm import tqdm

from .. import __version__, sources
from ..simulation import cache
from . import notebooks, output, reference
from .notebooks import BuildError
from .parameters import defaults
from .staging import Stage

TEX_PACKAGES = (
    "latexmk texlive-xetex texlive-latex-extra texlive-fonts-recommended fonts-freefont-otf"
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
        self.pages = [
            toc["root"],
            *(entry["file"] for part in toc["parts"] for entry in part["chapters"]),
        ]
        self.chapters = [name for name in self.pages if self._source(name).exists()]
        key = cache.fingerprint(
            (str(self.root), str(self.target.absolute()), self.profile, self.seed)
        )
        self.executions = cache.folder() / "executions" / key

    def run(self, named: tuple[str, ...] = (), pdf: bool = False) -> None:
        """Execute the named chapters (by default all) and any that never ran; then publish."""
        named = tuple(Path(name).stem for name in named)
        if unknown := set(named) - set(self.pages):
            raise BuildError(
                f"There is no chapter {', '.join(sorted(unknown))}. The chapters are: "
                f"{', '.join(self.chapters)}."
            )
        if pdf and not (shutil.which("xelatex") and shutil.which("latexmk")):
            raise BuildError(
                "The PDF needs XeLaTeX and latexmk. On Debian or Ubuntu: apt-get install "
                f"{TEX_PACKAGES}"
            )
        output.check(
            self.target, ["lassobook.pdf"] if pdf else [f"{name}.html" for name in self.pages]
        )
        given = self._parameters([name for name in self.chapters if name in named or not named])
        self.executions.mkdir(parents=True, exist_ok=True)
        with FileLock(self.executions / "lock"), tempfile.TemporaryDirectory() as scratch:
            due = [
                name
                for name in self.chapters
                if name in given or not (self.executions / name).exists()
            ]
            self._execute_all({name: given.get(name, {}) for name in due})
            stage = Stage(
                self.root,
                Path(scratch, "source"),
                self._provenance(),
                self.url,
                self.repository,
                web=not pdf,
            )
            stage.write(self.pages, {name: self.executions / name for name in self.chapters})
            output.install(self._render(Path(scratch), pdf), self.target)

    def _source(self, name: str) -> Path:
        return self.root / "book" / f"{name}.py"

    def _parameters(self, chapters: list[str]) -> dict[str, dict[str, Any]]:
        """Give each parameter to the chapters that have it. One that none has is an error."""
        known = {name: defaults(self._source(name)) for name in chapters}
        for key in self.parameters:
            if not any(key in names for names in known.values()):
                raise BuildError(
                    f"Unknown parameter {key}: it is in none of the chapters {', '.join(chapters)}."
                )
        return {
            name: {k: v for k, v in self.parameters.items() if known[name].get(k, v) != v}
            for name in chapters
        }

    def _execute_all(self, work: dict[str, dict[str, Any]]) -> None:
        """Run two chapters at a time, so that one's start-up and plots fill the other's gaps."""
        running: list[subprocess.Popen[str]] = []
        with tqdm(
            total=len(work),
            desc="Chapters",
            bar_format="{l_bar}{bar:12}| {n}/{total} [{elapsed}]{postfix}",
        ) as bar:
            pool = ThreadPoolExecutor(min(self.jobs, 2))
            futures = [pool.submit(self._execute, *item, bar, running) for item in work.items()]
            try:
                for future in as_completed(futures):
                    bar.set_postfix_str(f"{future.result()} done", refresh=False)
                    bar.update()
            finally:
                pool.shutdown(wait=False, cancel_futures=True)
                while unfinished := [future for future in futures if future.running()]:
                    for process in running:
                        process.terminate()  # papermill then stops its kernel and the workers
                    wait(unfinished, timeout=5)

    def _execute(
        self, name: str, parameters: dict[str, Any], bar: Any, running: list[subprocess.Popen[str]]
    ) -> str:
        started, notebook = time.monotonic(), notebooks.read(self._source(name))
        parameters = {"profile": self.profile, "seed": self.seed, **parameters}
        notebooks.set_parameters(notebook, name, parameters)
        fresh = self.executions / f"{name}.running"
        shutil.rmtree(fresh, ignore_errors=True)
        fresh.mkdir()
        environment = {
            "LASSOBOOK_SCRIPT": str(self._source(name)),
            "LASSOBOOK_EXPORT": str(fresh), "LASSOBOOK_CACHE": str(cache.folder()),
            # A quick chapter would spend longer starting workers than using them.
            "LASSOBOOK_JOBS": str(1 if self.profile == "quick" else self.jobs),
            "LASSOBOOK_SCHEDULER": self.scheduler or "", "LASSOBOOK_URL": self.url or "",
            "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1", "OMP_NUM_THREADS": "1",
        }  # fmt: skip
        notebook = notebooks.execute(
            notebook,
            name,
            Path.cwd(),
            environment,
            lambda text: bar.set_postfix_str(f"{name}: {text}"),
            running,
        )
        for warning in (
            o.text
            for cell in notebook.cells
            for o in cell.get("outputs", ())
            if o.get("name") == "stderr"
        ):
            bar.write(f"Chapter {name} warns: {warning.strip()}", sys.stderr)
        seconds = round(time.monotonic() - started, 1)
        notebook.metadata["lassobook"] = {
            "seconds": seconds,
            "parameters": parameters,
            "commit": sources.commit(),
        }
        nbformat.write(notebook, fresh / "chapter.ipynb")
        shutil.rmtree(self.executions / name, ignore_errors=True)
        fresh.rename(self.executions / name)
        return name

    def _provenance(self) -> dict[str, Any]:
        runs = {
            name: nbformat.read(self.executions / name / "chapter.ipynb", 4).metadata.lassobook
            for name in self.chapters
        }
        return {
            "version": __version__,
            "commit": sources.commit(),
            "profile": self.profile,
            "seed": self.seed,
            "packages": reference.package_versions(),
            "machine": reference.machine(),
            "seconds": {name: run["seconds"] for name, run in runs.items()},
            "chapters": {
                name: {"commit": run["commit"], "parameters": run["parameters"]}
                for name, run in runs.items()
            },
        }

    def _render(self, scratch: Path, pdf: bool) -> Path:
        """Run Jupyter Book with warnings as errors, and return the folder to publish."""
        source = scratch / "source"
        for name in ("_config.yml", "_toc.yml"):
            shutil.copy(self.root / name, source)
        command = [
            *notebooks.python("jupyter_book.cli.main", "main"),
            "build",
            str(source),
        ]
        command += [
            "--path-output",
            str(scratch),
            "-W",
            "-n",
            "--keep-going",
            "-q",
            "--builder",
            "latex" if pdf else "html",
        ]
        print("Rendering the pages", file=sys.stderr)
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if done.returncode:
            log = re.sub(r"\x1b\[[\d;]*m", "", done.stderr).replace(f"{source}/", "")
            problems = [
                line for line in log.splitlines() if re.search("WARNING|ERROR|CRITICAL", line)
            ]
            raise BuildError(
                "The pages did not build:\n" + "\n".join(problems or log.splitlines()[-12:])
            )
        if not pdf:
            return scratch / "_build" / "html"
        latex, result = scratch / "_build" / "latex", scratch / "pdf"
        command = [
            "latexmk",
            "-xelatex",
            "-interaction=nonstopmode",
            "-halt-on-error",
            "lassobook.tex",
        ]
        done = subprocess.run(command, cwd=latex, capture_output=True, text=True, errors="replace")
        if done.returncode:
            problems = [line for line in done.stdout.splitlines() if line.startswith(("!", "l."))]
            raise BuildError("\n".join([f"LaTeX failed. It needs: {TEX_PACKAGES}", *problems]))
        result.mkdir()
        shutil.move(latex / "lassobook.pdf", result)
        return result
