import numpy as np
import pytest

from autograder.edges import HUGE, TINY

pytestmark = pytest.mark.exercise("lam_max")


def table(rng, pulls, spreads, centred=False):
    """X and y, where the columns have about these covariances with y, and these deviations.

    No draw changes which column decides. The columns are correlated, and y is not of variance 1.
    """
    n, d = int(rng.integers(15, 40)), len(pulls)
    # Columns of mean 0 and variance 1, with no correlation at all. The last is the noise.
    plain = np.sqrt(n) * np.linalg.qr(np.column_stack([np.ones(n), rng.normal(size=(n, d + 1))]))[0][:, 1:]
    mixing = np.linalg.cholesky(0.4 + 0.6 * np.eye(d))
    X = plain[:, :d] @ mixing.T * spreads * rng.uniform(0.95, 1.05, d)
    y = X @ np.linalg.solve(X.T @ X / n, pulls * rng.uniform(0.95, 1.05, d)) + rng.uniform(1.5, 2.5) * plain[:, d]
    if not centred:
        X, y = X + rng.uniform(2, 4, d) * rng.choice([-1, 1], d), y + rng.uniform(5, 9) * rng.choice([-1, 1])
    return X, y


def test_centred(check, rng):
    """Finds the penalty for centred features of equal spread, which all rise with the target."""
    for pulls in ([3], [2, 5, 1], [1.5, 0.5, 1, 0.8, 2.5]):
        X, y = table(rng, pulls, 1, centred=True)
        check.matches_reference(X / X.std(axis=0), y)


def test_free_intercept(check, rng):
    """Finds it for data that is not centred, with features of different spreads."""
    # The column that decides has neither the highest correlation nor the largest least-squares weight.
    for pulls, spreads in (([4], [1.6]), ([6, 4, 1], [2.5, 0.6, 1.2]), ([2, 1, 3, 0.5], [0.5, 1.5, 2, 0.8])):
        check.matches_reference(*table(rng, pulls, spreads))


def test_either_sign(check, rng):
    """Finds it whether the last weight to reach zero is positive or negative."""
    for pulls, spreads in (([-3], [0.7]), ([2, -5, 1], [0.6, 2, 1.3]), ([-1, -4, -2.5], [1.4, 1.8, 0.7])):
        check.matches_reference(*table(rng, pulls, spreads))
    check.matches_reference(*table(rng, [5, -3, 1, -2], [2, 0.8, 1.2, 1.5]))


@pytest.mark.weight(0.5)
def test_extremes(check, data, rng):
    """Copes with more features than rows, tiny and huge units, and a constant target."""
    check.matches_reference(*data.regression("more features than rows"))
    X, y = table(rng, [2, -5, 1], [0.6, 2, 1.3])
    check.matches_reference(X * [HUGE, 1, 1], y)
    check.matches_reference(X, y * TINY)
    check.matches_reference(X, np.full(len(X), float(rng.integers(2, 9))))
