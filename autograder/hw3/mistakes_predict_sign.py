import numpy as np

from lingrade.suite import alternative, base_solution, mistake


@base_solution("predict_sign")
def base(X, w, b):
    return np.where(X @ w + b >= 0, 1, -1)


@mistake("predict_sign", "A score of exactly 0 gives 0, as `np.sign` does. That is not a class: it should give +1.")
def with_np_sign(X, w, b):
    return np.sign(X @ w + b)


base.mistake(
    "A score of exactly 0 gives -1. It should give +1, so compare with `>=`.", {"X @ w + b >= 0": "X @ w + b > 0"}
)


@mistake("predict_sign", "A score of exactly 0 gives NaN, as 0 / 0 does. Compare the score with 0 instead.")
def divides_by_size(X, w, b):
    return (X @ w + b) / np.abs(X @ w + b)


@mistake("predict_sign", "Negative scores give 0 or False. The two classes here are -1 and +1.", credit="one slip")
def zero_and_one(X, w, b):
    return (X @ w + b >= 0).astype(int)


@mistake(
    "predict_sign",
    "Scores of 0 and below give 0 or False. A negative score should give -1, and a score of 0 should give +1.",
    credit="two slips",
)
def strict_zero_and_one(X, w, b):
    return (X @ w + b > 0).astype(int)


base.mistake("The score leaves out the intercept. It is `X @ w + b`.", {"X @ w + b": "X @ w"})
base.mistake(
    "The intercept is subtracted, or used as a threshold. Compare `X @ w + b` with 0.", {"X @ w + b >= 0": "X @ w >= b"}
)
base.mistake(
    "The score is compared with 0.5. That suits a probability; a score is compared with 0.",
    {"X @ w + b >= 0": "X @ w + b >= 0.5"},
)
base.mistake(
    "The score is compared with 1. The boundary is where the score is 0.", {"X @ w + b >= 0": "X @ w + b >= 1"}
)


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


@mistake("predict_sign", "Only the first row's class is returned. Is the `return` inside the loop?", credit="one slip")
def first_row_only(X, w, b):
    for row in X:
        return 1 if row @ w + b >= 0 else -1


base.mistake(
    "`X * w` multiplies entry by entry and adds nothing up. One score for each row is `X @ w + b`.", {"X @ w": "X * w"}
)
base.mistake(
    "`b` is added once for every feature. Add it once, after the sum: `X @ w + b`.",
    {"X @ w + b": "np.sum(X * w + b, axis=1)"},
    credit="one slip",
)
base.mistake("`b` is added to the weights. Add it after the product: `X @ w + b`.", {"X @ w + b": "X @ (w + b)"})
base.mistake(
    "Scores between -1 and 0 give +1, as if cut to whole numbers. Compare the score itself with 0.",
    {"X @ w + b": "(X @ w + b).astype(int)"},
)
base.mistake(
    "Scores between -0.5 and 0 give +1, as if rounded. Compare the score itself with 0.",
    {"X @ w + b": "np.round(X @ w + b)"},
)


@mistake("predict_sign", "Every row gets +1. Test the sign of the score, before anything overwrites it.")
def always_positive(X, w, b):
    return np.ones(len(X))


@mistake("predict_sign", "Every row gets -1. Test the sign of the score, before anything overwrites it.")
def always_negative(X, w, b):
    return -np.ones(len(X))


base.mistake(
    "Only the first two features count. `X @ w` uses them all, however many there are.",
    {"X @ w": "X[:, 0] * w[0] + X[:, 1] * w[1]"},
    credit="one slip",
)
base.mistake(
    "Only the last feature counts. Add up the products of them all: `+=` in a loop, or `X @ w`.",
    {"X @ w": "X[:, -1] * w[-1]"},
    credit="one slip",
)
base.mistake(
    "Each row's score carries on from the row before. Start the sum afresh for every row.",
    {"X @ w + b": "np.cumsum(X @ w + b)"},
)


@mistake(
    "predict_sign",
    "`b` is added after the sign is taken. Take the sign of the whole score, `X @ w + b`.",
    credit="one slip",
)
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
