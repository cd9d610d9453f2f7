import numpy as np

from lingrade.suite import alternative, base_solution, mistake


@base_solution("tempered_softmax")
def tempered_softmax_base(scores, T):
    shifted = (scores - scores.max(axis=1, keepdims=True)) / T
    powers = np.exp(shifted)
    return powers / powers.sum(axis=1, keepdims=True)


tempered_softmax_base.mistake(
    "This is the homework's softmax: `T` has no effect. Divide the scores by `T` before taking exponentials.",
    {"(scores - scores.max(axis=1, keepdims=True)) / T": "scores - scores.max(axis=1, keepdims=True)"},
    credit="none",  # the temperature is the very point
)
tempered_softmax_base.mistake(
    "The scores are multiplied by `T`. Divide them by it.",
    {"(scores - scores.max(axis=1, keepdims=True)) / T": "(scores - scores.max(axis=1, keepdims=True)) * T"},
)
tempered_softmax_base.mistake(
    "The exponentials overflow or vanish for extreme scores. Subtract each row's largest score first.",
    {"(scores - scores.max(axis=1, keepdims=True)) / T": "scores / T"},
)
tempered_softmax_base.mistake(
    "The whole table's largest score is subtracted, so a row far below it becomes 0 / 0. Subtract each row's own.",
    {"scores.max(axis=1, keepdims=True)": "scores.max()"},
)
tempered_softmax_base.mistake(
    "The scores are divided by `T` but the maximum that is subtracted is not, so extreme scores still overflow.",
    {"(scores - scores.max(axis=1, keepdims=True)) / T": "scores / T - scores.max(axis=1, keepdims=True)"},
)
tempered_softmax_base.mistake(
    "The whole table adds up to 1. Each row should: sum with `axis=1, keepdims=True`.",
    {"powers.sum(axis=1, keepdims=True)": "powers.sum()"},
    credit="one slip",
)


@mistake(
    "tempered_softmax",
    "The probabilities are divided by `T`. It is the scores that are, before the exponential.",
    credit="none",
)
def divides_the_probabilities(scores, T):
    shifted = scores - scores.max(axis=1, keepdims=True)
    powers = np.exp(shifted)
    return powers / powers.sum(axis=1, keepdims=True) / T


@alternative("tempered_softmax")
def through_logs(scores, T):
    return [np.exp(row / T - np.logaddexp.reduce(row / T)) for row in scores]


@base_solution("smoothed_cross_entropy")
def smoothed_cross_entropy_base(y_true, P, eps):
    n, K = P.shape
    Q = (1 - eps) * np.eye(K)[y_true] + eps / K
    return -np.sum(Q * np.log(P)) / n


smoothed_cross_entropy_base.mistake(
    "This is the homework's cross-entropy: `eps` has no effect. Every class's log-probability counts, weighted by `Q`.",
    {"(1 - eps) * np.eye(K)[y_true] + eps / K": "np.eye(K)[y_true]"},
)
smoothed_cross_entropy_base.mistake(
    "`eps` is spread over the other K - 1 classes. Here the true class gets its `eps / K` too.",
    {"(1 - eps) * np.eye(K)[y_true] + eps / K": "np.where(np.eye(K)[y_true], 1 - eps, eps / (K - 1))"},
    credit="one slip",
)
smoothed_cross_entropy_base.mistake(
    "Each class gets the whole of `eps`, so a row of `Q` adds up to more than 1. Each gets `eps / K`.",
    {"eps / K": "eps"},
)
smoothed_cross_entropy_base.mistake(
    "The true class keeps its 1, so a row of `Q` adds up to more than 1. Multiply `Y` by `1 - eps`.",
    {"(1 - eps) * np.eye(K)[y_true]": "np.eye(K)[y_true]"},
)
smoothed_cross_entropy_base.mistake(
    "This averages over all n·K entries. Add up each row, and average over the n rows.",
    {"n, K = P.shape": "K = P.shape[1]", "-np.sum(Q * np.log(P)) / n": "-np.mean(Q * np.log(P))"},
)
smoothed_cross_entropy_base.mistake(
    "The rows' losses are added up. Divide by n.",
    {"n, K = P.shape": "K = P.shape[1]", "-np.sum(Q * np.log(P)) / n": "-np.sum(Q * np.log(P))"},
)
smoothed_cross_entropy_base.mistake(
    "K is taken from the labels that occur. Some may not, so take it from `P.shape[1]`.",
    {"eps / K": "eps / len(set(y_true))"},
)


@alternative("smoothed_cross_entropy")
def as_a_mixture(y_true, P, eps):
    logs = np.log(P)
    return -(1 - eps) * logs[np.arange(len(P)), y_true].mean() - eps * logs.mean()
