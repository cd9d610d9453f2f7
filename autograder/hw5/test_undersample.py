"""Judged by which rows come back, in any order, and never by the reference's draws."""

import numpy as np
import pytest

from autograder.hw5.chance import generator, is_plausible
from lingrade.suite import alternative, equivalent, mistake

pytestmark = pytest.mark.exercise("undersample")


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


def is_spread(rows, y):
    """Each quarter of the commoner class supplies about its share."""
    rare, common = classes(y)
    return all(
        is_plausible(np.isin(quarter, rows).sum(), len(rare), len(quarter) / len(common))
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
        assert is_spread(rows, y), "The kept rows of the commoner class crowd into one part of the table."


def test_uses_the_generator(check, rng):
    """Takes its randomness from `rng`: the same seed keeps the same rows, and another seed other rows."""
    (X, y), seed = usual_table(rng, 2), rng.integers(2**62)
    first, again, other = (kept_rows(check, X, y, np.random.default_rng(s)) for s in (seed, seed, seed + 1))
    assert first == again, "The same seed gave two different samples. Draw from `rng`, not `np.random` or `random`."
    assert first != other, "Two different seeds gave the same sample. Draw from `rng`, and do not replace it."


def when_one_is_rare(shows):
    """A recogniser that looks only at the usual tables, since the others may go wrong for a second reason."""

    def recognise(answer, X, y, rng):
        if 2 * y.sum() >= len(y):
            return True
        X_kept, y_kept = map(np.asarray, answer)
        rows = origins(X_kept, X)
        return np.all(rows >= 0) and shows(rows, y_kept, y, *classes(y))

    return recognise


@when_one_is_rare
def repeats_rows(rows, labels, y, rare, common):
    return len(rows) == 2 * len(rare) == 2 * y[rows].sum() and len(set(rows)) < len(rows)


@when_one_is_rare
def takes_a_block(rows, labels, y, rare, common):
    places = np.flatnonzero(np.isin(common, rows))
    return len(rows) == 2 * len(places) == 2 * len(rare) and np.ptp(places) == len(rare) - 1


@when_one_is_rare
def mislabels(rows, labels, y, rare, common):
    return len(set(rows)) == len(labels) == 2 * len(rare) == 2 * y[rows].sum() and np.any(y[rows] != labels)


@when_one_is_rare
def adds_rows_of_either_class(rows, labels, y, rare, common):
    return len(rows) == 2 * len(rare) and set(rare) <= set(rows) and y[rows].sum() > len(rare)


@when_one_is_rare
def samples_the_whole_table(rows, labels, y, rare, common):
    return len(set(rows)) == len(rows) == 2 * len(rare) and 0 < y[rows].sum() < len(rare)


@when_one_is_rare
def lacks_the_rare_class(rows, labels, y, rare, common):
    return len(rows) == len(rare) and not y[rows].any()


@when_one_is_rare
def grows_the_rare_class(rows, labels, y, rare, common):
    return len(rows) == 2 * len(common) == 2 * y[rows].sum()


@when_one_is_rare
def keeps_the_surplus(rows, labels, y, rare, common):
    return len(set(rows)) == len(common) and y[rows].sum() == len(rare)


@when_one_is_rare
def keeps_everything(rows, labels, y, rare, common):
    return len(set(rows)) == len(rows) == len(y)


def is_right(answer, X, y):
    return answer is not None and not fault(answer, X, y) and is_spread(origins(answer[0], X), y)


def fails_when_zero_is_rare(answer, X, y, rng):
    return is_right(answer, X, y) == (2 * y.sum() <= len(y))


def fails_when_equal(answer, X, y, rng):
    return is_right(answer, X, y) == (2 * y.sum() != len(y))


@mistake(
    "undersample",
    "Rows are drawn with replacement, so some are kept twice. `rng.choice` needs `replace=False`.",
    recognise=repeats_rows,
)
def with_replacement(X, y, rng):
    rare, common = sorted((np.flatnonzero(y == 1), np.flatnonzero(y == 0)), key=len)
    kept = np.concatenate([rare, rng.choice(common, len(rare))])
    return X[kept], y[kept]


@mistake(
    "undersample",
    "The kept rows of the commoner class are consecutive ones, such as the first few. Choose them at random. Note "
    "that `rng.permutation` returns a shuffled copy, and leaves its argument as it was.",
    recognise=takes_a_block,
)
def first_rows(X, y, rng):
    rare, common = sorted((np.flatnonzero(y == 1), np.flatnonzero(y == 0)), key=len)
    kept = np.concatenate([rare, common[: len(rare)]])
    return X[kept], y[kept]


@mistake(
    "undersample",
    "Your function is right when class 1 is the rarer, but not when class 0 is. Count the classes to find out.",
    recognise=fails_when_zero_is_rare,
)
def one_is_always_rare(X, y, rng):
    rare, common = np.flatnonzero(y == 1), np.flatnonzero(y == 0)
    kept = np.concatenate([rare, rng.choice(common, len(rare), replace=False)])
    return X[kept], y[kept]


@mistake(
    "undersample",
    "Your function is right unless the classes are equal in size. Then `argmin` and `argmax` of the counts name the"
    " same class; take the commoner to be the one that is not the rarer.",
    recognise=fails_when_equal,
)
def same_class_twice(X, y, rng):
    counts = np.bincount(y)
    rare, common = np.flatnonzero(y == counts.argmin()), np.flatnonzero(y == counts.argmax())
    kept = np.concatenate([rare, rng.choice(common, len(rare), replace=False)])
    return X[kept], y[kept]


@mistake(
    "undersample",
    "The right rows are kept, but `y_kept` is in a different order from `X_kept`. Use one order for both.",
    recognise=mislabels,
)
def shuffled_apart(X, y, rng):
    rare, common = sorted((np.flatnonzero(y == 1), np.flatnonzero(y == 0)), key=len)
    kept = np.concatenate([rare, rng.choice(common, len(rare), replace=False)])
    return rng.permutation(X[kept]), rng.permutation(y[kept])


@mistake(
    "undersample",
    "The rows drawn to join the rarer class come from both classes. Draw from the commoner class alone; a position "
    "within that class is not a position in `X`.",
    recognise=adds_rows_of_either_class,
)
def positions_for_rows(X, y, rng):
    rare, common = sorted((np.flatnonzero(y == 1), np.flatnonzero(y == 0)), key=len)
    kept = np.concatenate([rare, rng.choice(len(common), len(rare), replace=False)])
    return X[kept], y[kept]


@mistake(
    "undersample",
    "The sample has the right size, but is drawn from the whole table. Keep every row of the rarer class, and draw "
    "only from the other.",
    recognise=samples_the_whole_table,
)
def ignores_the_classes(X, y, rng):
    kept = rng.choice(len(y), 2 * np.bincount(y).min(), replace=False)
    return X[kept], y[kept]


@mistake(
    "undersample",
    "Only the sample of the commoner class comes back. Add all the rows of the rarer class.",
    recognise=lacks_the_rare_class,
)
def forgets_the_rare_class(X, y, rng):
    rare, common = sorted((np.flatnonzero(y == 1), np.flatnonzero(y == 0)), key=len)
    kept = rng.choice(common, len(rare), replace=False)
    return X[kept], y[kept]


@mistake(
    "undersample",
    "The rarer class is enlarged to match the commoner. Shrink the commoner class instead.",
    recognise=grows_the_rare_class,
)
def oversamples(X, y, rng):
    rare, common = sorted((np.flatnonzero(y == 1), np.flatnonzero(y == 0)), key=len)
    kept = np.concatenate([common, rng.choice(rare, len(common))])
    return X[kept], y[kept]


@mistake(
    "undersample",
    "You keep as many rows of the commoner class as you should drop. Keep as many as the rarer class has.",
    recognise=keeps_the_surplus,
)
def drops_the_sample(X, y, rng):
    rare, common = sorted((np.flatnonzero(y == 1), np.flatnonzero(y == 0)), key=len)
    kept = np.concatenate([rare, rng.choice(common, len(common) - len(rare), replace=False)])
    return X[kept], y[kept]


@mistake(
    "undersample",
    "Every row comes back. Keep only as many rows of the commoner class as the rarer class has.",
    recognise=keeps_everything,
)
def drops_nothing(X, y, rng):
    rare, common = sorted((np.flatnonzero(y == 1), np.flatnonzero(y == 0)), key=len)
    kept = np.concatenate([rare, rng.choice(common, len(common), replace=False)])
    return X[kept], y[kept]


@alternative("undersample")
def shuffled_result(X, y, rng):
    size = np.bincount(y).min()
    kept = np.concatenate([rng.permutation(np.where(y == label)[0])[:size] for label in (0, 1)])
    rng.shuffle(kept)
    return X[kept], y[kept]


@alternative("undersample")
def dropping_the_surplus(X, y, rng):
    common = int(y.mean() > 0.5)
    dropped = rng.choice(np.flatnonzero(y == common), abs(len(y) - 2 * y.sum()), replace=False)
    return np.delete(X, dropped, axis=0), np.delete(y, dropped)


@alternative("undersample")
def stacking_blocks(X, y, rng):
    size = min(np.sum(y == 0), np.sum(y == 1))
    blocks = [rng.choice(X[y == label], size, replace=False) for label in (0, 1)]
    return np.vstack(blocks), np.concatenate([np.zeros(size), np.ones(size)])


@alternative("undersample")
def filling_quotas(X, y, rng):
    room = [min(list(y).count(0), list(y).count(1))] * 2
    rows, labels = [], []
    for i in np.argsort(rng.random(len(y))):
        if room[y[i]]:
            room[y[i]] -= 1
            rows.append(list(X[i]))
            labels.append(y[i])
    return rows, labels


equivalent("undersample", "with two classes, it finds the same two groups of rows", "y == label -> y != label")
