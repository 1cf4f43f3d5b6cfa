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
replicates = 2000
n = 100
p = 50
small_p = 10
rho = 0.8

# %% Set-up
import numpy as np
import pandas as pd
from scipy import stats

import lassobook as lb
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import designs, metrics, simulate_table, tables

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

# %% The setting
like_the_paper = ", as many as the paper had" if shown == 500 else ""
chapter.say(
    rf"Here $n = {n}$ and $\rho = {rho}$.",
    f"Figures use the first {shown} replicates{like_the_paper}; verdicts use all {count:,}.",
)


# %% Draw the Q-Q plots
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


quantiles = quantile_table(small_p, ["Equal correlation", "AR(1)"])
chapter.figure(
    "fk-fig1",
    qq_grid(quantiles),
    caption=f"""The first three covariance statistics against their limits, at p = {small_p}. Global
    null, n = {n}, correlation {rho}, {shown} replicates. The grey band holds 95% of draws from the
    limit, pointwise.""",
    alt="Six Q-Q plots. The points for the second and third statistics leave the diagonal.",
    original="Fan and Ke, Fig. 1",
    data=quantiles,
)

quantiles = quantile_table(p, ["Orthogonal", "Equal correlation", "AR(1)"])
in_the_paper = ", which the paper describes and does not plot" if p == 50 else ""
chapter.figure(
    "fk-null-p50",
    qq_grid(quantiles),
    caption=f"""The same statistics at p = {p}{in_the_paper}. Global null, n = {n}, correlation
    {rho}, {shown} replicates, with pointwise 95% bands.""",
    alt="""Nine Q-Q plots. The orthogonal row follows the diagonal; the later statistics in the
    correlated rows do not.""",
    data=quantiles,
)

# %% Measure the distances
ks = {}
rows = []
for (width, name), run in runs.items():
    row = {"p": width, "Design": name}
    for j in STEPS:
        distance = claims.distance(
            f"KS distance of T{j}, {name}", run[f"T{j}"], claims.exponential(1 / j), close=True
        )
        ks[width, name, j] = distance
        row[f"KS, T{j}"] = distance.estimate
        row[f"KS, T{j} s.e."] = distance.stderr
    rows.append(row)

chapter.table(
    "fk-null-distances",
    pd.DataFrame(rows),
    caption=f"""KS distances of the statistics from their limits. From {count:,} replicates, with
    standard errors in brackets. With 500 replicates, a distance below {claims.KS_LIMIT} would
    usually go unnoticed.""",
    digits=2,
)

# %% Judge the limit at the larger p
FOUR_DESIGNS = ["Orthogonal", "Equal correlation", "AR(1)", "Two blocks"]
chapter.claim(
    "FK1",
    statement="""At n = 100, p = 50 and correlation 0.8, the laws of T1, T2 and T3 are very close to
    Exp(1), Exp(1/2) and Exp(1/3) on all four designs.""",
    rule=claims.CLOSE_IN_LAW,
    values=[ks[p, name, j] for name in FOUR_DESIGNS for j in STEPS],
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

POOR = ["Equal correlation", "AR(1)"]
FAIR = ["Orthogonal", "Two blocks"]
values = [largest[poor].judged(largest[poor].estimate > claims.KS_LIMIT) for poor in POOR]
for fair in FAIR:
    for poor in POOR:
        name = f"Largest distance, {poor} minus {fair}"
        values.append(claims.exceeds(name, largest[poor], largest[fair]))
for j in (1, 2):
    name = f"Mean distance, T3 minus T{j}"
    values.append(claims.exceeds(name, mean_distance[3], mean_distance[j]))
values.append(largest["Blocks of two"])

chapter.claim(
    "FK2",
    statement="""At p = 10 the limit is poor under equal correlation and AR(1), and fair for the
    orthogonal and block designs. T3 is in general the least accurate.""",
    rule=f"""Poor: the largest of the three KS distances exceeds {claims.KS_LIMIT}. Fair: it is
    smaller than for each poor design. T3 is compared on the mean distance over the four designs.
    {claims.ORDERING}""",
    values=values,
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
    chapter.conclusion("Why does $T_2$ fail under equal correlation?"),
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
    alt="""Four scatter plots on the unit square. The orthogonal ones are nearly even; under equal
    correlation the points crowd toward 1.""",
    original="Fan and Ke, Fig. 2",
    data=tables.joined(drawn, ["p", "design"]),
)

# %% Judge uniformity and independence
resolution = 1.96 / np.sqrt(500)
values = []
for (width, design), table in pvalues.items():
    for j in STEPS:
        name = f"KS distance of p-value {j}, {design}, p = {width}"
        pvalue = table[f"p-value of T{j}"]
        values.append(claims.distance(name, pvalue, stats.uniform.cdf, close=True))
    for j in (1, 2):
        name = f"Rank correlation of steps {j} and {j + 1}, {design}"
        r = stats.spearmanr(table[f"p-value of T{j}"], table[f"p-value of T{j + 1}"]).statistic
        values.append(claims.judged(name, r, stderr=count**-0.5, holds=abs(r) <= resolution))

chapter.claim(
    "FK3",
    statement="""The p-values of successive steps are about uniform and independent, for an
    orthogonal design at p = 10 and under equal correlation at p = 50.""",
    rule=f"""{claims.CLOSE_IN_LAW} Steps count as independent if their rank correlation is within
    ±{resolution:.3f}, the 5% point for 500 draws.""",
    values=values,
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
def hard_screening(rng):
    """After 6 and after 15 steps: the next statistic, and whether all six signals are in."""
    X = designs.unit_norm(designs.fan_song(rng, n=600, p=2000, s=6))
    y = 5 * X[:, :6].sum(axis=1) + rng.standard_normal(600)
    test = lb.covariance_test(X, y, sigma=1, fit_intercept=False, max_steps=20)
    knots = test.to_frame()["alpha"]

    rows = []
    for k0 in (6, 15):
        # The model just before an entry is the path at that entry's knot.
        coef = test.path.coef_at(knots.iloc[k0])
        rows.append({"k0": k0, "T": test.statistics[k0], "sure screening": coef[:6].all()})
    return rows


hard = simulate_table(hard_screening, count, seed, "Fan-Song")

# %% Draw the statistics
quantiles = hard.query("replicate < @shown").sort_values(["k0", "T"])
quantiles["Exp(1) quantile"] = np.tile(metrics.exponential_quantiles(shown), 2)

SLOPES = {6: (1, "1"), 15: (1 / 9, "1/9")}
figure, axes = figures.panels(1, 2, height=2.8)
for ax, (k0, rows) in zip(axes, quantiles.groupby("k0"), strict=True):
    slope, slope_name = SLOPES[k0]
    figures.exponential_quantiles(ax, shown, band=slope)
    sure = rows["sure screening"]
    for paths, label, colour in [
        (rows[sure], "All six signals are in", figures.BLACK),
        (rows[~sure], "A signal is missing", figures.RED),
    ]:
        figures.points(ax, paths, "Exp(1) quantile", "T", label=label, color=colour)
    ax.set(title=f"$k_0$ = {k0}; line of slope {slope_name}", ylabel=f"Observed $T_{{{k0 + 1}}}$")
figures.finish(figure, "Quantile of Exp(1)")
chapter.figure(
    "fk-fig3",
    figure,
    caption=f"""The statistic after 6 and after 15 steps on the Fan-Song design. There are n = 600
    rows, p = 2000 columns, six signals and {shown} replicates. The bands are pointwise 95% bands
    for Exp(1) on the left and Exp(1/9) on the right.""",
    alt="""Two Q-Q plots. After six steps the points lie below the line of slope one; after fifteen
    they lie a little below the line of slope one ninth.""",
    original="Fan and Ke, Fig. 3",
    data=quantiles,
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
values = []
for k0, T in hard.groupby("k0")["T"]:
    name = f"Largest excess of the tail over exp(−t), k0 = {k0}"
    excess = stats.kstest(T, "expon", alternative="less").statistic
    values.append(claims.judged(name, excess, stderr=None, holds=excess <= claims.KS_LIMIT))
    values.append(claims.positive(f"1 minus the mean, k0 = {k0}", 1 - T))
    values.append(claims.average(f"Rejections at 5%, k0 = {k0}", T.gt(exponential_cutoff)))

chapter.claim(
    "FK5",
    statement="On that design the Exp(1) bound holds, but is crude.",
    rule=f"""It holds if the tail nowhere exceeds the bound by more than {claims.KS_LIMIT}, and is
    crude if the mean is over three standard errors below 1.""",
    values=values,
)

# %% Judge the law after 15 steps
after_15 = hard.query("k0 == 15")
T16 = after_15["T"]
chapter.claim(
    "FK6",
    statement="After 15 steps on that design, the statistic is very close to Exp(1/9).",
    rule=claims.CLOSE_IN_LAW,
    values=[
        claims.distance("KS distance from Exp(1/9)", T16, claims.exponential(1 / 9), close=True),
        claims.distance("KS distance from Exp(1/10)", T16, claims.exponential(1 / 10)),
        claims.average("Mean of T16", T16),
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
chapter.say(
    f"Sure screening holds in {screening[6].estimate:.1%} of paths after 6 steps and",
    f"{screening[15].estimate:.1%} after 15, against the printed {screening[6].published:.1%} and",
    f"{screening[15].published:.1%}.",
    "The misses owe little to the correlated columns, which",
    "[turn out not to matter](fk-open.py#x-slope) here; a signal of 5 is simply not far above the",
    "largest of 2000 noise terms.",
    chapter.conclusion("The bound is safe, and by step 16 nearly useless."),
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

# %% The answer
sizes = [np.mean(runs[p, name]["T1"] > exponential_cutoff) for name in FOUR_DESIGNS]
T2_distance = ks[p, "Equal correlation", 2].estimate
chapter.answer(
    chapter.conclusion("For the first statistic it is good."),
    f"At $p = {p}$ a nominal 5% test rejects {min(sizes):.1%} to {max(sizes):.1%} of the time on",
    "four designs.",
    chapter.conclusion("For later steps the limit belongs to orthogonal designs."),
    "Under equal correlation the law of $T_2$ is at a Kolmogorov-Smirnov (KS) distance of",
    f"{T2_distance:.2f} from its limit.",
    chapter.conclusion(
        "Yet Fan and Ke (2014) report close agreement.",
        "In their harder example, where the lasso often misses true variables, the screening rates",
        r"and the crude bound reproduce, and the match to $\mathrm{Exp}(1/9)$ does not.",
    ),
)
chapter.references()
