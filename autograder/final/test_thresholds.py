"""Functions to write on thresholds."""

import numpy as np
import pytest

from autograder.edges import HAIR

# The positives and the negatives from each of four thresholds to the next, and the price of a miss.
DEAR_MISSES = [([0, 1, 0, 6], [5, 4, 0, 0], 5), ([1, 1, 1, 5], [7, 3, 2, 1], 4), ([0, 1, 1, 4], [3, 7, 4, 0], 6)]
CHEAP_MISSES = [([1, 3, 2, 1], [9, 7, 5, 1], 2), ([1, 3, 3, 1], [8, 4, 2, 2], 1)]
TIES = [([0, 1, 1, 5], [6, 3, 3, 1], 3), ([1, 1, 1, 4], [4, 4, 5, 0], 4)]


def banded(rng, positives, negatives, miss_cost, on_thresholds=False):
    thresholds = np.arange(1, 5) / 5 + rng.uniform(-0.05, 0.05, 4)
    p = np.repeat(np.tile(thresholds, 2), positives + negatives)
    p += 0 if on_thresholds else rng.uniform(0.01, 0.09, len(p))
    order = rng.permutation(len(p))
    return np.repeat([1, 0], [sum(positives), sum(negatives)])[order], p[order], thresholds, miss_cost


@pytest.mark.exercise("cheapest_threshold")
@pytest.mark.weight(3)
@pytest.mark.parametrize("cases", [DEAR_MISSES, CHEAP_MISSES], ids=["dear misses", "cheap misses"])
def test_least_cost(check, rng, cases):
    """Returns the threshold of least cost."""
    for case in cases:
        check.matches_reference(*banded(rng, *case))


@pytest.mark.exercise("cheapest_threshold")
def test_equality_counts(check, rng):
    """Predicts 1 where `p` equals the threshold, and 0 just below it."""
    for case in DEAR_MISSES + CHEAP_MISSES:
        check.matches_reference(*banded(rng, *case, on_thresholds=True))
    y_true, p, thresholds, miss_cost = banded(rng, *DEAR_MISSES[0], on_thresholds=True)
    check.matches_reference(y_true, p - HAIR, thresholds, miss_cost)


@pytest.mark.exercise("cheapest_threshold")
def test_tied_costs(check, rng):
    """Returns the smallest of equally cheap thresholds."""
    for case in TIES:
        check.matches_reference(*banded(rng, *case))


def scored(rng, tn, fp, fn, tp, on_threshold=False):
    t, counts = rng.uniform(0.2, 0.4), [tn, fp, fn, tp]
    steps = np.repeat([-1, not on_threshold] * 2, counts) * rng.uniform(0.01, 0.19, sum(counts))
    order = rng.permutation(len(steps))
    return np.repeat([0, 0, 1, 1], counts)[order], t + steps[order], t


@pytest.mark.exercise("error_rates")
@pytest.mark.weight(2)
@pytest.mark.parametrize("on_threshold", [False, True], ids=["away from the threshold", "on the threshold"])
def test_rates(check, rng, on_threshold):
    """Gives both rates."""
    for _ in range(3):
        check.matches_reference(*scored(rng, *rng.choice(np.arange(1, 12), 4, replace=False), on_threshold))
    if on_threshold:
        y_true, p, t = scored(rng, 3, 4, 2, 5, on_threshold)
        check.matches_reference(y_true, p - HAIR, t)


@pytest.mark.exercise("error_rates")
def test_one_class(check, rng):
    """A rate is 0 when its class does not occur."""
    check.matches_reference(*scored(rng, rng.integers(3, 9), 2, 0, 0))
    check.matches_reference(*scored(rng, 0, 0, 2, rng.integers(3, 9)))
