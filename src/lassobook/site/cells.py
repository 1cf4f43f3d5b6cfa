"""An executed chapter's cells, as the page shows them."""

from collections.abc import Callable

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from ..execution import notebooks
from ..publishing import records
from ..publishing.records import Exhibit, Record
from . import myst
from .chapters import is_record, records_in


def staged(
    notebook: NotebookNode,
    prose: Callable[[str], str],
    published: Callable[[Record], str],
    web: bool,
) -> list[NotebookNode]:
    """Markdown cells in place of what the code published, and the answer under the question.

    `prose` and `published` give the MyST for the chapter's text and for its records.
    """
    answers = [_text(out) for out in notebooks.outputs(notebook) if _role(out) == records.ANSWER]
    notebook.cells[0].source = _with_answer(notebook.cells[0].source, answers)
    cells = []
    for cell in notebook.cells:
        if cell.cell_type != "code":
            cells.append(new_markdown_cell(prose(cell.source)))
            continue
        exhibits = [record for record in records_in(cell.outputs) if isinstance(record, Exhibit)]
        if exhibits and web:
            cells.append(new_markdown_cell(myst.code_anchors(exhibits)))
        texts: list[str] = []
        for output in cell.outputs:
            texts += map(published, records_in([output]))
            if _role(output) == records.PROSE:
                texts.append(prose(_text(output)))
        cells += [_folded(cell, web), *map(new_markdown_cell, texts)]
    return cells


def _role(output: NotebookNode) -> str | None:
    return output.get("metadata", {}).get(records.ROLE)


def _text(output: NotebookNode) -> str:
    return output.data["text/markdown"]


def _with_answer(opening: str, answers: list[str]) -> str:
    """The first answer runs on from the paragraph under the title."""
    if not answers:
        return opening
    title, question, *rest = f"{opening}\n\n".split("\n\n")
    first, *others = answers
    return "\n\n".join([title, f"{question}\n{first}", *others, *rest])


def _folded(cell: NotebookNode, web: bool) -> NotebookNode:
    """Code that draws or judges is folded, and code that only writes prose is left out."""
    tags = cell.metadata.setdefault("tags", [])
    folds = "hide-input" in tags or any(map(is_record, cell.outputs))
    writes = any(map(_role, cell.outputs))
    cell.outputs = [output for output in cell.outputs if not (is_record(output) or _role(output))]
    label = f"Code: {cell.metadata.pop('title', '')}"
    tags[:] = [tag for tag in tags if tag != "hide-input"]
    if folds and web:
        tags.append("hide-input")
        cell.metadata["mystnb"] = {"code_prompt_show": label, "code_prompt_hide": label}
    elif folds or writes:
        tags.append("remove-input" if cell.outputs else "remove-cell")
    return cell
