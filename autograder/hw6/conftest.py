"""Neighbourhoods and classes, built so that each special situation arises under every secret."""

import numpy as np
import pytest

# Offsets from a query. Each of the first eight rows is the nearest by one way of measuring.
DECOYS = np.array(
    [
        [0.6, 0.5, 0.4, 0.3, 0.2],  # Euclidean
        [1.1, 0.1, 0.1, 0.1, 0.1],  # the sum of absolute differences
        [0.48, 0.48, 0.48, 0.48, 0.48],  # the largest difference
        [0.0, 2.0, 2.0, 2.0, 2.0],  # the first feature
        [0.2, 0.2, 3.0, 3.0, 3.0],  # the first two features
        [0.3, 0.3, 0.2, 0.2, 4.0],  # all but the last feature
        [2.0, -2.0, 1.5, -1.5, 0.0],  # the differences, added before they are squared
        [0.35, 0.35, 0.1, 3.0, 0.1],  # standardised features, because of the next row
        [2.5, 0.0, 1.0, 60.0, 1.0],
    ]
)


class Samples:
    def __init__(self, rng, data):
        self.rng, self.data = rng, data

    def labels(self, n_classes=3):
        """Ascending, with gaps. A small set is ordered by remainder modulo 8, so it yields the second label first."""
        choices = [(3, 4, 5), (8, 9, 10), (14, 22), (23, 31)]
        return np.array([self.rng.choice(options) for options in choices[:n_classes]])

    def neighbourhood(self, targets, d, nearest=1.0):
        """(X_train, y_train, x) in a random order, given the targets from the nearest row outwards.

        Each row is at least 3% further than the last. `nearest` scales the first one's distance.
        """
        radii = self.rng.uniform(1, 2) * np.cumprod(self.rng.uniform(1.03, 1.1, len(targets)))
        radii[0] *= nearest
        directions = self.data.numbers((len(targets), d), 0.1, 1)
        return self._around_a_query(directions * (radii / np.linalg.norm(directions, axis=1))[:, None], targets)

    def decoys(self, targets):
        """(X_train, y_train, x) where each way of measuring finds another nearest row. Takes 9 distinct targets."""
        offsets = DECOYS * self.rng.uniform(0.99, 1.01, DECOYS.shape) * self.data.numbers()
        return self._around_a_query(offsets, targets)

    def _around_a_query(self, offsets, targets):
        x, order = self.data.numbers(offsets.shape[1], 1, 4), self.rng.permutation(len(targets))
        return (x + offsets)[order], np.asarray(targets)[order], x

    def classes(self, n_classes, awkward=False):
        """Shuffled labels, with at least 4 rows in each class and no two classes of one size.

        Ascending order is also a set's order and the order of first appearance, unless `awkward`, when all three
        differ if there are three classes or more.
        """
        sizes = self.rng.choice(np.arange(3, 14), n_classes, replace=False)
        labels = self.labels(n_classes) if awkward else np.sort(self.rng.choice(np.arange(1, 8), n_classes, False))
        first = labels[::-1] if awkward else labels
        return np.concatenate([first, self.rng.permutation(np.repeat(labels, sizes))])

    def measurements(self, y, d):
        """Each class has its own centre and spread in each feature, and no variance is below 0.4."""
        X = np.empty((len(y), d))
        for label, size in zip(*np.unique(y, return_counts=True), strict=True):
            spread = self.rng.permuted(
                np.tile(np.linspace(-1, 1, size) ** 3 + np.linspace(0, 1, size) ** 2, (d, 1)), axis=1
            )
            X[y == label] = spread.T * self.rng.uniform(1.2, 3, d) + self.data.numbers(d, 2, 6)
        return X

    def word_counts(self, y, d):
        """Every class uses every word, and some rows use a word more than once."""
        X = self.rng.poisson(self.rng.uniform(0.3, 3, (y.max() + 1, d))[y]).astype(float)
        first_rows = np.unique(y, return_index=True)[1]
        X[first_rows] += self.rng.integers(2, 6, (len(first_rows), d))
        return X


@pytest.fixture
def samples(rng, data):
    return Samples(rng, data)
