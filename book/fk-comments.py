# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
r"""
# Further comments

**What becomes of three remarks that Fan and Ke (2014) do not put to a test?**

## Errors that are not normal

The first statistic depends on the errors only through the inner products $X_j^\top \varepsilon$.
Each is a weighted sum, so the central limit theorem should protect the test if no row dominates a
column. We try $n = 100$ and $p = 50$ under the global null, with errors of variance 1, on two
designs: independent Gaussian columns, and *sparse* columns that each mark two rows, like the
dummies of a rare category.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
replicates = 4000

# %% Set-up
import numpy as np
import pandas as pd
from scipy import stats

import lassobook as lb
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import designs, simulate_table, tables

chapter = Chapter("fk-comments", globals())
chapter.require("replicates", replicates >= 10, "at least 10")


# %% The experiment: five error laws on two designs
def other_errors(rng, sparse, n=100, p=50):
    """Draw one design, and test pure noise of each law on it."""
    dummies = np.repeat(np.eye(p), n // p, axis=0)  # each column marks n / p rows
    X = dummies if sparse else designs.gaussian(rng, n, p)
    design = lb.Design(X)  # the tests share their work on X
    errors = {  # each has variance 1
        "Normal": rng.standard_normal(n),
        "Uniform": rng.uniform(-1, 1, n) * np.sqrt(3),
        "Student, 5 df": rng.standard_t(5, n) * np.sqrt(3 / 5),
        "Student, 3 df": rng.standard_t(3, n) / np.sqrt(3),
        "Chi-square": designs.skewed_errors(rng, np.ones(n)),
    }

    rows = []
    for law, y in errors.items():
        test = lb.covariance_test(design, y, sigma=1, fit_intercept=False, max_steps=1)
        rows.append({"law": law, "rejects": test.pvalues[0] <= 0.05})
    return rows


count = chapter.size(replicates, quick=40)
error_runs = {}
for design in ("Gaussian", "Sparse"):
    error_runs[design] = simulate_table(
        other_errors, count, seed, f"Errors, {design}", sparse=design == "Sparse"
    )
normality = tables.joined(error_runs, ["design"])

# %% Draw the sizes
error_sizes = tables.summarise(
    normality.rename(columns={"rejects": "size"}), "size", by=["design", "law"]
)

size = {
    (design, law): claims.average(f"{design} columns, {law}", rows["rejects"])
    for (design, law), rows in normality.groupby(["design", "law"], sort=False)
}
NEAR_FIVE = (0.02, 0.08)
laws = error_sizes["law"].unique()
heavy_tailed = ["Student, 5 df", "Student, 3 df", "Chi-square"]
near_five_on_gaussian = [size["Gaussian", law].within(*NEAR_FIVE).holds for law in laws]
liberal_on_sparse = [size["Sparse", law].within(low=0.15).holds for law in heavy_tailed]

figure, ax = figures.panels()
for design, rows in error_sizes.groupby("design", sort=False):
    figures.lines(ax, rows, "law", "size", label=f"{design} columns", linestyle="")
figures.guide(ax, 0.05)
ax.set(xlabel="Law of the errors", ylabel="Size at the 5% level", ylim=(-0.01, None))
figures.finish(figure, dodge=True)
chapter.figure(
    "fk-errors",
    figure,
    caption=f"""The size of the first covariance test when the errors are not normal. Global null,
    known variance, n = 100, p = 50, {count:,} replicates, bars of two standard errors.""",
    alt="""Sizes stay near five percent on Gaussian columns, and rise far above it on sparse columns
    with heavy-tailed errors. On sparse columns with uniform errors the size is almost zero.""",
    data=error_sizes,
    holds=[
        near_five_on_gaussian,
        liberal_on_sparse,
        size["Sparse", "Uniform"].within(high=0.01).holds,
    ],
)

# %% Report the sizes
chapter.claim(
    "FK13",
    statement="Conjecture: normal errors are not critical for the covariance test.",
    rule="The size of the first test at the 5% level is reported.",
    values=list(size.values()),
)

# %% What the sizes show
on_gaussian = error_sizes.query("design == 'Gaussian'")["size"]
over_normal = [
    claims.exceeds(law, size["Gaussian", law], size["Gaussian", "Normal"]) for law in laws
]
chapter.say(
    f"On Gaussian columns the size is between {on_gaussian.min():.1%} and {on_gaussian.max():.1%}.",
    chapter.conclusion(
        "It is a little above 5% with normal errors, and no other law clearly adds to that.",
        holds=[
            size["Gaussian", "Normal"].within(low=0.05).holds,
            [not excess.holds for excess in over_normal],
        ],
    ),
    "A sparse column averages only two errors, so one outlier can look like a signal.",
    chapter.conclusion(
        "There the test is near its level with normal errors, and far above it with heavy tails.",
        holds=[size["Sparse", "Normal"].within(*NEAR_FIVE).holds, liberal_on_sparse],
    ),
    "Fan and Ke argue their case for orthogonal designs, under conditions that they do not spell",
    "out. The sparse columns are orthogonal, so those conditions must exclude rare dummies.",
)

# %% [markdown]
r"""
## Least squares on split data

If sure screening must be assumed anyway, Fan and Ke ask, why not select on one half of the rows and
apply classical theory to the other, as Wasserman and Roeder (2009) do? We give both methods the
same task. With $n = 200$ and $p = 500$ there are two overwhelming signals, to make screening
sure, and a third of size $\theta$. The covariance test uses $T_3$. The split takes the first three
variables from the path on one half, and tests the third by least squares on the other. Both know
$\sigma$.
"""

# %% The experiment: is there a third signal?
WHOLE = "Covariance test, all rows"
SPLIT = "Least squares, split rows"


def split_or_not(rng, thetas, n=200, p=500):
    """Test for a third signal of each size, and note if the two large ones were found first."""
    X = designs.unit_norm(designs.gaussian(rng, n, p))
    noise = rng.standard_normal(n)
    selecting = slice(0, n // 2)
    testing = slice(n // 2, n)

    rows = []
    for theta in thetas:
        y = X[:, :3] @ [30, 25, theta] + noise

        test = lb.covariance_test(X, y, sigma=1, fit_intercept=False, max_steps=3)
        rejects = test.pvalues[2] <= 0.05
        screened = test.path.coefs[2, :2].all()
        rows.append({"method": WHOLE, "theta": theta, "rejects": rejects, "screened": screened})

        path = lb.solution_path(X[selecting], y[selecting], fit_intercept=False, max_steps=3)
        knots_active = np.count_nonzero(path.coefs, axis=0)
        chosen = np.argsort(-knots_active, kind="stable")[:3]  # in order of entry
        weights = np.linalg.pinv(X[testing][:, chosen])[2]  # of y, in the third coefficient
        z = weights @ y[testing] / np.linalg.norm(weights)
        rejects = abs(z) > 1.96
        screened = set(chosen[:2]) == {0, 1}
        rows.append({"method": SPLIT, "theta": theta, "rejects": rejects, "screened": screened})
    return rows


split_count = count // 2
third_signal = simulate_table(
    split_or_not, split_count, seed, "Split data", thetas=[0, 2, 3, 4, 5, 6, 8]
)

# %% Draw size and power
powers = tables.summarise(
    third_signal.rename(columns={"rejects": "power"}), "power", by=["method", "theta"]
)

rejects = third_signal.pivot(index=["theta", "replicate"], columns="method", values="rejects")
rejects = rejects.astype(float)
sizes_near_five = [
    claims.within(method, rejects.loc[0, method], *NEAR_FIVE).holds for method in (WHOLE, SPLIT)
]
power_lost = rejects[WHOLE] - rejects[SPLIT]
split_is_weaker = [claims.positive("Loss", power_lost[theta]).holds for theta in (3, 4, 5, 6, 8)]

figure, ax = figures.panels()
figures.lines(ax, powers, "theta", "power", by="method")
figures.guide(ax, 0.05)
ax.set(xlabel="Size θ of the third signal", ylabel="Rejections at the 5% level")
figures.finish(figure)
chapter.figure(
    "fk-split",
    figure,
    caption=f"""Testing for a third signal with and without splitting the data. Independent columns
    of norm 1, n = 200, p = 500, {split_count:,} replicates, bars of two standard errors. At θ = 0
    the curves show size.""",
    alt="Both curves start at about five percent; the covariance test's rises sooner.",
    data=powers,
    holds=[sizes_near_five, split_is_weaker],
)

# %% Report size and power
reported = third_signal.query("theta in [0, 4, 6]")
values = [
    claims.average(f"{method}, θ = {theta}", rows["rejects"])
    for (theta, method), rows in reported.groupby(["theta", "method"], sort=False)
]
split_null = third_signal.query("method == @SPLIT and theta == 0")
values.append(claims.average("Sure screening on the half, θ = 0", split_null["screened"]))

chapter.claim(
    "FK14",
    statement="""Question: under sure screening, is least squares on split data an alternative to
    the covariance test?""",
    rule="Size and power at the 5% level are reported.",
    values=values,
)

# %% What the split costs
at_zero = powers.query("theta == 0").set_index("method")["power"]
at_five = powers.query("theta == 5").set_index("method")["power"]
screened = third_signal.groupby(["method", "theta"])["screened"].mean()
if_selected = stats.norm.sf(1.96 - 5 / np.sqrt(2))  # the power of a z-test on half the rows
chapter.say(
    chapter.conclusion(
        "Both methods find the two large signals first, in over 99% of the replicates.",
        holds=screened > 0.99,
    ),
    f"The sizes are {at_zero[WHOLE]:.1%} for the covariance test and {at_zero[SPLIT]:.1%} for the",
    rf"split. At $\theta = 5$ their powers are {at_five[WHOLE]:.2f} and {at_five[SPLIT]:.2f}.",
    r"On half the rows the signal is $\theta/\sqrt2$. If the split always selected it, its",
    f"power would be about {if_selected:.2f}.",
    chapter.conclusion(
        "So the split loses at the selection stage, where that signal must still beat some 500",
        "null columns.",
        holds=[
            split_is_weaker,
            claims.average(WHOLE, rejects.loc[5, WHOLE]).within(high=if_selected).holds,
        ],
    ),
)
chapter.say(
    "What the split buys is a test of a *named variable*, with a confidence interval, which the",
    "covariance test never gives. And a lone remaining signal suits the covariance test; the",
    "[chapter on power](fk-power.py) shows what it loses against two equal ones.",
)

# %% [markdown]
r"""
## The largest spurious correlation

The RSS drop is a function of $\gamma_n$, the largest absolute correlation between the response and
a column. For independent predictors, extreme-value arguments of the kind in Cai and Jiang (2011)
give, under the global null,

$$
P(n\gamma_n^2 - 2\log p + \log\log p \le t) \to \exp\bigl(-e^{-t/2}/\sqrt\pi\bigr).
$$

For Gaussian predictors we need no limit. Given $y$, the $p$ squared correlations are independent
$\mathrm{Beta}(\frac12, \frac{n-2}{2})$ variables, so the true size of the limit's 5% test is a
closed form. We check it against the first knot of simulated paths, and then correlate the columns.
"""


# %% The limit's test, and its exact size
def critical(n, p):
    """The limit law's 5% point for the largest squared correlation."""
    t = -2 * np.log(-np.sqrt(np.pi) * np.log(0.95))
    return (2 * np.log(p) - np.log(np.log(p)) + t) / n


def exact_size(n, p):
    """The chance of passing that point, with independent Gaussian columns."""
    return 1 - stats.beta.cdf(critical(n, p), 0.5, (n - 2) / 2) ** p


# %% The experiment: the first knot under the global null
def spurious(rng, n, p, rho):
    """Test the largest correlation of pure noise with p equally correlated columns."""
    y = rng.standard_normal(n)
    X = designs.gaussian(rng, n, p, "equal", rho)
    path = lb.solution_path(X, y, max_steps=1)
    largest_correlation = path.alphas[0] / y.std()  # the first knot, rescaled
    return {"rejects": largest_correlation**2 > critical(n, p)}


WIDTHS = [10, 100, 1000]
spurious_runs = {}
for n, rho in [(50, 0), (100, 0), (100, 0.5)]:
    for p in WIDTHS:
        spurious_runs[n, p, rho] = simulate_table(
            spurious, count, seed, f"Spurious {n} {p} {rho}", n=n, p=p, rho=rho
        )

# %% Draw the true sizes
COLOURS = {50: figures.BLUE, 100: figures.RED, 500: figures.GREEN}  # by n
grid = np.geomspace(10, 1e5, 41).round().astype(int)
exact = pd.concat(
    pd.DataFrame({"n": n, "p": grid, "correlation": 0.0, "size": exact_size(n, grid)})
    for n in COLOURS
)
setting = ["n", "p", "correlation"]
rejections = tables.joined(spurious_runs, setting)
simulated = tables.summarise(rejections.rename(columns={"rejects": "size"}), "size", by=setting)

past_1000 = exact.query("p >= 1000").pivot(index="p", columns="n", values="size")
falls_past_1000 = past_1000.diff().dropna() < 0
by_n = exact.pivot(index="p", columns="n", values="size")

figure, ax = figures.panels(height=2.6)
for n, rows in exact.groupby("n"):
    figures.lines(ax, rows, "p", "size", label=f"n = {n}", marker="", color=COLOURS[n])
for (n, rho), rows in simulated.groupby(["n", "correlation"]):
    if rho == 0:  # points on their exact curve, with no entry in the legend
        style = {"label": "_simulated", "color": COLOURS.get(n, figures.BLACK), "marker": "o"}
    else:
        style = {"label": f"n = {n}, correlation {rho}", "color": figures.BLACK, "marker": "x"}
    figures.lines(ax, rows, "p", "size", linestyle="", **style)
figures.guide(ax, 0.05)
ax.set(xscale="log", xlabel="Number of columns p")
ax.set(ylim=(0, 0.055), ylabel="True size of the nominal 5% test")
figures.finish(figure)
chapter.figure(
    "fk-spurious",
    figure,
    caption=f"""The true size of a 5% test that uses the limit law of the largest spurious
    correlation. Curves are exact for independent Gaussian columns, and dots check them by
    simulation. Crosses are for equally correlated columns. There are {count:,} replicates, with
    bars of two standard errors.""",
    alt="""All three curves lie below five percent, the lower the smaller n is. That for n = 500
    rises at first, and all fall once p passes a thousand.""",
    data=tables.joined({"exact": exact, "simulated": simulated}, ["source"]),
    holds=[
        by_n < 0.05,
        (by_n[50] < by_n[100]) & (by_n[100] < by_n[500]),
        by_n.loc[10, 500] < by_n.loc[100, 500],
        falls_past_1000,
    ],
)

# %% Report the true sizes
values = []
for n in (50, 100, 500):
    for p in WIDTHS:
        values.append(claims.Value(f"Exact, n = {n}, p = {p}", exact_size(n, p)))
for (n, p, rho), run in spurious_runs.items():
    values.append(claims.average(f"Simulated, n = {n}, p = {p}, correlation {rho}", run["rejects"]))

chapter.claim(
    "FK15",
    statement="""Conjecture: the limit law of the largest spurious correlation is not accurate at
    practical sizes.""",
    rule="The true size of its 5% test is reported.",
    values=values,
)

# %% What the true sizes show
# The limit is that of normal tails: n times each squared correlation as a chi-square variable.
wide = past_1000.index.to_numpy()
with_normal_tails = 1 - stats.chi2.cdf(100 * critical(100, wide), df=1) ** wide

gaps = {
    (n, p, rho): claims.average("Simulated minus exact", run["rejects"] - exact_size(n, p))
    for (n, p, rho), run in spurious_runs.items()
}
independent = [gap for (_, _, rho), gap in gaps.items() if rho == 0]
correlated = [gap for (_, _, rho), gap in gaps.items() if rho > 0]
inaccurate = by_n < 0.04
chapter.say(
    chapter.conclusion("The doubt is justified.", holds=inaccurate),
    f"At $n = 100$ and $p = 1000$ the nominal 5% test has size {exact_size(100, 1000):.1%}.",
    chapter.conclusion(
        "More columns make it worse still, because a correlation is bounded and its tail is",
        "lighter than the normal one that the limit assumes. With normal tails the size would be",
        f"{with_normal_tails[0]:.1%}, and would rise with $p$.",
        holds=[falls_past_1000[100], np.diff(with_normal_tails) > 0],
    ),
    chapter.conclusion(
        "The simulated sizes are within three standard errors of the exact ones, and correlation",
        "between the columns lowers them further.",
        holds=[
            [abs(gap.estimate) < 3 * gap.stderr for gap in independent],
            [gap.within(high=0).holds for gap in correlated],
        ],
    ),
)
chapter.say(
    chapter.conclusion("The error is on the safe side, but it costs power.", holds=by_n < 0.05),
    "With normal errors, one can simulate the critical value for the design at hand, at one path",
    "step a draw.",
)

# %% The answer
chapter.answer(
    "We test them, and record the results as findings, outside the score.",
    "**Are normal errors critical?**",
    chapter.conclusion(
        "Not for the first test on Gaussian columns, which spread their weight over many rows.",
        holds=near_five_on_gaussian,
    ),
    "When each column marks two rows and the errors are skewed, a 5% test has size",
    f"{size['Sparse', 'Chi-square'].estimate:.0%}.",
    "**Why not split the data and use least squares?**",
    chapter.conclusion(
        "It holds its level, but has less power against a lone remaining signal:",
        holds=[sizes_near_five, split_is_weaker],
    ),
    f"{at_five[SPLIT]:.0%} at a size of 5, where the covariance test has {at_five[WHOLE]:.0%}.",
    "**Is the limit law of the largest spurious correlation accurate?**",
    chapter.conclusion("Not with 50 to 500 rows, where it is conservative.", holds=inaccurate),
    f"Its 5% test has size at most {exact['size'].max():.1%}.",
)
chapter.references()
