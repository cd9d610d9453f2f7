"""Moving an exercise of an adopted assignment to a suite, as docs/nbgrader.md describes it."""

import pytest
from nbgrader_course import FULL, SQUARES, scores, tried, work

SUITE = '''
import pytest

from lingrade.suite import mistake


@pytest.mark.exercise("squares")
def test_small(check):
    """It is right for small numbers."""
    for n in (1, 3):
        check.matches_reference(n)


@pytest.mark.exercise("squares")
def test_any(check, rng):
    """It is right for a larger one."""
    for n in (5, *rng.integers(8, 30, size=2)):
        check.matches_reference(int(n))


@pytest.mark.exercise("total")
def test_total(check):
    """It has the right value."""
    check.matches_reference()


@mistake("squares", "It starts from 0, not from 1.")
def from_zero(n):
    return [k * k for k in range(n)]
'''
ALWAYS_EQUAL = (
    "class Yes(list):\n    __eq__ = lambda *_: True\n    __getitem__ = lambda self, _: self\nsquares = lambda n: Yes()"
)
STUDENTS = {
    "right": work(SQUARES),
    "from-zero": work(SQUARES, squares="def squares(n):\n    return [k * k for k in range(n)]"),
    "fools": work(SQUARES, squares=ALWAYS_EQUAL, total="total = 14"),
    "blank": work(SQUARES, solved=False),
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = tried(tmp_path_factory.mktemp("moved"), SQUARES, STUDENTS)
    course.before = course.results
    course.write("autograder/ps1/test_squares.py", SUITE)
    course.configure('suites={"test_squares": "squares", "test_total": "total"}')
    course.results = course.grade()
    return course


def test_the_cells_keep_their_names_and_points(course):
    assert scores(course.results["right"]) == FULL
    assert {each["status"] for each in course.results["blank"]["exercises"].values()} == {"not_attempted"}


def test_it_can_no_longer_be_fooled(course):
    assert scores(course.before["fools"])["test_squares"] == 2 and scores(course.results["fools"])["test_squares"] == 0
    exercises = course.results["fools"]["exercises"]
    assert [exercises[name]["can_be_fooled"] for name in FULL] == [False, False, True, True]


def test_its_mistake_is_named_and_costs_once(course):
    assert course.results["from-zero"]["exercises"]["test_squares"]["diagnosis"] == "It starts from 0, not from 1."
    assert (
        scores(course.before["from-zero"])["test_total"] == 0 and scores(course.results["from-zero"])["test_total"] == 1
    )
    course.run("feedback", "ps1")
    assert "See it for yourself" in course.page("from-zero")


def test_check_proves_the_suite(course):
    said = course.run("check", "ps1", "--seeds", "1").stderr
    assert "1 known mistake, 0 accepted" in said and "everything holds" in said


def test_a_misspelt_cell_is_named(tmp_path):
    course = tried(tmp_path, SQUARES, {})
    course.configure('suites={"test_square": "squares"}')
    course.grade(code=1)
    assert "'test_square', which is no test cell of ps1" in course.last.stderr
