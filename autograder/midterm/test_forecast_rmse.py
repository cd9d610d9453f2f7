import numpy as np
import pytest

from autograder.edges import HUGE, TINY
from lingrade.suite import alternative, mistake, valid_input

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


@valid_input("forecast_rmse")
def has_a_forecast(y, k):
    return 1 <= k < len(y)


@mistake("forecast_rmse", "The window includes the value that it predicts. It should be `y[i - k : i]`.")
def sees_its_own_target(y, k):
    residuals = []
    for i in range(k, len(y)):
        forecast = y[i - k : i + 1].mean()
        residuals.append(forecast - y[i])
    mse = np.mean(np.array(residuals) ** 2)
    return np.sqrt(mse)


@mistake("forecast_rmse", "The forecast is the mean of all earlier values, not of the last `k`.")
def sees_the_whole_past(y, k):
    residuals = []
    for i in range(k, len(y)):
        forecast = y[:i].mean()
        residuals.append(forecast - y[i])
    mse = np.mean(np.array(residuals) ** 2)
    return np.sqrt(mse)


@mistake("forecast_rmse", "The forecast is compared with `y[i - 1]`, which it has already seen. Its target is `y[i]`.")
def compares_with_the_last_value(y, k):
    residuals = []
    for i in range(k, len(y)):
        forecast = y[i - k : i].mean()
        residuals.append(forecast - y[i - 1])
    mse = np.mean(np.array(residuals) ** 2)
    return np.sqrt(mse)


@mistake("forecast_rmse", "The residuals are averaged and then squared, so they cancel. Square them first.")
def squares_the_mean(y, k):
    residuals = []
    for i in range(k, len(y)):
        forecast = y[i - k : i].mean()
        residuals.append(forecast - y[i])
    mse = np.mean(np.array(residuals)) ** 2
    return np.sqrt(mse)


@mistake("forecast_rmse", "The squared residuals are divided by n, but there are only `n - k` of them.")
def divides_by_n(y, k):
    residuals = []
    for i in range(k, len(y)):
        forecast = y[i - k : i].mean()
        residuals.append(forecast - y[i])
    mse = np.sum(np.array(residuals) ** 2) / len(y)
    return np.sqrt(mse)


@alternative("forecast_rmse")
def by_convolution(y, k):
    forecasts = np.convolve(y[:-1], np.ones(k) / k, mode="valid")
    return np.linalg.norm(forecasts - y[k:]) / (len(y) - k) ** 0.5
