"""A disposable disk cache, keyed by everything that a result depends on."""

import hashlib
import os
import pickle
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from filelock import FileLock

from .. import sources
from ..context import Context
from ..fitting.threads import one_blas_thread
from ..messages import warn
from . import inputs
from .parcels import INSTALLED, fingerprint, pack

NUMERICAL_LAYERS = ("solvers", "fitting", "inference", "simulation")
NUMERICAL_PACKAGES = ("numpy", "scipy", "numba", "scikit-learn")
LOCK = "lock"
INPUTS = "inputs"
DIGEST_BYTES = hashlib.sha256().digest_size


def folder(*parts: str) -> Path:
    """LASSOBOOK_CACHE, or the user's cache folder; or a folder inside it. It is made if need be."""
    path = Path(Context.current().cache, *parts)
    with _blaming_the_cache():
        path.mkdir(parents=True, exist_ok=True)
    return path


@contextmanager
def _blaming_the_cache() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OSError(
            f"The cache in {Context.current().cache} cannot be written: {error.strerror}. Set "
            "LASSOBOOK_CACHE to another folder."
        ) from None


@cache
def library_digest() -> str:
    """A digest of the numerical source, the bundled data and the numerical packages' versions."""
    files = [sources.data("ames.csv")]
    for layer in NUMERICAL_LAYERS:
        files += sorted((sources.PACKAGE / layer).rglob("*.py"))
    files += sorted(sources.data("photographs").glob("*.png"))
    files += sorted(sources.data("designs").glob("*.gz"))
    versions = [sys.version_info[:2], *map(version, NUMERICAL_PACKAGES)]
    digest = hashlib.sha256(str(versions).encode())
    for path in files:
        digest.update(path.read_bytes())
    return digest.hexdigest()


@cache
def installed_packages() -> list[str]:
    """The name and version of every package, since a replicate may call any of them."""
    return sorted({path.name for place in INSTALLED for path in Path(place).glob("*.*-info")})


def keys_of(parts: list[Any]) -> list[str] | None:
    """The fingerprint of each part; or None, with a warning, if one cannot be packed whole."""
    try:
        return [fingerprint(part) for part in parts]
    except Exception as error:  # an object may refuse to be pickled with any exception
        warn(f"This computation runs on one core and is not cached, because: {error}.")
        return None


class Entry:
    """The stored results of one computation. Get one from `entry`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.inputs = self.load(INPUTS)
        if self.inputs is None or not inputs.unchanged(self.inputs):
            for file in set(path.iterdir()) - {path / LOCK}:
                file.unlink()
            self.inputs = {}
            self._write(INPUTS, self.inputs)

    def load(self, name: str) -> Any:
        """A stored result, or None if it is missing or any byte of it has changed."""
        try:
            stored = memoryview((self.path / name).read_bytes())
        except FileNotFoundError:
            return None
        digest, content = stored[:DIGEST_BYTES], stored[DIGEST_BYTES:]
        return pickle.loads(content) if digest == self._digest(name, content) else None

    def store(self, name: str, value: Any, read: inputs.Inputs) -> None:
        """Keep a result until one of the files that were `read` for it changes."""
        if read.keys() - self.inputs.keys():
            self.inputs = read | self.inputs
            self._write(INPUTS, self.inputs)
        self._write(name, value)

    def _write(self, name: str, value: Any) -> None:
        content = pack(value)
        with _blaming_the_cache(), tempfile.NamedTemporaryFile(dir=self.path, delete=False) as file:
            file.write(self._digest(name, content))
            file.write(content)
        os.replace(file.name, self.path / name)

    def _digest(self, name: str, content: bytes | memoryview) -> bytes:
        digest = hashlib.sha256(f"{self.path.name}/{name}".encode())
        digest.update(content)
        return digest.digest()


@contextmanager
def entry(*key: Any) -> Iterator[Entry]:
    """A computation's entry. Another process that wants the same one waits for it."""
    path = folder("results", fingerprint([library_digest(), installed_packages(), *key]))
    with FileLock(path / LOCK):
        yield Entry(path)


def remember[T](function: Callable[..., T], *arguments: Any) -> T:
    """Call a function on one BLAS thread, or load what it returned before."""
    keys = keys_of([function, *arguments])
    if keys is None:
        with one_blas_thread():
            return function(*arguments)
    with entry(keys) as stored:
        if (result := stored.load("result")) is None:
            function, arguments = pickle.loads(pack((function, arguments)))
            with inputs.watch() as read, one_blas_thread():
                result = function(*arguments)
            stored.store("result", result, read)
    return result
