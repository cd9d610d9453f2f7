import numpy as np
import pytest

from autograder.edges import BESIDE_ZERO, HUGE

pytestmark = pytest.mark.exercise("ovo_predict")


def ballots(data, K, n, tied=False, zeros=0.0):
    """Scores for n rows, picked from many by whether their vote is tied. A share of the scores is exactly 0."""
    first, second = np.triu_indices(K, 1)
    scores = data.numbers((600, len(first)), 0.1, 3) * (data.rng.random((600, len(first))) >= zeros)
    votes = np.eye(K)[np.where(scores >= 0, second, first)].sum(axis=1)
    leaders = np.sum(votes == votes.max(axis=1, keepdims=True), axis=1)
    return scores[(leaders > 1) == tied][:n], K


@pytest.mark.weight(4)
def test_most_votes(check, data):
    """Picks the class that wins the most of its pairs."""
    for K, n in ((3, 30), (4, 40), (6, 25), (2, 12), (5, 1)):
        check.matches_reference(*ballots(data, K, n))


def test_zero_scores(check, data):
    """Counts a score of exactly 0 as a vote for the second class of its pair, and any other by its sign alone."""
    for K in (3, 4):
        check.matches_reference(*ballots(data, K, 40, zeros=0.35))
    scores, K = ballots(data, 4, 30)
    check.matches_reference(np.sign(scores) * data.rng.choice([BESIDE_ZERO, HUGE], scores.shape), K)


def test_ties(check, data):
    """Gives a tied vote to the smallest of the tied classes."""
    for K, n in ((4, 30), (3, 6), (5, 30)):
        check.matches_reference(*ballots(data, K, n, tied=True))
