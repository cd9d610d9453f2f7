import numpy as np

from lingrade.suite import alternative, base_solution, mistake


@base_solution("ovr_predict")
def base(X, W, b):
    return np.argmax(X @ W + b, axis=1)


base.mistake("`b` is left out of the scores.", {"X @ W + b": "X @ W"})
base.mistake("`b` is subtracted from the scores. Add it.", {"X @ W + b": "X @ W - b"})


@mistake("ovr_predict", "The class with the lowest score is picked. Pick the highest.")
def lowest(X, W, b):
    return np.argmin(X @ W + b, axis=1)


base.mistake(
    "This finds the best row for each class. Find the best class for each row, with `axis=1`.", {"axis=1": "axis=0"}
)


@mistake("ovr_predict", "This is one position in the whole table of scores. Give `argmax` the argument `axis=1`.")
def no_axis(X, W, b):
    return np.argmax(X @ W + b)


@mistake("ovr_predict", "This is the highest score. Return the class that has it: `argmax`, not `max`.")
def the_score(X, W, b):
    return np.max(X @ W + b, axis=1)


@mistake("ovr_predict", "These are all the scores. Return the class with the highest one in each row.", credit="none")
def all_the_scores(X, W, b):
    return X @ W + b


base.mistake(
    "The first class with a positive score is picked. Compare the scores themselves, not their signs.",
    {"X @ W + b": "X @ W + b > 0"},
    credit="none",
)
base.mistake(
    "The score of the largest size is picked, even if it is negative. Leave out the `abs`.",
    {"X @ W + b": "np.abs(X @ W + b)"},
)
base.mistake(
    "Each score is divided by the length of its weights. Compare the scores as they are.",
    {"X @ W + b": "(X @ W + b) / np.linalg.norm(W, axis=0)"},
    credit="one slip",
)
base.mistake(
    "Rows whose scores are all negative go to class 0. The highest score wins even if it is negative, so do not start"
    " the search from a best score of 0.",
    {"X @ W + b": "np.maximum(X @ W + b, 0)"},
)


@mistake("ovr_predict", "The classes are numbered from 1. Number them from 0.")
def from_one(X, W, b):
    return np.argmax(X @ W + b, axis=1) + 1


def picks_a_highest_score(answer, X, W, b):
    scores = X @ W + b
    picked = np.asarray(answer)[:, None] == np.arange(len(b))
    return np.array_equal(scores[picked], scores.max(axis=1)) and np.any(answer != scores.argmax(axis=1))


@mistake(
    "ovr_predict",
    "A tie does not always go to the smallest of the tied classes. `argmax` gives it to the smallest; "
    "sorting, or `>=` in a loop, may not.",
    recognise=picks_a_highest_score,
)
def ties_to_largest(X, W, b):
    scores = X @ W + b
    return len(b) - 1 - np.argmax(scores[:, ::-1], axis=1)


base.mistake(
    "`W` is used as if each row were a class. It has shape `(d, K)`, a column for each class, so use `X @ W`.",
    {"X @ W": "X @ W.T"},
)


@mistake(
    "ovr_predict", "The last class with a positive score is picked. Compare the scores with each other, not with 0."
)
def last_claim(X, W, b):
    return np.max((X @ W + b > 0) * np.arange(len(b)), axis=1)


@alternative("ovr_predict")
def row_by_row(X, W, b):
    return [max(range(len(b)), key=lambda k: row @ W[:, k] + b[k]) for row in X]


@alternative("ovr_predict")
def by_sorting(X, W, b):
    return np.argsort(-(W.T @ X.T + b[:, None]), axis=0, kind="stable")[0].astype(float)
