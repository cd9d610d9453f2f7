"""Submissions per second through lingrade, stock nbgrader and Otter, in one run on the same cores.

docs/speed.md gives the method and the figures. Run it on an otherwise idle machine.
"""

import argparse
import compileall
import json
import multiprocessing
import platform
import random
import shutil
import tempfile
from pathlib import Path
from statistics import median

import bare
import peers
from classes import (
    LINGRADE,
    TEMPLATE,
    distinct_class,
    gradebook_scores,
    hand_in,
    make_distinct,
    run,
    strict_course,
    verify,
)
from varied import varied_class

import lingrade
from lingrade.authoring.demo.sitting import made_up_sitting
from lingrade.common.cores import usable_cores
from lingrade.course import Assignment
from lingrade.notebooks.cells import as_written
from lingrade.notebooks.master import Notebook, nbgrader_marks
from lingrade.records.course import open_course
from lingrade.records.gradebook.register import register
from lingrade.records.roster import Student, save_roster
from lingrade.suite.catalogue import load_catalogue

OTTER_SAMPLE = 2  # for each core
ADOPTED = "hw1"
IMPORTS_SKLEARN = {"cell_type": "code", "id": "own", "metadata": {}, "source": "import sklearn.metrics", "outputs": []}

Rates = tuple[float, float]  # lingrade's and nbgrader's, per second


def grade(assignment: Assignment, notebooks: dict[str, Notebook]) -> float:
    hand_in(assignment, notebooks)
    seconds = run(assignment.course.root, (*LINGRADE, "grade", assignment.name))
    verify(assignment.name, gradebook_scores(assignment.course.root), list(notebooks))
    return seconds


def our_seconds(folder: Path, name: str, notebooks: dict[str, Notebook]) -> float:
    course = strict_course(folder)
    register(course.assignment(name))  # as `lingrade build` has, before anything is handed out
    return grade(course.assignment(name), notebooks)


def sampled(notebooks: dict[str, Notebook], for_each_core: int, seed: int = 0) -> peers.Shares:
    """Without the students' check, which the peers would run and lingrade does not."""
    cores = usable_cores()
    students = random.Random(seed).sample(list(notebooks), for_each_core * cores)
    return [{student: as_written(notebooks[student]) for student in students[core::cores]} for core in range(cores)]


def class_rate(seconds: list[float], start_up: float, options: argparse.Namespace) -> float:
    """nbgrader's, as over the whole class: each core at its own pace, with one start-up."""
    return float(options.size / (start_up + options.size / sum(options.sample / (each - start_up) for each in seconds)))


def row(title: str, rounds: list[Rates], otter: float | None = None) -> None:
    """A machine's speed drifts, so each ratio is of two timings in a row."""
    ours, theirs = map(median, zip(*rounds, strict=True))
    ratios = [first / second for first, second in rounds]
    figures = f"{ours:>10.1f}{theirs:>10.2f}{median(ratios):>7.1f}{min(ratios):>7.1f}{max(ratios):>8.1f}"
    print(f"{title:<28}{figures}" + (f"{otter:>10.2f}{ours / otter:>7.1f}" if otter else ""), flush=True)


def against_nbgrader(
    folder: Path, name: str, notebooks: dict[str, Notebook], calls: dict[str, bytes], options: argparse.Namespace
) -> list[Rates]:
    rounds = []
    for number in range(options.rounds):
        here, shares = folder / str(number), sampled(notebooks, options.sample, number)
        ours = options.size / our_seconds(here / "lingrade", name, notebooks)
        rounds.append((ours, class_rate(*peers.nbgrader(here / "nbgrader", name, calls, shares), options)))
    return rounds


def homework(folder: Path, name: str, calls: dict[str, bytes], options: argparse.Namespace) -> None:
    notebooks = dict(distinct_class(name, options.size))
    rounds = against_nbgrader(folder, name, notebooks, calls, options)
    otter = None
    if options.otter:
        seconds = peers.otter(options.otter, folder / "otter", name, calls, sampled(notebooks, OTTER_SAMPLE))
        otter = sum(OTTER_SAMPLE / each for each in seconds)
    row(name, rounds, otter)

    def beside(title: str, seconds: float) -> None:
        """nbgrader's figure stands. It imports scikit-learn anyway, and its 30 s for a loop would flatter us."""
        row(f"{name}, {title}", [(options.size / seconds, median(rate for _, rate in rounds))])

    importing = {student: each | {"cells": [*each["cells"], IMPORTS_SKLEARN]} for student, each in notebooks.items()}
    beside("importing sklearn", our_seconds(folder / "importing", name, importing))
    beside("a varied class", our_seconds(folder / "varied", name, dict(varied_class(name, options.size))))
    beside("the answers alone", bare.seconds(name, notebooks, calls))
    if name == ADOPTED:
        beside("adopted", adopted_seconds(folder / "adopted", name, calls, notebooks))
    cold_start(folder / "cold", name, calls)


def adopted_seconds(folder: Path, name: str, calls: dict[str, bytes], notebooks: dict[str, Notebook]) -> float:
    """The very course that nbgrader is given."""
    peers.write_course(folder, name, calls, {})
    run(folder, (*LINGRADE, "adopt"))
    return grade(
        open_course(folder).assignment(name), {student: as_written(each) for student, each in notebooks.items()}
    )


def exam(folder: Path, name: str, calls: dict[str, bytes], options: argparse.Namespace) -> None:
    course, students = strict_course(folder / "lingrade"), [f"made-up-{number}" for number in range(options.size)]
    save_roster(course, [Student(id=student) for student in students])
    run(course.root, (*LINGRADE, "build", name))
    register(course.assignment(name))
    load_catalogue(TEMPLATE.root, name)  # or it would be imported from a course that is soon gone
    notebooks = {
        student: json.loads(each) for student, each in made_up_sitting(course.exam(name), students, cheats=False)
    }
    for student, notebook in notebooks.items():
        for cell in filter(nbgrader_marks, notebook["cells"]):
            make_distinct(cell, student)
    rounds = []
    for number in range(options.rounds):
        here, shares = folder / str(number), sampled(notebooks, options.sample, number)
        copy = open_course(shutil.copytree(course.root, here / "lingrade"))
        ours = options.size / grade(copy.assignment(name), notebooks)
        timings = peers.nbgrader_on_papers(here / "nbgrader", copy, name, calls, shares)
        rounds.append((ours, class_rate(*timings, options)))
    row(name, rounds)


def cold_start(folder: Path, name: str, calls: dict[str, bytes]) -> None:
    one = dict(distinct_class(name, 1))
    ours = our_seconds(folder / "lingrade", name, one)
    (theirs,), _ = peers.nbgrader(folder / "nbgrader", name, calls, [one])
    print(f"{name}, one from a cold start: {ours:.2f} s, which is {ours / theirs:.1%} of nbgrader's time", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(TEMPLATE.config.assignments), help="assignments")
    parser.add_argument("--size", type=int, default=300, help="submissions in the class")
    parser.add_argument("--sample", type=int, default=6, help="of them, how many each process of nbgrader grades")
    parser.add_argument("--rounds", type=int, default=3, help="how often lingrade and nbgrader take turns")
    parser.add_argument("--otter", type=Path, default=shutil.which("otter"), help="the program, if not on the PATH")
    options = parser.parse_args()
    compileall.compile_dir(Path(lingrade.__file__).parent, quiet=1)  # pip has done so for everything else

    print(
        f"{usable_cores()} cores, {platform.machine()}, Python {platform.python_version()}; {options.size} in a class"
    )
    print(f"{'Per second':<28}  lingrade  nbgrader  ratio lowest highest" + "     otter  ratio" * bool(options.otter))
    for name in options.names:
        assignment = TEMPLATE.assignment(name)
        with tempfile.TemporaryDirectory() as folder:
            if not assignment.settings.reference:  # its tests run the notebook again, which a test cell cannot
                notebooks = dict(distinct_class(name, options.size))
                row(name, against_nbgrader(Path(folder), name, notebooks, {}, options))
                continue
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                calls = pool.apply(peers.hidden_calls, [name])
            (exam if assignment.exam else homework)(Path(folder), name, calls, options)


if __name__ == "__main__":
    main()
