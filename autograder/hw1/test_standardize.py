import pytest

from autograder.edges import extreme_units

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
