"""Real design matrices, with true coefficients fitted to their own responses."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn import datasets

from .. import sources
from ..checks import check_choice
from ..fitting.columns import Columns
from ..fitting.duplicates import distinct_columns
from ..fitting.span import EXACT, Span
from ..inference.design import Design
from ..inference.paths.path import solution_path
from .designs import error_scales
from .housing import housing_design
from .scenario import Scenario

SNR = 2.0  # the variance of X beta, for errors of mean variance 1


class Recipe(NamedTuple):
    """How a table becomes a design.

    `load` returns the predictors and the response. With `signals`, the truth is least squares on
    the first set of that many columns on the lasso path; without, on all of them. `rows` takes a
    random sample.
    """

    load: Callable[[], tuple[Any, Any]]
    signals: int | None = None
    rows: int | None = None


def _table(name: str, response: str) -> tuple[pd.DataFrame, pd.Series]:
    table = pd.read_csv(sources.data(f"designs/{name}.csv.gz")).dropna()
    return table.drop(columns=response), table[response]


def _breast_cancer() -> tuple[pd.DataFrame, pd.Series]:
    table = datasets.load_breast_cancer(as_frame=True).data
    return table.drop(columns="worst area"), table["worst area"]


RECIPES = {
    "Diabetes": Recipe(lambda: datasets.load_diabetes(return_X_y=True)),
    "Breast cancer": Recipe(_breast_cancer),
    "Chemical yield": Recipe(lambda: _table("chem_proc_yield", "yield")),
    "Spectra": Recipe(lambda: _table("meats", "fat"), signals=3, rows=80),
    "Houses": Recipe(housing_design, signals=5, rows=150),
    "Fingerprints": Recipe(lambda: _table("permeability_qsar", "permeability"), signals=5),
    "Speech": Recipe(lambda: _table("pd_speech", "parkinsons"), signals=5),
}


def scenario(name: str) -> Scenario:
    """A standardised design without constants or copies. It does not change with the seed."""
    check_choice(name, "name", tuple(RECIPES))
    recipe = RECIPES[name]
    rng = np.random.default_rng(0)
    X, y = (np.asarray(part, float) for part in recipe.load())
    if recipe.rows:
        rows = np.sort(rng.choice(len(X), recipe.rows, replace=False))
        X, y = X[rows], y[rows]
    columns = Columns(X, fit_intercept=True)
    kept = distinct_columns(columns, np.ones(columns.p, bool))
    if len(kept) < columns.n:  # leave out a column that is an exact combination of others
        kept = np.sort(Span(columns, kept, EXACT).kept)
    X = columns.matrix[kept].T
    support = np.ones(X.shape[1], bool)
    if recipe.signals:
        nonzero = solution_path(X, y, max_steps=50 * recipe.signals).coefs != 0
        support = nonzero[np.flatnonzero(nonzero.sum(axis=1) == recipe.signals)[0]]
    beta = np.zeros(X.shape[1])
    beta[support], *_ = np.linalg.lstsq(X[:, support], y)
    beta *= np.sqrt(SNR) / np.std(X @ beta)
    return Scenario(name, Design(X), beta, error_scales(rng, len(X)))
