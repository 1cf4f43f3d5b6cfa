"""A column of the user's table, as the features that stand for it in the model."""

from collections.abc import Container
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Term:
    """Numbers are one feature. Text is a dummy for each level but the baseline.

    Attributes
    ----------
    features : dict
        The values of each, by its name: the column's, or ``column=level``.
    baseline : str or None
        The commonest level of text.
    kept : bool
        Whether it is unpenalised and always shown.
    """

    name: str
    features: dict[str, np.ndarray]
    baseline: str | None = None
    unit: str = ""
    kept: bool = False

    @classmethod
    def of_levels(cls, name: str, levels: pd.Categorical, kept: bool) -> Self:
        counts = np.bincount(levels.codes)
        baseline = int(counts.argmax())
        dummies = {
            f"{name}={levels.categories[code]}": levels.codes == code
            for code in np.flatnonzero(counts)
            if code != baseline
        }
        return cls(name, dummies, levels.categories[baseline], kept=kept)

    @property
    def tested(self) -> list[str]:
        """The features that decide it. A level of one row cannot be told from an outlier."""
        shared = [name for name, values in self.features.items() if np.count_nonzero(values) > 1]
        return shared or list(self.features)

    def level_of(self, feature: str) -> str:
        return feature.removeprefix(f"{self.name}=")

    def without(self, features: Container[str]) -> Self:
        left = {name: values for name, values in self.features.items() if name not in features}
        return replace(self, features=left)


def matrix_of(terms: list[Term]) -> np.ndarray:
    """All their features, side by side."""
    return np.array([values for term in terms for values in term.features.values()], float).T
