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
*raw* squared bias, and judge the paper's claims by it, since the paper mentions no correction. The
*corrected* squared bias subtracts that share.

From the [de-biasing identity](ly-designs.py#equation-debiasing) one can guess the outcome. The
de-biased lasso pays a variance of at least $\sigma^2/n$ for each of the $p$ columns. The lasso pays
only for those that it selects.

Three chapters share the experiment below. Its replicate can be edited, and an edit reruns the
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

import pandas as pd
import xarray as xr

from lassobook import DebiasedLasso, Lasso, LassoOLS, bootstrap
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import liu_yu, tables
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


def compare(id, design, method, name, original):
    """Publish a method's errors against those of LassoOLS. `name` is the method in a sentence."""
    table = against_lasso_ols(design, method)
    drawn = table.copy()
    drawn[["LassoOLS", method]] = table[["LassoOLS", method]].clip(lower=CUT)

    figure, axes = figures.panels(2, 3, height=2.3, sharex=True, sharey=True)
    panels = drawn.groupby(["snr", "part"], sort=False)
    for ax, ((snr, part), rows) in zip(axes.flat, panels, strict=True):
        for label, chosen, colour in (
            ("Zero coefficients", rows["beta"] == 0, figures.SKY),
            ("Non-zero coefficients", rows["beta"] != 0, figures.BLACK),
        ):
            figures.points(ax, rows[chosen], "LassoOLS", method, label=label, color=colour)
        ax.plot([CUT, 1], [CUT, 1], color="0.4", linewidth=0.8)
        ax.set(xscale="log", yscale="log", title=f"SNR {snr:g}: {part}")
        ax.set(xticks=[CUT, 1e-4, 1], yticks=[CUT, 1e-4, 1])
    figures.finish(figure, "LassoOLS", name.capitalize())
    chapter.figure(
        id,
        figure,
        caption=f"""The {name} against LassoOLS on the {liu_yu.described(design, recordings)}, a
        point for each coefficient. Raw squared bias, variance and MSE over {count} replicates with
        skewed errors are divided by the largest squared coefficient, and cut at $10^{{-8}}$. Points
        below the line favour the {name}. Monte Carlo errors of the totals are in
        Figure ly-totals.""",
        alt=f"""Six log-log scatter plots of squared bias, variance and MSE, the {name} against
        LassoOLS.""",
        original=original,
        data=table,
    )


compare("ly-fig1", "fMRI", "De-biased", name="de-biased lasso", original="Liu and Yu, Fig. 1")
compare("ly-fig2", "Housing", "De-biased", name="de-biased lasso", original="Liu and Yu, Fig. 2")

# %% What the points show
chapter.say(
    chapter.conclusion(
        "The zero coefficients tell the story. LassoOLS seldom selects them, so their error is",
        "tiny. The de-biased lasso gives each about as much variance as a non-zero one, and they",
        "are the great majority. Against the plain lasso the picture is finer: refitting removes",
        "shrinkage, and adds variance to everything selected, rightly or not.",
    )
)

# %% Draw the lasso against LassoOLS
compare("ly-figs3", "fMRI", "Lasso", name="lasso", original="Liu and Yu, Fig. S3")
compare("ly-figs4", "Housing", "Lasso", name="lasso", original="Liu and Yu, Fig. S4")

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
small_bars = chapter.conclusion("They are mostly smaller than the markers.")
chapter.figure(
    "ly-totals",
    figure,
    caption=f"""Total squared bias, variance and MSE over the whole grid. Solid lines have skewed,
    heteroscedastic errors and dotted lines Gaussian ones. There are {count} replicates, and bars
    are two standard errors. {small_bars}""",
    alt="""Eight panels. The de-biased lasso has by far the largest variance and MSE at every
    signal-to-noise ratio.""",
    data=totals,
)

# %% [markdown]
"""
## Against the paper's numbers

The paper summarises its totals as ranges of percentages. We take ours over the four settings that
it shows: two designs at SNR 0.5 and 2. Each claim is checked for its direction in every setting,
and for the two ends of its range. On other designs than the authors', the ends have no reason to
agree within Monte Carlo error, so *partly* is the verdict to expect of a finding that carries over.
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
    caption="""By what percentage one method's total is below another's. A negative entry means that
    it is above. Errors are skewed; standard errors are in brackets.""",
    digits=2,
)


# %% Judge the variance and the MSE
def judge_ends(part, comparison, printed_range, prefix=""):
    """Do our smallest and largest percentages agree with the ends of a printed range?"""
    ours = [percent_below(part, comparison, design, snr) for design, snr in PAPER_SETTINGS]
    ours.sort(key=lambda percent: percent.estimate)
    ends = {"low": ours[0], "high": ours[-1]}
    return [
        claims.agrees(
            f"{prefix}{comparison}, %, {end} end",
            printed_end,
            percent.estimate,
            percent.stderr,
            among=4,
            their_stderr=percent.stderr,
            rounding=0.5,
        )
        for (end, percent), printed_end in zip(ends.items(), printed_range, strict=True)
    ]


def judge_ranges(part):
    """For each printed range: its direction in every setting, then its ends."""
    values = []
    for comparison, printed_range in printed[part].items():
        for design, snr in PAPER_SETTINGS:
            values.append(percent_below(part, comparison, design, snr).positive())
        values += judge_ends(part, comparison, printed_range)
    return values


provenance = liu_yu.provenance(recordings)
range_rule = f"{claims.ORDERING} {claims.AGREEMENT}"
chapter.claim(
    "LY5",
    statement="""The lasso's total variance is 35–72% below LassoOLS's and 81–99% below the
    de-biased lasso's.""",
    rule=range_rule,
    values=judge_ranges("variance"),
    data=provenance,
)
chapter.claim(
    "LY6",
    statement="""The lasso's total MSE is 11–30% below LassoOLS's and 86–99% below the de-biased
    lasso's.""",
    rule=range_rule,
    values=judge_ranges("MSE"),
    data=provenance,
)

# %% [markdown]
"""
## The claims about bias
"""

# %% What the printed ranges imply
below_debiased = printed["bias²"]["LassoOLS below De-biased"]
below_lasso = printed["bias²"]["LassoOLS below Lasso"]
least_ratio = (100 - max(below_debiased)) / (100 - min(below_lasso))
chapter.say(
    f"As printed, the paper's two ranges for squared bias put the lasso's at {least_ratio:.1f}",
    "times the de-biased lasso's or more. Yet the same paragraph says that on the housing data the",
    "de-biased lasso is the more biased. The ranges may describe the fMRI data alone, or they may",
    "have been swapped, so we judge both readings.",
)


# %% Judge the claims about bias
def excess(part, design, snr, coefficients, *, of, over):
    """One method's total minus another's."""
    gap = total(part, of, design, snr, coefficients) - total(part, over, design, snr, coefficients)
    return claims.estimated(f"{part}, {coefficients}, SNR {snr}: {of} minus {over}", gap)


def fmri_gaps(part):
    """What de-biasing takes from the bias of the non-zeros, and adds to that of the zeros."""
    gaps = []
    for snr in PAPER_SNRS:
        gaps.append(excess(part, "fMRI", snr, "non-zeros", of="LassoOLS", over="De-biased"))
        gaps.append(excess(part, "fMRI", snr, "zeros", of="De-biased", over="LassoOLS"))
    return gaps


raw_gaps = [gap.positive() for gap in fmri_gaps("bias²")]
chapter.claim(
    "LY2",
    statement="""On the fMRI design, de-biasing lowers the bias of non-zero coefficients and raises
    that of zeros, against LassoOLS.""",
    rule=claims.ORDERING,
    values=raw_gaps + fmri_gaps("corrected bias²"),
    data=provenance,
)

swapped = [
    *judge_ends("bias²", "LassoOLS below De-biased", below_lasso, prefix="Swapped: "),
    *judge_ends("bias²", "LassoOLS below Lasso", below_debiased, prefix="Swapped: "),
]
chapter.claim(
    "LY3",
    statement="""LassoOLS's total squared bias is 4–16% below the de-biased lasso's and 84–98% below
    the lasso's.""",
    rule=f"{range_rule} The ranges are judged as printed and swapped.",
    values=judge_ranges("bias²") + swapped,
    data=provenance,
)

housing_gaps = []
for coefficients, snr, other in product(["non-zeros", "zeros"], PAPER_SNRS, ["Lasso", "LassoOLS"]):
    gap = excess("bias²", "Housing", snr, coefficients, of="De-biased", over=other)
    housing_gaps.append(gap.positive())
chapter.claim(
    "LY4",
    statement="""On the housing design, the de-biased lasso has more bias than the lasso and
    LassoOLS, even on non-zero coefficients.""",
    rule=claims.ORDERING,
    values=housing_gaps,
    data=provenance,
)


# %% Which reading fits
def span(part, comparison, designs):
    """Our range of percentages over the paper's SNRs, with the word for its direction."""
    percents = [
        percent_below(part, comparison, design, snr).estimate
        for design, snr in product(designs, PAPER_SNRS)
    ]
    low = min(percents)
    high = max(percents)
    if low >= 0:
        return f"{low:.0f}% to {high:.0f}% below"
    if high <= 0:
        return f"{-high:.0f}% to {-low:.0f}% above"
    return f"from {-low:.0f}% above to {high:.0f}% below"


bias_against_debiased = span("bias²", "LassoOLS below De-biased", ["fMRI"])
bias_against_lasso = span("bias²", "LassoOLS below Lasso", ["fMRI"])
chapter.say(
    chapter.conclusion(
        "On the fMRI design the swapped reading fits better; on the housing design neither does."
    ),
    f"On the fMRI design LassoOLS's squared bias is {bias_against_debiased} the de-biased lasso's,",
    f"and {bias_against_lasso} the lasso's.",
    chapter.conclusion(
        "Each is close to the range printed for the other. Refitting removes little bias, because",
        "most of it comes from signals that were never selected, and no refit brings those back.",
    ),
)

# %% What the correction removes
debiased = totals.query(
    "design == 'fMRI' and snr == 0.5 and errors == 'skewed' and estimator == 'De-biased'"
)
by_part = debiased.set_index("part")["total"]
removed = 1 - by_part["corrected bias²"] / by_part["bias²"]
chapter.say(
    chapter.conclusion(
        "Much of the de-biased lasso's apparent bias is its variance showing through."
    ),
    f"On the fMRI design at SNR 0.5, the correction removes {removed:.0%} of it.",
    chapter.conclusion("What remains is spread thinly over the zero coefficients."),
)

# %% The housing design
chapter.say(
    chapter.conclusion(
        "On our housing design the paper's finding holds for the zeros only. For the non-zero",
        "coefficients, de-biasing does its job. With $n$ six times $p$ and a small nodewise",
        "penalty, the correction removes most of their bias, and nothing in it needs normal",
        "predictors. [Part III](ly-open.py) tests two explanations of the difference: non-Gaussian",
        "predictors, and a larger nodewise penalty.",
    )
)

# %% The answer
mse_against_debiased = span("MSE", "Lasso below De-biased", liu_yu.DESIGNS)
mse_against_lasso_ols = span("MSE", "Lasso below LassoOLS", liu_yu.DESIGNS)
chapter.answer(
    chapter.conclusion("Nearly all of the accuracy."),
    f"At SNR 0.5 and 2, the lasso's total mean squared error (MSE) is {mse_against_debiased} the",
    f"de-biased lasso's, and {mse_against_lasso_ols} that of LassoOLS.",
    chapter.conclusion(
        "This is the central finding of Liu and Yu (2017), and it holds on both of our designs.",
        "Their statements about *bias* carry over less well.",
    ),
)
chapter.references()
