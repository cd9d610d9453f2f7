"""`lingrade check` holds for this course, and names the cause when a course is damaged."""

import shutil

import pytest

SUITE = "autograder/hw1/test_r_squared.py"
ONLY = ("check", "hw1", "--exercise", "r_squared")


def append(course, text):
    with open(course.root / SUITE, "a") as suite:
        suite.write(f"\n\nimport numpy as np\nfrom lingrade.suite import alternative, base_solution, mistake\n{text}\n")


def without_known_answers(course):
    """Each takes its time under every secret."""
    (course.root / "autograder/hw1/mistakes_r_squared.py").unlink()


def leak(course):
    course.edit("source/hw1/hw1.ipynb", "## 1. Predict", "## 1. Predict: return X @ w + b")
    course.edit("release/hw1/hw1.ipynb", "## 1. Predict", "## 1. Predict: return X @ w + b")
    shutil.copy(course.root / SUITE, course.root / "release/hw1/extra.py")


def test_faulty_answers_and_tests_are_each_named(course):
    append(
        course,
        """
@alternative("r_squared")
def not_right(y_true, y_pred):
    return 0.5

@mistake("r_squared", "Not wrong at all.")
def not_wrong(y_true, y_pred):
    return 1 - np.mean((y_true - y_pred) ** 2) / np.var(y_true)

@mistake("r_squared", "The same as clipped.")
def twin(y_true, y_pred):
    return max(0, 1 - np.mean((y_true - y_pred) ** 2) / np.var(y_true))

@mistake("r_squared", "Doubled.", recognise=lambda answer: True)
def doubled(y_true, y_pred):
    return 2 - 2 * np.mean((y_true - y_pred) ** 2) / np.var(y_true)

@base_solution("r_squared")
def askew(y_true, y_pred):
    return 1 - np.mean((y_true - y_pred) ** 2) / np.std(y_true)

askew.mistake("Right again.", {"np.std": "np.var"})

def test_perfect(check, rng):
    '''Perfect predictions score 1.'''
    y = rng.normal(size=5)
    check.matches_reference(y, y)
""",
    )
    said = course.run(*ONLY, "--seeds", "0", "--no-mutants", code=1).stderr
    assert "the alternative `not_right`, under the course's secret: it loses points" in said
    assert "the mistake `not_wrong`, under the course's secret: it gets full marks" in said
    assert "the base solution `askew`, under the course's secret: it loses points" in said
    assert "the mistake `np.std -> np.var`, under the course's secret: it gets full marks" in said
    assert "the mistake `twin`, under the course's secret: it does not get its own explanation" in said
    assert "the mistake `doubled`, under every secret: its `recognise` misses it." in said
    assert "a constant, under the course's secret: it passes “Perfect predictions score 1.”" in said


@pytest.mark.slow
def test_a_suite_that_is_unfair_under_a_few_secrets_needs_seeds_to_show_it(course):
    without_known_answers(course)
    # A secret decides whether the mistake shows; the course's own happens to be a lucky one.
    append(
        course,
        """
@mistake("r_squared", "Wrong only for some sizes.")
def sometimes(y_true, y_pred):
    return 1 - np.mean((y_true - y_pred) ** 2) / np.var(y_true) + (len(y_true) % 3 == 0) * len(y_true)
""",
    )
    course.run(*ONLY, "--seeds", "0", "--no-mutants")
    assert "`sometimes`, under seed" in course.run(*ONLY, "--seeds", "12", "--no-mutants", code=1).stderr


@pytest.mark.slow
def test_a_surviving_mutant_must_be_caught_or_recorded(course):
    without_known_answers(course)
    course.edit("reference/regression.py", "return float(1 - np.sum", "return float(1 + 0 * 1 - np.sum")
    said = course.run(*ONLY, "--seeds", "0", code=1).stderr
    assert 'the mutant "0 * 1 -> 0 * 2" gets full marks' in said
    survivors = [line.split('"')[1] for line in said.splitlines() if "PROBLEM" in line]
    append(course, f"from lingrade.suite import equivalent\nequivalent('r_squared', 'Zero it stays.', *{survivors})")
    assert '"0 * 1 -> 0 * 2" is equivalent: Zero it stays.' in course.run(*ONLY, "--seeds", "0").stderr
    course.edit("reference/regression.py", "1 + 0 * 1 - np.sum", "1 - np.sum")
    assert "there is no such mutant" in course.run(*ONLY, "--seeds", "0", code=1).stderr


def test_faulty_files_are_each_named(course):
    without_known_answers(course)
    leak(course)
    course.edit("settings/hw1.py", '"r_squared": Exercise(points=3)', '"r_squared": Exercise(points=4)')
    course.edit("grading_config.py", '"scipy"', '"scypy"')
    course.edit("solutions/hw1/hw1.ipynb", "return 1 - rss / tss", "return rss / tss")
    half_right = "\\n    return max(0, 1 - np.mean((y_true - y_pred) ** 2) / np.var(y_true))"
    course.edit(
        "release/hw1/hw1.ipynb", "def r_squared(y_true, y_pred):", f"def r_squared(y_true, y_pred):{half_right}"
    )
    said = course.run(*ONLY, "--seeds", "0", "--no-mutants", code=1).stderr
    for cause in (
        "release/hw1/hw1.ipynb is out of date",
        "`r_squared` is worth 4 in the settings, but 3 in release/hw1",
        "release/hw1/hw1.ipynb holds the hidden part of cell 9",
        "release/hw1/extra.py holds autograder/hw1/test_r_squared.py",
        "Is `scipy` meant?",
        "the solutions, under the course's secret: it loses points",
        "the handout, under the course's secret: it earns",
    ):
        assert cause in said


def test_a_broken_suite_fails_the_check(course):
    without_known_answers(course)
    append(course, "def test_broken(check):\n    '''Broken.'''\n    1 / 0")
    assert "ZeroDivisionError" in course.run(*ONLY, code=1).stderr
