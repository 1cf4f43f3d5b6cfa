"""The lasso, SCAD and MCP, each given by the pieces of its derivative."""

import numpy as np

from ...checks import check_choice, check_number
from ...solvers.penalties import LASSO, Pieces

LABELS = {"lasso": "lasso", "scad": "SCAD", "mcp": "MCP"}


def pieces_of(penalty: str, gamma: float | None) -> Pieces:
    """Check the user's `penalty` and `gamma`."""
    check_choice(penalty, "penalty", tuple(LABELS))
    if penalty == "scad":
        a = check_number(3.7 if gamma is None else gamma, "gamma", low=2)
        return Pieces(
            edge=np.array([0, 1, a]),
            level=np.array([1, a / (a - 1), 0]),
            decline=np.array([0, 1 / (a - 1), 0]),
        )
    if penalty == "mcp":
        gamma = check_number(3.0 if gamma is None else gamma, "gamma", low=1)
        return Pieces(
            edge=np.array([0, gamma]), level=np.array([1.0, 0]), decline=np.array([1 / gamma, 0])
        )
    if gamma is not None:
        raise ValueError('gamma applies only to penalty="scad" or "mcp".')
    return LASSO
