# %% [markdown]
r"""
# Real designs

**Does the de-biased lasso hold its level on real designs?** Often not. On seven real design matrices, the published method's 95% intervals cover
{{span("Coverage of signals", "Published")}} of the non-zero coefficients, and its chance of a false finding, nominally 5%, is {{span("Familywise error", "Published")}}. **What does?** Least squares where there are rows to spare,
and otherwise scores that are exactly orthogonal to the columns most likely to mislead them. That is this library's default. It covers {{span("Coverage of signals", "Default")}}, with a familywise error of at most
{{result["Familywise error", "Default"].max():.1%}}. The price is longer intervals and fewer findings.

## The designs

Simulations of the de-biased lasso usually draw Gaussian columns. Real tables have near-copies, rare dummies and outlying rows. We take seven of them and keep only the
predictors, standardised, without constants or exact copies. The true coefficients are a least-squares fit to each table's own response: on every column of the three tall tables, and on the first few
columns of the lasso path for the four wide ones. They are scaled to a signal-to-noise ratio of {{real_designs.SNR:g}}. Half the responses have normal errors, and half have
[Liu and Yu's](ly-designs.ipynb) skewed, heteroscedastic ones.

The diabetes table is that of {cite:t}`efron2004`. The breast cancer table describes cell nuclei {cite:p}`street1993`, and we predict the largest area from the other measurements. Chemical yield and
the binary molecular fingerprints come from {cite:t}`kuhn2013`, and the speech features from {cite:t}`sakar2019`. The spectra, of meat, were recorded on a Tecator Infratec Food and Feed Analyzer; we sample 80
of them. The houses are 150 rows of [our design](ly-designs.ipynb) from the Ames table {cite:p}`decock2011`.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
replicates = 400
resamples = 999

# %% Set-up
import warnings

import numpy as np
import pandas as pd
from scipy import stats

import lassobook as lb
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import Scenario, designs, liu_yu, real_designs, remember, simulate

chapter = Chapter("real-designs", globals())
count = chapter.size(replicates, quick=4)
B = chapter.size(resamples, quick=39)
scenarios = {
    name: remember(liu_yu.with_scores, real_designs.scenario(name)) for name in real_designs.RECIPES
}


# %% Describe the designs
def describe(scenario):
    X = scenario.design.values
    correlations = abs(np.corrcoef(X, rowvar=False)) - np.eye(X.shape[1])
    return {
        "Design": scenario.name,
        "n": X.shape[0],
        "p": X.shape[1],
        "Signals": np.count_nonzero(scenario.beta),
        "Columns with a near-copy, %": round(100 * np.mean(correlations.max(axis=1) > 0.95)),
    }


shapes = pd.DataFrame([describe(scenario) for scenario in scenarios.values()])
tall = shapes.query("n >= 2 * p")["Design"].tolist()
wide = [name for name in scenarios if name not in tall]
chapter.table(
    "real-design-summary",
    shapes,
    "The seven real designs. A near-copy of a column is another whose correlation with it exceeds 0.95 in size.",
)

# %% [markdown]
r"""
## Coverage and false findings

*Published* is the estimator and wild bootstrap of {cite:t}`dezeure2017`, tuned [as in Part II](ly-designs.ipynb): `DebiasedLasso(method="nodewise")`. *Default* is `DebiasedLasso()`, which is
[described below](#default-method). On the tall designs we add least squares with its textbook standard errors. A *finding* is a coefficient whose adjusted p-value is at most 0.05, and the
*familywise error* is the chance that any zero coefficient is one.
"""

# %% The experiment: each method on the same responses
METHODS = {
    "Published": lb.DebiasedLasso(method="nodewise"),
    "Default": lb.DebiasedLasso(),
    "Least squares": lb.DebiasedLasso(robust=False),
}


def infer(rng, scenario, estimator, errors, resamples):
    y = scenario.response(rng, snr=1, errors=errors)  # errors of mean variance 1
    with warnings.catch_warnings():
        # A few fingerprints can be combinations of the selected ones. No interval counts as a miss.
        warnings.filterwarnings("ignore", "X has constant or duplicated")
        result = lb.bootstrap(
            estimator, scenario.design, y, n_resamples=resamples, random_state=rng, progress=False
        )
    lower, upper = result.confidence_interval().T
    signal, found = scenario.beta != 0, result.pvalues_adjusted <= 0.05
    return {
        "covered": ((lower <= scenario.beta) & (scenario.beta <= upper))[signal],
        "length": (upper - lower)[signal],
        "found": found[signal],
        "false finding": found[~signal].any(),
    }


def both_error_laws(replicate, count, scenario, **arguments):
    """Half the replicates under each law. Experiments on one scenario share their responses."""
    halves = [
        simulate(
            replicate,
            max(count // 2, 1),
            seed,
            f"{scenario.name}, {errors} errors",
            scenario=scenario,
            errors=errors,
            **arguments,
        )
        for errors in liu_yu.ERRORS
    ]
    return {name: np.concatenate([half[name] for half in halves]) for name in halves[0]}


runs = {
    (name, method): both_error_laws(infer, count, scenario, estimator=estimator, resamples=B)
    for name, scenario in scenarios.items()
    for method, estimator in METHODS.items()
    if name in tall or method != "Least squares"
}


# %% Summarise each run
def measures(run):
    """One value a replicate, for each measure."""
    weakest = run["covered"].mean(axis=0).argmin()
    return {
        "Coverage of signals": run["covered"].mean(axis=1),
        "Worst signal's coverage": run["covered"][:, weakest],
        "Familywise error": run["false finding"],
        "Power": run["found"].mean(axis=1),
    }


def tidy(samples, *keys):
    """A table of means and their standard errors, from samples that are labelled by `keys`."""
    rows = [
        (*labels, np.mean(sample), stats.sem(1.0 * sample)) for labels, sample in samples.items()
    ]
    return pd.DataFrame(rows, columns=[*keys, "estimate", "stderr"])


samples = {
    (name, method, measure): sample
    for (name, method), run in runs.items()
    for measure, sample in measures(run).items()
    if name in wide or measure != "Familywise error"  # the tall designs have no zeros
}
for name in scenarios:
    ratios = runs[name, "Default"]["length"] / runs[name, "Published"]["length"]
    samples[name, "Default", "Length over the published"] = np.nanmedian(ratios, axis=1)
summary = tidy(samples, "design", "method", "measure")
result = summary.set_index(["measure", "method", "design"])["estimate"].sort_index()


def span(measure, method):
    values = result[measure, method]
    return f"{values.min():.0%} to {values.max():.0%}"


# %% Draw coverage and false findings
def dot_panels(table, panel_measures, height):
    """A panel for each measure, with a row for each design and a marker for each method."""
    figure, axes = figures.panels(1, len(panel_measures), height=height, sharey=True)
    names, methods = list(table["design"].unique()), list(table["method"].unique())
    for ax, (measure, nominal) in zip(axes, panel_measures.items(), strict=True):
        for method, rows in table[table["measure"] == measure].groupby("method", sort=False):
            offset = 0.22 * (methods.index(method) - (len(methods) - 1) / 2)
            colour, marker = figures.METHODS[method]
            heights = rows["design"].map(names.index) + offset
            style = {"color": colour, "marker": marker, "linestyle": "", "elinewidth": 0.8}
            ax.errorbar(rows["estimate"], heights, xerr=2 * rows["stderr"], label=method, **style)
        if nominal:
            ax.axvline(nominal, color="0.4", linestyle=":", linewidth=1)
        ax.set_yticks(range(len(names)), names)
        ax.set_yticks(np.arange(len(names) - 1) + 0.5, minor=True)
        ax.tick_params(axis="y", which="both", length=0)
        ax.grid(axis="y", which="minor", color="0.9")
        ax.set(xlabel=measure.replace(", ", ",\n"), ylim=(len(names) - 0.5, -0.5))
    figures.finish(figure)
    return figure, table[table["measure"].isin(panel_measures)]


nominal = {"Coverage of signals": 0.95, "Worst signal's coverage": 0.95, "Familywise error": 0.05}
figure, data = dot_panels(summary, nominal, height=2.9)
chapter.figure(
    "real-validity",
    figure,
    f"""The published de-biased lasso and the library's default on seven real designs. Dotted lines are the nominal levels. The first three designs have no zero coefficient, and so no familywise error.
    There are {count} replicates of {B} resamples, and bars are two standard errors.""",
    "Dot plots by design. The default is near 95% coverage and below 5% error on every design. The published method covers almost nothing on the spectra, and errs in half the replicates or more on three wide designs.",
    data=data,
)
chapter.claim(
    "X12",
    "Does the de-biased lasso hold its level on real designs, and what does?",
    "Coverage of 95% intervals, familywise error at 5%, power and length are reported on seven real designs.",
    [
        claims.Value(f"{row.measure}, {row.method}, {row.design}", row.estimate, row.stderr)
        for row in summary.itertuples()
    ],
    "real designs, simulated responses",
)

# %% [markdown]
r"""
The published method's failures are large, and an average can hide them. On the breast cancer design it covers {{result["Coverage of signals", "Published", "Breast cancer"]:.0%}} of the coefficients, but one of them only
{{result["Worst signal's coverage", "Published", "Breast cancer"]:.0%}} of the time; and that design has {{shapes.set_index("Design").eval("n / p")["Breast cancer"]:.0f}} rows a column. Textbook least squares covers {{result["Coverage of signals", "Least squares"].mean():.0%}} on average over the tall designs.
On the speech features and the fingerprints the signals are covered fairly well, yet a zero coefficient is declared a finding in {{result["Familywise error", "Published", "Speech"]:.0%}} and {{result["Familywise error", "Published", "Fingerprints"]:.0%}} of the replicates.

The default covers every single signal at least {{result["Worst signal's coverage", "Default"].min():.0%}} of the time. (The worst of many estimates is a little low by chance alone.) Its familywise error is far below 5%, so it is cautious.

## Why the published method fails

By equation {eq}`debiasing` of Part II, the error of a de-biased estimate is a nearly normal noise term, plus a bias: the sum over the other columns of $Z_j^\top X_k\,(\beta^*_k - \hat\beta_k)/Z_j^\top X_j$. The theory needs
that bias to be small beside the standard error. But a nodewise lasso shrinks, so it leaves $Z_j$ correlated with any near-copy of $X_j$; and between near-copies, the initial lasso is apt to give the effect to the wrong one.

In a simulation the bias is known, so we can remove it and change nothing else. The bootstrap tries to estimate it too, so we use the normal law here, with Bonferroni's adjustment for findings.
"""


# %% The experiment: the published estimate, with and without its bias
def remove_bias(rng, scenario, errors):
    y, signal = scenario.response(rng, snr=1, errors=errors), scenario.beta != 0
    fit = lb.DebiasedLasso(method="nodewise").fit(scenario.design, y)
    # At a penalty that selects nothing, the estimate from the errors alone is the noise term.
    errors_alone = y - scenario.design.values @ scenario.beta
    noise = lb.DebiasedLasso(alpha=1e6, method="nodewise").fit(scenario.design, errors_alone).coef_
    X = scenario.design.values
    common = np.sum(np.median(X, axis=0) != X, axis=0) >= 10
    row, threshold = {}, stats.norm.isf(0.025 / len(signal))
    for version, error in (("Published", fit.coef_ - scenario.beta), ("Bias removed", noise)):
        t = abs(error) / fit.stderr_
        row[version, "Coverage of signals"] = np.mean(t[signal] <= stats.norm.isf(0.025))
        row[version, "Familywise error"] = np.any(t[~signal] > threshold)
        row[version, "Familywise error, common columns"] = np.any(t[~signal & common] > threshold)
    return row


causes = tidy(
    {
        (name, version, measure): sample
        for name, scenario in scenarios.items()
        for (version, measure), sample in both_error_laws(remove_bias, count, scenario).items()
        if name in wide or not measure.startswith("Familywise error")
    },
    "design",
    "method",
    "measure",
)
cause = causes.set_index(["measure", "method", "design"])["estimate"].sort_index()

# %% Draw both versions
nominal = {
    "Coverage of signals": 0.95,
    "Familywise error": 0.05,
    "Familywise error, common columns": 0.05,
}
figure, data = dot_panels(causes, nominal, height=2.5)
chapter.figure(
    "real-bias",
    figure,
    f"""The published de-biased lasso with normal critical values, before and after its true bias is subtracted. The responses and standard errors are the same.
    A common column differs from its median in at least ten rows.
    Dotted lines are the nominal levels. There are {count} replicates, and bars are two standard errors.""",
    "With the bias removed, coverage is above 95% on every design, and the familywise error is below 5% on all but the fingerprints. Among common columns it is below 5% there too.",
    data=data,
)

# %% [markdown]
r"""
**Bias explains the lost coverage.** Without it, every design covers at least {{cause["Coverage of signals", "Bias removed"].min():.0%}} of its signals. It also explains the false findings on the spectra and the speech features, which fall to
{{cause["Familywise error", "Bias removed", "Spectra"]:.0%}} and {{cause["Familywise error", "Bias removed", "Speech"]:.0%}}.

**Rare dummies are a second cause.** On the fingerprints the familywise error is still {{cause["Familywise error", "Bias removed", "Fingerprints"]:.0%}} without the bias. It is {{cause["Familywise error, common columns", "Bias removed", "Fingerprints"]:.1%}} among the columns that differ from their median in ten rows or more. For the
others, an estimate and its standard error rest on a few residuals, and their ratio is far from normal.

(default-method)=
## What the default does

Each estimate is $z_j^\top y$ for a *score* $z_j$ with $z_j^\top X_j = 1$. For a fixed score, the bias is then the sum of $z_j^\top X_k\,\beta^*_k$ over the other columns.

**With rows to spare, it is least squares**, which has no bias whatever the coefficients. That is when $n \ge 2p$, or when at least 20 degrees of freedom, and a fifth of the rows, are left over.

**Otherwise it uses hybrid scores**, which are exactly orthogonal to some columns and only shrunk away from the rest. The idea is that of {cite:t}`li2021`; the choice of columns is ours.

1. The *support* is the set of columns that the lasso selects, at the one-standard-error penalty. Backward elimination prunes it to the columns with $t^2 \ge 2\log p$, if least squares on such pruned
   supports cross-validates at least as well as the best lasso.
2. The score starts as $(I + XX^\top/p)^{-1}X_j$, the residual of a ridge regression. It is made orthogonal to the intercept and to the support, less column $j$.
3. It is then made orthogonal to the *rivals* of column $j$, worst first. Let column $k$ have the partial correlation $\rho$ with column $j$, and the t-statistic $t$ if it joined the model. Leaving it out shifts the estimate by
   $t\rho/\sqrt{1 - \rho^2}$ standard errors. It is a rival if that shift, with 2 added to $|t|$, exceeds 3.5; or 1.5, if column $j$ is outside the support. Up to 25 are taken, from the 50 worst.
4. If the score's cosine with what is left of $X_j$ has fallen below a half, that remainder replaces it.

**The standard error** is the larger of $\hat\sigma\lVert z_j\rVert$ and the sandwich $(\sum_i z_{ji}^2\tilde e_i^2)^{1/2}$. Here $\tilde e_i$ is the least-squares residual divided by $\sqrt{1 - h_i}$, for its leverage $h_i$, or by
$1 - h_i$ if the columns were selected. The t-statistic is referred to Student's law with at most $2(\sum_i z_{ji}^2)^2/\sum_i z_{ji}^4$ degrees of freedom, so a rare dummy gets long tails.

**For many coefficients at once**, each p-value becomes a normal score, which is compared with draws of $\max_j |z_j^\top w|/\lVert z_j\rVert$ for standard normal $w$. Nothing is refitted. An interval excludes zero exactly when
its p-value is small enough, and the same holds for simultaneous intervals and adjusted p-values.

There is no theorem behind the hybrid scores. Their constants were chosen by simulation, on Gaussian designs and on designs made from a dozen real tables, these among them. So this chapter shows that the method can hold where the
published one fails, and is not an independent test of it.

## What validity costs
"""

# %% Draw power and length
compared = summary[summary["method"] != "Least squares"]
figure, data = dot_panels(compared, {"Power": None, "Length over the published": 1}, height=2.5)
figure.axes[1].set_xscale("log")
figure.axes[1].xaxis.set_major_formatter("{x:g}")
chapter.figure(
    "real-cost",
    figure,
    f"""The share of signals that are findings, and the length of the default's 95% intervals over that of the published ones, as a median over the signals.
    There are {count} replicates of {B} resamples, and bars are two standard errors.""",
    "The default has about the published power on diabetes and speech, and less elsewhere. Its intervals are one to two times as long, and thousands of times as long on the spectra.",
    data=data,
)

# %% [markdown]
r"""
Apart from the spectra, the default's intervals are {{result["Length over the published", "Default"].drop("Spectra").min():.1f}} to {{result["Length over the published", "Default"].drop("Spectra").max():.1f}} times as long as the published ones. Its mean power over the seven designs is
{{result["Power", "Default"].mean():.0%}}, against {{result["Power", "Published"].mean():.0%}}. Much of the power that it gives up came with false findings, but not all: on the houses, where the published familywise error is {{result["Familywise error", "Published", "Houses"]:.1%}}, power falls from
{{result["Power", "Published", "Houses"]:.0%}} to {{result["Power", "Default", "Houses"]:.0%}}.

On the spectra the intervals are thousands of times as long, and nothing is found. Adjacent channels are nearly identical, so these data cannot say which one matters. Where near-copies leave no single column provable, test them together, with `group_test`.
It adjusts each column for those outside the group only, and combines the largest t-statistic with a Wald test. [The primer](primer.ipynb) has an example.

## Where the default falls short

A hybrid score protects against a column that is selected or that is a rival. A modest effect on a moderately correlated column can be neither. To look for that gap we put four pairs of equal-sized effects on adjacent
columns of a Gaussian design, with $n = 100$, $p = 200$ and AR(1) correlation 0.6, and vary their size.
"""

# %% The experiment: adjacent effects of growing size
SIZES = (0.15, 0.3, 0.45, 0.6, 0.9)
SIGNS = {"Same sign": 1, "Opposite signs": -1}
rng = np.random.default_rng(seed)
gaussian = lb.Design(designs.gaussian(rng, 100, 200, "ar1", 0.6))
scales = designs.error_scales(rng, 100)
liu_yu.with_scores(Scenario("Pairs", gaussian, np.zeros(200), scales))


def adjacent_pairs(size, sign):
    beta = np.zeros(200)
    beta[20::50], beta[21::50] = size, sign * size
    return Scenario("Pairs", gaussian, beta, scales)


fewer = max(count // 2, 2)
pairs = tidy(
    {
        (signs, method, size): both_error_laws(
            infer, fewer, adjacent_pairs(size, sign), estimator=METHODS[method], resamples=B
        )["covered"].mean(axis=1)
        for signs, sign in SIGNS.items()
        for method in ("Published", "Default")
        for size in SIZES
    },
    "signs",
    "method",
    "size",
)
lowest = pairs.groupby("method")["estimate"].min()

# %% Draw coverage against the size of the effects
figure, axes = figures.panels(1, 2, height=2.2, sharey=True)
for ax, signs in zip(axes, SIGNS, strict=True):
    for method, rows in pairs[pairs["signs"] == signs].groupby("method", sort=False):
        figures.curve(ax, rows["size"], rows["estimate"], rows["stderr"], method)
    figures.guide(ax, 0.95)
    ax.set_title(signs)
figures.finish(
    figure, "Size of each effect, in standard deviations of the errors", "Coverage of signals"
)
chapter.figure(
    "real-limits",
    figure,
    f"""Coverage of 95% intervals for four pairs of adjacent effects, on one Gaussian design with n = 100, p = 200 and AR(1) correlation 0.6.
    There are {fewer} replicates of {B} resamples, and bars are two standard errors.""",
    "Both methods start near 95%. With effects of the same sign the default dips lower than the published method and recovers; with opposite signs the published method falls further as the effects grow.",
    data=pairs,
)

# %% [markdown]
r"""
The default's coverage falls to {{lowest["Default"]:.0%}} at its lowest here, and the published method's to {{lowest["Published"]:.0%}}. So without rows to spare, read a 95% interval as approximate. It assumes that few effects are large.

(real-path-tests)=
## Tests along the path

The covariance test has a similar weakness. On a column that is non-zero in few rows, one outlying error looks like a signal ([](#fk-errors)). So when `covariance_test` has to estimate $\sigma$, it leaves the limit law
aside. It permutes the least-squares residuals of the active columns, and compares the step with the first steps of the permutations. Where $\sigma$ comes from least squares, each permutation estimates it again. `global_test` permutes in the same way for the largest drop in RSS.

Here are the sizes of the first test, when no column has an effect and the errors are log-normal.
"""


# %% The experiment: three tests of a true null
def test_noise(rng, design):
    y = rng.lognormal(size=len(design))
    theory = lb.covariance_test(design, y, max_steps=1, null="theory")
    permuted = lb.covariance_test(design, y, max_steps=1, random_state=rng)
    return {
        "Limit law": theory.pvalues[0] <= 0.05,
        "Permutation": permuted.pvalues[0] <= 0.05,
        "Global test": lb.global_test(design, y, random_state=rng).pvalue <= 0.05,
    }


rejections = {
    name: pd.DataFrame(simulate(test_noise, count, seed, f"{name}, noise", design=scenario.design))
    for name, scenario in scenarios.items()
}
sizes = pd.DataFrame({name: table.mean() for name, table in rejections.items()}).T
size_errors = pd.DataFrame({name: table.sem() for name, table in rejections.items()}).T
chapter.table(
    "real-sizes",
    (100 * sizes.join(size_errors.add_suffix(" s.e."))).reset_index(names="Design"),
    f"""The size at the 5% level, in percent, of the first covariance test under its limit law and by permutation, and of the global test. Errors are log-normal and sigma is estimated.
    There are {count} replicates; standard errors are in brackets.""",
    digits=2,
)

# %% [markdown]
r"""
The limit law's size is {{sizes["Limit law"].min():.0%}} to {{sizes["Limit law"].max():.0%}}, and the permutation's {{sizes["Permutation"].min():.1%}} to {{sizes["Permutation"].max():.1%}}. The global test's is {{sizes["Global test"].min():.1%}} to {{sizes["Global test"].max():.1%}}. Permuting assumes that the errors share one law, so it does not allow for unequal variances.
Part I gives $\sigma$, and so keeps the published law.

(dependent-rows)=
## Dependent rows

Real tables also repeat their subjects. Given `groups`, folds and multipliers go by group, and the sandwich sums $z_{ji}\tilde e_i$ within each group before squaring. The other standard error then allows for a variance that a group's rows share,
and the degrees of freedom are the effective number of groups, less those that the model uses up. For least squares, the sandwich gives way to a larger standard error only as far as it rests on few groups.

We try it on 40 groups of five rows. Half the error variance is shared within a group, and so is none, half or all of a column's variance.
"""

# %% The experiment: a panel
SHARED = {"Varies by row": 0.0, "Half shared": 0.5, "Constant in a group": 1.0}


def panel(rng, groups=40, rows=5):
    labels, shared = np.repeat(np.arange(groups), rows), np.array(list(SHARED.values()))
    X = np.sqrt(shared) * rng.standard_normal((groups, 3))[labels]
    X += np.sqrt(1 - shared) * rng.standard_normal(X.shape)
    y = X.sum(axis=1) + rng.standard_normal(groups)[labels] + rng.standard_normal(len(X))
    covered = {}
    for name, given in (("Ignoring groups", None), ("With groups", labels)):
        fitted = lb.bootstrap(lb.DebiasedLasso(), X, y, groups=given, random_state=rng)
        lower, upper = fitted.confidence_interval().T
        covered[name] = (lower <= 1) & (upper >= 1)
    return covered


panel_table = pd.DataFrame({"Column": list(SHARED)})
for name, covered in simulate(panel, 4 * count, seed, "Panel").items():
    panel_table[name] = 100 * covered.mean(axis=0)
    panel_table[f"{name} s.e."] = 100 * stats.sem(1.0 * covered)
chapter.table(
    "real-panel",
    panel_table,
    f"""Coverage of the default's 95% intervals, in percent, on a simulated panel of 40 groups of five rows, with three columns and normal errors.
    There are {4 * count:,} replicates; standard errors are in brackets.""",
)

# %% [markdown]
r"""
Ignoring the groups brings coverage down to {{panel_table["Ignoring groups"].min():.0f}}%, for the column that is constant within them. With `groups` it is {{panel_table["With groups"].min():.1f}}% to {{panel_table["With groups"].max():.1f}}%.
A coefficient that rests on one or two groups gets about that many degrees of freedom, and so a very long interval.
"""
