"""The form that lets a chapter be read and rerun in any front end."""

import ast
import re
from types import FunctionType

import jupytext
import pytest

import lassobook as lb
from lassobook import sources
from lassobook.execution import notebooks
from lassobook.publishing import claims, references
from lassobook.simulation import liu_yu
from lassobook.simulation.parcels import fingerprint

BOOK = sources.root() / "book"
SCRIPTS = sorted(BOOK.glob("*.py"))
ANCHORS = (sources.root() / "tests/anchors.txt").read_text().split()
each_chapter = pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)


@each_chapter
def test_it_is_saved_at_the_papers_setting_and_names_its_kernel(script):
    notebook = jupytext.read(script)
    assert notebook.metadata.kernelspec.name == "python3"
    first, *_ = notebooks.cells(notebook, "code")
    assert notebooks.has_tag(first, "parameters")
    saved = {}
    exec(first.source, {}, saved)
    assert saved == {"seed": 0, "profile": "paper", **claims.published("settings")[script.stem]}


@each_chapter
def test_it_has_nothing_that_only_the_site_can_show(script):
    text = script.read_text("utf-8")
    assert "fmt: skip" not in text
    assert not re.findall(r"\{(?:cite|eq|ref|doc)[^}]*\}`|\]\(#|\[\]\(|\.ipynb[)#]|```\{", text)
    for cell in notebooks.cells(notebooks.read(script), "markdown"):
        assert not re.findall(r"\{\{|^\(.*\)=$|^:::|\$\$ \(", cell.source, re.MULTILINE)


@each_chapter
def test_its_links_and_citations_lead_somewhere(script):
    text = script.read_text("utf-8")
    for page, anchor in re.findall(r"\]\(([\w-]+\.\w+)(?:#([\w-]+))?\)", text):
        target = (BOOK / page).read_text("utf-8")
        if anchor and page.endswith(".py"):
            tag = anchor.removeprefix("equation-").replace("-", " ")
            is_labelled = f'<a id="{anchor}">' in target or f"\\tag{{{tag}}}" in target
            assert is_labelled or page.replace(".py", f".html#{anchor}") in ANCHORS

    cited = references.cited_in(text)
    assert ("chapter.references()" in text) or not cited
    for work in cited:
        text = re.sub(work.pattern, "", text)
    assert not re.findall(r"[A-Za-z.\"]+\s+\((?:19|20)\d\d\)|[a-z.], (?:19|20)\d\d[;)]", text)


@pytest.mark.parametrize("name", ["ly-mse", "ly-coverage", "ly-ranking", "ly-open"])
def test_part_two_shares_one_run_of_its_replicate(name):
    tree = ast.parse((BOOK / f"{name}.py").read_text("utf-8"))
    (copy,) = (node for node in tree.body if getattr(node, "name", "") == "replicate")
    namespace = {"__name__": "__main__", "assess": liu_yu.assess}
    namespace |= {public: getattr(lb, public) for public in lb.__all__}
    exec(ast.unparse(copy), namespace)
    original = FunctionType(liu_yu.replicate.__code__, vars(liu_yu))
    assert fingerprint(namespace["replicate"]) == fingerprint(original)
