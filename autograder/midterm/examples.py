"""Which shrunk inputs the questions still cover."""

import numpy as np

from lingrade.suite import valid_input


@valid_input("brier_score")
def has_signed_labels(X, y, w, b):
    return set(y) <= {-1, 1}


@valid_input("elastic_step")
def has_a_rate_and_penalties(X, y, w, b, lr, lam1, lam2):
    return lr > 0 and min(lam1, lam2) >= 0


@valid_input("exponential_fit")
def has_both_signs_and_steps(X, y, lr, n_steps):
    return set(y) == {-1, 1} and min(lr, n_steps) > 0


@valid_input("forecast_rmse")
def has_a_forecast(y, k):
    return 1 <= k < len(y)


@valid_input("line_per_feature")
def no_column_is_constant(X, y):
    return np.ptp(X, axis=0).all()


@valid_input("logistic_by_rows")
def has_both_labels_and_epochs(X, y, lr, n_epochs):
    return set(y) == {0, 1} and min(lr, n_epochs) > 0


@valid_input("margin_perceptron")
def scores_are_exact(X, y, lr, margin, n_epochs):
    return set(y) == {-1, 1} and min(lr, margin, n_epochs) > 0 and not np.any(np.append(X, lr) * 8 % 1)


@valid_input("ridge_per_feature")
def has_one_penalised_solution(X, y, lams):
    Xc = X - X.mean(axis=0)
    return lams.min() >= 0 and np.linalg.eigvalsh(Xc.T @ Xc + len(y) * np.diag(lams)).min() > 1e-3


@valid_input("ridge_towards")
def has_a_penalty(X, y, lam, v):
    return lam > 0


@valid_input("scale_to_range")
def has_ranges(X_train, X_test, low, high):
    return low < high and np.ptp(X_train, axis=0).all()


@valid_input("smoothed_logistic_fit")
def has_both_labels_and_smoothing(X, y, lr, eps, n_steps):
    return set(y) == {0, 1} and min(lr, n_steps) > 0 and 0 < eps < 0.5


@valid_input("weighted_least_squares")
def has_one_weighted_solution(X, y, c):
    A = np.column_stack([X, np.ones(len(X))])
    return c.min() >= 0 and np.linalg.cond(A.T * c @ A) < 1e6
