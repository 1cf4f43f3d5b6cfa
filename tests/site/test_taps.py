"""What a tap on a figure or on the contents does, on a phone."""

import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.site


def test_a_tapped_figure_opens_larger(tab):
    tab.goto("fk-null.html")
    small = tab.locator("#fk-fig1 img")
    width = small.bounding_box()["width"]
    small.tap()
    large = tab.locator("dialog[open] img")
    expect(large).to_be_visible()
    assert large.bounding_box()["width"] > 2 * width
    expect(tab.locator("dialog[open] div")).to_have_css("background-image", re.compile("more-"))
    tab.get_by_role("button", name="Close").tap()
    expect(large).to_have_count(0)
    expect(small).to_be_in_viewport()
    small.tap()
    tab.keyboard.press("Escape")
    expect(large).to_have_count(0)


def test_the_contents_close_on_the_section_that_was_tapped(tab):
    tab.goto("fk-null.html")
    tab.locator(".secondary-toggle:visible").tap()
    link = tab.locator("dialog[open] a").last
    section = link.get_attribute("href")
    link.tap()
    expect(tab.locator("dialog[open]")).to_have_count(0)
    expect(tab.locator(f"{section} > :is(h2, h3)")).to_be_in_viewport()
