"""Leaving out what one assignment's suite does not use, such as another's solutions, tests and data."""

import ast
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import PurePosixPath

from lingrade.config import Adopted, Assignment, Config
from lingrade.notebooks.code.plain import is_edit

_Definition = ast.FunctionDef | ast.ClassDef


def prune(files: dict[str, bytes], config: Config, name: str, opened: Collection[str]) -> dict[str, bytes]:
    """The files are by their paths in the course. `opened` are those that the suite was seen to open."""
    own_folder = f"autograder/{name}/"
    code = _used_code({path: content for path, content in files.items() if path.endswith(".py")}, config, name)
    return code | {
        path: content
        for path, content in files.items()
        if path not in code
        if path.startswith(own_folder)
        or path in opened
        or any(PurePosixPath(path).name.encode() in source for source in code.values())
    }


def _used_code(files: dict[str, bytes], config: Config, name: str) -> dict[str, bytes]:
    """Without each spare definition that nothing kept mentions, and without other assignments' edits."""
    trees = {path: ast.parse(content, path) for path, content in files.items()}
    unused = {
        node: path
        for path, tree in trees.items()
        for node in tree.body
        if isinstance(node, _Definition) and _is_spare(node, path, config, name)
    }
    edits = {
        node: path
        for path, tree in trees.items()
        for node in tree.body
        if is_edit(node) and _is_anothers(path, config, name)
    }
    kept = [node for tree in trees.values() for node in tree.body if node not in unused and node not in edits]
    mentioned = {*_answers(config.assignments[name]), "__getattr__", *_names_in(kept)}
    while used := [node for node in unused if node.name in mentioned]:
        mentioned.update(_names_in(used))
        unused = {node: path for node, path in unused.items() if node not in used}

    pruned = dict(files)
    for node, path in sorted([*unused.items(), *edits.items()], key=lambda pair: -pair[0].lineno):
        lines = pruned[path].splitlines(keepends=True)
        first = node.decorator_list[0] if isinstance(node, _Definition) and node.decorator_list else node
        del lines[first.lineno - 1 : node.end_lineno]
        pruned[path] = b"".join(lines)
    return pruned


def _is_spare(node: _Definition, path: str, config: Config, name: str) -> bool:
    """Whether it can be used only by name. pytest finds tests and fixtures itself, and a decorator may register."""
    if _is_anothers(path, config, name):
        return True
    is_exercise = any(node.name in _answers(assignment) for assignment in config.assignments.values())
    return path.startswith("reference/") and (is_exercise or isinstance(node, ast.ClassDef) or not node.decorator_list)


def _answers(assignment: Assignment) -> Collection[str]:
    return assignment.suites.values() if isinstance(assignment, Adopted) else assignment.exercises


def _is_anothers(path: str, config: Config, name: str) -> bool:
    return any(path.startswith(f"autograder/{other}/") for other in config.assignments if other != name)


def _names_in(statements: Iterable[ast.stmt]) -> Iterator[str]:
    for statement in statements:
        for node in ast.walk(statement):
            match node:
                case ast.Name(id=name) | ast.Attribute(attr=name) | ast.alias(name=name) | ast.arg(arg=name):
                    yield name
                case ast.Constant(str(name)):
                    yield name
                case ast.Dict(values=new_texts) if is_edit(statement):
                    yield from re.findall(r"\w+", " ".join(map(ast.unparse, new_texts)).replace("\\n", " "))
