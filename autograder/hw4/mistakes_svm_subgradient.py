import numpy as np

from lingrade.suite import alternative, base_solution, equivalent, mistake


@base_solution("svm_subgradient")
def base(X, y, w, b, C):
    pays = y * (X @ w + b) < 1
    return w - C * y[pays] @ X[pays], -C * y[pays].sum()


equivalent(
    "svm_subgradient",
    "Either choice is allowed at a margin of exactly 1.",
    "_margins(X, y, w, b) < 1 -> _margins(X, y, w, b) <= 1",
)
equivalent("svm_subgradient", "The labels are -1 and +1, so dividing by one is multiplying by it.", "C * y -> C / y")


base.mistake(
    "The rows' parts are divided by n. The objective adds up the hinge losses, so add up their slopes too.",
    {"C * y[pays] @ X[pays], -C * y[pays].sum()": "C * y[pays] @ X[pays] / len(y), -C * y[pays].sum() / len(y)"},
    credit="one slip",
)


@mistake("svm_subgradient", "The parts of the rows with a margin below 1 are averaged. Add them up.", credit="one slip")
def mean_of_paying_rows(X, y, w, b, C):
    pays = y * (X @ w + b) < 1
    count = max(1, pays.sum())
    return w - C * y[pays] @ X[pays] / count, -C * y[pays].sum() / count


@mistake("svm_subgradient", "Both results are divided by n. This objective has no such division.")
def all_over_n(X, y, w, b, C):
    pays = y * (X @ w + b) < 1
    return (w - C * y[pays] @ X[pays]) / len(y), -C * y[pays].sum() / len(y)


base.mistake(
    "`dw` lacks the slope of the objective's first term.",
    {"w - C * y[pays] @ X[pays]": "-C * y[pays] @ X[pays]"},
)
base.mistake(
    "The first term's slope is twice what it should be. Mind the half in the objective.",
    {"w - C * y[pays] @ X[pays]": "2 * w - C * y[pays] @ X[pays]"},
)
base.mistake(
    "The first term's slope is half what it should be. What does differentiating a square bring down?",
    {"w - C * y[pays] @ X[pays]": "0.5 * w - C * y[pays] @ X[pays]"},
)
base.mistake(
    "The first term's slope is added once for each row. The objective has that term only once.",
    {"w - C * y[pays] @ X[pays]": "len(y) * w - C * y[pays] @ X[pays]"},
)
base.mistake("`db` includes `b`. The intercept is not penalised.", {"-C * y[pays].sum()": "b - C * y[pays].sum()"})
base.mistake(
    "`C` is not used. It is in the objective, so it is in the slopes too.",
    {"C * y[pays] @ X[pays], -C * y[pays].sum()": "y[pays] @ X[pays], -y[pays].sum()"},
)
base.mistake("`db` is not multiplied by `C`.", {"-C * y[pays].sum()": "-y[pays].sum()"})
base.mistake("The rows' part of `dw` is not multiplied by `C`.", {"C * y[pays] @ X[pays]": "y[pays] @ X[pays]"})


@mistake("svm_subgradient", "`C` multiplies the first term's slope. See which term it multiplies in the objective.")
def c_on_the_penalty(X, y, w, b, C):
    pays = y * (X @ w + b) < 1
    return C * w - y[pays] @ X[pays], -y[pays].sum()


base.mistake(
    "`C` multiplies the whole of `dw`, but it multiplies only one term of the objective.",
    {"w - C * y[pays] @ X[pays]": "C * (w - y[pays] @ X[pays])"},
)
base.mistake(
    "The rows' parts have the wrong sign in both results. Does a row's loss rise or fall as its margin grows?",
    {"w - C * y[pays] @ X[pays], -C * y[pays].sum()": "w + C * y[pays] @ X[pays], C * y[pays].sum()"},
)
base.mistake(
    "The rows' part of `dw` has the wrong sign. Does a row's loss rise or fall as its margin grows?",
    {"w - C * y[pays] @ X[pays]": "w + C * y[pays] @ X[pays]"},
)
base.mistake(
    "`db` has the wrong sign. Does raising `b` raise or lower the loss of a row with the label +1?",
    {"-C * y[pays].sum()": "C * y[pays].sum()"},
)


@mistake(
    "svm_subgradient", "Both results have the wrong sign. Return the slope itself; the minus comes later, in the step."
)
def downhill(X, y, w, b, C):
    pays = y * (X @ w + b) < 1
    return C * y[pays] @ X[pays] - w, C * y[pays].sum()


base.mistake(
    "Every row counts in `db`, even one that has no loss. Use the same rows as for `dw`.",
    {"y[pays].sum()": "y.sum()"},
)
base.mistake(
    "`db` treats both classes alike. Raising `b` helps the rows of one class, and harms those of the other.",
    {"y[pays].sum()": "pays.sum()"},
)
base.mistake(
    "`db` is always 0. The intercept is not penalised, but the hinge loss still depends on it.",
    {"-C * y[pays].sum()": "0.0"},
)
base.mistake(
    "The rows' part of `dw` ignores their labels. Look again at how a row's margin depends on `w`.",
    {"C * y[pays] @ X[pays]": "C * X[pays].sum(axis=0)"},
    credit="one slip",
)
base.mistake(
    "The rows' part of `dw` is summed over the features too, into one number. Sum with `axis=0`.",
    {"C * y[pays] @ X[pays]": "C * np.sum(y[pays, None] * X[pays])"},
)


@mistake("svm_subgradient", "Every row is counted. Rows beyond the margin have no loss, and so no slope.")
def every_row(X, y, w, b, C):
    return w - C * y @ X, -C * y.sum()


base.mistake(
    "Only misclassified rows are counted, as in the perceptron. Count every row with a margin below 1.",
    {"y * (X @ w + b) < 1": "y * (X @ w + b) < 0"},
)
base.mistake(
    "Misclassified rows are left out. Count every row with a margin below 1, even a negative one.",
    {"pays = y * (X @ w + b) < 1": "margins = y * (X @ w + b)\npays = (margins > 0) & (margins < 1)"},
    credit="one slip",
)
base.mistake(
    "The rows beyond the margin are counted. It is those with a margin below 1 that have a loss.",
    {"y * (X @ w + b) < 1": "y * (X @ w + b) > 1"},
)
base.mistake("`b` is left out of the margins that decide which rows count.", {"X @ w + b": "X @ w"})
base.mistake(
    "The rows are chosen by their scores. Choose them by their margins: score times label.",
    {"y * (X @ w + b)": "X @ w + b"},
)
base.mistake(
    "`b` is subtracted in the margins that decide which rows count. Here the score is `X @ w + b`.",
    {"X @ w + b": "X @ w - b"},
)
base.mistake(
    "In choosing the rows, `b` is not multiplied by the label. The margin is `y * (X @ w + b)`.",
    {"y * (X @ w + b)": "y * (X @ w) + b"},
)


@mistake(
    "svm_subgradient",
    "Each row is weighted by its hinge loss. The hinge is a straight line, so every row that pays counts the same.",
)
def weighted_by_loss(X, y, w, b, C):
    pull = C * y * np.maximum(0, 1 - y * (X @ w + b))
    return w - pull @ X, -pull.sum()


@mistake(
    "svm_subgradient",
    "`dw` is the same array as `w`, so changing it changes the margins of later rows. Start from `w.copy()`.",
)
def dw_is_w(X, y, w, b, C):
    dw, db = w, 0.0
    for row, label in zip(X, y, strict=True):
        if label * (row @ w + b) < 1:
            dw -= C * label * row
            db -= C * label
    return dw, db


@mistake(
    "svm_subgradient",
    "Only the last row with a margin below 1 counts. Add each row's part to the total, rather than replacing it.",
    credit="one slip",
)
def keeps_last_row(X, y, w, b, C):
    dw, db = w, 0.0
    for row, label in zip(X, y, strict=True):
        if label * (row @ w + b) < 1:
            dw, db = w - C * label * row, -C * label
    return dw, db


base.mistake(
    "The first term's slope is added once for each row that has a loss. The objective has that term only once.",
    {"w - C * y[pays] @ X[pays]": "pays.sum() * w - C * y[pays] @ X[pays]"},
)


@mistake(
    "svm_subgradient",
    "Only the first row is looked at. Check that the `return` is outside the loop.",
    credit="one slip",
)
def first_row_only(X, y, w, b, C):
    pull = C * y[0] * (y[0] * (X[0] @ w + b) < 1)
    return w - pull * X[0], -pull


base.mistake(
    "`db` comes from the last row with a margin below 1 alone. Add each row's part to it, with `-=`.",
    {"y[pays].sum()": "y[pays][-1:].sum()"},
)


@alternative("svm_subgradient")
def counting_the_edge(X, y, w, b, C):
    dw, db = w.copy(), 0
    for row, label in zip(X, y, strict=True):
        if label * (row @ w + b) <= 1:
            dw -= C * label * row
            db -= C * label
    return dw, db


@alternative("svm_subgradient")
def with_a_mask(X, y, w, b, C):
    pays = np.maximum(0, 1 - y * (X @ w + b)) > 0
    return w - C * (y[pays, None] * X[pays]).sum(axis=0), -C * y[pays].sum()


@alternative("svm_subgradient")
def splitting_the_edge(X, y, w, b, C):
    pull = C * y * np.heaviside(1 - y * (X @ w + b), 0.5)
    return [w - X.T @ pull, -pull.sum()]
