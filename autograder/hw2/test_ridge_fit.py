import numpy as np
import pytest

from autograder.edges import HUGE, TINY

pytestmark = pytest.mark.exercise("ridge_fit")


@pytest.mark.weight(2)
def test_penalty(check, data, rng):
    """On centred data, finds the `w` that minimises `MSE + lam * sum(w²)`."""
    for shape, lam in (("several features", rng.uniform(0.2, 0.6)), ("one feature", rng.uniform(2, 4))):
        X, y = data.regression(shape)
        check.part("w").matches_reference(X - X.mean(axis=0), y - y.mean(), lam)


@pytest.mark.weight(2)
def test_free_intercept(check, data, rng):
    """On data that is not centred, finds `w` and an unpenalised `b`, for `lam` from zero to large."""
    for shape, lam in (
        ("several features", rng.uniform(0.2, 0.6)),
        ("one feature", rng.uniform(1.5, 3)),
        ("several features", rng.uniform(20, 40)),
        ("several features", 0.0),
    ):
        check.matches_reference(*data.regression(shape), lam)


def test_dependent_columns(check, data, rng):
    """Copes with a duplicated or constant column, more features than rows, and a tiny or huge `lam`."""
    X, y = data.regression("several features")
    check.matches_reference(np.column_stack([X, X[:, 0]]), y, rng.uniform(0.2, 0.6))
    check.matches_reference(*data.regression("more features than rows"), rng.uniform(0.2, 0.6))
    check.matches_reference(np.column_stack([X, np.full(len(X), 2.0)]), y, rng.uniform(0.2, 0.6))
    check.matches_reference(*data.regression("more features than rows"), rng.uniform(1, 2) * TINY)
    check.matches_reference(*data.regression("several features"), rng.uniform(1, 2) * HUGE)
