"""What the search finds, in what order, and with what excerpts."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.site


def results(tab, query):
    tab.goto(f"search.html?q={query}")
    expect(tab.locator(".search-summary")).to_contain_text("Search finished")
    return tab.locator("#search-results li")


def first_address(found):
    return found.first.locator("a").get_attribute("href")


@pytest.mark.parametrize(
    ("query", "anchor"),
    [
        ("fk-fig1", "fk-fig1"),
        ("Figure fk-fig1", "fk-fig1"),
        ("fk-table1", "fk-table1"),
        ("x-tuning", "x-tuning"),
        ("FK3", "fk3"),
        ("fk1", "fk1"),
    ],
)
def test_an_id_leads_to_its_anchor(tab, query, anchor):
    found = results(tab, query)
    assert first_address(found).endswith(f".html#{anchor}")
    expect(found.first.locator(".context")).to_contain_text(query, ignore_case=True)


def test_every_cited_anchor_is_in_the_index(site):
    script = (site.folder / "searchindex.js").read_text()
    index = json.loads(script.removeprefix("Search.setIndex(").removesuffix(")"))
    found = {
        f"{index['docnames'][page]}.html#{anchor}"
        for name, places in index["indexentries"].items()
        for page, anchor, _ in places
        if name == anchor
    }
    assert set((Path(__file__).parents[1] / "anchors.txt").read_text().split()) - found == set()


@pytest.mark.parametrize(
    ("term", "chapter"),
    [
        ("SCAD", "fk-nonconvex"),
        ("sure screening", "fk-null"),
        ("covariance test", "primer"),
        ("generalized t-statistic", "ly-ranking"),
        ("spacing test", "fk-open"),
        ("limit law", "fk-null"),
        ("power", "fk-power"),
    ],
)
def test_the_chapter_that_defines_a_term_comes_first(tab, term, chapter):
    assert first_address(results(tab, term)).startswith(f"{chapter}.html")


@pytest.mark.parametrize(
    ("query", "root"),
    [
        ("penalty", "penalt"),
        ("ForwardStop", "forwardstop"),
        ("x-tuning", "tun"),
        ("sigma", "sigma"),
    ],
)
def test_every_excerpt_has_the_word_and_no_tex(tab, query, root):
    found = results(tab, query)
    expect(found.locator(":scope:not(:has(.context, span))")).to_have_count(0)
    excerpts = found.locator(".context").all_inner_texts()
    assert len(excerpts) > 1
    assert [text for text in excerpts if root not in text.lower() or "\\(" in text] == []
