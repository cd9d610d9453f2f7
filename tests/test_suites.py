"""Writing a suite, and what happens when one is broken: "not graded", loudly, and never a zero."""

import pytest
from kit import lost, solved

SUITE = "autograder/hw1/test_r_squared.py"
CALL = "check.matches_reference(*data.predictions(1))"


def add_test(course, body, header="def test_added(check, data):", docstring='"""Added."""'):
    with open(course.root / SUITE, "a") as suite:
        suite.write(f"\n\n{header}\n    {docstring}\n    {body}\n")


BROKEN = {
    "syntax": (lambda c: add_test(c, "1 +"), "test_r_squared.py, line"),
    "raises": (lambda c: add_test(c, f"{CALL}; 1 / 0"), "ZeroDivisionError"),
    "fails the reference": (lambda c: add_test(c, f"{CALL}; assert False, 'never'"), "reference itself fails"),
    "gives points away": (lambda c: add_test(c, "pass"), "never calls"),
    "skips": (lambda c: add_test(c, f"{CALL}; pytest.skip('later')"), "test_added"),
    "no docstring": (lambda c: add_test(c, CALL, docstring=""), "needs a docstring"),
    "unknown fixture": (lambda c: add_test(c, CALL, "def test_added(check, dta):"), "`dta`"),
    "wrong marker": (lambda c: c.edit(SUITE, 'exercise("r_squared")', 'exercise("r2")'), "'r2'"),
    "no tests": (lambda c: (c.root / SUITE).unlink(), "no test for `r_squared`"),
    "conftest": (lambda c: c.edit("autograder/conftest.py", "import pytest", "import pytst"), "pytst"),
    "reference asserts": (
        lambda c: c.edit("reference/regression.py", "return X @ w + b", "assert False"),
        "the reference raised AssertionError",
    ),
    "no reference": (lambda c: c.edit("reference/regression.py", "def standardize", "def scale"), "`standardize`"),
    "preload": (lambda c: c.edit("grading_config.py", '"preload": ()', '"preload": ("no_such",)'), "no_such"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_suite_grades_nobody(course, name):
    damage, cause = BROKEN[name]
    damage(course)
    course.submit("a", solved())
    (result,) = course.grade(code=1).values()
    assert (result["status"], result["exercises"]) == ("not_graded", {})
    assert cause in result["notes"][0]
    assert "NOT GRADED" in course.last.stderr


def test_a_suite_that_breaks_on_one_answer_holds_back_only_that_one(course):
    add_test(course, "print('noise'); 1 / check.call(*data.predictions(1))")
    course.submit("a", solved().begin_with("r_squared", "return 0"))
    course.submit("b", solved())
    results = course.grade("--workers", "1", code=1)
    assert (results["a"]["status"], lost(results["b"])) == ("not_graded", {})

    course.run("feedback", "hw1")
    page = course.page("a").read_text("utf-8")
    assert "Not graded yet" in page
    assert "test_added" not in page
    assert set(course.run("export", "-o", "-").stdout.splitlines()[1].split(",")[4:-1]) == {"not graded"}
    course.grade(code=1)
    assert "1 new or changed" in course.last.stderr


def test_a_plain_assert_fails_the_student_with_its_message_only(course):
    add_test(course, "assert check.call(*data.predictions(1)) <= 1.0000123, 'R² is never above 1.'")
    course.submit("a", solved().begin_with("r_squared", "return 2"))
    results = course.grade(env={**course.options["env"], "PYTEST_ADDOPTS": "-k nothing"})
    added = results["a"]["exercises"]["r_squared"]["checks"][-1]
    assert added == {"title": "Added.", "weight": 1, "passed": False, "message": "R² is never above 1."}


def test_hidden_inputs_follow_the_secret(new_class):
    messages = []
    for secret in ("one", "one", "two"):
        course = new_class().without_preload()
        (course.root / ".lingrade/secret").write_text(secret)
        course.submit("a", solved().begin_with("r_squared", "raise ValueError(y_true[0])"))
        messages.append(course.grade()["a"]["exercises"]["r_squared"]["message"])
    assert messages[0] == messages[1] != messages[2]


def test_an_exercise_can_allow_a_package_and_loosen_its_tolerance(course):
    course.edit("grading_config.py", "import Assignment,", "import Tolerance, Assignment,")
    settings = 'points=3, allowed=["scipy"], tolerance=Tolerance(relative=0.1)'
    course.edit("grading_config.py", '"r_squared": Exercise(points=3', f'"r_squared": Exercise({settings}')
    code = "import scipy.linalg as s\ndef r_squared(a, b):\n    return 1.05 * (1 - s.norm(a - b)**2 / len(a) / a.var())"
    course.submit("a", solved().answer("r_squared", code))
    assert lost(course.grade()["a"]) == {}
