"""Linear classifiers. Labels are -1 and +1 for the perceptron, and 0 and 1 for logistic regression."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reference.regression import Array, Fit

Labels = NDArray[np.int64]


class Gradient(NamedTuple):
    dw: Array
    db: float


def predict_sign(X: Array, w: Array, b: float) -> Labels:
    """+1 where Xw + b >= 0, and -1 elsewhere."""
    return np.where(X @ w + b >= 0, 1, -1)


def signed_distance(X: Array, w: Array, b: float) -> Array:
    """(Xw + b) / ||w||, which is positive on the side that w points to."""
    return (X @ w + b) / float(np.linalg.norm(w))


def perceptron_update(x: Array, y: int, w: Array, b: float, lr: float) -> Fit:
    """w + lr * y * x and b + lr * y if y * (x.w + b) <= 0; otherwise w and b as they were."""
    if y * (x @ w + b) <= 0:
        return Fit(w + lr * y * x, b + lr * y)
    return Fit(w, b)


def perceptron_fit(X: Array, y: Labels, lr: float, max_epochs: int) -> Fit:
    """Updates from zeros, in row order, until a pass changes nothing or max_epochs passes are done."""
    model = Fit(np.zeros(X.shape[1]), 0.0)
    for _ in range(max_epochs):
        before = np.append(*model)
        for row, label in zip(X, y.tolist(), strict=True):
            model = perceptron_update(row, label, model.w, model.b, lr)
        # Updates that cancel out also end the loop here, but every later pass would only repeat them.
        if np.array_equal(np.append(*model), before):
            break
    return model


def pocket_fit(X: Array, y: Labels, lr: float, max_epochs: int) -> Fit:
    """Of the models that perceptron_fit passes through, the first with the fewest rows at y * score <= 0."""
    models = [Fit(np.zeros(X.shape[1]), 0.0)]
    # After a clean pass nothing changes, so there is no need to stop at one.
    for _ in range(max_epochs):
        for row, label in zip(X, y.tolist(), strict=True):
            models.append(perceptron_update(row, label, *models[-1], lr))
    return min(models, key=lambda model: np.count_nonzero(y * (X @ model.w + model.b) <= 0))


def sigmoid(z: Array) -> Array:
    """1 / (1 + exp(-z)), written as exp(-log(1 + exp(-z))) so that nothing overflows."""
    return np.asarray(np.exp(-np.logaddexp(0, -z)))


def log_loss(y_true: Labels, p: Array) -> float:
    """-mean(y log p + (1 - y) log(1 - p)), where no outcome counts as less likely than 1e-15."""
    likelihoods = np.where(y_true == 1, p, 1 - p)
    return -float(np.mean(np.log(np.maximum(likelihoods, 1e-15))))


def logistic_gradient(X: Array, y: Labels, w: Array, b: float) -> Gradient:
    """Of the mean log-loss: X'(p - y) / n and mean(p - y), where p = sigmoid(Xw + b)."""
    errors = sigmoid(X @ w + b) - y
    return Gradient(X.T @ errors / len(y), float(errors.mean()))


def logistic_fit(X: Array, y: Labels, lr: float, n_steps: int) -> Fit:
    """n_steps steps of gradient descent on the mean log-loss, from zeros."""
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        dw, db = logistic_gradient(X, y, w, b)
        w, b = w - lr * dw, b - lr * db
    return Fit(w, b)
