# %% [markdown] tags=["book-only"]
r"""
# Your own data

One command runs this notebook on your table:

```bash
lassobook report houses.csv --response price --exclude Order,PID --drop-missing
```

It writes `report.html`, which opens offline; `results.csv`, with a row for each feature; and the executed notebook.
[The command's reference](commands.md#lassobook-report) has the options and the rules for reading a file. What follows is
the report on the raw Ames table {cite:p}`decock2011`.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
table = None  # the path of a CSV, TSV, Excel or Parquet file; None for the Ames table
response = "price"
exclude = ["Order", "PID"]
categorical = ["MS.SubClass"]
drop_missing = True
level = 0.95
resamples = 999
results = None  # where to write the results as CSV

# %% Read the table
from lassobook import sources
from lassobook.report.table import load

data = load(table or sources.data("ames.csv"), response, exclude, categorical, drop_missing)
X, y = data.X, data.y
n, p = X.shape

# %% Fit: the path, the de-biased lasso and the ranking
import html
import warnings
from contextlib import suppress

import numpy as np
import pandas as pd
from IPython.display import HTML
from matplotlib import font_manager, rcParams
from scipy import special

import lassobook as lb
from lassobook.messages import listing
from lassobook.publishing import figures
from lassobook.publishing.chapter import Chapter
from lassobook.publishing.markup import number

chapter = Chapter("your-data", globals())
installed = font_manager.get_font_names()  # for names in scripts that the default font lacks
rcParams["font.family"] = [
    "DejaVu Sans",
    *(
        font
        for font in ("Noto Sans CJK JP", "Arial Unicode MS", "Microsoft YaHei")
        if font in installed
    ),
]
warnings.filterwarnings("ignore", "Glyph .* missing from font")
design, options = (
    lb.Design(X),
    {"n_resamples": chapter.size(resamples, quick=99), "n_jobs": -1, "random_state": seed},
)
with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "X has constant or duplicated")  # the report lists them
    debiased = lb.bootstrap(lb.DebiasedLasso(random_state=seed), design, y, "wild", **options)
    ranking = lb.bootstrap(lb.LassoOLS(random_state=seed), design, y, "residual", **options)
if np.std(y - ranking.estimator.predict(X)) < 1e-6 * y.std():
    raise ValueError(
        f"The response is an exact combination of {listing(X.columns[abs(ranking.coef) * X.std() > 1e-6 * y.std()])}; --exclude what was computed from it."
    )
test = lb.covariance_test(design, y, max_steps=500, random_state=seed)
with warnings.catch_warnings(record=True, action="always") as undecided:
    kept = test.forward_stop(0.1, "covariance")
k_max = min(len(test.statistics) - 6, 60)
with warnings.catch_warnings(action="ignore"):  # a minimum at k_max is not reported as a choice
    k0 = test.choose_k0(6, k_max) if k_max > 0 else k_max

steps = test.to_frame()
first_entries = steps.drop_duplicates("feature").set_index("feature")
found = debiased.to_frame(level)[["coef", "lower", "upper", "pvalue", "pvalue_adjusted"]].assign(
    lasso_ols_coef=ranking.coef,
    generalized_t=ranking.generalized_t(),
    rank=ranking.ranks(),
    entry_step=first_entries["step"].astype("Int64"),
    covariance_pvalue=first_entries["pvalue"],
)
if results:  # a spreadsheet would run a name that starts like a formula
    found.rename(index=lambda name: "'" * name.startswith(tuple("=+-@\t\r")) + name).to_csv(results)


# %% Summarise
def show(*parts):
    """Lists of sentences, tables and paragraphs, with every name escaped."""
    pieces = [
        part.to_html(index=False, border=0, na_rep="", float_format=number) if isinstance(part, pd.DataFrame)
        else "<ul>" + "".join(f"<li>{html.escape(item)}</li>" for item in part) + "</ul>" if isinstance(part, list)
        else f"<p>{html.escape(part)}</p>"
        for part in parts
        if len(part)
    ]  # fmt: skip
    return HTML(f'<div class="tex2jax_ignore mathjax_ignore">{"".join(pieces)}</div>')


def counted(number, noun):
    return f"{number:,} {noun}{'s' * (number != 1)}"


rare = (X.median() != X).sum() < min(10, n // 5)
strongest = found.sort_values(["pvalue_adjusted", "pvalue", "rank"])
significant = strongest[strongest["pvalue_adjusted"] <= round(1 - level, 12)]
leaders = found[(found["generalized_t"] > 0) & ~rare].sort_values("rank")
selected = np.count_nonzero(debiased.estimator.lasso_coef_)
model = X.columns[
    test.path.coef_at(
        steps.loc[steps["step"] > kept, "alpha"].max()
        if kept < len(test.pvalues)
        else test.path.alphas[-1]
    )
    != 0
]
summary = [
    f"The response is {y.name!r}. There are {n:,} rows and {counted(p, 'feature')}.",
    f"The coefficient differs from zero for {counted(len(significant), 'feature')}, with the chance of any false finding held at {100 * (1 - level):g}%: {listing(significant.index, 12)}."
    if len(significant)
    else f"No single feature can be shown to have an effect once all {p:,} are allowed for. That is not evidence that none has.",
    f"The best candidates for follow-up, in order, are {listing(leaders.index[:5])}. This is a ranking, not a test{'' if len(significant) or kept else '; all of them could be noise'}."
    if len(leaders)
    else "The lasso selects no feature that can be ranked.",
    f"The tests along the path still find signal after {kept} steps, where we stopped, so no model size is suggested." if undecided
    else f"The tests along the path suggest a model of {counted(len(model), 'feature')}: {listing(model, 12)}." if kept
    else "The tests along the path support no model size: even the first steps could be noise, or several similar features may be entering together.",
]  # fmt: skip
if k0 < k_max:
    summary[-1] += (
        f" Fan and Ke's rule, which copes better with many similar effects, stops after {counted(k0, 'step')}."
    )

cautions = []
for members in debiased.estimator.dependent_sets_[:10]:
    caution = f"No interval or p-value for {listing(members, 30)}: they duplicate another feature, or are exact combinations of others."
    with suppress(ValueError):  # features outside the set may determine all of it
        together = debiased.group_test(members)
        outcome = "p < 0.001" if together < 0.001 else f"p = {together:.2g}"
        caution += f" Tested together, without adjustment, {outcome}."
    cautions.append(caution)
if others := [name for members in debiased.estimator.dependent_sets_[10:] for name in members]:
    cautions.append(f"Nor for {listing(others, 30)}, for the same reason.")
if rare.any():
    among = significant.index.intersection(X.columns[rare])
    cautions.append(
        f"Features that vary in fewer than {min(10, n // 5)} rows ({rare.sum()} of them) rest on little evidence. Their intervals are widened for that, and they are left out of the ranking shown here."
        + (f" Among the findings, that applies to {listing(among)}." if len(among) else "")
    )
if debiased.estimator.method_ == "hybrid" and selected * np.log(max(p, 2)) > n / 2:
    cautions.append(
        f"The lasso uses {selected} features for {n} rows. The methods assume a sparser model, so treat the intervals as approximate."
    )
reading = [
    f"Left out: {listing([name for name in data.left_out if data.left_out[name] == why], 30)} ({why})."
    for why in dict.fromkeys(data.left_out.values())
] + data.notes
if results:
    print(*reading, sep="\n", end="")

# %% [markdown]
r"""
## Summary
"""

# %% Show the summary
show(summary, "Take care:" if cautions else "", cautions)

# %% [markdown]
r"""
Each coefficient is an association with all the other features held fixed, in a linear model with independent rows. It is not a causal effect. A feature
that is not significant may still matter, above all if another feature resembles it.

## How the table was read
"""

# %% Show how the table was read
show(
    [
        f"Rows: {data.rows_read:,} read, {n:,} used.",
        f"Numeric predictors ({len(data.numeric):,}): {listing(data.numeric, 40) or 'none'}.",
        *reading,
    ],
    f"{counted(len(data.encoded), 'column')} became dummies, each level against the commonest one:"
    if data.encoded
    else "",
    [f"{name}: {how}" for name, how in data.encoded.items()],
)

# %% [markdown]
r"""
## Effects, with intervals

These are {{"least-squares estimates, since there are rows to spare" if debiased.estimator.method_ == "least squares" else "de-biased lasso estimates, which assume that few effects are large"}}. Their {{100 * level:g}}% intervals allow for unequal error variances. An
interval holds for one feature chosen in advance. To pick features out of the list, use `pvalue_adjusted`, which allows for having looked at all of them. It comes from {{options["n_resamples"]}} bootstrap resamples, and cannot be below
{{1 / (options["n_resamples"] + 1):.2g}}. The table gives the change in the response for one *unit* of the feature, and the figure for one standard deviation.
"""

# %% Draw the intervals
shown = strongest.index[:20]
chapter.figure(
    "own-effects", debiased.plot(level=level, features=shown).figure,
    f"Estimates with {100 * level:g}% intervals, for the features with the smallest adjusted p-values.",
    "A dot and an interval for each feature, against a line at zero.",
    data=found.loc[shown, ["coef", "lower", "upper"]].mul(X[shown].std(ddof=0), axis=0).rename_axis("feature").reset_index(),
)  # fmt: skip

# %% Show the estimates
show(strongest.iloc[: np.clip(len(significant), 20, 60), :5].reset_index())

# %% [markdown]
r"""
## Ranking

Features are ranked by their least-squares coefficient in the lasso's model, over the length of its 99% bootstrap interval. In simulations this finds the largest effects
more reliably than the published de-biased lasso does. These coefficients are inflated by their selection, so do not quote them as effect sizes.
"""

# %% Show the ranking
show(leaders.head(15)[["rank", "lasso_ols_coef", "generalized_t", "entry_step"]].reset_index())

# %% [markdown]
r"""
## The path, and the size of the model

As its penalty falls, the lasso admits features one at a time. The covariance test asks at each step whether any signal is still outside the model. **Its p-value belongs to the
step, not to the feature that enters.** The p-values come from permuting the residuals, and cannot be below 0.001. They assume errors of constant variance, whose standard deviation is estimated here as {{number(test.sigma)}} ({{test.sigma_source}}). The suggested size comes from
the ForwardStop rule, which aims for at most 10% of the kept steps to be needless.
"""

# %% Draw the path and its tests
early = lb.solution_path(design, y, max_steps=40)
figure, (top, bottom) = figures.panels(2, 1, height=3.1)
early.plot(top)
test.plot(bottom)
used = early.coefs.any(axis=0)
knots = pd.DataFrame(early.coefs * X.std(ddof=0).to_numpy(), early.alphas, X.columns).loc[:, used]
chapter.figure(
    "own-path", figure,
    "The start of the lasso path, and the tests at its first entries. The legend names the first features to enter.",
    "Coefficient curves against the penalty, above a plot of each step's p-value.",
    data=pd.concat([knots.stack().rename_axis(["alpha", "feature"]).rename("coef").reset_index(), steps.head(20)]),
)  # fmt: skip

# %% [markdown]
r"""
## Residuals

A curve in the left panel means that the linear model is missing something, and the intervals are then about its best linear approximation. A funnel means unequal variances: the intervals
allow for that, and the path's tests do not. Either one, or a long tail on the right, often goes away if the response is replaced by its logarithm.
"""

# %% Draw the residuals
fitted = ranking.estimator.predict(X)
residuals, some = (y - fitted).to_numpy(), slice(None, None, -(-n // 5000))
figure, (left, right) = figures.panels(1, 2, height=2.6)
figures.scatter(left, fitted[some], residuals[some])
figures.guide(left, 0)
figures.scatter(right, special.ndtri((np.arange(n) + 0.5) / n)[some], np.sort(residuals)[some])
right.axline((0, 0), slope=residuals.std(), color="0.4", linewidth=0.8)
left.set(xlabel="Fitted value", ylabel="Residual")
right.set(xlabel="Normal quantile", ylabel="Residual")
chapter.figure(
    "own-residuals", figure,
    f"Residuals of least squares on the {np.count_nonzero(ranking.coef)} features that the lasso selects, against the fit and against the normal law.",
    "A scatter plot of residuals against fitted values, and a normal Q-Q plot.",
)  # fmt: skip
