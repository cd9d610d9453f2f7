"""Today's digests of what a result depends on. They are stored, so unchanged files must always give the same."""

import hashlib
import os
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lingrade.common.package import PACKAGE
from lingrade.course import Adopted, Assignment
from lingrade.course.source import SourceCell
from lingrade.notebooks.adopted.files import course_paths
from lingrade.notebooks.cells import built_cells
from lingrade.notebooks.code.plain import scoring_code, without_layout, without_words
from lingrade.notebooks.material import Material, read_material
from lingrade.notebooks.submission.folder import WorkDigests
from lingrade.records.freshness import GradedFrom
from lingrade.records.papers import Proceedings, read_papers
from lingrade.records.rehearsals import last_rehearsal
from lingrade.records.results import Result
from lingrade.records.secret import read_secret
from lingrade.records.suite_files import digest_of, module_files, suite_files, with_imports

# Policy is applied on reading: moving a deadline must rerun no code.
NOT_FOR_GRADING = {"title", "feedback", "due", "late", "extensions", "excused", "groups", "category", "weight"}
NOT_FOR_GRADING |= {
    "minutes",
    "grace_minutes",
    "sitting",
    "extra_minutes",
    "make_ups",
    "rubrics",
    "student_check",
    "hours",
}
_UNSCORED: dict[str, Any] = dict.fromkeys(NOT_FOR_GRADING, True)
_NO_PART_IN_RESULTS = {"reports", "lms", "authoring", "cli", "template"}
_FILES = "the data files"


@dataclass(frozen=True)
class Present:
    """What an assignment's results would be graded from now. Each digest is worked out on first need."""

    assignment: Assignment

    @cached_property
    def course(self) -> str:
        return course_digest(self.assignment)

    def graded_from(self, student: str, work: WorkDigests, scoring: str | None = None) -> GradedFrom:
        if scoring is None:
            scoring = self._scoring_for(student)
        return GradedFrom(
            submission=work.notebook,
            companions=work.companions,
            course=self.course,
            scoring=scoring,
            engine=self._engine,
        )

    def changes(self, result: Result, work: WorkDigests) -> set[str]:
        """The fields of its `graded_from` that are no longer so."""
        then = result.graded_from
        # The scoring digest is slow to work out, and matters only once the course has changed.
        scoring = then.scoring if then.course == self.course else None
        changes = then.changes(self.graded_from(result.student, work, scoring))
        all_passed = all(each.status == "passed" for each in result.exercises.values())
        if then.is_format_1 and (all_passed or not work.has_modules):  # it left the student's modules out
            changes.discard("companions")
        if then.is_format_1 and all_passed and "course" in changes and then.course == self._course_without_files:
            changes -= {"course", "scoring"}  # it left the assignment's files out too
        return changes

    def holds(self, result: Result, work: WorkDigests) -> bool:
        return GradedFrom.holds_despite(self.changes(result, work))

    def all_digests(self, students: Iterable[str]) -> dict[str, str]:
        """Those of the course that a result may have, each under a label."""
        scoring = {f"scoring {student}": self._scoring_for(student) for student in students}
        return {"course": self.course, "course in format 1": self._course_without_files, **scoring}

    def _scoring_for(self, student: str) -> str:
        # Of an exam, only their own papers can move a student's score.
        papers = [paper.model_dump_json(exclude_defaults=True) for paper in read_papers(self.assignment, student)]
        return digest_of([self._scoring, papers], self.assignment.course.root, [])

    @cached_property
    def _course_without_files(self) -> str:
        facts = [fact for what, fact in _facts(self.assignment).items() if what != _FILES]
        return digest_of(facts, self.assignment.course.root, suite_files(self.assignment))

    @cached_property
    def _engine(self) -> str:
        engine, adopted = engine_digest(self.assignment.course.config.sandbox), self.assignment.adopted
        return digest_of([engine, last_rehearsal(adopted).environment], PACKAGE, []) if adopted else engine

    @cached_property
    def _scoring(self) -> str:
        return scoring_digest(self.assignment)


def course_digest(assignment: Assignment) -> str:
    """The secret, the settings, the handout, the suite and as much of the reference as the suite uses."""
    return digest_of(list(_facts(assignment).values()), assignment.course.root, suite_files(assignment))


def scoring_digest(assignment: Assignment) -> str:
    """As `course_digest`, without the words and known answers that only explain a score."""
    facts = {what: fact for what, fact in _facts(assignment).items() if what != "the papers on record"}
    if assignment.adopted:  # the comments in a test may be AUTOTEST directives
        cells = (cell for notebook in assignment.adopted.source for cell in notebook.cells)
        facts["the source"] = [_scoring_part(cell, bool(assignment.in_code)) for cell in cells if cell.grade_id]
    elif facts["the handout"]:
        code = [cell.source for cell in built_cells(assignment, "release") if cell.kind == "code"]
        facts["the handout"] = [without_layout(source) for source in code]
    files = {path for path in suite_files(assignment) if path.suffix != ".md"}
    modules = sorted(path for path in files if path.suffix == ".py")
    root = assignment.course.root
    trees = [(path.relative_to(root).as_posix(), tree) for path, tree in scoring_code(modules).items()]
    if assignment.credit:  # then what a mistake does can move a score, though not what is said of it
        trees += [(path.relative_to(root).as_posix(), tree) for path in modules if (tree := without_words(path))]
    return digest_of([facts, trees], root, files.difference(modules))


def course_parts(assignment: Assignment) -> dict[str, str]:
    """A digest for each thing that goes into `course_digest`, to tell later which of them changed."""
    root = assignment.course.root
    facts = {what: digest_of(fact, root, []) for what, fact in _facts(assignment).items()}
    return facts | {path.relative_to(root).as_posix(): digest_of("", root, [path]) for path in suite_files(assignment)}


def _facts(assignment: Assignment) -> dict[str, object]:
    if assignment.adopted:
        return source_facts(assignment.adopted, last_rehearsal(assignment.adopted).reads) | _credit_fact(assignment)
    # Without defaults, so that a setting added by a later release outdates no stored result.
    facts: dict[str, object] = {
        "the secret": read_secret(assignment.course),
        "the settings": assignment.settings.model_dump_json(exclude=_UNSCORED, exclude_defaults=True),
        "the handout": [cell.source for cell in built_cells(assignment, "release")],
        "the preloaded modules": assignment.course.config.preload,
    }
    if assignment.exam:
        # The outline repeats the time allowed, which has no bearing on a score.
        facts |= {"the handout": None, "the papers on record": Proceedings.read(assignment).mended}
    return facts | material_facts(assignment, read_material(assignment)) | _credit_fact(assignment)


def _credit_fact(assignment: Assignment) -> dict[str, object]:
    """Nothing where it is off, so that such a course has the digests that it always had."""
    return {"the credit": assignment.credit.model_dump_json()} if assignment.credit and assignment.in_code else {}


def source_facts(adopted: Adopted, reads: Iterable[str]) -> dict[str, object]:
    """`reads` are what the source was seen to read."""
    files = [*adopted.source_files, *course_paths(adopted, [*adopted.settings.reads, *reads])]
    settings = adopted.settings.model_dump_json(exclude=_UNSCORED, exclude_defaults=True)
    return {
        "the secret": read_secret(adopted.course),
        "the settings": [settings, adopted.cell_seconds, sorted(adopted.students_files), adopted.course.config.python],
        "the source": [
            (each.name, [(c.kind, c.source, c.released, _scoring_part(c, False)) for c in each.cells])
            for each in adopted.source
        ],
        "the preloaded modules": adopted.course.config.preload,
        _FILES: [(Path(os.path.relpath(path, adopted.course.root)).as_posix(), _file_digest(path)) for path in files],
    }


def _scoring_part(cell: SourceCell, has_suites: bool) -> object:
    code = cell.source if cell.kind == "code" and (cell.is_instructors or has_suites) else ""
    return cell.label, cell.role, cell.points, cell.is_skipped, code


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def material_facts(assignment: Assignment, material: Material) -> dict[str, object]:
    """Only what there is, so that an assignment of functions and a reference has the digests that it always had."""
    facts: dict[str, object] = {
        "the solutions": [] if assignment.settings.reference else [without_layout(c.source) for c in material.solution],
        "the keys": [question.model_dump_json() for question in material.typed.values()],
        _FILES: [(path, hashlib.sha256(content).hexdigest()) for path, content in material.files.items()],
    }
    return {what: fact for what, fact in facts.items() if fact}


def exercise_digests(assignment: Assignment, facts: object, own: Mapping[str, set[Path]]) -> dict[str, str]:
    """For each exercise: its own files, what they import, and every file that is no exercise's own."""
    root, settings = assignment.course.root, assignment.settings
    files = suite_files(assignment)
    used = {exercise: with_imports(root, paths & files) for exercise, paths in own.items()}
    # pytest and the grader load these for every exercise, whichever one imports them.
    always = {path for path in files if path.name in {"conftest.py", "__init__.py"}}
    always.update(module_files(root, assignment.reference_module))
    shared = with_imports(root, always | files.difference(*used.values()))
    common = [facts, assignment.course.config.preload, [*settings.exercises], settings.forbidden, settings.limits]
    return {
        exercise: digest_of([common, settings.reference, settings.exercises[exercise]], root, paths | shared)
        for exercise, paths in used.items()
    }


@cache
def engine_digest(sandbox: str) -> str:
    sources = [path for path in PACKAGE.rglob("*.py") if path.relative_to(PACKAGE).parts[0] not in _NO_PART_IN_RESULTS]
    return digest_of([sys.version_info[:2], version("numpy"), sandbox], PACKAGE, sources)
