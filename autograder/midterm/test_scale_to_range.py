import numpy as np
import pytest

from autograder.edges import extreme_units
from lingrade.suite import alternative, mistake, valid_input

pytestmark = pytest.mark.exercise("scale_to_range")


def problem(data, shape, n_test):
    X = data.features(shape)
    low = data.numbers()
    return X, data.numbers((n_test, X.shape[1]), 0.5, 12), low, low + data.rng.uniform(1.5, 4)


def test_training_rows(check, data):
    """Takes each training column from `low` to `high`."""
    for shape in ("several features", "one feature"):
        check.part("S_train").matches_reference(*problem(data, shape, 3))


def test_both_sets(check, data):
    """Scales the test rows just as it scales the training rows, in any unit."""
    for shape, n_test in (("several features", 5), ("as many rows as features", 1)):
        check.matches_reference(*problem(data, shape, n_test))
    X_train, X_test, *_ = problem(data, "several features", 2)
    units = 3 * extreme_units(np.ptp(X_train, axis=0))
    check.matches_reference(X_train * units, X_test * units, 10.0, 12.0)


@valid_input("scale_to_range")
def has_ranges(X_train, X_test, low, high):
    return low < high and np.ptp(X_train, axis=0).all()


@mistake("scale_to_range", "`least` is one number for the whole table. Each column needs its own: `axis=0`.")
def one_least_for_the_table(X_train, X_test, low, high):
    least = X_train.min()
    spread = X_train.max(axis=0) - least
    factor = (high - low) / spread
    S_train = low + (X_train - least) * factor
    S_test = low + (X_test - least) * factor
    return S_train, S_test


@mistake("scale_to_range", "`spread` is the greatest value. It should be the greatest less the least.")
def spread_is_the_greatest(X_train, X_test, low, high):
    least = X_train.min(axis=0)
    spread = X_train.max(axis=0)
    factor = (high - low) / spread
    S_train = low + (X_train - least) * factor
    S_test = low + (X_test - least) * factor
    return S_train, S_test


@mistake("scale_to_range", "`spread` takes the greatest value from the test rows. It must come from the training rows.")
def spread_from_the_test_rows(X_train, X_test, low, high):
    least = X_train.min(axis=0)
    spread = X_test.max(axis=0) - least
    factor = (high - low) / spread
    S_train = low + (X_train - least) * factor
    S_test = low + (X_test - least) * factor
    return S_train, S_test


@mistake("scale_to_range", "Only `low` is divided by `spread`. The factor is `(high - low) / spread`.")
def factor_without_brackets(X_train, X_test, low, high):
    least = X_train.min(axis=0)
    spread = X_train.max(axis=0) - least
    factor = high - low / spread
    S_train = low + (X_train - least) * factor
    S_test = low + (X_test - least) * factor
    return S_train, S_test


@mistake("scale_to_range", "The test rows are shifted by their own least values. Use those of the training rows.")
def least_from_the_test_rows(X_train, X_test, low, high):
    least = X_train.min(axis=0)
    spread = X_train.max(axis=0) - least
    factor = (high - low) / spread
    S_train = low + (X_train - least) * factor
    S_test = low + (X_test - X_test.min(axis=0)) * factor
    return S_train, S_test


@alternative("scale_to_range")
def by_interpolation(X_train, X_test, low, high):
    shares = [(X - X_train.min(axis=0)) / np.ptp(X_train, axis=0) for X in (X_train, X_test)]
    return [(1 - share) * low + share * high for share in shares]
