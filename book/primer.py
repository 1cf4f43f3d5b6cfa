# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
r"""
# A primer on one data set

The lasso chooses variables and estimates their effects in one step. **How sure can we be of what it
chose?** The two papers in this book discuss two different answers: a test that walks along the
lasso's path, and a bootstrap. This chapter runs both on the diabetes data of Efron et al. (2004).

## The lasso and its path

The model throughout is $y = X\beta + \varepsilon$, with $n$ rows, $p$ columns, and independent
errors of variance $\sigma^2$. With the columns centred and scaled to mean square 1, the lasso is

$$
\hat\beta(\alpha) = \arg\min_b \; \frac{1}{2n}\lVert y - Xb\rVert^2 + \alpha \lVert b \rVert_1 .
$$

At the minimum no column has $|X_j^\top (y - X\hat\beta)|/n$ above $\alpha$, and the *active*
columns, those with non-zero coefficients, sit exactly at that bound. While the active set and its
signs stay the same, these conditions are linear in $\alpha$. So the path $\hat\beta(\alpha)$ is
piecewise linear, with a *knot* wherever a column enters or leaves, and it can be computed exactly.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
resamples = 999

# %% Set-up
import numpy as np
import pandas as pd
from scipy import stats

from lassobook.publishing import figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import tables

chapter = Chapter("primer", globals())
chapter.require("resamples", resamples >= 19, "at least 19, for a p-value to reach 0.05")

# %% The data and their path
from sklearn.datasets import load_diabetes

import lassobook as lb

X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
path = lb.solution_path(X, y)

# %% Draw the path
column_sd = X.std(ddof=0)
knots = pd.DataFrame(path.coefs, pd.Index(path.alphas, name="alpha"), X.columns) * column_sd
knots = knots.rename_axis(columns="feature").stack().reset_index(name="coef per s.d.")

events = path.to_frame()

figure, ax = figures.panels(height=3)
path.plot(ax)
chapter.figure(
    "primer-path",
    figure,
    caption="""The lasso path on the diabetes data. The penalty falls from left to right, and the
    legend lists the variables in order of entry. The serum measurement s3 enters, returns to zero,
    and enters again.""",
    alt="Ten coefficient curves that leave zero one after another as the penalty falls.",
    data=knots,
    holds=[
        events["feature"].nunique() == 10,
        events.query("feature == 's3'")["event"].tolist() == ["enters", "leaves", "enters"],
    ],
)

# %% [markdown]
r"""
## The covariance test

It is tempting to test an entering variable by the drop in the residual sum of squares, against
$\chi^2_1$. But the variable was the best of many, so that test rejects far too often.
Lockhart et al. (2014) measure instead how much the newcomer adds to the covariance between $y$ and
the *shrunken* fit by the time of the next knot:

$$
T_k = \frac{\langle y, X\hat\beta(\alpha_{k+1})\rangle -
\langle y, X_A\tilde\beta_A(\alpha_{k+1})\rangle}{\sigma^2},
$$

where $A$ is the active set before knot $k$, and $\tilde\beta_A$ is the lasso on those columns
alone. Shrinkage offsets the selection: if $A$ already holds all the signals, then under conditions
on the design $T_k$ is asymptotically at most a standard exponential. With $\sigma$ estimated, an
$F$ law with 2 numerator degrees of freedom takes its place. Those laws can fail when rare values of
a column meet heavy-tailed errors, so when the library estimates $\sigma$ it
[permutes the residuals](real-designs.py#real-path-tests) instead. No p-value is then below 0.001.
"""

# %% Test each step
test = lb.covariance_test(X, y)
test

# %% What the steps show
step_6, step_7 = test.pvalues[5:7]
chapter.say(
    "Each p-value tests a *step*: are all the signals in the model already? It is not a verdict on",
    f"the variable named in its row. Step 6 has p = {step_6:.2f} and step 7 has p = {step_7:.2f}.",
    chapter.conclusion(
        "The second is the smaller, although its null hypothesis is the weaker.",
        holds=step_7 < step_6,
    ),
    "A large p-value at one step can be poor evidence that the signals have run out;",
    "[Part I](fk-power.py) shows why. The column `spacing_pvalue` is a relative of the test that",
    "needs no large-$p$ limit.",
)

# %% Three rules for where to stop
q_statistics = test.q_statistics(k_max=5)
by_q = test.choose_k0()
by_spacing = test.forward_stop()
by_covariance = test.forward_stop(pvalues="covariance")
by_tail = test.tail_stop()

# %% What the rules say
listed = ", ".join(f"{q:.1f}" for q in q_statistics)
chapter.say(
    "So where should one stop? Fan and Ke (2014) propose the $k$ at which a weighted mean $Q_k$ of",
    rf"the next six statistics is nearest to 1. Here $Q_0, \dots, Q_5$ are {listed}.",
    "`test.choose_k0()` searches up to the first that is not significant at 5%, and keeps",
    f"{by_q} steps.",
    chapter.conclusion(
        "That is also the last $Q_k$ that so short a path allows, and they are still falling.",
        holds=[by_q + 6 == len(test.statistics), np.diff(q_statistics) < 0],
    ),
)
chapter.say(
    "Two other rules aim at a false discovery rate, here 10% (G'Sell et al., 2016).",
    f"`test.forward_stop()` keeps {by_spacing} steps. It reads the spacing p-values; given the",
    f"covariance test's, it keeps {by_covariance}. `test.tail_stop()` keeps {by_tail}, but it",
    "relies on a limit law that is proved only for orthogonal columns, and these are correlated.",
)

# %% [markdown]
"""
## Three estimators and the bootstrap

To ask about one *coefficient* we need an estimate and its sampling law. Liu and Yu (2017) compare
three estimators:

- the **lasso** itself, which is biased toward zero;
- **LassoOLS**, least squares on the columns that the lasso selects (Liu and Yu, 2013);
- the **de-biased lasso** (van de Geer et al., 2014; Zhang and Zhang, 2014), which adds to each
  lasso coefficient a correction computed from the residuals, and in theory is approximately normal
  about the truth.

The bootstrap makes new responses from the fitted values and perturbed residuals, refits, and reads
the sampling law from the refits. A *percentile* interval runs between two of their quantiles, and a
*basic* one is its mirror image about the estimate.

The published de-biased lasso [can fail badly on real designs](real-designs.py), so the library's
`DebiasedLasso()` corrects more thoroughly. With as many rows as we have here it removes all the
bias, and is least squares with robust standard errors. It uses the bootstrap only to adjust for
testing ten coefficients at once.
"""

# %% Bootstrap the de-biased lasso
debiased = lb.bootstrap(lb.DebiasedLasso(), X, y, n_resamples=resamples, random_state=seed)
debiased

# %% Bootstrap the other two
lasso = lb.bootstrap(lb.Lasso(), X, y, "residual", resamples, random_state=seed)
lasso_ols = lb.bootstrap(lb.LassoOLS(), X, y, "residual", resamples, random_state=seed)

# %% Draw all three
results = {"Lasso": lasso, "LassoOLS": lasso_ols, "Default": debiased}
per_sd = {}
for method, result in results.items():
    intervals = result.to_frame()[["coef", "lower", "upper"]].mul(column_sd, axis=0)
    per_sd[method] = intervals.reset_index(names="feature")

ranks = pd.DataFrame({method: result.to_frame()["rank"] for method, result in results.items()})
same_leaders = ranks.loc[["bmi", "s5", "bp"]] <= 3

figure, axes = figures.panels(1, len(results), height=2.7, sharex=True)
for ax, (method, result) in zip(axes, results.items(), strict=True):
    colour, _ = figures.METHODS[method]
    result.plot(ax, color=colour)
    ax.set(title="De-biased (default)" if method == "Default" else method, xlabel="")
figures.finish(figure, "Change in progression for one s.d. of the variable, with 95% interval")
chapter.figure(
    "primer-bootstrap",
    figure,
    caption=f"""Three methods on the diabetes data. Each panel shows estimates and 95% intervals,
    ranked by the size of the estimate over the length of its 99% interval. The first two come from
    {resamples} resamples, and are for ranking: the lasso's intervals are {lasso.interval_method},
    and those of LassoOLS {lasso_ols.interval_method}. The third is the library's default de-biased
    lasso, here least squares, and only its intervals are meant to cover the true coefficients.""",
    alt="Three panels of point estimates with intervals; bmi, s5 and bp lead in each.",
    data=tables.joined(per_sd, ["method"]),
    holds=same_leaders,
)


# %% Test four variables together tags=["hide-input"]
def rss(columns):
    """The residual sum of squares of least squares on these columns and an intercept."""
    with_intercept = columns.assign(intercept=1)
    coef, *_ = np.linalg.lstsq(with_intercept, y)
    return np.sum((y - with_intercept @ coef) ** 2)


serum = ["s1", "s2", "s3", "s4"]
group_pvalue = debiased.group_test(serum)

rss_drop = rss(X.drop(columns=serum)) - rss(X)
f_statistic = (rss_drop / len(serum)) / (rss(X) / test.df)
f_pvalue = stats.f.sf(f_statistic, len(serum), test.df)

# %% What the intervals show
correlation = X["s1"].corr(X["s2"])
on_serum = {method: result.to_frame().loc[serum] for method, result in results.items()}
lengths = pd.DataFrame({method: rows.eval("upper - lower") for method, rows in on_serum.items()})
chapter.say(
    chapter.conclusion(
        "The three agree on the leaders and differ on the serum measurements s1 to s4.",
        holds=[same_leaders, ranks.loc[serum].nunique(axis=1) > 1],
    ),
    f"Those are collinear (s1 and s2 correlate at {correlation:.2f}).",
    chapter.conclusion(
        "Each of their de-biased intervals contains zero, so the data cannot say which of them",
        "matters. A group test asks whether *any* of the four does, and that they can say.",
        holds=[on_serum["Default"].eval("lower < 0 < upper"), group_pvalue <= 0.05],
    ),
    f'The call `debiased.group_test(["s1", "s2", "s3", "s4"])` gives p = {group_pvalue:.5f}.',
    f"The classical $F$ test, which assumes errors of one variance, gives {f_pvalue:.5f}.",
)
chapter.say(
    chapter.conclusion(
        "The other two methods' intervals for those four are less than half as long. They",
        "resample from a fit without s2 and s4, and so bet that these have no effect.",
        holds=[
            lengths[["Lasso", "LassoOLS"]].max(axis=1) < lengths["Default"] / 2,
            on_serum["Lasso"].loc[["s2", "s4"], "coef"] == 0,
            on_serum["LassoOLS"].loc[["s2", "s4"], "coef"] == 0,
        ],
    ),
    "[Part II](ly-coverage.py) measures how often such intervals cover.",
)

# %% The answer
patients, measurements = X.shape
steps_kept = [by_q, by_spacing, by_covariance, by_tail]
findings = np.sum(debiased.pvalues_adjusted <= 0.05)
chapter.answer(
    f"The data have {patients} patients, {measurements} baseline measurements, and disease",
    "progression a year later. The two methods answer different questions. The tests say that the",
    f"path keeps finding signal for {min(steps_kept)} to {max(steps_kept)} steps, depending on the",
    "rule for stopping. The bootstrap can attribute an effect, at a familywise level of 5%, to",
    f"{findings} named variables.",
)
chapter.references()
