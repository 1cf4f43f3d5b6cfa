# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
r"""
# Fan and Ke's open questions

Fan and Ke (2014) leave several questions open. Each section here takes one, runs an experiment that
could have come out either way, and gives an answer. Short derivations are given where we have them;
all else is simulation, and holds for the settings simulated. We make no claim that these results
are new.

Except on the real designs and in the last section, the setting is that of Part I: columns have norm
1, $\sigma = 1$ is known, and there is no intercept.

## Is the slope of 1/9 a coincidence?

On the Fan-Song design they found $T_{16}$ close to $\mathrm{Exp}(1/9)$, although no theorem covers
it, and we found it [a little smaller](fk-null.py#fk-fig3). If the [limit
law](fk-null.py#equation-limit-law) is what lies behind that, the mean of $T_{k_0+1}$ should follow
$1/(k_0 - 5)$ along the whole path after the six signals, and the 50 correlated columns should not
matter. We follow it with and without them, and on an exactly orthogonal design of the same width,
where the path is just sorted normals.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
replicates = 4000

# %% Set-up
import warnings

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.datasets import load_diabetes

import lassobook as lb
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import designs, real_designs, remember, simulate_table, tables

chapter = Chapter("fk-open", globals())
chapter.require("replicates", replicates >= 32, "at least 32, as one experiment takes a sixteenth")


def test_of(X, y, steps, **options):
    """The covariance test for the first steps, with a known variance and no intercept."""
    return lb.covariance_test(X, y, sigma=1, fit_intercept=False, max_steps=steps, **options)


# %% The experiment: 31 steps along the path
def along_the_path(rng, decoys, n=600, p=2000):
    """The statistic T that follows k0 steps, with six signals and `decoys` correlated columns."""
    X = designs.unit_norm(designs.fan_song(rng, n, p, s=6, decoys=decoys))
    y = 5 * X[:, :6].sum(axis=1) + rng.standard_normal(n)
    k0 = np.arange(31)
    return {"k0": k0, "T": test_of(X, y, steps=36).statistics[k0]}


def along_the_orthogonal_path(rng, p=2000):
    """The same on an orthogonal design, whose knots V are sorted absolute normals."""
    z = rng.standard_normal(p)
    z[:6] += 5
    V = np.sort(abs(z))[::-1]
    k0 = np.arange(31)
    return {"k0": k0, "T": V[k0] * (V[k0] - V[k0 + 1])}


count = chapter.size(replicates, quick=40)
path_count = count // 5
path_runs = {}
for design, decoys in {"Fan-Song": 50, "No correlated columns": 0}.items():
    path_runs[design] = simulate_table(
        along_the_path, path_count, seed, f"Along the path, {design}", decoys=decoys
    )
path_runs["Orthogonal"] = simulate_table(
    along_the_orthogonal_path, count, seed, "Along the path, Orthogonal"
)
along = tables.joined(path_runs, ["design"]).query("k0 >= 6")  # after the six signals
along = along.assign(scaled=along["T"] * (along["k0"] - 5))  # its mean is 1 in the limit

# %% Draw the means
drawn = along.query("k0 % 3 == 0").rename(columns={"T": "mean T", "scaled": "mean T (k0 - 5)"})
means = tables.summarise(drawn, ["mean T", "mean T (k0 - 5)"], by=["design", "k0"])
means["limit of mean T"] = 1 / (means["k0"] - 5)

figure, (left, right) = figures.panels(1, 2, sharex=True)
figures.lines(left, means, "k0", "mean T", by="design")
figures.lines(
    left,
    means.drop_duplicates("k0"),
    "k0",
    "limit of mean T",
    label="1 / (k₀ − 5)",
    marker="",
    linestyle=":",
    color=figures.BLACK,
)
left.set(yscale="log", ylabel="Mean of $T_{k_0+1}$")
figures.lines(right, means, "k0", "mean T (k0 - 5)", by="design")
figures.guide(right, 1)
right.set(ylabel="The same, times $k_0 - 5$", ylim=(0, None))
figures.finish(figure, "Steps taken, $k_0$")
chapter.figure(
    "x-slope",
    figure,
    caption=f"""The mean statistic along the path, with six signals among 2000 columns. There are
    {path_count:,} replicates at n = 600, and {count:,} for the orthogonal design. Bars are two
    standard errors.""",
    alt="""Three curves fall together like one over the number of null steps, a little below that
    reference.""",
    data=means,
    holds=means["mean T (k0 - 5)"].between(0.5, 1),
)

# %% Report the means
reported = along.query("k0 in [6, 15, 30]")
chapter.claim(
    "X1",
    statement="Is the slope of 1/9 a coincidence?",
    rule="The mean of T after k0 steps, times k0 − 5, is reported; the limit law gives 1.",
    values=[
        claims.average(f"{design}, k0 = {k0}", rows["scaled"])
        for (design, k0), rows in reported.groupby(["design", "k0"], sort=False)
    ],
)

# %% The shape of the curve
ratio_to_limit = along.query("k0 >= 9").groupby("design")["scaled"].mean()
chapter.say(
    chapter.conclusion(
        "**The shape is no coincidence; the number is.** The mean falls like $1/(k_0 - 5)$ from",
        "step 9 to step 30, as if the design were orthogonal, so an exponential with some slope",
        "near $1/10$ was to be expected at step 15. The correlated columns make no visible",
        "difference. That is natural: their weights alternate in sign while the six coefficients",
        "are equal, so they are uncorrelated with the signal.",
        holds=[
            means.query("k0 >= 9")["mean T (k0 - 5)"].between(0.7, 1),
            abs(ratio_to_limit["Fan-Song"] - ratio_to_limit["No correlated columns"]) < 0.03,
        ],
    )
)

# %% The height of the curve
slope = along.query("design == 'Fan-Song' and k0 == 15")["T"].mean()
chapter.say(
    f"The curve is about {ratio_to_limit['Fan-Song']:.2f} times the limit, and the orthogonal",
    f"design gives {ratio_to_limit['Orthogonal']:.2f}.",
    chapter.conclusion(
        "Even that lies below the limit, so the columns' correlation is not the main cause.",
        holds=ratio_to_limit["Orthogonal"] < 0.95,
    ),
    f"At step 15 the slope is about 1/{1 / slope:.0f}.",
    chapter.conclusion("Nothing singles out 1/9.", holds=slope < 1 / 10),
)

# %% [markdown]
r"""
## How far off is the exponential, and does the spacing test mend it?

On an orthonormal design, given $V_2$ and which column is first, $V_1$ is an absolute normal
conditioned to exceed $V_2$. So $\bar\Phi(V_1)/\bar\Phi(V_2)$ is *exactly* uniform, for any $p$.
This is the spacing test of Tibshirani et al. (2016), who extend it to any design and to later steps
of least angle regression. Since $\bar\Phi(v) \approx \phi(v)/v$,

$$
\frac{\bar\Phi(V_1)}{\bar\Phi(V_2)} \approx \frac{V_2}{V_1}\, e^{(V_1 - V_2)^2/2}\; e^{-T_1} .
$$

The covariance test's p-value, $e^{-T_1}$, drops the first two factors. For the large gaps that lead
to rejection their product is above 1, so the covariance test should reject a little too often, and
most of all at small $p$.
"""


# %% The experiment: both tests at the first step
def first_step(rng, p, kind, thetas, n=100):
    """Both tests' first p-values on one design and one noise vector, at each size of one signal."""
    X = designs.unit_norm(designs.gaussian(rng, n, p, kind, rho=0.8))
    noise = rng.standard_normal(n)

    rows = []
    for theta in thetas:
        test = test_of(X, theta * X[:, 0] + noise, steps=1)
        rows.append({"test": "Covariance test", "theta": theta, "pvalue": test.pvalues[0]})
        rows.append({"test": "Spacing test", "theta": theta, "pvalue": test.spacing_pvalues[0]})
    return rows


WIDTHS = [2, 5, 10, 50]
null_count = 3 * count
null_runs = {}
for kind in ("orthogonal", "ar1"):
    for p in WIDTHS:
        null_runs[kind, p] = simulate_table(
            first_step, null_count, seed, f"Size, {kind}, {p}", p=p, kind=kind, thetas=[0]
        )
null = tables.joined(null_runs, ["design", "p"])
null["rejects"] = null["pvalue"] <= 0.05

one_signal = simulate_table(
    first_step, count, seed, "Power of spacing", p=10, kind="orthogonal", thetas=range(6)
)
one_signal["rejects"] = one_signal["pvalue"] <= 0.05

# %% Draw size and power
sizes = tables.summarise(
    null.rename(columns={"rejects": "size"}), "size", by=["design", "p", "test"]
)
powers = tables.summarise(
    one_signal.rename(columns={"rejects": "power"}), "power", by=["test", "theta"]
)

size_by_test = sizes.pivot(index=["design", "p"], columns="test", values="size")
power_by_test = powers.pivot(index="theta", columns="test", values="power")
spacing_mends = [
    size_by_test["Covariance test"].between(0.053, 0.09),
    abs(size_by_test["Spacing test"] - 0.05) < 3 * np.sqrt(0.05 * 0.95 / null_count),
    abs(power_by_test["Covariance test"] - power_by_test["Spacing test"]) < 0.04,
]
by_width = size_by_test["Covariance test"].unstack()

figure, (left, middle, right) = figures.panels(1, 3)
for ax, kind, title in [(left, "orthogonal", "orthogonal"), (middle, "ar1", "AR(1) 0.8")]:
    figures.lines(ax, sizes[sizes["design"] == kind], "p", "size", by="test")
    figures.guide(ax, 0.05)
    ax.set(xscale="log", title=f"Size, {title}", xlabel="Columns p", ylim=(0.03, 0.09))
    figures.ticks(ax, WIDTHS)
figures.lines(right, powers, "theta", "power", by="test")
right.set(title="Power, orthogonal, p = 10", xlabel="Size θ of one signal")
figures.finish(figure, y="Rejections at the 5% level")
chapter.figure(
    "x-spacing",
    figure,
    caption=f"""The covariance and spacing tests at the first step, with n = 100. Sizes are from
    {null_count:,} replicates and powers from {count:,}; bars are two standard errors.""",
    alt="""The covariance test's size falls from about eight percent toward five as p grows; the
    spacing test stays at five; the power curves nearly coincide.""",
    data=figures.by_panel({"size": sizes, "power": powers.assign(design="orthogonal", p=10)}),
    holds=[*spacing_mends, by_width[2] > by_width[50] + 0.01],
)

# %% Report size and power
values = []
for (kind, p, test), rows in null.groupby(["design", "p", "test"], sort=False):
    values.append(claims.average(f"Size, {test}, {kind}, p = {p}", rows["rejects"]))
for test, rows in one_signal.query("theta == 3").groupby("test", sort=False):
    values.append(claims.average(f"Power at θ = 3, {test}", rows["rejects"]))

chapter.claim(
    "X2",
    statement="""How far off is Exp(1) in finite samples, and does the spacing test mend it, at what
    cost in power?""",
    rule="Size and power at the 5% level are reported.",
    values=values,
)

# %% What the spacing test mends
size = sizes.query("design == 'orthogonal' and p == 10").set_index("test")["size"]
power = powers.query("theta == 3").set_index("test")["power"]
pvalues = one_signal.pivot(index=["theta", "replicate"], columns="test", values="pvalue")
simulated_cutoff = pvalues.loc[0].quantile(0.05)
equalised = (pvalues.loc[3] <= simulated_cutoff).mean()
chapter.say(
    chapter.conclusion(
        "**The exponential is a little liberal, and the spacing test mends it at almost no cost.**",
        holds=spacing_mends,
    ),
    f"At $p = 10$ the covariance test has size {size['Covariance test']:.1%} and the spacing test",
    rf"{size['Spacing test']:.1%}. At $\theta = 3$ their powers are",
    f"{power['Covariance test']:.2f} and {power['Spacing test']:.2f}, or",
    f"{equalised['Covariance test']:.2f} and {equalised['Spacing test']:.2f} once both are set to",
    "a true size of 5%. Both rest on the gap $V_1 - V_2$, so the spacing test inherits the",
    "[weakness against equal signals](fk-power.py).",
)

# %% [markdown]
r"""
## Choosing the model size as it grows

Fan and Ke try their selector with two signals on independent columns, searching up to
$k_{\max} = 4$, and ask what happens when $k_0$ and the window $d$ grow. A user does not know $k_0$,
so must choose the range. We try a generous one, $k_{\max} = 35$, and one that the data choose. In
the limit $2dQ_{k_0}$ is $\chi^2$ on $2d$ degrees of freedom, so that search ends at the first $Q_k$
below the 95% point of this law. It is the default of `choose_k0`.

We set these beside cross-validation, and beside two rules of G'Sell et al. (2016) at a false
discovery rate of 10%. *ForwardStop* keeps the largest $k$ at which the mean of $-\log(1 - p_i)$
over the first $k$ spacing p-values is at most 0.1. *TailStop* is made for the limit law: of $m$
steps, it keeps the largest $k$ with $\exp(-T_k - \dots - T_m) \le 0.1\,k/m$.

There are 400 rows and 400 columns, and $k_0$ equal signals in random places, of size 8 or 20.
"""


# %% The experiment: eight rules for the model size
def chosen_models(X, y, **options):
    """Each rule's coefficients, and the path. Six rules choose a step, and two a penalty."""
    test = lb.covariance_test(X, y, max_steps=70, null="theory", **options)
    with warnings.catch_warnings(action="ignore"):  # a choice at the edge is scored like any other
        steps = {
            "Q, default range": test.choose_k0(),
            "Q to 4": test.choose_k0(k_max=4),
            "Q to 35": test.choose_k0(k_max=35),
            "Q to 35, d = 20": test.choose_k0(d=20, k_max=min(35, len(test.statistics) - 20)),
            "ForwardStop": test.forward_stop(0.1),
            "TailStop": test.tail_stop(0.1),
        }
    # The model after k steps is the path at the next entry.
    alphas = [*test.to_frame().drop_duplicates("step")["alpha"], test.path.alphas[-1]]
    coefs = {rule: test.path.coef_at(alphas[step]) for rule, step in steps.items()}
    for rule, alpha in {"CV minimum": "cv", "CV, one s.e.": "cv-1se"}.items():
        coefs[rule] = lb.Lasso(alpha, fit_intercept=options["fit_intercept"]).fit(X, y).coef_
    return coefs, test.path


def errors_of(coefs, path, signals):
    """For each rule, the signals that it misses and the null columns that it keeps."""
    active = path.coefs != 0
    on_the_path = (active[:, signals].all(axis=1) & (active.sum(axis=1) == len(signals))).any()
    rows = []
    for rule, coef in coefs.items():
        found = np.count_nonzero(coef[signals])
        missed = len(signals) - found
        nulls_kept = np.count_nonzero(coef) - found
        exact = missed == 0 and nulls_kept == 0
        errors = {"exact": exact, "missed": missed, "nulls kept": nulls_kept}
        rows.append({"rule": rule, **errors, "on the path": on_the_path})
    return rows


def model_sizes(rng, *, kind, rho, settings, n=400, p=400):
    """Draw a design. For each number and size of signals, draw a response and try the rules."""
    X = lb.Design(designs.unit_norm(designs.gaussian(rng, n, p, kind, rho)))
    rows = []
    for k0, size in settings:
        signals = rng.choice(p, k0, replace=False)
        y = size * X.values[:, signals].sum(axis=1) + rng.standard_normal(n)
        coefs, path = chosen_models(X, y, sigma=1, fit_intercept=False)
        rows += [{"k0": k0, "size": size, **row} for row in errors_of(coefs, path, signals)]
    return rows


MODEL_SIZES = [2, 5, 10, 20]
COLUMNS = {
    "Independent": ("independent", 0),
    "AR(1) 0.8": ("ar1", 0.8),
    "Equal 0.5": ("equal", 0.5),
}
settings = [(k0, size) for size in (8, 20) for k0 in MODEL_SIZES]
choice_count = count // 16
choice_runs = {}
for design, (kind, rho) in COLUMNS.items():
    label = f"Model size, {design}"
    choice_runs[design] = simulate_table(
        model_sizes, choice_count, seed, label, kind=kind, rho=rho, settings=settings
    )
choices = tables.joined(choice_runs, ["design"])


# %% The same rules on real designs
def real_model_size(rng, scenario, k0=3, size=20):
    """Put signals of random sign in random columns, add skewed errors, and estimate sigma."""
    n, p = scenario.design.shape
    signals = rng.choice(p, k0, replace=False)
    coefficients = rng.choice([-size, size], k0) / np.sqrt(n)  # these columns have norm root n
    y = scenario.design.values[:, signals] @ coefficients
    y += designs.skewed_errors(rng, scenario.scales)
    return errors_of(*chosen_models(scenario.design, y, fit_intercept=True), signals)


real_runs = {}
for design in ("Chemical yield", "Houses", "Fingerprints", "Speech"):
    scenario = remember(real_designs.scenario, design)
    label = f"Model size, {design}"
    real_runs[design] = simulate_table(
        real_model_size, choice_count, seed, label, scenario=scenario
    )
real_choices = tables.joined(real_runs, ["design"])

# %% Summarise the errors of each rule tags=["hide-input"]
SCORES = {"exact": "Exactly right", "missed": "Signals missed", "nulls kept": "Null columns kept"}
DEFAULT = "Q, default range"

errors = tables.summarise(choices, list(SCORES), ["size", "design", "k0", "rule"])
exact, missed, nulls_kept = (
    errors.pivot(index=["size", "design", "k0"], columns="rule", values=score) for score in SCORES
)
few = exact.query("k0 <= 5")
default_leads = few[DEFAULT] > few.drop(columns=DEFAULT).max(axis=1)
none_copes = exact.query("k0 == 20 and design != 'Independent'") < 0.05


def rules_against_size(size):
    """A row of panels for each design. The paper's range is left out, as it cannot reach k0."""
    drawn = errors[(errors["size"] == size) & (errors["rule"] != "Q to 4")]
    figure, axes = figures.panels(3, 3, height=1.9, sharex=True, sharey="col")
    for row, (design, rows) in zip(axes, drawn.groupby("design", sort=False), strict=True):
        for ax, (score, title) in zip(row, SCORES.items(), strict=True):
            figures.lines(ax, rows, "k0", score, by="rule")
            ax.set(xscale="log", title=f"{design}:\n{title.lower()}")
            figures.ticks(ax, MODEL_SIZES)
    for ax in axes[0, 1:]:
        ax.set_yscale("symlog", linthresh=1)
        ax.set(ylim=(-0.1, 70), yticks=[0, 1, 10], yticklabels=["0", "1", "10"])
    figures.finish(figure, "True model size $k_0$")
    return figure


# %% Draw the errors, for each size of signal
for id, size in {"x-model-size": 8, "x-model-size-strong": 20}.items():
    chapter.figure(
        id,
        rules_against_size(size),
        caption=f"""Seven rules for the model size, with signals of size {size}. There are 400 rows,
        400 columns and {choice_count} replicates; bars are two standard errors. The window is d = 6
        unless stated. Counts are on a logarithmic scale above 1.""",
        alt="""Nine panels. With up to five signals, the Q selector on its default range is the most
        often exactly right. Cross-validation misses almost no signal but keeps many null columns.
        With twenty signals on correlated columns, no rule is right.""",
        data=errors[errors["size"] == size],
        holds=[
            default_leads[size],
            missed.loc[size, "CV minimum"] < 0.1,
            nulls_kept.loc[size, "CV minimum"] > 10,
            none_copes.loc[size],
        ],
    )

# %% Report the errors
values = []
for _, row in errors.query("k0 in [2, 20] and size == 8").iterrows():
    for score, title in SCORES.items():
        name = f"{title}, {row['rule']}, {row['design']}, k0 = {row['k0']}"
        values.append(claims.Value(name, row[score], row[f"{score} s.e."]))

chapter.claim(
    "X3",
    statement="""How does the Q selector compare with ForwardStop, TailStop and cross-validation as
    d and k0 grow, on independent and on correlated columns?""",
    rule="""The share of exactly right models, and the mean numbers of errors, are reported for
    signals of size 8. The figures' files have every setting.""",
    values=values,
)

# %% The range of the search
two_strong = exact.loc[20, "Equal 0.5", 2]
chapter.say(
    chapter.conclusion(
        "**The range of the search matters, and a generous one is a bad choice.**",
        holds=[few[DEFAULT] > few["Q to 35"] + 0.15, two_strong["Q to 4"] > two_strong["Q to 35"]],
    ),
    "Past the last signal every $Q_k$ is of order 1, and some later one is often nearest by",
    "chance. With two strong signals under equal correlation, the selector is exactly right",
    f"{two_strong['Q to 35']:.0%} of the time if it searches to 35, {two_strong['Q to 4']:.0%} if",
    f"to 4, and {two_strong[DEFAULT]:.0%} on the default range. The longer window gives",
    f"{two_strong['Q to 35, d = 20']:.0%} there, and",
    f"{exact.loc[(20, 'Independent', 2), 'Q to 35, d = 20']:.0%} on independent columns.",
)

# %% How each rule fails
many = (8, "Independent", 20)
many_correlated = (8, "Equal 0.5", 20)
by_the_tests = missed.loc[[many, many_correlated]].drop(
    columns=["CV minimum", "CV, one s.e.", "Q to 4"]
)
attainable = choices.groupby(["size", "design", "k0"])["on the path"].mean()
of_twenty = missed.loc[8].xs(20, level="k0")
chapter.say(
    chapter.conclusion(
        "The cost of the default range is that it stops short where there are many modest signals.",
        holds=of_twenty[DEFAULT] > of_twenty["Q to 35"],
    ),
    f"Of twenty signals of size 8 it misses {missed.loc[many, DEFAULT]:.1f} on independent columns",
    f"and {missed.loc[many_correlated, DEFAULT]:.0f} under equal correlation, where the search to",
    f"35 misses {missed.loc[many, 'Q to 35']:.1f} and",
    f"{missed.loc[many_correlated, 'Q to 35']:.0f}.",
    chapter.conclusion(
        "Of the five rules in the figure that use the tests, TailStop misses the fewest there, and",
        "ForwardStop the most.",
        holds=[
            by_the_tests.idxmin(axis=1) == "TailStop",
            by_the_tests.idxmax(axis=1) == "ForwardStop",
        ],
    ),
    f"On independent columns they miss {missed.loc[many, 'TailStop']:.2f} and",
    f"{missed.loc[many, 'ForwardStop']:.0f}. These signals are equal, which",
    "[weakens the p-values](fk-power.py) that ForwardStop uses; we did not try unequal ones.",
    "TailStop relies on the limit law, and under equal correlation it keeps",
    f"{nulls_kept.loc[(20, 'Equal 0.5', 5), 'TailStop']:.1f} null columns beside five strong",
    "signals, where on independent columns it keeps",
    f"{nulls_kept.loc[(20, 'Independent', 5), 'TailStop']:.1f}.",
    chapter.conclusion(
        "With twenty signals on correlated columns, no rule is right one time in twenty. None",
        "could be, since the path itself hardly ever passes through the true model.",
        holds=[
            none_copes,
            attainable.xs(20, level="k0").drop("Independent", level="design") < 0.05,
        ],
    ),
)

# %% Tabulate the real designs
real_errors = tables.summarise(real_choices, list(SCORES), ["design", "rule"])
real_exact = real_errors.pivot(index="design", columns="rule", values="exact")
names = {"design": "Design", "rule": "Rule", **SCORES}
names |= {f"{score} s.e.": f"{title} s.e." for score, title in SCORES.items()}
chapter.table(
    "x-model-size-real",
    real_errors.rename(columns=names),
    caption=f"""Eight rules for the model size on four [real designs](real-designs.py). Three
    signals of size 20 have random places and signs; errors are skewed and heteroscedastic, and σ is
    estimated. There are {choice_count} replicates, with standard errors in brackets.""",
)

# %% What the real designs show
real_attainable = real_choices.groupby("design")["on the path"].mean()
leads_on_real = real_exact.idxmax(axis=1) == DEFAULT
chapter.say(
    "The default range was chosen on Gaussian designs like those above, and the real ones played",
    "no part in that.",
    chapter.conclusion(
        "On each of them it is the rule that is most often exactly right, though on some its lead",
        "is within Monte Carlo error.",
        holds=leads_on_real,
    ),
    f"It is right only {real_exact[DEFAULT].min():.0%} to {real_exact[DEFAULT].max():.0%} of the",
    "time, where the path passes through the true model",
    f"{real_attainable.min():.0%} to {real_attainable.max():.0%} of the time.",
)

# %% [markdown]
r"""
## The weighted lasso

With penalty $\lambda \sum_j w_j |b_j|$ on an orthonormal design, columns enter in the order of
$|z_j|/w_j$, where $z_j = X_j^\top y$. If column $j$ is first and the second knot is $\lambda_2$,
then $T_1 = |z_j|\,(|z_j| - w_j\lambda_2)$.
"""

# %% The theory for fixed weights
chi_square_size = stats.chi2.sf(-np.log(0.05), df=1)
chapter.say(
    r"**Fixed weights.** Given $j$ and $\lambda_2$, $|z_j|$ is an absolute normal conditioned to",
    r"exceed $t = w_j\lambda_2$, just as without weights. So $T_1$ is near $\mathrm{Exp}(1)$ when",
    "$t$ is large, which needs many columns with weights near the smallest. If one weight is far",
    r"below the rest, $t$ is near 0 and $T_1$ is near $\chi^2_1$, and the 5% test has size",
    f"{chi_square_size:.1%}. The spacing test is exact either way.",
)

# %% [markdown]
r"""
**Adaptive weights.** With $w_j = 1/|z_j|$ (Zou, 2006), the knots are $V_k^2$, and

$$
T_1 = V_1 \bigl(V_1 - V_2^2/V_1\bigr) = (V_1 + V_2)(V_1 - V_2) \to 2\,\mathrm{Exp}(1) .
$$
"""

# %% The limiting size for adaptive weights
adaptive_size = np.sqrt(0.05)
chapter.say(
    r"The usual critical value then gives a size of $\sqrt{0.05}$,", f"or {adaptive_size:.0%}."
)


# %% The experiment: four kinds of weights under the global null
def weighted(rng, kind, n=100, p=50):
    """Test pure noise at the first step, in three ways, under each kind of penalty weights."""
    X = designs.unit_norm(designs.gaussian(rng, n, p, kind, rho=0.5))
    y = rng.standard_normal(n)
    least_squares = np.linalg.solve(X.T @ X, X.T @ y)
    weightings = {
        "Equal": np.ones(p),
        "Fixed, 1 to 4": np.geomspace(1, 4, p),
        "Fixed, one tiny": np.r_[0.02, np.ones(p - 1)],
        "Adaptive": 1 / abs(least_squares),
    }
    exponential_cutoff = -np.log(0.05)

    rows = []
    for weighting, weights in weightings.items():
        test = test_of(X, y, steps=1, penalty_weights=weights)
        decisions = {
            "Covariance test": test.statistics[0] > exponential_cutoff,
            "Spacing test": test.spacing_pvalues[0] <= 0.05,
            "Covariance statistic halved": test.statistics[0] / 2 > exponential_cutoff,
        }
        for name, rejects in decisions.items():
            rows.append({"test": name, "weights": weighting, "rejects": rejects})
    return rows


KINDS = {"orthogonal": "Orthogonal", "ar1": "AR(1) 0.5"}
weight_runs = {}
for kind in KINDS:
    weight_runs[kind] = simulate_table(weighted, count, seed, f"Weights, {kind}", kind=kind)

# %% Draw the sizes
weight_sizes = tables.summarise(
    tables.joined(weight_runs, ["design"]).rename(columns={"rejects": "size"}),
    "size",
    by=["design", "weights", "test"],
)

size = weight_sizes.pivot(index=["weights", "design"], columns="test", values="size")
fixed = size.drop("Adaptive")
adaptive = size.loc["Adaptive"]
adaptive_breaks_it = [
    fixed["Covariance test"].between(0.05, chi_square_size + 0.01),
    adaptive["Covariance test"] > 0.1,
]

figure, axes = figures.panels(1, 2, sharey=True)
for ax, (kind, rows) in zip(axes, weight_sizes.groupby("design", sort=False), strict=True):
    on_two_lines = rows.assign(weights=rows["weights"].str.replace(", ", ",\n"))
    figures.lines(ax, on_two_lines, "weights", "size", by="test", linestyle="")
    figures.guide(ax, 0.05)
    ax.set_title(KINDS[kind])
figures.finish(figure, "Penalty weights", "Size at the 5% level", dodge=True)
chapter.figure(
    "x-weights",
    figure,
    caption=f"""The size of first-step tests on the weighted lasso. Adaptive weights are the
    reciprocals of the least-squares coefficients. Global null, n = 100, p = 50, {count:,}
    replicates, bars of two standard errors.""",
    alt="""The covariance test's size is five to nine percent for fixed weights, and above ten for
    adaptive weights. The halved statistic's is always below five.""",
    data=weight_sizes,
    holds=[*adaptive_breaks_it, size["Covariance statistic halved"] < 0.05],
)

# %% Report the sizes
values = []
for kind, run in weight_runs.items():
    for test, of_test in run.groupby("test", sort=False):
        for weighting, rows in of_test.groupby("weights", sort=False):
            values.append(claims.average(f"{test}, {kind}, {weighting}", rows["rejects"]))

chapter.claim(
    "X4",
    statement="What is the null law for the weighted lasso, with fixed and with adaptive weights?",
    rule="The size of the first test at the 5% level is reported.",
    values=values,
)

# %% What the weights do
size = size["Covariance test"].xs("orthogonal", level="design")
chapter.say(
    chapter.conclusion(
        "**Fixed weights keep the size between 5% and the $\\chi^2_1$ law's; adaptive weights",
        "break it.**",
        holds=adaptive_breaks_it,
    ),
    f"On the orthogonal design the size is {size['Fixed, 1 to 4']:.1%} with weights from 1 to 4,",
    f"{size['Fixed, one tiny']:.1%} with one tiny weight, and {size['Adaptive']:.0%} with adaptive",
    "weights.",
    chapter.conclusion(
        "The last is below its limit. The spacing test fails for adaptive weights too,",
        "since it takes the weights as fixed. Halving the statistic was conservative on both",
        "designs, but we have derived that only for the orthogonal one.",
        holds=[
            size["Adaptive"] < adaptive_size,
            adaptive["Spacing test"] > 0.08,
            adaptive["Covariance statistic halved"] < 0.05,
        ],
    ),
    "`penalty_weights` should not come from the response that is being tested.",
)

# %% [markdown]
r"""
## SCAD and MCP on correlated designs

Off the orthogonal design, a nonconvex path is well defined only while the problem on the active set
is locally convex. For MCP that ends as soon as two active columns in the concave range have
correlation above $1 - 1/\gamma$. The library stops there and says so. The first statistic needs
only the second knot, so it almost always exists; later ones often do not.
"""

# %% The experiment: nonconvex paths under the global null
PENALTIES = {
    "Lasso": {"penalty": "lasso"},
    "SCAD": {"penalty": "scad", "gamma": 3.7},
    "MCP": {"penalty": "mcp", "gamma": 3.0},
    "MCP, γ = 10": {"penalty": "mcp", "gamma": 10.0},
}


def nonconvex(rng, rho, n=100, p=50):
    """Follow each penalty's path on pure noise, for five steps or until it loses convexity."""
    design = lb.Design(designs.gaussian(rng, n, p, "equal", rho))
    y = rng.standard_normal(n)

    rows = []
    for name, options in PENALTIES.items():
        test = test_of(design, y, steps=5, **options)
        first, second = np.r_[test.pvalues, np.nan, np.nan][:2]  # missing if the path stops first
        rows.append(
            {
                "penalty": name,
                "rejects": first <= 0.05,
                "second pvalue": second**2,  # squared, to refer T2 to Exp(1/2)
                "stops": test.path.status == "nonconvex",
            }
        )
    return rows


CORRELATIONS = [0, 0.25, 0.5, 0.8]
nonconvex_runs = {}
for rho in CORRELATIONS:
    nonconvex_runs[rho] = simulate_table(nonconvex, count, seed, f"Nonconvex, {rho}", rho=rho)
paths = tables.joined(nonconvex_runs, ["correlation"])

# %% Draw size, fit and stopping
setting = ["penalty", "correlation"]
distances = []
for (penalty, rho), pvalues in paths.groupby(setting, sort=False)["second pvalue"]:
    if pvalues.notna().mean() > 0.9:
        distance = claims.distance("KS distance", pvalues.dropna(), stats.uniform.cdf)
        distances.append([penalty, rho, distance.estimate, distance.stderr])
fits = pd.DataFrame(distances, columns=[*setting, "KS distance", "KS distance s.e."])
shares = tables.summarise(paths.rename(columns={"rejects": "size"}), ["size", "stops"], by=setting)
behaviour = shares.merge(fits, how="left")  # a distance that is not shown stays empty

by_penalty = behaviour.pivot(index="correlation", columns="penalty")
first_size = by_penalty["size"]
only_mcp_is_liberal = [
    abs(first_size["SCAD"] - first_size["Lasso"]) < 0.015,
    first_size["MCP"].is_monotonic_increasing,
    first_size.loc[0.8, "MCP"] > 0.1,
]
second_drifts = by_penalty["KS distance"].loc[0.5] > 2 * by_penalty["KS distance"].loc[0]

titles = {
    "size": "Size of the first test",
    "KS distance": "KS distance of $T_2$",
    "stops": "Share that stop early",
}
figure, axes = figures.panels(1, 3, sharex=True)
for ax, (score, title) in zip(axes, titles.items(), strict=True):
    figures.lines(ax, behaviour, "correlation", score, by="penalty")
    ax.set(title=title, xticks=CORRELATIONS)
figures.guide(axes[0], 0.05)
figures.guide(axes[1], claims.KS_LIMIT)
figures.finish(figure, "Common correlation of the columns", dodge=True)
chapter.figure(
    "x-nonconvex",
    figure,
    caption=f"""SCAD (a = 3.7) and MCP (γ = 3 unless stated) under equal correlation. MCP's
    statistics are divided by γ/(γ − 1). A path stops early if it loses local convexity within five
    steps; $T_2$ is shown where over 90% of paths reach it. Global null, n = 100, p = 50, {count:,}
    replicates, bars of two standard errors.""",
    alt="""MCP's size rises with the correlation, as do the second statistic's distance from its
    limit and the share of stopped paths.""",
    data=behaviour,
    holds=[*only_mcp_is_liberal, second_drifts, by_penalty["stops", "MCP"].is_monotonic_increasing],
)

# %% Report size and stopping
values = []
for penalty, of_penalty in paths.groupby("penalty", sort=False):
    for rho, rows in of_penalty.groupby("correlation"):
        values.append(claims.average(f"Size, {penalty}, correlation {rho:g}", rows["rejects"]))
        values.append(claims.average(f"Stops, {penalty}, correlation {rho:g}", rows["stops"]))

chapter.claim(
    "X5",
    statement="What is the null law for SCAD and MCP on correlated designs?",
    rule="""The size of the first test, and the share of paths that stop within five steps, are
    reported.""",
    values=values,
)

# %% What correlation does
size = behaviour.query("correlation == 0.5").set_index("penalty")["size"]
stops = behaviour.query("correlation == 0.8").set_index("penalty")["stops"]
chapter.say(
    chapter.conclusion(
        "**SCAD's first test behaves like the lasso's; MCP's grows liberal.**",
        holds=only_mcp_is_liberal,
    ),
    f"At correlation 0.5 the sizes are {size['SCAD']:.1%} for SCAD and {size['MCP']:.1%} for MCP,",
    r"after its factor $\gamma/(\gamma-1)$. SCAD is the lasso until a coefficient grows large,",
    "which is rare under the null. MCP departs at once, and its correction is right only for",
    f"orthogonal columns. At correlation 0.8, {stops['MCP']:.0%} of MCP paths and",
    f"{stops['SCAD']:.0%} of SCAD paths stop within five steps.",
    chapter.conclusion(
        r"A larger $\gamma$ keeps the path alive but does not restore the size. The second",
        "statistic drifts from its limit under every penalty, as it does for the lasso.",
        holds=[
            stops["MCP, γ = 10"] < 0.05,
            first_size.loc[0.8, "MCP, γ = 10"] > 0.08,
            second_drifts,
        ],
    ),
)

# %% [markdown]
r"""
## Do intervals after SCAD cover?

SCAD has an *oracle property* (Fan and Li, 2001): with fixed coefficients and growing $n$, it finds
the true model, and Fan and Ke note that ordinary least-squares intervals can then be used.
Leeb and Pötscher (2005) warn that such limits are not uniform in the coefficients. How large must a
coefficient be? We take $n = 200$, $p = 50$, AR(1) correlation 0.3, two large signals, and a third
of size $\theta$. SCAD selects at $\lambda = \sqrt{2\log p}$, and an unselected coefficient gets the
interval $[0, 0]$.
"""


# %% The experiment: least squares after SCAD
def covers(X, y, theta):
    """Whether the 95% least-squares interval for the first column's coefficient holds theta."""
    weights = np.linalg.solve(X.T @ X, X.T)[0]
    return abs(weights @ y - theta) <= 1.96 * np.linalg.norm(weights)


def after_scad(rng, thetas, n=200, p=50):
    """Select by SCAD, and try the interval for column 0, at each size of its coefficient."""
    X = designs.unit_norm(designs.gaussian(rng, n, p, "ar1", rho=0.3))
    noise = rng.standard_normal(n)
    true_model = X[:, [0, 10, 20]]
    alpha = np.sqrt(2 * np.log(p) / n)  # lambda, on the library's scale

    rows = []
    for theta in thetas:
        y = true_model @ [theta, 15, 15] + noise
        path = lb.solution_path(X, y, "scad", fit_intercept=False, max_steps=15)
        coef = path.coef_at(max(alpha, path.alphas[-1]))
        selected = np.flatnonzero(coef)
        kept = 0 in selected
        rows.append(
            {
                "theta": theta,
                "covers after SCAD": covers(X[:, selected], y, theta) if kept else theta == 0,
                "covers in the true model": covers(true_model, y, theta),
                "selected": kept,
                "ends early": path.alphas[-1] > alpha,  # and then its last knot stands in
            }
        )
    return rows


interval_count = count // 2
intervals = simulate_table(
    after_scad, interval_count, seed, "After SCAD", thetas=[0, 0.5, 1, 2, 3, 4, 5, 6, 8]
)

# %% Draw the coverage
events = intervals.drop(columns="ends early").melt(
    ["replicate", "theta"], var_name="event", value_name="share"
)
event_shares = tables.summarise(events, "share", by=["event", "theta"])

coverage = intervals.groupby("theta")["covers after SCAD"].mean()
covers_from_five = [coverage.loc[0.5:4] < 0.9, coverage.loc[5:] > 0.93]

styles = {
    "covers after SCAD": {"label": "Coverage after SCAD"},
    "covers in the true model": {"label": "Coverage in the true model"},
    "selected": {"label": "Chance of selection", "linestyle": "--"},
}
figure, ax = figures.panels()
for event, style in styles.items():
    figures.lines(ax, event_shares[event_shares["event"] == event], "theta", "share", **style)
figures.guide(ax, 0.95)
ax.set(xlabel="Size θ of the coefficient, in standard errors", ylabel="Share of replicates")
figures.finish(figure)
chapter.figure(
    "x-oracle",
    figure,
    caption=f"""Coverage of the 95% least-squares interval after selection by SCAD. There are
    n = 200 rows, p = 50 columns and {interval_count:,} replicates; bars are two standard
    errors.""",
    alt="""Coverage drops to nearly zero for small non-zero coefficients, and returns to 95% only at
    about five standard errors.""",
    data=event_shares,
    holds=[*covers_from_five, coverage.loc[0.5:1] < 0.05],
)

# %% Report the coverage
chapter.claim(
    "X10",
    statement="Do least-squares intervals after SCAD selection cover, and from what signal size?",
    rule="The coverage of the 95% interval is reported.",
    values=[
        claims.average(f"θ = {theta:g}", rows["covers after SCAD"])
        for theta, rows in intervals.groupby("theta")
    ],
)

# %% Where the intervals cover
threshold = np.sqrt(2 * np.log(50))
chapter.say(
    chapter.conclusion(
        "**Only from about two standard errors above the selection threshold.**",
        holds=covers_from_five,
    ),
    rf"Coverage is {coverage.loc[2]:.0%} at $\theta = 2$, {coverage.loc[4]:.0%} at 4 and",
    f"{coverage.loc[5]:.0%} at 5, with a threshold of {threshold:.1f}.",
    r"To cover, the estimate $z \sim N(\theta, 1)$ must both pass the threshold and lie within",
    r"1.96 of $\theta$. The second implies the first only once $\theta \ge \lambda + 1.96$.",
    f"Of the {len(intervals):,} paths, {intervals['ends early'].sum()} ended above the threshold;",
    "such a path is read at its last knot.",
)

# %% [markdown]
r"""
## Does the bootstrap cover the lasso's own target?

Fan and Ke mention a plan for confidence regions for the lasso at a fixed penalty, and warn of its
bias. One way round the bias is to change the question. The lasso's *target* $\beta(\alpha)$ is its
fit to the whole population. It is shrunk, as the estimate is, so the bootstrap might cover it where
it [fails for $\beta$](ly-coverage.py).

We need populations, and take two tables of which the samples are random rows. One is Gaussian, with
$p = 100$, AR(1) correlation 0.5 and five signals from 1 down to 0.2; samples have 150 of its 20,000
rows. The other is the diabetes table with its own response (Efron et al., 2004), sampled 442 rows
at a time. In each, $\beta$ is the true or the least-squares coefficient. Columns are standardised
once, in the population. We score the coefficients whose target is not zero.
"""

# %% The experiment: two things to cover
BOOTSTRAPS = {
    "Paired, percentile": ("paired", "percentile"),
    "Residual, basic": ("residual", "basic"),
    "Residual, percentile": ("residual", "percentile"),
}


def two_targets(rng, X, y, *, n, alpha, truths):
    """Bootstrap the lasso on a sample, and see how many of each truth's values are covered."""
    sample = rng.integers(len(y), size=n)
    lasso = lb.Lasso(alpha, standardize=False)
    results = {
        scheme: lb.bootstrap(
            lasso, X[sample], y[sample], scheme, 199, random_state=rng, progress=False
        )
        for scheme in ("paired", "residual")
    }
    scored = truths["The target"] != 0
    rows = []
    for name, (scheme, method) in BOOTSTRAPS.items():
        lower, upper = results[scheme].confidence_interval(method=method)[scored].T
        for truth, values in truths.items():
            covered = (lower <= values[scored]) & (values[scored] <= upper)
            rows.append({"bootstrap": name, "of": truth, "coverage": covered.mean()})
    return rows


rng = np.random.default_rng(0)  # a population does not change with the seed
gaussian_X = designs.gaussian(rng, 20_000, 100, "ar1", 0.5)
gaussian_beta = np.zeros(100)
gaussian_beta[::20] = [1, 0.8, 0.6, 0.4, 0.2]
gaussian_y = gaussian_X @ gaussian_beta + rng.standard_normal(20_000)
diabetes_X, diabetes_y = load_diabetes(return_X_y=True)
diabetes_X /= diabetes_X.std(axis=0)
diabetes_beta, *_ = np.linalg.lstsq(diabetes_X, diabetes_y - diabetes_y.mean())
populations = {
    "Gaussian": (gaussian_X, gaussian_y, gaussian_beta, 150),
    "Diabetes": (diabetes_X, diabetes_y, diabetes_beta, 442),
}

PENALTIES = [0.5, 1, 2, 4]  # in units of σ / √n
target_count = count // 16
target_runs = {}
for name, (X, y, beta, n) in populations.items():
    for penalty in PENALTIES:
        alpha = penalty * np.std(y - X @ beta) / np.sqrt(n)
        truths = {"The target": lb.Lasso(alpha, standardize=False).fit(X, y).coef_, "β": beta}
        target_runs[name, penalty] = simulate_table(
            two_targets,
            target_count,
            seed,
            f"Target, {name}",
            X=X,
            y=y,
            n=n,
            alpha=alpha,
            truths=truths,
        )

# %% Draw the two coverages
by_target = tables.summarise(
    tables.joined(target_runs, ["population", "penalty"]),
    "coverage",
    by=["population", "of", "bootstrap", "penalty"],
)
covered = by_target.pivot(
    index=["of", "population", "bootstrap"], columns="penalty", values="coverage"
)
of_target, of_beta = covered.loc["The target"], covered.loc["β"]
paired = of_target.xs("Paired, percentile", level="bootstrap")
paired_near_level = (paired > 0.84) & (paired < 0.97)

figure, axes = figures.panels(2, 2, height=2.0, sharex=True, sharey=True)
for ax, ((name, truth), rows) in zip(
    axes.flat, by_target.groupby(["population", "of"], sort=False), strict=True
):
    figures.lines(ax, rows, "penalty", "coverage", by="bootstrap")
    figures.guide(ax, 0.95)
    ax.set(title=f"{name}: covering {truth[0].lower()}{truth[1:]}", xscale="log")
    figures.ticks(ax, PENALTIES)
figures.finish(figure, "Penalty, in units of σ/√n", "Coverage of 95% intervals")
chapter.figure(
    "x-target",
    figure,
    caption=f"""How often the bootstrapped lasso covers its own target at a fixed penalty (left) and
    the true coefficient (right), on average over the coefficients whose target is not zero. There
    are {target_count} samples and 199 resamples, with bars of two standard errors.""",
    alt="""For the target, the paired bootstrap's curve is flat and a little below 95%, and the two
    residual curves fall as the penalty grows. For β, every curve stays below 80%.""",
    data=by_target,
    holds=[
        paired_near_level,
        of_target[4].drop("Paired, percentile", level="bootstrap") < 0.5,
        of_beta < 0.8,
    ],
)

# %% Report the two coverages
chapter.claim(
    "X16",
    statement="""Does the bootstrap cover the lasso's own target at a fixed penalty, where it fails
    for β?""",
    rule="The coverage of 95% intervals is reported, at penalties of σ/√n and four times that.",
    values=[
        claims.Value(
            f"{row['of']}, {row['bootstrap']}, {row['population']}, penalty {row['penalty']:g}",
            row["coverage"],
            row["coverage s.e."],
        )
        for row in by_target.query("penalty in [1, 4]").to_dict("records")
    ],
    data="a simulated population and a real one",
)

# %% What the two coverages show
paired_of_beta = of_beta.xs("Paired, percentile", level="bootstrap")
chapter.say(
    chapter.conclusion(
        "**Nearly, if rows are resampled.**", holds=[paired_near_level, paired_of_beta < 0.8]
    ),
    "Paired percentile intervals cover the target",
    f"{paired.loc['Diabetes'].min():.0%} to {paired.loc['Diabetes'].max():.0%} of the time on",
    f"diabetes, and {paired.loc['Gaussian'].min():.0%} to {paired.loc['Gaussian'].max():.0%} on",
    "the wider Gaussian population. At the largest penalty the same intervals cover β",
    f"{paired_of_beta.loc['Diabetes', 4]:.0%} and {paired_of_beta.loc['Gaussian', 4]:.0%} of the",
    "time. Resampling rows copies the sampling itself: the estimate is the target of the",
    "population that is resampled. Residual resampling makes the estimate the true *coefficient*,",
    "whose target is shrunk once more, and its intervals cover the target as little as",
    f"{of_target.min(axis=None):.0%} of the time.",
    "The target is a modest prize, though. It depends on the penalty, and is not any feature's",
    "effect.",
)

# %% The answers
answers = [
    chapter.conclusion(
        "The slope of 1/9 is near one point on a curve that the orthogonal theory nearly predicts",
        "(X1).",
        holds=ratio_to_limit.between(0.75, 1),
    ),
    chapter.conclusion(
        "The exponential null is slightly liberal, and the spacing test mends that at little cost",
        "(X2).",
        holds=spacing_mends,
    ),
    chapter.conclusion(
        "With a few equal signals, the $Q$ selector is the best of the rules if its search ends at",
        "the first plausible $Q$. With twenty on correlated columns, no rule works (X3).",
        holds=[default_leads, leads_on_real, none_copes],
    ),
    chapter.conclusion(
        "Fixed penalty weights do little harm; adaptive weights invalidate the test (X4).",
        holds=adaptive_breaks_it,
    ),
    chapter.conclusion(
        "SCAD's first test carries over to equally correlated columns, and MCP's does not (X5).",
        holds=only_mcp_is_liberal,
    ),
    chapter.conclusion(
        "Intervals after SCAD cover a non-zero coefficient only from about two standard errors",
        "above its threshold (X10).",
        holds=covers_from_five,
    ),
    chapter.conclusion(
        "At a fixed penalty, the paired bootstrap comes near to covering the lasso's own target,",
        "and none covers β (X16).",
        holds=[paired_near_level, of_beta < 0.8],
    ),
]
chapter.answer(*(f"\n- {answer}" for answer in answers))
chapter.references()
