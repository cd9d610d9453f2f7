import pytest

from autograder.edges import HUGE, TINY

pytestmark = pytest.mark.exercise("predict_linear")


def test_predictions(check, data):
    """Gives `Xw + b` for each row of a table with several features."""
    for shape in ("several features", "as many rows as features", "more features than rows"):
        X = data.features(shape)
        check.matches_reference(X, *data.model(X))


def test_smallest_tables(check, data):
    """Is right for one feature, for one row, and for tiny and huge numbers."""
    for shape in ("one feature", "one row"):
        X = data.features(shape)
        check.matches_reference(X, *data.model(X))
    for scale in (TINY, HUGE):
        X = data.features("several features")
        w, b = data.model(X)
        check.matches_reference(X * scale, w, b * scale)
