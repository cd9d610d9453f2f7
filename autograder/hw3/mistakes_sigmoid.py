import numpy as np

from lingrade.suite import alternative, base_solution, mistake
from reference.classifiers import sigmoid


@base_solution("sigmoid")
def base(z):
    return 1 / (1 + np.exp(-z))


# Surviving overflow is the point of the exercise.
@mistake(
    "sigmoid",
    "Large positive `z` gives NaN: `exp(z)` overflows, and `inf / inf` is NaN. For those entries use `1 / (1 + "
    "exp(-z))`.",
    credit="none",
)
def overflows_when_large(z):
    return np.exp(z) / (1 + np.exp(z))


# Surviving overflow is the point of the exercise.
@mistake(
    "sigmoid",
    "Very negative `z` gives NaN: `exp(-z)` overflows, and `inf / inf` is NaN. Keep it out of the numerator.",
    credit="none",
)
def overflows_when_negative(z):
    return 1 - np.exp(-z) / (1 + np.exp(-z))


# Surviving overflow is the point of the exercise.
@mistake(
    "sigmoid",
    "Large positive `z` gives 0 where it should give 1. Replacing NaN hides the overflow in `exp(z)`; use `1 / (1 "
    "+ exp(-z))` there.",
    credit="none",
)
def nan_becomes_zero(z):
    return np.nan_to_num(np.exp(z) / (1 + np.exp(z)))


base.mistake(
    "This is the sigmoid of `-z`, which falls as `z` rises. It should be `1 / (1 + exp(-z))`.",
    {"np.exp(-z)": "np.exp(z)"},
)


@mistake(
    "sigmoid",
    "This is the sigmoid of `-z`, and its numerator can overflow. It should be `1 / (1 + exp(-z))`.",
    credit="two slips",
)
def mirrored_and_overflowing(z):
    return np.exp(-z) / (1 + np.exp(-z))


@mistake("sigmoid", "This is `1 + exp(-z)`, as Python reads `1 / 1 + exp(-z)`. Divide 1 by the whole of it.")
def no_brackets(z):
    return 1 / 1 + np.exp(-z)


base.mistake("The denominator subtracts. It is `1 + exp(-z)`.", {"1 + np.exp(-z)": "1 - np.exp(-z)"})
base.mistake(
    "The minus sign is outside the exponential. The denominator is `1 + exp(-z)`.", {"1 + np.exp(-z)": "1 - np.exp(z)"}
)


@mistake("sigmoid", "The 1 is inside the exponential. The denominator is `1 + exp(-z)`.")
def one_inside_exp(z):
    return 1 / np.exp(1 - z)


@mistake("sigmoid", "The numerator of one form is over the denominator of the other. Use `1 / (1 + exp(-z))`.")
def forms_mixed(z):
    return np.exp(z) / (1 + np.exp(-z))


base.mistake(
    "Negative entries get the sigmoid of `abs(z)`, which is above 0.5. They need 1 minus that.",
    {"np.exp(-z)": "np.exp(-np.abs(z))"},
)
base.mistake(
    "Positive entries get the sigmoid of `-z`, which is below 0.5. They need 1 minus that.",
    {"np.exp(-z)": "np.exp(np.abs(z))"},
)


@mistake(
    "sigmoid", "An entry of exactly 0 gives 0, not 0.5. Does it fall between `z > 0` and `z < 0`?", credit="one slip"
)
def forgets_zero(z):
    return np.where(z == 0, 0, 1 / (1 + np.exp(-z)))


base.mistake(
    "The largest entry is subtracted first. That is safe for softmax, but it changes a sigmoid: treat each entry "
    "by itself.",
    {"np.exp(-z)": "np.exp(-(z - z.max()))"},
)


@mistake("sigmoid", "This is softmax, whose entries add up to 1. The sigmoid treats each entry by itself.")
def softmax(z):
    return np.exp(z - z.max()) / np.exp(z - z.max()).sum()


@mistake("sigmoid", "This is `tanh`, which runs from -1 to 1. The sigmoid is `(1 + tanh(z / 2)) / 2`.")
def plain_tanh(z):
    return np.tanh(z)


@mistake("sigmoid", "This is the sigmoid of `2 * z`. If you use `tanh`, it is `(1 + tanh(z / 2)) / 2`.")
def tanh_not_halved(z):
    return (1 + np.tanh(z)) / 2


base.mistake(
    "The values are right, but come back as a flat vector. Keep the shape of `z`.", {"np.exp(-z)": "np.exp(-z.ravel())"}
)


@mistake(
    "sigmoid",
    "A plain `if` can test only one number, so this fails on longer arrays. `np.where` chooses for each entry.",
)
def one_if_for_all(z):
    if z >= 0:
        return 1 / (1 + np.exp(-z))
    return np.exp(z) / (1 + np.exp(z))


@mistake(
    "sigmoid",
    "This works on a vector, but a loop over a table gives whole rows, which a plain `if` cannot test. Use `np.where`.",
)
def one_if_for_each_row(z):
    return np.array([1 / (1 + np.exp(-v)) if v >= 0 else np.exp(v) / (1 + np.exp(v)) for v in z])


# Surviving overflow is the point of the exercise.
@mistake(
    "sigmoid",
    "Very negative `z` raises an OverflowError, as `math.exp` does above about 709. `np.exp` returns `inf` "
    "instead, which is harmless in a denominator.",
    credit="none",
)
def math_exp_overflows(z):
    import math

    return np.vectorize(lambda v: 1 / (1 + math.exp(-v)))(z)


@mistake(
    "sigmoid",
    "This works only on a vector of moderate numbers. `math.exp` takes one number, and raises an error if it "
    "overflows; `np.exp` takes any array.",
)
def math_exp_in_a_loop(z):
    import math

    return np.array([1 / (1 + math.exp(-np.squeeze(v))) for v in z])


def has_flat_tails(answer, z):
    """Right in the middle, but constant in the tails."""
    right = sigmoid(z)
    limits = (np.min(answer), np.max(answer))
    return 1e-8 < np.abs(answer - right).max() < 0.01 and np.allclose(
        answer, np.clip(right, *limits), rtol=1e-9, atol=0
    )


base.mistake(
    "The tails are cut off too soon, so the result stops short of 0 and 1. There is no need to clip `z` or the result.",
    {"np.exp(-z)": "np.exp(-np.clip(z, -10, 10))"},
    recognise=has_flat_tails,
)


def is_right_for(side):
    """Right on one side of 0, and wrong for every moderate entry on the other."""

    def recognise(answer, z):
        right = np.isclose(answer, sigmoid(z), rtol=1e-6, atol=1e-8)
        return right[side * z > 0].all() and not right[(side * z < 0) & (np.abs(z) < 3)].any() and not right.all()

    return recognise


@mistake(
    "sigmoid",
    "Positive entries are right, but negative ones are not. The form for those is `exp(z) / (1 + exp(z))`.",
    recognise=is_right_for(1),
    credit="one slip",
)
def negative_branch_wrong(z):
    return np.where(z >= 0, 1, np.exp(z)) / (1 + np.exp(-z))


@mistake(
    "sigmoid",
    "Negative entries are right, but positive ones are not. The form for those is `1 / (1 + exp(-z))`.",
    recognise=is_right_for(-1),
    credit="one slip",
)
def positive_branch_wrong(z):
    return np.where(z < 0, np.exp(z) / (1 + np.exp(z)), np.exp(-z) / (1 + np.exp(z)))


@mistake("sigmoid", "This is `exp(z)`, or `1 / exp(-z)`. The denominator is `1 + exp(-z)`.")
def not_inverted(z):
    return 1 / np.exp(-z)


base.mistake("The exponential is missing: this is `1 / (1 + e * -z)`. Use `np.exp(-z)`.", {"np.exp(-z)": "np.e * -z"})


@mistake("sigmoid", "The probabilities are rounded to classes. Return them as they are.")
def thresholded(z):
    return (z >= 0).astype(float)


@alternative("sigmoid")
def overflowing_harmlessly(z):
    return 1 / (1 + np.exp(-z))


@alternative("sigmoid")
def both_forms_everywhere(z):
    return np.where(z >= 0, 1 / (1 + np.exp(-z)), np.exp(z) / (1 + np.exp(z)))


@alternative("sigmoid")
def with_masks(z):
    result, positive = np.empty_like(z), z >= 0
    result[positive] = 1 / (1 + np.exp(-z[positive]))
    result[~positive] = np.exp(z[~positive]) / (1 + np.exp(z[~positive]))
    return result


@alternative("sigmoid")
def with_tanh(z):
    return (1 + np.tanh(z / 2)) / 2


@alternative("sigmoid")
def clipped_harmlessly(z):
    odds = np.exp(np.clip(z, -30, 30))
    return odds / (1 + odds)
