import numpy as np

from lingrade.suite import alternative, base_solution, mistake


@base_solution("elastic_step")
def base(X, y, w, b, lr, lam1, lam2):
    r = X @ w + b - y
    dw = 2 * X.T @ r / len(y) + lam1 * np.sign(w) + 2 * lam2 * w
    db = 2 * r.mean()
    return w - lr * dw, b - lr * db


base.mistake(
    "This is the homework's `gradient_step`: the penalties have no effect. Add their gradients to that of `w`.",
    {" + lam1 * np.sign(w) + 2 * lam2 * w": ""},
)
base.mistake("The ridge term lacks its factor of 2: the slope of `lam2 * w²` is `2 * lam2 * w`.", {"2 * lam2": "lam2"})


@mistake("elastic_step", "The penalties are divided by n. Only the error is a mean.", credit="one slip")
def penalties_over_n(X, y, w, b, lr, lam1, lam2):
    r = X @ w + b - y
    dw = (2 * X.T @ r + lam1 * np.sign(w) + 2 * lam2 * w) / len(y)
    db = 2 * r.mean()
    return w - lr * dw, b - lr * db


base.mistake(
    "The penalties push the weights away from zero. Add them to the gradient, and subtract the whole of it.",
    {"+ lam1 * np.sign(w) + 2 * lam2 * w": "- lam1 * np.sign(w) - 2 * lam2 * w"},
)
base.mistake(
    "`b` is penalised too. Its gradient is that of the mean squared error alone.",
    {"2 * r.mean()": "2 * r.mean() + lam1 * np.sign(b) + 2 * lam2 * b"},
    credit="one slip",
)
base.mistake(
    "A weight of 0 is given the sign +1. Its sign is 0, as `np.sign` has it.", {"np.sign(w)": "np.where(w >= 0, 1, -1)"}
)
base.mistake(
    "The gradient of `b` is worked out from the new `w`. Use the same residuals for both.",
    {"r.mean()": "np.mean(X @ (w - lr * dw) + b - y)"},
    credit="one slip",
)


@alternative("elastic_step")
def by_decay(X, y, w, b, lr, lam1, lam2):
    r = y - X @ w - b
    pull = [2 * np.mean(column * r) - lam1 * (int(wj > 0) - int(wj < 0)) for column, wj in zip(X.T, w, strict=True)]
    return (1 - 2 * lr * lam2) * w + lr * np.array(pull), b + 2 * lr * sum(r) / len(r)
