import numpy as np

from lingrade.suite import alternative, base_solution, equivalent, mistake
from reference.classifiers import predict_sign


@base_solution("perceptron_update")
def base(x, y, w, b, lr):
    if y * (x @ w + b) <= 0:
        return w + lr * y * x, b + lr * y
    return w, b


base.mistake(
    "A score of exactly 0 causes no update, so training from zeros would never start. Test `<= 0`, not `< 0`.",
    {"y * (x @ w + b) <= 0": "y * (x @ w + b) < 0"},
)


@mistake(
    "perceptron_update",
    "A score of exactly 0 counts as right for the label +1, as it does in `predict_sign`. Here it is a mistake "
    "for either label: test `y * score <= 0`.",
)
def asks_for_prediction(x, y, w, b, lr):
    if predict_sign(x[None], w, b)[0] != y:
        return w + lr * y * x, b + lr * y
    return w, b


base.mistake(
    "A score of exactly 0 counts as right for the label -1. It is a mistake for either label: test `y * score <= 0`.",
    {"y * (x @ w + b) <= 0": "(1 if x @ w + b > 0 else -1) != y"},
)


@mistake(
    "perceptron_update",
    "The model is updated even when the sample is on its own side. Update only if `y * score <= 0`.",
)
def always_updates(x, y, w, b, lr):
    return w + lr * y * x, b + lr * y


@mistake(
    "perceptron_update", "`w` and `b` always come back unchanged. On a mistake, work out the new ones and return those."
)
def never_updates(x, y, w, b, lr):
    return w, b


base.mistake(
    "The condition is the wrong way round: samples on their own side cause the update. Update if `y * score <= 0`.",
    {"y * (x @ w + b) <= 0": "y * (x @ w + b) > 0"},
)
base.mistake(
    "The comparison points the wrong way. Update if `y * score <= 0`, not `>= 0`.",
    {"y * (x @ w + b) <= 0": "y * (x @ w + b) >= 0"},
)
base.mistake(
    "The condition looks at the score alone. Multiply it by `y`: a negative score is right for the label -1.",
    {"y * (x @ w + b)": "x @ w + b"},
)
base.mistake("The score in the condition leaves out `b`. It is `x @ w + b`.", {"x @ w + b": "x @ w"})
base.mistake("The score in the condition subtracts `b`. It is `x @ w + b`.", {"x @ w + b": "x @ w - b"})
base.mistake(
    "In the condition, `y` multiplies `x @ w` but not `b`. Write `y * (x @ w + b)`.",
    {"y * (x @ w + b)": "y * (x @ w) + b"},
)
base.mistake(
    "`x * w` multiplies entry by entry, so the `if` gets an array and fails. The score is `x @ w + b`.",
    {"x @ w": "x * w"},
)
base.mistake(
    "Samples that are right, but close to the boundary, also cause an update. Compare `y * score` with 0, not 1.",
    {"y * (x @ w + b) <= 0": "y * (x @ w + b) < 1"},
)
base.mistake("`b` comes back unchanged. On a mistake it moves too, by `lr * y`.", {"b + lr * y": "b"})
base.mistake("The update of `b` leaves out the learning rate. It is `lr * y`.", {"b + lr * y": "b + y"})
base.mistake("The update of `b` leaves out the label, so `b` can only rise. It is `lr * y`.", {"b + lr * y": "b + lr"})
base.mistake("`b` moves the wrong way. Add `lr * y` to it.", {"b + lr * y": "b - lr * y"})
base.mistake(
    "The update of `b` is multiplied by `x`, so `b` becomes an array. It is just `lr * y`.",
    {"b + lr * y": "b + lr * y * x"},
)


@mistake(
    "perceptron_update",
    "`b` moves even when the sample is on its own side. Indent its update so that it is inside the `if`.",
    credit="one slip",
)
def intercept_always_moves(x, y, w, b, lr):
    if y * (x @ w + b) <= 0:
        w = w + lr * y * x
    return w, b + lr * y


base.mistake(
    "The update of `w` leaves out the label, so it goes the wrong way for -1. It is `lr * y * x`.",
    {"lr * y * x": "lr * x"},
)
base.mistake(
    "The update of `w` leaves out `x`, so all the weights move alike. It is `lr * y * x`.", {"lr * y * x": "lr * y"}
)
base.mistake("The update of `w` leaves out the learning rate. It is `lr * y * x`.", {"lr * y * x": "y * x"})
base.mistake(
    "Both updates leave out the label, so they go the wrong way for -1. Multiply them by `y`.",
    {"w + lr * y * x, b + lr * y": "w + lr * x, b + lr"},
)
base.mistake(
    "The learning rate is not used. Multiply both updates by `lr`.", {"w + lr * y * x, b + lr * y": "w + y * x, b + y"}
)
base.mistake(
    "The update is subtracted, which makes the mistake worse. Add it.",
    {"w + lr * y * x, b + lr * y": "w - lr * y * x, b - lr * y"},
)
base.mistake(
    "The update is twice as large as it should be. With labels of -1 and +1, `y - prediction` is 2 in size; use `y`.",
    {"w + lr * y * x, b + lr * y": "w + 2 * lr * y * x, b + 2 * lr * y"},
)


@mistake(
    "perceptron_update",
    "The update uses `y - prediction`, which is twice too large for labels of -1 and +1, and misses a +1 sample "
    "that scores 0. Use `y`, whenever `y * score <= 0`.",
    credit="two slips",
)
def label_minus_prediction(x, y, w, b, lr):
    error = y - (1 if x @ w + b >= 0 else -1)
    return w + lr * error * x, b + lr * error


@mistake(
    "perceptron_update",
    "The update uses `y - sign(score)`, which is 2 in size on the wrong side. Use `y`, whenever `y * score <= 0`.",
    credit="one slip",
)
def label_minus_sign(x, y, w, b, lr):
    error = y - np.sign(x @ w + b)
    return w + lr * error * x, b + lr * error


@mistake(
    "perceptron_update",
    "The update is proportional to `y - score`, which is the rule for least squares. The perceptron adds `lr * y "
    "* x`, and only on a mistake.",
)
def least_squares_rule(x, y, w, b, lr):
    error = y - (x @ w + b)
    return w + lr * error * x, b + lr * error


base.mistake("Nothing is returned when the sample is on its own side. Return `(w, b)` then too.", {"return w, b": ""})
base.mistake(
    "On a mistake, the old `w` and `b` are thrown away. Add the update to them.",
    {"w + lr * y * x, b + lr * y": "lr * y * x, lr * y"},
)


@mistake(
    "perceptron_update",
    "The condition is tested again after `w` has moved, so `b` sometimes stays put. Test once, and update both.",
    credit="one slip",
)
def condition_asked_twice(x, y, w, b, lr):
    if y * (x @ w + b) <= 0:
        w = w + lr * y * x
    if y * (x @ w + b) <= 0:
        b = b + lr * y
    return w, b


@mistake("perceptron_update", "The update is repeated until the sample is right. Make it once: `if`, not `while`.")
def until_right(x, y, w, b, lr):
    while y * (x @ w + b) <= 0:
        w, b = w + lr * y * x, b + lr * y
    return w, b


base.mistake("`w` comes back unchanged. On a mistake it moves too, by `lr * y * x`.", {"w + lr * y * x": "w"})
base.mistake("`w` moves the wrong way. Add `lr * y * x` to it.", {"w + lr * y * x": "w - lr * y * x"})
base.mistake("The update of `w` uses `w` where it should use `x`. It is `lr * y * x`.", {"lr * y * x": "lr * y * w"})
base.mistake("On a mistake, the old `b` is thrown away. Add `lr * y` to it.", {"b + lr * y": "lr * y"})
base.mistake("The update of `b` is multiplied by `b`. It is just `lr * y`.", {"b + lr * y": "b + lr * y * b"})
base.mistake(
    "Only a score of exactly 0 causes an update. Update whenever `y * score <= 0`.",
    {"y * (x @ w + b) <= 0": "y * (x @ w + b) == 0"},
)


@alternative("perceptron_update")
def in_place(x, y, w, b, lr):
    if np.sign(np.dot(w, x) + b) != y:
        w += lr * y * x
        b += lr * y
    return w, b


@alternative("perceptron_update")
def without_a_branch(x, y, w, b, lr):
    step = lr * y * (y * (b + np.sum(x[::-1] * w[::-1])) <= 0)
    return [list(w + step * x), b + step]


@alternative("perceptron_update")
def with_a_one_appended(x, y, w, b, lr):
    row, theta = np.append(1, x), np.append(b, w)
    if not (y * row) @ theta > 0:
        theta = theta + lr * y * row
    return theta[1:], theta[0]


equivalent("perceptron_update", "y is -1 or +1, so it equals 1 / y", "lr * y -> lr / y", "lr * y -> lr / y (2)")
