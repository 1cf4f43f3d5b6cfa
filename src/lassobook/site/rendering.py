"""Run Jupyter Book, and LaTeX, on the staged pages. Warnings are errors."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from ..execution.errors import BuildError

PDF = "lassobook.pdf"
TEX_PACKAGES = (
    "latexmk texlive-xetex texlive-latex-extra texlive-fonts-recommended fonts-freefont-otf"
)
JUPYTER_BOOK = "from jupyter_book.cli.main import main; main()"
COLOUR_CODE = r"\x1b\[[\d;]*m"


def check_latex() -> None:
    """Fail before the chapters run, if the PDF cannot be made."""
    if not (shutil.which("xelatex") and shutil.which("latexmk")):
        raise BuildError(
            "The PDF needs XeLaTeX and latexmk. On Debian or Ubuntu: apt-get install "
            f"{TEX_PACKAGES}"
        )


def render_site(source: Path, scratch: Path) -> Path:
    """The folder with the site."""
    return _jupyter_book(source, scratch, "html")


def render_pdf(source: Path, scratch: Path) -> Path:
    """A folder with the PDF alone."""
    latex = _jupyter_book(source, scratch, "latex")
    command = ["latexmk", "-xelatex", "-interaction=nonstopmode", "-halt-on-error", "lassobook.tex"]
    done = subprocess.run(command, cwd=latex, capture_output=True, text=True, errors="replace")
    if done.returncode:
        problems = [line for line in done.stdout.splitlines() if line.startswith(("!", "l."))]
        raise BuildError("\n".join([f"LaTeX failed. It needs: {TEX_PACKAGES}", *problems]))
    folder = scratch / "pdf"
    folder.mkdir()
    shutil.move(latex / PDF, folder)
    return folder


def _jupyter_book(source: Path, scratch: Path, builder: str) -> Path:
    command = [sys.executable, "-P", "-c", JUPYTER_BOOK, "build", str(source)]
    command += ["--path-output", str(scratch), "--builder", builder]
    command += ["--warningiserror", "--nitpick", "--keep-going", "--quiet"]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        log = re.sub(COLOUR_CODE, "", done.stderr).replace(f"{source}/", "").splitlines()
        problems = [line for line in log if re.search("WARNING|ERROR|CRITICAL", line)]
        raise BuildError("\n".join(["The pages did not build:", *(problems or log[-12:])]))
    return scratch / "_build" / builder
