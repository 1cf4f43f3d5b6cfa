"""Leave out each feature that earlier ones determine exactly, as R's lm does."""

from typing import NamedTuple

import numpy as np

from ...fitting.columns import Columns
from ...fitting.duplicates import copies_among
from ...fitting.span import EXACT, Span
from ...inference.identification import dependent_sets
from ...messages import listing
from .terms import Term, matrix_of


class Redundancy(NamedTuple):
    """What is left of the terms, and what was taken out.

    Attributes
    ----------
    reasons : dict
        For each feature that was taken out, why.
    twins : dict
        For a term that is left, the columns that copy it.
    formulas : list of lists
        Sets of terms that determine the response. Without the last of each, none does.
    """

    terms: list[Term]
    reasons: dict[str, str]
    twins: dict[str, list[str]]
    formulas: list[list[str]]


def remove(terms: list[Term], y: np.ndarray) -> Redundancy:
    """Kept terms come first; then text, with the most levels first; then the file's order.

    So a number that is fixed within each level gives way to the levels. The other way round, its
    coefficient would depend on which dummy was taken out. A kept term cannot give way, so text
    that determines it goes whole.
    """
    ordered = sorted(terms, key=lambda term: (not term.kept, -len(term.features)))
    owners = [term for term in ordered for _ in term.features]
    names = [name for term in ordered for name in term.features]
    response = Term("", {"": y})
    relations = _relations(Columns(matrix_of([*ordered, response]), fit_intercept=True))
    if ingredients := [owners[j].name for j in relations.pop(len(names), [])]:
        rest = remove([term for term in terms if term.name != ingredients[-1]], y)
        return rest._replace(formulas=[list(dict.fromkeys(ingredients)), *rest.formulas])

    reasons: dict[str, str] = {}
    twins: dict[str, list[str]] = {}
    for j, sources in relations.items():
        owner = owners[j]
        kept = [owners[k].name for k in sources if owners[k].kept]
        if kept and not owner.kept and len(owner.features) > 1:
            rest = remove([term for term in terms if term is not owner], y)
            reason = f"it overlaps exactly with the kept {listing(dict.fromkeys(kept))}"
            return rest._replace(reasons=dict.fromkeys(owner.features, reason) | rest.reasons)
        if len(sources) == 1:
            reasons[names[j]] = f"a copy of {names[sources[0]]!r}"
            if len(owners[sources[0]].features) == 1:
                twins.setdefault(owners[sources[0]].name, []).append(names[j])
        else:
            others = dict.fromkeys(owners[k].name for k in sources if owners[k] is not owner)
            reasons[names[j]] = f"an exact combination of {listing(others)}"
    left = [term.without(reasons) for term in terms]
    left = [term for term in left if term.features]
    return Redundancy(left, reasons, twins, formulas=[])


def _relations(columns: Columns) -> dict[int, list[int]]:
    """For each redundant column, earlier ones that determine it."""
    originals = copies_among(columns).original
    included = originals == np.arange(columns.p)
    found = {j: [int(originals[j])] for j in np.flatnonzero(~included).tolist()}
    for members in dependent_sets(columns, included, thorough=False):
        # The last column of any relation is redundant. Taking some out can reveal more.
        while relations := Span(columns, members, EXACT).relations():
            for *earlier, last in sorted((each.tolist() for each in relations), key=len):
                found.setdefault(last, earlier)
            members = np.setdiff1d(members, list(found))
    return dict(sorted(found.items()))
