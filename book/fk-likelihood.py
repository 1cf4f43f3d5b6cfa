# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
r"""
# Logistic and Cox models

**Does the covariance test carry over to a yes-or-no outcome, and to survival times?**

## The statistic

Fan and Ke (2014) remark that the statistic looks about $\mathrm{Exp}(1)$ in the plots that Lockhart
et al. (2014) give for logistic regression and for Cox's model, and that a proof is wanting. In both
models the lasso minimises

$$
-\frac1n \ell(Xb) + \alpha \lVert b \rVert_1 ,
$$

where $\ell$ is the log-likelihood, or Cox's partial log-likelihood with Breslow's rule for tied
times. Its derivative is a vector of residuals: each row's observed events, less those that the fit
expects. Let $r_0$ be the residuals of the empty model. When a column enters, let $b$ be the fit at
the next knot, and $c$ the fit there without that column. The statistic is

$$
T = \langle r_0, X(b - c) \rangle .
$$

No $\sigma$ appears, since the model fixes the variance. These paths curve between their knots, so
the library finds each knot by Newton's method. A grid of penalties would blur the gap between two
knots, which is what $T$ measures.

## Gaussian columns

The settings are ours: independent columns, at $n = 100$, $p = 10$ and at $n = 300$, $p = 50$. Half
of the outcomes are events, on average; in Cox's model the rest are censored at random. We take the
first statistic under the global null, and the fourth after three signals. The linear model, with
$\sigma$ known, is the control.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
replicates = 4000

# %% Set-up
import numpy as np
import pandas as pd
from scipy import special
from sklearn.datasets import load_breast_cancer

import lassobook as lb
from lassobook import sources
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import designs, real_designs, simulate_table, tables

chapter = Chapter("fk-likelihood", globals())
chapter.require("replicates", replicates >= 80, "at least 80, as one experiment takes a quarter")

# %% Responses from each model
FAMILIES = {"Logistic": "binomial", "Cox": "cox"}


def respond(rng, model, predictor, share=0.5):
    """A response whose chance of an event is `share` where the predictor is zero."""
    n = len(predictor)
    if model == "Linear":
        return predictor + rng.standard_normal(n)
    if model == "Logistic":
        return rng.random(n) < special.expit(special.logit(share) + predictor)
    event_time = rng.exponential(np.exp(-predictor))
    censoring_time = rng.exponential(share / (1 - share), n)
    return np.column_stack([np.minimum(event_time, censoring_time), event_time < censoring_time])


# %% The experiment: the first null step on Gaussian columns
def null_step(rng, model, n, p, signals):
    """The statistic that follows the signals, and whether they all entered first."""
    X = designs.gaussian(rng, n, p)
    y = respond(rng, model, X[:, :signals].sum(axis=1))
    options = {"sigma": 1} if model == "Linear" else {"family": FAMILIES[model], "null": "theory"}
    test = lb.covariance_test(X, y, max_steps=signals + 1, **options)
    return {"T": test.statistics[-1], "screened": test.path.coefs[signals, :signals].all()}


SETTINGS = {
    "n = 100, p = 10": {"n": 100, "p": 10, "signals": 0},
    "n = 300, p = 50": {"n": 300, "p": 50, "signals": 0},
    "n = 300, p = 50, after three signals": {"n": 300, "p": 50, "signals": 3},
}
SMALL, LARGE, AFTER = SETTINGS
MODELS = ["Linear", *FAMILIES]
count = chapter.size(replicates, quick=80)
statistics = {}
for name, setting in SETTINGS.items():
    for model in MODELS:
        # A distance near its threshold needs more draws to settle, and these are cheap.
        draws = count if setting["signals"] else 3 * count
        run = simulate_table(null_step, draws, seed, f"{model}, {name}", model=model, **setting)
        statistics[name, model] = run.loc[run["screened"], "T"]

# %% Draw the statistics against Exp(1)
COLOURS = {"Linear": figures.BLACK, "Logistic": figures.BLUE, "Cox": figures.RED}
shown = min(500, *map(len, statistics.values()))
quantiles = {}
figure, axes = figures.panels(1, 3, sharex=True, sharey=True)
for ax, name in zip(axes, SETTINGS, strict=True):
    expected = figures.exponential_quantiles(ax, shown)
    for model in MODELS:
        observed = np.sort(statistics[name, model].iloc[:shown])
        quantiles[name, model] = pd.DataFrame({"Exp(1) quantile": expected, "T": observed})
        figures.scatter(ax, expected, observed, model, color=COLOURS[model])
    ax.set_title(name.replace(", after", ",\nafter"))
figures.finish(figure, "Quantile of Exp(1)", "Observed T")
chapter.figure(
    "fk-families",
    figure,
    caption=f"""The covariance statistic against Exp(1) in three models, on independent Gaussian
    columns: under the global null, and after three signals with coefficients of 1. Each series has
    the first {shown} replicates, and the bands are pointwise 95% bands.""",
    alt="Three Q-Q plots. In each, the points of all three models run along the diagonal.",
    data=tables.joined(quantiles, ["setting", "model"]),
    holds=[
        np.median(abs(rows["T"] - rows["Exp(1) quantile"])) < 0.3 for rows in quantiles.values()
    ],
)

# %% Judge the two laws
EXP_1 = claims.exponential(1)
CUTOFF = -np.log(0.05)
distance = {}
size = {}
for (name, model), T in statistics.items():
    is_scored = model != "Linear" and name != AFTER
    distance[name, model] = claims.distance(
        f"KS distance, {model}, {name}", T, EXP_1, is_scored or None
    )
    size[name, model] = claims.average(f"Size at 5%, {model}, {name}", T > CUTOFF)

for id, model, words in [
    ("FK16", "Logistic", "logistic regression"),
    ("FK17", "Cox", "Cox's model"),
]:
    statements = {
        SMALL: f"For {words} at n = 100 and p = 10, T1 is about Exp(1).",
        LARGE: f"For {words} at n = 300 and p = 50, T1 is about Exp(1).",
        AFTER: f"For {words} after three signals: the distance and the size.",
    }
    chapter.claim(
        id,
        statement=f"""For {words} the covariance statistic is about Exp(1) (quoted from Lockhart et
        al.).""",
        rule=f"{claims.CLOSE_IN_LAW} The linear model's distance is given for comparison.",
        parts=[
            claims.Part(
                statement, [distance[name, model], size[name, model], distance[name, "Linear"]]
            )
            for name, statement in statements.items()
        ],
    )

# %% What the Gaussian columns show
null_sizes = [size[name, model].estimate for name in (SMALL, LARGE) for model in FAMILIES]
like_linear = [
    abs(distance[name, model].estimate - distance[name, "Linear"].estimate) < 0.03
    for name in (SMALL, LARGE)
    for model in FAMILIES
]
chapter.say(
    f"Under the global null a 5% test rejects {min(null_sizes):.1%} to {max(null_sizes):.1%} of",
    "the time. At $p = 10$ the Kolmogorov-Smirnov (KS) distances are",
    f"{distance[SMALL, 'Logistic'].estimate:.3f} for the logistic model and",
    f"{distance[SMALL, 'Cox'].estimate:.3f} for Cox's, and at $p = 50$ they are",
    f"{distance[LARGE, 'Logistic'].estimate:.3f} and {distance[LARGE, 'Cox'].estimate:.3f}.",
    chapter.conclusion(
        "The linear model is about as far off, at",
        f"{distance[SMALL, 'Linear'].estimate:.3f} and {distance[LARGE, 'Linear'].estimate:.3f}.",
        "So here the change of model costs little.",
        holds=like_linear,
    ),
    chapter.conclusion(
        "After three signals it costs more:",
        holds=[
            claims.exceeds(m, distance[AFTER, m], distance[AFTER, "Linear"]).holds for m in FAMILIES
        ],
    ),
    f"the distances are {distance[AFTER, 'Logistic'].estimate:.2f} and",
    f"{distance[AFTER, 'Cox'].estimate:.2f},",
    f"against {distance[AFTER, 'Linear'].estimate:.2f}.",
    chapter.conclusion(
        "The test is then a little cautious, with a size of",
        f"{size[AFTER, 'Logistic'].estimate:.1%} and {size[AFTER, 'Cox'].estimate:.1%}.",
        "We have not isolated the cause.",
        holds=[size[AFTER, model].estimate < 0.05 for model in FAMILIES],
    ),
)

# %% [markdown]
r"""
## Where Exp(1) fails

Two things have no counterpart in the linear model with normal errors.

**Few events.** A column's score is a sum over its rows. If events are rare and the column marks few
rows, that sum is a small count, with a long tail. We lower the share of events on the molecular
fingerprints of [Real designs](real-designs.py), which are binary and often sparse, and on Gaussian
columns with the same correlations.

**Strong signals.** Write $r_0 = r_k + (r_0 - r_k)$, where $r_k$ holds the residuals at the knot. In
the linear model the second part is a combination of the active columns, and $X(b - c)$ is
orthogonal to those, so it adds nothing to $T$. Here it is a *curved* function of them, and what it
adds is no evidence for the newcomer. That suggests the *local statistic*

$$
T^{\mathrm{local}} = \langle r_k, X(b - c) \rangle ,
$$

which equals $T$ at the first step, and at every step of a linear model. We raise one signal on ten
log-normal columns with $n = 1000$, and test the step after it.

<a id="likelihood-default"></a>
The library's default keeps the published p-value unless it sees one of these faults, at a step
where either statistic exceeds 1:

- If the entering column rests on fewer than five *effective events*, it simulates the step. That
  number is $(\sum_i v_i x_i^2)^2 / \sum_i v_i x_i^4$, where $v_i$ is the variance of row $i$'s
  count of events and $x$ is the column, adjusted for the active ones. The simulation uses the
  weighted least-squares problem that approximates the likelihood at the knot.
- Otherwise, if the two statistics differ by over 15%, it refers the local one to Exp(1).

We settled on this rule by simulations on designs that include the fingerprints.
"""


# %% The experiment: rarer events, and a stronger signal
def rejections(rng, design, model, share, signal):
    """Test the first null step of one response, by the published law and by the default."""
    step = int(signal > 0)
    y = respond(rng, model, signal * design.values[:, 0], share)
    test = lb.covariance_test(
        design, y, family=FAMILIES[model], max_steps=step + 1, n_permutations=99, random_state=rng
    )
    rejects = {"Published": test.statistics[step] > CUTOFF, "Default": test.pvalues[step] <= 0.05}
    if model == "Logistic" and signal:
        # The linear model's test refuses a response with two values, so we blur them.
        blurred = y + 1e-9 * rng.standard_normal(len(y))
        linear = lb.covariance_test(
            design, blurred, max_steps=2, n_permutations=99, random_state=rng
        )
        rejects["Linear model's test"] = linear.pvalues[1] <= 0.05
    screened = step == 0 or test.path.coefs[1, 0] != 0
    return {"test": list(rejects), "size": list(rejects.values()), "screened": screened}


def sizes_of(design, name, model, share=0.5, signal=0.0):
    """Each test's size, over the replicates in which any signal entered first."""
    label = f"{name}, {model}, {share}, {signal}"
    run = simulate_table(
        rejections, few, seed, label, design=design, model=model, share=share, signal=signal
    )
    return tables.summarise(run[run["screened"]], "size", by=["test"])


few = count // 4
rng = np.random.default_rng(0)  # these designs, like real ones, do not change with the seed
fingerprints = real_designs.scenario("Fingerprints").design
rows = len(fingerprints)
twin = lb.Design(rng.standard_normal((rows, rows)) @ fingerprints.values / np.sqrt(rows))
skewed = np.exp(0.6 * designs.gaussian(rng, 1000, 10, "equal", 0.4))
skewed = lb.Design((skewed - skewed.mean(axis=0)) / skewed.std(axis=0))

by_share = {}
by_signal = {}
for model in FAMILIES:
    for share in (0.1, 0.2, 0.5):
        for name, design in [("Fingerprints", fingerprints), ("Gaussian twin", twin)]:
            by_share[model, name, share] = sizes_of(design, name, model, share=share)
    for signal in (0.5, 1, 2, 4):
        by_signal[model, signal] = sizes_of(skewed, "Log-normal", model, signal=signal)
rare = tables.joined(by_share, ["model", "design", "share of events"])
strong = tables.joined(by_signal, ["model", "signal"])


# %% Draw the two failures
def size_in(table, **where):
    """The one size in a table with these values."""
    matches = np.logical_and.reduce([table[column] == value for column, value in where.items()])
    (row,) = table[matches].to_dict("records")
    return claims.Value(", ".join(map(str, where.values())), row["size"], row["size s.e."])


rarest = rare[rare["share of events"] == 0.1]
on_rare = {m: size_in(rarest, model=m, design="Fingerprints", test="Published") for m in FAMILIES}
on_twin = {m: size_in(rarest, model=m, design="Gaussian twin", test="Published") for m in FAMILIES}
on_strong = {m: size_in(strong, model=m, signal=4, test="Published") for m in FAMILIES}
default_sizes = pd.concat([rare, strong]).query("test == 'Default'")["size"]
published_fails = [
    value.within(low=0.05).holds for value in [*on_rare.values(), *on_strong.values()]
]

figure, axes = figures.panels(2, 2, height=2.0, sharey=True)
for (top, bottom), model in zip(axes.T, FAMILIES, strict=True):
    real = rare.query("model == @model and design == 'Fingerprints'")
    control = rare.query("model == @model and design == 'Gaussian twin' and test == 'Published'")
    figures.lines(top, real, "share of events", "size", by="test")
    style = {"color": figures.SKY, "marker": "D", "linestyle": "--"}
    figures.lines(
        top, control, "share of events", "size", label="Published, Gaussian twin", **style
    )
    figures.lines(bottom, strong[strong["model"] == model], "signal", "size", by="test")
    top.set(title=f"{model}: fingerprints, global null", xlabel="Share of events")
    bottom.set(title=f"{model}: after one signal", xlabel="The signal's coefficient")
    for ax in (top, bottom):
        figures.guide(ax, 0.05)
axes[0, 0].set_ylim(bottom=0)
figures.finish(figure, y="Size at the 5% level", dodge=True)
chapter.figure(
    "fk-family-failures",
    figure,
    caption=f"""The size of the logistic and Cox covariance tests, with the published Exp(1) law and
    with the library's default. Top: the first step on 165 molecular fingerprints, and on Gaussian
    columns with the same correlations. Bottom: the second step on log-normal columns, n = 1000,
    p = 10. There are {few:,} replicates, with bars of two standard errors.""",
    alt="""The published test's size rises above five percent as events get rare on the
    fingerprints, and as the signal grows. The default's stays below eight percent.""",
    data=figures.by_panel({"rare events": rare, "a strong signal": strong}),
    holds=[published_fails, default_sizes < 0.08],
)

# %% What the failures show
chapter.say(
    "With one event in ten on the fingerprints, the published test has size",
    f"{on_rare['Logistic'].estimate:.0%} for the logistic model and {on_rare['Cox'].estimate:.0%}",
    f"for Cox's. On their Gaussian twin it has {on_twin['Logistic'].estimate:.0%} and",
    f"{on_twin['Cox'].estimate:.0%}.",
    chapter.conclusion(
        "So it takes both rare events and columns that are far from normal.",
        holds=[
            [claims.exceeds(m, on_rare[m], on_twin[m]).holds for m in FAMILIES],
            rare[rare["share of events"] == 0.5]["size"] < 0.08,
        ],
    ),
    f"After a signal of 4 the sizes are {on_strong['Logistic'].estimate:.0%} and",
    f"{on_strong['Cox'].estimate:.0%}. The default's size is between {default_sizes.min():.1%} and",
    f"{default_sizes.max():.1%} in all these settings.",
)
linear_size = size_in(strong, model="Logistic", signal=2, test="Linear model's test")
chapter.say(
    chapter.conclusion(
        "Treating a yes-or-no outcome as a number is no way out.",
        holds=linear_size.within(low=0.05).holds,
    ),
    f"After a signal of 2 the linear model's test has size {linear_size.estimate:.0%}, even by",
    "permutation. So the library refuses a response with two values unless it is told the family,",
    "or is asked for the first step alone, where permuting is exact.",
)

# %% [markdown]
"""
## Two real examples

The breast cancer table (Street et al., 1993) describes cell nuclei from 569 tumours, and we model
whether each is malignant. In the Mayo Clinic's trial on primary biliary cholangitis (Therneau and
Grambsch, 2000) we model the time to death, for the patients with every measurement. A transplant
counts as censoring.
"""

# %% Fit both
cells, is_benign = load_breast_cancer(return_X_y=True, as_frame=True)

liver = pd.read_csv(sources.data("pbc.csv")).dropna()
survival = pd.DataFrame({"days": liver["time"], "died": liver["status"] == 2})
patients = liver.drop(columns=["id", "time", "status"])
patients["sex"] = patients["sex"] == "f"

examples = {
    "Malignancy": lb.covariance_test(
        cells, is_benign == 0, family="binomial", max_steps=10, random_state=seed
    ),
    "Survival": lb.covariance_test(
        patients, survival, family="cox", max_steps=10, random_state=seed
    ),
}

# %% Draw their paths
paths = {}
figure, axes = figures.panels(2, 1, height=2.5)
for ax, (name, test), X in zip(axes, examples.items(), [cells, patients], strict=True):
    test.path.plot(ax)
    ax.set(title=name, ylabel="Coefficient × s.d.")
    effects = pd.DataFrame(test.path.coefs, test.path.alphas, X.columns) * X.std(ddof=0)
    used = effects.loc[:, effects.any()].rename_axis(index="alpha", columns="feature")
    paths[name] = used.stack().reset_index(name="coefficient × s.d.")
chapter.figure(
    "fk-family-paths",
    figure,
    caption=f"""The first ten steps of the logistic lasso path for malignancy (n = {len(cells)},
    p = {cells.shape[1]}) and of the Cox path for survival with liver disease (n = {len(patients)},
    {survival["died"].sum()} deaths, p = {patients.shape[1]}). The data file has the knots.""",
    alt="""Two sets of curves that leave zero one after another as the penalty falls. In the first,
    a curve returns to zero; in the second, bilirubin leaves first.""",
    data=tables.joined(paths, ["example"]),
    holds=[
        "leaves" in set(examples["Malignancy"].path.to_frame()["event"]),
        examples["Survival"].to_frame()["feature"][0] == "bili",
    ],
)

# %% Tabulate their tests
LAWS = {"theory": "Exp(1)", "local": "Exp(1), local", "permutation": "Simulated"}
steps = tables.joined({name: test.to_frame() for name, test in examples.items()}, ["example"])
chapter.table(
    "fk-family-steps",
    pd.DataFrame(
        {
            "Example": steps["example"],
            "Entering": steps["feature"],
            "T": steps["statistic"],
            "Local T": steps["local_statistic"],
            "Published p": np.exp(-steps["statistic"].clip(lower=0)),
            "Default p": steps["pvalue"],
            "Its law": steps["null"].map(LAWS),
        }
    ),
    caption="""The covariance test at each entry of the two paths. A p-value asks whether any signal
    is still outside the model; it is not about the feature that enters.""",
)

# %% What the examples show
by_entry = steps.drop_duplicates(["example", "feature"]).set_index("feature")
texture, error, bilirubin = (
    by_entry.loc[name] for name in ("worst texture", "radius error", "bili")
)
later_liver = examples["Survival"].pvalues[1:]
chapter.say(
    "For malignancy, two steps with large p-values are followed by *worst texture*, at",
    f"$T = {texture['statistic']:.0f}$.",
    chapter.conclusion(
        "As in the linear model, a large p-value does not show that no signal is left. At *radius",
        "error* the published test rejects and the default does not: most of that statistic is the",
        "extra term.",
        holds=[
            (examples["Malignancy"].pvalues[2:4] > 0.2).all() and texture["pvalue"] < 0.001,
            error["statistic"] > CUTOFF and error["pvalue"] > 0.05,
            error["local_statistic"] < error["statistic"] / 2,
        ],
    ),
    chapter.conclusion(
        "For survival, only the first step, where bilirubin enters, is significant at 5%. That",
        "column has a long tail, so its step is simulated, and 0.001 is the least that 999 draws",
        "can give.",
        holds=[
            bilirubin["null"] == "permutation",
            bilirubin["pvalue"] == 0.001,
            later_liver > 0.05,
        ],
    ),
)

# %% The answer
chapter.answer(
    chapter.conclusion(
        "At the first step on Gaussian columns, yes: the statistic is about as near to Exp(1) as",
        "in the linear model.",
        holds=like_linear,
    ),
    chapter.conclusion(
        "It fails with rare events on sparse columns, and after a strong signal.",
        holds=published_fails,
    ),
    f"There a 5% test has size up to {on_rare['Logistic'].estimate:.0%} for logistic regression",
    f"and {on_strong['Cox'].estimate:.0%} for Cox's model. The library's default corrects those",
    f"steps, and its size is at most {default_sizes.max():.0%} in the same settings.",
)
chapter.references()
