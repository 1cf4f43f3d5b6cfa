"""A book of two small chapters."""

import shutil

from lassobook import sources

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
"""
# Chapter NAME

**What is the mean?**

## Draws

See Figure NAME-figure, [the front page](index.md) and Fan and Ke (2014).
"""

# %% tags=["parameters"]
seed = 0
profile = "paper"
count = 5 * 10

# %%
from lassobook.publishing import claims, figures
from lassobook.publishing.chapter import Chapter
from lassobook.simulation import simulate_table

chapter = Chapter("NAME", globals())
chapter.require("count", count >= 2, "at least 2")
draws = simulate_table(lambda rng: {"u": rng.random()}, count, seed, "u")

# %%
figure, ax = figures.panels()
figures.points(ax, draws, "replicate", "u")
chapter.figure("NAME-figure", figure, "Draws.", "Dots.", data=draws)
chapter.claim("CLAIM", "They are positive.", "A rule.", [claims.positive("Mean", draws["u"])])

# %%
chapter.answer(f"The mean is {draws['u'].mean():.6f}.")
'''


def write(root):
    shutil.copytree(sources.root() / "book/_static", root / "book/_static")
    shutil.copy(sources.root() / "_config.yml", root)
    shutil.copy(sources.root() / "book/references.bib", root / "book")
    (root / "_toc.yml").write_text(CONTENTS)
    (root / "book/index.md").write_text("# Front\n\n{{book.scorecard()}}\n")
    for name, claim in (("one", "FK1"), ("two", "AB1")):
        (root / f"book/{name}.py").write_text(CHAPTER.replace("NAME", name).replace("CLAIM", claim))
    return root


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def edit(file, old, new):
    file.write_text(file.read_text().replace(old, new))
