"""Where the time for one student goes. One worker, its sandbox and the main process share one core, on Linux.

docs/speed.md gives the method and the figures.
"""

import argparse
import os
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator
from contextlib import nullcontext
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from classes import ENVIRONMENT, distinct_class, hand_in, sitting, strict_course
from varied import varied_class

from lingrade.grading import run
from lingrade.grading.candidate import Candidate
from lingrade.grading.exam.job import ExamJob
from lingrade.grading.grader import Grader
from lingrade.grading.job import Setup, Task
from lingrade.grading.judge import Judge
from lingrade.grading.session import Session
from lingrade.grading.stand_ins import StandIns
from lingrade.grading.worker import open_sandbox
from lingrade.notebooks.master import Notebook
from lingrade.records.course import locked, open_course
from lingrade.records.gradebook.register import register
from lingrade.records.gradebook.scores import follow_results
from lingrade.suite.runner import Suite, with_suite

FILES, START, TESTS = "reading and storing", "starting the worker", "running the tests"
# Time counts for the innermost of these.
STEPS: dict[str, list[tuple[type, str]]] = {
    "parsing and loading": [(Grader, "session"), (Session, "load"), (Session, "close")],
    "typed answers": [(ExamJob, "perform")],
    TESTS: [(Grader, "grade"), (Grader, "judge")],
    "stand-ins": [(StandIns, "__call__")],
    "naming known mistakes": [(Candidate, "explain")],
    "small examples": [(Judge, "gather_evidence")],
    "repairs": [(Judge, "conclude")],
}


class Clock:
    def __init__(self) -> None:
        self.seconds, self._step, self._since = defaultdict[str, float](float), FILES, time.perf_counter()

    def switch(self, step: str) -> str:
        """Returns the step before."""
        before, now = self._step, time.perf_counter()
        self.seconds[before] += now - self._since
        self._step, self._since = step, now
        return before

    def timed(self, step: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            before = self.switch(step)
            try:
                return function(*args, **kwargs)
            finally:
                self.switch(before)

        return wrapper


def outcomes_of(setup: Setup, tasks: list[Task[Any]]) -> list[Any]:
    """As a worker gives them, but in this process."""
    outcomes: list[Any] = []
    launchers = open_sandbox(setup)

    def perform(suite: Suite) -> None:
        launchers.first.not_enforced()
        grader = Grader(setup, suite, launchers)
        outcomes.extend(task.perform(grader) for task in tasks)

    with_suite(setup.assignment, setup.material, setup.secret, perform)
    launchers.close()
    return outcomes


def class_of(folder: Path, options: argparse.Namespace) -> dict[str, Notebook]:
    course = open_course(folder)
    if course.assignment(options.name).exam:
        return sitting(course, options.name, options.size)
    return dict((varied_class if options.varied else distinct_class)(options.name, options.size))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="a homework or an exam")
    parser.add_argument("--size", type=int, default=150, help="one worker's share of the class")
    parser.add_argument("--varied", action="store_true")
    options = parser.parse_args()
    os.environ.update(ENVIRONMENT)
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    with tempfile.TemporaryDirectory() as folder:
        assignment = strict_course(Path(folder)).assignment(options.name)
        register(assignment)
        with get_context("spawn").Pool(1) as pool:  # or the template's suite would be imported in place of its copy
            hand_in(assignment, pool.apply(class_of, [Path(folder), options]))
        clock = Clock()

        def run_here(setup: Setup, jobs: Iterator[Task[Any]], **pool: Any) -> Generator[Any, None, None]:
            yield from clock.timed(START, outcomes_of)(setup, list(jobs))

        vars(run).update(run_jobs=run_here, started_workers=lambda setup, number: nullcontext([]))
        for step, methods in STEPS.items():
            for owner, name in methods:
                setattr(owner, name, clock.timed(step, getattr(owner, name)))
        with locked(assignment.course):
            follow_results(assignment, run.grade(assignment).results)
        clock.switch(FILES)
    for step in (FILES, START, *STEPS):
        print(f"{options.name}, {step:<24}{clock.seconds[step] / sum(clock.seconds.values()):>5.0%}")


if __name__ == "__main__":
    main()
