"""A paper shows the body of one mistake, so each is the solution with one change."""

import numpy as np

from lingrade.suite import alternative, base_solution


@base_solution("running_log_loss")
def running_log_loss_base(X, y, lr):
    w = np.zeros(X.shape[1])
    b = 0.0
    total = 0.0
    for i in range(len(X)):
        p = 1 / (1 + np.exp(-(X[i] @ w + b)))
        total -= y[i] * np.log(p) + (1 - y[i]) * np.log(1 - p)
        w = w - lr * (p - y[i]) * X[i]
        b = b - lr * (p - y[i])
    return total / X.shape[0]


running_log_loss_base.mistake(
    "The minus sign in the sigmoid misses `b`. It needs `-(X[i] @ w + b)`.", {"-(X[i] @ w + b)": "-X[i] @ w + b"}
)
running_log_loss_base.mistake(
    "A row of class 0 pays by `1 - log(p)`. It should be `log(1 - p)`.",
    {"(1 - y[i]) * np.log(1 - p)": "(1 - y[i]) * (1 - np.log(p))"},
)
running_log_loss_base.mistake(
    "The loop starts at row 1. Rows are counted from 0.", {"range(len(X))": "range(1, len(X))"}
)
running_log_loss_base.mistake(
    "`w` moves up its gradient instead of down. Subtract the step.",
    {"w - lr * (p - y[i]) * X[i]": "w + lr * (p - y[i]) * X[i]"},
)
running_log_loss_base.mistake(
    "The total is divided by the number of features. The mean is over the rows.", {"X.shape[0]": "X.shape[1]"}
)


@alternative("running_log_loss")
def with_signed_labels(X, y, lr):
    theta, payments = np.zeros(X.shape[1] + 1), []
    for row in np.column_stack([X, np.ones(len(X))]) * (2 * y - 1)[:, np.newaxis]:
        payments.append(np.logaddexp(0, -row @ theta))
        theta += lr * row / (1 + np.exp(row @ theta))
    return np.mean(payments)


@base_solution("updates_per_row")
def updates_per_row_base(X, y, n_epochs):
    w = np.zeros(X.shape[1])
    b = 0.0
    counts = np.zeros(len(X), dtype=int)
    for _ in range(n_epochs):
        for i in range(len(X)):
            if y[i] * (X[i] @ w + b) <= 0:
                w = w + y[i] * X[i]
                b = b + y[i]
                counts[i] += 1
    return counts


updates_per_row_base.mistake(
    "The label multiplies only `X[i] @ w`. It should multiply the whole score, with `b`.",
    {"y[i] * (X[i] @ w + b)": "y[i] * (X[i] @ w) + b"},
)
updates_per_row_base.mistake("`b` rises by 1 whatever the label. It should move by `y[i]`.", {"b + y[i]": "b + 1"})
updates_per_row_base.mistake(
    "`w` moves towards the row whatever its label. It should move by `y[i] * X[i]`.", {"y[i] * X[i]": "X[i]"}
)
updates_per_row_base.mistake("`range(1, n_epochs)` makes one pass too few.", {"range(n_epochs)": "range(1, n_epochs)"})
updates_per_row_base.mistake(
    "A row on its own side still causes an update if its margin is at most 1. The perceptron's limit is 0.",
    {"y[i] * (X[i] @ w + b) <= 0": "y[i] * (X[i] @ w + b) <= 1"},
)


@alternative("updates_per_row")
def with_signed_rows(X, y, n_epochs):
    rows = np.column_stack([X, np.ones(len(X))]) * y[:, np.newaxis]
    counts = np.zeros(len(X))
    for i in list(range(len(X))) * n_epochs:
        counts[i] += rows[i] @ (counts @ rows) <= 0
    return counts
