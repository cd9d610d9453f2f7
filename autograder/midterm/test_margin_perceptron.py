import numpy as np
import pytest

from autograder.edges import HAIR
from lingrade.suite import alternative, equivalent, mistake, valid_input
from reference.midterm import margin_perceptron

pytestmark = pytest.mark.exercise("margin_perceptron")


def problem(rng, n, d, with_tie=False):
    """In halves and quarters, so that every score is exact. The margin always matters, and so does the last pass."""
    while True:
        X, y = rng.integers(-4, 7, (n, d)) / 2, rng.permutation(np.resize([1, -1, -1], n))
        lr, n_epochs = rng.choice([0.25, 0.5, 0.75]), int(rng.integers(2, 5))
        margin = rng.integers(3, 7) / 2 + (0 if with_tie else 1 / 32)  # every score is a multiple of 1/16
        w, b = margin_perceptron(X, y, lr, margin, n_epochs)
        others = [(0, n_epochs), (1, n_epochs), (margin, n_epochs - 1), (margin, n_epochs + 1)]
        others += [(margin - 1 / 32, n_epochs)] * with_tie
        if b and w.all() and all((margin_perceptron(X, y, lr, *other).w != w).any() for other in others):
            return X, y, lr, margin, n_epochs


@pytest.mark.weight(2)
def test_weights(check, rng):
    """Finds `w`, learning also from rows that are right by less than the margin."""
    for n, d in ((7, 2), (10, 4)):
        check.part("w").matches_reference(*problem(rng, n, d))


@pytest.mark.weight(2)
def test_model(check, rng):
    """Finds both `w` and `b`."""
    for n, d in ((8, 3), (5, 1), (4, 4)):
        check.matches_reference(*problem(rng, n, d))


def test_exactly_on_the_margin(check, rng):
    """Updates where `y * score` equals the margin, but not just above it."""
    for n, d in ((6, 2), (8, 3)):
        check.part("w").matches_reference(*problem(rng, n, d, with_tie=True))
    X, y, lr, margin, n_epochs = problem(rng, 6, 2, with_tie=True)
    check.part("w").matches_reference(X, y, lr, margin - HAIR, n_epochs)


@valid_input("margin_perceptron")
def scores_are_exact(X, y, lr, margin, n_epochs):
    return set(y) == {-1, 1} and min(lr, margin, n_epochs) > 0 and not np.any(np.append(X, lr) * 8 % 1)


@mistake(
    "margin_perceptron",
    "This is the homework's `perceptron_fit`: `margin` has no effect. Compare `y * score` with it, not with 0.",
)
def as_in_the_homework(X, y, lr, margin, n_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_epochs):
        for i in range(len(y)):
            if y[i] * (X[i] @ w + b) <= 0:
                w = w + lr * y[i] * X[i]
                b = b + lr * y[i]
    return w, b


@mistake("margin_perceptron", "A row exactly on the margin causes no update. Use `<=`.")
def strictly_below(X, y, lr, margin, n_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_epochs):
        for i in range(len(y)):
            if y[i] * (X[i] @ w + b) < margin:
                w = w + lr * y[i] * X[i]
                b = b + lr * y[i]
    return w, b


@mistake("margin_perceptron", "`y * score` is compared with 1. Compare it with `margin`.")
def margin_of_one(X, y, lr, margin, n_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_epochs):
        for i in range(len(y)):
            if y[i] * (X[i] @ w + b) <= 1:
                w = w + lr * y[i] * X[i]
                b = b + lr * y[i]
    return w, b


@mistake(
    "margin_perceptron",
    "The size of the score is compared with the margin, so rows far on the wrong side cause no update. Use `y * "
    "score`.",
)
def ignores_label_in_test(X, y, lr, margin, n_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_epochs):
        for i in range(len(y)):
            if abs(X[i] @ w + b) <= margin:
                w = w + lr * y[i] * X[i]
                b = b + lr * y[i]
    return w, b


@mistake("margin_perceptron", "The score leaves out `b`.")
def score_without_intercept(X, y, lr, margin, n_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_epochs):
        for i in range(len(y)):
            if y[i] * (X[i] @ w) <= margin:
                w = w + lr * y[i] * X[i]
                b = b + lr * y[i]
    return w, b


@mistake("margin_perceptron", "`b` moves by `y`. It should move by `lr * y`.")
def intercept_without_rate(X, y, lr, margin, n_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_epochs):
        for i in range(len(y)):
            if y[i] * (X[i] @ w + b) <= margin:
                w = w + lr * y[i] * X[i]
                b = b + y[i]
    return w, b


@mistake("margin_perceptron", "Only one pass is made. Check that `return` is outside the loop over the passes.")
def one_pass(X, y, lr, margin, n_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for i in range(len(y)):
        if y[i] * (X[i] @ w + b) <= margin:
            w = w + lr * y[i] * X[i]
            b = b + lr * y[i]
    return w, b


@alternative("margin_perceptron")
def with_signed_rows(X, y, lr, margin, n_epochs):
    rows = np.column_stack([X, np.ones(len(X))]) * y[:, None]
    theta = np.zeros(rows.shape[1])
    for row in np.tile(rows, (n_epochs, 1)):
        theta += lr * row * (row @ theta <= margin)
    return theta[:-1], theta[-1]


equivalent(
    "margin_perceptron",
    "Dividing by -1 or +1 is the same as multiplying.",
    "lr * y[i] -> lr / y[i]",
    "lr * float(y[i]) -> lr / float(y[i])",
)
