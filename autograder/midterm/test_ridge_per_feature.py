import numpy as np
import pytest

from autograder.edges import HUGE, TINY

pytestmark = pytest.mark.exercise("ridge_per_feature")


def problem(data, shape):
    X, y = data.regression(shape)
    return X, y, data.rng.permutation(np.linspace(0.3, 3, X.shape[1])) * data.rng.uniform(1, 2)


@pytest.mark.weight(2)
def test_weights(check, data):
    """Finds `w`, with each feature's own penalty."""
    for shape in ("several features", "more features than rows"):
        check.part("w").matches_reference(*problem(data, shape))


@pytest.mark.weight(2)
def test_model(check, data):
    """Finds both `w` and an unpenalised `b`."""
    for shape in ("several features", "one feature"):
        check.matches_reference(*problem(data, shape))


def test_free_feature(check, data, rng):
    """Leaves a feature free if its penalty is 0, and copes with tiny and huge ones."""
    for _ in range(2):
        X, y, lams = problem(data, "several features")
        lams[rng.integers(len(lams))] = 0
        check.part("w").matches_reference(X, y, lams)
    X, y, lams = problem(data, "several features")
    lams[:2] = TINY, HUGE
    check.part("w").matches_reference(X, y, lams)
