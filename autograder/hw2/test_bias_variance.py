import pytest

from autograder.edges import HUGE, TINY

pytestmark = pytest.mark.exercise("bias_variance")


def refits(data, m, n):
    """The bias and the spread both differ from point to point."""
    truth = data.numbers(n, 1, 6)
    return truth + data.numbers(n) + data.numbers((m, n), 0.1, 2) * data.numbers(n), truth


def check_part(check, data, part):
    for m, n in ((4, 9), (12, 5), (6, 6)):
        check.part(part).matches_reference(*refits(data, m, n))


@pytest.mark.weight(2)
def test_bias(check, data):
    """The first item is the squared gap between the mean prediction and the truth, averaged over the points."""
    check_part(check, data, "bias_squared")


@pytest.mark.weight(2)
def test_variance(check, data):
    """The second item is the variance across the refits, averaged over the points."""
    check_part(check, data, "variance")


def test_smallest_tables(check, data):
    """Works for a single refit, which has no variance, for a single point, and for tiny and huge numbers."""
    check.matches_reference(*refits(data, 1, 7))
    check.matches_reference(*refits(data, 5, 1))
    for scale in (8 * TINY, HUGE):
        predictions, truth = refits(data, 3, 5)
        check.matches_reference(predictions * scale, truth * scale)
