# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
"""
# Real designs

**Does the de-biased lasso hold its level on real designs?**

## The designs

Simulations of the de-biased lasso usually draw Gaussian columns. Real tables have near-copies, rare
dummies and outlying rows. We take seven of them and keep only the predictors, standardised, without
constants or exact copies.

The diabetes table is that of Efron et al. (2004). The breast cancer table describes cell nuclei
(Street et al., 1993), and we predict the largest area from the other measurements. Chemical yield
and the binary molecular fingerprints come from Kuhn and Johnson (2013), and the speech features
from Sakar et al. (2019). The spectra, of meat, were recorded on a Tecator Infratec Food and Feed
Analyzer; we sample 80 of them. The houses are 150 rows of [our design](ly-designs.py) from the Ames
table (De Cock, 2011).
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
replicates = 400
resamples = 999

# %% Set-up
import warnings

import numpy as np
import pandas as pd
from scipy import stats

import lassobook as lb
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import (
    Scenario,
    designs,
    liu_yu,
    real_designs,
    remember,
    simulate_table,
    tables,
)

chapter = Chapter("real-designs", globals())
chapter.require("replicates", replicates >= 2, "at least 2, one for each error law")
chapter.require("resamples", resamples >= 19, "at least 19, for a p-value to reach 0.05")

# %% Load the designs
# Each comes with its nodewise regressions, which are slow and do not depend on the response.
scenarios = {
    name: remember(liu_yu.with_scores, real_designs.scenario(name)) for name in real_designs.RECIPES
}

# %% The truth and the errors
chapter.say(
    "The true coefficients are a least-squares fit to each table's own response: on every column",
    "of the three tall tables, and on the first few columns of the lasso path for the four wide",
    f"ones. They are scaled to a signal-to-noise ratio of {real_designs.SNR:g}.",
    "Half the responses have normal errors, and half have [Liu and Yu's](ly-designs.py) skewed,",
    "heteroscedastic ones.",
)


# %% Describe the designs
def describe(scenario):
    X = scenario.design.values
    n, p = X.shape
    correlations = abs(np.corrcoef(X, rowvar=False)) - np.eye(p)
    has_near_copy = correlations.max(axis=1) > 0.95
    return {
        "Design": scenario.name,
        "n": n,
        "p": p,
        "Signals": np.count_nonzero(scenario.beta),
        "Columns with a near-copy, %": round(100 * has_near_copy.mean()),
    }


shapes = pd.DataFrame([describe(scenario) for scenario in scenarios.values()])
tall = shapes.query("n >= 2 * p")["Design"].tolist()
chapter.table(
    "real-design-summary",
    shapes,
    caption="""The seven real designs. A near-copy of a column is another whose correlation with it
    exceeds 0.95 in size.""",
)

# %% [markdown]
"""
## Coverage and false findings

*Published* is the estimator and wild bootstrap of Dezeure et al. (2017), tuned
[as in Part II](ly-designs.py): `DebiasedLasso(method="nodewise")`. *Default* is `DebiasedLasso()`,
which is [described below](real-designs.py#default-method). On the tall designs we add least squares
with its textbook standard errors. A *finding* is a coefficient whose adjusted p-value is at most
0.05, and the *familywise error* is the chance that any zero coefficient is one.
"""

# %% The experiment: each method on the same responses
METHODS = {
    "Published": lb.DebiasedLasso(method="nodewise"),
    "Default": lb.DebiasedLasso(),
    "Least squares": lb.DebiasedLasso(robust=False),
}


def infer(rng, scenario, estimator, errors, resamples):
    """Draw a response and bootstrap one method on it. There is a row for each signal."""
    y = scenario.response(rng, snr=1, errors=errors)  # errors of mean variance 1
    with warnings.catch_warnings():
        # A few fingerprints can be combinations of the selected ones. No interval counts as a miss.
        warnings.filterwarnings("ignore", "X has constant or duplicated")
        result = lb.bootstrap(
            estimator, scenario.design, y, n_resamples=resamples, random_state=rng, progress=False
        )
    lower, upper = result.confidence_interval().T
    covered = (lower <= scenario.beta) & (scenario.beta <= upper)
    found = result.pvalues_adjusted <= 0.05
    signal = scenario.beta != 0
    return {
        "feature": np.flatnonzero(signal),
        "covered": covered[signal],
        "length": (upper - lower)[signal],
        "found": found[signal],
        "false finding": found[~signal].any(),
    }


def both_error_laws(replicate, per_law, scenario, **arguments):
    """As many replicates under each law. Experiments on one scenario share their responses."""
    halves = []
    for errors in liu_yu.ERRORS:
        label = f"{scenario.name}, {errors} errors"
        half = simulate_table(
            replicate, per_law, seed, label, scenario=scenario, errors=errors, **arguments
        )
        half["replicate"] += per_law * len(halves)  # number on from the previous law
        halves.append(half)
    return pd.concat(halves, ignore_index=True)


count = chapter.size(replicates, quick=4)
per_law = count // 2
B = chapter.size(resamples, quick=39)

runs = {}
for name, scenario in scenarios.items():
    for method, estimator in METHODS.items():
        if name in tall or method != "Least squares":
            runs[name, method] = both_error_laws(
                infer, per_law, scenario, estimator=estimator, resamples=B
            )


# %% Summarise each run
def measures(run):
    """A row for each replicate, and a column for each measure."""
    by_replicate = run.groupby("replicate")
    worst = run.groupby("feature")["covered"].mean().idxmin()
    worst_signal = run[run["feature"] == worst].set_index("replicate")
    columns = {
        "Coverage of signals": by_replicate["covered"].mean(),
        "Worst signal's coverage": worst_signal["covered"],
        "Familywise error": by_replicate["false finding"].any(),
        "Power": by_replicate["found"].mean(),
    }
    return pd.DataFrame(columns).reset_index()


def relative_length(default, published):
    """The ratio of two runs' interval lengths, as a median over each replicate's signals."""
    ratios = default["length"] / published["length"]
    medians = ratios.groupby(default["replicate"]).median()
    return medians.reset_index(name="Length over the published")


def summarise(scores):
    """The mean of each measure over the replicates, by design and method."""
    by_replicate = scores.set_index(["design", "method", "replicate"]).astype(float)
    rows = by_replicate.rename_axis(columns="measure").stack().reset_index(name="estimate")
    # The tall designs have no zeros, and so no familywise error.
    undefined = rows["design"].isin(tall) & rows["measure"].str.startswith("Familywise error")
    return tables.summarise(rows[~undefined], "estimate", by=["design", "method", "measure"])


scores = {setting: measures(run) for setting, run in runs.items()}
lengths = {
    (name, "Default"): relative_length(runs[name, "Default"], runs[name, "Published"])
    for name in scenarios
}
summary = pd.concat(
    [summarise(tables.joined(part, ["design", "method"])) for part in (scores, lengths)],
    ignore_index=True,
)


# %% Conditions that the words below assert tags=["hide-input"]
def indexed(table):
    """A summary's estimates and standard errors, by measure, method and design."""
    return table.set_index(["measure", "method", "design"]).sort_index()


def clearly(rows, above=-np.inf, below=np.inf):
    """For rows of an estimate and its error: is each in the range, by three standard errors?"""
    outcomes = [claims.Value("", *row).within(above, below).holds for row in rows.to_numpy()]
    return pd.Series(outcomes, rows.index, dtype=bool)


results = indexed(summary)
default_covers = clearly(results.loc["Coverage of signals", "Default"], above=0.94)
default_is_cautious = clearly(results.loc["Familywise error", "Default"], below=0.025)
published_undercovers = clearly(results.loc["Coverage of signals", "Published"], below=0.95)
published_errs = clearly(results.loc["Familywise error", "Published"], above=0.4)


# %% Draw coverage and false findings
def dot_panels(table, nominal, height):
    """A panel for each measure in `nominal`, a row for each design, a marker for each method."""
    names = list(table["design"].unique())
    methods = list(table["method"].unique())
    figure, axes = figures.panels(1, len(nominal), height=height, sharey=True)
    for ax, (measure, level) in zip(axes, nominal.items(), strict=True):
        for method, rows in table[table["measure"] == measure].groupby("method", sort=False):
            offset = 0.22 * (methods.index(method) - (len(methods) - 1) / 2)
            colour, marker = figures.METHODS.get(method, (figures.GREEN, "X"))
            ax.errorbar(
                rows["estimate"],
                rows["design"].map(names.index) + offset,
                xerr=2 * rows["estimate s.e."],
                label=method,
                color=colour,
                marker=marker,
                linestyle="",
                elinewidth=0.8,
            )
        if level is not None:
            ax.axvline(level, color="0.4", linestyle=":", linewidth=1)
        ax.set_yticks(range(len(names)), names)
        ax.set_yticks(np.arange(len(names) - 1) + 0.5, minor=True)
        ax.tick_params(axis="y", which="both", length=0)
        ax.grid(axis="y", which="minor", color="0.9")
        ax.set(xlabel=measure.replace(", ", ",\n"), ylim=(len(names) - 0.5, -0.5))
    figures.finish(figure)
    return figure


nominal = {"Coverage of signals": 0.95, "Worst signal's coverage": 0.95, "Familywise error": 0.05}
validity = summary[summary["measure"].isin(nominal)]
figure = dot_panels(validity, nominal, height=2.9)
chapter.figure(
    "real-validity",
    figure,
    caption=f"""The published de-biased lasso and the library's default on seven real designs.
    Dotted lines are the nominal levels. The first three designs have no zero coefficient, and so no
    familywise error. There are {2 * per_law} replicates of {B} resamples, and bars are two standard
    errors.""",
    alt="""Dot plots by design. The default covers about 95% or more on every design, and its error
    is below 5% on the wide ones. The published method covers almost nothing on the spectra, and
    errs in about half the replicates or more on three wide designs.""",
    data=validity,
    holds=[
        default_covers,
        default_is_cautious,
        clearly(results.loc["Coverage of signals", "Published"], below=0.05)["Spectra"],
        published_errs.sum() == 3,
    ],
)

# %% Enter the results in the ledger
values = []
for row in summary.to_dict("records"):
    name = f"{row['measure']}, {row['method']}, {row['design']}"
    values.append(claims.Value(name, row["estimate"], row["estimate s.e."]))

chapter.claim(
    "X12",
    statement="Does the de-biased lasso hold its level on real designs, and what does?",
    rule="""Coverage of 95% intervals, familywise error at 5%, power and length are reported on
    seven real designs.""",
    values=values,
    data="real designs, simulated responses",
)

# %% What the coverage shows
# Each of these is indexed by method, and then by design.
estimates = results["estimate"]
coverage = estimates["Coverage of signals"]
worst_coverage = estimates["Worst signal's coverage"]
familywise = estimates["Familywise error"]

rows_per_column = shapes.set_index("Design").eval("n / p")
fair_on_average = clearly(results.loc["Coverage of signals", "Published"], above=0.85)
fails_a_signal = clearly(results.loc["Worst signal's coverage", "Published"], below=0.7)
chapter.say(
    chapter.conclusion(
        "The published method's failures can be large, and an average can hide them.",
        holds=[fails_a_signal["Breast cancer"], fair_on_average["Breast cancer"]],
    ),
    f"On the breast cancer design it covers {coverage['Published', 'Breast cancer']:.0%} of the",
    f"coefficients, and the worst of them {worst_coverage['Published', 'Breast cancer']:.0%} of",
    f"the time; and that design has {rows_per_column['Breast cancer']:.0f} rows a column.",
    f"Textbook least squares covers {coverage['Least squares'].mean():.0%} on average over the",
    "tall designs. On the speech features and the fingerprints, the published method declares a",
    f"zero coefficient a finding in {familywise['Published', 'Speech']:.0%} and",
    f"{familywise['Published', 'Fingerprints']:.0%} of the replicates.",
    chapter.conclusion(
        "Yet it covers their signals fairly well:",
        holds=fair_on_average[["Speech", "Fingerprints"]],
    ),
    f"{coverage['Published', 'Speech']:.0%} and {coverage['Published', 'Fingerprints']:.0%}.",
)
chapter.say(
    f"The default covers every single signal at least {worst_coverage['Default'].min():.0%} of the",
    "time. (The worst of many estimates is a little low by chance alone.)",
    chapter.conclusion(
        "Its familywise error is far below 5%, so it is cautious.", holds=default_is_cautious
    ),
)

# %% [markdown]
r"""
## Why the published method fails

By the [de-biasing identity](ly-designs.py#equation-debiasing) of Part II, the error of a de-biased
estimate is a nearly normal noise term, plus a bias: the sum over the other columns of
$Z_j^\top X_k\,(\beta^*_k - \hat\beta_k)/Z_j^\top X_j$. The theory needs that bias to be small
beside the standard error. But a nodewise lasso shrinks, so it leaves $Z_j$ correlated with any
near-copy of $X_j$; and between near-copies, the initial lasso can give the effect to the wrong one.

In a simulation the bias is known, so we can remove it and change nothing else. That tests whether
the bias is at fault, and not where it comes from. The bootstrap tries to estimate it too, so we use
the normal law here, with Bonferroni's adjustment for findings. The rates therefore differ from
those above, and the experiment does not isolate what the bootstrap adds.
"""


# %% The experiment: the published estimate, with and without its bias
def remove_bias(rng, scenario, errors):
    """Draw a response, and judge the estimate's whole error and its noise term alone."""
    X = scenario.design.values
    y = scenario.response(rng, snr=1, errors=errors)
    fit = lb.DebiasedLasso(method="nodewise").fit(scenario.design, y)
    # At a penalty that selects nothing, the estimate from the errors alone is the noise term.
    errors_alone = y - X @ scenario.beta
    noise = lb.DebiasedLasso(alpha=1e6, method="nodewise").fit(scenario.design, errors_alone).coef_

    signal = scenario.beta != 0
    common = np.sum(np.median(X, axis=0) != X, axis=0) >= 10
    bonferroni = stats.norm.isf(0.025 / len(signal))
    rows = []
    for method, error in {"Published": fit.coef_ - scenario.beta, "Bias removed": noise}.items():
        t = abs(error) / fit.stderr_
        rows.append(
            {
                "method": method,
                "Coverage of signals": np.mean(t[signal] <= stats.norm.isf(0.025)),
                "Familywise error": np.any(t[~signal] > bonferroni),
                "Familywise error, common columns": np.any(t[~signal & common] > bonferroni),
            }
        )
    return rows


bias_runs = {
    name: both_error_laws(remove_bias, per_law, scenario) for name, scenario in scenarios.items()
}
causes = summarise(tables.joined(bias_runs, ["design"]))


# %% What the removal changes tags=["hide-input"]
def change(design, measure):
    """Without the bias minus with it, on the same responses."""
    both = bias_runs[design].pivot(index="replicate", columns="method", values=measure)
    both = both.astype(float)
    return claims.average(measure, both["Bias removed"] - both["Published"])


without_bias = indexed(causes).xs("Bias removed", level="method")
covers_without_bias = clearly(without_bias.loc["Coverage of signals"], above=0.95)
controlled = clearly(without_bias.loc["Familywise error"], below=0.075)
common_controlled = clearly(without_bias.loc["Familywise error, common columns"], below=0.075)
uncontrolled = clearly(without_bias.loc["Familywise error"], above=0.1)

# %% Draw both versions
nominal = {
    "Coverage of signals": 0.95,
    "Familywise error": 0.05,
    "Familywise error, common columns": 0.05,
}
figure = dot_panels(causes, nominal, height=2.5)
chapter.figure(
    "real-bias",
    figure,
    caption=f"""The published de-biased lasso with normal critical values, before and after its true
    bias is subtracted. The responses and standard errors are the same. A common column differs from
    its median in at least ten rows. Dotted lines are the nominal levels. There are {2 * per_law}
    replicates, and bars are two standard errors.""",
    alt="""With the bias removed, coverage is above 95% on every design, and the familywise error is
    near or below 5% on all but the fingerprints. Among common columns that holds there too.""",
    data=causes,
    holds=[
        covers_without_bias,
        controlled.drop("Fingerprints"),
        uncontrolled["Fingerprints"],
        common_controlled,
    ],
)

# %% What the bias explains
biased = indexed(causes).xs("Published", level="method")["estimate"]
unbiased = without_bias["estimate"]
gains_coverage = [change(name, "Coverage of signals").positive().holds for name in scenarios]
cured = ["Spectra", "Speech"]
errs_less = [change(name, "Familywise error").within(high=0).holds for name in cured]
chapter.say(
    chapter.conclusion(
        "**Bias explains the lost coverage.**", holds=[gains_coverage, covers_without_bias]
    ),
    f"Without it, every design covers at least {unbiased['Coverage of signals'].min():.0%} of its",
    "signals.",
    chapter.conclusion(
        "It also explains the false findings on the spectra and the speech features.",
        holds=[errs_less, controlled[cured]],
    ),
    f"Their familywise errors fall from {biased['Familywise error', 'Spectra']:.0%} and",
    f"{biased['Familywise error', 'Speech']:.0%} to {unbiased['Familywise error', 'Spectra']:.0%}",
    f"and {unbiased['Familywise error', 'Speech']:.0%}.",
)

# %% What it does not explain
overall = ("Familywise error", "Fingerprints")
among_common = ("Familywise error, common columns", "Fingerprints")
chapter.say(
    chapter.conclusion(
        "**On the fingerprints, removing the bias raises the familywise error**,",
        holds=change("Fingerprints", "Familywise error").positive().holds,
    ),
    f"from {biased[overall]:.1%} to {unbiased[overall]:.1%}. Among the columns that differ from",
    f"their median in ten rows or more, it goes from {biased[among_common]:.1%} to",
    f"{unbiased[among_common]:.1%}.",
    chapter.conclusion(
        "So the bias causes the false findings among those columns, and without it new ones appear",
        "among the rare dummies.",
        holds=[
            change("Fingerprints", "Familywise error, common columns").within(high=0).holds,
            common_controlled["Fingerprints"],
            uncontrolled["Fingerprints"],
        ],
    ),
    "A rare dummy's estimate and standard error rest on a few residuals, and we conjecture that",
    "their ratio is far from normal.",
)

# %% [markdown]
r"""
<a id="default-method"></a>

## What the default does

Each estimate is $z_j^\top y$ for a *score* $z_j$ with $z_j^\top X_j = 1$. For a fixed score, the
bias is then the sum of $z_j^\top X_k\,\beta^*_k$ over the other columns.

**With rows to spare, it is least squares**, which has no bias whatever the coefficients. That is
when $n \ge 2p$, or when at least 20 degrees of freedom, and a fifth of the rows, are left over.

**Otherwise it uses hybrid scores**, which are exactly orthogonal to some columns and only shrunk
away from the rest. The idea is that of Li et al. (2021); the choice of columns is ours.

1. The *support* is the set of columns that the lasso selects, at the one-standard-error penalty.
   Backward elimination prunes it to the columns with $t^2 \ge 2\log p$, if least squares on such
   pruned supports cross-validates at least as well as the best lasso.
2. The score starts as $(I + XX^\top/p)^{-1}X_j$, the residual of a ridge regression. It is made
   orthogonal to the intercept and to the support, less column $j$.
3. It is then made orthogonal to the *rivals* of column $j$, worst first. Let column $k$ have the
   partial correlation $\rho$ with column $j$, and the t-statistic $t$ if it joined the model.
   Leaving it out shifts the estimate by $t\rho/\sqrt{1 - \rho^2}$ standard errors. It is a rival if
   that shift, with 2 added to $|t|$, exceeds 3.5; or 1.5, if column $j$ is outside the support. Up
   to 25 are taken, from the 50 worst.
4. If the score's cosine with what is left of $X_j$ has fallen below a half, that remainder replaces
   it.

**The standard error** is the larger of $\hat\sigma\lVert z_j\rVert$ and the sandwich
$(\sum_i z_{ji}^2\tilde e_i^2)^{1/2}$. Here $\tilde e_i$ is the least-squares residual divided by
$\sqrt{1 - h_i}$, for its leverage $h_i$, or by $1 - h_i$ if the columns were selected. The
t-statistic is referred to Student's law with at most $2(\sum_i z_{ji}^2)^2/\sum_i z_{ji}^4$ degrees
of freedom, so a rare dummy gets long tails.

**For many coefficients at once**, each p-value becomes a normal score, which is compared with draws
of $\max_j |z_j^\top w|/\lVert z_j\rVert$ for standard normal $w$. Nothing is refitted. An interval
excludes zero exactly when its p-value is small enough, and the same holds for simultaneous
intervals and adjusted p-values.
"""

# %% What this chapter can show
chapter.say(
    "There is no theorem behind the hybrid scores. Their constants were chosen by simulation, on",
    "Gaussian designs and on designs made from a dozen real tables, these among them.",
    chapter.conclusion(
        "So this chapter shows that the method can hold where the published one fails, and is not",
        "an independent test of it.",
        holds=[default_covers, default_is_cautious, published_errs.any()],
    ),
)

# %% [markdown]
"""
## What validity costs
"""

# %% The power that is lost, on the same responses tags=["hide-input"]
power_lost = {
    name: claims.average(
        name, scores[name, "Published"]["Power"] - scores[name, "Default"]["Power"]
    )
    for name in scenarios
}
loses_power = pd.Series({name: loss.positive().holds for name, loss in power_lost.items()})
alike = ["Diabetes", "Speech"]
ratios = results.loc["Length over the published", "Default"]
thousands_on_spectra = clearly(ratios, above=2000)["Spectra"]

# %% Draw power and length
nominal = {"Power": None, "Length over the published": 1}
costs = summary[summary["measure"].isin(nominal) & (summary["method"] != "Least squares")]
figure = dot_panels(costs, nominal, height=2.5)
_, right = figure.axes
right.set_xscale("log")
right.xaxis.set_major_formatter("{x:g}")
chapter.figure(
    "real-cost",
    figure,
    caption=f"""The share of signals that are findings, and the length of the default's 95%
    intervals over that of the published ones, as a median over the signals. There are {2 * per_law}
    replicates of {B} resamples, and bars are two standard errors.""",
    alt="""The default has about the published power on diabetes and speech, and less elsewhere. Its
    intervals are up to about twice as long, except on the spectra, where they are thousands of
    times as long.""",
    data=costs,
    holds=[
        [power_lost[name].within(-0.075, 0.075).holds for name in alike],
        loses_power.drop(alike),
        clearly(ratios.drop("Spectra"), above=1, below=2.2),
        thousands_on_spectra,
    ],
)

# %% What the default gives up
power = estimates["Power"]
length_ratios = estimates["Length over the published", "Default"].drop("Spectra")
loss = power["Published"] - power["Default"]
too_many_findings = published_errs.index[published_errs]
chapter.say(
    f"Apart from the spectra, the default's intervals are {length_ratios.min():.1f} to",
    f"{length_ratios.max():.1f} times as long as the published ones. Its mean power over the seven",
    f"designs is {power['Default'].mean():.0%}, against {power['Published'].mean():.0%}.",
    chapter.conclusion(
        "Most of that loss is on the designs where the published method makes too many false",
        "findings, but not all.",
        holds=[
            loss[too_many_findings].sum() > loss.sum() / 2,
            loses_power["Houses"],
            familywise["Published", "Houses"] <= 0.05,
        ],
    ),
    "On the houses, where the published familywise error is",
    f"{familywise['Published', 'Houses']:.1%}, its power is {power['Default', 'Houses']:.0%},",
    f"against {power['Published', 'Houses']:.0%}.",
)
adjacent = np.diag(np.corrcoef(scenarios["Spectra"].design.values, rowvar=False), 1)
chapter.say(
    chapter.conclusion(
        "On the spectra the intervals are thousands of times as long, and no signal is found.",
        "Adjacent channels correlate at above 0.999, so these data say little about which one",
        "matters.",
        holds=[thousands_on_spectra, power["Default", "Spectra"] == 0, adjacent > 0.999],
    ),
    "Where near-copies leave no single column provable, test them together, with `group_test`. It",
    "adjusts each column for those outside the group only, and combines the largest t-statistic",
    "with a Wald test. [The primer](primer.py) has an example.",
)

# %% [markdown]
"""
## Where the default falls short

A hybrid score protects against a column that is selected or that is a rival. A modest effect on a
moderately correlated column can be neither. To look for that gap we put four pairs of equal-sized
effects on adjacent columns of a Gaussian design, with $n = 100$, $p = 200$ and AR(1) correlation
0.6, and vary their size.
"""

# %% The experiment: adjacent effects of growing size
SIZES = (0.15, 0.3, 0.45, 0.6, 0.9)
SIGNS = {"Same sign": 1, "Opposite signs": -1}
n = 100
p = 200
rho = 0.6

rng = np.random.default_rng(seed)
gaussian = lb.Design(designs.gaussian(rng, n, p, "ar1", rho))
scales = designs.error_scales(rng, n)
no_effects = remember(liu_yu.with_scores, Scenario("Pairs", gaussian, np.zeros(p), scales))


def adjacent_pairs(size, sign):
    """The same design, with a pair of effects in every 50 columns."""
    beta = np.zeros(p)
    beta[20::50] = size
    beta[21::50] = sign * size
    return Scenario("Pairs", no_effects.design, beta, scales)


fewer_per_law = max(per_law // 2, 1)
pair_runs = {}
for signs, sign in SIGNS.items():
    for method in ("Published", "Default"):
        for size in SIZES:
            scenario = adjacent_pairs(size, sign)
            pair_runs[signs, method, size] = both_error_laws(
                infer, fewer_per_law, scenario, estimator=METHODS[method], resamples=B
            )

# %% Draw coverage against the size of the effects
keys = ["signs", "method", "size"]
intervals = tables.joined(pair_runs, keys).rename(columns={"covered": "coverage"})
pairs = tables.summarise(intervals, "coverage", by=keys)

by_size = pairs.set_index(keys).sort_index()
near_nominal = clearly(by_size, above=0.92, below=0.99)
default_dips = clearly(by_size.loc["Same sign", "Default"], below=0.95).any()
at_largest = by_size.loc["Opposite signs"].xs(SIZES[-1], level="size")

figure, axes = figures.panels(1, 2, height=2.2, sharey=True)
for ax, signs in zip(axes, SIGNS, strict=True):
    figures.lines(ax, pairs[pairs["signs"] == signs], "size", "coverage", by="method")
    figures.guide(ax, 0.95)
    ax.set_title(signs)
figures.finish(
    figure, "Size of each effect, in standard deviations of the errors", "Coverage of signals"
)
chapter.figure(
    "real-limits",
    figure,
    caption=f"""Coverage of 95% intervals for four pairs of adjacent effects, on one Gaussian design
    with n = {n}, p = {p} and AR(1) correlation {rho}. There are {2 * fewer_per_law} replicates of
    {B} resamples, and bars are two standard errors.""",
    alt="""Both methods start near 95%. With effects of the same sign the default dips below that
    and recovers. With opposite signs the published method ends far below the default.""",
    data=pairs,
    holds=[
        near_nominal.xs(SIZES[0], level="size"),
        default_dips,
        near_nominal["Same sign", "Default", SIZES[-1]],
        clearly(at_largest, below=0.87)["Published"],
        clearly(at_largest, above=0.87)["Default"],
    ],
)

# %% The lowest coverage
lowest = pairs.groupby("method")["coverage"].min()
chapter.say(
    f"The default's coverage is {lowest['Default']:.0%} at its lowest here, and the published",
    f"method's {lowest['Published']:.0%}.",
    chapter.conclusion(
        "So without rows to spare, read a 95% interval as approximate.", holds=default_dips
    ),
    "The hybrid scores also assume that few effects are large, and every wide design in this",
    "chapter has only a few.",
)

# %% [markdown]
r"""
<a id="real-path-tests"></a>

## Tests along the path

Rare dummies trouble the covariance test too. On a column that is non-zero in few rows, one outlying
error looks like a signal ([Figure fk-errors](fk-comments.py#fk-errors)). So when `covariance_test`
has to estimate $\sigma$, it leaves the limit law aside. It permutes the least-squares residuals of
the active columns, and compares the step with the first steps of the permutations. Where $\sigma$
comes from least squares, each permutation estimates it again. `global_test` permutes in the same
way for the largest drop in RSS.

Here are the sizes of the first test, when no column has an effect and the errors are log-normal.
"""


# %% The experiment: three tests of a true null
def test_noise(rng, design):
    """Draw a response with no signal, and say which tests reject at the 5% level."""
    y = rng.lognormal(size=len(design))
    theory = lb.covariance_test(design, y, max_steps=1, null="theory")
    permuted = lb.covariance_test(design, y, max_steps=1, random_state=rng)
    overall = lb.global_test(design, y, random_state=rng)
    return {
        "Limit law": theory.pvalues[0] <= 0.05,
        "Permutation": permuted.pvalues[0] <= 0.05,
        "Global test": overall.pvalue <= 0.05,
    }


noise_runs = {
    name: simulate_table(test_noise, count, seed, f"{name}, noise", design=scenario.design)
    for name, scenario in scenarios.items()
}

# %% Tabulate the sizes
rejections = tables.joined(noise_runs, ["Design"]).drop(columns="replicate")
by_design = rejections.groupby("Design", sort=False)
sizes = by_design.mean()
percentages = 100 * sizes.join(by_design.sem().add_suffix(" s.e."))
chapter.table(
    "real-sizes",
    percentages.reset_index(),
    caption=f"""The size at the 5% level, in percent, of the first covariance test under its limit
    law and by permutation, and of the global test. Errors are log-normal and sigma is estimated.
    There are {count} replicates; standard errors are in brackets.""",
    digits=2,
)


# %% The range of the sizes
def span(shares, digits=0):
    """From the smallest share to the largest, in percent."""
    return f"{shares.min():.{digits}%} to {shares.max():.{digits}%}"


margin = 3 * np.sqrt(0.05 * 0.95 / count)  # three standard errors, if the size is 5%
liberal = sizes > 0.05 + margin
conservative = sizes < 0.05 - margin
chapter.say(
    f"The limit law's size is {span(sizes['Limit law'])}, and the permutation's",
    f"{span(sizes['Permutation'], digits=1)}.",
    chapter.conclusion(
        "The first is too large on most designs, and the second is within three standard errors of",
        "5% on all.",
        holds=[liberal["Limit law"].mean() > 0.5, ~(liberal | conservative)["Permutation"]],
    ),
    f"The global test's is {span(sizes['Global test'], digits=1)}.",
    chapter.conclusion(
        "It is conservative on the fingerprints. There binary columns let a permutation tie with",
        "the observed statistic, and a tie counts against rejection.",
        holds=conservative.loc["Fingerprints", "Global test"],
    ),
)
chapter.say(
    "Permuting assumes that the errors share one law, so it does not allow for unequal variances.",
    r"Part I gives $\sigma$, and so keeps the published law.",
)

# %% [markdown]
r"""
<a id="dependent-rows"></a>

## Dependent rows

Real tables also repeat their subjects. Given `groups`, folds and multipliers go by group, and the
sandwich sums $z_{ji}\tilde e_i$ within each group before squaring. The other standard error then
allows for a variance that a group's rows share, and the degrees of freedom are the effective number
of groups, less those that the model uses up. For least squares, the sandwich gives way to a larger
standard error only as far as it rests on few groups.

We try it on 40 groups of five rows. Half the error variance is shared within a group, and so is
none, half or all of a column's variance.
"""


# %% The experiment: a panel
def panel(rng, shared, groups=40, rows=5):
    """Draw a panel whose coefficients are all 1, and say whether each interval covers that."""
    labels = np.repeat(np.arange(groups), rows)
    X = np.sqrt(shared) * rng.standard_normal((groups, len(shared)))[labels]
    X += np.sqrt(1 - shared) * rng.standard_normal(X.shape)
    y = X.sum(axis=1) + rng.standard_normal(groups)[labels] + rng.standard_normal(len(X))

    columns = {"shared": shared}
    for analysis, given in {"Ignoring groups": None, "With groups": labels}.items():
        result = lb.bootstrap(lb.DebiasedLasso(), X, y, groups=given, random_state=rng)
        lower, upper = result.confidence_interval().T
        columns[analysis] = (lower <= 1) & (upper >= 1)
    return columns


# The share of each column's variance that a group's rows have in common.
SHARED = {0.0: "Varies by row", 0.5: "Half shared", 1.0: "Constant in a group"}
panel_count = 4 * count
panel_run = simulate_table(panel, panel_count, seed, "Panel", shared=np.array(list(SHARED)))

# %% Tabulate the panel's coverage
by_column = panel_run.groupby(panel_run["shared"].map(SHARED).rename("Column"), sort=False)
panel_coverage = pd.DataFrame()
for analysis in ("Ignoring groups", "With groups"):
    panel_coverage[analysis] = 100 * by_column[analysis].mean()
    panel_coverage[f"{analysis} s.e."] = 100 * by_column[analysis].sem()
chapter.table(
    "real-panel",
    panel_coverage.reset_index(),
    caption=f"""Coverage of the default's 95% intervals, in percent, on a simulated panel of 40
    groups of five rows, with three columns and normal errors. There are {panel_count:,} replicates;
    standard errors are in brackets.""",
)

# %% What the groups change
ignoring_groups = panel_coverage.loc["Constant in a group", "Ignoring groups"]
with_groups = panel_coverage["With groups"]
chapter.say(
    f"If the groups are ignored, coverage is {ignoring_groups:.0f}% for the column that is",
    f"constant within them. With `groups` it is {with_groups.min():.1f}% to",
    f"{with_groups.max():.1f}%. A coefficient that rests on one or two groups gets about that many",
    "degrees of freedom, and so a very long interval.",
)

# %% The answer
chapter.answer(
    chapter.conclusion("Often not.", holds=published_undercovers.mean() > 0.5),
    "On seven real design matrices, and with our tuning, the published method's 95% intervals",
    f"cover {span(coverage['Published'])} of the non-zero coefficients. On the four wide ones its",
    f"chance of a false finding, nominally 5%, is {span(familywise['Published'])}. **What does?**",
    chapter.conclusion(
        "Least squares where there are rows to spare, and otherwise scores that are exactly",
        "orthogonal to the columns most likely to mislead them.",
        holds=[default_covers, default_is_cautious],
    ),
    f"That is this library's default. It covers {span(coverage['Default'])}, with a familywise",
    f"error of at most {familywise['Default'].max():.1%}. But it was tuned on these designs, among",
    "others, and with adjacent effects on a Gaussian design its coverage dips to",
    f"{lowest['Default']:.0%}.",
    chapter.conclusion(
        "The price is longer intervals and, on most designs, fewer findings.",
        holds=[clearly(ratios, above=1), loses_power.mean() > 0.5],
    ),
)
chapter.references()
