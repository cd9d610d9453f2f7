import numpy as np

from lingrade.suite import alternative, base_solution, mistake
from reference.margins import softmax


@base_solution("softmax_gradient")
def base(X, y, W, b):
    errors = softmax(X @ W + b) - np.eye(len(b))[y]
    return X.T @ errors / len(X), errors.mean(axis=0)


base.mistake(
    "Neither result is divided by n. The loss is a mean, so its slopes are too.",
    {"X.T @ errors / len(X), errors.mean(axis=0)": "X.T @ errors, errors.sum(axis=0)"},
)
base.mistake("`dW` is not divided by n.", {"X.T @ errors / len(X)": "X.T @ errors"})
base.mistake("`db` is not divided by n.", {"errors.mean(axis=0)": "errors.sum(axis=0)"})
base.mistake(
    "`db` is divided by n twice. A mean has the division in it already.",
    {"errors.mean(axis=0)": "errors.mean(axis=0) / len(X)"},
)
base.mistake(
    "The sums are divided by the number of classes. Divide by the number of rows.",
    {"X.T @ errors / len(X), errors.mean(axis=0)": "X.T @ errors / len(b), errors.sum(axis=0) / len(b)"},
    credit="one slip",
)
base.mistake(
    "The sums are divided by the number of features. Divide by the number of rows.",
    {"X.T @ errors / len(X), errors.mean(axis=0)": "X.T @ errors / len(W), errors.sum(axis=0) / len(W)"},
    credit="one slip",
)
base.mistake(
    "There is a factor of 2, as for the squared error. The cross-entropy has none.",
    {"X.T": "2 * X.T", "errors.mean(axis=0)": "2 * errors.mean(axis=0)"},
)
base.mistake(
    "Both results have the wrong sign. Raising the true class's score lowers the loss.",
    {"softmax(X @ W + b) - np.eye(len(b))[y]": "np.eye(len(b))[y] - softmax(X @ W + b)"},
)
base.mistake(
    "`dW` has shape `(K, d)`. It should have the shape of `W`, which is `(d, K)`.", {"X.T @ errors": "errors.T @ X"}
)
base.mistake(
    "`db` is a single number. It needs one for each class, so combine only the rows, with `axis=0`.",
    {"errors.mean(axis=0)": "errors.mean()"},
)
base.mistake(
    "`db` has one number for each row. It needs one for each class, so combine the rows, with `axis=0`.",
    {"axis=0": "axis=1"},
)
base.mistake(
    "`db` has shape `(1, K)`. It should have the shape of `b`, so leave out `keepdims`.",
    {"errors.mean(axis=0)": "errors.mean(axis=0, keepdims=True)"},
)
base.mistake("`b` is left out of the scores.", {"X @ W + b": "X @ W"})
base.mistake(
    "The slopes use the raw scores, as for a squared error. This loss sees the scores only through `softmax`.",
    {"softmax(X @ W + b)": "X @ W + b"},
    credit="none",
)
base.mistake(
    "The probabilities come from the sigmoid of each score. Use `softmax`.",
    {"softmax(X @ W + b)": "1 / (1 + np.exp(-X @ W - b))"},
)
base.mistake(
    "The labels are used as amounts. A label only says which column is the row's true class.",
    {"np.eye(len(b))[y]": "y[:, None]"},
    credit="none",
)
base.mistake(
    "The labels are not used. The true class's score appears in a row's loss once more than the others do.",
    {"softmax(X @ W + b) - np.eye(len(b))[y]": "softmax(X @ W + b)"},
)
base.mistake(
    "`[:, y]` changes whole columns. Change one entry in each row: `[np.arange(n), y]`.",
    {"errors = softmax(X @ W + b) - np.eye(len(b))[y]": "errors = softmax(X @ W + b)\nerrors[:, y] -= 1"},
    credit="one slip",
)


@mistake(
    "softmax_gradient",
    "Only the true class's score is given a slope. The others move the loss too, through softmax's denominator.",
)
def only_true_class(X, y, W, b):
    truth = np.eye(len(b))[y]
    errors = (softmax(X @ W + b) - 1) * truth
    return X.T @ errors / len(X), errors.mean(axis=0)


base.mistake(
    "The number of classes is taken from `y`, where some may be absent. Take it from `W` or `b`.",
    {"len(b)": "y.max() + 1"},
)
base.mistake(
    "The number of classes is taken from `y`, where some may be absent. Take it from `W` or `b`.",
    {"len(b)": "len(np.unique(y))"},
)
base.mistake(
    "`dW` includes `W`, the slope of a penalty. This loss has none.",
    {"X.T @ errors / len(X)": "W + X.T @ errors / len(X)"},
)
base.mistake(
    "This is `W` and `b` after a step. Return the slopes themselves.",
    {"X.T @ errors / len(X), errors.mean(axis=0)": "W - X.T @ errors / len(X), b - errors.mean(axis=0)"},
    credit="none",
)
base.mistake("`dW` is divided by the number of classes. Divide by the number of rows.", {"len(X)": "len(b)"})
base.mistake(
    "The probabilities add up to 1 down each column. Each row should: apply `softmax` to `X @ W + b`, of shape `(n,"
    " K)`.",
    {"softmax(X @ W + b)": "softmax((X @ W + b).T).T"},
)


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
