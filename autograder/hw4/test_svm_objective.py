import numpy as np
import pytest

from autograder.edges import HAIR, HUGE, TINY
from autograder.hw4.problems import (
    models,
    with_exact_margins,
    with_margins,
)

pytestmark = pytest.mark.exercise("svm_objective")


@pytest.mark.weight(3)
def test_value(check, data):
    """Adds half the squared length of `w` to `C` times the summed hinge loss."""
    for arguments in models(data):
        check.matches_reference(*arguments)


def test_clear_of_the_margin(check, data, rng):
    """Charges nothing on the edge of the margin or beyond it, and in full just inside it or far on the wrong side."""
    check.matches_reference(*with_margins(data, rng.uniform(1.2, 4, 9), 3), 2.5)
    check.matches_reference(*with_margins(data, rng.uniform(1.2, 4, 4), 5), 0.3)
    check.matches_reference(*with_exact_margins(data, np.array([1, 2, 1, 3.5, 1, 1.5]), 2), 4.0)
    check.matches_reference(*with_exact_margins(data, np.array([1 - HAIR, 2, 1 + HAIR]), 2), HUGE)
    check.matches_reference(*with_exact_margins(data, np.array([-HUGE, 2, HUGE]), 3), TINY)
