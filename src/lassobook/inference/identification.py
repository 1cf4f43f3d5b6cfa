"""Find the sets of columns whose coefficients the data cannot tell apart.

With more rows than columns, every exact dependence is found. With fewer, any column is a
combination of others, and it is sparsity that determines the coefficients. We then report the
dependences that come from how the table was made: copies, full sets of dummies, and totals.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from ..fitting.columns import Columns
from ..fitting.duplicates import copies_among, distinct_columns, two_valued
from ..fitting.memo import remembered
from ..fitting.span import EXACT, Span
from ..fitting.threads import blocks
from ..messages import listing, warn
from ..solvers.compiling import Array

WINDOW = 64  # adjacent columns that are searched together
NEIGHBOURS = 24  # and the most correlated columns that are searched with each one


@remembered(latest=2)
def dependent_sets(columns: Columns, included: Array, *, thorough: bool) -> list[Array]:
    """Disjoint arrays of column numbers, among the `included` ones. A constant stands alone.

    In wide data a total is found if it stands near its parts; or, if `thorough`, if they are
    among the columns most correlated with it. That search needs the Gram matrix.
    """
    distinct = distinct_columns(columns, included)
    relations = _copies(columns, included)
    if len(distinct) <= columns.n - columns.fit_intercept:
        relations += Span(columns, distinct, EXACT).relations()
    else:
        relations += _full_sets_of_dummies(columns, np.flatnonzero(included))
        relations += _totals(columns, distinct, thorough)
    return merge(relations)


def with_determined(sets: list[Array], support: Span, determined: Array) -> list[Array]:
    """Add a mask of columns that are combinations of the support; and their parts, if totals."""
    columns = support.columns
    relations = list(sets)
    for j in np.flatnonzero(determined & ~members_of(sets, columns.p)):
        found = Span(columns, np.append(support.kept, j), EXACT).relations()
        relations.append(np.array([j]))
        relations += [relation for relation in found if _holds_a_measurement(columns, relation)]
    return merge(relations)


def merge(relations: Iterable[Array]) -> list[Array]:
    """Join the relations that share a column."""
    set_of: dict[int, frozenset[int]] = {}
    for relation in relations:
        touched = {set_of.get(j, frozenset([j])) for j in relation.tolist()}
        joined = frozenset().union(*touched)
        set_of.update(dict.fromkeys(joined, joined))
    distinct = sorted(sorted(members) for members in set(set_of.values()))
    return [np.array(members) for members in distinct]


def members_of(sets: list[Array], p: int) -> Array:
    """A mask of the columns that are in any of the sets."""
    mask = np.zeros(p, bool)
    for members in sets:
        mask[members] = True
    return mask


def warn_dependent(names: Sequence[Any], sets: list[Array]) -> None:
    """Name the sets, if there are any."""
    if not sets:
        return
    named = [listing((names[j] for j in members), most=20) for members in sets[:8]]
    if len(sets) > len(named):
        named.append(f"and {len(sets) - len(named)} more sets")
    warn(
        "X has constant or duplicated columns, or columns that are exact combinations of others. "
        "The data cannot determine their coefficients, so they get no standard error, interval "
        f"or p-value: {'; '.join(named)}."
    )


def _copies(columns: Columns, included: Array) -> list[Array]:
    """Each constant column, and each column paired with the first of its copies."""
    original, alone = copies_among(columns)
    relations = []
    first_included: dict[int, int] = {}
    for j in np.flatnonzero(included & ~alone).tolist():
        if columns.constant[j]:
            relations.append(np.array([j]))
        elif original[j] in first_included:
            relations.append(np.array([first_included[original[j]], j]))
        else:
            first_included[original[j]] = j
    return relations


def _full_sets_of_dummies(columns: Columns, chosen: Array) -> list[Array]:
    """Runs of two-valued columns in which every row has its high value exactly once.

    Each adds up to the intercept. Where there is none, two such runs depend on each other.
    """
    dummies = chosen[two_valued(columns)[chosen] & ~columns.constant[chosen]]
    if not columns.fit_intercept:
        low = columns.matrix[dummies].min(axis=1)
        top = columns.matrix[dummies].max(axis=1)
        dummies = dummies[(low == 0) | (low == top)]
    high = columns.matrix[dummies] > 0
    # Give each row a random mark. A run is full when its marks add up to those of all the rows.
    marks = np.random.default_rng(0).integers(1, 2**62 // max(high.size, 1), columns.n)
    totals = np.append(0, np.cumsum(high @ marks))
    ends = np.minimum(np.searchsorted(totals, totals + marks.sum()), len(dummies))
    starts = np.flatnonzero(totals[ends] == totals + marks.sum())
    runs = [slice(start, ends[start]) for start in starts]
    full = [dummies[run] for run in runs if (high[run].sum(axis=0) == 1).all()]
    if columns.fit_intercept:
        return full
    return [np.concatenate(full)] if len(full) > 1 else []


def _totals(columns: Columns, distinct: Array, thorough: bool) -> list[Array]:
    """Exact relations among a few columns."""
    width = max(2, min(WINDOW, columns.n // 2))
    searched = [distinct[first : first + width] for first in range(0, len(distinct), width // 2)]
    if thorough and columns.use_gram:
        searched += _singular_neighbourhoods(columns, distinct)
    relations = (found for near in searched for found in Span(columns, near, EXACT).relations())
    return [relation for relation in relations if _holds_a_measurement(columns, relation)]


def _holds_a_measurement(columns: Columns, relation: Array) -> bool:
    """Columns that are two-valued or mostly constant meet exact relations by coincidence."""
    for j in relation[~two_valued(columns)[relation]]:
        _, counts = np.unique(columns.matrix[j], return_counts=True)
        if counts.max() < columns.n / 2:
            return True
    return False


def _singular_neighbourhoods(columns: Columns, distinct: Array) -> Iterator[Array]:
    """Each column with its most correlated ones, wherever they might determine it."""
    size = min(NEIGHBOURS, columns.n // 2)
    for block in blocks(len(distinct), 256):
        closeness = abs(columns.gram()[np.ix_(distinct[block], distinct)])
        # The column itself is the closest of all, and so comes last.
        near = distinct[np.argpartition(closeness, (-size, -1), axis=1)[:, -size:]]
        triangles = np.linalg.cholesky(columns.gram_of(near) + 1e-11 * np.eye(size))
        unexplained = triangles[:, -1, -1] ** 2
        yield from near[unexplained < 1e-9]
