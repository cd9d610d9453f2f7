import numpy as np
import pytest

from autograder.edges import HUGE, TINY

pytestmark = pytest.mark.exercise("knn_vote")


def ballot(samples, pattern, d, nearest=1.0):
    """`pattern` spells the labels from the nearest row outwards, with a < b < c. The bar follows the k-th."""
    labels = dict(zip("abc", samples.labels(), strict=True))
    targets = [labels[letter] for letter in pattern.replace("|", "")]
    return *samples.neighbourhood(targets, d, nearest), pattern.index("|")


@pytest.mark.weight(4)
def test_vote(check, samples):
    """Returns the commonest label among the `k` nearest rows."""
    check.matches_reference(*ballot(samples, "acc|aabbabbb", 3, nearest=0.05))
    check.matches_reference(*ballot(samples, "b|aaccacc", 1))
    check.matches_reference(*ballot(samples, "aabbb|aacccacc", 1))
    check.matches_reference(*ballot(samples, "bacabcc|aabbbab", 4))
    check.matches_reference(*ballot(samples, "cbaaac|ccbbcbb", 2))
    check.matches_reference(*ballot(samples, "cccaabbbb|aaccaa", 6))
    check.matches_reference(*ballot(samples, "bcca|aabbab", 2))


@pytest.mark.weight(2)
def test_distance(check, samples, rng):
    """Measures nearness by the Euclidean distance over all the features, as they are given."""
    for labels in rng.permutation(np.arange(2, 29)).reshape(3, 9):
        check.matches_reference(*samples.decoys(labels), 1)


@pytest.mark.weight(2)
def test_ties(check, samples):
    """Gives a tied vote to the smallest of the tied labels."""
    check.matches_reference(*ballot(samples, "ba|bccbc", 2))
    check.matches_reference(*ballot(samples, "caac|cbbcb", 3))
    check.matches_reference(*ballot(samples, "accbb|caaac", 1))
    check.matches_reference(*ballot(samples, "abcbca|ccbb", 4))
    check.matches_reference(*ballot(samples, "bcbc|aacaa", 2))
    check.matches_reference(*ballot(samples, "abba|bccbc", 3))


def test_extremes(check, samples):
    """Works when `k` is the number of rows, when `x` equals a training row, in any unit and with the label 0."""
    check.matches_reference(*ballot(samples, "aacbbcb|", 3))
    check.matches_reference(*ballot(samples, "bacacc|", 2))
    check.matches_reference(*ballot(samples, "c|aabba", 2, nearest=0))
    check.matches_reference(*ballot(samples, "bab|accac", 3, nearest=0))
    for scale in (TINY, HUGE):
        X_train, y_train, x, k = ballot(samples, "caacaca|" + "c" * 14, 3)  # so that rows picked by chance give c
        check.matches_reference(X_train * scale, y_train - y_train.min(), x * scale, k)
