import numpy as np

from lingrade.suite import alternative, base_solution, mistake


@base_solution("cheapest_threshold")
def cheapest_threshold_base(y_true, p, thresholds, miss_cost):
    costs = []
    for t in thresholds:
        fn = np.sum((y_true == 1) & (p < t))
        fp = np.sum((y_true == 0) & (p >= t))
        costs.append(miss_cost * fn + fp)
    return thresholds[np.argmin(costs)]


@mistake(
    "cheapest_threshold", "This is the homework's `best_threshold`, which maximises F1. Minimise `miss_cost * FN + FP`."
)
def maximises_f1(y_true, p, thresholds, miss_cost):
    scores = [2 * y_true[p >= t].sum() / max(y_true.sum() + np.sum(p >= t), 1) for t in thresholds]
    return thresholds[np.argmax(scores)]


cheapest_threshold_base.mistake(
    "`miss_cost` multiplies the false alarms. It is the price of a miss: actual 1, predicted 0.",
    {"miss_cost * fn + fp": "fn + miss_cost * fp"},
)
cheapest_threshold_base.mistake(
    "This returns the threshold of highest cost. Use `argmin`.", {"np.argmin(costs)": "np.argmax(costs)"}
)
cheapest_threshold_base.mistake(
    "A row whose `p` equals the threshold is predicted 0. Use `p >= t`.", {"p < t": "p <= t", "p >= t": "p > t"}
)
cheapest_threshold_base.mistake(
    "Of equally cheap thresholds, this returns the largest. Return the smallest.",
    {"thresholds[np.argmin(costs)]": "thresholds[::-1][np.argmin(costs[::-1])]"},
)
cheapest_threshold_base.mistake(
    "This is the threshold's position. Return the threshold itself.",
    {"thresholds[np.argmin(costs)]": "np.argmin(costs)"},
)
cheapest_threshold_base.mistake(
    "This is the least cost. Return the threshold that has it.", {"thresholds[np.argmin(costs)]": "min(costs)"}
)


@alternative("cheapest_threshold")
def with_a_key(y_true, p, thresholds, miss_cost):
    return min(thresholds, key=lambda t: np.where(y_true, miss_cost, 1) @ ((p >= t) != y_true))


@base_solution("error_rates")
def error_rates_base(y_true, p, t):
    negatives, positives = p[y_true == 0], p[y_true == 1]
    false_alarm_rate = np.sum(negatives >= t) / max(len(negatives), 1)
    miss_rate = np.sum(positives < t) / max(len(positives), 1)
    return false_alarm_rate, miss_rate


@mistake(
    "error_rates",
    "These are the homework's precision and recall. The two rates count errors, each within one actual class.",
)
def gives_precision_and_recall(y_true, p, t):
    tp = y_true[p >= t].sum()
    return tp / max(np.sum(p >= t), 1), tp / max(y_true.sum(), 1)


error_rates_base.mistake(
    "The errors are divided by the number of all rows. Divide each by the size of its own actual class.",
    {"max(len(negatives), 1)": "len(p)", "max(len(positives), 1)": "len(p)"},
    credit="one slip",
)
error_rates_base.mistake(
    "A row whose `p` equals `t` is predicted 0. Use `p >= t`.",
    {"negatives >= t": "negatives > t", "positives < t": "positives <= t"},
)
error_rates_base.mistake(
    "When a class does not occur, this divides 0 by 0. Its rate is then 0.",
    {"max(len(negatives), 1)": "len(negatives)", "max(len(positives), 1)": "len(positives)"},
)
error_rates_base.mistake(
    "The two rates are swapped. The false alarm rate comes first.",
    {"false_alarm_rate, miss_rate": "miss_rate, false_alarm_rate"},
)


@alternative("error_rates")
def from_wrong_rows(y_true, p, t):
    wrong = (p >= t) != y_true
    return [wrong[y_true == c].mean() if c in y_true else 0 for c in (0, 1)]
