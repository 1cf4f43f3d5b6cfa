"""The files of a figure or table: its numbers, its citation and its images."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from . import citation, figures, markup
from .records import Exhibit, FigureRecord

FIGURE_FORMATS = ("svg", "pdf", "png", "csv", "bib")


def save(exhibit: Exhibit, numbers: pd.DataFrame | None, folder: Path, url: str | None) -> Path:
    """Write the CSV and BibTeX files, and return their path without the suffix."""
    stem = folder / exhibit.stem
    stem.parent.mkdir(parents=True, exist_ok=True)
    if numbers is not None:
        text = numbers.select_dtypes(exclude=["number", "bool"])
        numbers = numbers.copy()
        numbers[text.columns] = text.map(markup.spreadsheet_cell)
        numbers.to_csv(f"{stem}.csv", index=False, float_format="%.8g")
    Path(f"{stem}.bib").write_text(citation.bibtex(exhibit, url), "utf-8")
    return stem


def save_figure(
    record: FigureRecord,
    figure: Figure,
    numbers: pd.DataFrame | None,
    folder: Path,
    url: str | None,
) -> None:
    """Write those files, and the images."""
    stem = save(record, numbers, folder, url)
    figures.export(figure, stem, record.title, citation.text(record, url))
