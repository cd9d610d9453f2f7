"""Hidden inputs, drawn from the course's secret through the `rng` fixture.

Natural data hides bugs, so here sizes vary, nothing is centred or zero, and columns are correlated.
"""

import numpy as np
import pytest

# The ranges of n and d.
SHAPES = {
    "several features": ((20, 40), (3, 6)),
    "one feature": ((8, 15), (1, 1)),
    "more features than rows": ((3, 5), (6, 9)),
    "one row": ((1, 1), (2, 5)),
    "as many rows as features": ((4, 4), (4, 4)),
}


class Data:
    def __init__(self, rng):
        self.rng = rng

    def numbers(self, size=None, low=0.5, high=3.0):
        """Of either sign, and never so near zero that leaving one out would go unnoticed."""
        return self.rng.uniform(low, high, size) * self.rng.choice([-1.0, 1.0], size)

    def features(self, shape):
        n, d = (int(self.rng.integers(low, high + 1)) for low, high in SHAPES[shape])
        # Evenly spread values in a random order: no draw can make a column nearly constant.
        spread = np.column_stack([self.rng.permutation(np.linspace(-1.5, 1.5, n)) for _ in range(d)])
        shared = self.rng.uniform(-0.8, 0.8, (n, 1))
        return (spread + shared) * self.rng.uniform(0.5, 2.5, d) + self.numbers(d, 1, 3)

    def model(self, X):
        return self.numbers(X.shape[1]), float(self.numbers(low=2, high=6))

    def regression(self, shape, noise=1.0):
        X = self.features(shape)
        w, b = self.model(X)
        return X, X @ w + b + noise * self.numbers(len(X), 0.1, 1.5)

    def predictions(self, error):
        """Targets, and biased predictions of them that no least-squares fit would make."""
        n = int(self.rng.integers(8, 30))
        y_true = self.rng.permutation(np.linspace(-4, 4, n)) + self.numbers(n, 0, 0.5) + self.numbers(low=5, high=9)
        return y_true, y_true + error * (self.numbers(n, 0.3, 1.5) + self.numbers(low=0.4, high=0.8))


@pytest.fixture
def data(rng):
    return Data(rng)
