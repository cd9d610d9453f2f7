import pytest

from autograder.edges import BESIDE_ZERO

pytestmark = pytest.mark.exercise("elastic_step")


def problem(data, shape):
    X, y = data.regression(shape)
    return X, y, *data.model(X), data.rng.uniform(0.02, 0.2), data.rng.uniform(2.5, 4), data.rng.uniform(1.2, 2)


@pytest.mark.weight(2)
def test_weights(check, data):
    """Moves `w` against the gradient of the error and of both penalties."""
    for shape in ("several features", "one feature"):
        check.part("w").matches_reference(*problem(data, shape))


@pytest.mark.weight(2)
def test_model(check, data):
    """Moves both `w` and `b`, with no penalty on `b`."""
    for shape in ("several features", "more features than rows"):
        check.matches_reference(*problem(data, shape))


def test_zero_weight(check, data, rng):
    """Takes the sign of a weight of 0 to be 0, but not that of a tiny one."""
    for shape in ("several features", "as many rows as features"):
        X, y, w, *rest = problem(data, shape)
        w[rng.integers(len(w))] = 0
        check.part("w").matches_reference(X, y, w, *rest)
    X, y, w, *rest = problem(data, "several features")
    w[:2] = BESIDE_ZERO, -BESIDE_ZERO
    check.part("w").matches_reference(X, y, w, *rest)
