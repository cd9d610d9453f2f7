"""The colleague's version fails every test. With one of its two bugs mended, it passes those that need only that."""

import numpy as np
import pytest

from autograder.edges import BESIDE_ZERO
from autograder.hw3 import mistakes_pocket_fit as wrong
from autograder.hw3.margins import updates_made
from autograder.hw3.test_perceptron_fit import differ, tables
from reference.classifiers import perceptron_fit, pocket_fit

pytestmark = pytest.mark.exercise("pocket_fit")


# As for perceptron_fit, all the arithmetic is exact.


def plain_tables(rng, n, d, passes, separable=False, tied=False, grain=16):
    """Each with the pass, from 0, that finds the best model. No model scores a row 0, and only if `tied` do two tie."""
    for X, y in tables(rng, n, d, -1, separable, grain):
        epochs, margins = updates_made(X, y, passes)
        counts = np.sum(margins <= 0, axis=1)
        if margins.all() and (np.sum(counts == counts.min()) > 1) == tied:
            yield X, y, epochs[counts.argmin()]


def misses(*call, by):
    """Whether each of these fits gives a wrong model."""
    right = pocket_fit(*call)
    return all(differ(fit(*call), right) for fit in by)


def needs_only_the_copy(*call):
    """Sharing the array goes wrong here, with or without the other bug, and stopping early does not."""
    return misses(*call, by=[wrong.unmended, wrong.shares_the_array]) and not misses(*call, by=[wrong.stops_early])


def test_one_pass(check, rng):
    """Returns the best model of a single pass."""
    for n, d, lr in ((9, 3, 0.5), (8, 1, 2.0)):
        X, y = next(
            (X, y)
            for X, y, _ in plain_tables(rng, n, d, passes=1)
            if misses(X, y, lr, 1, by=[wrong.unmended, wrong.last_intercept])
        )
        check.matches_reference(X, y, lr, 1)


@pytest.mark.weight(2)
def test_intercept(check, rng):
    """Returns the best model's `b` after several passes."""
    # Only `b`, which sharing the array leaves right. The plain perceptron must not pass either.
    for n, d, lr, sign in ((9, 2, 0.5, -1), (10, 3, 0.25, 1)):
        X, y = next(
            (X, y)
            for X, y, found in plain_tables(rng, n, d, passes=5)
            if found >= 2
            and (b := pocket_fit(X, y, lr, 5).b) * sign > 0
            and b not in (wrong.unmended(X, y, lr, 5)[1], perceptron_fit(X, y, lr, 5).b)
        )
        check.part("b").matches_reference(X, y, lr, 5)


@pytest.mark.weight(3)
def test_many_passes(check, rng):
    """Returns the best model of the whole training, which ends at a clean pass or after `max_epochs` passes."""
    # The best model comes in the last pass, so one pass fewer would miss it.
    X, y = next(
        (X, y)
        for X, y, found in plain_tables(rng, 10, 2, passes=4)
        if found == 3 and misses(X, y, 0.5, 4, by=[wrong.unmended, wrong.shares_the_array, wrong.stops_early])
    )
    check.matches_reference(X, y, 0.5, 4)
    # And here one pass more would find a better one.
    X, y = next(
        (X, y)
        for X, y, found in plain_tables(rng, 10, 3, passes=3)
        if found < 2 and differ(pocket_fit(X, y, 0.125, 3), pocket_fit(X, y, 0.125, 4))
    )
    check.matches_reference(X, y, 0.125, 3)
    # Other ways of choosing a model, which often choose the same one.
    others = [
        wrong.counts_without_intercept,
        wrong.counts_too_soon,
        wrong.counts_once_a_pass,
        wrong.resumes_from_the_pocket,
    ]
    X, y = next(
        (X, y)
        for X, y, _ in plain_tables(rng, 14, 2, passes=3)
        if differ(*(fit(X, y, 2.0, 3) for fit in (pocket_fit, *others)))
    )
    check.matches_reference(X, y, 2.0, 3)
    X, y = next(
        (X, y)
        for X, y, found in plain_tables(rng, 8, 4, passes=7, separable=True)
        if 2 <= found < 6 and not differ(pocket_fit(X, y, 0.25, 7), perceptron_fit(X, y, 0.25, 8))
    )
    check.matches_reference(X, y, 0.25, 20)


def test_ties(check, rng):
    """Keeps the earlier of two models that get equally many rows wrong."""
    for n, d, lr, passes in ((8, 2, 0.5, 1), (9, 3, 0.25, 3)):
        X, y = next(
            (X, y)
            for X, y, _ in plain_tables(rng, n, d, passes, tied=True)
            if needs_only_the_copy(X, y, lr, passes)
            and differ(*(fit(X, y, lr, passes) for fit in (pocket_fit, wrong.later_wins_ties, perceptron_fit)))
        )
        check.matches_reference(X, y, lr, passes)


def test_on_the_boundary(check, rng):
    """Counts a score of exactly 0 as wrong for either label, but not a tiny one."""
    # One table on which the zeros of +1 rows decide, and one on which only those of -1 rows do.
    for plus_decides in (True, False):
        X, y = next(
            (X, y)
            for X, y in tables(rng, 8, 2, first_label=1, separable=False, grain=1)
            if differ(right := pocket_fit(X, y, 0.5, 1), wrong.zero_is_right(X, y, 0.5, 1))
            and differ(right, wrong.counts_predictions(X, y, 0.5, 1)) == plus_decides
            and differ(right, wrong.unmended(X, y, 0.5, 1))
            and not differ(right, wrong.later_wins_ties(X, y, 0.5, 1))
        )
        check.matches_reference(X, y, 0.5, 1)
    # With whole entries and a tiny rate, every score is tiny.
    X, y, _ = next(plain_tables(rng, 7, 2, passes=1, grain=1))
    check.matches_reference(X, y, BESIDE_ZERO, 1)
