import numpy as np
import pytest

from lassobook.publishing import claims


@pytest.mark.parametrize(
    ("outcomes", "verdict"),
    [
        (["holds", "holds", None], "reproduced"),
        (["holds", "fails"], "partly"),
        (["holds", "unclear"], "partly"),
        (["fails", "unclear"], "not reproduced"),
        (["unclear"], "inconclusive"),
        ([None], "finding"),
    ],
)
def test_verdicts(outcomes, verdict):
    assert claims.verdict([claims.Value("", 0, outcome=outcome) for outcome in outcomes]) == verdict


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
