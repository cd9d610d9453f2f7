import numpy as np
import pytest

from autograder.edges import HUGE, TINY

pytestmark = pytest.mark.exercise("gradient_step")


def check_part(check, data, part):
    for shape, lr in (("several features", 0.05), ("one feature", 0.1), ("more features than rows", 0.02)):
        X, y = data.regression(shape)
        check.part(part).matches_reference(X, y, *data.model(X), lr=lr)


@pytest.mark.weight(5)
def test_weights(check, data):
    """Moves `w` one step down the gradient of the mean squared error, be that huge, tiny or zero."""
    check_part(check, data, "w")
    X, y = data.regression("one row")
    check.part("w").matches_reference(X * HUGE, y, *data.model(X), lr=1e-9)
    X, y = data.regression("several features")
    w, b = data.model(X)
    check.part("w").matches_reference(X, y * TINY, w * TINY, b * TINY, lr=0.05)
    # Whole numbers, so that the residuals are exactly 0.
    X, w = X.round(), np.ceil(np.abs(w))
    check.part("w").matches_reference(X, X @ w + 2, w, 2.0, lr=0.05)


@pytest.mark.weight(3)
def test_intercept(check, data):
    """Moves `b` one step down the same gradient, taken at the old `w` and `b`."""
    check_part(check, data, "b")
