import numpy as np
import pytest

pytestmark = pytest.mark.exercise("sigmoid")


def with_extremes(rng, data, sign, n):
    """A few ordinary entries, among others from 12 to 1000 in size, on both sides of where `exp` overflows."""
    sizes = [*rng.uniform([12, 20, 40, 300, 720, 800, 900], [14, 30, 90, 700, 740, 900, 1000]), 1000]
    ordinary = data.numbers(n - len(sizes))
    return rng.permutation([*ordinary, *(sign * np.array(sizes))])


@pytest.mark.weight(3)
def test_vector(check, data, rng):
    """Equals `1 / (1 + exp(-z))` for each entry of a vector."""
    check.matches_reference(rng.permutation([*rng.uniform(0.1, 6, 4), *rng.uniform(-6, -0.1, 5), 0]))
    check.matches_reference(data.numbers(5))
    check.matches_reference(data.numbers(1))


def test_any_shape(check, data):
    """Keeps the shape of an array with two or three axes."""
    for shape in ((3, 5), (4, 1), (2, 3, 4)):
        check.matches_reference(data.numbers(shape, 0.1, 6))


def test_large(check, data, rng):
    """Is right for `z` up to 1000."""
    for n in (10, 12):
        check.matches_reference(with_extremes(rng, data, 1, n))


def test_very_negative(check, data, rng):
    """Is right for `z` down to -1000."""
    for n in (10, 12):
        check.matches_reference(with_extremes(rng, data, -1, n))
