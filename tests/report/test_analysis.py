"""Findings on tables whose truth is known, and the words that they are given in."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from helpers import close, rate_error, with_ones
from tables import SAMPLES, from_frame

from lassobook.report import analysis
from lassobook.report.analysis import cautions
from lassobook.report.table import load
from lassobook.report.writing import plots, sections
from lassobook.report.writing.summary import summary


def noise(rows=200, columns="abcd", seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({name: rng.standard_normal(rows) for name in columns})
    return frame, rng.standard_normal(rows), rng


def found(findings):
    return [sorted(term.name for term in test.terms) for test in findings.found]


class Report:
    """Every part of a report, without the notebook."""

    def __init__(self, table):
        self.findings = findings = analysis.find(table, resamples=199)
        self.evidence = evidence = analysis.gather_evidence(table, resamples=199)
        self.results = analysis.by_feature(table, findings, evidence)
        self.cautions = cautions.gather(table, findings, evidence.fit)
        parts = [
            summary(table, findings, evidence.fit),
            sections.effects(table, findings),
            sections.levels(table, findings),
            sections.ranking(findings, evidence),
            sections.path(table, findings, evidence),
            sections.reading(table),
        ]
        self.text = BeautifulSoup("".join(part.data for part in parts), "html.parser").text
        plots.effects(table, findings)
        plots.path(table, evidence)
        plots.plt.close("all")


def test_the_summary_gives_direction_and_size_in_the_users_units(tmp_path):
    frame, errors, _ = noise()
    frame["a"] *= 300
    y = 0.01 * frame["a"] - frame["b"] + errors
    report = Report(from_frame(tmp_path, frame.assign(y=[f"{value} kg" for value in y])))
    coef = np.linalg.lstsq(with_ones(frame), y)[0]
    assert found(report.findings) == [["a"], ["b"]]
    close(report.results["coef"], coef[:4])
    assert report.results["finding"].tolist() == [True, True, False, False]
    assert f"With 100 more, 'y' is {100 * coef[0]:.3g} kg higher" in report.text
    assert "kg lower" in report.text
    assert abs(report.evidence.fit.explained - 10 / 11) < 0.03
    assert "support a model of 2 features: 'a', 'b'" in report.text


def test_noise_gives_no_finding_and_no_model_size(tmp_path):
    frame, errors, _ = noise()
    text = Report(from_frame(tmp_path, frame.assign(y=errors))).text
    assert "No finding." in text
    assert "No model size is given" in text


def test_a_model_of_strong_features_holds_them_all(tmp_path):
    frame, errors, _ = noise(columns="abcdefgh")
    y = frame @ np.arange(1, 9) + errors
    assert Report(from_frame(tmp_path, frame.assign(y=y))).evidence.model == list("abcdefgh")


def test_a_feature_with_a_copy_is_found_and_ranked():
    report = Report(load(SAMPLES / "duplicate-in-other-units.csv", "y"))
    assert found(report.findings)[0] == ["Größe"]
    assert report.results.loc["Größe", "rank"] == 1
    assert report.results.loc["square_feet", "note"] == "left out: a copy of 'Größe'"
    assert "The same holds for 'square_feet'" in report.text


def test_near_copies_are_found_as_a_group(tmp_path):
    frame, errors, _ = noise()
    frame["b"] = frame["a"] + 0.01 * frame["b"]
    report = Report(from_frame(tmp_path, frame.assign(y=frame["a"] + errors)))
    assert found(report.findings) == [["a", "b"]]
    effect = report.findings.found[0].effect
    assert 0.7 < effect.lower < 1 < effect.upper < 1.3
    assert report.results["group"].notna().tolist() == [True, True, False, False]


def test_a_near_total_is_found_with_its_parts(tmp_path):
    frame, errors, _ = noise(columns="abcde")
    frame["e"] = frame["a"] + frame["b"] + frame["c"] + 0.01 * frame["e"]
    findings = analysis.find(from_frame(tmp_path, frame.assign(y=frame["e"] + errors)))
    assert found(findings) == [["a", "b", "c", "e"]]
    assert findings.found[0].term.name == "e"


def test_text_is_tested_as_a_whole(tmp_path):
    frame, errors, rng = noise(600)
    level = rng.integers(12, size=600)
    frame["kind"] = np.array(list("mnopqrstuvwx"))[level]
    report = Report(from_frame(tmp_path, frame.assign(y=0.6 * (level % 2) + errors)))
    assert found(report.findings) == [["kind"]]
    assert report.results.query("column == 'kind'")["finding"].tolist() == [True] * 11


def test_an_outlier_with_a_level_of_its_own_is_no_finding(tmp_path):
    frame, errors, _ = noise()
    frame["kind"] = ["odd", *["ash", "elm", "oak"] * 66, "ash"]
    errors[0] = 100
    report = Report(from_frame(tmp_path, frame.assign(y=errors)))
    assert found(report.findings) == []
    assert report.cautions[0].startswith("Row 1 alone")


@pytest.mark.parametrize("rows", [300, 100])
def test_false_findings_are_as_rare_as_promised(tmp_path, rows):
    frame, errors, rng = noise(rows)
    frame["b"] = frame["a"] + 0.1 * frame["b"]
    shares = 1 / np.arange(1, 46)
    frame["kind"] = [f"k{k}x" for k in rng.choice(45, rows, p=shares / shares.sum())]
    frame["rare"] = np.arange(rows) < 3
    table = from_frame(tmp_path, frame.assign(y=errors))
    runs = 200
    false = 0
    for seed in range(runs):
        y = pd.Series(rng.exponential(size=rows), table.y.index)
        findings = analysis.find(replace(table, y=y), resamples=199, seed=seed)
        false += findings.matter_together
    assert false / runs <= 0.05 + 2 * rate_error(0.05, runs)


@pytest.mark.parametrize("columns", [4, 150])
def test_a_kept_column_is_unpenalised_and_always_shown(tmp_path, columns):
    frame, errors, _ = noise(100, [f"x{j}" for j in range(columns)])
    report = Report(from_frame(tmp_path, frame.assign(y=2 * frame["x1"] + errors), keep=["x0"]))
    assert found(report.findings) == [["x1"]]
    assert report.results.loc["x0", "lasso_ols_coef"] != 0
    assert report.results["kept"].sum() == 1
    assert "Not a finding" in report.text


@pytest.mark.parametrize("keep", [[], ["a"]])
def test_a_single_column(tmp_path, keep):
    frame, errors, _ = noise(columns="a")
    report = Report(from_frame(tmp_path, frame.assign(y=frame["a"] + errors), keep=keep))
    assert found(report.findings) == [["a"]]


def test_groups_widen_the_intervals_of_a_panel(tmp_path):
    subjects, errors, rng = noise(40)
    frame = subjects.assign(y=errors, who=np.arange(40)).loc[np.arange(400) // 10]
    frame["y"] += 0.1 * rng.standard_normal(400)
    frame = frame.reset_index(drop=True)
    naive = Report(from_frame(tmp_path, frame))
    grouped = Report(from_frame(tmp_path, frame, groups="who"))
    lengths = [report.results[:4].eval("upper - lower").mean() for report in (naive, grouped)]
    assert 2.8 < lengths[1] / lengths[0] < 4  # the root of ten rows a subject, and a little more
    assert "--groups. It may be 'who'." in naive.cautions[0]
    assert grouped.results["covariance_pvalue"].isna().all()


@pytest.mark.parametrize("likeness", [1, -1])
@pytest.mark.parametrize("opposed", [True, False])
def test_near_copies_that_offset_each_other_are_to_be_read_together(tmp_path, likeness, opposed):
    frame, errors, _ = noise(400)
    frame["b"] = likeness * frame["a"] + 0.25 * frame["b"]
    frame["y"] = 2 * frame["a"] + (-2 if opposed else 2) * likeness * frame["b"] + errors
    report = Report(from_frame(tmp_path, frame))
    assert sorted(found(report.findings)) == [["a"], ["b"]]
    assert any("work against each other" in caution for caution in report.cautions) == opposed


def test_lost_rows_are_the_main_limit(tmp_path):
    frame, errors, _ = noise()
    frame.loc[40:, "c"] = np.nan
    text = Report(from_frame(tmp_path, frame.assign(y=errors), drop_missing=True)).text
    assert "Main limit. Only 40 of 200 rows" in text
    assert "With --exclude c, the analysis would use 200" in text
