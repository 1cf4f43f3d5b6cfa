import pickle

import numpy as np
import pandas as pd
import pytest
from helpers import (
    awkward,
    close,
    matrix,
    mixed_options,
    rate_error,
    record,
    regression,
    standardised,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, special
from sklearn.linear_model import LogisticRegression

import lassobook as lb
from lassobook import sources
from lassobook.solvers.newton import BAND

each_family = pytest.mark.parametrize("family", ["binomial", "cox"])


def residuals(y, predictor):
    """Observed less expected events, from the textbook's formulas."""
    if y.ndim == 1:
        return y - special.expit(predictor)
    time, event = y.T
    at_risk = time >= time[event == 1, None]
    return event - special.softmax(np.where(at_risk, predictor, -np.inf), axis=1).sum(axis=0)


def best_intercept(y, predictor):
    reach = abs(predictor).max() + 50
    return optimize.brentq(lambda a: residuals(y, predictor + a).sum(), -reach, reach, xtol=1e-14)


def breach(X, y, coef, alpha, *, weights=1.0, standardize=True, fit_intercept=True):
    """The largest breach of the optimality conditions."""
    if fit_intercept or y.ndim == 2:
        X = np.where(np.ptp(X, axis=0) > 0, X - X.mean(axis=0), 0)
    predictor = X @ coef
    if fit_intercept and y.ndim == 1:
        predictor += best_intercept(y, predictor)
    scale = np.sqrt(np.mean(X**2, axis=0)) if standardize else np.ones(X.shape[1])
    gradient = X.T @ residuals(y, predictor) / len(y) / np.where(scale > 0, scale, 1)
    bound = np.where(np.isinf(weights), 1e9, alpha * np.minimum(weights, 1e99))
    return np.where(coef != 0, abs(gradient - bound * np.sign(coef)), abs(gradient) - bound).max()


def assert_optimal(X, y, path, between=3, **options):
    assert (np.diff(path.alphas) < 0).all()
    steps = np.arange(len(path.alphas))
    for alpha in np.interp(
        np.linspace(0, steps[-1], steps[-1] * (between + 1) + 1), steps, path.alphas
    ):
        assert breach(X, y, path.coef_at(alpha), alpha, **options) <= 1e-7 * alpha + 1e-10
    assert (path.alphas[-1] == 0) == (path.status == "complete")


def outcomes(family, latent, seed=0, tied=False):
    """A response that rises with `latent`."""
    rng = np.random.default_rng(seed)
    if family == "binomial":
        y = latent > np.quantile(latent, rng.uniform(0.2, 0.8))
        y[[latent.argmin(), latent.argmax()]] = False, True
        return y.astype(float)
    ranks = np.searchsorted(np.sort(-latent), -latent)
    time = ranks // 4 if tied else ranks
    event = rng.random(len(latent)) < 0.7
    time[latent.argmin()] += 1
    event[latent.argmax()] = True
    return np.column_stack([time, event]).astype(float)


@pytest.mark.parametrize("name", ["f_logistic", "g_cox"])
def test_matches_glmnet(name):
    expected = record(name)
    test = lb.covariance_test(
        matrix(f"{name}_X"),
        matrix(f"{name}_y"),
        family=expected["family"],
        max_steps=5,
        null="theory",
    )
    close(test.path.alphas, expected["alpha"])
    close(test.path.coefs, matrix(f"{name}_coef"))
    close(test.statistics, expected["statistic"], 1e-7)
    close(test.pvalues, np.exp(-test.statistics))
    assert test.path.status == "max_steps"


@each_family
def test_optimal_on_tied_and_collinear_designs(family):
    for seed in range(120):
        X, latent = awkward(seed)
        y = outcomes(family, latent, seed, tied=seed % 2)
        options = mixed_options(seed)
        path = lb.solution_path(X, y, family=family, **options)
        assert_optimal(X, y, path, **options)
        assert path.status in ("complete", "separation")


@each_family
@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(10, 60), st.integers(1, 80), st.floats(0, 0.99), st.integers(0, 1000))
def test_optimal_with_any_weights(family, n, p, rho, seed):
    X, latent = regression(n, p, seed, rho)
    y = outcomes(family, latent, seed, tied=seed % 2)
    weights = np.random.default_rng(seed).choice([1e-3, 0.5, 1, 3, np.inf], p)
    path = lb.solution_path(X, y, family=family, penalty_weights=weights, max_steps=25)
    assert_optimal(X, y, path, between=1, weights=weights)


@each_family
def test_optimal_on_spectra_with_many_drops(family):
    table = pd.read_csv(sources.data("designs/meats.csv.gz")).head(80)
    X, y = table.drop(columns="fat").to_numpy(), outcomes(family, table["fat"].to_numpy())
    path = lb.solution_path(X, y, family=family, max_steps=30)
    assert_optimal(X, y, path)
    assert (path.to_frame()["event"] == "leaves").sum() >= 5


@each_family
def test_optimal_when_the_information_is_made_in_several_bands(family):
    X, latent = regression(400, 2 * BAND + 5)
    y = outcomes(family, np.random.default_rng(0).normal(latent, 3 * latent.std()))
    path = lb.solution_path(X, y, family=family)
    assert path.status == "complete"
    assert_optimal(X, y, path, between=0)


@each_family
def test_a_wild_outlier_neither_overflows_nor_ends_the_path(family):
    X, latent = regression(200, 20)
    X[0, :5] = 99999
    y = outcomes(family, latent + np.random.default_rng(0).normal(size=200))
    path = lb.solution_path(X, y, family=family)
    assert path.status == "complete"
    assert_optimal(X, y, path, between=0)


def test_a_complete_path_ends_at_maximum_likelihood():
    X, latent = regression(200, 6)
    y = outcomes("binomial", latent)
    path = lb.solution_path(X, y, family="binomial")
    expected = LogisticRegression(alpha=0, solver="newton-cholesky", tol=1e-12).fit(X, y)
    close(path.coefs[-1], expected.coef_[0], 1e-7)
    close(path.intercepts[-1], expected.intercept_[0], 1e-7)
    close(path.intercepts[0], special.logit(y.mean()))


@each_family
def test_unpenalised_columns_are_in_from_the_start(family):
    X, latent = regression(120, 150)
    X[:, :3] = np.eye(3)[np.arange(120) % 3]  # a full set of dummies
    y = outcomes(family, latent)
    weights = np.r_[np.zeros(5), np.ones(145)]
    test = lb.covariance_test(X, y, family=family, penalty_weights=weights, max_steps=8)
    assert test.path.coefs[:, 3:5].all()
    assert test.to_frame()["feature"].min() >= 5
    assert_optimal(X, y, test.path, weights=weights)
    if family == "binomial":
        close(test.path.intercepts, [best_intercept(y, X @ coef) for coef in test.path.coefs])


@each_family
def test_each_statistic_is_the_gain_over_a_refit_without_the_newcomer(family):
    X, latent = regression(60, 30, rho=0.95, signals=6)
    y = outcomes(family, latent + 3 * np.random.default_rng(0).normal(size=60))
    test = lb.covariance_test(X, y, family=family, max_steps=20, null="theory")
    path = test.path
    assert "leaves" in set(path.to_frame()["event"])
    score = residuals(y, np.full(60, path.intercepts[0]))
    for row in test.to_frame().iloc[1:].itertuples():
        k = np.flatnonzero(path.alphas == row.alpha)[0]
        weights = np.where(path.coefs[k] != 0, 1, np.inf)
        smaller = lb.solution_path(X, y, family=family, penalty_weights=weights)
        without = smaller.coef_at(path.alphas[k + 1])
        assert breach(X, y, without, path.alphas[k + 1], weights=weights) < 1e-9
        change = X @ (path.coefs[k + 1] - without)
        close(row.statistic, score @ change, 1e-6)
        at_knot = residuals(y, X @ path.coefs[k] + path.intercepts[k])
        close(row.local_statistic, at_knot @ change, 1e-6)


@each_family
def test_complete_separation_ends_the_path(family):
    X, latent = regression(30, 100)
    y = outcomes(family, latent)
    test = lb.covariance_test(X, y, family=family)
    assert test.path.status == "separation"
    assert "separate the outcomes" in " ".join(repr(test).split())
    assert np.isfinite(test.statistics).all()
    predictor = X @ test.path.coefs[-1]
    if family == "binomial":
        assert predictor[y == 1].min() > predictor[y == 0].max()
    else:
        assert all(
            predictor[i] == predictor[y[:, 0] >= y[i, 0]].max() for i in np.flatnonzero(y[:, 1])
        )


@each_family
def test_a_level_without_events_ends_the_path_after_all_the_others_have_entered(family):
    X, latent = regression(100, 5)
    y = outcomes(family, latent + 2 * np.random.default_rng(1).normal(size=100))
    events = y if family == "binomial" else y[:, 1]
    X[:, 0] = (events == 0) & (np.arange(100) > 70)
    path = lb.solution_path(X, y, family=family)
    assert path.status == "separation"
    assert path.coefs[-1].all()
    frame = pd.DataFrame(X, columns=list("abcde"))
    with pytest.raises(ValueError, match=r"unpenalised columns \('a'\) separate"):
        lb.solution_path(frame, y, family=family, penalty_weights=[0, 1, 1, 1, 1])


def test_one_column_that_separates_is_significant():
    x = np.linspace(-1, 1, 40)[:, None]
    test = lb.covariance_test(x, x[:, 0] > 0, family="binomial")
    assert test.path.status == "separation"
    assert test.pvalues[0] <= 0.001


def test_cox_depends_on_the_order_of_the_times_and_not_of_the_rows():
    X, latent = regression(80, 10)
    y = outcomes("cox", latent, tied=True)
    order = np.random.default_rng(0).permutation(80)
    other = pd.DataFrame({"days": np.exp(y[order, 0]), "died": y[order, 1] == 1})
    first = lb.covariance_test(X, y, family="cox", null="theory")
    second = lb.covariance_test(X[order], other, family="cox", fit_intercept=False, null="theory")
    close(second.statistics, first.statistics, 1e-6)
    assert not first.path.intercepts.any()


def test_any_two_values_are_classes_and_the_larger_is_modelled():
    X, latent = regression(80, 10)
    y = outcomes("binomial", latent)
    expected = lb.solution_path(X, y, family="binomial").coefs
    for coded in (y == 1, 2 * y - 1, y + 1):
        close(lb.solution_path(X, coded, family="binomial").coefs, expected)


@each_family
def test_a_result_prints_plots_and_pickles(family):
    X, latent = regression(80, 10)
    test = pickle.loads(
        pickle.dumps(lb.covariance_test(X, outcomes(family, latent), family=family))
    )
    assert {"binomial": "logistic lasso", "cox": "Cox lasso"}[family] in repr(test)
    assert "sigma" not in repr(test)
    assert len(test.path.plot().lines) == 10
    assert len(test.plot().lines) == 2
    assert test.forward_stop(pvalues="covariance") >= 1
    with pytest.raises(ValueError, match="linear model"):
        test.forward_stop()


TIMES = np.arange(1.0, 9)
EVENTS = np.arange(8) % 2


@pytest.mark.parametrize(
    ("y", "options", "message"),
    [
        (np.ones(8), {"family": "binomial"}, "only one class"),
        (TIMES % 3, {"family": "binomial"}, "two values.*has 3"),
        (list("abababab"), {"family": "binomial"}, "text"),
        (np.c_[TIMES, EVENTS], {"family": "binomial"}, "one-dimensional"),
        (EVENTS, {"family": "binomial", "penalty": "scad"}, "only penalty"),
        (EVENTS, {"family": "binomial", "sigma": 1}, "sigma applies only"),
        (EVENTS, {"family": "logistic"}, "family must be one of"),
        (TIMES, {"family": "cox"}, r"\(n, 2\), with the columns time and event"),
        (np.c_[EVENTS, TIMES], {"family": "cox"}, "may be swapped"),
        (np.c_[TIMES, EVENTS + 1], {"family": "cox"}, "1 for an event and 0"),
        (np.c_[TIMES, 0 * EVENTS], {"family": "cox"}, "no events"),
        (np.c_[TIMES, TIMES == 8], {"family": "cox"}, "No row outlives"),
        (np.c_[TIMES - 3, EVENTS], {"family": "cox"}, "negative time"),
        (np.c_[np.r_[TIMES[:7], np.nan], EVENTS], {"family": "cox"}, "first at row 7"),
        (EVENTS, {}, 'two values.*family="binomial"'),
        (EVENTS, {"sigma": 0.5, "max_steps": 1}, "two values"),
    ],
)
def test_a_response_that_does_not_suit_the_family_is_refused(y, options, message):
    X, _ = regression(8, 3)
    with pytest.raises(ValueError, match=message):
        lb.covariance_test(X, y, **options)


def test_two_values_may_have_an_exact_first_step_and_a_path():
    X, _ = regression(8, 3)
    assert lb.covariance_test(X, EVENTS, max_steps=1).null == "permutation"
    assert lb.solution_path(X, EVENTS).status == "complete"


def draw(family, rng, predictor, share):
    """A response from the model, with about this share of events."""
    if family == "binomial":
        latent = predictor + rng.logistic(size=len(predictor))
        return latent > np.quantile(latent, 1 - share)
    time = rng.exponential(np.exp(-predictor))
    end = np.quantile(time, share)
    return np.column_stack([np.minimum(time, end), time < end])


@each_family
@pytest.mark.parametrize("fault", ["rare events on rare dummies", "a strong signal"])
def test_the_default_holds_its_size_where_the_limit_law_does_not(family, fault):
    rng = np.random.default_rng(0)
    if fault == "a strong signal":
        X = standardised(np.exp(0.6 * rng.normal(size=(1000, 8))))
        predictor, step = 4 * X[:, 0], 1
    else:
        X = np.repeat(np.eye(100), 3, axis=0)[:, :30] + 0.01 * rng.normal(size=(300, 30))
        predictor, step = np.zeros(300), 0
    count = 300
    by_default, by_theory = np.zeros((2, count))
    for k in range(count):
        y = draw(family, rng, predictor, 0.1)
        test = lb.covariance_test(
            X, y, family=family, max_steps=step + 1, n_permutations=99, random_state=k
        )
        by_default[k] = test.pvalues[step] <= 0.05
        by_theory[k] = np.exp(-test.statistics[step]) <= 0.05
    limit = 0.05 + 3 * rate_error(0.05, count)
    assert by_default.mean() < limit < by_theory.mean()


@each_family
def test_simulated_steps_find_signals(family):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 20))
    y = draw(family, rng, X[:, :2] @ [2, 1], 0.4)
    test = lb.covariance_test(X, y, family=family, max_steps=4, null="permutation")
    assert set(test.step_nulls) == {"permutation"}
    assert test.pvalues[:2].tolist() == [0.001, 0.001]
    assert test.pvalues[2:].min() > 0.01


@each_family
def test_nothing_is_simulated_where_events_are_many(family):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2000, 10))
    test = lb.covariance_test(X, draw(family, rng, X[:, :3] @ [1, -0.7, 0.5], 0.5), family=family)
    assert "permutation" not in test.step_nulls
    published = np.array(test.step_nulls) == "theory"
    expected = np.where(published, test.statistics, test.local_statistics)
    close(test.pvalues, np.exp(-np.maximum(expected, 0)))
