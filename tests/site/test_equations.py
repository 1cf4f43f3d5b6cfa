"""The labels of equations, and the links to them."""

import re

import pytest
from sphinx.cmd.build import build_main


def test_in_print_an_equation_has_its_name_and_a_label_for_links(tmp_path):
    page = "T\n=\n\n:ref:`law <equation-a-law>`\n\n.. _equation-a-law:\n\n.. math:: x\n"
    (tmp_path / "one.rst").write_text(page)
    (tmp_path / "index.rst").write_text("Book\n====\n\n.. toctree::\n\n   one\n")
    options = ["-b", "latex", "-q", "-C", "-D", "extensions=lassobook.site.equations"]
    assert build_main([*options, str(tmp_path), str(tmp_path / "out")]) == 0
    (tex,) = (file.read_text() for file in tmp_path.glob("out/*.tex"))
    assert r"\hyperref[\detokenize{one:equation-a-law}]" in tex
    assert r"x\tag{a law}\label{one:equation-a-law}\end{equation*}" in tex


@pytest.mark.site
def test_equations_go_by_distinct_names(site):
    labels = []
    for page in site.pages:
        article = site.parsed(page).article
        for equation in article.select(".math[id^='equation-']"):
            labels.append(equation.select_one(".eqno").text.strip("()#"))
        for link in article.select("a[href*='#equation-']:not(.headerlink)"):
            assert re.search("[a-z]", link.text), f"{page} calls an equation {link.text}"
    assert {"limit law", "debiasing"} <= set(labels)
    assert len(set(labels)) == len(labels)
