"""Digests of functions and data, for the cache's keys."""

import hashlib
import io
import os
import sys
import sysconfig
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from .. import sources
from ..inference.design import Design

INSTALLED = (
    *(sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib")),
    f"{sources.PACKAGE}{os.sep}",
)


def fingerprint(value: Any) -> str:
    """A digest that is the same in any process, and changes if code or data in `value` do."""
    stream = io.BytesIO()
    _Fingerprinter(stream).dump(value)
    return hashlib.sha256(stream.getvalue()).hexdigest()[:32]


class _Fingerprinter(cloudpickle.Pickler):
    """Pickles what a function does, and the globals that it reads, but not where it was typed.

    Nothing is ever unpickled. Contents that may refer back to their owner go in as the *state* of
    an empty dict, which is how pickle allows for cycles.
    """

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
            return tuple, (_code_contents(value),)
        if isinstance(value, ModuleType):
            return tuple, ((value.__name__, _own_source(value)),)
        if isinstance(value, FunctionType) and _is_users(value):
            return dict, (), _function_contents(value)
        if isinstance(value, type) and _is_users(value):
            return dict, (), _class_contents(value)
        return super().reducer_override(value)


def _is_users(definition: FunctionType | type) -> bool:
    """Whether it was written in a notebook or in a module that is not installed."""
    module = sys.modules.get(definition.__module__)
    return definition.__module__ == "__main__" or module is None or _own_source(module) is not None


def _own_source(module: ModuleType) -> bytes | None:
    """The text of a module that the user wrote; None for an installed one."""
    file = getattr(module, "__file__", None)
    if file and not file.startswith(INSTALLED) and Path(file).is_file():
        return Path(file).read_bytes()
    return None


def _code_contents(code: CodeType) -> tuple[Any, ...]:
    signature = code.co_argcount, code.co_kwonlyargcount, code.co_varnames
    return code.co_code, code.co_consts, code.co_names, code.co_exceptiontable, signature


def _function_contents(function: FunctionType) -> tuple[Any, ...]:
    names = sorted(_names_in(function.__code__) & function.__globals__.keys())
    read = {name: function.__globals__[name] for name in names}
    closure = [cell.cell_contents for cell in function.__closure__ or ()]
    return function.__code__, function.__defaults__, function.__kwdefaults__, closure, read


def _class_contents(kind: type) -> tuple[Any, ...]:
    members = {
        name: member
        for name, member in vars(kind).items()
        if callable(member) or not name.startswith("_")
    }
    return kind.__qualname__, kind.__bases__, members


def _names_in(code: CodeType) -> set[str]:
    """The names that a function, or any function inside it, looks up."""
    names = set(code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names |= _names_in(constant)
    return names
