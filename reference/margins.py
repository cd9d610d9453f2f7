"""Support vector machines, with labels -1 and +1, and three ways to handle K classes, labelled 0 to K - 1."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reference.regression import Array, Fit

Integers = NDArray[np.intp]


class Subgradient(NamedTuple):
    dw: Array
    db: float


class Gradient(NamedTuple):
    dW: Array
    db: Array


def _margins(X: Array, y: Integers, w: Array, b: float) -> Array:
    """m = y (Xw + b): negative on the wrong side of the boundary, and 1 at the edge of the margin."""
    return y * (X @ w + b)


def margin_width(w: Array) -> float:
    """2 / |w|."""
    return float(2 / np.linalg.norm(w))


def svm_objective(X: Array, y: Integers, w: Array, b: float, C: float) -> float:
    """|w|² / 2 + C sum(max(0, 1 - m))."""
    return float(w @ w / 2 + C * np.maximum(0, 1 - _margins(X, y, w, b)).sum())


def svm_subgradient(X: Array, y: Integers, w: Array, b: float, C: float) -> Subgradient:
    """dw = w - C sum(y x) and db = -C sum(y), over the rows with m < 1."""
    pull = C * y * (_margins(X, y, w, b) < 1)
    return Subgradient(w - pull @ X, -float(pull.sum()))


def svm_fit(X: Array, y: Integers, C: float) -> Fit:
    """The best point on a walk from zero whose step t goes a distance of 0.98^t against the subgradient."""
    w, b = np.zeros(X.shape[1]), 0.0
    best, lowest = Fit(w, b), svm_objective(X, y, w, b, C)
    for t in range(400):
        dw, db = svm_subgradient(X, y, w, b, C)
        length = float(np.sqrt(dw @ dw + db * db))
        if not length:  # only at the optimum
            break
        rate = 0.98**t / length
        w, b = w - rate * dw, b - rate * db
        if (objective := svm_objective(X, y, w, b, C)) < lowest:
            best, lowest = Fit(w, b), objective
    return best


def support_vectors(X: Array, y: Integers, w: Array, b: float, tol: float) -> Integers:
    """The indices, in increasing order, of the rows with m <= 1 + tol."""
    return np.flatnonzero(_margins(X, y, w, b) <= 1 + tol)


def ovr_predict(X: Array, W: Array, b: Array) -> Integers:
    """For each row, the class with the highest score in XW + b; of tied classes, the smallest."""
    return np.asarray(np.argmax(X @ W + b, axis=1))


def ovo_predict(pair_scores: Array, n_classes: int) -> Integers:
    """For each row, the class with the most votes; of tied classes, the smallest.

    The columns are the pairs (0, 1), (0, 2), ..., (1, 2), ... Pair (i, j) votes for j if its score is >= 0, else for i.
    """
    first, second = np.array(list(combinations(range(n_classes), 2))).T
    winners = np.where(pair_scores >= 0, second, first)
    return np.array([np.bincount(row).argmax() for row in winners])


def softmax(scores: Array) -> Array:
    """exp(s) / sum(exp(s)), along the last axis."""
    # The shift cancels in the ratio. After it, nothing overflows and every sum is at least 1.
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))


def cross_entropy(y_true: Integers, P: Array) -> float:
    """The mean over the rows of -ln P[i, y_i]."""
    return float(-np.log(P[np.arange(len(P)), y_true]).mean())


def softmax_gradient(X: Array, y: Integers, W: Array, b: Array) -> Gradient:
    """With E = softmax(XW + b) - onehot(y): dW = X'E / n, and db is the mean of E's rows."""
    errors = softmax(X @ W + b) - np.eye(len(b))[y]
    return Gradient(X.T @ errors / len(X), errors.mean(axis=0))
