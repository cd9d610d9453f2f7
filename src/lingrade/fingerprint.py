"""Digests of everything besides the submission that a result depends on."""

import sys
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path

from lingrade.config import Exam
from lingrade.course import Course
from lingrade.exam.record import read_proceedings
from lingrade.intake import built_cells
from lingrade.suite_files import digest_of, module_files, suite_files, with_imports

_PACKAGE = Path(__file__).resolve().parent
# Policy is applied on reading: moving a deadline must rerun no code.
NOT_FOR_GRADING = {"title", "feedback", "due", "late", "extensions", "excused", "groups", "category", "weight"}
NOT_FOR_GRADING |= {"minutes", "grace_minutes", "sitting", "extra_minutes", "make_ups"}


def course_digest(course: Course, name: str) -> str:
    """The secret, the settings, the handout, the suite and as much of the reference as the suite uses."""
    return digest_of(list(_facts(course, name).values()), course.root, suite_files(course, name))


def course_parts(course: Course, name: str) -> dict[str, str]:
    """A digest for each thing that goes into `course_digest`, to tell later which of them changed."""
    root = course.root
    facts = {what: digest_of(fact, root, []) for what, fact in _facts(course, name).items()}
    return facts | {
        path.relative_to(root).as_posix(): digest_of("", root, [path]) for path in suite_files(course, name)
    }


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
    always.update(module_files(root, f"reference.{assignment.reference}"))
    shared = with_imports(root, always | files.difference(*used.values()))
    common = [facts, course.config.preload, [*assignment.exercises], assignment.forbidden, assignment.limits]
    return {
        exercise: digest_of([common, assignment.reference, assignment.exercises[exercise]], root, paths | shared)
        for exercise, paths in used.items()
    }


def engine_digest(course: Course) -> str:
    sources = [path for path in _PACKAGE.rglob("*.py") if _PACKAGE / "template" not in path.parents]
    return digest_of([sys.version_info[:2], version("numpy"), course.config.sandbox], _PACKAGE, sources)
