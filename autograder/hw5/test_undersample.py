"""Judged by which rows come back, in any order, and never by the reference's draws."""

import numpy as np
import pytest

from autograder.hw5.chance import generator, is_plausible

pytestmark = pytest.mark.exercise("undersample")

CROWDED = "The kept rows of the commoner class crowd into one part of the table."


def table(rng, zeros, ones, d):
    """The rows all differ in every column, so a kept row shows where it came from."""
    y = rng.permutation(np.repeat([0, 1], [zeros, ones]))
    return np.column_stack([rng.permutation(len(y)) + rng.uniform(2, 2.5, len(y)) for _ in range(d)]) / 10, y


def usual_table(rng, d):
    """Large enough that draws with replacement all but surely repeat a row."""
    return table(rng, rng.integers(85, 110), rng.integers(60, 75), d)


def origins(X_kept, X):
    """The position in X of each row, or -1."""
    order = X[:, 0].argsort()
    rows = order[np.searchsorted(X[order, 0], X_kept[:, 0] - 1e-3).clip(max=len(X) - 1)]
    return np.where(np.abs(X[rows] - X_kept).max(axis=1) < 1e-4, rows, -1)


def classes(y):
    """The positions of the rarer class, and of the other."""
    return sorted((np.flatnonzero(y == label) for label in (0, 1)), key=len)


def fault(answer, X, y):
    """What is wrong with the sample, chance apart."""
    X_kept, y_kept = answer
    rows, (rare, _) = origins(X_kept, X), classes(y)
    if np.any(rows < 0):
        return "Some rows of `X_kept` are not rows of `X`."
    if not np.array_equal(y[rows], y_kept):
        return "Some rows of `X_kept` have the wrong label in `y_kept`."
    if len(set(rows)) < len(rows):
        return "Some rows are kept more than once."
    if len(rows) != 2 * len(rare) or y[rows].sum() != len(rare):
        return "The two classes should be kept in equal numbers."
    return None


def is_spread(rows, common):
    """Each quarter of the commoner class supplies about its share of a balanced sample."""
    return all(
        is_plausible(np.isin(quarter, rows).sum(), len(rows) // 2, len(quarter) / len(common))
        for quarter in np.array_split(common, 4)
    )


def kept_rows(check, X, y, draws):
    answer = check.call(X, y, draws)
    problem = fault(answer, X, y)
    assert not problem, problem
    return set(origins(answer.X_kept, X))


@pytest.mark.weight(3)
def test_balances(check, rng):
    """Keeps every row of the rarer class and as many different rows of the other, each with its label."""
    for d in (1, 4):
        kept_rows(check, *usual_table(rng, d), generator(rng))


def test_either_class(check, rng):
    """Works when class 0 is the rarer, down to a single row, and when the classes are already equal."""
    rare = rng.integers(60, 75)
    for common in (rng.integers(85, 110), rare):
        kept_rows(check, *table(rng, rare, common, 3), generator(rng))
    kept_rows(check, *table(rng, 1, rng.integers(20, 30), 2), generator(rng))


def test_picks_evenly(check, rng):
    """Draws from all parts of the commoner class alike."""
    for d in (2, 3):
        X, y = table(rng, rng.integers(600, 700), rng.integers(150, 170), d)
        rows = list(kept_rows(check, X, y, generator(rng)))
        assert is_spread(rows, classes(y)[1]), CROWDED


def test_uses_the_generator(check, rng):
    """Takes its randomness from `rng`: the same seed keeps the same rows, and another seed other rows."""
    (X, y), seed = usual_table(rng, 2), rng.integers(2**62)
    first, again, other = (kept_rows(check, X, y, np.random.default_rng(s)) for s in (seed, seed, seed + 1))
    assert first == again, "The same seed gave two different samples. Draw from `rng`, not `np.random` or `random`."
    assert first != other, "Two different seeds gave the same sample. Draw from `rng`, and do not replace it."
