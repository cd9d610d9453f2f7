"""Functions to write on the scores of linear classifiers."""

import numpy as np
import pytest

from autograder.edges import HAIR, HUGE, TINY

INSIDE, WRONG, BEYOND = (0.2, 0.8), (-3, -0.5), (1.3, 4)


@pytest.mark.exercise("squared_hinge_objective")
@pytest.mark.parametrize(
    "zones",
    [[INSIDE], [WRONG], [INSIDE, WRONG, BEYOND]],
    ids=["inside the street", "on the wrong side", "anywhere"],
)
def test_squared_hinge(check, data, zones):
    """Gives the objective, wherever the rows lie."""
    for n, d in ((9, 3), (6, 1)):
        X, w, b = data.numbers((n, d)), data.numbers(d), float(data.numbers())
        y = data.rng.permutation(np.resize([1, -1], n))
        margins = data.rng.uniform(*np.resize(zones, (n, 2)).T)
        X += np.outer(y * margins - (X @ w + b), w) / (w @ w)
        check.matches_reference(X, y, w, b, data.rng.uniform(1.5, 4))
    if BEYOND in zones:
        check.matches_reference(X * HUGE, -y, w, b, TINY)


def leads(X, W, b):
    return np.diff(np.sort(X @ W + b)[:, -2:]).ravel()


@pytest.mark.exercise("ovr_or_abstain")
@pytest.mark.weight(2)
@pytest.mark.parametrize("n_classes", [2, 5], ids=["two classes", "more classes"])
def test_abstains(check, data, n_classes):
    """Gives the leading class, or -1 where its lead is too small."""
    for d in (2, 4):
        model = data.numbers((20, d)), data.numbers((d, n_classes)), data.numbers(n_classes)
        check.matches_reference(*model, float(np.median(leads(*model))))


@pytest.mark.exercise("ovr_or_abstain")
def test_lead_equal_to_gap(check, rng):
    """A lead of exactly `gap` is enough and a slightly shorter one is not, whatever the size of the scores."""
    for d in (3, 4):
        model = [rng.integers(-6, 7, shape).astype(float) for shape in ((15, d), (d, 3), 3)]
        check.matches_reference(*model, float(np.unique(leads(*model))[2]))
    # Then the leads are a hair short, or ample between scores that a sigmoid or a tanh would make equal.
    b = rng.integers(-3, 4, 3).astype(float)
    scores = np.array([[0, 2 - HAIR, -1], [1, -1, 3], [50, 60, 70], [-70, -50, -60], [1000, 2000, 0]])
    check.matches_reference(rng.permutation(scores) - b, np.eye(3), b, 2.0)
