"""The functions of the final exam: twists on homeworks 4 to 6 to write, and on homeworks 1 to 3 to mend."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reference.regression import Array

Integers = NDArray[np.int64]


class ErrorRates(NamedTuple):
    false_alarm_rate: float
    miss_rate: float


def tempered_softmax(scores: Array, T: float) -> Array:
    """exp(s / T) / sum(exp(s / T)), for each row."""
    powers = np.exp((scores - scores.max(axis=1, keepdims=True)) / T)
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))


def squared_hinge_objective(X: Array, y: Integers, w: Array, b: float, C: float) -> float:
    """|w|² / 2 + C sum(max(0, 1 - m)²), where m = y (Xw + b)."""
    margins = y * (X @ w + b)
    return float(w @ w / 2 + C * np.sum(np.maximum(0, 1 - margins) ** 2))


def smoothed_cross_entropy(y_true: Integers, P: Array, eps: float) -> float:
    """The mean over the rows of -sum(Q ln P), where Q = (1 - eps) onehot(y) + eps / K."""
    n, n_classes = P.shape
    targets = (1 - eps) * np.eye(n_classes)[y_true] + eps / n_classes
    return float(-np.sum(targets * np.log(P)) / n)


def ovr_or_abstain(X: Array, W: Array, b: Array, gap: float) -> Integers:
    """For each row, the class of highest score if it leads the next by at least `gap`; otherwise -1."""
    scores = X @ W + b
    *_, second, first = np.sort(scores).T
    return np.where(first - second >= gap, scores.argmax(axis=1), -1)


def _share(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0


def f_beta(y_true: Integers, y_pred: Integers, beta: float) -> float:
    """(1 + β²) TP / (β² (TP + FN) + TP + FP), or 0 where that is undefined."""
    return _share((1 + beta**2) * np.sum(y_true & y_pred), beta**2 * y_true.sum() + y_pred.sum())


def balanced_accuracy(y_true: Integers, y_pred: Integers) -> float:
    """The mean, over the classes in y_true, of the share of the class's rows that are predicted rightly."""
    return float(np.mean([np.mean(y_pred[y_true == label] == label) for label in np.unique(y_true)]))


def cheapest_threshold(y_true: Integers, p: Array, thresholds: Array, miss_cost: int) -> float:
    """Of the increasing thresholds t, the first at which predicting 1 for p >= t has the least miss_cost FN + FP."""
    costs = [miss_cost * np.sum(p[y_true == 1] < t) + np.sum(p[y_true == 0] >= t) for t in thresholds]
    return float(thresholds[np.argmin(costs)])


def error_rates(y_true: Integers, p: Array, t: float) -> ErrorRates:
    """FP / (FP + TN) and FN / (FN + TP) of predicting 1 for p >= t; each is 0 where undefined."""
    negatives, positives = p[y_true == 0], p[y_true == 1]
    return ErrorRates(_share(np.sum(negatives >= t), len(negatives)), _share(np.sum(positives < t), len(positives)))


def distance_weighted_vote(X_train: Array, y_train: Integers, x: Array, k: int) -> int:
    """The label with the greatest sum of 1 / distance among the k rows nearest to x."""
    distances = np.linalg.norm(X_train - x, axis=1)
    nearest = np.argsort(distances)[:k]
    return int(np.bincount(y_train[nearest], weights=np.reciprocal(distances[nearest])).argmax())


def radius_regress(X_train: Array, y_train: Array, x: Array, radius: float) -> float:
    """The mean target of the rows at most `radius` from x; if there are none, the nearest row's target."""
    distances = np.linalg.norm(X_train - x, axis=1)
    return float(y_train[distances <= max(radius, distances.min())].mean())


def presence_probs(X: Array, y: Integers, alpha: float) -> Array:
    """For each class and word: (the class's documents that use the word + alpha) / (all its documents + 2 alpha)."""
    classes, sizes = np.unique(y, return_counts=True)
    using = np.array([np.sum(X[y == label] > 0, axis=0) for label in classes])
    return np.asarray((using + alpha) / (sizes[:, np.newaxis] + 2 * alpha))


def nearest_mean(X_train: Array, y_train: Integers, X: Array) -> Integers:
    """For each row of X, the label of the class whose mean training row is nearest."""
    classes = np.unique(y_train)
    means = np.array([X_train[y_train == label].mean(axis=0) for label in classes])
    return np.asarray(classes[np.linalg.norm(X[:, np.newaxis] - means, axis=2).argmin(axis=1)])


def forecast_error(X: Array, y: Array, start: int) -> float:
    """The RMSE over the rows from `start` on, each predicted by least squares on all the rows before it."""
    A = np.column_stack([X, np.ones(len(X))])
    residuals = [A[i] @ np.linalg.lstsq(A[:i], y[:i])[0] - y[i] for i in range(start, len(y))]
    return float(np.sqrt(np.mean(np.square(residuals))))


def running_log_loss(X: Array, y: Integers, lr: float) -> float:
    """The mean log-loss of one pass from zeros, in which each row is scored and then learnt from."""
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for i, x in enumerate(X):
        p = 1 / (1 + np.exp(-(x @ w + b)))
        losses.append(-np.log(p if y[i] else 1 - p))
        w, b = w - lr * (p - y[i]) * x, b - lr * (p - y[i])
    return float(np.mean(losses))


def updates_per_row(X: Array, y: Integers, n_epochs: int) -> Integers:
    """How many updates each row causes in n_epochs passes of the perceptron, from zeros and with a rate of 1."""
    w, b, counts = np.zeros(X.shape[1]), 0.0, np.zeros(len(X), dtype=np.int64)
    for _ in range(n_epochs):
        for i, x in enumerate(X):
            if y[i] * (x @ w + b) <= 0:
                w, b = w + y[i] * x, b + y[i]
                counts[i] += 1
    return counts


def ridge_training_errors(X: Array, y: Array, lams: Array) -> Array:
    """For each lam, the MSE on X and y of the fit that minimises MSE + lam * sum(w²), with a free intercept."""
    n, d = X.shape
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    fits = [np.linalg.solve(Xc.T @ Xc + n * lam * np.eye(d), Xc.T @ yc) for lam in lams]
    return np.array([np.mean((Xc @ w - yc) ** 2) for w in fits])
