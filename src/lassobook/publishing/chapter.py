"""What a notebook publishes: figures, tables, claims, and the numbers in its prose."""

import base64
import io
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure

from .. import __version__, sources
from ..checks import check_choice
from ..context import Context
from . import citation, claims, figures, markup, parameters, prose
from .records import ClaimRecord, Exhibit, FigureRecord, Stamp, TableRecord


class Chapter:
    """A running chapter. Make it in the cell after the parameters: ``Chapter(name, globals())``.

    What it publishes shows in any Jupyter front end. During a build it also exports the files,
    and the build turns each output into a citable part of the page.
    """

    def __init__(self, name: str, namespace: dict[str, Any]) -> None:
        check_choice(namespace["profile"], "profile", ("paper", "quick"))
        self.page = f"{name}.html"
        self.namespace = namespace
        self.quick = namespace["profile"] == "quick"
        self.context = Context.current()
        script = Path(self.context.script or sources.root() / "book" / f"{name}.py")
        self.stamp = Stamp(
            version=__version__,
            commit=sources.commit(),
            seed=namespace["seed"],
            year=date.today().year,
            changed=_changed_parameters(script, namespace),
        )
        figures.use_style()

    def size(self, full: int, quick: int) -> int:
        """A count of replicates or resamples: `full`, but at most `quick` in the quick profile."""
        return min(full, quick) if self.quick else full

    def figure(  # noqa: PLR0917  (a released signature)
        self,
        id: str,
        figure: Figure,
        caption: str,
        alt: str,
        original: str | None = None,
        data: pd.DataFrame | None = None,
    ) -> None:
        """Publish a figure. `data` is needed only if it was not drawn with the book's helpers."""
        record = FigureRecord(id, self.page, self.stamp, _tidy(caption), original, _tidy(alt))
        shown = {"text/plain": record.alt}
        if self.context.export:
            stem = self._export_numbers(record, figures.numbers(figure) if data is None else data)
            figures.export(figure, stem, record.title, citation.text(record, self.context.url))
        else:
            shown["image/png"] = _encoded_png(figure)
        plt.close(figure)
        metadata = {**record.as_metadata(), "image/png": {"alt": record.alt}}
        display(shown, raw=True, metadata=metadata)
        if not self.context.export:
            _show(markup.caption(record))

    def table(
        self,
        id: str,
        table: pd.DataFrame,
        caption: str,
        original: str | None = None,
        digits: int = 3,
    ) -> None:
        """Publish a table. A column "NAME s.e." is shown in brackets beside the column NAME."""
        body = markup.table(table, digits)
        record = TableRecord(id, self.page, self.stamp, _tidy(caption), original, body)
        if self.context.export:
            self._export_numbers(record, table)
        _show(f"{markup.caption(record)}\n\n{body}", record.as_metadata())

    def claim(
        self,
        id: str,
        statement: str,
        rule: str,
        values: Sequence[claims.Value],
        data: str = "simulated",
    ) -> None:
        """Enter a claim in the ledger. Its verdict follows from the values' outcomes."""
        if not values:
            raise ValueError(f"Claim {id} has no values.")
        verdict = claims.verdict(values)
        changed = [f"{name} = {v}" for name, v in self.stamp.changed.items() if name != "profile"]
        if changed:
            verdict += " (not the paper's setting)"
            data += f"; not the paper's setting: {', '.join(changed)}"
        record = ClaimRecord(
            id=id,
            page=self.page,
            stamp=self.stamp,
            statement=_tidy(statement),
            rule=_tidy(rule),
            data=data,
            verdict="draft" if self.quick else verdict,
            values=[_as_finite_floats(id, value) for value in values],
        )
        _show(markup.plain_claim(record), record.as_metadata())

    def evaluate(self, fields: Sequence[str]) -> None:
        """Hand the build the text of each ``{{field}}`` in the prose."""
        values = {field: prose.evaluate(field, self.namespace) for field in fields}
        display({"application/json": values}, raw=True)

    def _export_numbers(self, exhibit: Exhibit, numbers: pd.DataFrame) -> Path:
        """Write the CSV file, and return its path without the suffix."""
        stem = Path(self.context.export or "", exhibit.stem)
        stem.parent.mkdir(exist_ok=True)
        numbers.to_csv(f"{stem}.csv", index=False, float_format="%.8g")
        return stem


def _changed_parameters(script: Path, namespace: dict[str, Any]) -> dict[str, str]:
    """Those, besides the seed, that differ from the script's."""
    defaults = parameters.defaults(script) if script.exists() else {}
    return {
        name: str(namespace[name])
        for name, default in defaults.items()
        if name != "seed" and not np.array_equal(namespace[name], default)
    }


def _as_finite_floats(claim: str, value: claims.Value) -> claims.Value:
    """NumPy's numbers as Python's, which JSON can hold."""
    numbers: dict[str, Any] = {}
    for name in ("estimate", "stderr", "published"):
        if (number := getattr(value, name)) is not None:
            if not np.isfinite(number):
                raise ValueError(f"Claim {claim}: the {name} of {value.name!r} is not finite.")
            numbers[name] = float(number)
    return replace(value, **numbers)


def _encoded_png(figure: Figure) -> str:
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=130)
    return base64.b64encode(image.getvalue()).decode()


def _show(markdown: str, metadata: dict[str, Any] | None = None) -> None:
    display({"text/markdown": markdown}, raw=True, metadata=metadata)


def _tidy(text: str) -> str:
    return " ".join(text.split())
