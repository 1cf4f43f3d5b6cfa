"""The report's one answer."""

import numpy as np
from IPython.display import HTML

from ...messages import listing
from ..analysis import cautions
from ..analysis.evidence import Fit
from ..analysis.findings import Findings, Test
from ..table import Table
from . import phrases
from .blocks import Led, as_html
from .phrases import counted

MOST_DESCRIBED = 8
ALWAYS = (
    "These are associations. A finding need not be a cause, and a column that is no finding may "
    "still matter."
)


def summary(table: Table, findings: Findings, fit: Fit) -> HTML:
    """Which columns matter, how much and how surely; how well they fit; and the main limit."""
    kept = [test for test in findings.tests if test.term.kept]
    found = [test for test in findings.found if not test.term.kept]
    limit, *lesser = [*cautions.gather(table, findings, fit), ALWAYS]
    return as_html(
        f"The response is {table.y.name!r}. The analysis uses {len(table.y):,} of the table's "
        f"{table.rows_read:,} rows, and {counted(len(table.terms), 'other column')}."
        + _about_groups(table),
        Led("Kept in advance.", "Each is given with the other columns held fixed.") if kept else "",
        [_described(test, table, findings.level) for test in kept],
        _headline(table, findings, found),
        [_described(test, table, findings.level) for test in found[:MOST_DESCRIBED]],
        _the_rest(found[MOST_DESCRIBED:]),
        Led("Fit.", _about_fit(table, fit)),
        Led("Main limit.", limit),
        "Also bear in mind:" if lesser else "",
        lesser,
    )


def _about_groups(table: Table) -> str:
    if table.groups is None:
        return ""
    return (
        f" Rows may be dependent within each of the {table.groups.nunique():,} groups of "
        f"{table.groups.name!r}."
    )


def _headline(table: Table, findings: Findings, found: list[Test]) -> Led | str:
    if all(term.kept for term in table.terms):
        return ""
    other = "other " if any(term.kept for term in table.terms) else ""
    if found:
        order, each = (", from the largest", "Each") if len(found) > 1 else ("", "It")
        return Led(
            f"{counted(len(found), f'{other}finding')}{order}.",
            f"{each} is an association with the other columns held fixed. The tests are set for "
            f"a {100 * (1 - findings.level):g}% chance of any false finding.",
        )
    if findings.matter_together:
        return Led(
            f"The {other}columns matter together, but none can be singled out.",
            "The ranking below gives candidates to follow up.",
        )
    return Led(
        f"No {other}finding.",
        f"No {other}column can be shown to matter. That is not evidence that none does: the "
        "intervals below show what effects the data still allow.",
    )


def _the_rest(tests: list[Test]) -> str:
    if not tests:
        return ""
    return f"Smaller findings, in the table below: {listing((t.term.name for t in tests), 30)}."


def _described(test: Test, table: Table, level: float) -> Led:
    term = test.term
    effect = _about_effect(test, table, level)
    adjusted = f"adjusted {phrases.p_is(test.pvalue)}"
    if np.isnan(test.pvalue):
        text = "The data cannot determine its effect."
    elif test.is_group:
        text = (
            f"These overlap closely. They matter as a group ({adjusted}), but the data cannot say "
            f"which of them does. Let {term.name!r} stand for all: {effect})."
        )
    elif len(term.features) > 1:
        verdict = "differ" if test.is_finding else "cannot be shown to differ"
        text = f"Its levels {verdict} ({adjusted}). Most clearly, {effect})."
    elif term.kept:
        verdict = "A finding" if test.is_finding else "Not a finding"
        own = phrases.p_is(test.effect.pvalue)
        text = f"{effect[0].upper()}{effect[1:]}; on its own, {own}). {verdict} ({adjusted})."
    else:
        text = f"{effect[0].upper()}{effect[1:]}; {adjusted})."
    if twins := [twin for member in test.terms for twin in table.twins.get(member.name, ())]:
        text += f" The same holds for {listing(twins, 5)}: an exact copy cannot be told apart."
    return Led(f"{names_of(test)}:", text)


def names_of(test: Test) -> str:
    """The term's name, or the first few of a group's."""
    names = [term.name for term in test.terms]
    more = f" and {len(names) - 5:,} more" if len(names) > 5 else ""
    return ", ".join(names[:5]) + more


def _about_effect(test: Test, table: Table, level: float) -> str:
    """It ends inside a bracket, for the caller to close."""
    effect = test.effect
    words, amount = phrases.change_in(test.term, effect.feature)
    size = phrases.with_unit(abs(effect.coef * amount), table.unit)
    return (
        f"with {words}, {table.y.name!r} is {size} {phrases.direction(effect.coef)} on average "
        f"({100 * level:g}% interval: {phrases.sizes(effect, amount)}"
    )


def _about_fit(table: Table, fit: Fit) -> str:
    spread = phrases.with_unit(table.y.std(ddof=0), table.unit)
    if fit.explained < 0.005:
        return (
            "On rows that it was not fitted to, a linear model predicts no better than the mean of "
            f"{table.y.name!r}, which typically misses by {spread}."
        )
    share = "over 99%" if fit.explained > 0.99 else f"about {fit.explained:.0%}"
    return (
        f"On rows that it was not fitted to, a linear model explains {share} of the variance in "
        f"{table.y.name!r}. It typically misses by {phrases.with_unit(fit.error, table.unit)}, "
        f"where the mean would miss by {spread}."
    )
