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

import peers
from classes import LINGRADE, TEMPLATE, distinct_class, gradebook_scores, run, strict_course, verify

import lingrade
from lingrade.config import Exam
from lingrade.cores import usable_cores
from lingrade.course import Course
from lingrade.demo.sitting import made_up_sitting
from lingrade.files import write_if_changed
from lingrade.gradebook.register import register
from lingrade.master import Notebook
from lingrade.roster import Student, save_roster


def grade(course: Course, name: str, submissions: dict[str, bytes]) -> float:
    for student, content in submissions.items():
        write_if_changed(course.student_folder("submitted", student, name) / f"{name}.ipynb", content)
    seconds = run(course.root, (*LINGRADE, "grade", name))
    verify(name, gradebook_scores(course.root), list(submissions))
    return seconds


def our_seconds(folder: Path, name: str, notebooks: dict[str, Notebook]) -> float:
    course = strict_course(folder)
    register(course, name)  # as `lingrade build` has, before anything is handed out
    return grade(course, name, {student: json.dumps(notebook).encode() for student, notebook in notebooks.items()})


def homework(folder: Path, name: str, with_story: bool, calls: dict[str, bytes], options: argparse.Namespace) -> str:
    notebooks, cores = dict(distinct_class(name, options.size, with_story)), usable_cores()
    ours = options.size / our_seconds(folder / "lingrade", name, notebooks)
    sampled = random.Random(0).sample(list(notebooks), options.sample * cores)
    shares = [{student: notebooks[student] for student in sampled[core::cores]} for core in range(cores)]

    # As over the whole class: each core at its own pace, with one start-up.
    seconds, start_up = peers.nbgrader(folder / "nbgrader", name, calls, shares)
    rates = [options.size / (start_up + options.size / sum(options.sample / (each - start_up) for each in seconds))]
    if options.otter:
        rates.append(sum(options.sample / s for s in peers.otter(options.otter, folder / "otter", name, calls, shares)))
    return f"{ours:>10.1f}" + "".join(f"{rate:>10.2f}{ours / rate:>7.0f}" for rate in rates)


def exam(folder: Path, name: str, size: int) -> str:
    """Neither peer can give each student other questions."""
    course, students = strict_course(folder), [f"made-up-{number}" for number in range(size)]
    save_roster(course, [Student(id=student) for student in students])
    run(folder, (*LINGRADE, "build", name))
    register(course, name)
    return f"{size / grade(course, name, dict(made_up_sitting(course, name, students, cheats=False))):>10.1f}"


def cold_start(folder: Path, name: str, calls: dict[str, bytes]) -> str:
    one = dict(distinct_class(name, 1))
    ours, ((theirs,), _) = (
        our_seconds(folder / "lingrade", name, one),
        peers.nbgrader(folder / "nb", name, calls, [one]),
    )
    return f"One submission of {name} from a cold start: {ours:.1f} s, which is {ours / theirs:.0%} of nbgrader's time."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[*TEMPLATE.config.assignments], help="assignments; all by default")
    parser.add_argument("--size", type=int, default=300, help="submissions in the class")
    parser.add_argument("--sample", type=int, default=3, help="of them, how many each process of a peer grades")
    parser.add_argument("--otter", type=Path, default=shutil.which("otter"), help="the program, if not on the PATH")
    options = parser.parse_args()
    compileall.compile_dir(Path(lingrade.__file__).parent, quiet=1)  # pip has done so for everything else

    print(
        f"{usable_cores()} cores, {platform.machine()}, Python {platform.python_version()}; {options.size} in a class"
    )
    print(
        f"{'Per second':<22}{'lingrade':>10}{'nbgrader':>10}{'ratio':>7}"
        + f"{'otter':>10}{'ratio':>7}" * bool(options.otter)
    )
    for name in options.names:
        with tempfile.TemporaryDirectory() as folder:
            if isinstance(TEMPLATE.assignment(name), Exam):
                print(f"{name:<22}{exam(Path(folder), name, options.size)}", flush=True)
                continue
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                calls = pool.apply(peers.hidden_calls, [name])
            for title, with_story in (("as released", True), ("without story", False)):
                print(
                    f"{f'{name}, {title}':<22}{homework(Path(folder, title), name, with_story, calls, options)}",
                    flush=True,
                )
            if name == options.names[0]:
                print(cold_start(Path(folder, "cold"), name, calls), flush=True)


if __name__ == "__main__":
    main()
