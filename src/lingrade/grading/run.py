"""Grading whatever is new or changed in an assignment."""

import os
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from lingrade.common.cores import usable_cores
from lingrade.common.text import some
from lingrade.course import Assignment
from lingrade.grading.exam.job import ExamJob
from lingrade.grading.exam.pairing import ExamJobs
from lingrade.grading.job import Job, Setup, Task
from lingrade.grading.pool import run_jobs, started_workers
from lingrade.notebooks.completion import completed
from lingrade.notebooks.master import read_handout
from lingrade.notebooks.material import read_material
from lingrade.notebooks.submission.folder import Submission
from lingrade.records.digests import Present, course_parts
from lingrade.records.freshness import GradedFrom
from lingrade.records.history import HistoryWriter, Regraded, remember_version
from lingrade.records.labels import keep_labels
from lingrade.records.results import ExerciseResult, Result, load_result, result_path, save_result
from lingrade.records.secret import read_secret
from lingrade.records.submitted.folders import read_submission, submission_folders
from lingrade.records.submitted.following import follow_attempts
from lingrade.records.submitted.order import contending
from lingrade.records.submitted.summaries import Summaries
from lingrade.sandbox.gaps import could_be_safer

if TYPE_CHECKING:
    from lingrade.grading.adopted.job import AdoptedJob

_JobOf = Callable[[Submission, GradedFrom], "Job | ExamJob | AdoptedJob | Result"]
_Results = Generator[Result, None, None]


@dataclass(frozen=True)
class Run:
    results: list[Result]  # of every submission, by student
    fresh: int  # how many of them this run worked out
    warnings: list[str]


def grade(
    assignment: Assignment,
    workers: int | None = None,
    force: bool = False,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
    never_lower: bool | None = None,
    preview: bool = False,
    scheduler: str | None = None,
    on_change: Callable[[Regraded], None] = lambda regraded: None,
    on_warning: Callable[[str], None] = lambda said: None,  # before anyone is graded
) -> Run:
    """Stores each result as it comes; a preview stores nothing. Hold the lock."""
    warnings: list[str] = []
    setup, job_of = _prepare(assignment, preview, on_warning)
    size = workers or (usable_cores() if scheduler is None else sys.maxsize)
    # Whoever has no result yet needs a worker, which can get ready while the submissions are listed.
    new = sum(force or not os.path.exists(result_path(assignment, each)) for each in submission_folders(assignment))
    with started_workers(setup, min(size, new) if scheduler is None else 0) as started:
        run: Callable[..., _Results] = partial(run_jobs, started=started)
        if scheduler is not None:
            from lingrade.grading.cluster.dispatch import run_on_cluster  # dask is optional

            run = partial(run_on_cluster, scheduler, warnings.append)
        grading = _Grading(HistoryWriter(assignment, never_lower, preview, on_change), force)
        to_grade = grading.out_of_date()
        if to_grade:
            grading.work_out(to_grade, job_of, partial(run, setup, size=min(size, len(to_grade))), on_progress)
    if not preview:
        grading.summaries.save()
    unclear = [s for s, work in grading.filed.items() if len(contending(assignment.course.config, work.record)) > 1]
    if unclear:
        warnings.append(f"It is unclear which work counts for {some(unclear)}. See: lingrade settle {assignment.typed}")
    return Run([grading.results[student] for student in grading.folders], len(to_grade), warnings)


def _prepare(assignment: Assignment, preview: bool, on_warning: Callable[[str], None]) -> tuple[Setup, _JobOf]:
    """Reads the master too: a mismatch with the configuration should stop us now, not after grading."""
    if assignment.adopted:
        from lingrade.grading.adopted.job import AdoptedJob  # with the sandbox, which other runs do without
        from lingrade.grading.adopted.rehearsal import problems_of, rehearsed

        setup = rehearsed(assignment.adopted, saves=not preview)
        for problem in problems_of(setup):
            on_warning(problem)
        return setup, AdoptedJob.of
    if assignment.exam:
        jobs = ExamJobs(assignment.exam)
        return jobs.setup(read_secret(assignment.course)), jobs.of
    handout = read_handout(assignment)
    completed(assignment).require_released(assignment, handout)
    return Setup(assignment, read_secret(assignment.course), handout, read_material(assignment)), Job.of


class _Grading:
    """One run's dealings with the records. Submissions are read one at a time, so that no class must fit in memory."""

    def __init__(self, history: HistoryWriter, force: bool) -> None:
        self._assignment, self._history, self._force = history.assignment, history, force
        self._present = Present(self._assignment)
        self._files: dict[str, tuple[str, str]] = {}  # the name and hash of each that is being graded
        self.filed = follow_attempts(self._assignment, only_restore=history.preview)
        self.folders = submission_folders(self._assignment)
        self.summaries = Summaries(self._assignment)
        self.results: dict[str, Result] = {}
        if not history.preview:
            remember_version(self._assignment, self._present.course, course_parts(self._assignment))
            if self._assignment.adopted:
                keep_labels(self._assignment.adopted)

    def out_of_date(self) -> list[str]:
        """The students to grade. The others' stored results go into `results`."""
        for student, folder in self.folders.items():
            stored = self._stored(student)
            if stored and not self._present.changes(stored, self.summaries.of(student, folder).digests):
                self.results[student] = stored
                if self._history.never_lower is not None:
                    submission = read_submission(self._assignment, student, folder)
                    self._enter(stored, submission.file, submission.sha256)
        return [student for student in self.folders if student not in self.results]

    def work_out(
        self,
        students: list[str],
        job_of: _JobOf,
        run: Callable[[Iterator[Task[Result]]], _Results],
        on_progress: Callable[[int, int], None],
    ) -> None:
        unchanged = len(self.results)

        def keep(result: Result) -> None:
            self._keep(result)
            on_progress(len(self.results) - unchanged, len(students))

        def jobs() -> Iterator[Task[Result]]:
            for student in students:
                submission, graded_from, verdicts = self._read(student)
                job = job_of(submission, graded_from)
                if isinstance(job, Result):
                    keep(job)
                else:
                    yield job.after(verdicts)

        on_progress(0, len(students))
        with closing(run(jobs())) as finished:
            for result in finished:
                keep(result)

    def _read(self, student: str) -> tuple[Submission, GradedFrom, dict[str, ExerciseResult]]:
        """The submission, its digests, and the stored verdicts if it is only the course that has changed."""
        submission, summary = self.summaries.read(student, self.folders[student])
        self._files[student] = submission.file, summary.sha256
        stored, verdicts = self._stored(student), {}
        if stored and self._present.changes(stored, summary.digests) <= {"course", "scoring"}:
            verdicts = stored.exercises
        return submission, self._present.graded_from(student, summary.digests), verdicts

    def _keep(self, result: Result) -> None:
        self._enter(result, *self._files.pop(result.student))
        if not self._history.preview:
            save_result(self._assignment, result)
        self.results[result.student] = result

    def _enter(self, result: Result, file: str, sha256: str) -> None:
        self._history.enter(result, file, sha256, self.filed[result.student].same_work())

    def _stored(self, student: str) -> Result | None:
        """The stored result, unless it must be worked out again even if nothing has changed."""
        stored = None if self._force else load_result(self._assignment, student)
        if not stored or stored.status == "not_graded":
            return None
        return None if could_be_safer(stored.not_enforced, self._assignment.course.config.sandbox) else stored
