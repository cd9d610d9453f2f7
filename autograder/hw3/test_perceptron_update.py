import numpy as np
import pytest

from autograder.edges import BESIDE_ZERO, HUGE

pytestmark = pytest.mark.exercise("perceptron_update")


def sample(classes, label, margin, d, pull=-1.0):
    """Arguments for which `y * score` is about `margin`, and `b` is `pull` times the score."""
    score = label * margin * classes.rng.uniform(0.9, 1.1)
    w, b = classes.data.numbers(d), float(pull * score)
    return classes.rows_scoring(np.array([score]), w, b)[0], label, w, b, round(classes.rng.uniform(0.2, 0.45), 2)


def wrong_samples(classes):
    # One update is ample for the small mistakes, and too little for the last.
    yield sample(classes, 1, -0.2, 3)
    yield sample(classes, -1, -0.2, 5)
    yield sample(classes, 1, -1.5, 1)
    x, y, w, b, _ = sample(classes, -1, -6, 2)
    yield x, y, w, b, float(f"{1.5 / (x @ x + 1):.1e}")


@pytest.mark.weight(3)
def test_weights(check, classes):
    """Adds `lr * y * x` to `w` when the sample is on the wrong side."""
    for arguments in wrong_samples(classes):
        check.part("w").matches_reference(*arguments)


@pytest.mark.weight(2)
def test_intercept(check, classes):
    """Adds `lr * y` to `b` when the sample is on the wrong side."""
    for arguments in wrong_samples(classes):
        check.part("b").matches_reference(*arguments)


@pytest.mark.weight(2)
def test_only_when_wrong(check, classes):
    """Leaves the model alone when the sample is on its own side, however narrowly, and only then."""
    # A pull above 1 makes b decide the side. Between 0.5 and 1, only subtracting b changes it.
    for label, margin, d, pull in ((1, 0.2, 2, -1), (-1, 0.2, 3, -1), (1, 2, 4, 3), (-1, 4, 2, 0.75)):
        check.matches_reference(*sample(classes, label, margin, d, pull))
    # So that doing nothing earns nothing.
    check.part("w").matches_reference(*sample(classes, 1, -2, 3, pull=3))


def test_on_the_boundary(check, classes):
    """Treats a score of exactly 0 as a mistake for either label, and goes by the sign of any other, however tiny."""
    for label, d in ((1, 3), (-1, 2)):
        X, w, b = classes.exactly_scoring(np.zeros(1), d)
        check.matches_reference(X[0], label, w, b, 0.25)
    check.matches_reference(classes.data.numbers(4), -1, np.zeros(4), 0.0, 0.5)
    for label, margin in ((1, BESIDE_ZERO), (-1, BESIDE_ZERO), (1, -BESIDE_ZERO), (-1, -BESIDE_ZERO), (1, -HUGE)):
        X, w, b = classes.exactly_scoring(np.array([label * margin]), 3)
        check.matches_reference(X[0], label, w, b, 0.25)
