"""An executed chapter's cells, as the page shows them."""

from collections.abc import Callable
from dataclasses import dataclass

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
    blocks: list[NotebookNode | _Fold] = []
    for cell in notebook.cells:
        if cell.cell_type != "code":
            blocks.append(new_markdown_cell(prose(cell.source)))
            continue
        exhibits = [record for record in records_in(cell.outputs) if isinstance(record, Exhibit)]
        texts: list[str] = []
        for output in cell.outputs:
            texts += map(published, records_in([output]))
            if _role(output) == records.PROSE:
                texts.append(prose(_text(output)))
        tags = _tag(cell, web)
        if "hide-input" in tags:
            _fold(blocks, cell, exhibits)
        elif "remove-cell" not in tags:
            blocks.append(cell)
        blocks += [new_markdown_cell(text) for text in texts if text.strip()]
    return [
        cell
        for block in blocks
        for cell in (block.as_one() if isinstance(block, _Fold) else [block])
    ]


@dataclass
class _Fold:
    """Folded cells with nothing to show between them, and the exhibits that they make."""

    cells: list[NotebookNode]
    exhibits: list[Exhibit]

    def as_one(self) -> list[NotebookNode]:
        """One bar, after the anchors of the exhibits' "Code" links."""
        titles = [cell.metadata.pop("title", "") for cell in self.cells]
        label = f"Code: {titles[0]}"
        last = self.cells[-1]  # the only one that can have outputs
        if len(titles) > 1:
            label += f", and {len(titles) - 1} more" if len(titles) > 2 else f" · {titles[1]}"
            parts = zip(titles, self.cells, strict=True)
            last.source = "\n\n\n".join(f"# %% {title}\n{cell.source}" for title, cell in parts)
        last.metadata["mystnb"] = {"code_prompt_show": label, "code_prompt_hide": label}
        anchors = [new_markdown_cell(myst.code_anchors(self.exhibits))] if self.exhibits else []
        return [*anchors, last]


def _fold(blocks: list[NotebookNode | _Fold], cell: NotebookNode, exhibits: list[Exhibit]) -> None:
    """Add the cell to the fold just before it, or start one."""
    before = blocks[-1]
    if isinstance(before, _Fold) and not before.cells[-1].outputs:
        before.cells.append(cell)
        before.exhibits += exhibits
    else:
        blocks.append(_Fold([cell], exhibits))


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


def _tag(cell: NotebookNode, web: bool) -> list[str]:
    """Code that draws or judges is folded, and code that only writes prose is left out."""
    tags = cell.metadata.setdefault("tags", [])
    folds = "hide-input" in tags or any(map(is_record, cell.outputs))
    writes = any(map(_role, cell.outputs))
    cell.outputs = [output for output in cell.outputs if not (is_record(output) or _role(output))]
    tags[:] = [tag for tag in tags if tag != "hide-input"]
    if folds and web:
        tags.append("hide-input")
    elif folds or writes:
        tags.append("remove-input" if cell.outputs else "remove-cell")
    return tags
