"""A disposable disk cache, keyed by everything that a result depends on."""

import hashlib
import io
import os
import pickle
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar

import cloudpickle
import numpy as np
from filelock import FileLock
from platformdirs import user_cache_path

from .. import sources
from ..inference.blocks import one_blas_thread
from ..inference.design import Design

T = TypeVar("T")
INSTALLED = (
    *(sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib")),
    f"{sources.PACKAGE}{os.sep}",
)


def folder() -> Path:
    """LASSOBOOK_CACHE, or the user's cache folder."""
    return Path(os.environ.get("LASSOBOOK_CACHE") or user_cache_path("lassobook")).absolute()


@cache
def library_digest() -> str:
    """A digest of the numerical source, the bundled data and the numerical packages' versions."""
    digest = hashlib.sha256(
        str([sys.version, *map(version, ("numpy", "scipy", "numba", "scikit-learn"))]).encode()
    )
    code = [
        path
        for part in ("solvers", "inference", "simulation")
        for path in (sources.PACKAGE / part).glob("*.py")
    ]
    data = [*sources.data("photographs").glob("*.png"), *sources.data("designs").glob("*.gz")]
    for path in sorted([*code, sources.data("ames.csv"), *data]):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def _own_source(module: ModuleType | None) -> bytes | None:
    """The text of a module that the user wrote; None for an installed one."""
    file = getattr(module, "__file__", None)
    return (
        Path(file).read_bytes()
        if file and not file.startswith(INSTALLED) and Path(file).is_file()
        else None
    )


def _names(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(_names(c) for c in code.co_consts if isinstance(c, CodeType)))


class _Fingerprinter(cloudpickle.Pickler):
    """Pickles what a function does, and the globals that it reads, but not where it was typed."""

    def persistent_id(self, value: Any) -> str | None:
        if isinstance(value, Design):
            return fingerprint((value.values.T, list(value.names)))
        if type(value) in (np.ndarray, np.memmap) and not value.dtype.hasobject:
            return f"{value.dtype}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
        if isinstance(value, (set, frozenset)):
            return str(sorted(map(fingerprint, value)))
        return None

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            shape = (
                value.co_argcount,
                value.co_kwonlyargcount,
                value.co_varnames,
                value.co_exceptiontable,
            )
            return tuple, ((value.co_code, value.co_consts, value.co_names, shape),)
        if isinstance(value, ModuleType):
            return tuple, ((value.__name__, _own_source(value)),)
        if isinstance(value, (FunctionType, type)):
            module = sys.modules.get(value.__module__)
            own = (
                value.__module__ == "__main__" or module is None or _own_source(module) is not None
            )
            if own and isinstance(value, FunctionType):
                read = {
                    name: value.__globals__[name]
                    for name in sorted(_names(value.__code__))
                    if name in value.__globals__
                }
                closure = [cell.cell_contents for cell in value.__closure__ or ()]
                return (
                    dict,
                    (),
                    (value.__code__, value.__defaults__, value.__kwdefaults__, closure, read),
                )
            if own and isinstance(value, type):
                members = {
                    k: v for k, v in vars(value).items() if callable(v) or not k.startswith("_")
                }
                return dict, (), (value.__qualname__, value.__bases__, members)
        return super().reducer_override(value)


def fingerprint(value: Any) -> str:
    """A digest that is the same in any process, and changes if code or data in `value` do."""
    stream = io.BytesIO()
    _Fingerprinter(stream).dump(value)
    return hashlib.sha256(stream.getvalue()).hexdigest()[:32]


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
