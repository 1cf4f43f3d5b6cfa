# %% [markdown]
r"""
# Power

**What does the covariance test pay for its simple null law?** Much, when two signals are about equally strong.
With two coefficients of 4 on an orthogonal design, and both tests set to size 5% over {{count:,}} replicates, the first covariance statistic detects a signal
{{at_four["Covariance, simulated"]:.0%}} of the time, and the largest drop in the residual sum of squares (RSS)
{{at_four["RSS drop"]:.0%}} of the time. {cite:t}`fan2014` are right about the loss and about its cause.

## A gap is a noisy thing to test

On an orthonormal design, $T_1 = V_1 (V_1 - V_2)$, where $V_1$ and $V_2$ are the two largest of the $|X_j^\top y|$. The
largest drop in RSS is $V_1^2$. The factor $V_1 - V_2$ is what frees the null law from $p$. But it is small whenever
the runner-up is close, and a second signal is the closest runner-up of all.

Take $\beta_1 = \beta_2 = \theta$, far above the noise level $\sqrt{2 \log p}$. Then $V_1$ and $V_2$ are
$\theta + \epsilon_1$ and $\theta + \epsilon_2$ in some order, with standard normal $\epsilon_i$, and

$$
T_1/\theta \to |\epsilon_1 - \epsilon_2| \sim \sqrt2\,|N(0, 1)|, \qquad V_1/\theta \to 1 .
$$

Both tests have power tending to 1, at very different speeds. The RSS test misses with a probability that falls like a
normal tail. The covariance test, with critical value $c$, misses when
$|\epsilon_1 - \epsilon_2| < c/\theta$, and that has probability about $c / (\theta\sqrt\pi)$.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
replicates = 4000
n = 100
p = 10

# %% Set-up
import numpy as np
from scipy import stats

import lassobook as lb
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import designs, metrics, simulate

chapter = Chapter("fk-power", globals())
count = chapter.size(replicates, quick=60)
shown = min(count, 1000)


# %% The experiment: one design and one noise vector, at each signal size
def statistics(rng, kind, signals, thetas):
    X = designs.unit_norm(designs.gaussian(rng, n, p, kind))
    noise, signal, design = rng.standard_normal(n), X[:, :signals].sum(axis=1), lb.Design(X)
    rows = []
    for theta in thetas:
        test = lb.covariance_test(
            design, theta * signal + noise, 1, fit_intercept=False, max_steps=2
        )
        T1, T2 = test.statistics
        rows.append([T1, max(T1, T2), n * test.path.alphas[0] ** 2])  # the last is V1 squared
    return {"statistics": rows}


LARGE = np.array([0, 4, 16, 64, 256, 1024])
THETAS = np.array([0, 1, 2, 3, 4, 5, 6])
KINDS = {"orthogonal": "Orthogonal", "independent": "Independent normal"}
large = simulate(
    statistics, count, seed, "Large signals", kind="orthogonal", signals=2, thetas=LARGE
)["statistics"]
runs = {
    (signals, kind): simulate(
        statistics, count, seed, f"Power, {kind}", kind=kind, signals=signals, thetas=THETAS
    )["statistics"]
    for signals in (2, 1)
    for kind in KINDS
}

# %% Draw the limits, and judge
TESTS = ["Covariance, Exp(1)", "Covariance, simulated", "Larger of T1 and T2", "RSS drop"]
EXPONENTIAL = -np.log(0.05)


def power(sample):
    """(signal sizes, tests). Simulated critical values are the 95% points at theta = 0."""
    critical = np.r_[EXPONENTIAL, np.quantile(sample[:, 0], 0.95, axis=0)]
    return (sample[..., [0, 0, 1, 2]] > critical).mean(axis=0)


half_normal = stats.halfnorm(scale=np.sqrt(2))
figure, (left, right) = figures.panels(1, 2, height=2.6)
quantiles = half_normal.ppf((np.arange(shown) + 0.5) / shown)
for i in (1, -1):
    figures.scatter(left, quantiles, np.sort(large[:shown, i, 0]) / LARGE[i], f"θ = {LARGE[i]}")
left.axline((0, 0), slope=1, color="0.4", linewidth=0.8)
left.set(xlabel="Quantile of |N(0, 2)|", ylabel="Quantile of $T_1/θ$")
left.legend()
figures.means(
    right, LARGE[1:-1], (large[:shown, 1:-1, 0] <= EXPONENTIAL).T, "Simulated", linestyle=""
)
figures.curve(
    right, LARGE[1:-1], EXPONENTIAL / LARGE[1:-1] / np.sqrt(np.pi), label="c / (θ√π)", marker=""
)
right.set(xscale="log", yscale="log", xlabel="Signal size θ", ylabel="Share of misses by $T_1$")
right.legend()
chapter.figure(
    "fk-two-signals", figure,
    f"""The first covariance statistic with two equal signals θ. Left: its law against the limit. Right: how often it misses at the 5% level,
    with bars of two standard errors. Orthogonal design, n = {n}, p = {p}, {shown:,} replicates.""",
    "A Q-Q plot on the diagonal for large signals, and a miss rate that falls as one over the signal size.",
)  # fmt: skip

ratio, ratio_error = metrics.mean_and_error(np.sqrt(large[:, -1, 2]) / LARGE[-1])
limit, limit_error = metrics.jackknife(metrics.leave_out(power, large))
chapter.claim(
    "FK9",
    "With two equal, large signals θ, T1/θ tends to the absolute value of a normal with variance 2, V1/θ tends to 1, and both tests' power tends to 1.",
    f"Judged at θ = {LARGE[-1]}. {claims.CLOSE_IN_LAW} A limit of 1 is reached if we are within 0.01 of it.",
    [
        claims.distance("KS distance of T1/θ from its limit", large[:, -1, 0] / LARGE[-1], half_normal.cdf, close=True),
        claims.judged("Mean of V1/θ", ratio, ratio_error, abs(ratio - 1) <= 0.01, 1),
        *(claims.judged(f"Power: {TESTS[t]}", limit[-1, t], limit_error[-1, t], limit[-1, t] >= 0.99, 1) for t in (0, 3)),
    ],
)  # fmt: skip

# %% [markdown]
r"""
## Four tests of the global null

At practical sizes we compare, as the paper does, $T_1$ with its exponential critical value; $T_1$ with a
simulated one; the larger of $T_1$ and $T_2$; and the RSS drop. The last three have size 5% by construction. The paper's text
speaks of an orthogonal design and its caption of independent normal predictors, so we run both. We add the case of one
signal, which it quotes from {cite:t}`lockhart2014`.
"""

# %% Draw the power curves, and judge
figure, axes = figures.panels(2, 2, sharex=True, sharey=True)
for ax, ((signals, kind), sample) in zip(axes.flat, runs.items(), strict=True):
    estimate, error = metrics.jackknife(metrics.leave_out(power, sample[:shown]))
    for t, name in enumerate(TESTS):
        figures.curve(ax, THETAS, estimate[:, t], error[:, t], name)
    figures.guide(ax, 0.05)
    ax.set_title(f"{KINDS[kind]}, {'two equal signals' if signals == 2 else 'one signal'}")
figures.finish(figure, "Signal size θ", "Power at the 5% level")
chapter.figure(
    "fk-fig4", figure,
    f"""The power of four tests of the global null. Columns have norm 1, n = {n}, p = {p}, and there are {shown:,} replicates. Bars are two
    standard errors, and include the error of simulated critical values. The top row is the paper's setting.""",
    "Power curves. With two signals the RSS drop and the larger statistic rise well above the first covariance statistic; with one signal the curves are close.",
    "Fan and Ke, Fig. 4",
)  # fmt: skip

stacks = {setting: metrics.leave_out(power, sample) for setting, sample in runs.items()}
at_four = dict(zip(TESTS, stacks[2, "orthogonal"][0, 4], strict=True))
values, gaps, resolution = [], [], 2.576 * np.sqrt(2 * 0.25 / 1000)
for kind in KINDS:
    two, one = stacks[2, kind], stacks[1, kind]
    for t in (3, 2):
        gain = (two[:, 1:, t] - two[:, 1:, 1]).mean(axis=1)
        values.append(
            claims.signed(
                f"Two signals, {kind}: {TESTS[t]} minus T1, mean power", *metrics.jackknife(gain)
            )
        )
    gap, error = metrics.jackknife(one[:, :, 3] - one[:, :, 1])
    i = np.argmax(abs(gap))
    gaps.append(
        claims.judged(
            f"One signal, {kind}: largest gap, RSS drop minus T1",
            gap[i],
            error[i],
            abs(gap[i]) <= resolution,
        )
    )
chapter.claim(
    "FK10", "With two equal signals, the RSS drop and the larger of T1 and T2 are each more powerful than T1. With one signal, T1 and the RSS drop are alike.",
    f"All tests have simulated critical values, and power is averaged over θ = 1 to 6. {claims.ORDERING} Curves are alike if they stay within {resolution:.3f}, the 1% point of a difference between two powers from 1000 replicates.",
    values + gaps,
)  # fmt: skip

# %% [markdown]
r"""
Looking one step further recovers most of the loss: at $\theta = 4$ the larger of $T_1$ and $T_2$ has power
{{at_four["Larger of T1 and T2"]:.2f}}. When the two signals enter together, the long gap comes *after* the second, and
$T_2$ sees it. With one signal the RSS drop is still ahead, but by at most {{max(gap.estimate for gap in gaps):.2f}}.

The lesson for reading a table of covariance tests is that a large p-value at one step is weak evidence. Stopping at
the first insignificant step is risky. [Fan and Ke's selector](fk-model-size.ipynb) looks several steps ahead and largely avoids the trap; ForwardStop [does not](#x-model-size).
"""
