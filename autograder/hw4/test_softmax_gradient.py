import numpy as np
import pytest

from autograder.hw4.problems import (
    every_class,
)

pytestmark = pytest.mark.exercise("softmax_gradient")


def model(data, n, d, K):
    """X, W and b, small enough that no class takes all the probability."""
    X = data.rng.normal(size=(n, d)) + data.numbers(d, 0.3, 1)
    return X, data.numbers((d, K), 0.2, 0.8), data.numbers(K, 0.3, 1)


@pytest.mark.parametrize(
    "part", [pytest.param("dW", marks=pytest.mark.weight(3)), pytest.param("db", marks=pytest.mark.weight(2))]
)
def test_slopes(check, data, rng, part):
    """Gives the slope of the mean cross-entropy."""
    for n, d, K in ((30, 4, 3), (12, 1, 4), (5, 5, 5), (9, 3, 2)):
        X, W, b = model(data, n, d, K)
        check.part(part).matches_reference(X, every_class(rng, n, K), W, b)


def test_absent_classes(check, data, rng):
    """Works when some classes do not occur in `y`, and when large scores leave no doubt."""
    for labels, d, K in (([0, 1, 1, 0, 1, 1], 3, 4), ([2], 2, 5)):
        X, W, b = model(data, len(labels), d, K)
        check.matches_reference(X, rng.permutation(labels), W, b)
    # Short of where `exp` overflows, which is the softmax's own exercise.
    X, W, b = model(data, 6, 2, 3)
    check.matches_reference(X * 300 / np.abs(X @ W).max(), every_class(rng, 6, 3), W, b + 200)
