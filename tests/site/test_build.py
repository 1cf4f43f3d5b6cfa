"""The build, on a book of two small chapters."""

import json
import shutil
import signal
import sys
import time

import nbformat
import pandas as pd
import psutil
import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner
from PIL import Image
from small_book import CHAPTER, CONTENTS, edit, snapshot

from lassobook import cli, sources
from lassobook.execution.errors import BuildError
from lassobook.site.build import Build


def test_build_rebuild_and_failures(root, tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "commit", lambda: "first")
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
    _, claim = json.loads((site / "claims.json").read_text())
    mean = pd.read_csv(site / "figures/one-figure.csv")["u"].mean()
    page = (site / "one.html").read_text()
    assert (claim["verdict"], claim["page"]) == ("reproduced", "one.html")
    assert claim["values"][0]["estimate"] == pytest.approx(mean)
    assert f"What is the mean?</strong>\nThe mean is {mean:.6f}" in page
    assert 'href="#one-figure"' in page.split("See ")[1][:80]
    assert "two.html#ab1" in (site / "index.html").read_text()  # another paper is scored too
    assert "https://example.org/r/blob/first/" in page
    assert (
        "seed 3. https://example.org/book/one.html#one-figure"
        in Image.open(site / "figures/one-figure.png").info["Description"]
    )
    assert "seed = 3" in nbformat.read(site / "notebooks/one.ipynb", 4).cells[1].source

    edit(root / "book/two.py", "chapter = ", "1 / 0\nchapter = ")
    monkeypatch.setattr(sources, "commit", lambda: "second")
    options = {"parameters": {"count": 7}, "repository": "https://example.org/r"}
    Build(site, root=root, seed=3, **options).run(("one",))  # two is not run again
    verdicts = [claim["verdict"] for claim in json.loads((site / "claims.json").read_text())]
    assert verdicts == ["reproduced", "reproduced (not the paper's setting)"]
    assert "/blob/second/" in (site / "one.html").read_text()
    assert "/blob/first/" in (site / "two.html").read_text()

    good = snapshot(site)
    with pytest.raises(BuildError, match=r"Chapter two failed .* ZeroDivisionError"):
        Build(site, root=root, seed=3).run(("two",))
    with pytest.raises(BuildError, match=r"Unknown parameter cuont.* one"):
        Build(site, root=root, seed=3, parameters={"cuont": 7}).run(("one",))
    edit(root / "book/index.md", "# Front", "# Front\n\n[see](#nowhere)")
    with pytest.raises(BuildError, match=r"index\.md.*nowhere"):
        Build(site, root=root, seed=3).run(("index",))
    with pytest.raises(BuildError, match=r"holds two\.html, which this run would remove"):
        Build(site, root=root).run_alone("one")
    assert snapshot(site) == good
    assert (site / "CNAME").read_text() == "mine"


def test_one_chapter_alone(root, tmp_path):
    edit(root / "book/two.py", "chapter = ", "1 / 0\nchapter = ")
    edit(root / "book/one.py", " and Fan and Ke (2014)", "")
    out = tmp_path / "out"
    page = Build(out, root=root, parameters={"count": 7}, url="https://example.org").run_alone(
        "one"
    )
    assert 'href="https://example.org/index.html"' in page.read_text()
    assert "example.org/one" not in page.read_text() + (out / "figures/one-figure.bib").read_text()
    draws = pd.read_csv(out / "figures/one-figure.csv")["u"]
    assert len(draws) == 7
    assert f"The mean is {draws.mean():.6f}" in page.read_text()
    assert "count = 7" in (out / "figures/one-figure.bib").read_text()

    good = snapshot(out)
    with pytest.raises(BuildError, match="no parameter cuont; it has seed, profile, count"):
        Build(out, root=root, parameters={"cuont": 7}).run_alone("one")
    with pytest.raises(BuildError, match="count must be at least 2, not 1"):
        Build(out, root=root, parameters={"count": 1}).run_alone("one")
    assert snapshot(out) == good


def test_a_parameter_that_was_saved_in_the_script_is_marked(root, tmp_path):
    shutil.copy(sources.root() / "book/fk-nonconvex.py", root / "book")
    shutil.copy(sources.root() / "book/bibliography.md", root / "book")
    (root / "_toc.yml").write_text(f"{CONTENTS}  - file: fk-nonconvex\n  - file: bibliography\n")
    edit(root / "book/fk-nonconvex.py", "replicates = 4000", "replicates = 10**2")
    page = Build(tmp_path / "out", root=root).run_alone("fk-nonconvex")
    assert "was run with replicates = 100." in BeautifulSoup(page.read_text(), "html.parser").text
    claims = json.loads((tmp_path / "out/claims.json").read_text())
    assert all("not the paper's setting" in claim["verdict"] for claim in claims)


def test_a_setting_with_more_columns_than_rows(tmp_path):
    setting = {"n": 30, "p": 60, "design": "equal", "sigma_known": False, "replicates": 30}
    arguments = [text for pair in setting.items() for text in ("-p", *map(str, pair))]
    command = ["run", "fk-setting", "--jobs", "1", "--output", str(tmp_path / "out"), *arguments]
    result = CliRunner().invoke(cli.main, command)
    assert result.exit_code == 0, result.output
    assert "n = 30, p = 60, equal correlation 0.5" in (tmp_path / "out/fk-setting.html").read_text()
    for name in ("null", "size", "power"):
        assert "n = 30, p = 60" in (tmp_path / f"out/figures/fk-setting-{name}.bib").read_text()
    power = pd.read_csv(tmp_path / "out/figures/fk-setting-power.csv")
    assert set(power["test"]) == {"Covariance test", "Spacing test", "Permutation test"}


@pytest.mark.parametrize("command", ["build", "run"])
def test_an_unknown_chapter_lists_the_real_ones(tmp_path, command):
    result = CliRunner().invoke(cli.main, [command, "--output", str(tmp_path), "fk-nul"])
    assert result.exit_code == 1
    assert "fk-null" in result.output


def test_a_truncated_execution_is_run_again(root, tmp_path):
    build = Build(tmp_path / "site", root=root)
    build.run()
    (kept,) = (tmp_path / "cache").glob("executions/*/two/chapter.ipynb")
    kept.write_bytes(kept.read_bytes()[:100])
    build.run(("one",))
    assert nbformat.read(kept, 4).cells


def test_a_dead_kernel_is_reported(root, tmp_path):
    (root / "book/one.py").write_text(CHAPTER + "\n# %%\nimport os\nos._exit(1)\n")
    with pytest.raises(BuildError, match="Chapter one stopped: its kernel died"):
        Build(tmp_path / "site", root=root).run_alone("one")


@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_ending_a_build_ends_its_kernel_and_workers(root, tmp_path, how):
    started = tmp_path / "started"
    endless = f"lambda rng: (open({str(started)!r}, 'w').close(), time.sleep(600))"
    cell = f"\n# %%\nimport time\nsimulate_table({endless}, 2, 0, 'endless')\n"
    (root / "book/one.py").write_text(CHAPTER + cell)
    program = "from pathlib import Path; from lassobook.site.build import Build; "
    program += f"Build(Path('site'), jobs=2, root=Path({str(root)!r})).run_alone('one')"
    build = psutil.Popen([sys.executable, "-c", program], cwd=tmp_path)
    while not started.exists():
        assert build.poll() is None
        time.sleep(0.1)
    family = [build, *build.children(recursive=True)]
    assert len(family) >= 4
    build.send_signal(getattr(signal, how))
    deadline = time.monotonic() + 60
    while any(map(is_alive, family)):
        assert time.monotonic() < deadline, [each.cmdline() for each in filter(is_alive, family)]
        time.sleep(0.1)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_cache_that_cannot_be_written_names_its_setting(root, tmp_path, monkeypatch):
    monkeypatch.setenv("LASSOBOOK_CACHE", str(root / "_toc.yml/cache"))
    with pytest.raises(OSError, match="Set LASSOBOOK_CACHE"):
        Build(tmp_path / "site", root=root).run()
