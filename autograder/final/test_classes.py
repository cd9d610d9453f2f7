"""Functions to write that describe each class."""

import numpy as np
import pytest

from autograder.edges import HUGE, TINY


def labels(rng, sizes):
    """In an order in which the largest comes first, and never 0, 1, 2."""
    names = np.sort(rng.choice(np.arange(3, 40), len(sizes), replace=False))
    return np.append(names[-1], rng.permutation(np.repeat(names, sizes)[:-1]))


@pytest.mark.exercise("presence_probs")
@pytest.mark.parametrize(
    ("most", "alphas"),
    [(1, (1.0, 1.0)), (4, (1.0, 1.0)), (4, (0.3, 2.5))],
    ids=["words used once", "repeated words", "other alphas"],
)
def test_presence(check, rng, most, alphas):
    """Gives the smoothed share of each class's documents that use each word."""
    for sizes, d, alpha in zip([(5, 3), (4, 1, 6)], (6, 4), alphas, strict=True):
        shape = sum(sizes), d
        X = rng.integers(1, most + 1, shape) * (rng.random(shape) < 0.6)
        check.matches_reference(X.astype(float), labels(rng, sizes), alpha)
    X[:2] = 0  # empty documents count too
    check.matches_reference(X.astype(float), labels(rng, sizes), alpha)


@pytest.mark.exercise("nearest_mean")
@pytest.mark.parametrize("sizes", [(9, 4), (3, 8, 5, 4)], ids=["two classes", "more classes"])
def test_nearest_mean(check, data, sizes):
    """Gives each query the label of the nearest class mean."""
    for d, scale in ((2, 1), (4, TINY), (3, HUGE)):
        y_train, centre = labels(data.rng, sizes), data.numbers(d)
        X_train, X = (centre + data.rng.normal(size=(n, d)) for n in (len(y_train), 25))
        check.matches_reference(X_train * scale, y_train, X * scale)
