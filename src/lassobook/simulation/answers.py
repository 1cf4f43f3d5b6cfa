"""What a reader's method returns for one response, checked and scored against the truth."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..inference.arrays import as_numbers
from ..inference.results.base import BootstrapResult
from ..messages import listing
from ..solvers.compiling import Array
from .metrics import rediscovery

FIELDS = ("coef", "lower", "upper", "importance")


def score(answer: Any, beta: Array) -> dict[str, Array]:
    """Those of "coef", "covered", "length" and "rediscovery" that the answer allows.

    Features are ranked by "importance", the largest first; or else by the size of "coef".
    """
    fields = _checked(_fields(answer), len(beta))
    scores = {}
    if "coef" in fields:
        scores["coef"] = fields["coef"]
        fields.setdefault("importance", abs(fields["coef"]))
    if "lower" in fields:
        scores["covered"] = (fields["lower"] <= beta) & (beta <= fields["upper"])
        scores["length"] = fields["upper"] - fields["lower"]
    if "importance" in fields:
        scores["rediscovery"] = rediscovery(-fields["importance"], beta)
    return scores


def _fields(answer: Any) -> dict[str, Any]:
    if isinstance(answer, BootstrapResult):
        lower, upper = answer.confidence_interval(0.95).T
        return {"coef": answer.coef, "lower": lower, "upper": upper, "importance": -answer.ranks()}
    answer = getattr(answer, "best_estimator_", answer)  # the result of a search
    if hasattr(answer, "coef_"):
        return {"coef": np.ravel(answer.coef_)}
    if hasattr(answer, "fit"):
        raise ValueError(
            f"its {type(answer).__name__} has no coef_. Write a function that fits it, and returns "
            "coefficients for the columns of X, or their importance."
        )
    if isinstance(answer, (Mapping, pd.DataFrame)):
        return dict(answer.items())
    if answer is None:
        raise ValueError("it returned nothing.")
    return {"coef": answer}


def _checked(given: dict[str, Any], p: int) -> dict[str, Array]:
    if not given or given.keys() - set(FIELDS):
        raise ValueError(f"it must give some of {listing(FIELDS)}, not {list(given)}.")
    if ("lower" in given) != ("upper" in given):
        raise ValueError("an interval needs both 'lower' and 'upper'.")
    fields = {name: as_numbers(values, name) for name, values in given.items()}
    for name, values in fields.items():
        if values.shape != (p,):
            raise ValueError(
                f"{name!r} needs a number for each of the {p} features, with no intercept, but its "
                f"shape is {values.shape}."
            )
        if not np.isfinite(values).all():
            raise ValueError(f"{name!r} has missing or infinite values.")
    if "lower" in fields and (fields["lower"] > fields["upper"]).any():
        raise ValueError("'lower' is above 'upper'.")
    return fields
