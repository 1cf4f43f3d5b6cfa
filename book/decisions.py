# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
r"""
# What a decision needs

**Which effects are large enough to matter, which are the largest, and which can be dismissed?**

A p-value answers none of these. Liu and Yu (2017) argue that an effect must pass a threshold of
*domain significance*, a size below which no one in the field would care. They also ask for a way
to pick the best $k$ of many dependent features with stated confidence. Fan and Ke (2014) ask,
twice, how one could be confident that a group of unimportant variables really is unimportant.

Throughout, a feature's *effect* is the size of its coefficient, times its column's standard
deviation. We first see how far the estimates of Part II go, and then make statements that carry a
confidence level.

## The right side of a threshold

Liu and Yu propose the MSE as the measure of how well a method sorts effects about a threshold. We
count the mistakes directly. The thresholds lie halfway between two true effects, so that 5, 10, 20
or 40 are above. A *miss* is one of those whose estimate is below, and a *false alarm* is the
reverse. The estimates are those of [Part II's study](ly-mse.py).
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
replicates = 100
resamples = 500
recordings = None

# %% Set-up
import warnings
from itertools import combinations

import numpy as np
import pandas as pd
import xarray as xr
from scipy import stats
from sklearn.datasets import load_diabetes

import lassobook as lb
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import designs, liu_yu, real_designs, simulate_table, tables

chapter = Chapter("decisions", globals())
chapter.require("replicates", replicates >= 2, "at least 2, for a standard error")
chapter.require("resamples", resamples >= 19, "at least 19, for a joint 95% interval")

# %% Part II's study
stand_ins = {name: liu_yu.scenario(name, recordings) for name in liu_yu.DESIGNS}
count = chapter.size(replicates, quick=3)
B = chapter.size(resamples, quick=20)
study = {
    name: run.sel(errors="skewed", drop=True)
    for name, run in liu_yu.study(stand_ins, count, B, seed).items()
}

# %% Count the mistakes
ABOVE = [5, 10, 20, 40]


def mistakes(run):
    """For each replicate, method and threshold: the misses and the false alarms."""
    effects = np.sort(abs(run["beta"].to_numpy()))[::-1]
    halfway = [(effects[k - 1] + effects[k]) / 2 for k in ABOVE]
    threshold = xr.DataArray(halfway, coords={"above": ABOVE})
    matters = abs(run["beta"]) > threshold
    seems_to = abs(run["coef"]) > threshold
    counts = {
        "misses": (matters & ~seems_to).sum("feature"),
        "false alarms": (~matters & seems_to).sum("feature"),
        "mistakes": (matters != seems_to).sum("feature"),
    }
    return xr.Dataset(counts).to_dataarray("kind")


errors = xr.Dataset({name: mistakes(run) for name, run in study.items()}).to_dataarray("design")
squared_error = xr.Dataset(
    {name: ((run["coef"] - run["beta"]) ** 2).sum("feature") for name, run in study.items()}
).to_dataarray("design")

# %% Draw the mistakes
mean_errors = errors.mean("replicate")
counted = tables.summarise_array(errors, "count")
figure, axes = figures.panels(2, 2, height=2.0, sharex=True, sharey="row")
for row, design in zip(axes, study, strict=True):
    for ax, snr in zip(row, (0.5, 2), strict=True):
        rows = counted.query("design == @design and snr == @snr and kind == 'mistakes'")
        figures.lines(ax, rows, "above", "count", by="estimator")
        ax.set(title=f"{design}, SNR {snr:g}", xscale="log", yscale="log")
        figures.ticks(ax, ABOVE)
figures.finish(figure, "True effects above the threshold", "Effects put on the wrong side")
total = mean_errors.sel(kind="mistakes")
debiased_is_worst = total.sel(estimator="De-biased") == total.max("estimator")
chapter.figure(
    "x-threshold",
    figure,
    caption=f"""How many estimated effects fall on the wrong side of a threshold, on Part II's two
    designs with skewed errors. There are {count} replicates, with bars of two standard errors. The
    data file has all four SNRs, and misses and false alarms apart.""",
    alt="""In every panel the de-biased lasso makes the most mistakes, and the other two methods
    lie close together.""",
    data=counted,
    holds=debiased_is_worst.sel(snr=[0.5, 2]),
)


# %% Is the MSE a good guide?
def clear_sign(differences):
    """1 or -1 where the mean over replicates is three standard errors from zero; otherwise 0."""
    mean = differences.mean("replicate")
    error = differences.std("replicate", ddof=1) / np.sqrt(differences.sizes["replicate"])
    return np.sign(mean) * (abs(mean) > 3 * error)


agreement = {}
for first, second in combinations(liu_yu.METHODS, 2):
    by_mse, by_mistakes = (
        clear_sign(score.sel(estimator=first) - score.sel(estimator=second))
        for score in (squared_error, errors.sel(kind="mistakes"))
    )
    product = by_mse * by_mistakes
    agreement[f"{first} and {second}"] = {
        "Same order": int((product > 0).sum()),
        "Opposite order": int((product < 0).sum()),
        "No clear order": int((product == 0).sum()),
    }
agreement = pd.DataFrame(agreement).T.rename_axis("Methods")
chapter.table(
    "x-mse-as-guide",
    agreement.reset_index(),
    caption="""Whether the total MSE orders two methods as their mistakes about a threshold do, over
    two designs, four SNRs and four thresholds. An order is clear beyond three standard errors.""",
)

# %% Report the mistakes
values = [
    claims.average(
        f"{kind.capitalize()}, {method}, {design}, SNR 2, 20 effects above",
        errors.sel(kind=kind, estimator=method, design=design, snr=2, above=20),
    )
    for design in study
    for method in liu_yu.METHODS
    for kind in ("misses", "false alarms")
]
values += [
    claims.Value(f"{order}, of 32 cases: {methods}", cases)
    for (methods, order), cases in agreement.stack().items()
]
chapter.claim(
    "X17",
    statement="""How often does each method put an effect on the right side of a threshold of domain
    significance, and is the MSE a good guide to that?""",
    rule="""Misses and false alarms are reported, and how often the MSE orders two methods as they
    do.""",
    values=values,
    data=liu_yu.provenance(recordings),
)

# %% What the mistakes show
typical = mean_errors.sel(design="fMRI", snr=2, above=20).to_pandas()
close_pair = agreement.loc["Lasso and LassoOLS"]
far_pairs = agreement.drop("Lasso and LassoOLS")
guides_large_gaps = far_pairs["Same order"] == far_pairs.sum(axis=1)
lasso_excess = errors.sel(kind="mistakes", estimator="Lasso") - errors.sel(
    kind="mistakes", estimator="LassoOLS"
)
reversed_cases = clear_sign(lasso_excess) > 0
chapter.say(
    "On the fMRI design at SNR 2, with 20 effects above the threshold, the lasso misses",
    f"{typical.loc['misses', 'Lasso']:.0f} and raises {typical.loc['false alarms', 'Lasso']:.0f}",
    f"false alarms. The de-biased lasso misses only {typical.loc['misses', 'De-biased']:.0f}, and",
    f"raises {typical.loc['false alarms', 'De-biased']:.0f}: its noise alone carries zeros over",
    "the threshold.",
    chapter.conclusion(
        "**The MSE is a good guide when it differs by a large factor, and a poor one otherwise.**",
        "It always puts the de-biased lasso last, as the mistakes do.",
        holds=[guides_large_gaps, close_pair["Opposite order"] > 0],
    ),
    f"Between the lasso and LassoOLS it is right in {close_pair['Same order']} of",
    f"{close_pair.sum()} cases, and clearly wrong in {close_pair['Opposite order']}.",
    chapter.conclusion(
        "Those are at the two lower thresholds. The count treats a miss and a false alarm alike,",
        "which a real decision may not.",
        holds=~reversed_cases.sel(above=[5, 10]),
    ),
)

# %% [markdown]
r"""
## Picking the best few

Part II scores a ranking by how many of the top $k$ it recovers. The classical theory of ranking and
selection asks for more: the *probability of correct selection*, that it recovers all $k$.
"""

# %% Draw the probability of correct selection
recovered = xr.Dataset({name: run["rediscovery"] for name, run in study.items()}).to_dataarray(
    "design"
)
recovered = recovered.sel(ranking=["99%", "Estimate alone"], k=range(1, 11))
is_correct = recovered > recovered["k"] - 1e-9  # a tie at the boundary counts as wrong
selection = tables.summarise_array(is_correct, "probability")
chance = is_correct.mean("replicate")

figure, axes = figures.panels(2, 3, height=1.9, sharex=True, sharey=True)
for row, design in zip(axes, study, strict=True):
    for ax, snr in zip(row, (0.5, 2, 5), strict=True):
        here = selection.query("design == @design and snr == @snr")
        figures.lines(ax, here.query("ranking == '99%'"), "k", "probability", by="estimator")
        by_size = here.query("ranking == 'Estimate alone' and estimator == 'Lasso'")
        style = {"color": figures.BLACK, "marker": "x", "linestyle": "--"}
        figures.lines(ax, by_size, "k", "probability", label="Lasso, by size alone", **style)
        ax.set(title=f"{design}, SNR {snr:g}", xticks=[1, 2, 5, 10])
figures.finish(figure, "Number of features to pick, k", "Probability of correct selection")
chapter.figure(
    "x-correct-selection",
    figure,
    caption=f"""The chance that a ranking's first k features are exactly the k largest effects, on
    Part II's designs with skewed errors. The three bootstraps rank by generalized t at 99%. There
    are {count} replicates, with bars of two standard errors.""",
    alt="In every panel, all four curves are near zero by k = 10.",
    data=selection,
    holds=chance.sel(k=10) < 0.1,
)

# %% What the selections show
at_papers_snr = chance.sel(snr=[0.5, 2])
best_of = at_papers_snr.max(["estimator", "ranking", "design", "snr"]).to_series()
chapter.say(
    chapter.conclusion(
        "**Picking the two largest is often possible, and picking five is not.**",
        holds=[best_of[2] > 0.9, best_of[5] < 0.5],
    ),
    f"At SNR 0.5 and 2, the best chance of any ranking is {best_of[2]:.0%} for $k = 2$,",
    f"{best_of[5]:.0%} for $k = 5$ and {best_of[10]:.0%} for $k = 10$. The chance need not fall",
    "steadily with $k$, since it turns on the gap between the true effects at ranks $k$ and",
    "$k + 1$. An analyst does not know that gap, and so cannot know this chance.",
)

# %% [markdown]
r"""
## Statements with confidence

The simultaneous intervals of [the default de-biased lasso](real-designs.py#default-method) give
each effect a range, and all the ranges are meant to be right at once, 95% of the time. Whatever
follows from them is then right too, however the question was chosen:

- A feature is *relevant* if its range lies above the threshold, and *negligible* if it lies below.
  Otherwise it is undecided. This is `relevance`.
- A feature's best rank is one more than the number of effects that are surely larger, and its worst
  is $p$ less the number that are surely smaller. Between them is its *rank interval*, from
  `rank_intervals`. With up to 60 columns, the library uses joint intervals for
  $\beta_j \pm \beta_k$ instead, since $|\beta_j| > |\beta_k|$ exactly when those two have one sign.
- The highest upper limit in a group is a *group bound*, from `group_bound`: no member's effect
  exceeds it. If the group was fixed in advance, ordinary intervals will do, because only that of
  its largest member has to cover.

Here they are on the diabetes table (Efron et al., 2004), where the response, a measure of the
disease's progress, has a standard deviation of 77. Suppose that an effect of 10 would matter.
"""

# %% The diabetes table
X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
result = lb.bootstrap(lb.DebiasedLasso(), X, y, random_state=seed)
groups = {"Age and s6": ["age", "s6"], "s1 to s4": ["s1", "s2", "s3", "s4"]}

verdicts = pd.Series(result.relevance(threshold=10), X.columns)
ranks = pd.DataFrame(result.rank_intervals(), X.columns, ["best rank", "worst rank"])
bounds = pd.Series({name: result.group_bound(members) for name, members in groups.items()})

# %% Draw them
figure, axes = figures.panels(3, 1, height=1.9, height_ratios=[3.2, 3.2, 1])
result.plot_relevance(10, axes[0])
result.plot_ranks(axes[1])
result.plot_group_bounds(groups, axes[2])
limits = result.confidence_interval(simultaneous=True) * X.std(ddof=0).to_numpy()[:, None]
by_feature = ranks.assign(
    estimate=result.coef * X.std(ddof=0), lower=limits[:, 0], upper=limits[:, 1], verdict=verdicts
)
chapter.figure(
    "x-decisions",
    figure,
    caption="""Three kinds of statement on the diabetes table, each at 95% jointly. Top: the range
    of each absolute effect, against a threshold of 10. Middle: rank intervals. Bottom: bounds on
    the largest effect in two groups. Marks show the estimates.""",
    alt="""Only bmi and s5 lie wholly above the threshold, and only age wholly below it. Every rank
    interval spans at least five ranks. The bound for s1 to s4 is many times that for age and
    s6.""",
    data=figures.by_panel(
        {
            "features": by_feature.rename_axis("feature").reset_index(),
            "groups": bounds.rename_axis("group").reset_index(name="bound"),
        }
    ),
    holds=[
        set(X.columns[verdicts == "relevant"]) == {"bmi", "s5"},
        set(X.columns[verdicts == "negligible"]) == {"age"},
        ranks["worst rank"] - ranks["best rank"] >= 4,
        bounds["s1 to s4"] > 4 * bounds["Age and s6"],
    ],
)

# %% [markdown]
r"""
## Do they cover, and do they say anything?

We use the [seven real designs](real-designs.py) and Part II's two, with skewed errors, from Liu and
Yu's signal-to-noise ratios up to 1000. The threshold is a tenth of the standard deviation of
$X\beta$. One group is chosen from the data: all but the five largest estimates. Another is fixed in
advance: all but the five largest true effects, or all the zeros if there are fewer signals.

Those truths are kind, since a statement can only be wrong where an effect is near the threshold or
near another effect. So we also try a *tied* truth on the real designs: six equal effects, on random
columns and with random signs, exactly at the threshold. Any verdict on one of them, or any order
between two, is then an error.
"""

# %% The experiment: every statement, against the truth
TOP = 5


def statements(rng, scenario, snr, resamples, tied=False):
    """Draw a response, and see which statements are right and how much they say."""
    X, beta = scenario.design, scenario.beta
    if tied:
        beta = np.zeros(len(beta))
        beta[rng.choice(len(beta), TOP + 1, replace=False)] = rng.choice([-1, 1], TOP + 1)
    signal_sd = np.std(X.values @ beta)
    y = X.values @ beta + designs.skewed_errors(rng, scenario.scales) * signal_sd / np.sqrt(snr)
    with warnings.catch_warnings():
        # An effect that the data cannot determine gets no limit.
        warnings.filterwarnings("ignore", "X has constant or duplicated")
        result = lb.bootstrap(
            lb.DebiasedLasso(), X, y, n_resamples=resamples, random_state=rng, progress=False
        )

    effects = abs(beta)  # the columns are standardised
    first, last = stats.rankdata(-effects, "min"), stats.rankdata(-effects, "max")  # of a tie
    best, worst = result.rank_intervals().T

    threshold = 1 if tied else 0.1 * signal_sd
    verdicts = result.relevance(threshold)
    truth = np.select(
        [effects > threshold, effects < threshold], ["relevant", "negligible"], "neither"
    )

    chosen = stats.rankdata(-abs(result.coef), "ordinal") > TOP
    fixed = last > TOP
    bound = result.group_bound(chosen)
    return {
        "Rank intervals": ((best <= first) & (last <= worst)).all(),
        "Relevance": ((verdicts == truth) | (verdicts == "undecided")).all(),
        "Bound, chosen group": bound >= effects[chosen].max(),
        "Bound, fixed group": result.group_bound(fixed, prespecified=True) >= effects[fixed].max(),
        "ruled in": np.mean(worst[first <= min(TOP, np.count_nonzero(beta))] <= TOP),
        "ruled out": np.mean(best[fixed] > TOP),
        "decided": np.mean(verdicts != "undecided"),
        "bound": bound / signal_sd,
    }


SNRS = [0.5, 2, 10, 100, 1000]
real = {name: real_designs.scenario(name) for name in real_designs.RECIPES}
runs = {}
for name, scenario in (real | stand_ins).items():
    # One fit on the fMRI design takes over a second, and one on the housing design a tenth.
    draws = max(2, count // {"fMRI": 12, "Housing": 4}.get(name, 1))
    for snr in SNRS:
        setting = {"scenario": scenario, "snr": snr, "resamples": B}
        label = f"Decisions, {name}, SNR {snr:g}"
        runs["Fitted", name, snr] = simulate_table(statements, draws, seed, label, **setting)
        if name in real and snr in (2, 100):
            runs["Tied", name, snr] = simulate_table(
                statements, 2 * draws, seed, label, **setting, tied=True
            )
outcomes = tables.joined(runs, ["Truth", "Design", "SNR"])
fitted = outcomes.query("Truth == 'Fitted'")

# %% Tabulate how often they are right
KINDS = ["Rank intervals", "Relevance", "Bound, chosen group", "Bound, fixed group"]
pooled = outcomes.assign(replicate=np.arange(len(outcomes)))  # the SNRs draw independently
pooled = pooled[pooled["Design"].isin(real)].sort_values("Truth", kind="stable")
coverage = tables.summarise(pooled, KINDS, by=["Truth", "Design"])
chapter.table(
    "x-decision-coverage",
    coverage,
    caption=f"""How often a 95% statement is right, for all features at once, on seven real designs
    with skewed errors. A fitted truth has {count} responses at each of five signal-to-noise ratios
    from 0.5 to 1000, and a tied one {2 * count} at each of 2 and 100. Standard errors are in
    brackets.""",
)

# %% Draw how much they say
PANELS = {
    "ruled in": "Top five: share\nplaced there for sure",
    "ruled out": "The others: share\nruled out of the top five",
    "decided": "Share of features found\nrelevant or negligible",
}
informative = tables.summarise(fitted, list(PANELS), by=["Design", "SNR"])
# A bound is infinite if a member cannot be determined, so we take medians.
medians = fitted.groupby(["Design", "SNR"], sort=False)["bound"].agg(
    lambda values: np.quantile(values, 0.5, method="lower")
)
informative = informative.merge(medians.reset_index())

styles = figures.method_styles(real)
styles["fMRI"] = {"label": "fMRI", "color": figures.BLUE, "marker": "x", "linestyle": "--"}
styles["Housing"] = {"label": "Housing", "color": figures.RED, "marker": "+", "linestyle": "--"}
figure, axes = figures.panels(2, 2, height=2.2, sharex=True)
for ax, (measure, label) in zip(
    axes.flat, (PANELS | {"bound": "Group bound over\nthe s.d. of Xβ"}).items(), strict=True
):
    ax.axvspan(0.5, 5, color="0.93", linewidth=0)
    for name, rows in informative.groupby("Design", sort=False):
        figures.lines(ax, rows, "SNR", measure, **styles[name])
    ax.set(xscale="log", ylabel=label)
    figures.ticks(ax, SNRS)
axes[1, 1].set_yscale("log")
figures.guide(axes[1, 1], 0.1)
figures.finish(figure, "Signal-to-noise ratio", columns=5)
at_papers = informative.query("SNR <= 2")
says_little = at_papers.query("Design != 'Diabetes'")[list(PANELS)] < 0.1
chapter.figure(
    "x-decision-reach",
    figure,
    caption=f"""How much the 95% statements say, on seven real designs and Part II's two (dashed).
    The shaded band is Liu and Yu's range of SNR. The bound is a median, for all but the five
    largest estimates, and the dotted line is the threshold. The real designs have {count}
    replicates at each SNR, the housing design {len(runs["Fitted", "Housing", 2])} and the fMRI one
    {len(runs["Fitted", "fMRI", 2])}; bars are two standard errors.""",
    alt="""Up to SNR 2 the three shares are near zero on every design but diabetes, and
    every bound is far above the threshold. Most shares rise from an SNR of 10 or 100; on the
    spectra all three stay at zero.""",
    data=informative,
    holds=[
        says_little,
        at_papers["bound"] > 0.3,
        informative.query("Design == 'Spectra'")[list(PANELS)] < 0.01,
    ],
)

# %% Report the statements
least = {}  # each kind's lowest coverage
for kind in KINDS:
    row = coverage.loc[coverage[kind].idxmin()]
    name = f"Lowest coverage: {kind} ({row['Design']}, {row['Truth'].lower()} truth)"
    least[kind] = claims.Value(name, row[kind], row[f"{kind} s.e."])
reach = informative.set_index(["Design", "SNR"])
by_run = fitted.set_index(["Design", "SNR"]).sort_index()

chapter.claim(
    "X15",
    statement="""How small a bound can be had on a group of unimportant variables, and does it
    cover?""",
    rule="""The coverage of 95% bounds is reported, and the median bound on all but the five largest
    estimates, over the standard deviation of Xβ.""",
    values=[
        least["Bound, chosen group"],
        least["Bound, fixed group"],
        *(
            claims.Value(f"Median bound, {name}, SNR {snr}", reach.loc[(name, snr), "bound"])
            for name in real | stand_ins
            for snr in (2, 100)
        ),
    ],
    data="real and stand-in designs, simulated responses",
)
chapter.claim(
    "X18",
    statement="""What is each ranking's probability of correct selection, do rank intervals cover,
    and from what SNR do they say anything?""",
    rule="""The probability of selecting the five largest effects is reported, the joint coverage of
    95% rank intervals, and the share of those five that the intervals place there.""",
    values=[
        *(
            claims.average(
                f"Correct selection of five, {method}, {design}, SNR 2",
                is_correct.sel(estimator=method, design=design, snr=2, k=5, ranking="99%"),
            )
            for design in study
            for method in liu_yu.METHODS
        ),
        least["Rank intervals"],
        *(
            claims.average(
                f"Placed in the top five, {name}, SNR {snr}", by_run.loc[(name, snr), "ruled in"]
            )
            for name in real | stand_ins
            for snr in (2, 100)
        ),
    ],
    data="real and stand-in designs, simulated responses",
)

# %% What the statements show
all_cover = coverage[KINDS] >= 0.93
lowest = min(value.estimate for value in least.values())
placed = reach["ruled in"].unstack()
bound_at = reach["bound"].unstack()
chapter.say(
    chapter.conclusion("**They cover.**", holds=all_cover),
    f"The lowest share in the table is {lowest:.1%}.",
    chapter.conclusion(
        "**At the SNRs that Liu and Yu plot they say little.** Up to 2, rank intervals place none",
        "of the five largest effects in the top five on Part II's designs.",
        holds=[says_little, placed.loc[list(study), [0.5, 2]] == 0],
    ),
    f"At SNR 100 they place {placed.loc['fMRI', 100]:.0%} on the fMRI design and",
    f"{placed.loc['Housing', 100]:.0%} on the housing one. On diabetes, with ten columns, they",
    f"place {placed.loc['Diabetes', 10]:.0%} at SNR 10.",
)
chapter.say(
    "The group bound is as weak as the least well determined member of its group. At SNR 2 it is",
    "at best",
    rf"{bound_at[2].min():.1f} times the standard deviation of the whole of $X\beta$.",
    chapter.conclusion(
        "On the spectra and the speech features, which have near-copies, it is thousands of times",
        "that: two such columns could have huge effects that cancel.",
        holds=bound_at.loc[["Spectra", "Speech"], 2] > 2000,
    ),
    "These limits are those of our intervals, which are [cautious on wide",
    "designs](real-designs.py#real-cost). We have not shown that no valid method could say more.",
)

# %% The answer
chapter.answer(
    "The library answers all three with 95% confidence, and on seven real designs its answers are",
    f"right at least {lowest:.0%} of the time.",
    chapter.conclusion(
        "But at the signal-to-noise ratios (SNR) of 0.5 and 2 that Liu and Yu (2017) plot, the",
        "answer is nearly always *undecided*, unless there are few columns.",
        holds=says_little,
    ),
    "Estimates alone decide, and often wrongly: at SNR 2 or less, no ranking picks the five",
    f"largest effects more than {best_of[5]:.0%} of the time.",
)
chapter.references()
