"""A 1540 x 243 design from De Cock's table of house sales in Ames, Iowa."""

from itertools import combinations_with_replacement

import numpy as np
import pandas as pd

from .. import sources

QUALITY = ["Po", "Fa", "TA", "Gd", "Ex"]
GRADED = [
    "Exter.Qual",
    "Exter.Cond",
    "Bsmt.Qual",
    "Bsmt.Cond",
    "Heating.QC",
    "Kitchen.Qual",
    "Fireplace.Qu",
    "Garage.Qual",
    "Garage.Cond",
    "Pool.QC",
]
ORDINAL = dict.fromkeys(GRADED, QUALITY) | {
    "Bsmt.Exposure": ["No", "Mn", "Av", "Gd"],
    "Garage.Finish": ["Unf", "RFn", "Fin"],
}
LEADING = [
    "area",
    "Overall.Qual",
    "Total.Bsmt.SF",
    "Year.Built",
    "Garage.Area",
    "Lot.Area",
    "Overall.Cond",
    "Kitchen.Qual",
    "Exter.Qual",
    "BsmtFin.SF.1",
    "Year.Remod.Add",
    "Full.Bath",
    "Fireplaces",
    "TotRms.AbvGrd",
    "Bsmt.Qual",
]
LEAST_SALES = 15  # for a level to get a dummy
LEAST_NEW = 0.01  # the share of its variance that a column must add


def ames() -> pd.DataFrame:
    """The raw table: 2930 sales, 82 columns."""
    return pd.read_csv(sources.data("ames.csv"))


def housing_design(n: int = 1540, p: int = 243, seed: int = 0) -> tuple[pd.DataFrame, pd.Series]:
    """Predictors and prices for `n` random sales of houses up to 4000 square feet.

    The columns are the numeric and graded variables (missing means none, so 0); dummies for
    levels with 15 sales or more, against the commonest level; then squares and products of the
    leading size and quality variables, centred first, until there are `p`. A column is skipped
    if those before it explain over 99% of its variance.
    """
    table = ames().query("area <= 4000")
    sales = np.random.default_rng(seed).choice(len(table), n, replace=False)
    table = table.iloc[np.sort(sales)]
    kept = _first_independent(_candidates(table.drop(columns=["Order", "PID", "price"])), n, p)
    if len(kept) < p:
        raise ValueError(f"p={p} is more than the {len(kept)} columns that this recipe gives.")
    return pd.DataFrame(kept), table["price"].astype(float)


def _candidates(table: pd.DataFrame) -> dict[str, pd.Series]:
    """Numbers and grades, then dummies, then squares and products."""
    table = table.astype({"MS.SubClass": str})
    table["Garage.Yr.Blt"] = table["Garage.Yr.Blt"].fillna(table["Year.Built"])
    for name, grades in ORDINAL.items():
        scores = {grade: score for score, grade in enumerate(grades, start=1)}
        table[name] = table[name].map(scores).astype(float)
    numeric = table.select_dtypes("number").fillna(0)
    candidates = {name: numeric[name] for name in numeric}

    for name in table.columns.drop(numeric.columns):
        levels = table[name].fillna("none").str.strip()
        counts = levels.value_counts().sort_index().sort_values(ascending=False, kind="stable")
        for level in counts.index[1:]:
            if counts[level] >= LEAST_SALES:
                candidates[f"{name}={level}"] = levels == level

    centred = numeric[LEADING] - numeric[LEADING].mean()
    for i, j in sorted(combinations_with_replacement(range(len(LEADING)), 2), key=max):
        candidates[f"{LEADING[i]} × {LEADING[j]}"] = centred[LEADING[i]] * centred[LEADING[j]]
    return candidates


def _first_independent(candidates: dict[str, pd.Series], n: int, p: int) -> dict[str, pd.Series]:
    """Up to p columns, each of which adds to the intercept and to those before it."""
    kept: dict[str, pd.Series] = {}
    basis = np.full((1, n), n**-0.5)
    for name, column in candidates.items():
        values = column.to_numpy(float)
        rest = values - (basis @ values) @ basis
        if len(kept) < p and rest @ rest > LEAST_NEW * n * values.var() > 0:
            kept[name] = column.astype(float)
            basis = np.vstack([basis, rest / np.linalg.norm(rest)])
    return kept
