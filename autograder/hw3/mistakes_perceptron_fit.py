"""The tests choose their inputs to tell some of these apart, so editing one that they import can move scores."""

import numpy as np

from lingrade.suite import alternative, base_solution, equivalent, mistake
from reference.classifiers import perceptron_update, predict_sign


@base_solution("perceptron_fit")
def with_update(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            w, b = perceptron_update(row, label, w, b, lr)
    return w, b


@base_solution("perceptron_fit")
def written_out(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            if label * (row @ w + b) <= 0:
                w, b = w + lr * label * row, b + lr * label
    return w, b


written_out.mistake(
    "`w` and `b` stay at zero. The first score is 0, which must count as a mistake; and the result of "
    "`perceptron_update` must be assigned to `w` and `b`.",
    {"label * (row @ w + b) <= 0": "label * (row @ w + b) < 0"},
)


@mistake(
    "perceptron_fit",
    "A row labelled +1 that scores exactly 0 is taken as right, as `predict_sign` would have it. In training it "
    "is a mistake: test `y * score <= 0`.",
)
def asks_for_prediction(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            if predict_sign(row[None], w, b)[0] != label:
                w, b = w + lr * label * row, b + lr * label
    return w, b


written_out.mistake(
    "A row labelled -1 that scores exactly 0 is taken as right. It is a mistake for either label: test `y * score "
    "<= 0`.",
    {"label * (row @ w + b) <= 0": "(1 if row @ w + b > 0 else -1) != label"},
    credit="one slip",
)


@mistake(
    "perceptron_fit",
    "Training stops while a row still lies exactly on the boundary. `predict_sign` may get it right, but a pass "
    "is clean only if it makes no update.",
)
def stops_when_predictions_match(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            w, b = perceptron_update(row, label, w, b, lr)
        if np.all(predict_sign(X, w, b) == y):
            break
    return w, b


with_update.mistake(
    "The result is that of a single pass. Is the `return` inside the loop, or the stopping test always true? It "
    "is if you compare `w` with an old `w` that is the same array, changed in place.",
    {"range(max_epochs)": "range(1)"},
)


@mistake(
    "perceptron_fit",
    "Only the first row is ever learnt from. Is a `return` or `break` inside the loop over the rows?",
    credit="one slip",
)
def first_row_only(X, y, lr, max_epochs):
    return perceptron_update(X[0], y[0], np.zeros(X.shape[1]), 0.0, lr)


with_update.mistake(
    "There is one pass too few. `range(max_epochs)` runs `max_epochs` times.",
    {"range(max_epochs)": "range(1, max_epochs)"},
)
with_update.mistake(
    "There is one pass too many. `range(max_epochs)` runs `max_epochs` times.",
    {"range(max_epochs)": "range(max_epochs + 1)"},
)


@mistake(
    "perceptron_fit",
    "Training stops as soon as the last row of a pass is right. Set your flag once before each pass, and let any "
    "row's update change it.",
    credit="one slip",
)
def last_row_decides(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            wrong = label * (row @ w + b) <= 0
            w, b = perceptron_update(row, label, w, b, lr)
        if not wrong:
            break
    return w, b


@mistake(
    "perceptron_fit",
    "Each pass ends at the first row that is right. Visit every row, and stop only after a whole pass with no update.",
    credit="one slip",
)
def leaves_pass_at_right_row(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            if label * (row @ w + b) > 0:
                break
            w, b = perceptron_update(row, label, w, b, lr)
    return w, b


@mistake("perceptron_fit", "Each pass ends at its first update. Carry on with the remaining rows.", credit="one slip")
def leaves_pass_at_wrong_row(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            if label * (row @ w + b) <= 0:
                w, b = perceptron_update(row, label, w, b, lr)
                break
    return w, b


with_update.mistake(
    "The last row is never visited. `range(len(X))` covers them all.",
    {"zip(X, y, strict=True)": "zip(X[:-1], y[:-1], strict=True)"},
)


@mistake(
    "perceptron_fit",
    "All the rows of a pass are judged by the model that the pass began with. Update after each row, so that the "
    "next sees the change.",
)
def whole_pass_at_once(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        wrong = y * (X @ w + b) <= 0
        w, b = w + lr * y[wrong] @ X[wrong], b + lr * y[wrong].sum()
    return w, b


@mistake(
    "perceptron_fit",
    "Each row is repeated before the next is seen. The loop over passes goes outside the loop over rows.",
    credit="one slip",
)
def loops_swapped(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for row, label in zip(X, y, strict=True):
        for _ in range(max_epochs):
            w, b = perceptron_update(row, label, w, b, lr)
    return w, b


@mistake("perceptron_fit", "`max_epochs` is used to count single rows. One epoch is a pass over all the rows.")
def counts_rows(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for i in range(max_epochs):
        w, b = perceptron_update(X[i % len(X)], y[i % len(X)], w, b, lr)
    return w, b


with_update.mistake("The weights start from ones. Start from zeros.", {"np.zeros(X.shape[1])": "np.ones(X.shape[1])"})
with_update.mistake(
    "`b` stays at 0. Keep the new `b` from each update, as well as the new `w`.",
    {"w, b = perceptron_update(row, label, w, b, lr)": "w, _ = perceptron_update(row, label, w, b, lr)"},
)
written_out.mistake("The update of `b` leaves out the learning rate. It is `lr * y`.", {"b + lr * label": "b + label"})
with_update.mistake(
    "The learning rate is always 1. Use `lr`.",
    {"perceptron_update(row, label, w, b, lr)": "perceptron_update(row, label, w, b, 1.0)"},
)
with_update.mistake(
    "Every row causes an update, right or wrong. Update only if `y * score <= 0`.",
    {"perceptron_update(row, label, w, b, lr)": "w + lr * label * row, b + lr * label"},
)


@mistake(
    "perceptron_fit",
    "The update uses `y - prediction`, which is twice too large for labels of -1 and +1, and misses a +1 row that "
    "scores 0. Use the rule from `perceptron_update`.",
    credit="two slips",
)
def label_minus_prediction(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            error = label - (1 if row @ w + b >= 0 else -1)
            w, b = w + lr * error * row, b + lr * error
    return w, b


@mistake(
    "perceptron_fit",
    "Training stops once a pass leaves `b` where it was. Updates for +1 and -1 cancel in `b` while `w` still "
    "moves, so count the updates instead.",
    credit="one slip",
)
def intercept_decides(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        before = b
        for row, label in zip(X, y, strict=True):
            w, b = perceptron_update(row, label, w, b, lr)
        if b == before:
            break
    return w, b


with_update.mistake(
    "The weights are cut to whole numbers, as in an integer array. Start from `np.zeros(d)`, which holds floats.",
    {
        "w, b = perceptron_update(row, label, w, b, lr)": (
            "w, b = perceptron_update(row, label, w, b, lr)\nw = np.trunc(w)"
        ),
    },
)


@mistake("perceptron_fit", "Only as many rows are visited as there are features. The number of rows is `len(X)`.")
def first_d_rows(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X[: len(w)], y[: len(w)], strict=True):
            w, b = perceptron_update(row, label, w, b, lr)
    return w, b


with_update.mistake(
    "The first row is never visited. `range(len(X))` covers them all.",
    {"zip(X, y, strict=True)": "zip(X[1:], y[1:], strict=True)"},
)


@mistake(
    "perceptron_fit",
    "Nothing is returned when the passes run out. Return `(w, b)` after the loop too.",
    credit="one slip",
)
def none_unless_clean(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        clean = np.all(y * (X @ w + b) > 0)
        for row, label in zip(X, y, strict=True):
            w, b = perceptron_update(row, label, w, b, lr)
        if clean:
            return w, b


@mistake(
    "perceptron_fit",
    "Nothing is returned when the passes run out. Return `(w, b)` after the loop too.",
    credit="one slip",
)
def none_unless_separated(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            w, b = perceptron_update(row, label, w, b, lr)
        if np.all(y * (X @ w + b) > 0):
            return w, b


with_update.mistake("`b` starts from 1. Start it from 0.", {"np.zeros(X.shape[1]), 0.0": "np.zeros(X.shape[1]), 1.0"})
written_out.mistake("The score in the condition leaves out `b`. It is `x @ w + b`.", {"row @ w + b": "row @ w"})
written_out.mistake(
    "In the condition, `y` multiplies `x @ w` but not `b`. Write `y * (x @ w + b)`.",
    {"label * (row @ w + b)": "label * (row @ w) + b"},
)
written_out.mistake(
    "The update of `b` leaves out the label, so `b` can only rise. It is `lr * y`.", {"b + lr * label": "b + lr"}
)
written_out.mistake(
    "The update is subtracted, which makes each mistake worse. Add it.",
    {"w + lr * label * row, b + lr * label": "w - lr * label * row, b - lr * label"},
)


def is_from_part_way(answer, X, y, lr, max_epochs):
    """One of the models that training passes through and leaves behind."""
    model, met = (np.zeros(X.shape[1]), 0.0), set()
    for _, i in np.ndindex(max_epochs, len(X)):
        model = perceptron_update(X[i], y[i], *model, lr)
        met.add((*model[0], model[1]))
    return (*answer[0], answer[1]) in met - {(*model[0], model[1])}


@mistake(
    "perceptron_fit",
    "This is a model from part-way through training. Stop only after a whole pass with no update, or after "
    "`max_epochs` passes, and return the final `w` and `b`, not an earlier or a best one.",
    recognise=is_from_part_way,
)
def counts_updates(X, y, lr, max_epochs):
    w, b, updates = np.zeros(X.shape[1]), 0.0, 0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            if label * (row @ w + b) <= 0 and updates <= max_epochs:
                w, b, updates = w + lr * label * row, b + lr * label, updates + 1
    return w, b


def is_off_the_grid(answer, X, y, lr, max_epochs):
    """From zeros, every weight is a multiple of `lr / 8`. A random start leaves none that is."""
    eighths = np.asarray(answer[0]) * 8 / lr
    return np.all(np.abs(eighths - np.round(eighths)) > 1e-9)


with_update.mistake(
    "No sum of updates `lr * y * x` gives these weights. Start from zeros, not from random numbers, and do not "
    "rescale the rows, the updates or the result.",
    {"np.zeros(X.shape[1])": "np.random.default_rng(0).normal(0, 0.01, X.shape[1])"},
    recognise=is_off_the_grid,
)


@alternative("perceptron_fit")
def compares_models(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        before = np.append(w, b)
        for row, label in zip(X, y, strict=True):
            w, b = perceptron_update(row, label, w, b, lr)
        if np.allclose(before, np.append(w, b)):
            break
    return w, b


@alternative("perceptron_fit")
def in_pure_python(X, y, lr, max_epochs):
    w, b, epoch, errors = [0] * X.shape[1], 0, 0, 1
    while errors and epoch < max_epochs:
        epoch, errors = epoch + 1, 0
        for i in range(len(X)):
            if y[i] * sum((w[j] * X[i, j] for j in reversed(range(len(w)))), b) <= 0:
                w = [w[j] + lr * y[i] * X[i, j] for j in range(len(w))]
                b, errors = b + lr * y[i], errors + 1
    return w, b


@alternative("perceptron_fit")
def by_counting_mistakes(X, y, lr, max_epochs):
    counts, products = np.zeros(len(X)), X @ X.T + 1
    for _ in range(max_epochs):
        before = counts.sum()
        for i in range(len(X)):
            counts[i] += y[i] * (products[i] @ (counts * y)) <= 0
        if counts.sum() == before:
            break
    return lr * (counts * y) @ X, lr * counts @ y


equivalent("perceptron_fit", "X and y always have the same length", "strict=True -> strict=False")
