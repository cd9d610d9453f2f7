"""Finding the rule is the exercise, so no explanation gives the threshold or the weights."""

import numpy as np

from lingrade.suite import alternative, base_solution, equivalent, mistake
from reference.imbalance import (
    ALARM_COST,
    MISS_COST,
    balanced_class_weights,
    best_threshold,
    fraud_probability,
    undersample,
    weighted_fit,
)


@base_solution("flag_frauds")
def base(X_train, y_train, X_new):
    w, b = weighted_fit(X_train, y_train, np.ones(len(y_train)))
    p = fraud_probability(X_new, w, b)
    threshold = ALARM_COST / (ALARM_COST + MISS_COST)
    return (p > threshold).astype(int)


base.mistake(
    "You flag a payment only when fraud is likelier than not. That makes the fewest errors, but the two kinds of error "
    "do not cost the same.",
    {"ALARM_COST / (ALARM_COST + MISS_COST)": "0.5"},
    credit="none",
)


@mistake(
    "flag_frauds",
    "You flag the payments that a fit to classes of equal weight would flag. That prices a miss by how rare frauds "
    "are, and not by what it costs.",
    credit="none",
)
def balances_the_classes(X_train, y_train, X_new):
    w, b = weighted_fit(X_train, y_train, balanced_class_weights(y_train)[y_train])
    return (fraud_probability(X_new, w, b) > 0.5).astype(int)


base.mistake(
    "You flag every payment that is riskier than the average one. That depends on how rare frauds are, and not on "
    "what the errors cost.",
    {"ALARM_COST / (ALARM_COST + MISS_COST)": "y_train.mean()"},
    credit="none",
)


@mistake(
    "flag_frauds",
    "Your threshold is the one of highest F1. F1 knows nothing of what the errors cost, and this detector is judged "
    "by its cost.",
    credit="none",
)
def tunes_for_f1(X_train, y_train, X_new):
    w, b = weighted_fit(X_train, y_train, np.ones(len(y_train)))
    threshold = best_threshold(y_train, fraud_probability(X_train, w, b), np.arange(1, 51) / 100)
    return (fraud_probability(X_new, w, b) >= threshold).astype(int)


base.mistake(
    "You raise too many alarms, because two remedies are stacked. A fit to balanced classes overstates the chance of "
    "fraud, and your threshold takes its word for it.",
    {"np.ones(len(y_train))": "balanced_class_weights(y_train)[y_train]"},
    credit="none",
)
base.mistake(
    "You raise too many alarms, because the costs are counted twice: in the fit, and again in the threshold.",
    {"np.ones(len(y_train))": "np.where(y_train == 1, MISS_COST, ALARM_COST)"},
    credit="none",
)
base.mistake(
    "You flag only the payments that are all but certain to be frauds, as if a false alarm were the dear error. Check "
    "which cost goes with which error.",
    {"ALARM_COST / (ALARM_COST + MISS_COST)": "MISS_COST / (ALARM_COST + MISS_COST)"},
    credit="none",
)
base.mistake(
    "A threshold for a probability is applied to the score `X @ w + b`, which is on another scale.",
    {"fraud_probability(X_new, w, b)": "X_new @ w + b"},
    credit="one slip",
)
base.mistake(
    "The flags are the wrong way round: the safe payments get 1 and the risky ones 0.",
    {"p > threshold": "p < threshold"},
    credit="one slip",
)
base.mistake(
    "The flags are for the rows of `X_train`. Return one for each row of `X_new`.",
    {"fraud_probability(X_new, w, b)": "fraud_probability(X_train, w, b)"},
    credit="one slip",
)
base.mistake(
    "You return probabilities. The bank needs a decision for each payment: 0 or 1.",
    {"(p > threshold).astype(int)": "p"},
    credit="none",
)


@alternative("flag_frauds")
def weighs_rows_by_cost(X_train, y_train, X_new):
    w, b = weighted_fit(X_train, y_train, np.where(y_train == 1, MISS_COST, ALARM_COST))
    return X_new @ w + b > 0


@alternative("flag_frauds")
def cross_validates_the_threshold(X_train, y_train, X_new):
    held_out, folds = np.empty(len(y_train)), np.arange(len(y_train)) % 5
    for fold in range(5):
        inside = folds != fold
        model = weighted_fit(X_train[inside], y_train[inside], np.ones(inside.sum()))
        held_out[~inside] = fraud_probability(X_train[~inside], *model)

    def cost(t):
        return MISS_COST * np.sum(held_out[y_train == 1] < t) + ALARM_COST * np.sum(held_out[y_train == 0] >= t)

    p = fraud_probability(X_new, *weighted_fit(X_train, y_train, np.ones(len(y_train))))
    return [int(each) for each in p >= min(np.arange(1, 51) / 100, key=cost)]


@alternative("flag_frauds")
def undersamples_and_corrects_the_odds(X_train, y_train, X_new):
    rows, labels = undersample(X_train, y_train, np.random.default_rng(0))
    w, b = weighted_fit(rows, labels, np.ones(len(labels)))
    log_odds = X_new @ w + b + np.log(y_train.sum() / np.sum(y_train == 0))
    return np.where(log_odds > np.log(ALARM_COST / MISS_COST), 1.0, 0.0)


@alternative("flag_frauds")
def copies_each_fraud(X_train, y_train, X_new):
    rows = np.repeat(np.arange(len(y_train)), np.where(y_train == 1, 30, 1))
    w, b = weighted_fit(X_train[rows], y_train[rows], np.ones(len(rows)))
    return (fraud_probability(X_new, w, b) >= 0.5).astype(int)


equivalent(
    "flag_frauds",
    "Any method is allowed, and a threshold this near to the best one clears the top bar.",
    "1 - p -> 1 + p",
    "1 - p -> 2 - p",
    "MISS_COST * p > ALARM_COST * (1 - p) -> MISS_COST * p >= ALARM_COST * (1 - p)",
)
equivalent(
    "flag_frauds",
    "The given fit comes near enough to the same probabilities with other steps, or another slight penalty.",
    "(X @ w + b) / 2 -> (X @ w + b) / 3",
    "1 - p -> 1 + p (2)",
    "1 - p -> 2 - p (2)",
    "shares * p * (1 - p) -> shares * p / (1 - p)",
    "range(15) -> range(16)",
    "1e-05 * np.eye(A.shape[1]) -> 2e-05 * np.eye(A.shape[1])",
    "A.T * (shares * p * (1 - p)) @ A + penalty -> A.T * (shares * p * (1 - p)) @ A - penalty",
    "A.T @ (shares * (p - y)) + penalty @ theta -> A.T @ (shares * (p - y)) - penalty @ theta",
    "np.sum(row_weights) -> np.mean(row_weights)",
    "row_weights / np.sum(row_weights) -> row_weights * np.sum(row_weights)",
)
