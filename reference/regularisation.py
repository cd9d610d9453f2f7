"""Ridge and lasso regression. Both add a penalty on w to the mean squared error, and leave b free.

Whatever w is, the best b is mean(y) - mean(X) @ w. So both find w from centred data, and b afterwards.
"""

from typing import NamedTuple

import numpy as np

from reference.regression import Array, Fit

MAX_SWEEPS = 1000
SETTLED = 1e-8  # the lasso stops once a sweep moves no weight by this much


class BiasVariance(NamedTuple):
    bias_squared: float
    variance: float


def ridge_fit(X: Array, y: Array, lam: float) -> Fit:
    """Minimises MSE + lam * sum(w²), by solving (Xc'Xc + n lam I) w = Xc'y. scikit-learn's alpha is n * lam."""
    n, d = X.shape
    means = X.mean(axis=0)
    Xc = X - means
    w = np.linalg.solve(Xc.T @ Xc + n * lam * np.eye(d), Xc.T @ y)
    return Fit(w, float(y.mean() - means @ w))


def bias_variance(predictions: Array, truth: Array) -> BiasVariance:
    """Means over the points of (mean prediction - truth)², and of the predictions' population variance.

    `predictions` has a row for each refit and a column for each point.
    """
    bias = predictions.mean(axis=0) - truth
    return BiasVariance(float(np.mean(bias**2)), float(predictions.var(axis=0).mean()))


def ridge_cv_error(X: Array, y: Array, lam: float, n_folds: int) -> float:
    """The plain mean of the folds' validation MSEs. Folds are contiguous; the first n % n_folds have an extra row."""
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return float(np.mean(errors))


def soft_threshold(z: float, t: float) -> float:
    """sign(z) * max(|z| - t, 0): what is left of z outside [-t, t]."""
    return z - min(max(z, -t), t)


def lasso_fit(X: Array, y: Array, lam: float) -> Fit:
    """Minimises MSE + lam * sum(|w|) by coordinate descent. scikit-learn's alpha is lam / 2.

    With the others fixed, the best w_j is soft_threshold(mean(x_j * r), lam / 2) / mean(x_j²), where x_j is the
    centred column and r is what the other features leave unexplained. No column may be constant.
    """
    n, d = X.shape
    means = X.mean(axis=0)
    Xc = X - means
    # mean(x_j * r) needs only these, so a sweep does not touch the rows.
    between, with_target = Xc.T @ Xc / n, Xc.T @ y / n
    w = np.zeros(d)
    for _ in range(MAX_SWEEPS):
        before = w.copy()
        for j in range(d):
            w[j] = 0
            w[j] = soft_threshold(with_target[j] - between[j] @ w, lam / 2) / between[j, j]
        if np.abs(w - before).max() < SETTLED:
            break
    return Fit(w, float(y.mean() - means @ w))


def lam_max(X: Array, y: Array) -> float:
    """The least lam at which lasso_fit's w is 0: the MSE's steepest slope there, max(|2/n Xc'yc|)."""
    # Centring y centres the product too.
    return float(2 * np.abs(X.T @ (y - y.mean())).max() / len(y))
