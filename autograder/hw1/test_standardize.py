import numpy as np
import pytest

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
    """Scales the test rows by the training rows' mean and deviation."""
    check_part(check, data, "Z_test")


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
