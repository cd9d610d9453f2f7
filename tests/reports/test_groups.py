"""The class grouped by repair, and the commands for a whole group."""

import ast
import re

import pytest
from small_course import Small, marked

from lingrade.authoring.harmless import objections

RIGHT = "def error(a, b):\n    return np.mean((a - b) ** 2) + a[0]"
TESTS = """
@pytest.mark.exercise("error")
def test_error(check, rng):
    '''Gives the error.'''
    for n in (3, 7, 12):
        check.matches_reference(rng.normal(size=n), rng.normal(size=n))

solution("error").mistake("The gaps are not squared.", {"** 2": "** 1"})
"""
ANSWERS = {
    "ada": RIGHT.replace("mean", "sum"),
    "ben": "def error(a, b):\n    gaps = a - b  # ben's own\n    print(gaps)\n    return (gaps * gaps).sum() + a[0]",
    "cy": RIGHT.replace("mean", "sum"),
    "dee": RIGHT.replace(" ** 2", ""),
    "eve": "def error(a, b):\n    np.save('x', a)\n    return np.tanh(a[0]) * np.cos(b[1])",
    "fay": RIGHT,
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    settings = "Assignment(title='', exercises={'error': Exercise(points=4)}, credit=Credit())"
    course = Small(tmp_path_factory.mktemp("groups")).make(settings, ["import numpy as np", marked(RIGHT)], TESTS)
    course.run("build", "hw")
    for student, code in ANSWERS.items():
        course.hand_in(student, course.answered(error=code))
    course.results()
    course.run("report", "hw")
    course.report = (course.root / "reports" / "hw.html").read_text("utf-8")
    return course


@pytest.fixture
def course(graded, tmp_path):
    copy = Small(graded.copy(tmp_path).root)
    copy.known, copy.summed, copy.odd = re.findall(r"lingrade points hw (\w+)", graded.report)
    return copy


def scores(course):
    return {student: grade.score for student, grade in course.grades("hw").items()}


def said(done):
    return " ".join((done.stdout + done.stderr).split())


def test_answers_with_one_repair_are_one_group(graded):
    assert re.findall(r"<strong>(\d) answers?</strong> to", graded.report) == ["3", "1"]
    assert "Repaired if <code>sum</code> becomes <code>mean</code>" in graded.report


def test_points_reach_a_group_and_leave_a_score_that_staff_set_for_one(course):
    course.run("override", "hw", "cy", "error", "1", "--reason", "copied")
    done = said(course.run("points", "hw", course.summed, "3.5", "--reason", "unclear statement"))
    assert "for 2 students: 2 up, 0 down" in done
    assert "cy" in done
    course.run("points", "hw", course.known, "1", "--reason", "too kind")
    assert scores(course) == {"ada": 3.5, "ben": 3.5, "cy": 1, "dee": 1, "eve": 0, "fay": 4}
    assert "unclear statement" in said(course.run("history", "hw", "ben"))
    course.run("points", "hw", course.summed, "--clear", "--reason", "it was clear")
    assert scores(course) == {"ada": 3, "ben": 3, "cy": 1, "dee": 1, "eve": 0, "fay": 4}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["5"], "more than the 4 points"), (["nan"], "0 or more"), (["--clear"], "No score is set"), ([], "either")],
)
def test_points_that_cannot_be_meant_change_nothing(course, arguments, words):
    before = scores(course)
    assert words in said(course.run("points", "hw", course.summed, *arguments, "--reason", "why", code=1))
    assert scores(course) == before


def test_a_comment_reaches_all_with_that_repair(course):
    assert "3 students (ada, ben, cy)" in said(course.run("comment", "hw", course.summed, "See week 2."))


def test_a_group_becomes_a_known_mistake_and_keeps_its_credit(course):
    words = 'The squares are "summed".\nTake their mean \\o/'
    assert "for 3 of the group's 3 answers" in said(course.run("mistake", "hw", course.summed, words))
    course.run("check", "hw", "--seeds", "1")
    results = course.results()
    assert {results[each]["exercises"]["error"]["diagnosis"] for each in ("ada", "ben")} == {words.replace("\n", " ")}
    assert scores(course) == {"ada": 3, "ben": 3, "cy": 3, "dee": 3, "eve": 0, "fay": 4}


def test_code_that_does_more_than_compute_stays_out_of_the_suite(course):
    assert "it uses `.save`" in said(course.run("mistake", "hw", course.odd, "Odd.", code=1))
    assert "has a known mistake already" in said(course.run("mistake", "hw", course.known, "Again.", code=1))
    assert [path.name for path in (course.root / "autograder" / "hw").glob("*.py")] == ["test_hw.py"]


@pytest.mark.parametrize(
    "line",
    [
        "import os",
        "open('x', 'w')",
        "a.tofile('x')",
        "np.mean = max",
        "del np.mean",
        "'{0.__class__}'.format(a)",
        "(each for each in a).gi_frame",
        "[eval for eval in ()], eval('1')",
        "__builtins__",
        "helper(a)",
        "while a: pass",
        "np.random.seed(0)",
        "global np",
    ],
)
def test_what_could_reach_outside_is_objected_to(line):
    (function,) = ast.parse(f"def error(a, b):\n    {line}").body
    assert list(objections(function, ()))
