"""The sections that follow the summary."""

import pandas as pd
from IPython.display import HTML

from ...messages import listing
from ...publishing.markup import number
from ..analysis.evidence import MOST_STEPS, NEEDLESS_STEPS, Evidence
from ..analysis.findings import Effect, Findings, Test
from ..reading.terms import Term
from ..table import Table
from . import phrases
from .blocks import Led, as_html
from .phrases import counted
from .summary import names_of

OTHERS = 15  # columns that are listed besides the findings and the kept ones
MOST_LEVELS = 30
RANKED = 10
STEPS = 12


def effects(table: Table, findings: Findings) -> HTML:
    """Every finding and kept column, and the others with the smallest p-values."""
    shown = [test for test in findings.tests if test.is_finding or test.term.kept]
    others = [test for test in findings.tests if not (test.is_finding or test.term.kept)]
    rows = [_effect_row(test) for test in shown + others[:OTHERS]]
    kind = "least squares, since there are rows to spare"
    if findings.estimator.method_ == "hybrid":
        kind = "the de-biased lasso, which assumes that few effects are large"
    unlisted = len(others) - OTHERS
    return as_html(
        f"The estimates come from {kind}, and allow for unequal error variances. An interval holds "
        "for one column chosen in advance. The adjusted p-value allows for having looked at them "
        f"all, and makes a finding if it is at most {1 - findings.level:.3g}. A text column is "
        "tested as a whole, and shown by its clearest level, which may overstate that level. "
        "Levels of one row take no part in its test.",
        pd.DataFrame(rows, columns=["Column", "Change", _heading(table, findings), "Adjusted p"]),
        f"Not listed: {counted(unlisted, 'column')} with larger p-values." if unlisted > 0 else "",
    )


def _heading(table: Table, findings: Findings) -> str:
    unit = f" in {table.unit}" if table.unit else ""
    return f"Effect{unit} ({100 * findings.level:g}% interval)"


def _effect_row(test: Test) -> list[str | Led]:
    change = phrases.change_in(test.term, test.effect.feature)
    name = names_of(test) + (" (kept)" if test.term.kept else "")
    words = f"{test.term.name}, for all: {change.words}" if test.is_group else change.words
    pvalue = phrases.pvalue(test.pvalue)
    mark = "finding as a group" if test.is_group else "finding"
    return [
        Led(name, "") if test.is_finding else name,
        words,
        phrases.estimate(test.effect, change.amount),
        Led(pvalue, mark) if test.is_finding else pvalue,
    ]


def levels(table: Table, findings: Findings) -> HTML:
    """The levels of the text columns that are findings, or kept."""
    tests = [test for test in findings.tests if test.is_finding or test.term.kept]
    terms = [test.term for test in tests if len(test.term.features) > 1 and not test.is_group]
    blocks: list[Led | pd.DataFrame] = []
    for term in terms[:3]:
        blocks += _levels_of(term, table, findings)
    rest = [term.name for term in terms[3:]]
    return as_html(
        *blocks, f"The levels of {listing(rest, 30)} are in results.csv." if rest else ""
    )


def _levels_of(term: Term, table: Table, findings: Findings) -> list[Led | pd.DataFrame]:
    estimates = findings.features.loc[list(term.features), list(Effect._fields[1:])]
    shown = estimates.nsmallest(MOST_LEVELS, "pvalue").sort_values("coef", ascending=False)
    rows = [
        [
            term.level_of(effect.feature),
            f"{term.features[effect.feature].sum():,}",
            phrases.estimate(effect, 1),
        ]
        for effect in map(Effect._make, shown.itertuples())
    ]
    text = f"Each level against {term.baseline!r}, the commonest."
    if len(shown) < len(estimates):
        text += f" These are the clearest {len(shown)} of {len(estimates):,}."
    columns = ["Level", "Rows", _heading(table, findings)]
    return [Led(f"{term.name}.", text), pd.DataFrame(rows, columns=columns)]


def _found_features(findings: Findings) -> set[str]:
    return {name for test in findings.found for term in test.terms for name in term.features}


def _marked(feature: str, found: set[str]) -> str | Led:
    return Led(feature, "(in a finding)") if feature in found else feature


def ranking(findings: Findings, evidence: Evidence) -> HTML:
    """The first features by generalized t."""
    selected = evidence.ranking[evidence.ranking["generalized_t"] > 0].sort_values("rank")
    if selected.empty:
        return as_html("The lasso selects no feature that can be ranked.")
    found = _found_features(findings)
    rows = [
        [str(rank), _marked(feature, found), "up" if coef > 0 else "down", number(score, 2)]
        for feature, coef, score, rank in selected.head(RANKED).itertuples()
    ]
    return as_html(
        pd.DataFrame(rows, columns=["Rank", "Feature", "Direction", "Score"]),
        f"These are the first {RANKED} of {len(selected):,}." if len(selected) > RANKED else "",
    )


def path(table: Table, findings: Findings, evidence: Evidence) -> HTML:
    """The first steps of the path, and a model's size if their tests support one."""
    found = _found_features(findings)
    rows = [
        [str(step), _marked(feature, found), phrases.pvalue(pvalue)]
        for feature, step, pvalue in evidence.steps.head(STEPS).itertuples(index=False)
    ]
    steps = pd.DataFrame(rows, columns=["Step", "Feature that enters", "p-value of the step"])
    if table.groups is not None:
        steps = steps.iloc[:, :2]
    more = len(evidence.steps) - STEPS
    return as_html(
        _about_model_size(table, findings, evidence),
        steps,
        f"Not listed: {counted(more, 'later step')}." if more > 0 else "",
    )


def _about_model_size(table: Table, findings: Findings, evidence: Evidence) -> str:
    none = "No model size is given:"
    if evidence.steps.empty:
        return f"{none} there is no feature for the lasso to admit."
    if table.groups is not None:
        return f"{none} the tests along the path need independent rows."
    if evidence.model is None:
        return f"{none} the tests still find signal where the path ends, within {MOST_STEPS} steps."
    weights = table.penalty_weights
    model = [name for name in evidence.model if weights[name]]
    if not model:
        return (
            f"{none} the tests cannot tell the first steps from noise, as also happens when "
            "similar features enter together."
        )
    if not findings.matter_together:
        return f"{none} these tests assume more than those above, which found nothing."
    for test in findings.found:
        if not any(name in evidence.model for term in test.terms for name in term.features):
            return f"{none} the tests stop before the finding {test.term.name!r} enters."
    return (
        f"The tests support a model of {counted(len(model), 'feature')}"
        f"{'' if weights.all() else ' besides the kept ones'}: {listing(model, 12)}. That is by "
        f"the ForwardStop rule, which aims for at most {NEEDLESS_STEPS:.0%} of its steps to be "
        "needless. It is as far as these tests see signal, and adds no finding."
    )


def reading_notes(table: Table) -> list[str]:
    """Whatever was skipped, left out or interpreted."""
    notes = list(table.notes)
    by_reason: dict[str, list[str]] = {}
    for name, reason in (table.left_out | table.redundant).items():
        by_reason.setdefault(reason, []).append(name)
    reasons = list(by_reason.items())
    notes += [f"Left out {listing(names, 30)}: {reason}." for reason, names in reasons[:40]]
    if rest := [name for _, names in reasons[40:] for name in names]:
        notes.append(f"Also left out: {listing(rest, 30)}. For copies, results.csv says of what.")
    return notes


def reading(table: Table) -> HTML:
    """An account of the file's rows and columns."""
    numeric = [term.name for term in table.terms if term.baseline is None]
    texts = [term.name for term in table.terms if term.baseline is not None]
    places = table.y.index
    used = [
        f"Rows: {table.rows_read:,} read and {len(places):,} used, from {places.name} "
        f"{places[0]:,} to {places.name} {places[-1]:,}."
    ]
    if numeric:
        used.append(f"Numbers ({len(numeric):,}): {listing(numeric, 60)}.")
    if texts:
        used.append(
            f"Text ({len(texts):,}), with a dummy for each level but the commonest, and a level "
            f"'(missing)' for any blank or NA: {listing(texts, 60)}."
        )
    return as_html(used + reading_notes(table))
