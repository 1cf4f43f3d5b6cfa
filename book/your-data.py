# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown] tags=["book-only"]
r"""
# Your own data

One command runs this notebook on your table. What follows is its report on the raw Ames table
(De Cock, 2011), which a clone of this book holds:

```bash
lassobook report data/ames.csv --response price --exclude Order,PID \
    --categorical MS.SubClass --drop-missing
```

It writes `report.html`, which opens offline; `results.csv`, with a row for each feature; and the
executed notebook. [The command's reference](commands.md#lassobook-report) has the options, the
rules for reading a file, and how findings are tested.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
table = None  # the path of a text, Excel or Parquet file; None for the Ames table
response = "price"
exclude = ["Order", "PID"]
categorical = ["MS.SubClass"]
drop_missing = True
keep = []  # a treatment or known confounders: unpenalised, and always shown
groups = None  # the column that labels dependent rows
sheet = None
missing = []  # more texts that stand for no value
decimal = None  # "point" or "comma", if a number such as 3.600 could be read in two ways
level = 0.95
resamples = 999
results = None  # where to write the results as CSV

# %% Read the table
# This comes before the slow imports, so that a fault in the table is reported at once.
from lassobook import sources
from lassobook.report.table import load

data = load(
    table or sources.data("ames.csv"),
    response,
    exclude,
    categorical,
    drop_missing,
    keep=keep,
    groups=groups,
    sheet=sheet,
    missing=missing,
    decimal=decimal,
)

# %% Set-up tags=["hide-input"]
from lassobook.publishing.chapter import Chapter
from lassobook.report import analysis
from lassobook.report.writing import plots, sections
from lassobook.report.writing.summary import summary

chapter = Chapter("your-data", globals(), any_setting=True)
chapter.require("level", 0 < level < 1, "between 0 and 1, such as 0.95")
chapter.require(
    "resamples", round((resamples + 1) * (1 - level), 9) >= 2, "at least 2 / (1 - level) - 1"
)
plots.use_fonts()

# %% Test the columns
B = chapter.size(resamples, quick=99)
findings = analysis.find(data, level, B, seed)  # by the de-biased lasso

# %% Rank the features, and follow the path
evidence = analysis.gather_evidence(data, B, seed)  # by LassoOLS and the covariance test

if results:
    analysis.save(analysis.by_feature(data, findings, evidence), results)
    print(*sections.reading_notes(data), sep="\n")

# %% [markdown]
"""
## Summary
"""

# %% Show the summary tags=["hide-input"]
summary(data, findings, evidence.fit)

# %% [markdown]
"""
## Effects, with intervals
"""

# %% Show the effects tags=["hide-input"]
sections.effects(data, findings)

# %% Draw the effects tags=["hide-input"]
chapter.drawing("own-effects", plots.effects(data, findings))

# %% Show the levels of text columns tags=["hide-input"]
sections.levels(data, findings)

# %% [markdown]
"""
## Ranking

This section and the next are further evidence. They suggest what to follow up, and make no finding.

The lasso selects features, and least squares is fitted to those. A feature's score is its
coefficient over the length of its 99% bootstrap interval, so a high score means a large effect that
resampling leaves in place. A ranking is not a test: pure noise has a first feature too.
"""

# %% Show the ranking tags=["hide-input"]
sections.ranking(findings, evidence)

# %% [markdown]
"""
## The path, and the size of the model

As its penalty falls, the lasso admits features one at a time. The covariance test asks at each step
whether any signal is still outside the model. **Its p-value belongs to the step, not to the feature
that enters.** It comes from permuting the residuals, cannot be below 0.001, and assumes errors of
constant variance.
"""

# %% Show the steps tags=["hide-input"]
sections.path(data, findings, evidence)

# %% Draw the path and its tests tags=["hide-input"]
chapter.drawing("own-path", plots.path(data, evidence))

# %% [markdown]
"""
## Residuals

A curve in the left panel means that the linear model is missing something, and the intervals are
then about its best linear approximation. A funnel means unequal variances: the intervals allow for
that, and the path's tests do not. Either one, or a long upper tail in the right panel, often goes
away if the response is replaced by its logarithm.
"""

# %% Draw the residuals tags=["hide-input"]
chapter.drawing("own-residuals", plots.residuals(data, evidence.fit))

# %% [markdown]
"""
## How the table was read
"""

# %% Show how the table was read tags=["hide-input"]
sections.reading(data)

# %% References tags=["book-only"]
chapter.references()
