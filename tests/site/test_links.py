import pytest

from lassobook.site import links

ANCHORS = {"X1": "x1", "X1a": "x1a", "Figure fk-fig1": "fk-fig1"}


@pytest.mark.parametrize(
    ("chapter", "site"),
    [
        ("Fan and\nKe (2014) ask", "{cite:t}`fan2014` ask"),
        ("(Zhang, 2010; Zhang and Zhang, 2014)", "({cite:alp}`zhang2010`; {cite:alp}`zhang2014`)"),
        ("van de Geer et al. (2014)", "{cite:t}`geer2014`"),
        ("Figure\nfk-fig1, X1, X12.", "[Figure fk-fig1](#fk-fig1), [X1](#x1), X12."),
        ("X1a, X1b and X1ab", "[X1a](#x1a), X1b and X1ab"),
        ("$X1$, `X1` and [X1](one.py#x1)", "$X1$, `X1` and [X1](#x1)"),
        ("[a](one.py) [b](one.md#c)", "[a](one.ipynb) [b](one.md#c)"),
        ("[a](two.py#b)", "[a](https://example.org/two.html#b)"),
        ("the [law](one.py#equation-a-law)", "the [law](#equation-a-law)"),
        ('<a id="b"></a>\n\n## B', "(b)=\n## B"),
        (
            "$$a$$\n\n$$\n\\sqrt{{n}}\n\\tag{a law}\n$$",
            "$$a$$\n\n(equation-a-law)=\n$$\n\\sqrt{{n}}\n$$",
        ),
    ],
)
def test_for_the_site(chapter, site):
    assert links.for_site(chapter, ANCHORS, ["one"], "https://example.org/") == site


def test_a_download_links_to_the_published_book_or_not_at_all():
    text = "[a](one.py#b), [c](two.md)"
    assert links.for_download(text, None) == "a, c"
    assert links.for_download(text, "https://example.org") == (
        "[a](https://example.org/one.html#b), [c](https://example.org/two.html)"
    )
