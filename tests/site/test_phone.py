"""Every page on a screen of 390 pixels, with its folds open: all of it can be read."""

import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.site

UNFOLD = """async () => {
    await window.MathJax?.startup?.promise;
    document.querySelectorAll("article details").forEach((fold) => (fold.open = true));
    await document.fonts.ready;
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
}"""

# Any box that hides some of its width, whatever its kind, must scroll and have its arrows painted.
CUT_WITHOUT_A_SIGN = """() => [...document.querySelectorAll("article *")].filter((box) => {
    if (box.clientWidth <= 1 || box.scrollWidth <= box.clientWidth + 1) return false;
    const style = getComputedStyle(box);
    if (style.overflowX === "visible" || box.closest("mjx-assistive-mml")) return false;
    const hasSign = style.backgroundImage.includes("more-") && parseInt(style.borderRightWidth) > 9;
    return !(style.overflowX === "auto" && hasSign);
}).map((box) => `${box.tagName}.${box.className}: ${box.textContent.slice(0, 40)}`)"""

TIGHT_CELLS = """() => [...document.querySelectorAll("article :is(td, th)")]
    .filter((cell) => parseFloat(getComputedStyle(cell).paddingLeft) < 4).length"""

# MathJax pads each glyph's box to the glyph's own height and depth.
CLIPPED = """() => [...document.querySelectorAll("article mjx-container")].filter((formula) => {
    const glyphs = [...formula.querySelectorAll("mjx-c")]
        .filter((glyph) => !glyph.closest("mjx-stretchy-v, mjx-stretchy-h"))
        .map((glyph) => glyph.getBoundingClientRect());
    for (let box = formula; box.tagName !== "ARTICLE"; box = box.parentElement) {
        if (getComputedStyle(box).overflowY === "visible") continue;
        const { top, bottom } = box.getBoundingClientRect();
        if (glyphs.some((it) => it.top < top - 0.5 || it.bottom > bottom + 0.5)) return true;
    }
    return false;
}).map((formula) => formula.textContent)"""

SHOWN_BACKSLASH = "mjx-c.mjx-c5C, mjx-math :text('\\\\')"


ADD_FORMULA = """async (tex) => {
    await MathJax.startup.promise;
    const formula = document.querySelector("article span.math");
    formula.replaceChildren(await MathJax.tex2chtmlPromise(tex, { display: false }));
    MathJax.startup.document.reset().updateDocument();
}"""


def test_nothing_is_cut_or_garbled(tab, page):
    tab.goto(page)
    tab.evaluate(UNFOLD)
    faults = {
        "wider than the screen": tab.evaluate("document.documentElement.scrollWidth") > 390,
        "cut without a sign": tab.evaluate(CUT_WITHOUT_A_SIGN),
        "clipped formulas": tab.evaluate(CLIPPED),
        "backslashes": tab.locator(SHOWN_BACKSLASH).count(),
        "not typeset": tab.locator(".math:not(:has(mjx-container)), mjx-merror").count(),
        "cells without padding": tab.evaluate(TIGHT_CELLS),
        "broken images": tab.evaluate("[...document.images].some(image => !image.naturalWidth)"),
    }
    assert {fault: found for fault, found in faults.items() if found} == {}


def test_a_long_formula_in_a_line_of_text_has_the_sign(tab):
    tab.goto("fk-null.html")
    tab.evaluate(ADD_FORMULA, "+".join("x" * 30))
    formula = tab.locator("article span.math").first
    expect(formula).to_have_css("background-image", re.compile("more-right"))


@pytest.mark.parametrize(("tex", "shown"), [(r"\text{99\% of a\_b}", False), (r"\unknown", True)])
def test_an_escape_in_text_is_understood_and_an_unknown_command_is_seen(tab, tex, shown):
    tab.goto("fk-null.html")
    tab.evaluate(ADD_FORMULA, tex)
    assert bool(tab.locator(SHOWN_BACKSLASH).count()) == shown


def test_the_sign_turns_at_the_end_and_goes_when_there_is_room(tab):
    tab.goto("ly-designs.html")
    formula = tab.locator("#equation-debiasing")
    expect(formula).to_have_css("background-image", re.compile("more-right"))
    formula.evaluate("box => box.scrollLeft = box.scrollWidth")
    expect(formula).to_have_css("background-image", re.compile("more-left"))
    tab.set_viewport_size({"width": 1400, "height": 800})
    expect(formula).to_have_css("background-image", "none")
