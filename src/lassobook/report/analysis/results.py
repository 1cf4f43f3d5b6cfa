"""The table in results.csv."""

import pandas as pd

from ...publishing.markup import spreadsheet_cell
from ..table import Table
from .evidence import Evidence
from .findings import Findings


def by_feature(table: Table, findings: Findings, evidence: Evidence) -> pd.DataFrame:
    """A row for each feature, in the file's order. A redundant one has only a note."""
    first_entries = evidence.steps.drop_duplicates("feature").set_index("feature")
    numbers = findings.features.join(evidence.ranking).assign(
        entry_step=first_entries["step"], covariance_pvalue=first_entries["pvalue"]
    )
    rows = numbers.join(_verdicts(findings)).reindex(table.features)
    rows["finding"] = rows["finding"].eq(True)
    rows["note"] = pd.Series({name: f"left out: {why}" for name, why in table.redundant.items()})
    return rows.astype({"rank": "Int64", "entry_step": "Int64"}).rename_axis("feature")


def save(rows: pd.DataFrame, path: str) -> None:
    """No name can become a spreadsheet's formula."""
    texts = {name: rows[name].map(spreadsheet_cell) for name in ("column", "group")}
    rows.assign(**texts).rename(index=spreadsheet_cell).to_csv(path)


def _verdicts(findings: Findings) -> pd.DataFrame:
    """The test that decides each feature. A group's comes last, and replaces its members' own."""
    verdicts: dict[str, dict[str, object]] = {}
    for test in sorted(findings.tests, key=lambda test: test.is_group):
        for term in test.terms:
            verdict = {
                "finding": test.is_finding,
                "finding_pvalue": test.pvalue,
                "column": term.name,
                "group": test.term.name if test.is_group else None,
                "kept": term.kept,
            }
            verdicts |= dict.fromkeys(term.features, verdict)
    return pd.DataFrame.from_dict(verdicts, orient="index")
