"""A chapter rerun with other parameters: downloaded, under papermill; and in JupyterLab."""

import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

from lassobook import __version__

pytestmark = pytest.mark.site
ROOT = Path(__file__).parents[2]
SITE = Path(os.environ.get("LASSOBOOK_SITE", ROOT / "_build/html"))
SLOW = 180_000  # milliseconds
MARK = "not the paper's setting"


def papermill(folder, chapter, *parameters):
    shutil.copy(SITE / f"notebooks/{chapter}.ipynb", folder)
    command = [
        sys.executable,
        "-m",
        "papermill",
        f"{chapter}.ipynb",
        "out.ipynb",
        "-p",
        *parameters,
    ]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def text_of(path):
    """What a reader sees, but for the code."""
    parts = []
    for cell in nbformat.read(path, 4).cells:
        if cell.cell_type == "markdown":
            parts.append(cell.source)
        parts += [out.get("data", {}).get("text/markdown", "") for out in cell.get("outputs", ())]
    return "\n".join(parts)


def power_at_four(folder):
    """From the saved figure's table, as the prose should print it."""
    (file,) = folder.glob("lassobook-output/fk-power/*p=50/figures/fk-fig4.csv")
    table = pd.read_csv(file).query("signals == 2 and design == 'orthogonal' and theta == 4")
    return f"{table.set_index('test')['power']['Covariance, simulated']:.0%} of the time"


def test_a_downloaded_notebook_tells_of_the_new_run_alone(tmp_path):
    done = papermill(tmp_path, "fk-power", "replicates", "200", "-p", "p", "50")
    assert done.returncode == 0, done.stderr
    published = text_of(tmp_path / "fk-power.ipynb")
    rerun = text_of(tmp_path / "out.ipynb")
    assert f"lassobook {__version__}" in rerun
    assert "pip install" in rerun
    assert power_at_four(tmp_path) in rerun
    assert power_at_four(tmp_path) not in published
    assert rerun.count(f"({MARK})") == 3 + 6  # the claims, and their parts
    assert "(*At the paper's setting:* Much, when" in rerun
    for usual in ("p = 10", "10,000", "Corresponds to"):
        assert usual in published
        assert usual not in rerun


@pytest.mark.parametrize("path", sorted(SITE.glob("notebooks/*")), ids=lambda path: path.stem)
def test_a_downloaded_notebook_has_no_link_that_is_dead_elsewhere(path):
    assert not re.findall(r'\]\((?!https://)|href="(?!https://)', text_of(path))


@pytest.mark.parametrize(
    ("parameters", "message"),
    [(("gama", "2"), "has no parameter gama"), (("gamma", "1"), "gamma must be above 1")],
)
def test_papermill_names_a_bad_parameter(tmp_path, parameters, message):
    done = papermill(tmp_path, "fk-nonconvex", *parameters)
    assert done.returncode
    assert message in done.stderr


@pytest.fixture
def lab(tmp_path):
    """JupyterLab as `make lab` starts it, on a copy of the chapters. Yields its page."""
    shutil.copytree(ROOT / "book", tmp_path / "book", ignore=shutil.ignore_patterns("lassobook-*"))
    (tmp_path / "app").mkdir()
    shutil.copy(ROOT / "book/.lab-settings.json", tmp_path / "app/overrides.json")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    token = secrets.token_hex()
    command = [sys.executable, "-m", "jupyterlab", "book", "--no-browser", "--allow-root"]
    command += ["--ip=127.0.0.1", f"--port={port}", f"--LabApp.app_settings_dir={tmp_path}/app"]
    command += ["--LabApp.extension_manager=readonly"]
    private = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")
    environment = os.environ | dict.fromkeys(private, str(tmp_path / "jupyter"))
    with (
        subprocess.Popen(
            command, cwd=tmp_path, env=environment | {"JUPYTER_TOKEN": token}
        ) as server,
        sync_playwright() as playwright,
    ):
        try:
            wait_until(lambda: is_listening(port))
            program = shutil.which("chromium") or shutil.which("google-chrome")
            browser = playwright.chromium.launch(executable_path=program, args=["--disable-quic"])
            page = browser.new_page(viewport={"width": 1200, "height": 14000})  # every cell shows
            page.set_default_timeout(60_000)
            page.goto(f"http://127.0.0.1:{port}/lab/tree/fk-power.py?token={token}")
            yield page
        finally:
            server.terminate()


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def wait_until(condition):
    deadline = time.monotonic() + SLOW / 1000
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def test_change_save_and_run_all_in_jupyterlab(lab, tmp_path):
    script = tmp_path / "book/fk-power.py"
    original = script.read_text("utf-8")
    expect(lab.locator(".jp-Notebook-ExecutionIndicator")).to_have_attribute(
        "data-status", "idle", timeout=SLOW
    )
    assert lab.locator(".jp-Dialog").count() == 0

    lab.locator(".jp-CodeCell .cm-content").first.click()
    lab.keyboard.press("Control+End")
    for _ in range(3):
        lab.keyboard.press("Shift+ArrowUp")
    lab.keyboard.press("Shift+End")
    lab.keyboard.insert_text("\nreplicates = 200\nn = 100\np = 50")
    lab.keyboard.press("Control+s")
    edited = original.replace("= 10000\nn = 100\np = 10\n", "= 200\nn = 100\np = 50\n")
    wait_until(lambda: script.read_text("utf-8") not in (original, ""))
    assert script.read_text("utf-8") == edited  # saving changes nothing else

    lab.get_by_role("menuitem", name="Run", exact=True).click()
    lab.locator(".lm-Menu [data-command='runmenu:run-all']").click()
    notebook = lab.locator(".jp-Notebook")
    expect(notebook.locator(".jp-OutputArea h2", has_text="References")).to_be_visible(timeout=SLOW)
    rendered = notebook.locator(".jp-RenderedMarkdown")
    expect(notebook.locator(".jp-RenderedMarkdown", has_text="$")).to_have_count(0, timeout=SLOW)
    prose = " ".join(rendered.all_inner_texts())
    assert power_at_four(tmp_path / "book") in prose
    assert len(re.findall(rf"FK\w+: [a-z ]+ \({MARK}\)", prose)) == 3 + 6
    assert [raw for raw in ("{{", "{cite", "{eq}", "](", ")=", "<a ") if raw in prose] == []
    assert notebook.locator(".jp-RenderedImage img").count() == 2
    assert notebook.locator("[data-mime-type='application/vnd.jupyter.error']").count() == 0

    links = rendered.locator("a[href]:not(.jp-InternalAnchorLink):not([href^='https://doi'])")
    addresses = links.evaluate_all("links => links.map(link => link.href)")
    assert len(addresses) >= 2
    assert all(lab.request.get(address).ok for address in addresses)
    links.first.click()
    expect(lab.locator(".jp-Notebook h1", has_text="Choosing the model size")).to_be_visible(
        timeout=SLOW
    )
    assert lab.locator(".jp-Dialog").count() == 0
