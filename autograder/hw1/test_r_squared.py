import numpy as np
import pytest

from lingrade.suite import alternative, mistake

pytestmark = pytest.mark.exercise("r_squared")


@pytest.mark.weight(2)
def test_useful_predictions(check, data):
    """Equals `1 - RSS/TSS` for predictions that beat the mean."""
    for error in (0.6, 0.9, 1.2):
        check.matches_reference(*data.predictions(error))


def test_poor_predictions(check, data):
    """Goes below zero for predictions that are worse than the mean."""
    for error in (6.0, 10.0):
        check.matches_reference(*data.predictions(error))


@mistake(
    "r_squared",
    "This is the squared correlation, which equals R² only for a least-squares fit on its own training data. "
    "It forgives predictions that are shifted or scaled. Use `1 - RSS/TSS`.",
)
def squared_correlation(y_true, y_pred):
    return np.corrcoef(y_true, y_pred)[0, 1] ** 2


@mistake("r_squared", "This is `RSS/TSS`, the share left unexplained. R² is 1 minus that.")
def unexplained_share(y_true, y_pred):
    return np.sum((y_true - y_pred) ** 2) / np.sum((y_true - y_true.mean()) ** 2)


@mistake("r_squared", "TSS is measured around the mean of the predictions. Use the mean of `y_true`.")
def mean_of_predictions(y_true, y_pred):
    return 1 - np.sum((y_true - y_pred) ** 2) / np.sum((y_true - y_pred.mean()) ** 2)


@mistake("r_squared", "TSS is computed from `y_pred`. It is the spread of `y_true` around its own mean.")
def spread_of_predictions(y_true, y_pred):
    return 1 - np.sum((y_true - y_pred) ** 2) / np.sum((y_pred - y_pred.mean()) ** 2)


@mistake(
    "r_squared",
    "This is the explained sum of squares over TSS, which equals R² only for a least-squares fit on its own "
    "training data. Use `1 - RSS/TSS`.",
)
def explained_share(y_true, y_pred):
    return np.sum((y_pred - y_true.mean()) ** 2) / np.sum((y_true - y_true.mean()) ** 2)


@mistake("r_squared", "Negative values are cut off at 0. R² is negative when the model is worse than the mean.")
def clipped(y_true, y_pred):
    return max(0, 1 - np.sum((y_true - y_pred) ** 2) / np.sum((y_true - y_true.mean()) ** 2))


@mistake("r_squared", "A mean (MSE) is divided by a sum (TSS). Use two sums, or two means.")
def mean_over_sum(y_true, y_pred):
    return 1 - np.mean((y_true - y_pred) ** 2) / np.sum((y_true - y_true.mean()) ** 2)


@mistake("r_squared", "A sum (RSS) is divided by a mean (the variance). Use two sums, or two means.")
def sum_over_mean(y_true, y_pred):
    return 1 - np.sum((y_true - y_pred) ** 2) / np.var(y_true)


@mistake("r_squared", "TSS is the plain sum of squares of `y_true`. Subtract its mean before squaring.")
def uncentred(y_true, y_pred):
    return 1 - np.sum((y_true - y_pred) ** 2) / np.sum(y_true**2)


@mistake(
    "r_squared",
    "The residuals' variance stands in for their mean square, which forgives a constant offset. Use RSS.",
)
def explained_variance(y_true, y_pred):
    return 1 - np.var(y_true - y_pred) / np.var(y_true)


@mistake("r_squared", "This is `(1 - RSS) / TSS`. Only RSS is divided: `1 - RSS/TSS`.")
def misplaced_bracket(y_true, y_pred):
    return (1 - np.sum((y_true - y_pred) ** 2)) / np.sum((y_true - y_true.mean()) ** 2)


@mistake("r_squared", "The sign is dropped. R² is negative when the model is worse than the mean.")
def absolute(y_true, y_pred):
    return abs(1 - np.sum((y_true - y_pred) ** 2) / np.sum((y_true - y_true.mean()) ** 2))


@mistake("r_squared", "TSS measures how far `y_pred` lies from the mean. It should measure `y_true`.")
def predictions_around_true_mean(y_true, y_pred):
    return 1 - np.sum((y_true - y_pred) ** 2) / np.sum((y_pred - y_true.mean()) ** 2)


@alternative("r_squared")
def with_variance(y_true, y_pred):
    return 1 - np.mean(np.square(y_pred - y_true)) / np.var(y_true)


@alternative("r_squared")
def with_dot_products(y_true, y_pred):
    residuals = y_true - y_pred
    tss = y_true @ y_true - y_true.sum() ** 2 / len(y_true)
    return np.array((tss - residuals @ residuals) / tss)
