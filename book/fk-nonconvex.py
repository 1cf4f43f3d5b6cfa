# %% [markdown]
r"""
# Nonconvex penalties

**Is the exponential limit a property of the lasso alone?** No. On orthogonal designs, SCAD has the same limit and
MCP has that limit times a constant, as {cite:t}`fan2014` derive. One coefficient in their closed form for SCAD is
misprinted in our copy. The limits are approached slowly, but from nearby: at $p = 10$, SCAD's first test rejects a true null
{{size[10, "SCAD"]:.1%}} of the time at the nominal 5%, and the lasso's {{size[10, "Lasso"]:.1%}}.

## Thresholding rules

SCAD {cite:p}`fan2001` and MCP {cite:p}`zhang2010` start out like the lasso's penalty and then flatten, so that large
coefficients are not shrunk. The covariance statistic is defined as before, with the new penalty in both fits.
On an orthonormal design each coefficient is a thresholded $X_j^\top y$. Those already in the model contribute equally to both
fits, which leaves

$$
T_k = V_k \, h_{V_{k+1}}(V_k) ,
$$

where $h_\lambda$ is the penalty's thresholding rule. For $v \ge \lambda$, the lasso's is $v - \lambda$. SCAD's, with $a > 2$, is

$$
h_\lambda(v) = \begin{cases}
v - \lambda, & v \le 2\lambda, \\
\dfrac{a-1}{a-2}\Bigl(v - \dfrac{a}{a-1}\lambda\Bigr), & 2\lambda < v < a\lambda, \\
v, & v \ge a\lambda,
\end{cases}
$$

and MCP's, with $\gamma > 1$, is $\min\{\frac{\gamma}{\gamma-1}(v - \lambda),\, v\}$. Our copy of the paper has $a/(a-2)$ inside
SCAD's bracket. That version jumps at both ends of the middle piece, and it is not what the path gives.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
replicates = 4000
a = 3.7
gamma = 3.0

# %% Set-up
import numpy as np

import lassobook as lb
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import designs, simulate

chapter = Chapter("fk-nonconvex", globals())
count = chapter.size(replicates, quick=60)


# %% The experiment: whole paths against the closed forms
def thresholds(v, lam, misprint=False):
    middle = (a - 1) / (a - 2) * (v - a / (a - 2 if misprint else a - 1) * lam)
    return {
        "Lasso": v - lam,
        "SCAD": np.select([v <= 2 * lam, v < a * lam], [v - lam, middle], v),
        "MCP": np.minimum(gamma / (gamma - 1) * (v - lam), v),
    }


def against_the_path(rng):
    X, y = designs.unit_norm(designs.gaussian(rng, 100, 10, "orthogonal")), rng.standard_normal(100)
    V = np.append(np.sort(abs(X.T @ y))[::-1], 0)
    errors = {}
    for name, penalty, parameter in (
        ("SCAD", "scad", a),
        ("MCP", "mcp", gamma),
        ("misprint", "scad", a),
    ):
        path = lb.covariance_test(X, y, 1, penalty, parameter, fit_intercept=False).statistics
        closed = V[:-1] * thresholds(V[:-1], V[1:], name == "misprint")[penalty.upper()]
        errors[name] = abs(path - closed).max()
    return errors


errors = simulate(against_the_path, count // 10, seed, "Closed forms")

# %% Draw the thresholding rules
figure, ax = figures.panels(height=2.6)
v = np.linspace(1, 5, 401)
for name, h in thresholds(v, 1).items():
    figures.curve(ax, v, h, label=name, marker="")
middle = v[(v > 2) & (v < a)]
figures.curve(
    ax,
    middle,
    thresholds(middle, 1, True)["SCAD"],
    label="SCAD's middle piece as printed",
    marker="",
    linestyle="--",
    color=figures.BLACK,
)
ax.set(xlabel="v / λ", ylabel="Thresholded value / λ")
figures.finish(figure)
chapter.figure(
    "fk-thresholds", figure,
    f"The thresholding rules of the lasso, SCAD (a = {a}) and MCP (γ = {gamma:g}). The dashed piece follows the formula in our copy of Fan and Ke.",
    "Three continuous increasing rules, and a dashed segment that lies below the SCAD rule and does not join it.",
)  # fmt: skip

# %% [markdown]
r"""
The library follows SCAD and MCP paths on any design, and knows nothing of these formulas. Over {{count // 10}} orthogonal
designs its statistics differ from them by at most {{max(errors["SCAD"].max(), errors["MCP"].max()):.0e}}, and from the
misprinted version by up to {{errors["misprint"].max():.1f}}.

## The limits

Under the global null, $V_k / V_{k+1} \to 1$ as $p$ grows, because the top knots all lie near $\sqrt{2\log p}$ and their gaps
shrink. So with probability tending to 1 only the first piece of each rule matters. There SCAD *is* the lasso, and MCP is the lasso
times $\gamma/(\gamma - 1)$. The limit {eq}`limit-law` carries over, with that factor for MCP.

To see how fast, we need only the four largest of $p$ absolute normals. These can be drawn directly from the smallest of $p$ uniforms,
so $p$ can be a million.
"""


# %% The experiment: the top of the path, for any p
def top_of_path(rng, p):
    from scipy.special import ndtri

    uniforms = -np.expm1(-np.cumsum(rng.exponential(size=4) / (p - np.arange(4))))
    V = -ndtri(uniforms / 2)
    return {name: V[:3] * h for name, h in thresholds(V[:3], V[1:]).items()}


WIDTHS = [10, 30, 100, 1000, 10**4, 10**6]
tops = {p: simulate(top_of_path, count, seed, f"Top knots, p = {p}", p=p) for p in WIDTHS}

# %% Draw the approach to the limit, and judge
FACTORS = {"Lasso": 1, "SCAD": 1, "MCP": gamma / (gamma - 1)}
rejects = {
    (p, name): tops[p][name][:, 0] > -factor * np.log(0.05)
    for p in WIDTHS
    for name, factor in FACTORS.items()
}
size = {key: sample.mean() for key, sample in rejects.items()}
figure, (left, right) = figures.panels(1, 2, sharex=True)
for name, factor in FACTORS.items():
    figures.means(left, WIDTHS, [rejects[p, name] for p in WIDTHS], name)
    figures.means(right, WIDTHS, [3 * tops[p][name][:, 2] / factor for p in WIDTHS], name)
figures.guide(left, 0.05)
figures.guide(right, 1)
left.set(xscale="log", ylabel="Size of the first test")
right.set(ylabel="Mean of $T_3$ over its limit")
figures.finish(figure, "Number of columns p", dodge=True)
chapter.figure(
    "fk-nonconvex-limit", figure,
    f"""How the statistics approach their limits on orthogonal designs. Global null, {count:,} replicates, bars of two standard errors.
    MCP's statistics are divided by γ/(γ − 1), after which they nearly coincide with the lasso's. Dotted lines are the limits.""",
    "Size and mean fall toward their limits as p grows from ten to a million, almost identically for the three penalties.",
)  # fmt: skip


def evidence(name):
    worst = errors[name].max()
    return [
        claims.judged(
            "Largest gap between the path and the closed form", worst, None, worst <= 1e-8
        )
    ] + [
        claims.distance(
            f"KS distance of T{j}, p = {p:,}",
            tops[p][name][:, j - 1],
            claims.exponential(FACTORS[name] / j),
            close,
        )
        for p, close in ((10, None), (10**6, True))
        for j in (1, 2, 3)
    ]


RULE = f"The path and the closed form agree to 1e-8. The limit is judged at p = 1,000,000. {claims.CLOSE_IN_LAW}"
chapter.claim(
    "FK11", "On orthogonal designs the SCAD statistic has a closed form, and the lasso's limit law as p grows.",
    f"{RULE} The closed form has its misprint corrected.",
    [*evidence("SCAD"), claims.Value("Largest gap from the form as printed", errors["misprint"].max())],
)  # fmt: skip
chapter.claim(
    "FK12",
    "On orthogonal designs the MCP statistics tend to the lasso's limit times γ/(γ − 1).",
    RULE,
    evidence("MCP"),
)

# %% [markdown]
r"""
SCAD departs from the lasso exactly where it matters for a test. A large $T_1$ tends to come with $V_1 > 2V_2$, and
there SCAD shrinks less, which makes the statistic larger still. That event fades as $p$ grows, and even at $p = 10$ it
raises the size only a little. The library divides MCP's statistic by $\gamma/(\gamma-1)$ when it computes p-values.
The paper leaves correlated designs and the weighted lasso open; [Part III](fk-open.ipynb) takes up both.
"""
