"""What limits the analysis, from the gravest to the least."""

from itertools import combinations

import numpy as np

from ...messages import listing
from ..reading.choices import as_arguments
from ..table import Table
from .evidence import Fit
from .findings import Findings

LOST_ROWS = 0.1  # shares, from which each caution applies
ONE_ROW = 0.3
CURVED = 0.05
NEARLY_EXACT = 0.995
LITTLE_EXPLAINED = 0.1
NEIGHBOURS = 0.3  # a correlation
OPPOSED = 0.8  # likewise
SKEWED = 1.5
FEW_GROUPS = 20
ROWS_A_FEATURE = 10
RARE = 10  # rows


def gather(table: Table, findings: Findings, fit: Fit) -> list[str]:
    """Those that apply. Faults that can make a finding wrong come before those that lose some."""
    gravest = [_one_row(table), _dependent_rows(table, fit)]
    gravest.insert(0 if table.gaps.complete.mean() < 0.5 else 2, _lost_rows(table))
    cautions = [
        *gravest,
        _nearly_exact(fit),
        _wide(table, findings),
        _curved(fit),
        _skewed(table, fit),
        _rare(findings),
        _undetermined(findings),
        _offsetting(findings),
        _near_copies(findings),
        _few_rows(table, findings),
        _little_explained(fit),
    ]
    return [caution for caution in cautions if caution]


def _lost_rows(table: Table) -> str:
    gaps = table.gaps
    rows, used = len(gaps.complete), len(table.y)
    if used > (1 - LOST_ROWS) * rows:
        return ""
    caution = (
        f"Only {used:,} of {rows:,} rows have every number, and they may be unlike the others."
    )
    if not gaps.costly:
        return f"{caution} Numbers are missing in {gaps.where}."
    option = as_arguments({"--exclude": gaps.costly})
    return f"{caution} With {option}, the analysis would use {gaps.rows_without_costly:,}."


def _one_row(table: Table) -> str:
    squares = (table.y - table.y.mean()) ** 2
    share = squares.max() / squares.sum()
    if share < max(ONE_ROW, 15 / len(squares)):
        return ""
    return (
        f"{table.y.index.name.capitalize()} {squares.idxmax()} alone holds {share:.0%} of the "
        "variation in the response. Check that it is a real observation; the estimates lean on it."
    )


def _dependent_rows(table: Table, fit: Fit) -> str:
    if table.groups is not None:
        count = table.groups.nunique()
        if count >= FEW_GROUPS:
            return ""
        return f"There are only {count} independent groups, so intervals are wide and approximate."
    remedy = "If rows belong together, as one subject's do, name their column in --groups."
    correlation = np.corrcoef(fit.residuals[1:], fit.residuals[:-1])[0, 1]
    is_sorted = table.y.is_monotonic_increasing or table.y.is_monotonic_decreasing
    if correlation > max(NEIGHBOURS, 3 / np.sqrt(len(table.y))) and not is_sorted:
        return (
            f"Neighbouring rows have similar errors (correlation {correlation:.2f}), as in a time "
            "series or a panel. The analysis takes rows to be independent, so intervals may be too "
            f"narrow and findings false. {remedy}{_in_runs(table)}"
        )
    if table.repeating:
        return (
            f"Labels repeat in {listing(table.repeating)}, and the analysis takes rows to be "
            f"independent. {remedy}"
        )
    return ""


def _in_runs(table: Table) -> str:
    """Name the columns that may label subjects: each value fills one run of rows."""
    names = list(table.repeating)
    for name, values in table.X.items():
        runs = 1 + np.count_nonzero(np.diff(values))
        is_label = (values % 1 == 0).all() and runs == values.nunique()
        if is_label and FEW_GROUPS <= runs <= len(values) / 2:
            names.append(str(name))
    return f" It may be {listing(names, 3)}." if names else ""


def _nearly_exact(fit: Fit) -> str:
    if fit.explained < NEARLY_EXACT:
        return ""
    return (
        "The fit is almost exact. Check whether a column was computed from the response, or the "
        "response from it; if so, --exclude it."
    )


def _wide(table: Table, findings: Findings) -> str:
    if findings.estimator.method_ != "hybrid":
        return ""
    n, p = table.X.shape
    caution = (
        f"There are {p:,} features and only {n:,} rows. The intervals assume that few effects are "
        "large, and real effects are easily missed."
    )
    selected = np.count_nonzero(findings.estimator.lasso_coef_)
    if selected * np.log(p) > n / 2:
        caution += f" The lasso uses {selected} features, so treat the intervals as approximate."
    return caution


def _standardised(values: np.ndarray) -> np.ndarray:
    """scipy.stats has this too, but is slow to import."""
    return (values - values.mean()) / values.std()


def _curved(fit: Fit) -> str:
    if fit.selected == 0:
        return ""
    z = _standardised(fit.fitted)
    square = z**2 - 1 - z * np.mean(z**3)  # what a line leaves of it
    terms = square * fit.residuals
    gain = terms.sum() ** 2
    is_clear = gain > 9 * np.sum(terms**2)
    if not is_clear or gain <= CURVED * (square @ square) * (fit.residuals @ fit.residuals):
        return ""
    return (
        "The residuals curve, so the relation is not a straight line, and each effect is an "
        "average slope. A column may then be a finding only because it helps to follow the curve."
    )


def _skewed(table: Table, fit: Fit) -> str:
    if np.mean(_standardised(fit.residuals) ** 3) < SKEWED:
        return ""
    caution = "The errors have a long upper tail, so a few large responses weigh heavily."
    return f"{caution} The response's logarithm may suit better." if table.y.min() > 0 else caution


def _rare(findings: Findings) -> str:
    rare = []
    for test in findings.found:
        values = test.term.features[test.effect.feature].astype(float)
        if np.count_nonzero(values != np.median(values)) < min(RARE, len(values) / 5):
            rare.append(test.effect.feature)
    return f"The estimate for {listing(rare)} rests on fewer than {RARE} rows." if rare else ""


def _undetermined(findings: Findings) -> str:
    names = [name for members in findings.estimator.dependent_sets_ for name in members]
    if not names:
        return ""
    return f"The data cannot tell {listing(names)} from other features, so they have no interval."


def _offsetting(findings: Findings) -> str:
    """Near-copies that are each a finding, and whose parts in the fit move against each other."""
    parts = {
        test.term.name: test.effect.coef * test.term.features[test.effect.feature]
        for test in findings.found
        if not test.is_group and len(test.term.features) == 1
    }
    for group in findings.near_copies:
        for pair in combinations([term.name for term in group if term.name in parts], 2):
            if np.corrcoef([parts[name] for name in pair])[0, 1] < -OPPOSED:
                return (
                    f"{pair[0]!r} and {pair[1]!r} overlap closely, and their effects work against "
                    "each other. Read the two together, since one seldom moves without the other."
                )
    return ""


def _near_copies(findings: Findings) -> str:
    alone = {test.term.name for test in findings.found if not test.is_group}
    hidden = [g for g in findings.near_copies if any(term.name not in alone for term in g)]
    if not hidden:
        return ""
    return (
        f"Some columns overlap closely, such as {listing((term.name for term in hidden[0]), 4)}. "
        "Each is judged with the others held fixed, so its own effect is uncertain."
    )


def _few_rows(table: Table, findings: Findings) -> str:
    n, p = table.X.shape
    if n >= max(50, ROWS_A_FEATURE * p) or findings.estimator.method_ == "hybrid":
        return ""
    return f"With {n:,} rows for {p + 1:,} coefficients, modest effects are easily missed."


def _little_explained(fit: Fit) -> str:
    if fit.explained >= LITTLE_EXPLAINED:
        return ""
    return "Nearly all of what moves the response is not in these columns, or not linear in them."
