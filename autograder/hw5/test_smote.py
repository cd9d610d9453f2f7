"""Judged by where the new rows lie, and never by the reference's draws."""

from functools import lru_cache

import numpy as np
import pytest

from autograder.edges import HUGE, TINY
from autograder.hw5.chance import generator, is_plausible, is_uniform
from autograder.hw5.segments import are_copies, moves, on_segments, ranked, scattered, telling, trace

pytestmark = pytest.mark.exercise("smote")

# The least likely segment then expects 30 new rows, and 22 are enough for none to be implausible.
MANY = 1200
UNEVEN_GAPS = "The new rows are not spread evenly from one end of a segment to the other."
# Four tests each look at one side of the same large samples, which take an answer with a loop long to draw.
on_large_samples = pytest.mark.same_calls("large samples of smote")


def new_rows(check, X, n_new, k, draws):
    points = check.call(X, n_new, k, draws).astype(float)
    assert np.isfinite(points).all(), "Some new rows hold NaN or infinity."
    return points


@lru_cache(maxsize=32)  # every submission meets the same rows, in four tests
def telling_rows(seed):
    rng = np.random.default_rng(seed)
    return tuple((telling(rng, n, d, k), k) for n, d, k in ((8, 3, 2), (10, rng.integers(4, 7), 4)))


def large_samples(check, rng):
    for X, k in telling_rows(int(rng.integers(2**63))):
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
    assert len(points) < 20 or not are_copies(points, X).all(), f"With k = {k}, every new row copies an old one."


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
        problem = uneven_choice(traced, near)
        assert not problem, problem


@pytest.mark.weight(2)
@on_large_samples
def test_uniform_gap(check, rng):
    """The gap is drawn afresh for each new row, uniformly from 0 to 1."""
    for traced, near in traced_samples(check, rng):
        assert has_uniform_gaps(traced, near), UNEVEN_GAPS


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


def uneven_choice(traced, near):
    counts, chances = traced.counts(len(near)), (near / near.sum()) + (near / near.sum()).T
    total = traced.on_line.sum()
    for i, j in np.argwhere(np.triu(chances)):
        if not is_plausible(counts[i, j], total, chances[i, j]):
            return (
                f"One pair of neighbours should get about {total * chances[i, j]:.0f} of {total} new rows, "
                f"but gets {counts[i, j]}. That is too far off to be chance."
            )
    return None


def directed_gaps(traced, near):
    """The gaps whose start is known, because only one end counts the other among its nearest."""
    forward, back = near[traced.i, traced.j], near[traced.j, traced.i]
    return np.where(forward, traced.gap, 1 - traced.gap)[traced.on_line & (forward != back)]


def folded_gaps(traced):
    """How far from the middle: 0 there, and 1 at either end. It is the same whichever end was the start."""
    return np.abs(2 * traced.gap[traced.on_line] - 1)


def has_uniform_gaps(traced, near):
    return is_uniform(folded_gaps(traced)) and is_uniform(directed_gaps(traced, near))
