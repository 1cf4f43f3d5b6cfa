# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
r"""
# Power

**What does the covariance test pay for its simple null law?**

## A gap is a noisy thing to test

On an orthonormal design, $T_1 = V_1 (V_1 - V_2)$, where $V_1$ and $V_2$ are the two largest of the
$|X_j^\top y|$. The largest drop in the residual sum of squares (RSS) is $V_1^2$. The factor
$V_1 - V_2$ is what frees the null law from $p$. But it is small whenever the runner-up is close,
and a second signal is the closest runner-up of all.

Take $\beta_1 = \beta_2 = \theta$, far above the noise level $\sqrt{2 \log p}$. Then $V_1$ and $V_2$
are $\theta + \epsilon_1$ and $\theta + \epsilon_2$ in some order, with standard normal
$\epsilon_i$, and

$$
T_1/\theta \to |\epsilon_1 - \epsilon_2| \sim \sqrt2\,|N(0, 1)|, \qquad V_1/\theta \to 1 .
$$

Both tests have power tending to 1, at very different speeds. The RSS test misses with a probability
that falls like a normal tail. The covariance test, with critical value $c$, misses when
$|\epsilon_1 - \epsilon_2| < c/\theta$, and that has probability about $c / (\theta\sqrt\pi)$.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
replicates = 10000
n = 100
p = 10

# %% Set-up
import numpy as np
import pandas as pd
import xarray as xr
from scipy import stats

from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import covariance_statistics, designs, metrics, simulate_table, tables

chapter = Chapter("fk-power", globals())
chapter.require("replicates", replicates >= 10, "at least 10")
chapter.require("p", 3 <= p <= n, f"from 3 to n = {n}, for an orthogonal design")


# %% The experiment
def replicate(rng, kind, signals, thetas):
    """Draw one design and one noise vector, and test them at each signal size."""
    X = designs.unit_norm(designs.gaussian(rng, n, p, kind))
    noise = rng.standard_normal(n)
    signal = X[:, :signals].sum(axis=1)
    Y = np.outer(thetas, signal) + noise  # a response for each theta
    T1, T2 = covariance_statistics(X, Y, 2).T
    rss_drop = np.max((Y @ X) ** 2, axis=1)  # V1 squared
    return {"theta": thetas, "T1": T1, "larger": np.maximum(T1, T2), "rss_drop": rss_drop}


exponential_cutoff = -np.log(0.05)
count = chapter.size(replicates, quick=60)
shown = min(count, 1000)  # as many replicates as the paper had
huge = 1024
large_signals = simulate_table(
    replicate,
    min(count, 4000),
    seed,
    "Large signals",
    kind="orthogonal",
    signals=2,
    thetas=[0, 4, 16, 64, 256, huge],
)

# %% Draw the limits
half_normal = stats.halfnorm(scale=np.sqrt(2))
drawn = large_signals.query("replicate < @shown")

limit_quantiles = half_normal.ppf((np.arange(shown) + 0.5) / shown)
quantiles = pd.concat(
    pd.DataFrame(
        {"theta": theta, "limit quantile": limit_quantiles, "T1 / theta": np.sort(T1) / theta}
    )
    for theta, T1 in drawn.query("theta in [4, @huge]").groupby("theta")["T1"]
)
moderate = drawn.query("0 < theta < @huge")
misses = tables.summarise(
    moderate.assign(misses=moderate["T1"] <= exponential_cutoff), "misses", by=["theta"]
)
misses["predicted misses"] = exponential_cutoff / misses["theta"] / np.sqrt(np.pi)

figure, (left, right) = figures.panels(1, 2, height=2.6)
for theta, rows in quantiles.groupby("theta"):
    figures.points(left, rows, "limit quantile", "T1 / theta", label=f"θ = {theta}")
left.axline((0, 0), slope=1, color="0.4", linewidth=0.8)
left.set(xlabel="Quantile of |N(0, 2)|", ylabel="Quantile of $T_1/θ$")
left.legend()
figures.lines(right, misses, "theta", "misses", label="Simulated", linestyle="")
figures.lines(right, misses, "theta", "predicted misses", label="c / (θ√π)", marker="")
right.set(xscale="log", yscale="log", xlabel="Signal size θ", ylabel="Share of misses by $T_1$")
right.legend()
chapter.figure(
    "fk-two-signals",
    figure,
    caption=f"""The first covariance statistic with two equal signals θ. Left: its law against the
    limit. Right: how often it misses at the 5% level, with bars of two standard errors. Orthogonal
    design, n = {n}, p = {p}, {shown:,} replicates.""",
    alt="""A Q-Q plot on the diagonal for large signals, and a miss rate that falls as one over the
    signal size.""",
    data=figures.by_panel({"law": quantiles, "misses": misses}),
    holds=[
        metrics.ks_distance(drawn.query("theta == @huge")["T1"] / huge, half_normal.cdf)
        < claims.KS_LIMIT,
        (misses["misses"] / misses["predicted misses"]).between(0.5, 2),
    ],
)


# %% Four tests, and their power
def power(statistics):
    """The share of replicates in which each test rejects at the 5% level, by signal size."""
    null = statistics.sel(theta=0, drop=True)
    simulated_cutoff = null.quantile(0.95, "replicate").drop_vars("quantile")
    cutoff = simulated_cutoff.where(statistics["test"] != "Covariance, Exp(1)", exponential_cutoff)
    return (statistics > cutoff).mean("replicate")


def power_stack(run):
    """The powers, with resamples for their standard errors."""
    columns = run.set_index(["replicate", "theta"]).to_xarray()
    tests = {
        "Covariance, Exp(1)": columns["T1"],
        "Covariance, simulated": columns["T1"],
        "Larger of T1 and T2": columns["larger"],
        "RSS drop": columns["rss_drop"],
    }
    statistics = xr.Dataset(tests).to_dataarray("test")
    return tables.leave_replicates_out(power, statistics, smooth=False)  # cutoffs are quantiles


# %% Judge the limits
at_huge = large_signals.query("theta == @huge")
T1_over_theta = at_huge["T1"].to_numpy() / huge
V1_over_theta = claims.average("Mean of V1/θ", np.sqrt(at_huge["rss_drop"]) / huge)
law = claims.distance("KS distance of T1/θ from its limit", T1_over_theta, half_normal.cdf, True)
limiting_power = power_stack(large_signals).sel(theta=huge)
reached = [
    claims.estimated(f"Power: {test}", limiting_power.sel(test=test)).within(low=0.99)
    for test in ("Covariance, Exp(1)", "RSS drop")
]

chapter.claim(
    "FK9",
    statement="""With two equal, large signals θ, T1/θ tends to the absolute value of a normal with
    variance 2, V1/θ tends to 1, and both tests' power tends to 1.""",
    rule=f"""Judged at θ = {huge}. {claims.CLOSE_IN_LAW} By our own judgement, a limit of 1 is
    reached if we are within 0.01 of it, with three standard errors to spare.""",
    parts=[
        claims.Part("With two equal signals θ, T1/θ tends to |N(0, 2)|.", [law]),
        claims.Part(
            "With two equal signals θ, V1/θ tends to 1.", [V1_over_theta.within(0.99, 1.01)]
        ),
        claims.Part("As those signals grow, T1 and the RSS drop both reach power 1.", reached),
    ],
)

# %% [markdown]
r"""
## Four tests of the global null

At practical sizes we compare, as the paper does, $T_1$ with its exponential critical value; $T_1$
with a simulated one; the larger of $T_1$ and $T_2$; and the RSS drop. The last three have size 5%
by construction. The paper's text speaks of an orthogonal design and its caption of independent
normal predictors, so we run both. We add the case of one signal, which it quotes from
Lockhart et al. (2014).
"""

# %% The experiment at practical sizes
KINDS = {"orthogonal": "Orthogonal", "independent": "Independent normal"}
runs = {}
for signals in (2, 1):
    for kind in KINDS:
        runs[signals, kind] = simulate_table(
            replicate, count, seed, f"Power, {kind}", kind=kind, signals=signals, thetas=range(7)
        )

# %% Compare each test with the first statistic tags=["hide-input"]
powers = {setting: power_stack(run) for setting, run in runs.items()}
over_T1 = {
    setting: stack - stack.sel(test="Covariance, simulated") for setting, stack in powers.items()
}

gains = {"RSS drop": [], "Larger of T1 and T2": []}
gaps = []
for kind in KINDS:
    for test, values in gains.items():
        mean_gain = over_T1[2, kind].sel(test=test, theta=slice(1, 6)).mean("theta")
        gain = claims.estimated(f"Two signals, {kind}: {test} minus T1, mean power", mean_gain)
        values.append(gain.positive())

    name = f"One signal, {kind}: largest gap, RSS drop minus T1"
    by_theta = over_T1[1, kind].sel(test="RSS drop")
    candidates = [claims.estimated(name, by_theta.sel(theta=theta)) for theta in by_theta["theta"]]
    gaps.append(max(candidates, key=lambda value: abs(value.estimate)))

both_gain = [gain.holds for values in gains.values() for gain in values]
widest_gap = max(abs(gap.estimate) for gap in gaps)

# %% Draw the power curves
curves = {setting: tables.summarise_stack(stack, "power") for setting, stack in powers.items()}
figure, axes = figures.panels(2, 2, sharex=True, sharey=True)
for ax, (signals, kind) in zip(axes.flat, curves, strict=True):
    figures.lines(ax, curves[signals, kind], "theta", "power", by="test")
    figures.guide(ax, 0.05)
    ax.set_title(f"{KINDS[kind]}, {'two equal signals' if signals == 2 else 'one signal'}")
figures.finish(figure, "Signal size θ", "Power at the 5% level")
chapter.figure(
    "fk-fig4",
    figure,
    caption=f"""The power of four tests of the global null. Columns have norm 1, n = {n}, p = {p},
    and there are {count:,} replicates. Bars are two bootstrap standard errors, and include the
    error of simulated critical values. The paper has the top row only.""",
    alt="""Power curves. With two signals the RSS drop and the larger statistic rise well above the
    first covariance statistic; with one signal the RSS drop is at most about a tenth above it.""",
    original="Fan and Ke, Fig. 4",
    data=tables.joined(curves, ["signals", "design"]),
    holds=[*both_gain, widest_gap < 0.11],
)

# %% Judge the powers
resolution = 2.576 * np.sqrt(2 * 0.25 / 1000)
chapter.claim(
    "FK10",
    statement="""With two equal signals, the RSS drop and the larger of T1 and T2 are each more
    powerful than T1. With one signal, T1 and the RSS drop are alike.""",
    rule=f"""All tests have simulated critical values, and power is averaged over θ = 1 to 6.
    {claims.ORDERING} Curves are alike if they stay within {resolution:.3f}, the 1% point of a
    difference between two powers from 1000 replicates; within three standard errors of that, the
    outcome is unclear.""",
    parts=[
        claims.Part(
            "With two equal signals, the RSS drop has more power than T1.", gains["RSS drop"]
        ),
        claims.Part(
            "With two equal signals, the larger of T1 and T2 has more power than T1.",
            gains["Larger of T1 and T2"],
        ),
        claims.Part(
            "With one signal, T1 and the RSS drop are alike (quoted from Lockhart et al.).",
            [gap.within(-resolution, resolution) for gap in gaps],
        ),
    ],
)

# %% Judge the second step
moderate_pair = large_signals.query("theta == 4")
second_only = moderate_pair["T1"].le(exponential_cutoff) & moderate_pair["larger"].gt(
    exponential_cutoff
)
chapter.claim(
    "FK21",
    statement="""With two equal signals, the first step is quite often not significant when the
    second is.""",
    rule="""By our own judgement, quite often is over a tenth of the time, with both steps referred
    to Exp(1) at the 5% level.""",
    values=[claims.average("Share at θ = 4, orthogonal", second_only).within(low=0.1)],
)

# %% What the curves show
at_four = curves[2, "orthogonal"].query("theta == 4").set_index("test")["power"]
loss = gains["RSS drop"][0].estimate
recovered = gains["Larger of T1 and T2"][0].estimate
chapter.say(
    chapter.conclusion(
        "Looking one step further recovers most of the loss.", holds=recovered > loss / 2
    ),
    r"At $\theta = 4$ the larger of $T_1$ and $T_2$ has power",
    f"{at_four['Larger of T1 and T2']:.2f}.",
    "When the two signals enter together, the long gap comes *after* the second, and $T_2$",
    "sees it.",
    f"With one signal, the powers of the RSS drop and of $T_1$ differ by at most {widest_gap:.2f}.",
    chapter.conclusion(
        "The RSS drop is still ahead.", holds=[gap.positive().holds for gap in gaps]
    ),
)

# %% [markdown]
"""
The lesson for reading a table of covariance tests is that a large p-value at one step is weak
evidence. Stopping at the first insignificant step is risky.
[Fan and Ke's selector](fk-model-size.py) looks several steps ahead, and
[Part III](fk-open.py#x-model-size) compares it with other rules.
"""

# %% The answer
chapter.answer(
    chapter.conclusion("Much, when two signals are about equally strong.", holds=loss > 0.2),
    "With two coefficients of 4 on an orthogonal design, and both tests set to size 5% over",
    f"{count:,} replicates, the first covariance statistic detects a signal",
    f"{at_four['Covariance, simulated']:.0%} of the time, and the largest drop in the residual sum",
    f"of squares {at_four['RSS drop']:.0%} of the time.",
    chapter.conclusion(
        "Fan and Ke (2014) are right about the loss and about its cause: with one signal, most of",
        "it goes.",
        holds=[*both_gain, widest_gap < loss / 2],
    ),
)
chapter.references()
