import numpy as np
import pytest

from autograder.edges import HAIR
from reference.midterm import margin_perceptron

pytestmark = pytest.mark.exercise("margin_perceptron")


def problem(rng, n, d, with_tie=False):
    """In halves and quarters, so that every score is exact. The margin always matters, and so does the last pass."""
    while True:
        X, y = rng.integers(-4, 7, (n, d)) / 2, rng.permutation(np.resize([1, -1, -1], n))
        lr, n_epochs = rng.choice([0.25, 0.5, 0.75]), int(rng.integers(2, 5))
        margin = rng.integers(3, 7) / 2 + (0 if with_tie else 1 / 32)  # every score is a multiple of 1/16
        w, b = margin_perceptron(X, y, lr, margin, n_epochs)
        others = [(0, n_epochs), (1, n_epochs), (margin, n_epochs - 1), (margin, n_epochs + 1)]
        others += [(margin - 1 / 32, n_epochs)] * with_tie
        if b and w.all() and all((margin_perceptron(X, y, lr, *other).w != w).any() for other in others):
            return X, y, lr, margin, n_epochs


@pytest.mark.weight(2)
def test_weights(check, rng):
    """Finds `w`, learning also from rows that are right by less than the margin."""
    for n, d in ((7, 2), (10, 4)):
        check.part("w").matches_reference(*problem(rng, n, d))


@pytest.mark.weight(2)
def test_model(check, rng):
    """Finds both `w` and `b`."""
    for n, d in ((8, 3), (5, 1), (4, 4)):
        check.matches_reference(*problem(rng, n, d))


def test_exactly_on_the_margin(check, rng):
    """Updates where `y * score` equals the margin, but not just above it."""
    for n, d in ((6, 2), (8, 3)):
        check.part("w").matches_reference(*problem(rng, n, d, with_tie=True))
    X, y, lr, margin, n_epochs = problem(rng, 6, 2, with_tie=True)
    check.part("w").matches_reference(X, y, lr, margin - HAIR, n_epochs)
