"""Functions to write on nearest neighbours."""

import numpy as np
import pytest

from autograder.edges import HAIR, HUGE, TINY
from lingrade.suite import alternative, mistake, valid_input

CLEAR = 1e-6  # no rounding bridges a gap this wide


def around(data, distances, targets, d):
    """Shuffled rows at these distances from a query, their targets, and the query."""
    x, directions = data.numbers(d), data.numbers((len(distances), d), 0.05, 3)
    X = x + directions * (distances / np.linalg.norm(directions, axis=1))[:, np.newaxis]
    order = data.rng.permutation(len(X))
    return X[order], targets[order], x


def are_apart(values):
    return bool(np.all(np.diff(np.sort(values)) > CLEAR))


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


@valid_input("distance_weighted_vote")
def has_no_tie(X_train, y_train, x, k):
    distances = np.linalg.norm(X_train - x, axis=1)
    if not (1 <= k <= len(distances) and are_apart([0, *distances])):
        return False
    nearest = np.argsort(distances)[:k]
    totals = np.bincount(y_train[nearest], 1 / distances[nearest])
    return are_apart(totals[totals > 0])


@mistake(
    "distance_weighted_vote",
    "This is the homework's `knn_vote`, in which every vote counts 1. Each should count `1 / distance`.",
)
def votes_equally(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    return np.bincount(y_train[nearest]).argmax()


@mistake(
    "distance_weighted_vote", "Each vote weighs its distance, so far rows count most. It should weigh `1 / distance`."
)
def weighs_by_distance(X_train, y_train, x, k):
    distances = np.linalg.norm(X_train - x, axis=1)
    totals = {}
    for i in np.argsort(distances)[:k]:
        totals[y_train[i]] = totals.get(y_train[i], 0) + distances[i]
    return max(totals, key=totals.get)


@mistake(
    "distance_weighted_vote", "The votes weigh 1 over the squared distance. Take the square root of the sum of squares."
)
def weighs_by_inverse_square(X_train, y_train, x, k):
    distances = np.sum((X_train - x) ** 2, axis=1)
    totals = {}
    for i in np.argsort(distances)[:k]:
        totals[y_train[i]] = totals.get(y_train[i], 0) + 1 / distances[i]
    return max(totals, key=totals.get)


@mistake("distance_weighted_vote", "Every training row votes. Only the `k` nearest should.")
def lets_every_row_vote(X_train, y_train, x, k):
    distances = np.linalg.norm(X_train - x, axis=1)
    totals = {}
    for i in np.argsort(distances):
        totals[y_train[i]] = totals.get(y_train[i], 0) + 1 / distances[i]
    return max(totals, key=totals.get)


@mistake("distance_weighted_vote", "Each vote replaces its label's total. Add it to the total.")
def overwrites_the_total(X_train, y_train, x, k):
    distances = np.linalg.norm(X_train - x, axis=1)
    totals = {}
    for i in np.argsort(distances)[:k]:
        totals[y_train[i]] = 1 / distances[i]
    return max(totals, key=totals.get)


@mistake(
    "distance_weighted_vote",
    "This is the largest of the neighbours' labels. Compare their totals: `max(totals, key=totals.get)`.",
)
def returns_the_largest_label(X_train, y_train, x, k):
    distances = np.linalg.norm(X_train - x, axis=1)
    totals = {}
    for i in np.argsort(distances)[:k]:
        totals[y_train[i]] = totals.get(y_train[i], 0) + 1 / distances[i]
    return max(totals)


@mistake("distance_weighted_vote", "This is the highest total. Return the label that has it.")
def returns_the_total(X_train, y_train, x, k):
    distances = np.linalg.norm(X_train - x, axis=1)
    totals = {}
    for i in np.argsort(distances)[:k]:
        totals[y_train[i]] = totals.get(y_train[i], 0) + 1 / distances[i]
    return max(totals.values())


@alternative("distance_weighted_vote")
def label_by_label(X_train, y_train, x, k):
    distances = np.sqrt(((X_train - x) ** 2).sum(axis=1))
    votes = (distances <= np.sort(distances)[k - 1]) / distances
    return max(set(y_train), key=lambda label: votes[y_train == label].sum())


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


@valid_input("radius_regress")
def is_clear_of_the_radius(X_train, y_train, x, radius):
    distances = np.linalg.norm(X_train - x, axis=1)
    is_exact = not np.any(np.append(X_train, [*x, radius]) % 1)
    return radius > 0 and are_apart(np.sort(distances)[:2]) and (is_exact or np.abs(distances - radius).min() > CLEAR)


@mistake(
    "radius_regress",
    "This is the homework's `knn_regress`, with `radius` as `k`. The radius is a distance, not a number of rows.",
)
def takes_radius_for_k(X_train, y_train, x, radius):
    distances = np.linalg.norm(X_train - x, axis=1)
    return y_train[np.argsort(distances)[: int(radius)]].mean()


@mistake("radius_regress", "Squared distances are compared with the radius. Take the square root first.")
def compares_squared_distances(X_train, y_train, x, radius):
    distances = np.sum((X_train - x) ** 2, axis=1)
    inside = distances <= radius
    if not inside.any():
        return y_train[np.argmin(distances)]
    return y_train[inside].mean()


@mistake(
    "radius_regress",
    "The distance adds up absolute differences. The Euclidean one is the root of the sum of their squares.",
)
def adds_absolute_differences(X_train, y_train, x, radius):
    distances = np.abs(X_train - x).sum(axis=1)
    inside = distances <= radius
    if not inside.any():
        return y_train[np.argmin(distances)]
    return y_train[inside].mean()


@mistake("radius_regress", "A row at exactly the radius is left out. Use `<=`.")
def excludes_the_rim(X_train, y_train, x, radius):
    distances = np.linalg.norm(X_train - x, axis=1)
    inside = distances < radius
    if not inside.any():
        return y_train[np.argmin(distances)]
    return y_train[inside].mean()


@mistake(
    "radius_regress",
    "With no row within the radius, this is the mean of nothing. Return the nearest row's target then.",
)
def has_no_fallback(X_train, y_train, x, radius):
    return y_train[np.linalg.norm(X_train - x, axis=1) <= radius].mean()


@mistake(
    "radius_regress",
    "With no row within the radius, this averages all the targets. Return the nearest row's target then.",
)
def falls_back_on_the_mean(X_train, y_train, x, radius):
    distances = np.linalg.norm(X_train - x, axis=1)
    inside = distances <= radius
    if not inside.any():
        return y_train.mean()
    return y_train[inside].mean()


@mistake(
    "radius_regress",
    "The neighbours' targets are divided by the number of all rows. Divide by the number of neighbours.",
)
def divides_by_every_row(X_train, y_train, x, radius):
    distances = np.linalg.norm(X_train - x, axis=1)
    inside = distances <= radius
    if not inside.any():
        return y_train[np.argmin(distances)]
    return np.mean(y_train * inside)


@alternative("radius_regress")
def with_sorted_pairs(X_train, y_train, x, radius):
    import math

    pairs = sorted((math.dist(row, x), target) for row, target in zip(X_train, y_train, strict=True))
    targets = [target for distance, target in pairs if distance <= radius] or [pairs[0][1]]
    return sum(targets) / len(targets)
