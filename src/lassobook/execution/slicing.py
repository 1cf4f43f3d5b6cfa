"""The cells of a chapter that one figure needs, found from the names that they set and read."""

import ast
import re
from typing import TypeIs

from nbformat import NotebookNode

from . import notebooks

SCOPES = (ast.FunctionDef, ast.ClassDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def cells_for(notebook: NotebookNode, id: str) -> list[NotebookNode]:
    """The set-up, the cell that names `id`, and the cells that it depends on; or else all."""
    cells = notebooks.cells(notebook, "code")
    trees = [ast.parse(cell.source) for cell in cells]
    flows = [_Flow(tree) for tree in trees]
    naming = [k for k, tree in enumerate(trees) if _names(tree, id)]
    set_up = [k for k, flow in enumerate(flows) if "chapter" in flow.sets]
    if not (naming and set_up):
        return cells
    # What the set-up makes are modules and the like, whose methods change no result.
    tools = {"chapter"}.union(*(flow.imports for flow in flows))
    kept = set(range(set_up[0] + 1))
    needed: set[str] = set()
    for k in range(naming[-1], -1, -1):
        flow = flows[k]
        if k in naming or needed & (flow.sets | flow.changes - tools):
            kept.add(k)
            needed = needed - flow.sets | _through_functions(flow.reads, flows[: k + 1])
    return [cells[k] for k in sorted(kept)]


def _names(tree: ast.AST, id: str) -> bool:
    """Whether the code holds the id, or an f-string that begins like it and could give it."""
    for node in ast.walk(tree):
        match node:
            case ast.Constant(value=str(text)) if text == id:
                return True
            case ast.JoinedStr(values=[ast.Constant(), *_] as parts):
                pattern = "".join(
                    re.escape(str(part.value)) if isinstance(part, ast.Constant) else ".+"
                    for part in parts
                )
                if re.fullmatch(pattern, id):
                    return True
    return False


def _through_functions(names: set[str], flows: list[_Flow]) -> set[str]:
    """A function reads its globals when it is called, which may be in a later cell."""
    found = set(names)
    while more := set().union(*(f.deferred.get(n, ()) for f in flows for n in found)) - found:
        found |= more
    return found


class _Flow(ast.NodeVisitor):
    """The names that some code `reads` before it `sets` them, and those that it `changes` in place.

    A loop is taken to run at least once. `deferred` has what each function reads.
    """

    def __init__(self, *nodes: ast.AST) -> None:
        self.reads: set[str] = set()
        self.sets: set[str] = set()
        self.changes: set[str] = set()
        self.imports: set[str] = set()
        self.deferred: dict[str, set[str]] = {}
        for node in nodes:
            self.visit(node)

    def visit(self, node: ast.AST) -> None:
        match node:
            case ast.Name(id=name, ctx=ast.Store()):
                self.sets.add(name)
            case ast.Name(id=name):
                self.reads |= {name} - self.sets
                if "rng" in name:  # drawing from a generator changes it
                    self.changes.add(name)
            case ast.alias(name=name, asname=other):
                self.imports.add(other or name.partition(".")[0])
                self.sets |= self.imports
            case ast.If(test=test, body=body, orelse=otherwise):
                self.visit(test)
                before = self.sets.copy()
                for branch in (body, otherwise):
                    self._in_order(*branch)
                    self.changes |= self.sets - before
                    self.sets = before.copy()
            case _ if isinstance(node, SCOPES + COMPREHENSIONS):
                self._scope(node)
            case _:
                self._note_change(node)
                self._in_order(*_children(node))

    def _in_order(self, *nodes: ast.AST) -> None:
        for node in nodes:
            self.visit(node)

    def _scope(self, node: ast.AST) -> None:
        arguments = {each.arg for each in ast.walk(getattr(node, "args", node)) if _is_arg(each)}
        is_function = isinstance(node, (ast.FunctionDef, ast.Lambda))
        inner = _Flow(*_children(node))
        reads = inner.reads - arguments if is_function else inner.reads
        if is_function:  # its defaults are read at once, whatever its arguments are called
            reads |= _Flow(node.args).reads  # type: ignore[attr-defined]
        self.reads |= reads - self.sets
        self.changes |= inner.changes & reads
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            self.sets.add(node.name)
            self.deferred[node.name] = reads

    def _note_change(self, node: ast.AST) -> None:
        """`runs[key] = ...`, `total += ...` and `rows.append(...)`."""
        match node:
            case (
                ast.Subscript(value=changed, ctx=ast.Store())
                | ast.Attribute(value=changed, ctx=ast.Store())
                | ast.AugAssign(target=changed)
                | ast.Expr(value=ast.Call(func=ast.Attribute(value=changed)))
            ):
                while isinstance(changed, (ast.Subscript, ast.Attribute)):
                    changed = changed.value
                if isinstance(changed, ast.Name):
                    self.reads |= {changed.id} - self.sets
                    self.changes.add(changed.id)


def _is_arg(node: ast.AST) -> TypeIs[ast.arg]:
    return isinstance(node, ast.arg)


def _children(node: ast.AST) -> list[ast.AST]:
    """In the order in which Python evaluates them."""
    children = list(ast.iter_child_nodes(node))
    first: list[ast.AST] = []
    if isinstance(node, (ast.Assign, ast.NamedExpr)):
        first = [node.value]
    elif isinstance(node, (ast.For, ast.comprehension)):
        first = [node.iter]
    elif isinstance(node, COMPREHENSIONS):
        first = list(node.generators)
    return first + [child for child in children if child not in first]
