import numpy as np
import pytest

pytestmark = pytest.mark.exercise("classification_metrics")


def labels(rng, tn, fp, fn, tp):
    pairs = rng.permutation(np.repeat(np.arange(4), [tn, fp, fn, tp]))
    return pairs // 2, pairs % 2


def check_key(check, rng, key):
    """A cautious classifier, then an eager one: precision is above a half and recall below, then the reverse."""
    for lows, highs in (((40, 2, 12, 6), (70, 6, 18, 11)), ((71, 19, 2, 7), (99, 30, 6, 14))):
        check.part(key).matches_reference(*labels(rng, *rng.integers(lows, highs)))


def test_accuracy(check, rng):
    """`accuracy` is the share of all predictions that are right."""
    for lows, highs in (((60, 2, 6, 3), (90, 5, 9, 6)), ((20, 19, 3, 7), (30, 30, 6, 14))):
        check.part("accuracy").matches_reference(*labels(rng, *rng.integers(lows, highs)))


def test_precision(check, rng):
    """`precision` is the share of the predicted positives that are right."""
    check_key(check, rng, "precision")


def test_recall(check, rng):
    """`recall` is the share of the actual positives that are found."""
    check_key(check, rng, "recall")


def test_f1(check, rng):
    """`f1` is the harmonic mean of precision and recall."""
    check_key(check, rng, "f1")
    check.part("f1").matches_reference(*labels(rng, *rng.integers((30, 1, 3, 20), (50, 3, 6, 30))))
    # A poor classifier, whose precision and recall add up to less than 1.
    check.part("f1").matches_reference(*labels(rng, *rng.integers((40, 12, 21, 3), (70, 20, 30, 8))))


def test_empty_denominators(check, rng):
    """A score whose denominator is 0 is 0. The other scores stay as they are, be they tiny or 1."""
    tn, fp, fn = rng.integers((20, 2, 7), (40, 7, 12))
    for counts in ((tn, 0, fn, 0), (tn, fp, 0, 0), (tn, fp, fn, 0), (tn, 0, 0, 0)):
        check.matches_reference(*labels(rng, *counts))
    check.matches_reference(*labels(rng, 0, 0, 0, fn))
    for counts in ((0, fp, fn, 0), (tn, 0, 0, 1), (1, 20 * fp + 80, 1, 1)):
        check.matches_reference(*labels(rng, *counts))
