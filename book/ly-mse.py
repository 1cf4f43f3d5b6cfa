# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
r"""
# Mean squared error

**What does de-biasing cost when the aim is to estimate the coefficients?**

## Bias, variance and their sum

For each coefficient we take the mean $\bar\beta_j$ and the variance of its estimates over $R$
responses, one for each replicate. Then the mean squared error is

$$
\mathrm{MSE}_j = (\bar\beta_j - \beta_j^*)^2 + \mathrm{variance}_j .
$$

The first term is not quite the squared bias. Its expectation also holds $1/R$ of the variance,
which matters for an estimator whose variance is a hundred times its squared bias. We call it the
*raw* squared bias, and judge the paper's claims by it, since the paper does not mention
removing that share. The *corrected* squared bias removes it.

From the [de-biasing identity](ly-designs.py#equation-debiasing) one can guess the outcome. The
de-biased lasso pays a variance of at least $\sigma^2/n$ for each of the $p$ columns. The lasso pays
only for those that it selects.

Several chapters share the experiment below. Its replicate can be edited, and an edit reruns the
study.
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

from lassobook import DebiasedLasso, Design, Lasso, LassoOLS, bootstrap
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import (
    Scenario,
    designs,
    liu_yu,
    remember,
    simulate,
    simulate_table,
    tables,
)
from lassobook.simulation.liu_yu import assess

chapter = Chapter("ly-mse", globals())
chapter.require("replicates", replicates >= 3, "at least 3, for the standard error of a variance")
chapter.require("resamples", resamples >= 2, "at least 2")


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


# %% Split the error into its parts
def decompose(deviations):
    """Each coefficient's squared bias, variance and MSE, from its estimates minus the truth."""
    squared_bias = deviations.mean("replicate", skipna=False) ** 2
    variance = deviations.var("replicate", skipna=False)
    parts = {
        "bias²": squared_bias,
        "variance": variance,
        "MSE": squared_bias + variance,
        "corrected bias²": squared_bias - variance / (deviations.sizes["replicate"] - 1),
    }
    return xr.Dataset(parts).to_dataarray("part")


def add_up(deviations):
    """Each part, summed over all the coefficients, over the non-zeros and over the zeros."""
    parts = decompose(deviations)
    sums = {
        "all": parts.sum("feature"),
        "non-zeros": parts.sel(feature=parts["beta"] != 0).sum("feature"),
        "zeros": parts.sel(feature=parts["beta"] == 0).sum("feature"),
    }
    return xr.Dataset(sums).to_dataarray("coefficients")


deviations = {design: run["coef"] - run["beta"] for design, run in study.items()}

# The totals, with what the jackknife needs for their standard errors.
stacks = {design: tables.leave_replicates_out(add_up, deviations[design]) for design in study}
risk = xr.Dataset(stacks).to_dataarray("design")

# %% Draw each coefficient
PAPER_SNRS = [0.5, 2]
PAPER_PARTS = ["bias²", "variance", "MSE"]
CUT = 1e-8


def against_lasso_ols(design, method):
    """Each coefficient's parts under two methods, over the largest squared coefficient."""
    skewed = deviations[design].sel(snr=PAPER_SNRS, errors="skewed")
    scaled = decompose(skewed).sel(part=PAPER_PARTS) / (skewed["beta"] ** 2).max()
    both = scaled.to_dataset("estimator")[["LassoOLS", method]]
    table = both.to_dataframe(["snr", "part", "feature"])
    return table[["beta", "LassoOLS", method]].reset_index()


def compare(id, design, method, original):
    """Publish a method's errors against those of LassoOLS."""
    name = {"Lasso": "lasso", "De-biased": "de-biased lasso"}[method]
    table = against_lasso_ols(design, method)
    drawn = table.copy()
    drawn[["LassoOLS", method]] = table[["LassoOLS", method]].clip(lower=CUT)

    figure, axes = figures.panels(2, 3, height=2.3, sharex=True)
    panels = drawn.groupby(["snr", "part"], sort=False)
    for ax, ((snr, part), rows) in zip(axes.flat, panels, strict=True):
        for label, chosen, colour in (
            ("Zero coefficients", rows["beta"] == 0, figures.SKY),
            ("Non-zero coefficients", rows["beta"] != 0, figures.BLACK),
        ):
            figures.points(ax, rows[chosen], "LassoOLS", method, label=label, color=colour)
        ax.set(xscale="log", yscale="log", title=f"SNR {snr:g}: {part}", xticks=[CUT, 1e-4, 1])
        low, high = ax.get_ylim()
        ax.set_ylim(min(low, high / 100), high)  # each panel has its own, of two decades or more
        ax.plot([CUT, 1], [CUT, 1], color="0.4", linewidth=0.8)
    figures.finish(figure, "LassoOLS", name.capitalize())
    chapter.figure(
        id,
        figure,
        caption=f"""The {name} against LassoOLS on the {liu_yu.described(design, recordings)}, a
        point for each coefficient. Raw squared bias, variance and MSE over {count} replicates with
        skewed errors are divided by the largest squared coefficient, and cut at $10^{{-8}}$. Points
        below or right of the line of equality favour the {name}; each panel has its own vertical
        scale. Monte Carlo errors of the totals are in Figure ly-totals.""",
        alt=f"""Six log-log scatter plots of squared bias, variance and MSE, the {name} against
        LassoOLS.""",
        original=original,
        data=table,
    )


compare("ly-fig1", "fMRI", "De-biased", original="Liu and Yu, Fig. 1")
compare("ly-fig2", "Housing", "De-biased", original="Liu and Yu, Fig. 2")

# %% What the points show
each = {
    design: decompose(errors.sel(snr=PAPER_SNRS, errors="skewed")).to_dataset("part")
    for design, errors in deviations.items()
}


def on_zeros_over_non_zeros(values):
    """The mean over the zero coefficients, divided by the mean over the others."""
    is_zero = values["beta"] == 0
    return values.sel(feature=is_zero).mean("feature") / values.sel(feature=~is_zero).mean(
        "feature"
    )


error_ratios = [on_zeros_over_non_zeros(e["MSE"].sel(estimator="LassoOLS")) for e in each.values()]
variance_ratios = [
    on_zeros_over_non_zeros(e["variance"].sel(estimator="De-biased")) for e in each.values()
]
chapter.say(
    chapter.conclusion(
        "The zero coefficients make the difference. LassoOLS seldom selects them, so their error",
        "is small. The de-biased lasso gives each about as much variance as a non-zero one, or",
        "more, and they are the great majority.",
        holds=[ratio < 0.2 for ratio in error_ratios] + [ratio > 0.7 for ratio in variance_ratios],
    )
)

# %% Draw the lasso against LassoOLS
compare("ly-figs3", "fMRI", "Lasso", original="Liu and Yu, Fig. S3")
compare("ly-figs4", "Housing", "Lasso", original="Liu and Yu, Fig. S4")

# %% What the refit does to each variance
more_variable = xr.concat(
    [
        (e["variance"].sel(estimator="LassoOLS") > e["variance"].sel(estimator="Lasso")).mean(
            "feature"
        )
        for e in each.values()
    ],
    "design",
)
chapter.say(
    chapter.conclusion(
        "Against the plain lasso, the points lie on both sides of the line.",
        holds=(more_variable > 0.1) & (more_variable < 0.9),
    ),
    "LassoOLS does not shrink what it selects, but its cross-validation may select less. Over",
    f"these four settings it has the larger variance for {float(more_variable.min()):.0%} to",
    f"{float(more_variable.max()):.0%} of the coefficients.",
)

# %% Draw the totals
TITLES = {
    "bias²": "raw bias²",
    "corrected bias²": "corrected bias²",
    "variance": "variance",
    "MSE": "MSE",
}
totals = tables.summarise_stack(risk.sel(coefficients="all", part=list(TITLES)), "total")
styles = figures.method_styles(totals["estimator"].unique())

figure, axes = figures.panels(2, 4, height=2.1, sharex=True, sharey="row")
panels = totals.groupby(["design", "part"], sort=False)
for ax, ((design, part), rows) in zip(axes.flat, panels, strict=True):
    for method, curves in rows.groupby("estimator", sort=False):
        skewed = curves.query("errors == 'skewed'")
        gaussian = curves.query("errors == 'Gaussian'")
        dotted = styles[method] | {"label": "", "linestyle": ":"}
        figures.lines(ax, skewed, "snr", "total", **styles[method])
        figures.lines(ax, gaussian, "snr", "total", **dotted)
    ax.set(xscale="log", yscale="log", title=f"{design}:\n{TITLES[part]}")
    figures.ticks(ax, liu_yu.SNRS)
figures.finish(figure, "Signal-to-noise ratio", "Sum over all coefficients")
small_bars = chapter.conclusion(
    "They are mostly smaller than the markers.",
    holds=(totals["total s.e."] / totals["total"]).median() < 0.05,
)
by_method = risk.sel(coefficients="all", part=["variance", "MSE"]).isel(left_out=0)
by_method = by_method.to_dataset("estimator")
chapter.figure(
    "ly-totals",
    figure,
    caption=f"""Total squared bias, variance and MSE over the whole grid. Solid lines have skewed,
    heteroscedastic errors and dotted lines Gaussian ones. There are {count} replicates, and bars
    are two standard errors. {small_bars}""",
    alt="""Eight panels. The de-biased lasso has by far the largest variance and MSE at every
    signal-to-noise ratio.""",
    data=totals,
    holds=[by_method["De-biased"] > 3 * by_method[method] for method in ("Lasso", "LassoOLS")],
)

# %% [markdown]
"""
## Against the paper's numbers

The paper summarises its totals as ranges of percentages. We take ours over the four settings that
it shows: two designs at SNR 0.5 and 2. On other designs than the authors', the ends of a
range have no reason to agree. So we score its direction, in every setting, and only compare its
ends.
"""

# %% Tabulate the ranges
PAPER_SETTINGS = list(product(study, PAPER_SNRS))
printed = claims.published("liu_yu")["percent_below"]


def total(part, method, design, snr, coefficients="all"):
    """The jackknife stack of one total, with skewed errors."""
    stack = risk.sel(part=part, design=design, snr=snr, errors="skewed", coefficients=coefficients)
    return stack.sel(estimator=method)


def percent_below(part, comparison, design, snr):
    """How far one method's total is below another's. A comparison is "Lasso below LassoOLS"."""
    first, second = comparison.split(" below ")
    ratio = total(part, first, design, snr) / total(part, second, design, snr)
    return claims.estimated(f"{comparison}, %, {design}, SNR {snr}", 100 * (1 - ratio))


rows = []
for part in [*PAPER_PARTS, "corrected bias²"]:
    for comparison, (low, high) in printed[part.removeprefix("corrected ")].items():
        row = {
            "Quantity": f"{part}: {comparison}",
            "Printed": f"{low}–{high}" if part in printed else "",
        }
        for design, snr in PAPER_SETTINGS:
            percent = percent_below(part, comparison, design, snr)
            row[f"{design}, SNR {snr}"] = percent.estimate
            row[f"{design}, SNR {snr} s.e."] = percent.stderr
        rows.append(row)

chapter.table(
    "ly-ranges",
    pd.DataFrame(rows),
    caption=f"""By what percentage one method's total is below another's. A negative entry means
    that it is above. There are {count} replicates with skewed errors, and standard errors are in
    brackets. LY3b measures the bias on the housing design again, with ten times as many.""",
    digits=2,
)


# %% Judge the variance and the MSE
def ends(part, comparison, printed_range):
    """Our smallest and largest percentages, beside the ends of a printed range."""
    ours = [percent_below(part, comparison, design, snr) for design, snr in PAPER_SETTINGS]
    ours.sort(key=lambda percent: percent.estimate)
    return [
        claims.Value(f"{comparison}, %, {end} end", percent.estimate, percent.stderr, printed_end)
        for end, percent, printed_end in zip(
            ["low", "high"], [ours[0], ours[-1]], printed_range, strict=True
        )
    ]


def direction(part, comparison, designs=liu_yu.DESIGNS):
    """The claims that one method's total is below another's, at each of the paper's SNRs."""
    settings = product(designs, PAPER_SNRS)
    return [percent_below(part, comparison, *setting).positive() for setting in settings]


def lasso_is_lowest(part):
    """The parts of a claim that the lasso's total is below the others', by printed percentages."""
    ranges = [end for pair in printed[part].items() for end in ends(part, *pair)]
    subject = f"The lasso's total {part} is below"
    return [
        claims.Part(f"{subject} LassoOLS's.", direction(part, "Lasso below LassoOLS")),
        claims.Part(f"{subject} the de-biased lasso's.", direction(part, "Lasso below De-biased")),
        claims.Part(f"The printed ranges for the {part}, beside ours.", ranges),
    ]


provenance = liu_yu.provenance(recordings)
range_rule = f"{claims.ORDERING} The ranges are compared, and not scored."
chapter.claim(
    "LY5",
    statement="""The lasso's total variance is below LassoOLS's and the de-biased lasso's. (The
    paper's margins are 35–72% and 81–99%.)""",
    rule=range_rule,
    parts=lasso_is_lowest("variance"),
    data=provenance,
)
chapter.claim(
    "LY6",
    statement="""The lasso's total MSE is below LassoOLS's and the de-biased lasso's. (The
    paper's margins are 11–30% and 86–99%.)""",
    rule=range_rule,
    parts=lasso_is_lowest("MSE"),
    data=provenance,
)

# %% [markdown]
"""
## The claims about bias
"""


# %% Judge the bias on the fMRI design
def excess(part, design, coefficients, *, of, over):
    """The claims that one method's total is above another's, at each of the paper's SNRs."""
    values = []
    for snr in PAPER_SNRS:
        larger = total(part, of, design, snr, coefficients)
        smaller = total(part, over, design, snr, coefficients)
        name = f"{part}, {coefficients}, SNR {snr}: {of} minus {over}"
        values.append(claims.estimated(name, larger - smaller).positive())
    return values


def raw_and_corrected(coefficients, **methods):
    """On the fMRI design: the raw squared bias, which is judged, and the corrected one."""
    corrected = excess("corrected bias²", "fMRI", coefficients, **methods)
    return excess("bias²", "fMRI", coefficients, **methods) + [v.reported() for v in corrected]


chapter.claim(
    "LY2",
    statement="""On the fMRI design, de-biasing lowers the bias of non-zero coefficients and raises
    that of zeros, against LassoOLS.""",
    rule=claims.ORDERING,
    parts=[
        claims.Part(
            "On the fMRI design, the de-biased lasso has less bias than LassoOLS for non-zeros.",
            raw_and_corrected("non-zeros", of="LassoOLS", over="De-biased"),
        ),
        claims.Part(
            "On the fMRI design, the de-biased lasso has more bias than LassoOLS for zeros.",
            raw_and_corrected("zeros", of="De-biased", over="LassoOLS"),
        ),
    ],
    data=provenance,
)

# %% How much of the raw bias is variance
fmri_debiased = {"design": "fMRI", "snr": 0.5, "method": "De-biased"}
corrected_total = total("corrected bias²", **fmri_debiased)[0]
from_variance = float(1 - corrected_total / total("bias²", **fmri_debiased)[0])
on_zeros = total("corrected bias²", **fmri_debiased, coefficients="zeros")[0] / corrected_total
chapter.say(
    f"At SNR 0.5, {from_variance:.0%} of the de-biased lasso's raw squared bias on this design is",
    f"its variance showing through. The zero coefficients carry {float(on_zeros):.0%} of the rest.",
)

# %% Judge the bias on the housing design
housing_gaps = {"non-zeros": [], "zeros": []}
for (coefficients, gaps), other in product(housing_gaps.items(), ["Lasso", "LassoOLS"]):
    gaps += excess("bias²", "Housing", coefficients, of="De-biased", over=other)

chapter.claim(
    "LY4",
    statement="""On the housing design, the de-biased lasso has more bias than the lasso and
    LassoOLS, even on non-zero coefficients.""",
    rule=f"{claims.ORDERING} The non-zeros are judged, and the zeros reported.",
    values=housing_gaps["non-zeros"] + [gap.reported() for gap in housing_gaps["zeros"]],
    data=provenance,
)

# %% What the housing design shows
chapter.say(
    chapter.conclusion(
        "On our housing design the de-biased lasso is the most biased method for the zeros, and",
        "the *least* biased for the non-zero coefficients.",
        holds=[gap.holds for gap in housing_gaps["zeros"]]
        + [gap.fails for gap in housing_gaps["non-zeros"]],
    ),
    "[Part III](ly-open.py) tests two explanations of the difference from the paper: non-Gaussian",
    "predictors, and a larger nodewise penalty.",
)

# %% [markdown]
"""
## Total bias

On the housing design the three totals of squared bias are close, and the study has too few
replicates to order them. Estimates are cheap without a bootstrap, so we draw ten times as many
responses. From those we find the raw squared bias that a study of the usual size would expect.
"""


# %% The experiment: more estimates on the housing design
def estimates(rng, scenario, snr):
    """Draw a response, and fit each method to it."""
    y = scenario.response(rng, snr)
    methods = {
        "Lasso": Lasso(),
        "LassoOLS": LassoOLS(),
        "De-biased": DebiasedLasso(method="nodewise"),
    }
    return [
        {"estimator": method, "coef": estimator.fit(scenario.design, y).coef_}
        for method, estimator in methods.items()
    ]


def expected_raw_bias(deviations):
    """The total corrected squared bias, plus the share of the variance that the study adds."""
    parts = decompose(deviations).sum("feature")
    return parts.sel(part="corrected bias²") + parts.sel(part="variance") / count


housing = scenarios["Housing"]
expected = {}
for snr in PAPER_SNRS:
    stream = liu_yu.label("Housing", snr)
    fits = simulate(estimates, 10 * count, seed, stream, scenario=housing, snr=snr)
    run = liu_yu.labelled(fits, housing)
    expected[snr] = tables.leave_replicates_out(expected_raw_bias, run["coef"] - run["beta"])

# %% What the printed ranges imply
below_debiased = printed["bias²"]["LassoOLS below De-biased"]
below_lasso = printed["bias²"]["LassoOLS below Lasso"]
least_ratio = (100 - max(below_debiased)) / (100 - min(below_lasso))
chapter.say(
    f"As printed, the paper's two ranges for squared bias put the lasso's at {least_ratio:.1f}",
    "times the de-biased lasso's or more. Yet the same paragraph says that on the housing data the",
    "de-biased lasso is the more biased. The ranges may describe the fMRI data alone, or they may",
    "have been swapped, so we compare both readings. Their directions are the same.",
)

# %% Judge the total bias
on_fmri = []
on_housing = []
for other in ("De-biased", "Lasso"):
    on_fmri += direction("bias²", f"LassoOLS below {other}", ["fMRI"])
    for snr, stack in expected.items():
        percent = 100 * (1 - stack.sel(estimator="LassoOLS") / stack.sel(estimator=other))
        name = f"LassoOLS below {other}, %, Housing, SNR {snr}"
        on_housing.append(claims.estimated(name, percent).positive())


def reading(against_debiased, against_lasso):
    """The ends of our two ranges, beside one reading of the printed ones."""
    return [
        *ends("bias²", "LassoOLS below De-biased", against_debiased),
        *ends("bias²", "LassoOLS below Lasso", against_lasso),
    ]


chapter.claim(
    "LY3",
    statement="""LassoOLS's total squared bias is below the de-biased lasso's and the lasso's. (The
    paper's margins are 4–16% and 84–98%.)""",
    rule=f"""{range_rule} The order on the housing design rests on {10 * count:,} responses,
    and the ranges on {count}.""",
    parts=[
        claims.Part("On the fMRI design, LassoOLS has the least total bias.", on_fmri),
        claims.Part("On the housing design, LassoOLS has the least total bias.", on_housing),
        claims.Part("The ranges for bias as printed.", reading(below_debiased, below_lasso)),
        claims.Part("The ranges for bias, swapped.", reading(below_lasso, below_debiased)),
    ],
    data=provenance,
)


# %% Which reading fits
def span(percents):
    """A range of percentages, with the word for its direction."""
    low = min(percent.estimate for percent in percents)
    high = max(percent.estimate for percent in percents)
    if low >= 0:
        return f"{low:.0f}% to {high:.0f}% below"
    if high <= 0:
        return f"{-high:.0f}% to {-low:.0f}% above"
    return f"from {-low:.0f}% above to {high:.0f}% below"


def is_near(percents, printed_range):
    """Whether each percentage is within five points of a range."""
    low, high = printed_range
    return [low - 5 < percent.estimate < high + 5 for percent in percents]


against_debiased, against_lasso = on_fmri[:2], on_fmri[2:]
chapter.say(
    f"On the fMRI design LassoOLS's squared bias is {span(against_debiased)} the de-biased",
    f"lasso's, and {span(against_lasso)} the lasso's.",
    chapter.conclusion(
        "Each is close to the range printed for the other, so the swapped reading fits better.",
        holds=is_near(against_debiased, below_lasso) + is_near(against_lasso, below_debiased),
    ),
    f"On the housing design it is {span(on_housing[:2])} the de-biased lasso's, and",
    f"{span(on_housing[2:])} the lasso's.",
    chapter.conclusion(
        "That fits neither reading.",
        holds=[not all(is_near(on_housing[:2], r)) for r in (below_lasso, below_debiased)],
    ),
)

# %% Why refitting removes so little
refits = study["fMRI"]["coef"].sel(snr=2, errors="skewed", estimator="LassoOLS")
selected = (refits != 0).mean("replicate")
bias = each["fMRI"]["bias²"].sel(snr=2, estimator="LassoOLS")
often_missed = float(bias.where((bias["beta"] != 0) & (selected < 0.5)).sum() / bias.sum())
chapter.say(
    "A refit undoes the shrinkage of a selected column, but a signal that is left out stays at",
    f"zero. On the fMRI design at SNR 2, {often_missed:.0%} of LassoOLS's squared bias comes from",
    "signals that it selects for fewer than half of the responses.",
)

# %% [markdown]
"""
## One coefficient at a time

The paper's conclusion goes further than the totals: the de-biased lasso is said to disappoint even
for a single coefficient. We compare it with LassoOLS on the 20 largest coefficients, the other
non-zero ones and the zeros.
"""

# %% Judge the single coefficients
worse = {"large": [], "small": [], "zero": []}
share_worse = {}
for design, snr in PAPER_SETTINGS:
    squared = deviations[design].sel(snr=snr, errors="skewed") ** 2
    excess = squared.sel(estimator="De-biased") - squared.sel(estimator="LassoOLS")
    for group, values in worse.items():
        of_group = excess.sel(feature=excess["group"] == group)
        name = f"Total MSE, De-biased minus LassoOLS, {group}, {design}, SNR {snr}"
        values.append(claims.positive(name, of_group.sum("feature")))
        share_worse[group, design, snr] = float((of_group.mean("replicate") > 0).mean())

chapter.claim(
    "LY17",
    statement="The de-biased lasso has a larger MSE than LassoOLS for single coefficients too.",
    rule=claims.ORDERING,
    parts=[
        claims.Part(
            "For the large coefficients, the de-biased lasso has the larger MSE.", worse["large"]
        ),
        claims.Part(
            "For the small and the zero coefficients, the de-biased lasso has the larger MSE.",
            worse["small"] + worse["zero"],
        ),
    ],
    data=liu_yu.provenance(recordings),
)

# %% What the single coefficients show
least_share = pd.Series(share_worse).groupby(level=0).min()
chapter.say(
    "In each of the paper's four settings, the de-biased lasso has the larger MSE for at least",
    f"{least_share['large']:.0%} of the large coefficients, {least_share['small']:.0%} of the",
    f"small ones and {least_share['zero']:.0%} of the zeros.",
)

# %% [markdown]
r"""
## How the error grows

Liu and Yu quote two rates from Dezeure et al. (2017). With $s$ signals, the total squared error is
of order

$$
\frac{\sigma^2 p}{n} \quad \text{for the de-biased lasso, and} \quad
\frac{\sigma^2 s \log p}{n} \quad \text{for the lasso.}
$$

The stand-in designs have one size each, so here the columns are independent and Gaussian, with
normal errors and signals of 2. From $n = 400$, $p = 400$, $s = 4$ and $\sigma = 1$, we change one
number at a time, over a factor of eight.
"""


# %% The experiment: one number at a time
def squared_errors(rng, design, s, sigma):
    """The total squared error of both estimators, on one response."""
    beta = np.where(np.arange(design.shape[1]) < s, 2.0, 0.0)
    y = design.values @ beta + sigma * rng.standard_normal(len(design))
    estimators = {"Lasso": Lasso(), "De-biased": DebiasedLasso(method="nodewise")}
    errors = [
        np.sum((estimator.fit(design, y).coef_ - beta) ** 2) for estimator in estimators.values()
    ]
    return {"estimator": list(estimators), "error": errors}


def gaussian_design(n, p):
    """It comes with its nodewise regressions, and does not change with the seed."""
    X = designs.gaussian(np.random.default_rng([n, p]), n, p)
    return liu_yu.with_scores(Scenario("Gaussian", Design(X), np.zeros(p), np.ones(n))).design


BASE = {"n": 400, "p": 400, "s": 4, "σ": 1}
SWEEPS = {
    "n": [100, 200, 400, 800],
    "p": [100, 200, 400, 800],
    "s": [2, 4, 8, 16],
    "σ": [0.25, 0.5, 1, 2],
}
sweeps = {}
for varied, values in SWEEPS.items():
    for value in values:
        n, p, s, sigma = (BASE | {varied: value}).values()
        design = remember(gaussian_design, n, p)
        label = f"Rates, {n}, {p}, {s}, {sigma}"
        run = simulate_table(squared_errors, count, seed, label, design=design, s=s, sigma=sigma)
        run["rate"] = sigma**2 / n * np.where(run["estimator"] == "Lasso", s * np.log(p), p)
        sweeps[varied, value] = run.assign(ratio=run["error"] / run["rate"])
growth = tables.joined(sweeps, ["varied", "value"])

# %% Draw the errors beside their rates
rates = tables.summarise(growth, ["error", "ratio"], by=["varied", "estimator", "value", "rate"])
figure, axes = figures.panels(1, 4, sharey=True)
for ax, (varied, rows) in zip(axes, rates.groupby("varied", sort=False), strict=True):
    figures.lines(ax, rows, "value", "error", by="estimator", linestyle="")
    for estimator, own in rows.groupby("estimator", sort=False):
        colour, _ = figures.METHODS[estimator]
        ax.plot(own["value"], own["rate"], ":", color=colour, label=f"{estimator}: the rate")
    ax.set(xscale="log", yscale="log", xlabel=varied)
    figures.ticks(ax, SWEEPS[varied])
figures.finish(figure, y="Total squared error")
chapter.figure(
    "ly-rates",
    figure,
    caption=f"""Total squared error as one of n, p, s and σ changes from 400, 400, 4 and 1, on
    independent Gaussian columns. Dotted lines are the rates σ²p/n and σ²s·log(p)/n, with a constant
    of 1. Each point has {count} replicates on one design, with a bar of two standard errors.""",
    alt="""Each estimator's points run beside its dotted line, and never reach three times its
    height.""",
    data=rates,
    holds=rates["ratio"].between(0.7, 3),
)

# %% Judge the rates
drifts = {"De-biased": [], "Lasso": []}
for (varied, estimator), rows in rates.groupby(["varied", "estimator"], sort=False):
    first, last = rows.iloc[0], rows.iloc[-1]
    factor = last["ratio"] / first["ratio"]
    relative_error = np.hypot(
        first["ratio s.e."] / first["ratio"], last["ratio s.e."] / last["ratio"]
    )
    name = f"{estimator}: the factor by which error over rate changes, as {varied} grows eightfold"
    drifts[estimator].append(claims.Value(name, factor, factor * relative_error).within(0.5, 2))

chapter.claim(
    "LY14",
    statement="""The squared error grows as σ²p/n for the de-biased lasso, and as σ²s·log(p)/n for
    the lasso (quoted from Dezeure et al.).""",
    rule="""By our own judgement a rate holds if the error's ratio to it changes by less than a
    factor of two, as each of n, p, s and σ grows eightfold. Within three standard errors of that
    limit, the outcome is unclear.""",
    parts=[
        claims.Part("The de-biased lasso's squared error grows as σ²p/n.", drifts["De-biased"]),
        claims.Part("The lasso's squared error grows as σ²s·log(p)/n.", drifts["Lasso"]),
    ],
)

# %% What the rates show
ratios = rates.groupby("estimator")["ratio"].agg(["min", "max"])
by_width = rates.query("varied == 'p'").groupby("estimator")["error"].agg(["first", "last"])
widening = by_width["last"] / by_width["first"]
chapter.say(
    f"The de-biased lasso's error is {ratios.loc['De-biased', 'min']:.1f} to",
    f"{ratios.loc['De-biased', 'max']:.1f} times its rate, and the lasso's",
    f"{ratios.loc['Lasso', 'min']:.1f} to {ratios.loc['Lasso', 'max']:.1f} times its own. Eight",
    f"times the columns multiply the first by {widening['De-biased']:.1f}, and the second by",
    f"{widening['Lasso']:.1f}. Over that range",
    rf"$\log p$ grows by a factor of {np.log(800) / np.log(100):.2f}, so our rule could not tell",
    r"it from a constant.",
)

# %% The answer
mse_against_debiased = direction("MSE", "Lasso below De-biased")
mse_against_lasso_ols = direction("MSE", "Lasso below LassoOLS")
chapter.answer(
    chapter.conclusion(
        "Most of the accuracy.",
        holds=[value.within(low=80).holds for value in mse_against_debiased],
    ),
    f"At SNR 0.5 and 2, the lasso's total mean squared error (MSE) is {span(mse_against_debiased)}",
    f"the de-biased lasso's, and {span(mse_against_lasso_ols)} that of LassoOLS.",
    chapter.conclusion(
        "This is the central finding of Liu and Yu (2017), and it holds on both of our designs.",
        "Their statements about *bias* carry over to the fMRI design, and not to the housing one.",
        holds=[
            *(value.holds for value in mse_against_debiased + mse_against_lasso_ols + on_fmri),
            any(value.fails for value in on_housing),
        ],
    ),
)
chapter.references()
