import numpy as np
import pytest

pytestmark = pytest.mark.exercise("softmax")


def test_vector(check, data):
    """Turns one vector of scores into probabilities."""
    for K in (4, 2, 7):
        check.matches_reference(data.numbers(K))


@pytest.mark.weight(3)
def test_rows(check, data):
    """Turns each row of a table into probabilities."""
    for shape in ((8, 3), (4, 4), (1, 5), (2, 6)):
        check.matches_reference(data.numbers(shape))


def test_large_scores(check, data):
    """Stays right when all the scores are near +1000, or all near -1000."""
    for shape, level in (((3, 3), 996), ((3, 3), -996), ((2, 5), 996), ((6, 2), -996)):
        check.matches_reference(level + data.numbers(shape))
    check.matches_reference(np.array([[1000.0, 1000, 1000], [1000, 999, 1000]]))


def test_scores_far_apart(check, data, rng):
    """Stays right when scores near +1000 and near -1000 meet, in different rows or in the same one."""
    check.matches_reference(rng.permutation([[996], [-996], [0], [20]]) + data.numbers((4, 4)))
    check.matches_reference(rng.permuted(np.tile([996, 996, -996, -996, 0], (3, 1)), axis=1) + data.numbers((3, 5)))
