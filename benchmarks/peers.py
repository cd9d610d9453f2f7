"""nbgrader and Otter, given the calls that the hidden tests make and the reference's answers to them."""

import json
import pickle
import sys
from pathlib import Path
from typing import Any

from classes import TEMPLATE, Command, gradebook_scores, run, side_by_side, verify

from lingrade.files import write_if_changed
from lingrade.master import Notebook, nbgrader_marks
from lingrade.sandbox import codec
from lingrade.scaffold import init_course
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
                (codec.decode(call.case.arguments), codec.decode(codec.encode(call.case.expected)), call.exact)
                for call in {id(call.reply): call for call in suite.rehearsal(exercise)}.values()  # shared ones once
            ]

    with_suite(TEMPLATE, name, "the benchmark's secret", rehearse)
    return {exercise: pickle.dumps(each) for exercise, each in calls.items()}


def nbgrader(folder: Path, name: str, calls: dict[str, bytes], shares: Shares) -> tuple[list[float], float]:
    """Seconds for each share, and of those the start-up. Each has its own course, and never waits for a gradebook."""
    courses = [folder / str(core) for core in range(len(shares))]
    for course, share in zip(courses, shares, strict=True):
        init_course(course)
        master = json.loads((path := course / "source" / name / f"{name}.ipynb").read_bytes())
        for cell in master["cells"]:
            if (exercise := nbgrader_marks(cell).get("grade_id")) in calls:
                # nbgrader gives nothing for a cell that warns.
                test = "import warnings\nwarnings.simplefilter('ignore')\n" + _TEST.format(
                    name=exercise, function=exercise
                )
                cell["source"] = f"### BEGIN HIDDEN TESTS\n{test}### END HIDDEN TESTS"
                path.with_name(f"{exercise}.pickle").write_bytes(calls[exercise])
        path.write_text(json.dumps(master))
        for student, notebook in share.items():
            write_if_changed(course / "submitted" / student / name / f"{name}.ipynb", json.dumps(notebook).encode())
    side_by_side({course: [(*NBGRADER, "generate_assignment", name, "--force")] for course in courses})
    autograde: dict[Path, list[Command]] = {course: [(*NBGRADER, "autograde", name)] for course in courses}
    seconds = side_by_side(autograde)
    for course, share in zip(courses, shares, strict=True):
        verify(name, gradebook_scores(course), list(share))
    return seconds, min(side_by_side(autograde))  # the second time, it finds nothing to do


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
    seconds = side_by_side(work)
    results = {path.parent.name: json.loads(path.read_bytes()) for path in folder.glob("*/results.json")}
    scores = {student: sum(test.get("score", 0) for test in each["tests"]) for student, each in results.items()}
    verify(name, scores, [student for share in shares for student in share])
    return seconds
