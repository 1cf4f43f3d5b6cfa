# %% [markdown]
r"""
# Coverage

**Whose 95% intervals cover?** Only the de-biased lasso's. Over the paper's settings they cover {{span(DEBIASED)}} of the non-zero coefficients,
against {{span(OLS)}} for LassoOLS and {{span(LASSO)}} for the lasso. {cite:t}`liu2017` report the same, and add that the short intervals of the
simpler methods are the more useful for coefficients that are zero or nearly so. We confirm the facts, and then check, in small samples, both the published de-biased lasso and
the library's default.

## Coverage against accuracy

Following the paper, we call the 20 largest true coefficients *large* and the other non-zero ones *small*. A coefficient's coverage is the share of the
{{count}} responses whose interval holds it, so a single point below has a standard error of up to {{0.5 / count**0.5:.2f}}.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
replicates = 100
resamples = 500
recordings = None
validity_replicates = 400

# %% Set-up
import numpy as np
import pandas as pd

import lassobook as lb
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import Scenario, designs, liu_yu, remember, simulate
from lassobook.simulation.metrics import mean_and_error

chapter = Chapter("ly-coverage", globals())

# %% The experiment, which three chapters share; its code is liu_yu.replicate
scenarios = {name: liu_yu.scenario(name, recordings) for name in liu_yu.DESIGNS}
count, B = chapter.size(replicates, quick=3), chapter.size(resamples, quick=20)
study = liu_yu.study(scenarios, count, B, seed)

# %% Draw each coefficient
LASSO, OLS, DEBIASED = range(3)
SHOWN = [(name, snr) for name in scenarios for snr in (0.5, 2)]


def by_group(design, snr, quantity, group, errors="skewed"):
    """(replicates, methods): the mean of a quantity over a group of coefficients."""
    scenario = scenarios[design]
    columns = np.flatnonzero(scenario.beta) if group == "non-zero" else scenario.groups[group]
    return study[design, snr, errors][quantity][:, :, columns].mean(axis=2)


def span(method):
    shares = [by_group(*setting, "covered", "non-zero")[:, method].mean() for setting in SHOWN]
    return f"{min(shares):.0%} to {max(shares):.0%}"


for id, design, original in (("ly-fig3", "fMRI", "3"), ("ly-figs1", "Housing", "S1")):
    scenario = scenarios[design]
    figure, axes = figures.panels(2, 3, height=2.2, sharex="col", sharey=True)
    for row, snr in zip(axes, (0.5, 2), strict=True):
        run = study[design, snr, "skewed"]
        mse = np.maximum(
            ((run["coef"] - scenario.beta) ** 2).mean(axis=0) / np.max(scenario.beta**2), 1e-8
        )
        for ax, (group, columns) in zip(row, scenario.groups.items(), strict=True):
            for m, method in enumerate(liu_yu.METHODS):
                figures.scatter(
                    ax,
                    mse[m, columns],
                    run["covered"][:, m, columns].mean(axis=0),
                    method,
                    markersize=3.2,
                )
            figures.guide(ax, 0.95)
            ax.set(xscale="log", title=f"SNR {snr}: {group}", ylim=(-0.04, 1.04))
    figures.finish(
        figure, "MSE over the largest squared coefficient", "Coverage of the 95% interval"
    )
    chapter.figure(
        id, figure,
        f"""Coverage against MSE on the {design} stand-in, a point for each coefficient and method. Large coefficients are the top 20, and small ones the other non-zeros.
        There are {count} replicates with skewed errors and {B} resamples each. The dotted line is 95%; MSE is cut at $10^{{-8}}$. [](#ly-coverage-grid) has Monte Carlo errors.""",
        "Six scatter plots. De-biased points lie near 95% coverage at large MSE; the other methods have small MSE and cover only the zeros.",
        f"Liu and Yu, Fig. {original}",
    )  # fmt: skip

# %% Draw the whole grid, and judge
figure, axes = figures.panels(2, 3, height=2.0, sharex=True, sharey=True)
for row, design in zip(axes, scenarios, strict=True):
    for ax, group in zip(row, ("large", "small", "zero"), strict=True):
        for m, method in enumerate(liu_yu.METHODS):
            for errors, line in zip(liu_yu.ERRORS, ("-", ":"), strict=True):
                samples = [
                    by_group(design, snr, "covered", group, errors)[:, m] for snr in liu_yu.SNRS
                ]
                colour, marker = figures.METHODS[method]
                label = method if errors == "skewed" else f"_{method}, Gaussian errors"
                figures.means(
                    ax, liu_yu.SNRS, samples, label, linestyle=line, color=colour, marker=marker
                )
        figures.guide(ax, 0.95)
        ax.set(xscale="log", title=f"{design}: {group}")
        figures.ticks(ax, liu_yu.SNRS)
figures.finish(figure, "Signal-to-noise ratio", "Mean coverage of 95% intervals")
chapter.figure(
    "ly-coverage-grid", figure,
    f"Mean coverage over the whole grid. Solid lines have skewed, heteroscedastic errors and dotted lines Gaussian ones. There are {count} replicates, and bars are two standard errors.",
    "The de-biased lasso stays near 95% in all six panels. The other two rise with the signal-to-noise ratio but stay far below it for non-zero coefficients.",
)  # fmt: skip

DATA, floor = liu_yu.provenance(recordings), 0.95 - 2.326 * np.sqrt(0.95 * 0.05 / 100)
values = []
for design, snr in SHOWN:
    for group in ("large", "small"):
        mean, error = mean_and_error(by_group(design, snr, "covered", group))
        for m, method in enumerate(liu_yu.METHODS):
            values.append(
                claims.judged(
                    f"{method}, {group}, {design}, SNR {snr}",
                    mean[m],
                    error[m],
                    (mean[m] >= floor) == (m == DEBIASED),
                )
            )
    values += [
        claims.within(
            f"{method}, zero, {design}, SNR {snr}",
            by_group(design, snr, "covered", "zero")[:, m],
            floor,
            1,
        )
        for m, method in enumerate(liu_yu.METHODS)
    ]
for design in scenarios:
    for m in (LASSO, OLS):
        high, low = (
            claims.average("", by_group(design, snr, "covered", "non-zero")[:, m])
            for snr in (2, 0.5)
        )
        values.append(
            claims.exceeds(
                f"{liu_yu.METHODS[m]}, non-zeros, {design}: SNR 2 minus SNR 0.5", high, low
            )
        )
chapter.claim(
    "LY7", "Only the de-biased lasso's 95% intervals cover the large and the small coefficients. All three cover the zeros, and the other two improve with the SNR.",
    f"A group is covered if its mean coverage is at least {floor:.3f}, the lower 1% point for one coefficient in the paper's 100 replicates. {claims.ORDERING}",
    values, DATA,
)  # fmt: skip

# %% [markdown]
r"""
The failure of the simpler methods has one main cause. A coefficient that the lasso misses is zero in the bootstrap's world, so the refits cluster at zero and
the interval does too. Their theory {cite:p}`chatterjee2011,liu2013` excludes this by assuming that every non-zero coefficient is large. In these designs most are not.

## Short intervals

Liu and Yu defend the short intervals. A narrow interval at zero says that an effect is negligible, they argue, where the de-biased interval suggests a small effect and leaves it in doubt. The next figure shows how short they are, and for which coefficients.
"""

# %% Draw lengths against the size of the coefficient, and judge
figure, axes = figures.panels(2, 2, height=2.1, sharex="col")
for (top, bottom), (design, scenario) in zip(axes.T, scenarios.items(), strict=True):
    run, size = study[design, 2, "skewed"], abs(scenario.beta)
    bins = [
        scenario.groups["zero"],
        *np.array_split(np.argsort(size)[-np.count_nonzero(size) :], 8),
    ]
    x = [size[columns].mean() for columns in bins]
    for m, method in enumerate(liu_yu.METHODS):
        for ax, quantity in ((top, "length"), (bottom, "null interval")):
            figures.means(
                ax, x, [run[quantity][:, m, columns].mean(axis=1) for columns in bins], method
            )
    top.set_xscale("symlog", linthresh=0.002, linscale=0.4)
    top.set(title=design, ylim=(0, None), xlim=(-0.0005, None))
axes[0, 0].set_ylabel("Mean length")
axes[1, 0].set_ylabel("Share that are [0, 0]")
figures.finish(figure, "Size of the true coefficient")
chapter.figure(
    "ly-lengths", figure,
    f"""The length of 95% intervals, and how often they are the single point zero, at SNR 2. The first point is the zero coefficients; the others are eighths of the non-zero ones.
    There are {count} replicates with skewed errors, and bars are two standard errors.""",
    "De-biased intervals are long for every size of coefficient. The others shrink toward zero length, and are often exactly zero, for small coefficients.",
)  # fmt: skip
values = []
for design, snr in SHOWN:
    for group in ("small", "zero"):
        length, empty = (
            by_group(design, snr, quantity, group) for quantity in ("length", "null interval")
        )
        for m in (LASSO, OLS):
            where = f"{liu_yu.METHODS[m]}, {group}, {design}, SNR {snr}"
            values += [
                claims.positive(
                    f"Length, De-biased minus {where}", length[:, DEBIASED] - length[:, m]
                ),
                claims.positive(f"Share of [0, 0], {where}", empty[:, m]),
            ]
chapter.claim(
    "LY13", "For small and zero coefficients the lasso's and LassoOLS's intervals are short, and can be [0, 0], where the de-biased lasso's are long.",
    claims.ORDERING, values, DATA,
)  # fmt: skip

# %% [markdown]
r"""
The description is accurate, but the comfort needs a warning. On the fMRI design at SNR 2, LassoOLS reports $[0, 0]$ for
{{by_group("fMRI", 2, "null interval", "zero")[:, OLS].mean():.0%}} of the zeros, and also for {{by_group("fMRI", 2, "null interval", "small")[:, OLS].mean():.0%}} of the small
coefficients and {{by_group("fMRI", 2, "null interval", "large")[:, OLS].mean():.0%}} of the large ones. A short interval shows that the method is consistent in leaving a
feature out. It does not show that the effect is small.

(validity)=
## Does the inference hold in small samples?

The study has $n$ above 1500. Many readers will have about 100 rows, and there the tuning decides whether the de-biased lasso is valid at all. We test the published
method, `DebiasedLasso(method="nodewise")`, with each of its three bootstraps, and then [the library's default](#default-method), `DebiasedLasso()`. The designs are Gaussian, which is the easy case: [real ones](real-designs.ipynb) are harder. We take $n = 100$, with the paper's skewed, heteroscedastic errors and three to five scattered signals of one noise standard deviation, with random signs.
Each setting has five draws of the design. Both methods were tuned by simulations of this kind, on other draws of the designs and errors. The last setting is deliberately hard: two pairs of adjacent signals of opposite sign, which nearly cancel.

The *familywise error* is the chance that any zero coefficient has an adjusted p-value of 0.05 or less, and *power* is the share of signals that do.
"""


# %% The experiment: small samples, three resampling schemes and the default
def small_worlds(p, kind, rho, signals, seed):
    rng, made = np.random.default_rng([seed, 100, p, signals]), []
    for _ in range(5):
        X, beta = lb.Design(designs.gaussian(rng, 100, p, kind, rho)), np.zeros(p)
        if signals:
            beta[rng.choice(p, signals, replace=False)] = rng.choice([-1, 1], signals)
        else:
            beta[[100, 101, 300, 301]] = [1, -1, 1, -1]
        made.append(liu_yu.with_scores(Scenario("", X, beta, designs.error_scales(rng, 100))))
    return made


def infer(rng, candidates, method, resampling, resamples):
    scenario = candidates[rng.integers(len(candidates))]
    y, signal = scenario.response(rng, snr=1), scenario.beta != 0  # errors of mean variance 1
    estimator = lb.DebiasedLasso(method=method)
    result = lb.bootstrap(
        estimator, scenario.design, y, resampling, resamples, random_state=rng, progress=False
    )
    lower, upper = result.confidence_interval().T
    covered, found = (
        (lower <= scenario.beta) & (scenario.beta <= upper),
        result.pvalues_adjusted <= 0.05,
    )
    return {
        "Covers signals": covered[signal].mean(),
        "Covers zeros": covered[~signal].mean(),
        "Familywise error": found[~signal].any(),
        "Power": found[signal].mean(),
    }


SMALL = {
    "p = 60, AR(1) 0.8": (60, "ar1", 0.8, 5),
    "p = 120, equal 0.6": (120, "equal", 0.6, 3),
    "p = 150, AR(1) 0.9": (150, "ar1", 0.9, 3),
    "p = 250, AR(1) 0.3": (250, "ar1", 0.3, 5),
    "p = 400, equal 0.4": (400, "equal", 0.4, 4),
    "p = 500, AR(1) 0.9": (500, "ar1", 0.9, 4),
    "Hard: p = 500, AR(1) 0.9, adjacent": (500, "ar1", 0.9, 0),
}
runs = chapter.size(validity_replicates, quick=4)
# Replicates and resamples. Residual and paired resampling get fewer, to save time.
EFFORT = {
    "wild": (runs, chapter.size(999, 39)),
    "residual": (runs, chapter.size(199, 39)),
    "paired": (max(runs // 4, 2), chapter.size(199, 39)),
    "default": (runs, chapter.size(999, 39)),
}
validity = {}
for name, setting in SMALL.items():
    candidates = remember(small_worlds, *setting, seed)
    for scheme, (times, draws) in EFFORT.items():
        method, resampling = ("auto", "wild") if scheme == "default" else ("nodewise", scheme)
        options = {"method": method, "resampling": resampling, "resamples": draws}
        validity[scheme, name] = pd.DataFrame(
            simulate(infer, times, seed, name, candidates=candidates, **options),
            dtype=float,
        )

# %% Tabulate each scheme
overall = {}
for scheme, (times, draws) in EFFORT.items():
    results = {name: validity[scheme, name] for name in SMALL}
    *ordinary, hard = results
    results["**Mean of these six**"] = overall[scheme] = sum(
        results[name] for name in ordinary
    ) / len(ordinary)
    table = pd.DataFrame([
        {"Design": name, **(100 * results[name].mean()), **(100 * results[name].sem()).add_suffix(" s.e.")}
        for name in [*ordinary, "**Mean of these six**", hard]
    ])  # fmt: skip
    subject = f"published de-biased lasso with the {scheme} bootstrap"
    if scheme == "default":
        subject = "library's default de-biased lasso"
    chapter.table(
        f"ly-validity-{scheme}", table,
        f"The {subject}, at n = 100, in percent. Intervals are nominally 95% and the familywise error 5%. Each row has {times} replicates of {draws} resamples; standard errors are in brackets.",
    )  # fmt: skip

# %% [markdown]
r"""
With the wild bootstrap, the published intervals cover {{overall["wild"]["Covers signals"].mean():.1%}} of the signals and {{overall["wild"]["Covers zeros"].mean():.1%}} of the zeros. The familywise
error is {{overall["wild"]["Familywise error"].mean():.1%}} and the power {{overall["wild"]["Power"].mean():.0%}}. The weakest ordinary setting covers {{min(validity["wild", name]["Covers signals"].mean() for name in ordinary):.1%}} of its signals: with many strongly
correlated columns, a nominal 95% interval for a real effect is nearer to 90%.

In the hard case coverage of the signals falls to {{validity["wild", hard]["Covers signals"].mean():.0%}}, and no resampling scheme mends it. The wild bootstrap's familywise error there is {{validity["wild", hard]["Familywise error"].mean():.0%}}. The lasso misses both
members of a cancelling pair, so the last term of {eq}`debiasing` is large, and a bootstrap built around that lasso cannot see what it missed. A smaller
`nodewise_alpha` reduces that term, at a cost in power.

The default covers {{overall["default"]["Covers signals"].mean():.1%}} of the signals in the six ordinary settings, and {{validity["default", hard]["Covers signals"].mean():.0%}} in the hard one. Its familywise error is
{{overall["default"]["Familywise error"].mean():.1%}} and {{validity["default", hard]["Familywise error"].mean():.1%}}. Its power in the ordinary settings is {{overall["default"]["Power"].mean():.0%}}, against the published method's {{overall["wild"]["Power"].mean():.0%}}.

Our paired scheme differs in one detail from the xyz-paired bootstrap of {cite:t}`dezeure2017`, as we understand it. That scheme projects the residual vector $e$ out of
$X$ and $Z$, so that the fitted coefficients are exactly true among the resampled rows. The lasso's residual is correlated with its $s$ selected columns, though, and projecting it out
shifts each resampled statistic by about $-s\,(\alpha/\sigma)^2$ times the observed one, which moves the interval away from zero. We project out the residual of least squares on the selected
columns, which leaves those columns unchanged.
"""
