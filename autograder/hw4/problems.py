"""Hidden inputs that several exercises share. Each is built backwards from the situation that it must show."""

from functools import lru_cache

import numpy as np

from reference.margins import svm_fit, svm_objective

CLEAR = 1e-6  # no rounding bridges a gap this wide


def is_exact(*values):
    """In sixty-fourths, so that no way of working out a score rounds it."""
    return not any(np.any(np.multiply(value, 64) % 1) for value in values)


def both_signs(rng, n):
    """Labels, more of one than of the other."""
    return rng.permutation(np.where(np.arange(n) < n // 3, 1, -1)) * rng.choice([-1, 1])


def mixed_margins(rng, n):
    """Well and barely misclassified, inside the margin, just beyond it and far beyond it; none near a kink."""
    ranges = np.array([(0.2, 0.8), (-2.5, -1.4), (1.3, 1.8), (-0.8, -0.2), (2.3, 4.0)])
    return rng.uniform(*ranges[np.arange(n) % len(ranges)].T)


def with_margins(data, margins, d):
    """X, y, w and b, such that y * (Xw + b) is `margins`."""
    y = both_signs(data.rng, len(margins))
    w, b = data.numbers(d, 0.4, 0.9) * data.rng.choice([0.5, 3.0]), float(data.numbers(low=1.2, high=2.5))
    X = data.rng.normal(size=(len(y), d)) + data.numbers(d)
    return X + np.outer(y * margins - X @ w - b, w / (w @ w)), y, w, b


def with_exact_margins(data, margins, d):
    """The same in halves and quarters, so that no way of working out a margin rounds it."""
    y = both_signs(data.rng, len(margins))
    X, w, b = np.round(2 * data.numbers((len(y), d))) / 2, np.round(2 * data.numbers(d)) / 2, round(data.numbers(low=1))
    w[0] = data.rng.choice([-2, 2])
    X[:, 0] += (y * margins - X @ w - b) / w[0]
    return X, y, w, float(b)


def models(data):
    """X, y, w, b and C, with rows of every kind. An odd number of rows pay, so their labels cannot cancel."""
    for n, d, (low, high) in ((25, 4, (2, 6)), (8, 1, (0.1, 0.4)), (5, 5, (10, 30)), (1, 3, (1.5, 3))):
        yield *with_margins(data, mixed_margins(data.rng, n), d), round(data.rng.uniform(low, high), 2)


def solved_svm(rng, d, C, inside, edge_weight, outside):
    """X, y and the least possible objective, which is known because the rows are placed to meet the KKT conditions.

    Each class has a row at each of the margins `inside` (multiplier C) and two rows on the edge (multipliers near
    `edge_weight`, below C). The `outside` rows beyond the edge (multiplier 0) go mostly to one class.
    """
    multipliers = np.concatenate([np.full(len(inside), C), edge_weight * rng.uniform(0.8, 1.2, 2)])
    alpha = np.concatenate([multipliers, multipliers, np.zeros(outside)])  # so that sum(alpha y) = 0
    y = np.concatenate([np.repeat([1, -1], len(multipliers)), both_signs(rng, outside)])
    margins = np.concatenate([inside, [1, 1], inside, [1, 1], rng.uniform(1.2, 2.2, outside)])

    # w = sum(alpha y x) fixes the length of w, and makes the parts of the rows that lie across w cancel.
    length, pull = np.sqrt(alpha @ margins), alpha * y
    across = rng.uniform(-1.5, 1.5, (len(y), d - 1))
    across -= np.outer(pull, pull @ across) / (pull @ pull)
    along = y * margins / length + rng.uniform(0.8, 1.2) * rng.choice([-1, 1])  # the shift calls for an intercept
    rotation = np.linalg.qr(rng.normal(size=(d, d)))[0]
    X, order = np.column_stack([along, across]) @ rotation, rng.permutation(len(y))
    return X[order], y[order], length**2 / 2 + C * np.maximum(0, 1 - margins).sum()


def solvable_svm(rng, d, C, gap, **layout):
    """A `solved_svm` that the statement's recipe gets within `gap` of. The rare one that stalls it is drawn again."""
    for _ in range(5):
        X, y, least = solved_svm(rng, d, C, **layout)
        if objective_of_recipe(X, y, C) <= (1 + gap) * least:
            break
    return X, y, least


def objective_of_recipe(X, y, C):
    return _objective_of_recipe(tuple(map(tuple, X)), tuple(y), C)


@lru_cache(maxsize=256)  # every submission meets the same problems
def _objective_of_recipe(rows, labels, C):
    X, y = np.array(rows), np.array(labels)
    return svm_objective(X, y, *svm_fit(X, y, C), C)


def every_class(rng, n, K):
    """Labels that include the last class, and all the others if there is room."""
    spare = rng.choice(K, n, p=np.arange(K, 0, -1) / (K * (K + 1) / 2))
    return rng.permutation(np.concatenate([np.arange(K)[::-1], spare])[:n])
