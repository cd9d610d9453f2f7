import numpy as np
import pytest

from autograder.edges import BESIDE_ZERO, HUGE, TINY
from lingrade.suite import alternative, mistake

pytestmark = pytest.mark.exercise("predict_sign")


@pytest.mark.weight(3)
def test_sides(check, classes):
    """Gives +1 to a row with a positive score, and -1 to a row with a negative one."""
    for d, sign_of_b in ((4, 1), (1, -1), (2, -1)):
        check.matches_reference(*classes.both_sides(d, sign_of_b))
    w, b = classes.model(3)
    for score in (0.2, -0.2):
        check.matches_reference(classes.rows_scoring(np.array([score]), w, b), w, b)


def test_on_the_boundary(check, classes, rng):
    """Gives +1 to a row whose score is exactly 0, and goes by the sign of any other, however tiny or huge."""
    for d, scores in ((2, [0, 0, -1, 2]), (3, [0, 0, 0, -2, -1, 1])):
        check.matches_reference(*classes.exactly_scoring(rng.permutation(scores), d))
    scores = rng.permutation([BESIDE_ZERO, -BESIDE_ZERO, -TINY, HUGE, -HUGE])
    check.matches_reference(*classes.exactly_scoring(scores, 3))


@mistake("predict_sign", "A score of exactly 0 gives 0, as `np.sign` does. That is not a class: it should give +1.")
def with_np_sign(X, w, b):
    return np.sign(X @ w + b)


@mistake("predict_sign", "A score of exactly 0 gives -1. It should give +1, so compare with `>=`.")
def strictly_positive(X, w, b):
    return np.where(X @ w + b > 0, 1, -1)


@mistake("predict_sign", "A score of exactly 0 gives NaN, as 0 / 0 does. Compare the score with 0 instead.")
def divides_by_size(X, w, b):
    return (X @ w + b) / np.abs(X @ w + b)


@mistake("predict_sign", "Negative scores give 0 or False. The two classes here are -1 and +1.")
def zero_and_one(X, w, b):
    return (X @ w + b >= 0).astype(int)


@mistake(
    "predict_sign",
    "Scores of 0 and below give 0 or False. A negative score should give -1, and a score of 0 should give +1.",
)
def strict_zero_and_one(X, w, b):
    return (X @ w + b > 0).astype(int)


@mistake("predict_sign", "The score leaves out the intercept. It is `X @ w + b`.")
def no_intercept(X, w, b):
    return np.where(X @ w >= 0, 1, -1)


@mistake("predict_sign", "The intercept is subtracted, or used as a threshold. Compare `X @ w + b` with 0.")
def intercept_as_threshold(X, w, b):
    return np.where(X @ w >= b, 1, -1)


@mistake("predict_sign", "The score is compared with 0.5. That suits a probability; a score is compared with 0.")
def half_as_threshold(X, w, b):
    return np.where(X @ w + b >= 0.5, 1, -1)


@mistake("predict_sign", "The score is compared with 1. The boundary is where the score is 0.")
def one_as_threshold(X, w, b):
    return np.where(X @ w + b >= 1, 1, -1)


@mistake("predict_sign", "The scores themselves are returned. Turn each into -1 or +1.")
def returns_scores(X, w, b):
    return X @ w + b


@mistake("predict_sign", "The classes are the wrong way round. A score of 0 or more gives +1.")
def classes_swapped(X, w, b):
    return np.where(X @ w + b >= 0, -1, 1)


@mistake(
    "predict_sign",
    "A plain `if` can test only one score, so this fails on several rows. `np.where` chooses for each row.",
)
def one_if_for_all(X, w, b):
    return 1 if X @ w + b >= 0 else -1


@mistake("predict_sign", "Only the first row's class is returned. Is the `return` inside the loop?")
def first_row_only(X, w, b):
    for row in X:
        return 1 if row @ w + b >= 0 else -1


@mistake(
    "predict_sign", "`X * w` multiplies entry by entry and adds nothing up. One score for each row is `X @ w + b`."
)
def elementwise(X, w, b):
    return np.where(X * w + b >= 0, 1, -1)


@mistake("predict_sign", "`b` is added once for every feature. Add it once, after the sum: `X @ w + b`.")
def intercept_in_the_sum(X, w, b):
    return np.where(np.sum(X * w + b, axis=1) >= 0, 1, -1)


@mistake("predict_sign", "`b` is added to the weights. Add it after the product: `X @ w + b`.")
def intercept_on_weights(X, w, b):
    return np.where(X @ (w + b) >= 0, 1, -1)


@mistake(
    "predict_sign", "Scores between -1 and 0 give +1, as if cut to whole numbers. Compare the score itself with 0."
)
def truncated_scores(X, w, b):
    return np.where((X @ w + b).astype(int) >= 0, 1, -1)


@mistake("predict_sign", "Scores between -0.5 and 0 give +1, as if rounded. Compare the score itself with 0.")
def rounded_scores(X, w, b):
    return np.where(np.round(X @ w + b) >= 0, 1, -1)


@mistake("predict_sign", "Every row gets +1. Test the sign of the score, before anything overwrites it.")
def always_positive(X, w, b):
    return np.ones(len(X))


@mistake("predict_sign", "Every row gets -1. Test the sign of the score, before anything overwrites it.")
def always_negative(X, w, b):
    return -np.ones(len(X))


@mistake("predict_sign", "Only the first two features count. `X @ w` uses them all, however many there are.")
def two_features(X, w, b):
    return np.where(X[:, 0] * w[0] + X[:, 1] * w[1] + b >= 0, 1, -1)


@mistake("predict_sign", "Only the last feature counts. Add up the products of them all: `+=` in a loop, or `X @ w`.")
def last_feature_only(X, w, b):
    return np.where(X[:, -1] * w[-1] + b >= 0, 1, -1)


@mistake("predict_sign", "Each row's score carries on from the row before. Start the sum afresh for every row.")
def running_score(X, w, b):
    return np.where(np.cumsum(X @ w + b) >= 0, 1, -1)


@mistake("predict_sign", "`b` is added after the sign is taken. Take the sign of the whole score, `X @ w + b`.")
def intercept_after_sign(X, w, b):
    return np.sign(X @ w) + b


@mistake("predict_sign", "Scores of 0 or more give 0, and only negative ones get a class. Give the others +1.")
def one_and_zero(X, w, b):
    return np.where(X @ w + b < 0, -1, 0)


@alternative("predict_sign")
def row_by_row(X, w, b):
    return [1 if b + sum(row[::-1] * w[::-1]) >= 0 else -1 for row in X]


@alternative("predict_sign")
def mending_np_sign(X, w, b):
    signs = np.sign(np.column_stack([np.ones(len(X)), X]) @ np.append(b, w))
    signs[signs == 0] = 1
    return signs


@alternative("predict_sign")
def from_booleans(X, w, b):
    return 2 * (X @ w >= -b) - 1
