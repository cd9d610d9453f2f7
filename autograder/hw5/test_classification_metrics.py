import numpy as np
import pytest

from lingrade.suite import alternative, mistake
from reference.imbalance import confusion_matrix

pytestmark = pytest.mark.exercise("classification_metrics")


def labels(rng, tn, fp, fn, tp):
    pairs = rng.permutation(np.repeat(np.arange(4), [tn, fp, fn, tp]))
    return pairs // 2, pairs % 2


def check_key(check, rng, key):
    """A cautious classifier, then an eager one: precision is above a half and recall below, then the reverse."""
    for lows, highs in (((40, 2, 12, 6), (70, 6, 18, 11)), ((71, 19, 2, 7), (99, 30, 6, 14))):
        check.part(key).matches_reference(*labels(rng, *rng.integers(lows, highs)))


def test_accuracy(check, rng):
    """`accuracy` is the share of all predictions that are right."""
    for lows, highs in (((60, 2, 6, 3), (90, 5, 9, 6)), ((20, 19, 3, 7), (30, 30, 6, 14))):
        check.part("accuracy").matches_reference(*labels(rng, *rng.integers(lows, highs)))


def test_precision(check, rng):
    """`precision` is the share of the predicted positives that are right."""
    check_key(check, rng, "precision")


def test_recall(check, rng):
    """`recall` is the share of the actual positives that are found."""
    check_key(check, rng, "recall")


def test_f1(check, rng):
    """`f1` is the harmonic mean of precision and recall."""
    check_key(check, rng, "f1")
    check.part("f1").matches_reference(*labels(rng, *rng.integers((30, 1, 3, 20), (50, 3, 6, 30))))
    # A poor classifier, whose precision and recall add up to less than 1.
    check.part("f1").matches_reference(*labels(rng, *rng.integers((40, 12, 21, 3), (70, 20, 30, 8))))


def test_empty_denominators(check, rng):
    """A score whose denominator is 0 is 0. The others are unaffected, from next to 0 up to 1."""
    tn, fp, fn = rng.integers((20, 2, 7), (40, 7, 12))
    for counts in ((tn, 0, fn, 0), (tn, fp, 0, 0), (tn, fp, fn, 0), (tn, 0, 0, 0)):
        check.matches_reference(*labels(rng, *counts))
    check.matches_reference(*labels(rng, 0, 0, 0, fn))
    for counts in ((0, fp, fn, 0), (tn, 0, 0, 1), (1, 20 * fp + 80, 1, 1)):
        check.matches_reference(*labels(rng, *counts))


UNGUARDED = (
    "The formulas are right, but with no true positives one of them divides by zero. Precision, recall and F1 each "
    "need their own check for a denominator of 0; F1's is the one most often forgotten."
)


def has_no_true_positive(y_true, y_pred):
    return not np.any(y_true & y_pred)


def divides_by_zero(answer, y_true, y_pred):
    return has_no_true_positive(y_true, y_pred) and answer is not None and np.isnan(list(answer.values())).any()


def fills_in_ones(answer, y_true, y_pred):
    scores = {answer["precision"], answer["recall"], answer["f1"]}
    return has_no_true_positive(y_true, y_pred) and 1 in scores and scores <= {0, 1}


@mistake("classification_metrics", UNGUARDED, recognise=divides_by_zero)
def no_guards(y_true, y_pred):
    (tn, fp), (fn, tp) = confusion_matrix(y_true, y_pred, 2)
    precision = tp / (tp + fp)
    recall = tp / (tp + fn)
    f1 = 2 * precision * recall / (precision + recall)
    return {"accuracy": (tp + tn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}


@mistake("classification_metrics", UNGUARDED)
def f1_unguarded(y_true, y_pred):
    (tn, fp), (fn, tp) = confusion_matrix(y_true, y_pred, 2)
    precision = tp / (tp + fp) if tp + fp else 0
    recall = tp / (tp + fn) if tp + fn else 0
    f1 = 2 * precision * recall / (precision + recall)
    return {"accuracy": (tp + tn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}


@mistake("classification_metrics", UNGUARDED)
def f1_unguarded_in_plain_python(y_true, y_pred):
    (tn, fp), (fn, tp) = np.array(confusion_matrix(y_true, y_pred, 2)).tolist()
    precision = tp / (tp + fp) if tp + fp else 0
    recall = tp / (tp + fn) if tp + fn else 0
    f1 = 2 * precision * recall / (precision + recall)
    return {"accuracy": (tp + tn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}


@mistake("classification_metrics", UNGUARDED)
def only_f1_guarded_in_plain_python(y_true, y_pred):
    (tn, fp), (fn, tp) = np.array(confusion_matrix(y_true, y_pred, 2)).tolist()
    precision = tp / (tp + fp)
    recall = tp / (tp + fn)
    f1 = 2 * precision * recall / (precision + recall) if tp else 0
    return {"accuracy": (tp + tn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}


@mistake("classification_metrics", UNGUARDED)
def recall_unguarded_in_plain_python(y_true, y_pred):
    (tn, fp), (fn, tp) = np.array(confusion_matrix(y_true, y_pred, 2)).tolist()
    precision = tp / (tp + fp) if tp else 0
    recall = tp / (tp + fn)
    f1 = 2 * precision * recall / (precision + recall) if tp else 0
    return {"accuracy": (tp + tn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}


@mistake("classification_metrics", UNGUARDED)
def precision_unguarded_in_plain_python(y_true, y_pred):
    (tn, fp), (fn, tp) = np.array(confusion_matrix(y_true, y_pred, 2)).tolist()
    precision = tp / (tp + fp)
    recall = tp / (tp + fn) if tp else 0
    f1 = 2 * precision * recall / (precision + recall) if tp else 0
    return {"accuracy": (tp + tn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}


@mistake(
    "classification_metrics",
    "A score whose denominator is 0 comes out as 1. Here it should be 0.",
    recognise=fills_in_ones,
)
def one_where_undefined(y_true, y_pred):
    (tn, fp), (fn, tp) = confusion_matrix(y_true, y_pred, 2)
    precision = tp / (tp + fp) if tp + fp else 1
    recall = tp / (tp + fn) if tp + fn else 1
    f1 = 2 * precision * recall / (precision + recall) if tp else 0
    return {"accuracy": (tp + tn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}


@mistake(
    "classification_metrics",
    "With no true positives, `accuracy` is set to 0 along with the rest. True negatives still count towards it.",
    recognise=lambda answer, y_true, y_pred: has_no_true_positive(y_true, y_pred) and not any(answer.values()),
)
def zeroes_accuracy_too(y_true, y_pred):
    (tn, fp), (fn, tp) = confusion_matrix(y_true, y_pred, 2)
    precision = tp / (tp + fp) if tp else 0
    recall = tp / (tp + fn) if tp else 0
    f1 = 2 * precision * recall / (precision + recall) if tp else 0
    return {"accuracy": (tp + tn) / len(y_true) if tp else 0, "precision": precision, "recall": recall, "f1": f1}


@mistake(
    "classification_metrics",
    "Precision and recall have changed places, as happens when FP and FN do. A false positive is an actual 0 "
    "predicted as 1: entry `[0, 1]` of the confusion matrix.",
)
def errors_swapped(y_true, y_pred):
    (tn, fn), (fp, tp) = confusion_matrix(y_true, y_pred, 2)
    precision = tp / (tp + fp) if tp else 0
    recall = tp / (tp + fn) if tp else 0
    f1 = 2 * precision * recall / (precision + recall) if tp else 0
    return {"accuracy": (tp + tn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}


@mistake(
    "classification_metrics",
    "Class 0 is treated as the positive class. It is class 1, so TP is entry `[1, 1]` of the confusion matrix.",
)
def zero_is_positive(y_true, y_pred):
    (tp, fn), (fp, tn) = confusion_matrix(y_true, y_pred, 2)
    precision = tp / (tp + fp) if tp else 0
    recall = tp / (tp + fn) if tp else 0
    f1 = 2 * precision * recall / (precision + recall) if tp else 0
    return {"accuracy": (tp + tn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}


@mistake("classification_metrics", "TP and TN have changed places. The confusion matrix is `[[TN, FP], [FN, TP]]`.")
def corners_swapped(y_true, y_pred):
    (tp, fp), (fn, tn) = confusion_matrix(y_true, y_pred, 2)
    precision = tp / (tp + fp) if tp else 0
    recall = tp / (tp + fn) if tp else 0
    f1 = 2 * precision * recall / (precision + recall) if tp else 0
    return {"accuracy": (tp + tn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}


@mistake("classification_metrics", "TP counts every right prediction. Count only those where both labels are 1.")
def every_hit_is_positive(y_true, y_pred):
    (tn, fp), (fn, tp) = confusion_matrix(y_true, y_pred, 2)
    tp, tn = tp + tn, 0
    precision = tp / (tp + fp) if tp else 0
    recall = tp / (tp + fn) if tp else 0
    f1 = 2 * precision * recall / (precision + recall) if tp else 0
    return {"accuracy": (tp + tn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}


@mistake(
    "classification_metrics",
    "`f1` is the ordinary mean of precision and recall. It should be the harmonic mean, `2PR / (P + R)`.",
)
def arithmetic_mean(y_true, y_pred):
    (tn, fp), (fn, tp) = confusion_matrix(y_true, y_pred, 2)
    precision = tp / (tp + fp) if tp else 0
    recall = tp / (tp + fn) if tp else 0
    f1 = (precision + recall) / 2 if tp else 0
    return {"accuracy": (tp + tn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}


@mistake(
    "classification_metrics",
    "`f1` is the geometric mean of precision and recall. It should be the harmonic mean, `2PR / (P + R)`.",
)
def geometric_mean(y_true, y_pred):
    (tn, fp), (fn, tp) = confusion_matrix(y_true, y_pred, 2)
    precision = tp / (tp + fp) if tp else 0
    recall = tp / (tp + fn) if tp else 0
    f1 = np.sqrt(precision * recall) if tp else 0
    return {"accuracy": (tp + tn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}


@mistake("classification_metrics", "`f1` is half what it should be. The factor 2 in `2PR / (P + R)` is missing.")
def no_factor_two(y_true, y_pred):
    (tn, fp), (fn, tp) = confusion_matrix(y_true, y_pred, 2)
    precision = tp / (tp + fp) if tp else 0
    recall = tp / (tp + fn) if tp else 0
    f1 = precision * recall / (precision + recall) if tp else 0
    return {"accuracy": (tp + tn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}


@mistake(
    "classification_metrics",
    "`f1` divides by precision alone and then adds recall. Put brackets round `precision + recall`.",
)
def no_brackets(y_true, y_pred):
    (tn, fp), (fn, tp) = confusion_matrix(y_true, y_pred, 2)
    precision = tp / (tp + fp) if tp else 0
    recall = tp / (tp + fn) if tp else 0
    f1 = 2 * precision * recall / precision + recall if tp else 0
    return {"accuracy": (tp + tn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}


@mistake(
    "classification_metrics",
    "The sum and the product in `f1` have changed places. The product goes on top: `2PR / (P + R)`.",
)
def f1_upside_down(y_true, y_pred):
    (tn, fp), (fn, tp) = confusion_matrix(y_true, y_pred, 2)
    precision = tp / (tp + fp) if tp else 0
    recall = tp / (tp + fn) if tp else 0
    f1 = 2 * (precision + recall) / (precision * recall) if tp else 0
    return {"accuracy": (tp + tn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}


@mistake("classification_metrics", "`f1` is `TP / (TP + FP + FN)`. In counts it is `2TP / (2TP + FP + FN)`.")
def jaccard(y_true, y_pred):
    (tn, fp), (fn, tp) = confusion_matrix(y_true, y_pred, 2)
    precision = tp / (tp + fp) if tp else 0
    recall = tp / (tp + fn) if tp else 0
    f1 = tp / (tp + fp + fn) if tp else 0
    return {"accuracy": (tp + tn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}


@mistake("classification_metrics", "`f1` is `2TP / (TP + FP + FN)`. TP is doubled in the denominator too.")
def one_factor_two(y_true, y_pred):
    (tn, fp), (fn, tp) = confusion_matrix(y_true, y_pred, 2)
    precision = tp / (tp + fp) if tp else 0
    recall = tp / (tp + fn) if tp else 0
    f1 = 2 * tp / (tp + fp + fn) if tp else 0
    return {"accuracy": (tp + tn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}


@mistake(
    "classification_metrics", "`accuracy` counts only the true positives. True negatives are right predictions too."
)
def accuracy_without_negatives(y_true, y_pred):
    (_tn, fp), (fn, tp) = confusion_matrix(y_true, y_pred, 2)
    precision = tp / (tp + fp) if tp else 0
    recall = tp / (tp + fn) if tp else 0
    f1 = 2 * precision * recall / (precision + recall) if tp else 0
    return {"accuracy": tp / len(y_true), "precision": precision, "recall": recall, "f1": f1}


@mistake("classification_metrics", "`accuracy` is `TP + TN / n`. Put brackets round the sum.")
def accuracy_without_brackets(y_true, y_pred):
    (tn, fp), (fn, tp) = confusion_matrix(y_true, y_pred, 2)
    precision = tp / (tp + fp) if tp else 0
    recall = tp / (tp + fn) if tp else 0
    f1 = 2 * precision * recall / (precision + recall) if tp else 0
    return {"accuracy": tp + tn / len(y_true), "precision": precision, "recall": recall, "f1": f1}


@mistake("classification_metrics", "`accuracy` is the number of right predictions. Divide it by the number of rows.")
def accuracy_as_a_count(y_true, y_pred):
    (tn, fp), (fn, tp) = confusion_matrix(y_true, y_pred, 2)
    precision = tp / (tp + fp) if tp else 0
    recall = tp / (tp + fn) if tp else 0
    f1 = 2 * precision * recall / (precision + recall) if tp else 0
    return {"accuracy": tp + tn, "precision": precision, "recall": recall, "f1": f1}


@mistake(
    "classification_metrics",
    "`accuracy` is the share of predictions that are wrong. It should be the share that are right.",
)
def error_rate(y_true, y_pred):
    (_tn, fp), (fn, tp) = confusion_matrix(y_true, y_pred, 2)
    precision = tp / (tp + fp) if tp else 0
    recall = tp / (tp + fn) if tp else 0
    f1 = 2 * precision * recall / (precision + recall) if tp else 0
    return {"accuracy": (fp + fn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}


@mistake(
    "classification_metrics", "`recall` is the share of the negatives that are found. It should be `TP / (TP + FN)`."
)
def specificity(y_true, y_pred):
    (tn, fp), (_fn, tp) = confusion_matrix(y_true, y_pred, 2)
    precision = tp / (tp + fp) if tp else 0
    recall = tn / (tn + fp) if tn else 0
    f1 = 2 * precision * recall / (precision + recall) if tp else 0
    return {"accuracy": (tp + tn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}


@mistake(
    "classification_metrics", "`recall` divides by `TP + TN`. It should divide by the actual positives, `TP + FN`."
)
def recall_over_right_predictions(y_true, y_pred):
    (tn, fp), (_fn, tp) = confusion_matrix(y_true, y_pred, 2)
    precision = tp / (tp + fp) if tp else 0
    recall = tp / (tp + tn) if tp else 0
    f1 = 2 * precision * recall / (precision + recall) if tp else 0
    return {"accuracy": (tp + tn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}


@mistake(
    "classification_metrics",
    "`precision` divides by `TP + TN`. It should divide by the predicted positives, `TP + FP`.",
)
def precision_over_right_predictions(y_true, y_pred):
    (tn, _fp), (fn, tp) = confusion_matrix(y_true, y_pred, 2)
    precision = tp / (tp + tn) if tp else 0
    recall = tp / (tp + fn) if tp else 0
    f1 = 2 * precision * recall / (precision + recall) if tp else 0
    return {"accuracy": (tp + tn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}


@mistake("classification_metrics", "`recall` is the same as `precision`. Its denominator has FN, not FP.")
def recall_is_precision(y_true, y_pred):
    (tn, fp), (_fn, tp) = confusion_matrix(y_true, y_pred, 2)
    precision = tp / (tp + fp) if tp else 0
    recall = tp / (tp + fp) if tp else 0
    f1 = 2 * precision * recall / (precision + recall) if tp else 0
    return {"accuracy": (tp + tn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}


@mistake(
    "classification_metrics",
    "1 is added to the denominators, which changes every score. Use an `if` for a denominator of 0.",
)
def adds_one(y_true, y_pred):
    (tn, fp), (fn, tp) = confusion_matrix(y_true, y_pred, 2)
    precision = tp / (tp + fp + 1)
    recall = tp / (tp + fn + 1)
    f1 = 2 * precision * recall / (precision + recall) if tp else 0
    return {"accuracy": (tp + tn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}


@mistake("classification_metrics", "The scores are percentages. Return shares, from 0 to 1.")
def percentages(y_true, y_pred):
    (tn, fp), (fn, tp) = confusion_matrix(y_true, y_pred, 2)
    precision = 100 * tp / (tp + fp) if tp else 0
    recall = 100 * tp / (tp + fn) if tp else 0
    f1 = 2 * precision * recall / (precision + recall) if tp else 0
    return {"accuracy": 100 * (tp + tn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}


@mistake(
    "classification_metrics",
    "`f1` divides by 1 whenever `P + R` is below 1. `max(..., 1)` is a safe guard for counts, but not for "
    "fractions: use an `if`.",
)
def f1_denominator_at_least_one(y_true, y_pred):
    (tn, fp), (fn, tp) = confusion_matrix(y_true, y_pred, 2)
    precision = tp / (tp + fp) if tp else 0
    recall = tp / (tp + fn) if tp else 0
    f1 = 2 * precision * recall / max(precision + recall, 1)
    return {"accuracy": (tp + tn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}


@mistake("classification_metrics", "`precision` is the same as `recall`. Its denominator has FP, not FN.")
def precision_is_recall(y_true, y_pred):
    (tn, _fp), (fn, tp) = confusion_matrix(y_true, y_pred, 2)
    precision = tp / (tp + fn) if tp else 0
    recall = tp / (tp + fn) if tp else 0
    f1 = 2 * precision * recall / (precision + recall) if tp else 0
    return {"accuracy": (tp + tn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}


@mistake(
    "classification_metrics",
    "`precision` and `recall` divide TP by itself and then add the errors. Put brackets round `TP + FP` and `TP + FN`.",
)
def ratios_without_brackets(y_true, y_pred):
    (tn, fp), (fn, tp) = confusion_matrix(y_true, y_pred, 2)
    precision = tp / tp + fp if tp else 0
    recall = tp / tp + fn if tp else 0
    f1 = 2 * precision * recall / (precision + recall) if tp else 0
    return {"accuracy": (tp + tn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}


@alternative("classification_metrics")
def with_means(y_true, y_pred):
    precision = y_true[y_pred == 1].mean() if y_pred.any() else 0
    recall = y_pred[y_true == 1].mean() if y_true.any() else 0
    f1 = 2 / (1 / precision + 1 / recall) if precision and recall else 0
    return {"f1": f1, "recall": recall, "precision": precision, "accuracy": np.mean(y_true == y_pred)}


@alternative("classification_metrics")
def with_an_epsilon(y_true, y_pred):
    (tn, fp), (fn, tp) = confusion_matrix(y_true, y_pred, 2)
    precision = tp / (tp + fp + 1e-9)
    recall = tp / (tp + fn + 1e-9)
    f1 = 2 * precision * recall / (precision + recall + 1e-9)
    return {"accuracy": (tp + tn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}
