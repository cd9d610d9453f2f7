import numpy as np
import pytest

pytestmark = pytest.mark.exercise("logistic_gradient")


def check_part(check, data, classes, part):
    for shape in ("several features", "one feature", "more features than rows", "as many rows as features"):
        X = data.features(shape)
        w, b = data.numbers(X.shape[1]), float(data.numbers(low=0.5, high=1.5))
        # Scores stay moderate, so that the sigmoid is not flat and no overflow is tested here.
        w *= 2.5 / np.abs(X @ w).max()
        check.part(part).matches_reference(X, classes.labels(len(X)), w, b)


@pytest.mark.weight(5)
def test_weights(check, data, classes):
    """`dw` is the gradient of the mean log-loss with respect to `w`."""
    check_part(check, data, classes, "dw")


@pytest.mark.weight(3)
def test_intercept(check, data, classes):
    """`db` is its derivative with respect to `b`."""
    check_part(check, data, classes, "db")


def test_extremes(check, classes, rng):
    """Is right where the sigmoid is as good as 0 or 1, and where all the labels are the same."""
    # Short of where `exp` overflows, which is the sigmoid's own exercise. More rows err one way than the other.
    scores = np.array([45, 500, 45, -45, -500, 8, 0.5, -1]) * rng.uniform(0.9, 1.1, 8)
    for y in (np.array([0, 0, 1, 1, 0, 0, 0, 0]), np.ones(8, dtype=int)):
        w, b = classes.model(3)
        check.matches_reference(classes.rows_scoring(scores, w, b), y, w, b)
