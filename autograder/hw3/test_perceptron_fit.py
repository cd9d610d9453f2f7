import numpy as np
import pytest

from autograder.edges import BESIDE_ZERO
from autograder.hw3.margins import margins_met
from autograder.hw3.mistakes_perceptron_fit import (
    asks_for_prediction,
    first_d_rows,
    leaves_pass_at_right_row,
    loops_swapped,
    stops_when_predictions_match,
)
from reference.classifiers import perceptron_fit

pytestmark = pytest.mark.exercise("perceptron_fit")


# Every entry and every rate is a small multiple of a power of 2. All the arithmetic is then exact, so right answers
# agree on each score of 0, in whatever order they add its terms up.


def tables(rng, n, d, first_label, separable, grain=8):
    """Without end. Each has both labels, and entries that are multiples of 1 / grain."""
    while True:
        X = rng.integers(-2 * grain, 3 * grain, (n, d), endpoint=True) / grain
        scores = X @ rng.normal(size=d) if separable else rng.normal(size=n)
        y = np.where(scores > np.quantile(scores, 0.4), 1, -1)
        if y.min() < y.max():
            yield X, y * y[0] * first_label


def tables_without_ties(rng, n, d, separable, passes):
    """Only the very first score is 0, and its label is -1, which `predict_sign` also gets wrong."""
    for X, y in tables(rng, n, d, -1, separable):
        margins = margins_met(X, y, passes)
        if margins.ravel()[1:].all():
            yield X, y, margins <= 0


def differ(*models):
    return len({(*w, b) for w, b in models}) == len(models)


def test_one_pass(check, rng):
    """Starts from zeros, and updates row by row in the order given."""
    for n, d, lr in ((9, 3, 0.5), (7, 1, 2.0)):
        X, y = next(
            (X, y)
            for X, y, wrong in tables_without_ties(rng, n, d, separable=False, passes=1)
            if 3 <= wrong.sum() < n and y[wrong[0]].sum() != 0
        )
        check.matches_reference(X, y, lr, 1)
    # Two ways of cutting a pass short, which often end at the same model.
    X, y = next(
        (X, y)
        for X, y, _ in tables_without_ties(rng, 8, 2, separable=False, passes=1)
        if differ(first_d_rows(X, y, 0.5, 1), leaves_pass_at_right_row(X, y, 0.5, 1))
    )
    check.matches_reference(X, y, 0.5, 1)


@pytest.mark.weight(2)
def test_separable(check, rng):
    """Keeps going until a whole pass makes no update."""
    # The last row says nothing about the rest: it is right in a pass after which there is more to do.
    for n, d, lr, last_is_wrong_at_first in ((6, 2, 0.25, True), (8, 4, 0.5, False)):
        X, y = next(
            (X, y)
            for X, y, wrong in tables_without_ties(rng, n, d, separable=True, passes=7)
            if wrong[0, -1] == last_is_wrong_at_first and not wrong[1, -1] and wrong[2].any() and not wrong[-1].any()
        )
        check.matches_reference(X, y, lr, 40)
    # Nor does b: the updates of the second pass cancel in b, and those of the first and third do not.
    X, y = next(
        (X, y)
        for X, y, wrong in tables_without_ties(rng, 8, 3, separable=True, passes=7)
        if (wrong @ y)[0] and wrong[1].any() and not (wrong @ y)[1] and (wrong @ y)[2] and not wrong[-1].any()
    )
    check.matches_reference(X, y, 0.5, 40)


def test_gives_up(check, rng):
    """Returns the model as it stands after `max_epochs` passes, if none of them was clean."""
    for n, d, lr, passes in ((10, 2, 0.5, 3), (12, 3, 0.125, 6)):
        X, y = next(
            (X, y)
            for X, y, _ in tables_without_ties(rng, n, d, separable=False, passes=passes)
            if differ(*(perceptron_fit(X, y, lr, passes + more) for more in (-1, 0, 1)))
            and differ(perceptron_fit(X, y, lr, 1), loops_swapped(X, y, lr, passes))
        )
        check.matches_reference(X, y, lr, passes)


def test_on_the_boundary(check, rng):
    """Treats a score of exactly 0 as a mistake for either label, but not a tiny one, also in deciding to stop."""
    X, y = next(
        (X, y)
        for X, y in tables(rng, 5, 3, first_label=1, separable=True, grain=1)
        if differ(lenient := asks_for_prediction(X, y, 0.5, 4), perceptron_fit(X, y, 0.5, 4))
        and differ(lenient, stops_when_predictions_match(X, y, 0.5, 4))
    )
    check.matches_reference(X, y, 0.5, 4)
    # The first pass ends with w along `first - second`, at right angles to `first`, and with b = 0.
    first = rng.integers(1, 5, 2) * rng.choice([-1.0, 1.0], 2)
    second = first + rng.choice([-2, -1, 1, 2]) * np.array([first[1], -first[0]])
    check.matches_reference(np.array([first, second]), np.array([1, -1]), 2.0, 30)
    # With whole entries and a tiny rate, every score but 0 is tiny, and so is every update.
    X, y = next(
        (X, y)
        for X, y in tables(rng, 6, 2, first_label=-1, separable=True, grain=1)
        if (margins := margins_met(X, y, 5)).ravel()[1:].all() and (margins[1] <= 0).any() and (margins[-1] > 0).all()
    )
    check.matches_reference(X, y, BESIDE_ZERO, 30)
