"""Grading an assignment: whatever is new or changed, then the gradebook."""

import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from lingrade.common.cores import usable_cores
from lingrade.common.text import some
from lingrade.config import Exam
from lingrade.course import Course
from lingrade.grading.exam.jobs import ExamJobs
from lingrade.grading.job import Job, Setup, Task
from lingrade.notebooks.master import read_handout, read_master
from lingrade.notebooks.submission.folder import Submission, read_submission
from lingrade.records.digests import course_digest, course_parts, engine_digest, scoring_digest, students_scoring_digest
from lingrade.records.gradebook.marks import read_marks
from lingrade.records.gradebook.scores import record
from lingrade.records.gradebook.students import update_students
from lingrade.records.history import remember_version
from lingrade.records.results import Basis, ExerciseResult, Result, load_result, save_result
from lingrade.records.roster import read_roster
from lingrade.records.submitted.folders import submission_folders
from lingrade.records.submitted.following import follow_attempts
from lingrade.records.submitted.order import contending
from lingrade.reports.changes import Change, Regrade
from lingrade.sandbox.gaps import could_be_safer

if TYPE_CHECKING:
    from lingrade.grading.exam.marking import ExamJob


@dataclass(frozen=True)
class Run:
    results: list[Result]  # of every submission, by student
    fresh: int  # how many of them this run worked out
    warnings: list[str]
    changes: list[Change]  # from the scores before


def grade(
    course: Course,
    name: str,
    workers: int | None = None,
    force: bool = False,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
    never_lower: bool | None = None,
    preview: bool = False,
    scheduler: str | None = None,
) -> Run:
    """A preview writes nothing."""
    warnings: list[str] = []
    run, size = _run_here, workers or usable_cores()
    if scheduler is not None:
        from lingrade.grading.cluster.dispatch import run_on_cluster  # dask is optional

        run, size = partial(run_on_cluster, scheduler, warnings.append), workers or sys.maxsize
    with course.locked():
        setup, job_of = _prepare(course, name)
        shared = Basis(course=course_digest(course, name), engine=engine_digest(course))
        dossiers, folders = follow_attempts(course, name, only_restore=preview), submission_folders(course, name)
        results = {} if force else _still_standing(course, name, folders, shared)
        pending = [student for student in folders if student not in results]
        regrade, files = Regrade(course, name, never_lower, preview), dict[str, tuple[str, str]]()
        if not preview:
            remember_version(course, name, shared.course, course_parts(course, name))
        for student, result in results.items() if never_lower is not None else ():
            unchanged = read_submission(student, folders[student])
            regrade.enter(result, unchanged.file, unchanged.sha256, dossiers[student].same_work())

        def keep(result: Result) -> None:
            regrade.enter(result, *files.pop(result.student), dossiers[result.student].same_work())
            if not preview:
                save_result(course, name, result)
            results[result.student] = result
            on_progress(len(results) - len(folders) + len(pending), len(pending))

        def jobs() -> Iterator[Task[Result]]:
            scoring = scoring_digest(course, name)
            for student in pending:
                # Read again here, so that the class is never in memory at once.
                submission = read_submission(student, folders[student])
                files[student] = submission.file, submission.sha256
                basis = _basis(shared, submission, students_scoring_digest(course, name, student, scoring))
                if isinstance(job := job_of(submission, basis), Result):
                    keep(job)
                else:
                    yield job if force else job.after(_earlier(course, name, student, basis))

        if pending:
            on_progress(0, len(pending))
            with closing(run(setup, jobs(), min(size, len(pending)))) as finished:
                for result in finished:
                    keep(result)
        ordered = [results[student] for student in folders]
        if unclear := [s for s, dossier in dossiers.items() if len(contending(course.config, dossier.record)) > 1]:
            warnings.append(f"It is unclear which work counts for {some(unclear)}. See: lingrade settle {name}")
        warnings += [] if preview else _record(course, name, ordered, folders)
        return Run(ordered, len(pending), warnings, sorted(regrade.changes, key=lambda change: change.student))


def _run_here(setup: Setup, jobs: Iterator[Task[Result]], size: int) -> Generator[Result, None, None]:
    from lingrade.grading.pool import run_jobs  # with NumPy, which a run with nothing new can do without

    return run_jobs(setup, jobs, size)


def _prepare(course: Course, name: str) -> tuple[Setup, Callable[[Submission, Basis], "Job | ExamJob | Result"]]:
    """Reads the master too: a mismatch with the configuration should stop us now, not after grading."""
    if isinstance(course.assignment(name), Exam):
        jobs = ExamJobs(course, name)
        return jobs.setup(course.secret()), jobs.of
    read_master(course, name)
    return Setup(course, name, course.secret(), read_handout(course, name)), Job.of


def _record(course: Course, name: str, results: list[Result], folders: dict[str, Path]) -> list[str]:
    warnings = []
    record(course, name, results, folders)
    update_students(course, read_roster(course).values(), gone=())  # the gradebook may be newer than the roster
    marks = read_marks(course, name)
    if outdated := [f"{s} ({part})" for s in folders for part, mark in marks[s].items() if mark.outdated]:
        warnings.append(f"Mark again, because the answer or its points changed: {', '.join(outdated)}.")
    return warnings


def _still_standing(course: Course, name: str, folders: dict[str, Path], shared: Basis) -> dict[str, Result]:
    results = {}
    for student, folder in folders.items():
        stored = load_result(course, name, student)
        if not stored or stored.status == "not_graded" or could_be_safer(stored.not_enforced, course.config.sandbox):
            continue
        if stored.basis == _basis(shared, read_submission(student, folder), stored.basis.scoring):
            results[student] = stored
    return results


def _basis(shared: Basis, submission: Submission, scoring: str) -> Basis:
    own = {"submission": submission.digest, "companions": submission.companions_digest, "scoring": scoring}
    return shared.model_copy(update=own)


def _earlier(course: Course, name: str, student: str, basis: Basis) -> dict[str, ExerciseResult]:
    """The stored verdicts, if it is only the course that has changed."""
    stored = load_result(course, name, student)
    if stored and could_be_safer(stored.not_enforced, course.config.sandbox):
        return {}
    now = {"course": basis.course, "scoring": basis.scoring}
    return stored.exercises if stored and stored.basis.model_copy(update=now) == basis else {}
