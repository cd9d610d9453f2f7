"""Every test of a variable shares one version of the data in other units, as each costs a run of the notebook."""

import pytest

from autograder.project.biopsies import FEATURES, FILE, as_text, rescaled


@pytest.fixture
def units(shared_rng):
    """Students can load the hidden rows from scikit-learn. In these units, a model that learnt them there is lost.

    Each column keeps its name, sign and shape, so logarithms and choices of columns work as they did.
    """
    return shared_rng.uniform(0.1, 0.3, len(FEATURES))


@pytest.fixture
def other_file(units):
    return rescaled(as_text(), units)


@pytest.fixture
def in_other_units(check, other_file):
    return check.with_hidden_data({FILE: other_file})
