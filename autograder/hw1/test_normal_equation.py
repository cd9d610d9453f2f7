import numpy as np
import pytest

from autograder.edges import HUGE, TINY

pytestmark = pytest.mark.exercise("normal_equation")


def check_part(check, data, part):
    for noise in (1.0, 3.0):
        check.part(part).matches_reference(*data.regression("several features", noise))


@pytest.mark.weight(2)
def test_weights(check, data):
    """Finds the weights `w` of least squared error."""
    check_part(check, data, "w")


def test_intercept(check, data):
    """Finds the intercept `b` of least squared error, as a single number."""
    check_part(check, data, "b")


def test_one_feature(check, data):
    """Fits a straight line, with `w` of shape `(1,)`, to one feature in any unit, from two rows up."""
    for noise in (0.0, 1.0):
        check.matches_reference(*data.regression("one feature", noise))
    X, y = data.regression("one feature")
    check.matches_reference(np.array([[-1.0], [2.0]]), data.rng.uniform([2, 6], [4, 9]))
    check.matches_reference(X, y * HUGE)
    check.matches_reference(X / TINY, y)
