# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
r"""
# Null distributions

**How good is the exponential limit of the covariance test, and does it survive correlated
columns?**

## The limit

We write $\mathrm{Exp}(m)$ for the exponential law with *mean* $m$. In Part I the columns have
Euclidean norm 1, there is no intercept, and $\sigma = 1$ is known. The papers' penalty $\lambda$ on
that scale is $\sqrt n\,\alpha$.

If the columns are orthonormal, the knots are the sorted values $V_1 \ge V_2 \ge \dots$ of
$|X_j^\top y|$, and $T_k = V_k (V_k - V_{k+1})$. Among many null columns the largest $V_k$ all lie
near $\sqrt{2\log p}$, where the normal tail falls like an exponential at that rate. The $j$-th gap
between exponential order statistics has mean $1/j$ divided by that rate. So once $k_0$ strong
signals are in, Lockhart et al. (2014) show that as $p \to \infty$

$$
(T_{k_0+1}, T_{k_0+2}, \dots, T_{k_0+d}) \to
\bigl(\mathrm{Exp}(1), \mathrm{Exp}(1/2), \dots, \mathrm{Exp}(1/d)\bigr),
\tag{limit law}
$$

with independent components. For general designs they prove less: the limit of $T_1$ under the
global null, and the bound $P(T_{k_0+1} > t) \le e^{-t} + o(1)$ once all the signals are in. Fan and
Ke ask whether this limit law holds more widely.

## Four designs under the global null

The response is pure noise, and the design is drawn afresh each time: orthogonal, or Gaussian with
$\rho$ as a common correlation, as an AR(1) coefficient, or within blocks. The paper does not give
the block size, so we judge two equal blocks and also show blocks of two columns.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
replicates = 10000
n = 100
p = 50
small_p = 10
rho = 0.8

# %% Set-up
from itertools import product

import numpy as np
import pandas as pd
from scipy import stats

import lassobook as lb
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import (
    covariance_statistics,
    designs,
    metrics,
    simulate,
    simulate_table,
    tables,
)

chapter = Chapter("fk-null", globals())
chapter.require("replicates", replicates >= 10, "at least 10")
chapter.require("n", n >= 4, "at least 4")
chapter.require(
    "p", p <= n, f"at most n = {n}, for an orthogonal design (the chapter fk-setting takes p > n)"
)
chapter.require("p", p >= 4, "at least 4")
chapter.require("small_p", 3 <= small_p < p, f"at least 3 and below p = {p}")
chapter.require("rho", 0 <= rho < 1, "at least 0 and below 1")


# %% The experiment: three statistics under the global null
def global_null(rng, p, kind, block=None):
    """Draw a design and a response of pure noise, and test the first three steps."""
    X = designs.gaussian(rng, n, p, kind, rho, block)
    y = rng.standard_normal(n)
    test = lb.covariance_test(X, y, sigma=1, fit_intercept=False, max_steps=6)
    T1, T2, T3 = test.statistics[:3]
    signs = np.sign(test.path.coefs[2])  # at the third knot, two columns are in
    return {"T1": T1, "T2": T2, "T3": T3, "same sign": signs.sum() != 0}


DESIGNS = {
    "Orthogonal": {"kind": "orthogonal"},
    "Equal correlation": {"kind": "equal"},
    "AR(1)": {"kind": "ar1"},
    "Two blocks": {"kind": "block"},
    "Blocks of two": {"kind": "block", "block": 2},
}
STEPS = (1, 2, 3)
count = chapter.size(replicates, quick=40)
shown = min(count, 500)  # the figures use as many replicates as the paper had
runs = {}
for width in (small_p, p):
    for name, options in DESIGNS.items():
        label = f"{name}, p = {width}"
        runs[width, name] = simulate_table(global_null, count, seed, label, p=width, **options)


# %% More draws, where a distance is too near the threshold
def many_responses(rng, p, kind, responses):
    """The same statistics for many responses on one design, which is cheaper."""
    X = designs.gaussian(rng, n, p, kind, rho)
    T1, T2, T3 = covariance_statistics(X, rng.standard_normal((responses, n)), 3).T
    return {"T1": T1, "T2": T2, "T3": T3}


RESPONSES = chapter.size(100, quick=4)
more_designs = 2 * count // 5
FOUR_DESIGNS = ["Orthogonal", "Equal correlation", "AR(1)", "Two blocks"]

ks = {}
for (width, name), j in product(runs, STEPS):
    what = f"KS distance of T{j}, {name}"
    limit = claims.exponential(1 / j)
    ks[width, name, j] = claims.distance(what, runs[width, name][f"T{j}"], limit, close=True)
    if ks[width, name, j].outcome == "unclear" and width == p and name in FOUR_DESIGNS:
        setting = {"p": p, "responses": RESPONSES, **DESIGNS[name]}
        more = simulate(many_responses, more_designs, seed, f"More, {name}", **setting)
        ks[width, name, j] = claims.distance(what, more[f"T{j}"], limit, close=True)

# %% The setting
like_the_paper = ", as many as the paper had" if shown == 500 else ""
chapter.say(
    rf"Here $n = {n}$ and $\rho = {rho}$.",
    f"Figures use the first {shown} replicates{like_the_paper}. Verdicts use all {count:,}.",
    f"Where that leaves a distance at $p = {p}$ too near our threshold to judge, we measure it",
    f"again, on {more_designs * RESPONSES:,} new responses: {RESPONSES} on each of",
    f"{more_designs:,} designs.",
)


# %% Draw the Q-Q plots
CORRELATED = FOUR_DESIGNS[1:]
POOR = ["Equal correlation", "AR(1)"]  # in the paper, at the smaller p


def drawn_distance(width, name, j):
    """The KS distance of the replicates that a figure shows."""
    return metrics.ks_distance(runs[width, name][f"T{j}"].head(shown), claims.exponential(1 / j))


def quantile_table(width, names):
    """The sorted statistics of these designs, beside the quantiles of their limits."""
    parts = {}
    for name in names:
        drawn = runs[width, name].head(shown)
        for j in STEPS:
            parts[name, j] = pd.DataFrame(
                {
                    "limit quantile": metrics.exponential_quantiles(shown, mean=1 / j),
                    "observed quantile": np.sort(drawn[f"T{j}"]),
                }
            )
    return tables.joined(parts, ["design", "step"])


def qq_grid(quantiles):
    """A row of panels for each design, and a column for each step."""
    figure, axes = figures.panels(quantiles["design"].nunique(), len(STEPS), height=1.9)
    groups = quantiles.groupby(["design", "step"], sort=False)
    for ax, ((name, j), rows) in zip(axes.flat, groups, strict=True):
        figures.exponential_quantiles(ax, shown, mean=1 / j)
        figures.points(ax, rows, "limit quantile", "observed quantile")
        ax.set_title(f"{name}: $T_{j}$")
    figures.finish(figure, "Quantile of the limit, Exp(1/j)", "Observed quantile of $T_j$")
    return figure


quantiles = quantile_table(small_p, POOR)
chapter.figure(
    "fk-fig1",
    qq_grid(quantiles),
    caption=f"""The first three covariance statistics against their limits, at p = {small_p}. Global
    null, n = {n}, correlation {rho}, {shown} replicates. The grey band holds 95% of draws from the
    limit, pointwise.""",
    alt="Six Q-Q plots. The points for the second and third statistics leave the diagonal.",
    original="Fan and Ke, Fig. 1",
    data=quantiles,
    holds=[drawn_distance(small_p, name, j) > claims.KS_LIMIT for name in POOR for j in (2, 3)],
)

quantiles = quantile_table(p, FOUR_DESIGNS)
in_the_paper = ", which the paper describes and does not plot" if p == 50 else ""
chapter.figure(
    "fk-null-p50",
    qq_grid(quantiles),
    caption=f"""The first three covariance statistics against their limits, at
    p = {p}{in_the_paper}. Global null, n = {n}, correlation {rho}, {shown} replicates, with
    pointwise 95% bands.""",
    alt="""Twelve Q-Q plots. The second and third statistics lie further from the diagonal in the
    three correlated rows than in the orthogonal one.""",
    data=quantiles,
    holds=[
        drawn_distance(p, name, j) > drawn_distance(p, "Orthogonal", j)
        for name in CORRELATED
        for j in (2, 3)
    ],
)

# %% Tabulate the distances
rows = []
for width, name in runs:
    row = {"p": width, "Design": name}
    for j in STEPS:
        row[f"KS, T{j}"] = ks[width, name, j].estimate
        row[f"KS, T{j} s.e."] = ks[width, name, j].stderr
    rows.append(row)

chapter.table(
    "fk-null-distances",
    pd.DataFrame(rows),
    caption=f"""KS distances of the statistics from their limits. From {count:,} replicates, or
    from {more_designs * RESPONSES:,} responses where that left the verdict unclear. Standard errors
    are in brackets. With 500 replicates, a distance below {claims.KS_LIMIT} could go unnoticed.""",
    digits=2,
)

# %% Judge the limit at the larger p
on_orthogonal = [ks[p, "Orthogonal", j] for j in STEPS]
first_step = [ks[p, name, 1] for name in CORRELATED]
later_steps = [ks[p, name, j] for name in CORRELATED for j in (2, 3)]
chapter.claim(
    "FK1",
    statement="""At n = 100, p = 50 and correlation 0.8, the laws of T1, T2 and T3 are very close to
    Exp(1), Exp(1/2) and Exp(1/3) on all four designs.""",
    rule=claims.CLOSE_IN_LAW,
    parts=[
        claims.Part("At p = 50, T1 to T3 follow the limit on orthogonal columns.", on_orthogonal),
        claims.Part("At p = 50, T1 follows the limit on the correlated designs.", first_step),
        claims.Part("At p = 50, T2 and T3 follow it on the correlated designs.", later_steps),
    ],
)

# %% The distance that stays near the threshold
first_of_equal = ks[p, "Equal correlation", 1]
chapter.say(
    f"Under equal correlation $T_1$ is at a distance of {first_of_equal.estimate:.3f}.",
    chapter.conclusion(
        f"That is so near our threshold of {claims.KS_LIMIT} that a verdict either way would say",
        "little: 500 draws could pass it or fail it.",
        holds=abs(first_of_equal.estimate - claims.KS_LIMIT) < 0.005,
    ),
)

# %% Judge the limit at the smaller p
largest = {}
for name in DESIGNS:
    worst = max((ks[small_p, name, j] for j in STEPS), key=lambda value: value.estimate)
    largest[name] = claims.Value(f"Largest distance, {name}", worst.estimate, worst.stderr)

mean_distance = {}
for j in STEPS:
    distances = [ks[small_p, name, j] for name in FOUR_DESIGNS]
    mean = np.mean([distance.estimate for distance in distances])
    stderr = np.linalg.norm([distance.stderr for distance in distances]) / len(distances)
    mean_distance[j] = claims.Value(f"Mean distance, T{j}", mean, stderr)

visible = 0.5 / np.sqrt(500)  # about the standard error of a distance in the paper


def visibly_above(name, larger, smaller):
    """The claim that one distance exceeds another by as much as the paper could resolve."""
    return claims.exceeds(name, larger, smaller).within(low=visible)


def fairer(design):
    """The claims that a design is nearer to the limit than each of the poor ones."""
    return [
        visibly_above(f"Largest distance, {poor} minus {design}", largest[poor], largest[design])
        for poor in POOR
    ]


def third_against(j):
    """The claim that the third statistic is further from its limit than the j-th."""
    return [visibly_above(f"Mean distance, T3 minus T{j}", mean_distance[3], mean_distance[j])]


chapter.claim(
    "FK2",
    statement="""At p = 10 the limit is poor under equal correlation and AR(1), and fair for the
    orthogonal and block designs. T3 is in general the least accurate.""",
    rule=f"""Poor: the largest of the three KS distances exceeds {claims.KS_LIMIT}. Fair, by our own
    judgement: it is smaller than on each poor design by {visible:.3f}, about the standard error of
    a distance from 500 draws. T3 is compared by the same margin, on the mean distance over the four
    designs. Within three standard errors of a threshold, the outcome is unclear.""",
    parts=[
        claims.Part(
            "At p = 10 the limit is poor under equal correlation and AR(1).",
            [largest[poor].within(low=claims.KS_LIMIT) for poor in POOR],
        ),
        claims.Part(
            "At p = 10 the limit is better on orthogonal columns than on those two.",
            fairer("Orthogonal"),
        ),
        claims.Part(
            "At p = 10 it is better on the block design too, taken as two equal blocks.",
            [*fairer("Two blocks"), largest["Blocks of two"]],
        ),
        claims.Part(
            "At p = 10, T3 is on average further from its limit than T1.", third_against(1)
        ),
        claims.Part(
            "At p = 10, T3 is on average further from its limit than T2.", third_against(2)
        ),
    ],
)

# %% The second statistic under equal correlation
T2 = runs[p, "Equal correlation"]["T2"]
same_sign = runs[p, "Equal correlation"]["same sign"]
turn_ratio = ((1 + rho) / (1 - rho)) ** 2
if 0 < same_sign.mean() < 1:
    by_sign = (
        f"It has mean {T2[same_sign].mean():.2f} in the {same_sign.mean():.0%} of paths with equal "
        f"signs, and {T2[~same_sign].mean():.2f} in the rest."
    )
else:
    by_sign = f"It has mean {T2.mean():.2f}, and {same_sign.mean():.0%} of paths have equal signs."
chapter.say(
    chapter.conclusion(
        "Why does $T_2$ fail under equal correlation?", holds=ks[p, "Equal correlation", 2].fails
    ),
    r"On any design $T_2$ is $w^2 \lambda_2 (\lambda_2 - \lambda_3)$, where $w$ measures how",
    "sharply the path turns at the second knot (Lockhart et al., 2014).",
    r"For two columns with correlation $\rho$, $w^2$ is $(1-\rho)/(1+\rho)$ if they enter with the",
    "same sign, and the reciprocal if not.",
    f"On an orthogonal design both are 1; here their ratio is {turn_ratio:.3g}.",
    "So $T_2$ is a mixture of two laws." if rho else "So the signs make no difference to $w$.",
    by_sign,
    f"The variance of $2T_2$ is {np.var(2 * T2):.1f}, where the limit's is 1.",
    chapter.conclusion(
        "The mixture has more mass near zero *and* a longer tail than the limit.",
        "A Q-Q plot squeezes the excess near zero into its corner, so it can look better than the",
        "KS distance does.",
        holds=[np.mean(2 * T2 < 0.1) > stats.expon.cdf(0.1), np.mean(2 * T2 > 5) > np.exp(-5)],
    ),
)

# %% What that means for a test
exponential_cutoff = -np.log(0.05)
T2_size = np.mean(T2.gt(exponential_cutoff))
chapter.say(
    r"In practice $T_2$ is compared with $\mathrm{Exp}(1)$, not $\mathrm{Exp}(1/2)$, and here that",
    f"test rejects {T2_size:.1%} of the time at the 5% level.",
    chapter.conclusion(
        "So it stays conservative.",
        "What suffers is any method that relies on the whole of the limit law, such as the",
        "[selector of the next chapter](fk-model-size.py).",
        holds=claims.within("Size", T2.gt(exponential_cutoff), low=0, high=0.05).holds,
    ),
)

# %% [markdown]
"""
## Are successive steps independent?

Under the limit law the values $e^{-jT_j}$ are independent and uniform, so pairs of them should fill
the unit square.
"""

# %% Draw successive p-values
pvalues = {}
for setting in [(small_p, "Orthogonal"), (p, "Equal correlation")]:
    run = runs[setting]
    columns = {f"p-value of T{j}": np.exp(-j * run[f"T{j}"]) for j in STEPS}
    pvalues[setting] = run[["replicate"]].assign(**columns)
drawn = {setting: table.head(shown) for setting, table in pvalues.items()}
near_one = {
    setting: np.mean(table[["p-value of T2", "p-value of T3"]] > 0.8)
    for setting, table in drawn.items()
}

figure, axes = figures.panels(2, 2, height=2.6)
for row, (width, name) in zip(axes, drawn, strict=True):
    for j, ax in enumerate(row, 1):
        figures.points(ax, drawn[width, name], f"p-value of T{j}", f"p-value of T{j + 1}")
        ax.set_title(f"{name}, p = {width}")
        ax.set(xlabel=f"p-value of $T_{j}$", ylabel=f"p-value of $T_{j + 1}$")
chapter.figure(
    "fk-fig2",
    figure,
    caption=f"""P-values of successive steps under the global null. Each is computed from its own
    limit, Exp(1/j); n = {n}, {shown} replicates. If the limit held, the points would be uniform on
    the square.""",
    alt="""Four scatter plots on the unit square. The later p-values lean toward 1, slightly on the
    orthogonal design and strongly under equal correlation.""",
    original="Fan and Ke, Fig. 2",
    data=tables.joined(drawn, ["p", "design"]),
    holds=0.2 < near_one[small_p, "Orthogonal"] < near_one[p, "Equal correlation"],
)

# %% Judge uniformity and independence
CELLS = 5
df = (CELLS - 1) ** 2
detectable = (stats.chi2.isf(0.05, df) - df) / 500


def dependence(pairs):
    """Chi-square less its null mean, for each draw, in a table of the pairs' fifths."""
    ranks = stats.rankdata(pairs, axis=0, method="ordinal")
    counts, _, _ = np.histogram2d(*ranks.T, bins=CELLS)
    return (stats.chi2_contingency(counts).statistic - df) / len(pairs)


uniformity = {}
independence = {}
for (width, design), table in pvalues.items():
    uniformity[design] = [ks[width, design, j] for j in STEPS]  # the same for T and its p-value
    independence[design] = []
    for j in (1, 2):
        pairs = table[[f"p-value of T{j}", f"p-value of T{j + 1}"]].to_numpy()
        stack = metrics.resampled(dependence, pairs, count=60)
        strength = claims.estimated(f"Dependence of steps {j} and {j + 1}", stack)
        r = stats.spearmanr(*pairs.T).statistic
        monotone = claims.Value(f"Rank correlation of steps {j} and {j + 1}", r, len(pairs) ** -0.5)
        independence[design] += [strength.within(high=detectable), monotone]

ORTHOGONAL = "On orthogonal columns at p = 10, successive p-values are about"
EQUAL = "Under equal correlation at p = 50, successive p-values are about"
chapter.claim(
    "FK3",
    statement="""The p-values of successive steps are about uniform and independent, for an
    orthogonal design at p = 10 and under equal correlation at p = 50.""",
    rule=f"""{claims.CLOSE_IN_LAW} Dependence is measured in a table of the two p-values' fifths, as
    chi-square less its null mean, divided by the number of draws. Steps count as independent below
    {detectable:.3f}, at which 500 draws would be expected to reach the 5% point.""",
    parts=[
        claims.Part(f"{ORTHOGONAL} uniform.", uniformity["Orthogonal"]),
        claims.Part(f"{ORTHOGONAL} independent.", independence["Orthogonal"]),
        claims.Part(f"{EQUAL} uniform.", uniformity["Equal correlation"]),
        claims.Part(f"{EQUAL} independent.", independence["Equal correlation"]),
    ],
)

# %% What the squares show
equal = pvalues[p, "Equal correlation"]
third_is_extreme = abs(equal["p-value of T3"].rank(pct=True) - 0.5) > 0.3
second_is_large = equal["p-value of T2"].rank(pct=True) > 0.8
*_, late_dependence, late_correlation = independence["Equal correlation"]
chapter.say(
    chapter.conclusion(
        "On orthogonal columns the steps are as good as independent, though ten columns are too",
        "few for the later p-values to be uniform. Under equal correlation they are neither.",
        holds=[
            claims.verdict(independence["Orthogonal"]) == "reproduced",
            *(uniformity[design][j].fails for design in uniformity for j in (1, 2)),
            late_dependence.fails,
        ],
    ),
    "There the second and third p-values have a rank correlation of",
    f"{late_correlation.estimate:.2f}. When the second is in its top fifth, the third lies in its",
    f"own top or bottom fifth {third_is_extreme[second_is_large].mean():.0%} of the time, where",
    "independence would give 40%.",
    chapter.conclusion(
        "So one step changes the *spread* of the next, which a correlation does not measure.",
        holds=[
            abs(late_correlation.estimate) < 0.1,
            third_is_extreme[second_is_large].mean() > 0.45,
        ],
    ),
)

# %% [markdown]
r"""
## When the lasso misses true variables

The bound on $T_{k_0+1}$ assumes *sure screening*: the first $k_0$ steps have brought in every
signal. The design of Fan and Song (2010) is meant to make that hard. Of $p = 2000$ Gaussian
columns, the first six carry coefficients of 5, and each of the last 50 is

$$
X_k = \frac15 \sum_{j=1}^{6} (-1)^{j+1} X_j + \frac{\sqrt{19}}{5}\, \xi_k ,
$$

with independent noise $\xi_k$. There are $n = 600$ rows. The paper describes $N(0, 1)$ predictors,
but we scale the columns to norm 1 before applying the coefficients. We inferred that scaling from
its [Table 1](fk-model-size.py#fk-table1), so this experiment is an independent check of it.
"""


# %% The experiment: the Fan-Song design
def hard_screening(rng, decoys):
    """After 6 and after 15 steps: the next statistic, and whether all six signals are in."""
    X = designs.unit_norm(designs.fan_song(rng, n=600, p=2000, s=6, decoys=decoys))
    y = 5 * X[:, :6].sum(axis=1) + rng.standard_normal(600)
    test = lb.covariance_test(X, y, sigma=1, fit_intercept=False, max_steps=20)
    knots = test.to_frame()["alpha"]

    rows = []
    for k0 in (6, 15):
        # The model just before an entry is the path at that entry's knot.
        coef = test.path.coef_at(knots.iloc[k0])
        rows.append({"k0": k0, "T": test.statistics[k0], "sure screening": coef[:6].all()})
    return rows


hard_count = min(count, 4000)
hard = simulate_table(hard_screening, hard_count, seed, "Fan-Song", decoys=50)

# The same draws, but with the last 50 columns independent too.
control = simulate_table(hard_screening, shown, seed, "Fan-Song", decoys=0)

# %% Draw the statistics
SLOPES = {6: (1, "1"), 15: (1 / 9, "1/9")}
SUBSETS = {
    "All paths": ([True, False], figures.BLUE),
    "All six signals are in": ([True], figures.BLACK),
    "A signal is missing": ([False], figures.RED),
}
parts = {}
figure, axes = figures.panels(3, 2, height=1.8, sharex=True, sharey="col")
for row, (subset, (screened, colour)) in zip(axes, SUBSETS.items(), strict=True):
    for ax, (k0, (slope, slope_name)) in zip(row, SLOPES.items(), strict=True):
        paths = hard[(hard["replicate"] < shown) & (hard["k0"] == k0)]
        T = np.sort(paths.loc[paths["sure screening"].isin(screened), "T"])
        ax.set_title(f"{subset} ({len(T)}); slope {slope_name}")
        ax.set_ylabel(f"Observed $T_{{{k0 + 1}}}$")
        if len(T):
            expected = figures.exponential_quantiles(ax, len(T), band=slope)
            parts[k0, subset] = pd.DataFrame({"Exp(1) quantile": expected, "T": T})
            figures.points(ax, parts[k0, subset], "Exp(1) quantile", "T", color=colour)
figures.finish(figure, "Quantile of Exp(1)")
below_the_line = {
    key: np.mean(rows["T"] < SLOPES[key[0]][0] * rows["Exp(1) quantile"])
    for key, rows in parts.items()
}
chapter.figure(
    "fk-fig3",
    figure,
    caption=f"""The statistic after 6 steps (left) and after 15 (right) on the Fan-Song design.
    There are n = 600 rows, p = 2000 columns, six signals and {shown} replicates. The lower rows
    divide those paths by whether screening was sure. The bands are pointwise 95% bands for Exp(1)
    on the left and Exp(1/9) on the right.""",
    alt="""Six Q-Q plots. Over all paths, the points lie below the line of slope one after six
    steps, and below the line of slope one ninth after fifteen.""",
    original="Fan and Ke, Fig. 3",
    data=tables.joined(parts, ["k0", "paths"]),
    holds=[below_the_line[k0, "All paths"] > 0.9 for k0 in SLOPES],
)

# %% Judge the screening rates
paper = claims.published("fan_ke")["sure_screening"]
screening = {}
for k0, paths in hard.groupby("k0"):
    share, stderr = metrics.mean_and_error(paths["sure screening"])
    printed = paper["share"][str(k0)]
    screening[k0] = claims.agrees(
        f"Share with sure screening, k0 = {k0}",
        printed=printed,
        estimate=share,
        stderr=stderr,
        among=2,
        their_stderr=np.sqrt(printed * (1 - printed) / paper["replicates"]),
        rounding=5e-4,
    )

chapter.claim(
    "FK4",
    statement="""On the Fan-Song design, 43.4% of paths have sure screening after 6 steps, and 87.8%
    after 15.""",
    rule=claims.AGREEMENT,
    values=list(screening.values()),
)


# %% Judge the bound
def excess_over_the_bound(T):
    """How far the sample's tail rises above exp(-t), at most."""
    return stats.ks_1samp(T, stats.expon.cdf, alternative="less", method="asymp").statistic


bounded = []
crude = []
for k0, T in hard.groupby("k0")["T"]:
    name = f"Largest excess of the tail over exp(−t), k0 = {k0}"
    excess = claims.estimated(name, metrics.resampled(excess_over_the_bound, T.to_numpy()))
    bounded.append(excess.within(high=claims.KS_LIMIT))
    rejects = T.gt(exponential_cutoff)
    crude.append(claims.average(f"Rejections at 5%, k0 = {k0}", rejects).within(high=0.025))

chapter.claim(
    "FK5",
    statement="On the Fan-Song design the Exp(1) bound holds, but is crude.",
    rule=f"""It holds if the tail nowhere exceeds the bound by {claims.KS_LIMIT}. By our own
    judgement it is crude if a 5% test rejects less than 2.5% of the time. Within three standard
    errors of a threshold, the outcome is unclear.""",
    parts=[
        claims.Part("On the Fan-Song design, Exp(1) bounds the statistic.", bounded),
        claims.Part("On the Fan-Song design, that bound is crude.", crude),
    ],
)

# %% Judge the law after 15 steps
after_15 = hard.query("k0 == 15")
T16 = after_15["T"]
as_printed = claims.distance("KS distance from Exp(1/9)", T16, claims.exponential(1 / 9), True)
by_the_limit = claims.distance("KS distance from Exp(1/10)", T16, claims.exponential(1 / 10))
chapter.claim(
    "FK6",
    statement="After 15 steps on the Fan-Song design, the statistic is very close to Exp(1/9).",
    rule=claims.CLOSE_IN_LAW,
    parts=[
        claims.Part(
            "After 15 steps on the Fan-Song design, the statistic follows Exp(1/9).",
            [as_printed, claims.average("Mean of T16", T16)],
        ),
        claims.Part("If 1/9 is a slip for the limit law's 1/10: the distance.", [by_the_limit]),
    ],
)

# %% Judge the missed discoveries
missing = hard[~hard["sure screening"]]
chapter.claim(
    "FK20",
    statement="The Exp(1) bound can pass over signals that are still outside the model.",
    rule="""Among paths on the Fan-Song design that still miss a signal, the 5% test is, by our own
    judgement, to fail to reject more than half the time.""",
    values=[
        claims.average(f"Share not rejected, k0 = {k0}", T.le(exponential_cutoff)).within(low=0.5)
        for k0, T in missing.groupby("k0")["T"]
        if len(T) > 1
    ],
)

# %% What the screening shows
T16_with_a_miss = T16[~after_15["sure screening"]]
if T16_with_a_miss.empty:
    among_misses = "No path still misses a signal at step 16."
else:
    rejected = np.mean(T16_with_a_miss > exponential_cutoff)
    among_misses = (
        f"Among the paths that still miss a signal at step 16, the test rejects in {rejected:.1%}."
    )
both = pd.merge(hard, control, on=["replicate", "k0"], suffixes=("", " without")).query("k0 == 6")
changed = both["sure screening without"] != both["sure screening"]
chapter.say(
    f"Sure screening holds in {screening[6].estimate:.1%} of paths after 6 steps and",
    f"{screening[15].estimate:.1%} after 15, against the printed {screening[6].published:.1%} and",
    f"{screening[15].published:.1%}. If the last 50 columns are made independent, with all else",
    f"the same, the outcome after 6 steps changes for {changed.sum()} of {shown} paths.",
    chapter.conclusion(
        "So the misses owe little to those columns; a signal of 5 is simply not far above the",
        "largest of 2000 noise terms. The bound is safe, and by step 16 nearly useless.",
        holds=[changed.mean() < 0.03, crude[1].estimate < 0.001],
    ),
    among_misses,
)

# %% The mean after 15 steps
if T16.mean() < 1 / 10:
    position = "below both"
elif T16.mean() > 1 / 9:
    position = "above both"
else:
    position = "between"
chapter.say(
    f"The mean of $T_{{16}}$ is {T16.mean():.3f}, {position} the paper's $1/9$ and the $1/10$ that",
    "the limit law gives for the tenth step after six signals.",
    "Fan and Ke ask whether the resemblance is an accident.",
    "[Part III](fk-open.py) follows the statistic along the path to find out.",
)

# %% [markdown]
r"""
## The irrepresentable condition

Even without noise, the lasso can take a null column before it has all the signals. Let $S$ be the
$s$ signals. Once they are all active, and alone, the gradient of a null column $j$ is $\alpha$
times

$$
X_j^\top X_S (X_S^\top X_S)^{-1} \operatorname{sign}(\beta_S) ,
$$

plus noise. The *irrepresentable condition* (Zhao and Yu, 2006) is that this be below 1 in size for
every null column: none may be too well represented by the signals. If it fails, then without noise
no penalty selects exactly $S$. Fan and Ke say that it gets harder to meet as $s$ and $p$ grow, and
that sure screening is difficult without it.

With independent Gaussian columns there is a closed form. Given $X_S$, the $p - s$ terms are
independent normals of variance $s / \chi^2_{n-s+1}$. We take $n = 100$ and overwhelming signals,
so that only the design can be to blame, and grow one design in both directions.
"""


# %% The experiment: more signals, and more columns
def representation(X, signs):
    """The largest term of the irrepresentable condition, if the first columns are the signals."""
    signals, nulls = np.split(X, [len(signs)], axis=1)
    return abs(nulls.T @ signals @ np.linalg.solve(signals.T @ signals, signs)).max()


def grow(rng, signal_counts, widths, n=100):
    """Whether the condition holds, and whether the signals are all in after s and s + 9 steps."""
    whole = rng.standard_normal((n, max(widths)))
    noise = rng.standard_normal(n)
    rows = []
    for s, width in product(signal_counts, widths):
        X = whole[:, :width]
        y = 100 * X[:, :s].sum(axis=1) + noise
        path = lb.solution_path(X, y, max_steps=s + 9, standardize=False, fit_intercept=False)
        all_in = path.coefs[:, :s].all(axis=1)
        rows.append(
            {
                "s": s,
                "p": width,
                "condition holds": representation(X, np.ones(s)) < 1,
                "all in after s steps": all_in[s],
                "all in after s + 9 steps": all_in[-1],
            }
        )
    return rows


SIGNAL_COUNTS = [2, 4, 6, 8, 10, 12, 16]
WIDTHS = [50, 200, 2000]
grown = simulate_table(
    grow, shown, seed, "Irrepresentable", signal_counts=SIGNAL_COUNTS, widths=WIDTHS
)


# %% Draw the condition and the screening
def exact_chance(s, p, n=100):
    """That the condition holds, on independent Gaussian columns."""
    law = stats.chi2(n - s + 1)
    return law.expect(
        lambda q: (1 - 2 * stats.norm.sf(np.sqrt(q / s))) ** (p - s), ub=law.isf(1e-12)
    )


EVENTS = ["condition holds", "all in after s steps", "all in after s + 9 steps"]
shares = tables.summarise(grown, EVENTS, by=["p", "s"])
shares["exact"] = [exact_chance(row.s, row.p) for row in shares.itertuples()]
binomial_error = np.sqrt(shares["exact"] * (1 - shares["exact"]) / shown)
matches_exact = abs(shares["condition holds"] - shares["exact"]) < 4 * binomial_error + 1 / shown

by_size = grown.set_index(["s", "p", "replicate"]).astype(float).sort_index()


def falls(event, start, end):
    """The claim that an event is rarer at the second (s, p) than at the first."""
    name = f"{event.capitalize()}: the fall from (s, p) = {start} to {end}"
    return claims.positive(name, by_size.loc[start, event] - by_size.loc[end, event])


with_s = {event: [falls(event, (2, w), (16, w)) for w in WIDTHS] for event in EVENTS}
with_p = {
    event: [falls(event, (s, WIDTHS[0]), (s, WIDTHS[-1])) for s in (8, 12, 16)] for event in EVENTS
}

figure, axes = figures.panels(1, 3, sharey=True)
for ax, event in zip(axes, EVENTS, strict=True):
    for width, rows in shares.groupby("p"):
        figures.lines(ax, rows, "s", event, label=f"p = {width}")
    ax.set(title=event.capitalize(), xticks=[2, 4, 8, 12, 16])
for _, rows in shares.groupby("p"):
    axes[0].plot(rows["s"], rows["exact"], "_", color=figures.BLACK, markersize=9, label="Exact")
figures.finish(figure, "Number of signals s", "Share of designs")
chapter.figure(
    "fk-irrepresentable",
    figure,
    caption=f"""How often the irrepresentable condition holds, and how often the lasso path has
    every signal after s steps and after nine more. Independent Gaussian columns, n = 100, equal
    overwhelming signals, {shown} replicates, bars of two standard errors.""",
    alt="""In all three panels the share falls as the signals get more numerous, and sooner with
    more columns. The simulated shares of the first panel lie on the exact ones.""",
    data=shares,
    holds=[
        [value.holds for event in EVENTS for value in with_s[event][1:] + with_p[event][1:]],
        matches_exact,
    ],
)


# %% The same condition on the Fan-Song design
def on_fan_song(rng):
    """With Fan and Ke's equal signs, and with signs that alternate as the last 50 columns' do."""
    X = designs.unit_norm(designs.fan_song(rng, n=600, p=2000, s=6))
    rows = []
    for name, signs in [("equal", np.ones(6)), ("alternating", (-1.0) ** np.arange(6))]:
        y = 5 * X[:, :6] @ signs + rng.standard_normal(600)
        path = lb.solution_path(X, y, max_steps=15, fit_intercept=False)
        holds = representation(X, signs) < 1
        rows.append({"signs": name, "holds": holds, "screened": path.coefs[-1, :6].all()})
    return rows


by_signs = simulate_table(on_fan_song, shown, seed, "Fan-Song signs").set_index("signs")

# %% Judge the irrepresentable condition
# Compare designs of one size that meet the condition with those that do not.
without_it = []
for s, width in [(8, WIDTHS[2]), (10, WIDTHS[1])]:
    rows = by_size.loc[s, width]
    meets, fails = (rows.loc[rows["condition holds"] == flag, EVENTS[1]] for flag in (1, 0))
    if min(len(meets), len(fails)) > 1:
        name = f"Screening after s steps, with the condition less without, s = {s}, p = {width}"
        without_it.append(
            claims.exceeds(name, claims.average("", meets), claims.average("", fails))
        )

on_signs = {
    (event, signs): claims.average(f"{words}, {signs} signs", by_signs.loc[signs, event])
    for event, words in [("holds", "The condition holds"), ("screened", "Screening after 15 steps")]
    for signs in ("equal", "alternating")
}
condition, screening_at_s, _ = EVENTS
chapter.claim(
    "FK18",
    statement="""The irrepresentable condition gets harder to meet as s and p grow, and sure
    screening with it.""",
    rule=claims.ORDERING,
    parts=[
        claims.Part(
            "The irrepresentable condition gets harder to meet as s grows.", with_s[condition]
        ),
        claims.Part(
            "The irrepresentable condition gets harder to meet as p grows.", with_p[condition]
        ),
        claims.Part(
            "Sure screening gets harder with s and p, and where that condition fails.",
            with_s[screening_at_s] + with_p[screening_at_s] + without_it,
        ),
        claims.Part(
            "The condition on the Fan-Song design, by the signals' signs.", list(on_signs.values())
        ),
    ],
)

# %% What the condition shows
equal, alternating = (on_signs["holds", signs].estimate for signs in ("equal", "alternating"))
chapter.say(
    chapter.conclusion(
        "Both remarks hold. But the paper's own example does not break the condition.",
        holds=[
            [value.holds for value in with_s[condition] + with_p[condition] + without_it],
            equal > 0.99,
        ],
    ),
    "For its last 50 columns the term above is about a fifth of the alternating sum of the",
    f"signals' signs. With six equal signs that is 0, and the condition holds on {equal:.0%} of",
    "the designs. If the signs alternate it is $6/5$, and the condition holds on",
    f"{alternating:.0%}. Sure screening after 15 steps then falls from",
    f"{on_signs['screened', 'equal'].estimate:.0%} to",
    f"{on_signs['screened', 'alternating'].estimate:.0%}.",
)

# %% [markdown]
r"""
## When the bound is tight

If the model holds every signal and $f$ false positives, the limit law makes the next statistic
$\mathrm{Exp}(1/(f+1))$. A 5% test by $\mathrm{Exp}(1)$ then has size $0.05^{f+1}$: exactly its
level when the selected set is right, and a twentieth of that for each false positive. We check it
with four overwhelming signals, $n = 200$ and $p = 100$.
"""


# %% The experiment: false positives, one by one
def after_the_signals(rng, kind, n=200, p=100):
    """The statistics that follow the four signals, and whether those entered first."""
    X = designs.unit_norm(designs.gaussian(rng, n, p, kind))
    y = X[:, :4] @ [30, 25, 20, 15] + rng.standard_normal(n)
    test = lb.covariance_test(X, y, sigma=1, fit_intercept=False, max_steps=20)
    return {
        "False positives": np.arange(10),
        "T": test.statistics[4:14],
        "screened": test.path.coefs[4, :4].all(),
    }


bound_runs = {
    kind: simulate_table(after_the_signals, hard_count, seed, f"Tight, {kind}", kind=kind)
    for kind in ("orthogonal", "independent")
}
later = tables.joined(bound_runs, ["Design"]).query("screened")

# %% Tabulate the bound's slack
later = later.assign(**{"Mean of T": later["T"], "Size at 5%": later["T"] > exponential_cutoff})
slack = tables.summarise(later, ["Mean of T", "Size at 5%"], by=["Design", "False positives"])
slack.insert(2, "Limit's mean", 1 / (1 + slack["False positives"]))
chapter.table(
    "fk-bound",
    slack[slack["False positives"].isin([0, 1, 2, 5, 9])],
    caption=f"""The next covariance statistic, when the model holds all four signals and some false
    positives, and the size of the test that refers it to Exp(1). There are n = 200 rows, p = 100
    columns and {hard_count:,} replicates. Standard errors are in brackets.""",
)

# %% Judge the bound's tightness
tight = []
loose = []
for (kind, f), rows in later.groupby(["Design", "False positives"], sort=False):
    if f == 0:
        tight.append(
            claims.distance(
                f"KS distance from Exp(1), {kind}", rows["T"], claims.exponential(1), True
            )
        )
    elif f in (5, 9):
        name = f"Size at 5%, {f} false positives, {kind}"
        loose.append(claims.average(name, rows["Size at 5%"]).within(high=0.025))

chapter.claim(
    "FK19",
    statement="""The Exp(1) bound is tight when the selected set is exactly right, and crude with
    many false positives.""",
    rule=f"""{claims.CLOSE_IN_LAW} By our own judgement the bound is crude if a 5% test rejects less
    than 2.5% of the time.""",
    parts=[
        claims.Part("The Exp(1) bound is tight when the selected set is exactly right.", tight),
        claims.Part("The Exp(1) bound is crude with many false positives.", loose),
    ],
)

# %% What the slack shows
with_one = slack[slack["False positives"] == 1]["Size at 5%"]
chapter.say(
    chapter.conclusion("It does not take many.", holds=with_one < 0.025),
    f"With one false positive in the model, the 5% test has size at most {with_one.max():.1%}.",
)

# %% The answer
sizes = np.array([np.mean(runs[p, name]["T1"] > exponential_cutoff) for name in FOUR_DESIGNS])
T2_distance = ks[p, "Equal correlation", 2].estimate
chapter.answer(
    chapter.conclusion("For the first test it is good enough.", holds=abs(sizes - 0.05) < 0.02),
    f"At $p = {p}$ a nominal 5% test rejects {sizes.min():.1%} to {sizes.max():.1%} of the time on",
    "four designs.",
    chapter.conclusion(
        "At this size and correlation, the later steps follow the limit only on the orthogonal",
        "design, although Fan and Ke (2014) report close agreement on all four.",
        holds=[value.holds for value in on_orthogonal] + [value.fails for value in later_steps],
    ),
    "Under equal correlation the law of $T_2$ is at a Kolmogorov-Smirnov (KS) distance of",
    f"{T2_distance:.2f} from its limit. [Part III](fk-limit.py) tries other sizes and",
    "correlations.",
    chapter.conclusion(
        "In the paper's harder example, where the lasso often misses true variables, the screening",
        r"rates and the crude bound reproduce, and the match to $\mathrm{Exp}(1/9)$ does not.",
        holds=[
            *(value.holds for value in [*screening.values(), *bounded, *crude]),
            as_printed.fails,
        ],
    ),
    chapter.conclusion(
        "That example meets the irrepresentable condition, whose failure it is offered to show.",
        holds=equal > 0.99,
    ),
)
chapter.references()
