import numpy as np

from autograder.drawing import (
    GUIDE,
    RIGHT,
    RIGHT_MARKS,
    YOUR_MARKS,
    YOURS,
    boundary,
    crossing,
    legend,
    plane,
    two_classes,
    written,
)
from lingrade.suite import picture
from reference.margins import svm_objective

# Off centre and overlapping, with a small C, so that the intercept, the price and the penalty all matter.
CLOUDS = (
    np.array([[0.4, 0.6], [1.4, 0.2], [0.2, 1.8], [1.2, 1.3], [2.2, 0.9], [0.9, 2.3], [1.9, 1.8],
              [2.0, 2.8], [3.0, 2.0], [2.8, 3.2], [3.6, 2.7], [1.8, 3.8], [3.4, 3.9], [1.5, 1.9]]),
    np.repeat([-1, 1], 7),
)  # fmt: skip
# Each class has rows far beyond the street, just beyond it, on its edge, inside it and on the wrong side.
STREET = (
    np.array([[6, 4], [4.5, 4.25], [7, 0.75], [3, 4.5], [5, 2], [3.75, 3.5], [1, 1.5],
              [0.5, 0.5], [2.25, 0.5], [1, 2.5], [4, 0.5], [2.5, 1.5], [2, 4], [6.5, 3]]),
    np.repeat([1, -1], 7),
    np.array([0.5, 0.75]),
    -3.5,
)  # fmt: skip


def street(axes, w, b, style):
    """The margin, and the boundary with an arrow to class +1. Returns whether the boundary is in view."""
    across, up = np.meshgrid(axes.get_xlim(), axes.get_ylim())
    if w.any():
        axes.contourf(across, up, w[0] * across + w[1] * up + b, [-1, 1], colors="0.93", zorder=0)
    for score in (-1, 1):
        if (ends := crossing(axes, w, b - score)) is not None:
            axes.plot(*ends.T, color=style["color"], linestyle=":", linewidth=1.2)
    return boundary(axes, w, b, style | {"label": None}, arrow_at=0.8)


@picture("svm_fit", inputs=lambda: [(*CLOUDS, 0.15)])
def two_streets(figure, yours, right, X, y, C):
    yours = right._make([yours.w.astype(float), float(yours.b)])
    your_cost, least = (svm_objective(X, y, *fit, C) for fit in (yours, right))
    if not 1.02 * least < your_cost < np.inf:
        return None
    panels = figure.subplots(1, 2, sharex=True, sharey=True)
    for axes, fit, cost, style in zip(panels, [yours, right], [your_cost, least], [YOURS, RIGHT], strict=True):
        axes.set(xlim=(-0.7, 4.5), ylim=(-0.7, 4.7), aspect="equal", xlabel="feature 0")
        axes.set_title(f"{style['label']}: objective {cost:.4g}")
        two_classes(axes, X, y > 0)
        if not street(axes, *fit, style):
            axes.text(0.5, 0.03, "no boundary in view", ha="center", transform=axes.transAxes)
    panels[0].set_ylabel("feature 1")
    legend(figure)
    return (
        f"With C = {C:g}, your street {_described(yours, X, y)}; the best {_described(right, X, y)}. "
        "An arrow points to the side of class +1."
    )


def _described(fit, X, y):
    if not fit.w.any():
        return "has no direction, since w is all zeros"
    errors = np.sum(y * (X @ fit.w + fit.b) <= 0)
    return f"is {written(2 / np.hypot(*fit.w))} wide and misclassifies {errors} of the {len(y)} rows"


@picture("support_vectors", inputs=lambda: [(*STREET, 0.125), (*STREET, 0.0)], any_length=True)
def ringed_rows(figure, yours, right, X, y, w, b, tol):
    if yours.dtype == bool or not np.isin(yours, np.arange(len(X))).all() or set(yours) == set(right):
        return None
    axes, yours = plane(figure, X, margin=0.6), yours.astype(int)
    street(axes, w, b, GUIDE)
    two_classes(axes, X, y > 0)
    axes.scatter(*X[right].T, **RIGHT_MARKS | {"s": 230})
    axes.scatter(*X[yours].T, **YOUR_MARKS | {"s": 90, "linewidths": 1.5})
    wrong = {"leave out": np.setdiff1d(right, yours), "wrongly list": np.setdiff1d(yours, right)}
    for row in np.concatenate(list(wrong.values())):
        axes.annotate(str(row), X[row], (9, 4), textcoords="offset points", fontsize=9)
    legend(figure)
    faults = [
        f"{verb} row{'s' * (len(rows) > 1)} {', '.join(map(str, rows))}" for verb, rows in wrong.items() if len(rows)
    ]
    return f"The support vectors for tol = {tol:g} are ringed, and your rows are crossed. You {' and '.join(faults)}."
