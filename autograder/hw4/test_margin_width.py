import numpy as np
import pytest

from autograder.edges import HUGE, SMALL_DIVISOR

pytestmark = pytest.mark.exercise("margin_width")


@pytest.mark.parametrize("sizes", [(0.25, 0.4), (1.5, 6)], ids=["small weights", "large weights"])
def test_value(check, data, sizes):
    """Is 2 divided by the length of `w`."""
    for d in (2, 6, 3):
        check.matches_reference(data.numbers(d, *sizes))
    check.matches_reference(-data.rng.uniform(*sizes, 1))


@pytest.mark.weight(0.5)
def test_extremes(check, data):
    """Is right where `w` is very short or very long, and where some weights are 0."""
    for length in (SMALL_DIVISOR, HUGE):
        w = np.append(0, data.numbers(3))
        check.matches_reference(w * length * data.rng.uniform(1, 1.5) / np.linalg.norm(w))
