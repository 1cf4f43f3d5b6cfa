# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
"""
# Liu and Yu's open questions

Liu and Yu (2017) end by asking for more study, of non-Gaussian predictors in particular. Their
design also leaves choices unstated, and a footnote makes a claim that they do not show. This
chapter takes those up on the [stand-in designs](ly-designs.py), with skewed errors, and on part of
the grid. All of it is simulation.

## Do non-Gaussian predictors explain the housing results?

The paper connects the de-biased lasso's poor showing on the housing data with its non-normal
predictors. To isolate that, we make a Gaussian twin of the housing design: normal columns,
transformed to have exactly the same sample covariance. The coefficients, the nodewise penalty and
the errors themselves are the same.

Several chapters share the study below. You can edit its `replicate`; an edit reruns the study. The
twin has a replicate of its own, which needs the same edit.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
replicates = 100
resamples = 500
recordings = None

# %% Set-up

import numpy as np
import pandas as pd

import lassobook as lb
from lassobook import DebiasedLasso, Lasso, LassoOLS, bootstrap
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import Scenario, liu_yu, metrics, simulate, simulate_table, tables
from lassobook.simulation.liu_yu import assess

chapter = Chapter("ly-open", globals())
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


# %% The experiment: a Gaussian twin of the housing design
def twin_replicate(rng, scenario, snr, resamples, nodewise_alpha):
    """The study's replicate, with the same random draws, at a given nodewise penalty."""
    X = scenario.design
    y = scenario.response(rng, snr, "skewed")
    methods = {
        "Lasso": (Lasso(), "residual"),
        "LassoOLS": (LassoOLS(), "residual"),
        "De-biased": (DebiasedLasso(nodewise_alpha=nodewise_alpha, method="nodewise"), "wild"),
    }
    rows = []
    for method, (estimator, resampling) in methods.items():
        result = bootstrap(
            estimator, X, y, resampling, resamples, adjust=False, random_state=rng, progress=False
        )
        rows.append({"estimator": method, **assess(result, scenario.beta)})
    return rows


housing = scenarios["Housing"]
X = housing.design.values
normal = np.random.default_rng(seed).standard_normal(X.shape)
orthonormal, _ = np.linalg.qr(normal - normal.mean(axis=0))
twin_columns = orthonormal @ np.linalg.cholesky(X.T @ X).T
twin = Scenario("Twin", lb.Design(twin_columns), housing.beta, housing.scales)

nodewise = {design: liu_yu.nodewise_alpha(scenario) for design, scenario in scenarios.items()}
twin_results = simulate(
    twin_replicate,
    count,
    seed,
    liu_yu.label("Housing", 2),  # the study's label, and so its errors
    scenario=twin,
    snr=2,
    resamples=B,
    nodewise_alpha=nodewise["Housing"],
)
pair = {
    "Housing": study["Housing"].sel(snr=2, errors="skewed"),
    "Gaussian twin": liu_yu.labelled(twin_results, twin),
}

# %% Summarise a run tags=["hide-input"]
BIAS = "Corrected bias² of non-zeros"
MSE = "Total MSE"
COVERAGE = "Coverage of non-zeros"
RANKING = "Mean ReDiscovery"
LENGTH = "Mean length"


def squared_bias(results):
    """One method's corrected squared bias, summed over the non-zeros, and its jackknife error."""
    errors = (results["coef"] - results["beta"]).sel(feature=results["beta"] != 0).to_numpy()
    stack = metrics.leave_out(lambda kept: metrics.corrected_squared_bias(kept).sum(), errors)
    return metrics.jackknife(stack)


def summary(run, names):
    """A row for each method: the mean of each named metric, and the squared bias."""
    rows = []
    for method in run["estimator"].to_numpy().tolist():
        results = run.sel(estimator=method)
        row = {"estimator": method}
        for name in names:
            row[name], row[f"{name} s.e."] = metrics.mean_and_error(results[name])
        row[BIAS], row[f"{BIAS} s.e."] = squared_bias(results)
        rows.append(row)
    return pd.DataFrame(rows)


def reported(name, row, metric):
    """One metric from a row of a summary, as a value of a claim."""
    return claims.Value(name, row[metric], row[f"{metric} s.e."])


# %% Draw the design and its twin
summaries = {}
for design, run in pair.items():
    per_replicate = {
        MSE: ((run["coef"] - run["beta"]) ** 2).sum("feature"),
        COVERAGE: run["covered"].where(run["beta"] != 0).mean("feature"),
        RANKING: run["rediscovery"].sel(ranking="99%", drop=True).mean("k"),
    }
    summaries[design] = summary(run.assign(per_replicate), [MSE, COVERAGE, RANKING])
twins = tables.joined(summaries, ["design"])

titles = {
    BIAS: "Corrected bias²\nof non-zeros",
    MSE: "Total MSE",
    COVERAGE: "Coverage of\nnon-zeros",
    RANKING: "Mean\nReDiscovery",
}
short_names = twins.replace({"design": {"Housing": "Real", "Gaussian twin": "Twin"}})
figure, axes = figures.panels(1, 4)
for ax, (metric, title) in zip(axes, titles.items(), strict=True):
    figures.lines(ax, short_names, "design", metric, by="estimator")
    ax.set(title=title, xlim=(-0.3, 1.3), ylim=(0, None))
figures.finish(figure)
chapter.figure(
    "x-gaussian",
    figure,
    caption=f"""The housing design against a Gaussian twin with the same covariance, at SNR 2. There
    are {count} replicates of {B} resamples, and bars are two standard errors.""",
    alt="""Four panels in which each method's line between the real design and its twin is nearly
    flat.""",
    data=twins,
)

# %% Report both
values = []
for metric in (BIAS, MSE, COVERAGE, RANKING):
    for method, rows in twins.groupby("estimator", sort=False):
        for design, row in rows.set_index("design").iterrows():
            values.append(reported(f"{metric}, {method}, {design}", row, metric))

chapter.claim(
    "X6",
    statement="Do non-Gaussian predictors explain the housing results?",
    rule="Four metrics are reported on the design and on its Gaussian twin, at SNR 2.",
    values=values,
    data=provenance,
)

# %% What the twin shows
debiased_mse = twins.query("estimator == 'De-biased'").set_index("design")[MSE]
chapter.say(
    chapter.conclusion(
        "**Not on our design, at our tuning.** The twin behaves like the real design."
    ),
    f"The de-biased lasso's total MSE is {debiased_mse['Housing']:.2f} on the real columns and",
    f"{debiased_mse['Gaussian twin']:.2f} on the Gaussian ones.",
    chapter.conclusion(
        "On both it is the least biased method for the non-zero coefficients. This is what the",
        "[de-biasing identity](ly-designs.py#equation-debiasing) suggests.",
    ),
    r"With the design fixed, the bias term depends on $X$ only through $X^\top X$, and so does the",
    "variance if the errors have one variance. Skewed columns can enter only through the shape of",
    f"sums over {len(X)} rows.",
)

# %% [markdown]
"""
## Which conclusions survive other tuning?

The paper does not say how it chose its penalties or resampled. We vary each choice at SNR 1,
between its two plotted values.
"""

# %% The nodewise penalties
chapter.say(
    chapter.conclusion("The nodewise penalty matters most."),
    f"Our automatic choice is {nodewise['fMRI']:.3f} on the fMRI design and",
    f"{nodewise['Housing']:.3f} on the housing design.",
    chapter.conclusion("We try two far larger ones."),
)


# %% The experiment: twelve variants on the same responses
def variants_replicate(rng, scenario, variants, resamples):
    """Draw a response at SNR 1; then bootstrap and score each variant on it."""
    X = scenario.design
    y = scenario.response(rng, snr=1)
    beta = scenario.beta

    rows = []
    for name, (estimator, resampling) in variants.items():
        if estimator is None:  # the refit at the penalty that suits the lasso
            estimator = LassoOLS(Lasso().fit(X, y).alpha_)
        result = bootstrap(
            estimator, X, y, resampling, resamples, adjust=False, random_state=rng, progress=False
        )
        lower, upper = result.confidence_interval().T
        covered = (lower <= beta) & (beta <= upper)
        rows.append(
            {
                "estimator": name,
                "coef": result.coef,
                "Total MSE": np.sum((result.coef - beta) ** 2),
                "Coverage of non-zeros": covered[beta != 0].mean(),
                "Mean ReDiscovery": metrics.rediscovery(result.ranks(), beta).mean(),
                "Mean length": np.mean(upper - lower),
            }
        )
    return rows


fewer = max(2 * count // 5, 2)  # many variants are costly, so they get fewer replicates
B_fewer = min(B, 200)


def run_variants(design, variants):
    """The variants' results on one design, labelled by replicate and method."""
    scenario = scenarios[design]
    results = simulate(
        variants_replicate,
        fewer,
        seed,
        liu_yu.label(design, 1),
        scenario=scenario,
        variants=variants,
        resamples=B_fewer,
    )
    return liu_yu.labelled(results, scenario)


VARIANTS = {
    "Lasso": (Lasso(), "residual"),
    "Lasso, wild": (Lasso(), "wild"),
    "Lasso, one s.e.": (Lasso("cv-1se"), "residual"),
    "LassoOLS": (LassoOLS(), "residual"),
    "LassoOLS, wild": (LassoOLS(), "wild"),
    "LassoOLS, one s.e.": (LassoOLS("cv-1se"), "residual"),
    "LassoOLS, lasso's penalty": (None, "residual"),
    "De-biased": (DebiasedLasso(method="nodewise"), "wild"),
    "De-biased, residual": (DebiasedLasso(method="nodewise"), "residual"),
    "De-biased, CV minimum": (DebiasedLasso("cv", method="nodewise"), "wild"),
    "De-biased, nodewise 0.1": (DebiasedLasso(nodewise_alpha=0.1, method="nodewise"), "wild"),
    "De-biased, nodewise 0.4": (DebiasedLasso(nodewise_alpha=0.4, method="nodewise"), "wild"),
}
tuned = {design: run_variants(design, VARIANTS) for design in scenarios}

# %% Draw the variants
summaries = {design: summary(run, [MSE, COVERAGE, RANKING]) for design, run in tuned.items()}
tuning = tables.joined(summaries, ["design"]).rename(columns={"estimator": "variant"})

titles = {MSE: "Total MSE", COVERAGE: "Coverage", RANKING: "ReDiscovery", BIAS: "Bias²"}
figure, axes = figures.panels(2, 4, height=2.7, sharey=True)
for panels, (design, rows) in zip(axes, tuning.groupby("design", sort=False), strict=True):
    for ax, (metric, title) in zip(panels, titles.items(), strict=True):
        for variant, row in rows.set_index("variant").iterrows():
            method = variant.partition(",")[0]
            figures.dot(ax, variant, row[metric], row[f"{metric} s.e."], method)
        ax.set_title(f"{design}:\n{title}")
    panels[0].set_xscale("log")
axes[0, 0].invert_yaxis()
chapter.figure(
    "x-tuning",
    figure,
    caption=f"""The three methods under other tuning, at SNR 1. A bare name is the book's default.
    Coverage and corrected squared bias are over the non-zero coefficients, and ReDiscovery is the
    mean over k = 1 to 20. There are {fewer} replicates of {B_fewer} resamples, and bars are two
    standard errors.""",
    alt="""Dot plots of four metrics for twelve variants. A larger nodewise penalty gives the
    de-biased lasso more bias, less coverage and a better ranking.""",
    data=tuning,
)

# %% Report the variants
by_variant = tuning.set_index(["design", "variant"])
values = []
for (design, variant), row in by_variant.iterrows():
    for metric in (MSE, COVERAGE, RANKING):
        values.append(reported(f"{metric}, {variant}, {design}", row, metric))
    values.append(reported(f"Bias² of non-zeros, {variant}, {design}", row, BIAS))

chapter.claim(
    "X7",
    statement="""Which of Liu and Yu's conclusions survive other choices of the tuning that they
    leave unstated?""",
    rule="Four metrics are reported for twelve variants, at SNR 1.",
    values=values,
    data=provenance,
)

# %% What survives
chapter.say(
    chapter.conclusion(
        "**The orders by MSE and coverage survive; bias, ranking and nominal coverage depend on",
        "the nodewise penalty.** In every variant the de-biased lasso has much the largest MSE and",
        "much the best coverage.",
    )
)

# %% What a larger nodewise penalty does
on_housing = by_variant.loc["Housing"]
on_fmri = by_variant.loc["fMRI"]
larger = "De-biased, nodewise 0.1"
bias_ratio = on_housing.loc[larger, BIAS] / on_housing.loc["Lasso", BIAS]
chapter.say(
    chapter.conclusion(
        "At a nodewise penalty of 0.1, however, it ranks about as well as LassoOLS."
    ),
    f"The two score {on_housing.loc[larger, RANKING]:.1f} and",
    f"{on_housing.loc['LassoOLS', RANKING]:.1f} on the housing design, and",
    f"{on_fmri.loc[larger, RANKING]:.1f} and {on_fmri.loc['LassoOLS', RANKING]:.1f} on the fMRI",
    "design. A large penalty leaves $Z_j$ close to $X_j$, so the correction hands each feature",
    "whatever signal the lasso left among its neighbours.",
    chapter.conclusion("That steadies the ranking and is a bias."),
    "On the housing design the squared bias of the non-zero coefficients is then",
    f"{bias_ratio:.0f} times the lasso's, and their coverage is",
    f"{on_housing.loc[larger, COVERAGE]:.0%}.",
    chapter.conclusion(
        "That is the bias that the paper reports for its housing data, and that",
        "[we did not find](ly-mse.py#ly4) under our defaults, so tuning may explain that",
        "difference. It cannot be the whole story: no penalty that we tried gives both the paper's",
        "bias and its ranking.",
    ),
)

# %% What the refit's penalty does
refit_score = on_housing.loc["LassoOLS, lasso's penalty", RANKING]
lasso_score = on_housing.loc["Lasso", RANKING]
relation = "below" if round(refit_score, 1) < round(lasso_score, 1) else "against"
chapter.say(
    chapter.conclusion("LassoOLS depends on its tuning too."),
    f"Refitted at the penalty that suits the lasso, it scores {refit_score:.1f} on the housing",
    f"design, {relation} the lasso's {lasso_score:.1f}.",
)

# %% [markdown]
r"""
## Can partial ridge have both coverage and low MSE?

The intervals of LassoOLS fail because an unselected coefficient is exactly zero in every refit.
Liu et al. (2020) therefore leave the lasso's support unpenalised and put a *ridge* penalty on the
rest, so that every coefficient can move. The second stage minimises
$\lVert y - Xb\rVert^2/n + \rho \sum_{j \notin S} b_j^2$ on standardised columns. A penalty of $1/n$
means $\rho = 1$ if the columns have norm 1, which is the library's default, and $\rho = 1/n$ if
they have mean square 1. We try both, and two values between, on the housing design.
"""

# %% The experiment: four ridge penalties, and the paired bootstrap at the default
RIDGES = {
    "ridge 1": (lb.LassoPartialRidge(ridge=1.0), "residual"),
    "ridge 0.1": (lb.LassoPartialRidge(ridge=0.1), "residual"),
    "ridge 0.01": (lb.LassoPartialRidge(ridge=0.01), "residual"),
    "ridge 1/n": (lb.LassoPartialRidge(ridge=1 / len(housing.design)), "residual"),
    "ridge 1, paired": (lb.LassoPartialRidge(ridge=1.0), "paired"),
}
ridged = run_variants("Housing", RIDGES)

# %% Draw coverage against MSE
defaults = tuned["Housing"].sel(estimator=list(liu_yu.METHODS))
compared = pd.concat(summary(run, [MSE, COVERAGE, RANKING, LENGTH]) for run in (defaults, ridged))
compared = compared.set_index("estimator")

points = {}
for name, row in compared.iterrows():
    estimator, resampling = (VARIANTS | RIDGES)[name]
    points[name] = {
        "estimator": "Partial ridge" if name in RIDGES else name,
        "ridge penalty": estimator.ridge if name in RIDGES else np.nan,
        "resampling": resampling,
        **row[[MSE, f"{MSE} s.e.", COVERAGE, f"{COVERAGE} s.e."]],
    }
trade_off = pd.DataFrame.from_dict(points, orient="index")

figure, ax = figures.panels(height=2.9)
figures.lines(ax, trade_off, MSE, COVERAGE, by="estimator", markersize=5, linestyle="")
for name in RIDGES:
    position = trade_off.loc[name, [MSE, COVERAGE]].tolist()
    ax.annotate(name.replace("ridge", "ρ ="), position, xytext=(6, -8), textcoords="offset points")
figures.guide(ax, 0.95)
ax.set(xscale="log", xlabel=MSE, ylabel=COVERAGE, ylim=(0, 1))
ax.margins(x=0.12)
figures.finish(figure)
chapter.figure(
    "x-partial-ridge",
    figure,
    caption=f"""Coverage against MSE for partial ridge, on the housing design at SNR 1. Residuals
    are resampled unless a point is marked paired. There are {fewer} replicates of {B_fewer}
    resamples, and bars are two standard errors of the coverage.""",
    alt="""As the ridge penalty falls, coverage rises toward 95% and the MSE rises toward and past
    the de-biased lasso's.""",
    data=trade_off,
)

# %% Report partial ridge
values = []
for name, row in compared.iterrows():
    for metric in (MSE, COVERAGE, RANKING, LENGTH):
        values.append(reported(f"{metric}, {name}", row, metric))

chapter.claim(
    "X8",
    statement="Does partial ridge give coverage and low MSE together?",
    rule="MSE, coverage, ranking and length are reported on the housing design at SNR 1.",
    values=values,
    data=provenance,
)

# %% What partial ridge shows
paired = compared.loc["ridge 1, paired"]
to_debiased = paired / compared.loc["De-biased"]
to_lasso = paired / compared.loc["Lasso"]
chapter.say(
    chapter.conclusion(
        "**Not both in full, but paired resampling comes close.** With residuals resampled, the",
        "ridge penalty only trades one for the other, and by the time coverage nears 90% the MSE",
        "is that of the de-biased lasso.",
    ),
    r"With rows resampled at $\rho = 1$, coverage of the non-zero coefficients is",
    f"{paired[COVERAGE]:.0%}. The MSE is then {to_debiased[MSE]:.0%} of the de-biased lasso's and",
    f"{to_lasso[MSE]:.1f} times the lasso's, and the intervals are {to_debiased[LENGTH]:.0%} as",
    "long as the de-biased ones.",
    chapter.conclusion("They are still not 95% intervals."),
)

# %% [markdown]
"""
## Does the order of entry rank as well as a bootstrap?

This question joins the two papers. The path of Part I ranks the features for the price of one fit,
with no tuning: first in, first ranked. We score it on the study's own responses, beside the
bootstrap and beside another cheap ranking, the size of the cross-validated lasso's coefficients.
"""


# %% The experiment: rank by order of entry
def entry_replicate(rng, scenario, snr):
    """Draw a response, and rank the features by the step at which each enters the path."""
    y = scenario.response(rng, snr)
    active = lb.solution_path(scenario.design, y, max_steps=40).coefs != 0
    first_step = np.where(active.any(axis=0), active.argmax(axis=0), np.inf)  # inf: never enters
    return {"score": metrics.rediscovery(first_step, scenario.beta).mean()}


runs = {}
for design, scenario in scenarios.items():
    for snr in liu_yu.SNRS:
        runs[design, snr] = simulate_table(
            entry_replicate, count, seed, liu_yu.label(design, snr), scenario=scenario, snr=snr
        )
entry = tables.joined(runs, ["design", "snr"])

# %% Draw the rankings
SIZE = "Size of the lasso coefficient"
ENTRY = "Order of entry"
entry_score = entry.set_index(["design", "snr", "replicate"])["score"].to_xarray()
scores = {}
summaries = {}
for design, run in study.items():
    found = run["rediscovery"].sel(errors="skewed", drop=True).mean("k")
    rankings = found.sel(ranking="99%", drop=True).to_dataset("estimator")
    rankings[SIZE] = found.sel(estimator="Lasso", ranking="Estimate alone", drop=True)
    rankings[ENTRY] = entry_score.sel(design=design, drop=True)
    scores[design] = rankings
    summaries[design] = tables.summarise_array(rankings.to_dataarray("ranking"), RANKING)
ranked = tables.joined(summaries, ["design"])

dashed = {
    SIZE: {"color": figures.ORANGE, "linestyle": "--"},
    ENTRY: {"color": figures.BLACK, "linestyle": "--"},
}
figure, axes = figures.panels(1, 2, sharex=True, sharey=True)
for ax, (design, panel) in zip(axes, ranked.groupby("design", sort=False), strict=True):
    for ranking, rows in panel.groupby("ranking", sort=False):
        figures.lines(ax, rows, "snr", RANKING, label=ranking, **dashed.get(ranking, {}))
    ax.set(xscale="log", title=design)
    figures.ticks(ax, liu_yu.SNRS)
figures.finish(figure, "Signal-to-noise ratio", "Mean ReDiscovery", columns=3)
chapter.figure(
    "x-entry",
    figure,
    caption=f"""Two rankings that need no bootstrap (dashed) beside three that do. The score is the
    mean over k = 1 to 20, so a perfect ranking has 10.5. There are {count} replicates, and bars are
    two standard errors.""",
    alt="""The size of the lasso coefficient ranks level with or above the bootstraps; order of
    entry leads at low signal-to-noise ratios and gains little from higher ones.""",
    data=ranked,
)

# %% Report the paired differences
values = []
for design, rankings in scores.items():
    for snr in liu_yu.SNRS:
        score = rankings.sel(snr=snr)
        for ranking, short_name in {ENTRY: "Order of entry", SIZE: "Coefficient size"}.items():
            name = f"{short_name} minus bootstrapped lasso, {design}, SNR {snr}"
            values.append(claims.average(name, score[ranking] - score["Lasso"]))

chapter.claim(
    "X9",
    statement="Does order of entry on the path, which costs one fit, rank as well as a bootstrap?",
    rule="Paired differences in mean ReDiscovery are reported.",
    values=values,
    data=provenance,
)

# %% What the order of entry shows
at_low_snr = ranked.query("design == 'fMRI' and snr == 0.5").set_index("ranking")[RANKING]
best_bootstrap = at_low_snr.drop([SIZE, ENTRY]).max()
chapter.say(
    chapter.conclusion("**Yes at low SNR, and no at high.**"),
    f"On the fMRI design at SNR 0.5, order of entry scores {at_low_snr[ENTRY]:.1f}, against",
    f"{best_bootstrap:.1f} for the best bootstrap.",
    chapter.conclusion(
        "But it gains little from better data. The order is set mostly by correlation with the",
        "response, which is not the same as the size of a coefficient, however small the noise.",
        "The size of the cross-validated lasso's coefficient has no such ceiling, and it beats the",
        "bootstrapped lasso at every SNR on both designs. It beats LassoOLS too, except on the",
        "housing design at low SNR, where they are level. A bootstrap tells how stable a ranking",
        "is; here it does not make the ranking better.",
    ),
)

# %% [markdown]
r"""
## The footnote on the plain bootstrap

The residual bootstrap of the lasso is inconsistent when some coefficients are zero
(Chatterjee and Lahiri, 2010). There are two consistent repairs: resample around a *thresholded*
lasso (Chatterjee and Lahiri, 2011), or bootstrap the *adaptive* lasso
(Chatterjee and Lahiri, 2013). Liu and Yu remark that at modest SNR the plain version does about as
well. We threshold at $2\hat\sigma/\sqrt n$, and use adaptive weights
$1/(|\hat\beta_j| + \hat\sigma/\sqrt n)$, recomputed in every resample. Both constants are our
choices.
"""


# %% The two repairs
def unit_of(lasso, X, y):
    """The estimate of sigma / sqrt(n)."""
    return np.std(y - lasso.predict(X)) / np.sqrt(len(y))


class ThresholdedLasso(Lasso):
    """Resamples are drawn around the thresholded lasso, and refitted by the plain one."""

    def fit(self, X, y):
        super().fit(X, y)
        self.coef_[abs(self.coef_) <= 2 * unit_of(self, X, y)] = 0
        return self

    def fit_resamples(self, resamples):
        return resamples.lasso(self.alpha_, start=self.coef_)


class AdaptiveLasso(Lasso):
    """A second lasso, weighted by the first. In resamples, both keep their penalties."""

    def fit(self, X, y):
        super().fit(X, y)
        self.first_alpha_ = self.alpha_
        self.unit_ = unit_of(self, X, y)
        second = Lasso(penalty_weights=self.weights(self.coef_)).fit(X, y)
        self.alpha_ = second.alpha_
        self.coef_ = second.coef_
        self.intercept_ = second.intercept_
        return self

    def fit_resamples(self, resamples):
        first = resamples.lasso(self.first_alpha_, start=self.coef_)
        return resamples.lasso(self.alpha_, penalty_weights=self.weights(first), start=self.coef_)

    def weights(self, coefs):
        return 1 / (abs(coefs) + self.unit_)


# %% The experiment: three bootstraps of the lasso
def footnote_replicate(rng, scenario, snr, resamples):
    """Draw a response, and find each bootstrap's coverage of each group of coefficients."""
    X = scenario.design
    y = scenario.response(rng, snr)
    draws = rng.integers(len(y), size=(resamples, len(y)))  # the same for all three
    plain = bootstrap(Lasso(), X, y, "residual", draws=draws, progress=False)
    thresholded = bootstrap(ThresholdedLasso(), X, y, "residual", draws=draws, progress=False)
    adaptive = bootstrap(AdaptiveLasso(), X, y, "residual", draws=draws, progress=False)
    intervals = {
        "Plain": plain.confidence_interval(),
        # The thresholded lasso supplies the errors, and the plain one the estimate.
        "Thresholded": thresholded.confidence_interval() + (plain.coef - thresholded.coef)[:, None],
        "Adaptive": adaptive.confidence_interval(),
    }

    rows = []
    for name, interval in intervals.items():
        lower, upper = interval.T
        covered = (lower <= scenario.beta) & (scenario.beta <= upper)
        for group, columns in scenario.groups.items():
            rows.append({"bootstrap": name, "group": group, "coverage": covered[columns].mean()})
    return rows


RATIOS = [0.5, 2, 20]
runs = {}
for snr in RATIOS:
    stream = liu_yu.label("Housing", snr)
    runs[snr] = simulate_table(
        footnote_replicate, count, seed, stream, scenario=housing, snr=snr, resamples=B
    )
footnote = tables.joined(runs, ["snr"])

# %% Draw their coverage
coverage = tables.summarise(footnote, "coverage", by=["group", "bootstrap", "snr"])

figure, axes = figures.panels(1, 3, sharex=True, sharey=True)
for ax, (group, rows) in zip(axes, coverage.groupby("group", sort=False), strict=True):
    figures.lines(ax, rows, "snr", "coverage", by="bootstrap")
    figures.guide(ax, 0.95)
    ax.set(xscale="log", title=f"{group.capitalize()} coefficients")
    figures.ticks(ax, RATIOS)
figures.finish(figure, "Signal-to-noise ratio", "Coverage of 95% intervals")
chapter.figure(
    "x-footnote",
    figure,
    caption=f"""The plain, thresholded and adaptive bootstraps of the lasso, on the housing design.
    There are {count} replicates of {B} resamples, and bars are two standard errors.""",
    alt="""All three schemes have coverage far below 95% for non-zero coefficients at low
    signal-to-noise ratios.""",
    data=coverage,
)

# %% Report their coverage
values = []
for group, panel in coverage.groupby("group", sort=False):
    for name, rows in panel.groupby("bootstrap", sort=False):
        for snr, row in rows.set_index("snr").iterrows():
            values.append(reported(f"{name}, {group}, SNR {snr:g}", row, "coverage"))

chapter.claim(
    "X11",
    statement="""Is the plain lasso bootstrap, though inconsistent, on a par with the thresholded
    and adaptive ones at low SNR?""",
    rule="The coverage of 95% intervals is reported on the housing design.",
    values=values,
    data=provenance,
)

# %% What the three bootstraps show
of_large = coverage.query("group == 'large' and snr == 0.5").set_index("bootstrap")["coverage"]
chapter.say(
    chapter.conclusion("**Yes, and that is faint praise.**"),
    f"At SNR 0.5 the plain bootstrap covers {of_large['Plain']:.0%} of the large coefficients, the",
    f"adaptive one {of_large['Adaptive']:.0%} and the thresholded one",
    f"{of_large['Thresholded']:.0%}.",
    chapter.conclusion(
        "The repairs address an error on the *zero* coefficients, which all three cover anyway.",
        "They assume that the non-zero ones are large, and setting more of them to zero makes",
        "matters worse when they are not. Even at SNR 20, none reaches 90%.",
    ),
)

# %% The answers
chapter.answer(
    "\n- ",
    chapter.conclusion(
        "At our default tuning, making the housing predictors Gaussian changes nothing (X6).",
        "A larger nodewise penalty reproduces the paper's finding on bias (X7).",
    ),
    "\n- ",
    chapter.conclusion(
        "The order of the methods by MSE and by coverage survives every tuning that we tried.",
        "**The order by ranking does not** (X7).",
    ),
    "\n- ",
    chapter.conclusion(
        "Partial ridge with paired resampling is a real compromise, with most of the coverage for",
        "a fraction of the MSE (X8).",
    ),
    "\n- ",
    chapter.conclusion(
        "Ranking needs no bootstrap: the size of the lasso's coefficients does about as well, or",
        "better (X9).",
    ),
    "\n- ",
    chapter.conclusion(
        "The plain bootstrap of the lasso is no worse than its consistent repairs, and none of",
        "them covers (X11).",
    ),
)
chapter.references()
