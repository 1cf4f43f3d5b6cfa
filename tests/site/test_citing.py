"""A cited figure stays at its address, and can be checked."""

import json
import re
import subprocess

import pybtex.database
import pytest
from bs4 import BeautifulSoup
from small_book import edit, snapshot

from lassobook import sources
from lassobook.context import Context
from lassobook.execution.errors import BuildError
from lassobook.publishing.archive import Archive
from lassobook.site import archiving
from lassobook.site.build import Build
from lassobook.site.verifying import verify

URL = "https://example.org/book"


def commit(root, site):
    """Stand in for a commit: a site's records name that of lassobook's own checkout."""
    name = subprocess.check_output(["git", "hash-object", root / "book/one.py"], text=True).strip()
    entries = json.loads((site / "figures.json").read_text())
    for entry in entries:
        entry["stamp"]["commit"] = name
    (site / "figures.json").write_text(json.dumps(entries))
    return name


def text_of(page):
    return BeautifulSoup(page.read_text(), "html.parser").text


def test_a_cited_figure_outlives_a_change(root, tmp_path):
    archive = Archive(root / "data/archive")
    context = Context(str(tmp_path / "cache"), jobs=1, archive=str(archive.folder))
    site = tmp_path / "site"
    Build(site, root=root, url=URL).run()
    assert "one-figure: it has none" in archiving.unarchived(site, archive)
    first = commit(root, site)
    assert len(archiving.add(site, archive)) == 2
    assert archiving.add(site, archive) == []
    assert "the numbers agree" in verify("one-figure", root, context)

    Build(site, root=root, url=URL).run(("one",))
    ((key, cited),) = pybtex.database.parse_file(site / "figures/one-figure.bib").entries.items()
    assert key == "lassobook-one-figure-v1"
    assert cited.fields["title"] == "{Figure one-figure (version 1): Draws}"
    address = cited.fields["url"].removeprefix(f"{URL}/")
    as_cited = {path.name: content for path, content in snapshot(site / address).items()}
    assert "This is the current version" in text_of(site / address / "index.html")

    edit(root / "book/one.py", "rng.random()", "2 * rng.random()")
    edit(root / "book/two.py", '"Draws."', '"Uniform draws."')
    with pytest.raises(BuildError, match=r"(?s)do not agree; 'u' differs.*git worktree add"):
        verify("one-figure", root, context)
    Build(site, root=root, url=URL).run()
    assert "not archived" in (site / "figures/one-figure.bib").read_text()
    advice = archiving.unarchived(site, archive)
    assert re.search(r"(?s)one-figure: 'u' differs.*caption has changed.*lassobook archive", advice)
    commit(root, site)
    archiving.add(site, archive)

    empty = tmp_path / "empty"
    Build(empty, root=root, url=URL).run()
    assert archiving.unarchived(empty, archive) is None
    for name in ("one-figure.csv", "one-figure.svg", "one-figure.bib"):
        assert (empty / address / name).read_bytes() == as_cited[name]
    page = empty / address / "index.html"
    assert "Superseded: its numbers have changed" in text_of(page)
    assert 'href="../v2/index.html"' in page.read_text()
    assert "only its drawing or caption" in text_of(empty / "archive/two-figure/v1/index.html")
    assert f"Version 1 (commit {first[:7]}; its numbers" in text_of(empty / "one.html")

    with pytest.raises(BuildError, match=f"(?s)made by other code.*{first}"):
        verify(key, root, context)
    assert "agree" in verify(key, root, context, against=empty / address / "one-figure.csv")
    with pytest.raises(BuildError, match="Did you mean 'one-figure'"):
        verify("one-figur", root, context)


@pytest.mark.parametrize(
    ("stamp", "message"),
    [
        ({"seed": 3}, "seed 0"),
        ({"changed": {"profile": "quick"}}, "papers' settings"),
        ({"commit": 40 * "a" + "+changes"}, "Commit your changes"),
    ],
)
def test_only_what_can_be_reproduced_is_archived(tmp_path, stamp, message):
    usual = {"version": "0.2.0", "commit": 40 * "a", "seed": 0, "year": 2027, "changed": {}}
    entry = {"id": "f", "caption": "", "files": {"csv": "f.csv"}, "stamp": usual | stamp}
    (tmp_path / "figures.json").write_text(json.dumps([entry]))
    (tmp_path / "provenance.json").write_text("{}")
    with pytest.raises(BuildError, match=message):
        archiving.add(tmp_path, Archive(tmp_path / "archive"))
    assert not (tmp_path / "archive").exists()


def test_the_first_release_is_version_1():
    archive = Archive(sources.data("archive"))
    firsts = [archive.versions(id)[0] for id in archive.ids()]
    released = [first for first in firsts if first.stamp.version == "0.1.0"]
    assert {first.stamp.commit[:7] for first in released} == {"4b82928"}
    assert sum(first.exhibit["kind"] == "figure" for first in released) == 44


@pytest.mark.site
def test_every_figure_is_its_newest_archived_version(site):
    if advice := archiving.unarchived(site.folder, Archive(sources.data("archive"))):
        pytest.fail(advice, pytrace=False)
    assert all(entry["version"] for entry in site.published("figures"))


@pytest.mark.site
def test_the_archives_links_and_keys(site):
    for page in site.folder.glob("archive/**/index.html"):
        parsed = BeautifulSoup(page.read_text(), "html.parser")
        for tag in parsed.select("[href], [src]"):
            target, _, anchor = (tag.get("href") or tag["src"]).partition("#")
            assert (page.parent / target).is_file(), page
            assert not anchor or anchor in site.ids(target.rpartition("/")[2])
        assert not re.search(r"\]\(|\{cite|\*\*", parsed.body.text), page
    entries = [path.read_text() for path in site.folder.glob("archive/*/*/*.bib")]
    assert len(pybtex.database.parse_string("".join(entries), "bibtex").entries) == len(entries)


@pytest.mark.site
@pytest.mark.parametrize("id", ["fk-fig1", "fk-table1"])
def test_an_old_link_leads_to_the_old_version(site, tab, id):
    (entry,) = (entry for entry in site.published("figures") if entry["id"] == id)
    tab.goto(f"{entry['page']}#{id}")
    tab.click(f"a[href='archive/{id}/v1/index.html']")
    assert "Superseded" in tab.inner_text("body")
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
