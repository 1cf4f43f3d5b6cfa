"""Folded code: one bar for neighbouring cells, and the "Code" links that open it."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect

from lassobook.site import cells


def test_neighbours_share_a_bar_until_something_is_shown():
    def folded(title, *outputs):
        metadata = {"tags": ["hide-input"], "title": title}
        return new_code_cell(title.lower(), metadata=metadata, outputs=list(outputs))

    printed = new_output("stream", text="1")
    code = [folded("A"), folded("B"), folded("C", printed), folded("D"), folded("E")]
    notebook = new_notebook(cells=[new_markdown_cell("# T"), *code, new_code_cell(), folded("F")])
    _, first, second, _, third = cells.staged(notebook, str, str, web=True)
    labels = [cell.metadata.mystnb.code_prompt_show for cell in (first, second, third)]
    assert labels == ["Code: A, and 2 more", "Code: D · E", "Code: F"]
    assert first.outputs == [printed]
    assert (second.source, third.source) == ("# %% D\nd\n\n\n# %% E\ne", "f")


@pytest.mark.site
def test_no_two_bars_stand_together(site, page):
    bar = ".tag_hide-input:not(:has(.cell_output))"
    together = f"{bar} + .tag_hide-input, {bar} + div:has(> .code-anchor)"
    assert len(site.parsed(page).select(together)) == 0


@pytest.mark.site
def test_each_code_link_leads_to_the_bar_that_publishes_its_exhibit(site, page):
    for link in site.parsed(page).select(".exhibit-links a[href$='-code']"):
        bar = site.parsed(page).find(id=link["href"][1:]).parent.find_next_sibling()
        if page == "index.html":  # the script of a page's own figure follows it
            assert "def draw(" in bar.details.get_text()
        else:
            assert bar is link.find_previous(class_="tag_hide-input")


@pytest.mark.site
def test_a_code_link_opens_its_bar_each_time(tab):
    tab.goto("fk-null.html#fk-fig1-code")
    opened = tab.locator("details[open]")
    expect(opened).to_contain_text('"fk-fig1"')
    opened.locator("summary").click()
    expect(opened).to_have_count(0)
    tab.click("a[href='#fk-fig1-code']")
    expect(opened).to_contain_text('"fk-fig1"')
