import numpy as np
import pytest

from autograder.midterm.tables import apart, labelled_table
from lingrade.suite import alternative, mistake, valid_input

pytestmark = pytest.mark.exercise("exponential_fit")


def problem(data, n, d, n_steps):
    return *labelled_table(data, n, d, (-1, 1)), data.rng.uniform(0.1, 0.3), n_steps


def test_first_step(check, data):
    """Finds `w` after one step."""
    for n, d in ((7, 2), (10, 3)):
        check.part("w").matches_reference(*problem(data, n, d, 1))


@pytest.mark.weight(2)
def test_weights(check, data):
    """Finds `w` after several steps."""
    for n, d, n_steps in ((8, 3, 3), (5, 1, 4)):
        check.part("w").matches_reference(*problem(data, n, d, n_steps))


@pytest.mark.weight(2)
def test_model(check, data):
    """Finds both `w` and `b`, also where the scores grow large."""
    for n, d, n_steps in ((11, 2, 5), (4, 4, 2)):
        check.matches_reference(*problem(data, n, d, n_steps))
    X, y, lr, n_steps = problem(data, 9, 2, 2)
    check.matches_reference(*apart(X, y), lr / 4, n_steps)


@valid_input("exponential_fit")
def is_as_stated(X, y, lr, n_steps):
    return set(y) == {-1, 1} and min(lr, n_steps) > 0


@mistake(
    "exponential_fit", "This is the homework's `logistic_fit`. Here the slope is `-y * exp(-y * score)`, not `p - y`."
)
def as_in_the_homework(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        g = 1 / (1 + np.exp(-(X @ w + b))) - y
        w = w - lr * X.T @ g / len(y)
        b = b - lr * g.mean()
    return w, b


@mistake("exponential_fit", "The exponential is not multiplied by the label. The slope is `-y * exp(-y * score)`.")
def loss_for_slope(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        g = -np.exp(-y * (X @ w + b))
        w = w - lr * X.T @ g / len(y)
        b = b - lr * g.mean()
    return w, b


@mistake("exponential_fit", "The exponent leaves out the label. It is `-y * score`.")
def exponent_without_label(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        g = -y * np.exp(-(X @ w + b))
        w = w - lr * X.T @ g / len(y)
        b = b - lr * g.mean()
    return w, b


@mistake("exponential_fit", "The exponent has the wrong sign, so rows that are right pay most. It is `-y * score`.")
def exponent_without_minus(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        g = -y * np.exp(y * (X @ w + b))
        w = w - lr * X.T @ g / len(y)
        b = b - lr * g.mean()
    return w, b


@mistake("exponential_fit", "The steps go uphill. `g` starts with a minus sign, and is then subtracted.")
def climbs(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        g = y * np.exp(-y * (X @ w + b))
        w = w - lr * X.T @ g / len(y)
        b = b - lr * g.mean()
    return w, b


@mistake("exponential_fit", "`b` is not multiplied by the label. The exponent is `-y * (X @ w + b)`.")
def intercept_outside_brackets(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        g = -y * np.exp(-y * (X @ w) + b)
        w = w - lr * X.T @ g / len(y)
        b = b - lr * g.mean()
    return w, b


@mistake("exponential_fit", "`b` moves by slopes from the new `w`. Use the same `g` for both updates.")
def intercept_sees_new_weights(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        g = -y * np.exp(-y * (X @ w + b))
        w = w - lr * X.T @ g / len(y)
        b = b - lr * np.mean(-y * np.exp(-y * (X @ w + b)))
    return w, b


@alternative("exponential_fit")
def with_signed_rows(X, y, lr, n_steps):
    rows = np.column_stack([X, np.ones(len(X))]) * y[:, None]
    theta = np.zeros(rows.shape[1])
    for _ in range(n_steps):
        theta += lr * np.mean([row / np.exp(row @ theta) for row in rows], axis=0)
    return theta[:-1], theta[-1]
