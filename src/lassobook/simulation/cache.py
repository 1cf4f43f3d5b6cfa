"""A disposable disk cache, keyed by everything that a result depends on."""

import hashlib
import os
import pickle
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock

from .. import sources
from ..context import Context
from ..fitting.threads import one_blas_thread
from .fingerprints import fingerprint

T = TypeVar("T")
NUMERICAL_LAYERS = ("solvers", "fitting", "inference", "simulation")
NUMERICAL_PACKAGES = ("numpy", "scipy", "numba", "scikit-learn")


def folder() -> Path:
    """LASSOBOOK_CACHE, or the user's cache folder."""
    return Path(Context.current().cache)


@cache
def library_digest() -> str:
    """A digest of the numerical source, the bundled data and the numerical packages' versions."""
    files = [sources.data("ames.csv")]
    for layer in NUMERICAL_LAYERS:
        files += sorted((sources.PACKAGE / layer).rglob("*.py"))
    files += sorted(sources.data("photographs").glob("*.png"))
    files += sorted(sources.data("designs").glob("*.gz"))
    versions = [sys.version, *map(version, NUMERICAL_PACKAGES)]
    digest = hashlib.sha256(str(versions).encode())
    for path in files:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def entry(*parts: Any) -> Path:
    """The cache folder for a computation."""
    path = folder() / "results" / fingerprint([library_digest(), *map(fingerprint, parts)])
    path.mkdir(parents=True, exist_ok=True)
    return path


def lock(*parts: Any) -> FileLock:
    """A lock, across processes, on a computation."""
    return FileLock(entry(*parts) / "lock")


def load(path: Path) -> Any:
    """A stored result, or None if it is missing or damaged."""
    try:
        return pickle.loads(path.read_bytes())
    except (FileNotFoundError, EOFError, pickle.UnpicklingError):
        return None


def store(path: Path, value: Any) -> None:
    """Write a result whole or not at all."""
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
        pickle.dump(value, file, protocol=5)
    os.replace(file.name, path)


def remember(function: Callable[..., T], *arguments: Any) -> T:
    """Call a function on one BLAS thread, or load what it returned before."""
    path = entry(function, *arguments) / "result"
    with FileLock(path.with_name("lock")):
        if (result := load(path)) is None:
            with one_blas_thread():
                result = function(*arguments)
            store(path, result)
    return result
