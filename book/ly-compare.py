# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
"""
# Add your method

**How would another method fare in the study of Liu and Yu (2017)?**

## Write one function

A method is a function of `X` and `y`. It returns a dict, with a number for each feature under any
of these names:

| Name | Holds | Is scored by |
|:--|:--|:--|
| `coef` | The estimates | Mean squared error |
| `lower` and `upper` | The limits of a 95% interval | Coverage |
| `importance` | Larger for a more important feature; by default the size of `coef` | ReDiscovery |

A fitted scikit-learn regressor with `coef_` will also do. So will what `lassobook.bootstrap`
returns, which is scored by its default type of interval. The columns of `X` are standardised. A
function that needs random numbers takes a third argument, `rng`.

The example is stability selection (Meinshausen and Bühlmann, 2010). It runs the lasso on random
halves of the rows, and ranks each feature by how often it is selected. It has no estimate of its
own, so we add the mean of those fits. We did not tune its two constants. Put your own method in its
place, or beside it. Bear in mind that the truth in this study is itself a lasso fit, which may
favour methods that are built on the lasso.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
replicates = 100
resamples = 500  # for the book's three methods
designs = ["fMRI", "Housing"]
snrs = [0.5, 2]
recordings = None
results = None  # the path of a CSV file of results that were computed elsewhere

# %% Set-up
import numpy as np

import lassobook as lb
from lassobook.publishing import figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import compare, liu_yu

chapter = Chapter("ly-compare", globals(), any_setting=True)


# %% Your method
def stability_selection(X, y, rng):
    """Fit the lasso's first 30 steps on each of 20 random halves of the rows."""
    X = np.ascontiguousarray(X)  # its rows are then quick to sample
    fits = []
    for _ in range(20):
        half = rng.choice(len(y), len(y) // 2, replace=False)
        path = lb.solution_path(X[half], y[half], max_steps=30)
        fits.append(path.coefs[-1])
    return {
        "coef": np.mean(fits, axis=0),
        "importance": np.mean(np.not_equal(fits, 0), axis=0),
    }


methods = {"Stability selection": stability_selection}
if results:
    methods = {"Your results": results}

# %% [markdown]
"""
`compare` runs each method on the [designs and responses of Part II](ly-designs.py), with its skewed
errors, and scores it beside the lasso, LassoOLS and the published de-biased lasso. The runs are
parallel and cached. The book's three methods take a few minutes the first time; after that, only a
method that you change is run again.
"""

# %% The experiment
count = chapter.size(replicates, quick=3)
B = chapter.size(resamples, quick=20)
comparison = compare(
    methods,
    designs=designs,
    snrs=snrs,
    replicates=count,
    resamples=B,
    seed=seed,
    recordings=recordings,
)

# %% Tabulate the scores
summary = comparison.summary()
basis = f"There are {count} replicates with skewed errors"
interval_types = "The lasso's intervals are basic, and those of LassoOLS percentile."
chapter.table(
    "ly-compare-summary",
    summary,
    caption=f"""Each method's total MSE, its coverage of the non-zero coefficients, and its
    ReDiscovery averaged over k = 1 to 20, which is at most 10.5. A method has no score for what it
    does not return. {interval_types} {basis}, and standard errors are in brackets.""",
)

# An added method keeps one colour in all the figures.
styles = figures.method_styles(summary["method"].unique())

# %% [markdown]
"""
## Mean squared error

These are the counterparts of [Part II's totals](ly-mse.py#ly-totals).
"""

# %% Draw the error and its parts
error_parts = comparison.error_parts()
parts = error_parts["part"].unique()
figure, axes = figures.panels(len(designs), len(parts), height=2.1, sharey="row", squeeze=False)
for row, design in zip(axes, designs, strict=True):
    for ax, part in zip(row, parts, strict=True):
        panel = error_parts.query("design == @design and part == @part")
        for method, rows in panel.groupby("method", sort=False):
            figures.lines(ax, rows, "snr", "total", **styles[method])
        ax.set(xscale="log", yscale="log", title=f"{design}: {part}")
        figures.ticks(ax, snrs)
figures.finish(figure, "Signal-to-noise ratio", "Sum over all coefficients")
chapter.figure(
    "ly-compare-mse",
    figure,
    caption=f"""Total squared bias, variance and MSE of each method that returns estimates. The raw
    bias² is the square of the mean error, and so includes the variance over the number of
    replicates. {basis}, and bars are two standard errors.""",
    alt="For each design, three panels with a line for each method over the signal-to-noise ratio.",
    data=error_parts,
)

# %% [markdown]
"""
## Coverage

As in [the chapter on coverage](ly-coverage.py#ly-coverage-grid), the 20 largest true coefficients
are *large* and the other non-zero ones *small*. The lasso and LassoOLS each have the library's
default [type of interval](ly-designs.py), and their coverage
[depends on that choice](ly-open.py#x-intervals).
"""

# %% Draw the coverage
coverage = comparison.coverage()
groups = ["large", "small", "zero"]
figure, axes = figures.panels(len(designs), len(groups), height=2.0, sharey=True, squeeze=False)
for row, design in zip(axes, designs, strict=True):
    for ax, group in zip(row, groups, strict=True):
        panel = coverage.query("design == @design and group == @group")
        for method, rows in panel.groupby("method", sort=False):
            figures.lines(ax, rows, "snr", "coverage", **styles[method])
        figures.guide(ax, 0.95)
        ax.set(xscale="log", title=f"{design}: {group}")
        figures.ticks(ax, snrs)
figures.finish(figure, "Signal-to-noise ratio", "Mean coverage of 95% intervals")
chapter.figure(
    "ly-compare-coverage",
    figure,
    caption=f"""Mean coverage of each method that returns intervals. {interval_types} {basis} and
    {B} resamples for each bootstrap, and bars are two standard errors.""",
    alt="Coverage of large, small and zero coefficients by each method, against a line at 95%.",
    data=coverage,
)

# %% [markdown]
"""
## Ranking

[ReDiscovery](ly-ranking.py#ly-fig4) counts how many of the $k$ largest coefficients a method ranks
in its own top $k$, averaged over ties. The book's methods rank by the generalized t-statistic: the
size of an estimate over the length of its 99% interval, which is the same for both types.
"""

# %% Draw the rankings
rediscovery = comparison.rediscovery()
figure, axes = figures.panels(len(designs), len(snrs), height=2.1, sharey=True, squeeze=False)
panels = rediscovery.groupby(["design", "snr"], sort=False)
for ax, ((design, snr), panel) in zip(axes.flat, panels, strict=True):
    for method, rows in panel.groupby("method", sort=False):
        figures.lines(ax, rows, "k", "ReDiscovery", markersize=2.5, **styles[method])
    ax.set(title=f"{design}, SNR {snr:g}", xticks=[1, 5, 10, 15, 20])
figures.finish(figure, "k", "ReDiscovery(k); a perfect ranking gives k")
chapter.figure(
    "ly-compare-ranking",
    figure,
    caption=f"""How many of the k largest coefficients each method ranks in its top k. {basis} and
    {B} resamples for each bootstrap, and bars are two standard errors.""",
    alt="A panel for each design and signal-to-noise ratio, with a curve over k for each method.",
    data=rediscovery,
)

# %% [markdown]
"""
## From R, or any other language

The designs, the true coefficients and the responses are here as CSV files.
"""

# %% Offer the data
chapter.offer(comparison.export(chapter.folder / "data"))

# %% [markdown]
"""
Write one CSV file with the columns `design`, `snr`, `replicate` and `feature`, and any of `coef`,
`lower`, `upper` and `importance`. Replicates and features count from 1. For example, in R:

```r
X <- as.matrix(read.csv("Housing-X.csv.gz"))
Y <- read.csv("Housing-y-2.csv.gz")
rows <- lapply(seq_along(Y), function(r) {
  fit <- lm(Y[[r]] ~ X)
  limits <- confint(fit)[-1, ]
  data.frame(design = "Housing", snr = 2, replicate = r, feature = seq_len(ncol(X)),
             coef = coef(fit)[-1], lower = limits[, 1], upper = limits[, 2])
})
write.csv(do.call(rbind, rows), "mine.csv", row.names = FALSE)
```

Then this makes the present page for your results, with its figures and their citations:

```bash
lassobook run ly-compare -p results mine.csv -p designs "[Housing]" -p snrs "[2]" --output mine
```

The responses depend on the seed, so keep the one that they were made with.
"""

# %% The answer
overall = summary.groupby("method", sort=False)[["MSE", "coverage", "ReDiscovery"]].mean()
wording = {
    "MSE": ("Total MSE", ".3g"),
    "coverage": ("Coverage of the non-zero coefficients", ".0%"),
    "ReDiscovery": ("Mean ReDiscovery", ".1f"),
}
book = overall.loc[list(liu_yu.METHODS)]
best = {
    "MSE": book["MSE"].idxmin(),
    "coverage": book["coverage"].idxmax(),
    "ReDiscovery": book["ReDiscovery"].idxmax(),
}
findings = []
for method in methods:
    for measure, score in overall.loc[method].dropna().items():
        title, digits = wording[measure]
        rival = best[measure]
        findings.append(f"\n- **{method}.** {title} is {score:{digits}}.")
        findings.append(f"The best of the three is {book[measure][rival]:{digits}} ({rival}).")
chapter.answer(
    "Write it as one function, and this page scores it beside the paper's three methods, on the",
    "same responses. Averaged over the settings of Table ly-compare-summary:",
    *findings,
)
chapter.references()
