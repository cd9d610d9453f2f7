"""The functions of the midterm: twists on homeworks 1 to 3, and then those that students mend."""

from typing import NamedTuple

import numpy as np

from reference.classifiers import Labels
from reference.regression import Array, Fit


class Scaled(NamedTuple):
    S_train: Array
    S_test: Array


class Lines(NamedTuple):
    slopes: Array
    intercepts: Array


def weighted_least_squares(X: Array, y: Array, c: Array) -> Fit:
    """Solves AᵀCA θ = AᵀCy, where A = [X 1], θ = [w b] and C = diag(c)."""
    A = np.column_stack([X, np.ones(len(X))])
    theta = np.linalg.solve(A.T * c @ A, A.T * c @ y)
    return Fit(theta[:-1], float(theta[-1]))


def elastic_step(X: Array, y: Array, w: Array, b: float, lr: float, lam1: float, lam2: float) -> Fit:
    """One gradient step on MSE + lam1 * sum(|w|) + lam2 * sum(w²), where |w| has the slope 0 at 0."""
    r = X @ w + b - y
    dw = 2 * X.T @ r / len(y) + lam1 * np.sign(w) + 2 * lam2 * w
    return Fit(w - lr * dw, b - lr * 2 * float(r.mean()))


def ridge_towards(X: Array, y: Array, lam: float, v: Array) -> Fit:
    """Minimises MSE + lam * sum((w - v)²), by solving (Xc'Xc + n lam I) w = Xc'y + n lam v."""
    n, d = X.shape
    means = X.mean(axis=0)
    Xc = X - means
    w = np.linalg.solve(Xc.T @ Xc + n * lam * np.eye(d), Xc.T @ y + n * lam * v)
    return Fit(w, float(y.mean() - means @ w))


def ridge_per_feature(X: Array, y: Array, lams: Array) -> Fit:
    """Minimises MSE + sum(lams * w²), by solving (Xc'Xc + n diag(lams)) w = Xc'y."""
    means = X.mean(axis=0)
    Xc = X - means
    w = np.linalg.solve(Xc.T @ Xc + len(y) * np.diag(lams), Xc.T @ y)
    return Fit(w, float(y.mean() - means @ w))


def margin_perceptron(X: Array, y: Labels, lr: float, margin: float, n_epochs: int) -> Fit:
    """n_epochs passes from zeros, in row order, with the perceptron's update wherever y * score <= margin."""
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_epochs):
        for i in range(len(y)):
            if y[i] * (X[i] @ w + b) <= margin:
                w, b = w + lr * y[i] * X[i], b + lr * float(y[i])
    return Fit(w, b)


def smoothed_logistic_fit(X: Array, y: Labels, lr: float, eps: float, n_steps: int) -> Fit:
    """Logistic regression by n_steps steps from zeros, with the targets 1 - eps and eps in place of 1 and 0."""
    targets = np.where(y == 1, 1 - eps, eps)
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        errors = 1 / (1 + np.exp(-(X @ w + b))) - targets
        w, b = w - lr * X.T @ errors / len(y), b - lr * float(errors.mean())
    return Fit(w, b)


def exponential_fit(X: Array, y: Labels, lr: float, n_steps: int) -> Fit:
    """n_steps steps of gradient descent on mean(exp(-y * score)), from zeros."""
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        g = -y * np.exp(-y * (X @ w + b))
        w, b = w - lr * X.T @ g / len(y), b - lr * float(g.mean())
    return Fit(w, b)


def logistic_by_rows(X: Array, y: Labels, lr: float, n_epochs: int) -> Fit:
    """n_epochs passes from zeros, in row order, with a gradient step on each row's own log-loss."""
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_epochs):
        for i in range(len(y)):
            error = float(1 / (1 + np.exp(-(X[i] @ w + b))) - y[i])
            w, b = w - lr * error * X[i], b - lr * error
    return Fit(w, b)


def scale_to_range(X_train: Array, X_test: Array, low: float, high: float) -> Scaled:
    """Both sets, by the linear map that takes each training column's least value to low and its greatest to high."""
    least = X_train.min(axis=0)
    factor = (high - low) / (X_train.max(axis=0) - least)
    return Scaled(low + (X_train - least) * factor, low + (X_test - least) * factor)


def forecast_rmse(y: Array, k: int) -> float:
    """The RMSE of predicting each value after the first k by the mean of the k values before it."""
    residuals = np.array([y[i - k : i].mean() - y[i] for i in range(k, len(y))])
    return float(np.sqrt(np.mean(residuals**2)))


def brier_score(X: Array, y: Labels, w: Array, b: float) -> float:
    """mean((sigmoid(Xw + b) - t)²), where t is 1 for the label +1 and 0 for the label -1."""
    p = 1 / (1 + np.exp(-(X @ w + b)))
    return float(np.mean((p - (y == 1)) ** 2))


def line_per_feature(X: Array, y: Array) -> Lines:
    """The least-squares line of y on each column alone."""
    means = X.mean(axis=0)
    Xc = X - means
    slopes = Xc.T @ y / np.sum(Xc**2, axis=0)
    return Lines(slopes, y.mean() - slopes * means)
