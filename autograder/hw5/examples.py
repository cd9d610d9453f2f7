"""Which small inputs the exercises cover, and what is wrong with an answer where several are right."""

import numpy as np

from autograder.hw5.segments import CLOSE, moves_by, on_segments, project, ranked, trace
from autograder.hw5.test_smote import MANY, UNEVEN_GAPS, has_uniform_gaps, uneven_choice
from autograder.hw5.test_undersample import CROWDED, classes, is_spread
from lingrade.suite import objection, valid_input


def _as_code(row):
    return f"`[{', '.join(f'{value:.4g}' for value in row)}]`"


def apart(A, B):
    """The largest difference in any feature, for each row of A and each of B."""
    return np.abs(A.T[..., None].astype(float) - B.T[:, None], order="C").max(axis=0)  # quickest over the first axis


def origins(X_kept, X):
    """The position in X of each row, or -1."""
    same = apart(X_kept, X) < 1e-4
    return np.where(same.any(axis=1), same.argmax(axis=1), -1)


@valid_input("undersample")
def rows_can_be_told_apart(X, y, rng):
    return len(set(y)) == 2 and len(np.unique(X.round(2), axis=0)) == len(X)


@objection("undersample", given=lambda X, y, rng: classes(y)[1], public=True)
def not_a_balanced_sample(answer, X, y, rng, common):
    rows = origins(answer.X_kept, X)
    if np.any(rows < 0):
        return f"The row {_as_code(answer.X_kept[rows.argmin()])} is not a row of `X`."
    if len(wrong := np.flatnonzero(y[rows] != answer.y_kept)):
        row, label = rows[wrong[0]], answer.y_kept[wrong[0]]
        return f"The row {_as_code(X[row])} has the label {y[row]} in `y`, but {label:g} in `y_kept`."
    if (times := np.bincount(rows)).max() > 1:
        return f"The row {_as_code(X[times.argmax()])} is kept {times.max()} times. No row may be kept more than once."
    zeros, ones = np.bincount(y[rows], minlength=2)
    if zeros != ones:
        return f"You keep {zeros} of class 0 and {ones} of class 1, but should keep {np.bincount(y).min()} of each."
    return None if is_spread(rows, common) else CROWDED


@valid_input("smote")
def has_no_tied_distances(X, n_new, k, rng):
    return k < len(X) and np.diff(np.sort(np.linalg.norm(X[:, None] - X, axis=2))).min() > 1e-3


@objection("smote", given=lambda X, n_new, k, rng: ranked(X, 1, k), public=True)
def not_drawn_along_segments(answer, X, n_new, k, rng, near):
    points, segments = answer.astype(float), moves_by(X, near)
    unit = max(1, np.abs(X).max() / 32)  # rounding grows with the numbers
    if len(stray := points[~on_segments(points / unit, *moves_by(X / unit, near))]):
        nearest = "its nearest neighbour" if k == 1 else f"one of its {k} nearest neighbours"
        return f"The new row {_as_code(stray[0])} is not on a segment from an old row to {nearest}."
    # One copy may be chance, and the tests allow a few among many rows.
    if (copies := np.sum(apart(points, X).min(axis=1) < 1e-9)) >= max(3, n_new / 5):
        return f"{copies} of the {n_new} new rows are copies of old ones. They should lie between two different rows."
    if n_new >= 3 and (gap := _shared_gap(points, *segments)) is not None:
        return f"Every new row is {gap:.3g} of the way along its segment. Each should have a random gap of its own."
    if n_new < MANY:
        return None
    traced = trace(points, X)
    return uneven_choice(traced, near) or (None if has_uniform_gaps(traced, near) else UNEVEN_GAPS)


def _shared_gap(points, starts, steps):
    gaps, misses = project(points, starts, steps)
    possible = (misses < CLOSE) & (gaps > 0) & (gaps < 1)
    shared = (gap for gap in gaps[0, possible[0]] if (possible & (np.abs(gaps - gap) < 1e-9)).any(axis=1).all())
    return next(shared, None)


@valid_input("balanced_class_weights")
def has_every_class(y):
    return y.max() > 0 and np.bincount(y).all()


@valid_input("best_threshold")
def has_no_tie_that_rounding_could_break(y_true, p, thresholds):
    if not y_true.any() or np.any(np.diff(thresholds) <= 0):
        return False
    flagged = p >= thresholds[:, None]
    alarms = flagged.sum(axis=1)
    f1 = 2 * (flagged @ y_true) / (alarms + y_true.sum())
    # Equal scores from different counts need not come out equal as 2PR / (P + R).
    return not f1.any() or len(set(alarms[np.isclose(f1, f1.max())])) == 1


@valid_input("flag_frauds")
def is_a_whole_branch(X_train, y_train, X_new):
    """The statement promises these sizes, and a method may well need them."""
    return len(X_train) >= 450 and len(X_new) >= 200 and X_train.shape[1] >= 2 and 0.05 < y_train.mean() < 0.3
