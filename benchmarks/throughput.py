"""Submissions per second through lingrade, stock nbgrader and Otter, in one run on the same cores.

docs/speed.md gives the method and the figures. Run it on an otherwise idle machine.
"""

import argparse
import compileall
import multiprocessing
import pickle
import platform
import random
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import mean, median

import peers
from classes import (
    LINGRADE,
    TEMPLATE,
    as_saved,
    distinct_class,
    gradebook_scores,
    hand_in,
    right_class,
    run,
    side_by_side,
    sitting,
    strict_course,
    verify,
)
from varied import varied_class

import lingrade
from lingrade.common.cores import usable_cores
from lingrade.common.files import write_if_changed
from lingrade.course import Assignment
from lingrade.notebooks.cells import Cell, as_written, read_cells
from lingrade.notebooks.code.program import Program
from lingrade.notebooks.master import Notebook, read_handout
from lingrade.records.course import open_course
from lingrade.records.gradebook.register import register
from lingrade.records.papers import paper_file

OTTER_SAMPLE = 2  # for each core
ADOPTED = "hw1"
BARE = Path(__file__).resolve().with_name("bare.py")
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


def importing_sklearn(notebooks: dict[str, Notebook]) -> dict[str, Notebook]:
    return {student: each | {"cells": [*each["cells"], IMPORTS_SKLEARN]} for student, each in notebooks.items()}


def class_rate(seconds: list[float], start_up: float, options: argparse.Namespace) -> float:
    """nbgrader's, as over the whole class: each core at its own pace, with one start-up."""
    return float(options.size / (start_up + options.size / sum(options.sample / (each - start_up) for each in seconds)))


def row(title: str, rounds: list[Rates], otter: float | None = None) -> None:
    """A machine's speed drifts, so each ratio is of two timings in a row."""
    ours, theirs = map(median, zip(*rounds, strict=True))
    ratios = [first / second for first, second in rounds]
    figures = f"{ours:>10.1f}{theirs:>10.2f}{median(ratios):>7.1f}{min(ratios):>7.1f}{max(ratios):>8.1f}"
    print(f"{title:<28}{figures}" + (f"{otter:>10.2f}{ours / otter:>7.1f}" if otter else ""), flush=True)


def beside(title: str, rate: float, rounds: list[Rates]) -> None:
    """nbgrader's figure stands. It imports scikit-learn anyway, and its 30 s for a loop would flatter us."""
    row(title, [(rate, median(theirs for _, theirs in rounds))])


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

    classes = {
        "importing sklearn": importing_sklearn(notebooks),
        "a varied class": dict(varied_class(name, options.size)),
        "no mistakes": dict(right_class(name, options.size)),
    }
    for number, (title, others) in enumerate(classes.items()):
        beside(f"{name}, {title}", options.size / our_seconds(folder / f"class-{number}", name, others), rounds)
    handouts = dict.fromkeys(notebooks, read_handout(TEMPLATE.assignment(name)))
    beside(f"{name}, the ceiling", options.size / bare_seconds(folder / "bare", notebooks, handouts, calls), rounds)
    if name == ADOPTED:
        beside(f"{name}, adopted", options.size / adopted_seconds(folder / "adopted", name, calls, notebooks), rounds)
    cold_start(folder / "cold", name, calls, options.rounds)


def bare_seconds(
    folder: Path, notebooks: dict[str, Notebook], handouts: dict[str, tuple[Cell, ...]], calls: dict[str, bytes]
) -> float:
    """As if the class were spread perfectly over the cores."""
    programs = (Program(read_cells(as_saved(each)), handouts[student], calls) for student, each in notebooks.items())
    sources, cores = [[statement.source for statement in program.whole()] for program in programs], usable_cores()
    shares = [folder / str(core) for core in range(cores)]
    for core, share in enumerate(shares):
        write_if_changed(share / "work", pickle.dumps((calls, sources[core::cores])))
    return mean(side_by_side({share: [(sys.executable, BARE, "work")] for share in shares}))


def adopted_seconds(folder: Path, name: str, calls: dict[str, bytes], notebooks: dict[str, Notebook]) -> float:
    """The very course that nbgrader is given."""
    peers.write_course(folder, name, calls, {})
    run(folder, (*LINGRADE, "adopt"))
    return grade(
        open_course(folder).assignment(name), {student: as_written(each) for student, each in notebooks.items()}
    )


def exam(folder: Path, name: str, calls: dict[str, bytes], options: argparse.Namespace) -> None:
    course = strict_course(folder / "lingrade")
    notebooks = sitting(course, name, options.size)
    register(course.assignment(name))
    rounds = []
    for number in range(options.rounds):
        here, shares = folder / str(number), sampled(notebooks, options.sample, number)
        copy = open_course(shutil.copytree(course.root, here / "lingrade"))
        ours = options.size / grade(copy.assignment(name), notebooks)
        timings = peers.nbgrader_on_papers(here / "nbgrader", copy, name, calls, shares)
        rounds.append((ours, class_rate(*timings, options)))
    row(name, rounds)
    seconds = grade(course.assignment(name), importing_sklearn(notebooks))
    beside(f"{name}, importing sklearn", options.size / seconds, rounds)
    papers = {student: read_cells(paper_file(course.exam(name), student, 1).read_bytes()) for student in notebooks}
    beside(f"{name}, the ceiling", options.size / bare_seconds(folder / "bare", notebooks, papers, calls), rounds)


def cold_start(folder: Path, name: str, calls: dict[str, bytes], rounds: int) -> None:
    one, timings = dict(distinct_class(name, 1)), []
    for number in range(rounds):
        ours = our_seconds(folder / f"lingrade-{number}", name, one)
        (theirs,), _ = peers.nbgrader(folder / f"nbgrader-{number}", name, calls, [one])
        timings.append((ours, ours / theirs))
    seconds, share = map(median, zip(*timings, strict=True))
    print(f"{name}, one from a cold start: {seconds:.2f} s, which is {share:.1%} of nbgrader's time", flush=True)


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
