import numpy as np
import pytest

pytestmark = pytest.mark.exercise("logistic_fit")

TINY = 1e-6
on_short_runs = pytest.mark.same_calls("short runs of logistic_fit")


def safe_rate(X):
    """Small enough that every step lowers the loss, so that rounding errors do not grow."""
    A = np.column_stack([X, np.ones(len(X))])
    return float(f"{2 / np.linalg.eigvalsh(A.T @ A / len(X))[-1]:.1e}")


def check_part(check, data, classes, part):
    # Stopped far from the optimum, where one step more or less still shows.
    for shape, n_steps in (("several features", 1), ("several features", 12), ("one feature", 5)):
        X = data.features(shape)
        check.part(part).matches_reference(X, classes.labels(len(X)), safe_rate(X), n_steps)


@pytest.mark.weight(2)
@on_short_runs
def test_weights(check, data, classes):
    """Ends at the `w` that `n_steps` steps from zero reach."""
    check_part(check, data, classes, "w")


@on_short_runs
def test_intercept(check, data, classes):
    """Ends at the `b` that the same steps reach."""
    check_part(check, data, classes, "b")


def test_takes_every_step(check, classes, rng):
    """Takes all `n_steps` steps, even once every row is on its own side, and if the gradient is tiny or large."""
    for n, d, n_steps in ((7, 2, 60), (10, 3, 25)):
        y = classes.labels(n)
        # Two tight clouds on either side of the origin, which the first step separates.
        X = np.outer(2 * y - 1, classes.data.numbers(d, 2, 3)) + rng.uniform(-0.5, 0.5, (n, d))
        check.matches_reference(X, y, safe_rate(X), n_steps)
    # With tiny features and balanced labels, the gradient is tiny from the start, yet every step counts alike.
    y = rng.permutation(np.arange(6) % 2)
    X = (2 * y - 1)[:, None] * rng.uniform(0.6, 1, (6, 2)) * rng.choice([-TINY, TINY], 2)
    # A small rate, so that rounding errors in b do not swamp a mistake that steps uphill.
    check.matches_reference(X, y, 0.25, 80)
    # Large features give a large gradient, and after one step scores at which the sigmoid is flat.
    y = classes.labels(7)
    X = np.outer(2 * y - 1, classes.data.numbers(2, 40, 60)) + rng.uniform(-5, 5, (7, 2))
    check.matches_reference(X, y, 0.02, 3)
