import pytest

from autograder.edges import HUGE, TINY

pytestmark = pytest.mark.exercise("ridge_towards")


def problem(data, shape):
    X, y = data.regression(shape)
    return X, y, data.rng.uniform(1.5, 3), data.numbers(X.shape[1])


@pytest.mark.weight(2)
def test_weights(check, data):
    """Finds the `w` that is drawn towards `v`."""
    for shape in ("several features", "one feature"):
        check.part("w").matches_reference(*problem(data, shape))


@pytest.mark.weight(2)
def test_model(check, data):
    """Finds both `w` and an unpenalised `b`."""
    for shape in ("several features", "one feature"):
        check.matches_reference(*problem(data, shape))


def test_few_rows(check, data):
    """Finds `w` with more features than rows, for `lam` from tiny to huge."""
    for _ in range(2):
        check.part("w").matches_reference(*problem(data, "more features than rows"))
    for scale in (TINY, HUGE):
        X, y, lam, v = problem(data, "more features than rows")
        check.part("w").matches_reference(X, y, lam * scale, v)
