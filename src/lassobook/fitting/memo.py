"""Keep a function's latest results with the columns that they were computed from."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

import numpy as np

from .columns import Columns


def remembered[F: Callable[..., Any]](latest: int = 1) -> Callable[[F], F]:
    """Decorate function(columns, ...), whose other arguments are arrays, tuples or plain values.

    A result is shared among the calls that get it, and must not be changed.
    """

    def decorate(function: F) -> F:
        @wraps(function)
        def recall(columns: Columns, *args: Any, **options: Any) -> Any:
            key = _by_value((*args, *options.items()))
            known = columns.memo.get(recall, [])
            for old_key, result in known:
                if old_key == key:
                    return result
            result = function(columns, *args, **options)
            columns.memo[recall] = [*known, (key, result)][-latest:]
            return result

        return cast(F, recall)

    return decorate


def _by_value(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.shape, value.tobytes()
    if isinstance(value, tuple):
        return [_by_value(item) for item in value]
    return value
