# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
r"""
# Ranking

**Which method best picks out the most important features?**

## Ranking by a bootstrap

A laboratory that can follow up $k$ features needs the right $k$, and cares little for the exact
coverage of an interval. Bootstrap p-values are too coarse to rank by, so Liu and Yu use a
*generalized t-statistic*,

$$
\frac{|\hat\beta_j|}{\text{length of the } 99\% \text{ interval for } \beta_j} ,
$$

which for a normal estimate is proportional to the usual one. They rank last a zero estimate whose
interval has zero length. We rank *every* interval of zero length last; otherwise a tiny estimate
that no resample selects would rank first.

The score is ReDiscovery($k$): the mean number of the $k$ largest $|\beta_j^*|$ among the first $k$
ranked. It is at most $k$. We average over ties, and never break them by column order, because the
fMRI columns are sorted by their correlation with the response.

Several chapters share the study below. You can edit its `replicate`; an edit reruns the study.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
replicates = 100
resamples = 500
recordings = None

# %% Set-up
from dataclasses import replace
from itertools import product

import numpy as np
import xarray as xr

from lassobook import DebiasedLasso, Design, Lasso, LassoOLS, bootstrap
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.publishing.explorer import Explorer
from lassobook.simulation import count_fits, liu_yu, metrics, simulate_table, tables
from lassobook.simulation.liu_yu import assess

chapter = Chapter("ly-ranking", globals())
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


# %% Score each replicate
def by_design(measure):
    """A measure of each design's results, joined along the dimension "design"."""
    measures = {design: measure(run) for design, run in study.items()}
    return xr.Dataset(measures).to_dataarray("design")


rediscovery = by_design(lambda run: run["rediscovery"])
mse = by_design(lambda run: ((run["coef"] - run["beta"]) ** 2).sum("feature"))
coverage = by_design(lambda run: run["covered_by"].where(run["beta"] != 0).mean("feature"))

scores = rediscovery.mean("k")  # for each of five rankings
score = scores.sel(ranking="99%")  # for the generalized t-statistic
lead = score - score.sel(estimator="De-biased")

PAPER_SNRS = [0.5, 2]  # the paper shows these, with skewed errors
paper_settings = [(design, snr) for design in study for snr in PAPER_SNRS]

# %% Draw the ReDiscovery curves
for id, design, original in (("ly-fig4", "fMRI", "4"), ("ly-figs2", "Housing", "S2")):
    found = rediscovery.sel(design=design, errors="skewed", ranking="99%")
    curves = tables.summarise_array(found, "ReDiscovery")

    figure, axes = figures.panels(2, 2, height=2.1, sharex=True, sharey=True)
    for ax, (snr, rows) in zip(axes.flat, curves.groupby("snr"), strict=True):
        figures.lines(ax, rows, "k", "ReDiscovery", by="estimator", markersize=2.5)
        ax.set(title=f"SNR {snr:g}", xticks=[1, 5, 10, 15, 20])
    figures.finish(figure, "k", "ReDiscovery(k); a perfect ranking gives k")
    chapter.figure(
        id,
        figure,
        caption=f"""How many of the k largest coefficients each method ranks in its top k, on the
        {liu_yu.described(design, recordings)}. Ranks are by the generalized t-statistic from {B}
        resamples. There are {count} replicates with skewed errors, and bars are two standard
        errors.""",
        alt="""Four panels of three rising curves, one panel for each signal-to-noise ratio. At
        k = 20 the de-biased lasso's is the lowest in each.""",
        original=f"Liu and Yu, Fig. {original}",
        data=curves,
        holds=found.sel(k=20).mean("replicate").idxmin("estimator") == "De-biased",
    )


# %% Judge the leads
def leads(method, other):
    """The claims that one method ranks better than another, in each of the paper's settings."""
    ahead = score.sel(estimator=method, errors="skewed") - score.sel(
        estimator=other, errors="skewed"
    )
    return [
        claims.positive(
            f"{method} minus {other}, {design}, SNR {snr}", ahead.sel(design=design, snr=snr)
        )
        for design, snr in paper_settings
    ]


narrowing = []
for design in study:
    ahead = lead.sel(estimator="LassoOLS", design=design, errors="skewed")
    name = f"LassoOLS's lead, {design}: SNR 0.5 minus SNR 2"
    narrowing.append(claims.positive(name, ahead.sel(snr=0.5) - ahead.sel(snr=2)))

over_debiased = {method: leads(method, "De-biased") for method in ("LassoOLS", "Lasso")}
both_lead = [value.holds for values in over_debiased.values() for value in values]
chapter.claim(
    "LY8",
    statement="""Bootstrapping LassoOLS, or the lasso, can rank the features better than the
    de-biased lasso does. LassoOLS is the best, most of all at low SNR.""",
    rule=f"""The score is ReDiscovery(k), averaged over k = 1 to 20, from {B} resamples.
    {claims.ORDERING}""",
    parts=[
        claims.Part("LassoOLS ranks better than the de-biased lasso.", over_debiased["LassoOLS"]),
        claims.Part("The lasso ranks better than the de-biased lasso.", over_debiased["Lasso"]),
        claims.Part(
            "At SNR 0.5 and 2, LassoOLS ranks better than the lasso.", leads("LassoOLS", "Lasso")
        ),
        claims.Part("LassoOLS's lead over the de-biased lasso is larger at low SNR.", narrowing),
    ],
    data=provenance,
)

# %% [markdown]
"""
The de-biased lasso asks of each feature what it adds to all the others. When a feature has close
neighbours, the data say little about that. The sparse methods let one member of a correlated group
stand for it, which is wrong as inference but can put a real signal near the top.

Our designs share a feature that may favour the sparse methods, and so do the paper's: the truth is
itself a lasso fit. [Part III](ly-baselines.py) tries truths that are not.

## Which interval?

The paper tries 90%, 95% and 99% intervals in the denominator, and finds the last the best and about
as good as the t-statistic. For the lasso and LassoOLS we take the t-statistic to be the estimate
over its bootstrap standard deviation. We add a baseline that uses no bootstrap at all: the size of
the estimate.
"""

# %% Draw the five rankings
paper_scores = scores.sel(snr=PAPER_SNRS, errors="skewed")
levels = tables.summarise_array(paper_scores, "mean ReDiscovery")
by_ranking = paper_scores.mean("replicate").to_dataset("ranking")
wider_gains = by_ranking["99%"] - by_ranking["90%"]

figure, axes = figures.panels(2, 2, height=2.0, sharex=True)
for ax, (design, snr) in zip(axes.flat, paper_settings, strict=True):
    rows = levels.query("design == @design and snr == @snr")
    rows = rows.assign(ranking=rows["ranking"].str.replace(" ", "\n"))
    figures.lines(ax, rows, "ranking", "mean ReDiscovery", by="estimator")
    ax.set_title(f"{design}, SNR {snr}")
figures.finish(
    figure,
    "Ranking: generalized t at three levels, and two alternatives",
    "Mean ReDiscovery over k = 1 to 20",
)
chapter.figure(
    "ly-levels",
    figure,
    caption=f"""The quality of five rankings made from the same fits. There are {count} replicates
    with skewed errors, and bars are two standard errors.""",
    alt="""From the 90% to the 99% interval, the lasso's score rises in all four panels, LassoOLS's
    only on the fMRI design, and the de-biased lasso's is flat. The lasso scores highest by its
    estimate alone.""",
    data=levels,
    holds=[
        wider_gains.sel(estimator="Lasso") > 0.5,
        wider_gains.sel(estimator="LassoOLS", design="fMRI") > 0.2,
        wider_gains.sel(estimator="LassoOLS", design="Housing") < 0,
        abs(wider_gains.sel(estimator="De-biased")) < 0.1,
        paper_scores.sel(estimator="Lasso").mean("replicate").idxmax("ranking") == "Estimate alone",
    ],
)

# %% Judge the denominators
pooled = paper_scores.mean(["design", "snr"])
margin_of_99 = pooled.sel(ranking="99%") - pooled

widest_is_best = []
comparable = []
for method in liu_yu.METHODS:
    margin = margin_of_99.sel(estimator=method)
    judge = claims.average if method == "De-biased" else claims.positive
    for level in ("90%", "95%"):
        widest_is_best.append(judge(f"{method}: 99% minus {level}", margin.sel(ranking=level)))
    over_t = claims.average(f"{method}: 99% minus t-statistic", margin.sel(ranking="t-statistic"))
    comparable.append(over_t.within(low=-0.25))

chapter.claim(
    "LY9",
    statement="""Of 90%, 95% and 99% intervals, 99% makes the best generalized t-statistic, and it
    is comparable to the t-statistic.""",
    rule=f"""The score is pooled over the paper's four settings. {claims.ORDERING} The level is not
    judged for the de-biased lasso, whose nearly normal estimates make all levels equivalent. By our
    own judgement, comparable means no more than a quarter of a feature worse, with three standard
    errors to spare.""",
    parts=[
        claims.Part(
            "Pooled over the settings, the 99% interval ranks best for the lasso and LassoOLS.",
            widest_is_best,
        ),
        claims.Part("The generalized t ranks no worse than the t-statistic.", comparable),
    ],
    data=provenance,
)

# %% What the denominators show
mean_margin = margin_of_99.mean("replicate").to_series()
on_fmri = paper_scores.sel(design="fMRI", snr=2)
lasso_trails = on_fmri.sel(estimator="De-biased") - on_fmri.sel(estimator="Lasso")
at_95 = on_fmri.sel(ranking="95%").mean("replicate").to_series()
chapter.say(
    chapter.conclusion(
        "Pooled over the four settings, the 99% interval is the best of the three for both sparse",
        "methods, as the paper says; for LassoOLS on the housing design, 90% is slightly better.",
        holds=[
            claims.verdict(widest_is_best) == "reproduced",
            wider_gains.sel(estimator="LassoOLS", design="Housing") < 0,
        ],
    ),
    "A likely reason is that a feature which few resamples select has a very short 90% interval,",
    "and so a large ratio.",
    chapter.conclusion(
        "The lasso's lead depends on this choice. On the fMRI design at SNR 2, **with 90% or 95%",
        "intervals it ranks worse than the de-biased lasso**.",
        holds=[claims.positive("", lasso_trails.sel(ranking=r)).holds for r in ("90%", "95%")],
    ),
    f"With 95% intervals it scores {at_95['Lasso']:.1f}, against {at_95['De-biased']:.1f}.",
    "Pooled, the lasso's score with the 99% interval, less that with the t-statistic, is",
    f"{mean_margin['Lasso', 't-statistic']:+.1f}. We do not count a better ranking against the",
    "word *comparable*.",
)

# %% What the baseline shows
baseline_gain = -mean_margin.xs("Estimate alone", level="ranking")
size_gains = by_ranking["Estimate alone"] - by_ranking["99%"]
chapter.say(
    chapter.conclusion(
        "The baseline is the surprise. Averaged over the four settings, **the size of the estimate",
        "alone ranks better than the generalized t**.",
        holds=baseline_gain > 0,
    ),
    f"Ranking by size changes the score by {baseline_gain['Lasso']:+.1f} features for the lasso",
    f"and {baseline_gain['LassoOLS']:+.1f} for LassoOLS.",
    chapter.conclusion(
        "Only for the lasso is it clearly better in every setting.",
        holds=(size_gains > 0.2).all(["design", "snr"]) == (size_gains["estimator"] == "Lasso"),
    ),
    "ReDiscovery rewards finding the *largest* standardised coefficients, not the surest ones.",
)

# %% [markdown]
"""
## How many resamples?

The paper does not give its number of resamples, $B$. A 99% interval rests on the most extreme one
in a hundred of them, so $B$ may matter. We run one long bootstrap on each response, and score its
first $B$ draws. We score the coverage of the 95% intervals too.
"""


# %% The experiment: the first B of many resamples
def by_resamples(rng, scenario, snr, counts):
    """Draw a response, and bootstrap each method once. Score the first draws, for each count."""
    y = scenario.response(rng, snr)
    beta = scenario.beta
    methods = {
        "Lasso": (Lasso(), "residual"),
        "LassoOLS": (LassoOLS(), "residual"),
        "De-biased": (DebiasedLasso(method="nodewise"), "wild"),
    }
    options = {"n_resamples": max(counts), "adjust": False, "random_state": rng, "progress": False}
    rows = []
    for method, (estimator, resampling) in methods.items():
        whole = bootstrap(estimator, scenario.design, y, resampling, **options)
        for count in counts:
            result = replace(whole, draws=whole.draws[:count])
            basic, percentile = liu_yu.covered_by(result, beta)[:, beta != 0].mean(axis=1)
            rows.append(
                {
                    "estimator": method,
                    "B": count,
                    "ReDiscovery": metrics.rediscovery(result.ranks(), beta).mean(),
                    "Coverage, basic": basic,
                    "Coverage, percentile": percentile,
                }
            )
    return rows


COUNTS = [max(round(B * factor), 2) for factor in (0.2, 0.4, 1, 3, 8)]
long_count = max(count // 4, 2)
long_runs = {}
for design, scenario in scenarios.items():
    long_runs[design] = simulate_table(
        by_resamples,
        long_count,
        seed,
        liu_yu.label(design, 1),
        scenario=scenario,
        snr=1,
        counts=COUNTS,
    )
long = tables.joined(long_runs, ["design"])

# %% Draw the scores against B
MEASURES = ["ReDiscovery", "Coverage, basic", "Coverage, percentile"]
by = ["design", "estimator", "B"]
against_B = tables.summarise(long, MEASURES, by)

each_B = long.groupby([*by, "replicate"]).mean().to_xarray()
growth = each_B.sel(B=COUNTS[-1]) - each_B.sel(B=COUNTS[0])
lasso_gains = claims.positive("", growth["ReDiscovery"].sel(design="fMRI", estimator="Lasso"))
coverage_is_steady = [abs(growth[measure].mean("replicate")) < 0.06 for measure in MEASURES[1:]]

figure, axes = figures.panels(2, 3, height=1.9, sharex=True, sharey="col")
for row, (design, rows) in zip(axes, against_B.groupby("design", sort=False), strict=True):
    for ax, measure in zip(row, MEASURES, strict=True):
        figures.lines(ax, rows, "B", measure, by="estimator")
        ax.set(xscale="log", title=f"{design}\n{measure}")
        figures.ticks(ax, COUNTS[::2])
    for ax in row[1:]:
        figures.guide(ax, 0.95)
        ax.set_ylim(0, 1)
figures.finish(figure, "Number of resamples B")
chapter.figure(
    "ly-resamples",
    figure,
    caption=f"""Ranking and coverage against the number of resamples, at SNR 1 with skewed errors.
    ReDiscovery is the mean over k = 1 to 20, and coverage is of the non-zero coefficients. The
    de-biased lasso has its studentised interval in both panels of coverage. The points of a curve
    share {long_count} responses and their draws; bars are two standard errors.""",
    alt="""Six panels. On the fMRI design the lasso's ranking improves with more resamples. Coverage
    changes little.""",
    data=against_B,
    holds=[lasso_gains.holds, *coverage_is_steady],
)

# %% What the number of resamples does
on_fmri = each_B["ReDiscovery"].sel(design="fMRI").mean("replicate").to_series()
always_ahead = each_B["ReDiscovery"].sel(estimator="LassoOLS") - each_B["ReDiscovery"].sel(
    estimator="De-biased"
)
chapter.say(
    chapter.conclusion("**The lasso's ranking depends on $B$.**", holds=lasso_gains.holds),
    f"On the fMRI design it scores {on_fmri['Lasso', COUNTS[0]]:.1f} with {COUNTS[0]} resamples,",
    f"{on_fmri['Lasso', COUNTS[2]]:.1f} with the study's {COUNTS[2]}, and",
    f"{on_fmri['Lasso', COUNTS[-1]]:.1f} with {COUNTS[-1]}. LassoOLS goes from",
    f"{on_fmri['LassoOLS', COUNTS[0]]:.1f} to {on_fmri['LassoOLS', COUNTS[-1]]:.1f}, and the",
    f"de-biased lasso from {on_fmri['De-biased', COUNTS[0]]:.1f} to",
    f"{on_fmri['De-biased', COUNTS[-1]]:.1f}.",
    chapter.conclusion(
        "LassoOLS leads the de-biased lasso at every $B$, on both designs.",
        holds=always_ahead.mean("replicate") > 3 * always_ahead.std("replicate") / long_count**0.5,
    ),
)

# %% [markdown]
"""
## The lasso or LassoOLS?

The paper closes by suggesting LassoOLS above SNR 2 and the lasso otherwise. It names no metric. We
read it as advice on ranking, since it speaks of bootstraps and has found the lasso's MSE the
smaller, and we report the MSE beside that.
"""

# %% Draw what refitting gains
lasso = {"estimator": "Lasso", "errors": "skewed"}
refit = {"estimator": "LassoOLS", "errors": "skewed"}
ranking_gain = score.sel(refit) - score.sel(lasso)
mse_fall = (mse.sel(lasso) - mse.sel(refit)) / mse.sel(lasso).mean("replicate")
gains = tables.summarise_array(ranking_gain, "Gain in mean ReDiscovery")
gains = gains.merge(tables.summarise_array(mse_fall, "Relative fall in MSE"))


def advised_leads(gain, metric, snrs):
    """The claims that the method which the paper advises at these SNRs is the better one."""
    values = []
    for design, snr in product(study, snrs):
        advised, sign = ("LassoOLS", 1) if snr > 2 else ("Lasso", -1)
        name = f"{advised}'s lead in {metric}, {design}, SNR {snr}"
        values.append(claims.positive(name, sign * gain.sel(design=design, snr=snr)))
    return values


ranking_above = advised_leads(ranking_gain, "ReDiscovery", [5])
ranking_below = advised_leads(ranking_gain, "ReDiscovery", [0.5, 1, 2])
mse_above = advised_leads(mse_fall, "relative MSE", [5])
mse_below = advised_leads(mse_fall, "relative MSE", [0.5, 1, 2])
refit_ranks_better_only_below = [
    *(value.fails for value in ranking_below),
    *(value.estimate < 0.25 for value in ranking_above),
    ranking_above[-1].fails,  # on the housing design
]
lasso_has_less_mse = [value.fails for value in mse_above] + [value.holds for value in mse_below]

figure, axes = figures.panels(1, 2, sharex=True)
for ax, column in zip(axes, ["Gain in mean ReDiscovery", "Relative fall in MSE"], strict=True):
    figures.lines(ax, gains, "snr", column, by="design")
    figures.guide(ax, 0)
    ax.set(xscale="log", ylabel=column)
    figures.ticks(ax, liu_yu.SNRS)
figures.finish(figure, "Signal-to-noise ratio")
chapter.figure(
    "ly-refit",
    figure,
    caption=f"""What refitting by least squares gains over the lasso. Values above zero favour
    LassoOLS. There are {count} replicates with skewed errors, and bars are two standard errors of
    the paired difference.""",
    alt="""Refitting improves the ranking at signal-to-noise ratios up to 2, and at 5 worsens it on
    the housing design. It raises the MSE at every ratio.""",
    data=gains,
    holds=refit_ranks_better_only_below + lasso_has_less_mse,
)

# %% Judge the paper's advice
chapter.claim(
    "LY10",
    statement="LassoOLS seems the better method above SNR 2, and the lasso otherwise.",
    rule=f"Judged by ReDiscovery. {claims.ORDERING}",
    parts=[
        claims.Part("Above SNR 2, LassoOLS ranks better than the lasso.", ranking_above),
        claims.Part("Up to SNR 2, the lasso ranks better than LassoOLS.", ranking_below),
        claims.Part(
            "The same advice, read as about the MSE.", [v.reported() for v in mse_above + mse_below]
        ),
    ],
    data=provenance,
)

# %% What refitting shows
chapter.say(
    chapter.conclusion(
        "By MSE the lasso wins at every SNR. By ranking, LassoOLS leads at low SNR, but by SNR 5",
        "its lead is all but gone on the fMRI design, and reversed on the housing one. That agrees",
        "with the paper's own ranking results, and is the reverse of its closing advice.",
        holds=refit_ranks_better_only_below + lasso_has_less_mse,
    ),
    "The two methods also differ in their penalties, since each cross-validates its own fit;",
    "Figure x-tuning shows the refit at the lasso's. The paper's advice is tentative, and may",
    "reflect its designs or a tuning that we cannot recover.",
)

# %% [markdown]
"""
## The rest of the grid, and the cost

The paper shows SNR 0.5 and 2 with skewed errors, and says that its other settings lead to the same
conclusions. We check its four main ones in each of the other twelve settings. It also notes that
bootstrapping the lasso can be cheaper than the de-biased lasso when there are fewer resamples than
columns. Seconds depend on the software, so we count the lasso problems that our solver is actually
handed, with the penalties given.
"""

# %% Judge the other settings
debiased = {"estimator": "De-biased"}
lasso_ols = {"estimator": "LassoOLS"}


def elsewhere(name, difference):
    """The claims that a difference is positive in each setting that the paper does not show."""
    values = []
    for design, snr, errors in product(study, liu_yu.SNRS, liu_yu.ERRORS):
        if snr not in PAPER_SNRS or errors != "skewed":
            sample = difference.sel(design=design, snr=snr, errors=errors)
            values.append(claims.positive(f"{name}: {liu_yu.label(design, snr, errors)}", sample))
    return values


better_coverage = []
for interval in liu_yu.INTERVALS:
    gap = (coverage.sel(debiased) - coverage.sel(lasso_ols)).sel(interval=interval)
    better_coverage += elsewhere(f"Coverage, De-biased minus LassoOLS, {interval}", gap)

ALSO = "In the other settings too, the de-biased lasso"
chapter.claim(
    "LY11",
    statement="The conclusions also hold at SNR 1 and 5, and with Gaussian errors.",
    rule=f"Coverage is of the non-zeros, by both types of interval. {claims.ORDERING}",
    parts=[
        claims.Part(
            f"{ALSO} has a larger MSE than LassoOLS.",
            elsewhere("MSE, De-biased minus LassoOLS", mse.sel(debiased) - mse.sel(lasso_ols)),
        ),
        claims.Part(f"{ALSO} covers better than LassoOLS.", better_coverage),
        claims.Part(
            f"{ALSO} ranks worse than LassoOLS.",
            elsewhere("ReDiscovery, LassoOLS minus De-biased", lead.sel(lasso_ols)),
        ),
        claims.Part(
            "In the other settings too, LassoOLS ranks better than the lasso.",
            elsewhere(
                "ReDiscovery, LassoOLS minus Lasso",
                lead.sel(lasso_ols) - lead.sel(estimator="Lasso"),
            ),
        ),
    ],
    data=provenance,
)

# %% Count the lasso fits
DRAWS = [100, 500]
debiased_fits = {}
bootstrap_fits = {}
for design, scenario in scenarios.items():
    X = Design(scenario.design.values)  # a fresh design, without its nodewise regressions
    y = scenario.response(np.random.default_rng(seed), snr=2)
    estimator = DebiasedLasso(0.05, nodewise_alpha=0.2, method="nodewise")
    debiased_fits[design] = count_fits(estimator.fit, X, y)
    for draws in DRAWS:
        bootstrap_fits[design, draws] = count_fits(bootstrap, Lasso(0.05), X, y, "residual", draws)

# %% Report the cost
values = []
for design, scenario in scenarios.items():
    p = len(scenario.beta)
    values.append(claims.Value(f"{design}: one de-biased fit, p = {p}", debiased_fits[design]))
    for draws in DRAWS:
        name = f"{design}: bootstrapped lasso, B = {draws}"
        values.append(claims.Value(name, bootstrap_fits[design, draws]))

chapter.claim(
    "LY12",
    statement="""Bootstrapping the lasso can cost less than bootstrapping the de-biased lasso when
    the number of resamples B is below p.""",
    rule="""True by construction, so it is left out of the score: the bootstrap takes B + 1 lasso
    fits, and one de-biased fit takes p + 1.""",
    values=values,
    data=provenance,
)

# %% What the counts show
chapter.say(
    f"A de-biased fit on the fMRI design takes {debiased_fits['fMRI']:,} lasso fits before any",
    "resampling. But all except one of them depend on $X$ alone. A laboratory with a thousand",
    "voxels and one set of stimuli pays that cost once, and must bootstrap each voxel afresh",
    "whichever method it uses.",
)

# %% [markdown]
"""
## Explore the whole study

Here is the study of Part II in one place: the error of the estimates, the coverage and length of
the 95% intervals, and the ranking. As in [Coverage](ly-coverage.py), the coefficients are large,
small or zero, and an interval is basic or percentile. The de-biased lasso is the published one, and
has a single type of interval.
"""


# %% Tabulate every metric
def metrics_of(run):
    """One design's results, with a number for each replicate and metric."""
    found = {"MSE": ((run["coef"] - run["beta"]) ** 2).sum("feature")}
    for group in ("large", "small", "zero"):
        members = run.sel(feature=run["group"] == group)
        for interval in ("basic", "percentile"):
            covered = members["covered_by"].sel(interval=interval, drop=True)
            found[f"Coverage: {group}, {interval}"] = covered.mean("feature")
        found[f"Interval length: {group}"] = members["length"].mean("feature")
    for k in (5, 10, 20):
        found[f"ReDiscovery({k})"] = run["rediscovery"].sel(ranking="99%", k=k, drop=True)
    return xr.Dataset(found).to_dataarray("metric")


everything = tables.summarise_array(by_design(metrics_of), "value")
everything = everything.rename(columns={"snr": "SNR", "estimator": "method"})
view = Explorer(
    x="SNR",
    value="value",
    choices={"metric": "ReDiscovery(20)", "design": "fMRI", "errors": "skewed", "method": "Lasso"},
    compare="method",
    measure="metric",
    log_x=True,
)
chapter.figure(
    "explore-study",
    view.first_view(everything),
    caption=f"""Each metric of Part II against the SNR, by design, errors and method. There are
    {count} replicates of {B} resamples, and bars are two standard errors. Data: {provenance}.""",
    alt="A curve for each method, of one metric against the signal-to-noise ratio.",
    data=everything,
    explorer=view,
)

# %% The answer
in_top_20 = rediscovery.sel(design="fMRI", snr=0.5, errors="skewed", ranking="99%", k=20)
top_20 = in_top_20.mean("replicate").to_series()
chapter.answer(
    chapter.conclusion("Not the de-biased lasso, as we tune it.", holds=both_lead),
    "Of the 20 largest coefficients on the fMRI design at SNR 0.5, the bootstrapped lasso puts",
    f"{top_20['Lasso']:.1f} in its own top 20, LassoOLS {top_20['LassoOLS']:.1f}, and the",
    f"de-biased lasso {top_20['De-biased']:.1f}.",
    chapter.conclusion(
        "This is the headline of Liu and Yu (2017). Their finer advice, to prefer LassoOLS to the",
        "lasso above SNR 2, finds no support on our designs, where LassoOLS ranks better at *low*",
        "SNR.",
        holds=both_lead + refit_ranks_better_only_below,
    ),
    "The order depends on the level of the interval, on the nodewise penalty (X7), and on the",
    "truth (X14).",
)
chapter.references()
