# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown] tags=["book-only"]
"""
# Your own data

One command runs this notebook on your table:

```bash
lassobook report houses.csv --response price --exclude Order,PID --drop-missing
```

It writes `report.html`, which opens offline; `results.csv`, with a row for each feature; and the
executed notebook. [The command's reference](commands.md#lassobook-report) has the options and the
rules for reading a file. What follows is the report on the raw Ames table (De Cock, 2011).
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
# This comes before the slow imports, so that a fault in the table is reported at once.
from lassobook import sources
from lassobook.report.table import load

data = load(table or sources.data("ames.csv"), response, exclude, categorical, drop_missing)
X = data.X
y = data.y
n, p = X.shape

# %% Set-up tags=["hide-input"]
import html
import warnings

import numpy as np
import pandas as pd
from IPython.display import HTML
from matplotlib import font_manager, rcParams
from scipy import special

import lassobook as lb
from lassobook.messages import listing
from lassobook.publishing import figures
from lassobook.publishing.chapter import Chapter
from lassobook.publishing.markup import number, spreadsheet_cell

chapter = Chapter("your-data", globals(), any_setting=True)
chapter.require("level", 0 < level < 1, "between 0 and 1, such as 0.95")
chapter.require(
    "resamples", round((resamples + 1) * (1 - level), 9) >= 2, "at least 2 / (1 - level) - 1"
)

# These fonts are for names in scripts that the default font lacks.
installed = font_manager.get_font_names()
fallbacks = ["Noto Sans CJK JP", "Arial Unicode MS", "Microsoft YaHei"]
rcParams["font.family"] = ["DejaVu Sans", *(font for font in fallbacks if font in installed)]
warnings.filterwarnings("ignore", "Glyph .* missing from font")


def as_html(part):
    """A DataFrame as a table, a list of sentences as bullets, and a string as a paragraph."""
    if isinstance(part, pd.DataFrame):
        return part.to_html(index=False, border=0, na_rep="", float_format=number)
    if isinstance(part, list):
        items = "".join(f"<li>{html.escape(item)}</li>" for item in part)
        return f"<ul>{items}</ul>"
    return f"<p>{html.escape(part)}</p>"


def show(*parts):
    """The parts that are not empty, escaped.

    Any text that names a column must go through here: `chapter.say` would take a name for markup.
    """
    body = "".join(as_html(part) for part in parts if len(part))
    return HTML(f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>')


def counted(count, noun):
    """For example, "1 step" or "2 steps"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


# %% Fit the de-biased lasso and the ranking tags=["hide-input"]
design = lb.Design(X)  # the methods share their work on X
B = chapter.size(resamples, quick=99)
options = {"n_resamples": B, "n_jobs": -1, "random_state": seed}
with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "X has constant or duplicated")  # the report lists them
    debiased = lb.bootstrap(lb.DebiasedLasso(random_state=seed), design, y, "wild", **options)
    ranking = lb.bootstrap(lb.LassoOLS(random_state=seed), design, y, "residual", **options)

fitted = ranking.estimator.predict(X)
residuals = (y - fitted).to_numpy()
negligible = 1e-6 * y.std()
if residuals.std() < negligible:
    ingredients = X.columns[abs(ranking.coef) * X.std() > negligible]
    raise ValueError(
        f"The response is an exact combination of {listing(ingredients)}; --exclude what was "
        "computed from it."
    )

# %% Test along the path, and choose where to stop tags=["hide-input"]
test = lb.covariance_test(design, y, max_steps=500, random_state=seed)
steps = test.to_frame()

# ForwardStop warns if it keeps every step that was tested.
with warnings.catch_warnings(record=True, action="always") as undecided:
    kept = test.forward_stop(0.1, "covariance")


def model_after(kept):
    """The features that are active once this many steps have been taken."""
    if kept < len(test.pvalues):
        alpha = steps.loc[steps["step"] > kept, "alpha"].max()
    else:
        alpha = test.path.alphas[-1]
    return X.columns[test.path.coef_at(alpha) != 0]


def fan_ke_steps():
    """Where Fan and Ke's rule stops; None if the path is too short to tell."""
    if np.isfinite(test.statistics[:6]).sum() < 6:
        return None
    with warnings.catch_warnings(record=True, action="always") as too_short:
        k0 = test.choose_k0()
    return None if too_short else k0


model = model_after(kept)
k0 = fan_ke_steps()


# %% Collect a row for each feature tags=["hide-input"]
INFERENCE = ["coef", "lower", "upper", "pvalue", "pvalue_adjusted"]
first_entries = steps.drop_duplicates("feature").set_index("feature")
found = debiased.to_frame(level)[INFERENCE].assign(
    lasso_ols_coef=ranking.coef,
    generalized_t=ranking.generalized_t(),
    rank=ranking.ranks(),
    entry_step=first_entries["step"].astype("Int64"),
    covariance_pvalue=first_entries["pvalue"],
)
if results:
    found.rename(index=spreadsheet_cell).to_csv(results)

few_rows = min(10, n // 5)
rare = (X.median() != X).sum() < few_rows
strongest = found.sort_values(["pvalue_adjusted", "pvalue", "rank"])
significant = strongest[strongest["pvalue_adjusted"] <= round(1 - level, 12)]
leaders = found[(found["generalized_t"] > 0) & ~rare].sort_values("rank")

# %% [markdown]
"""
## Summary
"""


# %% Word the findings tags=["hide-input"]
def about_effects():
    if significant.empty:
        return (
            f"No single feature can be shown to have an effect once all {p:,} are allowed for. "
            "That is not evidence that none has."
        )
    return (
        f"The coefficient differs from zero for {counted(len(significant), 'feature')}, with the "
        f"chance of any false finding held at {100 * (1 - level):g}%: "
        f"{listing(significant.index, 12)}."
    )


def about_ranking():
    if leaders.empty:
        return "The lasso selects no feature that can be ranked."
    candidates = f"The best candidates for follow-up, in order, are {listing(leaders.index[:5])}."
    if significant.empty and kept == 0:
        return f"{candidates} This is a ranking, not a test; all of them could be noise."
    return f"{candidates} This is a ranking, not a test."


def about_forward_stop():
    if undecided:
        return (
            f"The tests along the path still find signal after {kept} steps, where we stopped, so "
            "no model size is suggested."
        )
    if kept == 0:
        return (
            "The tests along the path support no model size: even the first steps could be noise, "
            "or several similar features may be entering together."
        )
    return (
        f"The tests along the path suggest a model of {counted(len(model), 'feature')}: "
        f"{listing(model, 12)}."
    )


def about_model_size():
    if k0 is None:
        return about_forward_stop()
    return (
        f"{about_forward_stop()} Fan and Ke's rule, which copes better with many similar effects, "
        f"stops after {counted(k0, 'step')}."
    )


summary = [
    f"The response is {y.name!r}. There are {n:,} rows and {counted(p, 'feature')}.",
    about_effects(),
    about_ranking(),
    about_model_size(),
]


# %% Word the cautions tags=["hide-input"]
def about_dependent_set(members):
    caution = (
        f"No interval or p-value for {listing(members, 30)}: they duplicate another feature, or "
        "are exact combinations of others."
    )
    try:
        together = debiased.group_test(members)
    except ValueError:  # features outside the set may determine all of it
        return caution
    outcome = "p < 0.001" if together < 0.001 else f"p = {together:.2g}"
    return f"{caution} Tested together, without adjustment, {outcome}."


def about_rare_features():
    caution = (
        f"Features that vary in fewer than {few_rows} rows ({rare.sum()} of them) rest on little "
        "evidence. Their intervals are widened for that, and they are left out of the ranking "
        "shown here."
    )
    rare_findings = significant.index.intersection(X.columns[rare])
    if rare_findings.empty:
        return caution
    return f"{caution} Among the findings, that applies to {listing(rare_findings)}."


dependent_sets = debiased.estimator.dependent_sets_
cautions = [about_dependent_set(members) for members in dependent_sets[:10]]
others = [name for members in dependent_sets[10:] for name in members]
if others:
    cautions.append(f"Nor for {listing(others, 30)}, for the same reason.")
if rare.any():
    cautions.append(about_rare_features())
selected = np.count_nonzero(debiased.estimator.lasso_coef_)
if debiased.estimator.method_ == "hybrid" and selected * np.log(max(p, 2)) > n / 2:
    cautions.append(
        f"The lasso uses {selected} features for {n} rows. The methods assume a sparser model, so "
        "treat the intervals as approximate."
    )

# %% Show the summary tags=["hide-input"]
parts = [summary]
if cautions:
    parts += ["Take care:", cautions]
show(*parts)

# %% [markdown]
"""
Each coefficient is an association with all the other features held fixed, in a linear model with
independent rows. It is not a causal effect. A feature that is not significant may still matter,
above all if another feature resembles it.

## How the table was read
"""

# %% Show how the table was read tags=["hide-input"]
notes = []
for reason in dict.fromkeys(data.left_out.values()):
    names = [name for name, why in data.left_out.items() if why == reason]
    notes.append(f"Left out: {listing(names, 30)} ({reason}).")
notes += data.notes
if results:  # the command passes printed text on to the terminal
    print(*notes, sep="\n", end="")

reading = [
    f"Rows: {data.rows_read:,} read, {n:,} used.",
    f"Numeric predictors ({len(data.numeric):,}): {listing(data.numeric, 40) or 'none'}.",
    *notes,
]
parts = [reading]
if data.encoded:
    columns = counted(len(data.encoded), "column")
    parts.append(f"{columns} became dummies, each level against the commonest one:")
    parts.append([f"{name}: {how}" for name, how in data.encoded.items()])
show(*parts)

# %% [markdown]
"""
## Effects, with intervals
"""

# %% How to read the estimates
if debiased.estimator.method_ == "least squares":
    kind = "least-squares estimates, since there are rows to spare"
else:
    kind = "de-biased lasso estimates, which assume that few effects are large"
chapter.say(
    f"These are {kind}. Their {100 * level:g}% intervals allow for unequal error variances.",
    "An interval holds for one feature chosen in advance. To pick features out of the list, use",
    f"`pvalue_adjusted`, which allows for having looked at all of them. It comes from {B}",
    f"bootstrap resamples, and cannot be below {1 / (B + 1):.2g}. The table gives the change in",
    "the response for one *unit* of the feature, and the figure for one standard deviation.",
)

# %% Draw the intervals
column_sd = X.std(ddof=0)
shown = strongest.index[:20]
effects = found.loc[shown, ["coef", "lower", "upper"]].mul(column_sd[shown], axis=0)

ax = debiased.plot(level=level, features=shown)
chapter.figure(
    "own-effects",
    ax.figure,
    caption=f"""Estimates with {100 * level:g}% intervals, for the features with the smallest
    adjusted p-values.""",
    alt="A dot and an interval for each feature, against a line at zero.",
    data=effects.reset_index(names="feature"),
)

# %% Show the estimates tags=["hide-input"]
listed = np.clip(len(significant), 20, 60)
show(strongest[INFERENCE].head(listed).reset_index())

# %% [markdown]
"""
## Ranking

Features are ranked by their least-squares coefficient in the lasso's model, over the length of its
99% bootstrap interval. In most of our simulations this finds the largest effects more reliably than
the published de-biased lasso does. These coefficients are inflated by their selection, so do not
quote them as effect sizes.
"""

# %% Show the ranking tags=["hide-input"]
show(leaders.head(15)[["rank", "lasso_ols_coef", "generalized_t", "entry_step"]].reset_index())

# %% [markdown]
"""
## The path, and the size of the model
"""

# %% How to read the tests
chapter.say(
    "As its penalty falls, the lasso admits features one at a time. The covariance test asks at",
    "each step whether any signal is still outside the model. **Its p-value belongs to the step,",
    "not to the feature that enters.** The p-values come from permuting the residuals, and cannot",
    "be below 0.001. They assume errors of constant variance, whose standard deviation is",
    f"estimated here as {number(test.sigma)} ({test.sigma_source}). The suggested size comes from",
    "the ForwardStop rule, which aims for at most 10% of the kept steps to be needless.",
)

# %% Draw the path and its tests
early = lb.solution_path(design, y, max_steps=40)
knots = pd.DataFrame(early.coefs, early.alphas, X.columns) * column_sd
knots = knots.loc[:, early.coefs.any(axis=0)]
knots = knots.stack().rename_axis(["alpha", "feature"]).reset_index(name="coef per s.d.")

figure, (top, bottom) = figures.panels(2, 1, height=3.1)
early.plot(top)
test.plot(bottom, steps=20)
chapter.figure(
    "own-path",
    figure,
    caption="""The start of the lasso path, and the tests at its first entries. The legend names the
    first features to enter.""",
    alt="Coefficient curves against the penalty, above a plot of each step's p-value.",
    data=figures.by_panel({"path": knots, "tests": steps.head(20)}),
)

# %% [markdown]
"""
## Residuals

A curve in the left panel means that the linear model is missing something, and the intervals are
then about its best linear approximation. A funnel means unequal variances: the intervals allow for
that, and the path's tests do not. Either one, or a long tail on the right, often goes away if the
response is replaced by its logarithm.
"""

# %% Draw the residuals
stride = int(np.ceil(n / 5000))  # at most 5,000 points a panel
against_fit = pd.DataFrame(
    {"row used": np.arange(1, n + 1), "fitted value": np.asarray(fitted), "residual": residuals}
).iloc[::stride]
against_normal = pd.DataFrame(
    {"normal quantile": special.ndtri((np.arange(n) + 0.5) / n), "residual": np.sort(residuals)}
).iloc[::stride]

figure, (left, right) = figures.panels(1, 2, height=2.6)
figures.points(left, against_fit, "fitted value", "residual")
figures.guide(left, 0)
left.set(xlabel="Fitted value", ylabel="Residual")
left.locator_params("x", nbins=4)
figures.points(right, against_normal, "normal quantile", "residual")
right.axline((0, 0), slope=residuals.std(), color="0.4", linewidth=0.8)
right.set(xlabel="Normal quantile", ylabel="Residual")
chapter.figure(
    "own-residuals",
    figure,
    caption=f"""Residuals of least squares on the {np.count_nonzero(ranking.coef)} features that the
    lasso selects, against the fit and against the normal law.""",
    alt="A scatter plot of residuals against fitted values, and a normal Q-Q plot.",
    data=figures.by_panel({"fit": against_fit, "normal law": against_normal}),
)

# %% References tags=["book-only"]
chapter.references()
