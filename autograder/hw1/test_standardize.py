import numpy as np
import pytest

from autograder.edges import extreme_units
from lingrade.suite import alternative, mistake

pytestmark = pytest.mark.exercise("standardize")


def check_part(check, data, part):
    for shape, n_test in (("several features", 7), ("one feature", 3)):
        X_train = data.features(shape)
        # Off to one side, so that the test rows' own statistics give another answer.
        X_test = X_train[:n_test] * 1.5 + data.numbers(X_train.shape[1]) + data.numbers(X_train[:n_test].shape)
        check.part(part).matches_reference(X_train, X_test)


def test_training_rows(check, data):
    """Gives each training column mean 0 and population standard deviation 1."""
    check_part(check, data, "Z_train")


def test_test_rows(check, data):
    """Scales the test rows by the training rows' mean and deviation, in any unit and however far out they lie."""
    check_part(check, data, "Z_test")
    X_train = data.features("several features")
    units = extreme_units(X_train.std(axis=0))
    check.part("Z_test").matches_reference(X_train * units, data.numbers((1, len(units)), 200, 900) * units)


@mistake(
    "standardize",
    "The test rows are scaled by their own mean and deviation, so the same value means different things in "
    "the two sets. Use the training statistics for both.",
)
def own_statistics(X_train, X_test):
    return tuple((X - X.mean(axis=0)) / X.std(axis=0) for X in (X_train, X_test))


@mistake(
    "standardize",
    "The mean and deviation come from both sets together, which leaks the test rows into training. "
    "Use `X_train` alone.",
)
def pooled_statistics(X_train, X_test):
    both = np.vstack([X_train, X_test])
    return tuple((X - both.mean(axis=0)) / both.std(axis=0) for X in (X_train, X_test))


@mistake("standardize", "The deviation divides by n - 1 (`ddof=1`). The exercise asks for n, NumPy's default.")
def sample_deviation(X_train, X_test):
    mean, deviation = X_train.mean(axis=0), X_train.std(axis=0, ddof=1)
    return (X_train - mean) / deviation, (X_test - mean) / deviation


@mistake("standardize", "One mean and deviation serve the whole table. Each column needs its own: `axis=0`.")
def no_axis(X_train, X_test):
    mean, deviation = X_train.mean(), X_train.std()
    return (X_train - mean) / deviation, (X_test - mean) / deviation


@mistake("standardize", "The columns are divided by the variance. Divide by its square root.")
def variance(X_train, X_test):
    mean, spread = X_train.mean(axis=0), X_train.var(axis=0)
    return (X_train - mean) / spread, (X_test - mean) / spread


@mistake("standardize", "Only the mean is divided by the deviation. Put brackets round `X - mean`.")
def missing_brackets(X_train, X_test):
    mean, deviation = X_train.mean(axis=0), X_train.std(axis=0)
    return X_train - mean / deviation, X_test - mean / deviation


@mistake(
    "standardize",
    "The test rows come back unchanged. If `X_train` is overwritten first, its mean and deviation are by then "
    "0 and 1: save them before scaling anything.",
)
def statistics_after_scaling(X_train, X_test):
    X_train = (X_train - X_train.mean(axis=0)) / X_train.std(axis=0)
    return X_train, (X_test - X_train.mean(axis=0)) / X_train.std(axis=0)


@mistake("standardize", "The means are per column, but one deviation serves the whole table. It needs `axis=0` too.")
def deviation_without_axis(X_train, X_test):
    mean, deviation = X_train.mean(axis=0), X_train.std()
    return (X_train - mean) / deviation, (X_test - mean) / deviation


@mistake("standardize", "The deviation is the root of a sum. Divide that sum by n before taking the root.")
def deviation_without_n(X_train, X_test):
    mean = X_train.mean(axis=0)
    deviation = np.sqrt(np.sum((X_train - mean) ** 2, axis=0))
    return (X_train - mean) / deviation, (X_test - mean) / deviation


@mistake("standardize", "The deviation divides by n after taking the root. Divide the sum by n first.")
def n_outside_root(X_train, X_test):
    mean = X_train.mean(axis=0)
    deviation = np.sqrt(np.sum((X_train - mean) ** 2, axis=0)) / len(X_train)
    return (X_train - mean) / deviation, (X_test - mean) / deviation


@mistake("standardize", "Every column is scaled by the last column's mean and deviation. Keep a pair for each column.")
def last_column_statistics(X_train, X_test):
    mean = X_train[:, -1].mean()
    deviation = X_train[:, -1].std()
    return (X_train - mean) / deviation, (X_test - mean) / deviation


@mistake(
    "standardize",
    "Every column is scaled by the first column's mean and deviation. Use `axis=0` to get a pair for each.",
)
def first_column_statistics(X_train, X_test):
    mean = X_train[:, 0].mean()
    deviation = X_train[:, 0].std()
    return (X_train - mean) / deviation, (X_test - mean) / deviation


@mistake("standardize", "The deviations are per column, but one mean serves the whole table. It needs `axis=0` too.")
def mean_without_axis(X_train, X_test):
    mean = X_train.mean()
    deviation = X_train.std(axis=0)
    return (X_train - mean) / deviation, (X_test - mean) / deviation


@mistake("standardize", "Both sets are scaled by the test rows' mean and deviation. Take them from `X_train`.")
def statistics_of_test_rows(X_train, X_test):
    mean = X_test.mean(axis=0)
    deviation = X_test.std(axis=0)
    return (X_train - mean) / deviation, (X_test - mean) / deviation


@mistake("standardize", "The test rows are divided by their own deviation. Use the training deviation for both sets.")
def own_deviation(X_train, X_test):
    mean = X_train.mean(axis=0)
    deviation = X_train.std(axis=0)
    return (X_train - mean) / deviation, (X_test - mean) / X_test.std(axis=0)


@mistake("standardize", "The test rows are centred on their own mean. Use the training mean for both sets.")
def own_mean(X_train, X_test):
    mean = X_train.mean(axis=0)
    deviation = X_train.std(axis=0)
    return (X_train - mean) / deviation, (X_test - X_test.mean(axis=0)) / deviation


@mistake(
    "standardize",
    "The mean is not subtracted from the test rows. Save it before centring `X_train`, and use it for both.",
)
def centres_training_only(X_train, X_test):
    mean = X_train.mean(axis=0)
    deviation = X_train.std(axis=0)
    return (X_train - mean) / deviation, X_test / deviation


@mistake(
    "standardize",
    "The test rows are centred but not divided. Save the deviation before scaling `X_train`, and use it for both.",
)
def divides_training_only(X_train, X_test):
    mean = X_train.mean(axis=0)
    deviation = X_train.std(axis=0)
    return (X_train - mean) / deviation, X_test - mean


@mistake("standardize", "The columns are divided by the deviation, but the mean is never subtracted.")
def not_centred(X_train, X_test):
    deviation = X_train.std(axis=0)
    return X_train / deviation, X_test / deviation


@mistake("standardize", "The columns are centred, but never divided by the deviation.")
def not_divided(X_train, X_test):
    mean = X_train.mean(axis=0)
    return X_train - mean, X_test - mean


@mistake("standardize", "The mean is subtracted after dividing. Subtract it first: `(X - mean) / deviation`.")
def divides_first(X_train, X_test):
    mean = X_train.mean(axis=0)
    deviation = X_train.std(axis=0)
    return X_train / deviation - mean, X_test / deviation - mean


@mistake("standardize", "This is min-max scaling, onto 0 to 1. Subtract the mean and divide by the standard deviation.")
def min_max(X_train, X_test):
    mean = X_train.min(axis=0)
    deviation = np.ptp(X_train, axis=0)
    return (X_train - mean) / deviation, (X_test - mean) / deviation


@mistake("standardize", "The columns are divided by their range. Divide by the standard deviation.")
def by_range(X_train, X_test):
    mean = X_train.mean(axis=0)
    deviation = np.ptp(X_train, axis=0)
    return (X_train - mean) / deviation, (X_test - mean) / deviation


@mistake(
    "standardize", "The columns are divided by the mean absolute deviation. Square, take the mean, then take one root."
)
def absolute_deviation(X_train, X_test):
    mean = X_train.mean(axis=0)
    deviation = np.abs(X_train - mean).mean(axis=0)
    return (X_train - mean) / deviation, (X_test - mean) / deviation


@mistake("standardize", "The deviation is worked out from the raw values. Subtract the mean before squaring.")
def uncentred_deviation(X_train, X_test):
    mean = X_train.mean(axis=0)
    deviation = np.sqrt(np.mean(X_train**2, axis=0))
    return (X_train - mean) / deviation, (X_test - mean) / deviation


@mistake("standardize", "The columns are divided by the root of the deviation. `np.std` has already taken the root.")
def root_of_deviation(X_train, X_test):
    mean = X_train.mean(axis=0)
    deviation = np.sqrt(X_train.std(axis=0))
    return (X_train - mean) / deviation, (X_test - mean) / deviation


@mistake("standardize", "The columns are centred on the median. Use the mean.")
def median_for_mean(X_train, X_test):
    mean = np.median(X_train, axis=0)
    deviation = X_train.std(axis=0)
    return (X_train - mean) / deviation, (X_test - mean) / deviation


@mistake(
    "standardize",
    "Each row is standardised, across its features. Work down the columns, with `axis=0`, using the training rows.",
)
def row_by_row(X_train, X_test):
    return tuple((X - X.mean(axis=1)[:, None]) / X.std(axis=1)[:, None] for X in (X_train, X_test))


@alternative("standardize")
def column_by_column(X_train, X_test):
    Z_train, Z_test = X_train.copy(), X_test.copy()
    for j, column in enumerate(X_train.T):
        mean = sum(column) / len(column)
        deviation = (sum((column - mean) ** 2) / len(column)) ** 0.5
        Z_train[:, j], Z_test[:, j] = (column - mean) / deviation, (X_test[:, j] - mean) / deviation
    return Z_train, Z_test


@alternative("standardize")
def with_small_guard(X_train, X_test):
    mean, deviation = np.mean(X_train, 0, keepdims=True), np.std(X_train, 0, keepdims=True) + 1e-8
    return [(X - mean) / deviation for X in (X_train, X_test)]
