# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
r"""
# Choosing the model size

**Can the covariance statistics themselves say when the signals have run out?**

## The selector

If exactly $k_0$ signals have entered, the [limit law](fk-null.py#equation-limit-law) says that
$T_{k_0+1}, 2T_{k_0+2}, \dots, dT_{k_0+d}$ are independent standard exponentials. Their mean should
then be near 1. So put

$$
Q_k = \frac1d \sum_{j=1}^{d} j\, T_{k+j}, \qquad
\hat k_0 = \arg\min_{0 \le k \le k_{\max}} |Q_k - 1| .
$$

For $k < k_0$ the window holds the statistic of a signal, and if that is strong, $Q_k$ is large.
For $k > k_0$ each weight is too small for its statistic, and $Q_k$ falls below 1.

## The experiment
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
replicates = 4000
n = 500
signal = 6.0

# %% Set-up
import warnings

import numpy as np
import pandas as pd

import lassobook as lb
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import designs, metrics, simulate_table, tables

chapter = Chapter("fk-model-size", globals())
chapter.require("replicates", replicates >= 10, "at least 10")
chapter.require("n", n >= 25, "at least 25, for a window of 20 statistics after 4 steps")
chapter.require("signal", signal != 0, "nonzero, for a true size of 2")

# %% The setting
chapter.say(
    f"There are $n = {n}$ rows of independent Gaussian predictors, scaled to norm 1, and",
    rf"$\beta = ({signal:g}, {signal:g}, 0, \dots, 0)$, so $k_0 = 2$.",
    r"The search runs to $k_{\max} = 4$.",
)


# %% The experiment: Q statistics and the chosen size
def choose(rng, p, windows, unit_norm=True):
    """Draw two signals among p columns. For each window d, find every Q_k and the chosen k."""
    X = designs.gaussian(rng, n, p)
    if unit_norm:
        X = designs.unit_norm(X)
    y = signal * X[:, :2].sum(axis=1) + rng.standard_normal(n)
    steps = 2 * (max(windows) + 4)  # a step that drops a column has no statistic
    test = lb.covariance_test(X, y, sigma=1, fit_intercept=False, max_steps=steps)

    rows = []
    for d in windows:
        with warnings.catch_warnings(action="ignore"):  # a choice of k_max counts like any other
            chosen = test.choose_k0(d, k_max=4)
        for k, Q in enumerate(test.q_statistics(d)):
            rows.append({"d": d, "k": k, "Q": Q, "chosen": k == chosen})
    return rows


count = chapter.size(replicates, quick=60)
narrow = simulate_table(choose, count, seed, "Table 1, p = 10", p=10, windows=[6])
wide = simulate_table(choose, count, seed, "Table 1, p = 1000", p=1000, windows=[6, 20])
paths = tables.joined({10: narrow, 1000: wide}, ["p"])
unscaled = simulate_table(
    choose, min(count, 200), seed, "Table 1, unscaled", p=10, windows=[6], unit_norm=False
)


# %% Compare with the printed table
def standard_deviation(Q):
    """The standard deviation over replicates, and its jackknife error."""
    return metrics.jackknife(metrics.leave_out(lambda kept: kept.std(ddof=1), Q.to_numpy()))


paper = claims.published("fan_ke")["table1"]
QUANTITIES = {"mean": "Mean of Q", "sd": "S.d. of Q", "percent": "Chosen, %"}
entries = []
for printed in paper["settings"]:
    in_setting = paths[(paths["p"] == printed["p"]) & (paths["d"] == printed["d"])]
    for key, quantity in QUANTITIES.items():
        corrected = printed.get(f"{key}_corrected_by_us", printed[key])
        for k, rows in in_setting.groupby("k"):
            if key == "mean":
                ours, stderr = metrics.mean_and_error(rows["Q"])
            elif key == "sd":
                ours, stderr = standard_deviation(rows["Q"])
            else:
                ours, stderr = metrics.mean_and_error(100 * rows["chosen"])
            entries.append(
                {
                    "setting": f"p = {printed['p']}, d = {printed['d']}",
                    "quantity": quantity,
                    "k": k,
                    "ours": ours,
                    "stderr": stderr,
                    "printed": printed[key][k],
                    "corrected": corrected[k],
                }
            )
comparison = pd.DataFrame(entries)

table = []
for (setting, quantity), rows in comparison.groupby(["setting", "quantity"], sort=False):
    for source in ("ours", "printed"):
        by_size = {f"k = {k}": value for k, value in rows.set_index("k")[source].items()}
        table.append({"Setting": setting, "Quantity": quantity, "Source": source, **by_size})
chapter.table(
    "fk-table1",
    pd.DataFrame(table),
    caption=f"""The mean and standard deviation of $Q_k$, and how often each $k$ is chosen. The true
    size is 2 and n = {n}. Ours are from {count:,} replicates and the paper's from
    {paper["replicates"]:,}; standard errors are listed under FK7.""",
    original="Fan and Ke, Table 1",
)

# %% Draw the law of the chosen size
shown = min(count, paper["replicates"])  # the figure uses as many replicates as the paper had
drawn = paths.query("replicate < @shown")
our_law = tables.summarise(drawn.assign(percent=100 * drawn["chosen"]), "percent", ["p", "d", "k"])

printed_laws = {}
for printed in paper["settings"]:
    percent = np.array(printed.get("percent_corrected_by_us", printed["percent"]))
    stderr = np.sqrt(percent * (100 - percent) / paper["replicates"])
    printed_laws[printed["p"], printed["d"]] = pd.DataFrame(
        {"k": range(len(percent)), "percent": percent, "percent s.e.": stderr}
    )
printed_law = tables.joined(printed_laws, ["p", "d"])
laws = tables.joined({"Ours": our_law, "Printed (one entry corrected)": printed_law}, ["source"])
laws = laws.rename(columns={"k": "model size"})

figure, axes = figures.panels(1, 3, sharey=True)
for ax, ((p, d), rows) in zip(axes, laws.groupby(["p", "d"]), strict=True):
    figures.lines(ax, rows, "model size", "percent", by="source", linestyle="")
    ax.set(title=f"p = {p}, d = {d}", xticks=range(5), xlim=(-0.3, 4.3))
figures.finish(figure, "Chosen model size (the truth is 2)", "Replicates, %", dodge=True)
chapter.figure(
    "fk-choice",
    figure,
    caption=f"""The law of the chosen model size, ours beside the paper's. Ours uses {shown:,}
    replicates. Bars are two standard errors. The printed 0.04% for size 1 in the middle panel is
    drawn as 4.2%.""",
    alt="""Three panels in which our percentages are within about five points of the printed ones,
    with a peak at size two.""",
    data=laws,
    holds=[
        abs(our_law["percent"] - printed_law["percent"]) < 5.5,
        our_law.loc[our_law.groupby(["p", "d"])["percent"].idxmax(), "k"] == 2,
    ],
)

# %% Judge the printed table
agreements = {quantity: [] for quantity in QUANTITIES.values()}
for entry in comparison.itertuples():
    is_large_sd = entry.quantity == "S.d. of Q" and entry.printed > 1
    has_one_decimal = entry.quantity == "Chosen, %" or is_large_sd
    agreement = claims.agrees(
        f"{entry.quantity}, k = {entry.k}, {entry.setting}",
        printed=entry.corrected,
        estimate=entry.ours,
        stderr=entry.stderr,
        among=len(comparison),
        their_stderr=entry.stderr * np.sqrt(count / paper["replicates"]),
        rounding=0.05 if has_one_decimal else 0.005,
    )
    agreements[entry.quantity].append(agreement)

(misprint,) = comparison.query("printed != corrected").itertuples()
as_printed = claims.Value(
    f"Chosen, %, size {misprint.k}, as printed", misprint.ours, misprint.stderr, misprint.printed
)
literal = claims.average(
    "Mean of Q, k = 0, p = 10, unscaled columns", unscaled.query("k == 0")["Q"]
)
table_agrees = [value.holds for values in agreements.values() for value in values]

chapter.claim(
    "FK7",
    statement="""Table 1: the mean and standard deviation of Q, and the law of the chosen size, in
    three settings.""",
    rule=f"{claims.AGREEMENT} The printed 0.04% cannot be right, since its row then sums to 96%.",
    parts=[
        claims.Part("Table 1's means of Q.", [*agreements["Mean of Q"], literal]),
        claims.Part("Table 1's standard deviations of Q.", agreements["S.d. of Q"]),
        claims.Part(
            "Table 1's law of the chosen size, with 0.04% read as 4.2%.", agreements["Chosen, %"]
        ),
        claims.Part("Table 1's entry of 0.04%, as our copy prints it.", [as_printed]),
    ],
    data="simulated, with columns of norm 1 (inferred from this table)",
)

# %% The scaling and the misprint
share_chosen = paths.groupby(["p", "d", "k"])["chosen"].mean()
scaled_Q0 = narrow.query("k == 0")["Q"].mean()
printed_narrow, printed_wide, _ = paper["settings"]
chapter.say(
    "Two things had to be settled first. The paper describes standard normal predictors.",
    r"Taken literally, that makes each signal $\sqrt{n}$ times as strong, and the mean of $Q_0$ at",
    f"$p = 10$ is then {literal.estimate:,.0f}. The paper prints {printed_narrow['mean'][0]} for",
    "its setting.",
    f"With columns of norm 1 ours is {scaled_Q0:.2f}.",
    chapter.conclusion("So we infer that the columns had norm 1.", holds=table_agrees),
    f"And in our copy one row of percentages sums to {sum(printed_wide['percent']):.2f}.",
    "The remainder points to 4.2% in place of 0.04%.",
    f"With $n = {n}$ and signals of {signal:g} we find {share_chosen[1000, 6, 1]:.1%}.",
)

# %% The longer window
chapter.say(
    chapter.conclusion(
        "The table also shows that a longer window has a cost.",
        holds=share_chosen[1000, 20, 1] > 2 * share_chosen[1000, 6, 1],
    ),
    "With $d = 20$ the statistic of a signal is diluted by the other terms, and the rule stops one",
    f"step short in {share_chosen[1000, 20, 1]:.0%} of the replicates.",
)

# %% [markdown]
r"""
## How much can a longer window help?

The hard comparison is between $k_0$ and $k_0 + 1$. In the limit $T_{k_0+j} = E_j / j$ for
independent standard exponentials $E_j$. So $E\,Q_{k_0+1} = 1 - d^{-1}\sum_{j=1}^d (j+1)^{-1}$, and
the difference telescopes:

$$
d\,(Q_{k_0} - Q_{k_0+1}) = T_{k_0+1} + \dots + T_{k_0+d} - d\,T_{k_0+d+1} .
$$

Its mean over its standard deviation is

$$
\frac{\sum_{j=1}^d (j+1)^{-1}}{\bigl(\sum_{j=1}^d j^{-2} + d^2/(d+1)^2\bigr)^{1/2}}
\sim \frac{\log d}{\sqrt{1 + \pi^2/6}} .
$$

We check both formulas on draws from the limit, and set the real paths beside them.
"""


# %% The experiment: draws from the limit
def from_the_limit(rng, windows):
    """Draw the statistics that follow the signals, and find Q at k0 and k0 + 1 for each window."""
    j = np.arange(1, max(windows) + 2)
    T = rng.exponential(1 / j)

    rows = []
    for d in windows:
        weights = j[:d] / d
        rows.append({"d": d, "Q at k0": weights @ T[:d], "Q at k0 + 1": weights @ T[1 : d + 1]})
    return rows


WINDOWS = [2, 6, 20, 60, 200]
ideal_count = 4 * count
ideal = simulate_table(from_the_limit, ideal_count, seed, "Limit of Q", windows=WINDOWS)


# %% The formulas
def exact_mean(d):
    """The mean of Q at k0 + 1, in the limit."""
    j = np.arange(1.0, d + 1)
    return 1 - np.mean(1 / (j + 1))


def exact_ratio(d):
    """The signal-to-noise ratio of Q at k0 minus Q at k0 + 1, in the limit."""
    j = np.arange(1.0, d + 1)
    return np.sum(1 / (j + 1)) / np.sqrt(np.sum(j**-2) + (d / (d + 1)) ** 2)


def leading_term(d):
    """What that ratio is for long windows."""
    return np.log(d) / np.sqrt(1 + np.pi**2 / 6)


# %% Draw the signal-to-noise ratio
def simulated_ratios(gaps):
    """The mean over the standard deviation of the gaps, for each window in their index."""
    rows = []
    for d, gap in gaps.groupby("d"):
        stack = metrics.leave_out(lambda kept: kept.mean() / kept.std(), gap.to_numpy())
        ratio, stderr = metrics.jackknife(stack)
        rows.append({"d": d, "signal-to-noise": ratio, "signal-to-noise s.e.": stderr})
    return pd.DataFrame(rows)


ideal_Q = ideal.set_index(["replicate", "d"])
path_Q = wide.pivot(index=["replicate", "d"], columns="k", values="Q")
grid = np.unique(np.geomspace(2, 200, 40).astype(int))
ratios = {
    "Exact formula": pd.DataFrame({"d": grid, "signal-to-noise": [exact_ratio(d) for d in grid]}),
    "Leading term": pd.DataFrame({"d": grid, "signal-to-noise": leading_term(grid)}),
    "Draws from the limit": simulated_ratios(ideal_Q["Q at k0"] - ideal_Q["Q at k0 + 1"]),
    "Paths, p = 1000": simulated_ratios(path_Q[2] - path_Q[3]),
}

STYLES = {"Exact formula": {"marker": ""}, "Leading term": {"marker": "", "linestyle": "--"}}
figure, ax = figures.panels(height=2.6)
for source, rows in ratios.items():
    style = STYLES.get(source, {"linestyle": ""})
    figures.lines(ax, rows, "d", "signal-to-noise", label=source, **style)
ax.set(xscale="log", xlabel="Window d", ylabel="Mean over s.d. of $Q_{k_0} - Q_{k_0+1}$")
figures.finish(figure)
chapter.figure(
    "fk-window",
    figure,
    caption=f"""How well $Q$ separates the true size from the next one, as the window grows. Points
    are from {ideal_count:,} draws of the limit and {count:,} paths, with bars of two standard
    errors.""",
    alt="""The ratio rises slowly with the logarithm of the window; simulated points lie on the
    exact curve.""",
    data=tables.joined(ratios, ["source"]),
    holds=[
        abs(rows["signal-to-noise"] - rows["d"].map(exact_ratio)) < 3 * rows["signal-to-noise s.e."]
        for rows in (ratios["Draws from the limit"], ratios["Paths, p = 1000"])
    ],
)

# %% Judge the formulas
ideal_ratios = ratios["Draws from the limit"].set_index("d")
comparisons = 2 * len(WINDOWS)
of_the_mean = []
of_the_ratio = []
for d, Q in ideal.groupby("d")["Q at k0 + 1"]:
    name = f"Mean of Q at k0 + 1, d = {d}"
    mean, stderr = metrics.mean_and_error(Q)
    of_the_mean.append(claims.agrees(name, exact_mean(d), mean, stderr, among=comparisons))

    name = f"Signal-to-noise ratio, d = {d}"
    ratio, stderr = ideal_ratios.loc[d, ["signal-to-noise", "signal-to-noise s.e."]]
    of_the_ratio.append(claims.agrees(name, exact_ratio(d), ratio, stderr, among=comparisons))

name = "Exact ratio over its leading term, d = 1,000,000"
quotients = [exact_ratio(d) / leading_term(d) for d in 10 ** np.arange(2, 7)]
draws_nearer = (np.diff(np.abs(np.log(quotients))) < 0).all()
growth = claims.judged(name, quotients[-1], stderr=None, holds=draws_nearer)

name = "Mean of Q at k0 + 1 on real paths, p = 1000, d = 6"
on_paths = claims.average(name, wide.query("d == 6 and k == 3")["Q"])

chapter.claim(
    "FK8",
    statement="""Under the limit law, the mean of Q at k0 + 1 and the signal-to-noise ratio follow
    the printed formulas, and that ratio grows like log d.""",
    rule=f"""Each formula agrees with draws from the limit, simultaneously at the 1% level, and with
    a standard error of at most {claims.PRECISION:.0%}. The exact ratio draws nearer to its leading
    term with each tenfold rise in d from 100.""",
    parts=[
        claims.Part("The formula for the mean of Q one step too far.", [*of_the_mean, on_paths]),
        claims.Part("The formula for the signal-to-noise ratio of Q.", of_the_ratio),
        claims.Part("The signal-to-noise ratio of Q grows like log d.", [growth]),
    ],
)

# %% What the formulas show
chapter.say(
    chapter.conclusion(
        "The algebra is right, and its message is sobering.",
        holds=[value.holds for value in [*of_the_mean, *of_the_ratio, growth]],
    ),
    f"At $d = 6$ the true size and its neighbour are about {exact_ratio(6):.1f} standard",
    f"deviations apart, and a window of 200 would give only {exact_ratio(200):.1f}.",
    "However strong the signals, the rule therefore overshoots at a rate that does not vanish.",
    "[Part III](fk-open.py#x-model-size) lowers that rate, by ending the search sooner.",
)

# %% The answer
chapter.answer(
    chapter.conclusion("Often.", holds=share_chosen.xs(2, level="k") > 0.5),
    f"With two signals of size {signal:g}, the selector of Fan and Ke (2014) finds the true size",
    f"{share_chosen[10, 6, 2]:.0%} of the time among 10 columns and {share_chosen[1000, 6, 2]:.0%}",
    "among 1000.",
    chapter.conclusion(
        "Their Table 1 reproduces, provided that the columns have norm 1 and one misprint is",
        "mended.",
        holds=table_agrees,
    ),
)
chapter.references()
