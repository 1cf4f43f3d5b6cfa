"""Read and rewrite the assignments in a chapter's parameters cell."""

import ast
from typing import Any


def _assignments(code: str) -> dict[str, ast.expr]:
    nodes = [node for node in ast.parse(code).body if isinstance(node, ast.Assign)]
    return {ast.unparse(node.targets[0]): node.value for node in nodes}


def names(code: str) -> list[str]:
    """What a parameters cell assigns to."""
    return list(_assignments(code))


def refuse_unknown(chapter: str, given: list[str], known: list[str]) -> None:
    """Name the given parameters that a chapter lacks."""
    if unknown := [name for name in given if name not in known]:
        raise ValueError(
            f"Chapter {chapter} has no parameter {', '.join(unknown)}; it has {', '.join(known)}."
        )


def rewrite(code: str, new: dict[str, Any]) -> str:
    """The cell with other values in place of its own, so that a page shows each just once."""
    lines = code.encode().split(b"\n")  # ast counts columns in bytes
    for name, node in reversed(_assignments(code).items()):
        if name in new and (value := _source(new[name])) != ast.unparse(node):
            first = node.lineno - 1
            last = (node.end_lineno or node.lineno) - 1
            before = lines[first][: node.col_offset]
            after = lines[last][node.end_col_offset :]
            lines[first : last + 1] = [before + value.encode() + after]
    return b"\n".join(lines).decode()


def _source(value: Any) -> str:
    try:
        ast.literal_eval(repr(value))
    except ValueError, SyntaxError:  # such as NaN, or a date: the chapter's check will name it
        return repr(str(value))
    return repr(value)
