"""The figures of Markdown pages, which are drawn from the numbers that chapters published.

A page shows one as ``{{book.figure("ID")}}``. Its script is book/_figures/ID.py, whose function
`draw` takes a function from a figure's id to its table, and returns a `figures.Drawing`.
"""

import re
import runpy
from dataclasses import replace
from datetime import date
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd

from ..execution.errors import BuildError
from ..publishing import figures, files, markup
from ..publishing.records import Exhibit, FigureRecord, Stamp
from .provenance import Provenance

FOLDER = "_figures"


def named_in(text: str) -> list[str]:
    """The ids of a page's own figures."""
    return re.findall(r'book\.figure\("([\w-]+)"\)', text)


class PageFigures:
    """Draws them from the `exhibits` whose files are in `folder`, and adds their files to it."""

    def __init__(
        self, exhibits: list[Exhibit], folder: Path, provenance: Provenance, url: str | None
    ) -> None:
        self.exhibits = {exhibit.id: exhibit for exhibit in exhibits}
        self.folder = folder
        self.provenance = provenance
        self.url = url

    def draw(self, script: Path, page: str) -> FigureRecord:
        """Run a figure's script. Its stamp has the changed parameters of every figure it reads."""
        changed: dict[str, str] = {}

        def numbers(id: str) -> pd.DataFrame:
            changed.update(self.exhibits[id].stamp.changed)
            return pd.read_csv(self.folder / f"{self.exhibits[id].stem}.csv")

        with plt.style.context(figures.STYLE):
            try:
                drawing = runpy.run_path(str(script))["draw"](numbers)
            except Exception as error:
                raise BuildError(f"Figure {script.stem}, of page {page}: {error!r}") from error
            made = self.provenance
            record = FigureRecord(
                id=script.stem,
                page=f"{page}.html",
                stamp=Stamp(made.version, made.commit, made.seed, date.today().year, changed),
                caption=markup.one_line(drawing.caption),
                original=None,
                formats=list(files.FIGURE_FORMATS),
                alt=markup.one_line(drawing.alt),
            )
            files.save_figure(record, drawing.figure, drawing.data, self.folder, self.url)
        plt.close(drawing.figure)
        if changed:
            note = "*Not the paper's setting; the titles describe that one.*"
            return replace(record, caption=f"{record.caption} {note}")
        return record
