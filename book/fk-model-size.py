# %% [markdown]
r"""
# Choosing the model size

**Can the covariance statistics themselves say when the signals have run out?** Often. With two strong
signals, the selector of {cite:t}`fan2014` finds the true size {{hits[0]:.0%}} of the time among 10 columns and
{{hits[1]:.0%}} among 1000. Their Table 1 reproduces, provided that the columns have norm 1 and one
misprint is mended.

## The selector

If exactly $k_0$ signals have entered, the limit {eq}`limit-law` says that $T_{k_0+1}, 2T_{k_0+2}, \dots, dT_{k_0+d}$
are independent standard exponentials. Their mean should then be near 1. So put

$$
Q_k = \frac1d \sum_{j=1}^{d} j\, T_{k+j}, \qquad \hat k_0 = \arg\min_{0 \le k \le k_{\max}} |Q_k - 1| .
$$

For $k < k_0$ the window holds the statistic of a signal, and $Q_k$ is large. For $k > k_0$ each weight is too small for its
statistic, and $Q_k$ falls below 1.

## The experiment

There are $n = {{n}}$ rows of independent Gaussian predictors, scaled to norm 1, and
$\beta = ({{signal}}, {{signal}}, 0, \dots, 0)$, so $k_0 = 2$. The search runs to $k_{\max} = 4$.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
replicates = 4000
n = 500
signal = 6

# %% Set-up
import warnings

import numpy as np
import pandas as pd

import lassobook as lb
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import designs, metrics, simulate

chapter = Chapter("fk-model-size", globals())
count = chapter.size(replicates, quick=60)


# %% The experiment: Q statistics and the chosen size
def choose(rng, p, windows, unit_norm=True):
    X = designs.gaussian(rng, n, p)
    X = designs.unit_norm(X) if unit_norm else X
    y = signal * X[:, :2].sum(axis=1) + rng.standard_normal(n)
    test = lb.covariance_test(X, y, sigma=1, fit_intercept=False, max_steps=max(windows) + 8)
    with warnings.catch_warnings(
        action="ignore"
    ):  # the table counts choices of k_max like any other
        return {
            "Q": [test.q_statistics(d) for d in windows],
            "k": [test.choose_k0(d) for d in windows],
        }


narrow = simulate(choose, count, seed, "Table 1, p = 10", p=10, windows=[6])
wide = simulate(choose, count, seed, "Table 1, p = 1000", p=1000, windows=[6, 20])
runs = [(run["Q"][:, i], run["k"][:, i]) for run, i in ((narrow, 0), (wide, 0), (wide, 1))]
literal = simulate(
    choose, min(count, 200), seed, "Table 1, unscaled", p=10, windows=[6], unit_norm=False
)

# %% Compare with the printed table
paper = claims.published("fan_ke")["table1"]
rows, values = [], []
figure, axes = figures.panels(1, 3, sharey=True)
for ax, printed, (Q, chosen) in zip(axes, paper["settings"], runs, strict=True):
    setting, picks = (
        f"p = {printed['p']}, d = {printed['d']}",
        100 * (chosen[:, None] == np.arange(5)),
    )
    percent = printed.get("percent_corrected_by_us", printed["percent"])
    summaries = {
        "Mean of Q": (metrics.mean_and_error(Q), printed["mean"]),
        "S.d. of Q": (
            metrics.jackknife(metrics.leave_out(lambda q: q.std(axis=0, ddof=1), Q)),
            printed["sd"],
        ),
        "Chosen, %": (metrics.mean_and_error(picks), percent),
    }
    for name, ((ours, error), theirs) in summaries.items():
        rows += [
            [setting, name, "ours", *ours],
            [setting, name, "printed", *(printed["percent"] if theirs is percent else theirs)],
        ]
        for k in range(5):
            rounding = (
                0.05 if theirs is percent or (name == "S.d. of Q" and theirs[k] > 1) else 0.005
            )
            their_error = error[k] * np.sqrt(count / paper["replicates"])
            values.append(
                claims.agrees(
                    f"{name}, k = {k}, {setting}",
                    theirs[k],
                    ours[k],
                    error[k],
                    among=45,
                    their_stderr=their_error,
                    rounding=rounding,
                )
            )
    first = picks[: paper["replicates"]]
    figures.means(ax, np.arange(5) - 0.1, first.T, "Ours", linestyle="")
    binomial = np.sqrt(np.multiply(percent, np.subtract(100, percent)) / paper["replicates"])
    figures.curve(
        ax, np.arange(5) + 0.1, percent, binomial, "Printed (one entry corrected)", linestyle=""
    )
    ax.set(title=setting, xticks=range(5))
hits = [np.mean(chosen == 2) for _, chosen in runs]

chapter.table(
    "fk-table1", pd.DataFrame(rows, columns=["Setting", "Quantity", "Source", *(f"k = {k}" for k in range(5))]),
    f"""The mean and standard deviation of $Q_k$, and how often each $k$ is chosen. The true size is 2 and n = {n}. Ours are from
    {count:,} replicates and the paper's from {paper["replicates"]:,}; standard errors are listed under [](#fk7).""",
    "Fan and Ke, Table 1",
)  # fmt: skip
figures.finish(figure, "Chosen model size (the truth is 2)", "Replicates, %")
chapter.figure(
    "fk-choice", figure,
    f"""The law of the chosen model size, ours beside the paper's. Ours uses {len(first):,} replicates.
    Bars are two standard errors. The printed 0.04% for size 1 in the middle panel is drawn as 4.2%.""",
    "Three panels in which our percentages and the printed ones overlap, with a peak at size two.",
)  # fmt: skip
chapter.claim(
    "FK7", "Table 1: the mean and standard deviation of Q, and the law of the chosen size, in three settings.",
    f"{claims.AGREEMENT} We read the printed 0.04% as 4.2%, which makes its row sum to 100.", values,
    data="simulated, with columns of norm 1 (inferred from this table)",
)  # fmt: skip

# %% [markdown]
r"""
Two things had to be settled first. The paper describes standard normal predictors. Taken literally, that makes
each signal $\sqrt{n}$ times as strong, and the mean of $Q_0$ at $p = 10$ is then
{{literal["Q"][:, 0, 0].mean():,.0f}} where the paper prints {{paper["settings"][0]["mean"][0]}}. With columns of norm 1 it is
{{runs[0][0][:, 0].mean():.2f}}. And in our copy one row of percentages sums to
{{sum(paper["settings"][1]["percent"]):.2f}}. The remainder points to 4.2% in place of 0.04%, and we find
{{np.mean(runs[1][1] == 1):.1%}}.

The table also shows that a longer window need not be better. With $d = 20$ the large statistic of a signal is diluted
by the other terms, and the rule stops one step short in {{np.mean(runs[2][1] == 1):.0%}} of the replicates.

## How much can a longer window help?

The hard comparison is between $k_0$ and $k_0 + 1$. In the limit $T_{k_0+j} = E_j / j$ for independent standard exponentials
$E_j$. So $E\,Q_{k_0+1} = 1 - d^{-1}\sum_{j=1}^d (j+1)^{-1}$, and the difference telescopes:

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
    T = rng.exponential(1 / np.arange(1, max(windows) + 2))
    return {"Q": [np.correlate(T[: d + 1], np.arange(1, d + 1) / d) for d in windows]}


WINDOWS = [2, 6, 20, 60, 200]
ideal = simulate(from_the_limit, count, seed, "Limit of Q", windows=WINDOWS)["Q"]


# %% Compare with the formulas
def formulas(d):
    j = np.arange(1.0, d + 1)
    return 1 - np.mean(1 / (j + 1)), np.sum(1 / (j + 1)) / np.sqrt(
        np.sum(j**-2) + (d / (d + 1)) ** 2
    )


def leading_term(d):
    return np.log(d) / np.sqrt(1 + np.pi**2 / 6)


def separation(Q):
    return metrics.jackknife(
        metrics.leave_out(lambda gap: gap.mean() / gap.std(), Q[:, 0] - Q[:, 1])
    )


values = []
for i, d in enumerate(WINDOWS):
    values.append(
        claims.agrees(
            f"Mean of Q at k0 + 1, d = {d}",
            formulas(d)[0],
            *metrics.mean_and_error(ideal[:, i, 1]),
            among=10,
        )
    )
    values.append(
        claims.agrees(
            f"Signal-to-noise ratio, d = {d}", formulas(d)[1], *separation(ideal[:, i]), among=10
        )
    )
ratios = [formulas(10**k)[1] / leading_term(10**k) for k in range(2, 7)]
values.append(
    claims.judged(
        "Exact ratio over its leading term, d = 1,000,000",
        ratios[-1],
        None,
        (np.diff(np.abs(np.log(ratios))) < 0).all(),
    )
)
values.append(
    claims.average("Mean of Q at k0 + 1 on real paths, p = 1000, d = 6", runs[1][0][:, 3])
)

figure, ax = figures.panels(height=2.6)
grid = np.unique(np.geomspace(2, 200, 40).astype(int))
figures.curve(ax, grid, [formulas(d)[1] for d in grid], label="Exact formula", marker="")
figures.curve(ax, grid, leading_term(grid), label="Leading term", marker="", linestyle="--")
figures.curve(
    ax,
    WINDOWS,
    *np.transpose([separation(Q) for Q in ideal.swapaxes(0, 1)]),
    "Draws from the limit",
    linestyle="",
)
figures.curve(
    ax,
    [6, 20],
    *np.transpose([separation(Q[:, 2:]) for Q, _ in runs[1:]]),
    "Paths, p = 1000",
    linestyle="",
)
ax.set(xscale="log", xlabel="Window d", ylabel="Mean over s.d. of $Q_{k_0} - Q_{k_0+1}$")
figures.finish(figure)
chapter.figure(
    "fk-window", figure,
    f"""How well $Q$ separates the true size from the next one, as the window grows. Points are from {count:,} replicates, with bars of
    two standard errors.""",
    "The ratio rises slowly with the logarithm of the window; simulated points lie on the exact curve.",
)  # fmt: skip
chapter.claim(
    "FK8", "Under the limit law, the mean of Q at k0 + 1 and the signal-to-noise ratio follow the printed formulas, and that ratio grows like log d.",
    "Each formula agrees with draws from the limit, simultaneously at the 1% level. The exact ratio draws nearer to its leading term with each tenfold rise in d from 100.",
    values,
)  # fmt: skip

# %% [markdown]
r"""
The algebra is right, and its message is sobering. At $d = 6$ the true size and its neighbour are about
{{formulas(6)[1]:.1f}} standard deviations apart, and a window of 200 would give only {{formulas(200)[1]:.1f}}.
However strong the signals, the rule therefore overshoots at a rate that does not vanish.
"""
