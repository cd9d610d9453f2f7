import numpy as np
import pytest

from autograder.edges import HUGE, TINY

pytestmark = pytest.mark.exercise("knn_regress")


def targets(rng, n):
    """Well apart, unevenly spaced, and never whole numbers."""
    return rng.permutation(np.cumsum(rng.integers(1, 6, n)) - 4 + rng.uniform(0.2, 0.8, n))


@pytest.mark.weight(3)
def test_mean(check, samples, rng):
    """Returns the mean target of the `k` rows nearest by Euclidean distance."""
    for n, d, k in ((14, 3, 4), (9, 1, 2), (20, 6, 7), (11, 2, 3), (12, 1, 5)):
        check.matches_reference(*samples.neighbourhood(targets(rng, n), d), k)
    check.matches_reference(*samples.decoys(targets(rng, 9)), 1)


def test_extremes(check, samples, rng):
    """Works when `k` is the number of rows, when `x` equals a training row, for equal targets and in any unit."""
    check.matches_reference(*samples.neighbourhood(targets(rng, 6), 3), 6)
    for k in (1, 3):
        check.matches_reference(*samples.neighbourhood(targets(rng, 8), 2, nearest=0), k)
    for scale in (TINY, HUGE):
        values = targets(rng, 12)
        values[1] = values[0]
        X_train, y_train, x = samples.neighbourhood(values, 3)
        check.matches_reference(X_train * scale, y_train * scale, x * scale, 3)
