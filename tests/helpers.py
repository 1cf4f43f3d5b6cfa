"""Reference data, test designs, and textbook computations written without the library."""

import json
from pathlib import Path

import numpy as np
from sklearn.base import clone

REFERENCE = Path(__file__).parent / "reference"
SCHEMES = ["wild", "residual", "paired"]
PENALTIES = ["lasso", "scad", "mcp"]


def matrix(name):
    """A CSV file of the R packages' inputs or outputs."""
    return np.loadtxt(REFERENCE / f"{name}.csv", delimiter=",")


def record(name):
    """A JSON file of their outputs."""
    return json.loads((REFERENCE / f"{name}.json").read_text())


def close(actual, expected, tolerance=1e-8):
    np.testing.assert_allclose(actual, np.array(expected, float), rtol=tolerance, atol=tolerance)


def rate_error(rate, count):
    """The Monte Carlo standard error of a proportion."""
    return np.sqrt(rate * (1 - rate) / count)


def standardised(X):
    return (X - X.mean(axis=0)) / X.std(axis=0)


def with_ones(X):
    return np.column_stack([X, np.ones(len(X))])


def least_squares(X, y):
    """The coefficients, with no intercept."""
    coef, *_ = np.linalg.lstsq(X, y)
    return coef


def rss(X, y):
    """The residual sum of squares of least squares, with no intercept."""
    return np.sum((y - X @ least_squares(X, y)) ** 2)


def covers(result, truth):
    """Whether each 95% interval of a bootstrap holds its true coefficient."""
    lower, upper = result.confidence_interval().T
    return (lower <= truth) & (truth <= upper)


def recorded_draws(resampling, count, units):
    rng = np.random.default_rng(0)
    if resampling == "wild":
        return rng.normal(size=(count, units))
    return rng.integers(units, size=(count, units))


def refits_by_hand(estimator, X, y, resampling, draws):
    """The bootstrap as a textbook has it: a new data set and a new fit for each draw."""
    fitted = np.ravel(clone(estimator).fit(X.copy(), y.copy()).predict(X.copy()))
    errors = y - fitted - np.mean(y - fitted)
    coefs = []
    for draw in draws:
        if resampling == "paired":
            data = X[draw], y[draw]
        elif resampling == "wild":
            data = X.copy(), fitted + errors * draw
        else:
            data = X.copy(), fitted + errors[draw]
        coefs.append(np.ravel(clone(estimator).fit(*data).coef_))
    return coefs


def predictors(n, p, rho=0.5):
    """The X of `regression`."""
    X, _ = regression(n, p, rho=rho)
    return X


def regression(n, p, seed=0, rho=0.5, signals=3):
    """AR(1) columns with their own means and scales, and a response with a few signals."""
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((n, p))
    for j in range(1, p):
        X[:, j] = rho * X[:, j - 1] + np.sqrt(1 - rho**2) * X[:, j]
    y = X[:, rng.choice(p, min(signals, p), replace=False)].sum(axis=1) + rng.standard_normal(n)
    return X * rng.uniform(0.5, 3, p) + rng.normal(size=p), y + 2


def awkward(seed):
    """Small designs full of ties, copies, dummies, sums of columns and constants."""
    rng = np.random.default_rng(seed)
    n = rng.integers(4, 30)
    p = rng.integers(1, 40)
    binary = rng.integers(0, 2, (n, p))
    ternary = rng.integers(-1, 2, (n, p))
    identity = np.eye(n)[:, :p]
    dummies = np.hstack([np.eye(levels)[rng.integers(levels, size=n)] for levels in (2, 3, 4)])
    normal = rng.normal(size=(n, p))
    rank_three = rng.normal(size=(n, 3)) @ rng.integers(-1, 2, (3, p))
    X = [binary, ternary, identity, dummies, normal, rank_three][seed % 6].astype(float)

    a, b = X[:, rng.integers(X.shape[1], size=2)].T
    X = np.column_stack([X, a, -2 * b, (a + b) / 2, np.ones(n)])
    responses = [rng.integers(0, 4, n), rng.normal(size=n), a - b]
    y = responses[rng.integers(3)].astype(float)
    if np.ptp(y) < 1e-9:
        y[0] += 1
    return X[:, rng.permutation(X.shape[1])], y


def with_three_values(y):
    """The linear model's covariance test refuses a response with two."""
    return np.r_[y.min() - 1, y.max() + 1, y[2:]] if len(set(y)) == 2 else y


def mixed_options(seed):
    """Every combination of the two flags, as the seed runs."""
    return {"standardize": seed % 5 > 1, "fit_intercept": seed % 7 > 1}


def derivative(penalty, size, bound):
    """Of a penalty with its default gamma, at coefficients of this absolute size."""
    if penalty == "scad":
        return np.where(size <= bound, bound, np.maximum(3.7 * bound - size, 0) / 2.7)
    if penalty == "mcp":
        return np.maximum(bound - size / 3, 0)
    return bound


def violation(
    X, y, coef, alpha, *, standardize=True, fit_intercept=True, weights=1.0, penalty="lasso"
):
    """The largest breach of the optimality conditions."""
    if fit_intercept:
        X = np.where(np.ptp(X, axis=0) > 0, X - X.mean(axis=0), 0)
        y = y - y.mean()
    scale = np.sqrt(np.mean(X**2, axis=0)) if standardize else np.ones(X.shape[1])
    gradient = X.T @ (y - X @ coef) / len(y) / np.where(scale > 0, scale, 1)
    bound = alpha * weights
    pull = derivative(penalty, abs(coef * scale), bound) * np.sign(coef)
    return np.where(coef != 0, abs(gradient - pull), abs(gradient) - bound).max()
