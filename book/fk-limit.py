# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
r"""
# Where the limit law holds

**At which sizes and correlations do the covariance statistics follow their limit?**

## More rows, more columns, less correlation

[Part I](fk-null.py) found $T_2$ and $T_3$ far from the [limit law](fk-null.py#equation-limit-law)
on correlated designs. But the law is a limit as $p$ grows, and that experiment stopped at $p = 50$,
with one correlation and 100 rows. Here we vary each of the three, under the global null.

The columns are Gaussian. Their correlation either decays along the row, as in an AR(1) series, or
is equal for all pairs. Independent columns are the control. They are not orthogonal: in a sample,
any two have a correlation of about $1/\sqrt n$.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
replicates = 40
responses = 100

# %% Set-up
from itertools import product

import numpy as np
import pandas as pd
from scipy import stats

import lassobook as lb
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.publishing.explorer import Explorer
from lassobook.simulation import (
    covariance_statistics,
    designs,
    metrics,
    simulate,
    simulate_table,
    tables,
)

chapter = Chapter("fk-limit", globals())
chapter.require("replicates", replicates >= 4, "at least 4")
chapter.require("responses", responses >= 4, "at least 4")


# %% The experiment: three statistics, with sigma known
def global_null(rng, *, n, p, kind, rho, responses):
    """Draw one design, and find the first three statistics for many responses of pure noise."""
    X = designs.gaussian(rng, n, p, kind, rho)
    return {"T": covariance_statistics(X, rng.standard_normal((responses, n)), 3)}


DESIGNS = {
    "Independent": {"kind": "independent", "rho": 0},
    "AR(1) 0.5": {"kind": "ar1", "rho": 0.5},
    "AR(1) 0.8": {"kind": "ar1", "rho": 0.8},
    "Equal 0.2": {"kind": "equal", "rho": 0.2},
    "Equal 0.5": {"kind": "equal", "rho": 0.5},
    "Equal 0.8": {"kind": "equal", "rho": 0.8},
}
WIDTHS = [10, 50, 300, 2000]
STEPS = [1, 2, 3]
count = chapter.size(replicates, quick=4)
each = chapter.size(responses, quick=4)
counts = {100: count, 2000: count // 2}  # by n; the larger designs are costly

statistics = {}  # for each setting and step, a row of statistics for each draw of the design
for n, p, design in product(counts, WIDTHS, DESIGNS):
    label = f"{design}, n = {n}, p = {p}"
    run = simulate(global_null, counts[n], seed, label, n=n, p=p, responses=each, **DESIGNS[design])
    for j, T in zip(STEPS, np.moveaxis(run["T"], -1, 0), strict=True):
        statistics[n, p, design, j] = T

# %% Measure distances and sizes tags=["hide-input"]
cutoff = -np.log(0.05)
ks = {}
size = {}  # of the 5% test that refers T_j to its own limit, Exp(1/j)
usual_size = {}  # of the usual test, which refers it to Exp(1)
for setting, T in statistics.items():
    n, p, design, j = setting
    name = f"T{j}, {design}, n = {n}, p = {p}"
    ks[setting] = claims.distance(f"KS distance of {name}", T, claims.exponential(1 / j))
    size[setting] = claims.average(f"Size of {name}", np.mean(j * T > cutoff, axis=1))
    usual_size[setting] = claims.average(name, np.mean(cutoff < T, axis=1))


def tabulated(values, column):
    """Values by setting, as a tidy table."""
    rows = [(*setting, value.estimate, value.stderr) for setting, value in values.items()]
    return pd.DataFrame(rows, columns=["n", "p", "design", "step", column, f"{column} s.e."])


STYLES = {
    "Independent": {"color": figures.BLACK, "marker": "o"},
    "AR(1) 0.5": {"color": figures.SKY, "marker": "s"},
    "AR(1) 0.8": {"color": figures.BLUE, "marker": "P"},
    "Equal 0.2": {"color": figures.ORANGE, "marker": "^", "linestyle": "--"},
    "Equal 0.5": {"color": figures.RED, "marker": "v", "linestyle": "--"},
    "Equal 0.8": {"color": figures.PURPLE, "marker": "D", "linestyle": "--"},
}


def against_width(table, column, level, label):
    """A row of panels for each n and a column for each step, with a dotted line at `level`."""
    figure, axes = figures.panels(2, 3, height=2.1, sharex=True, sharey=True)
    for ax, ((n, j), panel) in zip(axes.flat, table.groupby(["n", "step"]), strict=True):
        for design, rows in panel.groupby("design", sort=False):
            figures.lines(ax, rows, "p", column, label=design, **STYLES[design])
        figures.guide(ax, level)
        ax.set(xscale="log", title=f"n = {n}: $T_{j}$")
        figures.ticks(ax, WIDTHS)
    axes[0, 0].set_ylim(bottom=0)
    figures.finish(figure, "Number of columns p", label, columns=6)
    return figure


SIMULATED = f"""Global null, σ known. Each point has {each} responses on each of {counts[100]}
designs at n = 100, and of {counts[2000]} at n = 2000. Bars are two standard errors."""
DECAYING = ["Independent", "AR(1) 0.5", "AR(1) 0.8"]
EQUAL = ["Equal 0.5", "Equal 0.8"]

# %% Draw the distances
distances = tabulated(ks, "KS distance")
nears_the_limit = [
    claims.exceeds("", ks[2000, 10, design, j], ks[2000, 2000, design, j]).holds
    for design, j in product(DECAYING, [2, 3])
]
stays_away = [
    ks[n, p, design, 2].within(low=claims.KS_LIMIT).holds
    for n, p, design in product(counts, WIDTHS, EQUAL)
]
chapter.figure(
    "x-limit",
    against_width(distances, "KS distance", claims.KS_LIMIT, "KS distance from Exp(1/j)"),
    caption=f"""How far the first three statistics are from their limits. {SIMULATED} The dotted
    line is the distance that Part I counts as close. Sampling error alone gives a distance of about
    {0.87 / np.sqrt(each * counts[2000]):.2f}.""",
    alt="""Six panels. With 2000 rows, the distances of the later statistics fall as columns are
    added if the correlation decays. Under equal correlation of 0.5 or 0.8 the second statistic
    stays above the dotted line.""",
    data=distances,
    holds=nears_the_limit + stays_away,
)

# %% What the distances show
far = distances.set_index(["n", "p", "design", "step"])["KS distance"].sort_index()
strong_equal_grows = claims.exceeds(
    "", ks[2000, 2000, "Equal 0.8", 2], ks[2000, 10, "Equal 0.8", 2]
)
chapter.say(
    chapter.conclusion(
        "**With many rows and a decaying correlation, more columns bring the later statistics near",
        "their limit.**",
        holds=[*nears_the_limit, far[2000, 2000].loc[DECAYING] < 0.08],
    ),
    "With 2000 rows and AR(1) correlation 0.8, the distance of $T_2$ falls from",
    f"{far[2000, 50, 'AR(1) 0.8', 2]:.2f} at $p = 50$ to {far[2000, 2000, 'AR(1) 0.8', 2]:.2f} at",
    f"$p = 2000$, where independent columns give {far[2000, 2000, 'Independent', 2]:.2f}.",
    "Presumably, among many columns, the first few to enter are seldom neighbours.",
)
chapter.say(
    chapter.conclusion(
        "**Under equal correlation they do not.**", holds=[*stays_away, strong_equal_grows.holds]
    ),
    f"At a correlation of 0.8 the same two distances are {far[2000, 50, 'Equal 0.8', 2]:.2f} and",
    f"{far[2000, 2000, 'Equal 0.8', 2]:.2f}. Any two columns that enter are then correlated,",
    "however many there are, so $T_2$ stays [a mixture of two laws](fk-null.py). At $p = 2000$,",
    f"correlations of 0.2 and 0.5 give {far[2000, 2000, 'Equal 0.2', 2]:.2f} and",
    f"{far[2000, 2000, 'Equal 0.5', 2]:.2f}.",
)
rows_matter = claims.exceeds("", ks[100, 2000, "Independent", 3], ks[2000, 2000, "Independent", 3])
chapter.say(
    chapter.conclusion("**The rows matter too.**", holds=rows_matter.holds),
    f"With 2000 independent columns, $T_3$ is at {far[100, 2000, 'Independent', 3]:.2f} from its",
    f"limit on 100 rows, and at {far[2000, 2000, 'Independent', 3]:.2f} on 2000. Even at Part I's",
    f"size of 100 by 50, independent columns give {far[100, 50, 'Independent', 2]:.2f} for $T_2$",
    f"and {far[100, 50, 'Independent', 3]:.2f} for $T_3$. So not all of the distance found there",
    "is due to the designs' correlation.",
)

# %% [markdown]
r"""
## What that does to a test

A distance can come from the small values of a statistic, which no test looks at. So we also count
how often $T_j$ passes the 5% point of its own limit. The Q selector and TailStop, in
[the next chapter](fk-open.py#x-model-size), rely on those laws. The usual test of a later step does
not: it compares $T_j$ with $\mathrm{Exp}(1)$.
"""

# %% Draw the sizes
sizes = tabulated(size, "size").merge(tabulated(usual_size, "size against Exp(1)"))
first = sizes.query("step == 1")["size"]
later = sizes.query("step > 1")
of_strong_equal = later.query("design == 'Equal 0.8'")["size"]
of_many_decaying = later.query("design in @DECAYING and p >= 50")["size"]
chapter.figure(
    "x-limit-size",
    against_width(sizes, "size", 0.05, "Size at the 5% level"),
    caption=f"How often each statistic passes the 5% point of its own limit, Exp(1/j). {SIMULATED}",
    alt="""Six panels. The first test's size lies between four and nine percent. The later ones are
    mostly near or below five percent, and rise to about ten under strong equal correlation.""",
    data=sizes,
    holds=[first.between(0.04, 0.09), later["size"].median() < 0.05, of_strong_equal.max() > 0.09],
)

# %% What the sizes show
usual_is_safe = later["size against Exp(1)"] + 3 * later["size against Exp(1) s.e."] < 0.05
chapter.say(
    f"Over the {len(first)} settings, the first test's size is {first.mean():.1%} on average, and",
    f"at most {first.max():.1%}. Against their own limits, the later statistics reject",
    f"{of_many_decaying.min():.1%} to {of_many_decaying.max():.1%} of the time if the correlation",
    f"decays and $p \\ge 50$, and {of_strong_equal.min():.1%} to {of_strong_equal.max():.1%} under",
    "an equal correlation of 0.8.",
    chapter.conclusion(
        "The usual test of a later step is conservative in every setting.", holds=usual_is_safe
    ),
    f"Its size is at most {later['size against Exp(1)'].max():.1%}.",
)

# %% [markdown]
r"""
## With $\sigma$ estimated

Fan and Ke (2014) take $\sigma$ as known. The library estimates it by least squares if $n \ge 2p$,
and otherwise from the residuals of a cross-validated lasso. One can then refer $jT_j$ to an $F$ law
with 2 and the residual degrees of freedom, or permute the residuals, as the library does by
default. We try both beside the known $\sigma$, on the same responses, with 100 rows.
"""


# %% The experiment: sigma known and estimated
def unknown_sigma(rng, *, p, kind, rho, responses, n=100):
    """Draw one design; for each response of pure noise, find the p-values of two steps."""
    X = lb.Design(designs.gaussian(rng, n, p, kind, rho))
    steps = np.array([1, 2])
    rows = []
    for y in rng.standard_normal((responses, n)):
        test = lb.covariance_test(X, y, fit_intercept=False, max_steps=2, random_state=rng)
        scaled = steps * test.statistics
        pvalues = {
            "Known": np.exp(-scaled * test.sigma**2),  # the true sigma is 1
            "Estimated, F law": stats.f.sf(scaled, 2, test.df),
            "Estimated, permutation": [test.pvalues[0], np.nan],  # it has no law for 2 T2
        }
        for sigma, (first, second) in pvalues.items():
            rows.append({"sigma": sigma, "first": first, "second": second})
    return rows


fewer = each // 4
runs = {}
for design, p in product(["Independent", "AR(1) 0.8", "Equal 0.5"], [10, 50, 300]):
    label = f"Sigma estimated, {design}, p = {p}"
    runs[design, p] = simulate_table(
        unknown_sigma, count, seed, label, p=p, responses=fewer, **DESIGNS[design]
    )
pvalues = tables.joined(runs, ["design", "p"])

# %% Draw both
by = ["design", "p", "sigma"]
first_sizes = tables.summarise(pvalues.assign(size=pvalues["first"] <= 0.05), "size", by)
rows = []
for setting, second in pvalues.dropna().groupby(by, sort=False)["second"]:
    distance = claims.distance("", second.to_numpy().reshape(count, -1), stats.uniform.cdf)
    rows.append((*setting, distance.estimate, distance.stderr))
second_distances = pd.DataFrame(rows, columns=[*by, "KS distance", "KS distance s.e."])
estimated = first_sizes.merge(second_distances, how="left")
by_sigma = estimated.pivot(index=["design", "p"], columns="sigma")
shifts = {
    measure: abs(by_sigma[measure, "Estimated, F law"] - by_sigma[measure, "Known"])
    for measure in ("size", "KS distance")
}
mean_size = by_sigma["size"].mean()
changes_little = [shift < 0.02 for shift in shifts.values()]

figure, axes = figures.panels(2, 3, height=1.9, sharex=True, sharey="row")
for (top, bottom), (design, rows) in zip(
    axes.T, estimated.groupby("design", sort=False), strict=True
):
    figures.lines(top, rows, "p", "size", by="sigma")
    figures.lines(bottom, rows, "p", "KS distance", by="sigma")
    figures.guide(top, 0.05)
    figures.guide(bottom, claims.KS_LIMIT)
    top.set(xscale="log", title=design)
    figures.ticks(top, [10, 50, 300])
axes[0, 0].set(ylabel="Size of the first test", ylim=(0, None))
axes[1, 0].set(ylabel="KS distance of $T_2$", ylim=(0, None))
figures.finish(figure, "Number of columns p", dodge=True)
chapter.figure(
    "x-limit-sigma",
    figure,
    caption=f"""The first two steps with σ known and estimated, at n = 100. The estimate is by least
    squares at p = 10 and 50, and by the lasso at p = 300. Global null, {fewer} responses on each of
    {count} designs, bars of two standard errors.""",
    alt="""Six panels. The sizes and distances with sigma estimated and the F law are within 0.02 of
    those with sigma known. The permutation test's size is lower on average.""",
    data=estimated,
    holds=[*changes_little, mean_size["Estimated, permutation"] < mean_size["Estimated, F law"]],
)

# %% What estimating sigma does
chapter.say(
    chapter.conclusion("**Under the global null it changes little.**", holds=changes_little),
    f"The distance of $T_2$ moves by at most {shifts['KS distance'].max():.3f}. Over the nine",
    f"settings, the first test's mean size is {mean_size['Known']:.1%} with $\\sigma$ known,",
    f"{mean_size['Estimated, F law']:.1%} with the $F$ law, and",
    f"{mean_size['Estimated, permutation']:.1%} by permutation. These errors are normal, and there",
    "are no signals for the estimate to miss. [Real designs](real-designs.py#real-path-tests) has",
    "harder cases.",
)

# %% Report the distances and sizes
values = []
for setting in product(counts, [50, 2000], DESIGNS, STEPS):
    values += [ks[setting], size[setting]]
for _, row in estimated.iterrows():
    name = f"Size of T1, {row['design']}, n = 100, p = {row['p']}, σ: {row['sigma']}"
    values.append(claims.Value(name, row["size"], row["size s.e."]))

chapter.claim(
    "X13",
    statement="""Where does the limit law hold, over n, p and the correlation, with σ known and
    estimated?""",
    rule="""KS distances from Exp(1/j), and sizes at its 5% point, are reported under the global
    null. The figures' files have every setting.""",
    values=values,
)

# %% [markdown]
"""
## Explore the null law

Pick a design, its size and a step. The curve is the statistic's whole null law, on the scale of
p-values: at each nominal level, how often a test at that level rejects. If the law holds, the curve
is the dotted diagonal, and where it is above the diagonal the test rejects too often. A statistic
can be referred to its own limit, Exp(1/j), or to Exp(1), as in the usual test.
"""

# %% Tabulate the null laws
LEVELS = np.array([0.01, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9])
laws = {}
for (n, p, design, j), T in statistics.items():
    for reference, mean in {"Exp(1/j)": 1 / j, "Exp(1)": 1}.items():
        rejects = T[..., None] > -mean * np.log(LEVELS)
        rate, stderr = metrics.mean_and_error(rejects.mean(axis=1))
        laws[design, n, p, j, reference] = pd.DataFrame(
            {"nominal level": LEVELS, "true size": rate, "true size s.e.": stderr}
        )
laws = tables.joined(laws, ["design", "n", "p", "step", "reference"])

view = Explorer(
    x="nominal level",
    value="true size",
    choices={"design": "AR(1) 0.8", "n": 2000, "p": 50, "step": 2, "reference": "Exp(1/j)"},
    compare="p",
    diagonal=True,
)
chapter.figure(
    "explore-null",
    view.first_view(laws),
    caption=f"""The true size of the covariance test at each nominal level, by design, n, p and
    step. A design's name gives its correlation ρ. {SIMULATED}""",
    alt="Curves of the true size against the nominal level, beside the diagonal.",
    data=laws,
    explorer=view,
)

# %% The answer
chapter.answer(
    chapter.conclusion(
        "With 50 columns or more, the first statistic is within a Kolmogorov-Smirnov (KS) distance",
        "of 0.07 of its limit on every design. The second and third come near theirs if there are",
        "many rows and columns and the correlation decays. Under an equal correlation of 0.5 or",
        "more, they stay far from it up to $p = 2000$.",
        holds=[
            distances.query("step == 1 and p >= 50")["KS distance"] < 0.07,
            far[2000, 2000].loc[DECAYING] < 0.08,
            distances.query("step > 1 and design in @EQUAL")["KS distance"] > 0.12,
        ],
    ),
    f"At $n = p = 2000$, $T_2$ is at a distance of {far[2000, 2000, 'AR(1) 0.5', 2]:.2f} under",
    f"AR(1) correlation 0.5, and {far[2000, 2000, 'Equal 0.5', 2]:.2f} under equal correlation",
    "0.5.",
    chapter.conclusion(
        "The usual tests of later steps stay conservative throughout, and with normal errors it",
        r"matters little that $\sigma$ is estimated.",
        holds=[usual_is_safe, *changes_little],
    ),
    "All of this is under the global null.",
)
chapter.references()
