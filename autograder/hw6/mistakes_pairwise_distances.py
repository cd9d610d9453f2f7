import numpy as np

from lingrade.suite import alternative, base_solution, mistake
from reference.neighbours import pairwise_distances


@base_solution("pairwise_distances")
def base(A, B):
    return np.linalg.norm(A[:, None] - B, axis=2)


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
    "pairwise_distances",
    "The sum of squares is halved, not rooted. `s ** 1 / 2` means `(s ** 1) / 2`; use `np.sqrt`.",
    credit="one slip",
)
def halves(A, B):
    return np.sum((A[:, None] - B) ** 2, axis=2) ** 1 / 2


base.mistake(
    "The result is transposed. Row `i` should hold the distances from `A[i]` to every row of `B`.",
    {"A[:, None] - B": "B[:, None] - A"},
)
base.mistake(
    "Each row of `A` meets only the matching row of `B`. Every pair is needed, in an array of shape `(m, n)`.",
    {"A[:, None]": "A", "axis=2": "axis=1"},
    credit="none",
)
base.mistake("These are the distances among the rows of `A`. `B` is never used.", {"A[:, None] - B": "A[:, None] - A"})
base.mistake(
    "The squares are summed over the rows of `B`. Sum over the features, which are the last axis.", {"axis=2": "axis=1"}
)
base.mistake("Everything is summed into one number. Sum over the features alone, with `axis`.", {", axis=2": ""})
base.mistake(
    "The last feature is left out. Every column is a feature here: none holds a label.",
    {"A[:, None] - B": "A[:, None, :-1] - B[:, :-1]"},
)


def uses_two_features(answer, A, B):
    if A.shape[1] == 1:
        return answer is None  # there is no second column to index
    return np.allclose(answer, pairwise_distances(A[:, :2], B[:, :2]), atol=1e-5)


base.mistake(
    "Only the first two features count. Sum over all `d` of them.",
    {"A[:, None] - B": "A[:, None, :2] - B[:, :2]"},
    recognise=uses_two_features,
)


@mistake(
    "pairwise_distances",
    "Only the last feature counts. Does the loop overwrite its total with `=`, where `+=` belongs?",
    credit="one slip",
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
    credit="one slip",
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


@mistake(
    "pairwise_distances",
    "Each distance includes the squares of the pairs before it. Set the total back to 0 for every pair of rows.",
    credit="one slip",
)
def total_kept_along_a_row(A, B):
    return np.sqrt(np.cumsum(np.sum((A[:, None] - B) ** 2, axis=2), axis=1))


@mistake(
    "pairwise_distances",
    "Each distance includes the squares of the pairs before it. Set the total back to 0 for every pair of rows.",
    credit="one slip",
)
def total_never_reset(A, B):
    return np.sqrt(np.cumsum(np.sum((A[:, None] - B) ** 2, axis=2))).reshape(len(A), len(B))


@mistake(
    "pairwise_distances",
    "Every row holds the distances from the last row of `A`. Are the rows all one list, as `[[0] * n] * m` makes them?",
    credit="one slip",
)
def shared_rows(A, B):
    return np.tile(np.linalg.norm(A[:, None] - B, axis=2)[-1], (len(A), 1))


@mistake(
    "pairwise_distances",
    "Only the first row of the table is filled in. Is the `return` indented inside the loop?",
    credit="one slip",
)
def returns_early(A, B):
    D = np.zeros((len(A), len(B)))
    D[0] = np.linalg.norm(A[0] - B, axis=1)
    return D


@mistake(
    "pairwise_distances",
    "Only the last column of the table is filled in. Store each distance inside the loop over `B`.",
    credit="one slip",
)
def stores_late(A, B):
    D = np.zeros((len(A), len(B)))
    D[:, -1] = np.linalg.norm(A - B[-1], axis=1)
    return D


@mistake(
    "pairwise_distances",
    "The root is taken after each feature. Take it once, when all the squares have been added up.",
    credit="one slip",
)
def root_in_the_loop(A, B):
    D = np.zeros((len(A), len(B)))
    for f in range(A.shape[1]):
        D = np.sqrt(D + (A[:, None, f] - B[:, f]) ** 2)
    return D


@mistake(
    "pairwise_distances",
    "This compares the lengths of the two rows. Subtract the rows first, then take the length of the difference.",
)
def difference_of_lengths(A, B):
    return np.abs(np.linalg.norm(A, axis=1)[:, None] - np.linalg.norm(B, axis=1))


def is_root_of(answer, squares):
    """However the squares below 0 were dealt with."""
    positive = squares > 1e-6
    roots = np.sqrt(np.abs(squares))
    handled = np.isnan(answer) | (np.abs(answer) < 2e-3) | np.isclose(answer, roots, atol=1e-5)
    return np.where(positive, np.isclose(answer, roots, atol=1e-5), handled).all()


def is_slightly_too_large(answer, A, B):
    excess = answer - pairwise_distances(A, B)
    return excess.min() > -1e-5 and 1e-5 < excess.max() < 0.04


@mistake(
    "pairwise_distances",
    "The distances are slightly too large, so equal rows do not come out as 0. If you guard the root with a small "
    "constant, use `np.maximum(squares, 0)` instead.",
    recognise=is_slightly_too_large,
)
def padded(A, B):
    return np.sqrt(np.sum((A[:, None] - B) ** 2, axis=2) + 1e-8)


def has_plain_lengths(answer, A, B):
    return is_root_of(answer, np.linalg.norm(A, axis=1)[:, None] + np.linalg.norm(B, axis=1) - 2 * A @ B.T)


@mistake(
    "pairwise_distances",
    "The expanded square uses the rows' lengths, where it needs their squared lengths.",
    recognise=has_plain_lengths,
)
def lengths_not_squared(A, B):
    return np.sqrt(np.maximum(np.linalg.norm(A, axis=1)[:, None] + np.linalg.norm(B, axis=1) - 2 * A @ B.T, 0))


def has_squared_row_sums(answer, A, B):
    return is_root_of(answer, A.sum(axis=1)[:, None] ** 2 + B.sum(axis=1) ** 2 - 2 * A @ B.T)


@mistake(
    "pairwise_distances",
    "In the expanded square, each row is added up and then squared. Square its entries first.",
    recognise=has_squared_row_sums,
    credit="one slip",
)
def squared_row_sums(A, B):
    return np.sqrt(np.maximum(A.sum(axis=1)[:, None] ** 2 + B.sum(axis=1) ** 2 - 2 * A @ B.T, 0))


def has_whole_table_lengths(answer, A, B):
    return is_root_of(answer, np.sum(A**2) + np.sum(B**2) - 2 * A @ B.T)


@mistake(
    "pairwise_distances",
    "The expanded square adds up the squares of whole tables. Pass `axis=1` to get one sum for each row.",
    recognise=has_whole_table_lengths,
)
def lengths_of_whole_tables(A, B):
    return np.sqrt(np.maximum(np.sum(A**2) + np.sum(B**2) - 2 * A @ B.T, 0))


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
