import numpy as np
import pytest

from autograder.hw4.problems import solvable_svm
from reference.margins import svm_objective

pytestmark = pytest.mark.exercise("svm_fit")


GAP = 0.02  # as the statement says. It also promises at most 25 rows, 3 features, entries up to 5 and C from 0.1 to 3.


def reaches_the_optimum(check, rng, d, C, **layout):
    is_near_the_least(check, C, *solvable_svm(rng, d, C, GAP / 4, **layout))


def is_near_the_least(check, C, X, y, least):
    w, b = check.call(X, y, C)
    given = f"With `X` of shape {X.shape} and `C` = {C:g}"
    assert np.isfinite(np.append(w, b)).all(), f"{given}: `w` or `b` is NaN or infinite."
    with np.errstate(all="ignore"):
        excess = svm_objective(X, y, w.astype(float), float(b), C) / least - 1
    assert excess <= GAP, (
        f"{given}: your objective is {100 * excess:.3g}% above the least possible, and should be within {GAP:.0%}. "
        "The recipe in the statement gets there."
    )


def test_separable(check, rng):
    """Finds the widest margin between classes that can be separated."""
    reaches_the_optimum(check, rng, d=2, C=3.0, inside=[], edge_weight=1.5, outside=14)
    reaches_the_optimum(check, rng, d=3, C=1.5, inside=[], edge_weight=0.8, outside=11)


def test_overlapping(check, rng):
    """Comes within 2% of the least objective where the classes overlap, even if no boundary is any use."""
    reaches_the_optimum(
        check, rng, d=3, C=2.0, inside=rng.uniform([-0.6, 0.3], [-0.4, 0.6]), edge_weight=0.7, outside=13
    )
    reaches_the_optimum(
        check, rng, d=1, C=0.5, inside=rng.uniform([-0.5, 0.3], [-0.2, 0.8]), edge_weight=0.3, outside=9
    )
    # Each class has a row and its mirror image, so the subgradient at the start is exactly 0, and every row pays 1.
    X = rng.integers(1, 5, (2, 2)) / 2 * [[1, 1], [1, -1]]
    is_near_the_least(check, 1.0, np.vstack([X, -X]), np.array([1, -1, 1, -1]), least=4.0)


def test_small_c(check, rng):
    """Comes within 2% of the least objective where a small `C` leaves most rows inside the margin."""
    reaches_the_optimum(check, rng, d=2, C=0.1, inside=rng.uniform(0.4, 0.8, 8), edge_weight=0.05, outside=3)
    reaches_the_optimum(check, rng, d=3, C=0.2, inside=rng.uniform(0.4, 0.8, 4), edge_weight=0.1, outside=3)
