"""Where the book's pages and data are, and which commit they come from."""

import subprocess
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent


def root() -> Path:
    """The folder with book/, data/ and the YAML files: the checkout, else the wheel's copy."""
    checkout = PACKAGE.parents[1]
    if PACKAGE.parent.name == "src" and (checkout / "_toc.yml").exists():
        return checkout
    return PACKAGE / "_bundled"


def data(name: str) -> Path:
    """The path of a bundled data file."""
    return root() / "data" / name


def describe(folder: Path) -> str:
    """The commit of a checkout, with "+changes" if it was edited, or "unknown"."""
    if (folder / "COMMIT").exists():
        return (folder / "COMMIT").read_text().strip()
    if not (folder / ".git").exists():
        return "unknown"
    command = ["git", "describe", "--always", "--abbrev=40", "--exclude=*", "--dirty=+changes"]
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    except OSError, subprocess.CalledProcessError:
        return "unknown"
    return done.stdout.strip()


@cache
def commit() -> str:
    """The commit that this copy of the book comes from."""
    return describe(root())
