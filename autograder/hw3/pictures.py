import numpy as np

from autograder.drawing import (
    DATA,
    GUIDE,
    RIGHT,
    RIGHT_MARKS,
    YOUR_MARKS,
    YOURS,
    boundary,
    crossing,
    keep_in_view,
    legend,
    paired_bars,
    parameter_bars,
    plane,
    tame,
    two_classes,
    within_reach,
    written,
)
from lingrade.suite import picture

W, B = np.array([1.5, 2]), -3.0
BOUNDARY = GUIDE | {"color": DATA["color"], "linewidth": 1.2, "label": "boundary"}

# With W and B, these score -6, -3.5, -0.375, 0, 0.375, 3.75 and 8.5.
SCATTERED = np.array([[-2.0, 0], [1, -1], [-1.25, 2.25], [2, 0], [4.25, -1.5], [0.5, 3], [5, 2]])


@picture("predict_sign", inputs=lambda: [(SCATTERED, W, B)])
def predicted_sides(figure, yours, right, X, w, b):
    axes, wrong = plane(figure, X), yours != right
    boundary(axes, w, b, BOUNDARY, arrow_at=0.6)
    axes.scatter(*X[~wrong].T, label="right", **DATA)
    axes.scatter(*X[wrong].T, **YOUR_MARKS | {"label": "wrong"})
    for point, label, side in zip(X, yours.astype(float), right, strict=True):
        text = f"{label:+.3g}" if abs(label) > 0 else written(label)
        axes.annotate(text, point, (8 * side, 10 * side), textcoords="offset points", ha="center", va="center")
    legend(figure)
    return (
        f"Each row with your prediction beside it; {wrong.sum()} of {len(X)} {'are' if wrong.sum() > 1 else 'is'} "
        "wrong. Rows on the boundary, or on the side that its arrow points to, should get +1, and the others -1."
    )


@picture("signed_distance", inputs=lambda: [(np.array([[-2.0, 0.5], [3, 3], [3, -2]]), W, B)])
def distances(figure, yours, right, X, w, b):
    model = f"w = {written(w)} and b = {b:g}"
    values = f"Yours are {written(yours)}, and should be {written(right)}."
    if not np.all(np.abs(yours) < 8):
        axes = figure.subplots()
        paired_bars(axes, [written(row) for row in X], yours, right)
        axes.set(xlabel="row of X", ylabel="signed distance")
        legend(figure)
        return f"Three distances, with {model}. {values}"
    normal = w / np.linalg.norm(w)
    feet = X - np.outer(right, normal)
    ends = feet + np.outer(yours, normal)
    axes = plane(figure, np.vstack([X, feet, ends]))
    boundary(axes, w, b, BOUNDARY)
    for row, foot, end in zip(X, feet, ends, strict=True):
        axes.plot(*np.transpose([foot, row]), **RIGHT | {"label": None, "linewidth": 1})
        axes.plot(*np.transpose([foot, end]), **YOURS | {"label": None})
    axes.scatter(*ends.T, **YOUR_MARKS)
    axes.scatter(*X.T, **RIGHT_MARKS | {"label": "row"})
    legend(figure)
    return f"Each of your distances is drawn from the boundary, with {model}, and should end at its row. {values}"


def stands_apart(axes, yours, right):
    """Whether your boundary is in view, and not hidden by the right one."""
    ends = crossing(axes, *yours)
    return ends is not None and np.abs(ends - crossing(axes, *right)).max() > 0.35


def boundaries(figure, yours, right, X, y, names=("-1", "+1")):
    """Returns a sentence. Where boundaries would show no difference, it draws bars instead."""
    axes = plane(figure, X)
    if not stands_apart(axes, yours, right):
        figure.clear()
        return parameter_bars(figure, yours, right)
    two_classes(axes, X, y == 1, names)
    boundary(axes, *yours, YOURS, arrow_at=0.3)
    boundary(axes, *right, RIGHT, arrow_at=0.7)
    legend(figure)
    return (
        f"Your boundary has w = {written(yours.w)} and b = {written(yours.b)}, and should have w = {written(right.w)} "
        f"and b = {written(right.b)}; arrows point to class {names[1]}."
    )


def samples():
    """Far from the boundary, close to it, and on it, with each label."""
    return [(np.array(x), y, W, B, 0.75) for x in ([-2.0, 1], [1.0, 1], [2.0, 0]) for y in (1, -1)]


@picture("perceptron_update", inputs=samples)
def moved_boundary(figure, yours, right, x, y, w, b, lr):
    margin = y * (x @ w + b)
    place = "on its own side" if margin > 0 else "on the wrong side" if margin else "on the boundary"
    story = (
        f"The sample {written(x)}, labelled {y:+d}, is {place}, so the model should {'stay' if margin > 0 else 'move'}."
    )
    axes = plane(figure, [[-3, -1], [4, 3.5]])
    if not stands_apart(axes, yours, right):
        figure.clear()
        return f"{story} {parameter_bars(figure, yours, right)}"
    boundary(axes, w, b, BOUNDARY | {"label": "before", "linewidth": 5, "color": "#d1d5db"})
    boundary(axes, *yours, YOURS, arrow_at=0.3)
    boundary(axes, *right, RIGHT, arrow_at=0.7)
    axes.scatter(*x, color="black", label=f"sample, {y:+d}", zorder=5)
    legend(figure)
    return (
        f"{story} Yours ends at w = {written(yours.w)} and b = {written(yours.b)}, the right one at "
        f"w = {written(right.w)} and b = {written(right.b)}; arrows point to class +1."
    )


# In halves, so that the perceptron's arithmetic is exact.
ROWS = np.array([[3.0, 2], [-1, 1], [1, 2.5], [0.5, -1], [4, 0.5], [1.5, 0], [-0.5, 3], [-1.5, -0.5]])
LABELS = np.array([1, -1, 1, -1, 1, -1, 1, -1])


def training_runs():
    """One that ends in a clean pass, one with the rows reversed, and two that run out of passes."""
    return [
        (ROWS, LABELS, 0.5, 20),
        (ROWS[::-1], LABELS[::-1], 0.5, 20),
        (ROWS, LABELS, 0.5, 2),
        (ROWS, LABELS, 0.5, 1),
    ]


@picture("perceptron_fit", inputs=training_runs)
def perceptron_boundary(figure, yours, right, X, y, lr, max_epochs):
    return f"Eight rows, with lr = {lr:g} and max_epochs = {max_epochs}. {boundaries(figure, yours, right, X, y)}"


# Two labels are swapped, so that training never settles.
@picture("pocket_fit", inputs=lambda: [(ROWS, LABELS[[0, 1, 5, 3, 4, 2, 6, 7]], 0.5, passes) for passes in (8, 4, 1)])
def pocket_boundary(figure, yours, right, X, y, lr, max_epochs):
    your_count, fewest = (np.sum(~(y * (X @ w + b) > 0)) for w, b in (yours, right))
    return (
        f"Eight rows, with lr = {lr:g} and max_epochs = {max_epochs}. Your model gets {your_count} wrong, and the "
        f"pocket's {fewest}. {boundaries(figure, yours, right, X, y)}"
    )


@picture("logistic_fit", inputs=lambda: [(ROWS[:7], (LABELS[:7] + 1) // 2, *run) for run in ((0.5, 30), (2.0, 2))])
def logistic_boundary(figure, yours, right, X, y, lr, n_steps):
    return f"Seven rows, after {n_steps} steps with lr = {lr:g}. {boundaries(figure, yours, right, X, y, ('0', '1'))}"


@picture("sigmoid", inputs=lambda: [(np.linspace(-6, 6, 61),), (np.linspace(-1000, 1000, 201),)])
def s_curve(figure, yours, right, z):
    gaps = np.abs(yours - right)
    if not within_reach(right, yours).any() or np.all(gaps < 0.01):
        return None
    axes, lost = figure.subplots(), ~np.isfinite(yours)
    for level in (0, 1):
        axes.axhline(level, **GUIDE)
    axes.plot(z, tame(np.where(lost, np.nan, yours)), **YOURS)
    axes.plot(z, right, **RIGHT)
    if lost.sum() > 1:
        shade = {"facecolor": "none", "edgecolor": YOURS["color"], "hatch": "//", "linewidth": 0}
        axes.fill_between(z, 0, 1, where=lost, label="NaN or inf", **shade)
    axes.set(xlabel="z", ylabel="sigmoid(z)")
    legend(figure)
    cut = keep_in_view(axes, right, yours)
    at = np.argmax(gaps)
    return (
        f"The sigmoid rises from 0 to 1, through 0.5 at z = 0. At z = {z[at]:g}, yours is {written(yours[at])} and "
        f"should be {written(right[at].round(4))}.{cut}"
    )
