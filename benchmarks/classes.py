"""Made-up classes and courses for the benchmarks, and running commands on them."""

import json
import math
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from lingrade.authoring.demo.classroom import made_up_class
from lingrade.authoring.demo.sitting import made_up_sitting
from lingrade.authoring.scaffold import init_course
from lingrade.common import package
from lingrade.common.files import write_if_changed
from lingrade.course import Assignment, Course
from lingrade.notebooks.master import Notebook, nbgrader_marks
from lingrade.records.course import open_course
from lingrade.records.roster import Student, save_roster
from lingrade.suite.catalogue import load_catalogue

TEMPLATE = open_course(package.TEMPLATE)
ENVIRONMENT = {
    **os.environ,
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "LINGRADE_OFFLINE": "1",  # or the others would be timed on a download
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}
LINGRADE = (sys.executable, "-m", "lingrade")

Command = Sequence[str | Path]


def distinct_class(name: str, size: int) -> Iterator[tuple[str, Notebook]]:
    """The demo's, without its accidents: right answers and known mistakes, and in every tenth one other mistake."""
    for student, draft in made_up_class(TEMPLATE.assignment(name), size, accidents=False):
        for cell in draft.answer_cells.values():
            make_distinct(cell, student)
        yield student, draft.notebook


def right_class(name: str, size: int) -> Iterator[tuple[str, Notebook]]:
    """Those of a larger one who make no mistake."""
    return islice((each for each in distinct_class(name, 100 * size) if each[0].endswith("-right")), size)


def sitting(course: Course, name: str, size: int) -> dict[str, Notebook]:
    """Builds the exam's papers, and fills them in."""
    students = [f"made-up-{number}" for number in range(size)]
    save_roster(course, [Student(id=student) for student in students])
    run(course.root, (*LINGRADE, "build", name))
    load_catalogue(TEMPLATE.root, name)  # or it would be imported from a course that is soon gone
    notebooks = {who: json.loads(each) for who, each in made_up_sitting(course.exam(name), students, cheats=False)}
    for student, notebook in notebooks.items():
        for cell in filter(nbgrader_marks, notebook["cells"]):
            make_distinct(cell, student)
    return notebooks


def make_distinct(cell: dict[str, Any], student: str) -> None:
    """No two answers are the same text. Only the search for a repair sees past that, to their plain form."""
    cell["source"] = "".join(cell["source"]).replace(":\n", f":  # {student}\n", 1)


def as_saved(notebook: Notebook) -> bytes:
    """By Jupyter."""
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()


def hand_in(assignment: Assignment, notebooks: dict[str, Notebook]) -> None:
    for student, notebook in notebooks.items():
        write_if_changed(assignment.student_folder("submitted", student) / f"{assignment}.ipynb", as_saved(notebook))


def strict_course(folder: Path) -> Course:
    init_course(folder)
    config = folder / "grading_config.py"
    config.write_text(config.read_text().replace('sandbox="auto"', 'sandbox="strict"'))
    return open_course(folder)


def run(folder: Path, *commands: Command) -> float:
    """Seconds for the commands, one after another."""
    start = time.perf_counter()
    for command in commands:
        # A program's own folder comes first, so that its kernel is of its own environment.
        environment = ENVIRONMENT | {"PATH": f"{Path(command[0]).parent}{os.pathsep}{ENVIRONMENT['PATH']}"}
        with tempfile.TemporaryFile("w+") as log:
            if subprocess.run(command, cwd=folder, env=environment, stdout=log, stderr=log).returncode:
                log.seek(0)
                raise SystemExit(log.read())
    return time.perf_counter() - start


def side_by_side(work: dict[Path, list[Command]]) -> list[float]:
    """Seconds for each folder's commands, with all folders at work at once."""
    with ThreadPoolExecutor(len(work)) as threads:
        return list(threads.map(lambda folder: run(folder, *work[folder]), work))


def gradebook_scores(folder: Path) -> dict[str, float]:
    with closing(sqlite3.connect(folder / "gradebook.db")) as database:
        return dict(
            database.execute(
                "SELECT student_id, SUM(auto_score) FROM grade "
                "JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id "
                "JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id "
                "GROUP BY student_id"
            )
        )


def verify(name: str, scores: dict[str, float], students: Sequence[str], peer: str = "") -> None:
    """A tool that was quick because it graded nothing, or passed everything, must not get a figure."""
    assignment = TEMPLATE.assignment(name)
    full = sum(exercise.points for exercise in assignment.exercises.values())
    in_code = [exercise.points for part, exercise in assignment.exercises.items() if part in assignment.in_code]
    # A peer has no typed answers, and may fail the one that computes with a list where an array was meant.
    right = ((sum(in_code) - max(in_code, default=0) if peer else full) - 0.01, full + 0.01)
    bounds = {"right": right, "unfinished": (0, full - 0.01), "blank": (0, 0)}
    for student in students:
        least, most = bounds.get(student.rpartition("-")[2], (0, math.inf))
        if not least <= scores.get(student, -1) <= most:
            sys.exit(f"{name} of {student} was not graded properly by {peer or 'lingrade'}: {scores.get(student)}")
