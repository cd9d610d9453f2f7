"""Classifiers to mend. A paper shows the body of one mistake, so each is the solution with one change."""

import numpy as np
import pytest

from autograder.edges import TINY
from lingrade.suite import alternative, mistake, valid_input


def labelled(data, n, d):
    """Small rows, so that scores stay moderate, with labels at random."""
    return data.numbers((n, d), 0.1, 1.2), data.rng.permutation(n) % 2


@pytest.mark.exercise("running_log_loss")
@pytest.mark.parametrize("d", [1, 3], ids=["one feature", "several features"])
def test_running_loss(check, data, d):
    """Gives the mean of what each row pays before it is learnt from."""
    for n in (6, 11):
        check.matches_reference(*labelled(data, n, d), data.rng.uniform(0.3, 0.7))
    # The first row leaves the model sure of itself, and right about the second.
    X, _ = labelled(data, 4, d)
    X[:2], X[2:] = 4 / np.sqrt(d), X[2:] / 10
    check.matches_reference(X, np.array([1, 1, 0, 1]), data.rng.uniform(0.9, 1))


@valid_input("running_log_loss")
def keeps_scores_moderate(X, y, lr):
    return 0 < lr <= 1 and np.abs(X).max() <= 2


@mistake("running_log_loss", "The minus sign in the sigmoid misses `b`. It needs `-(X[i] @ w + b)`.")
def negates_only_the_product(X, y, lr):
    w = np.zeros(X.shape[1])
    b = 0.0
    total = 0.0
    for i in range(len(X)):
        p = 1 / (1 + np.exp(-X[i] @ w + b))
        total -= y[i] * np.log(p) + (1 - y[i]) * np.log(1 - p)
        w = w - lr * (p - y[i]) * X[i]
        b = b - lr * (p - y[i])
    return total / X.shape[0]


@mistake("running_log_loss", "A row of class 0 pays by `1 - log(p)`. It should be `log(1 - p)`.")
def misplaces_one_minus(X, y, lr):
    w = np.zeros(X.shape[1])
    b = 0.0
    total = 0.0
    for i in range(len(X)):
        p = 1 / (1 + np.exp(-(X[i] @ w + b)))
        total -= y[i] * np.log(p) + (1 - y[i]) * (1 - np.log(p))
        w = w - lr * (p - y[i]) * X[i]
        b = b - lr * (p - y[i])
    return total / X.shape[0]


@mistake("running_log_loss", "The loop starts at row 1. Rows are counted from 0.")
def skips_the_first_row(X, y, lr):
    w = np.zeros(X.shape[1])
    b = 0.0
    total = 0.0
    for i in range(1, len(X)):
        p = 1 / (1 + np.exp(-(X[i] @ w + b)))
        total -= y[i] * np.log(p) + (1 - y[i]) * np.log(1 - p)
        w = w - lr * (p - y[i]) * X[i]
        b = b - lr * (p - y[i])
    return total / X.shape[0]


@mistake("running_log_loss", "`w` moves up its gradient instead of down. Subtract the step.")
def moves_w_uphill(X, y, lr):
    w = np.zeros(X.shape[1])
    b = 0.0
    total = 0.0
    for i in range(len(X)):
        p = 1 / (1 + np.exp(-(X[i] @ w + b)))
        total -= y[i] * np.log(p) + (1 - y[i]) * np.log(1 - p)
        w = w + lr * (p - y[i]) * X[i]
        b = b - lr * (p - y[i])
    return total / X.shape[0]


@mistake("running_log_loss", "The total is divided by the number of features. The mean is over the rows.")
def divides_by_the_features(X, y, lr):
    w = np.zeros(X.shape[1])
    b = 0.0
    total = 0.0
    for i in range(len(X)):
        p = 1 / (1 + np.exp(-(X[i] @ w + b)))
        total -= y[i] * np.log(p) + (1 - y[i]) * np.log(1 - p)
        w = w - lr * (p - y[i]) * X[i]
        b = b - lr * (p - y[i])
    return total / X.shape[1]


@alternative("running_log_loss")
def with_signed_labels(X, y, lr):
    theta, payments = np.zeros(X.shape[1] + 1), []
    for row in np.column_stack([X, np.ones(len(X))]) * (2 * y - 1)[:, np.newaxis]:
        payments.append(np.logaddexp(0, -row @ theta))
        theta += lr * row / (1 + np.exp(row @ theta))
    return np.mean(payments)


@pytest.mark.exercise("updates_per_row")
@pytest.mark.parametrize("d", [1, 3], ids=["one feature", "several features"])
def test_update_counts(check, data, d):
    """Counts the updates that each row causes."""
    for n, n_epochs in ((12, 4), (7, 1), (15, 3)):
        X, y = labelled(data, n, d)
        check.matches_reference(X, 2 * y - 1, n_epochs)
    # The first two updates cancel in b, which leaves the third row a score that is tiny, but on its own side.
    X = np.outer([1, -1, 1, -1, 2], data.rng.choice([-4, 4], d) * TINY)
    check.matches_reference(X, np.array([1, -1, 1, -1, -1]), 2)


@valid_input("updates_per_row")
def scores_exactly(X, y, n_epochs):
    """Rounding could put a score of 0 on either side, unless the rows are in quarters or not rounded at all."""
    return n_epochs >= 1 and (not np.any(X * 4 % 1) or np.all(X.round(6) != X))


@mistake("updates_per_row", "The label multiplies only `X[i] @ w`. It should multiply the whole score, with `b`.")
def signs_only_the_product(X, y, n_epochs):
    w = np.zeros(X.shape[1])
    b = 0.0
    counts = np.zeros(len(X), dtype=int)
    for _ in range(n_epochs):
        for i in range(len(X)):
            if y[i] * (X[i] @ w) + b <= 0:
                w = w + y[i] * X[i]
                b = b + y[i]
                counts[i] += 1
    return counts


@mistake("updates_per_row", "`b` rises by 1 whatever the label. It should move by `y[i]`.")
def always_raises_b(X, y, n_epochs):
    w = np.zeros(X.shape[1])
    b = 0.0
    counts = np.zeros(len(X), dtype=int)
    for _ in range(n_epochs):
        for i in range(len(X)):
            if y[i] * (X[i] @ w + b) <= 0:
                w = w + y[i] * X[i]
                b = b + 1
                counts[i] += 1
    return counts


@mistake("updates_per_row", "`w` moves towards the row whatever its label. It should move by `y[i] * X[i]`.")
def moves_w_without_the_label(X, y, n_epochs):
    w = np.zeros(X.shape[1])
    b = 0.0
    counts = np.zeros(len(X), dtype=int)
    for _ in range(n_epochs):
        for i in range(len(X)):
            if y[i] * (X[i] @ w + b) <= 0:
                w = w + X[i]
                b = b + y[i]
                counts[i] += 1
    return counts


@mistake("updates_per_row", "`range(1, n_epochs)` makes one pass too few.")
def makes_one_pass_too_few(X, y, n_epochs):
    w = np.zeros(X.shape[1])
    b = 0.0
    counts = np.zeros(len(X), dtype=int)
    for _ in range(1, n_epochs):
        for i in range(len(X)):
            if y[i] * (X[i] @ w + b) <= 0:
                w = w + y[i] * X[i]
                b = b + y[i]
                counts[i] += 1
    return counts


@mistake(
    "updates_per_row",
    "A row on its own side still causes an update if its margin is at most 1. The perceptron's limit is 0.",
)
def updates_within_the_margin(X, y, n_epochs):
    w = np.zeros(X.shape[1])
    b = 0.0
    counts = np.zeros(len(X), dtype=int)
    for _ in range(n_epochs):
        for i in range(len(X)):
            if y[i] * (X[i] @ w + b) <= 1:
                w = w + y[i] * X[i]
                b = b + y[i]
                counts[i] += 1
    return counts


@alternative("updates_per_row")
def with_signed_rows(X, y, n_epochs):
    rows = np.column_stack([X, np.ones(len(X))]) * y[:, np.newaxis]
    counts = np.zeros(len(X))
    for i in list(range(len(X))) * n_epochs:
        counts[i] += rows[i] @ (counts @ rows) <= 0
    return counts
