import numpy as np
import pytest

from autograder.edges import BESIDE_ZERO, HUGE, TINY

pytestmark = pytest.mark.exercise("predict_sign")


@pytest.mark.weight(3)
def test_sides(check, classes):
    """Gives +1 to a row with a positive score, and -1 to a row with a negative one."""
    for d, sign_of_b in ((4, 1), (1, -1), (2, -1)):
        check.matches_reference(*classes.both_sides(d, sign_of_b))
    w, b = classes.model(3)
    for score in (0.2, -0.2):
        check.matches_reference(classes.rows_scoring(np.array([score]), w, b), w, b)


def test_on_the_boundary(check, classes, rng):
    """Gives +1 to a row whose score is exactly 0, and goes by the sign of any other, however tiny or huge."""
    for d, scores in ((2, [0, 0, -1, 2]), (3, [0, 0, 0, -2, -1, 1])):
        check.matches_reference(*classes.exactly_scoring(rng.permutation(scores), d))
    scores = rng.permutation([BESIDE_ZERO, -BESIDE_ZERO, -TINY, HUGE, -HUGE])
    check.matches_reference(*classes.exactly_scoring(scores, 3))
