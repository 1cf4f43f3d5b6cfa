import numpy as np
import pandas as pd
import pytest
from helpers import PENALTIES, awkward, close, matrix, mixed_options, record, regression, violation
from hypothesis import given, settings
from hypothesis import strategies as st

import lassobook as lb
from lassobook import sources


def assert_optimal(X, y, path, weights=1.0, **options):
    assert (np.diff(path.alphas) < 0).all()
    for alpha in np.r_[path.alphas, (path.alphas[1:] + path.alphas[:-1]) / 2]:
        coef = path.coef_at(alpha)
        breach = violation(X, y, coef, alpha, weights=weights, penalty=path.penalty, **options)
        assert breach <= 1e-9 * path.alphas[0] + 1e-13


@pytest.mark.parametrize(("name", "standardize"), [("a_sim", True), ("a_sim_raw", False)])
def test_matches_lars(name, standardize):
    X = matrix(f"{name}_X")
    y = matrix(f"{name}_y")
    expected = record(name)
    path = lb.solution_path(X, y, standardize=standardize)
    close(path.alphas * (np.sqrt(50) if standardize else 50), [*expected["knots"], 0])
    close(path.coefs, matrix(f"{name}_coef"))
    events = path.to_frame()
    signed = (events["feature"] + 1) * np.where(events["event"] == "enters", 1, -1)
    assert signed.tolist() == expected["actions"]


@pytest.mark.parametrize("penalty", PENALTIES)
def test_optimal_on_tied_and_collinear_designs(penalty):
    for seed in range(600):
        X, y = awkward(seed)
        options = mixed_options(seed)
        path = lb.solution_path(X, y, penalty, **options)
        assert_optimal(X, y, path, **options)
        assert (path.alphas[-1] == 0) == (path.status == "complete")
        assert penalty != "lasso" or path.status == "complete"


def test_ties_on_the_identity():
    path = lb.solution_path(np.eye(4), [3, 3, 2, 1], standardize=False, fit_intercept=False)
    close(path.alphas * 4, [3, 2, 1, 0])
    close(path.coefs[-1], [3, 3, 2, 1])


@pytest.mark.parametrize("name", ["SCAD_10", "MCP_10", "SCAD_3.7", "MCP_3"])
def test_matches_ncvreg_where_convex(name):
    expected = record("c_ncvreg")
    penalty, gamma = name.lower().split("_")
    path = lb.solution_path(matrix("c_X"), matrix("c_y"), penalty, float(gamma))
    first_nonconvex = expected[name]["convex_min_index1"]  # None if it is convex throughout
    convex = expected["lambda"][: first_nonconvex - 1] if first_nonconvex else expected["lambda"]
    assert first_nonconvex or path.status == "complete"
    close([path.coef_at(alpha) for alpha in convex], matrix(f"c_{name}_coef")[: len(convex), 1:])


def test_says_where_convexity_ends():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100, 1)) * 2 + rng.normal(size=(100, 20))
    path = lb.solution_path(X, X.sum(axis=1), "mcp")
    assert path.status == "nonconvex"
    assert "not locally convex" in " ".join(repr(path).split())


@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize("max_steps", [5, None])
def test_wide_paths_use_working_sets_and_stay_optimal(penalty, max_steps):
    X, y = regression(30, 3000, rho=0.9)
    weights = np.random.default_rng(0).uniform(0.5, 2, 3000)
    path = lb.solution_path(X, y, penalty, max_steps=max_steps, penalty_weights=weights)
    assert path.coefs.any()
    assert_optimal(X, y, path, weights)


def test_nearly_duplicated_columns():
    for seed in range(50):
        X, y = regression(30, 8, seed)
        X = np.hstack([X, X.astype(np.float32)])
        path = lb.solution_path(X, y)
        assert len(path.alphas) > 8
        assert_exact(X, y, path)


def assert_exact(X, y, path):
    for alpha, coef in zip(path.alphas, path.coefs, strict=True):
        assert np.count_nonzero(coef) < len(X)
        first = path.alphas[0]
        promised = max(1e-6 * alpha, 1e-12 * first) if alpha > 0 else 1e-9 * first
        assert violation(X, y, coef, alpha) <= 2 * promised


@pytest.mark.parametrize("rows", [40, 80, 215])
def test_spectra_give_exact_knots_and_then_say_why_they_end(rows):
    table = pd.read_csv(sources.data("designs/meats.csv.gz")).head(rows)
    X, y = table.drop(columns="fat").to_numpy(), table["fat"].to_numpy()
    test = lb.covariance_test(X, y, sigma=1)
    assert_exact(X, y, test.path)
    assert test.path.alphas[-1] < 1e-4 * test.path.alphas[0]
    assert test.path.status == "precision"
    assert "rounding error" in " ".join(repr(test).split())
    assert np.isfinite(test.statistics).all()


def test_each_column_is_held_to_its_own_penalty():
    year = np.arange(1950.0, 2021)
    X, y = year[:, None] ** np.arange(1, 7), np.sin(year / 8)
    path = lb.solution_path(X, y, standardize=False)
    assert path.status == "precision"
    for alpha, coef in zip(path.alphas, path.coefs, strict=True):
        allowed = max(1e-6 * alpha, 1e-12 * path.alphas[0])
        assert violation(X, y, coef, alpha, standardize=False) <= 2 * allowed


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    seed=st.integers(0, 999),
    n=st.integers(10, 60),
    p=st.integers(3, 300),
    digits=st.integers(1, 12),
)
def test_no_knot_is_inexact_however_collinear_the_columns(seed, n, p, digits):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 3)) @ rng.normal(size=(3, p)) + rng.normal(size=(n, p)) / 10**digits
    y = X[:, 0] + rng.normal(size=n)
    assert_exact(X, y, lb.solution_path(X, y))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    seed=st.integers(0, 99),
    x_power=st.integers(-160, 160),
    y_power=st.integers(-100, 100),
    standardize=st.booleans(),
)
def test_scale_changes_only_scale(seed, x_power, y_power, standardize):
    X, y = regression(20, 6, seed)
    a = 10.0**x_power
    b = 10.0**y_power
    plain = lb.solution_path(X, y, standardize=standardize)
    scaled = lb.solution_path(X * a, y * b, standardize=standardize)
    close(scaled.alphas / b / (1 if standardize else a), plain.alphas)
    close(scaled.coefs * a / b, plain.coefs)


def test_a_large_mean_costs_no_digits():
    X, y = regression(40, 5)
    X = np.round(X * 64) / 64
    close(lb.solution_path(X + 2.0**33, y).coefs, lb.solution_path(X, y).coefs, 1e-9)


def test_names_stay_text():
    X, y = regression(30, 3)
    path = lb.solution_path(pd.DataFrame(X, columns=["<b>", "$a_$", "_c"]), y)
    assert "&lt;b&gt;" in path._repr_html_()
    ax = path.plot()
    ax.figure.canvas.draw()
    assert len(ax.get_legend().texts) == 3


def test_long_names_stay_distinct_in_a_plot():
    X, y = regression(50, 3)
    names = [f"How satisfied are you with the speed of {what}?" for what in ("A", "B", "C")]
    legend = lb.solution_path(pd.DataFrame(X, columns=names), y).plot().get_legend()
    assert sorted(" ".join(text.get_text().split()) for text in legend.get_texts()) == names


@pytest.mark.parametrize("penalty", ["lasso", "scad"])
def test_a_designs_gram_matrix_gives_the_same_wide_path(penalty):
    X, y = regression(60, 900, rho=0.8)
    plain, shared = (lb.solution_path(each, y, penalty, max_steps=25) for each in (X, lb.Design(X)))
    close(shared.alphas, plain.alphas, 1e-10)
    close(shared.coefs, plain.coefs, 1e-9)
