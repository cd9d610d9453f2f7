import numpy as np

from lingrade.suite import alternative, base_solution, mistake
from reference.classifiers import predict_sign, sigmoid


@base_solution("logistic_gradient")
def base(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    return X.T @ errors / len(y), errors.mean()


base.mistake(
    "The gradient is summed over the rows but never divided by n. The loss is a mean.",
    {"X.T @ errors / len(y), errors.mean()": "X.T @ errors, errors.sum()"},
)
base.mistake("`db` is a sum over the rows. Divide it by n, like `dw`.", {"errors.mean()": "errors.sum()"})
base.mistake("`dw` is a sum over the rows. Divide it by n, like `db`.", {"X.T @ errors / len(y)": "X.T @ errors"})
base.mistake(
    "The sign is wrong. The gradient uses `p - y`, not `y - p`.", {"sigmoid(X @ w + b) - y": "y - sigmoid(X @ w + b)"}
)
base.mistake(
    "The gradient is twice too large. The 2 in `2/n` comes from a square, and the log-loss has none.",
    {"X.T": "2 * X.T", "errors.mean()": "2 * errors.mean()"},
)
base.mistake(
    "The scores are used as if they were probabilities. Pass them through the sigmoid.",
    {"sigmoid(X @ w + b)": "X @ w + b"},
    credit="none",
)
base.mistake("The scores leave out the intercept. `p` is `sigmoid(X @ w + b)`.", {"X @ w + b": "X @ w"})
base.mistake(
    "`b` is added after the sigmoid. `p` is `sigmoid(X @ w + b)`.", {"sigmoid(X @ w + b)": "sigmoid(X @ w) + b"}
)
base.mistake(
    "`y` is subtracted inside the sigmoid. Work out `p` first, and then `p - y`.",
    {"sigmoid(X @ w + b) - y": "sigmoid(X @ w + b - y)"},
)
base.mistake("`p` is the sigmoid of minus the score. It should be `sigmoid(X @ w + b)`.", {"X @ w + b": "-(X @ w + b)"})
base.mistake(
    "The probabilities are rounded to classes. Use `p` itself.", {"sigmoid(X @ w + b) - y": "(X @ w + b >= 0) - y"}
)
base.mistake(
    "The errors are multiplied by `p * (1 - p)`. That factor has already cancelled against the logarithm's derivative.",
    {"errors = sigmoid(X @ w + b) - y": "p = sigmoid(X @ w + b)\nerrors = (p - y) * p * (1 - p)"},
)
base.mistake(
    "The labels are turned into -1 and +1. In `p - y` they are 0 and 1.",
    {"sigmoid(X @ w + b) - y": "sigmoid(X @ w + b) - (2 * y - 1)"},
)
base.mistake(
    "This is the gradient for labels of -1 and +1. Here they are 0 and 1, so use `p - y`.",
    {"sigmoid(X @ w + b) - y": "-y * sigmoid(-y * (X @ w + b))"},
)
base.mistake(
    "The gradient is divided by the number of features. n is the number of rows, `X.shape[0]`.",
    {"X.T @ errors / len(y), errors.mean()": "X.T @ errors / len(w), errors.sum() / len(w)"},
    credit="one slip",
)
base.mistake(
    "`db` is divided by n twice. Use a mean, or a sum over n, but not both.",
    {"errors.mean()": "errors.mean() / len(y)"},
)
base.mistake(
    "The errors are never added up for `db`, so it comes back as an array. Take their mean.",
    {"errors.mean()": "errors / len(y)"},
)
base.mistake(
    "`dw` is averaged over the features, which leaves one number. `X.T @ (p - y)` has already summed the rows: "
    "divide it by n.",
    {"X.T @ errors / len(y)": "np.mean(X.T @ errors)"},
)
base.mistake("`X` is not transposed, so the product fails unless `X` is square. Use `X.T @ (p - y)`.", {"X.T": "X"})
base.mistake(
    "The gradient is subtracted from `w` and `b`. Return the gradient itself.",
    {"X.T @ errors / len(y), errors.mean()": "w - X.T @ errors / len(y), b - errors.mean()"},
)


@mistake(
    "logistic_gradient",
    "The sigmoid is given the predicted class, -1 or +1. Give it the score, `X @ w + b`.",
    credit="one slip",
)
def sigmoid_of_class(X, y, w, b):
    errors = sigmoid(1.0 * predict_sign(X, w, b)) - y
    return X.T @ errors / len(y), errors.mean()


@mistake(
    "logistic_gradient",
    "The predicted class, -1 or +1, is used for `p`. It should be `sigmoid(X @ w + b)`.",
    credit="none",
)
def class_as_probability(X, y, w, b):
    errors = predict_sign(X, w, b) - y
    return X.T @ errors / len(y), errors.mean()


base.mistake(
    "The scores subtract the intercept. `p` is `sigmoid(X @ w + b)`; written out, `exp(-(X @ w + b))` needs its "
    "brackets.",
    {"X @ w + b": "X @ w - b"},
)
base.mistake(
    "The labels are never subtracted. Both parts use `p - y`.",
    {"sigmoid(X @ w + b) - y": "sigmoid(X @ w + b)"},
    credit="none",
)
base.mistake(
    "The gradient is divided by n twice. Use a mean, or a sum over n, but not both.",
    {"X.T @ errors / len(y), errors.mean()": "X.T @ errors / len(y) ** 2, errors.mean() / len(y)"},
)
base.mistake("`dw` is divided by n twice. Use a mean, or a sum over n, but not both.", {"len(y)": "len(y) ** 2"})
base.mistake(
    "`dw` is summed over the features too, which leaves one number. Sum over the rows only: `X.T @ (p - y) / n`.",
    {"X.T @ errors": "np.sum(X.T @ errors)"},
)
base.mistake(
    "`dw` is averaged over rows and features alike, which leaves one number. Average over the rows only.",
    {"X.T @ errors / len(y)": "np.mean(X.T * errors)"},
    credit="one slip",
)
base.mistake(
    "`X.T * (p - y)` multiplies entry by entry and adds nothing up. Use `@`.", {"X.T @ errors": "X.T * errors"}
)
base.mistake(
    "Only the last row counts. Add each row's part to the total, with `+=`.",
    {"X.T @ errors / len(y), errors.mean()": "X[-1] * errors[-1] / len(y), errors[-1] / len(y)"},
    credit="one slip",
)
base.mistake("`db` averages the sizes of the errors. Keep their signs.", {"errors.mean()": "np.abs(errors).mean()"})


@alternative("logistic_gradient")
def row_by_row(X, y, w, b):
    dw, db = np.zeros(len(w)), 0
    for row, label in zip(X, y, strict=True):
        error = 1 / (1 + np.exp(-row @ w - b)) - label
        dw, db = dw + error * row, db + error
    return dw / len(X), db / len(X)


@alternative("logistic_gradient")
def with_signed_labels(X, y, w, b):
    signs, A = 2 * y - 1, np.column_stack([X, np.ones(len(X))])
    gradient = -np.mean(A.T * signs * sigmoid(-signs * (A @ np.append(w, b))), axis=1)
    return gradient[:-1], gradient[-1]
