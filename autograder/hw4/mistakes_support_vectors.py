import numpy as np

from lingrade.suite import alternative, base_solution, mistake


@base_solution("support_vectors")
def base(X, y, w, b, tol):
    margins = y * (X @ w + b)
    return np.flatnonzero(margins <= 1 + tol)


base.mistake(
    "Only rows on the edge are listed. With a soft margin, rows inside it and misclassified rows are support vectors "
    "too.",
    {"margins <= 1 + tol": "np.abs(margins - 1) <= tol"},
)
base.mistake(
    "Only rows on the edge are listed. With a soft margin, rows inside it and misclassified rows are support vectors "
    "too.",
    {"margins <= 1 + tol": "np.abs(margins - 1) < tol"},
    credit="none",  # which rows count with a soft margin is the very point
)


@mistake(
    "support_vectors",
    "Rows far on the wrong side are missed. Compare the margin, score times label, not the size of the score.",
    credit="none",  # which rows count with a soft margin is the very point
)
def size_of_score(X, y, w, b, tol):
    return np.flatnonzero(np.abs(X @ w + b) <= 1 + tol)


base.mistake(
    "Misclassified rows are left out. A negative margin is below `1 + tol` too.",
    {"margins <= 1 + tol": "(margins >= 0) & (margins <= 1 + tol)"},
    credit="none",  # which rows count with a soft margin is the very point
)
base.mistake("A margin of exactly `1 + tol` is left out. Use `<=`.", {"margins <= 1 + tol": "margins < 1 + tol"})
base.mistake("`tol` is not used. The limit is `1 + tol`.", {"1 + tol": "1"})
base.mistake(
    "`tol` is subtracted, which leaves out the rows on the edge. The limit is `1 + tol`.", {"1 + tol": "1 - tol"}
)
base.mistake("The margins are compared with `tol`. The edge is at 1, so the limit is `1 + tol`.", {"1 + tol": "tol"})
base.mistake(
    "These are the rows beyond the margin. Support vectors have a margin of at most `1 + tol`.",
    {"margins <= 1 + tol": "margins > 1 + tol"},
)
base.mistake(
    "This is a True or False for each row. Return the indices of the True ones, as `np.flatnonzero` does.",
    {"np.flatnonzero(margins <= 1 + tol)": "margins <= 1 + tol"},
)
base.mistake(
    "These are the rows of `X` themselves. Return their indices.",
    {"np.flatnonzero(margins <= 1 + tol)": "X[margins <= 1 + tol]"},
)
base.mistake(
    "The indices are wrapped in a tuple, which is how `np.where` and `np.nonzero` return them. Take item `[0]`.",
    {"np.flatnonzero": "np.where"},
)
base.mistake(
    "The indices are in a column, which is how `np.argwhere` returns them. Flatten it.",
    {"np.flatnonzero": "np.argwhere"},
)
base.mistake("This is the number of support vectors. Return their indices.", {"np.flatnonzero": "np.sum"})


@mistake("support_vectors", "The scores are not multiplied by the labels. The margin is `y * (X @ w + b)`.")
def no_labels(X, y, w, b, tol):
    return np.flatnonzero(X @ w + b <= 1 + tol)


@mistake("support_vectors", "`b` is left out of the margins.")
def no_intercept(X, y, w, b, tol):
    return np.flatnonzero(y * (X @ w) <= 1 + tol)


base.mistake(
    "The margins are divided by the length of `w`. The edge is where the margin itself, undivided, is 1.",
    {"margins <= 1 + tol": "margins / np.linalg.norm(w) <= 1 + tol"},
)
base.mistake(
    "These are the support vectors' margins. Return their indices, as `np.flatnonzero` does.",
    {"np.flatnonzero(margins <= 1 + tol)": "margins[margins <= 1 + tol]"},
)


@mistake("support_vectors", "`b` is not multiplied by the label. The margin is `y * (X @ w + b)`: check the brackets.")
def b_outside_brackets(X, y, w, b, tol):
    return np.flatnonzero(y * (X @ w) + b <= 1 + tol)


@mistake("support_vectors", "`b` is subtracted from the scores. Here the score is `X @ w + b`.")
def subtracts_b(X, y, w, b, tol):
    return np.flatnonzero(y * (X @ w - b) <= 1 + tol)


base.mistake(
    "The right rows are listed, but in the order of their margins. List the indices in increasing order.",
    {"np.flatnonzero(margins <= 1 + tol)": 'np.argsort(margins, kind="stable")[: np.sum(margins <= 1 + tol)]'},
    credit="one slip",
)


@alternative("support_vectors")
def as_a_list(X, y, w, b, tol):
    return [i for i in range(len(y)) if y[i] * (np.dot(X[i], w) + b) <= 1 + tol]


@alternative("support_vectors")
def by_shortfall(X, y, w, b, tol):
    return np.arange(len(y))[1 - y * (X @ w + b) >= -tol]
