"""Leaving out the reference's functions that a suite does not use, such as another homework's solutions."""

import ast
from collections.abc import Iterable, Iterator


def prune_reference(files: dict[str, bytes], exercises: Iterable[str]) -> dict[str, bytes]:
    """The files, by their paths in the course, without each function in reference/ that nothing kept mentions."""
    trees = {path: ast.parse(content, path) for path, content in files.items() if path.endswith(".py")}
    unused = {
        node: path
        for path, tree in trees.items()
        for node in tree.body
        if path.startswith("reference/") and isinstance(node, ast.FunctionDef) and not node.decorator_list
    }
    kept = [node for tree in trees.values() for node in tree.body if node not in unused]
    mentioned = {*exercises, "__getattr__", *_names_in(kept)}
    while used := [node for node in unused if node.name in mentioned]:
        mentioned.update(_names_in(used))
        unused = {node: path for node, path in unused.items() if node not in used}

    pruned = dict(files)
    for node, path in reversed(unused.items()):
        lines = pruned[path].splitlines(keepends=True)
        del lines[node.lineno - 1 : node.end_lineno]
        pruned[path] = b"".join(lines)
    return pruned


def _names_in(statements: Iterable[ast.stmt]) -> Iterator[str]:
    for statement in statements:
        for node in ast.walk(statement):
            match node:
                case ast.Name(id=name) | ast.Attribute(attr=name) | ast.alias(name=name) | ast.Constant(str(name)):
                    yield name
