"""Inputs for the classifiers. Scores are chosen first, so that none lies near 0 by accident."""

import numpy as np
import pytest


class Classes:
    def __init__(self, rng, data):
        self.rng, self.data = rng, data

    def model(self, d):
        """The length of w is well above 1, so that a missing or misplaced norm shows."""
        return self.data.numbers(d, 1.5, 3), float(self.data.numbers(low=2, high=6))

    def rows_scoring(self, scores, w, b):
        X = self.data.numbers((len(scores), len(w)))
        return X + np.outer(scores - (X @ w + b), w) / (w @ w)

    def both_sides(self, d, sign_of_b):
        """X, w and b, with rows on each side that are close to the boundary, further off, and far away."""
        w, b = self.model(d)
        b = sign_of_b * abs(b)
        close = self.rng.uniform(0.05, 0.4, self.rng.integers(1, 4))
        sizes = np.append(close, self.rng.uniform([0.6, 1.2 * abs(b), 15], [0.9, 1.8 * abs(b), 20]))
        scores = np.concatenate([sizes, -sizes * self.rng.uniform(0.9, 1.1, len(sizes))])
        return self.rows_scoring(self.rng.permutation(scores), w, b), w, b

    def exactly_scoring(self, scores, d):
        """X, w and b in small multiples of a power of 2, so that the terms add up exactly in any order."""
        X = self.rng.integers(1, 9, (len(scores), d)) * self.rng.choice([-0.5, 0.5], (len(scores), d))
        w = self.rng.choice([-2.0, -1.0, -0.5, 0.5, 1.0, 2.0], d)
        b = float(self.rng.integers(1, 9) * self.rng.choice([-0.5, 0.5]))
        X[:, -1] += (scores - (X @ w + b)) / w[-1]
        return X, w, b

    def labels(self, n):
        """0 and 1. Never balanced, and both are present unless n is 1."""
        rare = np.arange(n) < max(1, n // 3)
        return (self.rng.permutation(rare) ^ bool(self.rng.integers(2))).astype(int)


@pytest.fixture
def classes(rng, data):
    return Classes(rng, data)
