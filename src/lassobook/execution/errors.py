"""Failures that a command reports in a line or two, without a traceback."""


class BuildError(Exception):
    """The book or the report could not be made."""
