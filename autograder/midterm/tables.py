"""Hidden inputs for the classifiers."""

import numpy as np


def labelled_table(data, n, d, labels):
    """Uncentred rows, small enough that no exponential overflows. Both labels occur, and never equally often."""
    common, rare = data.rng.permutation(labels)
    y = data.rng.permutation(np.where(np.arange(n) < n // 3, rare, common))
    return data.numbers((n, d), 0.3, 1.2) + 0.4, y


def apart(X, y):
    """The classes moved to either side of the origin, so that one step leads to scores in the tens."""
    return X + np.where(y == 1, 12, -12)[:, None], y
