"""Read and rewrite the assignments in a chapter's parameters cell."""

import ast
import re
from pathlib import Path
from typing import Any

CELL = re.compile(r'^# %%[^\n]*"parameters"[^\n]*\n(.*?)(?=^# %%|\Z)', re.MULTILINE | re.DOTALL)


def _assignments(code: str) -> dict[str, ast.expr]:
    nodes = [node for node in ast.parse(code).body if isinstance(node, ast.Assign)]
    return {ast.unparse(node.targets[0]): node.value for node in nodes}


def values(code: str) -> dict[str, Any]:
    """What a parameters cell assigns."""
    return {name: ast.literal_eval(value) for name, value in _assignments(code).items()}


def defaults(script: Path) -> dict[str, Any]:
    """A chapter's parameters. Kernels call this, so it avoids the slow import of Jupytext."""
    return values("".join(CELL.findall(script.read_text("utf-8"))))


def rewrite(code: str, new: dict[str, Any]) -> str:
    """The cell with other values in place of its own, so that a page shows each just once."""
    lines = code.encode().split(b"\n")  # ast counts columns in bytes
    for name, node in reversed(_assignments(code).items()):
        if name in new and new[name] != ast.literal_eval(node):
            first = node.lineno - 1
            last = (node.end_lineno or node.lineno) - 1
            before = lines[first][: node.col_offset]
            after = lines[last][node.end_col_offset :]
            lines[first : last + 1] = [before + repr(new[name]).encode() + after]
    return b"\n".join(lines).decode()
