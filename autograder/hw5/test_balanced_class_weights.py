import numpy as np
import pytest

pytestmark = pytest.mark.exercise("balanced_class_weights")


def labels(rng, *lows):
    """Each class has a little more than its low. The last class comes first, so that first sight is not label order."""
    y = np.repeat(np.arange(len(lows)), lows + rng.integers(3, size=len(lows)))
    return np.append(y[-1], rng.permutation(y))


def test_two_classes(check, rng):
    """Gives each of two classes the weight `n / (K * count)`, whichever is the rarer."""
    check.matches_reference(labels(rng, 47, 4))
    check.matches_reference(labels(rng, 7, 23))


def test_more_classes(check, rng):
    """Does the same for three classes or more, in the order of their labels."""
    check.matches_reference(labels(rng, 13, 31, 5))
    check.matches_reference(labels(rng, 19, 1, 41, 6, 11))


@pytest.mark.weight(0.5)
def test_extremes(check, rng):
    """Is right for classes of equal size, and for a single row among hundreds."""
    check.matches_reference(rng.permutation(np.arange(12) % 3))
    check.matches_reference(rng.permutation(np.repeat([0, 1], [rng.integers(300, 400), 1])))
