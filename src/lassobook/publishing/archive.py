"""Every published version of every figure and table. A version is added, and never changed."""

import json
import shutil
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Literal

from .agreement import disagreement
from .records import Exhibit, FigureRecord, Stamp, TableRecord

RECORD = "record.json"
FORMAT = 1


@dataclass(frozen=True)
class Version:
    """One version of a figure or table, whose files are in `folder`.

    Attributes
    ----------
    exhibit : dict
        Its kind, id, page, caption and original; and a figure's alt text.
    python : str
        The version that made it.
    change : str or None
        What sets it apart from the version before.
    """

    number: int
    folder: Path
    exhibit: dict[str, str]
    stamp: Stamp
    python: str
    change: Literal["numbers", "drawing"] | None

    @property
    def csv(self) -> Path:
        """Its numbers."""
        return self.folder / f"{self.exhibit['id']}.csv"

    @property
    def record(self) -> Exhibit:
        """As the book would describe it, but without a table's rows."""
        described = self.exhibit
        kind = FigureRecord if described["kind"] == "figure" else TableRecord
        return kind(
            described["id"],
            described["page"],
            self.stamp,
            described["caption"],
            described["original"],
            [],
            described.get("alt", ""),
            version=self.number,
        )

    def difference(self, caption: str, csv: Path) -> str | None:
        """Why a figure with this caption and these numbers is not this version."""
        reworded = "the caption has changed" if caption != self.exhibit["caption"] else None
        return disagreement(self.csv, csv) or reworded

    def since(self, versions: list[Version]) -> str:
        """What has changed between it and the newest of its `versions`."""
        later = versions[self.number :]
        if any(version.change == "numbers" for version in later):
            return "its numbers have changed since"
        return "only its drawing or caption has changed since" if later else "current"


class Archive:
    """The versions in a folder, each at ID/vN."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def ids(self) -> list[str]:
        """Of everything that has a version."""
        return sorted({path.parts[-3] for path in self.folder.glob(f"*/v*/{RECORD}")})

    def versions(self, id: str) -> list[Version]:
        """From the first to the newest."""
        found = [_read(path.parent) for path in (self.folder / id).glob(f"v*/{RECORD}")]
        return sorted(found, key=lambda version: version.number)

    def identified[E: Exhibit](self, exhibit: E, csv: Path) -> E:
        """With the number and the stamp of its newest version, if that is what it is."""
        for newest in self.versions(exhibit.id)[-1:]:
            is_same_setting = exhibit.stamp.seed == newest.stamp.seed and not exhibit.stamp.changed
            if is_same_setting and not newest.difference(exhibit.caption, csv):
                return replace(exhibit, version=newest.number, stamp=newest.stamp)
        return exhibit

    def add(self, exhibit: dict[str, str], stamp: Stamp, python: str, files: list[Path]) -> Version:
        """Add the next version. `files` start with the CSV."""
        earlier = self.versions(exhibit["id"])
        change = None
        if earlier:
            change = "numbers" if disagreement(earlier[-1].csv, files[0]) else "drawing"
        folder = self.folder / exhibit["id"] / f"v{len(earlier) + 1}"
        folder.mkdir(parents=True, exist_ok=True)
        for file in files:
            shutil.copy(file, folder)
        record = {"format": FORMAT, "exhibit": exhibit, "stamp": asdict(stamp)}
        text = json.dumps(record | {"python": python, "change": change}, indent=1)
        partial = folder / f"{RECORD}.part"  # a version exists only once its record does
        partial.write_text(f"{text}\n")
        partial.rename(folder / RECORD)
        return _read(folder)


def _read(folder: Path) -> Version:
    record = json.loads((folder / RECORD).read_text())
    return Version(
        number=int(folder.name.removeprefix("v")),
        folder=folder,
        exhibit=record["exhibit"],
        stamp=Stamp(**record["stamp"]),
        python=record["python"],
        change=record["change"],
    )
