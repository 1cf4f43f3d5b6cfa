"""The explorers, driven as a reader would, show the numbers of their CSV files."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.site
VIEWS = {
    "fk-limit.html#explore-null": (
        {"compare": "step", "design": "Equal 0.5", "n": "100", "p": "300", "reference": "Exp(1)"},
        "nominal level",
        "true size",
    ),
    "ly-ranking.html#explore-study": (
        {"compare": "design", "metric": "MSE", "errors": "Gaussian", "method": "LassoOLS"},
        "SNR",
        "value",
    ),
}


def shown_values(figure):
    """Each cell's value and error, and the unit of their last digit."""
    cells = [re.findall(r"[-\d.e]+", text) for text in figure.locator("td").all_inner_texts()]
    return [(float(v), float(e), 10.0 ** -len(v.partition(".")[2])) for v, e in cells]


@pytest.mark.parametrize("address", VIEWS)
def test_pick_read_download_and_link(site, tab, address):
    picks, x, value = VIEWS[address]
    id = address.partition("#")[2]
    expected = pd.read_csv(site.folder / f"figures/{id}.csv")
    for name in picks.keys() - {"compare"}:
        expected = expected[expected[name].astype(str) == picks[name]]
    tab.goto(address)
    figure = tab.locator(f"#{id}")
    for name, pick in picks.items():
        figure.locator(f"select[name='{name}']").select_option(pick)

    by_row = expected.sort_values(x, kind="stable")
    shown = shown_values(figure)
    for (mean, error, unit), (_, row) in zip(shown, by_row.iterrows(), strict=True):
        assert abs(mean - row[value]) <= 0.51 * unit
        assert abs(error - row[f"{value} s.e."]) <= 0.51 * unit
    expect(figure.locator(".mark-symbol.role-mark path")).to_have_count(len(expected))
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")

    assert figure.locator("svg.marks").bounding_box()["width"] <= figure.bounding_box()["width"]

    with tab.expect_download() as download:
        figure.get_by_text("Download these values").click()
    assert pd.read_csv(download.value.path()).to_numpy().tolist() == expected.to_numpy().tolist()

    figure.get_by_text("Copy a link").click()
    expect(figure.get_by_role("status")).to_have_text("Copied.")
    link = tab.evaluate("navigator.clipboard.readText()")
    tab.goto("index.html")
    tab.goto(link)
    assert shown_values(figure) == shown


@pytest.mark.parametrize("address", VIEWS)
def test_keyboard_dark_mode_and_a_broken_link(tab, address):
    page, _, id = address.partition("#")
    tab.emulate_media(color_scheme="dark")
    tab.goto(f"{page}?design=<b>&compare=metric#{id}")
    figure = tab.locator(f"#{id}")
    before = shown_values(figure)
    figure.get_by_label("A line for each").focus()
    tab.keyboard.press("Tab")
    tab.keyboard.press("ArrowDown")
    assert before
    assert shown_values(figure) != before
    ink = figure.locator(".role-axis-label text").first.get_attribute("fill")
    assert min(map(int, re.findall(r"\d+", ink))) > 150
