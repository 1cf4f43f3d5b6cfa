# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
r"""
# Try your own setting

**Can the covariance test be trusted at your $n$, $p$ and correlation?**

## The setting

Change the parameters below and run the notebook again, or make a page with citable figures from
the command line:

```bash
lassobook run fk-setting -p n 60 -p p 200 -p rho 0.3 --output my-setting
```

As in [our reading](assumptions.md) of Fan and Ke (2014), each replicate draws a new Gaussian design
and scales its columns to norm 1, and there is no intercept. The errors have variance 1, on average
if they are heteroscedastic. So a signal of size $\theta$, alone in the model, is about $\theta$
standard errors from zero. The signals are equal, and sit on the first columns. There may be more
columns than rows.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
replicates = 1000
n = 100
p = 50
design = "ar1"  # "independent", "equal", "ar1", "block" (two halves) or "orthogonal"
rho = 0.5  # the correlation, in the designs that have one
signals = 2  # the number of non-zero coefficients
signal_size = 4.0
errors = "normal"  # "normal", "t" (5 degrees of freedom), "skewed" or "heteroscedastic"
sigma_known = True

# %% Set-up
import numpy as np
import pandas as pd

import lassobook as lb
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import designs, metrics, simulate_table, tables

ERROR_LAWS = {
    "normal": lambda rng, n: rng.standard_normal(n),
    "t": lambda rng, n: rng.standard_t(5, n) * np.sqrt(3 / 5),
    "skewed": lambda rng, n: designs.skewed_errors(rng, np.ones(n)),
    "heteroscedastic": lambda rng, n: designs.error_scales(rng, n) * rng.standard_normal(n),
}

# %% Refuse an impossible setting tags=["hide-input"]
chapter = Chapter("fk-setting", globals(), any_setting=True)
chapter.require("replicates", replicates >= 20, "at least 20")
chapter.require("n", n >= 20, "at least 20")
chapter.require("p", 4 <= p <= 2e7 / n, "at least 4, and n × p at most 20 million")
chapter.require("design", design in designs.KINDS, f"one of {designs.KINDS}")
chapter.require("p", design != "orthogonal" or p <= n, f"at most n = {n} in an orthogonal design")
chapter.require("rho", -1 < rho < 1, "between -1 and 1")
chapter.require("rho", rho >= 0 or design not in ("equal", "block"), "at least 0 in this design")
chapter.require("signals", 0 <= signals <= min(n, p) - 4, f"from 0 to {min(n, p) - 4}")
chapter.require("signal_size", 0 < signal_size <= 1e4, "above 0, and at most 10,000")
chapter.require("errors", errors in list(ERROR_LAWS), f"one of {tuple(ERROR_LAWS)}")

# %% [markdown]
r"""
## The experiment

We test a step with the covariance statistic and its limit law (Lockhart et al., 2014), and with the
spacing test (Tibshirani et al., 2016). If $\sigma$ is not known, the library estimates it, the
limit becomes an $F$ law, and we add the permutation test that the library then uses by default.
"""


# %% The experiment
def draw(rng):
    """One design and one error vector."""
    X = designs.unit_norm(designs.gaussian(rng, n, p, design, rho))
    return lb.Design(X), ERROR_LAWS[errors](rng, n)


def test_path(X, y, steps):
    """The covariance test along the path, and each test's p-values."""
    options = {"sigma": 1 if sigma_known else None, "fit_intercept": False, "max_steps": steps}
    test = lb.covariance_test(X, y, null="theory", **options)
    pvalues = {"Covariance test": test.pvalues, "Spacing test": test.spacing_pvalues}
    if not sigma_known:
        permuted = lb.covariance_test(X, y, null="permutation", n_permutations=199, **options)
        pvalues["Permutation test"] = permuted.pvalues
    return test, pvalues


def null_steps(rng, k0):
    """The three steps that follow the first k0, when there are k0 signals."""
    X, noise = draw(rng)
    y = signal_size * X.values[:, :k0].sum(axis=1) + noise
    test, pvalues = test_path(X, y, steps=2 * k0 + 8)  # some steps may be drops
    if len(test.statistics) < k0 + 3:
        raise ValueError(f"A path ended before step {k0 + 3}; lower signals or rho, or raise n.")
    model = test.path.coef_at(test.to_frame()["alpha"].iloc[k0])
    wanted = slice(k0, k0 + 3)
    return {
        "j": [1, 2, 3],
        "statistic": test.statistics[wanted],
        "signals_in": model[:k0].all(),  # only then is the null hypothesis true
        **{name: values[wanted] for name, values in pvalues.items()},
    }


def first_step(rng, k0, thetas):
    """The first p-value of each test, as the signals grow."""
    X, noise = draw(rng)
    signal = X.values[:, :k0].sum(axis=1)
    rows = []
    for theta in thetas:
        _, pvalues = test_path(X, theta * signal + noise, steps=1)
        for name, values in pvalues.items():
            rows.append({"theta": theta, "test": name, "pvalue": values[0]})
    return rows


count = chapter.size(replicates, quick=40)
null_runs = {
    k0: simulate_table(null_steps, count, seed, f"Null law, {k0} signals", k0=k0)
    for k0 in sorted({0, signals})
}
power_signals = max(signals, 1)
thetas = signal_size * np.array([0, 0.25, 0.5, 0.75, 1, 1.5])
power_run = simulate_table(first_step, count, seed, "Power", k0=power_signals, thetas=thetas)

# %% Describe the setting, and keep the paths whose null hypothesis is true tags=["hide-input"]
columns = {
    "independent": "independent columns",
    "equal": f"equal correlation {rho:g}",
    "ar1": f"AR(1) correlation {rho:g}",
    "block": f"correlation {rho:g} within two blocks",
    "orthogonal": "orthogonal columns",
}
sigma = "known" if sigma_known else "estimated"
setting = f"n = {n}, p = {p}, {columns[design]}, {errors} errors and σ {sigma}"


def counted(k0):
    return "1 signal" if k0 == 1 else f"{k0} signals"


def situation(k0):
    return f"After {counted(k0)}" if k0 else "Global null"


fewest = 20  # paths that a panel needs
true_nulls = {k0: run.query("signals_in") for k0, run in null_runs.items()}
paths = {k0: run["replicate"].nunique() for k0, run in true_nulls.items()}
true_nulls = {k0: run for k0, run in true_nulls.items() if paths[k0] >= fewest}
basis = f"There are {count:,} replicates, with {setting}."
if signals and signals in true_nulls:
    basis += f""" After {counted(signals)} of size {signal_size:g}, we use the {paths[signals]:,}
    paths that have taken in every signal by then."""

# %% [markdown]
r"""
## The null law

Once $k_0$ signals are in the model, the [limit law](fk-null.py#equation-limit-law) says that the
statistic $j$ steps later is exponential with mean $1/j$. It is proved for orthogonal designs,
strong signals and normal errors, as $p$ grows. We compare with these exponentials even if $\sigma$
is estimated, so the figure then shows the effect of that estimate too. The covariance test's
p-values, further down, allow for it; the spacing test takes the estimate for the truth.
"""

# %% Draw the null law
quantiles = {}
for k0, run in true_nulls.items():
    for j, statistics in run.groupby("j")["statistic"]:
        limit = metrics.exponential_quantiles(len(statistics), mean=1 / j)
        quantiles[k0, j] = pd.DataFrame({"limit quantile": limit, "statistic": np.sort(statistics)})

figure, axes = figures.panels(len(true_nulls), 3, height=2.1, squeeze=False)
for ax, ((k0, j), rows) in zip(axes.flat, quantiles.items(), strict=True):
    figures.exponential_quantiles(ax, len(rows), mean=1 / j)
    figures.points(ax, rows, "limit quantile", "statistic")
    ax.set_title(f"{situation(k0)}: $T_{{{k0 + j}}}$")
figures.finish(figure, "Quantile of the limit, Exp(1/j)", "Observed quantile")
chapter.figure(
    "fk-setting-null",
    figure,
    caption=f"""Three successive covariance statistics against their limits. {basis} The grey band
    holds 95% of draws from the limit, pointwise.""",
    alt="Q-Q plots of three successive statistics, each against a diagonal line in a grey band.",
    data=tables.joined(quantiles, ["signals", "j"]),
)

# %% What the null law shows
for k0 in true_nulls:
    distances = [
        metrics.ks_distance(quantiles[k0, j]["statistic"], claims.exponential(1 / j))
        for j in (1, 2, 3)
    ]
    by_chance = 1.36 / np.sqrt(paths[k0])
    chapter.say(
        f"**{situation(k0)}.** The Kolmogorov-Smirnov distances from the three limits are",
        "{:.3f}, {:.3f} and {:.3f}.".format(*distances),
        f"With {paths[k0]:,} draws from the limit itself, a distance exceeds {by_chance:.3f} about",
        "one time in twenty.",
    )
if signals not in true_nulls:
    chapter.say(
        f"Only {paths[signals]} of the {count:,} paths hold every signal after step {signals},",
        "which is too few to show the law of the later steps. That takes signals that are strong,",
        "few for the number of rows, and not too closely correlated with other columns.",
    )

# %% [markdown]
"""
## Size

A valid test rejects a true null hypothesis no more often than its nominal level. We follow step
$k_0 + 1$, on the paths that hold all $k_0$ signals by then. The spacing test has no p-value once
the path has dropped a column, and then counts as not rejecting.
"""

# %% Draw the size
test_names = list(power_run["test"].unique())
sizes = {}
for k0, run in true_nulls.items():
    first_null = run.query("j == 1").melt("replicate", test_names, "test", "pvalue")
    at_levels = first_null.merge(pd.DataFrame({"level": [0.01, 0.025, 0.05, 0.1, 0.2]}), "cross")
    at_levels["size"] = at_levels["pvalue"] <= at_levels["level"]
    sizes[k0] = tables.summarise(at_levels, "size", by=["test", "level"])

figure, axes = figures.panels(1, len(sizes), height=2.6, sharey=True, squeeze=False)
for ax, (k0, rows) in zip(axes.flat, sizes.items(), strict=True):
    figures.lines(ax, rows, "level", "size", by="test")
    ax.axline((0, 0), slope=1, color="0.4", linestyle=":", linewidth=1)
    ax.set_title(f"{situation(k0)}: step {k0 + 1}")
figures.finish(figure, "Nominal level", "Share of rejections", dodge=True)
chapter.figure(
    "fk-setting-size",
    figure,
    caption=f"""How often each test rejects a true null hypothesis. A test that is clearly above
    the dotted line is liberal. {basis} Bars are two standard errors.""",
    alt="Each test's rejection rate against its nominal level, beside the line of equality.",
    data=tables.joined(sizes, ["signals"]),
)

# %% What the sizes show
at_five = {k0: rows.query("level == 0.05").set_index("test")["size"] for k0, rows in sizes.items()}


def size_in_words(k0, test):
    size = at_five[k0][test]
    margin = 3 * np.sqrt(0.05 * 0.95 / paths[k0])
    if size > 0.05 + margin:
        return f"{size:.1%}, which is too often"
    if size < 0.05 - margin:
        return f"{size:.1%}, which is conservative"
    return f"{size:.1%}, which is within three standard errors of 5%"


for k0 in sizes:
    chapter.say(
        f"**{situation(k0)}, at the 5% level.**",
        *(f"The {test.lower()} rejects {size_in_words(k0, test)}." for test in test_names),
    )

# %% [markdown]
"""
## Power

Power here is the chance that the first step rejects the global null. Two equal signals are
[a hard case](fk-power.py) for the covariance test. A liberal test gains power that it has not
earned, so read this figure with the sizes under the global null.
"""

# %% Draw the power
power = tables.summarise(
    power_run.assign(power=power_run["pvalue"] <= 0.05), "power", by=["test", "theta"]
)
figure, ax = figures.panels(height=2.6)
figures.lines(ax, power, "theta", "power", by="test")
figures.guide(ax, 0.05)
ax.set(xlabel="Signal size θ", ylabel="Power at the 5% level", ylim=(0, 1.03))
figures.finish(figure, dodge=True)
chapter.figure(
    "fk-setting-power",
    figure,
    caption=f"""The power of the first step against {counted(power_signals)} of size θ. There are
    {count:,} replicates, with {setting}. Bars are two standard errors.""",
    alt="Each test's power against the size of the signals, with a dotted line at five percent.",
    data=power,
)

# %% The answer
covariance_power = power.set_index(["test", "theta"])["power"]["Covariance test", signal_size]
chapter.answer(
    f"This page finds out, for {setting}.",
    "When there is no signal, the first covariance test at the 5% level rejects",
    f"{size_in_words(0, 'Covariance test')}.",
    f"Against {counted(power_signals)} of size {signal_size:g}, its power is",
    f"{covariance_power:.0%}.",
)
chapter.references()
