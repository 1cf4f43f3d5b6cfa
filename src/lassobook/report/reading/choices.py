"""What the user says about a table, and what the user has still to decide."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from .limits import TableError
from .names import find, find_all
from .numerals import Mark

MOST_LISTED = 20  # open questions, in one message


@dataclass(frozen=True)
class Choices:
    """The options that say how a table is read. The command's reference describes each."""

    response: str
    exclude: Sequence[str] = ()
    categorical: Sequence[str] = ()
    keep: Sequence[str] = ()
    groups: str | None = None
    missing: Sequence[str] = ()
    decimal: Mark | None = None
    drop_missing: bool = False

    def among(self, names: list[str]) -> Self:
        """The same, with each column named as the file names it."""
        found = replace(
            self,
            response=find(self.response, names, "--response"),
            exclude=find_all(self.exclude, names, "--exclude"),
            categorical=find_all(self.categorical, names, "--categorical"),
            keep=find_all(self.keep, names, "--keep"),
            groups=None if self.groups is None else find(self.groups, names, "--groups"),
        )
        if found.response in [*found.exclude, *found.categorical, *found.keep, found.groups]:
            raise TableError(
                f"{found.response!r} is the response, so it cannot also be passed to --exclude, "
                "--categorical, --keep or --groups."
            )
        if both := [name for name in found.keep if name in found.exclude]:
            raise TableError(f"{both[0]!r} is passed to both --keep and --exclude.")
        if self.decimal not in (None, "point", "comma"):
            raise TableError(f"--decimal must be point or comma, not {self.decimal!r}.")
        return found


@dataclass
class Questions:
    """What stops the run, gathered so that one message can settle it all.

    Whoever asks a question goes on as if its suggested answer had been given.
    """

    asked: list[str] = field(default_factory=list)
    suggested: dict[str, list[str]] = field(default_factory=dict)
    needs_editing: bool = False

    def ask(self, question: str, option: str | None, values: Sequence[str] = ()) -> None:
        """Without an `option`, only a change to the file can settle it."""
        self.asked.append(question)
        if option:
            self.suggest(option, values)
        else:
            self.needs_editing = True

    def suggest(self, option: str, values: Sequence[str] = ()) -> None:
        self.suggested[option] = list(dict.fromkeys([*self.suggested.get(option, ()), *values]))

    def settle(self) -> None:
        """Raise an error if anything was asked."""
        if not self.asked:
            return
        lines = [f"- {question}" for question in self.asked[:MOST_LISTED]]
        if len(self.asked) > MOST_LISTED:
            lines.append(f"- And {len(self.asked) - MOST_LISTED:,} more.")
        if self.suggested:
            first = "Correct the file, and add" if self.needs_editing else "One way on is to add"
            lines.append(f"{first}: {as_arguments(self.suggested)}")
        raise TableError("\n".join(["The table needs a decision.", *lines]))


def as_arguments(options: dict[str, list[str]]) -> str:
    """Options and their values, quoted for a shell."""
    words = []
    for option, values in options.items():
        can_join = option != "--missing" and not any("," in value for value in values)
        if not values:
            words.append(option)
        for value in [",".join(values)] if can_join and values else values:
            words += [f"{option}={value}"] if value.startswith("-") else [option, value]
    return shlex.join(words)
