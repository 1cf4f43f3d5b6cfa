"""The labels of equations, and the links to them."""

import re

import pytest

pytestmark = pytest.mark.site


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
