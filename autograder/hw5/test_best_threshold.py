import numpy as np
import pytest

from autograder.edges import HAIR

pytestmark = pytest.mark.exercise("best_threshold")


# How many rows lie between each threshold and the next. F1 dips before its peak at BEST, and recall, precision plus
# recall, accuracy and precision each peak at a threshold of their own.
POSITIVES = [0, 6, 1, 4, 4, 4, 1]
NEGATIVES = [12, 14, 16, 5, 2, 0, 1]
BEST = 3


def problem(rng):
    edges = np.cumsum(rng.uniform(0.05, 0.11, len(POSITIVES) + 2))
    counts = np.array([[rng.integers(1, 30), *NEGATIVES], [0, *POSITIVES]])  # some lie below every threshold
    y_true, step = np.divmod(rng.permutation(np.repeat(np.arange(counts.size), counts.ravel())), counts.shape[1])
    return y_true, rng.uniform(edges[step] + 0.01, edges[step + 1] - 0.01), edges[1:-1]


@pytest.mark.weight(3)
def test_highest_f1(check, rng):
    """Returns the threshold of highest F1, wherever it stands among the candidates."""
    for part in (
        slice(None),
        slice(BEST, None),
        slice(BEST + 1),
        slice(BEST),
        slice(BEST + 1, None),
        slice(1, None, 2),
    ):
        y_true, p, thresholds = problem(rng)
        check.matches_reference(y_true, p, thresholds[part])


def test_equal_to_the_threshold(check, rng):
    """Predicts 1 where the probability is exactly the threshold, and 0 just below it."""
    for scale in (1, 0.4):
        y_true, p, thresholds = problem(rng)
        p[(y_true == 1) & (thresholds[BEST] < p) & (p < thresholds[BEST + 1])] = thresholds[BEST]
        check.matches_reference(y_true, p * scale, thresholds * scale)
    y_true, p, thresholds = problem(rng)
    p[(y_true == 0) & (thresholds[BEST - 1] < p) & (p < thresholds[BEST])] = thresholds[BEST] - HAIR
    check.matches_reference(y_true, p, thresholds)
    # Only the rows at exactly 1 are positive.
    check.matches_reference(np.array([0, 1, 0, 1]), np.array([0, 1, 0.7, 1]), np.array([0, 0.5, 1]))


def test_ties(check, rng):
    """Returns the smallest of several thresholds with the same highest F1, but not if it is slightly worse."""
    for scale in (1, 0.4):
        y_true, p, thresholds = problem(rng)
        # These make the same predictions, so their F1 is equal however it is rounded.
        tied = thresholds[BEST] + [0.003, 0.006]
        check.matches_reference(y_true, p * scale, np.union1d(thresholds, tied) * scale)
    # No tie: the second threshold gives up one positive and two negatives, which raises F1 from 80/119 to 78/116.
    thresholds, counts = np.array([0.2, 0.4, 0.8]) + rng.uniform(0, 0.1), [1, 2, 36, 37, 3]
    y_true, p = np.repeat([1, 0, 1, 0, 1], counts), np.repeat(thresholds[[0, 0, 1, 1, 2]] + 0.05, counts)
    order = rng.permutation(len(p))
    check.matches_reference(y_true[order], p[order], thresholds)


def test_nothing_found(check, rng):
    """Takes F1 as 0 at a threshold that finds no positive, even if that is so of them all."""
    y_true, p, thresholds = problem(rng)
    too_high = np.array([0.6, 0.7, 0.8]) + rng.uniform(0.01, 0.09)
    check.matches_reference(y_true, p / 2, np.append(thresholds / 2, too_high))
    check.matches_reference(y_true, p / 2, too_high)
    # A threshold that flags only negatives has a precision and a recall, but both are 0.
    y_true, p, thresholds = problem(rng)
    check.matches_reference(np.append(y_true, 0), np.append(p / 2, 0.95), np.append(thresholds / 2, too_high[0]))
    check.matches_reference(0 * y_true, p, thresholds)
