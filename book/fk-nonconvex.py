# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
r"""
# Nonconvex penalties

**Is the exponential limit a property of the lasso alone?**

## Thresholding rules

SCAD (Fan and Li, 2001) and MCP (Zhang, 2010) start out like the lasso's penalty and then flatten,
so that large coefficients are not shrunk. The covariance statistic is defined as before, with the
new penalty in both fits. On an orthonormal design each coefficient is a thresholded $X_j^\top y$.
Those already in the model contribute equally to both fits, which leaves

$$
T_k = V_k \, h_{V_{k+1}}(V_k) ,
$$

where $h_\lambda$ is the penalty's thresholding rule. For $v \ge \lambda$, the lasso's is
$v - \lambda$. SCAD's, with $a > 2$, is

$$
h_\lambda(v) = \begin{cases}
v - \lambda, & v \le 2\lambda, \\
\dfrac{a-1}{a-2}\Bigl(v - \dfrac{a}{a-1}\lambda\Bigr), & 2\lambda < v < a\lambda, \\
v, & v \ge a\lambda,
\end{cases}
$$

and MCP's, with $\gamma > 1$, is $\min\{\frac{\gamma}{\gamma-1}(v - \lambda),\, v\}$. Our copy of
the paper has $a/(a-2)$ inside SCAD's bracket. That version jumps at both ends of the middle piece,
and it is not what the path gives.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
replicates = 4000
a = 3.7
gamma = 3.0

# %% Set-up
import numpy as np
import pandas as pd
from scipy import special

import lassobook as lb
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import designs, simulate_table, tables

chapter = Chapter("fk-nonconvex", globals())
chapter.require("replicates", replicates >= 10, "at least 10")
chapter.require("a", a > 2, "above 2")
chapter.require("gamma", gamma > 1, "above 1")


# %% The experiment: whole paths against the closed forms
def thresholds(v, lam, misprint=False):
    """Each penalty's thresholding rule at v >= lam. With `misprint`, SCAD's is as printed."""
    shift = a / (a - 2) if misprint else a / (a - 1)
    middle = (a - 1) / (a - 2) * (v - shift * lam)
    return {
        "Lasso": v - lam,
        "SCAD": np.select([v <= 2 * lam, v < a * lam], [v - lam, middle], v),
        "MCP": np.minimum(gamma / (gamma - 1) * (v - lam), v),
    }


def against_the_path(rng):
    """On one orthogonal design, the largest gap between a path's statistics and a closed form."""
    X = designs.unit_norm(designs.gaussian(rng, n=100, p=10, kind="orthogonal"))
    y = rng.standard_normal(100)
    scad = lb.covariance_test(X, y, sigma=1, penalty="scad", gamma=a, fit_intercept=False)
    mcp = lb.covariance_test(X, y, sigma=1, penalty="mcp", gamma=gamma, fit_intercept=False)

    V = np.sort(abs(X.T @ y))[::-1]
    next_V = np.append(V[1:], 0)  # the path ends at a penalty of 0
    correct = thresholds(V, next_V)
    printed = thresholds(V, next_V, misprint=True)
    return {
        "SCAD": abs(scad.statistics - V * correct["SCAD"]).max(),
        "MCP": abs(mcp.statistics - V * correct["MCP"]).max(),
        "SCAD as printed": abs(scad.statistics - V * printed["SCAD"]).max(),
    }


count = chapter.size(replicates, quick=60)
gaps = simulate_table(against_the_path, count // 10, seed, "Closed forms")
largest_gap = gaps.drop(columns="replicate").max()

# %% Draw the thresholding rules
v = np.linspace(1, 5, 401)
rules = {}
for penalty, h in thresholds(v, lam=1).items():
    rules[penalty] = pd.DataFrame({"v / lambda": v, "h / lambda": h})
middle = v[(v > 2) & (v < a)]
misprinted = thresholds(middle, lam=1, misprint=True)["SCAD"]
AS_PRINTED = "SCAD's middle piece as printed"
rules[AS_PRINTED] = pd.DataFrame({"v / lambda": middle, "h / lambda": misprinted})

figure, ax = figures.panels(height=2.6)
for rule, rows in rules.items():
    style = {"linestyle": "--", "color": figures.BLACK} if rule == AS_PRINTED else {}
    figures.lines(ax, rows, "v / lambda", "h / lambda", label=rule, marker="", **style)
ax.set(xlabel="v / λ", ylabel="Thresholded value / λ")
figures.finish(figure)
chapter.figure(
    "fk-thresholds",
    figure,
    caption=f"""The thresholding rules of the lasso, SCAD (a = {a}) and MCP (γ = {gamma:g}). The
    dashed piece follows the formula in our copy of Fan and Ke.""",
    alt="""Three continuous increasing rules, and a dashed segment that lies below the SCAD rule and
    does not join it.""",
    data=tables.joined(rules, ["rule"]),
    holds=misprinted < thresholds(middle, lam=1)["SCAD"],
)

# %% What the paths give
gap_from_correct = largest_gap[["SCAD", "MCP"]].max()
chapter.say(
    "The library follows SCAD and MCP paths on any design, and knows nothing of these formulas.",
    f"Over {len(gaps)} orthogonal designs its statistics differ from them by at most",
    f"{gap_from_correct:.0e}, and from the misprinted version by up to",
    f"{largest_gap['SCAD as printed']:.2g}.",
)

# %% [markdown]
r"""
## The limits

Under the global null, $V_k / V_{k+1} \to 1$ as $p$ grows, because the top knots all lie near
$\sqrt{2\log p}$ and their gaps shrink. So with probability tending to 1 only the first piece of
each rule matters. There SCAD *is* the lasso, and MCP is the lasso times $\gamma/(\gamma - 1)$. The
[limit law](fk-null.py#equation-limit-law) carries over, with that factor for MCP.

To see how fast, we need only the four largest of $p$ absolute normals. These can be drawn directly
from the smallest of $p$ uniforms, so $p$ can be a million.
"""


# %% The experiment: the top of the path, for any p
def top_of_path(rng, p):
    """Draw the first four knots under the global null, and find each penalty's statistics."""
    # The smallest of p exponentials have independent gaps, and give the smallest of p uniforms.
    exponentials = np.cumsum(rng.exponential(size=4) / (p - np.arange(4)))
    uniforms = -np.expm1(-exponentials)
    V = -special.ndtri(uniforms / 2)

    rows = []
    for penalty, h in thresholds(V[:3], V[1:]).items():
        T1, T2, T3 = V[:3] * h
        rows.append({"penalty": penalty, "T1": T1, "T2": T2, "T3": T3})
    return rows


WIDTHS = [10, 30, 100, 1000, 10**4, 10**6]
draws = 5 * count  # they are cheap, and the differences are small
runs = {p: simulate_table(top_of_path, draws, seed, f"Top knots, p = {p}", p=p) for p in WIDTHS}
tops = tables.joined(runs, ["p"])

# %% Draw the approach to the limit
FACTORS = {"Lasso": 1, "SCAD": 1, "MCP": gamma / (gamma - 1)}
factor = tops["penalty"].map(FACTORS)
scores = tops.copy()
scores["size"] = tops["T1"] > -factor * np.log(0.05)
scores["T3 over its limit"] = 3 * tops["T3"] / factor
approach = tables.summarise(scores, ["size", "T3 over its limit"], by=["penalty", "p"])

figure, (left, right) = figures.panels(1, 2, sharex=True)
figures.lines(left, approach, "p", "size", by="penalty")
figures.lines(right, approach, "p", "T3 over its limit", by="penalty")
figures.guide(left, 0.05)
figures.guide(right, 1)
left.set(xscale="log", ylabel="Size of the first test")
right.set(ylabel="Mean of $T_3$ over its limit")
figures.finish(figure, "Number of columns p", dodge=True)
means = approach.pivot(index="p", columns="penalty", values="T3 over its limit")
coincide = chapter.conclusion(
    "They then nearly coincide with the lasso's.", holds=abs(means["MCP"] - means["Lasso"]) < 0.01
)
size = approach.pivot(index="p", columns="penalty", values="size")
chapter.figure(
    "fk-nonconvex-limit",
    figure,
    caption=f"""How the statistics approach their limits on orthogonal designs. Global null,
    {draws:,} replicates, bars of two standard errors. MCP's statistics are divided by γ/(γ − 1).
    {coincide} Dotted lines are the limits.""",
    alt="""As p grows from ten to a million, the size falls from six or seven percent toward five,
    and the mean rises toward its limit, almost identically for the three penalties.""",
    data=approach,
    holds=[
        size.iloc[0].between(0.055, 0.075),
        size.iloc[-1] < size.iloc[0],
        means.iloc[-1].between(0.95, 1.05),
        means.iloc[0] < 0.9,
    ],
)


# %% Judge the closed forms and the limits
def closed_form(penalty):
    """The claim that whole paths give the closed form."""
    name = "Largest gap between the path and the closed form"
    return [claims.Value(name, largest_gap[penalty]).within(high=1e-8)]


def limit_law(penalty):
    """The distances from the limit, which are judged at the largest p."""
    values = []
    for p, close in ((10, None), (10**6, True)):
        rows = tops[(tops["penalty"] == penalty) & (tops["p"] == p)]
        for j in (1, 2, 3):
            name = f"KS distance of T{j}, p = {p:,}"
            limit = claims.exponential(FACTORS[penalty] / j)
            values.append(claims.distance(name, rows[f"T{j}"], limit, close=close))
    return values


limits = {penalty: limit_law(penalty) for penalty in ("SCAD", "MCP")}
LIMIT_RULE = f"The limit is judged at p = 1,000,000. {claims.CLOSE_IN_LAW}"
as_printed = claims.Value("Largest gap from the form as printed", largest_gap["SCAD as printed"])
chapter.claim(
    "FK11",
    statement="""On orthogonal designs the SCAD statistic has a closed form, and the lasso's limit
    law as p grows.""",
    rule=f"The path and the closed form agree to 1e-8. {LIMIT_RULE}",
    parts=[
        claims.Part("SCAD's closed form, with a/(a − 2) read as a/(a − 1).", closed_form("SCAD")),
        claims.Part("SCAD's closed form, as our copy prints it.", [as_printed]),
        claims.Part("On orthogonal columns, SCAD has the lasso's limit law.", limits["SCAD"]),
    ],
)
chapter.claim(
    "FK12",
    statement="On orthogonal designs the MCP statistics tend to the lasso's limit times γ/(γ − 1).",
    rule=f"{LIMIT_RULE} The draws use the closed form, which paths must match to 1e-8.",
    values=closed_form("MCP") + limits["MCP"],
)

# %% Where SCAD departs from the lasso
chapter.say(
    "SCAD departs from the lasso exactly where it matters for a test. A large $T_1$ tends to come",
    "with $V_1 > 2V_2$, and there SCAD shrinks less, which makes the statistic larger still.",
    "That event fades as $p$ grows.",
    chapter.conclusion(
        "Even at $p = 10$ it raises the size by less than a point.",
        holds=0 < size.loc[10, "SCAD"] - size.loc[10, "Lasso"] < 0.01,
    ),
    r"The library divides MCP's statistic by $\gamma/(\gamma-1)$ when it computes p-values.",
    "The paper leaves correlated designs and the weighted lasso open;",
    "[Part III](fk-open.py) takes up both.",
)

# %% The answer
size_at_ten = size.loc[10]
chapter.answer(
    chapter.conclusion(
        "No. On orthogonal designs, SCAD has the same limit and MCP has that limit times a",
        "constant, as Fan and Ke (2014) derive.",
        holds=[claims.verdict(values) == "reproduced" for values in limits.values()],
    ),
    "One coefficient in their closed form for SCAD is misprinted in our copy.",
    chapter.conclusion(
        "The limits are approached slowly, but from nearby.",
        holds=[means.loc[1000] < 0.97, size.to_numpy() < 0.075],
    ),
    f"At $p = 10$, SCAD's first test rejects a true null {size_at_ten['SCAD']:.1%} of the time at",
    f"the nominal 5%, and the lasso's {size_at_ten['Lasso']:.1%}.",
)
chapter.references()
