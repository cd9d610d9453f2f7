"""A change that drops much of the student's work, or leaves it idle, is no repair of it but another answer."""

import ast
from collections.abc import Iterator

from lingrade.suite.changes import changed, pieces
from lingrade.suite.kinship import size_of

_MANY_STATEMENTS = 2


def keeps_the_work(before: str, after: str) -> bool:
    dropped, brought, _ = changed(pieces(before), pieces(after))
    is_replaced = min(dropped, brought) > max(size_of(before) / 2, 2)
    return not is_replaced and _idle_statements(after) < _idle_statements(before) + _MANY_STATEMENTS


def _idle_statements(source: str) -> int:
    """How many set or change only what never reaches a result or a condition."""
    functions = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef))
    return sum(map(_idle_in, functions))


def _idle_in(function: ast.FunctionDef) -> int:
    needed = {"self"}
    waiting: dict[ast.AST, set[str]] = {}
    for node in ast.walk(function):
        match node:
            case ast.Assign(targets=targets):
                waiting[node] = {name for target in targets for name in _set_in(target)}
            case ast.AugAssign(target=target) | ast.Expr(value=ast.Call(func=ast.Attribute(value=target))):
                waiting[node] = set(_set_in(target))
            case ast.Return(value=ast.expr() as read) | ast.If(test=read) | ast.While(test=read) | ast.For(iter=read):
                needed |= _names(read)
    while reached := [node for node, names in waiting.items() if names & needed]:
        for node in reached:
            needed |= _names(node)
            del waiting[node]
    return len(waiting)


def _set_in(target: ast.expr) -> Iterator[str]:
    match target:
        case ast.Name(id=name):
            yield name
        case ast.Subscript(value=inner) | ast.Attribute(value=inner):
            yield from _set_in(inner)
        case ast.Tuple(elts=items) | ast.List(elts=items):
            yield from (name for item in items for name in _set_in(item))


def _names(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
