import numpy as np
import pytest

from autograder.midterm.tables import apart, labelled_table
from lingrade.suite import alternative, mistake, valid_input

pytestmark = pytest.mark.exercise("logistic_by_rows")


def problem(data, n, d, n_epochs):
    return *labelled_table(data, n, d, (0, 1)), data.rng.uniform(0.1, 0.3), n_epochs


def test_first_pass(check, data):
    """Finds `w` after one pass."""
    for n, d in ((7, 2), (10, 3)):
        check.part("w").matches_reference(*problem(data, n, d, 1))


@pytest.mark.weight(2)
def test_weights(check, data):
    """Finds `w` after several passes."""
    for n, d, n_epochs in ((8, 3, 3), (5, 1, 4)):
        check.part("w").matches_reference(*problem(data, n, d, n_epochs))


@pytest.mark.weight(2)
def test_model(check, data):
    """Finds both `w` and `b`, also where the scores grow large."""
    for n, d, n_epochs in ((11, 2, 5), (4, 4, 2)):
        check.matches_reference(*problem(data, n, d, n_epochs))
    X, y, lr, n_epochs = problem(data, 6, 2, 1)
    check.matches_reference(*apart(X, y), lr, n_epochs)


@valid_input("logistic_by_rows")
def is_as_stated(X, y, lr, n_epochs):
    return set(y) == {0, 1} and min(lr, n_epochs) > 0


@mistake(
    "logistic_by_rows",
    "This is the homework's `logistic_fit`, with one step for the whole table. Take a step for each row.",
)
def as_in_the_homework(X, y, lr, n_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_epochs):
        errors = 1 / (1 + np.exp(-(X @ w + b))) - y
        w, b = w - lr * X.T @ errors / len(y), b - lr * errors.mean()
    return w, b


@mistake("logistic_by_rows", "Each step is divided by n. It is a step on one row, so there is no mean to take.")
def divides_by_n(X, y, lr, n_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_epochs):
        for i in range(len(y)):
            error = 1 / (1 + np.exp(-(X[i] @ w + b))) - y[i]
            w = w - lr / len(y) * error * X[i]
            b = b - lr / len(y) * error
    return w, b


@mistake("logistic_by_rows", "The steps go uphill. Subtract `lr * (p - y)`, or add `lr * (y - p)`.")
def climbs(X, y, lr, n_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_epochs):
        for i in range(len(y)):
            error = 1 / (1 + np.exp(-(X[i] @ w + b))) - y[i]
            w = w + lr * error * X[i]
            b = b + lr * error
    return w, b


@mistake("logistic_by_rows", "The sigmoid's exponent has the wrong sign. It is `1 / (1 + exp(-score))`.")
def exponent_without_minus(X, y, lr, n_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_epochs):
        for i in range(len(y)):
            error = 1 / (1 + np.exp(X[i] @ w + b)) - y[i]
            w = w - lr * error * X[i]
            b = b - lr * error
    return w, b


@mistake("logistic_by_rows", "The score leaves out `b`.")
def score_without_intercept(X, y, lr, n_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_epochs):
        for i in range(len(y)):
            error = 1 / (1 + np.exp(-(X[i] @ w))) - y[i]
            w = w - lr * error * X[i]
            b = b - lr * error
    return w, b


@mistake("logistic_by_rows", "`b` moves by a probability from the new `w`. Use the same `p` for both updates.")
def intercept_sees_new_weights(X, y, lr, n_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_epochs):
        for i in range(len(y)):
            error = 1 / (1 + np.exp(-(X[i] @ w + b))) - y[i]
            w = w - lr * error * X[i]
            b = b - lr * (1 / (1 + np.exp(-(X[i] @ w + b))) - y[i])
    return w, b


@alternative("logistic_by_rows")
def with_signed_rows(X, y, lr, n_epochs):
    rows = np.column_stack([X, np.ones(len(X))]) * (2 * y - 1)[:, None]
    theta = np.zeros(rows.shape[1])
    for row in np.tile(rows, (n_epochs, 1)):
        theta += lr * row / (1 + np.exp(row @ theta))
    return theta[:-1], theta[-1]
