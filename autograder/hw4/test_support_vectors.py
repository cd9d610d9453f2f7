import numpy as np
import pytest

from autograder.edges import HAIR, HUGE
from autograder.hw4.problems import (
    mixed_margins,
    with_exact_margins,
    with_margins,
)
from lingrade.suite import alternative, mistake

pytestmark = pytest.mark.exercise("support_vectors")


@pytest.mark.weight(2)
def test_rows(check, data, rng):
    """Lists the rows that are on the edge, inside the margin or misclassified, in increasing order."""
    for n, d in ((20, 3), (10, 1), (5, 6)):
        margins = rng.permutation(np.append(mixed_margins(rng, n), [0.9995, 1.0005]))
        check.matches_reference(*with_margins(data, margins, d), 0.001)


def test_tolerance(check, data, rng):
    """Reaches beyond the edge by `tol`, and no further."""
    for tol, d in ((0.25, 2), (0.02, 4), (1e-4, 3)):
        margins = 1 + tol * np.append([-1.5, -0.5, 0.3, 0.9, 1.1, 1.8], rng.uniform(3, 6, d))
        check.matches_reference(*with_margins(data, rng.permutation(margins), d), tol)


def test_limits(check, data, rng):
    """Includes a margin of exactly `1 + tol` and none above it, and copes with finding one row or none."""
    check.matches_reference(*with_exact_margins(data, rng.permutation([1, 2, 0.5, 1, 1.5, 3]), 2), 0.0)
    check.matches_reference(*with_exact_margins(data, rng.permutation([2, 1.5, 3, 4]), 3), 0.5)
    check.matches_reference(*with_margins(data, rng.uniform(1.5, 3, 5), 2), 0.01)
    check.matches_reference(*with_exact_margins(data, rng.permutation([1 + HAIR, 1 - HAIR, -HUGE, HUGE, 2]), 2), 0.0)


@mistake(
    "support_vectors",
    "Only rows on the edge are listed. With a soft margin, rows inside it and misclassified rows are support vectors "
    "too.",
)
def only_the_edge(X, y, w, b, tol):
    margins = y * (X @ w + b)
    return np.flatnonzero(np.abs(margins - 1) <= tol)


@mistake(
    "support_vectors",
    "Only rows on the edge are listed. With a soft margin, rows inside it and misclassified rows are support vectors "
    "too.",
)
def only_the_edge_strictly(X, y, w, b, tol):
    margins = y * (X @ w + b)
    return np.flatnonzero(np.abs(margins - 1) < tol)


@mistake(
    "support_vectors",
    "Rows far on the wrong side are missed. Compare the margin, score times label, not the size of the score.",
)
def size_of_score(X, y, w, b, tol):
    return np.flatnonzero(np.abs(X @ w + b) <= 1 + tol)


@mistake("support_vectors", "Misclassified rows are left out. A negative margin is below `1 + tol` too.")
def not_misclassified(X, y, w, b, tol):
    margins = y * (X @ w + b)
    return np.flatnonzero((margins >= 0) & (margins <= 1 + tol))


@mistake("support_vectors", "A margin of exactly `1 + tol` is left out. Use `<=`.")
def strict(X, y, w, b, tol):
    margins = y * (X @ w + b)
    return np.flatnonzero(margins < 1 + tol)


@mistake("support_vectors", "`tol` is not used. The limit is `1 + tol`.")
def ignores_tol(X, y, w, b, tol):
    margins = y * (X @ w + b)
    return np.flatnonzero(margins <= 1)


@mistake("support_vectors", "`tol` is subtracted, which leaves out the rows on the edge. The limit is `1 + tol`.")
def subtracts_tol(X, y, w, b, tol):
    margins = y * (X @ w + b)
    return np.flatnonzero(margins <= 1 - tol)


@mistake("support_vectors", "The margins are compared with `tol`. The edge is at 1, so the limit is `1 + tol`.")
def no_one(X, y, w, b, tol):
    margins = y * (X @ w + b)
    return np.flatnonzero(margins <= tol)


@mistake("support_vectors", "These are the rows beyond the margin. Support vectors have a margin of at most `1 + tol`.")
def the_others(X, y, w, b, tol):
    margins = y * (X @ w + b)
    return np.flatnonzero(margins > 1 + tol)


@mistake(
    "support_vectors",
    "This is a True or False for each row. Return the indices of the True ones, as `np.flatnonzero` does.",
)
def a_mask(X, y, w, b, tol):
    margins = y * (X @ w + b)
    return margins <= 1 + tol


@mistake("support_vectors", "These are the rows of `X` themselves. Return their indices.")
def the_rows(X, y, w, b, tol):
    margins = y * (X @ w + b)
    return X[margins <= 1 + tol]


@mistake(
    "support_vectors",
    "The indices are wrapped in a tuple, which is how `np.where` and `np.nonzero` return them. Take item `[0]`.",
)
def a_tuple(X, y, w, b, tol):
    margins = y * (X @ w + b)
    return np.where(margins <= 1 + tol)


@mistake("support_vectors", "The indices are in a column, which is how `np.argwhere` returns them. Flatten it.")
def a_column(X, y, w, b, tol):
    margins = y * (X @ w + b)
    return np.argwhere(margins <= 1 + tol)


@mistake("support_vectors", "This is the number of support vectors. Return their indices.")
def a_count(X, y, w, b, tol):
    margins = y * (X @ w + b)
    return np.sum(margins <= 1 + tol)


@mistake("support_vectors", "The scores are not multiplied by the labels. The margin is `y * (X @ w + b)`.")
def no_labels(X, y, w, b, tol):
    return np.flatnonzero(X @ w + b <= 1 + tol)


@mistake("support_vectors", "`b` is left out of the margins.")
def no_intercept(X, y, w, b, tol):
    return np.flatnonzero(y * (X @ w) <= 1 + tol)


@mistake(
    "support_vectors",
    "The margins are divided by the length of `w`. The edge is where the margin itself, undivided, is 1.",
)
def distances(X, y, w, b, tol):
    margins = y * (X @ w + b)
    return np.flatnonzero(margins / np.linalg.norm(w) <= 1 + tol)


@mistake("support_vectors", "These are the support vectors' margins. Return their indices, as `np.flatnonzero` does.")
def the_margins(X, y, w, b, tol):
    margins = y * (X @ w + b)
    return margins[margins <= 1 + tol]


@mistake("support_vectors", "`b` is not multiplied by the label. The margin is `y * (X @ w + b)`: check the brackets.")
def b_outside_brackets(X, y, w, b, tol):
    return np.flatnonzero(y * (X @ w) + b <= 1 + tol)


@mistake("support_vectors", "`b` is subtracted from the scores. Here the score is `X @ w + b`.")
def subtracts_b(X, y, w, b, tol):
    return np.flatnonzero(y * (X @ w - b) <= 1 + tol)


@mistake(
    "support_vectors",
    "The right rows are listed, but in the order of their margins. List the indices in increasing order.",
)
def sorted_by_margin(X, y, w, b, tol):
    margins = y * (X @ w + b)
    return np.argsort(margins, kind="stable")[: np.sum(margins <= 1 + tol)]


@alternative("support_vectors")
def as_a_list(X, y, w, b, tol):
    return [i for i in range(len(y)) if y[i] * (np.dot(X[i], w) + b) <= 1 + tol]


@alternative("support_vectors")
def by_shortfall(X, y, w, b, tol):
    return np.arange(len(y))[1 - y * (X @ w + b) >= -tol]
