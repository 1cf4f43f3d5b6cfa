"""Problems whose penalty has a piecewise linear derivative: the lasso, SCAD and MCP."""

from typing import NamedTuple

import numpy as np

from .compiling import Array, in_place


class Pieces(NamedTuple):
    """The derivative of a penalty, with an entry for each piece.

    With bound = alpha * weights[j] and u = |b| * concavities[j], a piece begins at
    u = edge * bound, and the derivative on it is level * bound - decline * u.
    The lasso has the one piece (0, 1, 0).
    """

    edge: Array
    level: Array
    decline: Array


LASSO = Pieces(edge=np.zeros(1), level=np.ones(1), decline=np.zeros(1))


class PathProblem(NamedTuple):
    """`concavities` convert each coefficient to the scale on which its penalty is defined."""

    gram: Array
    correlations: Array
    weights: Array
    concavities: Array
    pieces: Pieces


@in_place
def piece_of(problem: PathProblem, j: int, coef: float, alpha: float) -> int:
    """The piece that a non-zero coefficient of column j lies on."""
    edge = problem.pieces.edge
    piece = 0
    for q in range(1, len(edge)):
        piece += abs(coef) * problem.concavities[j] > edge[q] * alpha * problem.weights[j]
    return piece


@in_place
def concavity(problem: PathProblem, j: int, piece: int) -> float:
    """What a piece of the penalty takes from the Gram matrix's diagonal at column j."""
    return problem.pieces.decline[piece] * problem.concavities[j]
