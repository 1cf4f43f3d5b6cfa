"""The user's files and folders that a computation reads, so the cache can tell if they change."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from .parcels import INSTALLED

Inputs = dict[str, Any]  # by path: a file's size and time of last change, or a folder's names
HERE = "."  # stands for the working directory, from which any other path may have been made
# Python's own archive is on sys.path, and is tried whenever a package's metadata is looked up.
ARCHIVES = [path for path in sys.path if path.startswith(sys.base_prefix) and path.endswith(".zip")]
NOT_DATA = (*INSTALLED, *ARCHIVES, "/proc/", "/sys/", "/dev/")
COMPILED = (".pyc", ".nbi", ".nbc")
_watching: dict[int, Inputs] = {}


@contextmanager
def watch() -> Iterator[Inputs]:
    """Collect what Python opens for reading or lists meanwhile, each as it was at the time."""
    _install_hook()
    inputs: Inputs = {}
    _watching[id(inputs)] = inputs
    try:
        yield inputs
    finally:
        del _watching[id(inputs)]


def unchanged(inputs: Inputs) -> bool:
    """Whether each is still as it was."""
    return all(_state(path) == state for path, state in inputs.items())


@cache
def _install_hook() -> None:
    sys.addaudithook(_notice)


def _notice(event: str, arguments: tuple[Any, ...]) -> None:
    if not _watching or event not in ("open", "os.listdir", "os.scandir"):
        return
    file = arguments[0] or HERE
    is_written = event == "open" and arguments[2] & (os.O_WRONLY | os.O_CREAT)
    caller = sys._getframe(1).f_globals.get("__name__", "")
    if isinstance(file, int) or is_written or caller == __name__ or "importlib" in caller:
        return
    path = os.path.abspath(os.fsdecode(file))
    if not (os.path.join(path, "").startswith(NOT_DATA) or path.endswith(COMPILED)):
        for inputs in list(_watching.values()):
            if path not in inputs:
                inputs |= {path: _state(path), HERE: _state(HERE)}


def _state(path: str) -> Any:
    if path == HERE:
        return os.getcwd()
    try:
        if os.path.isdir(path):
            return sorted(os.listdir(path))
        status = os.stat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
