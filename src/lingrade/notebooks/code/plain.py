"""Python without what cannot change its result, for telling whether two versions are the same."""

import ast
import textwrap
import warnings
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
# Of lingrade.suite.
_ONLY_EXPLAINING = {"alternative", "base_solution", "equivalent", "mistake", "objection", "picture", "valid_input"}


@lru_cache(maxsize=512)
def without_layout(source: str) -> str:
    """Nor comments and docstrings."""
    try:
        return ast.dump(_parse(source))
    except _UNPARSABLE:
        return "\n".join(line.rstrip() for line in source.split("\n") if line.strip())


def scoring_code(modules: Iterable[Path]) -> dict[Path, str]:
    """A suite's modules, also without its known answers, pictures and messages, unless other code uses them."""
    trees = {}
    for path in modules:
        try:
            trees[path] = _parse(path.read_bytes())
        except _UNPARSABLE:  # grading will report it
            trees[path] = ast.Module([ast.Expr(ast.Constant(path.read_bytes()))], [])
    spare: dict[ast.stmt, set[str]] = {}  # with the names that each defines
    for statement in (statement for tree in trees.values() for statement in tree.body):
        match statement:
            case ast.FunctionDef(decorator_list=decorators) if any(map(_only_explains, decorators)):
                statement.decorator_list = [each for each in decorators if not _only_explains(each)]
                spare[statement] = {statement.name}
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant(value=str()) | ast.JoinedStr()):
                spare[statement] = {name}
            case ast.Expr(value=call) if _only_explains(call):
                spare[statement] = set()
            case _ if is_edit(statement):
                spare[statement] = set()
            case ast.ImportFrom(module="lingrade.suite"):
                spare[statement] = set()
    waiting = [statement for tree in trees.values() for statement in tree.body if statement not in spare]
    while waiting:
        mentioned = {name for statement in waiting for name in _mentions(statement)}
        waiting = [statement for statement, names in spare.items() if names & mentioned]
        spare = {statement: names for statement, names in spare.items() if not names & mentioned}
    return {path: "".join(ast.dump(each) for each in tree.body if each not in spare) for path, tree in trees.items()}


def without_words(module: Path) -> str:
    """A suite's module, without its pictures and the sentences in it. Empty if it cannot be read."""
    try:
        tree = _parse(module.read_bytes())
    except _UNPARSABLE:
        return ""
    tree.body = [
        each for each in tree.body if "picture(" not in "".join(map(ast.unparse, getattr(each, "decorator_list", ())))
    ]
    for node in nodes_outside(ast.Dict, tree):  # a dict may hold the edits that make a mistake
        if isinstance(node, ast.Constant) and _is_prose(node.value):
            node.value = ""
    return ast.dump(tree)


def _is_prose(value: object) -> bool:
    if not isinstance(value, str) or value in {"one slip", "two slips", "none"}:
        return False
    try:
        _parse(textwrap.dedent(value))
    except _UNPARSABLE:
        return True
    return False


def is_edit(statement: ast.stmt) -> bool:
    """Whether it is `base.mistake(...)`, or the like."""
    match statement:
        case ast.Expr(
            value=ast.Call(func=ast.Attribute(value=ast.Name() | ast.Call(), attr="mistake" | "alternative"))
        ):
            return True
    return False


def nodes_outside(kind: type[ast.AST], tree: ast.AST) -> Iterator[ast.AST]:
    """Those outside expressions include every statement, and are far fewer than all."""
    waiting = [tree]
    while waiting:
        yield (node := waiting.pop())
        waiting += (child for child in ast.iter_child_nodes(node) if not isinstance(child, kind))


def _parse(source: str | bytes) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(source)
    for node in nodes_outside(ast.expr, tree):
        if isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node) is not None:
            del node.body[0]
        elif isinstance(node, ast.Assert):
            node.msg = None
    return tree


def _only_explains(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in _ONLY_EXPLAINING


def _mentions(statement: ast.stmt) -> Iterable[str]:
    for node in ast.walk(statement):
        match node:
            case ast.Name(id=name) | ast.Attribute(attr=name) | ast.alias(name=name) | ast.Constant(str(name)):
                yield name
