import numpy as np
import pytest

from lingrade.suite import alternative, base_solution, mistake
from reference.imbalance import classification_metrics


@base_solution("best_threshold")
def with_a_loop(y_true, p, thresholds):
    best, best_f1 = thresholds[0], 0
    for t in thresholds:
        f1 = classification_metrics(y_true, (p >= t).astype(int))["f1"]
        if f1 > best_f1:
            best, best_f1 = t, f1
    return best


@base_solution("best_threshold")
def with_argmax(y_true, p, thresholds):
    f1 = [classification_metrics(y_true, (p >= t).astype(int))["f1"] for t in thresholds]
    return thresholds[np.argmax(f1)]


def finds_nothing(y_true, p, thresholds):
    return not np.any(p[y_true == 1] >= thresholds[0])


def is_best_among(candidates, answer, y_true, p):
    """Among so many candidates, F1 can tie, and rounding then decides which one wins."""
    f1 = np.array([classification_metrics(y_true, (p >= t).astype(int))["f1"] for t in candidates])
    return np.isclose(candidates[np.isclose(f1, f1.max())], answer).any()


def is_a_default(answer, y_true, p, thresholds):
    return finds_nothing(y_true, p, thresholds) and answer in (0, 0.5, -1)


with_argmax.mistake(
    "A probability equal to the threshold is predicted as 0. Compare with `>=`, not `>`.",
    {"(p >= t).astype(int)": "(p > t).astype(int)"},
)
with_a_loop.mistake(
    "A tie goes to the largest threshold. It should go to the smallest: replace the best only by a higher F1.",
    {"f1 > best_f1": "f1 >= best_f1"},
)
with_argmax.mistake(
    "1 is predicted for the low probabilities. Predict it where `p >= t`.",
    {"(p >= t).astype(int)": "(p < t).astype(int)"},
)
with_argmax.mistake(
    "This is the highest F1. Return the threshold that reaches it.", {"thresholds[np.argmax(f1)]": "max(f1)"}
)
with_argmax.mistake(
    "This is the best threshold's position in `thresholds`. Return the threshold itself.",
    {"thresholds[np.argmax(f1)]": "np.argmax(f1)"},
)
with_argmax.mistake(
    "The threshold comes back together with its F1. Return the threshold alone.",
    {"thresholds[np.argmax(f1)]": "thresholds[np.argmax(f1)], max(f1)"},
    recognise=lambda answer, y_true, p, thresholds: (
        len(answer) == 2
        and answer[0] in thresholds
        and answer[1] == pytest.approx(classification_metrics(y_true, (p >= answer[0]).astype(int))["f1"])
    ),
)
with_argmax.mistake("This is the threshold of lowest F1. Look for the highest.", {"np.argmax(f1)": "np.argmin(f1)"})


@mistake("best_threshold", "This is the threshold of highest accuracy. Compare the thresholds by F1.", credit="none")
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
    credit="none",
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


with_a_loop.mistake(FORGETS, {"best, best_f1 = t, f1": "best = t"})
with_a_loop.mistake(FORGETS, {"thresholds[0]": "0.5", "best, best_f1 = t, f1": "best = t"})
with_a_loop.mistake(FORGETS, {"thresholds[0]": "0", "best, best_f1 = t, f1": "best = t"})
with_a_loop.mistake(FORGETS, {"thresholds[0]": "None", "best, best_f1 = t, f1": "best = t"})
with_a_loop.mistake(NO_WINNER, {"thresholds[0]": "0.5"}, recognise=is_a_default)
with_a_loop.mistake(NO_WINNER, {"thresholds[0]": "None"})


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


with_argmax.mistake(
    "The best threshold's position is looked up in `p`. Look it up in `thresholds`.",
    {"thresholds[np.argmax(f1)]": "p[np.argmax(f1)]"},
)


@mistake(
    "best_threshold",
    "The probabilities themselves are tried as thresholds. Try only the candidates in `thresholds`.",
    recognise=lambda answer, y_true, p, _: is_best_among(np.unique(p), answer, y_true, p),
    credit="none",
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
