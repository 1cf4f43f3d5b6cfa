# %% [markdown]
r"""
# Fan and Ke's open questions

{cite:t}`fan2014` leave several questions open. Each section here takes one, runs an experiment that could have come out
either way, and gives an answer. Short derivations are given where we have them; all else is simulation, and holds for the
settings simulated. We make no claim that these results are new.

- The slope of 1/9 is one point on a curve that the orthogonal theory nearly predicts ([](#x1)).
- The exponential null is slightly liberal, and the spacing test mends that at little cost ([](#x2)).
- The $Q$ selector keeps working as the model grows, where ForwardStop and cross-validation do not ([](#x3)).
- Fixed penalty weights do little harm; adaptive weights invalidate the test ([](#x4)).
- SCAD's first test carries over to correlated designs, and MCP's does not ([](#x5)).
- Intervals after SCAD cover only for coefficients about two standard errors above its threshold ([](#x10)).

As in Part I, columns have norm 1, $\sigma = 1$ is known, and there is no intercept.

## Is the slope of 1/9 a coincidence?

On the Fan-Song design, $T_{16}$ [looked like](#fk-fig3) $\mathrm{Exp}(1/9)$, although no theorem covers it. If the limit {eq}`limit-law` is
what lies behind that, the mean of $T_{k_0+1}$ should follow $1/(k_0 - 5)$ along the whole path after the six signals, and the 50 correlated columns should
not matter. We follow it with and without them, and on an exactly orthogonal design of the same width, where the path is just sorted normals.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
replicates = 4000

# %% Set-up
import warnings

import numpy as np
from scipy import stats

import lassobook as lb
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import designs, simulate

chapter = Chapter("fk-open", globals())
count = chapter.size(replicates, quick=40)


def test_of(X, y, steps, **options):
    return lb.covariance_test(X, y, sigma=1, fit_intercept=False, max_steps=steps, **options)


# %% The experiment: 31 steps along the path
def along_the_path(rng, decoys):
    if decoys is None:
        V = np.sort(abs(rng.standard_normal(2000) + 5 * (np.arange(2000) < 6)))[::-1]
        return {"T": V[:31] * (V[:31] - V[1:32])}
    X = designs.unit_norm(designs.fan_song(rng, 600, 2000, s=6, decoys=decoys))
    return {
        "T": test_of(X, 5 * X[:, :6].sum(axis=1) + rng.standard_normal(600), 36).statistics[:31]
    }


along = {
    name: simulate(along_the_path, times, seed, f"Along the path, {name}", decoys=decoys)["T"]
    for name, decoys, times in (
        ("Fan-Song", 50, count // 5),
        ("No correlated columns", 0, count // 5),
        ("Orthogonal", None, count),
    )
}

# %% Draw the means
K0 = np.arange(6, 31, 3)
figure, (left, right) = figures.panels(1, 2, sharex=True)
for name, T in along.items():
    figures.means(left, K0, T[:, K0].T, name)
    figures.means(right, K0, (T[:, K0] * (K0 - 5)).T, name)
figures.curve(
    left, K0, 1 / (K0 - 5), label="1 / (k₀ − 5)", marker="", linestyle=":", color=figures.BLACK
)
figures.guide(right, 1)
left.set(yscale="log", ylabel="Mean of $T_{k_0+1}$")
right.set(ylabel="The same, times $k_0 - 5$", ylim=(0, None))
figures.finish(figure, "Steps taken, $k_0$")
chapter.figure(
    "x-slope", figure,
    f"The mean statistic along the path, with six signals among 2000 columns. There are {count // 5:,} replicates at n = 600, and {count:,} for the orthogonal design. Bars are two standard errors.",
    "Three curves fall together like one over the number of null steps, a little below that reference.",
)  # fmt: skip
chapter.claim(
    "X1", "Is the slope of 1/9 a coincidence?", "The mean of T after k0 steps, times k0 − 5, is reported; the limit law gives 1.",
    [claims.average(f"{name}, k0 = {k}", T[:, k] * (k - 5)) for name, T in along.items() for k in (6, 15, 30)],
)  # fmt: skip

# %% [markdown]
r"""
**The shape is no coincidence; the number is.** The mean falls like $1/(k_0 - 5)$ from step 9 to step 30, as if the design were orthogonal, so an exponential with some slope near $1/10$ was to be expected at step 15. The
correlated columns make no visible difference. That is natural: their weights alternate in sign while the six coefficients are equal, so they are uncorrelated with the signal.

The curve lies below the limit by a factor of about {{np.mean(along["Fan-Song"][:, 9:] * (np.arange(9, 31) - 5)):.2f}}. Even the orthogonal design gives {{np.mean(along["Orthogonal"][:, 9:] * (np.arange(9, 31) - 5)):.2f}}, because a normal tail is not yet
exponential at these knots. At step 15 the slope is about 1/{{1 / along["Fan-Song"][:, 15].mean():.0f}}, and nothing singles out 1/9.

## How far off is the exponential, and does the spacing test mend it?

On an orthonormal design, given $V_2$ and which column is first, $V_1$ is an absolute normal conditioned to exceed $V_2$. So
$\bar\Phi(V_1)/\bar\Phi(V_2)$ is *exactly* uniform, for any $p$. This is the spacing test of {cite:t}`tibshirani2016`, who extend it to
any design and to later steps of least angle regression. Since $\bar\Phi(v) \approx \phi(v)/v$,

$$
\frac{\bar\Phi(V_1)}{\bar\Phi(V_2)} \approx \frac{V_2}{V_1}\, e^{(V_1 - V_2)^2/2}\; e^{-T_1} .
$$

The covariance test's p-value, $e^{-T_1}$, drops the first two factors. For the large gaps that lead to rejection their product is above 1, so
the covariance test should reject a little too often, and most of all at small $p$.
"""


# %% The experiment: both tests at the first step
def first_step(rng, p, kind, thetas):
    X, noise = designs.unit_norm(designs.gaussian(rng, 100, p, kind, 0.8)), rng.standard_normal(100)
    tests = [test_of(X, theta * X[:, 0] + noise, 1) for theta in thetas]
    return {"p": [[test.pvalues[0], test.spacing_pvalues[0]] for test in tests]}


WIDTHS, THETAS, TESTS = [2, 5, 10, 50], [0, 1, 2, 3, 4, 5], ["Covariance test", "Spacing test"]
null = {
    (kind, p): simulate(
        first_step, 3 * count, seed, f"Size, {kind}, {p}", p=p, kind=kind, thetas=[0]
    )["p"][:, 0]
    <= 0.05
    for kind in ("orthogonal", "ar1")
    for p in WIDTHS
}
powers = simulate(
    first_step, count, seed, "Power of spacing", p=10, kind="orthogonal", thetas=THETAS
)["p"]

# %% Draw size and power
figure, axes = figures.panels(1, 3)
for t, name in enumerate(TESTS):
    for ax, kind, title in zip(
        axes, ("orthogonal", "ar1"), ("Size, orthogonal", "Size, AR(1) 0.8"), strict=False
    ):
        figures.means(ax, WIDTHS, [null[kind, p][:, t] for p in WIDTHS], name)
        figures.guide(ax, 0.05)
        ax.set(xscale="log", title=title, xlabel="Columns p", ylim=(0.03, 0.09))
        figures.ticks(ax, WIDTHS)
    figures.means(axes[2], THETAS, (powers[:, :, t] <= 0.05).T, name)
axes[2].set(title="Power, orthogonal, p = 10", xlabel="Size θ of one signal")
figures.finish(figure, y="Rejections at the 5% level")
chapter.figure(
    "x-spacing", figure,
    f"The covariance and spacing tests at the first step, with n = 100. Sizes are from {3 * count:,} replicates and powers from {count:,}; bars are two standard errors.",
    "The covariance test's size falls from about seven percent toward five as p grows; the spacing test stays at five; the power curves nearly coincide.",
)  # fmt: skip
equalised = powers[:, 3] <= np.quantile(powers[:, 0], 0.05, axis=0)
chapter.claim(
    "X2", "How far off is Exp(1) in finite samples, and does the spacing test mend it, at what cost in power?", "Size and power at the 5% level are reported.",
    [claims.average(f"Size, {name}, {kind}, p = {p}", null[kind, p][:, t]) for kind, p in null for t, name in enumerate(TESTS)]
    + [claims.average(f"Power at θ = 3, {name}", powers[:, 3, t] <= 0.05) for t, name in enumerate(TESTS)],
)  # fmt: skip

# %% [markdown]
r"""
**The exponential is a little liberal, and the spacing test mends it at almost no cost.** At $p = 10$ the covariance test has size
{{null["orthogonal", 10][:, 0].mean():.1%}} and the spacing test {{null["orthogonal", 10][:, 1].mean():.1%}}. At $\theta = 3$ their powers are
{{np.mean(powers[:, 3, 0] <= 0.05):.2f}} and {{np.mean(powers[:, 3, 1] <= 0.05):.2f}}, or {{equalised[:, 0].mean():.2f}} and {{equalised[:, 1].mean():.2f}} once both are set to a
true size of 5%. Both rest on the gap $V_1 - V_2$, so the spacing test inherits the [weakness against equal signals](fk-power.ipynb).

## Choosing the model size as it grows

Fan and Ke try their selector with two signals, and ask what happens when $k_0$ and the window $d$ grow. We set it beside ForwardStop
{cite:p}`gsell2016`, which keeps the largest $k$ for which the mean of $-\log(1 - p_i)$ over the first $k$ steps is at most 0.1, and beside cross-validation. There are
400 rows, 400 independent columns, and $k_0$ signals of size 8. The selector searches up to $k_{\max} = 35$, whatever $k_0$ is.
"""


# %% The experiment: five rules for the model size
def model_sizes(rng, k0):
    X = designs.unit_norm(designs.gaussian(rng, 400, 400))
    y, design = 8 * X[:, :k0].sum(axis=1) + rng.standard_normal(400), lb.Design(X)
    test = test_of(design, y, 70)
    with warnings.catch_warnings(action="ignore"):  # a choice at the edge is scored like any other
        steps = {
            "Q, d = 6": test.choose_k0(6, 35),
            "Q, d = 20": test.choose_k0(20, 35),
            "ForwardStop": test.forward_stop(0.1),
        }
    alphas = test.to_frame()["alpha"]
    models = {rule: test.path.coef_at(alphas[k]) != 0 for rule, k in steps.items()}
    for rule, alpha in (("CV minimum", "cv"), ("CV, one s.e.", "cv-1se")):
        models[rule] = lb.Lasso(alpha, fit_intercept=False).fit(design, y).coef_ != 0
    return {rule: [k0 - model[:k0].sum(), model[k0:].sum()] for rule, model in models.items()}


SIZES = [2, 5, 10, 20]
chosen = {k0: simulate(model_sizes, count // 16, seed, f"Model size {k0}", k0=k0) for k0 in SIZES}

# %% Draw the errors of each rule
figure, axes = figures.panels(1, 3, sharex=True)
exact = {(rule, k0): ~errors.any(axis=1) for k0 in SIZES for rule, errors in chosen[k0].items()}
for rule in chosen[2]:
    figures.means(axes[0], SIZES, [exact[rule, k0] for k0 in SIZES], rule)
    for i in (0, 1):
        figures.means(axes[1 + i], SIZES, [chosen[k0][rule][:, i] for k0 in SIZES], rule)
for ax, title in zip(
    axes, ("Share exactly right", "Signals missed", "Null columns kept"), strict=True
):
    ax.set(xscale="log", title=title)
    figures.ticks(ax, SIZES)
axes[2].set_yscale("log")
figures.finish(figure, "True model size $k_0$", columns=5)
chapter.figure(
    "x-model-size", figure,
    f"Five rules for the model size. There are 400 rows, 400 independent columns, signals of size 8 and {count // 16} replicates; bars are two standard errors.",
    "Cross-validation misses no signal but keeps many null columns. The test-based rules keep few, and lose accuracy as the true size grows.",
)  # fmt: skip
chapter.claim(
    "X3", "How does the Q selector compare with ForwardStop and cross-validation as d and k0 grow?", "The share of exactly right models, and the mean numbers of errors, are reported.",
    [
        claims.average(f"{what}, {rule}, k0 = {k0}", sample)
        for k0 in (2, 20)
        for rule, errors in chosen[k0].items()
        for what, sample in (("Exactly right", exact[rule, k0]), ("Missed", errors[:, 0]), ("Nulls kept", errors[:, 1]))
    ],
)  # fmt: skip

# %% [markdown]
r"""
**The $Q$ selector degrades most gently.** With two signals, the one-standard-error rule is the best of the five, and exactly right {{exact["CV, one s.e.", 2].mean():.0%}} of the time. With twenty it keeps {{chosen[20]["CV, one s.e."][:, 1].mean():.0f}} null
columns on average, since the penalty that predicts well is too small to select well. ForwardStop fails the other way, and misses {{chosen[20]["ForwardStop"][:, 0].mean():.0f}} of the 20 signals. Equal signals enter close together, their p-values are not small, and its running
mean never recovers; equal sizes are its worst case. The $Q$ selector looks ahead across such steps. At $k_0 = 20$ it misses {{chosen[20]["Q, d = 6"][:, 0].mean():.1f}} signals and keeps {{chosen[20]["Q, d = 6"][:, 1].mean():.1f}} null columns with $d = 6$.

With signals this strong, the longer window does not stop short as it does in [](#fk-table1), and at $k_0 = 2$ it is the better one. Its advantage is gone by $k_0 = 20$, so the best $d$ seems to depend on both the strength and the number of the signals.

## The weighted lasso

With penalty $\lambda \sum_j w_j |b_j|$ on an orthonormal design, columns enter in the order of $|z_j|/w_j$, where $z_j = X_j^\top y$. If column $j$ is first
and the second knot is $\lambda_2$, then $T_1 = |z_j|\,(|z_j| - w_j\lambda_2)$.

**Fixed weights.** Given $j$ and $\lambda_2$, $|z_j|$ is an absolute normal conditioned to exceed $t = w_j\lambda_2$, just as without weights. So $T_1$ is near
$\mathrm{Exp}(1)$ when $t$ is large, which needs many columns with weights near the smallest. If one weight is far below the rest, $t$ is near 0 and $T_1$ is near
$\chi^2_1$, and the 5% test has size {{chi_square_size:.1%}}. The spacing test is exact either way.

**Adaptive weights.** With $w_j = 1/|z_j|$ {cite:p}`zou2006`, the knots are $V_k^2$, and

$$
T_1 = V_1 \bigl(V_1 - V_2^2/V_1\bigr) = (V_1 + V_2)(V_1 - V_2) \to 2\,\mathrm{Exp}(1) .
$$

The usual critical value then gives a size of $\sqrt{0.05}$, or {{0.05**0.5:.0%}}.
"""


# %% The experiment: four kinds of weights under the global null
def weighted(rng, kind, p=50):
    X, y = designs.unit_norm(designs.gaussian(rng, 100, p, kind, 0.5)), rng.standard_normal(100)
    weights = {
        "Equal": np.ones(p),
        "Fixed, 1 to 4": np.geomspace(1, 4, p),
        "Fixed, one tiny": np.r_[0.02, np.ones(p - 1)],
        "Adaptive": 1 / abs(np.linalg.solve(X.T @ X, X.T @ y)),
    }
    tests = {name: test_of(X, y, 1, penalty_weights=w) for name, w in weights.items()}
    return {name: [test.statistics[0], test.spacing_pvalues[0]] for name, test in tests.items()}


weights = {
    kind: simulate(weighted, count, seed, f"Weights, {kind}", kind=kind)
    for kind in ("orthogonal", "ar1")
}

# %% Draw the sizes
chi_square_size = stats.chi2.sf(-np.log(0.05), 1)
figure, axes = figures.panels(1, 2, sharey=True)
values = []
for ax, (kind, results) in zip(axes, weights.items(), strict=True):
    rules = {
        "Covariance test": [r[:, 0] > -np.log(0.05) for r in results.values()],
        "Spacing test": [r[:, 1] <= 0.05 for r in results.values()],
        "Covariance statistic halved": [r[:, 0] / 2 > -np.log(0.05) for r in results.values()],
    }
    for rule, samples in rules.items():
        figures.means(
            ax, [name.replace(", ", ",\n") for name in results], samples, rule, linestyle=""
        )
        values += [
            claims.average(f"{rule}, {kind}, {name}", sample)
            for name, sample in zip(results, samples, strict=True)
        ]
    figures.guide(ax, 0.05)
    ax.set_title({"orthogonal": "Orthogonal", "ar1": "AR(1) 0.5"}[kind])
figures.finish(figure, "Penalty weights", "Size at the 5% level", dodge=True)
chapter.figure(
    "x-weights", figure,
    f"The size of first-step tests on the weighted lasso. Adaptive weights are the reciprocals of the least-squares coefficients. Global null, n = 100, p = 50, {count:,} replicates, bars of two standard errors.",
    "Sizes are near five percent for fixed weights and several times that for adaptive weights.",
)  # fmt: skip
chapter.claim(
    "X4",
    "What is the null law for the weighted lasso, with fixed and with adaptive weights?",
    "The size of the first test at the 5% level is reported.",
    values,
)

# %% [markdown]
r"""
**Fixed weights keep the size between the two bounds; adaptive weights break it.** On the orthogonal design the size is {{np.mean(weights["orthogonal"]["Fixed, 1 to 4"][:, 0] > -np.log(0.05)):.1%}} with weights from 1 to 4,
{{np.mean(weights["orthogonal"]["Fixed, one tiny"][:, 0] > -np.log(0.05)):.1%}} with one tiny weight, and {{np.mean(weights["orthogonal"]["Adaptive"][:, 0] > -np.log(0.05)):.0%}} with adaptive weights, on its way to the limit. The spacing test fails for adaptive weights too, since it takes the weights as
fixed. Halving the statistic was conservative on both designs, but we have derived that only for the orthogonal one. `penalty_weights` should not come from the response that is being tested.

## SCAD and MCP on correlated designs

Off the orthogonal design, a nonconvex path is well defined only while the problem on the active set is locally convex. For MCP that ends as soon as two active
columns in the concave range have correlation above $1 - 1/\gamma$. The library stops there and says so. The first statistic needs only the second knot, so it
almost always exists; later ones often do not.
"""


# %% The experiment: nonconvex paths under the global null
PENALTIES = {
    "Lasso": ("lasso", None),
    "SCAD": ("scad", 3.7),
    "MCP": ("mcp", 3.0),
    "MCP, γ = 10": ("mcp", 10.0),
}


def nonconvex(rng, rho):
    X, y = lb.Design(designs.gaussian(rng, 100, 50, "equal", rho)), rng.standard_normal(100)
    results = {}
    for name, (penalty, gamma) in PENALTIES.items():
        test = test_of(X, y, 5, penalty=penalty, gamma=gamma)
        pvalues = np.r_[test.pvalues, np.nan, np.nan]
        results[name] = [
            pvalues[0],
            pvalues[1] ** 2,
            test.path.status == "nonconvex",
        ]  # squared: against Exp(1/2)
    return results


RHOS = [0, 0.25, 0.5, 0.8]
paths = {rho: simulate(nonconvex, count, seed, f"Nonconvex, {rho}", rho=rho) for rho in RHOS}

# %% Draw size, fit and stopping
figure, axes = figures.panels(1, 3, sharex=True)
values = []
for name in PENALTIES:
    first, second, stopped = np.transpose([paths[rho][name] for rho in RHOS], (2, 0, 1))
    figures.means(axes[0], RHOS, first <= 0.05, name)
    most = [i for i, u in enumerate(second) if np.isfinite(u).mean() > 0.9]
    fits = [claims.distance("", second[i][np.isfinite(second[i])], lambda t: t) for i in most]
    figures.curve(
        axes[1], np.take(RHOS, most), [v.estimate for v in fits], [v.stderr for v in fits], name
    )
    figures.means(axes[2], RHOS, stopped, name)
    for i, rho in enumerate(RHOS):
        values += [
            claims.average(f"Size, {name}, correlation {rho}", first[i] <= 0.05),
            claims.average(f"Stops, {name}, correlation {rho}", stopped[i]),
        ]
figures.guide(axes[0], 0.05)
figures.guide(axes[1], claims.KS_LIMIT)
for ax, title in zip(
    axes, ("Size of the first test", "KS distance of $T_2$", "Share that stop early"), strict=True
):
    ax.set(title=title, xticks=RHOS)
figures.finish(figure, "Common correlation of the columns", dodge=True)
chapter.figure(
    "x-nonconvex", figure,
    f"""SCAD (a = 3.7) and MCP (γ = 3 unless stated) under equal correlation. MCP's statistics are divided by γ/(γ − 1). A path stops early if it loses local convexity within five steps;
    $T_2$ is shown where over 90% of paths reach it. Global null, n = 100, p = 50, {count:,} replicates, bars of two standard errors.""",
    "MCP's size rises with the correlation, as do the second statistic's distance from its limit and the share of stopped paths.",
)  # fmt: skip
chapter.claim(
    "X5",
    "What is the null law for SCAD and MCP on correlated designs?",
    "The size of the first test, and the share of paths that stop within five steps, are reported.",
    values,
)

# %% [markdown]
r"""
**SCAD's first test behaves like the lasso's; MCP's grows liberal.** At correlation 0.5 the sizes are {{np.mean(paths[0.5]["SCAD"][:, 0] <= 0.05):.1%}} for SCAD and {{np.mean(paths[0.5]["MCP"][:, 0] <= 0.05):.1%}} for MCP, after its factor
$\gamma/(\gamma-1)$. SCAD is the lasso until a coefficient grows large, which is rare under the null. MCP departs at once, and its correction is right only for orthogonal columns. At correlation 0.8, {{paths[0.8]["MCP"][:, 2].mean():.0%}} of MCP paths and
{{paths[0.8]["SCAD"][:, 2].mean():.0%}} of SCAD paths stop within five steps. A larger $\gamma$ keeps the path alive but does not restore the size. The second statistic drifts from its limit under every penalty, as it does for the lasso.

## Do intervals after SCAD cover?

SCAD has an *oracle property* {cite:p}`fan2001`: with fixed coefficients and growing $n$, it finds the true model, and Fan and Ke note that ordinary least-squares
intervals can then be used. {cite:t}`leeb2005` warn that such limits are not uniform in the coefficients. How large must a coefficient be? We take $n = 200$, $p = 50$, AR(1)
correlation 0.3, two large signals, and a third of size $\theta$. SCAD selects at $\lambda = \sqrt{2\log p}$, and an unselected coefficient gets the interval $[0, 0]$.
"""


# %% The experiment: least squares after SCAD
def after_scad(rng, thetas, n=200, p=50):
    X, noise, rows = (
        designs.unit_norm(designs.gaussian(rng, n, p, "ar1", 0.3)),
        rng.standard_normal(n),
        [],
    )

    def covers(columns, y, theta):  # the signal of interest is column 0
        weights = np.linalg.solve(X[:, columns].T @ X[:, columns], X[:, columns].T)[0]
        return abs(weights @ y - theta) <= 1.96 * np.linalg.norm(weights)

    for theta in thetas:
        y = X[:, [0, 10, 20]] @ [theta, 15, 15] + noise
        path = lb.solution_path(X, y, "scad", fit_intercept=False, max_steps=15)
        selected = np.flatnonzero(path.coef_at(max(np.sqrt(2 * np.log(p) / n), path.alphas[-1])))
        kept = 0 in selected
        rows.append(
            [
                covers(selected, y, theta) if kept else theta == 0,
                covers([0, 10, 20], y, theta),
                kept,
            ]
        )
    return {"outcomes": rows}


SIGNALS = [0, 0.5, 1, 2, 3, 4, 5, 6, 8]
oracle = simulate(after_scad, count // 2, seed, "After SCAD", thetas=SIGNALS)["outcomes"]

# %% Draw the coverage
figure, ax = figures.panels()
for i, name in enumerate(
    ("Coverage after SCAD", "Coverage in the true model", "Chance of selection")
):
    figures.means(ax, SIGNALS, oracle[:, :, i].T, name, linestyle="--" if i == 2 else "-")
figures.guide(ax, 0.95)
ax.set(xlabel="Size θ of the coefficient, in standard errors", ylabel="Share of replicates")
figures.finish(figure)
chapter.figure(
    "x-oracle", figure,
    f"Coverage of the 95% least-squares interval after selection by SCAD. There are n = 200 rows, p = 50 columns and {len(oracle):,} replicates; bars are two standard errors.",
    "Coverage drops to nearly zero for small non-zero coefficients, and returns to 95% only at about five standard errors.",
)  # fmt: skip
chapter.claim(
    "X10", "Do least-squares intervals after SCAD selection cover, and from what signal size?", "The coverage of the 95% interval is reported.",
    [claims.average(f"θ = {theta:g}", oracle[:, k, 0]) for k, theta in enumerate(SIGNALS)],
)  # fmt: skip

# %% [markdown]
r"""
**Only from about two standard errors above the selection threshold.** Coverage is {{oracle[:, 3, 0].mean():.0%}} at $\theta = 2$, {{oracle[:, 5, 0].mean():.0%}} at 4 and
{{oracle[:, 6, 0].mean():.0%}} at 5, with a threshold of {{np.sqrt(2 * np.log(50)):.1f}}. To cover, the estimate $z \sim N(\theta, 1)$ must both pass the threshold and lie within 1.96 of $\theta$. The second
implies the first only once $\theta \ge \lambda + 1.96$. The oracle interval is trustworthy for coefficients whose significance was never in doubt.
"""
