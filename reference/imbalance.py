"""Imbalanced classes. Labels are 0..K-1; where there are two, 1 is the positive class."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reference.regression import Array

Integers = NDArray[np.int64]

MISS_COST, ALARM_COST = 30, 1  # of a fraud that is let through, and of an honest payment that is flagged


class Undersampled(NamedTuple):
    X_kept: Array
    y_kept: Integers


def confusion_matrix(y_true: Integers, y_pred: Integers, n_classes: int) -> Integers:
    """Entry [i, j] counts the rows of actual class i that were predicted as class j."""
    counts = np.zeros((n_classes, n_classes), dtype=np.int64)
    np.add.at(counts, (y_true, y_pred), 1)  # `counts[y_true, y_pred] += 1` would count a repeated pair once
    return counts


def _ratio(part: int, whole: int) -> float:
    return part / whole if whole else 0.0


def classification_metrics(y_true: Integers, y_pred: Integers) -> dict[str, float]:
    """Precision is TP / (TP + FP), recall TP / (TP + FN), and F1 their harmonic mean; each is 0 where undefined."""
    (tn, fp), (fn, tp) = confusion_matrix(y_true, y_pred, 2).tolist()
    return {
        "accuracy": (tp + tn) / len(y_true),
        "precision": _ratio(tp, tp + fp),
        "recall": _ratio(tp, tp + fn),
        "f1": _ratio(2 * tp, 2 * tp + fp + fn),  # 2PR / (P + R) in counts, so that equal scores are exactly equal
    }


def undersample(X: Array, y: Integers, rng: np.random.Generator) -> Undersampled:
    """Every row of the rarer class, and as many of the other, drawn without replacement."""
    rare, common = sorted((np.flatnonzero(y == label) for label in np.unique(y)), key=len)
    kept = np.concatenate([rare, rng.choice(common, len(rare), replace=False)])
    return Undersampled(X[kept], y[kept])


def smote(X_minority: Array, n_new: int, k: int, rng: np.random.Generator) -> Array:
    """New rows x + gap * (z - x): x is a random row, z one of its k nearest others, and gap uniform on [0, 1)."""
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=-1)
    np.fill_diagonal(distances, np.inf)
    nearest = np.argsort(distances)[:, :k]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(k, size=n_new)]]
    return x + rng.random((n_new, 1)) * (z - x)


def balanced_class_weights(y: Integers) -> Array:
    """Entry c is n / (K * the number of rows of class c)."""
    counts = np.bincount(y)
    return len(y) / (len(counts) * counts)


def best_threshold(y_true: Integers, p: Array, thresholds: Array) -> float:
    """Of the increasing thresholds t, the first at which predicting 1 for p >= t has the highest F1."""
    scores = [classification_metrics(y_true, (p >= t).astype(np.int64))["f1"] for t in thresholds]
    return float(thresholds[np.argmax(scores)])


def fraud_probability(X: Array, w: Array, b: float) -> Array:
    """The sigmoid of Xw + b, in a form that cannot overflow. The notebook gives it."""
    p: Array = (1 + np.tanh((X @ w + b) / 2)) / 2
    return p


def weighted_fit(X: Array, y: Integers, row_weights: Array) -> tuple[Array, float]:
    """Logistic regression by Newton's method. A slight penalty keeps it finite. The notebook gives it."""
    A, shares = np.column_stack([X, np.ones(len(X))]), row_weights / np.sum(row_weights)
    theta, penalty = np.zeros(A.shape[1]), 1e-5 * np.eye(A.shape[1])
    for _ in range(15):
        p = fraud_probability(X, theta[:-1], theta[-1])
        curvature = A.T * (shares * p * (1 - p)) @ A + penalty
        theta -= np.linalg.solve(curvature, A.T @ (shares * (p - y)) + penalty @ theta)
    return theta[:-1], float(theta[-1])


def flag_frauds(X_train: Array, y_train: Integers, X_new: Array) -> Integers:
    """1 where letting the row through is expected to cost more than flagging it, by a plain logistic fit."""
    p = fraud_probability(X_new, *weighted_fit(X_train, y_train, np.ones(len(y_train))))
    return (MISS_COST * p > ALARM_COST * (1 - p)).astype(np.int64)
