import numpy as np
import pytest

from autograder.edges import HAIR
from lingrade.suite import alternative, mistake
from reference.imbalance import classification_metrics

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


def finds_nothing(y_true, p, thresholds):
    return not np.any(p[y_true == 1] >= thresholds[0])


def is_best_among(candidates, answer, y_true, p):
    """Among so many candidates, F1 can tie, and rounding then decides which one wins."""
    f1 = np.array([classification_metrics(y_true, (p >= t).astype(int))["f1"] for t in candidates])
    return np.isclose(candidates[np.isclose(f1, f1.max())], answer).any()


def is_a_default(answer, y_true, p, thresholds):
    return finds_nothing(y_true, p, thresholds) and answer in (0, 0.5, -1)


@mistake("best_threshold", "A probability equal to the threshold is predicted as 0. Compare with `>=`, not `>`.")
def strictly_above(y_true, p, thresholds):
    f1 = [classification_metrics(y_true, (p > t).astype(int))["f1"] for t in thresholds]
    return thresholds[np.argmax(f1)]


@mistake(
    "best_threshold",
    "A tie goes to the largest threshold. It should go to the smallest: replace the best only by a higher F1.",
)
def last_of_a_tie(y_true, p, thresholds):
    best, best_f1 = thresholds[0], 0
    for t in thresholds:
        f1 = classification_metrics(y_true, (p >= t).astype(int))["f1"]
        if f1 >= best_f1:
            best, best_f1 = t, f1
    return best


@mistake("best_threshold", "1 is predicted for the low probabilities. Predict it where `p >= t`.")
def wrong_way_round(y_true, p, thresholds):
    f1 = [classification_metrics(y_true, (p < t).astype(int))["f1"] for t in thresholds]
    return thresholds[np.argmax(f1)]


@mistake("best_threshold", "This is the highest F1. Return the threshold that reaches it.")
def returns_the_score(y_true, p, thresholds):
    f1 = [classification_metrics(y_true, (p >= t).astype(int))["f1"] for t in thresholds]
    return max(f1)


@mistake("best_threshold", "This is the best threshold's position in `thresholds`. Return the threshold itself.")
def returns_the_position(y_true, p, thresholds):
    f1 = [classification_metrics(y_true, (p >= t).astype(int))["f1"] for t in thresholds]
    return np.argmax(f1)


@mistake(
    "best_threshold",
    "The threshold comes back together with its F1. Return the threshold alone.",
    recognise=lambda answer, y_true, p, thresholds: (
        len(answer) == 2
        and answer[0] in thresholds
        and answer[1] == pytest.approx(classification_metrics(y_true, (p >= answer[0]).astype(int))["f1"])
    ),
)
def returns_both(y_true, p, thresholds):
    f1 = [classification_metrics(y_true, (p >= t).astype(int))["f1"] for t in thresholds]
    return thresholds[np.argmax(f1)], max(f1)


@mistake("best_threshold", "This is the threshold of lowest F1. Look for the highest.")
def lowest_f1(y_true, p, thresholds):
    f1 = [classification_metrics(y_true, (p >= t).astype(int))["f1"] for t in thresholds]
    return thresholds[np.argmin(f1)]


@mistake("best_threshold", "This is the threshold of highest accuracy. Compare the thresholds by F1.")
def highest_accuracy(y_true, p, thresholds):
    accuracy = [classification_metrics(y_true, (p >= t).astype(int))["accuracy"] for t in thresholds]
    return thresholds[np.argmax(accuracy)]


# No input tells these two apart: in the solution's confusion matrix, booleans leave a recall of 1/2 at every threshold.
RECALL_HAS_NO_SAY = (
    "Recall has no say in which threshold wins. Either booleans are passed on as predictions, and then used as an "
    "index, where they are not 0 and 1: convert them with `.astype(int)`. Or precision is compared in place of F1."
)


@mistake("best_threshold", RECALL_HAS_NO_SAY)
def highest_precision(y_true, p, thresholds):
    precision = [classification_metrics(y_true, (p >= t).astype(int))["precision"] for t in thresholds]
    return thresholds[np.argmax(precision)]


@mistake(
    "best_threshold",
    "This threshold has the highest sum of precision and recall. F1 is their harmonic mean, `2PR / (P + R)`.",
)
def highest_sum(y_true, p, thresholds):
    scores = [classification_metrics(y_true, (p >= t).astype(int)) for t in thresholds]
    return thresholds[np.argmax([score["precision"] + score["recall"] for score in scores])]


@mistake(
    "best_threshold",
    "The first threshold always wins. Look for a `return` inside the loop, predictions that do not depend on the "
    "threshold (is `p` overwritten by them?), or recall in place of F1.",
)
def always_the_first(y_true, p, thresholds):
    recall = [classification_metrics(y_true, (p >= t).astype(int))["recall"] for t in thresholds]
    return thresholds[np.argmax(recall)]


@mistake(
    "best_threshold",
    "The last threshold always comes back. Return the best one, not the loop's variable, and update the best F1 "
    "along with it.",
)
def always_the_last(y_true, p, thresholds):
    return thresholds[-1]


FORGETS = "This is the last threshold with an F1 above 0. When one beats the best so far, update the best F1 too."
NO_WINNER = (
    "When every F1 is 0, no threshold beats your starting value, and that is returned. They all tie, so the smallest "
    "should win: start from `thresholds[0]`, or from a best F1 of -1."
)


@mistake("best_threshold", FORGETS)
def forgets_the_best_score(y_true, p, thresholds):
    best, best_f1 = thresholds[0], 0
    for t in thresholds:
        f1 = classification_metrics(y_true, (p >= t).astype(int))["f1"]
        if f1 > best_f1:
            best = t
    return best


@mistake("best_threshold", FORGETS)
def forgets_the_best_score_from_a_half(y_true, p, thresholds):
    best, best_f1 = 0.5, 0
    for t in thresholds:
        f1 = classification_metrics(y_true, (p >= t).astype(int))["f1"]
        if f1 > best_f1:
            best = t
    return best


@mistake("best_threshold", FORGETS)
def forgets_the_best_score_from_zero(y_true, p, thresholds):
    best, best_f1 = 0, 0
    for t in thresholds:
        f1 = classification_metrics(y_true, (p >= t).astype(int))["f1"]
        if f1 > best_f1:
            best = t
    return best


@mistake("best_threshold", FORGETS)
def forgets_the_best_score_from_none(y_true, p, thresholds):
    best, best_f1 = None, 0
    for t in thresholds:
        f1 = classification_metrics(y_true, (p >= t).astype(int))["f1"]
        if f1 > best_f1:
            best = t
    return best


@mistake("best_threshold", NO_WINNER, recognise=is_a_default)
def starts_from_a_half(y_true, p, thresholds):
    best, best_f1 = 0.5, 0
    for t in thresholds:
        f1 = classification_metrics(y_true, (p >= t).astype(int))["f1"]
        if f1 > best_f1:
            best, best_f1 = t, f1
    return best


@mistake("best_threshold", NO_WINNER)
def starts_from_none(y_true, p, thresholds):
    best, best_f1 = None, 0
    for t in thresholds:
        f1 = classification_metrics(y_true, (p >= t).astype(int))["f1"]
        if f1 > best_f1:
            best, best_f1 = t, f1
    return best


@mistake("best_threshold", "The search stops as soon as F1 falls. It can rise again, so try every threshold.")
def stops_at_a_dip(y_true, p, thresholds):
    best, best_f1 = thresholds[0], 0
    for t in thresholds:
        f1 = classification_metrics(y_true, (p >= t).astype(int))["f1"]
        if f1 > best_f1:
            best, best_f1 = t, f1
        elif f1 < best_f1:
            break
    return best


@mistake("best_threshold", "The last threshold is never tried.")
def skips_the_last(y_true, p, thresholds):
    f1 = [classification_metrics(y_true, (p >= t).astype(int))["f1"] for t in thresholds[:-1]]
    return thresholds[np.argmax(f1)]


@mistake(
    "best_threshold",
    "The answer is not one of `thresholds`. Try those candidates, not a list of your own.",
    recognise=lambda answer, y_true, p, _: is_best_among(np.linspace(0, 1, 101), answer, y_true, p),
)
def own_candidates(y_true, p, thresholds):
    thresholds = np.linspace(0, 1, 101)
    f1 = [classification_metrics(y_true, (p >= t).astype(int))["f1"] for t in thresholds]
    return thresholds[np.argmax(f1)]


PICKS_A_NAN = (
    "A threshold that finds no positive wins, as it does when its F1 is NaN: `np.argmax` picks the first NaN. Take "
    "F1 as 0 there."
)


@mistake("best_threshold", PICKS_A_NAN)
def picks_a_nan(y_true, p, thresholds):
    flagged = p >= thresholds[:, None]
    precision, recall = flagged @ y_true / flagged.sum(axis=1), flagged @ y_true / y_true.sum()
    return thresholds[np.argmax(2 * precision * recall / (precision + recall))]


@mistake("best_threshold", PICKS_A_NAN)
def guards_only_against_no_alarm(y_true, p, thresholds):
    flagged = p >= thresholds[:, None]
    precision, recall = flagged @ y_true / flagged.sum(axis=1), flagged @ y_true / y_true.sum()
    return thresholds[np.argmax(np.where(flagged.any(axis=1), 2 * precision * recall / (precision + recall), 0))]


@mistake("best_threshold", "The best threshold's position is looked up in `p`. Look it up in `thresholds`.")
def indexes_the_probabilities(y_true, p, thresholds):
    f1 = [classification_metrics(y_true, (p >= t).astype(int))["f1"] for t in thresholds]
    return p[np.argmax(f1)]


@mistake(
    "best_threshold",
    "The probabilities themselves are tried as thresholds. Try only the candidates in `thresholds`.",
    recognise=lambda answer, y_true, p, _: is_best_among(np.unique(p), answer, y_true, p),
)
def probabilities_as_candidates(y_true, p, thresholds):
    thresholds = np.unique(p)
    f1 = [classification_metrics(y_true, (p >= t).astype(int))["f1"] for t in thresholds]
    return thresholds[np.argmax(f1)]


@mistake("best_threshold", "The first threshold is never tried.")
def skips_the_first(y_true, p, thresholds):
    f1 = [classification_metrics(y_true, (p >= t).astype(int))["f1"] for t in thresholds[1:]]
    return thresholds[1 + np.argmax(f1)]


@alternative("best_threshold")
def with_a_loop(y_true, p, thresholds):
    best, best_f1 = thresholds[0], 0
    for t in thresholds:
        f1 = classification_metrics(y_true, (p >= t).astype(int))["f1"]
        if f1 > best_f1:
            best, best_f1 = t, f1
    return best


@alternative("best_threshold")
def all_at_once(y_true, p, thresholds):
    flagged = p[:, None] >= thresholds
    f1 = 2 * (y_true @ flagged) / (flagged.sum(axis=0) + y_true.sum())
    return thresholds[np.isclose(f1, f1.max())].min()


@alternative("best_threshold")
def with_a_key(y_true, p, thresholds):
    return max(thresholds, key=lambda t: classification_metrics(y_true, np.where(p < t, 0, 1))["f1"])
