import numpy as np

from lingrade.suite import alternative, base_solution, mistake
from reference.regularisation import soft_threshold


@base_solution("soft_threshold")
def base(z, t):
    return np.sign(z) * max(abs(z) - t, 0.0)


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
    "soft_threshold",
    "`t` is subtracted from a negative `z` too, which moves it away from zero. Below `-t`, add `t`.",
    credit="one slip",
)
def subtracts_on_both_sides(z, t):
    return z - t if abs(z) > t else 0.0


@mistake(
    "soft_threshold",
    "Values beyond the threshold move away from zero by `t`. They should move towards it.",
    credit="one slip",
)
def moves_outwards(z, t):
    return z + np.sign(z) * t if abs(z) > t else 0.0


@mistake(
    "soft_threshold",
    "Every `z` below `t` has `t` added. That case is for `z < -t`, with a minus sign; in between, the result is zero.",
    credit="one slip",
)
def compares_with_plus_t(z, t):
    if z > t:
        return z - t
    return z + t if z < t else 0.0


@mistake("soft_threshold", "A `z` between `-t` and `t` comes back unchanged. It should become zero.", credit="one slip")
def small_values_kept(z, t):
    return z - np.sign(z) * t if abs(z) > t else z


@mistake("soft_threshold", "Nothing is returned for a `z` between `-t` and `t`. Return zero there.", credit="one slip")
def small_values_forgotten(z, t):
    if abs(z) > t:
        return z - np.sign(z) * t


@mistake("soft_threshold", "Nothing is returned where `z` is exactly `t` or `-t`. Return zero there.")
def edges_forgotten(z, t):
    if abs(z) > t:
        return z - np.sign(z) * t
    if abs(z) < t:
        return 0.0


base.mistake(
    "The threshold is halved. Use `t` as it is given; the lasso does its own halving.", {"abs(z) - t": "abs(z) - t / 2"}
)


@mistake(
    "soft_threshold",
    "This is `z` clipped to lie between `-t` and `t`, which is the part to take away. Return what is left of `z`.",
    credit="none",
)
def clips(z, t):
    return np.clip(z, -t, t)


base.mistake(
    "It divides by zero where `z` is 0. Use `np.sign(z)` for the sign, or deal with that case first.",
    {"np.sign(z)": "z / abs(z)"},
)
base.mistake(
    "Large values become zero and small ones cross it. Take the larger of `abs(z) - t` and 0, not the smaller.",
    {"max(abs(z) - t, 0.0)": "min(abs(z) - t, 0.0)"},
)
base.mistake(
    "A `z` smaller in size than `t` bounces back from zero. It should stop there: use `max(..., 0)`, not `abs`.",
    {"max(abs(z) - t, 0.0)": "abs(abs(z) - t)"},
)
base.mistake(
    "The size is worked out as `abs(z - t)`. It should be `abs(z) - t`, or 0 if that is negative.",
    {"max(abs(z) - t, 0.0)": "abs(z - t)"},
    credit="two slips",
)


@mistake("soft_threshold", "`t` is subtracted from every `z`. That case is only for `z > t`: check your conditions.")
def always_subtracts(z, t):
    return z - t


@mistake(
    "soft_threshold",
    "Every `z` above `-t` has `t` subtracted. That case is for `z > t`; in between, the result is zero.",
    credit="one slip",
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
    credit="one slip",
)
def lower_case_wrong(z, t):
    return t - z if z < -t else max(z - t, 0.0)


@mistake(
    "soft_threshold",
    "The result is wrong only where `z > t`. There it should be `z - t`, which is still positive.",
    recognise=wrong_only(lambda z, t: z > t),
    credit="one slip",
)
def upper_case_wrong(z, t):
    return t - z if z > t else min(z + t, 0.0)


@mistake(
    "soft_threshold",
    "The result is wrong only for some `z` from `-t` to `t`. In that whole range, ends included, it should be zero.",
    recognise=wrong_only(lambda z, t: abs(z) <= t),
    credit="one slip",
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
