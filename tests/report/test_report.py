"""The command, from a file to a page."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from helpers import close, regression
from playwright.sync_api import sync_playwright
from tables import SAMPLES

import lassobook as lb

NAMES = ["<script>alert(1)</script>", "=1+1", "$a_$ {{n}}", "plain"]

INFERENCE = ["feature", "coef", "lower", "upper", "pvalue", "pvalue_adjusted"]
RANKING = ["lasso_ols_coef", "generalized_t", "rank"]
PATH = ["entry_step", "covariance_pvalue"]
VERDICT = ["finding", "finding_pvalue", "column", "group", "kept", "note"]
A4_TEXT = round((210 - 2 * 18) / 25.4 * 96)  # pixels
OVERFLOWING = """() => [...document.querySelectorAll("body *")]
    .filter(tag => tag.getBoundingClientRect().right > innerWidth + 1
        || (tag.clientWidth && tag.scrollWidth > tag.clientWidth + 1))
    .map(tag => tag.outerHTML.slice(0, 80))"""


def report(folder, *arguments):
    command = [Path(sys.executable).with_name("lassobook"), "report", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_report_and_failed_reruns(tmp_path):
    X, y = regression(80, 4)
    X = pd.DataFrame(X, columns=NAMES)
    X.assign(twin=X["plain"], y=y, flat=1).to_csv(tmp_path / "<t>.csv", index=False)
    options = ["--level", "0.9", "--resamples", "199", "--output", "out"]
    done = report(tmp_path, "<t>.csv", "--response", "Y", *options)
    assert done.returncode == 0, done.stderr
    results = pd.read_csv(tmp_path / "out/results.csv")
    page = (tmp_path / "out/report.html").read_text()
    assert list(results) == INFERENCE + RANKING + PATH + VERDICT
    assert results["feature"].tolist() == [NAMES[0], "'=1+1", *NAMES[2:], "twin"]
    assert results["column"][1] == "'=1+1"
    expected = lb.bootstrap(lb.DebiasedLasso(), X, y, n_resamples=199).to_frame(0.9)
    close(results[["coef", "lower", "pvalue"]][:4], expected[["coef", "lower", "pvalue"]])
    assert "<script" not in page
    assert "own-effects" not in re.sub("<.*?>", "", page)
    assert "http" not in page.replace("http-equiv", "").split("base64")[0]
    assert all(text in page for text in ("&lt;script&gt;", "$a_$ {{n}}", "a copy of", "constant"))
    assert str(tmp_path) not in page + (tmp_path / "out/report.ipynb").read_text()

    before = {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    for arguments, message in (
        (["<t>.csv", "--response", "plian"], "Did you mean 'plain'"),
        (["out/results.csv", "--response", "coef"], "overwrite its own input"),
        (["absent.csv", "--response", "y"], "no file"),
    ):
        failed = report(tmp_path, *arguments, "--output", "out")
        assert failed.returncode == 1
        assert message in failed.stderr.splitlines()[-1]
        assert "Traceback" not in failed.stderr
    assert {path: path.read_bytes() for path in (tmp_path / "out").iterdir()} == before


def test_a_second_response_gets_a_folder_of_its_own(tmp_path):
    for response in ("y", "weight"):
        done = report(tmp_path, SAMPLES / "clean.csv", "--response", response)
        assert done.returncode == 0, done.stderr
    assert "weight" in pd.read_csv(tmp_path / "clean-report/results.csv")["feature"].tolist()
    assert "y" in pd.read_csv(tmp_path / "clean-report-weight/results.csv")["feature"].tolist()


@pytest.mark.site
def test_long_names_read_whole_on_a_phone_and_on_paper(tmp_path):
    done = report(tmp_path, SAMPLES / "long-names.csv", "--response", "y", "--output", "out")
    assert done.returncode == 0, done.stderr
    names = pd.read_csv(SAMPLES / "long-names.csv").columns
    with sync_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("google-chrome")
        page = playwright.chromium.launch(executable_path=program).new_page()
        page.goto((tmp_path / "out/report.html").as_uri())
        for media, width in (("screen", 390), ("print", A4_TEXT)):
            page.emulate_media(media=media)
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate(OVERFLOWING) == []
            effects = page.locator("table").first.inner_text()
            assert all(text in effects for text in [*names.drop("y"), "Adjusted p"])
            # Figures are 4.8 inches wide, so their 9-point text stays above 8 pixels.
            assert all(image.bounding_box()["width"] > 320 for image in page.locator("img").all())
