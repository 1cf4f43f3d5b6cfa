"""The built book, and headless Chromium to read it with.

Run after `make book`, with `make check-site`. LASSOBOOK_SITE names another built site.
"""

import json
import os
import re
import shutil
import threading
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import small_book
import yaml
from bs4 import BeautifulSoup
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
TOC = yaml.safe_load((ROOT / "_toc.yml").read_text())
PAGES = [
    f"{name}.html"
    for name in ["index", *(entry["file"] for part in TOC["parts"] for entry in part["chapters"])]
]


class Site:
    """The files of the built book."""

    pages = PAGES

    def __init__(self, folder):
        self.folder = folder
        self.parsed = cache(lambda page: BeautifulSoup((folder / page).read_text(), "html.parser"))
        self.ids = cache(lambda page: {tag["id"] for tag in self.parsed(page).select("[id]")})

    def published(self, name):
        return json.loads((self.folder / f"{name}.json").read_text())


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture
def root(tmp_path):
    return small_book.write(tmp_path / "source")


@pytest.fixture(scope="session")
def site():
    return Site(Path(os.environ.get("LASSOBOOK_SITE", ROOT / "_build/html")))


@pytest.fixture(params=PAGES)
def page(request):
    return request.param


@pytest.fixture(scope="module")  # test_rerunning.py starts a Playwright too, and two cannot overlap
def served(site):
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=site.folder))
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
        has_touch=True,
        permissions=["clipboard-read", "clipboard-write"],
    )
    page = context.new_page()
    problems = []
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.route(
        re.compile(f"^(?!{re.escape(address)})"),
        lambda route: problems.append(route.request.url) or route.abort(),
    )
    yield page
    context.close()
    assert problems == []
