"""Group the terms that resemble one another. The response plays no part."""

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from ..reading.terms import Term, matrix_of

CUTS = (0.95, 0.8)  # mean similarities, for tight groups and for looser ones that may hold them
MOST_PARTS = 8  # of a near-total


def find(terms: list[Term]) -> list[list[Term]]:
    """The groups, smallest first. Each starts with the term that is most like the rest."""
    if len(terms) < 2:
        return []
    similarity = _similarity(terms)
    clusters = {cut: _clusters(similarity, cut) for cut in CUTS}
    totals = _near_totals(terms, skip=set().union(*clusters[max(CUTS)]))
    groups = []
    for group in sorted(totals.union(*clusters.values()), key=lambda group: (len(group), group)):
        closeness = similarity[np.ix_(group, group)].sum(axis=1).round(4)
        groups.append([terms[group[k]] for k in np.argsort(-closeness, kind="stable")])
    return groups


def _clusters(similarity: np.ndarray, cut: float) -> set[tuple[int, ...]]:
    has_neighbour = np.flatnonzero((similarity >= cut).sum(axis=1) > 1)
    if len(has_neighbour) < 2:
        return set()
    similarity = similarity[np.ix_(has_neighbour, has_neighbour)]
    tree = hierarchy.linkage(np.maximum(1 - squareform(similarity, checks=False), 0), "average")
    labels = hierarchy.fcluster(tree, 1 - cut, "distance")
    shared = np.flatnonzero(np.bincount(labels) > 1)
    return {tuple(has_neighbour[labels == label].tolist()) for label in shared}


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


def _similarity(terms: list[Term]) -> np.ndarray:
    """The root mean square of each pair's canonical correlations.

    For two numbers that is the absolute correlation, and for two texts Cramér's V.
    """
    bases = np.concatenate([_orthonormal(term) for term in terms], dtype=np.float32)
    squares = bases @ bases.T
    squares **= 2
    sizes = np.array([len(term.features) for term in terms])
    if sizes.max() > 1:
        starts = np.cumsum(sizes) - sizes
        squares = np.add.reduceat(np.add.reduceat(squares, starts, axis=0), starts, axis=1)
        squares /= np.minimum.outer(sizes, sizes, dtype=np.float32)
    return np.sqrt(squares, out=squares)


def _orthonormal(term: Term) -> np.ndarray:
    values = matrix_of([term])
    return np.linalg.qr(values - values.mean(axis=0)).Q.T
