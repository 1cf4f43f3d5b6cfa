# %% [markdown]
r"""
# Null distributions

**How good is the exponential limit of the covariance test, and does it survive correlated columns?**
For the first statistic it is good: at $p = 50$ a nominal 5% test rejects
{{min(sizes):.1%}} to {{max(sizes):.1%}} of the time on four designs. For later steps the limit
belongs to orthogonal designs. Under equal correlation the law of $T_2$ is at a Kolmogorov-Smirnov
(KS) distance of {{ks[50, "Equal correlation"][1].estimate:.2f}} from it, where
{cite:t}`fan2014` report close agreement. In their harder example, where the lasso often misses true variables,
the screening rates and the crude bound reproduce, and the match to $\mathrm{Exp}(1/9)$ does not.

## The limit

We write $\mathrm{Exp}(m)$ for the exponential law with *mean* $m$. In Part I the columns have
Euclidean norm 1, there is no intercept, and $\sigma = 1$ is known. The papers' penalty $\lambda$ on that
scale is $\sqrt n\,\alpha$.

If the columns are orthonormal, the knots are the sorted values $V_1 \ge V_2 \ge \dots$ of
$|X_j^\top y|$, and $T_k = V_k (V_k - V_{k+1})$. Among many null columns the largest $V_k$ all lie near
$\sqrt{2\log p}$, where the normal tail falls like an exponential at that rate. The $j$-th gap between exponential order
statistics has mean $1/j$ divided by that rate. So once $k_0$ strong signals are in,
{cite:t}`lockhart2014` show that as $p \to \infty$

$$
(T_{k_0+1}, T_{k_0+2}, \dots, T_{k_0+d}) \to
\bigl(\mathrm{Exp}(1), \mathrm{Exp}(1/2), \dots, \mathrm{Exp}(1/d)\bigr),
$$ (limit-law)

with independent components. For general designs they prove less: the limit of $T_1$ under the global
null, and the bound $P(T_{k_0+1} > t) \le e^{-t} + o(1)$ once all the signals are in. Fan and Ke ask whether
{eq}`limit-law` holds more widely.

## Four designs under the global null

The response is pure noise, $n = {{n}}$, and the design is drawn afresh each time: orthogonal, or Gaussian
with $\rho = {{rho}}$ as a common correlation, as an AR(1) coefficient, or within blocks. The paper does not
give the block size, so we judge two equal blocks and also show blocks of two columns. Figures use the
first {{shown}} replicates, as many as the paper had; verdicts use all {{count:,}}.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
replicates = 2000
n = 100
rho = 0.8

# %% Set-up
import numpy as np
import pandas as pd
from scipy import stats

import lassobook as lb
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import designs, simulate

chapter = Chapter("fk-null", globals())
count = chapter.size(replicates, quick=40)
shown = min(count, 500)


# %% The experiment: three statistics under the global null
def global_null(rng, p, kind, block=None):
    X = designs.gaussian(rng, n, p, kind, rho, block)
    test = lb.covariance_test(X, rng.standard_normal(n), sigma=1, fit_intercept=False, max_steps=6)
    return {"T": test.statistics[:3], "same sign": np.sign(test.path.coefs[2]).sum() != 0}


KINDS = {
    "Orthogonal": {"kind": "orthogonal"},
    "Equal correlation": {"kind": "equal"},
    "AR(1)": {"kind": "ar1"},
    "Two blocks": {"kind": "block"},
    "Blocks of two": {"kind": "block", "block": 2},
}
runs = {
    (p, name): simulate(global_null, count, seed, f"{name}, p = {p}", p=p, **kind)
    for p in (10, 50)
    for name, kind in KINDS.items()
}
T = {setting: run["T"] for setting, run in runs.items()}
T2, same = T[50, "Equal correlation"][:, 1], runs[50, "Equal correlation"]["same sign"]


# %% Draw the Q-Q plots
def qq_grid(p, names):
    figure, axes = figures.panels(len(names), 3, height=1.9)
    for row, name in zip(axes, names, strict=True):
        for j, ax in enumerate(row, 1):
            x = figures.exponential_quantiles(ax, shown, mean=1 / j)
            figures.scatter(ax, x, np.sort(T[p, name][:shown, j - 1]))
            ax.set_title(f"{name}: $T_{j}$")
    figures.finish(figure, "Quantile of the limit, Exp(1/j)", "Observed quantile of $T_j$")
    return figure


chapter.figure(
    "fk-fig1", qq_grid(10, ["Equal correlation", "AR(1)"]),
    f"""The first three covariance statistics against their limits, at p = 10. Global null, n = {n}, correlation
    {rho}, {shown} replicates. The grey band holds 95% of draws from the limit, pointwise.""",
    "Six Q-Q plots. The points for the second and third statistics leave the diagonal.",
    "Fan and Ke, Fig. 1",
)  # fmt: skip
chapter.figure(
    "fk-null-p50", qq_grid(50, ["Orthogonal", "Equal correlation", "AR(1)"]),
    f"""The same statistics at p = 50, which the paper describes and does not plot. Global null, n = {n},
    correlation {rho}, {shown} replicates, with pointwise 95% bands.""",
    "Nine Q-Q plots. The orthogonal row follows the diagonal; the later statistics in the correlated rows do not.",
)  # fmt: skip

# %% Measure the distances, and judge
ks = {
    (p, name): [
        claims.distance(
            f"KS distance of T{j}, {name}", sample[:, j - 1], claims.exponential(1 / j), close=True
        )
        for j in (1, 2, 3)
    ]
    for (p, name), sample in T.items()
}
rows = [
    {"p": p, "Design": name}
    | {
        f"KS, T{j}{suffix}": x
        for j, v in enumerate(values, 1)
        for suffix, x in (("", v.estimate), (" s.e.", v.stderr))
    }
    for (p, name), values in ks.items()
]
chapter.table(
    "fk-null-distances", pd.DataFrame(rows),
    f"""KS distances of the statistics from their limits. From {count:,} replicates, with standard errors in
    brackets. With 500 replicates, a distance below {claims.KS_LIMIT} would usually go unnoticed.""",
    digits=2,
)  # fmt: skip

FOUR = list(KINDS)[:4]
sizes = [np.mean(T[50, name][:, 0] > -np.log(0.05)) for name in FOUR]
chapter.claim(
    "FK1",
    "At n = 100, p = 50 and correlation 0.8, the laws of T1, T2 and T3 are very close to Exp(1), Exp(1/2) and Exp(1/3) on all four designs.",
    claims.CLOSE_IN_LAW,
    [value for name in FOUR for value in ks[50, name]],
)  # fmt: skip

worst = {name: max(ks[10, name], key=lambda value: value.estimate) for name in KINDS}
typical = [
    claims.Value(
        "", np.mean([v.estimate for v in step]), np.linalg.norm([v.stderr for v in step]) / 4
    )
    for step in zip(*(ks[10, name] for name in FOUR), strict=True)
]
chapter.claim(
    "FK2",
    "At p = 10 the limit is poor under equal correlation and AR(1), and fair for the orthogonal and block designs. T3 is in general the least accurate.",
    f"Poor: the largest of the three KS distances exceeds {claims.KS_LIMIT}. Fair: it is smaller than for each poor design. T3 is compared on the mean distance over the four designs. {claims.ORDERING}",
    [claims.judged(f"Largest distance, {name}", worst[name].estimate, worst[name].stderr, worst[name].estimate > claims.KS_LIMIT) for name in FOUR[1:3]]
    + [claims.exceeds(f"Largest distance, {poor} minus {fair}", worst[poor], worst[fair]) for fair in (FOUR[0], FOUR[3]) for poor in FOUR[1:3]]
    + [claims.exceeds(f"Mean distance, T3 minus T{j}", typical[2], typical[j - 1]) for j in (1, 2)]
    + [claims.Value("Largest distance, Blocks of two", worst["Blocks of two"].estimate, worst["Blocks of two"].stderr)],
)  # fmt: skip

# %% [markdown]
r"""
Why does $T_2$ fail under equal correlation? On any design it is $w^2 \lambda_2 (\lambda_2 - \lambda_3)$, where $w$ measures how sharply
the path turns at the second knot {cite:p}`lockhart2014`. For two columns with correlation $\rho$, $w^2$ is $(1-\rho)/(1+\rho)$ if they enter with
the same sign, and the reciprocal if not. On an orthogonal design both are 1; here they differ by a factor of {{((1 + rho) / (1 - rho)) ** 2:.0f}}. So $T_2$ is a
mixture of two unlike laws. It has mean {{T2[same].mean():.2f}} in the {{same.mean():.0%}} of paths with equal signs, and {{T2[~same].mean():.2f}} in the rest. The
mixture has more mass near zero *and* a longer tail than the limit: $2T_2$ has variance {{np.var(2 * T2):.1f}} in place of 1. A Q-Q plot squeezes the excess
near zero into its corner, so it can look better than the KS distance does.

In practice $T_2$ is compared with $\mathrm{Exp}(1)$, not $\mathrm{Exp}(1/2)$, and that test stays conservative
here: it rejects {{np.mean(T[50, "Equal correlation"][:, 1] > -np.log(0.05)):.1%}} of the time at the 5% level.
What suffers is any method that relies on the whole of {eq}`limit-law`, such as the
[selector of the next chapter](fk-model-size.ipynb).

## Are successive steps independent?

Under {eq}`limit-law` the values $e^{-jT_j}$ are independent and uniform, so pairs of them should fill the unit square.
"""

# %% Draw successive p-values, and judge
SETTINGS = [(10, "Orthogonal"), (50, "Equal correlation")]
U = {setting: np.exp(-T[setting] * [1, 2, 3]) for setting in SETTINGS}
figure, axes = figures.panels(2, 2, height=2.6)
for row, (p, name) in zip(axes, SETTINGS, strict=True):
    for j, ax in enumerate(row, 1):
        figures.scatter(ax, *U[p, name][:shown, j - 1 : j + 1].T)
        ax.set(
            title=f"{name}, p = {p}", xlabel=f"p-value of $T_{j}$", ylabel=f"p-value of $T_{j + 1}$"
        )
chapter.figure(
    "fk-fig2", figure,
    f"""P-values of successive steps under the global null. Each is computed from its own limit, Exp(1/j);
    n = {n}, {shown} replicates. If the limit held, the points would be uniform on the square.""",
    "Four scatter plots on the unit square. The orthogonal ones are nearly even; under equal correlation the points crowd toward 1.",
    "Fan and Ke, Fig. 2",
)  # fmt: skip

values, visible = [], 1.96 / np.sqrt(500)
for (p, name), u in U.items():
    values += [
        claims.distance(
            f"KS distance of p-value {j + 1}, {name}, p = {p}", u[:, j], lambda t: t, close=True
        )
        for j in range(3)
    ]
    for j in (1, 2):
        r = stats.spearmanr(u[:, j - 1], u[:, j]).statistic
        values.append(
            claims.judged(
                f"Rank correlation of steps {j} and {j + 1}, {name}",
                r,
                count**-0.5,
                abs(r) <= visible,
            )
        )
chapter.claim(
    "FK3",
    "The p-values of successive steps are about uniform and independent, for an orthogonal design at p = 10 and under equal correlation at p = 50.",
    f"{claims.CLOSE_IN_LAW} Steps count as independent if their rank correlation is within ±{visible:.3f}, the 5% point for 500 draws.",
    values,
)  # fmt: skip

# %% [markdown]
r"""
## When the lasso misses true variables

The bound on $T_{k_0+1}$ assumes *sure screening*: the first $k_0$ steps have brought in every signal.
The design of {cite:t}`fan2010` is meant to make that hard. Of $p = 2000$ Gaussian columns, the first six carry
coefficients of 5, and each of the last 50 is

$$
X_k = \frac15 \sum_{j=1}^{6} (-1)^{j+1} X_j + \frac{\sqrt{19}}{5}\, \xi_k ,
$$

with independent noise $\xi_k$. There are $n = 600$ rows. The paper describes $N(0, 1)$ predictors, but
we scale the columns to norm 1 before applying the coefficients. We inferred that scaling from its
[Table 1](#fk-table1), so this experiment is an independent check of it.
"""


# %% The experiment: the Fan-Song design
def hard_screening(rng):
    X = designs.unit_norm(designs.fan_song(rng, 600, 2000, s=6))
    y = 5 * X[:, :6].sum(axis=1) + rng.standard_normal(600)
    test = lb.covariance_test(X, y, sigma=1, fit_intercept=False, max_steps=20)
    # The model just before an entry is the path at that entry's knot.
    before = [test.path.coef_at(alpha) for alpha in test.to_frame()["alpha"].iloc[[6, 15]]]
    return {"T": test.statistics[[6, 15]], "sure": [coef[:6].all() for coef in before]}


hard = simulate(hard_screening, count, seed, "Fan-Song")

# %% Draw the statistics, and judge
figure, axes = figures.panels(1, 2, height=2.8)
for i, (ax, k0, slope) in enumerate(zip(axes, (6, 15), (1, 1 / 9), strict=True)):
    order = np.argsort(hard["T"][:shown, i])
    observed, sure = hard["T"][order, i], hard["sure"][order, i]
    x = figures.exponential_quantiles(ax, shown, band=slope)
    figures.scatter(ax, x[sure], observed[sure], "All six signals are in", color=figures.BLACK)
    figures.scatter(ax, x[~sure], observed[~sure], "A signal is missing", color=figures.RED)
    ax.set(
        title=f"$k_0$ = {k0}; line of slope {'1' if slope == 1 else '1/9'}",
        ylabel=f"Observed $T_{{{k0 + 1}}}$",
    )
figures.finish(figure, "Quantile of Exp(1)")
chapter.figure(
    "fk-fig3", figure,
    f"""The statistic after 6 and after 15 steps on the Fan-Song design. There are n = 600 rows, p = 2000 columns, six signals and
    {shown} replicates. The bands are pointwise 95% bands for Exp(1) on the left and Exp(1/9) on the right.""",
    "Two Q-Q plots. After six steps the points lie below the line of slope one; after fifteen they lie a little below the line of slope one ninth.",
    "Fan and Ke, Fig. 3",
)  # fmt: skip

paper = claims.published("fan_ke")["sure_screening"]
screening, bound = [], []
for i, k0 in enumerate((6, 15)):
    ours, printed = claims.average("", hard["sure"][:, i]), paper["share"][str(k0)]
    theirs = np.sqrt(printed * (1 - printed) / paper["replicates"])
    screening.append(
        claims.agrees(
            f"Share with sure screening, k0 = {k0}",
            printed,
            ours.estimate,
            ours.stderr,
            among=2,
            their_stderr=theirs,
            rounding=5e-4,
        )
    )
    excess = stats.kstest(hard["T"][:, i], "expon", alternative="less").statistic
    bound.append(
        claims.judged(
            f"Largest excess of the tail over exp(−t), k0 = {k0}",
            excess,
            None,
            excess <= claims.KS_LIMIT,
        )
    )
    bound.append(claims.positive(f"1 minus the mean, k0 = {k0}", 1 - hard["T"][:, i]))
    bound.append(claims.average(f"Rejections at 5%, k0 = {k0}", hard["T"][:, i] > -np.log(0.05)))
chapter.claim(
    "FK4",
    "On the Fan-Song design, 43.4% of paths have sure screening after 6 steps, and 87.8% after 15.",
    claims.AGREEMENT,
    screening,
)
chapter.claim(
    "FK5", "On that design the Exp(1) bound holds, but is crude.",
    f"It holds if the tail nowhere exceeds the bound by more than {claims.KS_LIMIT}, and is crude if the mean is over three standard errors below 1.",
    bound,
)  # fmt: skip
chapter.claim(
    "FK6", "After 15 steps on that design, the statistic is very close to Exp(1/9).", claims.CLOSE_IN_LAW,
    [
        claims.distance("KS distance from Exp(1/9)", hard["T"][:, 1], claims.exponential(1 / 9), close=True),
        claims.distance("KS distance from Exp(1/10)", hard["T"][:, 1], claims.exponential(1 / 10)),
        claims.average("Mean of T16", hard["T"][:, 1]),
    ],
)  # fmt: skip

# %% [markdown]
r"""
Sure screening holds in {{screening[0].estimate:.1%}} of paths after 6 steps and {{screening[1].estimate:.1%}}
after 15, against the printed {{screening[0].published:.1%}} and {{screening[1].published:.1%}}. The misses owe little to the correlated columns, which [turn out not to matter](#x-slope) here; a signal of 5 is simply not far above the largest of 2000 noise terms. The bound is safe, and by step 16
nearly useless. Among the paths that still miss a signal at that step, the test rejects in
{{np.mean(hard["T"][~hard["sure"][:, 1], 1] > -np.log(0.05)):.1%}}.

The mean of $T_{16}$ is {{hard["T"][:, 1].mean():.3f}}, below both the paper's $1/9$ and the $1/10$ that
{eq}`limit-law` gives for the tenth step after six signals. Fan and Ke ask whether the resemblance is an accident.
[Part III](fk-open.ipynb) follows the statistic along the path to find out.
"""
