# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
r"""
# Other truths, and plain baselines

**Do Part II's conclusions hold when the truth is not a lasso fit, and do its methods beat the
simplest ones?**

## Three truths

In Part II, as in Liu and Yu (2017), the true coefficients are a lasso fit to the design's own
response. They sit on the columns that a lasso chose, which may favour the methods that select by
one. We keep the designs and the errors, and try two other truths, drawn afresh for each response.

- **Shuffled.** The same coefficients, on random columns. Only their places change.
- **Dense.** No coefficient is zero. The $j$-th largest is proportional to $1/j$, with a random sign
  and place. Their sum of squares is that of the study's truth.

The noise is the same under all three: that of the study at SNR 1. The variance of $X\beta$ is not,
since it depends on which columns carry the coefficients.

## The baselines

*Marginal correlation* ranks each feature by its correlation with the response, and needs no fit.
*Least squares* on all the columns exists only on the housing design, where $n > p$. It has White's
standard errors, scaled by $\sqrt{n/(n - p - 1)}$, and ranks by its t-statistics. We also rank by
the size of the lasso's coefficients, which [did well](ly-open.py#x-entry) with the study's truth.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
replicates = 50
resamples = 500
recordings = None

# %% Set-up
from dataclasses import replace
from itertools import product

import numpy as np

from lassobook import DebiasedLasso, Lasso, LassoOLS, bootstrap
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import liu_yu, metrics, simulate_table, tables

chapter = Chapter("ly-baselines", globals())
chapter.require("replicates", replicates >= 2, "at least 2")
chapter.require("resamples", resamples >= 2, "at least 2")


# %% The experiment
def with_truth(rng, scenario, truth):
    """The scenario with other coefficients, of the same sum of squares."""
    p = len(scenario.beta)
    beta = {
        "Lasso fit": scenario.beta,
        "Shuffled": rng.permutation(scenario.beta),
        "Dense": rng.permutation(rng.choice([-1, 1], p) / np.arange(1, p + 1)),
    }[truth]
    return replace(scenario, beta=beta * np.linalg.norm(scenario.beta) / np.linalg.norm(beta))


def least_squares(X, y):
    """The estimates and their robust standard errors, for centred columns."""
    n, p = X.shape
    weights = np.linalg.solve(X.T @ X, X.T)  # of y, in each estimate
    coef = weights @ y
    residuals = y - y.mean() - X @ coef
    return coef, np.sqrt(weights**2 @ residuals**2 * n / (n - p - 1))


def scored(scenario, coef, basic, percentile):
    """The relative MSE, and each type of interval's coverage of the 20 largest coefficients."""
    beta = scenario.beta
    scores = {"MSE": np.sum((coef - beta) ** 2) / np.sum(beta**2), "length": np.diff(basic).mean()}
    for name, interval in {"basic": basic, "percentile": percentile}.items():
        covered = (interval[:, 0] <= beta) & (beta <= interval[:, 1])
        scores[name] = covered[scenario.groups["large"]].mean()
    return scores


def replicate(rng, scenario, truth, resamples):
    """Draw a truth and a response, and score each method and baseline."""
    scenario = with_truth(rng, scenario, truth)
    X = scenario.design
    y = scenario.response(rng, snr=1)
    methods = {
        "Lasso": (Lasso(), "residual", ["basic", "percentile"]),
        "LassoOLS": (LassoOLS(), "residual", ["basic", "percentile"]),
        "De-biased": (DebiasedLasso(method="nodewise"), "wild", [None, None]),  # it has one type
    }
    scores = {}
    rankings = {}  # the smallest is first
    for method, (estimator, resampling, types) in methods.items():
        result = bootstrap(
            estimator, X, y, resampling, resamples, adjust=False, random_state=rng, progress=False
        )
        intervals = [result.confidence_interval(method=kind) for kind in types]
        scores[method] = scored(scenario, result.coef, *intervals)
        rankings[method] = result.ranks()
        if method == "Lasso":
            rankings["Size of the lasso coefficient"] = -abs(result.coef)

    rankings["Marginal correlation"] = -abs(X.values.T @ y)  # the columns are standardised
    if X.shape[0] > X.shape[1] + 1:
        coef, stderr = least_squares(X.values, y)
        interval = coef[:, None] + np.outer(stderr, [-1.96, 1.96])
        scores["Least squares"] = scored(scenario, coef, interval, interval)
        rankings["Least squares"] = -abs(coef) / stderr

    no_fit = dict.fromkeys(scores["Lasso"], np.nan)
    return [
        {
            "method": method,
            **scores.get(method, no_fit),
            "ReDiscovery": metrics.rediscovery(ranks, scenario.beta).mean(),
        }
        for method, ranks in rankings.items()
    ]


TRUTHS = ["Lasso fit", "Shuffled", "Dense"]
scenarios = {design: liu_yu.scenario(design, recordings) for design in liu_yu.DESIGNS}
count = chapter.size(replicates, quick=2)
B = chapter.size(resamples, quick=20)
runs = {}
for design, truth in product(scenarios, TRUTHS):
    runs[design, truth] = simulate_table(
        replicate,
        count,
        seed,
        f"{design}, {truth}",
        scenario=scenarios[design],
        truth=truth,
        resamples=B,
    )
results = tables.joined(runs, ["design", "truth"])

# %% Draw the three truths
SIZE = "Size of the lasso coefficient"
MARGINAL = "Marginal correlation"
SIMPLER = ["Lasso", "LassoOLS"]
TITLES = {
    "MSE": "relative\nMSE",
    "basic": "coverage,\nbasic",
    "percentile": "coverage,\npercentile",
    "ReDiscovery": "mean\nReDiscovery",
}
by = ["design", "truth", "method"]
summary = tables.summarise(results, ["length", *TITLES], by)
mean = summary.set_index(by).sort_index()
paired = results.pivot(index=["design", "truth", "replicate"], columns="method").sort_index()


def above(measure, method, other, design, truth):
    """The claim that one method's measure is above another's, on the same responses."""
    scores = paired.loc[design, truth][measure]
    name = f"{measure}, {method} minus {other}, {design}, {truth.lower()}"
    return claims.positive(name, scores[method] - scores[other])


SETTINGS = list(product(scenarios, TRUTHS))
AGAINST = list(product(SIMPLER, SETTINGS))
costs_mse = [above("MSE", "De-biased", m, *setting).holds for m, setting in AGAINST]
covers_most = [
    above(interval, "De-biased", m, *setting).holds
    for (m, setting), interval in product(AGAINST, liu_yu.INTERVALS)
]
orders_survive = costs_mse + covers_most
lasso_leads = [above("ReDiscovery", "Lasso", "De-biased", *setting).holds for setting in SETTINGS]

STYLES = {
    SIZE: {"color": figures.SKY, "marker": "P", "linestyle": "--"},
    MARGINAL: {"color": figures.BLACK, "marker": "X", "linestyle": "--"},
}
figure, axes = figures.panels(2, 4, height=2.2, sharex=True, sharey="col")
for row, (design, panel) in zip(axes, summary.groupby("design", sort=False), strict=True):
    on_two_lines = panel.replace({"truth": {"Lasso fit": "Lasso\nfit"}})
    for ax, (measure, title) in zip(row, TITLES.items(), strict=True):
        for method, rows in on_two_lines.dropna(subset=measure).groupby("method", sort=False):
            figures.lines(ax, rows, "truth", measure, label=method, **STYLES.get(method, {}))
        ax.set(title=f"{design}: {title}", xlim=(-0.3, 2.3))
        ax.tick_params(axis="x", labelsize=8)
    row[0].set_yscale("log")
    for ax in row[1:3]:
        figures.guide(ax, 0.95)
        ax.set_ylim(0, 1.03)
figures.finish(figure, "The truth", columns=3)
chapter.figure(
    "x-truths",
    figure,
    caption=f"""Part II's methods and three baselines under three truths, with the skewed
    errors of SNR 1. The MSE is divided by the truth's sum of squares. Coverage is of the 20 largest
    coefficients; the de-biased lasso and least squares have their own interval in both panels.
    ReDiscovery is the mean over k = 1 to 20. There are {count} replicates of {B} resamples, and
    bars are two standard errors.""",
    alt="""Eight panels. Under every truth the de-biased lasso has a larger MSE and better coverage
    than the lasso and LassoOLS, and a worse ranking than the lasso. Marginal correlation ranks
    better than the lasso only when the truth is a lasso fit.""",
    data=summary,
    holds=[
        *orders_survive,
        *lasso_leads,
        *(
            above("ReDiscovery", "Lasso", MARGINAL, design, truth).holds == (truth != "Lasso fit")
            for design, truth in SETTINGS
        ),
    ],
)

# %% Report the scores
values = [
    claims.Value(
        f"{measure}, {method}, {design}, {truth.lower()}", row[measure], row[f"{measure} s.e."]
    )
    for (design, truth, method), row in summary.set_index(by).iterrows()
    for measure in [*TITLES, "length"]
    if not np.isnan(row[measure])
]
chapter.claim(
    "X14",
    statement="""Do Part II's conclusions hold for a truth that is not itself a lasso fit, and
    against least squares and marginal correlation?""",
    rule="""Relative MSE, coverage by basic and by percentile intervals, ReDiscovery and the
    intervals' mean length are reported, with the errors of SNR 1.""",
    values=values,
    data=liu_yu.provenance(recordings),
)

# %% What the truth changes
score = mean["ReDiscovery"]
OTHERS = list(product(scenarios, ["Shuffled", "Dense"]))
lead = {setting: above("ReDiscovery", "LassoOLS", "De-biased", *setting) for setting in SETTINGS}
lead_shrinks = [
    lead[design, truth].estimate < lead[design, "Lasso fit"].estimate - 0.3
    for design, truth in OTHERS
]
lead_goes = [not lead["Housing", truth].holds for truth in ("Shuffled", "Dense")]
refit_is_not_best = [
    not above("ReDiscovery", "LassoOLS", "Lasso", *other).holds for other in OTHERS
]
chapter.say(
    chapter.conclusion(
        "**The de-biased lasso keeps its place by MSE and by coverage, and the lasso its lead in",
        "ranking. LassoOLS's lead owes much to the truth.**",
        holds=orders_survive + lasso_leads + lead_shrinks,
    ),
    "On the housing design LassoOLS leads the de-biased lasso by",
    f"{lead['Housing', 'Lasso fit'].estimate:.1f} features, and by",
    f"{lead['Housing', 'Shuffled'].estimate:.1f} once the same coefficients are shuffled. On the",
    f"fMRI design the leads are {lead['fMRI', 'Lasso fit'].estimate:.1f} and",
    f"{lead['fMRI', 'Shuffled'].estimate:.1f}.",
    chapter.conclusion(
        "With the other truths LassoOLS has no clear lead on the housing design, and none over the",
        "lasso on either.",
        holds=lead_goes + refit_is_not_best,
    ),
)

# %% The type of interval
of_lasso = mean.xs("Lasso", level="method")
percentile_gains = (of_lasso["percentile"] - of_lasso["basic"]).unstack("truth")
shuffled = of_lasso.loc["fMRI", "Shuffled"]
chapter.say(
    chapter.conclusion(
        "The lasso's percentile intervals cover more than its basic ones only with Part II's",
        "truth.",
        holds=[
            percentile_gains["Lasso fit"] > 0.05,
            percentile_gains[["Shuffled", "Dense"]] < 0.02,
        ],
    ),
    f"On the fMRI design with shuffled coefficients they cover {shuffled['percentile']:.0%} of the",
    f"20 largest, and the basic ones {shuffled['basic']:.0%}.",
)

# %% The baselines
marginal_wins = [
    above("ReDiscovery", MARGINAL, "Lasso", design, "Lasso fit").holds for design in scenarios
]
chapter.say(
    chapter.conclusion(
        "**With Part II's truth and tuning, at SNR 1, marginal correlation ranks better than the",
        "bootstrapped lasso.**",
        holds=marginal_wins,
    ),
    f"On the housing design they score {score['Housing', 'Lasso fit', MARGINAL]:.1f} and",
    f"{score['Housing', 'Lasso fit', 'Lasso']:.1f}. With shuffled coefficients they score",
    f"{score['Housing', 'Shuffled', MARGINAL]:.1f} and",
    f"{score['Housing', 'Shuffled', 'Lasso']:.1f}. So such a truth is a weak test of a ranking.",
    chapter.conclusion(
        "The size of the lasso's coefficients is the best ranking, or within a third of a feature",
        "of it, in all six settings.",
        holds=score.xs(SIZE, level="method") > score.groupby(["design", "truth"]).max() - 1 / 3,
    ),
)

ols = mean.loc["Housing", "Lasso fit", "Least squares"]
debiased = mean.loc["Housing", "Lasso fit", "De-biased"]
ols_covers = mean.xs("Least squares", level="method")["basic"] > 0.92
chapter.say(
    chapter.conclusion("**On the housing design, least squares covers too.**", holds=ols_covers),
    f"With Part II's truth it covers {ols['basic']:.0%} of the 20 largest coefficients, and the",
    f"de-biased lasso {debiased['basic']:.0%}. Its intervals are",
    f"{ols['length'] / debiased['length']:.2f} times as long, and its MSE is",
    f"{ols['MSE'] / debiased['MSE']:.1f} times as large. It needs no tuning and no sparsity.",
)

# %% The answer
chapter.answer(
    chapter.conclusion(
        "Mostly. With two other truths the de-biased lasso still has the best coverage and the",
        "largest MSE of the three methods, and the lasso still ranks better. But LassoOLS no",
        "longer ranks clearly better than the lasso.",
        holds=orders_survive + lasso_leads + refit_is_not_best,
    ),
    "On the housing design its lead over the de-biased lasso falls from",
    f"{lead['Housing', 'Lasso fit'].estimate:.1f} features to",
    f"{lead['Housing', 'Shuffled'].estimate:.1f}, if the coefficients only change places.",
    chapter.conclusion(
        "With Part II's own truth and tuning, at SNR 1, plain correlation with the response ranks",
        "better than the bootstrapped lasso. And where least squares exists it covers too, with",
        "somewhat longer intervals.",
        holds=[*marginal_wins, ols_covers, 1 < ols["length"] / debiased["length"] < 1.3],
    ),
)
chapter.references()
