"""A wrong variable, model or class, and the right answers that build on it."""

import pytest
from pages import words
from small_course import Small, marked, scores_lost

VECTOR = """class Vector:
    made = 0

    def __init__(self, x):
        Vector.made += 1
        self.x, self.number = x, Vector.made

    def __add__(self, other):
        return Vector(self.x + other.x)

    def dot(self, other):
        return self.x * other.x
"""
SCALE = """class Scale:
    def fit(self, x):
        self.size_ = max(x)

    def apply(self, x):
        return x / self.size_
"""
GIVEN = """import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
rng = np.random.default_rng(0)
np.random.seed(1)
raw = pd.DataFrame({"x": [1, 2, None, 4, 8, 9], "y": [0, 0, 1, 0, 1, 1]})
"""
SOLUTIONS = {
    "Vector": VECTOR,
    "first": "first = Vector(1).number",
    "square": "def square(x):\n    return (Vector(x) + Vector(x)).dot(Vector(x))",
    "Scale": SCALE,
    "fill": "def fill(values):\n    values[0] = 9\n    return values",
    "filled": "filled = np.arange(3.0)\nfill(filled)",
    "one": "one = rng.normal(size=2) + np.random.rand()",
    "two": "two = rng.normal(size=2) + np.random.rand()",
    "table": "table = raw.dropna()",
    "mean": "mean = table.x.mean()",
    "model": "model = make_pipeline(StandardScaler(), LogisticRegression()).fit(table[['x']], table.y)",
    "weight": "weight = model[-1].coef_[0, 0]",
}
TESTS = """
def for_each(*names, mark=pytest.mark.exercise):
    return pytest.mark.parametrize("name", [pytest.param(name, marks=mark(name)) for name in names])

@for_each("first", "filled", "one", "two", "table", "mean", "weight")
def test_variable(check, name):
    "Is right."
    check.matches_reference()

@for_each("square", "fill")
def test_function(check, rng, name):
    "Is right."
    check.matches_reference(rng.normal(size=2))

@pytest.mark.exercise("Vector")
def test_vector(check):
    "Is right."
    total = check.of(check.call(2), "__add__").call(check.call(3))
    check.of(total, "dot").matches_reference(check.call(4))

@pytest.mark.exercise("Scale")
@for_each("fit", "apply", mark=pytest.mark.method)
def test_scale(check, name):
    "Is right."
    scale = check.call()
    scale.fit([1, 4])
    check.of(scale, "size_").matches_reference() if name == "fit" else check.of(scale, name).matches_reference(2)

@pytest.mark.exercise("model")
def test_model(check):
    "Is right."
    model = check.call()
    assert hasattr(model, "predict_proba"), "It gives no probabilities."
    assert list(model.predict(pd.DataFrame({"x": [0, 12]}))) == [0, 1], "It predicts wrongly."
"""
MODEL = SOLUTIONS["model"]
CASES = {
    "right": ({}, {}),
    "a wrong operator": ({"Vector": VECTOR.replace("x + other", "x - other")}, {"Vector": 0}),
    "a wrong method that takes an object": ({"Vector": VECTOR.replace("x * other", "x + other")}, {"Vector": 0}),
    "a wrong count of objects": ({"Vector": VECTOR.replace("+= 1", "+= 2").replace("x * o", "x + o")}, {"Vector": 0}),
    "a wrong change in place": ({"fill": "def fill(values):\n    values[1] = 9\n    return values"}, {"fill": 0}),
    "no first draw": ({"one": ""}, {"one": 0}),
    "a look at some rows": ({"filled": SOLUTIONS["filled"] + "\nraw.sample(2)\nprint(rng.random())"}, {}),
    "a draw with another seed": ({"two": "np.random.seed(5)\n" + SOLUTIONS["two"]}, {"two": 0}),
    "a wrong table under another name": (
        {"table": "df = raw.fillna(0)\ntable = df", "mean": "mean = df.x.mean()"},
        {"table": 0},
    ),
    "a wrong table with a column of its own": (
        {"table": "table = raw.fillna(0).assign(z=raw.x.fillna(0))", "mean": "mean = table.z.mean()"},
        {"table": 0, "mean": None},
    ),
    "a wrong table and a misspelt column": (
        {"table": "table = raw.fillna(0)", "mean": "mean = table.z.mean()"},
        {"table": 0, "mean": 0},
    ),
    "a wrong fit with an attribute of its own": (
        {"Scale": SCALE.replace("max(x)", "self.own = sum(x)").replace("x / self.size_", "x / self.own")},
        {"Scale": None},
    ),
    "another right model": ({"model": MODEL.replace("Regression()", "Regression(C=9)")}, {}),
    "a wrong model": ({"model": MODEL.replace("table.y", "1 - table.y")}, {"model": 0}),
    "a model without probabilities": (
        {"model": "from sklearn.svm import SVC\n" + MODEL.replace("LogisticRegression", "SVC")},
        {"model": 0},
    ),
    "an error that quotes the right table": (
        {"table": "", "mean": "mean = 0\nmean = {}[str(table.x.sum())]"},
        {"table": 0, "mean": 0},
    ),
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    exercises = f"dict.fromkeys({list(SOLUTIONS)}, Exercise(points=2))"
    course = Small(tmp_path_factory.mktemp("once"))
    cells = [GIVEN, *map(marked, SOLUTIONS.values())]
    course.make(f"Assignment(title='', feedback='hints', exercises={exercises})", cells, TESTS).run("build", "hw")
    for number, (cells, _) in enumerate(CASES.values()):
        course.hand_in(number, course.answered(**cells))
    course.graded = course.results()
    return course


@pytest.mark.parametrize("number, case", list(enumerate(CASES.values())), ids=CASES)
def test_it_costs_no_other_answer(course, number, case):
    assert scores_lost(course.graded[str(number)]) == case[1]


def test_a_person_settles_an_answer_that_needs_the_students_own_version(course, tmp_path):
    copy, student = course.copy(tmp_path), str(list(CASES).index("a wrong table with a column of its own"))
    assert "builds-on-wrong" in copy.run("settle", "hw").stdout
    copy.run("settle", "hw", "builds-on-wrong", "full", student, "--part", "mean")
    assert copy.grades("hw")[student].score == 2 * len(SOLUTIONS) - 2


def test_hints_do_not_quote_a_right_answer_that_stood_in(course):
    course.run("feedback", "hw")
    page = words(course.root / f"feedback/{len(CASES) - 1}/hw/hw.html")
    assert "KeyError was raised" in page and "24.0" not in page
