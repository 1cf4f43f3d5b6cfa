"""Count lasso fits, the unit in which the methods' costs are compared."""

from collections.abc import Callable
from typing import Any

_tallies: dict[object, list[int]] = {}


def add(fits: int) -> None:
    """Tell whoever is counting."""
    for tally in list(_tallies.values()):
        tally.append(fits)


def count_fits(call: Callable[..., Any], *arguments: Any) -> int:
    """Make a call, and count the lasso fits that this process computes meanwhile.

    Returns
    -------
    int
        One for each response at each penalty, in any thread.

    Examples
    --------
    >>> import lassobook as lb
    >>> from sklearn.datasets import load_diabetes
    >>> X, y = load_diabetes(return_X_y=True)
    >>> count_fits(lb.bootstrap, lb.Lasso(alpha=1.0), X, y, "residual", 100)
    101
    """
    counter = object()
    _tallies[counter] = []
    try:
        call(*arguments)
        return sum(_tallies[counter])
    finally:
        del _tallies[counter]
