import numpy as np
import pytest

from autograder.hw4.problems import (
    every_class,
)
from lingrade.suite import alternative, mistake
from reference.margins import softmax

pytestmark = pytest.mark.exercise("softmax_gradient")


def model(data, n, d, K):
    """X, W and b, small enough that no class takes all the probability."""
    X = data.rng.normal(size=(n, d)) + data.numbers(d, 0.3, 1)
    return X, data.numbers((d, K), 0.2, 0.8), data.numbers(K, 0.3, 1)


@pytest.mark.parametrize(
    "part", [pytest.param("dW", marks=pytest.mark.weight(3)), pytest.param("db", marks=pytest.mark.weight(2))]
)
def test_slopes(check, data, rng, part):
    """Gives the slope of the mean cross-entropy."""
    for n, d, K in ((30, 4, 3), (12, 1, 4), (5, 5, 5), (9, 3, 2)):
        X, W, b = model(data, n, d, K)
        check.part(part).matches_reference(X, every_class(rng, n, K), W, b)


def test_absent_classes(check, data, rng):
    """Works when some classes do not occur in `y`, and when large scores leave no doubt."""
    for labels, d, K in (([0, 1, 1, 0, 1, 1], 3, 4), ([2], 2, 5)):
        X, W, b = model(data, len(labels), d, K)
        check.matches_reference(X, rng.permutation(labels), W, b)
    # Short of where `exp` overflows, which is the softmax's own exercise.
    X, W, b = model(data, 6, 2, 3)
    check.matches_reference(X * 300 / np.abs(X @ W).max(), every_class(rng, 6, 3), W, b + 200)


@mistake("softmax_gradient", "Neither result is divided by n. The loss is a mean, so its slopes are too.")
def sums(X, y, W, b):
    errors = softmax(X @ W + b) - np.eye(len(b))[y]
    return X.T @ errors, errors.sum(axis=0)


@mistake("softmax_gradient", "`dW` is not divided by n.")
def dw_sums(X, y, W, b):
    errors = softmax(X @ W + b) - np.eye(len(b))[y]
    return X.T @ errors, errors.mean(axis=0)


@mistake("softmax_gradient", "`db` is not divided by n.")
def db_sums(X, y, W, b):
    errors = softmax(X @ W + b) - np.eye(len(b))[y]
    return X.T @ errors / len(X), errors.sum(axis=0)


@mistake("softmax_gradient", "`db` is divided by n twice. A mean has the division in it already.")
def db_divided_twice(X, y, W, b):
    errors = softmax(X @ W + b) - np.eye(len(b))[y]
    return X.T @ errors / len(X), errors.mean(axis=0) / len(X)


@mistake("softmax_gradient", "The sums are divided by the number of classes. Divide by the number of rows.")
def divides_by_k(X, y, W, b):
    errors = softmax(X @ W + b) - np.eye(len(b))[y]
    return X.T @ errors / len(b), errors.sum(axis=0) / len(b)


@mistake("softmax_gradient", "The sums are divided by the number of features. Divide by the number of rows.")
def divides_by_d(X, y, W, b):
    errors = softmax(X @ W + b) - np.eye(len(b))[y]
    return X.T @ errors / len(W), errors.sum(axis=0) / len(W)


@mistake("softmax_gradient", "There is a factor of 2, as for the squared error. The cross-entropy has none.")
def factor_two(X, y, W, b):
    errors = softmax(X @ W + b) - np.eye(len(b))[y]
    return 2 * X.T @ errors / len(X), 2 * errors.mean(axis=0)


@mistake("softmax_gradient", "The errors are `Y - P`, which flips both signs. Use `P - Y`.")
def backwards(X, y, W, b):
    errors = np.eye(len(b))[y] - softmax(X @ W + b)
    return X.T @ errors / len(X), errors.mean(axis=0)


@mistake("softmax_gradient", "`dW` has shape `(K, d)`. It should have the shape of `W`: use `X.T @ E`.")
def transposed(X, y, W, b):
    errors = softmax(X @ W + b) - np.eye(len(b))[y]
    return errors.T @ X / len(X), errors.mean(axis=0)


@mistake("softmax_gradient", "`db` is a single number. It needs one for each class: average with `axis=0`.")
def db_one_number(X, y, W, b):
    errors = softmax(X @ W + b) - np.eye(len(b))[y]
    return X.T @ errors / len(X), errors.mean()


@mistake("softmax_gradient", "`db` has one number for each row. It needs one for each class: average with `axis=0`.")
def db_along_rows(X, y, W, b):
    errors = softmax(X @ W + b) - np.eye(len(b))[y]
    return X.T @ errors / len(X), errors.mean(axis=1)


@mistake("softmax_gradient", "`db` has shape `(1, K)`. It should have the shape of `b`, so leave out `keepdims`.")
def db_keeps_dims(X, y, W, b):
    errors = softmax(X @ W + b) - np.eye(len(b))[y]
    return X.T @ errors / len(X), errors.mean(axis=0, keepdims=True)


@mistake("softmax_gradient", "`b` is left out of the scores.")
def no_intercept(X, y, W, b):
    errors = softmax(X @ W) - np.eye(len(b))[y]
    return X.T @ errors / len(X), errors.mean(axis=0)


@mistake("softmax_gradient", "The errors use the raw scores. Turn them into probabilities with `softmax` first.")
def no_softmax(X, y, W, b):
    errors = X @ W + b - np.eye(len(b))[y]
    return X.T @ errors / len(X), errors.mean(axis=0)


@mistake("softmax_gradient", "The probabilities come from the sigmoid of each score. Use `softmax`.")
def sigmoid(X, y, W, b):
    errors = 1 / (1 + np.exp(-X @ W - b)) - np.eye(len(b))[y]
    return X.T @ errors / len(X), errors.mean(axis=0)


@mistake(
    "softmax_gradient",
    "The labels themselves are subtracted from the probabilities. Subtract 1 in the true class's column, and 0 "
    "elsewhere.",
)
def raw_labels(X, y, W, b):
    errors = softmax(X @ W + b) - y[:, None]
    return X.T @ errors / len(X), errors.mean(axis=0)


@mistake("softmax_gradient", "The labels are not used. Subtract 1 from the probability of each row's true class.")
def no_labels(X, y, W, b):
    errors = softmax(X @ W + b)
    return X.T @ errors / len(X), errors.mean(axis=0)


@mistake("softmax_gradient", "`[:, y]` changes whole columns. Change one entry in each row: `[np.arange(n), y]`.")
def whole_columns(X, y, W, b):
    errors = softmax(X @ W + b)
    errors[:, y] -= 1
    return X.T @ errors / len(X), errors.mean(axis=0)


@mistake(
    "softmax_gradient",
    "Only the true class's error is counted. The other classes have errors too: their probabilities, less 0.",
)
def only_true_class(X, y, W, b):
    truth = np.eye(len(b))[y]
    errors = (softmax(X @ W + b) - 1) * truth
    return X.T @ errors / len(X), errors.mean(axis=0)


@mistake(
    "softmax_gradient", "The number of classes is taken from `y`, where some may be absent. Take it from `W` or `b`."
)
def classes_from_labels(X, y, W, b):
    errors = softmax(X @ W + b) - np.eye(y.max() + 1)[y]
    return X.T @ errors / len(X), errors.mean(axis=0)


@mistake(
    "softmax_gradient", "The number of classes is taken from `y`, where some may be absent. Take it from `W` or `b`."
)
def classes_from_unique(X, y, W, b):
    errors = softmax(X @ W + b) - np.eye(len(np.unique(y)))[y]
    return X.T @ errors / len(X), errors.mean(axis=0)


@mistake("softmax_gradient", "`dW` includes `W`, as in the SVM. This loss has no penalty.")
def penalised(X, y, W, b):
    errors = softmax(X @ W + b) - np.eye(len(b))[y]
    return W + X.T @ errors / len(X), errors.mean(axis=0)


@mistake("softmax_gradient", "This is `W` and `b` after a step. Return the slopes themselves.")
def takes_a_step(X, y, W, b):
    errors = softmax(X @ W + b) - np.eye(len(b))[y]
    return W - X.T @ errors / len(X), b - errors.mean(axis=0)


@mistake("softmax_gradient", "`dW` is divided by the number of classes. Divide by the number of rows.")
def dw_divided_by_k(X, y, W, b):
    errors = softmax(X @ W + b) - np.eye(len(b))[y]
    return X.T @ errors / len(b), errors.mean(axis=0)


@mistake(
    "softmax_gradient",
    "The probabilities add up to 1 down each column. Each row should: apply `softmax` to `X @ W + b`, of shape `(n,"
    " K)`.",
)
def softmax_down_columns(X, y, W, b):
    errors = softmax((X @ W + b).T).T - np.eye(len(b))[y]
    return X.T @ errors / len(X), errors.mean(axis=0)


@alternative("softmax_gradient")
def row_by_row(X, y, W, b):
    dW, db = np.zeros_like(W), np.zeros_like(b)
    for row, label in zip(X, y, strict=True):
        error = np.exp(row @ W + b) / np.exp(row @ W + b).sum()
        error[label] -= 1
        dW += np.outer(row, error) / len(X)
        db += error / len(X)
    return [dW.tolist(), db.tolist()]


@alternative("softmax_gradient")
def with_ones_column(X, y, W, b):
    A = np.column_stack([X, np.ones(len(X))])
    slopes = A.T @ (softmax(A @ np.vstack([W, b])) - (y[:, None] == np.arange(len(b)))) / len(X)
    return slopes[:-1], slopes[-1]
