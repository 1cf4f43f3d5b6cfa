"""How kernels are compiled and called."""

import pickle
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import numpy as np
from numba import njit
from numba.core.caching import FunctionCache
from numpy.typing import NDArray

Array = NDArray[Any]

# A loop that counts in unsigned integers needs no test for negative indices, and can vectorise.
unsigned: Any = np.uint64
# A bare 0 or True as an argument would make numba compile the callee again, for that value.
integer: Any = np.int64
boolean: Any = np.bool_

_SOURCES = sorted(Path(__file__).parent.glob("*.py"))
_CHECKSUM = zlib.crc32(b"".join(path.read_bytes() for path in _SOURCES))


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile on first use and cache on disk. Sums may be reordered; infinities stay valid."""
    return _compile(function, from_python=True, allocates=True)


def helper[F: Callable[..., Any]](function: F) -> F:
    """A function that only compiled code may call. That makes it much quicker to compile."""
    return _compile(function, from_python=False, allocates=True)


def in_place[F: Callable[..., Any]](function: F) -> F:
    """A helper that neither makes nor returns an array, and so need not count references."""
    return _compile(function, from_python=False, allocates=False)


def _compile[F: Callable[..., Any]](function: F, from_python: bool, allocates: bool) -> F:
    # numba's cache goes by a function's name and its own file, and would miss an edit to a callee.
    function.__qualname__ += f"_{_CHECKSUM:08x}"
    options: dict[str, Any] = {
        "nogil": True,
        "fastmath": {"reassoc", "contract"},
        "error_model": "numpy",
        "_nrt": allocates,
        "no_cpython_wrapper": not from_python,
        "no_cfunc_wrapper": True,
        "forceinline": function.__name__.startswith("_"),  # a step of its own module's kernel
    }
    compiled = njit(**options)(function)
    with suppress(RuntimeError):  # no folder can be written, so each process compiles
        compiled._cache = _DisposableCache(function)
    return cast(F, compiled)


class _DisposableCache(FunctionCache):
    """numba's own, but a damaged file is compiled again, and a full disk is no error."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except EOFError, pickle.UnpicklingError:
            self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


def interruptible[T](function: Callable[..., T], *args: Any, long: bool) -> T:
    """Call a kernel whose last argument is a stop flag, so that Ctrl-C can end a long call."""
    stop = np.zeros(1, np.bool_)
    if not long:
        return function(*args, stop)
    with ThreadPoolExecutor(1) as pool:
        try:
            return pool.submit(function, *args, stop).result()
        finally:
            stop[0] = True
