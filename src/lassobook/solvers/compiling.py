"""How kernels are compiled and called."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numpy.typing import NDArray

Array = NDArray[Any]
F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")


def kernel(function: F) -> F:
    """Compile on first use and cache on disk. Sums may be reordered; infinities stay valid."""
    options: dict[str, Any] = {"fastmath": {"reassoc", "contract"}, "error_model": "numpy"}
    return cast(F, njit(cache=True, nogil=True, **options)(function))


def interruptible(function: Callable[..., T], *args: Any, long: bool) -> T:
    """Call a kernel whose last argument is a stop flag, so that Ctrl-C can end a long call."""
    stop = np.zeros(1, np.bool_)
    if not long:
        return function(*args, stop)
    with ThreadPoolExecutor(1) as pool:
        try:
            return pool.submit(function, *args, stop).result()
        finally:
            stop[0] = True
