"""Classifiers to mend."""

import numpy as np
import pytest

from autograder.edges import TINY


def labelled(data, n, d):
    """Small rows, so that scores stay moderate, with labels at random."""
    return data.numbers((n, d), 0.1, 1.2), data.rng.permutation(n) % 2


@pytest.mark.exercise("running_log_loss")
@pytest.mark.parametrize("d", [1, 3], ids=["one feature", "several features"])
def test_running_loss(check, data, d):
    """Gives the mean of what each row pays before it is learnt from."""
    for n in (6, 11):
        check.matches_reference(*labelled(data, n, d), data.rng.uniform(0.3, 0.7))
    # The first row leaves the model sure of itself, and right about the second.
    X, _ = labelled(data, 4, d)
    X[:2], X[2:] = 4 / np.sqrt(d), X[2:] / 10
    check.matches_reference(X, np.array([1, 1, 0, 1]), data.rng.uniform(0.9, 1))


@pytest.mark.exercise("updates_per_row")
@pytest.mark.parametrize("d", [1, 3], ids=["one feature", "several features"])
def test_update_counts(check, data, d):
    """Counts the updates that each row causes."""
    for n, n_epochs in ((12, 4), (7, 1), (15, 3)):
        X, y = labelled(data, n, d)
        check.matches_reference(X, 2 * y - 1, n_epochs)
    # The first two updates cancel in b, which leaves the third row a score that is tiny, but on its own side.
    X = np.outer([1, -1, 1, -1, 2], data.rng.choice([-4, 4], d) * TINY)
    check.matches_reference(X, np.array([1, -1, 1, -1, -1]), 2)
