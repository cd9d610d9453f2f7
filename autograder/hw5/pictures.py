import numpy as np

from autograder.drawing import DATA, GUIDE, RIGHT_MARKS, YOUR_MARKS, YOURS, legend, plane, written
from autograder.hw5.chance import is_plausible, is_uniform
from autograder.hw5.examples import apart, not_a_balanced_sample, origins
from autograder.hw5.segments import moves, on_segments, ranked, trace
from autograder.hw5.test_undersample import classes
from lingrade.suite import picture
from reference.imbalance import classification_metrics

# No two counts are alike. The first row and the last are errors of different kinds.
PAIRS = np.divmod(np.roll(np.repeat(np.arange(9), [9, 3, 1, 2, 7, 4, 0, 5, 6]), -9), 3)
TABLE = np.arange(36.0)[:, None], np.isin(np.arange(36), [1, 4, 5, 9, 13, 16, 20, 21, 25, 29, 32, 34]).astype(int)
# The first row and the last each have a segment of their own, and other distances give other neighbours.
MINORITY = np.array([[9.5, 3.0], [9.0, 4.5], [2.0, 5.5], [3.0, 2.0], [1.0, 2.5], [4.0, 6.0]])
# F1 dips before its peak, and accuracy and precision each peak elsewhere.
PAYMENTS = (
    np.repeat([0, 1], [16, 7]),
    np.array([0.12, 0.14, 0.16, 0.17, 0.18, 0.22, 0.31, 0.32, 0.32, 0.33, 0.34, 0.42, 0.43, 0.44, 0.47, 0.65,
              0.25, 0.4, 0.4, 0.48, 0.55, 0.75, 0.85]),
)  # fmt: skip
CANDIDATES = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8], [0.1, 0.2, 0.3, 0.35, 0.4, 0.5], [0.4, 0.5, 0.6], [0.2, 0.3, 0.4]


@picture("confusion_matrix", inputs=lambda: [(*PAIRS, 3), (*PAIRS, 4), (*(2 * (part > 0) for part in PAIRS), 3)])
def two_matrices(figure, yours, right, y_true, y_pred, n_classes):
    wrong, panels = yours != right, figure.subplots(1, 2, sharey=True)
    for axes, title, counts in zip(panels, ["yours (boxed where wrong)", "right"], [yours, right], strict=True):
        box = {"fill": False, "edgecolor": YOURS["color"], "linewidth": 1.5} if counts is yours else None
        shades = np.nan_to_num(counts / right.max())
        axes.pcolormesh(range(n_classes), range(n_classes), shades.clip(0, 1), cmap="Blues", vmin=0, vmax=2.2)
        for (i, j), count in np.ndenumerate(counts):
            axes.text(j, i, written(count), ha="center", va="center", bbox=box if wrong[i, j] else None)
        axes.set(
            title=title, xlabel="predicted class", xticks=range(n_classes), yticks=range(n_classes), aspect="equal"
        )
    panels[0].set(ylabel="actual class", ylim=(n_classes - 0.5, -0.5))
    i, j = np.argwhere(wrong)[0]
    return (
        f"Your matrix for {len(y_true)} rows is wrong in {wrong.sum()} of its {wrong.size} entries. Entry [{i}, {j}], "
        f"for actual class {i} predicted as {j}, should be {right[i, j]}, but is {written(yours[i, j])}."
    )


@picture("undersample", inputs=lambda: [(*TABLE, np.random.default_rng(0))])
def times_kept(figure, yours, right, X, y, rng):
    rows, common = origins(yours.X_kept, X), np.flatnonzero(y == 0)
    if np.any(rows < 0) or np.any(y[rows] != yours.y_kept):  # neither would show in the picture
        return None
    times = np.bincount(rows, minlength=len(y))
    said = not_a_balanced_sample(yours, X, y, rng, classes(y)[1])
    if not said and np.ptp(np.flatnonzero(times[common])) >= y.sum():  # a random sample is all but never one block
        return None
    wanted = f"any {y.sum()} at random", f"all {y.sum()}"
    for label, axes in enumerate(figure.subplots(2, sharex=True, sharey=True)):
        own = np.flatnonzero(y == label)
        kept = own[times[own] > 0]
        axes.axhline(1, **GUIDE)
        axes.vlines(kept, 0, times[kept], color=YOURS["color"])
        axes.scatter(kept, times[kept], color=YOURS["color"], s=22, zorder=3, label="kept")
        dropped = np.setdiff1d(own, kept)
        axes.scatter(dropped, times[dropped], facecolors="none", edgecolors=DATA["color"], s=22, label="dropped")
        axes.set(title=f"class {label}: should keep {wanted[label]}, once each", ylabel="times kept")
    axes.set(xlabel="row of X", ylim=(-0.3, times.max() + 0.3), yticks=sorted({0, 1, times.max()}))
    legend(figure)
    if not said:
        return "The rows that you keep of class 0 are one unbroken run. They should be scattered over the whole table."
    zeros, ones = (np.count_nonzero(times[y == label]) for label in (0, 1))
    repeats = ", some more than once" if times.max() > 1 else ""
    return f"You keep {zeros} different rows of class 0 and {ones} of class 1{repeats}. It should be {y.sum()} of each."


@picture("smote", inputs=lambda: [(MINORITY, 240, 2, np.random.default_rng(0))])
def new_rows(figure, yours, right, X, n_new, k, rng):
    yours, (starts, steps) = yours.astype(float), moves(X, k)
    copied = apart(yours, X) < 1e-9
    stray = ~on_segments(yours, starts, steps)
    if not (fault := _smote_fault(yours, stray, copied.any(axis=1), X, k)):
        return None
    low, high = X.min(axis=0), X.max(axis=0)
    in_view = np.all((yours > 2 * low - high) & (yours < 2 * high - low), axis=1)
    axes = plane(figure, np.vstack([X, yours[in_view]]), margin=0.5)
    ends = np.stack([starts, starts + steps, np.full_like(starts, np.nan)], axis=1).reshape(-1, 2)
    axes.plot(*ends.T, color="#bfdbfe", linewidth=7, solid_capstyle="round", zorder=1, label="segments")
    axes.scatter(*X.T, facecolors="white", edgecolors="black", marker="s", s=50, zorder=2, label="old rows")
    axes.plot(*yours[in_view].T, ".", color=YOURS["color"], markersize=4, zorder=3, label="your new rows")
    for row, copies in zip(X, copied.sum(axis=0), strict=True):
        if copies > 1:
            box = {"facecolor": "white", "linewidth": 0, "pad": 1}
            axes.annotate(f"{copies} copies", row, (0, 8), textcoords="offset points", ha="center", size=8, bbox=box)
    legend(figure)
    unseen = "" if in_view.all() else f", with {np.sum(~in_view)} off the picture"
    return f"New rows should be spread evenly along the segments from each old row to its {k} nearest. {fault}{unseen}."


def _smote_fault(points, stray, is_copy, X, k):
    if stray.any():
        return f"Yours miss them {stray.sum()} times out of {len(points)}"
    if is_copy.mean() > 0.05:
        return f"Of your {len(points)} rows, {is_copy.sum()} are copies of old rows"
    traced, near = trace(points, X), ranked(X, 1, k)
    counts, chances = traced.counts(len(X)), (near / near.sum()) + (near / near.sum()).T
    if not counts[near].all():  # by chance, under once in a hundred million
        return "Yours leave some segments empty"
    if not all(is_plausible(counts[i, j], len(points), chances[i, j]) for i, j in np.argwhere(near)):
        return "Yours crowd onto some of the segments"
    forward, back = near[traced.i, traced.j], near[traced.j, traced.i]
    from_start = np.where(forward, traced.gap, 1 - traced.gap)[forward != back]
    if not (is_uniform(from_start) and is_uniform(np.abs(2 * traced.gap - 1))):
        return "Yours keep to one part of each segment"
    return None


@picture("best_threshold", inputs=lambda: [(*PAYMENTS, np.array(thresholds)) for thresholds in CANDIDATES])
def f1_by_threshold(figure, yours, right, y_true, p, thresholds):
    if not np.isclose(thresholds, yours).any():  # a score or a position, perhaps, which has no place on this axis
        return None
    f1 = np.array([classification_metrics(y_true, (p >= t).astype(int))["f1"] for t in thresholds])
    your_f1, best = f1[np.abs(thresholds - yours).argmin()], f1.max()
    axes = figure.subplots()
    axes.plot(thresholds, f1, ".-", color=DATA["color"], linewidth=1, label="candidates")
    axes.scatter(yours, your_f1, **YOUR_MARKS | {"s": 70})
    axes.scatter(right, best, **RIGHT_MARKS)
    axes.set(xlabel="threshold", ylabel="F1")
    axes.margins(0.08, 0.15)
    legend(figure)
    if your_f1 == best:
        return f"The thresholds {right:g} and {yours:g} tie for the highest F1. You return the larger, not the smaller."
    return f"You return {yours:g}, where F1 is {your_f1:.2f}. It is highest at {right:g}, where it is {best:.2f}."
