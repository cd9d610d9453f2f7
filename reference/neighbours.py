"""Nearest neighbours and naive Bayes. Labels are integers such as 3, 7, 9; classes are listed in ascending order."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reference.regression import Array

Integers = NDArray[np.int64]


class GaussianModel(NamedTuple):
    classes: Integers
    priors: Array
    means: Array
    variances: Array


class MultinomialModel(NamedTuple):
    classes: Integers
    priors: Array
    word_probs: Array


def pairwise_distances(A: Array, B: Array) -> Array:
    """D[i, j] = sqrt(sum((A[i] - B[j])²)).

    Subtracting first costs more memory than expanding the square, but can never go below zero.
    """
    differences = A[:, np.newaxis] - B
    distances: Array = np.sqrt(np.sum(differences**2, axis=2))
    return distances


def _nearest(X_train: Array, x: Array, k: int) -> Integers:
    return np.argsort(pairwise_distances(x[np.newaxis], X_train)[0])[:k]


def knn_vote(X_train: Array, y_train: Integers, x: Array, k: int) -> int:
    """The commonest label among the k rows nearest to x; of several, the smallest."""
    labels, votes = np.unique(y_train[_nearest(X_train, x, k)], return_counts=True)
    return int(labels[np.argmax(votes)])  # unique sorts, and argmax takes the first of equals


def knn_regress(X_train: Array, y_train: Array, x: Array, k: int) -> float:
    """The mean target of the k rows nearest to x."""
    return float(np.mean(y_train[_nearest(X_train, x, k)]))


def knn_loo_errors(X: Array, y: Array, max_k: int) -> Array:
    """Entry k - 1 is the mean squared error of predicting each row's target from the k other rows nearest to it."""
    distances = pairwise_distances(X, X)
    np.fill_diagonal(distances, np.inf)
    nearest = np.argsort(distances)[:, :max_k]
    predictions = np.cumsum(y[nearest], axis=1) / np.arange(1, max_k + 1)
    errors: Array = np.mean((predictions - y[:, np.newaxis]) ** 2, axis=0)
    return errors


def gaussian_nb_fit(X: Array, y: Integers, var_floor: float) -> GaussianModel:
    """For each class: its share of the rows, and each feature's mean and max(population variance, var_floor)."""
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return GaussianModel(classes, sizes / len(y), means, np.maximum(variances, var_floor))


def gaussian_nb_predict(X: Array, classes: Integers, priors: Array, means: Array, variances: Array) -> Integers:
    """For each row, the class of highest log(prior) - ½ sum(log(2π variance) + (x - mean)² / variance).

    The 2π lowers every class's score alike, so it is left out.
    """
    penalties = np.log(variances) + (X[:, np.newaxis] - means) ** 2 / variances
    scores = np.log(priors) - penalties.sum(axis=2) / 2
    labels: Integers = classes[np.argmax(scores, axis=1)]
    return labels


def multinomial_nb_fit(X: Array, y: Integers, alpha: float) -> MultinomialModel:
    """For each class: its share of the rows, and (count of the word + alpha) / (count of all words + alpha d)."""
    classes, sizes = np.unique(y, return_counts=True)
    smoothed = np.array([X[y == label].sum(axis=0) for label in classes]) + alpha
    return MultinomialModel(classes, sizes / len(y), smoothed / smoothed.sum(axis=1, keepdims=True))
