"""The figures of Markdown pages, which are drawn from the numbers that chapters published.

A page shows one as ``{{book.figure("ID")}}``. Its script is book/_figures/ID.py, whose function
`draw` takes a function from a figure's id to its table, and returns a `figures.Drawing`.
"""

import re
import runpy
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd

from .. import RELEASE_YEAR
from ..context import Context
from ..execution.errors import BuildError
from ..publishing import figures, files, markup
from ..publishing.records import Exhibit, FigureRecord, Stamp
from .provenance import Provenance

FOLDER = "_figures"


def named_in(text: str) -> list[str]:
    """The ids of a page's own figures."""
    return re.findall(r'book\.figure\("([\w-]+)"\)', text)


@contextmanager
def drawn(script: Path, csv_of: Callable[[str], Path]) -> Iterator[figures.Drawing]:
    """A script's figure, in the book's style. `csv_of` finds the numbers of other figures."""
    with plt.style.context(figures.STYLE):
        try:
            drawing = runpy.run_path(str(script))["draw"](lambda id: pd.read_csv(csv_of(id)))
        except Exception as error:
            raise BuildError(f"Figure {script.stem}: {error!r}") from error
        yield drawing
    plt.close(drawing.figure)


class PageFigures:
    """Draws them from the `exhibits` whose files are in `folder`, and adds their files to it."""

    def __init__(
        self, exhibits: list[Exhibit], folder: Path, provenance: Provenance, context: Context
    ) -> None:
        self.exhibits = {exhibit.id: exhibit for exhibit in exhibits}
        self.folder = folder
        self.provenance = provenance
        self.context = context

    def draw(self, script: Path, page: str) -> FigureRecord:
        """Run a figure's script. Its stamp has the changed parameters of every figure it reads."""
        changed: dict[str, str] = {}

        def csv_of(id: str) -> Path:
            changed.update(self.exhibits[id].stamp.changed)
            return self.folder / f"{self.exhibits[id].stem}.csv"

        with drawn(script, csv_of) as drawing:
            made = self.provenance
            record = FigureRecord(
                id=script.stem,
                page=f"{page}.html",
                stamp=Stamp(made.version, made.commit, made.seed, RELEASE_YEAR, changed),
                caption=markup.one_line(drawing.caption),
                original=None,
                formats=list(files.FIGURE_FORMATS),
                alt=markup.one_line(drawing.alt),
            )
            record = files.save_figure(
                record, drawing.figure, drawing.data, self.folder, self.context
            )
        if changed:
            note = "*Not the paper's setting; the titles describe that one.*"
            return replace(record, caption=f"{record.caption} {note}")
        return record
