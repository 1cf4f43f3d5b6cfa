"""Functions and data, packed whole: what a worker is sent is also what keys the cache.

Installed code goes by name. The user's own goes by value, with all that it reads, whether it was
typed in a notebook or imported from a file. So nothing that a result depends on is left behind.
"""

import dis
import functools
import hashlib
import io
import os
import pickle
import site
import sys
import sysconfig
from collections.abc import Callable
from importlib.util import find_spec
from types import CodeType, FunctionType, LazyImportType, ModuleType
from typing import Any

import cloudpickle
import numba
import numpy as np
from numba.extending import is_jitted

from .. import sources
from ..inference.design import Design

INSTALLED = tuple(
    os.path.join(folder, "")
    for folder in (
        sysconfig.get_path("stdlib"),
        *site.getsitepackages(),
        site.getusersitepackages(),
        str(sources.PACKAGE),
    )
)
Memoised = type(functools.cache(print))


def pack(value: Any) -> bytes:
    """What `pickle.loads` turns into an independent copy, in this process or another."""
    stream = io.BytesIO()
    _Packer(stream).dump(value)
    return stream.getvalue()


def fingerprint(value: Any) -> str:
    """A digest of what `pack` packs, less where it was typed. It is the same in any process."""
    stream = io.BytesIO()
    _Fingerprinter(stream).dump(value)
    return hashlib.sha256(stream.getvalue()).hexdigest()[:32]


class _Packer(cloudpickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, LazyImportType):
            return _same, (value.resolve(),)
        if isinstance(value, ModuleType) and _is_users_file(getattr(value, "__file__", None)):
            return ModuleType, (value.__name__,), _contents(value)
        if isinstance(value, CodeType):
            _refuse_hidden_inputs(value)
        if value is _global_random_state():  # SciPy's distributions carry it
            return _global_random_state, ()
        if callable(value) and _is_users(value):
            return self._by_value(value)
        return super().reducer_override(value)

    def _by_value(self, value: Any) -> Any:
        # These two remember the globals of their first call, so each copy starts afresh.
        if isinstance(value, Memoised):
            return _memoise, (value.__wrapped__, value.cache_parameters())
        if is_jitted(value):
            return _compile, _compiled_from(value)
        if not isinstance(value, (FunctionType, type)):
            if isinstance(value.__reduce_ex__(self.proto), str):
                raise pickle.PicklingError(f"{value!r} can only be sent by name")
            return NotImplemented
        reduced = self._with_its_module_by_value(value)
        if isinstance(value, type):
            make, (*arguments, identity, extra), *state = reduced
            return make, (*arguments, self._identity_of_copy(identity), extra), *state
        return reduced

    def _with_its_module_by_value(self, definition: FunctionType | type) -> Any:
        module = sys.modules.get(definition.__module__)
        if module is None or module.__name__ in cloudpickle.list_registry_pickle_by_value():
            return super().reducer_override(definition)
        cloudpickle.register_pickle_by_value(module)
        try:
            return super().reducer_override(definition)
        finally:
            cloudpickle.unregister_pickle_by_value(module)

    def _identity_of_copy(self, identity: str) -> str | None:
        """Under its own identity, unpacking a class would overwrite the original's methods."""
        return f"copy of {identity}"


class _Fingerprinter(_Packer):
    """Nothing that it writes is ever unpickled."""

    def persistent_id(self, value: Any) -> str | None:
        if type(value) is str:
            return f"text {value}"  # pickle would tell equal strings from identical ones
        if isinstance(value, Design):  # without the work that it remembers
            return fingerprint((value.values.T, list(value.names), value.index))
        if type(value) in (np.ndarray, np.memmap) and not value.dtype.hasobject:
            return f"{value.dtype}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
        if isinstance(value, (set, frozenset)):
            return str(sorted(map(fingerprint, value)))
        return None

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            _refuse_hidden_inputs(value)
            unplaced = value.replace(co_filename="", co_firstlineno=1, co_linetable=b"")
            return self.dispatch_table[CodeType](unplaced)
        reduced = super().reducer_override(value)
        if isinstance(value, FunctionType) and reduced is not NotImplemented:
            _, _, (attributes, slots), *_ = reduced
            read = [slots[name] for name in ("__globals__", "__closure__")]
            defaults = [value.__defaults__, value.__kwdefaults__]
            # As the state of an empty dict, these may refer back to the function.
            return dict, (), [value.__code__, attributes, *read, *defaults]
        if isinstance(value, type) and _is_users(value):
            _, _, (attributes, _), *_ = reduced
            attributes.pop("__firstlineno__", None)
        return reduced

    def _identity_of_copy(self, identity: str) -> None:
        """It is drawn at random in each process."""


def _is_users(definition: Any) -> bool:
    name = getattr(definition, "__module__", None)
    return name == "__main__" or _is_users_file(
        getattr(sys.modules.get(name or ""), "__file__", "")
    )


def _is_users_file(file: str | None) -> bool:
    return file is not None and file.endswith(".py") and not file.startswith(INSTALLED)


def _contents(module: ModuleType) -> dict[str, Any]:
    machinery = ("__builtins__", "__cached__", "__loader__", "__spec__", "__warningregistry__")
    return {name: value for name, value in vars(module).items() if name not in machinery}


def _refuse_hidden_inputs(code: CodeType) -> None:
    """What a function finds only when it runs cannot be packed with it."""
    if code.co_filename.startswith(INSTALLED):
        return
    if {"environ", "getenv"} & set(code.co_names):
        raise pickle.PicklingError(f"{code.co_name} reads an environment variable")
    for step in dis.get_instructions(code):
        if step.opname == "IMPORT_NAME" and not _is_installed(step.argval):
            raise pickle.PicklingError(f"{code.co_name} imports {step.argval!r} inside its body")


def _is_installed(module: str) -> bool:
    found = find_spec(module.partition(".")[0]) if module else None
    if found is None:
        return False
    places = found.submodule_search_locations or [found.origin or ""]
    return all(
        place in ("built-in", "frozen") or f"{place}{os.sep}".startswith(INSTALLED)
        for place in places
    )


def _same(value: Any) -> Any:
    return value


def _global_random_state() -> Any:
    return np.random.mtrand._rand


def _memoise(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    return functools.lru_cache(**options)(function)


def _compiled_from(dispatcher: Any) -> tuple[Any, ...]:
    declared = None if dispatcher._can_compile else dispatcher.signatures
    return dispatcher.py_func, declared, dispatcher.targetoptions


def _compile(function: Callable[..., Any], signatures: Any, options: dict[str, Any]) -> Any:
    return numba.jit(signatures, **options)(function)
