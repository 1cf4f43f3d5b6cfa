"""Reference data, awkward designs, and optimality conditions written without the library."""

import json
from pathlib import Path

import numpy as np

REFERENCE = Path(__file__).parent / "reference"
SLOPES = {
    "lasso": None,
    "scad": lambda b, t: np.where(b <= t, t, np.maximum(3.7 * t - b, 0) / 2.7),
    "mcp": lambda b, t: np.maximum(t - b / 3, 0),
}


def matrix(name):
    return np.loadtxt(REFERENCE / f"{name}.csv", delimiter=",")


def record(name):
    return json.loads((REFERENCE / f"{name}.json").read_text())


def close(actual, expected, tolerance=1e-8):
    np.testing.assert_allclose(actual, np.array(expected, float), rtol=tolerance, atol=tolerance)


def rate_error(rate, count):
    """The Monte Carlo standard error of a proportion."""
    return np.sqrt(rate * (1 - rate) / count)


def regression(n, p, seed=0, rho=0.5, signals=3):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((n, p))
    for j in range(1, p):
        X[:, j] = rho * X[:, j - 1] + np.sqrt(1 - rho**2) * X[:, j]
    y = X[:, rng.choice(p, min(signals, p), replace=False)].sum(axis=1) + rng.standard_normal(n)
    return X * rng.uniform(0.5, 3, p) + rng.normal(size=p), y + 2


def awkward(seed):
    """Small designs full of ties, copies, dummies, sums of columns and constants."""
    rng = np.random.default_rng(seed)
    n, p = rng.integers(4, 30), rng.integers(1, 40)
    X = [
        rng.integers(0, 2, (n, p)),
        rng.integers(-1, 2, (n, p)),
        np.eye(n)[:, :p],
        np.hstack([np.eye(k)[rng.integers(k, size=n)] for k in (2, 3, 4)]),
        rng.normal(size=(n, p)),
        rng.normal(size=(n, 3)) @ rng.integers(-1, 2, (3, p)),
    ][seed % 6].astype(float)
    a, b = X[:, rng.integers(X.shape[1], size=2)].T
    X = np.column_stack([X, a, -2 * b, (a + b) / 2, np.ones(n)])
    y = [rng.integers(0, 4, n), rng.normal(size=n), a - b][rng.integers(3)].astype(float)
    y[0] += np.ptp(y) < 1e-9
    return X[:, rng.permutation(X.shape[1])], y


def violation(X, y, coef, alpha, standardize=True, fit_intercept=True, weights=1.0, slope=None):
    """The largest breach of the optimality conditions; `slope` is a nonconvex penalty's."""
    if fit_intercept:
        X, y = (X - X.mean(0)) * (np.ptp(X, axis=0) > 0), y - y.mean()
    scale = np.sqrt((X**2).mean(0)) if standardize else np.ones(X.shape[1])
    gradient = X.T @ (y - X @ coef) / len(y) / np.where(scale > 0, scale, 1)
    bound = alpha * weights
    pull = bound if slope is None else slope(abs(coef * scale), bound)
    return np.where(coef != 0, abs(gradient - pull * np.sign(coef)), abs(gradient) - bound).max()
