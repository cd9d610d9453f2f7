import numpy as np
import pytest

from autograder.hw4.problems import (
    every_class,
)

pytestmark = pytest.mark.exercise("cross_entropy")


def probabilities(rng, n, K):
    """None is below 0.03 or above 0.85, so a small epsilon inside the log makes no difference."""
    P = rng.uniform(1, 5, (n, K))
    return P / P.sum(axis=1, keepdims=True)


@pytest.mark.weight(3)
def test_value(check, rng):
    """Averages minus the natural log of the probability given to each true class."""
    for n, K in ((20, 3), (5, 5), (9, 2), (1, 4)):
        check.matches_reference(every_class(rng, n, K), probabilities(rng, n, K))


def test_absent_classes(check, rng):
    """Works when some classes do not occur in `y_true`."""
    for labels, K in (([0, 1, 1, 0, 1, 1], 4), ([1, 3, 3, 4, 1, 3, 4], 5)):
        check.matches_reference(rng.permutation(labels), probabilities(rng, len(labels), K))


def test_zero_probabilities(check, rng):
    """Is right when another class has a probability of exactly 0, and when the true one's is tiny or 1."""
    for n, K in ((8, 3), (5, 4)):
        y, P = every_class(rng, n, K), probabilities(rng, n, K)
        P[np.arange(n), (y + 1) % K] = 0
        check.matches_reference(y, P / P.sum(axis=1, keepdims=True))
    # Among so many rows, an epsilon inside the log still makes no difference.
    y, P = every_class(rng, 400, 4), probabilities(rng, 400, 4)
    P[0, y[0]], P[1] = rng.uniform(4e-4, 5e-4), np.eye(4)[y[1]]
    check.matches_reference(y, P / P.sum(axis=1, keepdims=True))
