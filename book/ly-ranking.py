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
from itertools import product

import numpy as np
import xarray as xr

from lassobook import DebiasedLasso, Design, Lasso, LassoOLS, bootstrap
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import count_fits, liu_yu, tables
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
coverage = by_design(lambda run: run["covered"].where(run["beta"] != 0).mean("feature"))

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
        alt="Four panels of three rising curves, one panel for each signal-to-noise ratio.",
        original=f"Liu and Yu, Fig. {original}",
        data=curves,
    )

# %% Judge the leads over the de-biased lasso
values = []
for design, snr in paper_settings:
    for method in ("LassoOLS", "Lasso"):
        ahead = lead.sel(estimator=method, design=design, snr=snr, errors="skewed")
        values.append(claims.positive(f"{method} minus De-biased, {design}, SNR {snr}", ahead))
for design in study:
    ahead = lead.sel(estimator="LassoOLS", design=design, errors="skewed")
    at_low = claims.average("SNR 0.5", ahead.sel(snr=0.5))
    at_high = claims.average("SNR 2", ahead.sel(snr=2))
    name = f"LassoOLS's lead, {design}: SNR 0.5 minus SNR 2"
    values.append(claims.exceeds(name, at_low, at_high))

chapter.claim(
    "LY8",
    statement="""Bootstrapping LassoOLS, or the lasso, can rank the features better than the
    de-biased lasso does, and LassoOLS's lead is largest at low SNR.""",
    rule=f"The score is ReDiscovery(k), averaged over k = 1 to 20. {claims.ORDERING}",
    values=values,
    data=provenance,
)

# %% Why the methods differ
chapter.say(
    "The de-biased lasso asks of each feature what it adds to all the others.",
    chapter.conclusion(
        "When a feature has close neighbours, the data say little about that, and the ranking is",
        "mostly noise. The sparse methods let one member of a correlated group stand for it. That",
        "is wrong as inference, but it puts a real signal near the top more often. The gap narrows",
        "as the SNR grows.",
    ),
)

# %% [markdown]
"""
Our designs share a feature that favours the sparse methods, and so do the paper's: the truth is
itself a lasso fit, so it is a vector of the kind that the lasso can find.

## Which interval?

The paper tries 90%, 95% and 99% intervals in the denominator, and finds the last the best and about
as good as the t-statistic. For the lasso and LassoOLS we take the t-statistic to be the estimate
over its bootstrap standard deviation. We add a baseline that uses no bootstrap at all: the size of
the estimate.
"""

# %% Draw the five rankings
paper_scores = scores.sel(snr=PAPER_SNRS, errors="skewed")
levels = tables.summarise_array(paper_scores, "mean ReDiscovery")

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
    alt="""For the lasso and LassoOLS the score rises from the 90% to the 99% interval; for the
    de-biased lasso it is flat. The estimate alone scores highest.""",
    data=levels,
)

# %% Judge the denominators
pooled = paper_scores.mean(["design", "snr"])
margin_of_99 = pooled.sel(ranking="99%") - pooled

values = []
for method in liu_yu.METHODS:
    margin = margin_of_99.sel(estimator=method)
    judge = claims.average if method == "De-biased" else claims.positive
    for level in ("90%", "95%"):
        values.append(judge(f"{method}: 99% minus {level}", margin.sel(ranking=level)))
    over_t = margin.sel(ranking="t-statistic")
    values.append(claims.within(f"{method}: 99% minus t-statistic", over_t, low=-0.25, high=0.25))
    over_estimate = margin.sel(ranking="Estimate alone")
    values.append(claims.average(f"{method}: 99% minus estimate alone", over_estimate))

chapter.claim(
    "LY9",
    statement="""Of 90%, 95% and 99% intervals, 99% makes the best generalized t-statistic, and it
    is comparable to the t-statistic.""",
    rule=f"""The score is pooled over the paper's four settings. {claims.ORDERING} The level is not
    judged for the de-biased lasso, whose nearly normal estimates make all levels equivalent.
    Comparable means within a quarter of a feature, which a plot of counts up to 20 would not
    show.""",
    values=values,
    data=provenance,
)

# %% What the denominators show
mean_margin = margin_of_99.mean("replicate").to_series()
chapter.say(
    chapter.conclusion(
        "Pooled over the four settings, the 99% interval is the best of the three for both sparse",
        "methods, as the paper says; for LassoOLS on the housing design, 90% is slightly better.",
        "A feature that is selected in few resamples has a very short 90% interval, which inflates",
        "its ratio; the wider level is harder to fool. For the lasso it even beats the",
        't-statistic, which is why "comparable" fails there.',
    ),
    "The lasso's score with the 99% interval, less its score with the t-statistic, is",
    f"{mean_margin['Lasso', 't-statistic']:.1f} features.",
)

# %% What the baseline shows
baseline_gain = -mean_margin.xs("Estimate alone", level="ranking")
chapter.say(
    chapter.conclusion(
        "The baseline is the surprise. Averaged over the four settings, **the size of the estimate",
        "alone ranks better than the generalized t**.",
    ),
    f"Ranking by size changes the score by {baseline_gain['Lasso']:+.1f} features for the lasso",
    f"and {baseline_gain['LassoOLS']:+.1f} for LassoOLS.",
    chapter.conclusion(
        "Only for the lasso is it better in every setting. ReDiscovery rewards finding the",
        "*largest* standardised coefficients, and dividing by a noisy measure of uncertainty does",
        "not help with that.",
    ),
)

# %% [markdown]
"""
## The lasso or LassoOLS?

The paper closes by suggesting LassoOLS above SNR 2 and the lasso otherwise. It names no metric, so
we use both of its own.
"""

# %% Draw what refitting gains
lasso = {"estimator": "Lasso", "errors": "skewed"}
refit = {"estimator": "LassoOLS", "errors": "skewed"}
ranking_gain = score.sel(refit) - score.sel(lasso)
mse_fall = (mse.sel(lasso) - mse.sel(refit)) / mse.sel(lasso).mean("replicate")
gains = tables.summarise_array(ranking_gain, "Gain in mean ReDiscovery")
gains = gains.merge(tables.summarise_array(mse_fall, "Relative fall in MSE"))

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
    alt="""Refitting improves the ranking at low signal-to-noise ratios and not at high ones, and
    raises the MSE at all of them.""",
    data=gains,
)

# %% Judge the paper's advice
values = []
for design in study:
    for metric, gain in {"ReDiscovery": ranking_gain, "relative MSE": mse_fall}.items():
        for snr in liu_yu.SNRS:
            advised = "LassoOLS" if snr > 2 else "Lasso"
            sign = 1 if advised == "LassoOLS" else -1
            name = f"{advised}'s lead in {metric}, {design}, SNR {snr}"
            values.append(claims.positive(name, sign * gain.sel(design=design, snr=snr)))

chapter.claim(
    "LY10",
    statement="LassoOLS seems the better method above SNR 2, and the lasso otherwise.",
    rule=f"Judged by ReDiscovery and by total MSE. {claims.ORDERING}",
    values=values,
    data=provenance,
)

# %% What refitting shows
chapter.say(
    chapter.conclusion(
        "By MSE the lasso wins at every SNR. By ranking, LassoOLS leads at low SNR, and its lead",
        "is gone by SNR 5. That agrees with the paper's own ranking results, and is the reverse of",
        "its closing advice if that is read as advice on ranking.",
    ),
    "A barely selected feature has a tiny lasso estimate and a tiny interval, and their ratio is",
    "erratic; refitting gives it a full-sized interval.",
    chapter.conclusion(
        "LassoOLS's own cross-validation, which picks a smaller model, matters too:",
        "[Figure x-tuning](ly-open.py#x-tuning) shows the refit at the lasso's penalty.",
    ),
    "The paper's advice is tentative, and may reflect its designs or a tuning that we cannot",
    "recover.",
)

# %% [markdown]
"""
## The rest of the grid, and the cost

The paper shows SNR 0.5 and 2 with skewed errors, and says that its other settings lead to the same
conclusions. We check its three main ones in each of the other twelve settings. It also notes that
bootstrapping the lasso can be cheaper than the de-biased lasso when there are fewer resamples than
columns. Seconds depend on the software, so we count the lasso problems that our solver is actually
handed, with the penalties given.
"""

# %% Judge the other settings
debiased = {"estimator": "De-biased"}
lasso_ols = {"estimator": "LassoOLS"}
differences = {
    "MSE, De-biased minus LassoOLS": mse.sel(debiased) - mse.sel(lasso_ols),
    "Coverage, De-biased minus LassoOLS": coverage.sel(debiased) - coverage.sel(lasso_ols),
    "ReDiscovery, LassoOLS minus De-biased": lead.sel(lasso_ols),
}
values = []
for design, snr, errors in product(study, liu_yu.SNRS, liu_yu.ERRORS):
    if snr in PAPER_SNRS and errors == "skewed":
        continue
    for name, difference in differences.items():
        sample = difference.sel(design=design, snr=snr, errors=errors)
        values.append(claims.positive(f"{name}: {liu_yu.label(design, snr, errors)}", sample))

chapter.claim(
    "LY11",
    statement="The conclusions also hold at SNR 1 and 5, and with Gaussian errors.",
    rule=f"""The conclusions are that the de-biased lasso has the larger MSE, the better coverage of
    non-zeros, and the worse ranking. {claims.ORDERING}""",
    values=values,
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

# %% Judge the cost
values = []
for design, scenario in scenarios.items():
    p = len(scenario.beta)
    values.append(claims.Value(f"{design}: one de-biased fit, p = {p}", debiased_fits[design]))
    for draws in DRAWS:
        fits = claims.Value(
            f"{design}: bootstrapped lasso, B = {draws}", bootstrap_fits[design, draws]
        )
        cheaper = fits.estimate < debiased_fits[design]
        values.append(fits.judged(cheaper == (draws < p)))

chapter.claim(
    "LY12",
    statement="""Bootstrapping the lasso can cost less than bootstrapping the de-biased lasso when
    the number of resamples B is below p.""",
    rule="""The bootstrap needs fewer lasso fits than even one de-biased fit exactly when B < p.
    Bootstrapping the de-biased lasso adds B more.""",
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

# %% The answer
in_top_20 = rediscovery.sel(design="fMRI", snr=0.5, errors="skewed", ranking="99%", k=20)
top_20 = in_top_20.mean("replicate").to_series()
chapter.answer(
    chapter.conclusion("Not the de-biased lasso."),
    "Of the 20 largest coefficients on the fMRI design at SNR 0.5, the bootstrapped lasso puts",
    f"{top_20['Lasso']:.1f} in its own top 20, LassoOLS {top_20['LassoOLS']:.1f}, and the",
    f"de-biased lasso {top_20['De-biased']:.1f}.",
    chapter.conclusion(
        "This is the headline of Liu and Yu (2017). It holds at our automatic nodewise penalty;",
        "[X7](ly-open.py#x7) shows that a larger one removes it, at some cost in coverage. Their",
        "finer advice, to prefer LassoOLS to the lasso above SNR 2, finds no support on our",
        "designs, where LassoOLS ranks better at *low* SNR.",
    ),
)
chapter.references()
