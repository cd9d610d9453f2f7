import numpy as np
import pytest

from autograder.edges import HUGE, SMALL_DIVISOR, TINY

pytestmark = pytest.mark.exercise("signed_distance")


def test_positive_side(check, classes, rng):
    """Divides the score by the length of `w`, for rows on the +1 side."""
    for n, d in ((7, 3), (4, 4), (1, 2)):
        w, b = classes.model(d)
        check.matches_reference(classes.rows_scoring(rng.uniform(0.5, 9, n), w, b), w, b)


def test_both_sides(check, classes):
    """Is negative on the -1 side, positive on the other and 0 on the boundary, for a `w` of any length."""
    for d, sign_of_b in ((5, -1), (1, 1), (2, 1)):
        check.matches_reference(*classes.both_sides(d, sign_of_b))
    # Weights of mixed sign, whose sum is positive once and negative once.
    for signs in ([1, 1, 1, -1], [-1, -1, -1, 1]):
        w, b = classes.model(4)
        w = np.abs(w) * signs
        check.matches_reference(classes.rows_scoring(classes.data.numbers(3) * [1, 2, 3], w, b), w, b)
    X, w, b = classes.exactly_scoring(np.array([3, 0, -2, TINY]), 3)
    for scale in (SMALL_DIVISOR / np.linalg.norm(w), HUGE):
        check.matches_reference(X, w * scale, b * scale)
