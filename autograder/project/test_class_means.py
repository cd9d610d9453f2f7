import pytest

pytestmark = pytest.mark.exercise("class_means")


def test_means(check, in_other_units):
    """Has each class's means over the training rows, also in other units."""
    check.matches_reference()
    in_other_units.matches_reference()
