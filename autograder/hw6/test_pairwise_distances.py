import numpy as np
import pytest

from lingrade.suite import alternative, mistake
from reference.neighbours import pairwise_distances

pytestmark = pytest.mark.exercise("pairwise_distances")


def tables(data, m, n, d):
    return data.numbers((m, d), 0.2, 3) + 1, data.numbers((n, d), 0.2, 3) + 1


@pytest.mark.weight(3)
def test_values(check, data, rng):
    """Gives the Euclidean distance from each row of `A` to each row of `B`."""
    for m, n, d in ((5, 5, 3), (rng.integers(3, 6), rng.integers(7, 12), 6), (rng.integers(6, 10), 4, 2)):
        check.matches_reference(*tables(data, m, n, d))


def test_single_row_or_feature(check, data):
    """Keeps the shape `(m, n)` when a table has only one row or one feature."""
    for m, n, d in ((1, 6, 4), (5, 1, 3), (4, 7, 1)):
        check.matches_reference(*tables(data, m, n, d))


def test_equal_rows(check, data, rng):
    """Gives a distance of about 0, and never NaN, between rows that are equal or nearly so."""
    # Rounding sends an expanded square below 0 for about one such pair in four, and there are over 300 of them.
    # The nearly equal ones do so even where the norms and the products are summed in the same order.
    for d, nudge in ((12, 0), (9, 1e-10)):
        distinct = data.numbers((40 if nudge == 0 else 5, d))
        rows = np.tile(distinct, (40 // len(distinct), 1))
        A, B = (rng.permutation(rows + nudge * data.numbers(rows.shape)) for _ in range(2))
        check.matches_reference(A, B)


@mistake("pairwise_distances", "These are squared distances. Take the square root of each sum.")
def squared(A, B):
    return np.sum((A[:, None] - B) ** 2, axis=2)


@mistake(
    "pairwise_distances",
    "This adds up the absolute differences, which is the Manhattan distance. Square, add up, and only then take the "
    "root.",
)
def manhattan(A, B):
    return np.sum(np.sqrt((A[:, None] - B) ** 2), axis=2)


@mistake(
    "pairwise_distances", "The differences are added up before they are squared, so they cancel. Square each one first."
)
def sums_before_squaring(A, B):
    return np.sqrt(np.sum(A[:, None] - B, axis=2) ** 2)


@mistake("pairwise_distances", "The squared differences are averaged over the features. Add them up instead.")
def mean_of_squares(A, B):
    return np.sqrt(np.mean((A[:, None] - B) ** 2, axis=2))


@mistake("pairwise_distances", "The root is taken of the summed absolute differences. Square the differences instead.")
def root_of_absolutes(A, B):
    return np.sqrt(np.sum(np.abs(A[:, None] - B), axis=2))


@mistake(
    "pairwise_distances", "The differences are not squared before they are added up. In Python a square is `** 2`."
)
def never_squares(A, B):
    return np.sqrt(np.sum(A[:, None] - B, axis=2))


@mistake(
    "pairwise_distances", "The sum of squares is halved, not rooted. `s ** 1 / 2` means `(s ** 1) / 2`; use `np.sqrt`."
)
def halves(A, B):
    return np.sum((A[:, None] - B) ** 2, axis=2) ** 1 / 2


@mistake(
    "pairwise_distances", "The result is transposed. Row `i` should hold the distances from `A[i]` to every row of `B`."
)
def transposed(A, B):
    return np.linalg.norm(B[:, None] - A, axis=2)


@mistake(
    "pairwise_distances",
    "Each row of `A` meets only the matching row of `B`. Every pair is needed, in an array of shape `(m, n)`.",
)
def row_by_row(A, B):
    return np.linalg.norm(A - B, axis=1)


@mistake("pairwise_distances", "These are the distances among the rows of `A`. `B` is never used.")
def ignores_b(A, B):
    return np.linalg.norm(A[:, None] - A, axis=2)


@mistake(
    "pairwise_distances", "The squares are summed over the rows of `B`. Sum over the features, which are the last axis."
)
def wrong_axis(A, B):
    return np.linalg.norm(A[:, None] - B, axis=1)


@mistake("pairwise_distances", "Everything is summed into one number. Sum over the features alone, with `axis`.")
def one_total(A, B):
    return np.linalg.norm(A[:, None] - B)


@mistake("pairwise_distances", "The last feature is left out. Every column is a feature here: none holds a label.")
def skips_last_feature(A, B):
    return np.linalg.norm(A[:, None, :-1] - B[:, :-1], axis=2)


@mistake("pairwise_distances", "Only the first two features count. Sum over all `d` of them.")
def two_features(A, B):
    return np.linalg.norm(A[:, None, :2] - B[:, :2], axis=2)


@mistake(
    "pairwise_distances",
    "Only the last feature counts. Does the loop overwrite its total with `=`, where `+=` belongs?",
)
def last_feature_only(A, B):
    return np.abs(A[:, None, -1] - B[:, -1])


@mistake("pairwise_distances", "The distances are cut down to whole numbers. Store them in an array of floats.")
def truncated(A, B):
    return np.linalg.norm(A[:, None] - B, axis=2).astype(int)


@mistake(
    "pairwise_distances", "An axis of length 1 is dropped. The result has shape `(m, n)` even when `m` or `n` is 1."
)
def squeezed(A, B):
    return np.linalg.norm(A[:, None] - B, axis=2).squeeze()


@mistake(
    "pairwise_distances",
    "Half of the table is mirrored into the other half. `D[i, j]` equals `D[j, i]` only when `A` and `B` are the same.",
)
def mirrored(A, B):
    D = np.zeros((len(A), len(B)))
    for i in range(len(A)):
        for j in range(i, len(B)):
            D[i, j] = D[j, i] = np.linalg.norm(A[i] - B[j])
    return D


@mistake(
    "pairwise_distances",
    "This is the length of `a + b`, not of `a - b`. In the expanded square, the product term has a minus sign.",
)
def adds_rows(A, B):
    return np.sqrt(np.sum(A**2, axis=1)[:, None] + np.sum(B**2, axis=1) + 2 * A @ B.T)


@mistake("pairwise_distances", "The product term of the expanded square lacks its factor of 2.")
def no_factor_two(A, B):
    return np.sqrt(np.sum(A**2, axis=1)[:, None] + np.sum(B**2, axis=1) - A @ B.T)


@mistake(
    "pairwise_distances",
    "The features are squared before they are subtracted. Subtract first: `(a - b) ** 2` is not `a**2 - b**2`.",
)
def difference_of_squares(A, B):
    return np.sqrt(np.sum(A[:, None] ** 2 - B**2, axis=2))


def is_nan_only_near_zero(answer, A, B):
    right, lost = pairwise_distances(A, B), np.isnan(answer)
    return lost.any() and np.allclose(np.where(lost, 0, answer), right, atol=1e-5)


@mistake(
    "pairwise_distances",
    "Equal rows give NaN. Rounding can leave an expanded square just below 0, so raise it to 0 with `np.maximum` "
    "before you take the root.",
    recognise=is_nan_only_near_zero,
)
def unclipped(A, B):
    return np.sqrt(np.sum(A**2, axis=1)[:, None] + np.sum(B**2, axis=1) - 2 * A @ B.T)


@alternative("pairwise_distances")
def clipped_expansion(A, B):
    return np.sqrt(np.maximum(np.sum(A**2, axis=1)[:, None] + np.sum(B**2, axis=1) - 2 * A @ B.T, 0))


@alternative("pairwise_distances")
def absolute_expansion(A, B):
    squares = -2 * np.dot(A, B.T)
    squares += np.einsum("ij,ij->i", B, B)
    squares += np.diag(A @ A.T).reshape(-1, 1)
    return np.abs(squares) ** 0.5


@alternative("pairwise_distances")
def with_lists(A, B):
    import math

    return [[math.dist(a, b) for b in B] for a in A]
