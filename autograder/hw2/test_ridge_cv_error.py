import numpy as np
import pytest

from autograder.edges import HUGE, TINY

pytestmark = pytest.mark.exercise("ridge_cv_error")


def problem(data, n, n_folds):
    """The noise grows down the table, so it matters which rows share a fold."""
    X = data.features("several features")[:n]
    w, b = data.model(X)
    y = X @ w + b + data.numbers(n, 0.5, 1.5) * np.linspace(0.5, 3, n)
    return X, y, data.rng.uniform(0.1, 0.6), n_folds


@pytest.mark.weight(5)
def test_equal_folds(check, data):
    """Averages the validation MSE over contiguous folds of equal size."""
    for n, n_folds in ((20, 4), (18, 3), (14, 2)):
        check.matches_reference(*problem(data, n, n_folds))


@pytest.mark.weight(2)
def test_unequal_folds(check, data):
    """Where the rows do not divide evenly, the first folds have one extra row, and every fold counts equally."""
    for n, n_folds in ((18, 4), (17, 5), (19, 3)):
        check.matches_reference(*problem(data, n, n_folds))


def test_one_row_per_fold(check, data):
    """Works when there are as many folds as rows, and for tiny and huge targets."""
    for n in (7, 10):
        check.matches_reference(*problem(data, n, n))
    for scale in (TINY, 2 * TINY, HUGE):
        X, y, lam, n_folds = problem(data, 6, 6)
        check.matches_reference(X, y * scale, lam, n_folds)
