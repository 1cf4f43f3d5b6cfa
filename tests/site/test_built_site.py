"""The built book: its verdicts, its anchors, its links and its downloads."""

from pathlib import Path
from urllib.parse import unquote, urlsplit

import pandas as pd
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.site
ROOT = Path(__file__).parents[2]


def test_no_cited_anchor_is_lost_and_new_ones_are_listed(site):
    listed = (ROOT / "tests/anchors.txt").read_text().split()
    assert [a for a in listed if a.split("#")[1] not in site.ids(a.split("#")[0])] == []
    names = {path.stem for path in site.folder.glob("*/*.bib")} | {
        judged["id"].lower() for c in site.published("claims") for judged in [c, *c["parts"]]
    }
    assert names == {anchor.split("#")[1] for anchor in listed}


def test_exports_carry_their_citation(site):
    for exhibit in site.published("figures"):
        stamp = "version {version}, commit {commit}, seed 0".format(**exhibit["stamp"])
        for suffix, name in exhibit["files"].items():
            if suffix != "csv":
                content = (site.folder / name).read_bytes()
                assert stamp.encode() in content or stamp.encode("utf-16-be") in content, name


def test_each_figures_numbers_are_a_tidy_table(site):
    for figure in (each for each in site.published("figures") if each["kind"] == "figure"):
        table = pd.read_csv(site.folder / f"figures/{figure['id']}.csv")
        assert len(table) > 1
        assert not {"x", "y", "series"} & set(table), figure["id"]
        assert not table.duplicated().any(), figure["id"]
    sizes = pd.read_csv(site.folder / "figures/fk-choice.csv").filter(like="size")
    assert set(sizes.to_numpy().ravel()) == {0, 1, 2, 3, 4}


def test_links_and_text(site, page):
    for element in site.parsed(page).select("a[href], img[src]"):
        link = urlsplit(element.get("href") or element["src"])
        if not link.scheme:
            target = unquote(link.path) or page
            assert (site.folder / target).is_file()
            assert not link.fragment or unquote(link.fragment) in site.ids(target)
    article = site.parsed(page).article
    assert not article.select(".stderr, .traceback")
    assert all(image.get("alt") for image in article.select("img"))
    prose = " ".join(
        text
        for text in article.strings
        if not text.find_parent(["pre", "code"]) and not text.find_parent(class_="math")
    )
    assert [
        mark
        for mark in ("{{", "np.float", "$$", "\\frac", "](", "{cite", "\\tag", " nan")
        if mark in prose
    ] == []


def test_download_code_link_and_citation(site, tab):
    tab.goto("fk-null.html#fk-fig1")
    with tab.expect_download() as download:
        tab.click("a[href='figures/fk-fig1.csv']")
    assert (
        Path(download.value.path()).read_bytes()
        == (site.folder / "figures/fk-fig1.csv").read_bytes()
    )
    tab.click("a[href='#fk-fig1-code']")
    expect(tab.locator("details[open]")).to_contain_text('"fk-fig1"')
    citation = tab.locator("details.cite").first
    citation.locator("summary").click()
    citation.locator(".highlight").last.hover()
    citation.locator("button.copybtn").last.click()
    assert tab.evaluate("navigator.clipboard.readText()").startswith("@misc{lassobook-fk-fig1-v")
