"""The built book: its verdicts, its anchors, and every page in headless Chromium.

Run after `make book`, with `make check-site`. LASSOBOOK_SITE names another built site.
"""

import json
import os
import shutil
import threading
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pandas as pd
import pytest
import yaml
from bs4 import BeautifulSoup
from playwright.sync_api import expect, sync_playwright

from lassobook import __version__

pytestmark = pytest.mark.site
ROOT = Path(__file__).parents[2]
SITE = Path(os.environ.get("LASSOBOOK_SITE", ROOT / "_build/html"))
TOC = yaml.safe_load((ROOT / "_toc.yml").read_text())
PAGES = [
    f"{name}.html"
    for name in ["index", *(entry["file"] for part in TOC["parts"] for entry in part["chapters"])]
]


def published(name):
    return json.loads((SITE / f"{name}.json").read_text())


@cache
def parsed(page):
    return BeautifulSoup((SITE / page).read_text(), "html.parser")


@cache
def ids(page):
    return {element["id"] for element in parsed(page).select("[id]")}


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def served():
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=SITE))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    program = shutil.which("chromium") or shutil.which("google-chrome")
    assert program, "These tests need chromium or google-chrome on PATH."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-quic"])
        yield browser, f"http://127.0.0.1:{server.server_port}/"
    server.shutdown()


@pytest.fixture
def tab(served):
    """A phone-sized page. It fails the test on any console error or request to another host."""
    browser, address = served
    context = browser.new_context(
        base_url=address,
        viewport={"width": 390, "height": 800},
        permissions=["clipboard-read", "clipboard-write"],
    )
    page = context.new_page()
    problems = []
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.route(
        lambda url: not url.startswith(address),
        lambda route: problems.append(route.request.url) or route.abort(),
    )
    yield page
    context.close()
    assert problems == []


def test_verdicts_are_the_ones_that_the_prose_describes():
    claims = published("claims")
    assert {c["id"]: c["verdict"] for c in claims} == json.loads(
        (ROOT / "tests/verdicts.json").read_text()
    )
    assert all(c["values"] and c["rule"] and c["id"].lower() in ids(c["page"]) for c in claims)


def test_no_cited_anchor_is_lost_and_new_ones_are_listed():
    listed = (ROOT / "tests/anchors.txt").read_text().split()
    assert [a for a in listed if a.split("#")[1] not in ids(a.split("#")[0])] == []
    names = {path.stem for path in SITE.glob("*/*.bib")} | {
        c["id"].lower() for c in published("claims")
    }
    assert names == {anchor.split("#")[1] for anchor in listed}


def test_exports_carry_their_citation():
    stamp = f"version {__version__}, commit {published('provenance')['commit']}, seed 0"
    for figure in published("figures"):
        for suffix in ("svg", "png", "pdf", "bib"):
            assert stamp.encode() in (SITE / f"figures/{figure['id']}.{suffix}").read_bytes()


def test_each_figures_numbers_are_a_tidy_table():
    for figure in published("figures"):
        table = pd.read_csv(SITE / f"figures/{figure['id']}.csv")
        assert len(table) > 1
        assert not {"x", "y", "series"} & set(table), figure["id"]
        assert not table.duplicated().any(), figure["id"]
    sizes = pd.read_csv(SITE / "figures/fk-choice.csv").filter(like="size")
    assert set(sizes.to_numpy().ravel()) == {0, 1, 2, 3, 4}


@pytest.mark.parametrize("page", PAGES)
def test_links_and_text(page):
    for element in parsed(page).select("a[href], img[src]"):
        link = urlsplit(element.get("href") or element["src"])
        if not link.scheme:
            target = unquote(link.path) or page
            assert (SITE / target).is_file()
            assert not link.fragment or unquote(link.fragment) in ids(target)
    article = parsed(page).article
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


@pytest.mark.parametrize("page", PAGES)
def test_page_in_a_browser(tab, page):
    tab.goto(page)
    tab.evaluate("async () => { await window.MathJax?.startup?.promise }")
    assert tab.locator(".math:not(:has(mjx-container)), mjx-merror").count() == 0
    tab.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
    assert tab.evaluate("document.documentElement.scrollWidth") <= 390
    assert tab.evaluate("[...document.images].every(image => image.naturalWidth > 0)")


def test_search(tab):
    tab.goto("search.html?q=ForwardStop")
    expect(tab.locator("#search-results a[href*='fk-open']").first).to_be_visible()


def test_download_code_link_and_citation(tab):
    tab.goto("fk-null.html#fk-fig1")
    with tab.expect_download() as download:
        tab.click("a[href='figures/fk-fig1.csv']")
    assert Path(download.value.path()).read_bytes() == (SITE / "figures/fk-fig1.csv").read_bytes()
    tab.click("a[href='#fk-fig1-code']")
    expect(tab.locator("details[open]")).to_contain_text('"fk-fig1"')
    citation = tab.locator("details.cite").first
    citation.locator("summary").click()
    citation.locator(".highlight").last.hover()
    citation.locator("button.copybtn").last.click()
    assert tab.evaluate("navigator.clipboard.readText()").startswith("@misc{lassobook-fk-fig1")
