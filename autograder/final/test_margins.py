"""Functions to write on the scores of linear classifiers."""

import numpy as np
import pytest

from autograder.edges import HAIR, HUGE, TINY
from lingrade.suite import alternative, mistake, valid_input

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


@mistake("squared_hinge_objective", "This is the homework's objective. Square each row's hinge loss before adding up.")
def does_not_square(X, y, w, b, C):
    margins = y * (X @ w + b)
    losses = np.maximum(0, 1 - margins)
    return w @ w / 2 + C * losses.sum()


@mistake("squared_hinge_objective", "The sum of the hinge losses is squared. Square each one, and then add up.")
def squares_the_sum(X, y, w, b, C):
    margins = y * (X @ w + b)
    losses = np.maximum(0, 1 - margins)
    return w @ w / 2 + C * losses.sum() ** 2


@mistake(
    "squared_hinge_objective",
    "`1 - m` is squared before the maximum is taken, so rows beyond the street pay too. Take the maximum first.",
)
def squares_before_clipping(X, y, w, b, C):
    margins = y * (X @ w + b)
    losses = np.maximum(0, (1 - margins) ** 2)
    return w @ w / 2 + C * losses.sum()


@mistake("squared_hinge_objective", "The losses are averaged. Here they are added up.")
def averages_the_losses(X, y, w, b, C):
    margins = y * (X @ w + b)
    losses = np.maximum(0, 1 - margins) ** 2
    return w @ w / 2 + C * losses.mean()


@mistake("squared_hinge_objective", "The first term lacks its half: it is `w @ w / 2`.")
def does_not_halve(X, y, w, b, C):
    margins = y * (X @ w + b)
    losses = np.maximum(0, 1 - margins) ** 2
    return w @ w + C * losses.sum()


@mistake("squared_hinge_objective", "The first term has the length of `w`. It needs the squared length, `w @ w`.")
def does_not_square_the_norm(X, y, w, b, C):
    margins = y * (X @ w + b)
    losses = np.maximum(0, 1 - margins) ** 2
    return np.linalg.norm(w) / 2 + C * losses.sum()


@mistake("squared_hinge_objective", "The label multiplies only `X @ w`. The margin is `y * (X @ w + b)`.")
def leaves_b_outside(X, y, w, b, C):
    margins = y * (X @ w) + b
    losses = np.maximum(0, 1 - margins) ** 2
    return w @ w / 2 + C * losses.sum()


@alternative("squared_hinge_objective")
def row_by_row(X, y, w, b, C):
    margins = [label * (np.dot(x, w) + b) for x, label in zip(X, y, strict=True)]
    return 0.5 * sum(w**2) + C * sum((1 - m) ** 2 for m in margins if m < 1)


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


@valid_input("ovr_or_abstain")
def has_no_lead_near_the_gap(X, W, b, gap):
    is_exact = not any(np.any(values % 1) for values in (X, W, b))
    return len(b) > 1 and gap > 0 and (is_exact or np.abs(leads(X, W, b) - gap).min() > 1e-6)


@mistake(
    "ovr_or_abstain", "This is the homework's `ovr_predict`: it never abstains. Give -1 where the lead is below `gap`."
)
def never_abstains(X, W, b, gap):
    return np.argmax(X @ W + b, axis=1)


@mistake("ovr_or_abstain", "A lead of exactly `gap` is refused. It is enough: use `>=`.")
def needs_more_than_the_gap(X, W, b, gap):
    scores = X @ W + b
    ranked = np.sort(scores, axis=1)
    lead = ranked[:, -1] - ranked[:, -2]
    return np.where(lead > gap, scores.argmax(axis=1), -1)


@mistake("ovr_or_abstain", "The lead is measured to the lowest score. Measure it to the second highest.")
def leads_the_lowest(X, W, b, gap):
    scores = X @ W + b
    ranked = np.sort(scores, axis=1)
    lead = ranked[:, -1] - ranked[:, 0]
    return np.where(lead >= gap, scores.argmax(axis=1), -1)


@mistake("ovr_or_abstain", "The highest score itself is compared with `gap`. Subtract the second highest first.")
def judges_the_top_score(X, W, b, gap):
    scores = X @ W + b
    ranked = np.sort(scores, axis=1)
    lead = ranked[:, -1]
    return np.where(lead >= gap, scores.argmax(axis=1), -1)


@mistake("ovr_or_abstain", "The scores lack `b`.")
def omits_intercepts(X, W, b, gap):
    scores = X @ W
    ranked = np.sort(scores, axis=1)
    lead = ranked[:, -1] - ranked[:, -2]
    return np.where(lead >= gap, scores.argmax(axis=1), -1)


@alternative("ovr_or_abstain")
def by_counting_rivals(X, W, b, gap):
    return [int(s.argmax()) if np.sum(s.max() - s < gap) == 1 else -1 for s in X @ W + b]
