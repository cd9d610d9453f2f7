import pytest

from autograder.midterm.tables import apart, labelled_table

pytestmark = pytest.mark.exercise("logistic_by_rows")


def problem(data, n, d, n_epochs):
    return *labelled_table(data, n, d, (0, 1)), data.rng.uniform(0.1, 0.3), n_epochs


def test_first_pass(check, data):
    """Finds `w` after one pass."""
    for n, d in ((7, 2), (10, 3)):
        check.part("w").matches_reference(*problem(data, n, d, 1))


@pytest.mark.weight(2)
def test_weights(check, data):
    """Finds `w` after several passes."""
    for n, d, n_epochs in ((8, 3, 3), (5, 1, 4)):
        check.part("w").matches_reference(*problem(data, n, d, n_epochs))


@pytest.mark.weight(2)
def test_model(check, data):
    """Finds both `w` and `b`, also where the scores grow large."""
    for n, d, n_epochs in ((11, 2, 5), (4, 4, 2)):
        check.matches_reference(*problem(data, n, d, n_epochs))
    X, y, lr, n_epochs = problem(data, 6, 2, 1)
    check.matches_reference(*apart(X, y), lr, n_epochs)
