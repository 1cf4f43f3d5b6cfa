"""Group the terms that resemble one another. The response plays no part."""

from typing import NamedTuple, Self

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from ...fitting.threads import blocks
from ...inference.debiasing.noise import unit_rows
from ..reading.terms import Term, matrix_of

CUTS = (0.95, 0.8)  # mean similarities, for tight groups and for looser ones that may hold them
MOST_PARTS = 8  # of a near-total


class _Bases(NamedTuple):
    """Orthonormal rows for each of some terms, stacked; and how many each has."""

    rows: np.ndarray
    sizes: np.ndarray

    @classmethod
    def of(cls, bases: list[np.ndarray]) -> Self:
        return cls(np.concatenate(bases), np.array([len(basis) for basis in bases]))


def find(terms: list[Term]) -> list[list[Term]]:
    """The groups, smallest first. Each starts with the term that is most like the rest."""
    if len(terms) < 2:
        return []
    bases = [_orthonormal(term) for term in terms]
    clusters = _clusters(bases)
    totals = _near_totals(terms, skip=set().union(*clusters[max(CUTS)]))
    groups = []
    for group in sorted(totals.union(*clusters.values()), key=lambda group: (len(group), group)):
        members = _Bases.of([bases[j] for j in group])
        closeness = _similarity(members, members).sum(axis=1).round(4)
        groups.append([terms[group[k]] for k in np.argsort(-closeness, kind="stable")])
    return groups


def _clusters(bases: list[np.ndarray]) -> dict[float, set[tuple[int, ...]]]:
    """For each cut. Only the terms that have a neighbour are compared all at once."""
    everything = _Bases.of(bases)
    neighbours = [
        (_similarity(_Bases.of(bases[block]), everything) >= min(CUTS)).sum(axis=1)
        for block in blocks(len(bases), 500)
    ]
    paired = np.flatnonzero(np.concatenate(neighbours) > 1)
    clusters: dict[float, set[tuple[int, ...]]] = {cut: set() for cut in CUTS}
    if len(paired) < 2:
        return clusters
    compared = _Bases.of([bases[j] for j in paired])
    distances = 1 - squareform(_similarity(compared, compared), checks=False)
    tree = hierarchy.linkage(np.maximum(distances, 0), "average")
    for cut in CUTS:
        labels = hierarchy.fcluster(tree, 1 - cut, "distance")
        shared = np.flatnonzero(np.bincount(labels) > 1)
        clusters[cut] = {tuple(paired[labels == label].tolist()) for label in shared}
    return clusters


def _near_totals(terms: list[Term], skip: set[int]) -> set[tuple[int, ...]]:
    """Numbers that a few others nearly determine, each with those others.

    A total and its parts hide one another, though no two of them need be alike. In a wide table
    chance makes such sets, so none is sought.
    """
    single = np.flatnonzero([len(term.features) == 1 for term in terms])
    values = matrix_of([terms[j] for j in single])
    if not 3 <= len(single) <= len(values) / 2:
        return set()
    correlation = np.corrcoef(values, rowvar=False)
    unexplained = 1 / np.linalg.pinv(correlation, rtol=1e-15, hermitian=True).diagonal()
    groups = set()
    for j in np.flatnonzero(unexplained <= 1 - max(CUTS) ** 2).tolist():
        if single[j] not in skip and len(parts := _parts(correlation, j)) > 1:
            groups.add(tuple(single[sorted([j, *parts])].tolist()))
    return groups


def _parts(correlation: np.ndarray, total: int) -> list[int]:
    """Add the most useful column until the total is nearly determined; then drop needless ones."""

    def determine(parts: list[int]) -> bool:
        shared = correlation[total, parts]
        weights = np.linalg.solve(correlation[np.ix_(parts, parts)], shared)
        return bool(shared @ weights >= max(CUTS) ** 2)

    parts: list[int] = []
    while not determine(parts):
        if len(parts) == MOST_PARTS:
            return []
        weights = np.linalg.solve(correlation[np.ix_(parts, parts)], correlation[parts])
        shared = correlation[total] - correlation[total, parts] @ weights
        variances = 1 - (correlation[parts] * weights).sum(axis=0)
        gains = np.where(variances > 1e-8, shared**2 / np.maximum(variances, 1e-8), 0)
        gains[total] = 0
        if not gains.any():
            return []
        parts.append(int(gains.argmax()))
    for part in parts.copy():
        if determine([other for other in parts if other != part]):
            parts.remove(part)
    return parts


def _similarity(some: _Bases, others: _Bases) -> np.ndarray:
    """The root mean square of each pair's canonical correlations.

    For two numbers that is the absolute correlation, and for two texts Cramér's V.
    """
    squares = some.rows @ others.rows.T
    squares **= 2
    if len(some.rows) > len(some.sizes) or len(others.rows) > len(others.sizes):
        for axis, sizes in enumerate([some.sizes, others.sizes]):
            squares = np.add.reduceat(squares, np.cumsum(sizes) - sizes, axis=axis)
        squares /= np.minimum.outer(some.sizes, others.sizes, dtype=np.float32)
    return np.sqrt(squares, out=squares)


def _orthonormal(term: Term) -> np.ndarray:
    values = matrix_of([term])
    values -= values.mean(axis=0)
    if len(term.features) == 1:
        return unit_rows(values.T / abs(values).max()).astype(np.float32)
    return np.linalg.qr(values).Q.T.astype(np.float32)
