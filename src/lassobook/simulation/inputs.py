"""The user's files that a computation opens, so that the cache can tell when they change."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from .parcels import INSTALLED

Inputs = dict[str, tuple[int, int] | None]  # by path: the size and the time of the last change
NOT_DATA = (*INSTALLED, "/proc/", "/sys/", "/dev/")
COMPILED = (".pyc", ".nbi", ".nbc")
_watching: dict[int, Inputs] = {}


@contextmanager
def watch() -> Iterator[Inputs]:
    """Collect the files that Python opens for reading meanwhile, each as it was when opened."""
    _install_hook()
    inputs: Inputs = {}
    _watching[id(inputs)] = inputs
    try:
        yield inputs
    finally:
        del _watching[id(inputs)]


def unchanged(inputs: Inputs) -> bool:
    """Whether every file is still as it was."""
    return all(_state(path) == state for path, state in inputs.items())


@cache
def _install_hook() -> None:
    sys.addaudithook(_note_open)


def _note_open(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or not _watching:
        return
    file, _, flags = arguments
    if isinstance(file, int) or flags & (os.O_WRONLY | os.O_CREAT):
        return
    path = os.path.abspath(os.fsdecode(file))
    if not (path.startswith(NOT_DATA) or path.endswith(COMPILED) or os.path.isdir(path)):
        for inputs in list(_watching.values()):
            inputs.setdefault(path, _state(path))


def _state(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
