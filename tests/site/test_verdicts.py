"""The built book's verdicts: as pinned, as their evidence says, and as the front page tells."""

import json
from collections import Counter
from pathlib import Path

import pytest

pytestmark = pytest.mark.site
PINNED = json.loads((Path(__file__).parents[1] / "verdicts.json").read_text())


@pytest.fixture
def claims(site):
    return site.published("claims")


@pytest.fixture
def assertions(claims):
    """The verdict of each part, and of each claim that has none."""
    return {one["id"]: one["verdict"] for c in claims for one in c["parts"] or [c]}


def linked_from(element):
    return [link.get_text() for link in element.select("a.reference")]


def test_verdicts_are_the_ones_that_the_prose_describes(site, claims):
    assert {one["id"]: one["verdict"] for c in claims for one in [c, *c["parts"]]} == PINNED
    assert all(c["values"] and c["rule"] and c["id"].lower() in site.ids(c["page"]) for c in claims)


def test_a_claim_is_partly_only_if_its_parts_differ(claims, assertions):
    assert "partly" not in assertions.values()
    for claim in claims:
        scored = {part["verdict"] for part in claim["parts"]} - {"finding"}
        assert (claim["verdict"] == "partly") == ("reproduced" in scored and len(scored) > 1)


def test_nothing_is_reproduced_on_a_condition_that_is_unclear(claims, assertions):
    for claim in claims:
        for value in claim["values"]:
            if assertions[value["part"] or claim["id"]] == "reproduced":
                assert value["outcome"] in ("holds", None), value["name"]


def test_the_scorecard_counts_each_assertion_once(site, assertions):
    listed = Counter()
    for row in site.parsed("index.html").select("#scorecard tbody tr"):
        verdict = row.td.get_text().strip()
        listed.update((name, verdict) for name in linked_from(row))
    assert listed == Counter(item for item in assertions.items() if item[1] != "finding")


def test_the_front_pages_words_agree_with_the_scorecard(site, assertions):
    page = site.parsed("index.html")
    assert {PINNED[name] for name in linked_from(page.select_one("#what-holds"))} == {"reproduced"}
    failures = {name for name, verdict in assertions.items() if verdict == "not reproduced"}
    assert set(linked_from(page.select_one("#what-does-not"))) == failures


def test_the_front_page_opens_with_a_figure(site):
    article = site.parsed("index.html").article
    assert article.select_one("figure, h2")["id"] == "overview"


def test_no_words_are_marked_as_untrue(site, page):
    assert "Not so in this run:" not in str(site.parsed(page).article)
