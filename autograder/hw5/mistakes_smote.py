import numpy as np

from autograder.hw5.segments import CLOSE, moves, on_segments, project, ranked, trace
from autograder.hw5.test_smote import MANY, directed_gaps, folded_gaps
from lingrade.suite import alternative, base_solution, mistake


@base_solution("smote")
def base(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1 : k + 1]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.random((n_new, 1)) * (z - x)


def in_large_samples(shows):
    """A recogniser that looks only where there are enough new rows to tell one mistake from another."""

    def recognise(answer, X, n_new, k, rng):
        return n_new < MANY or (np.shape(answer) == (n_new, X.shape[1]) and shows(answer, X, k))

    return recognise


def picks(rule):
    """Recognises new rows on every segment that `rule(X, k)` allows and no other; copies, if it has a diagonal."""

    @in_large_samples
    def recognise(points, X, k):
        traced, allowed = trace(points, X), rule(X, k)
        pairs = (allowed | allowed.T) & ~np.eye(len(X), dtype=bool)
        copies = traced.is_copy.mean()
        return (
            np.all(traced.between | traced.is_copy)
            and (copies > 0.02) == allowed.diagonal().any()
            and np.array_equal(traced.counts(len(X)) > 0, pairs)
        )

    return recognise


def gaps(shows):
    """Recognises new rows in line with the right neighbours, whose gaps satisfy `shows(directed, folded)`."""

    @in_large_samples
    def recognise(points, X, k):
        traced, near = trace(points, X), ranked(X, 1, k)
        right_pairs = (near | near.T)[traced.i, traced.j]
        return (
            traced.on_line.mean() > 0.25
            and np.all(traced.is_copy | (traced.on_line & right_pairs))
            and shows(directed_gaps(traced, near), folded_gaps(traced))
        )

    return recognise


def lies_along(formula):
    """Recognises new rows at start + gap * step, where `formula(x, z - x)` gives the start and the step."""
    return in_large_samples(
        lambda points, X, k: (
            on_segments(points, *formula(*moves(X, k))).all() and not on_segments(points, *moves(X, k)).all()
        )
    )


def has_rows(count):
    """Recognises an answer with `count(n, n_new, k)` rows."""
    return lambda answer, X, n_new, k, rng: n_new < MANY or np.shape(answer) == (count(len(X), n_new, k), X.shape[1])


def without_start(row):
    return lambda X, k: ranked(X, 1, k) & (np.arange(len(X)) != row % len(X))[:, None]


def shifted_neighbours(X, k):
    """Positions in the table without row i, used as positions in the whole table."""
    i, j = np.nonzero(ranked(X, 1, k))
    allowed = np.zeros((len(X), len(X)), dtype=bool)
    allowed[i, j - (j > i)] = True
    return allowed


@in_large_samples
def fills_boxes(points, X, k):
    # A row's own neighbour may be wrong too; the boxes of its k nearest still hold every point.
    starts, steps = moves(X, k)
    inside = np.all(np.abs(points[:, None] - starts - steps / 2) <= np.abs(steps) / 2 + CLOSE, axis=2).any(axis=1)
    return inside.all() and is_off_the_lines(points, X) and np.abs(points - points.round(4)).max() > 1e-9


def is_off_the_lines(points, X):
    traced = trace(points, X)
    return traced.on_line.mean() < 0.02 and traced.is_copy.mean() < 0.6


@in_large_samples
def is_rounded(points, X, k):
    return np.abs(points - points.round(4)).max() < 1e-9 and np.all(
        project(points, *moves(X, k))[1].min(axis=1) < np.sqrt(X.shape[1])
    )


@in_large_samples
def only_copies(points, X, k):
    return trace(points, X).is_copy.all()


@in_large_samples
def has_one_start(points, X, k):
    traced, near = trace(points, X), ranked(X, 1, k)
    return traced.between.mean() > 0.98 and any(
        np.all(((traced.i == row) & near[row, traced.j] | (traced.j == row) & near[row, traced.i])[traced.on_line])
        for row in range(len(X))
    )


def runs_out_of_rows(answer, X, n_new, k, rng):
    return answer is None if n_new > len(X) else on_segments(answer, *moves(X, k)).all()


base.mistake(
    "A row counts as one of its own `k` neighbours, since its distance to itself is 0. So some new rows are copies,"
    " and the k-th nearest other row is never used. Leave the row itself out.",
    {"[:, 1 : k + 1]": "[:, :k]"},
    recognise=picks(lambda X, k: ranked(X, 0, k - 1)),
)
base.mistake(
    "A row can be picked as its own neighbour, along with its `k` nearest others, so some new rows are copies. "
    "Leave the row itself out.",
    {"[:, 1 : k + 1]": "[:, : k + 1]"},
    recognise=picks(lambda X, k: ranked(X, 0, k)),
)
base.mistake(
    "Only the `k - 1` nearest neighbours are used. A slice such as `[1:k]` has `k - 1` items, and `rng.integers` "
    "never returns its upper limit.",
    {"[:, 1 : k + 1]": "[:, 1:k]"},
    recognise=picks(lambda X, k: ranked(X, 1, k - 1)),
)
base.mistake(
    "The `k + 1` nearest neighbours are used. Once the row itself is left out, take only `k`.",
    {"k + 1": "k + 2"},
    recognise=picks(lambda X, k: ranked(X, 1, k + 1)),
)
base.mistake(
    "The nearest neighbour is always used. Pick one of the `k` nearest at random.",
    {"rng.integers(nearest.shape[1], size=n_new)": "0"},
    recognise=picks(lambda X, k: ranked(X, 1, 1)),
)
base.mistake(
    "The k-th nearest neighbour is always used. Pick one of the `k` nearest at random.",
    {"rng.integers(nearest.shape[1], size=n_new)": "-1"},
    recognise=picks(lambda X, k: ranked(X, k, k)),
)
base.mistake(
    "The nearest neighbour is skipped, and the next `k` are used. Is the row itself left out twice?",
    {"[:, 1 : k + 1]": "[:, 2 : k + 2]"},
    recognise=picks(lambda X, k: ranked(X, 2, k + 1)),
)
base.mistake(
    "The nearest neighbour is never picked, only the other `k - 1`. Is the row itself left out twice?",
    {"[:, 1 : k + 1]": "[:, 2 : k + 1]"},
    recognise=picks(lambda X, k: ranked(X, 2, k)),
)
base.mistake(
    "The five nearest neighbours are used, whatever `k` is.",
    {"[:, 1 : k + 1]": "[:, 1:6]"},
    recognise=picks(lambda X, k: ranked(X, 1, 5)),
)
base.mistake(
    "The `k` farthest rows are used. `np.argsort` puts the smallest distances first.",
    {"[:, 1 : k + 1]": "[:, -k:]"},
    recognise=picks(lambda X, k: ranked(X, len(X) - k, len(X))),
    credit="one slip",
)
base.mistake(
    "Any other row can be the neighbour. Pick only among the `k` nearest.",
    {"[:, 1 : k + 1]": "[:, 1:]"},
    recognise=picks(lambda X, k: ranked(X, 1, len(X))),
    credit="none",
)


@mistake(
    "smote",
    "Any row can be the neighbour, even the row itself. Pick only among the `k` nearest others.",
    recognise=picks(lambda X, k: ranked(X, 0, len(X))),
)
def any_row(X_minority, n_new, k, rng):
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[rng.integers(len(X_minority), size=n_new)]
    return x + rng.random((n_new, 1)) * (z - x)


base.mistake(
    "Neighbours are found by the sum of the absolute differences. Use Euclidean distance: square, add, then root.",
    {
        "np.linalg.norm(X_minority[:, None] - X_minority, axis=2)": (
            "np.abs(X_minority[:, None] - X_minority).sum(axis=2)"
        ),
    },
    recognise=picks(lambda X, k: ranked(X, 1, k, order=1)),
)


@mistake(
    "smote",
    "The neighbour is always one of the first `k` rows of the table. A position in the list of neighbours is not a "
    "row number: look the row up in that list.",
    recognise=picks(lambda X, k: np.tile(np.arange(len(X)) < k, (len(X), 1))),
    credit="one slip",
)
def rank_for_row(X_minority, n_new, k, rng):
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[rng.integers(k, size=n_new)]
    return x + rng.random((n_new, 1)) * (z - x)


base.mistake(
    "Neighbours that come after the row in the table are off by one place. Positions in a table with that row "
    "deleted are not positions in `X_minority`.",
    {"rows = ": "nearest -= nearest > np.arange(len(X_minority))[:, None]\nrows = "},
    recognise=picks(shifted_neighbours),
    credit="one slip",
)
base.mistake(
    "The last row is never the start. `rng.integers(n)` already stops at `n - 1`.",
    {"len(X_minority)": "len(X_minority) - 1"},
    recognise=picks(without_start(-1)),
)
base.mistake(
    "The first row is never the start. Positions begin at 0.",
    {"len(X_minority)": "1, len(X_minority)"},
    recognise=picks(without_start(0)),
)
base.mistake(
    "Every new row starts from the same row. Pick a row afresh for each.",
    {"rng.integers(len(X_minority), size=n_new)": "np.full(n_new, rng.integers(len(X_minority)))"},
    recognise=has_one_start,
)
base.mistake(
    "Each feature gets its own gap, so the new rows fill a box instead of lying on the segment. Draw one number for"
    " each new row.",
    {"(n_new, 1)": "x.shape"},
    recognise=fills_boxes,
)
base.mistake(
    "Every new row is at the middle of its segment. Draw the gap uniformly from 0 to 1.",
    {"rng.random((n_new, 1))": "0.5"},
    recognise=gaps(lambda directed, folded: folded.max() < CLOSE),
)
base.mistake(
    "All the new rows share one gap. Draw a new gap for each.",
    {"rng.random((n_new, 1))": "rng.random()"},
    recognise=gaps(lambda directed, folded: np.ptp(folded) < CLOSE < folded.min() < 1),
)
base.mistake(
    "The gap never exceeds a half. Draw it uniformly from 0 to 1.",
    {"rng.random((n_new, 1))": "rng.random((n_new, 1)) / 2"},
    recognise=gaps(lambda directed, folded: 0 < directed.min() < 0.05 and 0.45 < directed.max() < 0.5),
)
base.mistake(
    "The gap keeps away from both ends of the segment. Draw it uniformly from 0 to 1.",
    {"rng.random((n_new, 1))": "rng.uniform(0.2, 0.8, (n_new, 1))"},
    recognise=gaps(lambda directed, folded: folded.min() < 0.05 and 0.1 < folded.max() < 0.9 and directed.max() > 0.5),
)
base.mistake(
    "The new rows move away from the neighbour, off the end of the segment. The step is `z - x`, not `x - z`.",
    {"z - x": "x - z"},
    recognise=lies_along(lambda x, step: (x, -step)),
)
base.mistake(
    "The new rows lie beyond the neighbour. Add the step `gap * (z - x)` to `x`, not to `z`.",
    {"x + rng.random((n_new, 1)) * (z - x)": "z + rng.random((n_new, 1)) * (z - x)"},
    recognise=lies_along(lambda x, step: (x + step, step)),
)
base.mistake(
    "The gap can be below 0 or above 1, as with a normal draw, so new rows fall off both ends of the segment. "
    "`rng.random()` is uniform from 0 to 1.",
    {"rng.random((n_new, 1))": "rng.normal(size=(n_new, 1))"},
    recognise=gaps(lambda directed, folded: directed.min() < 0 and directed.max() > 1),
)
base.mistake(
    "The gap runs from -1 to 1, so half the new rows move away from the neighbour. Draw it from 0 to 1.",
    {"rng.random((n_new, 1))": "rng.uniform(-1, 1, (n_new, 1))"},
    recognise=gaps(lambda directed, folded: -1 < directed.min() < -0.9 and 0.9 < directed.max() < 1),
)
base.mistake(
    "The step is `abs(z - x)`, so no feature can ever go down. Keep the signs.",
    {"rng.random((n_new, 1)) * (z - x)": "rng.random((n_new, 1)) * np.abs(z - x)"},
    recognise=lies_along(lambda x, step: (x, np.abs(step))),
)
base.mistake(
    "The new row is `x + gap * z`. The step should be the difference, `z - x`.",
    {"rng.random((n_new, 1)) * (z - x)": "rng.random((n_new, 1)) * z"},
    recognise=lies_along(lambda x, step: (x, x + step)),
)
base.mistake(
    "The new row is `gap * z`, which is what `x + gap * z - x` comes to. Put brackets round `z - x`.",
    {"x + rng.random((n_new, 1)) * (z - x)": "x + rng.random((n_new, 1)) * z - x"},
    recognise=lies_along(lambda x, step: (0 * x, x + step)),
)
base.mistake(
    "The new row is just the step, `gap * (z - x)`. Add it to `x`.",
    {"x + rng.random((n_new, 1)) * (z - x)": "rng.random((n_new, 1)) * (z - x)"},
    recognise=lies_along(lambda x, step: (0 * x, step)),
)
base.mistake(
    "Every new row is a copy of an old one. Either the gap is always 0 or 1 (`rng.integers` gives whole numbers; "
    "use `rng.random()`), or the row is always its own neighbour, or no step is taken.",
    {"rng.random((n_new, 1))": "rng.integers(0, 2, (n_new, 1))"},
    recognise=only_copies,
    credit="none",
)
base.mistake(
    "The new rows are rounded. Look for `round`, or an integer array that they are stored in.",
    {"x + rng.random((n_new, 1)) * (z - x)": "(x + rng.random((n_new, 1)) * (z - x)).astype(int)"},
    recognise=is_rounded,
)
base.mistake(
    "The old rows come back along with the new ones. Return only the `n_new` new rows.",
    {"x + rng.random((n_new, 1)) * (z - x)": "np.vstack([X_minority, x + rng.random((n_new, 1)) * (z - x)])"},
    recognise=has_rows(lambda n, n_new, k: n + n_new),
)
base.mistake(
    "There are only as many new rows as old ones. Make `n_new`, picking a row at random for each.",
    {"distances = ": "n_new = len(X_minority)\ndistances = "},
    recognise=has_rows(lambda n, n_new, k: n),
    credit="none",
)
base.mistake(
    "`n_new` new rows are made from every old row. It is the total.",
    {"distances = ": "n_new *= len(X_minority)\ndistances = "},
    recognise=has_rows(lambda n, n_new, k: n * n_new),
    credit="none",
)
base.mistake(
    "`n_new` is taken as the size to reach, old rows included. It is the number of new rows to make.",
    {"distances = ": "n_new = max(n_new - len(X_minority), 0)\ndistances = "},
    recognise=has_rows(lambda n, n_new, k: n_new - n),
)
base.mistake(
    "Only one new row comes back. Is the `return` inside the loop, or the `append` outside it?",
    {"distances = ": "n_new = 1\ndistances = "},
    recognise=has_rows(lambda n, n_new, k: 1),
)
base.mistake(
    "Your function fails when `n_new` exceeds the number of rows. Pick each start at random, with replacement.",
    {"rng.integers(len(X_minority), size=n_new)": "rng.choice(len(X_minority), n_new, replace=False)"},
    recognise=runs_out_of_rows,
)
base.mistake(
    "Neighbours are found by the size of the summed differences, in which features cancel out. Square each "
    "difference before you add them.",
    {
        "np.linalg.norm(X_minority[:, None] - X_minority, axis=2)": (
            "np.sum(X_minority[:, None] - X_minority, axis=2) ** 2"
        ),
    },
    recognise=picks(lambda X, k: ranked(X.sum(axis=1, keepdims=True), 1, k)),
)


@alternative("smote")
def one_at_a_time(X_minority, n_new, k, rng):
    new = []
    for _ in range(n_new):
        x = X_minority[rng.integers(0, len(X_minority))]
        distances = np.sqrt(((X_minority - x) ** 2).sum(axis=1))
        z = X_minority[rng.choice(np.argsort(distances)[1 : k + 1])]
        new.append(x + rng.uniform(0, 1) * (z - x))
    return np.array(new)


@alternative("smote")
def gaps_first(X_minority, n_new, k, rng):
    gaps = rng.uniform(size=n_new)[:, None]
    squares = np.sum((X_minority[:, None] - X_minority) ** 2, axis=2) + np.diag(np.full(len(X_minority), np.inf))
    rows, places = np.divmod(rng.choice(len(X_minority) * k, n_new), k)
    return gaps * X_minority[rows] + (1 - gaps) * X_minority[np.argpartition(squares, k - 1)[rows, places]]


@alternative("smote")
def in_plain_python(X_minority, n_new, k, rng):
    import math

    rows, new = X_minority.tolist(), []
    while len(new) < n_new:
        x = rows[int(rng.random() * len(rows))]
        others = sorted((math.dist(x, row), row) for row in rows if row is not x)
        gap, z = rng.random(), others[int(rng.random() * k)][1]
        new.append([a + gap * (b - a) for a, b in zip(x, z, strict=True)])
    return new


@alternative("smote")
def grouped_by_row_in_single_precision(X_minority, n_new, k, rng):
    n, blocks = len(X_minority), []
    for i, share in enumerate(rng.multinomial(n_new, np.full(n, 1 / n))):
        x, others = X_minority[i], np.delete(X_minority, i, axis=0)
        nearest = others[np.linalg.norm(others - x, axis=1).argsort()[:k]]
        blocks.append(x + rng.random((share, 1)) * (rng.choice(nearest, share) - x))
    return np.vstack(blocks).astype(np.float32)
