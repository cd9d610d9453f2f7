import numpy as np

from lingrade.suite import alternative, base_solution, mistake


@base_solution("logistic_by_rows")
def base(X, y, lr, n_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_epochs):
        for i in range(len(y)):
            error = 1 / (1 + np.exp(-(X[i] @ w + b))) - y[i]
            w = w - lr * error * X[i]
            b = b - lr * error
    return w, b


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


base.mistake(
    "Each step is divided by n. It is a step on one row, so there is no mean to take.",
    {"lr * error * X[i]": "lr / len(y) * error * X[i]", "b - lr * error": "b - lr / len(y) * error"},
)
base.mistake(
    "The steps go uphill. Subtract `lr * (p - y)`, or add `lr * (y - p)`.",
    {"w - lr * error * X[i]": "w + lr * error * X[i]", "b - lr * error": "b + lr * error"},
)
base.mistake(
    "The sigmoid's exponent has the wrong sign. It is `1 / (1 + exp(-score))`.", {"-(X[i] @ w + b)": "X[i] @ w + b"}
)
base.mistake("The score leaves out `b`.", {"X[i] @ w + b": "X[i] @ w"})
base.mistake(
    "`b` moves by a probability from the new `w`. Use the same `p` for both updates.",
    {"b - lr * error": "b - lr * (1 / (1 + np.exp(-(X[i] @ w + b))) - y[i])"},
    credit="one slip",
)


@alternative("logistic_by_rows")
def with_signed_rows(X, y, lr, n_epochs):
    rows = np.column_stack([X, np.ones(len(X))]) * (2 * y - 1)[:, None]
    theta = np.zeros(rows.shape[1])
    for row in np.tile(rows, (n_epochs, 1)):
        theta += lr * row / (1 + np.exp(row @ theta))
    return theta[:-1], theta[-1]
