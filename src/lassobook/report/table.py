"""Turn a user's table into X and y, with an account of every row and column."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from ..messages import listing
from .reading import files, gaps, kinds
from .reading.choices import Choices, Questions
from .reading.columns import Column
from .reading.files.cells import Cells
from .reading.limits import MIN_ROWS, TableError, check_shape
from .reading.numerals import Mark
from .reading.observations import observations
from .reading.terms import Term, matrix_of
lazy from ..inference.design import Design
lazy from .reading import redundancy  # it loads the solvers, which no refusal above should wait for

MIN_GROUPS = 3


@dataclass(frozen=True)
class Table:
    """Predictors and response. Their index is each row's line in the file, or row in the sheet.

    Attributes
    ----------
    terms : list of Term
        The columns that X is made from.
    groups : Series or None
        Labels of the rows that may be dependent.
    features : list
        Those of X and the redundant ones, in the file's order.
    left_out : dict
        For each column that is not used, why.
    redundant : dict
        The same, for features that others determine.
    twins : dict
        For a term, the features that copy it.
    repeating : list
        Columns that are left out, and whose labels might mark dependent rows.
    """

    X: pd.DataFrame
    y: pd.Series
    unit: str
    terms: list[Term]
    groups: pd.Series | None
    rows_read: int
    gaps: gaps.Gaps
    features: list[str]
    left_out: dict[str, str]
    redundant: dict[str, str]
    twins: dict[str, list[str]]
    repeating: list[str]
    notes: list[str]

    @cached_property
    def design(self) -> Design:
        """X, for the methods to share their work on."""
        return Design(self.X)

    @property
    def penalty_weights(self) -> pd.Series:
        """0 for a kept feature, and 1 for any other."""
        weights = {name: float(not term.kept) for term in self.terms for name in term.features}
        return pd.Series(weights)


def load(
    path: str | Path,
    response: str,
    exclude: Sequence[str] = (),
    categorical: Sequence[str] = (),
    drop_missing: bool = False,
    *,
    keep: Sequence[str] = (),
    groups: str | None = None,
    sheet: str | None = None,
    missing: Sequence[str] = (),
    decimal: Mark | None = None,
) -> Table:
    """Read a text, Excel or Parquet file for a linear model of the column `response`.

    The other parameters are the options of ``lassobook report``.

    Returns
    -------
    Table
    """
    cells = files.read(Path(path), response, sheet)
    choices = Choices(response, exclude, categorical, keep, groups, missing, decimal, drop_missing)
    choices = choices.among(list(cells.columns))
    rows_read = len(cells.places)
    if rows_read < MIN_ROWS:
        raise TableError(f"The table has {rows_read} rows; the report needs at least {MIN_ROWS}.")
    questions = Questions()
    cells, columns = observations(cells, choices, questions)
    labels = _group_labels(columns, cells, choices)
    found = _predictors(columns, cells, choices, questions)
    notes = cells.notes + found.notes
    order = list(cells.columns)
    cells = replace(cells, columns={})
    del columns
    pa.default_memory_pool().release_unused()  # the text takes more room than the analysis

    needed = [choices.response, *choices.keep]
    lacking = gaps.find(found.numbers, needed, len(found.numbers) + len(found.levels) - 1)
    if costly := gaps.ask_about(lacking, choices, questions):
        found.numbers = {name: found.numbers[name] for name in found.numbers if name not in costly}
        lacking = gaps.find(found.numbers, needed, predictors=1)
    used = lacking.complete
    if not used.all():
        where = cells.where(np.flatnonzero(~used))
        notes.append(f"Dropped {where}: numbers are missing in {lacking.where}.")
    index = pd.Index(cells.places[used], name=cells.place)
    y = pd.Series(found.numbers.pop(choices.response)[used], index, name=choices.response)

    terms = _terms(order, found, used, choices)
    _check_model(y, terms, found.left_out, choices, questions)
    reduced = redundancy.remove(terms, y.to_numpy())
    _ask_about_redundancy(terms, reduced.formulas, reduced.reasons, questions)
    questions.settle()
    names = [name for term in reduced.terms for name in term.features]
    return Table(
        X=pd.DataFrame(matrix_of(reduced.terms), index, names, copy=False),
        y=y,
        unit=found.units.get(choices.response, ""),
        terms=reduced.terms,
        groups=None if labels is None else _groups(labels[used], index, choices),
        rows_read=rows_read,
        gaps=lacking,
        features=[name for term in terms for name in term.features],
        left_out=found.left_out,
        redundant=reduced.reasons,
        twins=reduced.twins,
        repeating=found.repeating,
        notes=notes,
    )


def _group_labels(
    columns: dict[str, Column], cells: Cells, choices: Choices
) -> pd.Categorical | None:
    if choices.groups is None:
        return None
    column = columns[choices.groups]
    if not column.present.all():
        where = cells.where(np.flatnonzero(~column.present))
        raise TableError(f"--groups: {column.name!r} is missing on {where}. Label every row.")
    return column.levels()


def _groups(labels: pd.Categorical, index: pd.Index, choices: Choices) -> pd.Series:
    groups = pd.Series(labels, index, name=choices.groups).astype(object)
    if groups.nunique() < MIN_GROUPS:
        raise TableError(
            f"--groups: {choices.groups!r} has {groups.nunique()} label(s), and at least "
            f"{MIN_GROUPS} are needed. To compare so few groups, use the column as a predictor."
        )
    return groups


def _predictors(
    columns: dict[str, Column], cells: Cells, choices: Choices, questions: Questions
) -> kinds.Sorted:
    """The column of groups is a predictor only if it is also kept or categorical."""
    set_aside = dict.fromkeys(choices.exclude, "excluded")
    if choices.groups and choices.groups not in [*choices.keep, *choices.categorical]:
        set_aside[choices.groups] = "it labels the groups"
    candidates = [column for name, column in columns.items() if name not in set_aside]
    found = kinds.sort(candidates, cells, choices, questions)
    found.left_out = set_aside | found.left_out
    if questions.needs_editing:
        questions.settle()
    return found


def _terms(names: list[str], found: kinds.Sorted, used: np.ndarray, choices: Choices) -> list[Term]:
    """Constant columns join those that are left out."""
    levels = {name: column[used] for name, column in found.levels.items()}
    dummies = sum(len(column.unique()) - 1 for column in levels.values())
    check_shape(int(used.sum()), len(found.numbers) + dummies, "With its dummies, the table")
    terms = []
    for name in names:
        kept = name in choices.keep
        if name in levels:
            term = Term.of_levels(name, levels[name], kept)
        elif name in found.numbers:
            values = found.numbers[name][used]
            features = {name: values} if values.min() < values.max() else {}
            term = Term(name, features, unit=found.units.get(name, ""), kept=kept)
        else:
            continue
        if term.features:
            terms.append(term)
        else:
            found.left_out[name] = "constant"
    return terms


def _check_model(
    y: pd.Series,
    terms: list[Term],
    left_out: dict[str, str],
    choices: Choices,
    questions: Questions,
) -> None:
    """Stop here, with every question so far, if no linear model can be made."""
    problems = [
        f"--keep: {name!r} cannot be a predictor ({left_out[name]})."
        for name in choices.keep
        if name in left_out
    ]
    if y.nunique() <= 2:
        problems.append(
            f"The response {y.name!r} has only {y.nunique()} distinct value(s). These are "
            "linear-model methods, for a numeric response."
        )
    if not terms:
        reasons = "; ".join(f"{name!r}: {why}" for name, why in list(left_out.items())[:8])
        problems.append(f"No column is left to use as a predictor ({reasons}).")
    features = Counter(name for term in terms for name in term.features)
    if repeated := [name for name, times in features.items() if times > 1]:
        problems.append(f"A dummy and another column are both named {listing(repeated)}.")
    for problem in problems:
        questions.ask(problem, None)
    if problems:
        questions.settle()


def _ask_about_redundancy(
    terms: list[Term], formulas: list[list[str]], reasons: dict[str, str], questions: Questions
) -> None:
    for ingredients in formulas:
        questions.ask(
            f"The response is an exact function of {listing(ingredients)}. Exclude what it was "
            "computed from, or what was computed from it.",
            "--exclude",
            ingredients[-1:],
        )
    for term in terms:
        if term.kept and not term.without(reasons).features:
            reason = reasons[next(iter(term.features))]
            questions.ask(f"--keep: {term.name!r} is {reason}. Keep fewer columns.", None)
