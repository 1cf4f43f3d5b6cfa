# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
"""
# Liu and Yu's open questions

Liu and Yu (2017) end by asking for more study, of non-Gaussian predictors in particular. Their
design also leaves choices unstated, and a footnote makes a claim that they do not show. This
chapter takes those up on the [stand-in designs](ly-designs.py), with skewed errors, and on part of
the grid. All of it is simulation.

## Do non-Gaussian predictors explain the housing results?

The paper connects the de-biased lasso's poor showing on the housing data with its non-normal
predictors. To isolate that, we make a Gaussian twin of the housing design: normal columns,
transformed to have exactly the same sample covariance. The coefficients, the nodewise penalty and
the errors themselves are the same.

Several chapters share the study below. You can edit its `replicate`; an edit reruns the study. The
variants have a replicate of their own, which needs the same edit.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
replicates = 100
resamples = 500
recordings = None

# %% Set-up
from itertools import product

import numpy as np
import pandas as pd
import xarray as xr

import lassobook as lb
from lassobook import DebiasedLasso, Lasso, LassoOLS, bootstrap
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import (
    Scenario,
    designs,
    liu_yu,
    metrics,
    real_designs,
    remember,
    simulate,
    simulate_table,
    tables,
)
from lassobook.simulation.liu_yu import assess

chapter = Chapter("ly-open", globals())
chapter.require("replicates", replicates >= 2, "at least 2")
chapter.require("resamples", resamples >= 2, "at least 2")


# %% The study
def replicate(rng, scenario, snr, errors, resamples):
    """Draw a response; then tune, fit and bootstrap each method on it."""
    X = scenario.design
    y = scenario.response(rng, snr, errors)
    methods = {
        "Lasso": (Lasso(), "residual"),
        "LassoOLS": (LassoOLS(), "residual"),
        "De-biased": (DebiasedLasso(method="nodewise"), "wild"),
    }
    rows = []
    for method, (estimator, resampling) in methods.items():
        result = bootstrap(
            estimator, X, y, resampling, resamples, adjust=False, random_state=rng, progress=False
        )
        rows.append({"estimator": method, **assess(result, scenario.beta)})
    return rows


scenarios = {design: liu_yu.scenario(design, recordings) for design in liu_yu.DESIGNS}
provenance = liu_yu.provenance(recordings)
count = chapter.size(replicates, quick=3)
B = chapter.size(resamples, quick=20)
study = liu_yu.study(scenarios, count, B, seed, replicate)


# %% Variants of the study
def variants_replicate(rng, scenario, snr, variants, resamples):
    """The study's replicate, with the same response, for other estimators and schemes."""
    X = scenario.design
    y = scenario.response(rng, snr)
    rows = []
    for name, (estimator, resampling) in variants.items():
        if estimator is None:  # the refit at the penalty that suits the lasso
            estimator = LassoOLS(Lasso().fit(X, y).alpha_)
        result = bootstrap(
            estimator, X, y, resampling, resamples, adjust=False, random_state=rng, progress=False
        )
        rows.append({"estimator": name, **assess(result, scenario.beta)})
    return rows


def run_variants(scenario, snr, variants, count):
    """Their results, labelled as the study's are."""
    stream = liu_yu.label(scenario.name, snr)
    setting = {"scenario": scenario, "snr": snr, "variants": variants, "resamples": B}
    return liu_yu.labelled(simulate(variants_replicate, count, seed, stream, **setting), scenario)


# %% The experiment: a Gaussian twin of the housing design
housing = scenarios["Housing"]
X = housing.design.values
normal = np.random.default_rng(seed).standard_normal(X.shape)
orthonormal, _ = np.linalg.qr(normal - normal.mean(axis=0))
twin_columns = orthonormal @ np.linalg.cholesky(X.T @ X).T
twin = Scenario("Housing", lb.Design(twin_columns), housing.beta, housing.scales)  # same errors

nodewise = {design: liu_yu.nodewise_alpha(scenario) for design, scenario in scenarios.items()}
same_methods = {
    "Lasso": (Lasso(), "residual"),
    "LassoOLS": (LassoOLS(), "residual"),
    "De-biased": (DebiasedLasso(nodewise_alpha=nodewise["Housing"], method="nodewise"), "wild"),
}
pair = {
    "Housing": study["Housing"].sel(snr=2, errors="skewed"),
    "Gaussian twin": run_variants(twin, 2, same_methods, count),
}

# %% Summarise a run tags=["hide-input"]
BIAS = "Corrected bias² of non-zeros"
MSE = "Total MSE"
BASIC = "Coverage of non-zeros, basic"
PERCENTILE = "Coverage of non-zeros, percentile"
RANKING = "Mean ReDiscovery"
LENGTH = "Mean length"


def measured(run):
    """The metrics of each replicate. The de-biased lasso's one interval stands for both types."""
    coverage = run["covered_by"].where(run["beta"] != 0).mean("feature")
    return xr.Dataset(
        {
            MSE: ((run["coef"] - run["beta"]) ** 2).sum("feature"),
            BASIC: coverage.sel(interval="basic", drop=True),
            PERCENTILE: coverage.sel(interval="percentile", drop=True),
            RANKING: run["rediscovery"].sel(ranking="99%", drop=True).mean("k"),
            LENGTH: run["length"].mean("feature"),
        }
    )


def squared_bias(results):
    """One method's corrected squared bias, summed over the non-zeros, and its jackknife error."""
    errors = (results["coef"] - results["beta"]).sel(feature=results["beta"] != 0).to_numpy()
    stack = metrics.leave_out(lambda kept: metrics.corrected_squared_bias(kept).sum(), errors)
    return metrics.jackknife(stack)


def summary(run):
    """A row for each method: the mean of each metric, and the squared bias."""
    rows = []
    for method in run["estimator"].to_numpy().tolist():
        results = run.sel(estimator=method)
        row = {"estimator": method}
        for name, values in measured(results).items():
            row[name], row[f"{name} s.e."] = metrics.mean_and_error(values)
        row[BIAS], row[f"{BIAS} s.e."] = squared_bias(results)
        rows.append(row)
    return pd.DataFrame(rows)


def reported(name, row, metric):
    """One metric from a row of a summary, as a value of a claim."""
    return claims.Value(name, row[metric], row[f"{metric} s.e."])


def is_above(row, other, metric):
    """Whether one row of a summary clearly exceeds another."""
    return claims.exceeds("", reported("", row, metric), reported("", other, metric)).holds


TITLES = {
    MSE: "Total\nMSE",
    BIAS: "Bias² of\nnon-zeros",
    BASIC: "Coverage,\nbasic",
    PERCENTILE: "Coverage,\npercentile",
    RANKING: "Mean\nReDiscovery",
}
METRICS = """Coverage and corrected squared bias are over the non-zero coefficients, and ReDiscovery
is the mean over k = 1 to 20. The de-biased lasso has its studentised interval in both panels of
coverage."""

# %% Draw the design and its twin
twins = tables.joined({design: summary(run) for design, run in pair.items()}, ["design"])
real, gaussian = (rows.set_index("estimator") for _, rows in twins.groupby("design", sort=False))
alike = [(gaussian[metric] / real[metric]).between(0.9, 1.1) for metric in TITLES if metric != BIAS]

short_names = twins.replace({"design": {"Housing": "Real", "Gaussian twin": "Twin"}})
figure, axes = figures.panels(1, len(TITLES))
for ax, (metric, title) in zip(axes, TITLES.items(), strict=True):
    figures.lines(ax, short_names, "design", metric, by="estimator")
    ax.set(title=title, xlim=(-0.3, 1.3), ylim=(0, None))
figures.finish(figure)
chapter.figure(
    "x-gaussian",
    figure,
    caption=f"""The housing design against a Gaussian twin with the same covariance, at SNR 2.
    {METRICS} There are {count} replicates of {B} resamples, and bars are two standard errors.""",
    alt="""Five panels. Each method's MSE, coverage and ranking change by less than a tenth between
    the real design and its twin.""",
    data=twins,
    holds=alike,
)

# %% Report both
values = []
for metric in TITLES:
    for method, rows in twins.groupby("estimator", sort=False):
        for design, row in rows.set_index("design").iterrows():
            values.append(reported(f"{metric}, {method}, {design}", row, metric))

chapter.claim(
    "X6",
    statement="Do non-Gaussian predictors explain the housing results?",
    rule="MSE, bias, coverage and ranking are reported on the design and its twin, at SNR 2.",
    values=values,
    data=provenance,
)

# %% What the twin shows
chapter.say(
    chapter.conclusion(
        "**Not on our design, at our tuning.** The twin behaves like the real design.", holds=alike
    ),
    f"The de-biased lasso's total MSE is {real.loc['De-biased', MSE]:.2f} on the real columns and",
    f"{gaussian.loc['De-biased', MSE]:.2f} on the Gaussian ones.",
    chapter.conclusion(
        "On both it is the least biased method for the non-zero coefficients. This is what the",
        "[de-biasing identity](ly-designs.py#equation-debiasing) suggests.",
        holds=[rows[BIAS].idxmin() == "De-biased" for rows in (real, gaussian)],
    ),
    r"With the design fixed, the bias term depends on $X$ only through $X^\top X$, and so does the",
    "variance if the errors have one variance. Skewed columns can enter only through the shape of",
    f"sums over {len(X)} rows.",
)

# %% [markdown]
"""
## Which conclusions survive other tuning?

The paper does not say how it chose its penalties or resampled. We vary each choice at SNR 1,
between its two plotted values.
"""

# %% The nodewise penalties
chapter.say(
    f"Our automatic nodewise penalty is {nodewise['fMRI']:.3f} on the fMRI design and",
    f"{nodewise['Housing']:.3f} on the housing design. We also try 0.02, 0.1 and 0.4. The number",
    "of resamples is varied [with the rankings](ly-ranking.py#ly-resamples).",
)

# %% The experiment: ten variants on the study's responses
VARIANTS = {
    "Lasso, wild": (Lasso(), "wild"),
    "Lasso, one s.e.": (Lasso("cv-1se"), "residual"),
    "LassoOLS, wild": (LassoOLS(), "wild"),
    "LassoOLS, one s.e.": (LassoOLS("cv-1se"), "residual"),
    "LassoOLS, lasso's penalty": (None, "residual"),
    "De-biased, residual": (DebiasedLasso(method="nodewise"), "residual"),
    "De-biased, CV minimum": (DebiasedLasso("cv", method="nodewise"), "wild"),
    "De-biased, nodewise 0.02": (DebiasedLasso(nodewise_alpha=0.02, method="nodewise"), "wild"),
    "De-biased, nodewise 0.1": (DebiasedLasso(nodewise_alpha=0.1, method="nodewise"), "wild"),
    "De-biased, nodewise 0.4": (DebiasedLasso(nodewise_alpha=0.4, method="nodewise"), "wild"),
}
fewer = max(2 * count // 5, 2)  # many variants are costly, so they get fewer replicates
defaults = {
    design: run.sel(snr=1, errors="skewed").head(replicate=fewer) for design, run in study.items()
}
tuned = {design: run_variants(scenarios[design], 1, VARIANTS, fewer) for design in scenarios}

# %% Draw the variants
summaries = {}
for design in scenarios:
    rows = pd.concat([summary(defaults[design]), summary(tuned[design])])
    rows = rows.rename(columns={"estimator": "variant"})
    rows.insert(0, "estimator", rows["variant"].str.partition(",")[0])
    summaries[design] = pd.concat(rows[rows["estimator"] == method] for method in liu_yu.METHODS)
tuning = tables.joined(summaries, ["design"])
by_variant = tuning.set_index(["design", "variant"])
fmri_variants = by_variant.loc["fMRI"]
housing_variants = by_variant.loc["Housing"]
SIMPLER = ["Lasso", "LassoOLS"]
both = [fmri_variants, housing_variants]
middle = "De-biased, nodewise 0.02"
larger = "De-biased, nodewise 0.1"
largest = "De-biased, nodewise 0.4"

figure, axes = figures.panels(2, len(TITLES), height=2.7, sharey=True)
for panels, (design, rows) in zip(axes, tuning.groupby("design", sort=False), strict=True):
    for ax, (metric, title) in zip(panels, TITLES.items(), strict=True):
        for variant, row in rows.set_index("variant").iterrows():
            figures.dot(ax, variant, row[metric], row[f"{metric} s.e."], row["estimator"])
        ax.set_title(f"{design}:\n{title}")
        if metric in (MSE, BIAS):
            ax.set_xscale("log")
            ax.set_xticks([], minor=True)
        elif metric != RANKING:
            ax.set(xlim=(0, 1.05), xticks=[0, 0.5, 1])
axes[0, 0].invert_yaxis()
chapter.figure(
    "x-tuning",
    figure,
    caption=f"""The three methods under other tuning, at SNR 1. A bare name is the book's default,
    from the study's first {fewer} replicates. {METRICS} Each variant has those {fewer} responses
    and {B} resamples, and bars are two standard errors.""",
    alt="""Dot plots of five metrics for thirteen variants. The largest nodewise penalty gives the
    de-biased lasso more bias, less coverage and a better ranking than the default.""",
    data=tuning,
    holds=[
        is_above(rows.loc[largest], rows.loc["De-biased"], BIAS)
        and is_above(rows.loc["De-biased"], rows.loc[largest], BASIC)
        and is_above(rows.loc[largest], rows.loc["De-biased"], RANKING)
        for rows in both
    ],
)

# %% Report the variants
values = []
for (design, variant), row in by_variant.iterrows():
    values += [reported(f"{metric}, {variant}, {design}", row, metric) for metric in TITLES]

chapter.claim(
    "X7",
    statement="""Which of Liu and Yu's conclusions survive other choices of the tuning that they
    leave unstated?""",
    rule="""MSE, bias, ranking, and coverage by both types of interval are reported for thirteen
    variants, at SNR 1.""",
    values=values,
    data=provenance,
)


# %% What survives
def always_above(rows, metric, method, other):
    """Whether every variant of one method is above every variant of another."""
    by_method = rows.groupby("estimator")[metric]
    return by_method.min()[method] > by_method.max()[other]


mse_survives = [
    always_above(rows, MSE, *pair)
    for rows in both
    for pair in [("De-biased", "LassoOLS"), ("LassoOLS", "Lasso")]
]
refit = housing_variants.loc["LassoOLS, lasso's penalty"]
chapter.say(
    chapter.conclusion(
        "**Only the order by MSE survives every variant**: the lasso, then LassoOLS, then the",
        "de-biased lasso.",
        holds=mse_survives,
    ),
    chapter.conclusion(
        "The de-biased lasso always covers more than the basic intervals of the others, and at our",
        "nodewise penalty more than their percentile ones too. At a larger penalty it need not.",
        holds=[
            *(always_above(rows, BASIC, "De-biased", m) for rows in both for m in SIMPLER),
            *(
                always_above(rows.drop([middle, larger, largest]), PERCENTILE, "De-biased", m)
                for rows in both
                for m in SIMPLER
            ),
            is_above(refit, housing_variants.loc[largest], PERCENTILE),
        ],
    ),
    "On the housing design, LassoOLS at the lasso's penalty covers",
    f"{refit[PERCENTILE]:.0%} with percentile intervals ({refit[BASIC]:.0%} with basic ones), and",
    f"the de-biased lasso at 0.4 covers {housing_variants.loc[largest, PERCENTILE]:.0%}.",
)

# %% What a larger nodewise penalty does
bias_ratio = housing_variants.loc[larger, BIAS] / housing_variants.loc["Lasso", BIAS]
gaps = [rows.loc["LassoOLS", RANKING] - rows[RANKING] for rows in both]
ranks_alike = [gap[larger] < gap["De-biased"] / 3 for gap in gaps]
chapter.say(
    chapter.conclusion(
        "A nodewise penalty of 0.1 removes most or all of LassoOLS's lead in ranking.",
        holds=ranks_alike,
    ),
    "The de-biased lasso and LassoOLS then score",
    f"{housing_variants.loc[larger, RANKING]:.1f} and",
    f"{housing_variants.loc['LassoOLS', RANKING]:.1f} on the housing design, and",
    f"{fmri_variants.loc[larger, RANKING]:.1f} and {fmri_variants.loc['LassoOLS', RANKING]:.1f} on",
    "the fMRI design. A large penalty leaves $Z_j$ close to $X_j$, so de-biasing hands each",
    "feature whatever signal the lasso left among its neighbours.",
    "On the housing design the squared bias of the non-zero coefficients is then",
    f"{bias_ratio:.0f} times the lasso's, and their coverage is",
    f"{housing_variants.loc[larger, BASIC]:.0%}.",
)

# %% The penalty between
on_housing, on_fmri = housing_variants.loc[middle], fmri_variants.loc[middle]
like_the_paper = [
    *(is_above(on_housing, housing_variants.loc[method], BIAS) for method in SIMPLER),
    is_above(fmri_variants.loc["LassoOLS"], on_fmri, BIAS),
    *(is_above(rows.loc["LassoOLS"], rows.loc[middle], RANKING) for rows in both),
    *(rows.loc[middle, BASIC] > 0.925 for rows in both),
]
chapter.say(
    chapter.conclusion(
        "**A nodewise penalty of 0.02 gives the paper's pattern on both designs.** For the",
        "non-zero coefficients the de-biased lasso is then the most biased method on the housing",
        "design, and less biased than LassoOLS on the fMRI design. It still covers, and still",
        "ranks worse than LassoOLS.",
        holds=like_the_paper,
    ),
    "On the housing design its squared bias is",
    f"{on_housing[BIAS] / housing_variants.loc['Lasso', BIAS]:.1f} times the lasso's, and it",
    f"covers {on_housing[BASIC]:.0%}. So tuning could explain why LY4 fails here. We found this",
    "penalty by trying several, so the verdict stays with the automatic one.",
)

# %% What the refit's penalty does
chapter.say(
    chapter.conclusion(
        "LassoOLS's lead over the lasso depends on its tuning too.",
        holds=is_above(housing_variants.loc["Lasso"], refit, RANKING),
    ),
    f"Refitted at the penalty that suits the lasso, it scores {refit[RANKING]:.1f} on the housing",
    f"design, against the lasso's {housing_variants.loc['Lasso', RANKING]:.1f}. And with the wild",
    f"bootstrap the lasso scores {fmri_variants.loc['Lasso, wild', RANKING]:.1f} on the fMRI",
    f"design, where with residuals it scores {fmri_variants.loc['Lasso', RANKING]:.1f}.",
)

# %% [markdown]
"""
## Basic or percentile?

With Part II's truth, percentile intervals [cover more](ly-coverage.py#ly-coverage-grid) of the
non-zero coefficients than basic ones. With [other truths](ly-baselines.py#x-truths) they need not.
So, to choose a default, we try both types on [seven real designs](real-designs.py), and on a
Gaussian design with four strong signals. We add partial ridge, which the next section explains.
"""


# %% The experiment: both types of interval, on other designs
def both_types(rng, scenario, resamples):
    """Draw a response; find how many signals each estimator covers, by each type of interval."""
    y = scenario.response(rng, snr=1)
    estimators = {"Lasso": Lasso(), "LassoOLS": LassoOLS(), "Partial ridge": lb.LassoPartialRidge()}
    rows = []
    for name, estimator in estimators.items():
        result = bootstrap(
            estimator, scenario.design, y, "residual", resamples, random_state=rng, progress=False
        )
        covered_by = liu_yu.covered_by(result, scenario.beta)
        for interval, covered in zip(liu_yu.INTERVALS, covered_by, strict=True):
            rows.append(
                {
                    "estimator": name,
                    "interval": interval,
                    "default": interval == result.interval_method,
                    "coverage": covered[scenario.beta != 0].mean(),
                }
            )
    return rows


STRONG = "Gaussian, strong signals"
rng = np.random.default_rng(seed)
strong_signals = np.zeros(100)
strong_signals[::25] = [1, -1, 1, -1]
columns = lb.Design(designs.gaussian(rng, 200, 100, "ar1", 0.3))
others = {name: remember(real_designs.scenario, name) for name in real_designs.RECIPES}
others[STRONG] = Scenario(STRONG, columns, strong_signals, designs.error_scales(rng, 200))

runs = {
    name: simulate_table(both_types, fewer, seed, f"Types, {name}", scenario=scenario, resamples=B)
    for name, scenario in others.items()
}
by = ["design", "estimator", "interval", "default"]
types = tables.summarise(tables.joined(runs, ["design"]), "coverage", by)

# %% Draw their coverage
TYPE_STYLES = {
    "basic": {"color": figures.BLACK, "marker": "o"},
    "percentile": {"color": figures.ORANGE, "marker": "s"},
}
figure, axes = figures.panels(1, 3, height=2.7, sharex=True, sharey=True)
for ax, (estimator, panel) in zip(axes, types.groupby("estimator", sort=False), strict=True):
    for interval, rows in panel.groupby("interval"):
        bars = 2 * rows["coverage s.e."]
        style = {"label": interval.capitalize(), "linestyle": "", **TYPE_STYLES[interval]}
        ax.errorbar(rows["coverage"], rows["design"], xerr=bars, elinewidth=0.8, **style)
    ax.axvline(0.95, color="0.4", linestyle=":", linewidth=1)
    ax.set(title=estimator, xlim=(-0.03, 1.03))
axes[0].invert_yaxis()
figures.finish(figure, "Coverage of the non-zero coefficients by 95% intervals")

by_type = types.pivot(index=["estimator", "design"], columns="interval", values="coverage")
chapter.figure(
    "x-intervals",
    figure,
    caption=f"""Basic against percentile intervals from the same residual bootstrap, on seven real
    designs and a Gaussian one. That has n = 200, p = 100, AR(1) correlation 0.3 and four
    coefficients of one noise standard deviation. Errors are skewed. There are {fewer} replicates of
    {B} resamples, and bars are two standard errors.""",
    alt="""Three dot plots. With strong signals the lasso's percentile interval covers a small
    share of them. For LassoOLS and partial ridge, the two types are within a fifth of each
    other.""",
    data=types,
    holds=[
        by_type.loc[("Lasso", STRONG), "percentile"] < 0.3,
        abs(by_type["basic"] - by_type["percentile"]).drop("Lasso") < 0.2,
    ],
)

# %% Which type is the default
by_default = types.groupby(["estimator", "default"])["coverage"].mean().unstack()
on_average = by_type.groupby("estimator").mean()
strong = by_type.loc["Lasso", STRONG]
chapter.say(
    chapter.conclusion(
        "**It depends on the estimator, and neither type holds its level.**",
        holds=[by_default[True] > by_default[False], on_average < 0.9],
    ),
    "A refit of the lasso shrinks a coefficient that is already shrunk. The basic interval turns",
    "that shift round, and the percentile interval adds it again. With strong signals they cover",
    f"{strong['basic']:.0%} and {strong['percentile']:.0%}. Averaged over the eight designs, basic",
    "and percentile intervals cover",
    *(
        f"{row['basic']:.0%} and {row['percentile']:.0%} for {name}"
        for name, (_, row) in zip(
            ["the lasso,", "LassoOLS, and", "partial ridge."], on_average.iterrows(), strict=True
        )
    ),
    chapter.conclusion(
        "The library's default is the better of each pair: basic for the lasso, although Part II's",
        "designs favour the percentile type, and percentile for the other two.",
        holds=by_default[True] > by_default[False],
    ),
)

# %% [markdown]
r"""
## Can partial ridge have both coverage and low MSE?

The intervals of LassoOLS fail because each refit sets to zero whatever its lasso left out.
Liu et al. (2020) therefore leave the lasso's support unpenalised and put a *ridge* penalty on the
rest, so that every coefficient can move. The second stage minimises
$\lVert y - Xb\rVert^2/n + \rho \sum_{j \notin S} b_j^2$ on standardised columns. A penalty of $1/n$
means $\rho = 1$ if the columns have norm 1, which is the library's default, and $\rho = 1/n$ if
they have mean square 1. We try both, and two values between, on the housing design.
"""

# %% The experiment: four ridge penalties, and the paired bootstrap at the default
RIDGES = {
    "ridge 1": (lb.LassoPartialRidge(ridge=1.0), "residual"),
    "ridge 0.1": (lb.LassoPartialRidge(ridge=0.1), "residual"),
    "ridge 0.01": (lb.LassoPartialRidge(ridge=0.01), "residual"),
    "ridge 1/n": (lb.LassoPartialRidge(ridge=1 / len(housing.design)), "residual"),
    "ridge 1, paired": (lb.LassoPartialRidge(ridge=1.0), "paired"),
}
ridged = run_variants(housing, 1, RIDGES, fewer)

# %% Draw coverage against MSE
compared = pd.concat([summary(defaults["Housing"]), summary(ridged)]).set_index("estimator")
trade_off = compared[[f"{name}{e}" for name in (MSE, BASIC, PERCENTILE) for e in ("", " s.e.")]]
trade_off = trade_off.rename_axis("variant").reset_index()
trade_off.insert(0, "estimator", [*liu_yu.METHODS, *["Partial ridge"] * len(RIDGES)])
residual = compared.loc["ridge 1"]
paired = compared.loc["ridge 1, paired"]
debiased = compared.loc["De-biased"]

figure, axes = figures.panels(1, 2, height=2.9, sharex=True, sharey=True)
for ax, (title, metric) in zip(
    axes, {"Basic": BASIC, "Percentile": PERCENTILE}.items(), strict=True
):
    figures.lines(ax, trade_off[:-1], MSE, metric, by="estimator", markersize=5, linestyle="")
    hollow = {"color": figures.PURPLE, "marker": "D", "markerfacecolor": "white", "linestyle": ""}
    figures.lines(ax, trade_off[-1:], MSE, metric, label="Partial ridge, paired", **hollow)
    for name in list(RIDGES)[:-1]:
        position = compared.loc[name, [MSE, metric]].tolist()
        text = name.removeprefix("ridge ")
        offset = (-3, -13) if metric == BASIC else (-3, 7)  # clear of the paired point
        ax.annotate(text, position, xytext=offset, textcoords="offset points")
    figures.guide(ax, 0.95)
    ax.set(xscale="log", title=f"{title} intervals", ylim=(0, 1.06))
    ax.margins(x=0.12)
figures.finish(figure, MSE, "Coverage of non-zeros", columns=5)
chapter.figure(
    "x-partial-ridge",
    figure,
    caption=f"""Coverage against MSE for partial ridge, on the housing design at SNR 1. Its points
    are labelled with ρ; the paired one has ρ = 1. The de-biased lasso has its wild bootstrap and
    studentised interval in both panels, and the other points resample residuals. There are {fewer}
    replicates of {B} resamples, and bars are two standard errors of the coverage.""",
    alt="""Two panels. With basic intervals, coverage rises toward 95% only as the MSE rises to the
    de-biased lasso's. With percentile intervals it is above 90% at the smallest MSE.""",
    data=trade_off,
    holds=[
        compared.loc[list(RIDGES)[:-1], BASIC].is_monotonic_increasing,
        compared.loc["ridge 0.1", BASIC] < 0.9,
        residual[PERCENTILE] > 0.9,
    ],
)

# %% Report partial ridge
values = []
for name, row in compared.iterrows():
    for metric in (MSE, BASIC, PERCENTILE, RANKING, LENGTH):
        values.append(reported(f"{metric}, {name}", row, metric))

chapter.claim(
    "X8",
    statement="Does partial ridge give coverage and low MSE together?",
    rule="""MSE, ranking, length, and coverage by both types of interval are reported on the housing
    design at SNR 1.""",
    values=values,
    data=provenance,
)

# %% What partial ridge shows
has_both = [residual[PERCENTILE] > 0.92, residual[MSE] < debiased[MSE] / 4]
by_percentile = ridged["covered_by"].sel(estimator="ridge 1", interval="percentile")
of_large = float(by_percentile.where(ridged["group"] == "large").mean())
elsewhere = by_type.loc["Partial ridge", "percentile"].drop(STRONG)
chapter.say(
    chapter.conclusion(
        "**On this design largely so, if the intervals are percentile ones.**", holds=has_both
    ),
    r"At $\rho = 1$, with residuals resampled, they cover",
    f"{residual[PERCENTILE]:.0%} of the non-zero coefficients and {of_large:.0%} of the 20",
    f"largest, and are {residual[LENGTH] / debiased[LENGTH]:.0%} as long as the de-biased ones.",
    f"The MSE is {residual[MSE] / debiased[MSE]:.0%} of the de-biased lasso's, and",
    f"{residual[MSE] / compared.loc['Lasso', MSE]:.1f} times the lasso's. Basic intervals from the",
    f"same resamples cover {residual[BASIC]:.0%}. With rows resampled, the two types cover",
    f"{paired[PERCENTILE]:.0%} and {paired[BASIC]:.0%}.",
    chapter.conclusion(
        "So the type of interval makes the difference, and pairing does not help the percentile",
        "one.",
        holds=[
            residual[PERCENTILE] - residual[BASIC] > 0.2,
            paired[PERCENTILE] - paired[BASIC] > 0.1,
            paired[PERCENTILE] < residual[PERCENTILE],
        ],
    ),
    "On the seven real designs of Figure x-intervals, the same intervals cover",
    f"{elsewhere.min():.0%} to {elsewhere.max():.0%} of the signals.",
    chapter.conclusion("They are not 95% intervals in general.", holds=elsewhere.min() < 0.8),
)

# %% [markdown]
"""
## Does the order of entry rank as well as a bootstrap?

This question joins the two papers. The path of Part I ranks the features for the price of one fit,
with no tuning: first in, first ranked. We score it on the study's own responses, beside the
bootstrap and beside another cheap ranking, the size of the cross-validated lasso's coefficients.
"""


# %% The experiment: rank by order of entry
def entry_replicate(rng, scenario, snr):
    """Draw a response, and rank the features by the step at which each enters the path."""
    y = scenario.response(rng, snr)
    active = lb.solution_path(scenario.design, y, max_steps=40).coefs != 0
    first_step = np.where(active.any(axis=0), active.argmax(axis=0), np.inf)  # inf: never enters
    return {"score": metrics.rediscovery(first_step, scenario.beta).mean()}


runs = {}
for design, scenario in scenarios.items():
    for snr in liu_yu.SNRS:
        runs[design, snr] = simulate_table(
            entry_replicate, count, seed, liu_yu.label(design, snr), scenario=scenario, snr=snr
        )
entry = tables.joined(runs, ["design", "snr"])

# %% Draw the rankings
SIZE = "Size of the lasso coefficient"
ENTRY = "Order of entry"
entry_score = entry.set_index(["design", "snr", "replicate"])["score"].to_xarray()
scores = {}
summaries = {}
for design, run in study.items():
    found = run["rediscovery"].sel(errors="skewed", drop=True).mean("k")
    rankings = found.sel(ranking="99%", drop=True).to_dataset("estimator")
    rankings[SIZE] = found.sel(estimator="Lasso", ranking="Estimate alone", drop=True)
    rankings[ENTRY] = entry_score.sel(design=design, drop=True)
    scores[design] = rankings
    summaries[design] = tables.summarise_array(rankings.to_dataarray("ranking"), RANKING)
ranked = tables.joined(summaries, ["design"])


def lead(design, snr, ranking, over):
    """The claim that one ranking is better than another, on the same responses."""
    score = scores[design].sel(snr=snr)
    return claims.positive(
        f"{ranking} minus {over}, {design}, SNR {snr}", score[ranking] - score[over]
    )


settings = list(product(scores, liu_yu.SNRS))
entry_leads = [
    lead(design, 0.5, ENTRY, method).holds for design in scores for method in liu_yu.METHODS
]
size_beats_its_bootstrap = [lead(*setting, SIZE, "Lasso").holds for setting in settings]
size_is_never_behind = [
    lead(*setting, SIZE, method).within(low=-1 / 3).holds
    for setting in settings
    for method in liu_yu.METHODS
]

dashed = {
    SIZE: {"color": figures.ORANGE, "linestyle": "--"},
    ENTRY: {"color": figures.BLACK, "linestyle": "--"},
}
figure, axes = figures.panels(1, 2, sharex=True, sharey=True)
for ax, (design, panel) in zip(axes, ranked.groupby("design", sort=False), strict=True):
    for ranking, rows in panel.groupby("ranking", sort=False):
        figures.lines(ax, rows, "snr", RANKING, label=ranking, **dashed.get(ranking, {}))
    ax.set(xscale="log", title=design)
    figures.ticks(ax, liu_yu.SNRS)
figures.finish(figure, "Signal-to-noise ratio", "Mean ReDiscovery", columns=3)
chapter.figure(
    "x-entry",
    figure,
    caption=f"""Two rankings that need no bootstrap (dashed) beside three that do. The score is the
    mean over k = 1 to 20, so a perfect ranking has 10.5. There are {count} replicates, and bars are
    two standard errors.""",
    alt="""The size of the lasso coefficient ranks level with or above the bootstraps; order of
    entry leads at the lowest signal-to-noise ratio, and falls behind that size at the highest.""",
    data=ranked,
    holds=[*size_is_never_behind, *entry_leads, *(lead(d, 5, SIZE, ENTRY).holds for d in scores)],
)

# %% Report the paired differences
values = [
    lead(*setting, ranking, "Lasso").reported() for setting in settings for ranking in (ENTRY, SIZE)
]
chapter.claim(
    "X9",
    statement="Does order of entry on the path, which costs one fit, rank as well as a bootstrap?",
    rule="Paired differences in mean ReDiscovery from the bootstrapped lasso are reported.",
    values=values,
    data=provenance,
)

# %% What the order of entry shows
mean_score = ranked.pivot(index=["design", "snr"], columns="ranking", values=RANKING)
mean_score["best"] = mean_score[list(liu_yu.METHODS)].max(axis=1)
low, high = mean_score.loc["fMRI", 0.5], mean_score.loc["fMRI", 5]
chapter.say(
    chapter.conclusion(
        "**It is better at low SNR, and at SNR 5 level or worse.**",
        holds=[*entry_leads, *(not lead(d, 5, ENTRY, "Lasso").holds for d in scores)],
    ),
    f"On the fMRI design at SNR 0.5, order of entry scores {low[ENTRY]:.1f}, against",
    f"{low['best']:.1f} for the best bootstrap. At SNR 5 the scores are {high[ENTRY]:.1f} and",
    f"{high['best']:.1f}; on the housing design they are",
    f"{mean_score.loc[('Housing', 5), ENTRY]:.1f} and",
    f"{mean_score.loc[('Housing', 5), 'best']:.1f}.",
    chapter.conclusion(
        "So it gains less from better data. The size of the cross-validated lasso's coefficient",
        "beats the bootstrapped lasso at every SNR on both designs, and is above LassoOLS or",
        "within a third of a feature of it. With this truth, the bootstrap does not make the",
        "ranking better.",
        holds=[
            high[ENTRY] - low[ENTRY] < high["best"] - low["best"],
            *size_beats_its_bootstrap,
            *size_is_never_behind,
        ],
    ),
    "[The next chapter](ly-baselines.py) tries other truths.",
)

# %% [markdown]
r"""
## The footnote on the plain bootstrap

The residual bootstrap of the lasso is inconsistent when some coefficients are zero
(Chatterjee and Lahiri, 2010). There are two consistent repairs: resample around a *thresholded*
lasso (Chatterjee and Lahiri, 2011), or bootstrap the *adaptive* lasso
(Chatterjee and Lahiri, 2013). Liu and Yu remark that at modest SNR the plain version does about as
well. We threshold at $2\hat\sigma/\sqrt n$, and use adaptive weights
$1/(|\hat\beta_j| + \hat\sigma/\sqrt n)$, recomputed in every resample. Both constants are our
choices. The thresholded bootstrap is proposed with a basic interval about the plain lasso; its
percentile version here is the mirror image of that.
"""


# %% The two repairs
def unit_of(lasso, X, y):
    """The estimate of sigma / sqrt(n)."""
    return np.std(y - lasso.predict(X)) / np.sqrt(len(y))


class ThresholdedLasso(Lasso):
    """Resamples are drawn around the thresholded lasso, and refitted by the plain one."""

    def fit(self, X, y):
        super().fit(X, y)
        self.coef_[abs(self.coef_) <= 2 * unit_of(self, X, y)] = 0
        return self

    def fit_resamples(self, resamples):
        return resamples.lasso(self.alpha_, start=self.coef_)


class AdaptiveLasso(Lasso):
    """A second lasso, weighted by the first. In resamples, both keep their penalties."""

    def fit(self, X, y):
        super().fit(X, y)
        self.first_alpha_ = self.alpha_
        self.unit_ = unit_of(self, X, y)
        second = Lasso(penalty_weights=self.weights(self.coef_)).fit(X, y)
        self.alpha_ = second.alpha_
        self.coef_ = second.coef_
        self.intercept_ = second.intercept_
        return self

    def fit_resamples(self, resamples):
        first = resamples.lasso(self.first_alpha_, start=self.coef_)
        return resamples.lasso(self.alpha_, penalty_weights=self.weights(first), start=self.coef_)

    def weights(self, coefs):
        return 1 / (abs(coefs) + self.unit_)


# %% The experiment: three bootstraps of the lasso
def footnote_replicate(rng, scenario, snr, resamples):
    """Draw a response, and find each bootstrap's coverage of each group of coefficients."""
    X = scenario.design
    y = scenario.response(rng, snr)
    draws = rng.integers(len(y), size=(resamples, len(y)))  # the same for all three
    plain = bootstrap(Lasso(), X, y, "residual", draws=draws, progress=False)
    thresholded = bootstrap(ThresholdedLasso(), X, y, "residual", draws=draws, progress=False)
    adaptive = bootstrap(AdaptiveLasso(), X, y, "residual", draws=draws, progress=False)
    results = {"Plain": plain, "Thresholded": thresholded, "Adaptive": adaptive}

    rows = []
    for (name, result), interval in product(results.items(), ["basic", "percentile"]):
        lower, upper = result.confidence_interval(method=interval).T
        if name == "Thresholded":  # it supplies the errors, and the plain lasso the estimate
            lower, upper = (limit + plain.coef - result.coef for limit in (lower, upper))
        covered = (lower <= scenario.beta) & (scenario.beta <= upper)
        for group, columns in scenario.groups.items():
            row = {"bootstrap": name, "interval": interval, "group": group}
            rows.append({**row, "coverage": covered[columns].mean()})
    return rows


RATIOS = [0.5, 2, 20]
runs = {}
for snr in RATIOS:
    stream = liu_yu.label("Housing", snr)
    runs[snr] = simulate_table(
        footnote_replicate, count, seed, stream, scenario=housing, snr=snr, resamples=B
    )
footnote = tables.joined(runs, ["snr"])

# %% Draw the three bootstraps
coverage = tables.summarise(footnote, "coverage", by=["interval", "group", "bootstrap", "snr"])
shares = coverage.pivot(index=["group", "snr", "interval"], columns="bootstrap", values="coverage")
none_covers = shares.loc[["large", "small"]] < 0.925

figure, axes = figures.panels(2, 3, height=1.9, sharex=True, sharey=True)
panels = coverage.groupby(["interval", "group"], sort=False)
for ax, ((interval, group), rows) in zip(axes.flat, panels, strict=True):
    figures.lines(ax, rows, "snr", "coverage", by="bootstrap")
    figures.guide(ax, 0.95)
    ax.set(xscale="log", title=f"{interval.capitalize()}: {group} coefficients")
    figures.ticks(ax, RATIOS)
figures.finish(figure, "Signal-to-noise ratio", "Coverage of 95% intervals")
chapter.figure(
    "x-footnote",
    figure,
    caption=f"""The plain, thresholded and adaptive bootstraps of the lasso, on the housing design,
    with basic intervals above and percentile ones below. There are {count} replicates of {B}
    resamples, and bars are two standard errors.""",
    alt="""Six panels. With either type of interval, all three bootstraps fall short of 95% for the
    non-zero coefficients. The plain and adaptive ones cover the zeros.""",
    data=coverage,
    holds=[none_covers, shares.loc["zero", ["Plain", "Adaptive"]] > 0.925],
)

# %% Report their coverage
values = [
    reported(
        f"{row['bootstrap']}, {row['interval']}, {row['group']}, SNR {row['snr']:g}",
        row,
        "coverage",
    )
    for _, row in coverage.iterrows()
]
chapter.claim(
    "X11",
    statement="""Is the plain lasso bootstrap, though inconsistent, on a par with the thresholded
    and adaptive ones at low SNR?""",
    rule="The coverage of both types of 95% interval is reported on the housing design.",
    values=values,
    data=provenance,
)

# %% What the three bootstraps show
of_non_zeros = shares.query("group != 'zero' and snr <= 2")
plain_trails = of_non_zeros.max(axis=1) - of_non_zeros["Plain"]
plain_is_on_a_par = plain_trails < 0.1
basic, percentile = (shares.loc["large", 0.5, interval] for interval in liu_yu.INTERVALS)
chapter.say(
    chapter.conclusion(
        "**Roughly, with either type of interval, and that is faint praise.**",
        holds=plain_is_on_a_par,
    ),
    f"At SNR 0.5 and 2 it is at most {100 * plain_trails.max():.0f} points behind the best of the",
    f"three. At SNR 0.5 the plain bootstrap's basic intervals cover {basic['Plain']:.0%} of the",
    f"large coefficients, the adaptive one's {basic['Adaptive']:.0%} and the thresholded one's",
    f"{basic['Thresholded']:.0%}. Their percentile intervals cover {percentile['Plain']:.0%},",
    f"{percentile['Adaptive']:.0%} and {percentile['Thresholded']:.0%}.",
    chapter.conclusion(
        "The repairs address an error on the *zero* coefficients, which the plain bootstrap covers",
        "anyway. Even at SNR 20, none covers the others.",
        holds=[shares.loc["zero", "Plain"] > 0.925, none_covers],
    ),
)

# %% The answers
answers = [
    chapter.conclusion(
        "At our default tuning, making the housing predictors Gaussian changes little (X6). A",
        "larger nodewise penalty gives the paper's finding on bias for that design (X7).",
        holds=alike + like_the_paper,
    ),
    chapter.conclusion(
        "The order of the methods by MSE survives every tuning that we tried. **The order by",
        "ranking does not** (X7).",
        holds=mse_survives + ranks_alike,
    ),
    chapter.conclusion(
        "With Part II's truth percentile intervals cover more than basic ones, but the lasso's",
        "fail on strong signals (Figure x-intervals).",
        holds=[
            *(rows.loc[SIMPLER, PERCENTILE] > rows.loc[SIMPLER, BASIC] for rows in both),
            strong["percentile"] < 0.3,
        ],
    ),
    chapter.conclusion(
        "With percentile intervals, partial ridge covers on the housing design, for a",
        "fraction of the de-biased lasso's MSE. On other designs it can fall well short (X8).",
        holds=[*has_both, elsewhere.min() < 0.8],
    ),
    chapter.conclusion(
        "On these designs ranking needs no bootstrap: the size of the lasso's coefficients does",
        "about as well, or better (X9).",
        holds=size_is_never_behind,
    ),
    chapter.conclusion(
        "At low SNR the plain bootstrap of the lasso is about as good as its consistent repairs,",
        "and none of them covers (X11).",
        holds=[plain_is_on_a_par, none_covers],
    ),
]
chapter.answer(*(f"\n- {answer}" for answer in answers))
chapter.references()
