import numpy as np
import pytest

from lingrade.suite import alternative, mistake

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
    """`rmse` is the square root of the mean squared error."""
    check_key(check, data, "rmse")


@mistake("regression_errors", "`rmse` is the root of the sum. It should be the root of the mean, `mse`.")
def root_of_rss(y_true, y_pred):
    rss = np.sum((y_true - y_pred) ** 2)
    return {"rss": rss, "mse": rss / len(y_true), "rmse": np.sqrt(rss)}


@mistake(
    "regression_errors",
    "`rmse` is the mean absolute error: the root is taken of each square. Take the mean first, then one root.",
)
def root_before_mean(y_true, y_pred):
    squares = (y_true - y_pred) ** 2
    return {"rss": squares.sum(), "mse": squares.mean(), "rmse": np.sqrt(squares).mean()}


@mistake("regression_errors", "The sum is divided by n - 1. The mean squared error divides by n.")
def divides_by_n_minus_one(y_true, y_pred):
    rss = np.sum((y_true - y_pred) ** 2)
    mse = rss / (len(y_true) - 1)
    return {"rss": rss, "mse": mse, "rmse": np.sqrt(mse)}


@mistake("regression_errors", "The sum is divided by 2n, as some textbooks do. This course divides by n.")
def half_mse(y_true, y_pred):
    rss = np.sum((y_true - y_pred) ** 2)
    mse = rss / (2 * len(y_true))
    return {"rss": rss, "mse": mse, "rmse": np.sqrt(mse)}


@mistake(
    "regression_errors",
    "The residuals are added up and then squared, so errors of opposite sign cancel. Square each one first.",
)
def squares_the_sum(y_true, y_pred):
    rss = np.sum(y_true - y_pred) ** 2
    return {"rss": rss, "mse": rss / len(y_true), "rmse": np.sqrt(rss / len(y_true))}


@mistake("regression_errors", "The residuals' absolute values are added up. It should be their squares.")
def absolute_residuals(y_true, y_pred):
    rss = np.sum(np.abs(y_true - y_pred))
    return {"rss": rss, "mse": rss / len(y_true), "rmse": np.sqrt(rss / len(y_true))}


@mistake("regression_errors", "`rmse` is half of `mse`. Python reads `mse ** 1/2` as `(mse ** 1) / 2`; use `np.sqrt`.")
def power_before_division(y_true, y_pred):
    rss = np.sum((y_true - y_pred) ** 2)
    return {"rss": rss, "mse": rss / len(y_true), "rmse": (rss / len(y_true)) ** 1 / 2}


@mistake("regression_errors", "`mse` equals `rss`: the mean of a single number is that number. Divide `rss` by n.")
def mean_of_the_sum(y_true, y_pred):
    rss = np.sum((y_true - y_pred) ** 2)
    return {"rss": rss, "mse": np.mean(rss), "rmse": np.sqrt(np.mean(rss))}


@alternative("regression_errors")
def with_loop(y_true, y_pred):
    rss = 0
    for actual, predicted in zip(y_true, y_pred, strict=True):
        rss += (predicted - actual) ** 2
    return {"rmse": (rss / len(y_true)) ** 0.5, "mse": rss / len(y_true), "rss": rss}


@alternative("regression_errors")
def with_norm(y_true, y_pred):
    length = np.linalg.norm(y_true - y_pred)
    return {"rss": length**2, "mse": length**2 / y_true.size, "rmse": length / np.sqrt(y_true.size)}
