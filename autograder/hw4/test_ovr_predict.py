import numpy as np
import pytest

from autograder.edges import BESIDE_ZERO, HAIR
from lingrade.suite import alternative, mistake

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


@mistake("ovr_predict", "`b` is left out of the scores.")
def no_intercept(X, W, b):
    return np.argmax(X @ W, axis=1)


@mistake("ovr_predict", "`b` is subtracted from the scores. Add it.")
def subtracts_b(X, W, b):
    return np.argmax(X @ W - b, axis=1)


@mistake("ovr_predict", "The class with the lowest score is picked. Pick the highest.")
def lowest(X, W, b):
    return np.argmin(X @ W + b, axis=1)


@mistake("ovr_predict", "This finds the best row for each class. Find the best class for each row, with `axis=1`.")
def down_the_columns(X, W, b):
    return np.argmax(X @ W + b, axis=0)


@mistake("ovr_predict", "This is one position in the whole table of scores. Give `argmax` the argument `axis=1`.")
def no_axis(X, W, b):
    return np.argmax(X @ W + b)


@mistake("ovr_predict", "This is the highest score. Return the class that has it: `argmax`, not `max`.")
def the_score(X, W, b):
    return np.max(X @ W + b, axis=1)


@mistake("ovr_predict", "These are all the scores. Return the class with the highest one in each row.")
def all_the_scores(X, W, b):
    return X @ W + b


@mistake(
    "ovr_predict", "The first class with a positive score is picked. Compare the scores themselves, not their signs."
)
def signs(X, W, b):
    return np.argmax(X @ W + b > 0, axis=1)


@mistake("ovr_predict", "The score of the largest size is picked, even if it is negative. Leave out the `abs`.")
def sizes(X, W, b):
    return np.argmax(np.abs(X @ W + b), axis=1)


@mistake("ovr_predict", "Each score is divided by the length of its weights. Compare the scores as they are.")
def distances(X, W, b):
    return np.argmax((X @ W + b) / np.linalg.norm(W, axis=0), axis=1)


@mistake(
    "ovr_predict",
    "Rows whose scores are all negative go to class 0. The highest score wins even if it is negative, so do not start"
    " the search from a best score of 0.",
)
def best_starts_at_zero(X, W, b):
    return np.argmax(np.maximum(X @ W + b, 0), axis=1)


@mistake("ovr_predict", "The classes are numbered from 1. Number them from 0.")
def from_one(X, W, b):
    return np.argmax(X @ W + b, axis=1) + 1


def picks_a_highest_score(answer, X, W, b):
    scores = X @ W + b
    picked = np.asarray(answer)[:, None] == np.arange(len(b))
    return np.array_equal(scores[picked], scores.max(axis=1)) and np.any(answer != scores.argmax(axis=1))


@mistake(
    "ovr_predict",
    "A tie does not always go to the smallest of the tied classes. `argmax` gives it to the smallest; "
    "sorting, or `>=` in a loop, may not.",
    recognise=picks_a_highest_score,
)
def ties_to_largest(X, W, b):
    scores = X @ W + b
    return len(b) - 1 - np.argmax(scores[:, ::-1], axis=1)


@mistake(
    "ovr_predict",
    "`W` is used as if each row were a class. It has shape `(d, K)`, a column for each class, so use `X @ W`.",
)
def transposed(X, W, b):
    return np.argmax(X @ W.T + b, axis=1)


@mistake(
    "ovr_predict", "The last class with a positive score is picked. Compare the scores with each other, not with 0."
)
def last_claim(X, W, b):
    return np.max((X @ W + b > 0) * np.arange(len(b)), axis=1)


@alternative("ovr_predict")
def row_by_row(X, W, b):
    return [max(range(len(b)), key=lambda k: row @ W[:, k] + b[k]) for row in X]


@alternative("ovr_predict")
def by_sorting(X, W, b):
    return np.argsort(-(W.T @ X.T + b[:, None]), axis=0, kind="stable")[0].astype(float)
