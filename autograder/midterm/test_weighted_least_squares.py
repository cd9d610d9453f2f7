import pytest

from autograder.edges import TINY

pytestmark = pytest.mark.exercise("weighted_least_squares")


def problem(data, shape):
    X, y = data.regression(shape, noise=3)
    return X, y, data.rng.uniform(0.2, 4, len(y))


@pytest.mark.weight(2)
def test_weights(check, data):
    """Finds the `w` of the weighted fit."""
    for shape in ("several features", "one feature"):
        check.part("w").matches_reference(*problem(data, shape))


@pytest.mark.weight(2)
def test_model(check, data):
    """Finds both `w` and `b`."""
    for shape in ("several features", "one feature"):
        check.matches_reference(*problem(data, shape))


def test_ignored_rows(check, data, rng):
    """Ignores the rows whose `c` is 0, but not those whose `c` is tiny."""
    for shape in ("several features", "one feature"):
        X, y, c = problem(data, shape)
        c[rng.choice(len(c), 2, replace=False)] = 0
        check.matches_reference(X, y, c)
    X, y, c = problem(data, "several features")
    c[:4] = 4 * TINY
    check.matches_reference(X, y, c)
