import numpy as np

from lingrade.suite import alternative, mistake


@mistake(
    "margin_width",
    "This is the distance from the boundary to one edge. The margin has two sides, so its width is `2 / |w|`.",
)
def one_side(w):
    return 1 / np.linalg.norm(w)


@mistake(
    "margin_width",
    "This divides by the squared length of `w`. Take the square root of the sum of squares.",
    credit="one slip",
)
def no_root(w):
    return 2 / (w @ w)


@mistake(
    "margin_width",
    "This is `1 / |w|²`. The width is 2 divided by the length of `w`, not by its square.",
    credit="two slips",
)
def one_over_square(w):
    return 1 / (w @ w)


@mistake(
    "margin_width", "The fraction is upside down. A longer `w` makes a narrower margin: `2 / |w|`.", credit="one slip"
)
def upside_down(w):
    return np.linalg.norm(w) / 2


@mistake("margin_width", "The length of `w` is multiplied by 2. Divide 2 by it.")
def multiplies(w):
    return 2 * np.linalg.norm(w)


@mistake("margin_width", "This is the length of `w`. The width is 2 divided by that.", credit="none")
def only_the_length(w):
    return np.linalg.norm(w)


@mistake(
    "margin_width",
    "The length of `w` is taken as the sum of its entries' sizes. Square, add up, and only then take the root.",
    credit="one slip",
)
def sums_sizes(w):
    return 2 / np.abs(w).sum()


@mistake(
    "margin_width",
    "This divides by the sum of the weights. The length of `w` is the root of the sum of their squares.",
    credit="two slips",
)
def sums_entries(w):
    return 2 / w.sum()


@mistake(
    "margin_width",
    "This divides 2 by the size of each weight. The bars mean the length of the whole vector, a single number.",
)
def each_weight(w):
    return 2 / np.abs(w)


@mistake("margin_width", "Only the first two weights are used. `w` can have any length.", credit="one slip")
def two_features(w):
    return 2 / np.sqrt(w[0] ** 2 + w[1] ** 2)


@mistake(
    "margin_width", "The squared weights are averaged. The length of `w` is the root of their sum.", credit="one slip"
)
def root_mean_square(w):
    return 2 / np.sqrt(np.mean(w**2))


@mistake(
    "margin_width",
    "This divides by the size of the sum of the weights. Square each weight first, then add up and take the root.",
    credit="one slip",
)
def root_of_squared_sum(w):
    return 2 / np.sqrt(w.sum() ** 2)


@mistake(
    "margin_width",
    "This is `4 / |w|²`: the sum of squares is halved where its root is needed. Use `np.sqrt`; note that `x ** 1/2`"
    " means `(x ** 1) / 2`.",
    credit="one slip",
)
def halves_for_root(w):
    return 2 / (w @ w / 2)


@alternative("margin_width")
def with_hypot(w):
    import math

    return 2 / math.hypot(*w)


@alternative("margin_width")
def with_a_power(w):
    return 2 * sum(weight**2 for weight in w) ** -0.5
