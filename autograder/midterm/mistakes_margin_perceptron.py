import numpy as np

from lingrade.suite import alternative, base_solution, equivalent, mistake


@base_solution("margin_perceptron")
def base(X, y, lr, margin, n_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_epochs):
        for i in range(len(y)):
            if y[i] * (X[i] @ w + b) <= margin:
                w = w + lr * y[i] * X[i]
                b = b + lr * y[i]
    return w, b


# The margin is the point of the question.
base.mistake(
    "This is the homework's `perceptron_fit`: `margin` has no effect. Compare `y * score` with it, not with 0.",
    {"y[i] * (X[i] @ w + b) <= margin": "y[i] * (X[i] @ w + b) <= 0"},
    credit="none",
)
base.mistake(
    "A row exactly on the margin causes no update. Use `<=`.",
    {"y[i] * (X[i] @ w + b) <= margin": "y[i] * (X[i] @ w + b) < margin"},
)
base.mistake(
    "`y * score` is compared with 1. Compare it with `margin`.",
    {"y[i] * (X[i] @ w + b) <= margin": "y[i] * (X[i] @ w + b) <= 1"},
)
base.mistake(
    "The size of the score is compared with the margin, so rows far on the wrong side cause no update. Use `y * "
    "score`.",
    {"y[i] * (X[i] @ w + b)": "abs(X[i] @ w + b)"},
)
base.mistake("The score leaves out `b`.", {"X[i] @ w + b": "X[i] @ w"})
base.mistake("`b` moves by `y`. It should move by `lr * y`.", {"b + lr * y[i]": "b + y[i]"})


@mistake(
    "margin_perceptron",
    "Only one pass is made. Check that `return` is outside the loop over the passes.",
    credit="one slip",
)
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
