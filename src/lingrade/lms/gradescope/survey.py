"""Finding out what a suite draws and reads, by running it against the reference in a process of its own."""

import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lingrade.common.cores import ONE_THREAD
from lingrade.course import Assignment
from lingrade.errors import GraderFault, UserError
from lingrade.notebooks.adopted.moved import as_homework
from lingrade.notebooks.material import read_material


@dataclass(frozen=True)
class Survey:
    seed_labels: set[str]
    opened: set[Path]


def survey(assignment: Assignment, secret: str) -> Survey:
    os.environ.update(ONE_THREAD, PYTHONHASHSEED="0")  # as for grading
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        try:
            return pool.submit(_rehearse, assignment, secret).result()
        except GraderFault as fault:
            raise UserError(f"The suite of {assignment} cannot grade. {fault}") from None


def _rehearse(assignment: Assignment, secret: str) -> Survey:
    from lingrade.suite.runner import with_suite

    found = Survey(set(), set())

    def note_opening(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            found.opened.add(Path(os.path.realpath(os.fsdecode(arguments[0]))))

    sys.addaudithook(note_opening)
    judged = as_homework(assignment.adopted) if assignment.adopted else assignment
    with_suite(judged, read_material(assignment), secret, lambda suite: found.seed_labels.update(suite.seed_labels()))
    return found
