"""Rerun one figure or table, and compare its numbers with a version in the archive."""

import re
import tempfile
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from pathlib import Path

from ..context import Context
from ..execution import notebooks, slicing
from ..execution.errors import BuildError
from ..execution.runner import Runner
from ..execution.status import status_line
from ..messages import listing
from ..publishing.agreement import TOLERANCE, disagreement
from ..publishing.archive import Archive, Version
from . import page_figures

KEY = re.compile(r"(?:lassobook-)?(?P<id>.+?)(?:-v(?P<number>\d+))?")
TO_REPRODUCE = "To rerun the code that made it, in a clone of the book's repository:"


def verify(cited: str, root: Path, context: Context, against: Path | None = None) -> str:
    """Say that the numbers agree, or raise an error that says how they differ.

    `cited` is an id, for its newest version, or a citation's key. With `against`, that CSV file is
    compared, and nothing is run.
    """
    archive = Archive(Path(context.archive))
    version = _cited_version(cited, archive)
    name = f"{version.record.title}, version {version.number}"
    newest = archive.versions(version.record.id)[-1]
    if against is None and version != newest:
        raise BuildError(
            f"{name} was made by other code than this, which makes version {newest.number}. "
            + _how_to_reproduce(version)
        )
    with tempfile.TemporaryDirectory() as scratch:
        found = against or _rerun(version.record.id, root, replace(context, export=scratch))
        try:
            difference = disagreement(version.csv, found)
        except ValueError as error:
            raise BuildError(f"{found} cannot be read as a CSV file: {error}") from None
    if difference:
        advice = "" if against else f"\n{_how_to_reproduce(version)}"
        raise BuildError(f"{name}: the numbers do not agree; {difference}.\n{TOLERANCE}{advice}")
    return f"{name}: the numbers agree.\n{TOLERANCE}"


def commands_to_reproduce(version: Version) -> list[str]:
    """They rerun a version with the code that made it, and then check the result."""
    exhibit, commit = version.record, version.stamp.commit
    folder = f"../lassobook-{commit[:7]}"
    csv = f"{folder}/_build/html/{exhibit.stem}.csv"
    return [
        f"git worktree add {folder} {commit}",
        f"make -C {folder} book PYTHON=python{version.python}",
        f"lassobook verify {exhibit.id}-v{version.number} --against {csv}",
    ]


def _how_to_reproduce(version: Version) -> str:
    commands = "".join(f"    {command}\n" for command in commands_to_reproduce(version))
    return f"{TO_REPRODUCE}\n\n{commands}"


def _cited_version(cited: str, archive: Archive) -> Version:
    key = KEY.fullmatch(cited)
    if not key or key["id"] not in archive.ids():
        near = get_close_matches(cited, archive.ids())
        hint = f" Did you mean {listing(near)}?" if near else ""
        raise BuildError(f"No archived figure or table is called {cited!r}.{hint}")
    versions = archive.versions(key["id"])
    if key["number"] is None:
        if cited.startswith("lassobook-"):  # until it had versions, a key was the first one's
            return versions[0]
        return versions[-1]
    if not 1 <= int(key["number"]) <= len(versions):
        raise BuildError(
            f"{key['id']} has no version {key['number']}; its newest is {len(versions)}."
        )
    return versions[int(key["number"]) - 1]


def _rerun(id: str, root: Path, context: Context) -> Path:
    """The CSV file that the present code makes."""
    exhibit = Archive(Path(context.archive)).versions(id)[-1].record
    csv = Path(context.export or "", f"{exhibit.stem}.csv")
    script = root / "book" / page_figures.FOLDER / f"{id}.py"
    if script.exists():
        with page_figures.drawn(script, partial(_rerun, root=root, context=context)) as drawing:
            csv.parent.mkdir(exist_ok=True)
            drawing.data.to_csv(csv, index=False)
        return csv
    chapter = Path(exhibit.page).stem
    notebook = notebooks.read(root / "book" / f"{chapter}.py")
    notebook.cells = slicing.cells_for(notebook, id)
    notebooks.set_parameters(notebook, chapter, {"seed": 0, "profile": "paper"})
    with status_line() as doing:
        doing(f"Running {chapter}")
        Runner(lambda name, bar: doing(f"{name}: {bar}")).execute(notebook, chapter, context)
    if not csv.exists():
        raise BuildError(f"Chapter {chapter} no longer makes {id}.")
    return csv
