import numpy as np
import pytest

from autograder.hw4.problems import (
    every_class,
)
from lingrade.suite import alternative, mistake
from reference.margins import softmax

pytestmark = pytest.mark.exercise("cross_entropy")


def probabilities(rng, n, K):
    """None is below 0.03 or above 0.85, so a small epsilon inside the log makes no difference."""
    P = rng.uniform(1, 5, (n, K))
    return P / P.sum(axis=1, keepdims=True)


@pytest.mark.weight(3)
def test_value(check, rng):
    """Averages minus the natural log of the probability given to each true class."""
    for n, K in ((20, 3), (5, 5), (9, 2), (1, 4)):
        check.matches_reference(every_class(rng, n, K), probabilities(rng, n, K))


def test_absent_classes(check, rng):
    """Works when some classes do not occur in `y_true`."""
    for labels, K in (([0, 1, 1, 0, 1, 1], 4), ([1, 3, 3, 4, 1, 3, 4], 5)):
        check.matches_reference(rng.permutation(labels), probabilities(rng, len(labels), K))


def test_zero_probabilities(check, rng):
    """Is right when another class has a probability of exactly 0, and when the true one's is tiny or 1."""
    for n, K in ((8, 3), (5, 4)):
        y, P = every_class(rng, n, K), probabilities(rng, n, K)
        P[np.arange(n), (y + 1) % K] = 0
        check.matches_reference(y, P / P.sum(axis=1, keepdims=True))
    # Among so many rows, an epsilon inside the log still makes no difference.
    y, P = every_class(rng, 400, 4), probabilities(rng, 400, 4)
    P[0, y[0]], P[1] = rng.uniform(4e-4, 5e-4), np.eye(4)[y[1]]
    check.matches_reference(y, P / P.sum(axis=1, keepdims=True))


@mistake("cross_entropy", "The rows' losses are added up, but never divided by n.")
def sums(y_true, P):
    chosen = P[np.arange(len(P)), y_true]
    return -np.log(chosen).sum()


@mistake(
    "cross_entropy", "The minus sign is missing. The log of a probability is negative, and the loss should be positive."
)
def no_minus(y_true, P):
    chosen = P[np.arange(len(P)), y_true]
    return np.log(chosen).mean()


@mistake("cross_entropy", "The logarithm is in base 2. Use the natural one, `np.log`.")
def base_two(y_true, P):
    chosen = P[np.arange(len(P)), y_true]
    return -np.log2(chosen).mean()


@mistake("cross_entropy", "The logarithm is in base 10. Use the natural one, `np.log`.")
def base_ten(y_true, P):
    chosen = P[np.arange(len(P)), y_true]
    return -np.log10(chosen).mean()


@mistake("cross_entropy", "The total is divided by n times K, as in a mean over the whole table. Divide by n alone.")
def mean_of_table(y_true, P):
    chosen = P[np.arange(len(P)), y_true]
    return -np.log(chosen).sum() / P.size


@mistake("cross_entropy", "The total is divided by n times K, as in a mean over the whole table. Divide by n alone.")
def mean_of_one_hot_table(y_true, P):
    truth = np.eye(P.shape[1])[y_true]
    return -np.mean(truth * np.log(P))


@mistake("cross_entropy", "The total is divided by the number of classes. Divide by the number of rows.")
def divides_by_k(y_true, P):
    chosen = P[np.arange(len(P)), y_true]
    return -np.log(chosen).sum() / P.shape[1]


@mistake("cross_entropy", "The probabilities are averaged before the log is taken. Take each log first.")
def log_of_mean(y_true, P):
    chosen = P[np.arange(len(P)), y_true]
    return -np.log(chosen.mean())


@mistake("cross_entropy", "There is one loss for each row. Return their mean.")
def each_row(y_true, P):
    chosen = P[np.arange(len(P)), y_true]
    return -np.log(chosen)


@mistake("cross_entropy", "Each log is multiplied by its probability, as in entropy. Average the logs alone.")
def times_probability(y_true, P):
    chosen = P[np.arange(len(P)), y_true]
    return -np.mean(chosen * np.log(chosen))


@mistake("cross_entropy", "Each log is multiplied by its label. A label only says which column to read.")
def times_label(y_true, P):
    chosen = P[np.arange(len(P)), y_true]
    return -np.mean(y_true * np.log(chosen))


@mistake(
    "cross_entropy",
    "`P[:, y_true]` takes whole columns, n by n numbers. Take one from each row: `P[np.arange(n), y_true]`.",
)
def whole_columns(y_true, P):
    return -np.log(P[:, y_true]).mean()


@mistake("cross_entropy", "This uses each row's highest probability. Use the probability of its true class.")
def predicted_class(y_true, P):
    return -np.log(P.max(axis=1)).mean()


@mistake(
    "cross_entropy", "The column before the true class is read. Labels start at 0, so they are column numbers already."
)
def labels_from_one(y_true, P):
    return -np.log(P[np.arange(len(P)), y_true - 1]).mean()


@mistake("cross_entropy", "Softmax is applied to `P`, which holds probabilities already.")
def softmax_again(y_true, P):
    return -np.log(softmax(P)[np.arange(len(P)), y_true]).mean()


@mistake(
    "cross_entropy",
    "The log is taken of every entry, and 0 times the log of 0 is NaN. Pick out the true classes' probabilities first.",
)
def zero_times_log_zero(y_true, P):
    truth = np.eye(P.shape[1])[y_true]
    return -np.sum(truth * np.log(P)) / len(P)


@mistake(
    "cross_entropy",
    "The number of classes is taken from `y_true`, where some may be absent. Take it from the columns of `P`.",
)
def classes_from_labels(y_true, P):
    truth = np.eye(y_true.max() + 1)[y_true]
    return -np.sum(truth * np.log(P + 1e-12)) / len(P)


@mistake(
    "cross_entropy",
    "The other classes add terms in `log(1 - p)`, as in the two-class formula. Only the true class's probability "
    "counts.",
)
def binary_formula(y_true, P):
    truth = np.eye(P.shape[1])[y_true]
    return -np.log(np.where(truth, P, 1 - P)).sum() / len(P)


@mistake("cross_entropy", "Only the last row's loss is counted. Add each row's loss to the total inside the loop.")
def last_row_only(y_true, P):
    return -np.log(P[-1, y_true[-1]]) / len(P)


@mistake(
    "cross_entropy", "The true classes' probabilities are averaged with no logarithm. Take `np.log` of each first."
)
def no_log(y_true, P):
    return -P[np.arange(len(P)), y_true].mean()


@mistake("cross_entropy", "`P[y_true]` takes whole rows. Take one entry from each row: `P[np.arange(n), y_true]`.")
def whole_rows(y_true, P):
    return -np.log(P[y_true]).mean()


@alternative("cross_entropy")
def one_hot_with_epsilon(y_true, P):
    truth = np.eye(P.shape[1])[y_true]
    return -np.sum(truth * np.log(P + 1e-9), axis=1).mean()


@alternative("cross_entropy")
def row_by_row(y_true, P):
    import math

    return sum(-math.log(max(row[label], 1e-7)) for row, label in zip(P, y_true, strict=True)) / len(P)
