"""What a notebook publishes: figures, tables, claims, and the numbers in its prose."""

import base64
import io
import os
from collections.abc import Sequence
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure

from .. import __version__, sources
from ..inference.checks import check_choice
from . import citation, claims, figures, markup, parameters


class Chapter:
    """A running chapter. Make it in the cell after the parameters: ``Chapter(name, globals())``.

    What it publishes shows in any Jupyter front end. During a build it also exports the files,
    and the build turns each output into a citable part of the page.
    """

    def __init__(self, name: str, namespace: dict[str, Any]) -> None:
        check_choice(namespace["profile"], "profile", ("paper", "quick"))
        self.name, self.namespace, self.quick = name, namespace, namespace["profile"] == "quick"
        source = Path(os.environ.get("LASSOBOOK_SCRIPT") or sources.root() / "book" / f"{name}.py")
        defaults = parameters.defaults(source) if source.exists() else {}
        self.changed = {
            k: namespace[k]
            for k, v in defaults.items()
            if k != "seed" and not np.array_equal(namespace[k], v)
        }
        folder = os.environ.get("LASSOBOOK_EXPORT")
        self.folder = Path(folder) if folder else None
        self.stamp = {
            "version": __version__, "commit": sources.commit(), "seed": namespace["seed"],
            "year": date.today().year, "changed": {k: str(v) for k, v in self.changed.items()},
        }  # fmt: skip
        figures.use_style()

    def size(self, full: int, quick: int) -> int:
        """A count of replicates or resamples: `full`, but at most `quick` in the quick profile."""
        return min(full, quick) if self.quick else full

    def figure(
        self, id: str, figure: Figure, caption: str, alt: str, original: str | None = None,
        data: pd.DataFrame | None = None,
    ) -> None:  # fmt: skip
        """Publish a figure. `data` is needed only if it was not drawn with the book's helpers."""
        record = self._record(
            "figure", id, caption=_tidy(caption), alt=_tidy(alt), original=original
        )
        shown: dict[str, Any] = {"text/plain": record["alt"]}
        if self.folder:
            stem = self._file("figures", id, figures.numbers(figure) if data is None else data)
            figures.export(
                figure,
                stem,
                citation.title(record),
                citation.text(record, os.environ.get("LASSOBOOK_URL")),
            )
        else:
            image = io.BytesIO()
            figure.savefig(image, format="png", dpi=130)
            shown["image/png"] = base64.b64encode(image.getvalue()).decode()
        plt.close(figure)
        display(
            shown, raw=True, metadata={"lassobook": record, "image/png": {"alt": record["alt"]}}
        )
        if not self.folder:
            display({"text/markdown": markup.caption(record)}, raw=True)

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
        record = self._record("table", id, caption=_tidy(caption), original=original, body=body)
        if self.folder:
            self._file("tables", id, table)
        display(
            {"text/markdown": f"{markup.caption(record)}\n\n{body}"},
            raw=True,
            metadata={"lassobook": record},
        )

    def claim(
        self,
        id: str,
        statement: str,
        rule: str,
        values: Sequence[claims.Value],
        data: str = "simulated",
    ) -> None:
        """Enter a claim in the ledger. Its verdict follows from the values' outcomes."""
        rows = [asdict(value) for value in values]
        for row in rows:
            for key in ("estimate", "stderr", "published"):
                row[key] = None if row[key] is None else float(row[key])
                if row[key] is not None and not np.isfinite(row[key]):
                    raise ValueError(f"Claim {id}: the {key} of {row['name']!r} is not finite.")
        if not rows:
            raise ValueError(f"Claim {id} has no values.")
        verdict = "draft" if self.quick else claims.verdict(values)
        changed = ", ".join(
            f"{name} = {value}" for name, value in self.changed.items() if name != "profile"
        )
        if changed and not self.quick:
            verdict += " (not the paper's setting)"
        record = self._record(
            "claim", id, statement=_tidy(statement), rule=_tidy(rule), verdict=verdict, values=rows,
            data=data + (f"; not the paper's setting: {changed}" if changed else ""),
        )  # fmt: skip
        display(
            {"text/markdown": markup.plain_claim(record)}, raw=True, metadata={"lassobook": record}
        )

    def evaluate(self, fields: Sequence[str]) -> None:
        """Hand the build the text of each ``{{field}}`` in the prose."""
        values = {field: markup.evaluate(field, self.namespace) for field in fields}
        display({"text/plain": ""}, raw=True, metadata={"lassobook": values})

    def _record(self, kind: str, id: str, **fields: Any) -> dict[str, Any]:
        return {"kind": kind, "id": id, "page": f"{self.name}.html", "stamp": self.stamp, **fields}

    def _file(self, kind: str, id: str, data: pd.DataFrame) -> Path:
        stem = Path(self.folder or "", kind, id)
        stem.parent.mkdir(exist_ok=True)
        data.to_csv(f"{stem}.csv", index=False, float_format="%.8g")
        return stem


def _tidy(text: str) -> str:
    return " ".join(text.split())
