import numpy as np
import pytest

from autograder.edges import HAIR, HUGE
from autograder.hw4.problems import (
    mixed_margins,
    models,
    with_exact_margins,
    with_margins,
)
from reference.margins import svm_subgradient

pytestmark = pytest.mark.exercise("svm_subgradient")


@pytest.mark.weight(3)
def test_dw(check, data):
    """Gives the right `dw`."""
    for arguments in models(data):
        check.part("dw").matches_reference(*arguments)


@pytest.mark.weight(2)
def test_db(check, data, rng):
    """Gives the right `db`."""
    for n, d, C in ((15, 3, 0.4), (8, 1, 7.0), (1, 2, 2.5)):  # an odd number of rows pay, so `db` is never 0
        check.part("db").matches_reference(*with_margins(data, mixed_margins(rng, n), d), C)
    # The paying rows' labels add up to 3 or more in size, so no single row can stand in for them all.
    while True:
        X, y, w, b = with_margins(data, rng.uniform(-2, 0.8, 7), 2)
        if abs(y.sum()) >= 3:
            break
    check.part("db").matches_reference(X, y, w, b, 1.5)


def test_clear_of_the_margin(check, data, rng):
    """Leaves only the slope of the penalty when every row is beyond the margin, however narrowly, and only then."""
    for n, d, C in ((9, 3, 2.5), (4, 2, 0.3)):
        check.matches_reference(*with_margins(data, rng.uniform(1.2, 4, n), d), C)
    check.matches_reference(*with_exact_margins(data, np.array([1 + HAIR, HUGE, 2]), 2), 1.5)
    check.matches_reference(*with_exact_margins(data, np.array([1 - HAIR, 3, 2]), 3), 1.5)


def test_on_the_edge(check, data):
    """Either counts or leaves out a row whose margin is exactly 1."""
    for d, C in ((2, 1.5), (4, 0.25)):
        X, y, w, b = with_exact_margins(data, np.array([0.5, 3, -1.5, 2, -0.5, 1]), d)
        answer = np.append(*check.call(X, y, w, b, C))
        without, pull = np.append(*svm_subgradient(X[:-1], y[:-1], w, b, C)), -C * y[-1] * np.append(X[-1], 1)
        share = np.clip((answer[-1] - without[-1]) / pull[-1], 0, 1)  # any share in between is a subgradient too
        assert np.allclose(answer, without + share * pull, atol=1e-5), (
            "With one row at a margin of exactly 1, the result is right neither with that row nor without it. "
            "Make the same choice for `dw` and `db`."
        )
