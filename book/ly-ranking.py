# %% [markdown]
r"""
# Ranking

**Which method best picks out the most important features?** Not the de-biased lasso. Of the 20 largest coefficients on the fMRI design at SNR 0.5, the bootstrapped lasso puts
{{top20[LASSO]:.1f}} in its own top 20, LassoOLS {{top20[OLS]:.1f}}, and the de-biased lasso {{top20[DEBIASED]:.1f}}. This is the headline of
{cite:t}`liu2017`. It holds at our automatic nodewise penalty; [](#x7) shows that a larger one removes it, at some cost in coverage. Their finer advice, to prefer LassoOLS to the lasso above SNR 2, finds no support on our designs, where LassoOLS ranks better at *low* SNR.

## Ranking by a bootstrap

A laboratory that can follow up $k$ features needs the right $k$, and cares little for the exact coverage of an interval. Bootstrap p-values are too coarse to rank by,
so Liu and Yu use a *generalized t-statistic*,

$$
\frac{|\hat\beta_j|}{\text{length of the 99\% interval for } \beta_j} ,
$$

which for a normal estimate is proportional to the usual one. They rank last a zero estimate whose interval has zero length. We rank *every* interval of zero length last; otherwise a tiny estimate
that no resample selects would rank first.

The score is ReDiscovery($k$): the mean number of the $k$ largest $|\beta_j^*|$ among the first $k$ ranked. It is at most $k$. We average over ties, and never break
them by column order, because the fMRI columns are sorted by their correlation with the response.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
replicates = 100
resamples = 500
recordings = None

# %% Set-up
import numpy as np

import lassobook as lb
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import count_fits, liu_yu

chapter = Chapter("ly-ranking", globals())

# %% The experiment, which three chapters share; its code is liu_yu.replicate
scenarios = {name: liu_yu.scenario(name, recordings) for name in liu_yu.DESIGNS}
count, B = chapter.size(replicates, quick=3), chapter.size(resamples, quick=20)
study = liu_yu.study(scenarios, count, B, seed)

# %% Draw the ReDiscovery curves, and judge
LASSO, OLS, DEBIASED = range(3)
RANKINGS = ["90%", "95%", "99%", "t-statistic", "Estimate alone"]
SHOWN = [(name, snr, "skewed") for name in scenarios for snr in (0.5, 2)]
DATA, K = liu_yu.provenance(recordings), np.arange(1, 21)


def score(setting, ranking="99%"):
    """(replicates, methods): ReDiscovery(k), averaged over k = 1, ..., 20."""
    return study[setting]["rediscovery"][:, :, RANKINGS.index(ranking)].mean(axis=2)


def mse(setting):
    return ((study[setting]["coef"] - scenarios[setting[0]].beta) ** 2).sum(axis=2)


for id, design, original in (("ly-fig4", "fMRI", "4"), ("ly-figs2", "Housing", "S2")):
    figure, axes = figures.panels(2, 2, height=2.1, sharex=True, sharey=True)
    for ax, snr in zip(axes.flat, liu_yu.SNRS, strict=True):
        for m, method in enumerate(liu_yu.METHODS):
            figures.means(
                ax,
                K,
                study[design, snr, "skewed"]["rediscovery"][:, m, 2].T,
                method,
                markersize=2.5,
            )
        ax.set(title=f"SNR {snr}", xticks=[1, 5, 10, 15, 20])
    figures.finish(figure, "k", "ReDiscovery(k); a perfect ranking gives k")
    chapter.figure(
        id, figure,
        f"""How many of the k largest coefficients each method ranks in its top k, on the {design} stand-in. Ranks are by the generalized t-statistic from {B} resamples.
        There are {count} replicates with skewed errors, and bars are two standard errors.""",
        "Four panels of three rising curves, one panel for each signal-to-noise ratio.",
        f"Liu and Yu, Fig. {original}",
    )  # fmt: skip
top20 = study["fMRI", 0.5, "skewed"]["rediscovery"][:, :, 2, -1].mean(axis=0)

lead = {setting: score(setting)[:, :2] - score(setting)[:, 2:] for setting in study}
values = [
    claims.positive(f"{liu_yu.METHODS[m]} minus De-biased, {s[0]}, SNR {s[1]}", lead[s][:, m])
    for s in SHOWN
    for m in (OLS, LASSO)
]
for design in scenarios:
    low, high = (claims.average("", lead[design, snr, "skewed"][:, OLS]) for snr in (0.5, 2))
    values.append(claims.exceeds(f"LassoOLS's lead, {design}: SNR 0.5 minus SNR 2", low, high))
chapter.claim(
    "LY8", "Bootstrapping LassoOLS, or the lasso, can rank the features better than the de-biased lasso does, and LassoOLS's lead is largest at low SNR.",
    f"The score is ReDiscovery(k), averaged over k = 1 to 20. {claims.ORDERING}", values, DATA,
)  # fmt: skip

# %% [markdown]
r"""
The de-biased lasso asks of each feature what it adds to all the others. When a feature has close neighbours, the data say little about that, and the ranking is mostly noise. The sparse
methods let one member of a correlated group stand for it. That is wrong as inference, but it puts a real signal near the top more often. The gap narrows as the SNR grows.

Our designs share a feature that favours the sparse methods, and so do the paper's: the truth is itself a lasso fit, so it is a vector of the kind that the lasso can find.

## Which interval?

The paper tries 90%, 95% and 99% intervals in the denominator, and finds the last the best and about as good as the t-statistic. For the lasso and LassoOLS we
take the t-statistic to be the estimate over its bootstrap standard deviation. We add a baseline that uses no bootstrap at all: the size of the estimate.
"""

# %% Compare the denominators, and judge
figure, axes = figures.panels(2, 2, height=2.0, sharex=True)
for ax, setting in zip(axes.flat, SHOWN, strict=True):
    for m, method in enumerate(liu_yu.METHODS):
        figures.means(
            ax,
            [r.replace(" ", "\n") for r in RANKINGS],
            [score(setting, r)[:, m] for r in RANKINGS],
            method,
        )
    ax.set_title(f"{setting[0]}, SNR {setting[1]}")
figures.finish(
    figure,
    "Ranking: generalized t at three levels, and two alternatives",
    "Mean ReDiscovery over k = 1 to 20",
)
chapter.figure(
    "ly-levels", figure,
    f"The quality of five rankings made from the same fits. There are {count} replicates with skewed errors, and bars are two standard errors.",
    "For the lasso and LassoOLS the score rises from the 90% to the 99% interval; for the de-biased lasso it is flat. The estimate alone scores highest.",
)  # fmt: skip
pooled = {
    ranking: np.mean([score(setting, ranking) for setting in SHOWN], axis=0) for ranking in RANKINGS
}
values = []
for m, method in enumerate(liu_yu.METHODS):
    for other in ("90%", "95%"):
        gain = pooled["99%"][:, m] - pooled[other][:, m]
        values.append(
            (claims.average if m == DEBIASED else claims.positive)(
                f"{method}: 99% minus {other}", gain
            )
        )
    values.append(
        claims.within(
            f"{method}: 99% minus t-statistic",
            pooled["99%"][:, m] - pooled["t-statistic"][:, m],
            -0.25,
            0.25,
        )
    )
    values.append(
        claims.average(
            f"{method}: 99% minus estimate alone",
            pooled["99%"][:, m] - pooled["Estimate alone"][:, m],
        )
    )
chapter.claim(
    "LY9", "Of 90%, 95% and 99% intervals, 99% makes the best generalized t-statistic, and it is comparable to the t-statistic.",
    f"The score is pooled over the paper's four settings. {claims.ORDERING} The level is not judged for the de-biased lasso, whose nearly normal estimates make all levels equivalent. Comparable means within a quarter of a feature, which a plot of counts up to 20 would not show.",
    values, DATA,
)  # fmt: skip

# %% [markdown]
r"""
Pooled over the four settings, the 99% interval is the best of the three for both sparse methods, as the paper says; for LassoOLS on the housing design, 90% is slightly better. A feature that is selected in few resamples has a very short 90% interval, which inflates its ratio; the wider
level is harder to fool. For the lasso it even beats the t-statistic, by {{np.mean(pooled["99%"] - pooled["t-statistic"], axis=0)[LASSO]:.1f}} features, which is why "comparable" fails there.

The baseline is the surprise. Averaged over the four settings, **the size of the estimate alone ranks better than the generalized t**: by {{np.mean(pooled["Estimate alone"] - pooled["99%"], axis=0)[LASSO]:.1f}} features for the lasso and
{{np.mean(pooled["Estimate alone"] - pooled["99%"], axis=0)[OLS]:.1f}} for LassoOLS. Only for the lasso is that so in every setting. ReDiscovery rewards finding the *largest* standardised coefficients, and dividing by a noisy measure of uncertainty does not help with that.

## The lasso or LassoOLS?

The paper closes by suggesting LassoOLS above SNR 2 and the lasso otherwise. It names no metric, so we use both of its own.
"""

# %% Compare the two across the grid, and judge
figure, (left, right) = figures.panels(1, 2, sharex=True)
values = []
for design in scenarios:
    settings = [(design, snr, "skewed") for snr in liu_yu.SNRS]
    ranking = [score(s)[:, OLS] - score(s)[:, LASSO] for s in settings]
    accuracy = [(mse(s)[:, LASSO] - mse(s)[:, OLS]) / mse(s)[:, LASSO].mean() for s in settings]
    for ax, metric, gains in ((left, "ReDiscovery", ranking), (right, "relative MSE", accuracy)):
        figures.means(ax, liu_yu.SNRS, gains, design)
        for snr, gain in zip(liu_yu.SNRS, gains, strict=True):
            winner = "LassoOLS" if snr > 2 else "Lasso"
            values.append(
                claims.positive(
                    f"{winner}'s lead in {metric}, {design}, SNR {snr}", gain if snr > 2 else -gain
                )
            )
for ax, label in (
    (left, "Gain in mean ReDiscovery"),
    (right, "Relative fall in MSE"),
):
    figures.guide(ax, 0)
    ax.set(xscale="log", ylabel=label)
    figures.ticks(ax, liu_yu.SNRS)
figures.finish(figure, "Signal-to-noise ratio")
chapter.figure(
    "ly-refit", figure,
    f"What refitting by least squares gains over the lasso. Values above zero favour LassoOLS. There are {count} replicates with skewed errors, and bars are two standard errors of the paired difference.",
    "Refitting improves the ranking at low signal-to-noise ratios and not at high ones, and raises the MSE at all of them.",
)  # fmt: skip
chapter.claim(
    "LY10",
    "LassoOLS seems the better method above SNR 2, and the lasso otherwise.",
    f"Judged by ReDiscovery and by total MSE. {claims.ORDERING}",
    values,
    DATA,
)

# %% [markdown]
r"""
By MSE the lasso wins at every SNR. By ranking, LassoOLS leads at low SNR, and its lead is gone by SNR 5. That agrees with the paper's own ranking results, and is the reverse of its closing advice if that is read as advice on ranking. A barely selected feature has a tiny lasso estimate and a
tiny interval, and their ratio is erratic; refitting gives it a full-sized interval. LassoOLS's own cross-validation, which picks a smaller model, matters too: [](#x-tuning) shows the refit at the lasso's penalty. The paper's advice is tentative, and
may reflect its designs or a tuning that we cannot recover.

## The rest of the grid, and the cost

The paper shows SNR 0.5 and 2 with skewed errors, and says that its other settings lead to the same conclusions. We check its three main ones in each of the other
twelve settings. It also notes that bootstrapping the lasso can be cheaper than the de-biased lasso when there are fewer resamples than columns. Seconds depend on the
software, so we count the lasso problems that our solver is actually handed, with the penalties given.
"""

# %% Judge the other settings, and count fits
values = []
for setting in (s for s in study if s not in SHOWN):
    covered = study[setting]["covered"][:, :, scenarios[setting[0]].beta != 0].mean(axis=2)
    where = liu_yu.label(*setting)
    values += [
        claims.positive(
            f"MSE, De-biased minus LassoOLS: {where}",
            mse(setting)[:, DEBIASED] - mse(setting)[:, OLS],
        ),
        claims.positive(
            f"Coverage, De-biased minus LassoOLS: {where}", covered[:, DEBIASED] - covered[:, OLS]
        ),
        claims.positive(f"ReDiscovery, LassoOLS minus De-biased: {where}", lead[setting][:, OLS]),
    ]
chapter.claim(
    "LY11", "The conclusions also hold at SNR 1 and 5, and with Gaussian errors.",
    f"The conclusions are that the de-biased lasso has the larger MSE, the better coverage of non-zeros, and the worse ranking. {claims.ORDERING}", values, DATA,
)  # fmt: skip


values, cost = [], {}
for design, scenario in scenarios.items():
    X, y = lb.Design(scenario.design.values), scenario.response(np.random.default_rng(seed), 2)
    cost[design] = count_fits(
        lb.DebiasedLasso(0.05, nodewise_alpha=0.2, method="nodewise").fit, X, y
    )
    values.append(claims.Value(f"{design}: one de-biased fit, p = {X.shape[1]}", cost[design]))
    for draws in (100, 500):
        used = count_fits(lb.bootstrap, lb.Lasso(0.05), X, y, "residual", draws)
        values.append(
            claims.judged(
                f"{design}: bootstrapped lasso, B = {draws}",
                used,
                None,
                (used < cost[design]) == (draws < X.shape[1]),
            )
        )
chapter.claim(
    "LY12", "Bootstrapping the lasso can cost less than bootstrapping the de-biased lasso when the number of resamples B is below p.",
    "The bootstrap needs fewer lasso fits than even one de-biased fit exactly when B < p. Bootstrapping the de-biased lasso adds B more.", values, DATA,
)  # fmt: skip

# %% [markdown]
r"""
A de-biased fit on the fMRI design takes {{cost["fMRI"]:,}} lasso fits before any resampling. But all except one of them depend on $X$ alone. A laboratory with a thousand voxels
and one set of stimuli pays that cost once, and must bootstrap each voxel afresh whichever method it uses.
"""
