"""Add a built site's figures and tables to the archive, and find those that are not in it."""

import json
import re
from pathlib import Path
from typing import Any

from ..execution.errors import BuildError
from ..publishing.archive import Archive, Version
from ..publishing.records import Stamp

DESCRIPTION = ("kind", "id", "page", "caption", "original", "alt")


def add(site: Path, archive: Archive) -> list[Version]:
    """Add a version of each figure and table that differs from its newest; return those."""
    provenance = _read(site, "provenance.json")
    due = [entry for entry in _read(site, "figures.json") if _difference(entry, site, archive)]
    for entry in due:
        _check_citable(entry, site)
    python = ".".join(provenance["machine"]["python"].split(".")[:2])
    added = []
    for entry in due:
        description = {key: entry[key] for key in DESCRIPTION if key in entry}
        files = [site / entry["files"][kind] for kind in ("csv", "svg") if kind in entry["files"]]
        added.append(archive.add(description, Stamp(**entry["stamp"]), python, files))
    return added


def unarchived(site: Path, archive: Archive) -> str | None:
    """Which of a site's figures and tables are not their newest versions, and what to do."""
    entries = _read(site, "figures.json")
    found = [f"- {e['id']}: {why}" for e in entries if (why := _difference(e, site, archive))]
    if not found:
        return None
    return "\n".join(
        [
            "These differ from their newest archived versions:",
            *found,
            "If that is not meant, find the cause. If it is, commit the change, run `make book` "
            "and `lassobook archive _build/html`, and commit data/archive. The next build cites "
            "the new versions.",
        ]
    )


def _read(site: Path, name: str) -> Any:
    try:
        content = json.loads((site / name).read_text())
    except FileNotFoundError, ValueError:
        raise BuildError(f"{site} is not a built book: it has no readable {name}.") from None
    if name == "figures.json" and not all("files" in entry for entry in content):
        raise BuildError(f"{site} was built by an earlier release; build it again.")
    return content


def _difference(entry: dict[str, Any], site: Path, archive: Archive) -> str | None:
    if "csv" not in entry["files"]:
        return "it has no CSV file"
    versions = archive.versions(entry["id"])
    if not versions:
        return "it has none"
    return versions[-1].difference(entry["caption"], site / entry["files"]["csv"])


def _check_citable(entry: dict[str, Any], site: Path) -> None:
    stamp = Stamp(**entry["stamp"])
    if "csv" not in entry["files"]:
        raise BuildError(f"{entry['id']} has no CSV file; pass its table as data.")
    if stamp.seed or stamp.changed:
        raise BuildError(f"{site} is not a build at the papers' settings with seed 0.")
    if not re.fullmatch("[0-9a-f]{40}", stamp.commit):
        raise BuildError(
            f"{entry['id']} was made at the commit {stamp.commit!r}, which no one could check out. "
            "Commit your changes, and build again."
        )
