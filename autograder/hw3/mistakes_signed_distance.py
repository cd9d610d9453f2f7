import numpy as np

from lingrade.suite import alternative, base_solution, mistake
from reference.classifiers import predict_sign


@base_solution("signed_distance")
def base(X, w, b):
    return (X @ w + b) / np.linalg.norm(w)


@mistake("signed_distance", "The sign is dropped. Rows on the -1 side should have a negative distance.")
def unsigned(X, w, b):
    return np.abs(X @ w + b) / np.linalg.norm(w)


# Turning a score into a distance is the point of the exercise.
@mistake("signed_distance", "This is the score. Divide it by the length of `w` to get a distance.", credit="none")
def returns_scores(X, w, b):
    return X @ w + b


@mistake("signed_distance", "The score is divided by the squared length of `w`. Take the square root.")
def squared_norm(X, w, b):
    return (X @ w + b) / (w @ w)


@mistake(
    "signed_distance",
    "The score is divided by half the squared length of `w`. `** 1/2` halves; use `np.sqrt`.",
    credit="one slip",
)
def half_squared_norm(X, w, b):
    return (X @ w + b) / ((w @ w) ** 1 / 2)


base.mistake(
    "The norm includes `b`. It is the length of `w` alone.",
    {"np.linalg.norm(w)": "np.sqrt(w @ w + b**2)"},
    credit="one slip",
)
base.mistake(
    "The score is divided by the sum of the weights' sizes. Square them, add them up, and then take one root.",
    {"np.linalg.norm(w)": "np.sum(np.sqrt(w**2))"},
)
base.mistake(
    "The weights are added up before they are squared. Square each one first.",
    {"np.linalg.norm(w)": "np.sqrt(np.sum(w) ** 2)"},
)


@mistake("signed_distance", "The score leaves out the intercept. It is `X @ w + b`.")
def no_intercept(X, w, b):
    return X @ w / np.linalg.norm(w)


base.mistake("The intercept is subtracted. The score is `X @ w + b`.", {"X @ w + b": "X @ w - b"})


@mistake("signed_distance", "Only `b` is divided by the norm. Put brackets around `X @ w + b`.")
def divides_only_intercept(X, w, b):
    return X @ w + b / np.linalg.norm(w)


@mistake("signed_distance", "`b` is not divided by the norm. Divide the whole score, `X @ w + b`.")
def divides_only_weights(X, w, b):
    return X @ w / np.linalg.norm(w) + b


@mistake(
    "signed_distance", "The predicted class, -1 or +1, is divided by the norm. Divide the score itself.", credit="none"
)
def divides_the_class(X, w, b):
    return predict_sign(X, w, b) / np.linalg.norm(w)


base.mistake(
    "The score is divided by the norm of `X`. Divide by the norm of `w`.", {"np.linalg.norm(w)": "np.linalg.norm(X)"}
)
base.mistake(
    "Each score is divided by the length of its row. Divide by the length of `w`.",
    {"np.linalg.norm(w)": "np.linalg.norm(X, axis=1)"},
)
base.mistake(
    "The score is divided by `len(w)`, the number of weights. The length meant here is the norm.",
    {"np.linalg.norm(w)": "len(w)"},
)


@mistake("signed_distance", "The score is multiplied by the length of `w`. Divide by it.")
def multiplies_by_norm(X, w, b):
    return (X @ w + b) * np.linalg.norm(w)


@mistake(
    "signed_distance",
    "`b` is added once for every feature. Add it once, after the sum: `X @ w + b`.",
    credit="one slip",
)
def intercept_in_the_sum(X, w, b):
    return np.sum(X * w + b, axis=1) / np.linalg.norm(w)


base.mistake(
    "The weights are not squared under the root. The norm is `np.sqrt(np.sum(w**2))`.",
    {"np.linalg.norm(w)": "np.sqrt(np.sum(w))"},
)
base.mistake(
    "The root is taken of the weights' sizes. Add up their squares instead.",
    {"np.linalg.norm(w)": "np.sqrt(np.sum(np.abs(w)))"},
)
base.mistake(
    "The score is divided by the sum of the weights. The norm is `np.sqrt(np.sum(w**2))`.",
    {"np.linalg.norm(w)": "np.sum(w)"},
)
base.mistake(
    "The squared weights are averaged under the root. Add them up.", {"np.linalg.norm(w)": "np.sqrt(np.mean(w**2))"}
)
base.mistake(
    "The score is divided by the square root of the norm. `np.linalg.norm` has taken the root already.",
    {"np.linalg.norm(w)": "np.sqrt(np.linalg.norm(w))"},
)
base.mistake(
    "The score is divided by the size of the last weight alone. Add up the squares of them all.",
    {"np.linalg.norm(w)": "abs(w[-1])"},
)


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
