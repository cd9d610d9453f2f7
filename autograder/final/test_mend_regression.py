"""Regression functions to mend. A paper shows the body of one mistake, so each is the solution with one change."""

import numpy as np
import pytest

from autograder.edges import HUGE, TINY
from lingrade.suite import alternative, mistake, valid_input


@pytest.mark.exercise("forecast_error")
@pytest.mark.parametrize("shape", ["one feature", "several features"])
def test_forecasts(check, data, shape):
    """Gives the RMSE of predicting each row from those before it."""
    for n_forecasts in (3, 4):
        X, y = data.regression(shape)
        check.matches_reference(X, y, len(y) - n_forecasts)
    # The first fit has only as many rows as unknowns. They are set apart, so that it is well determined.
    X, y = data.regression(shape)
    d = X.shape[1]
    X[: d + 1] = X[0] + 2 * np.eye(d + 1, d)
    check.matches_reference(X[: d + 4], y[: d + 4], d + 1)


@valid_input("forecast_error")
def has_a_single_first_fit(X, y, start):
    return X.shape[1] < start < len(y) and np.linalg.cond(np.column_stack([X, np.ones(len(X))])[:start]) < 1e4


@mistake("forecast_error", "Row `i` is among the rows that are fitted, so its target leaks into its prediction.")
def fits_the_row_itself(X, y, start):
    A = np.column_stack([X, np.ones(len(X))])
    residuals = []
    for i in range(start, len(y)):
        past = np.arange(i + 1)
        theta = np.linalg.solve(A[past].T @ A[past], A[past].T @ y[past])
        residuals.append(A[i] @ theta - y[i])
    return np.sqrt(np.mean(np.square(residuals)))


@mistake("forecast_error", "Every fit uses only the first `start` rows. It should use all the rows before `i`.")
def never_refits(X, y, start):
    A = np.column_stack([X, np.ones(len(X))])
    residuals = []
    for i in range(start, len(y)):
        past = np.arange(start)
        theta = np.linalg.solve(A[past].T @ A[past], A[past].T @ y[past])
        residuals.append(A[i] @ theta - y[i])
    return np.sqrt(np.mean(np.square(residuals)))


@mistake("forecast_error", "The loop stops before the last row. `range` already leaves out its end.")
def skips_the_last_row(X, y, start):
    A = np.column_stack([X, np.ones(len(X))])
    residuals = []
    for i in range(start, len(y) - 1):
        past = np.arange(i)
        theta = np.linalg.solve(A[past].T @ A[past], A[past].T @ y[past])
        residuals.append(A[i] @ theta - y[i])
    return np.sqrt(np.mean(np.square(residuals)))


@mistake("forecast_error", "The squared residuals are added up. The RMSE is the root of their mean.")
def roots_the_rss(X, y, start):
    A = np.column_stack([X, np.ones(len(X))])
    residuals = []
    for i in range(start, len(y)):
        past = np.arange(i)
        theta = np.linalg.solve(A[past].T @ A[past], A[past].T @ y[past])
        residuals.append(A[i] @ theta - y[i])
    return np.sqrt(np.sum(np.square(residuals)))


@mistake("forecast_error", "The root is taken before the mean, which gives the mean absolute error. Take it last.")
def roots_before_averaging(X, y, start):
    A = np.column_stack([X, np.ones(len(X))])
    residuals = []
    for i in range(start, len(y)):
        past = np.arange(i)
        theta = np.linalg.solve(A[past].T @ A[past], A[past].T @ y[past])
        residuals.append(A[i] @ theta - y[i])
    return np.mean(np.sqrt(np.square(residuals)))


@alternative("forecast_error")
def with_centred_fits(X, y, start):
    total = 0
    for i in range(start, len(y)):
        centre, level = X[:i].mean(axis=0), y[:i].mean()
        w = np.linalg.pinv(X[:i] - centre) @ (y[:i] - level)
        total += ((X[i] - centre) @ w + level - y[i]) ** 2
    return (total / (len(y) - start)) ** 0.5


@pytest.mark.exercise("ridge_training_errors")
@pytest.mark.parametrize("shape", ["several features", "more features than rows"])
def test_training_errors(check, data, shape):
    """Gives the training MSE of the ridge fit for each penalty."""
    for n_penalties in (3, 1):
        check.matches_reference(*data.regression(shape), data.rng.uniform(0.2, 3, n_penalties))
    X, y = data.regression(shape)
    check.matches_reference(X, y / TINY, np.array([TINY, HUGE]))


@valid_input("ridge_training_errors")
def has_positive_penalties(X, y, lams):
    return lams.min() > 0


@mistake(
    "ridge_training_errors",
    "The penalty is divided by `n`. The error is a mean over the rows, so the equations need `n * lam`.",
)
def swaps_n_and_lam(X, y, lams):
    n, d = X.shape
    Xc = X - X.mean(axis=0)
    yc = y - y.mean()
    errors = []
    for lam in lams:
        w = np.linalg.solve(Xc.T @ Xc + lam / n * np.eye(d), Xc.T @ yc)
        errors.append(np.mean((Xc @ w - yc) ** 2))
    return np.array(errors)


@mistake(
    "ridge_training_errors", "One mean of the whole table is subtracted. Each column needs its own: `X.mean(axis=0)`."
)
def centres_by_one_mean(X, y, lams):
    n, d = X.shape
    Xc = X - X.mean()
    yc = y - y.mean()
    errors = []
    for lam in lams:
        w = np.linalg.solve(Xc.T @ Xc + n * lam * np.eye(d), Xc.T @ yc)
        errors.append(np.mean((Xc @ w - yc) ** 2))
    return np.array(errors)


@mistake(
    "ridge_training_errors",
    "The penalty is added to every entry of the matrix. It belongs on the diagonal: `np.eye(d)`.",
)
def penalises_every_entry(X, y, lams):
    n, d = X.shape
    Xc = X - X.mean(axis=0)
    yc = y - y.mean()
    errors = []
    for lam in lams:
        w = np.linalg.solve(Xc.T @ Xc + n * lam * np.ones(d), Xc.T @ yc)
        errors.append(np.mean((Xc @ w - yc) ** 2))
    return np.array(errors)


@mistake(
    "ridge_training_errors", "Centred predictions are compared with the uncentred targets, which loses the intercept."
)
def compares_with_raw_targets(X, y, lams):
    n, d = X.shape
    Xc = X - X.mean(axis=0)
    yc = y - y.mean()
    errors = []
    for lam in lams:
        w = np.linalg.solve(Xc.T @ Xc + n * lam * np.eye(d), Xc.T @ yc)
        errors.append(np.mean((Xc @ w - y) ** 2))
    return np.array(errors)


@mistake("ridge_training_errors", "The squared residuals are added up. The MSE is their mean.")
def gives_the_rss(X, y, lams):
    n, d = X.shape
    Xc = X - X.mean(axis=0)
    yc = y - y.mean()
    errors = []
    for lam in lams:
        w = np.linalg.solve(Xc.T @ Xc + n * lam * np.eye(d), Xc.T @ yc)
        errors.append(np.sum((Xc @ w - yc) ** 2))
    return np.array(errors)


@alternative("ridge_training_errors")
def with_a_column_of_ones(X, y, lams):
    A, penalised = np.column_stack([X, np.ones(len(X))]), np.diag([1] * X.shape[1] + [0])
    fits = [np.linalg.solve(A.T @ A / len(X) + lam * penalised, A.T @ y / len(X)) for lam in lams]
    return [np.mean((A @ theta - y) ** 2) for theta in fits]
