# %% [markdown]
r"""
# Further comments

{cite:t}`fan2014` make three remarks that they do not put to a test. We do, and record the results as findings, outside
the score. **Are normal errors critical?** Not when each column spreads its weight over many rows; when columns
are concentrated, skewed errors raise a 5% test to {{normality["Sparse", "Chi-square"].mean():.0%}}. **Why not split the data and
use least squares?** It holds its level, at a large cost in power. **Is the limit law of the largest spurious correlation
accurate?** Not at practical sizes.

The book covers linear models only. The paper's remark on logistic and Cox models is not tested.

## Errors that are not normal

The first statistic depends on the errors only through the inner products $X_j^\top \varepsilon$. Each is a weighted sum,
so the central limit theorem should protect the test if no row dominates a column. We try $n = 100$ and $p = 50$ under
the global null, with errors of variance 1, on two designs: independent Gaussian columns, and *sparse* columns that each
mark two rows, like the dummies of a rare category.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
replicates = 4000

# %% Set-up
import numpy as np
from scipy import stats

import lassobook as lb
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import designs, simulate

chapter = Chapter("fk-comments", globals())
count = chapter.size(replicates, quick=40)


# %% The experiment: five error laws on two designs
def other_errors(rng, sparse, n=100, p=50):
    X = lb.Design(np.repeat(np.eye(p), n // p, axis=0) if sparse else designs.gaussian(rng, n, p))
    errors = {
        "Normal": rng.standard_normal(n),
        "Uniform": rng.uniform(-1, 1, n) * np.sqrt(3),
        "Student, 5 df": rng.standard_t(5, n) * np.sqrt(3 / 5),
        "Student, 3 df": rng.standard_t(3, n) / np.sqrt(3),
        "Chi-square": designs.skewed_errors(rng, np.ones(n)),
    }
    return {
        law: lb.covariance_test(X, y, 1, fit_intercept=False, max_steps=1).pvalues[0] <= 0.05
        for law, y in errors.items()
    }


normality = {
    (design, law): rejections
    for design in ("Gaussian", "Sparse")
    for law, rejections in simulate(
        other_errors, count, seed, f"Errors, {design}", sparse=design == "Sparse"
    ).items()
}

# %% Draw the sizes
laws = [law for design, law in normality if design == "Sparse"]
figure, ax = figures.panels()
for design in ("Gaussian", "Sparse"):
    figures.means(
        ax, laws, [normality[design, law] for law in laws], f"{design} columns", linestyle=""
    )
figures.guide(ax, 0.05)
ax.set(xlabel="Law of the errors", ylabel="Size at the 5% level", ylim=(-0.01, None))
figures.finish(figure, dodge=True)
chapter.figure(
    "fk-errors", figure,
    f"The size of the first covariance test when the errors are not normal. Global null, known variance, n = 100, p = 50, {count:,} replicates, bars of two standard errors.",
    "Sizes stay near five percent on Gaussian columns, and rise far above it on sparse columns with heavy-tailed errors.",
)  # fmt: skip
chapter.claim(
    "FK13", "Conjecture: normal errors are not critical for the covariance test.", "The size of the first test at the 5% level is reported.",
    [claims.average(f"{design} columns, {law}", sample) for (design, law), sample in normality.items()],
)  # fmt: skip

# %% [markdown]
r"""
On Gaussian columns the size stays between {{min(normality["Gaussian", law].mean() for law in laws):.1%}} and
{{max(normality["Gaussian", law].mean() for law in laws):.1%}}. On sparse columns there is nothing to average, and one
outlier looks like a signal. The remark is right with the proviso that its authors attach to it, and rare dummies, which are
common in real tables, break that proviso.

## Least squares on split data

If sure screening must be assumed anyway, Fan and Ke ask, why not select on one half of the rows and apply classical
theory to the other, as {cite:t}`wasserman2009` do? We give both methods the same task. With $n = 200$ and $p = 500$ there are
two overwhelming signals, so that screening is sure, and a third of size $\theta$. The covariance test uses $T_3$. The split
takes the first three variables from the path on one half, and tests the third by least squares on the other. Both know $\sigma$.
"""


# %% The experiment: is there a third signal?
def split_or_not(rng, thetas, n=200, p=500):
    X, noise = designs.unit_norm(designs.gaussian(rng, n, p)), rng.standard_normal(n)
    first, second, rows = slice(0, n // 2), slice(n // 2, n), []
    for theta in thetas:
        y = X[:, :3] @ [30, 25, theta] + noise
        whole = lb.covariance_test(X, y, 1, fit_intercept=False, max_steps=3)
        half = lb.solution_path(X[first], y[first], fit_intercept=False, max_steps=3).coefs
        chosen = np.argsort(-np.count_nonzero(half, axis=0), kind="stable")[:3]  # in order of entry
        weights = np.linalg.pinv(X[second][:, chosen])[2]
        z = weights @ y[second] / np.linalg.norm(weights)
        rows.append(
            [
                whole.pvalues[2] <= 0.05,
                abs(z) > 1.96,
                whole.path.coefs[2, :2].all(),
                set(chosen[:2]) == {0, 1},
            ]
        )
    return {"outcomes": rows}


THETAS = [0, 2, 3, 4, 5, 6, 8]
split = simulate(split_or_not, count // 2, seed, "Split data", thetas=THETAS)["outcomes"]

# %% Draw size and power
SPLITS = ["Covariance test, all rows", "Least squares, split rows"]
figure, ax = figures.panels()
for i, name in enumerate(SPLITS):
    figures.means(ax, THETAS, split[:, :, i].T, name)
figures.guide(ax, 0.05)
ax.set(xlabel="Size θ of the third signal", ylabel="Rejections at the 5% level")
figures.finish(figure)
chapter.figure(
    "fk-split", figure,
    f"Testing for a third signal with and without splitting the data. Independent columns of norm 1, n = 200, p = 500, {len(split):,} replicates, bars of two standard errors. At θ = 0 the curves show size.",
    "Both curves start at about five percent; the covariance test's rises sooner.",
)  # fmt: skip
chapter.claim(
    "FK14", "Question: under sure screening, is least squares on split data an alternative to the covariance test?", "Size and power at the 5% level are reported.",
    [claims.average(f"{name}, θ = {THETAS[k]}", split[:, k, i]) for k in (0, 3, 5) for i, name in enumerate(SPLITS)]
    + [claims.average("Sure screening on the half, θ = 0", split[:, 0, 3])],
)  # fmt: skip

# %% [markdown]
r"""
The sizes are {{split[:, 0, 0].mean():.1%}} for the covariance test and {{split[:, 0, 1].mean():.1%}} for the split.
At $\theta = 5$ their powers are {{split[:, 4, 0].mean():.2f}} and {{split[:, 4, 1].mean():.2f}}. The split loses at the
selection stage: on half the rows the signal is $\theta/\sqrt2$, and it must still beat some 500 null columns. What it buys is a
test of a *named variable*, with a confidence interval, which the covariance test never gives. This is also the covariance test's
best case, a lone remaining signal; the [chapter on power](fk-power.ipynb) shows its worst.

## The largest spurious correlation

The RSS drop is a function of $\gamma_n$, the largest absolute correlation between the response and a column. For independent
predictors, extreme-value arguments of the kind in {cite:t}`cai2011` give, under the global null,

$$
P(n\gamma_n^2 - 2\log p + \log\log p \le t) \to \exp\bigl(-e^{-t/2}/\sqrt\pi\bigr).
$$

For Gaussian predictors we need no limit. Given $y$, the $p$ squared correlations are independent
$\mathrm{Beta}(\frac12, \frac{n-2}{2})$ variables, so the true size of the limit's 5% test is a closed form. We check it against the
first knot of simulated paths, and then correlate the columns.
"""


# %% The experiment: the first knot under the global null
def spurious(rng, n, p, rho):
    y = rng.standard_normal(n)
    path = lb.solution_path(designs.gaussian(rng, n, p, "equal", rho), y, max_steps=1)
    return {"squared": (path.alphas[0] / y.std()) ** 2}


def critical(n, p):
    return (2 * np.log(p) - np.log(np.log(p)) - 2 * np.log(-np.sqrt(np.pi) * np.log(0.95))) / n


def exact_size(n, p):
    return 1 - stats.beta.cdf(critical(n, p), 0.5, (n - 2) / 2) ** p


WIDTHS = [10, 100, 1000]
spuriously = {
    (n, p, rho): simulate(spurious, count, seed, f"Spurious {n} {p} {rho}", n=n, p=p, rho=rho)[
        "squared"
    ]
    > critical(n, p)
    for n, rho in ((50, 0), (100, 0), (100, 0.5))
    for p in WIDTHS
}

# %% Draw the true sizes
figure, ax = figures.panels(height=2.6)
grid = np.geomspace(10, 1e5, 41).round()
for n, colour in zip((50, 100, 500), figures.PALETTE, strict=False):
    figures.curve(ax, grid, exact_size(n, grid), label=f"n = {n}", marker="", color=colour)
for n, rho, colour in ((50, 0, figures.BLUE), (100, 0, figures.RED), (100, 0.5, figures.BLACK)):
    label = f"n = {n}, correlation {rho}" if rho else f"_simulated, n = {n}"
    figures.means(
        ax,
        WIDTHS,
        [spuriously[n, p, rho] for p in WIDTHS],
        label,
        linestyle="",
        color=colour,
        marker="x" if rho else "o",
    )
figures.guide(ax, 0.05)
ax.set(
    xscale="log",
    xlabel="Number of columns p",
    ylabel="True size of the nominal 5% test",
    ylim=(0, 0.055),
)
figures.finish(figure)
chapter.figure(
    "fk-spurious", figure,
    f"The true size of a 5% test that uses the limit law of the largest spurious correlation. Curves are exact for independent Gaussian columns. Points are from {count:,} replicates, with bars of two standard errors.",
    "All curves lie below five percent, and fall further as p grows at a fixed n.",
)  # fmt: skip
chapter.claim(
    "FK15", "Conjecture: the limit law of the largest spurious correlation is not accurate at practical sizes.", "The true size of its 5% test is reported.",
    [claims.Value(f"Exact, n = {n}, p = {p}", exact_size(n, p)) for n in (50, 100, 500) for p in WIDTHS]
    + [claims.average(f"Simulated, n = {n}, p = {p}, correlation {rho}", sample) for (n, p, rho), sample in spuriously.items()],
)  # fmt: skip

# %% [markdown]
r"""
The doubt is justified. At $n = 100$ and $p = 1000$ the nominal 5% test has size {{exact_size(100, 1000):.1%}}, and more
columns make it worse still, because a correlation is bounded and its tail is lighter than the normal one that the limit assumes. The
error is on the safe side, but it throws away the power for which one would choose the RSS drop. Simulating the critical value for
the design at hand costs one path step a draw, and is exact.
"""
