"""Numbers that can be worked with by hand."""

import numpy as np


def nonzero(rng, most, size=None):
    return rng.integers(1, most, size, endpoint=True) * rng.choice([-1, 1], size)


def rows(rng, n, d, most):
    """Different rows of whole numbers, none of them 0."""
    while True:
        X = nonzero(rng, most, (n, d))
        if len(np.unique(X, axis=0)) == n:
            return X


def near_misses(rng, d):
    """X, y, w and b: four rows, and a model that misses each by a little."""
    X, w, b = rows(rng, 4, d, 4), nonzero(rng, 3, d), nonzero(rng, 5)
    return X, X @ w + b + nonzero(rng, 4, 4), w, b
