import numpy as np
import pytest

from lingrade.suite import alternative, mistake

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
    """Gives zero where `z` is zero or exactly `t` in size, and leaves `z` alone where `t` is zero."""
    check_multiples(check, rng, 1, -1, 0)
    for sign in (1, -1):
        check.matches_reference(sign * rng.uniform(0.5, 3), 0.0)


@mistake(
    "soft_threshold",
    "Values beyond the threshold come back unchanged, which is hard thresholding. They should also move towards "
    "zero by `t`.",
)
def hard_threshold(z, t):
    return z if abs(z) > t else 0.0


@mistake(
    "soft_threshold",
    "Values at or beyond the threshold come back unchanged, which is hard thresholding. They should move towards "
    "zero by `t`.",
)
def hard_threshold_inclusive(z, t):
    return z if abs(z) >= t else 0.0


@mistake("soft_threshold", "The result is never negative. It should keep the sign of `z`.")
def loses_the_sign(z, t):
    return max(abs(z) - t, 0.0)


@mistake("soft_threshold", "Every negative `z` gives zero. Below `-t`, the result is `z + t`.")
def positive_side_only(z, t):
    return max(z - t, 0.0)


@mistake("soft_threshold", "A `z` smaller in size than `t` is pushed past zero. It should stop at zero.")
def overshoots_zero(z, t):
    return np.sign(z) * (abs(z) - t)


@mistake(
    "soft_threshold", "`t` is subtracted from a negative `z` too, which moves it away from zero. Below `-t`, add `t`."
)
def subtracts_on_both_sides(z, t):
    return z - t if abs(z) > t else 0.0


@mistake("soft_threshold", "Values beyond the threshold move away from zero by `t`. They should move towards it.")
def moves_outwards(z, t):
    return z + np.sign(z) * t if abs(z) > t else 0.0


@mistake(
    "soft_threshold",
    "Every `z` below `t` has `t` added. That case is for `z < -t`, with a minus sign; in between, the result is zero.",
)
def compares_with_plus_t(z, t):
    if z > t:
        return z - t
    return z + t if z < t else 0.0


@mistake("soft_threshold", "A `z` between `-t` and `t` comes back unchanged. It should become zero.")
def small_values_kept(z, t):
    return z - np.sign(z) * t if abs(z) > t else z


@mistake("soft_threshold", "Nothing is returned for a `z` between `-t` and `t`. Return zero there.")
def small_values_forgotten(z, t):
    if abs(z) > t:
        return z - np.sign(z) * t


@mistake("soft_threshold", "Nothing is returned where `z` is exactly `t` or `-t`. Return zero there.")
def edges_forgotten(z, t):
    if abs(z) > t:
        return z - np.sign(z) * t
    if abs(z) < t:
        return 0.0


@mistake("soft_threshold", "The threshold is halved. Use `t` as it is given; the lasso does its own halving.")
def halves_the_threshold(z, t):
    return np.sign(z) * max(abs(z) - t / 2, 0.0)


@mistake(
    "soft_threshold",
    "This is `z` clipped to lie between `-t` and `t`, which is the part to take away. Return what is left of `z`.",
)
def clips(z, t):
    return np.clip(z, -t, t)


@alternative("soft_threshold")
def by_cases(z, t):
    if z > t:
        return z - t
    if z < -t:
        return z + t
    return 0


@alternative("soft_threshold")
def with_sign(z, t):
    return np.sign(z) * np.maximum(np.abs(z) - t, 0)
