"""Put an explorer's table and its chart library in the site. book/_static/explorer.js runs it."""

import csv
import json
from pathlib import Path

lazy import vl_convert

from ..publishing.figures import METHODS, PALETTE
from ..publishing.records import FigureRecord

LIBRARY = "vega.js"  # Vega, Vega-Lite and Vega-Embed


def embedded(figure: FigureRecord, folder: Path) -> str:
    """The HTML for a figure whose files are in `folder`, where the library is then put too.

    The table is in the page, since a page that is opened from a disk cannot fetch a file.
    """
    if not (folder / LIBRARY).exists():
        bundle = vl_convert.javascript_bundle()  # type: ignore[call-arg]
        (folder / LIBRARY).write_text(f"(() => {{{bundle}\n}})();", "utf-8")  # no globals
    with (folder / f"{figure.stem}.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    colours = {"palette": PALETTE, "colours": {name: c for name, (c, _) in METHODS.items()}}
    content = {
        "id": figure.id,
        **(figure.explorer or {}),
        **colours,
        "header": header,
        "rows": rows,
    }
    text = json.dumps(content, separators=(",", ":")).replace("<", r"\u003c")
    return (
        f'<div><script type="application/json" class="explorer-data">{text}</script>'
        f'<script defer src="{LIBRARY}"></script></div>'
    )
