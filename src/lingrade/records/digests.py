"""Digests of everything besides the submission that a result depends on."""

import sys
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path

from lingrade.common.package import PACKAGE
from lingrade.config import Exam
from lingrade.course import Course
from lingrade.notebooks.cells import built_cells
from lingrade.notebooks.code.plain import scoring_code, without_layout
from lingrade.records.papers import read_papers, read_proceedings
from lingrade.records.suite_files import digest_of, module_files, suite_files, with_imports

# Policy is applied on reading: moving a deadline must rerun no code.
NOT_FOR_GRADING = {"title", "feedback", "due", "late", "extensions", "excused", "groups", "category", "weight"}
NOT_FOR_GRADING |= {"minutes", "grace_minutes", "sitting", "extra_minutes", "make_ups"}
_NO_PART_IN_RESULTS = {"reports", "lms", "authoring", "cli", "template"}


def course_digest(course: Course, name: str) -> str:
    """The secret, the settings, the handout, the suite and as much of the reference as the suite uses."""
    return digest_of(list(_facts(course, name).values()), course.root, suite_files(course, name))


def scoring_digest(course: Course, name: str) -> str:
    """As `course_digest`, without the words and known answers that only explain a score."""
    facts = {what: fact for what, fact in _facts(course, name).items() if what != "the papers on record"}
    if facts["the handout"]:
        code = [cell.source for cell in built_cells(course, "release", name) if cell.kind == "code"]
        facts["the handout"] = [without_layout(source) for source in code]
    files = {path for path in suite_files(course, name) if path.suffix != ".md"}
    modules = sorted(path for path in files if path.suffix == ".py")
    trees = [(path.relative_to(course.root).as_posix(), tree) for path, tree in scoring_code(modules).items()]
    return digest_of([facts, trees], course.root, files.difference(modules))


def students_scoring_digest(course: Course, name: str, student: str, scoring: str) -> str:
    """Of an exam, only their own papers can move a student's score."""
    papers = read_papers(course, name, student) if isinstance(course.assignment(name), Exam) else []
    return digest_of([scoring, [paper.model_dump_json(exclude_defaults=True) for paper in papers]], course.root, [])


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
    sources = [path for path in PACKAGE.rglob("*.py") if path.relative_to(PACKAGE).parts[0] not in _NO_PART_IN_RESULTS]
    return digest_of([sys.version_info[:2], version("numpy"), course.config.sandbox], PACKAGE, sources)
