import pytest

from autograder.edges import extreme_units

pytestmark = pytest.mark.exercise("line_per_feature")


def test_slopes(check, data):
    """Finds the slope for each column alone."""
    for shape in ("several features", "one feature"):
        check.part("slopes").matches_reference(*data.regression(shape))


def test_lines(check, data):
    """Finds both the slopes and the intercepts, in any unit."""
    for shape in ("several features", "more features than rows"):
        check.matches_reference(*data.regression(shape))
    X, y = data.regression("several features")
    check.matches_reference(X * extreme_units(X.std(axis=0)), y)
