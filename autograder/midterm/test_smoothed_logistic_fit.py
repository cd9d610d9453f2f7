import numpy as np
import pytest

from autograder.midterm.tables import apart, labelled_table
from lingrade.suite import alternative, mistake, valid_input

pytestmark = pytest.mark.exercise("smoothed_logistic_fit")


def problem(data, n, d, n_steps):
    return *labelled_table(data, n, d, (0, 1)), data.rng.uniform(0.1, 0.3), data.rng.uniform(0.05, 0.2), n_steps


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
    X, y, lr, eps, n_steps = problem(data, 9, 2, 2)
    check.matches_reference(*apart(X, y), lr, eps, n_steps)


@valid_input("smoothed_logistic_fit")
def is_as_stated(X, y, lr, eps, n_steps):
    return set(y) == {0, 1} and min(lr, n_steps) > 0 and 0 < eps < 0.5


@mistake(
    "smoothed_logistic_fit",
    "This is the homework's `logistic_fit`: `eps` has no effect. Subtract the targets from `p`, not the labels.",
)
def as_in_the_homework(X, y, lr, eps, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        errors = 1 / (1 + np.exp(-(X @ w + b))) - y
        w = w - lr * X.T @ errors / len(y)
        b = b - lr * errors.mean()
    return w, b


@mistake("smoothed_logistic_fit", "The label 0 keeps the target 0. Its target is `eps`.")
def smooths_only_the_ones(X, y, lr, eps, n_steps):
    t = y * (1 - eps)
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        errors = 1 / (1 + np.exp(-(X @ w + b))) - t
        w = w - lr * X.T @ errors / len(y)
        b = b - lr * errors.mean()
    return w, b


@mistake("smoothed_logistic_fit", "The targets are the wrong way round. The label 1 has the target `1 - eps`.")
def targets_swapped(X, y, lr, eps, n_steps):
    t = np.where(y == 1, eps, 1 - eps)
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        errors = 1 / (1 + np.exp(-(X @ w + b))) - t
        w = w - lr * X.T @ errors / len(y)
        b = b - lr * errors.mean()
    return w, b


@mistake(
    "smoothed_logistic_fit",
    "Every target is 0, as happens when they are stored in a copy of `y`, which holds integers. Use `np.where`.",
)
def whole_targets(X, y, lr, eps, n_steps):
    t = y.copy()
    t[:] = np.where(y == 1, 1 - eps, eps)
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        errors = 1 / (1 + np.exp(-(X @ w + b))) - t
        w = w - lr * X.T @ errors / len(y)
        b = b - lr * errors.mean()
    return w, b


@mistake("smoothed_logistic_fit", "The gradient is summed over the rows. Divide it by n.")
def sums(X, y, lr, eps, n_steps):
    t = np.where(y == 1, 1 - eps, eps)
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        errors = 1 / (1 + np.exp(-(X @ w + b))) - t
        w = w - lr * X.T @ errors
        b = b - lr * errors.sum()
    return w, b


@mistake("smoothed_logistic_fit", "The score leaves out `b`.")
def score_without_intercept(X, y, lr, eps, n_steps):
    t = np.where(y == 1, 1 - eps, eps)
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        errors = 1 / (1 + np.exp(-(X @ w))) - t
        w = w - lr * X.T @ errors / len(y)
        b = b - lr * errors.mean()
    return w, b


@mistake("smoothed_logistic_fit", "`b` moves by probabilities from the new `w`. Use the same `p` for both updates.")
def intercept_sees_new_weights(X, y, lr, eps, n_steps):
    t = np.where(y == 1, 1 - eps, eps)
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        errors = 1 / (1 + np.exp(-(X @ w + b))) - t
        w = w - lr * X.T @ errors / len(y)
        b = b - lr * np.mean(1 / (1 + np.exp(-(X @ w + b))) - t)
    return w, b


@alternative("smoothed_logistic_fit")
def with_tanh(X, y, lr, eps, n_steps):
    A = np.column_stack([X, np.ones(len(X))])
    theta = np.zeros(A.shape[1])
    for _ in range(n_steps):
        theta += lr * (eps + y * (1 - 2 * eps) - (1 + np.tanh(A @ theta / 2)) / 2) @ A / len(A)
    return theta[:-1], theta[-1]
