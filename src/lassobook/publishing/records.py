"""What a running chapter hands to the build, as metadata on its cells' outputs."""

import hashlib
import re
from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar

from .claims import Value

OUTPUT = "lassobook-output"  # outside a build, the folder for a chapter's files
KEY = "lassobook"  # in an output's metadata
ROLE = "lassobook_role"  # there too, for text; its value is one of the next three
PROSE = "prose"
ANSWER = "answer"  # prose that the site moves to the top of the page
ASIDE = "aside"  # what the site leaves out, because it has its own form of it


@dataclass(frozen=True)
class Stamp:
    """What fixes a result's numbers. `changed` has the parameters that are not the usual ones."""

    version: str
    commit: str
    seed: int
    year: int
    changed: dict[str, str]


@dataclass(frozen=True)
class Record:
    """Something that can be cited: its permanent id, and the page that it is on."""

    kind: ClassVar[str]
    id: str
    page: str
    stamp: Stamp

    @property
    def anchor(self) -> str:
        """Where it is on its page."""
        return self.id.lower()

    @property
    def title(self) -> str:
        """For example, "Figure fk-fig1"."""
        return f"{self.kind.capitalize()} {self.id}"

    def as_metadata(self) -> dict[str, Any]:
        """The form that `from_metadata` reads."""
        return {KEY: {"kind": self.kind, **asdict(self)}}


@dataclass(frozen=True)
class Exhibit(Record):
    """A figure or a table. `original` names its counterpart in a paper.

    If it is a `version` in the archive, its stamp is that version's.
    """

    caption: str
    original: str | None
    formats: list[str]
    version: int | None = field(default=None, kw_only=True)

    @property
    def stem(self) -> str:
        """The path of its files in the site, less their suffixes."""
        return f"{self.kind}s/{self.id}"


@dataclass(frozen=True)
class FigureRecord(Exhibit):
    """A figure, with the text that describes it to a reader who cannot see it."""

    kind = "figure"
    alt: str
    explorer: dict[str, Any] | None = None  # an Explorer's fields, if the reader picks the view


@dataclass(frozen=True)
class TableRecord(Exhibit):
    """A table, with its rows as Markdown."""

    kind = "table"
    body: str


@dataclass(frozen=True)
class Assertion:
    """What gets one verdict: a lettered part, such as FK1a, or a claim that has no parts."""

    id: str
    statement: str
    verdict: str

    @property
    def anchor(self) -> str:
        """Where it is on its page."""
        return self.id.lower()


@dataclass(frozen=True)
class ClaimRecord(Record):
    """A claim and its evidence.

    The build adds the differing verdicts of other seeds: `fragile` has the claim's, by seed, and
    `fragile_parts` has its parts', by id and then by seed.
    """

    kind = "claim"
    statement: str
    rule: str
    data: str
    verdict: str
    values: list[Value]
    parts: list[Assertion] = field(default_factory=list)
    fragile: dict[str, str] = field(default_factory=dict)
    fragile_parts: dict[str, dict[str, str]] = field(default_factory=dict)

    @property
    def assertions(self) -> list[Assertion]:
        """Its parts, or itself if it has none."""
        return self.parts or [Assertion(self.id, self.statement, self.verdict)]

    def values_of(self, assertion: Assertion) -> list[Value]:
        """The evidence for one of its assertions."""
        return [value for value in self.values if value.part in (None, assertion.id)]

    def other_verdicts(self, assertion: Assertion) -> dict[str, str]:
        """The seeds that gave one of its assertions another verdict, with those verdicts."""
        return self.fragile_parts.get(assertion.id, {}) if self.parts else self.fragile

    @property
    def title(self) -> str:
        """For example, "FK1"."""
        return self.id

    @property
    def prefix(self) -> str:
        """For example, "FK", which names its paper."""
        return self.id.rstrip("0123456789")


def folder_name(setting: dict[str, Any]) -> str:
    """A short, portable name that differs for each setting, such as "seed=0,rho=0.5"."""
    name = ",".join(f"{key}={value}" for key, value in setting.items())
    plain = re.sub(r"[^\w=,.-]+", "_", name)[:60]
    return name if plain == name else f"{plain}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def from_metadata(metadata: dict[str, Any]) -> Record:
    """The record in an output's metadata."""
    fields = dict(metadata[KEY])
    kind = fields.pop("kind")
    fields["stamp"] = Stamp(**fields["stamp"])
    if kind == "claim":
        fields["values"] = [Value(**value) for value in fields["values"]]
        fields["parts"] = [Assertion(**part) for part in fields.get("parts", [])]
    classes = {"figure": FigureRecord, "table": TableRecord, "claim": ClaimRecord}
    return classes[kind](**fields)
