"""Submissions per second through `lingrade grade` and stock `nbgrader autograde`, in one run on the same cores.

docs/speed.md gives the method and the figures. Run it on an otherwise idle machine.
"""

import argparse
import compileall
import json
import os
import platform
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import lingrade
from lingrade.course import Course
from lingrade.demo.classroom import made_up_class
from lingrade.files import write_if_changed
from lingrade.grading.pool import usable_cores
from lingrade.master import Notebook, nbgrader_marks
from lingrade.scaffold import init_course, template_root

NAME = "hw1"
TEMPLATE = Course.open(template_root())
FULL_MARKS = sum(exercise.points for exercise in TEMPLATE.assignment(NAME).exercises.values())
ENVIRONMENT = {
    **os.environ,
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "LINGRADE_OFFLINE": "1",  # or nbgrader would be timed on a download
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


def make_distinct(notebook: Notebook, student: str) -> None:
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code" and nbgrader_marks(cell).get("solution"):
            # No two answers are the same text, so that no cache can help.
            cell["source"] = "".join(cell["source"]).replace(":\n", f":  # {student}\n", 1)


def make_class(size: int, with_story: bool) -> dict[str, Notebook]:
    # No accidents: nbgrader waits 30 s for every cell that hangs, which would flatter us.
    notebooks = {student: draft.notebook for student, draft in made_up_class(TEMPLATE, NAME, size, accidents=False)}
    for student, notebook in notebooks.items():
        make_distinct(notebook, student)
        if not with_story:
            notebook["cells"] = [cell for cell in notebook["cells"] if nbgrader_marks(cell)]
    return notebooks


def make_course(folder: Path, notebooks: dict[str, Notebook], *prepare: str) -> Path:
    init_course(folder)
    run([folder], *prepare)
    for student, notebook in notebooks.items():
        write_if_changed(folder / "submitted" / student / NAME / f"{NAME}.ipynb", json.dumps(notebook).encode())
    return folder


def run(folders: list[Path], *command: str) -> float:
    """Seconds until the command has finished in every folder, side by side."""
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        started = [
            subprocess.Popen([sys.executable, "-m", *command], cwd=folder, env=ENVIRONMENT, stdout=log, stderr=log)
            for folder in folders
        ]
        codes = [process.wait() for process in started]
        seconds = time.perf_counter() - start
        if any(codes):
            log.seek(0)
            sys.exit(log.read())
    return seconds


def verify(folder: Path, students: list[str]) -> None:
    """A tool that was quick because it graded nothing must not get a figure."""
    with closing(sqlite3.connect(folder / "gradebook.db")) as database:
        scores = dict(
            database.execute(
                "SELECT student_id, SUM(auto_score) FROM grade "
                "JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id "
                "JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id "
                "GROUP BY student_id"
            )
        )
    for student in students:
        if student not in scores or (student.endswith("right") and scores[student] != FULL_MARKS):
            sys.exit(f"{folder}: {student} was not graded properly.")


def measure(folder: Path, size: int, sample: int, with_story: bool) -> tuple[float, float]:
    """Submissions per second, for lingrade and for nbgrader."""
    notebooks, cores = make_class(size, with_story), usable_cores()
    ours = make_course(folder / "lingrade", notebooks, "lingrade", "build")
    config = ours / "grading_config.py"
    config.write_text(config.read_text().replace('sandbox="auto"', 'sandbox="strict"'))
    our_seconds = run([ours], "lingrade", "grade", NAME)
    verify(ours, list(notebooks))

    # A course for each process, so that they never wait for one another's gradebook.
    sampled = random.Random(0).sample(list(notebooks), min(sample * cores, size))
    shares = {folder / f"nbgrader-{core}": sampled[core::cores] for core in range(cores)}
    for theirs, students in shares.items():
        make_course(theirs, {s: notebooks[s] for s in students}, "nbgrader", "generate_assignment", NAME, "--force")
    their_seconds = run(list(shares), "nbgrader", "autograde", NAME)
    for theirs, students in shares.items():
        verify(theirs, students)
    return size / our_seconds, len(sampled) / their_seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=300, help="submissions in the class")
    parser.add_argument("--sample", type=int, default=15, help="of them, how many each nbgrader process grades")
    options = parser.parse_args()
    compileall.compile_dir(Path(lingrade.__file__).parent, quiet=1)  # pip has done so for everything else

    print(
        f"{usable_cores()} cores, {platform.machine()}, Python {platform.python_version()}; {options.size} submissions"
    )
    print(f"{'Notebook':<28}{'lingrade /s':>12}{'nbgrader /s':>13}{'ratio':>8}")
    for title, with_story in (("as released", True), ("imports, answers and checks", False)):
        with tempfile.TemporaryDirectory() as folder:
            ours, theirs = measure(Path(folder), options.size, options.sample, with_story)
        print(f"{title:<28}{ours:>12.2f}{theirs:>13.3f}{ours / theirs:>8.1f}", flush=True)


if __name__ == "__main__":
    main()
