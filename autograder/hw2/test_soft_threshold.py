import pytest

from autograder.edges import HAIR, HUGE

pytestmark = pytest.mark.exercise("soft_threshold")


def check_multiples(check, rng, *multiples):
    for multiple in multiples:
        t = rng.uniform(0.3, 2.5)
        check.matches_reference(multiple * t, t)


def test_positive(check, rng):
    """Moves a positive `z` down by `t`, but no further than zero."""
    check_multiples(check, rng, rng.uniform(2, 5), rng.uniform(1.1, 1.4), rng.uniform(0.55, 0.9))


def test_negative(check, rng):
    """Moves a negative `z` up by `t`, but no further than zero."""
    check_multiples(check, rng, -rng.uniform(2, 5), -rng.uniform(1.1, 1.4), -rng.uniform(0.1, 0.45))


@pytest.mark.weight(0.5)
def test_edges(check, rng):
    """Is right where `z` is zero, huge, or at or just beside `t` in size, and where `t` is zero or tiny."""
    check_multiples(check, rng, 1, -1, 0)
    for sign in (1, -1):
        check.matches_reference(sign * rng.uniform(0.5, 3), 0.0)
    check_multiples(check, rng, 1 + HAIR, -1 - HAIR, 1 - HAIR, HUGE, -HUGE)
    check.matches_reference(-rng.uniform(0.5, 1), HAIR)
