import numpy as np
import pytest

from autograder.edges import HUGE, TINY

pytestmark = pytest.mark.exercise("pairwise_distances")


def tables(data, m, n, d):
    return data.numbers((m, d), 0.2, 3) + 1, data.numbers((n, d), 0.2, 3) + 1


@pytest.mark.weight(3)
def test_values(check, data, rng):
    """Gives the Euclidean distance from each row of `A` to each row of `B`."""
    for m, n, d in ((5, 5, 3), (rng.integers(3, 6), rng.integers(7, 12), 6), (rng.integers(6, 10), 4, 2)):
        check.matches_reference(*tables(data, m, n, d))


def test_single_row_or_feature(check, data):
    """Is right when a table has only one row or one feature, and for tiny and huge numbers."""
    for m, n, d in ((1, 6, 4), (5, 1, 3), (4, 7, 1)):
        check.matches_reference(*tables(data, m, n, d))
    for scale in (TINY, HUGE):
        A, B = tables(data, 3, 4, 3)
        check.matches_reference(A * scale, B * scale)


def test_equal_rows(check, data, rng):
    """Gives a distance of about 0, and never NaN, between rows that are equal or nearly so."""
    # Rounding sends an expanded square below 0 for about one such pair in four, and there are over 300 of them.
    # The nearly equal ones do so even where the norms and the products are summed in the same order.
    for d, nudge in ((12, 0), (9, 1e-10)):
        distinct = data.numbers((40 if nudge == 0 else 5, d))
        rows = np.tile(distinct, (40 // len(distinct), 1))
        A, B = (rng.permutation(rows + nudge * data.numbers(rows.shape)) for _ in range(2))
        check.matches_reference(A, B)
