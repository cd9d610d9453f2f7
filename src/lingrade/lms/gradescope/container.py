"""Grading one submission as root in Gradescope's container, within its memory and time."""

import os
import random
import signal
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from lingrade.course import Assignment
from lingrade.errors import GraderFault
from lingrade.grading.adopted.job import AdoptedJob
from lingrade.grading.adopted.rehearsal import setup_of
from lingrade.grading.health import HealthCheck
from lingrade.grading.job import Job, Setup, Task
from lingrade.grading.pool import run_jobs
from lingrade.lms.gradescope.terms import TERMS_FILE, Terms
from lingrade.notebooks.master import read_handout
from lingrade.notebooks.material import read_material
from lingrade.records.course import open_course
from lingrade.records.freshness import GradedFrom
from lingrade.records.rehearsals import Rehearsal
from lingrade.records.results import Result
from lingrade.records.submitted.folders import read_submission

_DEFAULT_MEMORY_MB = 768
_GRADER_MEMORY_MB = 380  # our own processes, with the libraries that they preload
_LEAST_STUDENT_MEMORY_MB = 256
_MEMORY_LIMIT_FILES = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_NO_LIMIT = 1 << 60
_MOST_SECONDS = 570  # at 600, Gradescope would end us and give a zero
_SECONDS_FOR_A_CELL = 30
# A new one each run, because the kernel counts a user's processes over all the containers on a machine.
_USERS = range(40_000, 60_000)


class Container:
    def __init__(self, root: Path, name: str) -> None:
        if os.geteuid() != 0:
            raise GraderFault("The autograder must start as root, so as to run students' code as another user.")
        signal.signal(signal.SIGALRM, _out_of_time)
        signal.alarm(_MOST_SECONDS)
        self._closed = _close_all_but_python(root)
        course = open_course(root / "source" / "course")
        self.assignment = course.assignment(name)
        self._limited = _within_time(_within_memory(self.assignment))
        self._cell_seconds = self.assignment.adopted.cell_seconds if self.assignment.adopted else 0
        self.terms = Terms.model_validate_json((course.root / TERMS_FILE).read_bytes())

    def grade(self, folder: Path) -> tuple[Result, Sequence[str]]:
        """The result, graded or unreadable, and the notes that needed no code run. Anything else is a GraderFault."""
        if not folder.is_dir():  # not the student's doing
            raise GraderFault(f"{folder} is missing.")
        job_of = AdoptedJob.of if self.assignment.adopted else Job.of
        job = job_of(read_submission(self.assignment, "", folder), GradedFrom())
        return (job if isinstance(job, Result) else self._run(job)), job.notes

    def prove(self) -> None:
        """Starts the sandbox with its checks, and runs the whole suite against the reference."""
        if self.assignment.adopted:
            for fault in filter(None, run_jobs(self._setup(), iter([HealthCheck()]), 1)):
                raise GraderFault(str(fault))
            return
        result, _ = self.grade(self.assignment.folder("release"))
        if result.status != "graded":
            raise GraderFault(f"The handout could not be graded. {' '.join(result.notes)}")

    def _setup(self) -> Setup:
        if adopted := self._limited.adopted:
            setup = setup_of(adopted, Rehearsal.read(adopted), self.terms.seeds)
        else:
            handout, material = read_handout(self.assignment), read_material(self.assignment)
            setup = Setup(self._limited, self.terms.seeds, handout, material)
        return replace(setup, user=random.choice(_USERS), hidden=self._closed)

    def _run(self, job: Task[Result]) -> Result:
        (result,) = run_jobs(self._setup(), iter([job]), 1)
        if result.status == "not_graded":
            raise GraderFault(" ".join(result.notes))
        if result.not_enforced:
            print(f"Students' code ran as an unprivileged user. NOT prevented: {'; '.join(result.not_enforced)}.")
        # An answer that needs more than the container can spare may well be within the course's own limit.
        allowed_mb = self._limited.settings.limits.memory_mb
        if allowed_mb < self.assignment.settings.limits.memory_mb:
            for exercise in result.exercises.values():
                if exercise.status != "passed" and f"more than {allowed_mb} MB of memory" in exercise.message:
                    exercise.unsure, exercise.doubt = True, "machines-differ"
        if self._limited.adopted and self._limited.adopted.cell_seconds < self._cell_seconds:
            for exercise in (each for each in result.exercises.values() if each.status == "timeout"):
                exercise.unsure, exercise.doubt = True, "machines-differ"
        return result


def _close_all_but_python(root: Path) -> tuple[str, ...]:
    """Closes the folders to everyone but root. Done at each run, since Gradescope adds files to the image."""
    closed = sorted(path for path in root.iterdir() if path.name != "venv" and path.exists())
    for path, mode in [(root, 0o755), *((path, path.stat().st_mode & 0o700) for path in closed)]:
        with suppress(OSError):  # a read-only mount, say; the sandbox refuses to start if that leaves it open
            os.chown(path, 0, 0)
            path.chmod(mode)
    return tuple(map(str, closed))


def _within_memory(assignment: Assignment) -> Assignment:
    """So that an answer which hoards memory loses its exercise before the container is killed."""
    settings = assignment.settings
    container_mb = _container_memory_mb()
    spare_mb = container_mb - _GRADER_MEMORY_MB
    if spare_mb < min(settings.limits.memory_mb, _LEAST_STUDENT_MEMORY_MB):
        raise GraderFault(f"The container has {container_mb} MB of memory. Give it at least {_DEFAULT_MEMORY_MB} MB.")
    limits = settings.limits.model_copy(update={"memory_mb": min(settings.limits.memory_mb, spare_mb)})
    return assignment.with_settings(settings.model_copy(update={"limits": limits}))


def _within_time(assignment: Assignment) -> Assignment:
    """So that an endless loop loses its cells before the container's time is up."""
    if not (adopted := assignment.adopted):
        return assignment
    seconds = min(adopted.cell_seconds, max(_SECONDS_FOR_A_CELL, 3 * Rehearsal.read(adopted).seconds))
    return adopted.with_settings(adopted.settings.model_copy(update={"cell_seconds": seconds}))


def _container_memory_mb() -> int:
    for file in _MEMORY_LIMIT_FILES:
        with suppress(OSError, ValueError):
            limit = int(Path(file).read_text())
            if limit < _NO_LIMIT:
                return limit >> 20
    return _DEFAULT_MEMORY_MB


def _out_of_time(*_: object) -> NoReturn:
    raise GraderFault(f"Grading took more than {_MOST_SECONDS} seconds. Grade this submission with `lingrade grade`.")
