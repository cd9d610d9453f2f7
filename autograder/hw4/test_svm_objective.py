import numpy as np
import pytest

from autograder.edges import HAIR, HUGE, TINY
from autograder.hw4.problems import (
    models,
    with_exact_margins,
    with_margins,
)
from lingrade.suite import alternative, mistake

pytestmark = pytest.mark.exercise("svm_objective")


@pytest.mark.weight(3)
def test_value(check, data):
    """Adds half the squared length of `w` to `C` times the summed hinge loss."""
    for arguments in models(data):
        check.matches_reference(*arguments)


def test_clear_of_the_margin(check, data, rng):
    """Charges nothing on the edge of the margin or beyond it, and in full just inside it or far on the wrong side."""
    check.matches_reference(*with_margins(data, rng.uniform(1.2, 4, 9), 3), 2.5)
    check.matches_reference(*with_margins(data, rng.uniform(1.2, 4, 4), 5), 0.3)
    check.matches_reference(*with_exact_margins(data, np.array([1, 2, 1, 3.5, 1, 1.5]), 2), 4.0)
    check.matches_reference(*with_exact_margins(data, np.array([1 - HAIR, 2, 1 + HAIR]), 2), HUGE)
    check.matches_reference(*with_exact_margins(data, np.array([-HUGE, 2, HUGE]), 3), TINY)


@mistake("svm_objective", "The hinge losses are averaged. This objective adds them up, with no division by n.")
def mean_hinge(X, y, w, b, C):
    hinge = np.maximum(0, 1 - y * (X @ w + b))
    return w @ w / 2 + C * hinge.mean()


@mistake("svm_objective", "The whole objective is divided by n. It has no such division.")
def all_over_n(X, y, w, b, C):
    hinge = np.maximum(0, 1 - y * (X @ w + b))
    return (w @ w / 2 + C * hinge.sum()) / len(y)


@mistake("svm_objective", "The squared length of `w` is not halved.")
def no_half(X, y, w, b, C):
    hinge = np.maximum(0, 1 - y * (X @ w + b))
    return w @ w + C * hinge.sum()


@mistake(
    "svm_objective",
    "The first term is half the length of `w`. It should be half the squared length: `np.linalg.norm` takes a root.",
)
def length_not_squared(X, y, w, b, C):
    hinge = np.maximum(0, 1 - y * (X @ w + b))
    return np.linalg.norm(w) / 2 + C * hinge.sum()


@mistake("svm_objective", "The first term is the length of `w`. Square it and halve it.")
def plain_length(X, y, w, b, C):
    hinge = np.maximum(0, 1 - y * (X @ w + b))
    return np.linalg.norm(w) + C * hinge.sum()


@mistake("svm_objective", "The weights are added up and then squared. Square each one first.")
def square_of_sum(X, y, w, b, C):
    hinge = np.maximum(0, 1 - y * (X @ w + b))
    return w.sum() ** 2 / 2 + C * hinge.sum()


@mistake("svm_objective", "The first term is a quarter of the squared length of `w`. Square first, then halve once.")
def half_squared(X, y, w, b, C):
    hinge = np.maximum(0, 1 - y * (X @ w + b))
    return (np.linalg.norm(w) / 2) ** 2 + C * hinge.sum()


@mistake("svm_objective", "The squared weights are averaged. Add them up.")
def mean_square(X, y, w, b, C):
    hinge = np.maximum(0, 1 - y * (X @ w + b))
    return np.mean(w**2) / 2 + C * hinge.sum()


@mistake(
    "svm_objective",
    "The squared weights are never added up, so there is one result for each. Use `w @ w`, not `w * w`.",
)
def weights_not_summed(X, y, w, b, C):
    hinge = np.maximum(0, 1 - y * (X @ w + b))
    return w * w / 2 + C * hinge.sum()


@mistake("svm_objective", "The hinge losses are never added up, so there is one result for each row.")
def hinge_not_summed(X, y, w, b, C):
    hinge = np.maximum(0, 1 - y * (X @ w + b))
    return w @ w / 2 + C * hinge


@mistake("svm_objective", "The first term includes `b`. Only `w` is penalised.")
def penalises_b(X, y, w, b, C):
    hinge = np.maximum(0, 1 - y * (X @ w + b))
    return (w @ w + b * b) / 2 + C * hinge.sum()


@mistake("svm_objective", "The first term, half the squared length of `w`, is missing.")
def no_penalty(X, y, w, b, C):
    hinge = np.maximum(0, 1 - y * (X @ w + b))
    return C * hinge.sum()


@mistake("svm_objective", "`C` is not used. It multiplies the summed hinge loss.")
def ignores_c(X, y, w, b, C):
    hinge = np.maximum(0, 1 - y * (X @ w + b))
    return w @ w / 2 + hinge.sum()


@mistake("svm_objective", "`C` multiplies the squared length of `w`. It belongs on the hinge loss.")
def c_on_the_penalty(X, y, w, b, C):
    hinge = np.maximum(0, 1 - y * (X @ w + b))
    return C * (w @ w) / 2 + hinge.sum()


@mistake("svm_objective", "`C` multiplies both terms. It belongs only on the hinge loss.")
def c_on_both(X, y, w, b, C):
    hinge = np.maximum(0, 1 - y * (X @ w + b))
    return C * (w @ w / 2 + hinge.sum())


@mistake("svm_objective", "Both terms are halved. The half belongs only on the squared length of `w`.")
def halves_both(X, y, w, b, C):
    hinge = np.maximum(0, 1 - y * (X @ w + b))
    return (w @ w + C * hinge.sum()) / 2


@mistake("svm_objective", "The hinge losses are squared. Add them up as they are.")
def squared_hinge(X, y, w, b, C):
    hinge = np.maximum(0, 1 - y * (X @ w + b))
    return w @ w / 2 + C * (hinge @ hinge)


@mistake("svm_objective", "The first term is counted once for each row. Add it once, outside the sum.")
def penalty_for_each_row(X, y, w, b, C):
    hinge = np.maximum(0, 1 - y * (X @ w + b))
    return np.sum(w @ w / 2 + C * hinge)


@mistake(
    "svm_objective",
    "Only the largest hinge loss is counted. `np.max` picks one number; `np.maximum(0, ...)` keeps one for each row.",
)
def largest_hinge(X, y, w, b, C):
    hinge = np.maximum(0, 1 - y * (X @ w + b))
    return w @ w / 2 + C * hinge.max()


@mistake("svm_objective", "Rows beyond the margin earn a negative loss. Each row's loss is `max(0, 1 - m)`.")
def no_floor(X, y, w, b, C):
    margins = y * (X @ w + b)
    return w @ w / 2 + C * np.sum(1 - margins)


@mistake(
    "svm_objective", "The `max` with 0 is taken after adding up, so good rows cancel bad ones. Take it for each row."
)
def floor_after_sum(X, y, w, b, C):
    margins = y * (X @ w + b)
    return w @ w / 2 + C * max(0, np.sum(1 - margins))


@mistake("svm_objective", "Rows beyond the margin pay too. The loss is `max(0, 1 - m)`, not the size of `1 - m`.")
def absolute_gap(X, y, w, b, C):
    margins = y * (X @ w + b)
    return w @ w / 2 + C * np.abs(1 - margins).sum()


@mistake(
    "svm_objective",
    "The 1 is missing from the hinge: this is `max(0, -m)`. A row inside the margin pays even on the right side.",
)
def perceptron_loss(X, y, w, b, C):
    margins = y * (X @ w + b)
    return w @ w / 2 + C * np.maximum(0, -margins).sum()


@mistake("svm_objective", "Only misclassified rows pay. Every row with a margin below 1 should.")
def only_misclassified(X, y, w, b, C):
    margins = y * (X @ w + b)
    return w @ w / 2 + C * np.sum(1 - margins[margins < 0])


@mistake(
    "svm_objective", "The hinge is backwards: `max(0, m - 1)` charges the rows that are beyond the margin. Use `1 - m`."
)
def hinge_backwards(X, y, w, b, C):
    margins = y * (X @ w + b)
    return w @ w / 2 + C * np.maximum(0, margins - 1).sum()


@mistake("svm_objective", "The hinge takes the smaller of 0 and `1 - m`. Take the larger.")
def minimum_for_maximum(X, y, w, b, C):
    margins = y * (X @ w + b)
    return w @ w / 2 + C * np.minimum(0, 1 - margins).sum()


@mistake(
    "svm_objective", "The rows with a margin below 1 are counted. Each should pay by how far it falls short, `1 - m`."
)
def counts_rows(X, y, w, b, C):
    margins = y * (X @ w + b)
    return w @ w / 2 + C * np.sum(margins < 1)


@mistake("svm_objective", "`b` is left out of the scores.")
def no_intercept(X, y, w, b, C):
    return w @ w / 2 + C * np.maximum(0, 1 - y * (X @ w)).sum()


@mistake("svm_objective", "`b` is subtracted from the scores, as some books do. Here the score is `X @ w + b`.")
def subtracts_b(X, y, w, b, C):
    return w @ w / 2 + C * np.maximum(0, 1 - y * (X @ w - b)).sum()


@mistake("svm_objective", "`b` is not multiplied by the label. The margin is `y * (X @ w + b)`: check the brackets.")
def b_outside_brackets(X, y, w, b, C):
    return w @ w / 2 + C * np.maximum(0, 1 - (y * (X @ w) + b)).sum()


@mistake(
    "svm_objective",
    "`b` is added to the loss, not to the score. The loss is `1 - y * (X @ w + b)`: check the brackets.",
)
def no_brackets(X, y, w, b, C):
    return w @ w / 2 + C * np.maximum(0, 1 - y * (X @ w) + b).sum()


@mistake("svm_objective", "The labels are not used. A row's margin is its score times its label.")
def no_labels(X, y, w, b, C):
    return w @ w / 2 + C * np.maximum(0, 1 - (X @ w + b)).sum()


@mistake("svm_objective", "The hinge is applied to the predicted label. Apply it to the score itself, without `sign`.")
def uses_signs(X, y, w, b, C):
    return w @ w / 2 + C * np.maximum(0, 1 - y * np.sign(X @ w + b)).sum()


@mistake(
    "svm_objective",
    "Only the largest `1 - m` is counted. In `np.max(..., 0)` the 0 is an axis; `np.maximum(0, ...)` keeps a loss "
    "for each row.",
)
def zero_as_axis(X, y, w, b, C):
    margins = y * (X @ w + b)
    return w @ w / 2 + C * np.max(1 - margins, 0)


@mistake(
    "svm_objective",
    "The rows with a margin below 1 pay the margin itself. Each should pay what it falls short by, `1 - m`.",
)
def pays_the_margin(X, y, w, b, C):
    margins = y * (X @ w + b)
    return w @ w / 2 + C * margins[margins < 1].sum()


@mistake(
    "svm_objective",
    "Only the last row's hinge loss is counted. Add each row's loss to the total inside the loop, with `+=`.",
)
def last_row_only(X, y, w, b, C):
    margins = y * (X @ w + b)
    return w @ w / 2 + C * max(0, 1 - margins[-1])


@mistake("svm_objective", "Only the first row's hinge loss is counted. Check that the `return` is outside the loop.")
def first_row_only(X, y, w, b, C):
    margins = y * (X @ w + b)
    return w @ w / 2 + C * max(0, 1 - margins[0])


@mistake(
    "svm_objective",
    "Misclassified rows pay nothing. Every row with a margin below 1 pays, even if the margin is negative.",
)
def misclassified_go_free(X, y, w, b, C):
    margins = y * (X @ w + b)
    return w @ w / 2 + C * np.sum(1 - margins[(margins >= 0) & (margins < 1)])


@mistake("svm_objective", "Each row pays `max(0, m)`, so the best rows pay most. The hinge loss is `max(0, 1 - m)`.")
def floor_on_the_margin(X, y, w, b, C):
    margins = y * (X @ w + b)
    return w @ w / 2 + C * np.maximum(0, margins).sum()


@alternative("svm_objective")
def row_by_row(X, y, w, b, C):
    total = 0.5 * np.linalg.norm(w) ** 2
    for row, label in zip(X, y, strict=True):
        total += C * max(0, 1 - label * (np.dot(w, row) + b))
    return total


@alternative("svm_objective")
def with_a_mask(X, y, w, b, C):
    shortfall = 1 - (y[:, None] * X) @ w - y * b
    return np.sum(w**2) / 2 + C * shortfall[shortfall > 0].sum()
