"""Putting together what two versions of some code have each changed, by its syntax tree."""

import ast
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any

from lingrade.suite.changes import bare

# A node as a tuple of its type and its fields, and a list as one of `list` and its items: so they can be compared.
_Tree = Any


class _Conflict(Exception):
    pass


def merged(base: str, one: str, other: str) -> str | None:
    """None if they change the same part."""
    try:
        source = ast.unparse(ast.fix_missing_locations(_node(_merged(*map(_parsed, (base, one, other))))))
        ast.parse(source)
    except (_Conflict, SyntaxError):
        return None
    return source


@lru_cache(maxsize=4096)
def _parsed(source: str) -> _Tree:
    return _tree(bare(source))


def _tree(node: object) -> _Tree:
    if isinstance(node, ast.AST):
        return (type(node), *(_tree(getattr(node, field, None)) for field in node._fields))
    return (list, *map(_tree, node)) if isinstance(node, list) else node


def _node(tree: _Tree) -> Any:
    if not isinstance(tree, tuple):
        return tree
    return list(map(_node, tree[1:])) if tree[0] is list else tree[0](*map(_node, tree[1:]))


def _merged(base: _Tree, one: _Tree, other: _Tree) -> _Tree:
    if base in (one, other):
        return other if base == one else one
    if not all(isinstance(each, tuple) for each in (base, one, other)) or one == other:
        raise _Conflict
    if base[0] is list:
        return (list, *_merged_items(base[1:], one[1:], other[1:]))
    for first, second in ((one, other), (other, one)):
        if len(around := list(_paths(first, base))) == 1:  # it only wraps the base in something
            return _with(first, around[0], second)
        for path in _paths(base, first):  # it only takes something away from around a part
            if _with(base, path, part := _at(second, path)) == second:
                return part
    if not base[0] is one[0] is other[0]:
        raise _Conflict
    return (base[0], *map(_merged, base[1:], one[1:], other[1:]))


def _merged_items(base: _Tree, one: _Tree, other: _Tree) -> list[_Tree]:
    items: list[_Tree] = []
    done, last = 0, None
    for start, end, new in sorted([*_hunks(base, one), *_hunks(base, other)], key=lambda hunk: hunk[:2]):
        if (start, end) == last and end - start == len(new) == 1:
            items[-1] = _merged(base[start], items[-1], new[0])
            continue
        if start < done:
            raise _Conflict
        items += [*base[done:start], *new]
        done, last = end, (start, end) if len(new) == 1 else None
    return [*items, *base[done:]]


def _hunks(base: _Tree, new: _Tree) -> Iterator[tuple[int, int, _Tree]]:
    for kind, start, end, first, last in SequenceMatcher(None, base, new, autojunk=False).get_opcodes():
        if kind != "equal" and end - start == last - first:
            yield from ((start + n, start + n + 1, (new[first + n],)) for n in range(end - start))
        elif kind != "equal":
            yield start, end, new[first:last]


def _paths(tree: _Tree, part: _Tree) -> Iterator[tuple[int, ...]]:
    """To each place where an expression stands in a larger one."""
    if isinstance(tree, tuple) and issubclass(part[0], ast.expr):
        for index, child in enumerate(tree[1:], 1):
            yield from [(index,)] if child == part else ((index, *path) for path in _paths(child, part))


def _at(tree: _Tree, path: tuple[int, ...]) -> _Tree:
    for index in path:
        tree = tree[index] if isinstance(tree, tuple) and index < len(tree) else None
    return tree


def _with(tree: _Tree, path: tuple[int, ...], part: _Tree) -> _Tree:
    if not path:
        return part
    return (*tree[: path[0]], _with(tree[path[0]], path[1:], part), *tree[path[0] + 1 :])
