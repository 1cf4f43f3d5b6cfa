# %% [markdown]
r"""
# The library

The chapters call the same public functions that you can. Install them from a clone with `pip install .`.

- Arrays or DataFrames go in, and column names come out. Inputs are never changed.
- There is one penalty scale, that of scikit-learn and glmnet: $\mathrm{RSS}/(2n) + \alpha\lVert b\rVert_1$, on columns centred and scaled to mean square 1. Coefficients are in the units of X.
- `standardize=False` applies the penalty to the raw columns. `fit_intercept=False` scales without centring.
- A `penalty_weights` entry of 0 leaves a column unpenalised, as for a treatment or a known confounder. Infinity keeps it out.
- `groups`, in `fit` and `bootstrap`, labels rows that may be dependent. The paths and their tests assume independent rows.
- `random_state` is 0 by default, so the same call gives the same answer, whatever `n_jobs` is.
- Every lasso fit meets its optimality conditions to $10^{-9}$ of the penalty, or to rounding error if that is larger. One that cannot raises `ArithmeticError`. A path that cannot go on accurately ends, with the status `"precision"`.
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
Does anything matter once age, sex and body mass are allowed for?
"""

# %% tags=["show"]
lb.global_test(X, y, penalty_weights=~X.columns.isin(["age", "sex", "bmi"]))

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
.. autofunction:: lassobook.global_test
.. autoclass:: lassobook.GlobalTest()
```

With thousands of rows and no rare values or outliers, $X^\top e$ is normal under permutation, and both tests draw it as such. They do so when the kurtosis of the residuals, times the largest of any column, is at most $0.003n$.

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

[Real designs](#default-method) describes the default de-biased lasso, and measures how well it holds its level and where it falls short.

```{eval-rst}
.. autofunction:: lassobook.bootstrap
.. autoclass:: lassobook.BootstrapResult()
   :members:
.. autoclass:: lassobook.RankingResult()
.. autoclass:: lassobook.InferenceResult()
   :members:
```

## Your own schemes and estimators

[Contributing](contributing.md#add-an-estimator) has a whole example of each.

```{eval-rst}
.. autoclass:: lassobook.Scheme()
   :members:
.. autoclass:: lassobook.Resampled
.. autoclass:: lassobook.Resamples()
   :members: lasso
```

(dependent-sets)=
## Coefficients that the data cannot determine

A column that is constant, or an exact combination of others, gets NaN for its standard error, interval and p-values, and so do those others. A warning names each such set, and the de-biased lasso lists them in `dependent_sets_`.
The remaining columns are unaffected, and the default's `group_test` can test a whole set. To get intervals, drop one column of the set; under the default method an infinite weight does the same.

With fewer columns than rows, every dependence that is exact to ten digits is found. One that was rounded further, as in single precision, gets very long intervals instead. With more columns than rows, every column is a combination of others, and only sparsity determines the coefficients. These are then reported:

| Dependence | Found if |
|:--|:--|
| Constants and copies | Always |
| A full set of dummies | No other two-valued column stands between them |
| A total and its parts, unless each is two-valued or mostly constant | They lie within 32 adjacent columns ($n/4$, if fewer). For the de-biased lasso up to $p = 5000$, also if the parts are among the total's 23 most correlated columns |
| A column that the selected ones determine | The default de-biased lasso selects them |

## Simulation

```{eval-rst}
.. autofunction:: lassobook.simulation.simulate
.. autofunction:: lassobook.simulation.count_fits
```
"""
