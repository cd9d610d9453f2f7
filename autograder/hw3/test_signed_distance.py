import numpy as np
import pytest

from autograder.edges import HUGE, SMALL_DIVISOR, TINY
from lingrade.suite import alternative, mistake
from reference.classifiers import predict_sign

pytestmark = pytest.mark.exercise("signed_distance")


def test_positive_side(check, classes, rng):
    """Divides the score by the length of `w`, for rows on the +1 side."""
    for n, d in ((7, 3), (4, 4), (1, 2)):
        w, b = classes.model(d)
        check.matches_reference(classes.rows_scoring(rng.uniform(0.5, 9, n), w, b), w, b)


def test_both_sides(check, classes):
    """Is negative on the -1 side, positive on the other and 0 on the boundary, for a `w` of any length."""
    for d, sign_of_b in ((5, -1), (1, 1), (2, 1)):
        check.matches_reference(*classes.both_sides(d, sign_of_b))
    # Weights of mixed sign, whose sum is positive once and negative once.
    for signs in ([1, 1, 1, -1], [-1, -1, -1, 1]):
        w, b = classes.model(4)
        w = np.abs(w) * signs
        check.matches_reference(classes.rows_scoring(classes.data.numbers(3) * [1, 2, 3], w, b), w, b)
    X, w, b = classes.exactly_scoring(np.array([3, 0, -2, TINY]), 3)
    for scale in (SMALL_DIVISOR / np.linalg.norm(w), HUGE):
        check.matches_reference(X, w * scale, b * scale)


@mistake("signed_distance", "The sign is dropped. Rows on the -1 side should have a negative distance.")
def unsigned(X, w, b):
    return np.abs(X @ w + b) / np.linalg.norm(w)


@mistake("signed_distance", "This is the score. Divide it by the length of `w` to get a distance.")
def returns_scores(X, w, b):
    return X @ w + b


@mistake("signed_distance", "The score is divided by the squared length of `w`. Take the square root.")
def squared_norm(X, w, b):
    return (X @ w + b) / (w @ w)


@mistake("signed_distance", "The score is divided by half the squared length of `w`. `** 1/2` halves; use `np.sqrt`.")
def half_squared_norm(X, w, b):
    return (X @ w + b) / ((w @ w) ** 1 / 2)


@mistake("signed_distance", "The norm includes `b`. It is the length of `w` alone.")
def intercept_in_norm(X, w, b):
    return (X @ w + b) / np.sqrt(w @ w + b**2)


@mistake(
    "signed_distance",
    "The score is divided by the sum of the weights' sizes. Square them, add them up, and then take one root.",
)
def sum_of_sizes(X, w, b):
    return (X @ w + b) / np.sum(np.sqrt(w**2))


@mistake("signed_distance", "The weights are added up before they are squared. Square each one first.")
def size_of_sum(X, w, b):
    return (X @ w + b) / np.sqrt(np.sum(w) ** 2)


@mistake("signed_distance", "The score leaves out the intercept. It is `X @ w + b`.")
def no_intercept(X, w, b):
    return X @ w / np.linalg.norm(w)


@mistake("signed_distance", "The intercept is subtracted. The score is `X @ w + b`.")
def subtracts_intercept(X, w, b):
    return (X @ w - b) / np.linalg.norm(w)


@mistake("signed_distance", "Only `b` is divided by the norm. Put brackets around `X @ w + b`.")
def divides_only_intercept(X, w, b):
    return X @ w + b / np.linalg.norm(w)


@mistake("signed_distance", "`b` is not divided by the norm. Divide the whole score, `X @ w + b`.")
def divides_only_weights(X, w, b):
    return X @ w / np.linalg.norm(w) + b


@mistake("signed_distance", "The predicted class, -1 or +1, is divided by the norm. Divide the score itself.")
def divides_the_class(X, w, b):
    return predict_sign(X, w, b) / np.linalg.norm(w)


@mistake("signed_distance", "The score is divided by the norm of `X`. Divide by the norm of `w`.")
def norm_of_table(X, w, b):
    return (X @ w + b) / np.linalg.norm(X)


@mistake("signed_distance", "Each score is divided by the length of its row. Divide by the length of `w`.")
def norm_of_rows(X, w, b):
    return (X @ w + b) / np.linalg.norm(X, axis=1)


@mistake(
    "signed_distance", "The score is divided by `len(w)`, the number of weights. The length meant here is the norm."
)
def divides_by_count(X, w, b):
    return (X @ w + b) / len(w)


@mistake("signed_distance", "The score is multiplied by the length of `w`. Divide by it.")
def multiplies_by_norm(X, w, b):
    return (X @ w + b) * np.linalg.norm(w)


@mistake("signed_distance", "`b` is added once for every feature. Add it once, after the sum: `X @ w + b`.")
def intercept_in_the_sum(X, w, b):
    return np.sum(X * w + b, axis=1) / np.linalg.norm(w)


@mistake("signed_distance", "The weights are not squared under the root. The norm is `np.sqrt(np.sum(w**2))`.")
def not_squared(X, w, b):
    return (X @ w + b) / np.sqrt(np.sum(w))


@mistake("signed_distance", "The root is taken of the weights' sizes. Add up their squares instead.")
def root_of_sizes(X, w, b):
    return (X @ w + b) / np.sqrt(np.sum(np.abs(w)))


@mistake("signed_distance", "The score is divided by the sum of the weights. The norm is `np.sqrt(np.sum(w**2))`.")
def plain_sum(X, w, b):
    return (X @ w + b) / np.sum(w)


@mistake("signed_distance", "The squared weights are averaged under the root. Add them up.")
def mean_square(X, w, b):
    return (X @ w + b) / np.sqrt(np.mean(w**2))


@mistake(
    "signed_distance",
    "The score is divided by the square root of the norm. `np.linalg.norm` has taken the root already.",
)
def root_twice(X, w, b):
    return (X @ w + b) / np.sqrt(np.linalg.norm(w))


@mistake(
    "signed_distance", "The score is divided by the size of the last weight alone. Add up the squares of them all."
)
def last_weight_only(X, w, b):
    return (X @ w + b) / abs(w[-1])


@alternative("signed_distance")
def by_projection(X, w, b):
    on_boundary = -b * w / (w @ w)
    return (X - on_boundary) @ (w / np.sqrt(w @ w))


@alternative("signed_distance")
def row_by_row(X, w, b):
    import math

    return [(sum(row * w) + b) / math.hypot(*w) for row in X]


@alternative("signed_distance")
def size_times_side(X, w, b):
    return predict_sign(X, w, b) * np.abs(X @ w + b) / np.sum(w**2) ** 0.5
