import numpy as np
import pytest

pytestmark = pytest.mark.exercise("rates_plot")


@pytest.mark.weight(3)
def test_lines(check):
    """Shows the sensitivity and the specificity against the threshold."""
    check.part("data").matches_reference()


def test_labels(check):
    """Has a label on each axis, and a legend that does not mix the lines up."""
    check.part("labels").matches_reference()
    for line in check.call().series:
        is_sensitivity, is_specificity = (word in line.label.lower() for word in ("sensitiv", "specific"))
        if len(line.y) > 2 and is_sensitivity != is_specificity:
            rises = line.y[np.argmax(line.x)] > line.y[np.argmin(line.x)]
            assert rises == is_specificity, "The legend has the two lines the wrong way round."
