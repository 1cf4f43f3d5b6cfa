# %% [markdown]
r"""
# The library

The chapters call the same public functions that you can. Install them from a clone with `pip install .`.

- Arrays or DataFrames go in, and column names come out. Inputs are never changed.
- There is one penalty scale, that of scikit-learn and glmnet: $\mathrm{RSS}/(2n) + \alpha\lVert b\rVert_1$, on columns centred and scaled to mean square 1. Coefficients are in the units of X.
- `standardize=False` applies the penalty to the raw columns. `fit_intercept=False` scales without centring.
- `random_state` is 0 by default, so the same call gives the same answer, whatever `n_jobs` is.
- Every lasso fit meets its optimality conditions to $10^{-9}$ of the penalty, or to rounding error if that is larger. One that cannot raises `ArithmeticError`.
- Bad input raises an error that names the argument and the column. Ties, copies, constant columns and $p > n$ are ordinary input. [Speed](speed.md#limits) has the size limits.

## Examples
"""

# %% Parameters tags=["parameters"]
seed = 0
profile = "paper"

# %% Set-up
from lassobook.publishing.chapter import Chapter

chapter = Chapter("api", globals())

# %% tags=["show"]
from sklearn.datasets import load_diabetes

import lassobook as lb

X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
lb.solution_path(X, y, penalty="scad", max_steps=4)

# %% tags=["show"]
test = lb.covariance_test(X, y, sigma=54)
test.forward_stop(level=0.1), test.to_frame()["feature"][:5].tolist()

# %% [markdown]
r"""
The estimators work in scikit-learn's pipelines and searches. A `Design` lets several fits share their work on X, and one cross-validation.
"""

# %% tags=["show"]
design = lb.Design(X)
for estimator in (lb.Lasso(), lb.LassoOLS(), lb.LassoPartialRidge(), lb.DebiasedLasso()):
    estimator.fit(design, y)
    print(f"{estimator!r:20} alpha {estimator.alpha_:.2f}, bmi {estimator.coef_[2]:.2f}")

# %% tags=["show"]
result = lb.bootstrap(lb.DebiasedLasso(), design, y, n_jobs=2)
print("bmi, simultaneously with all:", result.confidence_interval(simultaneous=True)[2].round(2))
print("Any serum measurement:", result.group_test(["s1", "s2", "s3", "s4", "s5", "s6"]))

# %% [markdown]
r"""
## Paths and tests

```{eval-rst}
.. autofunction:: lassobook.solution_path
.. autoclass:: lassobook.SolutionPath()
   :members:
.. autofunction:: lassobook.covariance_test
.. autoclass:: lassobook.CovarianceTest()
   :members:
```

## Estimators

Cross-validation standardises each training fold by itself, and weights folds by their size. The search stops early once its curve has been clearly above its minimum for five grid points and the fits have
over 100 columns, or once the fits use nearly all the rows. Pass `alphas` to evaluate a whole grid.

```{eval-rst}
.. autoclass:: lassobook.Lasso
   :members: fit, predict
.. autoclass:: lassobook.LassoOLS
.. autoclass:: lassobook.LassoPartialRidge
.. autoclass:: lassobook.DebiasedLasso
.. autoclass:: lassobook.Design
```

## The bootstrap

[Coverage](#validity) measures how well the default holds its level, and where it fails.

```{eval-rst}
.. autofunction:: lassobook.bootstrap
.. autoclass:: lassobook.BootstrapResult()
   :members:
```

## Simulation

```{eval-rst}
.. autofunction:: lassobook.simulation.simulate
```
"""
