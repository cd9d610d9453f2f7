import numpy as np
import pytest

from autograder.edges import HUGE

pytestmark = pytest.mark.exercise("gradient_descent")

on_short_runs = pytest.mark.same_calls("short runs of gradient_descent")


def run(data, shape, n_steps, boldness):
    """The loss falls where boldness is below 1, and explodes above it."""
    X, y = data.regression(shape)
    A = np.column_stack([X, np.ones(len(X))])
    return X, y, float(f"{boldness / np.linalg.eigvalsh(A.T @ A / len(X))[-1]:.1e}"), n_steps


def short_runs(data):
    """Stopped far from the optimum, where one step more or less still shows."""
    for shape, n_steps in (("several features", 1), ("several features", 12), ("one feature", 5)):
        yield run(data, shape, n_steps, boldness=0.08)


@pytest.mark.weight(3)
@on_short_runs
def test_model(check, data):
    """Ends at the `w` and `b` that `n_steps` steps from zero reach."""
    for arguments in short_runs(data):
        check.part("w").matches_reference(*arguments)
        check.part("b").matches_reference(*arguments)


@pytest.mark.weight(2)
@on_short_runs
def test_losses(check, data):
    """Records the mean squared error after each step."""
    for arguments in short_runs(data):
        check.part("losses").matches_reference(*arguments)


def test_takes_every_step(check, data):
    """Takes and records all `n_steps` steps, even once the loss has settled or while it grows."""
    X, y = data.regression("one feature")
    check.matches_reference((X - X.mean()) / X.std(), y, 0.3, 40)
    check.matches_reference(*run(data, "several features", 6, boldness=1.3))
    check.matches_reference((X - X.mean()) / X.std(), 2 * ((X - X.mean()) / X.std()).ravel() + 3, 0.3, 20)
    X, y, lr, n_steps = run(data, "several features", 8, boldness=1.3)
    check.matches_reference(X, y * HUGE, lr, n_steps)
