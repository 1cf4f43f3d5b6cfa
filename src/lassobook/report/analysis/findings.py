"""Which columns matter, under one bound on the chance of any false finding.

Each numeric column is one test, and each text column one test of all its levels. So is each group
of near-copies, and the set of all columns. Bonferroni's rule shares the error among the tests,
with half of it for the kept columns if there are any. Single features then pool their shares, and
are judged by the law of their largest statistic.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...inference.debiased_lasso import DebiasedLasso
from ...inference.debiasing.noise import normal_scores
from ...inference.multipliers import exceedance
from ...inference.resampling.bootstrap import bootstrap
from ...inference.results.inference import InferenceResult
from ..reading.terms import Term
from ..table import Table
from . import near_copies

MOST_GROUPS_TESTED = 30  # those nearest to the response; the others still count as tests


class Effect(NamedTuple):
    """The change in the response for one unit of a feature, with its interval and own p-value."""

    feature: str
    coef: float
    lower: float
    upper: float
    pvalue: float


@dataclass(frozen=True)
class Test:
    """A test of one term, or of a group of near-copies.

    Attributes
    ----------
    pvalue : float
        Adjusted for all the tests.
    effect : Effect
        Of the first term: for text, of its clearest level. In a group, the first term stands in
        for the others, which are then out of the model.
    size : float
        The standard deviation of what the first term adds to the fit.
    """

    terms: list[Term]
    pvalue: float
    is_finding: bool
    effect: Effect
    size: float

    @property
    def term(self) -> Term:
        return self.terms[0]

    @property
    def is_group(self) -> bool:
        return len(self.terms) > 1


@dataclass(frozen=True)
class Findings:
    """The tests, and the estimates behind them.

    Attributes
    ----------
    tests : list of Test
        One for each term, and one for each group that is a finding. Findings come first, from the
        largest; then the others, by p-value.
    features : DataFrame
        For each feature: coef, lower, upper, pvalue and pvalue_adjusted.
    matter_together : bool
        Whether some column that is not kept matters, even if none can be named.
    near_copies : list of lists of Term
    """

    tests: list[Test]
    features: pd.DataFrame
    matter_together: bool
    near_copies: list[list[Term]]
    level: float
    estimator: DebiasedLasso

    @property
    def found(self) -> list[Test]:
        return [test for test in self.tests if test.is_finding]


def find(table: Table, level: float = 0.95, resamples: int = 999, seed: int = 0) -> Findings:
    """Test the table's terms, with a chance of 1 - `level` of any false finding."""
    error = round(1 - level, 12)
    result = _infer(table, table.penalty_weights, resamples, seed)
    features = _estimates(result, level)
    kept = [term for term in table.terms if term.kept]
    free = [term for term in table.terms if not term.kept]
    groups = near_copies.find(free)
    families = bool(kept) + bool(free)
    kept_factor = families * len(kept)
    free_factor = families * (len(free) + len(groups) + (len(free) > 1))

    pvalues = _term_pvalues(result, kept, kept_factor) | _term_pvalues(result, free, free_factor)
    features["pvalue_adjusted"] = [
        _feature_pvalue(pvalue, term, pvalues[term.name], kept_factor if term.kept else free_factor)
        for term, pvalue in zip(_owners(table), features["pvalue"], strict=True)
    ]
    named = {name for name, pvalue in pvalues.items() if pvalue <= error}
    tests = [_test([term], pvalues[term.name], error, features) for term in table.terms]

    found_groups = []
    for group in _promising(groups, table, named):
        names = {term.name for term in group}
        if not names & named and (pvalue := _joint(result, group, free_factor)) <= error:
            found_groups.append((group, pvalue))
            named |= names
    if found_groups:
        stand_ins = _stand_ins(table, [group for group, _ in found_groups], level, seed)
        tests += [_test(group, pvalue, error, stand_ins) for group, pvalue in found_groups]

    together = any(term.name in named for term in free)
    if not together and len(free) > 1:
        together = _joint(result, free, free_factor) <= error
    return Findings(sorted(tests, key=_order), features, together, groups, level, result.estimator)


def _infer(table: Table, weights: pd.Series, resamples: int, seed: int) -> InferenceResult:
    estimator = DebiasedLasso(penalty_weights=weights, random_state=seed)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "X has constant or duplicated")  # the report names them
        result = bootstrap(
            estimator,
            table.design,
            table.y,
            n_resamples=resamples,
            n_jobs=-1,
            random_state=seed,
            groups=table.groups,
        )
    assert isinstance(result, InferenceResult)
    return result


def _estimates(result: InferenceResult, level: float) -> pd.DataFrame:
    return result.to_frame(level)[["coef", "lower", "upper", "pvalue"]].copy()


def _owners(table: Table) -> list[Term]:
    return [term for term in table.terms for _ in term.features]


def _term_pvalues(result: InferenceResult, terms: list[Term], factor: int) -> dict[str, float]:
    """Adjusted p-values, where each test has one part in `factor` of the error."""
    adjusted = {t.name: _joint(result, [t], factor) for t in terms if len(t.features) > 1}
    single = {t.name: next(iter(t.features)) for t in terms if len(t.features) == 1}
    if single:
        positions = pd.Index(result.features).get_indexer(list(single.values()))
        own = result.pvalues[positions]
        maxima = np.fmax.reduce(abs(result.draws[:, positions]), axis=1, initial=0)
        # The true value lies between these bounds, which also reach below 1 / resamples.
        pooled = np.clip(exceedance(maxima, normal_scores(own)), own, len(single) * own)
        adjusted |= dict(zip(single, np.minimum(1, pooled * factor / len(single)), strict=True))
    return adjusted


def _feature_pvalue(own: float, term: Term, of_term: float, factor: int) -> float:
    """A level is judged only once its column is a finding, and then within the column's share."""
    if len(term.features) == 1:
        return of_term
    return float(np.clip(own * factor * len(term.features), of_term, 1))


def _joint(result: InferenceResult, terms: Sequence[Term], factor: int) -> float:
    try:
        pvalue = result.group_test([name for term in terms for name in term.tested])
    except ValueError:  # in a wide table, the selected features may determine them all
        return np.nan
    return min(1.0, factor * pvalue)


def _promising(groups: list[list[Term]], table: Table, named: set[str]) -> list[list[Term]]:
    """The groups to test, in their order. Leaving some untested can only lose findings."""
    groups = [group for group in groups if named.isdisjoint(term.name for term in group)]
    if len(groups) <= MOST_GROUPS_TESTED:
        return groups
    closeness = table.X.corrwith(table.y).abs()
    best = [max(closeness[name] for term in group for name in term.features) for group in groups]
    return [groups[k] for k in sorted(np.argsort(best, kind="stable")[-MOST_GROUPS_TESTED:])]


def _stand_ins(table: Table, groups: list[list[Term]], level: float, seed: int) -> pd.DataFrame:
    """The estimates with only the first term of each group in the model."""
    weights = table.penalty_weights
    weights[[name for group in groups for term in group[1:] for name in term.features]] = np.inf
    return _estimates(_infer(table, weights, resamples=2, seed=seed), level)


def _test(terms: list[Term], pvalue: float, error: float, estimates: pd.DataFrame) -> Test:
    names = terms[0].tested
    positions = [estimates.index.get_loc(name) for name in names]
    rows = estimates.to_numpy()[positions, :4]
    clearest = int(np.nan_to_num(rows[:, 3], nan=2).argmin())
    effect = Effect(names[clearest], *rows[clearest].tolist())
    size = float(np.std(rows[:, 0] @ np.array([terms[0].features[name] for name in names])))
    return Test(terms, float(pvalue), bool(pvalue <= error), effect, size)


def _order(test: Test) -> tuple[bool, float, float]:
    if test.is_finding:
        return False, -test.size, 0
    return True, np.nan_to_num(test.pvalue, nan=2), np.nan_to_num(test.effect.pvalue, nan=2)
