import numpy as np

from lingrade.suite import alternative, base_solution


@base_solution("exponential_fit")
def base(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        g = -y * np.exp(-y * (X @ w + b))
        w = w - lr * X.T @ g / len(y)
        b = b - lr * g.mean()
    return w, b


base.mistake(
    "This is the homework's `logistic_fit`. Here the slope is `-y * exp(-y * score)`, not `p - y`.",
    {"-y * np.exp(-y * (X @ w + b))": "1 / (1 + np.exp(-(X @ w + b))) - y"},
)
base.mistake(
    "The exponential is not multiplied by the label. The slope is `-y * exp(-y * score)`.",
    {"-y * np.exp(-y * (X @ w + b))": "-np.exp(-y * (X @ w + b))"},
)
base.mistake("The exponent leaves out the label. It is `-y * score`.", {"-y * (X @ w + b)": "-(X @ w + b)"})
base.mistake(
    "The exponent has the wrong sign, so rows that are right pay most. It is `-y * score`.",
    {"-y * (X @ w + b)": "y * (X @ w + b)"},
)
base.mistake(
    "The steps go uphill. `g` starts with a minus sign, and is then subtracted.",
    {"-y * np.exp(-y * (X @ w + b))": "y * np.exp(-y * (X @ w + b))"},
)
base.mistake(
    "`b` is not multiplied by the label. The exponent is `-y * (X @ w + b)`.", {"-y * (X @ w + b)": "-y * (X @ w) + b"}
)
base.mistake(
    "`b` moves by slopes from the new `w`. Use the same `g` for both updates.",
    {"g.mean()": "np.mean(-y * np.exp(-y * (X @ w + b)))"},
    credit="one slip",
)


@alternative("exponential_fit")
def with_signed_rows(X, y, lr, n_steps):
    rows = np.column_stack([X, np.ones(len(X))]) * y[:, None]
    theta = np.zeros(rows.shape[1])
    for _ in range(n_steps):
        theta += lr * np.mean([row / np.exp(row @ theta) for row in rows], axis=0)
    return theta[:-1], theta[-1]
