import numpy as np
import pytest

from autograder.edges import HAIR, HUGE
from lingrade.suite import alternative, mistake
from reference.regularisation import soft_threshold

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


@mistake(
    "soft_threshold", "It divides by zero where `z` is 0. Use `np.sign(z)` for the sign, or deal with that case first."
)
def divides_for_the_sign(z, t):
    return z / abs(z) * max(abs(z) - t, 0.0)


@mistake(
    "soft_threshold",
    "Large values become zero and small ones cross it. Take the larger of `abs(z) - t` and 0, not the smaller.",
)
def minimum_for_maximum(z, t):
    return np.sign(z) * min(abs(z) - t, 0.0)


@mistake(
    "soft_threshold",
    "A `z` smaller in size than `t` bounces back from zero. It should stop there: use `max(..., 0)`, not `abs`.",
)
def bounces_off_zero(z, t):
    return np.sign(z) * abs(abs(z) - t)


@mistake(
    "soft_threshold", "The size is worked out as `abs(z - t)`. It should be `abs(z) - t`, or 0 if that is negative."
)
def absolute_value_of_the_difference(z, t):
    return np.sign(z) * abs(z - t)


@mistake("soft_threshold", "`t` is subtracted from every `z`. That case is only for `z > t`: check your conditions.")
def always_subtracts(z, t):
    return z - t


@mistake(
    "soft_threshold",
    "Every `z` above `-t` has `t` subtracted. That case is for `z > t`; in between, the result is zero.",
)
def compares_with_minus_t(z, t):
    if z > -t:
        return z - t
    return z + t if z < -t else 0.0


def wrong_only(where):
    """Recognises any function whose wrong answers all lie in one case of the definition."""
    return lambda answer, z, t: where(z, t) and np.isfinite(answer) and not np.isclose(answer, soft_threshold(z, t))


@mistake(
    "soft_threshold",
    "The result is wrong only where `z < -t`. There it should be `z + t`, which is still negative.",
    recognise=wrong_only(lambda z, t: z < -t),
)
def lower_case_wrong(z, t):
    return t - z if z < -t else max(z - t, 0.0)


@mistake(
    "soft_threshold",
    "The result is wrong only where `z > t`. There it should be `z - t`, which is still positive.",
    recognise=wrong_only(lambda z, t: z > t),
)
def upper_case_wrong(z, t):
    return t - z if z > t else min(z + t, 0.0)


@mistake(
    "soft_threshold",
    "The result is wrong only for some `z` from `-t` to `t`. In that whole range, ends included, it should be zero.",
    recognise=wrong_only(lambda z, t: abs(z) <= t),
)
def middle_case_wrong(z, t):
    return z - np.sign(z) * t if abs(z) > t else t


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
