import numpy as np

from lingrade.suite import alternative, base_solution, mistake


@base_solution("f_beta")
def f_beta_base(y_true, y_pred, beta):
    tp = np.sum((y_true == 1) & (y_pred == 1))
    fn = np.sum((y_true == 1) & (y_pred == 0))
    fp = np.sum((y_true == 0) & (y_pred == 1))
    whole = (1 + beta**2) * tp + beta**2 * fn + fp
    return (1 + beta**2) * tp / whole if whole else 0.0


f_beta_base.mistake(
    "This is the homework's F1: `beta` has no effect.",
    {"(1 + beta**2) * tp + beta**2 * fn": "2 * tp + fn", "(1 + beta**2) * tp / whole": "2 * tp / whole"},
)
f_beta_base.mistake(
    "`beta**2` weighs the false positives. It belongs to the false negatives: actual 1, predicted 0.",
    {"beta**2 * fn + fp": "fn + beta**2 * fp"},
)
f_beta_base.mistake(
    "`beta` is not squared.",
    {
        "(1 + beta**2) * tp + beta**2 * fn": "(1 + beta) * tp + beta * fn",
        "(1 + beta**2) * tp / whole": "(1 + beta) * tp / whole",
    },
)
f_beta_base.mistake(
    "This has `(1 + beta)**2` where the formula has `1 + beta**2`.",
    {
        "(1 + beta**2) * tp + beta**2 * fn": "(1 + beta) ** 2 * tp + beta**2 * fn",
        "(1 + beta**2) * tp / whole": "(1 + beta) ** 2 * tp / whole",
    },
)
f_beta_base.mistake(
    "With no positive label and no positive prediction, this divides 0 by 0. The score is then 0.",
    {"(1 + beta**2) * tp / whole if whole else 0.0": "(1 + beta**2) * tp / whole"},
)
f_beta_base.mistake(
    "Every right prediction is counted as a true positive. Only those of class 1 are.",
    {"(y_true == 1) & (y_pred == 1)": "y_true == y_pred"},
)


@alternative("f_beta")
def from_precision_and_recall(y_true, y_pred, beta):
    tp = y_true @ y_pred
    if tp == 0:
        return 0
    precision, recall = tp / y_pred.sum(), tp / y_true.sum()
    return (1 + beta**2) * precision * recall / (beta**2 * precision + recall)


@base_solution("balanced_accuracy")
def balanced_accuracy_base(y_true, y_pred):
    shares = []
    for c in np.unique(y_true):
        right = np.sum((y_true == c) & (y_pred == c))
        shares.append(right / np.sum(y_true == c))
    return np.mean(shares)


@mistake(
    "balanced_accuracy",
    "This is the homework's plain accuracy, in which every row has the same say. Average the classes' own shares.",
)
def gives_accuracy(y_true, y_pred):
    return np.mean(y_true == y_pred)


balanced_accuracy_base.mistake(
    "Each class's right predictions are divided by how often it is predicted. Divide by how often it occurs.",
    {"np.sum(y_true == c)": "np.sum(y_pred == c)"},
)
balanced_accuracy_base.mistake(
    "Only the classes 0 and 1 are counted. There may be more.", {"np.unique(y_true)": "(0, 1)"}, credit="none"
)
balanced_accuracy_base.mistake(
    "A class below the largest label may not occur, and then this divides 0 by 0. Loop over `np.unique(y_true)`.",
    {"np.unique(y_true)": "range(y_true.max() + 1)"},
)
balanced_accuracy_base.mistake(
    "A class that is only predicted counts as a share of 0. Leave it out.",
    {"np.unique(y_true)": "np.union1d(y_true, y_pred)", "np.sum(y_true == c)": "max(np.sum(y_true == c), 1)"},
)
balanced_accuracy_base.mistake(
    "The classes' shares are added up. Divide by the number of classes.", {"np.mean(shares)": "np.sum(shares)"}
)


@alternative("balanced_accuracy")
def by_weighting_rows(y_true, y_pred):
    return np.average(y_true == y_pred, weights=1 / np.bincount(y_true)[y_true])
