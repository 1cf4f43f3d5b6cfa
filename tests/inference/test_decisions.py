import numpy as np
import pandas as pd
import pytest
from helpers import close, rate_error, regression, with_ones
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import lassobook as lb
from lassobook.simulation import real_designs

each_method = pytest.mark.parametrize("method", ["auto", "nodewise"])


def infer(X, y, method="auto", **options):
    return lb.bootstrap(lb.DebiasedLasso(method=method), X, y, n_resamples=199, **options)


def ranges(result, X, simultaneous=True):
    """The least and the most of each absolute effect, by trying the limits and zero."""
    limits = result.confidence_interval(simultaneous=simultaneous) * np.std(X, axis=0)[:, None]
    return abs(np.clip(0, *limits.T)), abs(limits).max(axis=1)


def holds_every_rank(intervals, effects):
    """Equal effects may take their ranks in any order."""
    best, worst = intervals.T
    first, last = stats.rankdata(-effects, "min"), stats.rankdata(-effects, "max")
    return ((best <= first) & (last <= worst)).all()


def ladder(n, p, rng):
    """Columns in unlike units, whose effects fall from 4 to 0 with alternating signs."""
    X = rng.normal(size=(n, p)) * 10.0 ** rng.uniform(-2, 2, p)
    effects = np.maximum(4.0 - np.arange(p), 0)
    return X, X @ (effects * (-1) ** np.arange(p) / X.std(axis=0)) + rng.normal(size=n)


@each_method
@pytest.mark.parametrize("p", [6, 80])
def test_clear_effects_get_their_own_ranks_and_verdicts(method, p):
    result = infer(*ladder(400, p, np.random.default_rng(0)), method)
    assert result.rank_intervals().tolist() == [[k, k] for k in (1, 2, 3, 4)] + [[5, p]] * (p - 4)
    assert result.relevance(2).tolist() == ["relevant"] * 2 + ["undecided"] + ["negligible"] * (
        p - 3
    )
    assert 1 < result.group_bound(range(3, p)) < 1.4


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(30, 200), st.integers(61, 90), st.floats(0.05, 3), st.integers(0, 100))
def test_they_follow_from_the_simultaneous_intervals(n, p, threshold, seed):
    X, y = ladder(n, p, np.random.default_rng(seed))
    result = infer(X, y)
    least, most = ranges(result, X)
    above = least[:, None] > most
    assert (result.rank_intervals() == np.c_[1 + above.sum(axis=0), p - above.sum(axis=1)]).all()
    assert ((result.relevance(threshold) == "relevant") == (least > threshold)).all()
    assert ((result.relevance(threshold) == "negligible") == (most < threshold)).all()
    close(result.group_bound([5, 9]), most[[5, 9]].max())
    _, alone = ranges(result, X, simultaneous=False)
    close(result.group_bound([5, 9], prespecified=True), alone[[5, 9]].max())


def test_two_effects_are_ordered_when_the_textbooks_contrasts_are_both_clear():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 2)) @ [[1, 0.8], [0, 0.6]]
    X /= X.std(axis=0)
    covariance = np.linalg.inv(with_ones(X).T @ with_ones(X))[:2, :2]
    contrasts = np.array([[1, -1], [1, 1]])  # independent, since the columns have one scale
    critical = stats.t.isf((1 - np.sqrt(0.95)) / 2, 57)
    outcomes = []
    for _ in range(60):
        y = X @ [rng.uniform(0, 2), rng.choice([-0.5, 0.5])] + rng.normal(size=60)
        coef, (rss,), *_ = np.linalg.lstsq(with_ones(X), y)
        t = contrasts @ coef[:2] / np.sqrt(np.diag(contrasts @ covariance @ contrasts.T) * rss / 57)
        if abs(abs(t).min() - critical) > 0.1:  # the simulated critical value has an error
            result = lb.bootstrap(lb.DebiasedLasso(robust=False), X, y, n_resamples=9999)
            ordered = [[1, 1], [2, 2]] if t.prod() > 0 else [[2, 2], [1, 1]]
            outcomes.append(abs(t).min() > critical)
            assert result.rank_intervals().tolist() == (ordered if outcomes[-1] else [[1, 2]] * 2)
    assert 10 < sum(outcomes) < 50


@pytest.mark.parametrize("grouped", [False, True])
def test_equal_effects_are_the_worst_case_and_keep_the_level(grouped):
    rng = np.random.default_rng(0)
    X, _ = regression(200, 8)
    groups = np.arange(200) // 4 if grouped else None
    signal = X @ ((-1.0) ** np.arange(8) / X.std(axis=0))
    count = 400
    covered = 0
    for k in range(count):
        errors = rng.normal(size=200) + grouped * np.repeat(rng.normal(size=50), 4)
        result = infer(X, signal + errors, groups=groups, random_state=k)
        covered += holds_every_rank(result.rank_intervals(), np.ones(8))
    assert 0.95 - 3 * rate_error(0.95, count) < covered / count < 0.998


@pytest.mark.parametrize("name", ["Diabetes", "Chemical yield", "Houses"])
def test_they_cover_on_real_designs(name):
    scenario = real_designs.scenario(name)
    effects = abs(scenario.beta)
    rng = np.random.default_rng(0)
    count = 60
    covered = np.zeros(2)
    for _ in range(count):
        result = infer(scenario.design, scenario.response(rng, snr=10))
        unfound = ~(result.pvalues_adjusted <= 0.05)
        covered[0] += holds_every_rank(result.rank_intervals(), effects)
        covered[1] += result.group_bound(unfound) >= effects[unfound].max()
    assert (covered / count > 0.95 - 3 * rate_error(0.95, count)).all()


@each_method
def test_an_effect_that_cannot_be_determined_can_be_anything(method):
    X, y = ladder(200, 5, np.random.default_rng(0))
    with pytest.warns(UserWarning, match="duplicated"):
        result = infer(np.c_[X, X[:, 4]], y, method)
    assert result.rank_intervals().tolist() == [[1, 3], [2, 4], [3, 5], [4, 6], [1, 6], [1, 6]]
    assert result.relevance(100).tolist() == ["negligible"] * 4 + ["undecided"] * 2
    assert result.group_bound([3, 4]) == np.inf
    assert np.isfinite(result.plot_relevance(1).get_xlim()).all()
    assert result.plot_group_bounds({"copies": [4, 5]}).texts[0].get_text() == "no bound"


def test_one_column_has_rank_one():
    assert infer(*regression(30, 1)).rank_intervals().tolist() == [[1, 1]]


def test_plots_show_the_same_numbers_and_keep_names_as_text():
    X, y = ladder(300, 6, np.random.default_rng(0))
    result = infer(pd.DataFrame(X, columns=["$a$", *"bcdef"]), y)
    ax = result.plot_ranks()
    assert ax.get_yticklabels()[0].get_text() == r"\$a\$"
    assert [(bar.get_x(), bar.get_width()) for bar in ax.patches][3:5] == [(3.5, 1), (4.5, 2)]
    legend = result.plot_relevance(2, features=["b", "c"]).get_legend()
    assert [text.get_text() for text in legend.texts] == ["relevant", "undecided", "threshold"]
    (bar,) = result.plot_group_bounds({"rest": ["e", "f"]}).patches
    close(bar.get_width(), result.group_bound(["e", "f"]))


def test_bad_requests_name_their_cause():
    X, y = regression(60, 5)
    result = infer(X, y)
    lasso = lb.bootstrap(lb.Lasso(), X, y, n_resamples=20)
    for call, message in [
        (lambda: result.relevance(-1), "threshold must be"),
        (lambda: result.rank_intervals(95), "level must be"),
        (lambda: result.group_bound([]), "empty"),
        (lambda: result.group_bound(["x"]), "not among the columns"),
        (lambda: result.plot_group_bounds([[0, 1]]), "must be a dict"),
        (lasso.rank_intervals, "Only DebiasedLasso"),
        (lambda: lasso.relevance(1), "Only DebiasedLasso"),
        (lambda: lasso.group_bound([0]), "Only DebiasedLasso"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
