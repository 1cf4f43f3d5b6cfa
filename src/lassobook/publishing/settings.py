"""A running chapter's parameters, against the paper's setting in data/published.json."""

import math
import numbers
from itertools import pairwise
from typing import Any

import numpy as np

from ..checks import check_choice, check_count
from . import claims, parameters

INJECTED = "# Parameters\n"  # how papermill starts the cell that it adds
A_LIST = 'a list: -p NAME "[a, b]" for lassobook, or -y "NAME: [a, b]" for papermill'


class Setting:
    """Reads the notebook's variables afresh each time, so that it follows an edit to any cell.

    `given` names the parameters that a command set. In a chapter with no recorded setting, those
    count as changed.
    """

    def __init__(self, chapter: str, namespace: dict[str, Any], given: list[str]) -> None:
        self.chapter = chapter
        self.namespace = namespace
        self.given = given
        self.usual = claims.published("settings").get(chapter, {})

    def check(self) -> None:
        """Refuse a parameter that the chapter lacks, or a value of the wrong kind."""
        self._refuse_unknown()
        check_choice(self.namespace["profile"], "profile", ("paper", "quick"))
        check_count(self.namespace["seed"], "seed", 0)
        for name, usual in self.usual.items():
            value = self.namespace.get(name, usual)
            if needed := _kind_needed(value, usual):
                raise ValueError(f"{name} must be {needed}, not {value!r}.")

    def changed(self) -> dict[str, str]:
        """The parameters, besides the seed, that are not the paper's."""
        usual = {"profile": "paper", **self.usual}
        names = [
            name for name in usual if not _equal(self.namespace.get(name, usual[name]), usual[name])
        ]
        names += [name for name in self.given if name not in {"seed", *usual}]
        return {name: str(self.namespace[name]) for name in names}

    def _refuse_unknown(self) -> None:
        """Papermill itself only warns, and the run would then pass for another setting."""
        cells = self.namespace.get("In", [])  # IPython's record of what has been run
        for declaring, cell in pairwise(cells):
            if cell.startswith(INJECTED) and "profile =" in declaring:
                known = parameters.names(declaring)
                parameters.refuse_unknown(self.chapter, parameters.names(cell), known)


def _equal(value: Any, usual: Any) -> bool:
    return bool(np.array_equal(np.asarray(value, object), np.asarray(usual, object)))


def _kind_needed(value: Any, usual: Any) -> str | None:
    """What the value should be, if it is not of the same kind as the usual one."""
    is_flag = isinstance(value, (bool, np.bool_))
    if isinstance(usual, bool):
        return None if is_flag else "True or False"
    if isinstance(usual, int):
        return None if isinstance(value, numbers.Integral) and not is_flag else "a whole number"
    if isinstance(usual, float):
        is_number = isinstance(value, numbers.Real) and not is_flag and math.isfinite(value)
        return None if is_number else "a finite number"
    if isinstance(usual, list):
        is_list = isinstance(value, (list, tuple, np.ndarray))
        return None if is_list else A_LIST
    return None
