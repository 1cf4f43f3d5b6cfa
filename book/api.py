# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
r"""
# The library

The chapters call the same public functions that you can. Install them from a clone with `pip
install .`.

- Arrays or DataFrames go in, and column names come out. Inputs are never changed.
- There is one penalty scale, that of scikit-learn and glmnet: $\mathrm{RSS}/(2n) + \alpha\lVert
  b\rVert_1$, on columns centred and scaled to mean square 1. Coefficients are in the units of X.
- `standardize=False` applies the penalty to the raw columns. `fit_intercept=False` scales without
  centring.
- A `penalty_weights` entry of 0 leaves a column unpenalised, as for a treatment or a known
  confounder. Infinity keeps it out.
- `groups`, in `fit` and `bootstrap`, labels rows that may be dependent. The paths and their tests
  assume independent rows.
- `random_state` is 0 by default, so the same call gives the same answer, whatever `n_jobs` is.
- Every lasso fit meets its optimality conditions to $10^{-9}$ of the penalty, or to rounding error
  if that is larger. One that cannot raises `ArithmeticError`. A path that cannot go on accurately
  ends, with the status `"precision"`.
- `family="binomial"` or `"cox"` gives the lasso path and the covariance test of a logistic or Cox
  model. There $-\ell/n$ takes the place of $\mathrm{RSS}/(2n)$, and the status `"separation"` ends
  a path whose likelihood has no maximum.
- Bad input raises an error that names the argument and the column. Ties, copies, constant columns
  and $p > n$ are ordinary input. [Speed](speed.md#limits) has the size limits.

## Examples
"""

# %% Parameters tags=["parameters", "remove-cell"]
seed = 0
profile = "paper"

# %%
from sklearn.datasets import load_diabetes

import lassobook as lb

X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
lb.solution_path(X, y, penalty="scad", max_steps=4)

# %%
test = lb.covariance_test(X, y, sigma=54)
test.forward_stop(level=0.1), test.to_frame()["feature"][:5].tolist()

# %% [markdown]
"""
The estimators work in scikit-learn's pipelines and searches. A `Design` lets several fits share
their work on X, and one cross-validation.
"""

# %%
design = lb.Design(X)
for estimator in (lb.Lasso(), lb.LassoOLS(), lb.LassoPartialRidge(), lb.DebiasedLasso()):
    estimator.fit(design, y)
    print(f"{estimator!r:20} alpha {estimator.alpha_:.2f}, bmi {estimator.coef_[2]:.2f}")

# %%
result = lb.bootstrap(lb.DebiasedLasso(), design, y, n_jobs=2)
print("bmi, simultaneously with all:", result.confidence_interval(simultaneous=True)[2].round(2))
print("Any serum measurement:", result.group_test(["s1", "s2", "s3", "s4", "s5", "s6"]))

# %% [markdown]
"""
Which features surely move the response by more than 10 for one standard deviation, and how does
the path go if the response is only high or low?
"""

# %%
X.columns[result.relevance(threshold=10) == "relevant"].tolist()

# %%
lb.covariance_test(X, y > y.median(), family="binomial", max_steps=4)

# %% [markdown]
"""
Does anything matter once age, sex and body mass are allowed for?
"""

# %%
lb.global_test(X, y, penalty_weights=~X.columns.isin(["age", "sex", "bmi"]))

# %% [markdown]
"""
Each function and class has its manual in its docstring, as in `help(lb.bootstrap)`.

<!-- include _api.md -->
"""
