"""Failures that a command reports in a line or two, without a traceback."""


class BuildError(Exception):
    """The book or the report could not be made."""


class CellError(BuildError):
    """A cell of a notebook raised an exception, of this `kind` and with this `message`."""

    def __init__(self, chapter: str, line: str, kind: str, message: str) -> None:
        super().__init__(f"Chapter {chapter} failed in the cell `{line}`: {kind}: {message}")
        self.kind = kind
        self.message = message
