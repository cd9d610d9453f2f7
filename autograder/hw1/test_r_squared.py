import pytest

from autograder.edges import HUGE, SMALL_DIVISOR

pytestmark = pytest.mark.exercise("r_squared")


@pytest.mark.weight(2)
def test_useful_predictions(check, data):
    """Equals `1 - RSS/TSS` for predictions that beat the mean."""
    for error in (0.6, 0.9, 1.2):
        check.matches_reference(*data.predictions(error))


def test_poor_predictions(check, data):
    """Goes below zero for predictions that are worse than the mean, is 1 for perfect ones, and holds in any unit."""
    for error in (6.0, 10.0, 1000.0):
        check.matches_reference(*data.predictions(error))
    y_true, y_pred = data.predictions(0.9)
    check.matches_reference(y_true, y_true)
    for scale in (SMALL_DIVISOR / y_true.std(), HUGE):
        check.matches_reference(y_true * scale, y_pred * scale)
