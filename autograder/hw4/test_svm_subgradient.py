import numpy as np
import pytest

from autograder.edges import HAIR, HUGE
from autograder.hw4.problems import (
    mixed_margins,
    models,
    with_exact_margins,
    with_margins,
)
from lingrade.suite import alternative, equivalent, mistake
from reference.margins import svm_subgradient

pytestmark = pytest.mark.exercise("svm_subgradient")


@pytest.mark.weight(3)
def test_dw(check, data):
    """Gives the right `dw`."""
    for arguments in models(data):
        check.part("dw").matches_reference(*arguments)


@pytest.mark.weight(2)
def test_db(check, data, rng):
    """Gives the right `db`."""
    for n, d, C in ((15, 3, 0.4), (8, 1, 7.0), (1, 2, 2.5)):  # an odd number of rows pay, so `db` is never 0
        check.part("db").matches_reference(*with_margins(data, mixed_margins(rng, n), d), C)
    # The paying rows' labels add up to 3 or more in size, so no single row can stand in for them all.
    while True:
        X, y, w, b = with_margins(data, rng.uniform(-2, 0.8, 7), 2)
        if abs(y.sum()) >= 3:
            break
    check.part("db").matches_reference(X, y, w, b, 1.5)


def test_clear_of_the_margin(check, data, rng):
    """Leaves only the slope of the penalty when every row is beyond the margin, however narrowly, and only then."""
    for n, d, C in ((9, 3, 2.5), (4, 2, 0.3)):
        check.matches_reference(*with_margins(data, rng.uniform(1.2, 4, n), d), C)
    check.matches_reference(*with_exact_margins(data, np.array([1 + HAIR, HUGE, 2]), 2), 1.5)
    check.matches_reference(*with_exact_margins(data, np.array([1 - HAIR, 3, 2]), 3), 1.5)


def test_on_the_edge(check, data):
    """Either counts or leaves out a row whose margin is exactly 1."""
    for d, C in ((2, 1.5), (4, 0.25)):
        X, y, w, b = with_exact_margins(data, np.array([0.5, 3, -1.5, 2, -0.5, 1]), d)
        answer = np.append(*check.call(X, y, w, b, C))
        without, pull = np.append(*svm_subgradient(X[:-1], y[:-1], w, b, C)), -C * y[-1] * np.append(X[-1], 1)
        share = np.clip((answer[-1] - without[-1]) / pull[-1], 0, 1)  # any share in between is a subgradient too
        assert np.allclose(answer, without + share * pull, atol=1e-5), (
            "With one row at a margin of exactly 1, the result is right neither with that row nor without it. "
            "Make the same choice for `dw` and `db`."
        )


equivalent(
    "svm_subgradient",
    "Either choice is allowed at a margin of exactly 1.",
    "_margins(X, y, w, b) < 1 -> _margins(X, y, w, b) <= 1",
)
equivalent("svm_subgradient", "The labels are -1 and +1, so dividing by one is multiplying by it.", "C * y -> C / y")


@mistake(
    "svm_subgradient",
    "The rows' parts are divided by n. The objective adds up the hinge losses, so add up their slopes too.",
)
def mean_hinge(X, y, w, b, C):
    pays = y * (X @ w + b) < 1
    return w - C * y[pays] @ X[pays] / len(y), -C * y[pays].sum() / len(y)


@mistake("svm_subgradient", "The parts of the rows with a margin below 1 are averaged. Add them up.")
def mean_of_paying_rows(X, y, w, b, C):
    pays = y * (X @ w + b) < 1
    count = max(1, pays.sum())
    return w - C * y[pays] @ X[pays] / count, -C * y[pays].sum() / count


@mistake("svm_subgradient", "Both results are divided by n. This objective has no such division.")
def all_over_n(X, y, w, b, C):
    pays = y * (X @ w + b) < 1
    return (w - C * y[pays] @ X[pays]) / len(y), -C * y[pays].sum() / len(y)


@mistake("svm_subgradient", "`dw` lacks the slope of the first term, which is `w` itself.")
def no_penalty(X, y, w, b, C):
    pays = y * (X @ w + b) < 1
    return -C * y[pays] @ X[pays], -C * y[pays].sum()


@mistake("svm_subgradient", "`dw` starts from `2 * w`. The half in the objective cancels the 2, which leaves `w`.")
def twice_w(X, y, w, b, C):
    pays = y * (X @ w + b) < 1
    return 2 * w - C * y[pays] @ X[pays], -C * y[pays].sum()


@mistake("svm_subgradient", "`dw` starts from `w / 2`. The slope of half the squared length is `w`.")
def half_w(X, y, w, b, C):
    pays = y * (X @ w + b) < 1
    return 0.5 * w - C * y[pays] @ X[pays], -C * y[pays].sum()


@mistake("svm_subgradient", "`w` is added to `dw` once for each row. Add it once, outside the loop or sum.")
def w_for_each_row(X, y, w, b, C):
    pays = y * (X @ w + b) < 1
    return len(y) * w - C * y[pays] @ X[pays], -C * y[pays].sum()


@mistake("svm_subgradient", "`db` includes `b`. The intercept is not penalised.")
def penalises_b(X, y, w, b, C):
    pays = y * (X @ w + b) < 1
    return w - C * y[pays] @ X[pays], b - C * y[pays].sum()


@mistake("svm_subgradient", "`C` is not used. It multiplies the rows' part of both `dw` and `db`.")
def ignores_c(X, y, w, b, C):
    pays = y * (X @ w + b) < 1
    return w - y[pays] @ X[pays], -y[pays].sum()


@mistake("svm_subgradient", "`db` is not multiplied by `C`.")
def no_c_in_db(X, y, w, b, C):
    pays = y * (X @ w + b) < 1
    return w - C * y[pays] @ X[pays], -y[pays].sum()


@mistake("svm_subgradient", "The rows' part of `dw` is not multiplied by `C`.")
def no_c_in_dw(X, y, w, b, C):
    pays = y * (X @ w + b) < 1
    return w - y[pays] @ X[pays], -C * y[pays].sum()


@mistake("svm_subgradient", "`C` multiplies `w`. It belongs on the sums over the rows.")
def c_on_the_penalty(X, y, w, b, C):
    pays = y * (X @ w + b) < 1
    return C * w - y[pays] @ X[pays], -y[pays].sum()


@mistake("svm_subgradient", "`C` multiplies the whole of `dw`. It belongs only on the sum over the rows, not on `w`.")
def c_on_both(X, y, w, b, C):
    pays = y * (X @ w + b) < 1
    return C * (w - y[pays] @ X[pays]), -C * y[pays].sum()


@mistake(
    "svm_subgradient",
    "The rows' parts have the wrong sign in both results. The hinge is `1 - m`, so its slope has a minus.",
)
def adds_the_rows(X, y, w, b, C):
    pays = y * (X @ w + b) < 1
    return w + C * y[pays] @ X[pays], C * y[pays].sum()


@mistake("svm_subgradient", "The rows' part is added to `w`. Subtract it.")
def adds_in_dw(X, y, w, b, C):
    pays = y * (X @ w + b) < 1
    return w + C * y[pays] @ X[pays], -C * y[pays].sum()


@mistake(
    "svm_subgradient",
    "`db` has the wrong sign. It is minus `C` times the sum of the labels of the rows with a margin below 1.",
)
def db_sign(X, y, w, b, C):
    pays = y * (X @ w + b) < 1
    return w - C * y[pays] @ X[pays], C * y[pays].sum()


@mistake(
    "svm_subgradient", "Both results have the wrong sign. Return the slope itself; the minus comes later, in the step."
)
def downhill(X, y, w, b, C):
    pays = y * (X @ w + b) < 1
    return C * y[pays] @ X[pays] - w, C * y[pays].sum()


@mistake("svm_subgradient", "`db` adds up every label. Use the same rows as for `dw`: those with a margin below 1.")
def db_of_every_row(X, y, w, b, C):
    pays = y * (X @ w + b) < 1
    return w - C * y[pays] @ X[pays], -C * y.sum()


@mistake("svm_subgradient", "`db` counts the rows with a margin below 1. Add up their labels, which are -1 and +1.")
def db_counts_rows(X, y, w, b, C):
    pays = y * (X @ w + b) < 1
    return w - C * y[pays] @ X[pays], -C * pays.sum()


@mistake("svm_subgradient", "`db` is always 0. The intercept is not penalised, but the hinge loss still depends on it.")
def db_zero(X, y, w, b, C):
    pays = y * (X @ w + b) < 1
    return w - C * y[pays] @ X[pays], 0.0


@mistake("svm_subgradient", "The rows are added up in `dw` without being multiplied by their labels.")
def dw_without_labels(X, y, w, b, C):
    pays = y * (X @ w + b) < 1
    return w - C * X[pays].sum(axis=0), -C * y[pays].sum()


@mistake(
    "svm_subgradient", "The rows' part of `dw` is summed over the features too, into one number. Sum with `axis=0`."
)
def no_axis(X, y, w, b, C):
    pays = y * (X @ w + b) < 1
    return w - C * np.sum(y[pays, None] * X[pays]), -C * y[pays].sum()


@mistake("svm_subgradient", "Every row is counted. Rows beyond the margin have no loss, and so no slope.")
def every_row(X, y, w, b, C):
    return w - C * y @ X, -C * y.sum()


@mistake(
    "svm_subgradient",
    "Only misclassified rows are counted, as in the perceptron. Count every row with a margin below 1.",
)
def only_misclassified(X, y, w, b, C):
    pays = y * (X @ w + b) < 0
    return w - C * y[pays] @ X[pays], -C * y[pays].sum()


@mistake(
    "svm_subgradient", "Misclassified rows are left out. Count every row with a margin below 1, even a negative one."
)
def only_inside(X, y, w, b, C):
    margins = y * (X @ w + b)
    pays = (margins > 0) & (margins < 1)
    return w - C * y[pays] @ X[pays], -C * y[pays].sum()


@mistake(
    "svm_subgradient", "The rows beyond the margin are counted. It is those with a margin below 1 that have a loss."
)
def wrong_rows(X, y, w, b, C):
    pays = y * (X @ w + b) > 1
    return w - C * y[pays] @ X[pays], -C * y[pays].sum()


@mistake("svm_subgradient", "`b` is left out of the margins that decide which rows count.")
def no_intercept(X, y, w, b, C):
    pays = y * (X @ w) < 1
    return w - C * y[pays] @ X[pays], -C * y[pays].sum()


@mistake("svm_subgradient", "The rows are chosen by their scores. Choose them by their margins: score times label.")
def scores_for_margins(X, y, w, b, C):
    pays = X @ w + b < 1
    return w - C * y[pays] @ X[pays], -C * y[pays].sum()


@mistake(
    "svm_subgradient", "`b` is subtracted in the margins that decide which rows count. Here the score is `X @ w + b`."
)
def subtracts_b(X, y, w, b, C):
    pays = y * (X @ w - b) < 1
    return w - C * y[pays] @ X[pays], -C * y[pays].sum()


@mistake(
    "svm_subgradient", "In choosing the rows, `b` is not multiplied by the label. The margin is `y * (X @ w + b)`."
)
def b_outside_brackets(X, y, w, b, C):
    pays = y * (X @ w) + b < 1
    return w - C * y[pays] @ X[pays], -C * y[pays].sum()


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
)
def keeps_last_row(X, y, w, b, C):
    dw, db = w, 0.0
    for row, label in zip(X, y, strict=True):
        if label * (row @ w + b) < 1:
            dw, db = w - C * label * row, -C * label
    return dw, db


@mistake(
    "svm_subgradient",
    "`w` is added to `dw` once for each row with a margin below 1. Add it just once, outside the loop or sum.",
)
def w_for_each_paying_row(X, y, w, b, C):
    pays = y * (X @ w + b) < 1
    return pays.sum() * w - C * y[pays] @ X[pays], -C * y[pays].sum()


@mistake("svm_subgradient", "Only the first row is looked at. Check that the `return` is outside the loop.")
def first_row_only(X, y, w, b, C):
    pull = C * y[0] * (y[0] * (X[0] @ w + b) < 1)
    return w - pull * X[0], -pull


@mistake(
    "svm_subgradient", "`db` comes from the last row with a margin below 1 alone. Add each row's part to it, with `-=`."
)
def db_of_last_row(X, y, w, b, C):
    pays = y * (X @ w + b) < 1
    return w - C * y[pays] @ X[pays], -C * y[pays][-1:].sum()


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
