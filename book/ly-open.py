# %% [markdown]
r"""
# Liu and Yu's open questions

{cite:t}`liu2017` end by asking for more study, of non-Gaussian predictors in particular. Their design also leaves choices unstated, and a footnote
makes a claim that they do not show. This chapter takes those up on the [stand-in designs](ly-designs.ipynb), with skewed errors, and on part of the grid. All of it is simulation.

- At our default tuning, making the housing predictors Gaussian changes nothing ([](#x6)). A larger nodewise penalty reproduces the paper's finding on bias ([](#x7)).
- The order of the methods by MSE and by coverage survives every tuning that we tried. **The order by ranking does not** ([](#x7)).
- Partial ridge with paired resampling is a real compromise, with most of the coverage for a fraction of the MSE ([](#x8)).
- Ranking needs no bootstrap: the size of the lasso's coefficients does about as well, or better ([](#x9)).
- The plain bootstrap of the lasso is no worse than its consistent repairs, and none of them covers ([](#x11)).

## Do non-Gaussian predictors explain the housing results?

The paper connects the de-biased lasso's poor showing on the housing data with its non-normal predictors. To isolate that, we make a Gaussian twin of the
housing design: normal columns, transformed to have exactly the same sample covariance. The coefficients, the nodewise penalty and the errors themselves are the same.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
replicates = 100
resamples = 500
recordings = None

# %% Set-up
import numpy as np

import lassobook as lb
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import Scenario, liu_yu, simulate
from lassobook.simulation.metrics import (
    corrected_squared_bias,
    jackknife,
    leave_out,
    mean_and_error,
    rediscovery,
)

chapter = Chapter("ly-open", globals())
scenarios = {name: liu_yu.scenario(name, recordings) for name in liu_yu.DESIGNS}
count, B = chapter.size(replicates, quick=3), chapter.size(resamples, quick=20)
study = liu_yu.study(scenarios, count, B, seed)
housing, DATA = scenarios["Housing"], liu_yu.provenance(recordings)
fewer, B_fewer = max(2 * count // 5, 2), min(B, 200)  # for the experiments with many variants

# %% The experiment: a Gaussian twin of the housing design
nodewise = {name: liu_yu.nodewise_alpha(scenario) for name, scenario in scenarios.items()}
X = housing.design.values
normal = np.random.default_rng(seed).standard_normal(X.shape)
twin = np.linalg.qr(normal - normal.mean(axis=0))[0] @ np.linalg.cholesky(X.T @ X).T
twin = Scenario("Twin", lb.Design(twin), housing.beta, housing.scales)
pair = {
    "Housing": study["Housing", 2, "skewed"],
    "Gaussian twin": simulate(
        liu_yu.replicate,
        count,
        seed,
        liu_yu.label("Housing", 2),
        scenario=twin,
        snr=2,
        errors="skewed",
        resamples=B,
        nodewise_alpha=nodewise["Housing"],
    ),
}


# %% Draw both
def summaries(run, beta):
    """Estimates and standard errors, for each method."""
    errors, signal = run["coef"] - beta, beta != 0
    squared_bias = leave_out(lambda e: corrected_squared_bias(e).sum(axis=1), errors[:, :, signal])
    return {
        "Corrected bias²\nof non-zeros": jackknife(squared_bias),
        "Total MSE": mean_and_error((errors**2).sum(axis=2)),
        "Coverage of\nnon-zeros": mean_and_error(run["covered"][:, :, signal].mean(axis=2)),
        "Mean\nReDiscovery": mean_and_error(run["rediscovery"][:, :, 2].mean(axis=2)),
    }


twins = {name: summaries(run, housing.beta) for name, run in pair.items()}
figure, axes = figures.panels(1, 4)
values = []
for ax, metric in zip(axes, twins["Housing"], strict=True):
    estimate, error = np.transpose([twins[name][metric] for name in pair], (1, 2, 0))
    for m, method in enumerate(liu_yu.METHODS):
        figures.curve(ax, ["Real", "Twin"], estimate[m], error[m], method)
        values += [
            claims.Value(
                f"{' '.join(metric.split())}, {method}, {name}", estimate[m, i], error[m, i]
            )
            for i, name in enumerate(pair)
        ]
    ax.set(title=metric, xlim=(-0.3, 1.3), ylim=(0, None))
figures.finish(figure)
chapter.figure(
    "x-gaussian", figure,
    f"The housing design against a Gaussian twin with the same covariance, at SNR 2. There are {count} replicates of {B} resamples, and bars are two standard errors.",
    "Four panels in which each method's line between the real design and its twin is nearly flat.",
)  # fmt: skip
chapter.claim(
    "X6",
    "Do non-Gaussian predictors explain the housing results?",
    "Four metrics are reported on the design and on its Gaussian twin, at SNR 2.",
    values,
    DATA,
)

# %% [markdown]
r"""
**Not on our design, at our tuning.** The twin behaves like the real design. The de-biased lasso's total MSE is {{twins["Housing"]["Total MSE"][0][2]:.2f}} on the real columns and {{twins["Gaussian twin"]["Total MSE"][0][2]:.2f}} on the Gaussian ones, and on
both it is the least biased method for the non-zero coefficients. This is what {eq}`debiasing` suggests. With the design fixed, the bias term depends on $X$ only through $X^\top X$, and so does the variance if the errors have
one variance. Skewed columns can enter only through the shape of sums over 1540 rows.

## Which conclusions survive other tuning?

The paper does not say how it chose its penalties or resampled. We vary each choice at SNR 1, between its two plotted values. The nodewise penalty matters most: our
automatic choice is {{nodewise["fMRI"]:.3f}} on the fMRI design and {{nodewise["Housing"]:.3f}} on the housing design, and we try two far larger ones.
"""


# %% The experiment: twelve variants on the same responses
def assess(rng, scenario, variants, resamples):
    y, signal, rows = scenario.response(rng, snr=1), scenario.beta != 0, {}
    for name, (estimator, resampling) in variants.items():
        if estimator is None:  # the refit at the penalty that suits the lasso
            estimator = lb.LassoOLS(lb.Lasso().fit(scenario.design, y).alpha_)
        result = lb.bootstrap(
            estimator,
            scenario.design,
            y,
            resampling,
            resamples,
            adjust=False,
            random_state=rng,
            progress=False,
        )
        lower, upper = result.confidence_interval().T
        covered = (lower <= scenario.beta) & (scenario.beta <= upper)
        rows[name] = [
            np.sum((result.coef - scenario.beta) ** 2),
            covered[signal].mean(),
            rediscovery(result.ranks(), scenario.beta).mean(),
            np.mean(upper - lower),
        ]
        rows[f"errors of {name}"] = (result.coef - scenario.beta)[signal]
    return rows


VARIANTS = {
    "Lasso": (lb.Lasso(), "residual"),
    "Lasso, wild": (lb.Lasso(), "wild"),
    "Lasso, one s.e.": (lb.Lasso("cv-1se"), "residual"),
    "LassoOLS": (lb.LassoOLS(), "residual"),
    "LassoOLS, wild": (lb.LassoOLS(), "wild"),
    "LassoOLS, one s.e.": (lb.LassoOLS("cv-1se"), "residual"),
    "LassoOLS, lasso's penalty": (None, "residual"),
    "De-biased": (lb.DebiasedLasso(method="nodewise"), "wild"),
    "De-biased, residual": (lb.DebiasedLasso(method="nodewise"), "residual"),
    "De-biased, CV minimum": (lb.DebiasedLasso("cv", method="nodewise"), "wild"),
    "De-biased, nodewise 0.1": (lb.DebiasedLasso(nodewise_alpha=0.1, method="nodewise"), "wild"),
    "De-biased, nodewise 0.4": (lb.DebiasedLasso(nodewise_alpha=0.4, method="nodewise"), "wild"),
}
tuned = {
    name: simulate(
        assess,
        fewer,
        seed,
        liu_yu.label(name, 1),
        scenario=scenario,
        variants=VARIANTS,
        resamples=B_fewer,
    )
    for name, scenario in scenarios.items()
}

# %% Draw the variants
METRICS = ["Total MSE", "Coverage of non-zeros", "Mean ReDiscovery", "Mean length"]
figure, axes = figures.panels(2, 4, height=2.7, sharey=True)
values, bias = [], {}
for row, (design, run) in zip(axes, tuned.items(), strict=True):
    for name in VARIANTS:
        stack = leave_out(lambda e: corrected_squared_bias(e).sum(), run[f"errors of {name}"])
        bias[design, name] = stack[0]
        points = [*np.transpose(mean_and_error(run[name][:, :3])), jackknife(stack)]
        for ax, metric, point in zip(
            row, [*METRICS[:3], "Bias² of non-zeros"], points, strict=True
        ):
            figures.dot(ax, name, *point, name.split(",")[0])
            ax.set_title(f"{design}:\n{metric.replace(' of non-zeros', '').replace('Mean ', '')}")
            values.append(claims.Value(f"{metric}, {name}, {design}", *point))
    row[0].set_xscale("log")
axes[0, 0].invert_yaxis()
chapter.figure(
    "x-tuning", figure,
    f"""The three methods under other tuning, at SNR 1. A bare name is the book's default. Coverage and corrected squared bias are over the non-zero coefficients, and ReDiscovery is the mean over k = 1 to 20.
    There are {fewer} replicates of {B_fewer} resamples, and bars are two standard errors.""",
    "Dot plots of four metrics for twelve variants. A larger nodewise penalty gives the de-biased lasso more bias, less coverage and a better ranking.",
)  # fmt: skip
chapter.claim(
    "X7",
    "Which of Liu and Yu's conclusions survive other choices of the tuning that they leave unstated?",
    "Four metrics are reported for twelve variants, at SNR 1.",
    values,
    DATA,
)


def tuned_mean(design, name, metric):
    return tuned[design][name][:, METRICS.index(metric)].mean()


# %% [markdown]
r"""
**The orders by MSE and coverage survive; bias, ranking and nominal coverage depend on the nodewise penalty.** In every variant the de-biased lasso has much the largest MSE and much the best coverage.

At a nodewise penalty of 0.1, however, it ranks about as well as LassoOLS: {{tuned_mean("Housing", "De-biased, nodewise 0.1", "Mean ReDiscovery"):.1f}} against {{tuned_mean("Housing", "LassoOLS", "Mean ReDiscovery"):.1f}} on the housing design, and
{{tuned_mean("fMRI", "De-biased, nodewise 0.1", "Mean ReDiscovery"):.1f}} against {{tuned_mean("fMRI", "LassoOLS", "Mean ReDiscovery"):.1f}} on the fMRI design. A large penalty leaves $Z_j$ close to $X_j$, so the correction hands each feature whatever
signal the lasso left among its neighbours. That steadies the ranking and is a bias. On the housing design the squared bias of the non-zero coefficients rises to {{bias["Housing", "De-biased, nodewise 0.1"] / bias["Housing", "Lasso"]:.0f}} times the lasso's, and their coverage falls to
{{tuned_mean("Housing", "De-biased, nodewise 0.1", "Coverage of non-zeros"):.0%}}. That is the bias that the paper reports for its housing data, and that [we did not find](#ly4) under our defaults, so tuning may explain that difference. It cannot be the whole story: no penalty that we tried gives both the paper's bias and its ranking.

LassoOLS depends on its tuning too. Refitted at the penalty that suits the lasso, it scores {{tuned_mean("Housing", "LassoOLS, lasso's penalty", "Mean ReDiscovery"):.1f}} on the housing design, below the lasso's {{tuned_mean("Housing", "Lasso", "Mean ReDiscovery"):.1f}}.

## Can partial ridge have both coverage and low MSE?

The intervals of LassoOLS fail because an unselected coefficient is exactly zero in every refit. {cite:t}`liu2020` therefore leave the lasso's support unpenalised and put a
*ridge* penalty on the rest, so that every coefficient can move. The second stage minimises $\lVert y - Xb\rVert^2/n + \rho \sum_{j \notin S} b_j^2$ on standardised columns. A penalty of
$1/n$ means $\rho = 1$ if the columns have norm 1, which is the library's default, and $\rho = 1/n$ if they have mean square 1. We try both, and two values between, on the housing design.
"""

# %% The experiment: four ridge penalties, and the paired bootstrap at the default
RIDGES = {"1": 1.0, "0.1": 0.1, "0.01": 0.01, "1/n": 1 / len(X)}
variants = {name: (lb.LassoPartialRidge(ridge=ridge), "residual") for name, ridge in RIDGES.items()}
variants["1, paired"] = lb.LassoPartialRidge(), "paired"
ridged = simulate(
    assess,
    fewer,
    seed,
    liu_yu.label("Housing", 1),
    scenario=housing,
    variants=variants,
    resamples=B_fewer,
)

# %% Draw coverage against MSE
figure, ax = figures.panels(height=2.9)
points = {name: tuned["Housing"][name] for name in liu_yu.METHODS} | {
    name: ridged[name] for name in variants
}
for name, sample in points.items():
    mean, error = mean_and_error(sample)
    figures.curve(
        ax,
        [mean[0]],
        [mean[1]],
        [error[1]],
        name if name in liu_yu.METHODS else "Partial ridge",
        markersize=5,
    )
    if name in variants:
        ax.annotate(f"ρ = {name}", mean[:2], xytext=(6, -8), textcoords="offset points")
figures.guide(ax, 0.95)
ax.set(xscale="log", xlabel="Total MSE", ylabel="Coverage of non-zeros", ylim=(0, 1))
ax.margins(x=0.12)
figures.finish(figure)
chapter.figure(
    "x-partial-ridge", figure,
    f"Coverage against MSE for partial ridge, on the housing design at SNR 1. Residuals are resampled unless a point is marked paired. There are {fewer} replicates of {B_fewer} resamples, and bars are two standard errors of the coverage.",
    "As the ridge penalty falls, coverage rises toward 95% and the MSE rises toward and past the de-biased lasso's.",
)  # fmt: skip
chapter.claim(
    "X8", "Does partial ridge give coverage and low MSE together?", "MSE, coverage, ranking and length are reported on the housing design at SNR 1.",
    [claims.average(f"{metric}, {'ridge ' * (name in variants)}{name}", sample[:, i]) for name, sample in points.items() for i, metric in enumerate(METRICS)],
    DATA,
)  # fmt: skip

# %% [markdown]
r"""
**Not both in full, but paired resampling comes close.** With residuals resampled, the ridge penalty only trades one for the other, and by the time coverage nears 90% the MSE is that of the de-biased lasso. With rows resampled at $\rho = 1$, coverage of the
non-zero coefficients is {{ridged["1, paired"][:, 1].mean():.0%}}. The MSE is then {{ridged["1"][:, 0].mean() / points["De-biased"][:, 0].mean():.0%}} of the de-biased lasso's and {{ridged["1"][:, 0].mean() / points["Lasso"][:, 0].mean():.1f}} times the lasso's, and the intervals are
{{ridged["1, paired"][:, 3].mean() / points["De-biased"][:, 3].mean():.0%}} as long as the de-biased ones. They are still not 95% intervals.

## Does the order of entry rank as well as a bootstrap?

This question joins the two papers. The path of Part I ranks the features for the price of one fit, with no tuning: first in, first ranked. We score it on the study's own responses, beside the
bootstrap and beside another cheap ranking, the size of the cross-validated lasso's coefficients.
"""


# %% The experiment: rank by order of entry
def by_entry(rng, scenario, snr):
    nonzero = (
        lb.solution_path(scenario.design, scenario.response(rng, snr), max_steps=40).coefs != 0
    )
    return {
        "score": rediscovery(
            np.where(nonzero.any(axis=0), nonzero.argmax(axis=0), np.inf), scenario.beta
        ).mean()
    }


entry = {
    (name, snr): simulate(
        by_entry, count, seed, liu_yu.label(name, snr), scenario=scenario, snr=snr
    )["score"]
    for name, scenario in scenarios.items()
    for snr in liu_yu.SNRS
}

# %% Draw the rankings
figure, axes = figures.panels(1, 2, sharex=True, sharey=True)
values = []
for ax, name in zip(axes, scenarios, strict=True):
    scores = np.array(
        [study[name, snr, "skewed"]["rediscovery"].mean(axis=3) for snr in liu_yu.SNRS]
    )
    for m, method in enumerate(liu_yu.METHODS):
        figures.means(ax, liu_yu.SNRS, scores[:, :, m, 2], method)
    figures.means(
        ax,
        liu_yu.SNRS,
        scores[:, :, 0, 4],
        "Size of the lasso coefficient",
        color=figures.ORANGE,
        linestyle="--",
    )
    figures.means(
        ax,
        liu_yu.SNRS,
        [entry[name, snr] for snr in liu_yu.SNRS],
        "Order of entry",
        color=figures.BLACK,
        linestyle="--",
    )
    for snr, score in zip(liu_yu.SNRS, scores, strict=True):
        values.append(
            claims.average(
                f"Order of entry minus bootstrapped lasso, {name}, SNR {snr}",
                entry[name, snr] - score[:, 0, 2],
            )
        )
        values.append(
            claims.average(
                f"Coefficient size minus bootstrapped lasso, {name}, SNR {snr}",
                score[:, 0, 4] - score[:, 0, 2],
            )
        )
    ax.set(xscale="log", title=name)
    figures.ticks(ax, liu_yu.SNRS)
figures.finish(figure, "Signal-to-noise ratio", "Mean ReDiscovery", columns=3)
chapter.figure(
    "x-entry", figure,
    f"Two rankings that need no bootstrap (dashed) beside three that do. The score is the mean over k = 1 to 20, so a perfect ranking has 10.5. There are {count} replicates, and bars are two standard errors.",
    "The size of the lasso coefficient ranks level with or above the bootstraps; order of entry leads at low signal-to-noise ratios and gains little from higher ones.",
)  # fmt: skip
chapter.claim(
    "X9",
    "Does order of entry on the path, which costs one fit, rank as well as a bootstrap?",
    "Paired differences in mean ReDiscovery are reported.",
    values,
    DATA,
)

# %% [markdown]
r"""
**Yes at low SNR, and no at high.** On the fMRI design at SNR 0.5, order of entry scores {{entry["fMRI", 0.5].mean():.1f}}, against {{study["fMRI", 0.5, "skewed"]["rediscovery"][:, 1, 2].mean():.1f}} for the best bootstrap. But it gains little
from better data. The order is set mostly by correlation with the response, which is not the same as the size of a coefficient, however small the noise. The size of the cross-validated lasso's coefficient has no such ceiling, and it beats the bootstrapped
lasso at every SNR on both designs. It beats LassoOLS too, except on the housing design at low SNR, where they are level. A bootstrap tells how stable a ranking is; here it does not make the ranking better.

## The footnote on the plain bootstrap

The residual bootstrap of the lasso is inconsistent when some coefficients are zero {cite:p}`chatterjee2010`. There are two consistent repairs: resample around a *thresholded* lasso
{cite:p}`chatterjee2011`, or bootstrap the *adaptive* lasso {cite:p}`chatterjee2013`. Liu and Yu remark that at modest SNR the plain version does about as well. We threshold at $2\hat\sigma/\sqrt n$, and
use adaptive weights $1/(|\hat\beta_j| + \hat\sigma/\sqrt n)$, recomputed in every resample. Both constants are our choices.
"""


# %% The experiment: three bootstraps of the lasso
def unit_of(lasso, X, y):
    """The estimate of sigma / sqrt(n)."""
    return np.std(y - lasso.predict(X)) / np.sqrt(len(y))


class ThresholdedLasso(lb.Lasso):
    """Resamples are drawn around the thresholded lasso, and refitted by the plain one."""

    def fit(self, X, y):
        super().fit(X, y)
        self.coef_[abs(self.coef_) <= 2 * unit_of(self, X, y)] = 0
        return self

    def fit_resamples(self, resamples):
        return resamples.lasso(self.alpha_, start=self.coef_)


class AdaptiveLasso(lb.Lasso):
    """A second lasso, weighted by the first. In resamples, both keep their penalties."""

    def fit(self, X, y):
        super().fit(X, y)
        self.first_alpha_ = self.alpha_
        self.unit_ = unit_of(self, X, y)
        second = lb.Lasso(penalty_weights=self.weights(self.coef_)).fit(X, y)
        self.alpha_, self.coef_, self.intercept_ = second.alpha_, second.coef_, second.intercept_
        return self

    def fit_resamples(self, resamples):
        first = resamples.lasso(self.first_alpha_, start=self.coef_)
        return resamples.lasso(self.alpha_, penalty_weights=self.weights(first), start=self.coef_)

    def weights(self, coefs):
        return 1 / (abs(coefs) + self.unit_)


def three_bootstraps(rng, scenario, snr, resamples):
    X, y = scenario.design, scenario.response(rng, snr)
    rows = rng.integers(len(y), size=(resamples, len(y)))  # the same for all three
    plain, thresholded, adaptive = (
        lb.bootstrap(estimator, X, y, "residual", draws=rows, progress=False)
        for estimator in (lb.Lasso(), ThresholdedLasso(), AdaptiveLasso())
    )
    intervals = {
        "Plain": plain.confidence_interval(),
        # The thresholded lasso supplies the errors, and the plain one the estimate.
        "Thresholded": thresholded.confidence_interval() + (plain.coef - thresholded.coef)[:, None],
        "Adaptive": adaptive.confidence_interval(),
    }
    coverage = {}
    for name, interval in intervals.items():
        lower, upper = interval.T
        covered = (lower <= scenario.beta) & (scenario.beta <= upper)
        coverage[name] = [covered[group].mean() for group in scenario.groups.values()]
    return coverage


RATIOS = [0.5, 2, 20]
footnote = {
    snr: simulate(
        three_bootstraps,
        count,
        seed,
        liu_yu.label("Housing", snr),
        scenario=housing,
        snr=snr,
        resamples=B,
    )
    for snr in RATIOS
}

# %% Draw their coverage
figure, axes = figures.panels(1, 3, sharex=True, sharey=True)
values = []
for g, (ax, group) in enumerate(zip(axes, housing.groups, strict=True)):
    for name in footnote[2]:
        figures.means(ax, RATIOS, [footnote[snr][name][:, g] for snr in RATIOS], name)
        values += [
            claims.average(f"{name}, {group}, SNR {snr}", footnote[snr][name][:, g])
            for snr in RATIOS
        ]
    figures.guide(ax, 0.95)
    ax.set(xscale="log", title=f"{group.capitalize()} coefficients")
    figures.ticks(ax, RATIOS)
figures.finish(figure, "Signal-to-noise ratio", "Coverage of 95% intervals")
chapter.figure(
    "x-footnote", figure,
    f"The plain, thresholded and adaptive bootstraps of the lasso, on the housing design. There are {count} replicates of {B} resamples, and bars are two standard errors.",
    "All three schemes have coverage far below 95% for non-zero coefficients at low signal-to-noise ratios.",
)  # fmt: skip
chapter.claim(
    "X11",
    "Is the plain lasso bootstrap, though inconsistent, on a par with the thresholded and adaptive ones at low SNR?",
    "The coverage of 95% intervals is reported on the housing design.",
    values,
    DATA,
)

# %% [markdown]
r"""
**Yes, and that is faint praise.** At SNR 0.5 the plain bootstrap covers {{footnote[0.5]["Plain"][:, 0].mean():.0%}} of the large coefficients, the adaptive one {{footnote[0.5]["Adaptive"][:, 0].mean():.0%}} and the thresholded one
{{footnote[0.5]["Thresholded"][:, 0].mean():.0%}}. The repairs address an error on the *zero* coefficients, which all three cover anyway. They assume that the non-zero ones are large, and setting more of them to zero makes matters worse when they are not. Even at SNR 20, none reaches 90%.
"""
