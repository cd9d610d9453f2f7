"""Functions to write on many classes."""

import numpy as np
import pytest

from autograder.edges import TINY


@pytest.mark.exercise("tempered_softmax")
@pytest.mark.weight(2)
@pytest.mark.parametrize("bounds", [(2, 6), (0.3, 0.6)], ids=["above 1", "below 1"])
def test_temperature(check, data, bounds):
    """Gives each row's probabilities at the temperature."""
    for shape in ((5, 3), (1, 4), (2, 2)):
        check.matches_reference(data.numbers(shape, 0.1, 2), data.rng.uniform(*bounds))


@pytest.mark.exercise("tempered_softmax")
def test_extreme_scores(check, data):
    """Is right for scores up to 1000 and down to -1000, at any temperature from 0.1 to 10."""
    for T in data.rng.uniform([0.2, 5], [0.5, 8]):
        levels = np.array([[990, 990, 990], [-990, -990, -990], [990, -990, 990], [0, 0, 0]])
        check.matches_reference(levels + data.numbers(levels.shape, 0.1, 2), T)
    for T in (0.1, 10.0):
        check.matches_reference(np.array([[1000, 1000, 999.9], [-1000, -1000, -999.9], [1000, -1000, 995]]), T)


def confident(rng, y_true, n_classes):
    """Probabilities that favour the true class, so that smoothing changes the loss."""
    P = rng.uniform(0.1, 1, (len(y_true), n_classes)) + 2 * np.eye(n_classes)[y_true]
    return y_true, P / P.sum(axis=1, keepdims=True), rng.uniform(0.1, 0.4)


@pytest.mark.exercise("smoothed_cross_entropy")
@pytest.mark.weight(2)
@pytest.mark.parametrize("n_classes", [2, 5], ids=["two classes", "more classes"])
def test_smoothed_loss(check, rng, n_classes):
    """Gives the mean loss against the smoothed labels."""
    for n in (7, 12):
        check.matches_reference(*confident(rng, rng.permutation(n) % n_classes, n_classes))


@pytest.mark.exercise("smoothed_cross_entropy")
def test_unseen_classes(check, rng):
    """Is right when some classes do not occur in `y_true`, and when a probability is tiny."""
    for n, n_classes in ((6, 4), (1, 3)):
        check.matches_reference(*confident(rng, rng.integers(n_classes - 1, size=n), n_classes))
    y_true, P, eps = confident(rng, rng.integers(2, size=60), 3)
    P[0, 2] = TINY / 2
    check.matches_reference(y_true, P / P.sum(axis=1, keepdims=True), eps)
