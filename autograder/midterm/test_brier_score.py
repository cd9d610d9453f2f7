import numpy as np
import pytest

from autograder.midterm.tables import labelled_table

pytestmark = pytest.mark.exercise("brier_score")


def problem(data, n, d):
    return *labelled_table(data, n, d, (-1, 1)), data.numbers(d, 0.4, 1), data.numbers(low=0.4, high=1)


def test_score(check, data):
    """Gives the mean squared gap between probabilities and outcomes."""
    for n, d in ((8, 2), (13, 4)):
        check.matches_reference(*problem(data, n, d))


def test_shapes(check, data):
    """Copes with one feature, with more features than rows, and with probabilities as good as 0 or 1."""
    for n, d in ((7, 1), (4, 6)):
        check.matches_reference(*problem(data, n, d))
    *_, w, b = problem(data, 4, 1)
    check.matches_reference(np.array([[60], [-60], [60], [0.5]]) / w, np.array([1, 1, -1, -1]), w, b)
