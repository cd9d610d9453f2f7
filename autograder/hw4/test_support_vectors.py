import numpy as np
import pytest

from autograder.edges import HAIR, HUGE
from autograder.hw4.problems import (
    mixed_margins,
    with_exact_margins,
    with_margins,
)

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
