# %% [markdown]
r"""
# Designs and methods

**What should we ask of inference in a sparse linear model?** {cite:t}`dezeure2017` bootstrap the de-biased lasso and ask
that its intervals cover. In their discussion, {cite:t}`liu2017` argue that a scientist also needs accurate effect sizes and a
good ranking of the features, and that on those counts simpler methods do better. They support this with a simulation built on
two real data sets, at lower signal-to-noise ratios than is usual.

We cannot rerun that simulation exactly. The brain recordings may not be redistributed, and the housing design is not
published. This chapter builds a stand-in for each, of the same size and from the same kind of raw material. **A disagreement in Part II
therefore shows that a result depends on the design or the tuning. It does not show that the authors were wrong.**

## Gabor features of photographs

The fMRI data of {cite:t}`kay2008` record the response of the visual cortex to 1750 photographs. Each photograph is described by the
outputs of Gabor filters: small oriented gratings, which resemble the receptive fields of the neurons. We cut 1750 patches of
128 × 128 pixels from eleven freely licensed photographs. Filters one octave wide, at $f = 1, 2, 4, \dots, 32$ cycles an image,
on an $f \times f$ grid and in eight orientations, give with the mean luminance the paper's 10,921 features. We take the square root of each energy.

The voxel is simulated. It pools the features near one position, frequency and orientation, and noise brings its $R^2$ to 0.25. As in the
paper, the design is the 2000 features most correlated with that response. A reader who holds the real recordings can set the parameter
`recordings` to a `.npz` file of `images` and `response`, and run the same study on them.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
recordings = None

# %% Set-up
import numpy as np
import pandas as pd
from scipy import stats

from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import gabor, liu_yu

chapter = Chapter("ly-designs", globals())

# %% Build the two designs
scenarios = {name: liu_yu.scenario(name, recordings, scores=False) for name in liu_yu.DESIGNS}
patches = gabor.patches(np.random.default_rng(0), 6)
# The filters at 16 cycles follow those of the four coarser grids.
energy = gabor.features(patches)[:, 8 * 85 : 8 * (85 + 256)].reshape(6, 8, 16, 16).sum(axis=1)

# %% Draw some patches
figure, axes = figures.panels(2, 6, height=1.0)
for column, patch, response in zip(axes.T, patches, energy, strict=True):
    column[0].imshow(patch, cmap="gray", vmin=0, vmax=255)
    column[1].imshow(response, cmap="viridis", vmin=0, vmax=energy.max())
for ax in axes.flat:
    ax.set(xticks=[], yticks=[], frame_on=False)
axes[0, 0].set_ylabel("Patch")
axes[1, 0].set_ylabel("Features")
cells = pd.MultiIndex.from_product(map(range, energy.shape), names=["patch", "row", "column"])
chapter.figure(
    "ly-patches", figure,
    """Six of the stand-in stimuli, and their Gabor features at 16 cycles an image, summed over orientations. Brighter is larger, on one scale.
    The photographs are by NASA, CC0Textures, Lav Varshney, Stefan van der Walt, danielbuechele (CC BY 2.0) and Rachel Michetti.""",
    "Six grey image patches above six coarse maps that are bright where the patch has edges.",
    data=pd.DataFrame({"feature": energy.ravel()}, cells).reset_index(),
)  # fmt: skip

# %% [markdown]
r"""
## House prices in Ames

The second design uses the real table of {cite:t}`decock2011`, with our own choice of rows and terms. We drop the five houses of over
4000 square feet and draw 1540 of the remaining sales. The columns are the numeric and graded variables; dummies for levels with
at least 15 sales; and squares and products of the leading size and quality variables, until there are 243. A column that is almost a
combination of earlier ones is skipped, so the design has full rank.

## The truth and the errors

On each design we standardise the columns and fit the lasso to the response, at the first penalty that leaves 46 (fMRI) or 71 (housing)
non-zero coefficients. That fit becomes the true $\beta^*$. It has a few large entries and a long tail of small ones, which is what makes the
study realistic and hard.
"""

# %% Describe the designs
figure, axes = figures.panels(1, 3)
rows, nearest = [], {}
for name, scenario in scenarios.items():
    X, sizes = scenario.design.values, np.sort(abs(scenario.beta[scenario.beta != 0]))[::-1]
    nearest[name] = np.sort(abs(X.T @ X / len(X) - np.eye(X.shape[1])).max(axis=0))
    skewness, share = np.sort(abs(stats.skew(X))), np.arange(1, X.shape[1] + 1) / X.shape[1]
    figures.curve(axes[0], np.arange(1, len(sizes) + 1), sizes, label=name, linewidth=0)
    figures.curve(axes[1], nearest[name], share, label=name, marker="")
    figures.curve(axes[2], skewness, share, label=name, marker="")
    rows.append(
        [
            name,
            *X.shape,
            len(sizes),
            np.median(nearest[name]),
            np.median(skewness),
            np.sum(sizes < 2 / np.sqrt(2 * len(X))),
        ]
    )
axes[0].set(yscale="log", xlabel="Rank of the coefficient", ylabel="|β*|, where var(Xβ*) = 1")
axes[1].set(xlabel="Largest |correlation| with\nanother column", ylabel="Share of columns below")
axes[2].set(xlabel="|Skewness| of the column", ylabel="Share of columns below")
figures.finish(figure)
chapter.figure(
    "ly-design-profiles", figure,
    "The true coefficients, the collinearity and the skewness of the two stand-in designs. Columns are standardised.",
    "Coefficient sizes fall over several orders of magnitude; most columns have a strongly correlated neighbour and are skewed.",
)  # fmt: skip
summary = pd.DataFrame(
    rows,
    columns=[
        "Design",
        "n",
        "p",
        "Non-zeros",
        "Median nearest correlation",
        "Median skewness",
        "Faint non-zeros",
    ],
)
chapter.table(
    "ly-design-summary", summary,
    "The two designs. A non-zero coefficient is faint if at SNR 2 it would be within two standard errors of zero even with no other column in the model.",
    digits=2,
)  # fmt: skip
chapter.claim(
    "LY1", "The designs are 1750 × 2000 and 1540 × 243, with 46 and 71 non-zero coefficients.",
    "True by construction, so it is left out of the score.",
    [
        claims.Value(f"{row[0]}: {what}", ours, published=printed)
        for row in rows
        for what, ours, printed in zip(("rows", "columns", "non-zeros"), row[1:4], claims.published("liu_yu")["designs"][row[0]], strict=True)
    ],
    data=liu_yu.provenance(recordings),
)  # fmt: skip

# %% [markdown]
r"""
One difference from the paper is visible. Its fMRI features are said to be roughly normal; ours have a median skewness of
{{rows[0][5]:.1f}}, because a patch of sky has almost no energy and a patch of gravel has a great deal.

Responses are $y = X\beta^* + \varepsilon$. The paper's errors are skewed and heteroscedastic:

$$
\varepsilon_i = \sigma\, \eta_i\, (\xi_i - 1)/\sqrt2, \qquad \xi_i \sim \chi^2_1 ,
$$

with the $\eta_i$ drawn once from the uniform law on $[1, 3]$. We also use Gaussian errors of constant variance. The signal-to-noise
ratio (SNR) is 0.5, 1, 2 or 5. The paper does not define it; ours is the variance of $X\beta^*$ over the mean error variance.

## The three methods

**The lasso** takes the penalty that minimises 10-fold cross-validated error. **LassoOLS** refits the selected columns by least squares, and its
cross-validation scores that refit. Both are bootstrapped by resampling residuals around their own fit, with the basic interval
$[2\hat\beta - q_{0.975},\, 2\hat\beta - q_{0.025}]$, where $q$ are quantiles of the refits.

**The de-biased lasso** starts from a lasso $\hat\beta$ with residuals $e$. For each column, $Z_j$ is the residual of a *nodewise* lasso of
$X_j$ on the other columns, and

$$
b_j = \hat\beta_j + \frac{Z_j^\top e}{Z_j^\top X_j}
= \beta^*_j + \frac{Z_j^\top \varepsilon}{Z_j^\top X_j} + \sum_{k \ne j} \frac{Z_j^\top X_k}{Z_j^\top X_j}(\beta^*_k - \hat\beta_k).
$$ (debiasing)

The middle term is nearly normal. The last is the remaining bias, which is small if $Z_j$ is nearly orthogonal to the other columns. A smaller
nodewise penalty buys that with more variance. We cross-validate one penalty on a sample of columns, then lower it until the variance has grown by
60%. The initial lasso takes the largest penalty within one standard error of the cross-validated minimum. The bootstrap is wild: each residual is
multiplied by a standard normal, and the interval comes from the refits' t-statistics, with standard errors that allow for unequal variances.

In the library this is `DebiasedLasso(method="nodewise")`, and it is what Part II means by the de-biased lasso. ([The library's default](#default-method) is another.) The tuning of all three methods is ours. The paper states none of it; [the reference page](assumptions.md) lists what we assumed. Tuning is redone in every
replicate and then held fixed over its 500 resamples. The grid of two designs, four SNRs, two error laws, 100 replicates and three methods comes to
{{2 * 4 * 2 * 100 * 3 * 500:,}} bootstrap refits. It runs once, and feeds the next three chapters.
"""
