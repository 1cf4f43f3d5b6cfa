"""The rules that choose a model's size from the tests along a path."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_diabetes

import lassobook as lb
from lassobook.simulation import designs

DIABETES = lb.covariance_test(*load_diabetes(return_X_y=True), null="theory")


def from_the_limit(rng, signals, nulls):
    """A test whose statistics are overwhelming, and then drawn from the limit law."""
    statistics = np.r_[np.full(signals, 100.0), rng.exponential(1 / np.arange(1, nulls + 1))]
    return replace(DIABETES, statistics=statistics, df=np.inf)


def assert_share(events, expected):
    assert abs(np.mean(events) - expected) < 3 * np.sqrt(expected * (1 - expected) / len(events))


def test_a_choice_at_the_edge_is_flagged():
    weighted = DIABETES.statistics[1:7] * np.arange(1, 7)
    assert DIABETES.q_statistics()[1] == pytest.approx(weighted.mean())
    with pytest.warns(UserWarning, match="too short"):
        assert DIABETES.choose_k0(k_max=4) == 4
    with pytest.raises(ValueError, match="need 20 statistics"):
        DIABETES.choose_k0(d=20)


def test_a_path_of_signals_alone_is_too_short_to_choose_from():
    with pytest.warns(UserWarning, match="too short"):
        from_the_limit(np.random.default_rng(0), signals=11, nulls=0).choose_k0()


@pytest.mark.parametrize("signals", [0, 2, 20])
def test_the_default_range_overshoots_as_rarely_as_a_five_percent_test(signals):
    rng = np.random.default_rng(0)
    chosen = np.array([from_the_limit(rng, signals, 60).choose_k0() for _ in range(2000)])
    assert chosen.min() == signals
    assert_share(chosen > signals, 0.05)


def test_the_default_range_finds_two_strong_signals_under_equal_correlation():
    rng = np.random.default_rng(0)
    right = []
    for _ in range(100):
        X = designs.unit_norm(designs.gaussian(rng, 200, 100, "equal", 0.5))
        y = 25 * X[:, :2].sum(axis=1) + rng.normal(size=200)
        test = lb.covariance_test(X, y, sigma=1, fit_intercept=False, max_steps=30)
        right.append(test.choose_k0() == 2)
    assert np.mean(right) > 0.95 - 3 * np.sqrt(0.95 * 0.05 / 100)


def test_tail_stop_has_its_exact_false_discovery_rate_under_the_limit():
    rng = np.random.default_rng(0)
    kept = np.array([from_the_limit(rng, 0, 30).tail_stop(0.1) for _ in range(3000)])
    assert_share(kept > 0, 0.1)  # Simes's identity
    assert from_the_limit(rng, 5, 30).tail_stop(1e-9) == 5


def test_mcp_is_put_on_the_scale_of_the_limit_law():
    X = np.eye(40)
    y = np.linspace(2, 3, 40)  # close knots, so MCP's statistics are the lasso's times 3 / 2
    options = {"sigma": 1, "fit_intercept": False, "max_steps": 12}
    mcp = lb.covariance_test(X, y, penalty="mcp", gamma=3, **options)
    assert mcp.q_statistics() == pytest.approx(lb.covariance_test(X, y, **options).q_statistics())
