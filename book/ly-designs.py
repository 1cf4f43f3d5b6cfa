# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
r"""
# Designs and methods

**What should we ask of inference in a sparse linear model?**

## Stand-ins for the paper's data

We cannot rerun the simulation of Liu and Yu (2017) exactly. The brain recordings may not be
redistributed, and the housing design is not published. This chapter builds a stand-in for each, of
the same size and from the same kind of raw material. **A disagreement in Part II may therefore
come from the design or the tuning. It does not show that the authors were wrong.**

## Gabor features of photographs

The fMRI data of Kay et al. (2008) record the response of the visual cortex to 1750 photographs.
Each photograph is described by the outputs of Gabor filters: small oriented gratings, which
resemble the receptive fields of the neurons. We cut 1750 patches of 128 × 128 pixels from eleven
freely licensed photographs. Filters one octave wide, at $f = 1, 2, 4, \dots, 32$ cycles an image,
on an $f \times f$ grid and in eight orientations, give with the mean luminance the paper's 10,921
features. We take the square root of each energy.

The voxel is simulated. It pools the features near one position, frequency and orientation, and
noise brings its $R^2$ to 0.25. As in the paper, the design is the 2000 features most correlated
with that response. A reader who holds the real recordings can set the parameter `recordings` to a
`.npz` file of `images` and `response`, and run the same study on them.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
recordings = None

# %% Set-up

import numpy as np
import pandas as pd
import xarray as xr
from scipy import stats

from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import gabor, liu_yu, tables

chapter = Chapter("ly-designs", globals())

# %% Build the two designs
scenarios = {name: liu_yu.scenario(name, recordings, scores=False) for name in liu_yu.DESIGNS}

# %% Filter some patches tags=["hide-input"]
patches = gabor.patches(np.random.default_rng(0), count=6)

# The 8 × 16 × 16 filters at 16 cycles follow those of the four coarser grids.
first = 8 * (1**2 + 2**2 + 4**2 + 8**2)
at_16_cycles = gabor.features(patches)[:, first : first + 8 * 16 * 16]
by_orientation = xr.DataArray(
    at_16_cycles.reshape(len(patches), 8, 16, 16), dims=["patch", "orientation", "row", "column"]
)
feature_maps = by_orientation.sum("orientation")
local_contrast = patches.reshape(len(patches), 16, 8, 16, 8).std(axis=(2, 4))  # on the same grid

# %% Draw the patches
figure, axes = figures.panels(2, len(patches), height=1.0)
for (top, bottom), patch, feature_map in zip(axes.T, patches, feature_maps, strict=True):
    top.imshow(patch, cmap="gray", vmin=0, vmax=255)
    bottom.imshow(feature_map, cmap="viridis", vmin=0, vmax=float(feature_maps.max()))
for ax in axes.flat:
    ax.set(xticks=[], yticks=[], frame_on=False)
axes[0, 0].set_ylabel("Patch")
axes[1, 0].set_ylabel("Features")
chapter.figure(
    "ly-patches",
    figure,
    caption="""Six of the stand-in stimuli, and their Gabor features at 16 cycles an image, summed
    over orientations. Brighter is larger, on one scale. The photographs are by NASA, CC0Textures,
    Lav Varshney, Stefan van der Walt, danielbuechele (CC BY 2.0) and Rachel Michetti.""",
    alt="Six grey image patches above six coarse maps that are bright where the patch has edges.",
    data=tables.tidy(feature_maps, "Gabor feature"),
    holds=np.corrcoef(local_contrast.ravel(), feature_maps.to_numpy().ravel())[0, 1] > 0.5,
)

# %% [markdown]
"""
## House prices in Ames

The second design uses the real table of De Cock (2011), with our own choice of rows and terms. We
drop the five houses of over 4000 square feet and draw 1540 of the remaining sales. The columns are
the numeric and graded variables; dummies for levels with at least 15 sales; and squares and
products of the leading size and quality variables, until there are 243. A column that is almost a
combination of earlier ones is skipped, so the design has full rank.

## The truth and the errors
"""

# %% The true coefficients
true_sizes = [np.sort(abs(each.beta[each.beta != 0])) for each in scenarios.values()]
chapter.say(
    "On each design we standardise the columns and follow the lasso path of the response, until it",
    f"first has {liu_yu.NON_ZEROS['fMRI']} (fMRI) or {liu_yu.NON_ZEROS['Housing']} (housing)",
    r"non-zero coefficients. That fit, rescaled, becomes the true $\beta^*$.",
    chapter.conclusion(
        "It has a few large entries and a long tail of small ones: the largest five make up over",
        "half of its sum of squares.",
        holds=[np.sum(size[-5:] ** 2) > np.sum(size**2) / 2 for size in true_sizes],
    ),
)


# %% Describe each column tags=["hide-input"]
def describe(scenario):
    """A row for each column of a design, which is standardised."""
    X = scenario.design.values
    correlations = X.T @ X / len(X)
    np.fill_diagonal(correlations, 0)
    return pd.DataFrame(
        {
            "feature": np.arange(X.shape[1]),
            "coefficient size": abs(scenario.beta),
            "nearest correlation": abs(correlations).max(axis=0),
            "absolute skewness": abs(stats.skew(X)),
        }
    )


columns = tables.joined({name: describe(scenarios[name]) for name in scenarios}, ["design"])


# %% Draw the profiles
def ranked(table, quantity, ascending):
    """A quantity, sorted and ranked within each design."""
    ordered = pd.concat(
        rows.sort_values(quantity, ascending=ascending, kind="stable")
        for _, rows in table.groupby("design", sort=False)
    )
    rank = ordered.groupby("design").cumcount() + 1
    return ordered[["design", "feature", quantity]].assign(rank=rank)


def distribution(quantity):
    """The empirical distribution function of a quantity, over each design's columns."""
    table = ranked(columns, quantity, ascending=True)
    table["share of columns"] = table["rank"] / table.groupby("design")["rank"].transform("max")
    return table


sizes = ranked(columns.query("`coefficient size` > 0"), "coefficient size", ascending=False)
collinearity = distribution("nearest correlation")
skewness = distribution("absolute skewness")
medians = columns.groupby("design").median()

figure, (left, middle, right) = figures.panels(1, 3)
figures.lines(left, sizes, "rank", "coefficient size", by="design", linewidth=0)
left.set(yscale="log", xlabel="Rank of the coefficient", ylabel="|β*|, where var(Xβ*) = 1")
figures.lines(
    middle, collinearity, "nearest correlation", "share of columns", by="design", marker=""
)
middle.set(xlabel="Largest |correlation| with\nanother column", ylabel="Share of columns below")
figures.lines(right, skewness, "absolute skewness", "share of columns", by="design", marker="")
right.set(xlabel="|Skewness| of the column", ylabel="Share of columns below")
figures.finish(figure)
chapter.figure(
    "ly-design-profiles",
    figure,
    caption="""The true coefficients, the collinearity and the skewness of the two designs.
    Columns are standardised.""",
    alt="""Coefficient sizes fall over two orders of magnitude or more. In both designs most columns
    correlate with another at above 0.5, and most have a skewness above 2 in size.""",
    data=figures.by_panel(
        {"coefficients": sizes, "collinearity": collinearity, "skewness": skewness}
    ),
    holds=[
        [size.max() > 100 * size.min() for size in true_sizes],
        medians["nearest correlation"] > 0.5,
        medians["absolute skewness"] > 2,
    ],
)

# %% Tabulate the designs
rows = []
for name, described in columns.groupby("design", sort=False):
    n, p = scenarios[name].design.values.shape
    non_zeros = described.query("`coefficient size` > 0")["coefficient size"]
    stderr_alone = 1 / np.sqrt(2 * n)  # at SNR 2, with no other column in the model
    rows.append(
        {
            "Design": name,
            "n": n,
            "p": p,
            "Non-zeros": len(non_zeros),
            "Median nearest correlation": described["nearest correlation"].median(),
            "Median skewness": described["absolute skewness"].median(),
            "Faint non-zeros": (non_zeros < 2 * stderr_alone).sum(),
        }
    )
summary = pd.DataFrame(rows)
chapter.table(
    "ly-design-summary",
    summary,
    caption="""The size, collinearity and signals of Part II's two designs. Correlations and
    skewnesses are in absolute value. A non-zero coefficient is faint if at SNR 2 it would be within
    two standard errors of zero even with no other column in the model.""",
    digits=2,
)

# %% Judge their sizes
by_design = summary.set_index("Design")
COUNTS = {"rows": "n", "columns": "p", "non-zeros": "Non-zeros"}
values = []
for name in scenarios:
    printed_counts = claims.published("liu_yu")["designs"][name]
    for (what, column), printed in zip(COUNTS.items(), printed_counts, strict=True):
        ours = by_design.loc[name, column]
        values.append(claims.Value(f"{name}: {what}", ours, published=printed))

chapter.claim(
    "LY1",
    statement="The designs are 1750 × 2000 and 1540 × 243, with 46 and 71 non-zero coefficients.",
    rule="True by construction, so it is left out of the score.",
    values=values,
    data=liu_yu.provenance(recordings),
)

# %% How skewed the features are
fmri_skewness = by_design.loc["fMRI", "Median skewness"]
chapter.say(
    chapter.conclusion("One difference from the paper is visible.", holds=fmri_skewness > 1),
    "Its fMRI features are said to be roughly normal; ours have a median skewness of",
    f"{fmri_skewness:.1f}.",
)

# %% [markdown]
r"""
Responses are $y = X\beta^* + \varepsilon$. The paper's errors are skewed and heteroscedastic:

$$
\varepsilon_i = \sigma\, \eta_i\, (\xi_i - 1)/\sqrt2, \qquad \xi_i \sim \chi^2_1 ,
$$

with the $\eta_i$ drawn once from the uniform law on $[1, 3]$. We also use Gaussian errors of
constant variance. The signal-to-noise ratio (SNR) is 0.5, 1, 2 or 5. The paper does not define it;
ours is the variance of $X\beta^*$ over the mean error variance.

## The three methods

**The lasso** takes the penalty that minimises 10-fold cross-validated error. **LassoOLS** refits
the selected columns by least squares, and its cross-validation scores that refit. Both are
bootstrapped by resampling residuals around their own fit.

With $q$ for the quantiles of the refits, the *percentile* interval is $[q_{0.025},\, q_{0.975}]$.
The *basic* interval is its mirror image about the estimate,
$[2\hat\beta - q_{0.975},\, 2\hat\beta - q_{0.025}]$. The two have the same length, and so give the
same ranking of the features, but [they differ in coverage](ly-open.py#x-intervals). The paper does
not say which it used, so Part II reports both. The library's default is basic for the lasso, and
percentile for LassoOLS.

**The de-biased lasso** starts from a lasso $\hat\beta$ with residuals $e$. For each column, $Z_j$
is the residual of a *nodewise* lasso of $X_j$ on the other columns, and the *de-biasing identity*
is

$$
b_j = \hat\beta_j + \frac{Z_j^\top e}{Z_j^\top X_j}
= \beta^*_j + \frac{Z_j^\top \varepsilon}{Z_j^\top X_j} +
\sum_{k \ne j} \frac{Z_j^\top X_k}{Z_j^\top X_j}(\beta^*_k - \hat\beta_k).
\tag{debiasing}
$$

The middle term is nearly normal. The last is the remaining bias, which is small if $Z_j$ is nearly
orthogonal to the other columns. A smaller nodewise penalty buys that with more variance. We
cross-validate one penalty on a sample of columns, then lower it until the variance has grown by
60%, or the penalty is down to an eighth. The initial lasso takes the largest penalty within one
standard error of the cross-validated minimum. The bootstrap is wild: each residual is multiplied by
a standard normal, and the interval comes from the refits' t-statistics, with standard errors that
allow for unequal variances.

In the library this is `DebiasedLasso(method="nodewise")`, and it is what Part II means by the
de-biased lasso. ([The library's default](real-designs.py#default-method) is another.) The tuning of
all three methods is ours. The paper states none of it; [the reference page](assumptions.md) lists
what we assumed.
"""

# %% The size of the study
usual = claims.published("settings")["ly-mse"]
settings = len(liu_yu.DESIGNS) * len(liu_yu.SNRS) * len(liu_yu.ERRORS)
refits = settings * usual["replicates"] * len(liu_yu.METHODS) * usual["resamples"]
chapter.say(
    f"Tuning is redone in every replicate and then held fixed over its {usual['resamples']}",
    f"resamples. The grid of two designs, four SNRs, two error laws, {usual['replicates']}",
    f"replicates and three methods comes to {refits:,} bootstrap refits. It runs once. The rest of",
    "Part II draws on it, and so does [a chapter of Part III](ly-open.py).",
)

# %% The answer
chapter.answer(
    "Dezeure et al. (2017) bootstrap the de-biased lasso and ask that its intervals cover. In",
    "their discussion, Liu and Yu (2017) argue that a scientist also needs accurate effect sizes",
    "and a good ranking of the features, and that on those counts simpler methods can do better.",
    "They support this with a simulation built on two real data sets, at lower signal-to-noise",
    "ratios than in the paper that they discuss.",
)
chapter.references()
