import numpy as np
import pytest

from autograder.edges import BESIDE_ZERO, TINY

pytestmark = pytest.mark.exercise("gaussian_nb_fit")


NO_FLOOR = 1e-9  # too small to matter, however it is applied


def tables(samples, awkward=False):
    for n_classes, d in ((3, 5), (2, 1), (4, 4)):
        y = samples.classes(n_classes, awkward)
        yield samples.measurements(y, d), y, NO_FLOOR


def test_priors(check, samples):
    """Gives each class's share of the rows as its prior."""
    for arguments in tables(samples):
        check.part("priors").matches_reference(*arguments)


def test_means(check, samples):
    """Gives the mean of each feature within each class."""
    for arguments in tables(samples):
        check.part("means").matches_reference(*arguments)


@pytest.mark.weight(2)
def test_variances(check, samples):
    """Gives the population variance of each feature within each class."""
    for arguments in tables(samples):
        check.part("variances").matches_reference(*arguments)


def test_floor(check, samples, rng):
    """Raises any variance below `var_floor` to it, and leaves the others alone, however small."""
    for low in (0.05, 0.2):
        y = samples.classes(3, awkward=low > 0.1)  # so that the variances' order is tested too
        X = samples.measurements(y, 4)
        X[y == y[0], 1] = rng.integers(1, 9)  # no variance
        X[y == y[1], 2] *= 0.05  # a little, but less than the floor
        check.part("variances").matches_reference(X, y, round(rng.uniform(low, low + 0.1), 3))
    # A class of one row has no variance at all. The others' are tiny, but above the floor.
    y = samples.classes(2)
    X = samples.measurements(y, 3) * 8 * TINY
    check.part("variances").matches_reference(np.vstack([X, X[0] / 2]), np.append(y, 9), BESIDE_ZERO)


@pytest.mark.same_calls("order of gaussian_nb_fit")
def test_order(check, samples):
    """Lists the labels that occur, in ascending order, with the priors and means in the same order."""
    for arguments in tables(samples, awkward=True):
        check.part("classes").matches_reference(*arguments)
        check.part("priors").matches_reference(*arguments)
        check.part("means").matches_reference(*arguments)
