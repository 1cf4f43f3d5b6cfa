import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lassobook.publishing import claims


@pytest.mark.parametrize(
    ("outcomes", "verdict"),
    [
        (["holds", "holds", None], "reproduced"),
        (["holds", "fails"], "not reproduced"),
        (["holds", "unclear"], "inconclusive"),
        (["fails", "unclear"], "not reproduced"),
        (["unclear"], "inconclusive"),
        ([None], "finding"),
    ],
)
def test_one_assertion_has_one_verdict(outcomes, verdict):
    assert claims.verdict([claims.Value("", 0, outcome=outcome) for outcome in outcomes]) == verdict


@pytest.mark.parametrize(
    ("parts", "verdict"),
    [
        (["reproduced", "reproduced", "finding"], "reproduced"),
        (["reproduced", "not reproduced"], "partly"),
        (["inconclusive", "reproduced"], "partly"),
        (["inconclusive", "not reproduced"], "not reproduced"),
        (["inconclusive", "finding"], "inconclusive"),
        (["finding"], "finding"),
    ],
)
def test_a_claim_is_partly_only_if_its_parts_differ(parts, verdict):
    assert claims.combined(parts) == verdict


@given(st.floats(-5, 5), st.floats(0, 5), st.floats(0, 5))
def test_a_wider_error_never_decides_a_range(estimate, stderr, more):
    precise = claims.Value("", estimate, stderr).within(-1, 1).outcome
    assert claims.Value("", estimate, stderr + more).within(-1, 1).outcome in {precise, "unclear"}


def test_an_imprecise_number_does_not_agree():
    assert claims.agrees("", 4, -58.9, 29, among=4, their_stderr=20).outcome == "unclear"
    assert claims.agrees("", 4, 4, 1, among=1).outcome == "unclear"
    assert claims.agrees("", 4, 4.1, 0.05, among=1).outcome == "holds"


def test_a_law_is_close_only_on_enough_draws():
    draws = np.random.default_rng(0).exponential(size=10_000)
    limit = claims.exponential(1)
    assert claims.distance("", draws[:200], limit, close=True).outcome == "unclear"
    assert claims.distance("", draws, limit, close=True).outcome == "holds"
    assert claims.distance("", 1.5 * draws, limit, close=True).outcome == "fails"
    copies = np.repeat(draws[:200, None], 50, axis=1)  # 200 draws, however many are listed
    assert claims.distance("", copies, limit, close=True).outcome == "unclear"


def test_an_ordering_needs_three_standard_errors():
    assert [claims.signed("", x, 1).outcome for x in (3.1, 2.9, -2.9, -3.1)] == [
        "holds",
        "unclear",
        "unclear",
        "fails",
    ]


def test_agreement_has_its_stated_simultaneous_level():
    rng = np.random.default_rng(0)
    trials = 3000
    differences = rng.normal(size=(trials, 5)) * 5
    alarms = [
        any(claims.agrees("", 0, d, 3, among=5, their_stderr=4).outcome == "fails" for d in row)
        for row in differences
    ]
    assert abs(np.mean(alarms) - 0.01) < 3 * np.sqrt(0.01 / trials)


def test_the_ks_limit_is_the_five_percent_point_of_500_draws():
    from scipy.stats import kstwo

    assert kstwo.isf(0.05, 500) == pytest.approx(claims.KS_LIMIT, abs=1e-3)
