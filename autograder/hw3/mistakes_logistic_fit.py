import numpy as np

from autograder.hw3.test_logistic_fit import TINY
from lingrade.suite import alternative, base_solution, mistake
from reference.classifiers import logistic_gradient, sigmoid


@base_solution("logistic_fit")
def base(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        dw, db = logistic_gradient(X, y, w, b)
        w, b = w - lr * dw, b - lr * db
    return w, b


base.mistake("The steps go uphill. Subtract the gradient.", {"w - lr * dw, b - lr * db": "w + lr * dw, b + lr * db"})
base.mistake(
    "The loop takes one step too few. `range(n_steps)` runs `n_steps` times.", {"range(n_steps)": "range(1, n_steps)"}
)
base.mistake(
    "The loop takes one step too many. `range(n_steps)` runs `n_steps` times.", {"range(n_steps)": "range(n_steps + 1)"}
)
base.mistake(
    "The result is that of a single step. Is the `return` inside the loop, or the update outside it?",
    {"range(n_steps)": "range(1)"},
)


@mistake(
    "logistic_fit",
    "Every step uses the gradient at zero. Work it out again inside the loop, at the current `w` and `b`.",
)
def same_gradient(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    dw, db = logistic_gradient(X, y, w, b)
    for _ in range(n_steps):
        w, b = w - lr * dw, b - lr * db
    return w, b


@mistake("logistic_fit", "`w` and `b` stay at zero. Assign the result of each step to them.")
def never_moves(X, y, lr, n_steps):
    return np.zeros(X.shape[1]), 0.0


@mistake("logistic_fit", "`b` stays at 0. Move it too, by `-lr * db`.", credit="one slip")
def intercept_stays_zero(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        w = w - lr * logistic_gradient(X, y, w, b)[0]
    return w, b


base.mistake("`b` moves uphill. Subtract `lr * db`.", {"b - lr * db": "b + lr * db"})
base.mistake("The update of `b` leaves out the learning rate.", {"lr * db": "db"})
base.mistake(
    "The learning rate is not used. Multiply the gradient by `lr`.", {"w - lr * dw, b - lr * db": "w - dw, b - db"}
)
base.mistake(
    "Each step replaces `w` and `b`. Subtract it from them instead.", {"w - lr * dw, b - lr * db": "-lr * dw, -lr * db"}
)


@mistake("logistic_fit", "The gradient is taken for the new `w` and `b`. Subtract `lr` times the gradient from them.")
def gradient_as_model(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        w, b = logistic_gradient(X, y, w, b)
    return w, b


base.mistake(
    "`b` is updated using the new `w`. Work out the gradient once a step, and use it for both.",
    {
        "dw, db = logistic_gradient(X, y, w, b)": "w = w - lr * logistic_gradient(X, y, w, b)[0]",
        "w, b = w - lr * dw, b - lr * db": "b = b - lr * logistic_gradient(X, y, w, b)[1]",
    },
    credit="one slip",
)
base.mistake("The weights start from ones. Start from zeros.", {"np.zeros(X.shape[1])": "np.ones(X.shape[1])"})
base.mistake("`b` starts from 1. Start it from 0.", {"np.zeros(X.shape[1]), 0.0": "np.zeros(X.shape[1]), 1.0"})
base.mistake(
    "Each step is n times too long. Use the gradient of the mean log-loss, not of the sum.",
    {"w - lr * dw, b - lr * db": "w - lr * len(y) * dw, b - lr * len(y) * db"},
    credit="one slip",
)
base.mistake(
    "Each step is n times too short. `logistic_gradient` has already divided by n.",
    {"w - lr * dw, b - lr * db": "w - lr * dw / len(y), b - lr * db / len(y)"},
)
base.mistake(
    "Each step is twice too long. The gradient of the log-loss has `1/n`, not `2/n`.",
    {"w - lr * dw, b - lr * db": "w - 2 * lr * dw, b - 2 * lr * db"},
)
base.mistake(
    "The scores are used as if they were probabilities, which fits least squares. Use `logistic_gradient`.",
    {
        "dw, db = logistic_gradient(X, y, w, b)": "errors = X @ w + b - y",
        "w - lr * dw, b - lr * db": "w - lr * X.T @ errors / len(y), b - lr * errors.mean()",
    },
)


@mistake(
    "logistic_fit",
    "The model moves after each row, like the perceptron. Each step should use the mean gradient over all the rows.",
)
def row_by_row(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        for i in range(len(X)):
            dw, db = logistic_gradient(X[i : i + 1], y[i : i + 1], w, b)
            w, b = w - lr * dw, b - lr * db
    return w, b


@mistake("logistic_fit", "The features are standardised first. Fit `X` as it is given.")
def standardises(X, y, lr, n_steps):
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        dw, db = logistic_gradient(X, y, w, b)
        w, b = w - lr * dw, b - lr * db
    return w, b


@mistake("logistic_fit", "The loop stops once every row is on its own side. Take exactly `n_steps` steps.")
def stops_when_separated(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        dw, db = logistic_gradient(X, y, w, b)
        w, b = w - lr * dw, b - lr * db
        if np.all((X @ w + b >= 0) == y):
            break
    return w, b


base.mistake(
    "`b` moves only once, after the last step. Indent its update so that it is inside the loop.",
    {"w, b = w - lr * dw, b - lr * db": "w = w - lr * dw", "return w, b": "return w, b - lr * db"},
    credit="one slip",
)
base.mistake("The last gradient is returned. Return `w` and `b`.", {"return w, b": "return dw, db"})
base.mistake("The update of `w` leaves out the learning rate.", {"lr * dw": "dw"})
base.mistake("`w` moves uphill. Subtract `lr * dw`.", {"w - lr * dw": "w + lr * dw"})
base.mistake(
    "`w` stays at zero. Move it too, by `-lr * dw`.",
    {"dw, db": "_, db", "w, b = w - lr * dw, b - lr * db": "b = b - lr * db"},
)
base.mistake("Each step replaces `b`. Subtract `lr * db` from it instead.", {"b - lr * db": "-lr * db"})
base.mistake(
    "`w` is updated using the new `b`. Work out the gradient once a step, and use it for both.",
    {
        "dw, db = logistic_gradient(X, y, w, b)": "b = b - lr * logistic_gradient(X, y, w, b)[1]",
        "w, b = w - lr * dw, b - lr * db": "w = w - lr * logistic_gradient(X, y, w, b)[0]",
    },
    credit="one slip",
)
base.mistake(
    "The gradient is always taken at `b = 0`. The scores are `X @ w + b`, with the current `b`.",
    {"logistic_gradient(X, y, w, b)": "logistic_gradient(X, y, w, 0.0)"},
)
base.mistake(
    "The labels are turned into -1 and +1. Here they stay 0 and 1.",
    {"logistic_gradient(X, y, w, b)": "logistic_gradient(X, 2 * y - 1, w, b)"},
)


def is_from_an_earlier_step(answer, X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        if np.allclose(np.append(*answer), np.append(w, b), rtol=1e-7, atol=1e-12):
            return True
        dw, db = logistic_gradient(X, y, w, b)
        w, b = w - lr * dw, b - lr * db
    return False


base.mistake(
    "The steps are right, but there are too few. Take exactly `n_steps`, however little the loss or the weights "
    "change.",
    {"w, b = w - lr * dw, b - lr * db": "w, b = w - lr * dw, b - lr * db\nif np.linalg.norm(dw) < 1e-4:\n    break"},
    recognise=is_from_an_earlier_step,
)


def is_out_of_reach(answer, X, y, lr, n_steps):
    """Told by the tiny features alone, on which not even summed gradients could carry `w` so far."""
    return np.abs(X).max() > TINY or len(X) * n_steps * lr * TINY < np.abs(answer[0]).max() < np.inf


base.mistake(
    "`w` ends further from zero than these steps could carry it. Start from zeros, not from random numbers, use "
    "`X` as it is given, and move `w` only by `-lr * dw`.",
    {"np.zeros(X.shape[1])": "np.random.default_rng(0).normal(0, 0.1, X.shape[1])"},
    recognise=is_out_of_reach,
)


@alternative("logistic_fit")
def with_ones_column(X, y, lr, n_steps):
    A = np.column_stack([np.ones(len(X)), X])
    theta = np.zeros(A.shape[1])
    for _ in range(n_steps):
        theta += lr * (y - sigmoid(A @ theta)) @ A / len(y)
    return theta[1:], theta[0]


@alternative("logistic_fit")
def in_place(X, y, lr, n_steps):
    w, b = np.zeros(len(X[0])), 0
    while n_steps:
        dw, db = logistic_gradient(X, y, w, b)
        w -= lr * dw
        b -= lr * db
        n_steps -= 1
    return [w, b]


@alternative("logistic_fit")
def in_pure_python(X, y, lr, n_steps):
    import math

    w, b, rows = [0.0] * X.shape[1], 0.0, X.tolist()
    for _ in range(n_steps):
        scores = [b + sum(v * u for v, u in zip(row, w, strict=True)) for row in rows]
        errors = [1 / (1 + math.exp(-score)) - label for score, label in zip(scores, y, strict=True)]
        for error, row in zip(errors, rows, strict=True):
            w = [u - lr * error * v / len(rows) for v, u in zip(row, w, strict=True)]
            b -= lr * error / len(rows)
    return w, b
