# %% [markdown]
r"""
# A primer on one data set

The lasso chooses variables and estimates their effects in one step. How sure can we be of what it
chose? The two papers in this book discuss two different answers: a test that walks along the
lasso's path, and a bootstrap. This chapter runs both on the diabetes data of
{cite:t}`efron2004`: {{len(y)}} patients, {{X.shape[1]}} baseline measurements, and disease
progression a year later. The two answer different questions. The test says that the path keeps
finding signal for {{test.forward_stop()}} steps; the bootstrap can attribute an effect, with
familywise error held at 5%, to {{(debiased.pvalues_adjusted <= 0.05).sum()}} named variables.

## The lasso and its path

The model throughout is $y = X\beta + \varepsilon$, with $n$ rows, $p$ columns, and independent
errors of variance $\sigma^2$. With the columns centred and scaled to mean square 1, the lasso is

$$
\hat\beta(\alpha) = \arg\min_b \; \frac{1}{2n}\lVert y - Xb\rVert^2 + \alpha \lVert b \rVert_1 .
$$

At the minimum no column has $|X_j^\top (y - X\hat\beta)|/n$ above $\alpha$, and the *active*
columns, those with non-zero coefficients, sit exactly at that bound. While the active set and its
signs stay the same, these conditions are linear in $\alpha$. So the path $\hat\beta(\alpha)$ is
piecewise linear, with a *knot* wherever a column enters or leaves, and it can be computed exactly.
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"
resamples = 999

# %% Set-up
import numpy as np
import pandas as pd
from scipy import stats

from lassobook.publishing import figures
from lassobook.publishing.chapter import Chapter

chapter = Chapter("primer", globals())

# %% tags=["show"]
from sklearn.datasets import load_diabetes

import lassobook as lb

X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
path = lb.solution_path(X, y)

# %% Draw the path
figure, ax = figures.panels(height=3)
path.plot(ax)
chapter.figure(
    "primer-path", figure,
    """The lasso path on the diabetes data. The penalty falls from left to right, and the legend lists
    the variables in order of entry. The serum measurement s3 enters, returns to zero, and enters again.""",
    "Ten coefficient curves that leave zero one after another as the penalty falls.",
    data=pd.DataFrame(path.coefs * X.std(ddof=0).to_numpy(), columns=X.columns).assign(alpha=path.alphas),
)  # fmt: skip

# %% [markdown]
r"""
## The covariance test

It is tempting to test an entering variable by the drop in the residual sum of squares, against
$\chi^2_1$. But the variable was the best of many, so that test rejects far too often.
{cite:t}`lockhart2014` measure instead how much the newcomer adds to the covariance between $y$ and
the *shrunken* fit by the time of the next knot:

$$
T_k = \frac{\langle y, X\hat\beta(\alpha_{k+1})\rangle - \langle y, X_A\tilde\beta_A(\alpha_{k+1})\rangle}{\sigma^2},
$$

where $A$ is the active set before knot $k$, and $\tilde\beta_A$ is the lasso on those columns alone.
Shrinkage offsets the selection: if $A$ already holds all the signals, $T_k$ is asymptotically at
most a standard exponential. With $\sigma$ estimated, an $F$ law with 2 numerator degrees of freedom takes
its place. Those laws fail when rare values of a column meet heavy-tailed errors, so when the library estimates
$\sigma$ it [permutes the residuals](#real-path-tests) instead. No p-value is then below 0.001.
"""

# %% tags=["show"]
test = lb.covariance_test(X, y)
test

# %% [markdown]
r"""
Each p-value tests a *step*: are all the signals in the model already? It is not a verdict on the
variable named in its row. Step 6 has p = {{test.pvalues[5]:.2f}} and step 7 has
p = {{test.pvalues[6]:.2f}}, although the second null hypothesis is the weaker. A large p-value at one step is poor
evidence that the signals have run out; [Part I](fk-power.ipynb) shows why. The column `spacing_pvalue` is a relative of the test that needs no large-$p$ limit.

So where should one stop? {cite:t}`fan2014` propose the $k$ at which a weighted mean $Q_k$ of the
next six statistics is nearest to 1. Here $Q_0, \dots, Q_4$ are
{{", ".join(f"{q:.1f}" for q in test.q_statistics())}}. The nearest to 1 is the last in the range, and they are still falling, so that minimum is no real choice; `test.choose_k0()` warns of it. The count in the first paragraph comes from
ForwardStop {cite:p}`gsell2016`, at a false discovery rate of 10%.

## Three estimators and the bootstrap

To ask about one *coefficient* we need an estimate and its sampling law. {cite:t}`liu2017` compare three
estimators:

- the **lasso** itself, which is stable and biased toward zero;
- **LassoOLS**, least squares on the columns that the lasso selects {cite:p}`liu2013`;
- the **de-biased lasso** {cite:p}`zhang2014,geer2014`, which adds to each lasso coefficient a
  correction computed from the residuals, and is approximately normal about the truth.

The bootstrap makes new responses from the fitted values and perturbed residuals, refits, and reads the
sampling law from the refits.

The published de-biased lasso [can fail badly on real designs](real-designs.ipynb), so the library's `DebiasedLasso()` corrects more thoroughly. With as many
rows as we have here it removes all the bias, and is least squares with robust standard errors. It uses the bootstrap only to adjust for testing ten coefficients at once.
"""

# %% tags=["show"]
debiased = lb.bootstrap(lb.DebiasedLasso(), X, y, n_resamples=resamples, random_state=seed)
debiased

# %% Bootstrap the other two, and draw all three
full, reduced = (
    np.linalg.lstsq(columns.assign(one=1), y)[1][0]
    for columns in (X, X.drop(columns=["s1", "s2", "s3", "s4"]))
)
f_test = stats.f.sf((reduced - full) / 4 / (full / test.df), 4, test.df)
results = {
    "Lasso": lb.bootstrap(lb.Lasso(), X, y, "residual", resamples, random_state=seed),
    "LassoOLS": lb.bootstrap(lb.LassoOLS(), X, y, "residual", resamples, random_state=seed),
    "Default": debiased,
}
figure, axes = figures.panels(1, 3, height=2.7, sharex=True)
for ax, (method, result) in zip(axes, results.items(), strict=True):
    result.plot(ax, color=figures.METHODS[method][0])
    ax.set(title="De-biased (default)" if method == "Default" else method, xlabel="")
figures.finish(figure, "Change in progression for one s.d. of the variable, with 95% interval")
per_sd = {
    method: result.to_frame()[["coef", "lower", "upper"]].mul(X.std(ddof=0), axis=0)
    for method, result in results.items()
}
chapter.figure(
    "primer-bootstrap", figure,
    f"""Three methods on the diabetes data. Each panel shows estimates and 95% intervals, ranked by the size of the
    estimate over the length of its 99% interval. The first two come from {resamples} resamples, and are for ranking. The third is the library's
    default de-biased lasso, here least squares, and only its intervals are meant to cover the true coefficients.""",
    "Three panels of point estimates with intervals; bmi, s5 and bp lead in each.",
    data=pd.concat(per_sd, names=["method", "feature"]).reset_index(),
)  # fmt: skip

# %% [markdown]
r"""
The three agree on the leaders and differ on the serum measurements s1 to s4, which are collinear (s1 and s2 correlate at {{X["s1"].corr(X["s2"]):.2f}}). The de-biased intervals there are long,
which is the honest report: the data cannot say which of them matters. A group test asks whether
*any* of the four does, and that they can say: `debiased.group_test(["s1", "s2", "s3", "s4"])` gives
p = {{debiased.group_test(["s1", "s2", "s3", "s4"]):.5f}}. The classical $F$ test, which assumes errors of one variance, gives {{f_test:.5f}}.
The other two methods give tighter answers by
betting that the variables they left out have no effect. [Part II](ly-designs.ipynb) measures when that bet pays.
"""
