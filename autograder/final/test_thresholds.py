"""Functions to write on thresholds."""

import numpy as np
import pytest

from autograder.edges import HAIR
from lingrade.suite import alternative, mistake, valid_input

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


@valid_input("cheapest_threshold")
def has_increasing_thresholds(y_true, p, thresholds, miss_cost):
    return miss_cost > 0 and bool(np.all(np.diff(thresholds) > 0))


@mistake(
    "cheapest_threshold", "This is the homework's `best_threshold`, which maximises F1. Minimise `miss_cost * FN + FP`."
)
def maximises_f1(y_true, p, thresholds, miss_cost):
    scores = [2 * y_true[p >= t].sum() / max(y_true.sum() + np.sum(p >= t), 1) for t in thresholds]
    return thresholds[np.argmax(scores)]


@mistake(
    "cheapest_threshold", "`miss_cost` multiplies the false alarms. It is the price of a miss: actual 1, predicted 0."
)
def prices_false_alarms(y_true, p, thresholds, miss_cost):
    costs = []
    for t in thresholds:
        fn = np.sum((y_true == 1) & (p < t))
        fp = np.sum((y_true == 0) & (p >= t))
        costs.append(fn + miss_cost * fp)
    return thresholds[np.argmin(costs)]


@mistake("cheapest_threshold", "This returns the threshold of highest cost. Use `argmin`.")
def takes_the_dearest(y_true, p, thresholds, miss_cost):
    costs = []
    for t in thresholds:
        fn = np.sum((y_true == 1) & (p < t))
        fp = np.sum((y_true == 0) & (p >= t))
        costs.append(miss_cost * fn + fp)
    return thresholds[np.argmax(costs)]


@mistake("cheapest_threshold", "A row whose `p` equals the threshold is predicted 0. Use `p >= t`.")
def excludes_equality(y_true, p, thresholds, miss_cost):
    costs = []
    for t in thresholds:
        fn = np.sum((y_true == 1) & (p <= t))
        fp = np.sum((y_true == 0) & (p > t))
        costs.append(miss_cost * fn + fp)
    return thresholds[np.argmin(costs)]


@mistake("cheapest_threshold", "Of equally cheap thresholds, this returns the largest. Return the smallest.")
def takes_the_last_of_a_tie(y_true, p, thresholds, miss_cost):
    costs = []
    for t in thresholds:
        fn = np.sum((y_true == 1) & (p < t))
        fp = np.sum((y_true == 0) & (p >= t))
        costs.append(miss_cost * fn + fp)
    return thresholds[::-1][np.argmin(costs[::-1])]


@mistake("cheapest_threshold", "This is the threshold's position. Return the threshold itself.")
def returns_the_position(y_true, p, thresholds, miss_cost):
    costs = []
    for t in thresholds:
        fn = np.sum((y_true == 1) & (p < t))
        fp = np.sum((y_true == 0) & (p >= t))
        costs.append(miss_cost * fn + fp)
    return np.argmin(costs)


@mistake("cheapest_threshold", "This is the least cost. Return the threshold that has it.")
def returns_the_cost(y_true, p, thresholds, miss_cost):
    costs = []
    for t in thresholds:
        fn = np.sum((y_true == 1) & (p < t))
        fp = np.sum((y_true == 0) & (p >= t))
        costs.append(miss_cost * fn + fp)
    return min(costs)


@alternative("cheapest_threshold")
def with_a_key(y_true, p, thresholds, miss_cost):
    return min(thresholds, key=lambda t: np.where(y_true, miss_cost, 1) @ ((p >= t) != y_true))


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


@mistake(
    "error_rates",
    "These are the homework's precision and recall. The two rates count errors, each within one actual class.",
)
def gives_precision_and_recall(y_true, p, t):
    tp = y_true[p >= t].sum()
    return tp / max(np.sum(p >= t), 1), tp / max(y_true.sum(), 1)


@mistake(
    "error_rates", "The errors are divided by the number of all rows. Divide each by the size of its own actual class."
)
def divides_by_all_rows(y_true, p, t):
    negatives, positives = p[y_true == 0], p[y_true == 1]
    false_alarm_rate = np.sum(negatives >= t) / len(p)
    miss_rate = np.sum(positives < t) / len(p)
    return false_alarm_rate, miss_rate


@mistake("error_rates", "A row whose `p` equals `t` is predicted 0. Use `p >= t`.")
def spares_equality(y_true, p, t):
    negatives, positives = p[y_true == 0], p[y_true == 1]
    false_alarm_rate = np.sum(negatives > t) / max(len(negatives), 1)
    miss_rate = np.sum(positives <= t) / max(len(positives), 1)
    return false_alarm_rate, miss_rate


@mistake("error_rates", "When a class does not occur, this divides 0 by 0. Its rate is then 0.")
def divides_by_an_empty_class(y_true, p, t):
    negatives, positives = p[y_true == 0], p[y_true == 1]
    false_alarm_rate = np.sum(negatives >= t) / len(negatives)
    miss_rate = np.sum(positives < t) / len(positives)
    return false_alarm_rate, miss_rate


@mistake("error_rates", "The two rates are swapped. The false alarm rate comes first.")
def swaps_the_rates(y_true, p, t):
    negatives, positives = p[y_true == 0], p[y_true == 1]
    false_alarm_rate = np.sum(negatives >= t) / max(len(negatives), 1)
    miss_rate = np.sum(positives < t) / max(len(positives), 1)
    return miss_rate, false_alarm_rate


@alternative("error_rates")
def from_wrong_rows(y_true, p, t):
    wrong = (p >= t) != y_true
    return [wrong[y_true == c].mean() if c in y_true else 0 for c in (0, 1)]
