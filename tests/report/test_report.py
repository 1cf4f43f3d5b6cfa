import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from helpers import close, regression

import lassobook as lb

NAMES = ["<script>alert(1)</script>", "=1+1", "$a_$ {{n}}", "plain"]

INFERENCE = ["feature", "coef", "lower", "upper", "pvalue", "pvalue_adjusted"]
RANKING = ["lasso_ols_coef", "generalized_t", "rank"]
PATH = ["entry_step", "covariance_pvalue"]


def report(folder, *arguments):
    command = [Path(sys.executable).with_name("lassobook"), "report", *arguments, "--output", "out"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_report_and_failed_reruns(tmp_path):
    X, y = regression(80, 4)
    X = pd.DataFrame(X, columns=NAMES).assign(twin=X[:, 3])
    X.assign(y=y, flat=1).to_csv(tmp_path / "<t>.csv", index=False)
    done = report(tmp_path, "<t>.csv", "--response", "Y", "--level", "0.9", "--resamples", "199")
    assert done.returncode == 0, done.stderr
    results = pd.read_csv(tmp_path / "out/results.csv")
    page = (tmp_path / "out/report.html").read_text()
    assert list(results) == INFERENCE + RANKING + PATH
    assert results["feature"].tolist() == [NAMES[0], "'=1+1", *NAMES[2:], "twin"]
    with pytest.warns(UserWarning, match="duplicated"):
        expected = lb.bootstrap(lb.DebiasedLasso(), X, y, n_resamples=199).to_frame(0.9)
    close(
        results[["coef", "lower", "pvalue_adjusted"]],
        expected[["coef", "lower", "pvalue_adjusted"]],
    )
    assert "<script" not in page
    assert "http" not in page.replace("http-equiv", "").split("base64")[0]
    assert all(
        text in page
        for text in ("&lt;script&gt;", "$a_$ {{n}}", "duplicate another feature", "(constant)")
    )

    before = {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    for arguments, message in (
        (["<t>.csv", "--response", "plian"], "Did you mean 'plain'"),
        (["out/results.csv", "--response", "coef"], "overwrite its own input"),
        (["absent.csv", "--response", "y"], "no file"),
    ):
        failed = report(tmp_path, *arguments)
        assert failed.returncode == 1
        assert message in failed.stderr
        assert len(failed.stderr.strip().splitlines()) <= 2
    assert {path: path.read_bytes() for path in (tmp_path / "out").iterdir()} == before
