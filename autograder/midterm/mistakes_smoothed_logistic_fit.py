import numpy as np

from lingrade.suite import alternative, base_solution


@base_solution("smoothed_logistic_fit")
def base(X, y, lr, eps, n_steps):
    t = np.where(y == 1, 1 - eps, eps)
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        errors = 1 / (1 + np.exp(-(X @ w + b))) - t
        w = w - lr * X.T @ errors / len(y)
        b = b - lr * errors.mean()
    return w, b


base.mistake(
    "This is the homework's `logistic_fit`: `eps` has no effect. Subtract the targets from `p`, not the labels.",
    {
        "t = np.where(y == 1, 1 - eps, eps)": "",
        "1 / (1 + np.exp(-(X @ w + b))) - t": "1 / (1 + np.exp(-(X @ w + b))) - y",
    },
)
base.mistake(
    "The label 0 keeps the target 0. Its target is `eps`.",
    {"np.where(y == 1, 1 - eps, eps)": "y * (1 - eps)"},
    credit="one slip",
)
base.mistake(
    "The targets are the wrong way round. The label 1 has the target `1 - eps`.",
    {"np.where(y == 1, 1 - eps, eps)": "np.where(y == 1, eps, 1 - eps)"},
)
base.mistake(
    "Every target is 0, as happens when they are stored in a copy of `y`, which holds integers. Use `np.where`.",
    {"t = np.where(y == 1, 1 - eps, eps)": "t = y.copy()\nt[:] = np.where(y == 1, 1 - eps, eps)"},
)
base.mistake(
    "The gradient is summed over the rows. Divide it by n.",
    {"lr * X.T @ errors / len(y)": "lr * X.T @ errors", "errors.mean()": "errors.sum()"},
)
base.mistake("The score leaves out `b`.", {"X @ w + b": "X @ w"})
base.mistake(
    "`b` moves by probabilities from the new `w`. Use the same `p` for both updates.",
    {"errors.mean()": "np.mean(1 / (1 + np.exp(-(X @ w + b))) - t)"},
    credit="one slip",
)


@alternative("smoothed_logistic_fit")
def with_tanh(X, y, lr, eps, n_steps):
    A = np.column_stack([X, np.ones(len(X))])
    theta = np.zeros(A.shape[1])
    for _ in range(n_steps):
        theta += lr * (eps + y * (1 - 2 * eps) - (1 + np.tanh(A @ theta / 2)) / 2) @ A / len(A)
    return theta[:-1], theta[-1]
