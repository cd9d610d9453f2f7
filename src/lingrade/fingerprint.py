"""Digests of everything besides the submission that a result depends on."""

import ast
import hashlib
import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path

from lingrade.config import Exam
from lingrade.course import Course
from lingrade.exam.record import read_proceedings
from lingrade.files import files_under
from lingrade.intake import built_cells

_PACKAGE = Path(__file__).resolve().parent
# Policy is applied on reading: moving a deadline must rerun no code.
NOT_FOR_GRADING = {"title", "feedback", "due", "late", "extensions", "excused", "groups", "category", "weight"}
NOT_FOR_GRADING |= {"minutes", "grace_minutes", "sitting", "extra_minutes", "make_ups"}


def course_digest(course: Course, name: str) -> str:
    """The secret, the settings, the handout, the suite and as much of the reference as the suite uses."""
    return _digest(list(_facts(course, name).values()), course.root, suite_files(course, name))


def course_parts(course: Course, name: str) -> dict[str, str]:
    """A digest for each thing that goes into `course_digest`, to tell later which of them changed."""
    root = course.root
    facts = {what: _digest(fact, root, []) for what, fact in _facts(course, name).items()}
    return facts | {path.relative_to(root).as_posix(): _digest("", root, [path]) for path in suite_files(course, name)}


def _facts(course: Course, name: str) -> dict[str, object]:
    # Without defaults, so that a setting added by a later release outdates no stored result.
    facts: dict[str, object] = {
        "the secret": course.secret(),
        "the settings": course.assignment(name).model_dump_json(exclude=NOT_FOR_GRADING, exclude_defaults=True),
        "the handout": [cell.source for cell in built_cells(course, "release", name)],
        "the preloaded modules": course.config.preload,
    }
    if isinstance(course.assignment(name), Exam):
        # The outline repeats the time allowed, which has no bearing on a score.
        facts |= {"the handout": None, "the papers on record": read_proceedings(course, name).mended}
    return facts


def exercise_digests(course: Course, name: str, facts: object, own: Mapping[str, set[Path]]) -> dict[str, str]:
    """For each exercise: its own files, what they import, and every file that is no exercise's own."""
    root, assignment = course.root, course.assignment(name)
    files = suite_files(course, name)
    used = {exercise: with_imports(root, paths & files) for exercise, paths in own.items()}
    # pytest and the grader load these for every exercise, whichever one imports them.
    always = {path for path in files if path.name in {"conftest.py", "__init__.py"}}
    always.update(_module_files(root, f"reference.{assignment.reference}"))
    shared = with_imports(root, always | files.difference(*used.values()))
    common = [facts, course.config.preload, [*assignment.exercises], assignment.forbidden, assignment.limits]
    return {
        exercise: _digest([common, assignment.reference, assignment.exercises[exercise]], root, paths | shared)
        for exercise, paths in used.items()
    }


def suite_digest(course: Course, name: str) -> str:
    return _digest("", course.root, suite_files(course, name))


def engine_digest(course: Course) -> str:
    sources = [path for path in _PACKAGE.rglob("*.py") if _PACKAGE / "template" not in path.parents]
    return _digest([sys.version_info[:2], version("numpy"), course.config.sandbox], _PACKAGE, sources)


def _digest(facts: object, root: Path, files: Iterable[Path]) -> str:
    digest = hashlib.sha256(ascii(facts).encode())
    for path in sorted(files):
        # Git may change line endings between machines.
        content = path.read_bytes().replace(b"\r\n", b"\n") if path.suffix == ".py" else path.read_bytes()
        digest.update(path.relative_to(root).as_posix().encode() + hashlib.sha256(content).digest())
    return digest.hexdigest()


def suite_files(course: Course, name: str) -> set[Path]:
    root = course.root
    shared = [*files_under(root / "autograder"), *files_under(root / "reference")]
    others = [root / "autograder" / other for other in course.config.assignments if other != name]
    files = [
        *files_under(root / "autograder" / name),
        root / "autograder" / "conftest.py",
        *_module_files(root, f"reference.{course.assignment(name).reference}"),
        # Any module may read a data file.
        *(path for path in shared if path.suffix != ".py" and not any(map(path.is_relative_to, others))),
    ]
    return with_imports(root, files)


def with_imports(root: Path, files: Iterable[Path]) -> set[Path]:
    """Those that exist, and the modules under `root` that they import, however indirectly."""
    waiting = list(files)
    found: set[Path] = set()
    while waiting:
        path = waiting.pop()
        if path not in found and path.is_file():
            found.add(path)
            waiting.extend(file for module in imported(root, path) for file in _module_files(root, module))
    return found


def _module_files(root: Path, module: str) -> Iterator[Path]:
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
        waiting: list[ast.AST] = [ast.parse(source)]
    except (SyntaxError, ValueError):  # grading will report it
        return ()
    modules: list[str] = []
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Import):
            modules += (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = parts[: -node.level] if node.level else ()
            modules += (".".join([*package, node.module or "", alias.name]) for alias in node.names)
        else:  # most nodes are within expressions, which hold no import
            waiting += (child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr))
    return tuple(modules)
