import pytest

from autograder.midterm.tables import apart, labelled_table

pytestmark = pytest.mark.exercise("exponential_fit")


def problem(data, n, d, n_steps):
    return *labelled_table(data, n, d, (-1, 1)), data.rng.uniform(0.1, 0.3), n_steps


def test_first_step(check, data):
    """Finds `w` after one step."""
    for n, d in ((7, 2), (10, 3)):
        check.part("w").matches_reference(*problem(data, n, d, 1))


@pytest.mark.weight(2)
def test_weights(check, data):
    """Finds `w` after several steps."""
    for n, d, n_steps in ((8, 3, 3), (5, 1, 4)):
        check.part("w").matches_reference(*problem(data, n, d, n_steps))


@pytest.mark.weight(2)
def test_model(check, data):
    """Finds both `w` and `b`, also where the scores grow large."""
    for n, d, n_steps in ((11, 2, 5), (4, 4, 2)):
        check.matches_reference(*problem(data, n, d, n_steps))
    X, y, lr, n_steps = problem(data, 9, 2, 2)
    check.matches_reference(*apart(X, y), lr / 4, n_steps)
