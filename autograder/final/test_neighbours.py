"""Functions to write on nearest neighbours."""

import numpy as np
import pytest

from autograder.edges import HAIR, HUGE, TINY


def around(data, distances, targets, d):
    """Shuffled rows at these distances from a query, their targets, and the query."""
    x, directions = data.numbers(d), data.numbers((len(distances), d), 0.05, 3)
    X = x + directions * (distances / np.linalg.norm(directions, axis=1))[:, np.newaxis]
    order = data.rng.permutation(len(X))
    return X[order], targets[order], x


# Distances, which of three labels each row has, and k.
FEW_AND_NEAR = ([1, 2.6, 3, 3.2, 3.8, 4.2], [0, 1, 1, 1, 1, 2], 3)
NOT_THE_NEAREST = ([1, 1.6, 1.7, 4, 4.5, 5], [0, 1, 1, 2, 2, 2], 6)
THE_LAST_DECIDES = ([1, 1.1, 1.2, 1.3, 1.4, 1.5], [0, 1, 2, 1, 0, 0], 4)
ONE_FAR_AWAY = ([1, 1.2, 1.4, 9, 10], [0, 1, 1, 2, 0], 4)


@pytest.mark.exercise("distance_weighted_vote")
@pytest.mark.parametrize(
    "cases",
    [[FEW_AND_NEAR], [NOT_THE_NEAREST, ONE_FAR_AWAY], [THE_LAST_DECIDES, FEW_AND_NEAR]],
    ids=["one near row wins", "the nearest row loses", "exactly k rows vote"],
)
def test_weighted_vote(check, data, cases):
    """Returns the label whose votes weigh most."""
    names = data.rng.choice(np.arange(7, 40), 3, replace=False)
    for distances, which, k in cases:
        for turn, (d, scale) in enumerate([(2, TINY), (5, 1), (3, HUGE)]):
            spread = np.multiply(distances, scale * data.rng.uniform(0.7, 1.4))
            check.matches_reference(*around(data, spread, np.roll(names, turn)[which], d), k)


def within(data, n_inside, d):
    radius = data.rng.uniform(2.2, 2.9)
    shares = np.append(np.linspace(0.95, 0.3, n_inside), np.linspace(1.05, 2, 5))
    return *around(data, radius * shares, data.numbers(len(shares), 1, 9), d), radius


@pytest.mark.exercise("radius_regress")
@pytest.mark.weight(3)
def test_mean_within_radius(check, data):
    """Averages the targets of the rows within the radius."""
    for n_inside, d in ((4, 3), (7, 1), (1, 2), (3, 5)):
        check.matches_reference(*within(data, n_inside, d))


@pytest.mark.exercise("radius_regress")
def test_on_the_radius(check, data):
    """Counts a row at exactly the radius, and none just beyond it."""
    offsets = np.array([[3, 4], [1, -2], [-6, 1], [0, -5], [4, 4], [2, 0]])
    for scale in (1.0, 2.0):
        x = data.rng.integers(1, 9, 2).astype(float)
        check.matches_reference(x + scale * offsets, data.numbers(6, 1, 9), x, 5 * scale)
    check.matches_reference(x + offsets, data.numbers(6, 1, 9), x, 5 - 4 * HAIR)


@pytest.mark.exercise("radius_regress")
def test_no_neighbour(check, data):
    """Falls back on the nearest row, but only when no row is within the radius."""
    for n_inside, d in ((0, 2), (0, 4), (3, 2)):
        check.matches_reference(*within(data, n_inside, d))
