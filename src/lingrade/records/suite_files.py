"""The files that an assignment's suite consists of, found by following its imports, and digests of files."""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from lingrade.common.files import files_under
from lingrade.course import Assignment
from lingrade.notebooks.code.plain import nodes_outside


def suite_digest(assignment: Assignment) -> str:
    return digest_of("", assignment.course.root, suite_files(assignment))


def digest_of(facts: object, root: Path, files: Iterable[Path]) -> str:
    digest = hashlib.sha256(ascii(facts).encode())
    for path in sorted(files):
        # Git may change line endings between machines.
        content = path.read_bytes().replace(b"\r\n", b"\n") if path.suffix == ".py" else path.read_bytes()
        digest.update(path.relative_to(root).as_posix().encode() + hashlib.sha256(content).digest())
    return digest.hexdigest()


def suite_files(assignment: Assignment) -> set[Path]:
    root = assignment.course.root
    shared = [*files_under(root / "autograder"), *files_under(root / "reference")]
    others = [other.folder("autograder") for other in assignment.course.assignments if other != assignment]
    files = [
        *files_under(assignment.folder("autograder")),
        root / "autograder" / "conftest.py",
        *module_files(root, assignment.reference_module),
        # Any module may read a data file.
        *(path for path in shared if path.suffix != ".py" and not any(map(path.is_relative_to, others))),
    ]
    return with_imports(root, files)


def with_imports(root: Path, files: Iterable[Path]) -> set[Path]:
    """The files that exist, and the modules under `root` that they import, however indirectly."""
    waiting = list(files)
    found: set[Path] = set()
    while waiting:
        path = waiting.pop()
        if path not in found and path.is_file():
            found.add(path)
            waiting.extend(file for module in imported(root, path) for file in module_files(root, module))
    return found


def module_files(root: Path, module: str) -> Iterator[Path]:
    folder = root
    for part in filter(None, module.split(".")):
        yield folder / f"{part}.py"
        folder /= part
        yield folder / "__init__.py"


def imported(root: Path, path: Path) -> tuple[str, ...]:
    return _imported(path.read_bytes(), path.relative_to(root).parts) if path.suffix == ".py" else ()


@lru_cache(maxsize=256)  # every exercise's digest asks about the same files
def _imported(source: bytes, parts: tuple[str, ...]) -> tuple[str, ...]:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):  # grading will report it
        return ()
    modules: list[str] = []
    for node in nodes_outside(ast.expr, tree):
        if isinstance(node, ast.Import):
            modules += (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = parts[: -node.level] if node.level else ()
            modules += (".".join([*package, node.module or "", alias.name]) for alias in node.names)
    return tuple(modules)
