"""nbgrader and Otter, given the calls that the hidden tests make and the reference's answers to them."""

import json
import pickle
import shutil
import sys
from pathlib import Path
from typing import Any

from classes import TEMPLATE, Command, as_saved, gradebook_scores, run, side_by_side, verify

from lingrade.common.files import write_if_changed
from lingrade.course import Course
from lingrade.notebooks.exam.bank import as_assignment, read_bank
from lingrade.notebooks.exam.layout import variable
from lingrade.notebooks.exam.paper import Paper
from lingrade.notebooks.master import Notebook, nbgrader_marks
from lingrade.notebooks.material import Material
from lingrade.records.papers import read_papers
from lingrade.sandbox import codec
from lingrade.suite.runner import Suite, with_suite

NBGRADER = (sys.executable, "-m", "nbgrader")
# Where many answers are right, the call is made and its answer is not judged, which favours the peers.
_TEST = """\
import pickle, numpy
def same(actual, expected):
    if isinstance(expected, (dict, tuple)):
        for key in expected if isinstance(expected, dict) else range(len(expected)):
            same(actual[key], expected[key])
    else:
        numpy.testing.assert_allclose(actual, expected, rtol=1e-4, atol=1e-5)
with open("{name}.pickle", "rb") as file:
    for arguments, expected, exact in pickle.load(file):
        actual = {function}(*arguments)
        if exact:
            same(actual, expected)
"""

Shares = list[dict[str, Notebook]]  # the submissions of each core


def hidden_calls(name: str) -> dict[str, bytes]:
    """By exercise. Call it in a process of its own: it runs pytest."""
    calls: dict[str, list[Any]] = {}

    def rehearse(suite: Suite) -> None:
        for exercise in suite.oracles:
            calls[exercise] = [
                (call.case.arguments, codec.decode(codec.encode(call.case.expected)), call.exact)
                # Those that tests share count once.
                for call in {id(call.reply): call for call in suite.reference_calls(exercise)}.values()
            ]

    assignment = TEMPLATE.assignment(name)
    if assignment.exam:
        assignment = as_assignment(assignment.exam, read_bank(assignment.exam))
    with_suite(assignment, Material(), "the benchmark's secret", rehearse)
    return {exercise: pickle.dumps(each) for exercise, each in calls.items()}


def nbgrader(folder: Path, name: str, calls: dict[str, bytes], shares: Shares) -> tuple[list[float], float]:
    """Seconds for each share, and of those the start-up. Each has its own course, and never waits for a gradebook."""
    courses = [folder / str(core) for core in range(len(shares))]
    for course, share in zip(courses, shares, strict=True):
        write_course(course, name, calls, share)
    timings = _autograde(courses, name)
    for course, share in zip(courses, shares, strict=True):
        verify(name, gradebook_scores(course), list(share), peer="nbgrader")
    return timings


def write_course(folder: Path, name: str, calls: dict[str, bytes], notebooks: dict[str, Notebook]) -> None:
    """For nbgrader. An exercise without `calls` keeps the test that its master has."""
    source = shutil.copytree(TEMPLATE.assignment(name).folder("source"), folder / "source" / name)
    master = json.loads((source / f"{name}.ipynb").read_bytes())
    for cell in master["cells"]:
        if (exercise := nbgrader_marks(cell).get("grade_id")) in calls:
            cell["source"] = _hidden(_TEST.format(name=exercise, function=exercise))
            (source / f"{exercise}.pickle").write_bytes(calls[exercise])
    (source / f"{name}.ipynb").write_bytes(as_saved(master))
    # Our build adds the cells for numbers and choices, and nbgrader gives up on a graded cell that it does not know.
    known = {nbgrader_marks(cell).get("grade_id") for cell in master["cells"]}
    for student, notebook in notebooks.items():
        cells = [cell for cell in notebook["cells"] if nbgrader_marks(cell).get("grade_id") in known]
        path = folder / "submitted" / student / name / f"{name}.ipynb"
        write_if_changed(path, as_saved(notebook | {"cells": cells}))


def nbgrader_on_papers(
    folder: Path, ours: Course, name: str, calls: dict[str, bytes], shares: Shares
) -> tuple[list[float], float]:
    """It cannot give each student other questions, so one student hands in all of a share's papers."""
    courses = [folder / str(core) for core in range(len(shares))]
    for course, share in zip(courses, shares, strict=True):
        for exercise, content in calls.items():
            write_if_changed(course / "source" / name / f"{exercise}.pickle", content)
        for student, notebook in share.items():
            tested = json.dumps(_with_tests(name, notebook, read_papers(ours.assignment(name), student)[0])).encode()
            for stage in ("source", "submitted/all"):
                write_if_changed(course / stage / name / f"{student}.ipynb", tested)
    timings = _autograde(courses, name)
    our_scores = gradebook_scores(ours.root)
    for course, share in zip(courses, shares, strict=True):
        # It gives no partial credit.
        if not 0.7 < (ratio := gradebook_scores(course)["all"] / sum(our_scores[each] for each in share)) < 1.3:
            sys.exit(f"nbgrader gave {ratio:.0%} of our points for {name}.")
    return timings


def _with_tests(name: str, notebook: Notebook, paper: Paper) -> Notebook:
    cells = []
    for cell in notebook["cells"]:
        marks = nbgrader_marks(cell)
        if not (question := paper.questions.get(marks.get("grade_id", ""))) or question.kind == "written":
            cells.append(cell)
            continue
        slot = marks["grade_id"]
        test = f"import numpy\nnumpy.testing.assert_equal({variable(name, slot)}, ({question.key}))\n"
        if question.kind in {"code", "bug"}:
            test = _TEST.format(name=question.name, function=question.name)
        of_answer = {key: value for key, value in marks.items() if key != "points"} | {"grade": False}
        of_test = marks | {"grade_id": f"test-{slot}", "solution": False, "locked": True}
        cells.append(cell | {"metadata": {"nbgrader": of_answer}})
        cells.append(cell | {"id": f"test-{slot}", "metadata": {"nbgrader": of_test}, "source": _hidden(test)})
    return notebook | {"cells": cells}


def _hidden(test: str) -> str:
    # nbgrader gives nothing for a cell that warns.
    return f"### BEGIN HIDDEN TESTS\nimport warnings\nwarnings.simplefilter('ignore')\n{test}### END HIDDEN TESTS"


def _autograde(courses: list[Path], name: str) -> tuple[list[float], float]:
    side_by_side({course: [(*NBGRADER, "generate_assignment", name, "--force")] for course in courses})
    autograde: dict[Path, list[Command]] = {course: [(*NBGRADER, "autograde", name)] for course in courses}
    return side_by_side(autograde), min(side_by_side(autograde))  # the second time, it finds nothing to do


def otter(program: Path, folder: Path, name: str, calls: dict[str, bytes], shares: Shares) -> list[float]:
    """Seconds for each share. `otter run` takes one submission, so its start-up is part of each."""
    for exercise, content in calls.items():
        body = _TEST.format(name=(folder / exercise).as_posix(), function=f"env[{exercise!r}]").replace("\n", "\n    ")
        points = TEMPLATE.assignment(name).exercises[exercise].points
        header = f"from otter.test_files import test_case\nOK_FORMAT = False\nname = {exercise!r}\npoints = {points}\n"
        write_if_changed(
            folder / "tests" / f"{exercise}.py", f"{header}@test_case()\ndef test(env):\n    {body}".encode()
        )
        write_if_changed(folder / f"{exercise}.pickle", content)
    run(folder, (program, "generate", "--no-requirements", "--no-config", "-o", "autograder.zip"))
    work: dict[Path, list[Command]] = {}
    for core, share in enumerate(shares):
        for student, notebook in share.items():
            write_if_changed(path := folder / student / f"{name}.ipynb", json.dumps(notebook).encode())
            command = (program, "run", "-a", folder / "autograder.zip", "-o", path.parent, path)
            work.setdefault(folder / str(core), []).append(command)
        (folder / str(core)).mkdir()
    try:
        seconds = side_by_side(work)
    except SystemExit:  # two of its processes can pick the same port
        seconds = side_by_side(work)
    results = {path.parent.name: json.loads(path.read_bytes()) for path in folder.glob("*/results.json")}
    scores = {student: sum(test.get("score", 0) for test in each["tests"]) for student, each in results.items()}
    verify(name, scores, [student for share in shares for student in share], peer="Otter")
    return seconds
