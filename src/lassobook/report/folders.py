"""Where a report goes, so that it does not silently replace one on something else."""

import ast
import json
import os
import re
from contextlib import suppress
from itertools import count
from pathlib import Path

from .reading.names import folded

PAGE = "report.html"
RESULTS = "results.csv"
NOTEBOOK = "report.ipynb"


def default(table: Path, response: str) -> Path:
    """TABLE-report; or, if that holds another report, the same with the response's name."""
    plain = Path(f"{table.stem}-report")
    if not other_report(plain, table, response):
        return plain
    named = f"{plain}-" + re.sub(r"[^\w.]+", "-", response)[:40]
    candidates = (Path(f"{named}-{k}" if k > 1 else named) for k in count(1))
    return next(folder for folder in candidates if not other_report(folder, table, response))


def other_report(folder: Path, table: Path, response: str) -> str:
    """What the report in a folder is on, if it is on another response or file name; else ""."""
    with suppress(OSError, ValueError, SyntaxError, LookupError):
        cells = json.loads((folder / NOTEBOOK).read_text("utf-8"))["cells"]
        code = "\n".join("".join(cell["source"]) for cell in cells if _sets_parameters(cell))
        given = dict(re.findall(r"(?m)^(table|response) = (.*)", code))
        earlier = ast.literal_eval(given["response"])
        name = Path(ast.literal_eval(given["table"])).name
        if (folded(earlier), name) != (folded(response), table.name):
            return f"{earlier!r} in {name}"
    return ""


def seen_from(folder: Path, table: Path) -> str:
    """The table's path for a notebook in the folder. It names no more of the disk than it must."""
    try:
        return Path(
            os.path.relpath(table.parent.resolve() / table.name, folder.resolve())
        ).as_posix()
    except ValueError:  # on another drive
        return str(table.absolute())


def _sets_parameters(cell: dict) -> bool:
    return any(tag.endswith("parameters") for tag in cell["metadata"].get("tags", ()))
