import numpy as np
import pytest

from autograder.edges import HUGE, TINY
from autograder.hw6.examples import has_clear_neighbours_for_each_row

pytestmark = pytest.mark.exercise("knn_loo_errors")


def table(data, n, d):
    """The features are uncentred and differ in spread. No row has two others at nearly the same distance."""
    while True:
        X = data.rng.normal(size=(n, d)) * data.rng.permutation(np.geomspace(1.5, 5, d)) + data.numbers(d, 1, 4)
        y = X @ data.numbers(d, 0.2, 0.6) + data.numbers(n) + data.numbers(low=3, high=6)
        if has_clear_neighbours_for_each_row(X, y, 1):
            return X, y


@pytest.mark.weight(3)
def test_errors(check, data, rng):
    """Gives the leave-one-out mean squared error for each `k` from 1 to `max_k`."""
    for n, d, max_k in ((rng.integers(12, 16), 3, 5), (rng.integers(17, 21), 5, 11), (9, 2, 3)):
        check.matches_reference(*table(data, n, d), max_k)


def test_extremes(check, data):
    """Works when `max_k` is 1 or `n - 1`, with one feature, two rows or 300, for equal targets and in any unit."""
    for n, d, max_k in ((8, 3, 1), (7, 2, 6), (8, 1, 4), (2, 3, 1)):
        check.matches_reference(*table(data, n, d), max_k)
    X, y = table(data, 10, 2)
    y[:3] = y[3]
    check.matches_reference(X * TINY, y * HUGE, 4)
    X, y = table(data, 10, 3)
    check.matches_reference(X * 32, y, 4)  # not HUGE: a large number may stand for a row's distance from itself
    # On some processors `np.argpartition` happens to sort rows of up to 256. Among so many, some distances are close.
    X = data.rng.normal(size=(300, 2)) * 3
    check.matches_reference(X, X @ data.numbers(2) + data.numbers(300), 200)
