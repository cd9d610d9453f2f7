"""Working back from SMOTE's new rows to the choices that made them.

No three hidden rows are in line, so a new row shows which two it lies between, though not which was the start.
A rule for choosing neighbours is a boolean matrix, true at [i, j] if row i may move towards row j.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

CLOSE = 1e-5  # lets single precision pass


class Traced(NamedTuple):
    """For each new row, the nearest line through two old ones: it is near X[i] + gap * (X[j] - X[i]), with i < j."""

    i: np.ndarray
    j: np.ndarray
    gap: np.ndarray
    is_copy: np.ndarray
    on_line: np.ndarray  # and no copy

    @property
    def between(self):
        return self.on_line & (self.gap > 0) & (self.gap < 1)

    def counts(self, n):
        """How many new rows lie on the line through each pair, as a symmetric matrix."""
        counts = np.bincount((self.i * n + self.j)[self.on_line], minlength=n * n).reshape(n, n)
        return counts + counts.T


def project(points, starts, steps):
    """For each point and each line start + gap * step: the gap of its shadow, and its distance from the line."""
    offsets = np.ascontiguousarray(points.T) - starts[..., None]  # NumPy is quickest with the long axis last
    gaps = (steps / np.sum(steps**2, axis=1, keepdims=True))[:, None] @ offsets
    misses = np.subtract(offsets, steps[..., None] * gaps, out=offsets)
    return gaps[:, 0].T, np.sqrt(np.einsum("ldp,ldp->lp", misses, misses)).T


def are_copies(points, X):
    """For each point, whether it is one of the rows."""
    return np.linalg.norm(np.ascontiguousarray(points.T) - X[..., None], axis=1).min(axis=0) < CLOSE


def trace(points, X):
    return _trace(*(np.asarray(rows, float).tobytes() for rows in (points, X)), points.shape[1], X.shape[1])


@lru_cache(maxsize=2)  # several tests and recognisers look at one answer's large samples
def _trace(points, X, *widths):
    points, X = (np.frombuffer(rows).reshape(-1, d) for rows, d in zip((points, X), widths, strict=True))
    i, j = np.triu_indices(len(X), 1)
    gaps, misses = project(points, X[i], X[j] - X[i])
    each, best = np.arange(len(points)), misses.argmin(axis=1)
    is_copy = are_copies(points, X)
    return Traced(i[best], j[best], gaps[each, best], is_copy, (misses[each, best] < CLOSE) & ~is_copy)


def on_segments(points, starts, steps):
    """For each point, whether it is some start + gap * step with a gap from 0 to 1."""
    gaps, misses = project(points, starts, steps)
    return ((misses < CLOSE) & (np.abs(gaps - 0.5) < 0.5 + CLOSE)).any(axis=1)


def ranks(X, order=2):
    """Entry [i, j] is 1 if j is the nearest other row to i, 2 if it is the next, and 0 if j is i."""
    return np.linalg.norm(X[:, None] - X, order, axis=2).argsort(axis=1).argsort(axis=1)


def ranked(X, first, last, order=2):
    rank = ranks(X, order)
    return (first <= rank) & (rank <= last)


def moves(X, k):
    """Each row, and the step to each of its k nearest others."""
    return moves_by(X, ranked(X, 1, k))


def moves_by(X, near):
    i, j = np.nonzero(near)
    return X[i], X[j] - X[i]


def scattered(rng, n, d):
    """Uncentred rows, none close together and no two distances from a row nearly tied."""
    while True:
        X = rng.normal(size=(n, d)) * rng.uniform(1, 3, d) + rng.uniform(4, 8, d) * rng.choice([-1, 1], d)
        distances = np.sort(np.linalg.norm(X[:, None] - X, axis=2))
        if distances[:, 1].min() > 0.3 and np.diff(distances).min() > 1e-3:
            return X


def telling(rng, n, d, k):
    """Rows on which a wrong choice of neighbours leaves a segment empty, or fills one that should be."""
    i, j = np.triu_indices(n, 1)
    while True:
        X = scattered(rng, n, d)
        rank, near, manhattan = ranks(X), ranked(X, 1, k), ranked(X, 1, k, order=1)
        closer = np.minimum(rank, rank.T)
        one_way = near & ~near.T
        loners = np.flatnonzero(one_way.any(axis=1))
        if (
            {k, k + 1} <= set(closer.flat)
            and ((near | near.T) != (manhattan | manhattan.T)).any()
            and one_way.sum() >= n * k / 4
            and len(loners) >= 2
            and np.sum(project(X, X[i], X[j] - X[i])[1] < 0.01) == 2 * len(i)  # each line meets only its own two rows
        ):
            # The first and the last row each get a segment of their own, which shows if they are never picked.
            ends = rng.choice(loners, 2, replace=False)
            return X[[ends[0], *np.delete(np.arange(n), ends), ends[1]]]
