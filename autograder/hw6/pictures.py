import numpy as np

from autograder.drawing import DATA, GUIDE, RIGHT, YOURS, legend, plane, written
from autograder.regions import decision_regions
from lingrade.suite import picture

TURN = np.linspace(0, 2 * np.pi, 60)
CIRCLE = np.column_stack([np.cos(TURN), np.sin(TURN)])

BOTTLES = (
    np.array([[1.0, 4.6], [5.6, 1.0], [3.5, 3.3], [2.2, 2.3], [6.2, 4.4], [2.4, 4.1], [4.1, 1.7], [0.6, 1.0],
              [4.7, 4.2], [2.9, 0.6], [5.4, 2.8], [1.0, 3.1]]),
    np.array([3, 9, 9, 7, 3, 7, 3, 3, 7, 9, 9, 7]),
)  # fmt: skip
# Among them are tied votes and a query that is a training row.
QUERIES = [((3.0, 3.0), 3), ((4.1, 3.6), 5), ((4.0, 2.8), 2), ((5.6, 1.0), 1), ((5.2, 3.4), 5)]

# Few rows, so that n and n - 1 differ visibly. Class 3 has no spread in feature 1.
GROUPS = (
    np.array([[6.5, 1.0], [8, 3.5], [10.4, 2.4], [0.5, 1.5], [2, 1.5], [4.1, 1.5],
              [3, 5], [4.5, 7.5], [6, 4.5], [7.5, 6.5]]),
    np.repeat([9, 3, 7], [3, 3, 4]),
)  # fmt: skip

GRID = np.mgrid[0:10:43j, 0:10:43j].reshape(2, -1).T
# The priors and the spreads differ widely, so that each term of the score moves a border.
MODEL = (
    np.array([3, 7, 9]),
    np.array([0.7, 0.2, 0.1]),
    np.array([[3.5, 3.5], [6.5, 4], [4.5, 7]]),
    np.array([[2.0, 3], [9, 6], [3, 0.6]]),
)


@picture("knn_vote", inputs=lambda: [(*BOTTLES, np.array(x), k) for x, k in QUERIES])
def voters(figure, yours, right, X_train, y_train, x, k):
    distances = np.linalg.norm(X_train - x, axis=1)
    order = distances.argsort()
    ring = x + distances[order[k - 1 : k + 1]].mean() * CIRCLE
    axes = plane(figure, np.vstack([X_train, ring]), margin=0.4)
    axes.scatter(*x, marker="*", s=130, color="black", zorder=5, label="x")
    axes.plot(*ring.T, **RIGHT | {"label": f"the {k} nearest" if k > 1 else "the nearest", "linewidth": 1.2})
    axes.scatter(*X_train.T, **DATA)
    for rank, row in enumerate(order):
        look = {"fontweight": "bold", "fontsize": 12} if rank < k else {"color": DATA["color"]}
        axes.annotate(str(y_train[row]), X_train[row], (5, 3), textcoords="offset points", **look)
        if rank < k:
            axes.plot(*np.transpose([x, X_train[row]]), **GUIDE)
    legend(figure)
    votes = y_train[order[:k]]
    counted = f"the votes, nearest first, are {', '.join(map(str, votes))}" if k > 1 else "only the nearest votes"
    tie = "the tie goes to" if np.sum(np.bincount(votes) == np.sum(votes == right)) > 1 else "the answer is"
    return f"Each training row is shown with its label. With k = {k} {counted}, so {tie} {right}; you return {yours:g}."


@picture("gaussian_nb_fit", inputs=lambda: [(*GROUPS, 0.25)])
def bell_curves(figure, yours, right, X, y, var_floor):
    wrong = {name: ~np.isclose(getattr(yours, name), getattr(right, name), rtol=0.1) for name in ("means", "variances")}
    name = "means" if wrong["means"].any() else "variances"
    if not wrong[name].any() or not np.array_equal(yours.classes, right.classes):
        return None
    your_rings, right_rings = (fit.means[:, None] + np.sqrt(fit.variances)[:, None] * CIRCLE for fit in (yours, right))
    if not np.all(np.abs(your_rings - X.mean(axis=0)) < 2 * np.ptp(X, axis=0)):  # NaN, or too large to show
        return None
    axes = plane(figure, np.vstack([X, *your_rings, *right_rings]), margin=0.6)
    for label, marker in zip(right.classes, "os^", strict=True):
        axes.scatter(*X[y == label].T, marker=marker, label=f"class {label}", **DATA)
    for rings, style in ((your_rings, YOURS), (right_rings, RIGHT)):
        for number, ring in enumerate(rings):
            axes.plot(*ring.T, **style | {"linewidth": 1.5, "label": None if number else style["label"]})
    figure.legend(loc="outside right center")
    row = wrong[name].any(axis=1).argmax()
    your_values, right_values = (written(getattr(fit, name)[row]) for fit in (yours, right))
    return (
        f"Each ellipse reaches one standard deviation from a class's mean. With a floor of {var_floor:g}, "
        f"your {name} for class {right.classes[row]} are {your_values}, and should be {right_values}."
    )


@picture("gaussian_nb_predict", inputs=lambda: [(GRID, *MODEL)])
def likeliest_classes(figure, yours, right, X, classes, priors, means, variances):
    return decision_regions(figure, yours, right, X)
