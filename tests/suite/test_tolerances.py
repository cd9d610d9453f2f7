"""Loosening a tolerance never lowers a score."""

from itertools import pairwise

import numpy as np
import pytest
from kit import EXERCISES, solved

pytestmark = pytest.mark.slow

RELATIVE = (1e-7, 1e-5, 1e-3, 3e-2)
SLIGHTLY_OFF = {
    "predict_linear": "def predict_linear(X, w, b):\n    return (X @ w + b) * {factor}",
    "regression_errors": """
        def regression_errors(y_true, y_pred):
            rss = np.sum((y_true - y_pred) ** 2) * {factor}
            return dict(rss=rss, mse=rss / len(y_true), rmse=np.sqrt(rss / len(y_true)))
    """,
    "gradient_step": """
        def gradient_step(X, y, w, b, lr):
            push = (predict_linear(X, w, b) - y) * 2 * lr / len(y) * {factor}
            return w - X.T @ push, b - push.sum()
    """,
}
# Nearly right on a test's first input, so that only a loose tolerance gets as far as the next.
FURTHER_ON = """
    def predict_linear(X, w, b):
        if X.shape == (4, 4):
            {trouble}
        return (X @ w + b) * (1.0001 if len(X) > 15 else 1)
"""


def off_by(**errors):
    work = solved()
    for name, error in errors.items():
        work.answer(name, SLIGHTLY_OFF[name].format(factor=1 + error))
    return work


@pytest.fixture(scope="module")
def gradings(new_class):
    """One class, graded again each time that some exercises get a looser tolerance."""
    course, rng = new_class().without_preload(), np.random.default_rng(0)
    course.limit(call_seconds=0.5)
    course.submit("helper", off_by(predict_linear=1e-4))
    course.submit("hangs", solved().answer("predict_linear", FURTHER_ON.format(trouble="while True: pass")))
    course.submit("forbidden", solved().answer("predict_linear", FURTHER_ON.format(trouble="import imblearn")))
    for number in range(8):
        errors = {name: float(rng.choice([-1, 0, 1]) * 10 ** rng.uniform(-7, -2)) for name in SLIGHTLY_OFF}
        course.submit(f"drawn{number}", off_by(**errors))

    def graded(levels):
        exercises = ", ".join(
            f"{name!r}: Exercise(points=2, tolerance=Tolerance(relative={RELATIVE[level]}))"
            for name, level in levels.items()
        )
        return course.configure(exercises=f"{{{exercises}}}").grade()

    levels = dict.fromkeys(EXERCISES, 0)
    results = [graded(levels)]
    for loosened in (EXERCISES, ["predict_linear"], ["regression_errors", "gradient_step"], EXERCISES):
        levels |= {name: levels[name] + 1 for name in loosened}
        results.append(graded(levels))
    return results


def scores(results):
    return {(who, name): e["score"] for who, result in results.items() for name, e in result["exercises"].items()}


def test_no_score_falls_as_tolerances_are_loosened(gradings):
    for tight, loose in pairwise(map(scores, gradings)):
        assert {key: (tight[key], loose[key]) for key in tight if loose[key] < tight[key]} == {}
    assert sum(scores(gradings[-1]).values()) > sum(scores(gradings[0]).values())


def test_a_helper_that_passes_loosely_costs_its_callers_nothing(gradings):
    exercises = gradings[2]["helper"]["exercises"]
    assert {each["status"] for each in exercises.values()} == {"passed"}
    assert exercises["gradient_step"]["judged_with"] == ["predict_linear"]
