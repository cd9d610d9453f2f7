import pytest

pytestmark = pytest.mark.exercise("rates_plot")


@pytest.mark.weight(3)
def test_lines(check):
    """Shows the sensitivity and the specificity against the threshold."""
    check.part("data").matches_reference()


def test_labels(check):
    """Has a label on each axis, and a legend that does not mix the lines up."""
    check.part("labels").matches_reference()
