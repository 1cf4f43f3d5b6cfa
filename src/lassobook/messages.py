"""The wording and the placing of messages to the user."""

import inspect
import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np


def listing(names: Iterable[Any], most: int = 8) -> str:
    """Quote a few names for a message."""
    quoted = [repr(name.item() if isinstance(name, np.generic) else name) for name in names]
    text = ", ".join(quoted[:most])
    if len(quoted) > most:
        text += f" and {len(quoted) - most} more"
    return text


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Warn at the caller's own line, however deep in the library the cause was found."""
    frame = inspect.currentframe()
    depth = 1
    while frame and frame.f_globals.get("__name__", "").startswith("lassobook."):
        frame = frame.f_back
        depth += 1
    warnings.warn(message, category, stacklevel=depth)
