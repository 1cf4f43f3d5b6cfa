"""The build, on a book of two small chapters."""

import json
import shutil

import nbformat
import pandas as pd
import pytest
from click.testing import CliRunner
from PIL import Image

from lassobook import cli, sources
from lassobook.execution.errors import BuildError
from lassobook.site.build import Build

CONTENTS = """
format: jb-book
root: index
parts:
- caption: A
  chapters:
  - file: one
  - file: two
"""
CHAPTER = '''# %% [markdown]
r"""
# Chapter NAME

The mean is {{draws.mean():.6f}}; see [](#NAME-figure).
"""

# %% tags=["parameters"]
seed = 0
profile = "paper"
count = 50

# %%
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import simulate

chapter = Chapter("NAME", globals())
draws = simulate(lambda rng: {"u": rng.random()}, count, seed, "u")["u"]
figure, ax = figures.panels()
figures.scatter(ax, range(count), draws)
chapter.figure("NAME-figure", figure, "Draws.", "Dots.")
chapter.claim("CLAIM", "They are positive.", claims.ORDERING, [claims.positive("Mean", draws)])
'''


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "source"
    shutil.copytree(sources.root() / "book/_static", root / "book/_static")
    shutil.copy(sources.root() / "_config.yml", root)
    shutil.copy(sources.root() / "book/references.bib", root / "book")
    (root / "_toc.yml").write_text(CONTENTS)
    (root / "book/index.md").write_text("# Front\n\n{{book.scorecard()}}\n")
    for name, claim in (("one", "FK1"), ("two", "LY1")):
        (root / f"book/{name}.py").write_text(CHAPTER.replace("NAME", name).replace("CLAIM", claim))
    return root


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def edit(file, old, new):
    file.write_text(file.read_text().replace(old, new))


def test_build_rebuild_and_failures(root, tmp_path):
    site = tmp_path / "site"
    site.mkdir()
    (site / "CNAME").write_text("mine")
    Build(
        site,
        jobs=2,
        root=root,
        seed=3,
        url="https://example.org/book",
        repository="https://example.org/r.git",
    ).run()
    claim = json.loads((site / "claims.json").read_text())[0]
    mean = pd.read_csv(site / "figures/one-figure.csv")["y"].mean()
    page = (site / "one.html").read_text()
    assert (claim["verdict"], claim["page"]) == ("reproduced", "one.html")
    assert claim["values"][0]["estimate"] == pytest.approx(mean)
    assert f"The mean is {mean:.6f}" in page
    assert "https://example.org/r/blob/" in page
    assert (
        "seed 3. https://example.org/book/one.html#one-figure"
        in Image.open(site / "figures/one-figure.png").info["Description"]
    )
    assert "seed = 3" in nbformat.read(site / "notebooks/one.ipynb", 4).cells[1].source

    edit(root / "book/two.py", "chapter = ", "1 / 0\nchapter = ")
    Build(site, root=root, seed=3, parameters={"count": 7}).run(("one",))  # two is not run again
    verdicts = [claim["verdict"] for claim in json.loads((site / "claims.json").read_text())]
    assert verdicts == ["reproduced (not the paper's setting)", "reproduced"]
    assert "mybinder" not in (site / "one.html").read_text()

    good = snapshot(site)
    with pytest.raises(BuildError, match=r"Chapter two failed .* ZeroDivisionError"):
        Build(site, root=root, seed=3).run(("two",))
    with pytest.raises(BuildError, match=r"Unknown parameter cuont.* one"):
        Build(site, root=root, seed=3, parameters={"cuont": 7}).run(("one",))
    edit(root / "book/index.md", "# Front", "# Front\n\n[see](#nowhere)")
    with pytest.raises(BuildError, match=r"index\.md.*nowhere"):
        Build(site, root=root, seed=3).run(("index",))
    assert snapshot(site) == good
    assert (site / "CNAME").read_text() == "mine"


def test_an_unknown_chapter_lists_the_real_ones(tmp_path):
    result = CliRunner().invoke(cli.main, ["build", "--output", str(tmp_path), "fk-nul"])
    assert result.exit_code == 1
    assert "fk-null" in result.output
