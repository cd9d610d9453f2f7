import numpy as np
import pytest

pytestmark = pytest.mark.exercise("confusion_matrix")


def labels(rng, n_classes, never_true=(), never_predicted=()):
    """Every possible pair occurs a different number of times, so no count can stand in for another."""
    counts = rng.permutation(n_classes**2).reshape(n_classes, n_classes) + rng.integers(2, 9)
    counts[list(never_true)] = 0
    counts[:, list(never_predicted)] = 0
    pairs = rng.permutation(np.repeat(np.arange(counts.size), counts.ravel()))
    return pairs // n_classes, pairs % n_classes, n_classes


def test_two_classes(check, rng):
    """Counts each pair of two classes, with the actual class as the row."""
    y_true, y_pred, _ = labels(rng, 2)
    check.matches_reference(y_true, y_pred, 2)
    check.matches_reference(1 - y_true[3:], y_pred[3:], 2)


def test_more_classes(check, rng):
    """Does the same for three classes or more."""
    for n_classes in (3, 5):
        check.matches_reference(*labels(rng, n_classes))


def test_absent_class(check, rng):
    """Keeps a row and a column for a class that is never predicted or never occurs, and works for a single row."""
    check.matches_reference(*labels(rng, 2, never_predicted=[1]))
    check.matches_reference(*labels(rng, 3, never_true=[2]))
    check.matches_reference(*labels(rng, 4, never_true=[1], never_predicted=[1]))
    check.matches_reference(*labels(rng, 4, never_true=[3], never_predicted=[3]))
    check.matches_reference(np.array([2]), np.array([1]), 3)
    check.matches_reference(np.repeat([1, 0], [300, 2]), np.repeat([0, 1], [301, 1]), 2)
