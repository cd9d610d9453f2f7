import numpy as np
import pytest

from autograder.edges import HUGE, TINY
from lingrade.suite import alternative, mistake
from reference.neighbours import pairwise_distances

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


@mistake(
    "knn_regress", "The `k` farthest rows are used. Sort the distances from the smallest up, and take the first `k`."
)
def farthest(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[-k:]
    return np.mean(y_train[nearest])


@mistake("knn_regress", "`k + 1` neighbours are used. The slice `[:k]` already holds `k` of them.")
def one_too_many(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[: k + 1]
    return np.mean(y_train[nearest])


@mistake("knn_regress", "Only `k - 1` neighbours are used. The slice `[:k]` holds `k` of them.")
def one_too_few(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[: k - 1]
    return np.sum(y_train[nearest]) / (k - 1)


@mistake(
    "knn_regress",
    "The nearest row is skipped, as if it were the query itself. Take the first `k` rows in order of distance.",
)
def skips_the_nearest(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[1 : k + 1]
    return np.mean(y_train[nearest])


@mistake("knn_regress", "A training row that equals `x` is left out. It is a neighbour like any other, at distance 0.")
def skips_equal_rows(X_train, y_train, x, k):
    nearest = [i for i in np.argsort(np.linalg.norm(X_train - x, axis=1)) if np.any(X_train[i] != x)][:k]
    return np.mean(y_train[nearest])


@mistake("knn_regress", "Only the nearest row counts, whatever `k` is. Use all `k` neighbours.")
def nearest_only(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:1]
    return np.mean(y_train[nearest])


@mistake("knn_regress", "Only the `k`-th nearest row counts. Use all of the first `k`.")
def kth_only(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[k - 1 : k]
    return np.mean(y_train[nearest])


@mistake("knn_regress", "Three neighbours are used, whatever `k` is.")
def always_three(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:3]
    return np.mean(y_train[nearest])


@mistake("knn_regress", "Five neighbours are used, whatever `k` is.")
def always_five(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:5]
    return np.mean(y_train[nearest])


@mistake(
    "knn_regress",
    "Every training row counts, not just the `k` nearest. If the distances have shape `(1, n)`, `[:k]` slices the "
    "wrong axis.",
)
def every_row(X_train, y_train, x, k):
    nearest = np.argsort(pairwise_distances(x[None], X_train))[:k].ravel()
    return np.mean(y_train[nearest])


@mistake(
    "knn_regress",
    "The answer always comes from the first training row. Check that you sort `n` distances, in an array of shape "
    "`(n,)`.",
)
def first_row(X_train, y_train, x, k):
    nearest = np.argsort(pairwise_distances(X_train, x[None]))[:k].ravel()
    return np.mean(y_train[nearest])


@mistake(
    "knn_regress",
    "The first `k` training rows are used, however far away they are. `np.argsort` says which rows are the nearest.",
)
def first_k_rows(X_train, y_train, x, k):
    nearest = np.argsort(np.sort(np.linalg.norm(X_train - x, axis=1)))[:k]
    return np.mean(y_train[nearest])


@mistake(
    "knn_regress",
    "The result of `np.argsort` is read as each row's rank. It holds row numbers, nearest first, so take its first "
    "`k` entries.",
)
def argsort_as_ranks(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1)) < k
    return np.mean(y_train[nearest])


@mistake(
    "knn_regress",
    "The squared differences are summed down the columns. Sum along each row, to get one distance per training row.",
)
def wrong_axis(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=0))[:k]
    return np.mean(y_train[nearest])


@mistake(
    "knn_regress",
    "It fails when `k` equals the number of rows. `np.argpartition` and indexing count from 0, so the last "
    "neighbour is at `k - 1`.",
)
def partitions_past_the_end(X_train, y_train, x, k):
    nearest = np.argpartition(np.linalg.norm(X_train - x, axis=1), k)[:k]
    return np.mean(y_train[nearest])


@mistake("knn_regress", "The neighbours are chosen by the sum of absolute differences. Use the Euclidean distance.")
def manhattan(X_train, y_train, x, k):
    nearest = np.argsort(np.abs(X_train - x).sum(axis=1))[:k]
    return np.mean(y_train[nearest])


@mistake("knn_regress", "The differences are added up before they are squared, so they cancel. Square each one first.")
def sums_before_squaring(X_train, y_train, x, k):
    nearest = np.argsort((X_train - x).sum(axis=1) ** 2)[:k]
    return np.mean(y_train[nearest])


@mistake(
    "knn_regress", "The neighbours are chosen by the first feature alone. The distance runs over all the features."
)
def first_feature(X_train, y_train, x, k):
    nearest = np.argsort(np.abs(X_train[:, 0] - x[0]))[:k]
    return np.mean(y_train[nearest])


@mistake(
    "knn_regress", "The neighbours are chosen by the first two features alone. The distance runs over all the features."
)
def two_features(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm((X_train - x)[:, :2], axis=1))[:k]
    return np.mean(y_train[nearest])


@mistake("knn_regress", "The distance leaves out the last feature. Every column is a feature here: none holds a label.")
def skips_last_feature(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm((X_train - x)[:, :-1], axis=1))[:k]
    return np.mean(y_train[nearest])


@mistake(
    "knn_regress",
    "The features are rescaled before the distances are measured. That is the caller's job: use them as given.",
)
def standardises(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm((X_train - x) / X_train.std(axis=0), axis=1))[:k]
    return np.mean(y_train[nearest])


@mistake("knn_regress", "The neighbours' targets are added up, but never divided by `k`.")
def sums(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    return np.sum(y_train[nearest])


@mistake("knn_regress", "The neighbours' total is divided by the number of training rows. Divide it by `k`.")
def divides_by_n(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    return np.sum(y_train[nearest]) / len(y_train)


@mistake("knn_regress", "This is the median of the neighbours' targets. Return their mean.")
def median(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    return np.median(y_train[nearest])


@mistake(
    "knn_regress",
    "This is the smallest of the neighbours' targets, as a vote among distinct values would give. Return their mean.",
)
def votes(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    labels, votes = np.unique(y_train[nearest], return_counts=True)
    return labels[np.argmax(votes)]


@mistake("knn_regress", "This is the mean distance to the neighbours. Average their targets instead.")
def mean_distance(X_train, y_train, x, k):
    return np.mean(np.sort(np.linalg.norm(X_train - x, axis=1))[:k])


@mistake("knn_regress", "This is the mean of the neighbours' row numbers. Look their targets up in `y_train`.")
def mean_row_number(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    return np.mean(nearest)


@mistake("knn_regress", "This is the mean of the neighbours' features. Average their targets, from `y_train`.")
def mean_features(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    return np.mean(X_train[nearest])


@mistake("knn_regress", "These are the targets of all `k` neighbours. Return their mean.")
def returns_the_neighbours(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    return y_train[nearest]


def is_rounded_down(answer, X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    return answer in (np.floor(np.mean(y_train[nearest])), np.trunc(np.mean(y_train[nearest])))


@mistake(
    "knn_regress",
    "The mean is cut down to a whole number. A target is an amount, not a label, so leave out `int` and `//`.",
    recognise=is_rounded_down,
)
def truncated(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    return int(np.mean(y_train[nearest]))


def is_weighted_by_distance(answer, X_train, y_train, x, k):
    distances = np.linalg.norm(X_train - x, axis=1)
    nearest = np.argsort(distances)[:k]
    near = distances[nearest]
    if near[0] == 0:  # every way of weighting treats a distance of 0 differently
        return answer is None or not np.isclose(answer, np.mean(y_train[nearest]))
    choices = (1 / near, 1 / near**2, 1 / (1 + near), np.exp(-near))
    return any(np.isclose(answer, np.average(y_train[nearest], weights=w), atol=1e-4) for w in choices) and k > 1


@mistake(
    "knn_regress", "Nearer neighbours get more weight. Here all `k` count equally.", recognise=is_weighted_by_distance
)
def weighted(X_train, y_train, x, k):
    distances = np.linalg.norm(X_train - x, axis=1)
    nearest = np.argsort(distances)[:k]
    return np.average(y_train[nearest], weights=1 / (distances[nearest] + 1e-9))


@mistake(
    "knn_regress",
    "The `k` smallest targets are used, however far away their rows are. Sort by distance: pairs are sorted by "
    "their first item.",
)
def sorts_by_y(X_train, y_train, x, k):
    nearest = np.argsort(y_train)[:k]
    return np.mean(y_train[nearest])


@mistake(
    "knn_regress",
    "The neighbours are chosen by the sum of signed differences. Square each difference before adding up.",
)
def signed_differences(X_train, y_train, x, k):
    nearest = np.argsort((X_train - x).sum(axis=1))[:k]
    return np.mean(y_train[nearest])


@mistake(
    "knn_regress",
    "The neighbours are chosen by the sum of signed differences. Square each difference before adding up.",
)
def signed_differences_reversed(X_train, y_train, x, k):
    nearest = np.argsort((x - X_train).sum(axis=1))[:k]
    return np.mean(y_train[nearest])


@mistake(
    "knn_regress",
    "The neighbours are the rows nearest to the origin. Subtract `x` from each row before taking its length.",
)
def nearest_the_origin(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train, axis=1))[:k]
    return np.mean(y_train[nearest])


@mistake(
    "knn_regress",
    "The neighbours are chosen by the last feature alone. Does a loop overwrite its total with `=`, where `+=` "
    "belongs?",
)
def last_feature(X_train, y_train, x, k):
    nearest = np.argsort(np.abs(X_train[:, -1] - x[-1]))[:k]
    return np.mean(y_train[nearest])


@mistake(
    "knn_regress",
    "After the first neighbour, the wrong rows are picked. Removing a distance from the list shifts the later "
    "positions, so they no longer match `y_train`.",
)
def shifted_by_removal(X_train, y_train, x, k):
    distances, nearest = list(np.linalg.norm(X_train - x, axis=1)), []
    for _ in range(k):
        nearest.append(np.argmin(distances))
        distances.pop(nearest[-1])
    return np.mean(y_train[nearest])


@mistake(
    "knn_regress",
    "The targets are sorted apart from their rows, so they no longer match the distances. Index `y_train` as it is "
    "given.",
)
def sorts_y_alone(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    return np.mean(np.sort(y_train)[nearest])


@mistake("knn_regress", "The targets are cut down to whole numbers before they are averaged. Keep them as floats.")
def whole_targets(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    return np.mean(y_train[nearest].astype(int))


@mistake("knn_regress", "The neighbours' total is divided by `k + 1`. Divide it by `k`.")
def divides_by_k_plus_one(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    return np.sum(y_train[nearest]) / (k + 1)


@mistake("knn_regress", "The neighbours' total is divided by `k - 1`. Divide it by `k`.")
def divides_by_k_minus_one(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    return np.sum(y_train[nearest]) / (k - 1)


@mistake("knn_regress", "The neighbours' total is divided by `k` twice. `np.mean` already divides once.")
def divides_twice(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    return np.mean(y_train[nearest]) / k


@mistake("knn_regress", "The neighbours' total is divided by the number of features. Divide it by `k`.")
def divides_by_d(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    return np.sum(y_train[nearest]) / len(x)


@mistake(
    "knn_regress",
    "Only the last neighbour's target is divided by `k`. Does the loop overwrite its total with `=`, where `+=` "
    "belongs?",
)
def overwrites_the_total(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    return y_train[nearest[-1]] / k


@mistake("knn_regress", "Only the nearest row's target is divided by `k`. Is the `return` indented inside the loop?")
def returns_early(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    return y_train[nearest[0]] / k


@mistake("knn_regress", "Only `k - 1` targets are added up, though the total is divided by `k`. Add all `k`.")
def adds_one_too_few(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    return np.sum(y_train[nearest[:-1]]) / k


@mistake("knn_regress", "Only `k - 1` targets are added up, though the total is divided by `k`. Add all `k`.")
def adds_from_the_second(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    return np.sum(y_train[nearest[1:]]) / k


@mistake("knn_regress", "Farther neighbours get more weight. Here all `k` count equally.")
def weighted_by_distance(X_train, y_train, x, k):
    distances = np.linalg.norm(X_train - x, axis=1)
    nearest = np.argsort(distances)[:k]
    return y_train[nearest] @ distances[nearest] / distances[nearest].sum()


@alternative("knn_regress")
def with_a_heap(X_train, y_train, x, k):
    import heapq
    import math

    nearest = heapq.nsmallest(k, range(len(X_train)), key=lambda i: math.dist(X_train[i], x))
    return sum(y_train[i] for i in nearest) / k


@alternative("knn_regress")
def within_a_radius(X_train, y_train, x, k):
    distances = np.ravel(pairwise_distances(X_train, x.reshape(1, -1)))
    return y_train @ (distances <= np.sort(distances)[k - 1]) / k
