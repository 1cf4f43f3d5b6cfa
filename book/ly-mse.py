# %% [markdown]
r"""
# Mean squared error

**What does de-biasing cost when the aim is to estimate the coefficients?** Nearly all of the accuracy. At SNR 0.5 and 2, the lasso's total mean squared error (MSE) is
{{span("MSE", "Lasso below De-biased")}} below the de-biased lasso's, and {{span("MSE", "Lasso below LassoOLS")}} below that of LassoOLS.
This is the central finding of {cite:t}`liu2017`, and it holds on both of our designs. Their statements about *bias* carry over less well.

## Bias, variance and their sum

For each coefficient we take the mean $\bar\beta_j$ and the variance of its estimates over $R = {{count}}$ responses. Then

$$
\mathrm{MSE}_j = (\bar\beta_j - \beta_j^*)^2 + \mathrm{variance}_j .
$$

The first term is not quite the squared bias. Its expectation also holds $1/R$ of the variance, which matters for an estimator whose variance
is a hundred times its squared bias. We call it the *raw* squared bias, and judge the paper's claims by it, since the paper mentions no correction. The
*corrected* squared bias subtracts that share.

From {eq}`debiasing` one can guess the outcome. The de-biased lasso pays a variance of at least $\sigma^2/n$ for each of the $p$ columns. The lasso
pays only for those that it selects.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
replicates = 100
resamples = 500
recordings = None

# %% Set-up
import inspect

import numpy as np
import pandas as pd
from IPython.display import Code

from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import liu_yu
from lassobook.simulation.metrics import corrected_squared_bias, jackknife, leave_out

chapter = Chapter("ly-mse", globals())

# %% The experiment, which three chapters share; its code is liu_yu.replicate
scenarios = {name: liu_yu.scenario(name, recordings) for name in liu_yu.DESIGNS}
count, B = chapter.size(replicates, quick=3), chapter.size(resamples, quick=20)
study = liu_yu.study(scenarios, count, B, seed)

# %% One replicate of it tags=["hide-output"]
Code(inspect.getsource(liu_yu.replicate), language="python")

# %% Split the error into its parts
PARTS = ["bias²", "variance", "MSE", "corrected bias²"]
SHOWN = [
    (name, snr, "skewed") for name in scenarios for snr in (0.5, 2)
]  # the paper's four settings
LASSO, OLS, DEBIASED = range(3)


def decompose(errors):
    """(parts, methods, p), from (replicates, methods, p) errors of estimation."""
    bias, mse = errors.mean(axis=0) ** 2, (errors**2).mean(axis=0)
    return np.array([bias, mse - bias, mse, corrected_squared_bias(errors)])


def totals(setting):
    """Jackknife stacks of each part, as (stack, methods, [all, non-zero, zero])."""
    beta = scenarios[setting[0]].beta
    groups = np.column_stack([np.ones(len(beta)), beta != 0, beta == 0])
    stack = leave_out(lambda errors: decompose(errors) @ groups, study[setting]["coef"] - beta)
    return dict(zip(PARTS, stack.swapaxes(0, 1), strict=True))


risk = {setting: totals(setting) for setting in study}


def below(setting, part, comparison):
    """How far one method's total is below another's, in percent."""
    low, high = (
        risk[setting][part][:, liu_yu.METHODS.index(m), 0] for m in comparison.split(" below ")
    )
    return jackknife(100 * (1 - low / high))


def span(part, comparison):
    shares = [below(setting, part, comparison)[0] for setting in SHOWN]
    return f"{min(shares):.0f}% to {max(shares):.0f}%".replace("-", "−")


# %% Draw each coefficient
def compare(id, design, method, original):
    beta = scenarios[design].beta
    figure, axes = figures.panels(2, 3, height=2.3, sharex=True, sharey=True)
    for row, snr in zip(axes, (0.5, 2), strict=True):
        parts = np.maximum(
            decompose(study[design, snr, "skewed"]["coef"] - beta) / np.max(beta**2), 1e-8
        )
        for ax, part, values in zip(row, PARTS, parts, strict=False):
            for label, chosen, colour in (
                ("Zero coefficients", beta == 0, figures.SKY),
                ("Non-zero coefficients", beta != 0, figures.BLACK),
            ):
                figures.scatter(
                    ax, values[OLS, chosen], values[method, chosen], label, color=colour
                )
            ax.plot([1e-8, 1], [1e-8, 1], color="0.4", linewidth=0.8)
            ax.set(
                xscale="log",
                yscale="log",
                title=f"SNR {snr}: {part}",
                xticks=[1e-8, 1e-4, 1],
                yticks=[1e-8, 1e-4, 1],
            )
    name = ["lasso", "", "de-biased lasso"][method]
    figures.finish(figure, "LassoOLS", name.capitalize())
    chapter.figure(
        id, figure,
        f"""The {name} against LassoOLS on the {design} stand-in, a point for each coefficient. Raw squared bias, variance and MSE over {count} replicates
        with skewed errors are divided by the largest squared coefficient, and cut at $10^{{-8}}$. Points below the line favour the {name}.
        Monte Carlo errors of the totals are in [](#ly-totals).""",
        f"Six log-log scatter plots of squared bias, variance and MSE, the {name} against LassoOLS.",
        f"Liu and Yu, Fig. {original}",
    )  # fmt: skip


compare("ly-fig1", "fMRI", DEBIASED, "1")
compare("ly-fig2", "Housing", DEBIASED, "2")

# %% [markdown]
r"""
The zero coefficients tell the story. LassoOLS seldom selects them, so their error is tiny. The de-biased lasso gives each about as
much variance as a non-zero one, and they are the great majority. Against the plain lasso the picture is finer: refitting removes shrinkage, and
adds variance to everything selected, rightly or not.
"""

# %% Draw the lasso against LassoOLS, and the totals
compare("ly-figs3", "fMRI", LASSO, "S3")
compare("ly-figs4", "Housing", LASSO, "S4")

figure, axes = figures.panels(2, 4, height=2.1, sharex=True, sharey="row")
for row, design in zip(axes, scenarios, strict=True):
    for ax, part in zip(row, [PARTS[0], PARTS[3], *PARTS[1:3]], strict=True):
        for m, method in enumerate(liu_yu.METHODS):
            for errors, line in zip(liu_yu.ERRORS, ("-", ":"), strict=True):
                points = np.transpose(
                    [jackknife(risk[design, snr, errors][part][:, m, 0]) for snr in liu_yu.SNRS]
                )
                colour, marker = figures.METHODS[method]
                label = method if errors == "skewed" else f"_{method}, Gaussian errors"
                figures.curve(
                    ax, liu_yu.SNRS, *points, label, linestyle=line, color=colour, marker=marker
                )
        ax.set(xscale="log", yscale="log", title=f"{design}:\n{'raw ' * (part == 'bias²')}{part}")
        figures.ticks(ax, liu_yu.SNRS)
figures.finish(figure, "Signal-to-noise ratio", "Sum over all coefficients")
chapter.figure(
    "ly-totals", figure,
    f"""Total squared bias, variance and MSE over the whole grid. Solid lines have skewed, heteroscedastic errors and dotted lines Gaussian ones.
    There are {count} replicates; bars of two standard errors are mostly smaller than the markers.""",
    "Eight panels. The de-biased lasso has by far the largest variance and MSE at every signal-to-noise ratio.",
)  # fmt: skip

# %% [markdown]
r"""
## Against the paper's numbers

The paper summarises its totals as ranges of percentages. We take ours over the four settings that it shows: two designs at SNR 0.5 and 2. Each claim is
checked for its direction in every setting, and for the two ends of its range. On other designs than the authors', the ends have no reason to agree within Monte
Carlo error, so *partly* is the verdict to expect of a finding that carries over.
"""

# %% Tabulate the ranges, and judge
printed = claims.published("liu_yu")["percent_below"]
rows = []
for part in PARTS:
    for comparison, (low, high) in printed[part.removeprefix("corrected ")].items():
        row = {
            "Quantity": f"{part}: {comparison}",
            "Printed": "" if "corrected" in part else f"{low}–{high}",
        }
        for setting in SHOWN:
            heading = f"{setting[0]}, SNR {setting[1]}"
            row[heading], row[f"{heading} s.e."] = below(setting, part, comparison)
        rows.append(row)
chapter.table(
    "ly-ranges", pd.DataFrame(rows),
    "By what percentage one method's total is below another's. A negative entry means that it is above. Errors are skewed; standard errors are in brackets.",
    digits=2,
)  # fmt: skip


def ends(part, comparison, printed_range, reading=""):
    ours = sorted(below(setting, part, comparison) for setting in SHOWN)
    return [
        claims.agrees(
            f"{reading}{comparison}, %, {end} end",
            theirs,
            *mine,
            among=4,
            their_stderr=mine[1],
            rounding=0.5,
        )
        for end, theirs, mine in zip(
            ("low", "high"), printed_range, (ours[0], ours[-1]), strict=True
        )
    ]


def ranges(part):
    values = []
    for comparison, printed_range in printed[part].items():
        values += [
            claims.signed(f"{comparison}, %, {s[0]}, SNR {s[1]}", *below(s, part, comparison))
            for s in SHOWN
        ]
        values += ends(part, comparison, printed_range)
    return values


def bias_gap(design, snr, more, less, group, *, part="bias²"):
    stack = risk[design, snr, "skewed"][part]
    name = f"{part}, {['', 'non-zeros', 'zeros'][group]}, SNR {snr}: {liu_yu.METHODS[more]} minus {liu_yu.METHODS[less]}"
    gap = stack[:, more, group] - stack[:, less, group]
    return claims.signed(name, *jackknife(gap)) if part == "bias²" else claims.estimated(name, gap)


DATA, RULE = liu_yu.provenance(recordings), f"{claims.ORDERING} {claims.AGREEMENT}"
chapter.claim(
    "LY5",
    "The lasso's total variance is 35–72% below LassoOLS's and 81–99% below the de-biased lasso's.",
    RULE,
    ranges("variance"),
    DATA,
)
chapter.claim(
    "LY6",
    "The lasso's total MSE is 11–30% below LassoOLS's and 86–99% below the de-biased lasso's.",
    RULE,
    ranges("MSE"),
    DATA,
)

# %% [markdown]
r"""
## The claims about bias

As printed, the paper's two ranges for squared bias put the lasso's at {{(1 - 0.16) / (1 - 0.84):.1f}} times the de-biased lasso's or more. Yet
the same paragraph says that on the housing data the de-biased lasso is the more biased. The ranges may describe the fMRI data alone, or they may have been swapped, so we judge both readings.
"""

# %% Judge the claims about bias
swapped = zip(printed["bias²"], reversed(printed["bias²"].values()), strict=True)
chapter.claim(
    "LY2", "On the fMRI design, de-biasing lowers the bias of non-zero coefficients and raises that of zeros, against LassoOLS.", claims.ORDERING,
    [bias_gap("fMRI", snr, *order, part=part) for part in (PARTS[0], PARTS[3]) for snr in (0.5, 2) for order in ((OLS, DEBIASED, 1), (DEBIASED, OLS, 2))],
    DATA,
)  # fmt: skip
chapter.claim(
    "LY3", "LassoOLS's total squared bias is 4–16% below the de-biased lasso's and 84–98% below the lasso's.",
    f"{RULE} The ranges are judged as printed and swapped.",
    ranges("bias²") + [value for comparison, other in swapped for value in ends("bias²", comparison, other, "Swapped: ")],
    DATA,
)  # fmt: skip
chapter.claim(
    "LY4", "On the housing design, the de-biased lasso has more bias than the lasso and LassoOLS, even on non-zero coefficients.", claims.ORDERING,
    [bias_gap("Housing", snr, DEBIASED, other, group) for group in (1, 2) for snr in (0.5, 2) for other in (LASSO, OLS)],
    DATA,
)  # fmt: skip

# %% [markdown]
r"""
On the fMRI design the swapped reading fits better; on the housing design neither does. There LassoOLS's squared bias is {{below(SHOWN[1], "bias²", "LassoOLS below De-biased")[0]:.0f}}% to
{{below(SHOWN[0], "bias²", "LassoOLS below De-biased")[0]:.0f}}% below the de-biased lasso's, and {{below(SHOWN[1], "bias²", "LassoOLS below Lasso")[0]:.0f}}% to
{{below(SHOWN[0], "bias²", "LassoOLS below Lasso")[0]:.0f}}% below the lasso's: each close to the range printed for the other. Refitting removes little bias, because most of it
comes from signals that were never selected, and no refit brings those back.

Much of the de-biased lasso's apparent bias is its variance showing through. On the fMRI design at SNR 0.5, the correction removes
{{1 - risk[SHOWN[0]]["corrected bias²"][0, DEBIASED, 0] / risk[SHOWN[0]]["bias²"][0, DEBIASED, 0]:.0%}} of it. What remains is spread thinly over the zero coefficients.

On our housing design the paper's finding holds for the zeros only. For the non-zero coefficients, de-biasing does its job. With $n$ six times $p$ and a small nodewise penalty, the correction
removes most of their bias, and nothing in it needs normal predictors. [Part III](ly-open.ipynb) tests two explanations of the difference: non-Gaussian predictors, and a larger nodewise penalty.
"""
