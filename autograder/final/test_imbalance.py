"""Functions to write on imbalanced classes."""

import numpy as np
import pytest


def outcomes(rng, counts):
    """Shuffled labels and predictions, of which counts[i][j] are i and j."""
    cells = np.argwhere(np.ones_like(counts))
    y_true, y_pred = rng.permutation(np.repeat(cells, np.ravel(counts), axis=0)).T
    return y_true, y_pred


def binary_outcomes(rng):
    """No two kinds are equally common."""
    return outcomes(rng, rng.choice(np.arange(2, 12), (2, 2), replace=False))


@pytest.mark.exercise("f_beta")
@pytest.mark.weight(2)
@pytest.mark.parametrize("bounds", [(2.2, 4), (0.2, 0.7)], ids=["beta above 1", "beta below 1"])
def test_f_beta(check, rng, bounds):
    """Weighs misses against false alarms by `beta`."""
    for beta in rng.uniform(*bounds, 3):
        check.matches_reference(*binary_outcomes(rng), beta)


@pytest.mark.exercise("f_beta")
def test_no_true_positive(check, rng):
    """Is 0 just when there is no true positive, even if the denominator is 0."""
    for fp, fn in ((0, 0), (0, 2), (3, 0), (1, 2)):
        check.matches_reference(*outcomes(rng, [[rng.integers(3, 9), fp], [fn, 0]]), rng.uniform(2.2, 4))
    check.matches_reference(*binary_outcomes(rng), rng.uniform(2.2, 4))
    check.matches_reference(*outcomes(rng, [[0, 0], [0, 1]]), rng.uniform(0.2, 0.7))
    check.matches_reference(*outcomes(rng, [[4, 0], [1, 0]]), rng.uniform(0.2, 0.7))


def lopsided(rng, n_classes):
    """Counts in which class 0 is by far the commonest, and the best predicted."""
    counts = rng.integers(1, 4, (n_classes, n_classes))
    counts[0] += 3
    counts[0, 0] = rng.integers(35, 60)
    return counts


@pytest.mark.exercise("balanced_accuracy")
@pytest.mark.weight(2)
@pytest.mark.parametrize("sizes", [(2, 2), (3, 4)], ids=["two classes", "more classes"])
def test_balanced_accuracy(check, rng, sizes):
    """Gives every class the same say."""
    for n_classes in (*sizes, *sizes):
        check.matches_reference(*outcomes(rng, lopsided(rng, n_classes)))


@pytest.mark.exercise("balanced_accuracy")
def test_absent_class(check, rng):
    """Leaves out a class that is only predicted, but not one that is never predicted."""
    for absent in (np.s_[1, :], np.s_[3, :], np.s_[:, 2]):
        counts = lopsided(rng, 4)
        counts[absent] = 0
        check.matches_reference(*outcomes(rng, counts))
    check.matches_reference(*outcomes(rng, [[rng.integers(5, 9), 2, 0], [0, 1, 0], [1, 0, 0]]))  # classes of one row
    check.matches_reference(*outcomes(rng, [[0, 0], [2, rng.integers(5, 9)]]))
