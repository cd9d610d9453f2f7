import numpy as np
import pytest

from autograder.edges import BESIDE_ZERO
from lingrade.suite import alternative, mistake, valid_input

pytestmark = pytest.mark.exercise("elastic_step")


def problem(data, shape):
    X, y = data.regression(shape)
    return X, y, *data.model(X), data.rng.uniform(0.02, 0.2), data.rng.uniform(2.5, 4), data.rng.uniform(1.2, 2)


@pytest.mark.weight(2)
def test_weights(check, data):
    """Moves `w` against the gradient of the error and of both penalties."""
    for shape in ("several features", "one feature"):
        check.part("w").matches_reference(*problem(data, shape))


@pytest.mark.weight(2)
def test_model(check, data):
    """Moves both `w` and `b`, with no penalty on `b`."""
    for shape in ("several features", "more features than rows"):
        check.matches_reference(*problem(data, shape))


def test_zero_weight(check, data, rng):
    """Takes the sign of a weight of 0 to be 0, but not that of a tiny one."""
    for shape in ("several features", "as many rows as features"):
        X, y, w, *rest = problem(data, shape)
        w[rng.integers(len(w))] = 0
        check.part("w").matches_reference(X, y, w, *rest)
    X, y, w, *rest = problem(data, "several features")
    w[:2] = BESIDE_ZERO, -BESIDE_ZERO
    check.part("w").matches_reference(X, y, w, *rest)


@valid_input("elastic_step")
def has_a_rate_and_penalties(X, y, w, b, lr, lam1, lam2):
    return lr > 0 and min(lam1, lam2) >= 0


@mistake(
    "elastic_step",
    "This is the homework's `gradient_step`: the penalties have no effect. Add their gradients to that of `w`.",
)
def as_in_the_homework(X, y, w, b, lr, lam1, lam2):
    r = X @ w + b - y
    dw = 2 * X.T @ r / len(y)
    db = 2 * r.mean()
    return w - lr * dw, b - lr * db


@mistake("elastic_step", "The ridge term lacks its factor of 2: the slope of `lam2 * w²` is `2 * lam2 * w`.")
def ridge_term_halved(X, y, w, b, lr, lam1, lam2):
    r = X @ w + b - y
    dw = 2 * X.T @ r / len(y) + lam1 * np.sign(w) + lam2 * w
    db = 2 * r.mean()
    return w - lr * dw, b - lr * db


@mistake("elastic_step", "The penalties are divided by n. Only the error is a mean.")
def penalties_over_n(X, y, w, b, lr, lam1, lam2):
    r = X @ w + b - y
    dw = (2 * X.T @ r + lam1 * np.sign(w) + 2 * lam2 * w) / len(y)
    db = 2 * r.mean()
    return w - lr * dw, b - lr * db


@mistake(
    "elastic_step",
    "The penalties push the weights away from zero. Add them to the gradient, and subtract the whole of it.",
)
def penalties_subtracted(X, y, w, b, lr, lam1, lam2):
    r = X @ w + b - y
    dw = 2 * X.T @ r / len(y) - lam1 * np.sign(w) - 2 * lam2 * w
    db = 2 * r.mean()
    return w - lr * dw, b - lr * db


@mistake("elastic_step", "`b` is penalised too. Its gradient is that of the mean squared error alone.")
def penalises_intercept(X, y, w, b, lr, lam1, lam2):
    r = X @ w + b - y
    dw = 2 * X.T @ r / len(y) + lam1 * np.sign(w) + 2 * lam2 * w
    db = 2 * r.mean() + lam1 * np.sign(b) + 2 * lam2 * b
    return w - lr * dw, b - lr * db


@mistake("elastic_step", "A weight of 0 is given the sign +1. Its sign is 0, as `np.sign` has it.")
def zero_counts_as_positive(X, y, w, b, lr, lam1, lam2):
    r = X @ w + b - y
    dw = 2 * X.T @ r / len(y) + lam1 * np.where(w >= 0, 1, -1) + 2 * lam2 * w
    db = 2 * r.mean()
    return w - lr * dw, b - lr * db


@mistake("elastic_step", "The gradient of `b` is worked out from the new `w`. Use the same residuals for both.")
def intercept_sees_new_weights(X, y, w, b, lr, lam1, lam2):
    r = X @ w + b - y
    dw = 2 * X.T @ r / len(y) + lam1 * np.sign(w) + 2 * lam2 * w
    db = 2 * np.mean(X @ (w - lr * dw) + b - y)
    return w - lr * dw, b - lr * db


@alternative("elastic_step")
def by_decay(X, y, w, b, lr, lam1, lam2):
    r = y - X @ w - b
    pull = [2 * np.mean(column * r) - lam1 * (int(wj > 0) - int(wj < 0)) for column, wj in zip(X.T, w, strict=True)]
    return (1 - 2 * lr * lam2) * w + lr * np.array(pull), b + 2 * lr * sum(r) / len(r)
