"""Least-squares regression. X is (n, d) with no column of ones; w is (d,); b is a float."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


# Students return plain tuples. These names are what their feedback calls the items.
class Fit(NamedTuple):
    w: Array
    b: float


class Standardized(NamedTuple):
    Z_train: Array
    Z_test: Array


class Descent(NamedTuple):
    w: Array
    b: float
    losses: Array


def predict_linear(X: Array, w: Array, b: float) -> Array:
    """Xw + b"""
    return X @ w + b


def regression_errors(y_true: Array, y_pred: Array) -> dict[str, float]:
    """RSS = sum((y - ŷ)²), MSE = RSS / n and RMSE = sqrt(MSE)."""
    rss = float(np.sum((y_true - y_pred) ** 2))
    mse = rss / len(y_true)
    return {"rss": rss, "mse": mse, "rmse": mse**0.5}


def r_squared(y_true: Array, y_pred: Array) -> float:
    """1 - RSS / TSS, where TSS = sum((y - mean(y))²)."""
    return float(1 - np.sum((y_true - y_pred) ** 2) / np.sum((y_true - np.mean(y_true)) ** 2))


def normal_equation(X: Array, y: Array) -> Fit:
    """Solves AᵀA θ = Aᵀy, where A = [X 1] and θ = [w b]."""
    # lstsq solves the same equations without squaring the condition number.
    theta = np.linalg.lstsq(np.column_stack([X, np.ones(len(X))]), y)[0]
    return Fit(theta[:-1], float(theta[-1]))


def standardize(X_train: Array, X_test: Array) -> Standardized:
    """(X - μ) / s for both sets, with the training columns' means μ and population deviations s."""
    mean, deviation = X_train.mean(axis=0), X_train.std(axis=0)
    return Standardized((X_train - mean) / deviation, (X_test - mean) / deviation)


def gradient_step(X: Array, y: Array, w: Array, b: float, lr: float) -> Fit:
    """w - lr (2/n) Xᵀr and b - lr (2/n) sum(r), where r = Xw + b - y."""
    residuals = predict_linear(X, w, b) - y
    return Fit(w - lr * 2 * (X.T @ residuals) / len(y), b - lr * 2 * float(residuals.mean()))


def gradient_descent(X: Array, y: Array, lr: float, n_steps: int) -> Descent:
    """n_steps of gradient_step from zeros, with the MSE after each."""
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps):
        w, b = gradient_step(X, y, w, b, lr)
        losses.append(regression_errors(y, predict_linear(X, w, b))["mse"])
    return Descent(w, b, np.array(losses))
