# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
"""
# Coverage

**Whose 95% intervals cover?**

## Coverage against accuracy

Following the paper, we call the 20 largest true coefficients *large* and the other non-zero ones
*small*. The paper does not say [which type of interval](ly-designs.py) it formed from the
bootstraps of the lasso and LassoOLS. That decides much of their coverage, so we report both the
*basic* and the *percentile* type. The de-biased lasso has one, the studentised interval.

Several chapters share the experiment below. Its replicate can be edited, and an edit reruns the
study.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
replicates = 100
resamples = 500
recordings = None
validity_replicates = 400

# %% Set-up
from itertools import product

import numpy as np
import pandas as pd
import xarray as xr

from lassobook import DebiasedLasso, Design, Lasso, LassoOLS, bootstrap
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import (
    Scenario,
    designs,
    liu_yu,
    metrics,
    remember,
    simulate_table,
    tables,
)
from lassobook.simulation.liu_yu import assess

chapter = Chapter("ly-coverage", globals())
chapter.require("replicates", replicates >= 2, "at least 2, for a standard error")
chapter.require("resamples", resamples >= 2, "at least 2")
chapter.require("validity_replicates", validity_replicates >= 2, "at least 2, for a standard error")


# %% The experiment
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


scenarios = {name: liu_yu.scenario(name, recordings) for name in liu_yu.DESIGNS}
count = chapter.size(replicates, quick=3)
B = chapter.size(resamples, quick=20)
study = liu_yu.study(scenarios, count, B, seed, replicate)

# %% Average over each group of coefficients tags=["hide-input"]
GROUPS = ["large", "small", "zero"]
SIMPLER = ["Lasso", "LassoOLS"]


def group_means(run, quantity):
    """In each replicate, the mean of a quantity over each group of coefficients."""
    members = {group: run["group"] == group for group in GROUPS}
    members["non-zero"] = run["beta"] != 0
    means = {
        group: run[quantity].sel(feature=chosen).mean("feature")
        for group, chosen in members.items()
    }
    return xr.Dataset(means).to_dataarray("group")


def by_design(quantity):
    """The group means of both designs, in one array."""
    means = {design: group_means(run, quantity) for design, run in study.items()}
    return xr.Dataset(means).to_dataarray("design")


coverage = by_design("covered_by")  # by each type of interval
length = by_design("length")
null_share = by_design("null_interval")  # of intervals that are [0, 0]

# %% How precise a point is
largest_stderr = 0.5 / np.sqrt(count)
chapter.say(
    f"A coefficient's coverage is the share of the {count} responses whose interval holds it, so a",
    f"single point below has a standard error of up to {largest_stderr:.2f}.",
)

# %% Draw each coefficient
PAPER_SNRS = [0.5, 2]


def each_coefficient(design):
    """Each coefficient's coverage, and its MSE over the largest squared coefficient."""
    run = study[design].sel(snr=PAPER_SNRS, errors="skewed")
    mse = ((run["coef"] - run["beta"]) ** 2).mean("replicate")
    covers = run["covered_by"].mean("replicate")
    summary = xr.Dataset({"scaled MSE": mse / (run["beta"] ** 2).max(), "coverage": covers})
    table = summary.to_dataframe(["interval", "snr", "estimator", "feature"])
    return table[["group", "scaled MSE", "coverage"]].reset_index()


for id, design, original in (
    ("ly-fig3", "fMRI", "Liu and Yu, Fig. 3"),
    ("ly-figs1", "Housing", "Liu and Yu, Fig. S1"),
):
    table = each_coefficient(design)
    drawn = table.copy()
    drawn["scaled MSE"] = table["scaled MSE"].clip(lower=1e-8)

    figure, axes = figures.panels(4, 3, height=1.75, sharex="col", sharey=True)
    panels = product(liu_yu.INTERVALS, PAPER_SNRS, GROUPS)
    for ax, (interval, snr, group) in zip(axes.flat, panels, strict=True):
        rows = drawn.query("interval == @interval and snr == @snr and group == @group")
        figures.points(ax, rows, "scaled MSE", "coverage", by="estimator", markersize=3.2)
        figures.guide(ax, 0.95)
        ax.set(
            xscale="log", title=f"{interval.capitalize()}, SNR {snr}: {group}", ylim=(-0.04, 1.04)
        )
    figures.finish(
        figure, "MSE over the largest squared coefficient", "Coverage of the 95% interval"
    )
    means = table.groupby(["estimator", "group", "interval", "snr"])["coverage"].mean()
    chapter.figure(
        id,
        figure,
        caption=f"""Coverage against MSE on the {liu_yu.described(design, recordings)}, a point for
        each coefficient and method. Large coefficients are the top 20, and small ones the other
        non-zeros. The lasso and LassoOLS have basic intervals above and percentile ones below; the
        de-biased points are the same in both. There are {count} replicates with skewed errors and
        {B} resamples each. The dotted line is 95%; MSE is cut at $10^{{-8}}$.
        Figure ly-coverage-grid has Monte Carlo errors.""",
        alt="""Twelve scatter plots. De-biased points lie near 95% coverage. The other methods cover
        the zeros; their coverage of the others is widely spread, and on average short of 95%.""",
        original=original,
        data=table,
        holds=[
            means["De-biased"].between(0.92, 0.97),
            means.loc[SIMPLER, "zero"] > 0.93,
            means.loc[SIMPLER, ["large", "small"], :, :] < 0.9,
        ],
    )

# %% Draw the whole grid
grid = tables.summarise_array(coverage.sel(group=GROUPS), "coverage")
mean_coverage = coverage.mean("replicate")
of_non_zeros = mean_coverage.sel(estimator=SIMPLER, group=["large", "small"])
of_small = of_non_zeros.sel(group="small")
styles = figures.method_styles(grid["estimator"].unique())

figure, axes = figures.panels(4, 3, height=1.6, sharex=True, sharey=True)
panels = product(liu_yu.INTERVALS, study, GROUPS)
for ax, (interval, design, group) in zip(axes.flat, panels, strict=True):
    rows = grid.query("interval == @interval and design == @design and group == @group")
    for method, curves in rows.groupby("estimator", sort=False):
        skewed = curves.query("errors == 'skewed'")
        gaussian = curves.query("errors == 'Gaussian'")
        dotted = styles[method] | {"label": "", "linestyle": ":"}
        figures.lines(ax, skewed, "snr", "coverage", **styles[method])
        figures.lines(ax, gaussian, "snr", "coverage", **dotted)
    figures.guide(ax, 0.95)
    ax.set(xscale="log", title=f"{interval.capitalize()}, {design}: {group}")
    figures.ticks(ax, liu_yu.SNRS)
figures.finish(figure, "Signal-to-noise ratio", "Mean coverage of 95% intervals")
chapter.figure(
    "ly-coverage-grid",
    figure,
    caption=f"""Mean coverage over the whole grid. The lasso and LassoOLS have basic intervals above
    and percentile ones below; the de-biased curves are the same in both. Solid lines have skewed,
    heteroscedastic errors and dotted lines Gaussian ones. There are {count} replicates, and bars
    are two standard errors.""",
    alt="""The de-biased lasso stays near 95% in all twelve panels. For non-zero coefficients the
    other two stay below it, and cover more of the small ones with percentile intervals than
    with basic.""",
    data=grid,
    holds=[
        abs(mean_coverage.sel(estimator="De-biased") - 0.95) < 0.03,
        of_non_zeros < mean_coverage.sel(estimator="De-biased", group=["large", "small"]),
        of_small.sel(interval="percentile") > of_small.sel(interval="basic"),
    ],
)

# %% Judge the coverage
PAPER_SETTINGS = list(product(study, PAPER_SNRS))
FLOOR = 0.925


def sample(means, method, group, design, snr):
    """The replicates of one group mean, with skewed errors."""
    setting = means.sel(group=group, design=design, snr=snr, errors="skewed")
    return setting.sel(estimator=method)


def pooled(method, group, design, interval):
    """Mean coverage over the paper's two SNRs, whose responses are independent."""
    shares = sample(coverage.sel(interval=interval), method, group, design, PAPER_SNRS)
    kind = f", {interval}" if method in SIMPLER else ""
    return claims.average(f"{method}{kind}, {group}, {design}", shares.mean("snr"))


def falls_short(interval):
    """The claims that the simpler methods do not cover the large or the small coefficients."""
    settings = product(SIMPLER, ["large", "small"], study)
    return [pooled(*setting, interval).within(high=FLOOR) for setting in settings]


debiased_covers = [
    pooled("De-biased", group, design, "basic").within(low=FLOOR)
    for group, design in product(GROUPS, study)
]
short = {interval: falls_short(interval) for interval in liu_yu.INTERVALS}
zeros_covered = []
rises = []
for method, design, interval in product(SIMPLER, study, liu_yu.INTERVALS):
    zeros_covered.append(pooled(method, "zero", design, interval).within(low=FLOOR))
    shares = sample(coverage.sel(interval=interval), method, "non-zero", design, PAPER_SNRS)
    name = f"{method}, {interval}, non-zeros, {design}: SNR 2 minus SNR 0.5"
    rises.append(claims.positive(name, shares.sel(snr=2) - shares.sel(snr=0.5)))

BOTH = "The lasso's and LassoOLS's"
chapter.claim(
    "LY7",
    statement="""Only the de-biased lasso's 95% intervals cover the large and the small
    coefficients. All three cover the zeros, and the other two improve with the SNR.""",
    rule=f"""By our own judgement, a group is covered if its mean coverage over the paper's two SNRs
    is above {FLOOR}, so that it misses at most half as often again as it should. Within three
    standard errors of that, the outcome is unclear. {claims.ORDERING}""",
    parts=[
        claims.Part("The de-biased lasso's intervals cover.", debiased_covers),
        claims.Part(f"{BOTH} basic intervals do not cover the non-zeros.", short["basic"]),
        claims.Part(f"{BOTH} percentile intervals do not either.", short["percentile"]),
        claims.Part(f"{BOTH} intervals, of both types, cover the zeros.", zeros_covered),
        claims.Part(f"{BOTH} coverage, of both types, improves with the SNR.", rises),
    ],
    data=liu_yu.provenance(recordings),
)


# %% Why intervals miss
def share_unselected(interval):
    """Of the simpler methods' misses of a non-zero coefficient, those with an estimate of zero."""
    misses = unselected = 0
    for run in study.values():
        shown = run.sel(estimator=SIMPLER, snr=PAPER_SNRS, errors="skewed", interval=interval)
        missed = ~shown["covered_by"] & (shown["beta"] != 0)
        misses += int(missed.sum())
        unselected += int((missed & (shown["coef"] == 0)).sum())
    return unselected / misses


unselected = {interval: share_unselected(interval) for interval in liu_yu.INTERVALS}
chapter.say(
    chapter.conclusion(
        "Most misses are of coefficients that the fit left out.",
        holds=[share > 0.75 for share in unselected.values()],
    ),
    f"The estimate is exactly zero in {unselected['basic']:.0%} of the basic intervals' misses,",
    f"and in {unselected['percentile']:.0%} of the percentile intervals'. Such a coefficient is",
    "zero in the bootstrap's world too, so an interval holds it only if some refits select it:",
    "with the right sign for a percentile interval, and with the wrong sign for a basic one.",
    "The theory (Chatterjee and Lahiri, 2011; Liu and Yu, 2013) excludes all this, by assuming",
    "that every non-zero coefficient is large. [Part III](ly-open.py#x-intervals) compares the two",
    "types on other designs, where the lasso's percentile interval can be much the worse.",
)

# %% [markdown]
"""
## Short intervals

Liu and Yu defend the short intervals. A narrow interval at zero says that an effect is negligible,
they argue, where the de-biased interval suggests a small effect and leaves it in doubt. The next
figure shows how short they are, and for which coefficients. Both types have the same length.
"""


# %% Draw lengths against the size of the coefficient
def by_size(run):
    """Intervals for the zeros (bin 0), and for each eighth of the non-zeros by size."""
    size = abs(run["beta"].to_numpy())
    zeros = np.flatnonzero(size == 0)
    non_zeros = np.argsort(size)[len(zeros) :]
    bins = {}
    for k, features in enumerate([zeros, *np.array_split(non_zeros, 8)]):
        means = run[["length", "null_interval"]].sel(feature=features).mean("feature")
        mean_length = tables.summarise_array(means["length"], "length")
        share = tables.summarise_array(means["null_interval"], "share of [0, 0]")
        bins[k, size[features].mean()] = mean_length.merge(share, on="estimator")
    return tables.joined(bins, ["bin", "mean size"])


binned = {design: by_size(run.sel(snr=2, errors="skewed")) for design, run in study.items()}
by_bin = tables.joined(binned, ["design"])
lengths = by_bin.pivot(index=["bin", "design"], columns="estimator", values="length")

figure, axes = figures.panels(2, 2, height=2.1, sharex="col")
for (top, bottom), design in zip(axes.T, binned, strict=True):
    figures.lines(top, binned[design], "mean size", "length", by="estimator")
    figures.lines(bottom, binned[design], "mean size", "share of [0, 0]", by="estimator")
    top.set_xscale("symlog", linthresh=0.002, linscale=0.4)
    top.set(title=design, ylim=(0, None), xlim=(-0.0005, None))
axes[0, 0].set_ylabel("Mean length")
axes[1, 0].set_ylabel("Share that are [0, 0]")
figures.finish(figure, "Size of the true coefficient")
chapter.figure(
    "ly-lengths",
    figure,
    caption=f"""The length of 95% intervals, and how often they are the single point zero, at SNR 2.
    The first point is the zero coefficients; the others are eighths of the non-zero ones. There are
    {count} replicates with skewed errors, and bars are two standard errors.""",
    alt="""De-biased intervals are long for every size of coefficient. For the zeros and the
    smallest coefficients the others are a fraction of that length, and LassoOLS's are often exactly
    zero.""",
    data=by_bin,
    holds=[
        lengths["De-biased"] > lengths["De-biased"].groupby("design").transform("max") / 3,
        *(lengths.loc[[0, 1], method] < lengths.loc[[0, 1], "De-biased"] / 3 for method in SIMPLER),
        by_bin.query("bin <= 1 and estimator == 'LassoOLS'")["share of [0, 0]"] > 0.1,
    ],
)

# %% Judge the lengths
shorter = []
degenerate = []
for (design, snr), group, method in product(PAPER_SETTINGS, ["small", "zero"], SIMPLER):
    where = f"{method}, {group}, {design}, SNR {snr}"
    debiased = sample(length, "De-biased", group, design, snr)
    simpler = sample(length, method, group, design, snr)
    shares = sample(null_share, method, group, design, snr)
    shorter.append(claims.positive(f"Length, De-biased minus {where}", debiased - simpler))
    degenerate.append(claims.positive(f"Share of [0, 0], {where}", shares))

chapter.claim(
    "LY13",
    statement="""For small and zero coefficients the lasso's and LassoOLS's intervals are short, and
    can be [0, 0], where the de-biased lasso's are long.""",
    rule=claims.ORDERING,
    parts=[
        claims.Part(
            "For small and zero coefficients, de-biased intervals are the longest.", shorter
        ),
        claims.Part(f"{BOTH} intervals for them can be [0, 0].", degenerate),
    ],
    data=liu_yu.provenance(recordings),
)

# %% What a short interval means
at_zero = {
    group: float(sample(null_share, "LassoOLS", group, "fMRI", snr=2).mean()) for group in GROUPS
}
chapter.say(
    chapter.conclusion(
        "The description is accurate, but the comfort needs a warning.",
        holds=[*(value.holds for value in shorter + degenerate), at_zero["large"] > 0.01],
    ),
    f"On the fMRI design at SNR 2, LassoOLS reports $[0, 0]$ for {at_zero['zero']:.0%} of the",
    f"zeros, and for {at_zero['small']:.0%} of the small coefficients and {at_zero['large']:.0%}",
    "of the large ones. A short interval shows that the method steadily leaves a feature out. It",
    "does not show that the effect is small.",
)

# %% [markdown]
"""
## The lasso against LassoOLS

Liu and Yu treat the two simpler bootstraps as alike, and cite an earlier study for their comparable
coverage and length. We compare them on the non-zero coefficients, in the paper's four settings.
"""

# %% Judge whether they are alike
alike = {interval: [] for interval in liu_yu.INTERVALS}
length_ratios = []
for design, snr in PAPER_SETTINGS:
    where = f"{design}, SNR {snr}"
    for interval, values in alike.items():
        lasso, refit = (
            sample(coverage.sel(interval=interval), m, "non-zero", design, snr) for m in SIMPLER
        )
        name = f"Coverage, LassoOLS minus Lasso, {interval}, {where}"
        values.append(claims.within(name, refit - lasso, -0.1, 0.1))
    lengths_of_both = np.column_stack([sample(length, m, "non-zero", design, snr) for m in SIMPLER])
    stack = metrics.leave_out(lambda kept: kept[:, 1].mean() / kept[:, 0].mean(), lengths_of_both)
    length_ratios.append(
        claims.estimated(f"Length, LassoOLS over Lasso, {where}", stack).within(2 / 3, 1.5)
    )

chapter.claim(
    "LY15",
    statement="""The bootstrapped lasso and LassoOLS have comparable coverage and length (quoted
    from an earlier study).""",
    rule="""By our own judgement, mean coverages of the non-zeros are comparable within 0.1, and
    mean lengths within a factor of 1.5. Within three standard errors of a limit, the outcome is
    unclear.""",
    parts=[
        claims.Part(f"{BOTH} basic intervals have comparable coverage.", alike["basic"]),
        claims.Part(f"{BOTH} percentile intervals have comparable coverage.", alike["percentile"]),
        claims.Part(f"{BOTH} intervals have comparable lengths.", length_ratios),
    ],
    data=liu_yu.provenance(recordings),
)

# %% How alike they are
leads = {}
for interval, values in alike.items():
    points = [100 * value.estimate for value in values]
    leads[interval] = f"${min(points):+.0f}$ to ${max(points):+.0f}$"
stretch = [value.estimate for value in length_ratios]
chapter.say(
    f"LassoOLS's intervals are {min(stretch):.1f} to {max(stretch):.1f} times as long as the",
    f"lasso's. Its coverage differs from the lasso's by {leads['basic']} percentage points with",
    f"basic intervals, and by {leads['percentile']} with percentile ones.",
)

# %% [markdown]
r"""
## Super-efficiency

With independent columns of mean square 1, least squares on the right model estimates a coefficient
with an MSE of about $\sigma^2/n$, whatever its value. An estimator that does better at some value
is *super-efficient* there. The lasso is, at zero, since it often returns exactly zero. That has a
price (Leeb and Pötscher, 2005): a coefficient of one or two standard errors is set to zero too, and
so are its resamples. Guarantees for these bootstraps therefore assume a *beta-min condition*, that
no non-zero coefficient is small. Liu and Yu say that the de-biased lasso avoids both.

We follow one coefficient as it grows from zero, with the noise held fixed. There are $n = 100$
rows, $p = 120$ independent Gaussian columns, three other signals of 1, and normal errors. Each
method has its default interval: basic for the lasso, and percentile for LassoOLS.
"""


# %% The experiment: one coefficient grows
def one_coefficient(rng, design, sizes, resamples):
    """The error and the interval of the first coefficient, at each size in standard errors."""
    n = len(design)
    rest = design.values[:, 1:4].sum(axis=1) + rng.standard_normal(n)
    methods = {
        "Lasso": (Lasso(), "residual"),
        "LassoOLS": (LassoOLS(), "residual"),
        "De-biased": (DebiasedLasso(method="nodewise"), "wild"),
    }
    rows = []
    for size, (method, (estimator, resampling)) in product(sizes, methods.items()):
        beta = size / np.sqrt(n)
        y = beta * design.values[:, 0] + rest
        result = bootstrap(
            estimator,
            design,
            y,
            resampling,
            resamples,
            adjust=False,
            random_state=rng,
            progress=False,
        )
        lower, upper = result.confidence_interval()[0]
        error = n * (result.coef[0] - beta) ** 2
        rows.append(
            {"size": size, "method": method, "coverage": lower <= beta <= upper, "MSE": error}
        )
    return rows


SIZES = [0, 0.5, 1, 2, 3, 5, 10]
X = designs.gaussian(np.random.default_rng(0), 100, 120)  # it does not change with the seed
fixed = Scenario(
    "Gaussian", Design((X - X.mean(axis=0)) / X.std(axis=0)), np.zeros(120), np.ones(100)
)
fixed = remember(liu_yu.with_scores, fixed)
growing_count = chapter.size(validity_replicates, quick=4)
growing_resamples = chapter.size(199, quick=39)
growing = simulate_table(
    one_coefficient,
    growing_count,
    seed,
    "One coefficient",
    design=fixed.design,
    sizes=SIZES,
    resamples=growing_resamples,
)

# %% Draw its error and its coverage
along = tables.summarise(growing, ["MSE", "coverage"], by=["method", "size"])
paired = growing.set_index(["method", "size", "replicate"]).astype(float).sort_index()
super_efficient = [
    claims.average(f"n × MSE / σ² at zero, {method}", paired.loc[method, 0]["MSE"]).within(high=1)
    for method in SIMPLER
]
needs_size = [
    claims.positive(
        f"Coverage at 10 standard errors less at 1, {method}",
        paired.loc[method, 10]["coverage"] - paired.loc[method, 1]["coverage"],
    )
    for method in SIMPLER
]


def as_at_zero(measure, words, margin):
    """The claims that the de-biased lasso's measure stays within a margin of its value at zero."""
    values = paired.loc["De-biased", measure]
    return [
        claims.within(
            f"De-biased: {words} at {size} less at zero",
            values.loc[size] - values.loc[0],
            -margin,
            margin,
        )
        for size in SIZES[1:]
    ]


even_error = as_at_zero("MSE", "n × MSE / σ²", 0.25)
even_coverage = as_at_zero("coverage", "coverage", 0.05)

figure, (left, right) = figures.panels(1, 2, height=2.6)
figures.lines(left, along, "size", "MSE", by="method")
figures.lines(right, along, "size", "coverage", by="method")
figures.guide(left, 1)
figures.guide(right, 0.95)
left.set(ylabel="MSE, in units of σ²/n", ylim=(0, None))
right.set(ylabel="Coverage of 95% intervals", ylim=(0, 1.03))
figures.finish(figure, "The coefficient, in standard errors σ/√n")
curves = along.pivot(index="size", columns="method")
chapter.figure(
    "ly-super-efficiency",
    figure,
    caption=f"""The MSE of one coefficient and the coverage of its 95% interval, as it grows from
    zero. Independent Gaussian columns, n = 100, p = 120, normal errors, {growing_count} replicates
    of {growing_resamples} resamples, bars of two standard errors.""",
    alt="""The de-biased lasso's curves are nearly flat. The other two have almost no error at zero
    and much more beyond it; their coverage drops sharply just above zero, and then
    recovers.""",
    data=along,
    holds=[
        np.ptp(curves["MSE", "De-biased"]) < 0.3,
        np.ptp(curves["coverage", "De-biased"]) < 0.05,
        curves["MSE"].loc[0, SIMPLER] < 0.25,
        curves["MSE"].loc[3, SIMPLER] > 2,
        curves["coverage"].loc[0.5, SIMPLER] < 0.7,
        [value.holds for value in needs_size],
    ],
)

# %% Judge the super-efficiency
chapter.claim(
    "LY16",
    statement="""The bootstrapped lasso and LassoOLS are super-efficient near zero, and need large
    signals to cover. The de-biased lasso is not, and does not.""",
    rule=f"""An estimator is super-efficient if its MSE at zero is below σ²/n. {claims.ORDERING} By
    our own judgement, the de-biased lasso treats all sizes alike if its MSE stays within a quarter
    of σ²/n, and its coverage within 0.05, of their values at zero.""",
    parts=[
        claims.Part("The lasso and LassoOLS are super-efficient at zero.", super_efficient),
        claims.Part(
            f"{BOTH} intervals cover a small signal less often than a large one.", needs_size
        ),
        claims.Part("The de-biased lasso is not super-efficient.", even_error),
        claims.Part(
            "The de-biased lasso's coverage does not depend on the signal's size.", even_coverage
        ),
    ],
)

# %% What the growing coefficient shows
error, covers = curves["MSE"], curves["coverage"]
chapter.say(
    f"At zero the lasso's MSE is {error.loc[0, 'Lasso']:.2f} times $\\sigma^2/n$, and at its worst",
    f"{error['Lasso'].max():.1f} times. The de-biased lasso's stays between",
    f"{error['De-biased'].min():.1f} and {error['De-biased'].max():.1f}. The lasso's coverage",
    f"falls to {covers['Lasso'].min():.0%}, and LassoOLS's to {covers['LassoOLS'].min():.0%}. At",
    f"ten standard errors they are back at {covers.loc[10, 'Lasso']:.0%} and",
    f"{covers.loc[10, 'LassoOLS']:.0%}. The de-biased lasso covers {covers['De-biased'].min():.0%}",
    f"to {covers['De-biased'].max():.0%} throughout.",
)

# %% [markdown]
"""
<a id="validity"></a>

## Does the inference hold in small samples?

The study has $n$ above 1500. Many readers will have about 100 rows, and there the tuning decides
whether the de-biased lasso is valid at all. We test the published method,
`DebiasedLasso(method="nodewise")`, with each of its three bootstraps, and then
[the library's default](real-designs.py#default-method), `DebiasedLasso()`. The designs are
Gaussian, which is the easy case: [real ones](real-designs.py) are harder. We take $n = 100$, with
the paper's skewed, heteroscedastic errors and three to five scattered signals of one noise standard
deviation, with random signs. Each setting has five draws of the design. Both methods were tuned by
simulations of this kind, on other draws of the designs and errors. The last setting is deliberately
hard: two pairs of adjacent signals of opposite sign, which nearly cancel.

The *familywise error* is the chance that any zero coefficient has an adjusted p-value of 0.05 or
less, and *power* is the share of signals that do.
"""


# %% The designs of the small samples
def small_scenarios(p, kind, rho, scattered, seed):
    """Five draws of a design and its truth. With no scattered signals, two pairs nearly cancel."""
    n = 100
    rng = np.random.default_rng([seed, n, p, scattered])
    drawn = []
    for _ in range(5):
        X = Design(designs.gaussian(rng, n, p, kind, rho))
        beta = np.zeros(p)
        if scattered:
            signs = rng.choice([-1, 1], scattered)
            beta[rng.choice(p, scattered, replace=False)] = signs
        else:
            beta[[100, 101, 300, 301]] = [1, -1, 1, -1]
        scenario = Scenario("", X, beta, designs.error_scales(rng, n))
        drawn.append(liu_yu.with_scores(scenario))
    return drawn


HARD = "Hard: p = 500, AR(1) 0.9, adjacent"
SMALL_DESIGNS = {  # p, the kind of correlation, its size, and the number of scattered signals
    "p = 60, AR(1) 0.8": (60, "ar1", 0.8, 5),
    "p = 120, equal 0.6": (120, "equal", 0.6, 3),
    "p = 150, AR(1) 0.9": (150, "ar1", 0.9, 3),
    "p = 250, AR(1) 0.3": (250, "ar1", 0.3, 5),
    "p = 400, equal 0.4": (400, "equal", 0.4, 4),
    "p = 500, AR(1) 0.9": (500, "ar1", 0.9, 4),
    HARD: (500, "ar1", 0.9, 0),
}
candidates = {
    design: remember(small_scenarios, *setting, seed) for design, setting in SMALL_DESIGNS.items()
}


# %% The experiment in small samples
def infer(rng, candidates, method, resampling, resamples):
    """Draw one of the designs and a response; then score the intervals and the tests."""
    scenario = candidates[rng.integers(len(candidates))]
    y = scenario.response(rng, snr=1)  # errors of mean variance 1
    estimator = DebiasedLasso(method=method)
    result = bootstrap(
        estimator, scenario.design, y, resampling, resamples, random_state=rng, progress=False
    )

    lower, upper = result.confidence_interval().T
    covered = (lower <= scenario.beta) & (scenario.beta <= upper)
    found = result.pvalues_adjusted <= 0.05
    signal = scenario.beta != 0
    return {
        "Covers signals": covered[signal].mean(),
        "Covers zeros": covered[~signal].mean(),
        "Familywise error": float(found[~signal].any()),
        "Power": found[signal].mean(),
    }


# Residual and paired resampling get fewer resamples, and paired fewer replicates, to save time.
many = chapter.size(999, quick=39)
fewer = chapter.size(199, quick=39)
SCHEMES = {
    "wild": {"method": "nodewise", "resampling": "wild", "resamples": many},
    "residual": {"method": "nodewise", "resampling": "residual", "resamples": fewer},
    "paired": {"method": "nodewise", "resampling": "paired", "resamples": fewer},
    "default": {"method": "auto", "resampling": "wild", "resamples": many},
}
validity_count = chapter.size(validity_replicates, quick=4)
counts = dict.fromkeys(SCHEMES, validity_count)
counts["paired"] = max(validity_count // 4, 2)

validity = {}
for design, scheme in product(SMALL_DESIGNS, SCHEMES):
    validity[scheme, design] = simulate_table(
        infer, counts[scheme], seed, design, candidates=candidates[design], **SCHEMES[scheme]
    )

# %% Tabulate each scheme
ORDINARY = [design for design in SMALL_DESIGNS if design != HARD]
MEAN = "**Mean of these six**"

percentages = {}
for scheme in SCHEMES:
    scores = {design: validity[scheme, design].set_index("replicate") for design in SMALL_DESIGNS}
    scores[MEAN] = sum(scores[design] for design in ORDINARY) / len(ORDINARY)
    rows = []
    for design in [*ORDINARY, MEAN, HARD]:
        percent = 100 * scores[design].mean()
        stderr = 100 * scores[design].sem()
        rows.append({"Design": design, **percent, **stderr.add_suffix(" s.e.")})
    percentages[scheme] = pd.DataFrame(rows).set_index("Design")

    if scheme == "default":
        subject = "library's default de-biased lasso"
    else:
        subject = f"published de-biased lasso with the {scheme} bootstrap"
    chapter.table(
        f"ly-validity-{scheme}",
        percentages[scheme].reset_index(),
        caption=f"""The {subject}, at n = 100, in percent. Intervals are nominally 95% and the
        familywise error 5%. Each row has {counts[scheme]} replicates of
        {SCHEMES[scheme]["resamples"]} resamples; standard errors are in brackets.""",
    )

# %% Judge the control of errors
single, familywise = [], []
for scheme in ("wild", "residual", "paired"):
    mean = percentages[scheme].loc[MEAN]
    false_rate = claims.Value(
        f"Type I error, %, {scheme}", 100 - mean["Covers zeros"], mean["Covers zeros s.e."]
    )
    any_false = claims.Value(
        f"Familywise error, %, {scheme}", mean["Familywise error"], mean["Familywise error s.e."]
    )
    single.append(false_rate.within(high=7.5))
    familywise.append(any_false.within(high=7.5))

chapter.claim(
    "LY18",
    statement="""The three bootstraps of the de-biased lasso control the type I and the familywise
    error (quoted from Dezeure et al.).""",
    rule="""By our own judgement, a 5% error is controlled if it is below 7.5% on average over the
    six ordinary Gaussian designs. Real designs are not scored here; X12 has them.""",
    parts=[
        claims.Part(
            "On Gaussian designs, the de-biased bootstraps control the type I error.", single
        ),
        claims.Part(
            "On Gaussian designs, the de-biased bootstraps control the familywise error.",
            familywise,
        ),
    ],
)

# %% The published method in the ordinary settings
wild = percentages["wild"].loc[MEAN]
weakest = percentages["wild"].loc[ORDINARY, "Covers signals"].min()
chapter.say(
    f"With the wild bootstrap, the published intervals cover {wild['Covers signals']:.1f}% of the",
    f"signals and {wild['Covers zeros']:.1f}% of the zeros. The familywise error is",
    f"{wild['Familywise error']:.1f}% and the power {wild['Power']:.0f}%. The weakest ordinary",
    f"setting covers {weakest:.1f}% of its signals.",
    chapter.conclusion(
        "So even on a Gaussian design, a nominal 95% interval for a real effect can be nearer to",
        "90%.",
        holds=weakest < 92.5,
    ),
)

# %% The published method in the hard case
wild_hard = percentages["wild"].loc[HARD]
chapter.say(
    f"In the hard case coverage of the signals is {wild_hard['Covers signals']:.0f}%.",
    chapter.conclusion(
        "None of the three resampling schemes mends it.",
        holds=[
            percentages[s].loc[HARD, "Covers signals"] < 90 for s in ("wild", "residual", "paired")
        ],
    ),
    f"The wild bootstrap's familywise error there is {wild_hard['Familywise error']:.0f}%.",
    "We have not isolated the cause. But if the lasso misses both members of a cancelling pair,",
    "the last term of the [de-biasing identity](ly-designs.py#equation-debiasing) is large, and a",
    "bootstrap built around that lasso cannot see what it missed.",
)

# %% The default
default = percentages["default"].loc[MEAN]
default_hard = percentages["default"].loc[HARD]
chapter.say(
    f"The default covers {default['Covers signals']:.1f}% of the signals in the six ordinary",
    f"settings, and {default_hard['Covers signals']:.0f}% in the hard one. Its familywise error is",
    f"{default['Familywise error']:.1f}% and {default_hard['Familywise error']:.1f}%. Its power in",
    f"the ordinary settings is {default['Power']:.0f}%, against the published method's",
    f"{wild['Power']:.0f}%. In the hard one it is {default_hard['Power']:.1f}%, against",
    f"{wild_hard['Power']:.0f}%.",
    chapter.conclusion(
        "There the default is safe because it finds almost nothing.",
        holds=[default_hard["Power"] < 2, default_hard["Familywise error"] < 5],
    ),
)

# %% [markdown]
r"""
Our paired scheme differs in one detail from the xyz-paired bootstrap of Dezeure et al. (2017), as
we understand it. That scheme projects the residual vector $e$ out of $X$ and $Z$, so that the
fitted coefficients are exactly true among the resampled rows. The lasso's residual is correlated
with its $s$ selected columns, though, and projecting it out shifts each resampled statistic by
about $-s\,(\alpha/\sigma)^2$ times the observed one, which moves the interval away from zero. We
project out the residual of least squares on the selected columns, which leaves those columns
unchanged.
"""


# %% The answer
def span(method, interval="basic"):
    """The range of a method's coverage of the non-zeros, over the paper's settings."""
    shares = sample(
        mean_coverage.sel(interval=interval), method, "non-zero", list(study), PAPER_SNRS
    )
    return f"{float(shares.min()):.0%} to {float(shares.max()):.0%}"


chapter.answer(
    chapter.conclusion(
        "Only the de-biased lasso's, as Liu and Yu (2017) report.",
        holds=[
            *(value.estimate > FLOOR for value in debiased_covers),
            *(value.holds for value in short["basic"] + short["percentile"]),
        ],
    ),
    f"Over the paper's settings they cover {span('De-biased')} of the non-zero coefficients. How",
    "far the others fall short depends on the type of interval, which the paper does not state.",
    f"The lasso's basic intervals cover {span('Lasso')}, and its percentile ones",
    f"{span('Lasso', 'percentile')}. For LassoOLS the figures are {span('LassoOLS')} and",
    f"{span('LassoOLS', 'percentile')}. We also check, in small samples, both the published",
    "de-biased lasso and the library's default.",
)
chapter.references()
