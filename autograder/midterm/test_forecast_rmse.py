import numpy as np
import pytest

from autograder.edges import HUGE, TINY

pytestmark = pytest.mark.exercise("forecast_rmse")


def series(data, n):
    return data.numbers(n, 0.5, 4) + data.numbers(low=5, high=9)


def test_windows(check, data):
    """Gives the RMSE of the forecasts, for windows of several lengths."""
    for n, k in ((9, 2), (14, 3), (12, 5)):
        check.matches_reference(series(data, n), k)


def test_extremes(check, data):
    """Copes with a window of one value, with a single forecast, and with errors from 0 to huge."""
    for n, k in ((7, 1), (5, 4)):
        check.matches_reference(series(data, n), k)
    for y in (np.full(6, 3.0), series(data, 8) * TINY, series(data, 8) * HUGE):
        check.matches_reference(y, 2)
