"""Markdown that reads in any Jupyter front end: numbers, tables, captions and claims."""

import math
import re
from collections.abc import Iterable
from typing import Any

import pandas as pd

from ..simulation.tables import ERROR_SUFFIX
from .records import Assertion, ClaimRecord, Exhibit

NO_BREAK = "\u00a0"
END_OF_SENTENCE = r"(?<=[^.]{2}\.)\s+(?=[A-Z]|\(a\))"  # but not of "s.e."
VERBATIM = r"\$\$.+?\$\$|\$[^$]+\$|```.+?```|`[^`]+`"  # mathematics and code


def prose(parts: Iterable[str]) -> str:
    """One paragraph from its parts, with true minus signs."""
    text = " ".join(parts).replace("\n ", "\n")
    minus = rf"({VERBATIM})|(?<![^\s(\[])-(?=\d)"
    return re.sub(minus, lambda match: match[1] or "−", text, flags=re.DOTALL)


def one_line(text: str) -> str:
    """Text that was wrapped in a script, with single spaces."""
    return " ".join(text.split())


def plain(text: str) -> str:
    """Markdown without its links, emphasis and backticks. Formulas stay."""
    text = re.sub(r"\[([^\[\]]*)\]\(#?([^()]*)\)", lambda link: link[1] or link[2], text)
    return re.sub(r"(\$[^$]+\$)|[*`]", lambda match: match[1] or "", text)


def first_sentence(text: str) -> str:
    """Of a caption, it says what is shown."""
    return re.split(END_OF_SENTENCE, text)[0]


def code(text: str) -> str:
    """Any text as inline code."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {one_line(text)} {fence}"


def spreadsheet_cell(value: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    is_formula = isinstance(value, str) and value.startswith(tuple("=+-@\t\r"))
    return f"'{value}" if is_formula else value


def number(value: Any, digits: int = 3) -> str:
    """A table cell: text as it is, a number to a few digits, nothing for a missing one."""
    if pd.isna(value):
        return ""
    if not isinstance(value, float):
        return str(value).replace("|", r"\|")
    is_large = abs(value) >= 10**digits - 0.5
    text = f"{value:,.0f}" if is_large else f"{value:.{digits}g}"
    return text.replace("-", "−")


def table(frame: pd.DataFrame, digits: int = 3) -> str:
    """A pipe table, with each column "NAME s.e." in brackets beside NAME."""
    names = [name for name in frame if not name.endswith(ERROR_SUFFIX)]
    alignments = ["--:" if pd.api.types.is_numeric_dtype(frame[name]) else ":--" for name in names]
    columns = [_cells(frame, name, digits) for name in names]
    rows: list[Iterable[str]] = [names, alignments, *zip(*columns, strict=True)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cells(frame: pd.DataFrame, name: str, digits: int) -> list[str]:
    errors = frame.get(name + ERROR_SUFFIX, [None] * len(frame))
    return [
        number(value, digits) if pd.isna(error) else with_error(value, error, digits)
        for value, error in zip(frame[name], errors, strict=True)
    ]


def with_error(value: float, error: float, digits: int = 3) -> str:
    """A number and its standard error in brackets, both to the last digit that the error shows."""
    if not 1e-6 <= error < math.inf:
        return f"{number(value, digits)}{NO_BREAK}({number(float(error), digits=2)})"
    leading, place = f"{error:.1e}".split("e")
    shown = 2 if float(leading) < 3 else 1
    decimals = max(shown - 1 - int(place), 0)
    return f"{value:z,.{decimals}f}{NO_BREAK}({error:,.{decimals}f})".replace("-", "−")


def caption(exhibit: Exhibit) -> str:
    """The caption, led by its permanent name and closed by the original that it follows."""
    text = f"**{exhibit.title}.** {exhibit.caption}"
    if exhibit.original:
        text += f" *Corresponds to {exhibit.original}.*"
    return text


def evidence(claim: ClaimRecord, assertion: Assertion) -> str:
    """An assertion's values as a table, without the columns that none of them fills.

    The outcome comes first, so that a narrow screen shows it.
    """
    rows = [
        {
            "Outcome": value.outcome,
            "Quantity": value.name,
            "Ours": value.estimate,
            "Ours s.e.": value.stderr,
            "Printed": value.published,
        }
        for value in claim.values_of(assertion)
    ]
    return table(pd.DataFrame(rows).dropna(axis=1, how="all"))


def plain_claim(claim: ClaimRecord) -> str:
    """A claim, its rule, and the evidence for each of its parts."""
    blocks = [_headed(claim), f"{claim.rule} Data: {claim.data}."]
    for assertion in claim.assertions:
        if claim.parts:
            blocks.append(_headed(assertion))
        blocks.append(evidence(claim, assertion))
    return "\n\n".join(blocks)


def _headed(claim: ClaimRecord | Assertion) -> str:
    return f"**{claim.id}: {claim.verdict}.** {claim.statement}"
