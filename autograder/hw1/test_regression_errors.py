import pytest

from autograder.edges import HUGE, TINY

pytestmark = pytest.mark.exercise("regression_errors")


def check_key(check, data, key):
    for error in (0.5, 3.0):
        check.part(key).matches_reference(*data.predictions(error))


def test_rss(check, data):
    """`rss` is the sum of the squared residuals."""
    check_key(check, data, "rss")


@pytest.mark.weight(2)
def test_mse(check, data):
    """`mse` is the mean of the squared residuals."""
    check_key(check, data, "mse")


def test_rmse(check, data):
    """`rmse` is the square root of the mean squared error, also for one row and for errors from 0 to huge."""
    check_key(check, data, "rmse")
    y_true, y_pred = data.predictions(1.0)
    for pair in ((y_true, y_true), (y_true[:1], y_pred[:1]), *((s * y_true, s * y_pred) for s in (TINY, HUGE))):
        check.part("rmse").matches_reference(*pair)
