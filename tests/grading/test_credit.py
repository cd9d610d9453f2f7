"""Credit for slips, on the course's own exercises."""

import zipfile

import pytest
from kit import TEMPLATE, solved
from small_course import Small, marked

from lingrade.authoring.draft import Draft
from lingrade.config import Credit
from lingrade.grading.cluster.host import CourseCopy
from lingrade.grading.job import Setup
from lingrade.records.course import open_course

STEP = """def gradient_step(X, y, w, b, lr):
    residuals = X @ w + b - y
    return w - lr * 2 * X.T @ residuals / len(y), b - lr * 2 * residuals.mean()"""
LOSS = """def log_loss(y_true, p):
    p = np.clip(p, 1e-12, 1 - 1e-12)
    return -np.mean(y_true * np.log(p) + (1 - y_true) * np.log(1 - p))"""
RIDGE = """def ridge_fit(X, y, lam):
    A = np.column_stack([X, np.ones(len(y))])
    both = np.linalg.solve(A.T @ A + len(y) * lam * np.eye(A.shape[1]), A.T @ y)
    return both[:-1], both[-1]"""
HW1 = {
    "half": STEP.replace("2 * ", ""),
    "sum": STEP.replace(" / len(y)", "").replace("mean", "sum"),
    "rounded": STEP.replace("residuals.mean()", "round(residuals.mean(), 2)"),
    "half and no intercept": STEP.replace("2 * ", "").replace(" + b - y", " - y"),
    "echo": "def gradient_step(X, y, w, b, lr):\n    return w, b",
    "zeros": "def gradient_step(X, y, w, b, lr):\n    return 0 * w, 0.0",
    "nonsense for w": STEP.replace("w - lr * 2 * X.T @ residuals / len(y)", "np.cos(w) * np.tanh(X[0]) + y[0]"),
}


@pytest.fixture(scope="module")
def course(new_class):
    course = new_class().without_preload()
    for name, code in HW1.items():
        course.submit(name, solved().answer("gradient_step", code))
    course.graded = {name: result["exercises"]["gradient_step"] for name, result in course.grade().items()}
    return course


def test_one_slip_earns_most_of_the_points_and_two_earn_less(course):
    scores = {name: result["score"] for name, result in course.graded.items()}
    assert scores["half"] == scores["sum"] == scores["rounded"] == 3
    assert scores["half and no intercept"] == 1.6
    assert course.graded["half"]["credit"] == {"slips": 1, "from_tests": 0}
    assert len(course.graded["half and no intercept"]["known_mistakes"]) == 2


@pytest.mark.parametrize("name", ["echo", "zeros", "nonsense for w"])
def test_what_is_no_slip_gets_no_credit(course, name):
    assert course.graded[name]["credit"] is None
    assert course.graded[name]["score"] <= 2


def test_a_course_without_the_setting_keeps_its_scores(course, tmp_path):
    copy = course.copy(tmp_path).configure(course="credit=None")
    assert {grade.status for grade in copy.grades().values()} == {"not_graded"}
    preview = copy.run("grade", "hw1", "--preview")
    preview = preview.stdout + preview.stderr
    for name, result in copy.grade().items():
        now, before = result["exercises"]["gradient_step"], course.graded[name]
        assert now["score"] == (before["credit"]["from_tests"] if before["credit"] else before["score"])
        assert (now["credit"], now["diagnosis"]) == (None, before["diagnosis"])
    assert "It no longer earns credit for a slip." in " ".join(preview.split())


def test_rewording_a_mistake_leaves_grades_and_relabelling_it_does_not(course, tmp_path):
    copy, path = course.copy(tmp_path), "autograder/hw1/mistakes_gradient_step.py"
    copy.edit(path, "The step is half as long", "Your step is half as long")
    assert copy.grades()["half"].parts["gradient_step"].score == 3
    copy.edit(path, "lr * 2", "lr * 2.0")
    assert copy.grades()["half"].status == "not_graded"


@pytest.mark.parametrize(
    ("name", "exercise", "answers"),
    [
        ("hw3", "log_loss", [LOSS.replace("1e-12", "1e-5"), LOSS.replace("p = np.clip(p, 1e-12, 1 - 1e-12)", "")]),
        ("hw2", "ridge_fit", [RIDGE, RIDGE.replace("len(y) * ", "")]),
    ],
)
def test_the_milder_fault_earns_no_less(new_class, name, exercise, answers):
    course = Small(new_class().without_preload().root)
    course.name = name
    for number, code in enumerate(answers):
        course.hand_in(f"s{number}", Draft(TEMPLATE.assignment(name)).solved().answer(exercise, code))
    milder, worse = (result["exercises"][exercise] for result in course.results().values())
    assert milder["max_score"] > milder["score"] >= max(worse["score"], milder["max_score"] / 2)
    assert worse["score"] > 0


TESTS = """
@pytest.mark.exercise("error")
def test_error(check, rng):
    '''Gives the error.'''
    for n in (3, 7, 12):
        check.matches_reference(rng.normal(size=n), rng.normal(size=n))

solution("error").mistake("Summed.", {"np.mean": "np.sum"}%s)
solution("error").mistake("Not squared.", {"** 2": "** 1"})
"""
ERROR = "def error(a, b):\n    return 3 * np.mean((a - b) ** 2) + a[0]"


def small(tmp_path, tests, exercise=""):
    settings = f"Assignment(title='', exercises={{'error': Exercise(points=4, {exercise})}}, credit=Credit())"
    course = Small(tmp_path).make(settings, ["import numpy as np", marked(ERROR)], tests)
    course.run("build", "hw")
    summed = ERROR.replace("mean", "sum")
    answers = {"summed": summed, "both": summed.replace("** 2", "** 1"), "and more": summed.replace("+ a", "- a")}
    for name, code in answers.items():
        course.hand_in(name, course.answered(error=code))
    return course


@pytest.mark.parametrize(
    ("label", "exercise", "scores"),
    [
        ("", "", {"summed": 3, "both": 1.6, "and more": 1.6}),
        (", credit='two slips'", "", {"summed": 1.6, "both": 0, "and more": 0}),
        (", credit='none'", "", {"summed": 0, "both": 0, "and more": 0}),
        ("", "credit=False", {"summed": 0, "both": 0, "and more": 0}),
    ],
)
def test_the_author_decides_what_a_mistake_counts_as(tmp_path, label, exercise, scores):
    results = small(tmp_path, TESTS % label, exercise).results()
    assert {name: result["exercises"]["error"]["score"] for name, result in results.items()} == scores
    assert results["both"]["exercises"]["error"]["diagnosis"] == "There are two mistakes. (1) Summed. (2) Not squared."


def test_the_check_fails_where_one_more_fault_would_earn_more(tmp_path):
    both = 'solution("error").mistake("Both.", {"np.mean((a - b) ** 2)": "np.sum((a - b) ** 1)"})'
    course = small(tmp_path, TESTS % ", credit='none'" + both)
    said = course.run("check", "hw", "--seeds", "0", "--credit", code=1)
    said = " ".join((said.stdout + said.stderr).split())
    assert "it earns 0%, but 75% together with `** 2 -> ** 1`" in said
    assert "0% (tests 0%) for “Summed.”" in said
    course.edit("autograder/hw/test_hw.py", '** 1)"})', '** 1)"}, credit="none")')
    said = course.run("check", "hw", "--seeds", "0")
    assert "0 earn more than one alone" in " ".join((said.stdout + said.stderr).split())


def test_two_slips_may_not_earn_more_than_one():
    with pytest.raises(ValueError, match="may not earn more"):
        Credit(one_slip=0.3)


def test_the_courses_credit_goes_to_gradescope_and_to_a_cluster(course, tmp_path):
    course.run("gradescope", "hw1", "-o", tmp_path / "hw1.zip")
    shipped = {}
    exec(zipfile.ZipFile(tmp_path / "hw1.zip").read("course/grading_config.py"), shipped)
    on_cluster = CourseCopy.of(Setup(open_course(course.root).assignment("hw1"), "secret", ())).setup.assignment
    assert shipped["CONFIG"].credit == on_cluster.credit == Credit(one_slip=0.75, two_slips=0.4)
