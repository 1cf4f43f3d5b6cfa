"""The files of a figure or table: its numbers, its citation and its images."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from ..context import Context
from . import citation, figures, markup
from .archive import Archive
from .records import Exhibit, FigureRecord

FIGURE_FORMATS = ("svg", "pdf", "png", "csv", "bib")


def save[E: Exhibit](exhibit: E, numbers: pd.DataFrame | None, folder: Path, context: Context) -> E:
    """Write the CSV and BibTeX files. Returns the exhibit, as a version if it is in the archive."""
    stem = folder / exhibit.stem
    stem.parent.mkdir(parents=True, exist_ok=True)
    if numbers is not None:
        text = numbers.select_dtypes(exclude=["number", "bool"])
        numbers = numbers.copy()
        numbers[text.columns] = text.map(markup.spreadsheet_cell)
        numbers.to_csv(f"{stem}.csv", index=False, float_format="%.8g")
        exhibit = Archive(Path(context.archive)).identified(exhibit, Path(f"{stem}.csv"))
    Path(f"{stem}.bib").write_text(citation.bibtex(exhibit, context.url), "utf-8")
    return exhibit


def save_figure(
    record: FigureRecord,
    figure: Figure,
    numbers: pd.DataFrame | None,
    folder: Path,
    context: Context,
) -> FigureRecord:
    """The same, with the images."""
    record = save(record, numbers, folder, context)
    figures.export(figure, folder / record.stem, record.title, citation.text(record, context.url))
    return record
