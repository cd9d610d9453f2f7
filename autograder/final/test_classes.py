"""Functions to write that describe each class."""

import numpy as np
import pytest

from autograder.edges import HUGE, TINY
from lingrade.suite import alternative, mistake, valid_input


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


@valid_input("presence_probs")
def holds_counts(X, y, alpha):
    return alpha > 0 and X.min() >= 0 and not np.any(X % 1)


@mistake(
    "presence_probs",
    "These are the homework's multinomial probabilities. Count documents that use a word, not the word's uses.",
)
def shares_out_the_words(X, y, alpha):
    smoothed = np.array([X[y == c].sum(axis=0) for c in np.unique(y)]) + alpha
    return smoothed / smoothed.sum(axis=1, keepdims=True)


@mistake(
    "presence_probs", "A document counts once for each use of the word. It should count once at most: sum `X > 0`."
)
def counts_every_use(X, y, alpha):
    rows = []
    for c in np.unique(y):
        documents = X[y == c]
        using = np.sum(documents, axis=0)
        rows.append((using + alpha) / (len(documents) + 2 * alpha))
    return np.array(rows)


@mistake(
    "presence_probs", "The denominator adds `alpha` for each word. A word is present or absent, so it adds `2 * alpha`."
)
def smooths_by_the_vocabulary(X, y, alpha):
    rows = []
    for c in np.unique(y):
        documents = X[y == c]
        using = np.sum(documents > 0, axis=0)
        rows.append((using + alpha) / (len(documents) + X.shape[1] * alpha))
    return np.array(rows)


@mistake("presence_probs", "The denominator adds `alpha` once. It needs `2 * alpha`.")
def adds_one_alpha(X, y, alpha):
    rows = []
    for c in np.unique(y):
        documents = X[y == c]
        using = np.sum(documents > 0, axis=0)
        rows.append((using + alpha) / (len(documents) + alpha))
    return np.array(rows)


@mistake("presence_probs", "The denominator counts all the documents. Count only the class's own.")
def divides_by_every_document(X, y, alpha):
    rows = []
    for c in np.unique(y):
        documents = X[y == c]
        using = np.sum(documents > 0, axis=0)
        rows.append((using + alpha) / (len(X) + 2 * alpha))
    return np.array(rows)


@mistake("presence_probs", "`alpha` is taken to be 1.")
def always_adds_one(X, y, alpha):
    rows = []
    for c in np.unique(y):
        documents = X[y == c]
        using = np.sum(documents > 0, axis=0)
        rows.append((using + 1) / (len(documents) + 2))
    return np.array(rows)


@mistake(
    "presence_probs", "The classes come in the order in which they are met. `np.unique` gives them in ascending order."
)
def lists_classes_as_met(X, y, alpha):
    rows = []
    for c in dict.fromkeys(y):
        documents = X[y == c]
        using = np.sum(documents > 0, axis=0)
        rows.append((using + alpha) / (len(documents) + 2 * alpha))
    return np.array(rows)


@alternative("presence_probs")
def by_a_product(X, y, alpha):
    members = (np.unique(y)[:, np.newaxis] == y).astype(float)
    return (members @ np.minimum(X, 1) + alpha) / (members.sum(axis=1, keepdims=True) + 2 * alpha)


@pytest.mark.exercise("nearest_mean")
@pytest.mark.parametrize("sizes", [(9, 4), (3, 8, 5, 4)], ids=["two classes", "more classes"])
def test_nearest_mean(check, data, sizes):
    """Gives each query the label of the nearest class mean."""
    for d, scale in ((2, 1), (4, TINY), (3, HUGE)):
        y_train, centre = labels(data.rng, sizes), data.numbers(d)
        X_train, X = (centre + data.rng.normal(size=(n, d)) for n in (len(y_train), 25))
        check.matches_reference(X_train * scale, y_train, X * scale)


@valid_input("nearest_mean")
def has_one_nearest_mean(X_train, y_train, X):
    distances = [np.linalg.norm(X - X_train[y_train == c].mean(axis=0), axis=1) for c in set(y_train)]
    return len(distances) > 1 and np.diff(np.sort(distances, axis=0)[:2], axis=0).min() > 1e-6


@mistake(
    "nearest_mean", "This is the homework's vote with k = 1: the nearest training row. Measure to the classes' means."
)
def takes_the_nearest_row(X_train, y_train, X):
    return y_train[np.linalg.norm(X[:, np.newaxis] - X_train, axis=2).argmin(axis=1)]


@mistake("nearest_mean", "These are positions among the classes. Return the labels themselves.")
def returns_positions(X_train, y_train, X):
    classes = np.unique(y_train)
    means = np.array([X_train[y_train == c].mean(axis=0) for c in classes])
    distances = np.linalg.norm(X[:, np.newaxis] - means, axis=2)
    return distances.argmin(axis=1)


@mistake("nearest_mean", "This takes the farthest mean. Use `argmin`.")
def takes_the_farthest(X_train, y_train, X):
    classes = np.unique(y_train)
    means = np.array([X_train[y_train == c].mean(axis=0) for c in classes])
    distances = np.linalg.norm(X[:, np.newaxis] - means, axis=2)
    return classes[distances.argmax(axis=1)]


@mistake("nearest_mean", "Each class's rows are added up. Take their mean.")
def adds_up_each_class(X_train, y_train, X):
    classes = np.unique(y_train)
    means = np.array([X_train[y_train == c].sum(axis=0) for c in classes])
    distances = np.linalg.norm(X[:, np.newaxis] - means, axis=2)
    return classes[distances.argmin(axis=1)]


@mistake(
    "nearest_mean",
    "The distance adds up absolute differences. The Euclidean one is the root of the sum of their squares.",
)
def walks_along_the_axes(X_train, y_train, X):
    classes = np.unique(y_train)
    means = np.array([X_train[y_train == c].mean(axis=0) for c in classes])
    distances = np.abs(X[:, np.newaxis] - means).sum(axis=2)
    return classes[distances.argmin(axis=1)]


@alternative("nearest_mean")
def query_by_query(X_train, y_train, X):
    means = {c: X_train[y_train == c].mean(axis=0) for c in set(y_train)}
    return [min(means, key=lambda c: np.sum((x - means[c]) ** 2)) for x in X]
