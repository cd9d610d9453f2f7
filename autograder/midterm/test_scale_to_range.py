import numpy as np
import pytest

from autograder.edges import extreme_units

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
