"""Functions to write on many classes."""

import numpy as np
import pytest

from autograder.edges import TINY
from lingrade.suite import alternative, mistake, valid_input


@pytest.mark.exercise("tempered_softmax")
@pytest.mark.weight(2)
@pytest.mark.parametrize("bounds", [(2, 6), (0.3, 0.6)], ids=["above 1", "below 1"])
def test_temperature(check, data, bounds):
    """Gives each row's probabilities at the temperature."""
    for shape in ((5, 3), (1, 4), (2, 2)):
        check.matches_reference(data.numbers(shape, 0.1, 2), data.rng.uniform(*bounds))


@pytest.mark.exercise("tempered_softmax")
def test_extreme_scores(check, data):
    """Is right for scores up to 1000 and down to -1000, at any temperature from 0.1 to 10."""
    for T in data.rng.uniform([0.2, 5], [0.5, 8]):
        levels = np.array([[990, 990, 990], [-990, -990, -990], [990, -990, 990], [0, 0, 0]])
        check.matches_reference(levels + data.numbers(levels.shape, 0.1, 2), T)
    for T in (0.1, 10.0):
        check.matches_reference(np.array([[1000, 1000, 999.9], [-1000, -1000, -999.9], [1000, -1000, 995]]), T)


@valid_input("tempered_softmax")
def has_a_stated_temperature(scores, T):
    return scores.shape[1] > 1 and 0.1 <= T <= 10


@mistake(
    "tempered_softmax",
    "This is the homework's softmax: `T` has no effect. Divide the scores by `T` before taking exponentials.",
)
def ignores_temperature(scores, T):
    shifted = scores - scores.max(axis=1, keepdims=True)
    powers = np.exp(shifted)
    return powers / powers.sum(axis=1, keepdims=True)


@mistake("tempered_softmax", "The scores are multiplied by `T`. Divide them by it.")
def multiplies_by_temperature(scores, T):
    shifted = (scores - scores.max(axis=1, keepdims=True)) * T
    powers = np.exp(shifted)
    return powers / powers.sum(axis=1, keepdims=True)


@mistake(
    "tempered_softmax",
    "The exponentials overflow or vanish for extreme scores. Subtract each row's largest score first.",
)
def does_not_shift(scores, T):
    shifted = scores / T
    powers = np.exp(shifted)
    return powers / powers.sum(axis=1, keepdims=True)


@mistake(
    "tempered_softmax",
    "The whole table's largest score is subtracted, so a row far below it becomes 0 / 0. Subtract each row's own.",
)
def shifts_by_one_maximum(scores, T):
    shifted = (scores - scores.max()) / T
    powers = np.exp(shifted)
    return powers / powers.sum(axis=1, keepdims=True)


@mistake(
    "tempered_softmax",
    "The scores are divided by `T` but the maximum that is subtracted is not, so extreme scores still overflow.",
)
def shifts_by_untempered_maximum(scores, T):
    shifted = scores / T - scores.max(axis=1, keepdims=True)
    powers = np.exp(shifted)
    return powers / powers.sum(axis=1, keepdims=True)


@mistake("tempered_softmax", "The whole table adds up to 1. Each row should: sum with `axis=1, keepdims=True`.")
def sums_the_table(scores, T):
    shifted = (scores - scores.max(axis=1, keepdims=True)) / T
    powers = np.exp(shifted)
    return powers / powers.sum()


@mistake("tempered_softmax", "The probabilities are divided by `T`. It is the scores that are, before the exponential.")
def divides_the_probabilities(scores, T):
    shifted = scores - scores.max(axis=1, keepdims=True)
    powers = np.exp(shifted)
    return powers / powers.sum(axis=1, keepdims=True) / T


@alternative("tempered_softmax")
def through_logs(scores, T):
    return [np.exp(row / T - np.logaddexp.reduce(row / T)) for row in scores]


def confident(rng, y_true, n_classes):
    """Probabilities that favour the true class, so that smoothing changes the loss."""
    P = rng.uniform(0.1, 1, (len(y_true), n_classes)) + 2 * np.eye(n_classes)[y_true]
    return y_true, P / P.sum(axis=1, keepdims=True), rng.uniform(0.1, 0.4)


@pytest.mark.exercise("smoothed_cross_entropy")
@pytest.mark.weight(2)
@pytest.mark.parametrize("n_classes", [2, 5], ids=["two classes", "more classes"])
def test_smoothed_loss(check, rng, n_classes):
    """Gives the mean loss against the smoothed labels."""
    for n in (7, 12):
        check.matches_reference(*confident(rng, rng.permutation(n) % n_classes, n_classes))


@pytest.mark.exercise("smoothed_cross_entropy")
def test_unseen_classes(check, rng):
    """Is right when some classes do not occur in `y_true`, and when a probability is tiny."""
    for n, n_classes in ((6, 4), (1, 3)):
        check.matches_reference(*confident(rng, rng.integers(n_classes - 1, size=n), n_classes))
    y_true, P, eps = confident(rng, rng.integers(2, size=60), 3)
    P[0, 2] = TINY / 2
    check.matches_reference(y_true, P / P.sum(axis=1, keepdims=True), eps)


@valid_input("smoothed_cross_entropy")
def holds_probabilities(y_true, P, eps):
    return 0 < eps < 1 and y_true.max() < P.shape[1] > 1 and P.min() > 0 and np.allclose(P.sum(axis=1), 1)


@mistake(
    "smoothed_cross_entropy",
    "This is the homework's cross-entropy: `eps` has no effect. Every class's log-probability counts, weighted by `Q`.",
)
def does_not_smooth(y_true, P, eps):
    n, K = P.shape
    Q = np.eye(K)[y_true]
    return -np.sum(Q * np.log(P)) / n


@mistake(
    "smoothed_cross_entropy",
    "`eps` is spread over the other K - 1 classes. Here the true class gets its `eps / K` too.",
)
def spreads_over_the_others(y_true, P, eps):
    n, K = P.shape
    Q = np.where(np.eye(K)[y_true], 1 - eps, eps / (K - 1))
    return -np.sum(Q * np.log(P)) / n


@mistake(
    "smoothed_cross_entropy",
    "Each class gets the whole of `eps`, so a row of `Q` adds up to more than 1. Each gets `eps / K`.",
)
def gives_each_class_eps(y_true, P, eps):
    n, K = P.shape
    Q = (1 - eps) * np.eye(K)[y_true] + eps
    return -np.sum(Q * np.log(P)) / n


@mistake(
    "smoothed_cross_entropy",
    "The true class keeps its 1, so a row of `Q` adds up to more than 1. Multiply `Y` by `1 - eps`.",
)
def keeps_the_whole_label(y_true, P, eps):
    n, K = P.shape
    Q = np.eye(K)[y_true] + eps / K
    return -np.sum(Q * np.log(P)) / n


@mistake("smoothed_cross_entropy", "This averages over all n·K entries. Add up each row, and average over the n rows.")
def averages_every_entry(y_true, P, eps):
    K = P.shape[1]
    Q = (1 - eps) * np.eye(K)[y_true] + eps / K
    return -np.mean(Q * np.log(P))


@mistake("smoothed_cross_entropy", "The rows' losses are added up. Divide by n.")
def adds_up_the_rows(y_true, P, eps):
    K = P.shape[1]
    Q = (1 - eps) * np.eye(K)[y_true] + eps / K
    return -np.sum(Q * np.log(P))


@mistake("smoothed_cross_entropy", "K is taken from the labels that occur. Some may not, so take it from `P.shape[1]`.")
def counts_the_labels_seen(y_true, P, eps):
    n, K = P.shape
    Q = (1 - eps) * np.eye(K)[y_true] + eps / len(set(y_true))
    return -np.sum(Q * np.log(P)) / n


@alternative("smoothed_cross_entropy")
def as_a_mixture(y_true, P, eps):
    logs = np.log(P)
    return -(1 - eps) * logs[np.arange(len(P)), y_true].mean() - eps * logs.mean()
