"""A reader's method, on the housing design."""

import numpy as np
import pandas as pd
import pytest
from helpers import close
from sklearn.pipeline import make_pipeline

import lassobook as lb
from lassobook.simulation import compare, liu_yu

SMALL = {"designs": ["Housing"], "snrs": [2], "replicates": 3, "resamples": 20}
MEASURES = ["MSE", "coverage", "ReDiscovery"]


@pytest.fixture(autouse=True)
def one_cache(tmp_path_factory, monkeypatch, private_cache):
    monkeypatch.setenv("LASSOBOOK_CACHE", str(tmp_path_factory.getbasetemp() / "compare"))
    monkeypatch.setenv("LASSOBOOK_JOBS", "1")


def least_squares(X, y):
    coef, *_ = np.linalg.lstsq(X, y)
    return {"coef": coef, "lower": coef - 0.05, "upper": coef + 0.05}


def scores(methods, **options):
    return compare(methods, **SMALL | options).summary().set_index("method")[MEASURES]


def test_a_method_meets_the_same_responses_as_the_books():
    def again(X, y, rng):
        return lb.bootstrap(lb.Lasso(), X, y, "residual", 20, random_state=rng, progress=False)

    methods = {"Again": again, "Fitted": lambda X, y: lb.Lasso().fit(X, y), "Bare": lb.Lasso()}
    table = scores(methods)
    assert table.loc["Bare"].equals(table.loc["Fitted"])
    np.testing.assert_allclose(table.loc["Again"], table.loc["Lasso"], rtol=1e-5)
    assert table.loc["Fitted", "MSE"] == pytest.approx(table.loc["Lasso", "MSE"], rel=1e-5)
    assert np.isnan(table.loc["Fitted", "coverage"])


def test_known_answers_get_their_closed_form_scores():
    beta = liu_yu.scenario("Housing", scores=False).beta
    methods = {
        "Truth": lambda X, y: {"coef": beta, "lower": beta, "upper": beta},
        "Zero": lambda X, y: np.zeros(X.shape[1]),
        "Ranking": lambda X, y: {"importance": abs(beta)},
    }
    table = scores(methods)
    close(table.loc["Truth"], [0, 1, 10.5])
    by_chance = np.mean(np.arange(1, 21) ** 2 / len(beta))
    close(table.loc["Zero", ["MSE", "ReDiscovery"]], [beta @ beta, by_chance])
    assert table.loc["Ranking"].isna().tolist() == [True, True, False]
    parts = compare(methods, **SMALL).error_parts().set_index(["method", "part"])["total"]
    close(parts["Zero"][["raw bias²", "variance"]], [beta @ beta, 0])
    assert "Ranking" not in parts


@pytest.fixture
def elsewhere(tmp_path):
    """Least squares from the exported files alone, in shuffled rows."""
    compare({}, **SMALL).export(tmp_path)
    X = pd.read_csv(tmp_path / "Housing-X.csv.gz").to_numpy()
    responses = pd.read_csv(tmp_path / "Housing-y-2.csv.gz")
    fits = [
        pd.DataFrame(least_squares(X, responses[f"y{r}"])).assign(
            design="Housing", snr=2, replicate=r, feature=range(1, X.shape[1] + 1)
        )
        for r in (1, 2, 3)
    ]
    return pd.concat(fits).sample(frac=1, random_state=0)


def test_results_from_the_exported_files_score_as_the_function_does(elsewhere, tmp_path):
    elsewhere.to_csv(tmp_path / "mine.csv", encoding="utf-8-sig")  # with row names, as R writes
    table = scores({"Here": least_squares, "There": tmp_path / "mine.csv"})
    np.testing.assert_allclose(table.loc["There"], table.loc["Here"], rtol=1e-5)
    beta = pd.read_csv(tmp_path / "Housing-beta.csv.gz")["beta"]
    np.testing.assert_allclose(beta, liu_yu.scenario("Housing", scores=False).beta, rtol=1e-8)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda t: t.assign(feature=t["feature"] - 1), "each feature, 1 to 243"),
        (lambda t: t.assign(replicate=t["replicate"] - 1), "replicates from 1"),
        (lambda t: t.query("replicate != 2"), "lack replicate 2"),
        (lambda t: pd.concat([t, t]), "each feature"),
        (lambda t: t.assign(snr=5), "no rows for design 'Housing' at SNR 2"),
        (lambda t: t.rename(columns={"coef": "estimate"}), "They have 'estimate'"),
        (lambda t: t.assign(coef="0,5"), "'coef' of its results is not numeric"),
    ],
)
def test_bad_results_are_refused(elsewhere, spoil, message):
    with pytest.raises(ValueError, match=f"Method 'Mine'.*{message}"):
        scores({"Mine": spoil(elsewhere)})


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (None, "returned nothing"),
        (make_pipeline(lb.Lasso()), "Pipeline has no coef_"),
        (np.zeros(244), "243 features, with no intercept"),
        (np.full(243, np.nan), "missing"),
        ({"beta": np.zeros(243)}, "must give some of"),
        ({"lower": np.zeros(243)}, "both 'lower' and 'upper'"),
        ({"lower": np.ones(243), "upper": np.zeros(243)}, "above"),
    ],
)
def test_bad_answers_are_refused(answer, message):
    with pytest.raises(ValueError, match=f"Method 'Mine'.*{message}"):
        scores({"Mine": lambda X, y: answer})


@pytest.mark.parametrize("name", ["Lasso", "=1+1", "<b>x</b>", "$a$", "_hidden", 3])
def test_a_name_must_be_new_and_plain(name):
    with pytest.raises(ValueError, match="name"):
        scores({name: least_squares})
