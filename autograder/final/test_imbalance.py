"""Functions to write on imbalanced classes."""

import numpy as np
import pytest

from lingrade.suite import alternative, mistake, valid_input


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


@valid_input("f_beta")
def has_a_positive_beta(y_true, y_pred, beta):
    return beta > 0


@mistake("f_beta", "This is the homework's F1: `beta` has no effect.")
def gives_f1(y_true, y_pred, beta):
    tp = np.sum((y_true == 1) & (y_pred == 1))
    fn = np.sum((y_true == 1) & (y_pred == 0))
    fp = np.sum((y_true == 0) & (y_pred == 1))
    whole = 2 * tp + fn + fp
    return 2 * tp / whole if whole else 0.0


@mistake("f_beta", "`beta**2` weighs the false positives. It belongs to the false negatives: actual 1, predicted 0.")
def swaps_the_errors(y_true, y_pred, beta):
    tp = np.sum((y_true == 1) & (y_pred == 1))
    fn = np.sum((y_true == 1) & (y_pred == 0))
    fp = np.sum((y_true == 0) & (y_pred == 1))
    whole = (1 + beta**2) * tp + fn + beta**2 * fp
    return (1 + beta**2) * tp / whole if whole else 0.0


@mistake("f_beta", "`beta` is not squared.")
def does_not_square_beta(y_true, y_pred, beta):
    tp = np.sum((y_true == 1) & (y_pred == 1))
    fn = np.sum((y_true == 1) & (y_pred == 0))
    fp = np.sum((y_true == 0) & (y_pred == 1))
    whole = (1 + beta) * tp + beta * fn + fp
    return (1 + beta) * tp / whole if whole else 0.0


@mistake("f_beta", "This has `(1 + beta)**2` where the formula has `1 + beta**2`.")
def squares_one_plus_beta(y_true, y_pred, beta):
    tp = np.sum((y_true == 1) & (y_pred == 1))
    fn = np.sum((y_true == 1) & (y_pred == 0))
    fp = np.sum((y_true == 0) & (y_pred == 1))
    whole = (1 + beta) ** 2 * tp + beta**2 * fn + fp
    return (1 + beta) ** 2 * tp / whole if whole else 0.0


@mistake("f_beta", "With no positive label and no positive prediction, this divides 0 by 0. The score is then 0.")
def divides_by_zero(y_true, y_pred, beta):
    tp = np.sum((y_true == 1) & (y_pred == 1))
    fn = np.sum((y_true == 1) & (y_pred == 0))
    fp = np.sum((y_true == 0) & (y_pred == 1))
    whole = (1 + beta**2) * tp + beta**2 * fn + fp
    return (1 + beta**2) * tp / whole


@mistake("f_beta", "Every right prediction is counted as a true positive. Only those of class 1 are.")
def counts_every_match(y_true, y_pred, beta):
    tp = np.sum(y_true == y_pred)
    fn = np.sum((y_true == 1) & (y_pred == 0))
    fp = np.sum((y_true == 0) & (y_pred == 1))
    whole = (1 + beta**2) * tp + beta**2 * fn + fp
    return (1 + beta**2) * tp / whole if whole else 0.0


@alternative("f_beta")
def from_precision_and_recall(y_true, y_pred, beta):
    tp = y_true @ y_pred
    if tp == 0:
        return 0
    precision, recall = tp / y_pred.sum(), tp / y_true.sum()
    return (1 + beta**2) * precision * recall / (beta**2 * precision + recall)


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


@mistake(
    "balanced_accuracy",
    "This is the homework's plain accuracy, in which every row has the same say. Average the classes' own shares.",
)
def gives_accuracy(y_true, y_pred):
    return np.mean(y_true == y_pred)


@mistake(
    "balanced_accuracy",
    "Each class's right predictions are divided by how often it is predicted. Divide by how often it occurs.",
)
def divides_by_predictions(y_true, y_pred):
    shares = []
    for c in np.unique(y_true):
        right = np.sum((y_true == c) & (y_pred == c))
        shares.append(right / np.sum(y_pred == c))
    return np.mean(shares)


@mistake("balanced_accuracy", "Only the classes 0 and 1 are counted. There may be more.")
def assumes_two_classes(y_true, y_pred):
    shares = []
    for c in (0, 1):
        right = np.sum((y_true == c) & (y_pred == c))
        shares.append(right / np.sum(y_true == c))
    return np.mean(shares)


@mistake(
    "balanced_accuracy",
    "A class below the largest label may not occur, and then this divides 0 by 0. Loop over `np.unique(y_true)`.",
)
def divides_by_an_absent_class(y_true, y_pred):
    shares = []
    for c in range(y_true.max() + 1):
        right = np.sum((y_true == c) & (y_pred == c))
        shares.append(right / np.sum(y_true == c))
    return np.mean(shares)


@mistake("balanced_accuracy", "A class that is only predicted counts as a share of 0. Leave it out.")
def counts_an_absent_class(y_true, y_pred):
    shares = []
    for c in np.union1d(y_true, y_pred):
        right = np.sum((y_true == c) & (y_pred == c))
        shares.append(right / max(np.sum(y_true == c), 1))
    return np.mean(shares)


@mistake("balanced_accuracy", "The classes' shares are added up. Divide by the number of classes.")
def adds_up_the_shares(y_true, y_pred):
    shares = []
    for c in np.unique(y_true):
        right = np.sum((y_true == c) & (y_pred == c))
        shares.append(right / np.sum(y_true == c))
    return np.sum(shares)


@alternative("balanced_accuracy")
def by_weighting_rows(y_true, y_pred):
    return np.average(y_true == y_pred, weights=1 / np.bincount(y_true)[y_true])
