import numpy as np

from lingrade.suite import alternative, base_solution, mistake
from reference.imbalance import confusion_matrix


@base_solution("classification_metrics")
def base(y_true, y_pred):
    (tn, fp), (fn, tp) = confusion_matrix(y_true, y_pred, 2)
    precision = tp / (tp + fp) if tp else 0
    recall = tp / (tp + fn) if tp else 0
    f1 = 2 * precision * recall / (precision + recall) if tp else 0
    return {"accuracy": (tp + tn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}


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


base.mistake(
    UNGUARDED,
    {
        "tp / (tp + fp) if tp else 0": "tp / (tp + fp) if tp + fp else 0",
        "tp / (tp + fn) if tp else 0": "tp / (tp + fn) if tp + fn else 0",
        "2 * precision * recall / (precision + recall) if tp else 0": "2 * precision * recall / (precision + recall)",
    },
)


@mistake("classification_metrics", UNGUARDED)
def f1_unguarded_in_plain_python(y_true, y_pred):
    (tn, fp), (fn, tp) = np.array(confusion_matrix(y_true, y_pred, 2)).tolist()
    precision = tp / (tp + fp) if tp + fp else 0
    recall = tp / (tp + fn) if tp + fn else 0
    f1 = 2 * precision * recall / (precision + recall)
    return {"accuracy": (tp + tn) / len(y_true), "precision": precision, "recall": recall, "f1": f1}


base.mistake(
    UNGUARDED,
    {
        "confusion_matrix(y_true, y_pred, 2)": "np.array(confusion_matrix(y_true, y_pred, 2)).tolist()",
        "tp / (tp + fp) if tp else 0": "tp / (tp + fp)",
        "tp / (tp + fn) if tp else 0": "tp / (tp + fn)",
    },
)
base.mistake(
    UNGUARDED,
    {
        "confusion_matrix(y_true, y_pred, 2)": "np.array(confusion_matrix(y_true, y_pred, 2)).tolist()",
        "tp / (tp + fn) if tp else 0": "tp / (tp + fn)",
    },
)
base.mistake(
    UNGUARDED,
    {
        "confusion_matrix(y_true, y_pred, 2)": "np.array(confusion_matrix(y_true, y_pred, 2)).tolist()",
        "tp / (tp + fp) if tp else 0": "tp / (tp + fp)",
    },
)
base.mistake(
    "A score whose denominator is 0 comes out as 1. Here it should be 0.",
    {
        "tp / (tp + fp) if tp else 0": "tp / (tp + fp) if tp + fp else 1",
        "tp / (tp + fn) if tp else 0": "tp / (tp + fn) if tp + fn else 1",
    },
    recognise=fills_in_ones,
)
base.mistake(
    "With no true positives, `accuracy` is set to 0 along with the rest. True negatives still count towards it.",
    {"(tp + tn) / len(y_true)": "(tp + tn) / len(y_true) if tp else 0"},
    recognise=lambda answer, y_true, y_pred: has_no_true_positive(y_true, y_pred) and not any(answer.values()),
)
base.mistake(
    "Precision and recall have changed places, as happens when FP and FN do. A false positive is an actual 0 "
    "predicted as 1: entry `[0, 1]` of the confusion matrix.",
    {"(tn, fp), (fn, tp)": "(tn, fn), (fp, tp)"},
)
base.mistake(
    "Class 0 is treated as the positive class. It is class 1, so TP is entry `[1, 1]` of the confusion matrix.",
    {"(tn, fp), (fn, tp)": "(tp, fn), (fp, tn)"},
)
base.mistake(
    "TP and TN have changed places. The confusion matrix is `[[TN, FP], [FN, TP]]`.",
    {"(tn, fp), (fn, tp)": "(tp, fp), (fn, tn)"},
)
base.mistake(
    "TP counts every right prediction. Count only those where both labels are 1.",
    {"precision = tp / (tp + fp) if tp else 0": "tp, tn = tp + tn, 0\nprecision = tp / (tp + fp) if tp else 0"},
    credit="one slip",
)
base.mistake(
    "`f1` is the ordinary mean of precision and recall. It should be the harmonic mean, `2PR / (P + R)`.",
    {"2 * precision * recall / (precision + recall)": "(precision + recall) / 2"},
)
base.mistake(
    "`f1` is the geometric mean of precision and recall. It should be the harmonic mean, `2PR / (P + R)`.",
    {"2 * precision * recall / (precision + recall)": "np.sqrt(precision * recall)"},
)
base.mistake(
    "`f1` is half what it should be. The factor 2 in `2PR / (P + R)` is missing.", {"2 * precision": "precision"}
)
base.mistake(
    "`f1` divides by precision alone and then adds recall. Put brackets round `precision + recall`.",
    {"2 * precision * recall / (precision + recall)": "2 * precision * recall / precision + recall"},
)
base.mistake(
    "The sum and the product in `f1` have changed places. The product goes on top: `2PR / (P + R)`.",
    {"2 * precision * recall / (precision + recall)": "2 * (precision + recall) / (precision * recall)"},
)
base.mistake(
    "`f1` is `TP / (TP + FP + FN)`. In counts it is `2TP / (2TP + FP + FN)`.",
    {"2 * precision * recall / (precision + recall)": "tp / (tp + fp + fn)"},
    credit="one slip",
)
base.mistake(
    "`f1` is `2TP / (TP + FP + FN)`. TP is doubled in the denominator too.",
    {"2 * precision * recall / (precision + recall)": "2 * tp / (tp + fp + fn)"},
    credit="one slip",
)
base.mistake(
    "`accuracy` counts only the true positives. True negatives are right predictions too.",
    {"(tp + tn) / len(y_true)": "tp / len(y_true)"},
)
base.mistake(
    "`accuracy` is `TP + TN / n`. Put brackets round the sum.", {"(tp + tn) / len(y_true)": "tp + tn / len(y_true)"}
)
base.mistake(
    "`accuracy` is the number of right predictions. Divide it by the number of rows.",
    {"(tp + tn) / len(y_true)": "tp + tn"},
)
base.mistake(
    "`accuracy` is the share of predictions that are wrong. It should be the share that are right.",
    {"tp + tn": "fp + fn"},
)
base.mistake(
    "`recall` is the share of the negatives that are found. It should be `TP / (TP + FN)`.",
    {"tp / (tp + fn) if tp else 0": "tn / (tn + fp) if tn else 0"},
)
base.mistake(
    "`recall` divides by `TP + TN`. It should divide by the actual positives, `TP + FN`.", {"tp + fn": "tp + tn"}
)
base.mistake(
    "`precision` divides by `TP + TN`. It should divide by the predicted positives, `TP + FP`.", {"tp + fp": "tp + tn"}
)
base.mistake("`recall` is the same as `precision`. Its denominator has FN, not FP.", {"tp + fn": "tp + fp"})
base.mistake(
    "1 is added to the denominators, which changes every score. Use an `if` for a denominator of 0.",
    {"tp / (tp + fp) if tp else 0": "tp / (tp + fp + 1)", "tp / (tp + fn) if tp else 0": "tp / (tp + fn + 1)"},
    credit="one slip",
)
base.mistake(
    "The scores are percentages. Return shares, from 0 to 1.",
    {
        "tp / (tp + fp)": "100 * tp / (tp + fp)",
        "tp / (tp + fn)": "100 * tp / (tp + fn)",
        "(tp + tn) / len(y_true)": "100 * (tp + tn) / len(y_true)",
    },
)
base.mistake(
    "`f1` divides by 1 whenever `P + R` is below 1. `max(..., 1)` is a safe guard for counts, but not for "
    "fractions: use an `if`.",
    {
        "2 * precision * recall / (precision + recall) if tp else 0": (
            "2 * precision * recall / max(precision + recall, 1)"
        ),
    },
    credit="one slip",
)
base.mistake("`precision` is the same as `recall`. Its denominator has FP, not FN.", {"tp + fp": "tp + fn"})
base.mistake(
    "`precision` and `recall` divide TP by itself and then add the errors. Put brackets round `TP + FP` and `TP + FN`.",
    {"tp / (tp + fp)": "tp / tp + fp", "tp / (tp + fn)": "tp / tp + fn"},
)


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
