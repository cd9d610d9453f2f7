"""A paper shows the body of one mistake, so each is the solution with one change."""

import numpy as np

from lingrade.suite import alternative, base_solution


@base_solution("forecast_error")
def forecast_error_base(X, y, start):
    A = np.column_stack([X, np.ones(len(X))])
    residuals = []
    for i in range(start, len(y)):
        past = np.arange(i)
        theta = np.linalg.solve(A[past].T @ A[past], A[past].T @ y[past])
        residuals.append(A[i] @ theta - y[i])
    return np.sqrt(np.mean(np.square(residuals)))


forecast_error_base.mistake(
    "Row `i` is among the rows that are fitted, so its target leaks into its prediction.",
    {"np.arange(i)": "np.arange(i + 1)"},
)
forecast_error_base.mistake(
    "Every fit uses only the first `start` rows. It should use all the rows before `i`.",
    {"np.arange(i)": "np.arange(start)"},
)
forecast_error_base.mistake(
    "The loop stops before the last row. `range` already leaves out its end.", {"len(y)": "len(y) - 1"}
)
forecast_error_base.mistake(
    "The squared residuals are added up. The RMSE is the root of their mean.",
    {"np.mean(np.square(residuals))": "np.sum(np.square(residuals))"},
)
forecast_error_base.mistake(
    "The root is taken before the mean, which gives the mean absolute error. Take it last.",
    {"np.sqrt(np.mean(np.square(residuals)))": "np.mean(np.sqrt(np.square(residuals)))"},
)


@alternative("forecast_error")
def with_centred_fits(X, y, start):
    total = 0
    for i in range(start, len(y)):
        centre, level = X[:i].mean(axis=0), y[:i].mean()
        w = np.linalg.pinv(X[:i] - centre) @ (y[:i] - level)
        total += ((X[i] - centre) @ w + level - y[i]) ** 2
    return (total / (len(y) - start)) ** 0.5


@base_solution("ridge_training_errors")
def ridge_training_errors_base(X, y, lams):
    n, d = X.shape
    Xc = X - X.mean(axis=0)
    yc = y - y.mean()
    errors = []
    for lam in lams:
        w = np.linalg.solve(Xc.T @ Xc + n * lam * np.eye(d), Xc.T @ yc)
        errors.append(np.mean((Xc @ w - yc) ** 2))
    return np.array(errors)


ridge_training_errors_base.mistake(
    "The penalty is divided by `n`. The error is a mean over the rows, so the equations need `n * lam`.",
    {"n * lam": "lam / n"},
)
ridge_training_errors_base.mistake(
    "One mean of the whole table is subtracted. Each column needs its own: `X.mean(axis=0)`.",
    {"X.mean(axis=0)": "X.mean()"},
)
ridge_training_errors_base.mistake(
    "The penalty is added to every entry of the matrix. It belongs on the diagonal: `np.eye(d)`.",
    {"np.eye(d)": "np.ones(d)"},
)
ridge_training_errors_base.mistake(
    "Centred predictions are compared with the uncentred targets, which loses the intercept.",
    {"Xc @ w - yc": "Xc @ w - y"},
)
ridge_training_errors_base.mistake(
    "The squared residuals are added up. The MSE is their mean.",
    {"np.mean((Xc @ w - yc) ** 2)": "np.sum((Xc @ w - yc) ** 2)"},
)


@alternative("ridge_training_errors")
def with_a_column_of_ones(X, y, lams):
    A, penalised = np.column_stack([X, np.ones(len(X))]), np.diag([1] * X.shape[1] + [0])
    fits = [np.linalg.solve(A.T @ A / len(X) + lam * penalised, A.T @ y / len(X)) for lam in lams]
    return [np.mean((A @ theta - y) ** 2) for theta in fits]
