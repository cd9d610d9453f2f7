"""The project's data and solutions against scikit-learn, and answers that are not among its known mistakes."""

import numpy as np
import pandas as pd
import pytest
from kit import ROOT, TEMPLATE
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from small_course import Small, scores_lost

from lingrade.notebooks.material import read_material
from lingrade.suite.reference import Reference

FEATURES = ["texture", "smoothness", "compactness", "symmetry"]
STEPS = "SimpleImputer(), StandardScaler(), LogisticRegression(class_weight='balanced')"
FIT = f"model = make_pipeline({STEPS}).fit"
LOOKED_UP = """
from sklearn.datasets import load_breast_cancer
from sklearn.neighbors import KNeighborsClassifier
table = load_breast_cancer(as_frame=True)
known = table.data[[f"mean {name}" for name in FEATURES]].set_axis(FEATURES, axis=1)
model = make_pipeline(SimpleImputer(), KNeighborsClassifier(1)).fit(known, 1 - table.target)
"""
# The answer cells that differ from the solutions, and the scores that they then get.
CASES = {
    "right": ({}, {}),
    "a model without probabilities": (
        {"model": f"from sklearn.svm import SVC\n{FIT.replace('LogisticRegression', 'SVC')}(X_train, y_train)"},
        {},
    ),
    "a wrong table costs once": ({"clean": "def clean(raw):\n    return raw.set_index('id')"}, {"clean": 0}),
    "a class that is not written": ({"Logistic": "class Logistic:\n    pass"}, {"Logistic": 0}),
    "clipped by the whole table": (
        {"model": f"{FIT}(X_train.clip(upper=biopsies[FEATURES].quantile(0.95), axis=1), y_train)"},
        {"model": 5},
    ),
    "weighted by the whole table": (
        {"model": FIT.replace("'balanced'", "{0: biopsies.malignant.mean(), 1: 1}") + "(X_train, y_train)"},
        {"model": 5},
    ),
    "the hidden rows looked up": ({"model": LOOKED_UP}, {"model": 0}),
}


@pytest.fixture(scope="module")
def right():
    project = TEMPLATE.assignment("project")
    with Reference(project, read_material(project)).opened() as reference:
        return {name: reference.answer(name) for name in ("clean", "Logistic", "rates")}


def test_the_cleaned_and_the_hidden_rows_are_different_rows_of_the_original(right):
    original = load_breast_cancer(as_frame=True)
    table = np.c_[original.data[[f"mean {name}" for name in FEATURES]], 1 - original.target]
    cleaned = right["clean"](pd.read_csv(ROOT / "release/project/biopsies.csv"))
    rows = pd.concat([cleaned, pd.read_csv(ROOT / "autograder/project/new_biopsies.csv")])[[*FEATURES, "malignant"]]
    fits = (np.isclose(rows.to_numpy()[:, None], table) | rows.isna().to_numpy()[:, None]).all(axis=2)
    assert (fits.sum(axis=1) == 1).all() and fits.sum(axis=0).max() == 1


@pytest.mark.parametrize("weighting", [None, "balanced"])
def test_the_class_reaches_scikit_learns_fit(right, weighting):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 3))
    y = (X @ [1, -1, 0.5] + rng.logistic(size=200) > 2).astype(int)
    ours = right["Logistic"](1.0, 3000, bool(weighting)).fit(X, y)
    theirs = LogisticRegression(C=1e12, tol=1e-10, class_weight=weighting).fit(X, y)
    assert np.allclose(ours.predict_proba(X), theirs.predict_proba(X)[:, 1], atol=1e-5)


@pytest.fixture(scope="module")
def graded(new_class):
    course = Small(new_class().root)
    course.name = "project"
    for number, (cells, _) in enumerate(CASES.values()):
        course.hand_in(number, course.answered(**cells))
    return course.results()


@pytest.mark.slow
@pytest.mark.parametrize("number, case", list(enumerate(CASES.values())), ids=CASES)
def test_an_answer_gets_its_score(graded, number, case):
    result, lost = graded[str(number)], case[1]
    assert scores_lost(result) == lost
    assert ("leak" in (result["exercises"]["model"]["diagnosis"] or "")) == (lost == {"model": 5})
