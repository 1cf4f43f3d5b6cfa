"""What a running chapter shows and saves, outside a build."""

from dataclasses import replace

import pandas as pd
import pytest

from lassobook.publishing import chapter as module
from lassobook.publishing import claims, figures, markup, parameters
from lassobook.publishing.chapter import Chapter

PAPER = {"seed": 0, "profile": "paper", "replicates": 10000, "n": 100, "p": 10}


@pytest.fixture(autouse=True)
def shown(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = []

    def display(data, **options):
        texts.append(data.get("text/markdown") or data["text/plain"])

    monkeypatch.setattr(module, "display", display)
    return texts


def publish(chapter, shown):
    shown.clear()
    table = pd.DataFrame({"size": [1, 2], "power": [0.1, 0.2]})
    figure, ax = figures.panels()
    figures.lines(ax, table, "size", "power")
    chapter.figure("f", figure, "Power.", "It rises.", "Fig. 4", table)
    chapter.claim("FK1", "It is.", "A rule.", [claims.judged("v", 1, None, True)])
    chapter.say(chapter.conclusion("It wins."))
    return "\n".join(shown)


def test_marks_follow_the_parameters_even_if_the_set_up_is_not_rerun(shown, tmp_path):
    namespace = dict(PAPER)
    chapter = Chapter("fk-power", namespace)
    usual = publish(chapter, shown)
    assert "setting" not in usual
    assert "Corresponds to Fig. 4" in usual

    namespace["p"] = 50
    changed = publish(chapter, shown)
    assert "Corresponds" not in changed
    assert "reproduced (not the paper's setting)" in changed
    assert "At the paper's setting: It rises." in changed
    assert "(*At the paper's setting:* It wins.)" in changed

    folder = tmp_path / "lassobook-output/fk-power"
    assert "p = 50" in (folder / "seed=0,p=50/figures/f.bib").read_text()
    assert "p = " not in (folder / "seed=0/figures/f.bib").read_text()
    assert (folder / "seed=0/figures/f.csv").read_text() == "size,power\n1,0.1\n2,0.2\n"


def test_each_part_of_a_claim_has_its_verdict_and_its_evidence(shown):
    parts = [
        claims.Part("It rises.", [claims.signed("rise", 4, 1)]),
        claims.Part("It is large.", [claims.signed("excess", -4, 1)]),
    ]
    Chapter("fk-power", PAPER).claim("FK1", "Both.", "A rule.", parts=parts)
    whole, first, second = shown[0].split("**FK1")[1:]
    assert whole.startswith(": partly.")
    assert first.startswith("a: reproduced.")
    assert second.startswith("b: not reproduced.")
    assert "| holds | rise |" in first
    assert "rise" not in second


@pytest.mark.parametrize("holds", [False, [True, pd.Series([True, False])], pd.Series([]) > 0, []])
def test_words_that_the_results_do_not_bear_out_are_marked_and_stop_a_build(holds):
    chapter = Chapter("fk-power", dict(PAPER))
    assert chapter.conclusion("It wins.", holds=[True, pd.Series([True])]) == "It wins."
    with pytest.warns(UserWarning, match="do not bear out"):
        assert chapter.conclusion("It wins.", holds=holds) == "(*Not so in this run:* It wins.)"

    chapter.context = replace(chapter.context, export="site")
    with pytest.raises(AssertionError, match="It wins"):
        chapter.conclusion("It wins.", holds=holds)
    with pytest.raises(AssertionError, match="It rises"):
        chapter.figure("f", figures.panels()[0], "", "It rises.", data=pd.DataFrame(), holds=holds)
    chapter.namespace["p"] = 50
    assert "At the paper's setting" in chapter.conclusion("It wins.", holds=holds)


def test_a_number_is_not_taken_for_a_condition():
    with pytest.raises(TypeError, match="not true or false"):
        Chapter("fk-power", PAPER).conclusion("It wins.", holds=-0.3)


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (99.6123, 0.0093, "99.612 (0.009)"),
        (-58.94, 29.2, "−59 (29)"),
        (0.2163, 0.00996, "0.216 (0.010)"),
        (-0.0001, 0.05, "0.00 (0.05)"),
        (1.0, 0.0, "1 (0)"),
    ],
)
def test_a_number_has_the_digits_that_its_error_supports(value, error, text):
    assert markup.with_error(value, error).replace(markup.NO_BREAK, " ") == text


@pytest.mark.parametrize(
    ("name", "value"), [("n", 1.5), ("n", "100"), ("p", True), ("seed", -1), ("profile", "fast")]
)
def test_a_value_of_the_wrong_kind_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} must be"):
        Chapter("fk-power", PAPER | {name: value})


def test_a_figure_without_data_warns_and_has_no_csv(tmp_path):
    with pytest.warns(UserWarning, match="no CSV"):
        Chapter("fk-power", PAPER).figure("f", figures.panels()[0], "Empty.", "Nothing.")
    assert {path.suffix for path in tmp_path.rglob("f.*")} == {".svg", ".pdf", ".png", ".bib"}


def test_a_readers_text_stays_text(tmp_path):
    Chapter("fk-power", PAPER).table("t", pd.DataFrame({"name": ["=1+1"], "v": [-1]}), "Names.")
    (file,) = tmp_path.rglob("t.csv")
    assert file.read_text() == "name,v\n'=1+1,-1\n"
    assert markup.code("a` <b>\n") == "`` a` <b> ``"


def test_minus_signs_are_mended_in_text_alone():
    text = markup.prose(["From -1 (-0.5),", "not 10-20, $a = -1$ or `f( -1)`."])
    assert text == "From −1 (−0.5), not 10-20, $a = -1$ or `f( -1)`."


def test_a_parameters_cell_may_hold_expressions():
    cell = "replicates = 10**4  # many\nn = 2 * 50"
    assert parameters.names(cell) == ["replicates", "n"]
    assert parameters.rewrite(cell, {"replicates": 7}) == "replicates = 7  # many\nn = 2 * 50"
