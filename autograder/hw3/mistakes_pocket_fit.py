"""The tests choose their inputs to tell some of these apart, so editing one that they import can move scores.

Students may read these before the deadline. So the explanations of the two given bugs say what happens, and not how
to mend it.
"""

import numpy as np

from lingrade.suite import alternative, base_solution, equivalent, mistake
from reference.classifiers import perceptron_fit, perceptron_update


@base_solution("pocket_fit")
def mended(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    best_w, best_b, fewest = np.zeros(len(w)), 0.0, len(y)
    for _ in range(max_epochs):
        changed = False
        for row, label in zip(X, y, strict=True):
            if label * (row @ w + b) > 0:
                continue
            w += lr * label * row
            b += lr * label
            wrong = np.count_nonzero(y * (X @ w + b) <= 0)
            if wrong < fewest:
                best_w, best_b, fewest = w.copy(), b, wrong
            changed = True
        if not changed:
            break
    return best_w, best_b


unmended = mended.mistake(
    "This behaves just like your colleague's version, so both bugs are still there. Follow it on the statement's "
    "small table, update by update.",
    {"w.copy()": "w", "changed = True": "    changed = True"},
    credit="none",
)
shares_the_array = mended.mistake(
    "`b` is the best model's, but `w` is the last one of training. Watch the pocket's weights during an update that "
    "brings nothing better.",
    {"w.copy()": "w"},
    credit="one slip",
)
stops_early = mended.mistake(
    "Training ends too soon, and so misses a better model that comes later. Compare when your loop stops with when "
    "that of exercise 4 does.",
    {"changed = True": "    changed = True"},
    credit="one slip",
)
later_wins_ties = mended.mistake(
    "In a tie the later model takes the pocket. The earlier one should stay.",
    {"wrong < fewest": "wrong <= fewest"},
    credit="one slip",
)
last_intercept = mended.mistake(
    "`w` is the best model's, but `b` is the last one of training. The pocket holds both.",
    {"return best_w, best_b": "return best_w, b"},
    credit="one slip",
)
counts_without_intercept = mended.mistake(
    "The count of wrong rows leaves `b` out of the scores.", {"X @ w + b": "X @ w"}, credit="one slip"
)
counts_too_soon = mended.mistake(
    "Each model goes by the count of the one before it. Count after the update.",
    {"X @ w + b": "X @ (w - lr * label * row) + b - lr * label", "0.0, len(y)": "0.0, len(y) + 1"},
    credit="one slip",
)
zero_is_right = mended.mistake(
    "The count takes a row that scores exactly 0 as right. It is wrong for either label.",
    {"(X @ w + b) <= 0": "(X @ w + b) < 0"},
    credit="one slip",
)
counts_predictions = mended.mistake(
    "The count takes a row labelled +1 that scores exactly 0 as right, as `predict_sign` would have it. Here it is "
    "wrong for either label.",
    {"y * (X @ w + b) <= 0": "np.where(X @ w + b >= 0, 1, -1) != y"},
    credit="one slip",
)
forgets_each_pass = mended.mistake(
    "This is the best model of the last pass alone. The count to beat must carry over from one pass to the next.",
    {"changed = False": "changed, fewest = False, len(y)"},
    credit="one slip",
)
mended.mistake(
    "There is one pass too few. `range(max_epochs)` runs `max_epochs` times.",
    {"range(max_epochs)": "range(1, max_epochs)"},
    credit="one slip",
)
mended.mistake(
    "There is one pass too many. `range(max_epochs)` runs `max_epochs` times.",
    {"range(max_epochs)": "range(max_epochs + 1)"},
    credit="one slip",
)
mended.mistake(
    "The pocket still holds the zeros that it started with. Is an update ever made, and can a model ever win?",
    {"wrong < fewest": "wrong > fewest"},
    credit="none",
)
resumes_from_the_pocket = mended.mistake(
    "An update that brings nothing better is undone. Training should go on from the latest model, whatever is in "
    "the pocket.",
    {"changed = True": "w, b, changed = best_w.copy(), best_b, True"},
    credit="two slips",
)


@mistake(
    "pocket_fit",
    "This is the last model of training, as in exercise 4. Is it the pocket that you return, and does the count to "
    "beat fall when a model takes the pocket?",
    credit="none",
)
def last_model(X, y, lr, max_epochs):
    return perceptron_fit(X, y, lr, max_epochs)


@mistake(
    "pocket_fit",
    "Only the model at the end of each pass is counted. Count after every update.",
    credit="one slip",
)
def counts_once_a_pass(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    best, fewest = (w, b), len(y)
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            w, b = perceptron_update(row, label, w, b, lr)
        wrong = np.count_nonzero(y * (X @ w + b) <= 0)
        if wrong < fewest:
            best, fewest = (w, b), wrong
    return best


@alternative("pocket_fit")
def in_pure_python(X, y, lr, max_epochs):
    def is_wrong(i):
        return y[i] * sum((w[j] * X[i, j] for j in range(len(w))), b) <= 0

    w, b, rows = [0] * X.shape[1], 0, range(len(X))
    pocket, most_right = (w, b), 0
    for _ in range(max_epochs):
        for i in filter(is_wrong, rows):
            w, b = [w[j] + lr * y[i] * X[i, j] for j in range(len(w))], b + lr * y[i]
            right = sum(not is_wrong(k) for k in rows)
            if right > most_right:
                pocket, most_right = (w, b), right
    return pocket


@alternative("pocket_fit")
def chooses_afterwards(X, y, lr, max_epochs):
    signed = np.column_stack([X, np.ones(len(X))]) * y[:, None]
    path = [np.zeros(signed.shape[1])]
    for row in np.tile(signed, (max_epochs, 1)):
        if row @ path[-1] <= 0:
            path.append(path[-1] + row)
    best = lr * path[np.argmin(np.mean(path @ signed.T <= 0, axis=1))]
    return best[:-1], best[-1]


@alternative("pocket_fit")
def with_update(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    pocket, fewest = None, np.inf
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            w, b = perceptron_update(row, label, np.copy(w), b, lr)
            wrong = np.sum(y * (X @ w + b) <= 0)
            if wrong < fewest:
                pocket, fewest = (w, b), wrong
            if not fewest:
                return pocket
    return pocket


equivalent("pocket_fit", "X and y always have the same length", "strict=True -> strict=False")
