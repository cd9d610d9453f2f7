import numpy as np
import pytest

from autograder.edges import BESIDE_ZERO, HAIR

pytestmark = pytest.mark.exercise("ovr_predict")


def contested(data, n, d, K):
    """The scores are chosen first, and d >= K leaves room for rows that give them.

    The winner's score is the only positive one in some rows, one of several in others, and negative in the rest.
    """
    rng = data.rng
    scores = rng.permuted(np.tile(np.arange(K) * 0.4, (n, 1)), axis=1)
    scores += np.resize([0.6 - 0.4 * K, 0.5, -0.4 * K], (n, 1)) + rng.uniform(-0.1, 0.1, (n, K))
    W = np.linalg.qr(rng.normal(size=(d, K)))[0] * rng.permutation(np.geomspace(0.4, 3, K))
    b = rng.permutation(np.linspace(-1, 2, K))
    return (scores - b) @ np.linalg.pinv(W), W, b


@pytest.mark.weight(3)
def test_highest_score(check, data):
    """Picks the class with the highest score, even if several scores are positive or none is."""
    for n, d, K in ((45, 5, 3), (30, 4, 4), (12, 3, 2), (1, 6, 5)):
        check.matches_reference(*contested(data, n, d, K))
    check.matches_reference(data.rng.normal(size=(15, 2)), data.numbers((2, 6)), data.numbers(6))


def test_ties(check, rng):
    """Gives a tie to the smallest of the tied classes, but tells apart scores that are close together or huge."""
    for K in (3, 5):
        # Row i ties classes i and i + 1, in whole numbers so that nothing is rounded.
        scores = rng.permutation(3 * (np.eye(K) + np.roll(np.eye(K), 1, axis=1)))
        b = rng.integers(-3, 4, K).astype(float)
        check.matches_reference((scores - b) / 2, 2 * np.eye(K), b)
    # The last class leads narrowly; or by 1, where a sigmoid, a tanh or an `exp` would make the scores equal.
    levels, leads = np.array([0, 0.5, 50, -50, 2000, -2000]), np.array([BESIDE_ZERO, HAIR, 1, 1, 1, 1])
    scores = rng.permutation(levels[:, None] + leads[:, None] * [-1, 0, 1])
    b = rng.integers(-3, 4, 3).astype(float)
    check.matches_reference((scores - b) / 2, 2 * np.eye(3), b)
