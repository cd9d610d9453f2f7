"""Judged by where the new rows lie, and never by the reference's draws."""

import numpy as np
import pytest

from autograder.edges import HUGE, TINY
from autograder.hw5.chance import generator, is_plausible, is_uniform
from autograder.hw5.segments import CLOSE, moves, on_segments, project, ranked, scattered, telling, trace
from lingrade.suite import alternative, mistake

pytestmark = pytest.mark.exercise("smote")

# The least likely segment then expects 30 new rows, and 22 are enough for none to be implausible.
MANY = 1200
# Four tests each look at one side of the same large samples, which take an answer with a loop long to draw.
on_large_samples = pytest.mark.same_calls("large samples of smote")


def new_rows(check, X, n_new, k, draws):
    points = check.call(X, n_new, k, draws).astype(float)
    assert np.isfinite(points).all(), "Some new rows hold NaN or infinity."
    return points


def large_samples(check, rng):
    for n, d, k in ((8, 3, 2), (10, rng.integers(4, 7), 4)):
        X = telling(rng, n, d, k)
        yield new_rows(check, X, MANY + int(rng.integers(50)), k, generator(rng)), X, k


def traced_samples(check, rng):
    """For tests of one choice, which should not take points for another that is wrong."""
    for points, X, k in large_samples(check, rng):
        traced = trace(points, X)
        assert traced.on_line.mean() > 0.25, "Few new rows, if any, are new points in line with two rows of the input."
        yield traced, ranked(X, 1, k)


def require_segments(points, X, k):
    stray = np.sum(~on_segments(points, *moves(X, k)))
    assert not stray, f"With k = {k}, {stray} of {len(points)} new rows are not between a row and one of its k nearest."
    # One row can land on an end by chance. Twenty cannot.
    assert len(points) < 20 or not trace(points, X).is_copy.all(), f"With k = {k}, every new row copies an old one."


@pytest.mark.weight(3)
@on_large_samples
def test_on_segments(check, rng):
    """Each new row lies on the segment from a row to one of its `k` nearest neighbours."""
    for sample in large_samples(check, rng):
        require_segments(*sample)


@on_large_samples
def test_no_copies(check, rng):
    """A row is never its own neighbour, so the new rows are not copies of old ones."""
    for traced, _ in traced_samples(check, rng):
        # By chance, fewer than one in 10,000 is near enough to an end to pass for a copy.
        assert traced.is_copy.mean() < 0.02, f"{traced.is_copy.mean():.0%} of the new rows are copies of old ones."


@pytest.mark.weight(2)
@on_large_samples
def test_even_choices(check, rng):
    """Every row, and each of its `k` nearest neighbours, is equally likely to be picked."""
    for traced, near in traced_samples(check, rng):
        counts, chances = traced.counts(len(near)), (near / near.sum()) + (near / near.sum()).T
        for i, j in np.argwhere(np.triu(chances)):
            total = traced.on_line.sum()
            assert is_plausible(counts[i, j], total, chances[i, j]), (
                f"One pair of neighbours should get about {total * chances[i, j]:.0f} of {total} new rows, "
                f"but gets {counts[i, j]}. That is too far off to be chance."
            )


@pytest.mark.weight(2)
@on_large_samples
def test_uniform_gap(check, rng):
    """The gap is drawn afresh for each new row, uniformly from 0 to 1."""
    for traced, near in traced_samples(check, rng):
        assert has_uniform_gaps(traced, near), (
            "The new rows are not spread evenly from one end of a segment to the other."
        )


def test_other_sizes(check, rng):
    """Works for one neighbour or all, for one feature, for very few rows or new rows, and in any unit."""
    for n, d, n_new, k in ((7, 2, 30, 1), (6, 3, 25, 5), (5, 1, 20, 2), (9, 2, 4, 3), (8, 4, 1, 3)):
        X = scattered(rng, n, d)
        require_segments(new_rows(check, X, n_new, k, generator(rng)), X, k)
    for n, k, scale in ((2, 1, 1.0), (7, 2, TINY), (7, 2, HUGE)):
        X = scattered(rng, n, 2)
        require_segments(new_rows(check, X * scale, 20, k, generator(rng)) / scale, X, k)


def test_uses_the_generator(check, rng):
    """Takes its randomness from `rng`: the same seed gives the same rows, and another seed other rows."""
    X, seed = scattered(rng, 12, 3), rng.integers(2**62)
    first, again, other = (new_rows(check, X, 10, 3, np.random.default_rng(s)) for s in (seed, seed, seed + 1))
    assert np.allclose(first, again), "The same seed gave two answers. Draw from `rng`, not `np.random` or `random`."
    assert not np.allclose(first, other), "Two seeds gave the same answer. Draw from `rng`, and do not replace it."


def directed_gaps(traced, near):
    """The gaps whose start is known, because only one end counts the other among its nearest."""
    forward, back = near[traced.i, traced.j], near[traced.j, traced.i]
    return np.where(forward, traced.gap, 1 - traced.gap)[traced.on_line & (forward != back)]


def folded_gaps(traced):
    """How far from the middle: 0 there, and 1 at either end. It is the same whichever end was the start."""
    return np.abs(2 * traced.gap[traced.on_line] - 1)


def has_uniform_gaps(traced, near):
    return is_uniform(folded_gaps(traced)) and is_uniform(directed_gaps(traced, near))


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


@mistake(
    "smote",
    "A row counts as one of its own `k` neighbours, since its distance to itself is 0. So some new rows are copies,"
    " and the k-th nearest other row is never used. Leave the row itself out.",
    recognise=picks(lambda X, k: ranked(X, 0, k - 1)),
)
def own_neighbour(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, :k]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.random((n_new, 1)) * (z - x)


@mistake(
    "smote",
    "A row can be picked as its own neighbour, along with its `k` nearest others, so some new rows are copies. "
    "Leave the row itself out.",
    recognise=picks(lambda X, k: ranked(X, 0, k)),
)
def own_neighbour_as_well(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, : k + 1]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.random((n_new, 1)) * (z - x)


@mistake(
    "smote",
    "Only the `k - 1` nearest neighbours are used. A slice such as `[1:k]` has `k - 1` items, and `rng.integers` "
    "never returns its upper limit.",
    recognise=picks(lambda X, k: ranked(X, 1, k - 1)),
)
def one_neighbour_short(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1:k]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.random((n_new, 1)) * (z - x)


@mistake(
    "smote",
    "The `k + 1` nearest neighbours are used. Once the row itself is left out, take only `k`.",
    recognise=picks(lambda X, k: ranked(X, 1, k + 1)),
)
def one_neighbour_too_many(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1 : k + 2]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.random((n_new, 1)) * (z - x)


@mistake(
    "smote",
    "The nearest neighbour is always used. Pick one of the `k` nearest at random.",
    recognise=picks(lambda X, k: ranked(X, 1, 1)),
)
def always_the_nearest(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1 : k + 1]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, 0]]
    return x + rng.random((n_new, 1)) * (z - x)


@mistake(
    "smote",
    "The k-th nearest neighbour is always used. Pick one of the `k` nearest at random.",
    recognise=picks(lambda X, k: ranked(X, k, k)),
)
def always_the_kth(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1 : k + 1]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, -1]]
    return x + rng.random((n_new, 1)) * (z - x)


@mistake(
    "smote",
    "The nearest neighbour is skipped, and the next `k` are used. Is the row itself left out twice?",
    recognise=picks(lambda X, k: ranked(X, 2, k + 1)),
)
def skips_the_nearest(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 2 : k + 2]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.random((n_new, 1)) * (z - x)


@mistake(
    "smote",
    "The nearest neighbour is never picked, only the other `k - 1`. Is the row itself left out twice?",
    recognise=picks(lambda X, k: ranked(X, 2, k)),
)
def never_the_nearest(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 2 : k + 1]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.random((n_new, 1)) * (z - x)


@mistake(
    "smote", "The five nearest neighbours are used, whatever `k` is.", recognise=picks(lambda X, k: ranked(X, 1, 5))
)
def always_five(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1:6]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.random((n_new, 1)) * (z - x)


@mistake(
    "smote",
    "The `k` farthest rows are used. `np.argsort` puts the smallest distances first.",
    recognise=picks(lambda X, k: ranked(X, len(X) - k, len(X))),
)
def farthest(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, -k:]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.random((n_new, 1)) * (z - x)


@mistake(
    "smote",
    "Any other row can be the neighbour. Pick only among the `k` nearest.",
    recognise=picks(lambda X, k: ranked(X, 1, len(X))),
)
def any_other_row(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1:]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.random((n_new, 1)) * (z - x)


@mistake(
    "smote",
    "Any row can be the neighbour, even the row itself. Pick only among the `k` nearest others.",
    recognise=picks(lambda X, k: ranked(X, 0, len(X))),
)
def any_row(X_minority, n_new, k, rng):
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[rng.integers(len(X_minority), size=n_new)]
    return x + rng.random((n_new, 1)) * (z - x)


@mistake(
    "smote",
    "Neighbours are found by the sum of the absolute differences. Use Euclidean distance: square, add, then root.",
    recognise=picks(lambda X, k: ranked(X, 1, k, order=1)),
)
def manhattan(X_minority, n_new, k, rng):
    distances = np.abs(X_minority[:, None] - X_minority).sum(axis=2)
    nearest = np.argsort(distances)[:, 1 : k + 1]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.random((n_new, 1)) * (z - x)


@mistake(
    "smote",
    "The neighbour is always one of the first `k` rows of the table. A position in the list of neighbours is not a "
    "row number: look the row up in that list.",
    recognise=picks(lambda X, k: np.tile(np.arange(len(X)) < k, (len(X), 1))),
)
def rank_for_row(X_minority, n_new, k, rng):
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[rng.integers(k, size=n_new)]
    return x + rng.random((n_new, 1)) * (z - x)


@mistake(
    "smote",
    "Neighbours that come after the row in the table are off by one place. Positions in a table with that row "
    "deleted are not positions in `X_minority`.",
    recognise=picks(shifted_neighbours),
)
def shifted_positions(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1 : k + 1]
    nearest -= nearest > np.arange(len(X_minority))[:, None]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.random((n_new, 1)) * (z - x)


@mistake(
    "smote",
    "The last row is never the start. `rng.integers(n)` already stops at `n - 1`.",
    recognise=picks(without_start(-1)),
)
def never_the_last_row(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1 : k + 1]
    rows = rng.integers(len(X_minority) - 1, size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.random((n_new, 1)) * (z - x)


@mistake("smote", "The first row is never the start. Positions begin at 0.", recognise=picks(without_start(0)))
def never_the_first_row(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1 : k + 1]
    rows = rng.integers(1, len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.random((n_new, 1)) * (z - x)


@mistake("smote", "Every new row starts from the same row. Pick a row afresh for each.", recognise=has_one_start)
def one_start(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1 : k + 1]
    rows = np.full(n_new, rng.integers(len(X_minority)))
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.random((n_new, 1)) * (z - x)


@mistake(
    "smote",
    "Each feature gets its own gap, so the new rows fill a box instead of lying on the segment. Draw one number for"
    " each new row.",
    recognise=fills_boxes,
)
def gap_for_each_feature(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1 : k + 1]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.random(x.shape) * (z - x)


@mistake(
    "smote",
    "Every new row is at the middle of its segment. Draw the gap uniformly from 0 to 1.",
    recognise=gaps(lambda directed, folded: folded.max() < CLOSE),
)
def midpoints(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1 : k + 1]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + 0.5 * (z - x)


@mistake(
    "smote",
    "All the new rows share one gap. Draw a new gap for each.",
    recognise=gaps(lambda directed, folded: np.ptp(folded) < CLOSE < folded.min() < 1),
)
def one_gap(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1 : k + 1]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.random() * (z - x)


@mistake(
    "smote",
    "The gap never exceeds a half. Draw it uniformly from 0 to 1.",
    recognise=gaps(lambda directed, folded: 0 < directed.min() < 0.05 and 0.45 < directed.max() < 0.5),
)
def half_way_at_most(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1 : k + 1]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.random((n_new, 1)) / 2 * (z - x)


@mistake(
    "smote",
    "The gap keeps away from both ends of the segment. Draw it uniformly from 0 to 1.",
    recognise=gaps(lambda directed, folded: folded.min() < 0.05 and 0.1 < folded.max() < 0.9 and directed.max() > 0.5),
)
def avoids_the_ends(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1 : k + 1]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.uniform(0.2, 0.8, (n_new, 1)) * (z - x)


@mistake(
    "smote",
    "The new rows move away from the neighbour, off the end of the segment. The step is `z - x`, not `x - z`.",
    recognise=lies_along(lambda x, step: (x, -step)),
)
def extrapolates(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1 : k + 1]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.random((n_new, 1)) * (x - z)


@mistake(
    "smote",
    "The new rows lie beyond the neighbour. Add the step `gap * (z - x)` to `x`, not to `z`.",
    recognise=lies_along(lambda x, step: (x + step, step)),
)
def starts_at_the_neighbour(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1 : k + 1]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return z + rng.random((n_new, 1)) * (z - x)


@mistake(
    "smote",
    "The gap can be below 0 or above 1, as with a normal draw, so new rows fall off both ends of the segment. "
    "`rng.random()` is uniform from 0 to 1.",
    recognise=gaps(lambda directed, folded: directed.min() < 0 and directed.max() > 1),
)
def normal_gap(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1 : k + 1]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.normal(size=(n_new, 1)) * (z - x)


@mistake(
    "smote",
    "The gap runs from -1 to 1, so half the new rows move away from the neighbour. Draw it from 0 to 1.",
    recognise=gaps(lambda directed, folded: -1 < directed.min() < -0.9 and 0.9 < directed.max() < 1),
)
def gap_of_either_sign(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1 : k + 1]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.uniform(-1, 1, (n_new, 1)) * (z - x)


@mistake(
    "smote",
    "The step is `abs(z - x)`, so no feature can ever go down. Keep the signs.",
    recognise=lies_along(lambda x, step: (x, np.abs(step))),
)
def absolute_step(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1 : k + 1]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.random((n_new, 1)) * np.abs(z - x)


@mistake(
    "smote",
    "The new row is `x + gap * z`. The step should be the difference, `z - x`.",
    recognise=lies_along(lambda x, step: (x, x + step)),
)
def no_difference(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1 : k + 1]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.random((n_new, 1)) * z


@mistake(
    "smote",
    "The new row is `gap * z`, which is what `x + gap * z - x` comes to. Put brackets round `z - x`.",
    recognise=lies_along(lambda x, step: (0 * x, x + step)),
)
def no_brackets(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1 : k + 1]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.random((n_new, 1)) * z - x


@mistake(
    "smote",
    "The new row is just the step, `gap * (z - x)`. Add it to `x`.",
    recognise=lies_along(lambda x, step: (0 * x, step)),
)
def only_the_step(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1 : k + 1]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return rng.random((n_new, 1)) * (z - x)


@mistake(
    "smote",
    "Every new row is a copy of an old one. Either the gap is always 0 or 1 (`rng.integers` gives whole numbers; "
    "use `rng.random()`), or the row is always its own neighbour, or no step is taken.",
    recognise=only_copies,
)
def copies(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1 : k + 1]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.integers(0, 2, (n_new, 1)) * (z - x)


@mistake(
    "smote",
    "The new rows are rounded. Look for `round`, or an integer array that they are stored in.",
    recognise=is_rounded,
)
def whole_numbers(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1 : k + 1]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return (x + rng.random((n_new, 1)) * (z - x)).astype(int)


@mistake(
    "smote",
    "The old rows come back along with the new ones. Return only the `n_new` new rows.",
    recognise=has_rows(lambda n, n_new, k: n + n_new),
)
def includes_the_old_rows(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1 : k + 1]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return np.vstack([X_minority, x + rng.random((n_new, 1)) * (z - x)])


@mistake(
    "smote",
    "There are only as many new rows as old ones. Make `n_new`, picking a row at random for each.",
    recognise=has_rows(lambda n, n_new, k: n),
)
def one_for_each_row(X_minority, n_new, k, rng):
    n_new = len(X_minority)
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1 : k + 1]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.random((n_new, 1)) * (z - x)


@mistake(
    "smote",
    "`n_new` new rows are made from every old row. It is the total.",
    recognise=has_rows(lambda n, n_new, k: n * n_new),
)
def n_new_for_each_row(X_minority, n_new, k, rng):
    n_new *= len(X_minority)
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1 : k + 1]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.random((n_new, 1)) * (z - x)


@mistake(
    "smote",
    "`n_new` is taken as the size to reach, old rows included. It is the number of new rows to make.",
    recognise=has_rows(lambda n, n_new, k: n_new - n),
)
def tops_up(X_minority, n_new, k, rng):
    n_new = max(n_new - len(X_minority), 0)
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1 : k + 1]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.random((n_new, 1)) * (z - x)


@mistake(
    "smote",
    "Only one new row comes back. Is the `return` inside the loop, or the `append` outside it?",
    recognise=has_rows(lambda n, n_new, k: 1),
)
def only_one_row(X_minority, n_new, k, rng):
    n_new = 1
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1 : k + 1]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.random((n_new, 1)) * (z - x)


@mistake(
    "smote",
    "Your function fails when `n_new` exceeds the number of rows. Pick each start at random, with replacement.",
    recognise=runs_out_of_rows,
)
def without_replacement(X_minority, n_new, k, rng):
    distances = np.linalg.norm(X_minority[:, None] - X_minority, axis=2)
    nearest = np.argsort(distances)[:, 1 : k + 1]
    rows = rng.choice(len(X_minority), n_new, replace=False)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.random((n_new, 1)) * (z - x)


@mistake(
    "smote",
    "Neighbours are found by the size of the summed differences, in which features cancel out. Square each "
    "difference before you add them.",
    recognise=picks(lambda X, k: ranked(X.sum(axis=1, keepdims=True), 1, k)),
)
def squares_the_sum(X_minority, n_new, k, rng):
    distances = np.sum(X_minority[:, None] - X_minority, axis=2) ** 2
    nearest = np.argsort(distances)[:, 1 : k + 1]
    rows = rng.integers(len(X_minority), size=n_new)
    x, z = X_minority[rows], X_minority[nearest[rows, rng.integers(nearest.shape[1], size=n_new)]]
    return x + rng.random((n_new, 1)) * (z - x)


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
