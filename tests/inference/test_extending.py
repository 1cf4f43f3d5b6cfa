"""Other regressors, subclasses, and an estimator and a scheme that each live in one file."""

import runpy

import numpy as np
import pandas as pd
import pytest
from helpers import SCHEMES, close, recorded_draws, refits_by_hand, regression
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import cross_decomposition, linear_model, tree

import lassobook as lb
from lassobook import sources
from lassobook.simulation import count_fits


def example(file, name):
    """A class from the contributors' page."""
    return runpy.run_path(str(sources.root() / "book/_examples" / file))[name]


AdaptiveLasso = example("adaptive_lasso.py", "AdaptiveLasso")
MovingBlocks = example("moving_blocks.py", "MovingBlocks")


class Halved(lb.Lasso):
    def fit(self, X, y):
        super().fit(X, y)
        self.coef_ /= 2
        return self


class Overwrites(lb.Lasso):
    def fit(self, X, y):
        super().fit(X, y)
        X[:] = y[:] = 0
        return self

    def predict(self, X):
        predicted = super().predict(X)
        X[:] = 0
        return predicted


class HalvedAdaptive(AdaptiveLasso):
    """It inherits a fit_resamples that no longer matches its fit."""

    def fit(self, X, y):
        super().fit(X, y)
        self.coef_ /= 2
        return self


@pytest.mark.parametrize("resampling", SCHEMES)
@pytest.mark.parametrize(
    "estimator",
    [
        linear_model.Ridge(3.0),
        linear_model.LinearRegression(fit_intercept=False),
        linear_model.LinearRegression(copy_X=False),
        cross_decomposition.PLSRegression(2),
        cross_decomposition.PLSRegression(2, copy=False),
        Overwrites(0.1),
        Halved(0.1),
        AdaptiveLasso(0.1),
        HalvedAdaptive(0.1),
    ],
    ids=repr,
)
def test_any_regressor_is_refitted_by_its_own_fit(estimator, resampling):
    X, y = regression(40, 6)
    before = np.column_stack([X, y])
    draws = recorded_draws(resampling, count=6, units=40)
    result = lb.bootstrap(estimator, X, y, resampling, draws=draws)
    assert np.array_equal(np.column_stack([X, y]), before)
    assert not hasattr(estimator, "coef_")
    close(result.draws, refits_by_hand(estimator, X, y, resampling, draws))
    assert isinstance(result, lb.RankingResult)
    assert result.to_frame().shape == (6, 5)
    assert type(estimator).__name__ in repr(result)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    seed=st.integers(0, 999),
    p=st.sampled_from([1, 5, 700]),
    resampling=st.sampled_from(SCHEMES),
    options=st.fixed_dictionaries({"standardize": st.booleans(), "fit_intercept": st.booleans()}),
)
def test_batches_clones_and_the_library_give_the_same_lasso(seed, p, resampling, options):
    class Cloned(lb.Lasso):
        def fit(self, X, y):
            return super().fit(X, y)

    class Batched(lb.Lasso):
        def fit_resamples(self, resamples):
            return resamples.lasso(self.alpha_, standardize=self.standardize, start=self.coef_)

    X, y = regression(30, p, seed)
    library, cloned, batched = (
        lb.bootstrap(kind(0.3, **options), X, y, resampling, 5, random_state=seed).draws
        for kind in (lb.Lasso, Cloned, Batched)
    )
    close(cloned, library)
    close(batched, library)


def test_a_subclass_of_the_debiased_lasso_keeps_pvalues_only_with_its_fit():
    class Renamed(lb.DebiasedLasso):
        pass

    class Refitted(lb.DebiasedLasso):
        def fit(self, X, y):
            return super().fit(X, y)

    X, y = regression(40, 4)
    assert isinstance(lb.bootstrap(Renamed(), X, y, n_resamples=9), lb.InferenceResult)
    with pytest.raises(ValueError, match="fit not overridden"):
        lb.bootstrap(Refitted(), X, y, n_resamples=9).group_test([0])


def test_clones_get_names_and_their_own_resamples_groups():
    seen = []

    class Spy(linear_model.Ridge):
        def fit(self, X, y, groups=None):
            seen.append((list(X.columns), X["site"].tolist(), list(groups)))
            return super().fit(X, y)

    X, y = regression(30, 2)
    sites = np.arange(30) % 6
    table = pd.DataFrame(X, columns=["a", "b"]).assign(site=sites)
    lb.bootstrap(Spy(), lb.Design(table), y, "paired", 4, groups=sites)
    assert len(seen) == 5
    for names, site_of_row, groups in seen:
        assert names == ["a", "b", "site"]
        assert site_of_row == groups


@pytest.mark.filterwarnings("ignore:X has constant")
def test_groups_reach_the_folds_or_the_estimator_is_refused():
    class PassesOn(lb.Lasso):
        def fit(self, X, y, **options):
            return super().fit(X, y, **options)

    X, y = regression(20, 30)
    groups = np.arange(60) % 20
    X, y = X[groups], y[groups]
    result = lb.bootstrap(PassesOn(), X, y, n_resamples=2, groups=groups)
    assert result.estimator.alpha_ == lb.Lasso().fit(X, y, groups).alpha_
    for estimator in (Halved(), linear_model.LassoCV()):
        with pytest.raises(ValueError, match="takes no groups"):
            lb.bootstrap(estimator, X, y, groups=groups)


def test_clones_share_a_designs_nodewise_fits():
    class Refitted(lb.DebiasedLasso):
        def fit(self, X, y):
            return super().fit(X, y)

    X, y = regression(40, 20)
    estimator = Refitted(0.2, 0.1, method="nodewise")
    assert count_fits(lb.bootstrap, estimator, lb.Design(X), y, "wild", 5) == 20 + 1 + 5


@pytest.mark.parametrize(
    "estimator", [lb.LassoOLS(0.1), lb.LassoPartialRidge(0.1), linear_model.Ridge()], ids=repr
)
def test_a_new_scheme_serves_every_estimator(estimator):
    X, y = regression(40, 6)
    scheme = MovingBlocks(7)
    result = lb.bootstrap(estimator, X, y, scheme, 6, random_state=3)
    rows = scheme.draw(np.random.default_rng([3, 0]), 6, 40)
    close(result.draws, refits_by_hand(estimator, X, y, "residual", rows))
    assert result.resampling == "movingblocks"


def test_moving_blocks_see_errors_that_are_correlated_in_time():
    rng = np.random.default_rng(0)
    x, errors = (np.convolve(rng.normal(size=2004), np.ones(5), "valid") for _ in range(2))
    estimator = lb.DebiasedLasso(0.01, 0.1, method="nodewise")
    blocks, single = (
        lb.bootstrap(estimator, x[:, None], x + errors, scheme).draws.std()
        for scheme in (MovingBlocks(100), "residual")
    )
    correlations = 1 - abs(np.arange(-4, 5)) / 5  # of a moving sum of five
    assert blocks / single == pytest.approx(np.sqrt(np.sum(correlations**2)), rel=0.2)


def test_a_scheme_with_multipliers_serves_the_default_debiased_lasso():
    class Signs(lb.Scheme):
        def draw(self, rng, count, units):
            return rng.choice([-1.0, 1.0], (count, units))

        def resample(self, draws, residuals, unit_of_row):
            return lb.Resampled(draws[:, unit_of_row] * residuals)

        def multipliers(self, draws, residuals):
            return draws

    X, y = regression(30, 4)
    Z = np.linalg.pinv(X - X.mean(axis=0))
    signs = Signs().draw(np.random.default_rng([0, 0]), 5, 30)
    result = lb.bootstrap(lb.DebiasedLasso(), X, y, Signs(), 5)
    close(result.draws, signs @ Z.T / np.linalg.norm(Z, axis=1))


class Returns(MovingBlocks):
    """A scheme that gives whatever it is told to."""

    def __init__(self, resampled, resamples_rows=False):
        super().__init__(2)
        self.resampled = resampled
        self.resamples_rows = resamples_rows

    def resample(self, draws, residuals, unit_of_row):
        return self.resampled


class OneDraw(MovingBlocks):
    def draw(self, rng, count, units):
        return super().draw(rng, 1, units)


class InflatesInPlace(MovingBlocks):
    def resample(self, draws, residuals, unit_of_row):
        residuals *= 1.1
        return super().resample(draws, residuals, unit_of_row)


class RawMultipliers(MovingBlocks):
    def multipliers(self, draws, residuals):
        return residuals[draws]


class Subsample(lb.Scheme):
    """Keep a share of the rows, and count each several times."""

    resamples_rows = True

    def __init__(self, share, times):
        self.share = share
        self.times = times

    def draw(self, rng, count, units):
        return rng.permuted(np.tile(np.arange(units), (count, 1)), axis=1)

    def resample(self, draws, residuals, unit_of_row):
        return lb.Resampled(residuals, self.times * (draws < self.share * len(residuals)))


def test_doubled_half_samples_vary_as_paired_resamples_do():
    X, y = regression(400, 4)
    estimator = lb.DebiasedLasso(0.05, 0.05, method="nodewise")
    halves, paired = (
        lb.bootstrap(estimator, X, y, scheme, 2000).draws.std(axis=0)
        for scheme in (Subsample(0.5, 2), "paired")
    )
    assert abs(halves / paired - 1).max() < 4 / np.sqrt(2000)


class NotFinite(lb.Lasso):
    def fit_resamples(self, resamples):
        return resamples.lasso(self.alpha_) * np.nan


class WrongShape(lb.Lasso):
    def fit_resamples(self, resamples):
        return self.coef_


@pytest.mark.parametrize(
    ("estimator", "resampling", "message"),
    [
        (lb.Lasso, "wild", "must be an instance"),
        (linear_model.LogisticRegression(), "wild", "scikit-learn regressor"),
        (tree.DecisionTreeRegressor(), "wild", "must have coef_"),
        (WrongShape(), "wild", r"fit_resamples must return .* \(4, 3\)"),
        (lb.Lasso(), MovingBlocks, "an instance of a Scheme"),
        (lb.DebiasedLasso(), MovingBlocks(2), "MovingBlocks has none"),
        (NotFinite(), "wild", "fit_resamples must return a finite"),
        (lb.Lasso(), OneDraw(2), "draw must give 4 rows"),
        (lb.Lasso(), InflatesInPlace(2), "read-only"),
        (lb.Lasso(), Returns(np.ones((4, 20))), "must give a Resampled"),
        (lb.Lasso(), Returns(lb.Resampled(np.full(20, np.nan))), "finite errors"),
        (lb.Lasso(), Returns(lb.Resampled(np.ones(20), np.zeros((4, 20))), True), "some rows"),
        (lb.DebiasedLasso(), RawMultipliers(2), "multipliers to have mean 0 and variance 1"),
        (lb.DebiasedLasso(method="nodewise"), Subsample(0.8, 1), "counts to have mean 1 and var"),
        (lb.Lasso(), Returns(lb.Resampled(np.ones((4, 19)))), r"errors of shape \(4, 20\)"),
        (lb.Lasso(), Returns(lb.Resampled(np.ones(20), np.ones((4, 20)))), "resamples_rows"),
        (lb.Lasso(), Returns(lb.Resampled(np.ones(20), np.full((4, 20), 0.5)), True), "0, 1, 2"),
    ],
)
def test_a_wrong_extension_is_told_what_is_wrong(estimator, resampling, message):
    X, y = regression(20, 3)
    with pytest.raises((TypeError, ValueError), match=message):
        lb.bootstrap(estimator, X, y, resampling, 4)


def test_a_scheme_must_say_that_it_keeps_groups_whole():
    X, y = regression(20, 3)
    with pytest.raises(ValueError, match=r"MovingBlocks might break up .* keeps_groups"):
        lb.bootstrap(lb.Lasso(), X, y, MovingBlocks(2), groups=np.arange(20) // 2)
