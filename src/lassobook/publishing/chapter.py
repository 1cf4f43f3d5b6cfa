"""What a notebook publishes: prose with its numbers, figures, tables and claims."""

import base64
import io
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure

from .. import RELEASE_YEAR, __version__, sources
from ..context import Context
from ..messages import warn
from . import claims, figures, files, markup, records, references
from .explorer import Explorer
from .records import Assertion, ClaimRecord, Exhibit, FigureRecord, Stamp, TableRecord
from .settings import Setting


class Chapter:
    """A running chapter. Make it in the cell after the parameters: ``Chapter(name, globals())``.

    What it publishes shows in any Jupyter front end, and is saved in `folder`. A build turns each
    output into a citable part of the page.

    If a parameter is not the paper's, then verdicts, conclusions and alt texts are marked. Pass
    `any_setting` if the chapter's words hold whatever its parameters are.
    """

    def __init__(self, name: str, namespace: dict[str, Any], *, any_setting: bool = False) -> None:
        self.name = name
        self.page = f"{name}.html"
        self.namespace = namespace
        self.any_setting = any_setting
        self.context = Context.current()
        self.setting = Setting(name, namespace, self.context.given)
        self.setting.check()
        figures.use_style()

    @property
    def quick(self) -> bool:
        """Whether this is a draft, with few replicates."""
        return bool(self.namespace["profile"] == "quick")

    @property
    def stamp(self) -> Stamp:
        """What fixes the numbers of this run."""
        seed = int(self.namespace["seed"])
        return Stamp(__version__, sources.commit(), seed, RELEASE_YEAR, self.setting.changed())

    @property
    def folder(self) -> Path:
        """Where the files go. Outside a build, each setting has a folder of its own."""
        if self.context.export:
            return Path(self.context.export)
        setting = {"seed": self.stamp.seed, **self.stamp.changed}
        return Path(records.OUTPUT, self.name, records.folder_name(setting))

    def require(self, name: str, holds: Any, condition: str) -> None:
        """Refuse an impossible parameter: ``require("gamma", gamma > 1, "above 1")``."""
        if not holds:
            raise ValueError(f"{name} must be {condition}, not {self.namespace[name]!r}.")

    def size(self, full: int, quick: int) -> int:
        """A count of replicates or resamples: `full`, but at most `quick` in the quick profile."""
        return min(full, quick) if self.quick else full

    def say(self, *parts: str) -> None:
        """Show a paragraph of Markdown. Its parts are joined by spaces."""
        _show(markup.prose(parts), {records.ROLE: records.PROSE})

    def answer(self, *parts: str) -> None:
        """Like `say`, for the answer to the opening question. The site moves it to the top."""
        _show("## In short", {records.ROLE: records.ASIDE})
        _show(markup.prose(parts), {records.ROLE: records.ANSWER})

    def conclusion(self, *parts: str, holds: Any = True) -> str:
        """Words that were written for the paper's setting, marked as such in any other.

        `holds` is what the words assert of the results: a condition, an array of them, or a list
        of either. If that is false at the paper's setting, it stops a build with the book's seed.
        Any other run warns, and marks the words.
        """
        text = " ".join(parts)
        mark = self._mark(text, holds)
        return f"(*{mark}* {text})" if mark else text

    def references(self) -> None:
        """List the works that the chapter cites. The site links to its bibliography instead."""
        script = sources.root() / "book" / f"{self.name}.py"
        if script.exists() and (cited := references.cited_in(script.read_text("utf-8"))):
            items = "\n".join(f"- {work.in_full()}" for work in cited)
            _show(f"## References\n\n{items}", {records.ROLE: records.ASIDE})

    def figure(  # noqa: PLR0917  (a released signature)
        self,
        id: str,
        figure: Figure,
        caption: str,
        alt: str,
        original: str | None = None,
        data: pd.DataFrame | None = None,
        *,
        holds: Any = True,
        explorer: Explorer | None = None,
    ) -> None:
        """Publish a figure. `data` is the tidy table that it was drawn from, for its CSV file.

        `holds` is what the `alt` text asserts, as for `conclusion`. On the site, an `explorer`
        lets the reader pick other views of the data.
        """
        formats = list(files.FIGURE_FORMATS)
        if data is None:
            warn(f"Figure {id} has no CSV file. Pass the table that it was drawn from as data.")
            formats.remove("csv")
        record = FigureRecord(
            **self._exhibit(id, caption, original),
            formats=formats,
            alt=markup.one_line(f"{self._mark(alt, holds)} {alt}"),
            explorer=asdict(explorer) if explorer else None,
        )
        shown = {"text/plain": record.alt}
        if not self.context.export:
            shown["image/png"] = _encoded_png(figure)
        if self.context.write_files:
            record = files.save_figure(record, figure, data, self.folder, self.context)
        plt.close(figure)
        metadata = {**record.as_metadata(), "image/png": {"alt": record.alt}}
        display(shown, raw=True, metadata=metadata)
        # An id is for citing a figure, which takes its files.
        words = markup.caption(record) if self.context.write_files else record.caption
        _show(words + self._where(record), {records.ROLE: records.ASIDE})

    def drawing(self, id: str, drawing: figures.Drawing) -> None:
        """Publish a figure that comes with its caption, alt text and data."""
        self.figure(id, drawing.figure, drawing.caption, drawing.alt, data=drawing.data)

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
        record = TableRecord(
            **self._exhibit(id, caption, original), formats=["csv", "bib"], body=body
        )
        if self.context.write_files:
            record = files.save(record, table, self.folder, self.context)
        _show(f"{markup.caption(record)}{self._where(record)}\n\n{body}", record.as_metadata())

    def claim(
        self,
        id: str,
        statement: str,
        rule: str,
        values: Sequence[claims.Value] = (),
        data: str = "simulated",
        *,
        parts: Sequence[claims.Part] = (),
    ) -> None:
        """Enter a claim in the ledger. Its verdict follows from the values' outcomes.

        A claim that makes several assertions has `parts` in place of `values`. They are lettered
        in order, and each has its own verdict.
        """
        if bool(values) == bool(parts) or not all(part.values for part in parts):
            raise ValueError(f"Claim {id} needs either values, or parts that each have values.")
        evidence = list(values)
        lettered = {id + ascii_lowercase[k]: part for k, part in enumerate(parts)}
        for name, part in lettered.items():
            evidence += [replace(value, part=name) for value in part.values]
        verdicts = {name: claims.verdict(part.values) for name, part in lettered.items()}
        verdict = claims.combined(list(verdicts.values())) if parts else claims.verdict(values)

        changed = [f"{name} = {v}" for name, v in self.stamp.changed.items() if name != "profile"]
        if changed:
            data += f"; not the paper's setting: {', '.join(changed)}"
        record = ClaimRecord(
            id=id,
            page=self.page,
            stamp=self.stamp,
            statement=markup.one_line(statement),
            rule=markup.one_line(rule),
            data=data,
            verdict=self._qualified(verdict),
            values=[_as_finite_floats(id, value) for value in evidence],
            parts=[
                Assertion(name, markup.one_line(part.statement), self._qualified(verdicts[name]))
                for name, part in lettered.items()
            ],
        )
        _show(markup.plain_claim(record), record.as_metadata())

    def offer(self, contents: Mapping[Path, str]) -> None:
        """List files in `folder` for download, each with what it holds."""
        rows = []
        for path, content in contents.items():
            address = (path.relative_to(self.folder) if self.context.export else path).as_posix()
            link = f'<a href="{address}" download>{path.name}</a>'
            rows.append({"File": link, "Content": content, "MB": path.stat().st_size / 1e6})
        _show(markup.table(pd.DataFrame(rows), digits=2), {records.ROLE: records.PROSE})

    @property
    def _departs(self) -> bool:
        return bool(self.stamp.changed) and not self.any_setting

    def _qualified(self, verdict: str) -> str:
        if self.quick:
            return "draft"
        return f"{verdict} (not the paper's setting)" if self.stamp.changed else verdict

    def _mark(self, text: str, holds: Any) -> str:
        """What must lead words that were written for the paper's setting, in this run."""
        if self._departs:
            return "At the paper's setting:"
        if (failed := _first_failure(holds)) is None:
            return ""
        problem = (
            f"The results do not bear out {markup.one_line(text)!r}: condition {failed} is false."
        )
        if self.context.export and self.stamp.seed == 0 and not self.stamp.changed:
            raise AssertionError(problem)
        warn(problem)
        return "Not so in this run:"

    def _exhibit(self, id: str, caption: str, original: str | None) -> dict[str, Any]:
        """What figures and tables share. In another setting, neither corresponds to the paper's."""
        if original and self._departs:
            caption += " *Not the paper's setting.*"
            original = None
        fields = {"id": id, "page": self.page, "stamp": self.stamp}
        return {**fields, "caption": markup.one_line(caption), "original": original}

    def _where(self, exhibit: Exhibit) -> str:
        if self.context.export or not self.context.write_files:
            return ""
        return f" Saved, with its citation, as `{(self.folder / exhibit.stem).as_posix()}.*`."


def _first_failure(holds: Any) -> int | None:
    """The number of the first condition that is false somewhere, or that tests nothing."""
    conditions = holds if isinstance(holds, list) and holds else [holds]
    for number, condition in enumerate(map(np.asarray, conditions), 1):
        if condition.size and condition.dtype != bool:
            raise TypeError(f"Condition {number} of holds is {condition.dtype}, not true or false.")
        if not (condition.size and condition.all()):
            return number
    return None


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


def _show(markdown: str, metadata: dict[str, Any]) -> None:
    display({"text/markdown": markdown}, raw=True, metadata=metadata)
