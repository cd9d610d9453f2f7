import numpy as np

from autograder.hw5.test_undersample import classes, fault, is_spread, origins
from lingrade.suite import alternative, base_solution, equivalent, mistake


@base_solution("undersample")
def base(X, y, rng):
    rare, common = sorted((np.flatnonzero(y == 1), np.flatnonzero(y == 0)), key=len)
    kept = np.concatenate([rare, rng.choice(common, len(rare), replace=False)])
    return X[kept], y[kept]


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
    return answer is not None and not fault(answer, X, y) and is_spread(origins(answer[0], X), classes(y)[1])


def fails_when_zero_is_rare(answer, X, y, rng):
    return is_right(answer, X, y) == (2 * y.sum() <= len(y))


def fails_when_equal(answer, X, y, rng):
    return is_right(answer, X, y) == (2 * y.sum() != len(y))


base.mistake(
    "Rows are drawn with replacement, so some are kept twice. `rng.choice` needs `replace=False`.",
    {", replace=False": ""},
    recognise=repeats_rows,
)
base.mistake(
    "The kept rows of the commoner class are consecutive ones, such as the first few. Choose them at random. Note "
    "that `rng.permutation` returns a shuffled copy, and leaves its argument as it was.",
    {"rng.choice(common, len(rare), replace=False)": "common[: len(rare)]"},
    recognise=takes_a_block,
)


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


base.mistake(
    "The right rows are kept, but `y_kept` is in a different order from `X_kept`. Use one order for both.",
    {"X[kept], y[kept]": "rng.permutation(X[kept]), rng.permutation(y[kept])"},
    recognise=mislabels,
)
base.mistake(
    "The rows drawn to join the rarer class come from both classes. Draw from the commoner class alone; a position "
    "within that class is not a position in `X`.",
    {"common, len(rare)": "len(common), len(rare)"},
    recognise=adds_rows_of_either_class,
)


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
    credit="none",
)
def forgets_the_rare_class(X, y, rng):
    rare, common = sorted((np.flatnonzero(y == 1), np.flatnonzero(y == 0)), key=len)
    kept = rng.choice(common, len(rare), replace=False)
    return X[kept], y[kept]


base.mistake(
    "The rarer class is enlarged to match the commoner. Shrink the commoner class instead.",
    {"rare, rng.choice(common, len(rare), replace=False)": "common, rng.choice(rare, len(common))"},
    recognise=grows_the_rare_class,
)
base.mistake(
    "You keep as many rows of the commoner class as you should drop. Keep as many as the rarer class has.",
    {"len(rare)": "len(common) - len(rare)"},
    recognise=keeps_the_surplus,
)
base.mistake(
    "Every row comes back. Keep only as many rows of the commoner class as the rarer class has.",
    {"len(rare)": "len(common)"},
    recognise=keeps_everything,
    credit="none",
)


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
