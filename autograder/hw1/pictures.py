import numpy as np

from autograder.drawing import (
    DATA,
    GUIDE,
    RIGHT,
    RIGHT_MARKS,
    YOUR_MARKS,
    YOURS,
    fitted_lines,
    keep_in_view,
    legend,
    paired_bars,
    parameter_bars,
    within_reach,
    written,
)
from lingrade.suite import picture

POINTS = np.array([[1.0], [2], [3], [4], [5], [6], [7], [8]]), np.array([4.1, 4.2, 5.9, 5.6, 7.3, 7.1, 8.9, 8.8])
# Some mistakes need a second feature to show.
TABLE = np.array([[1.0, 2], [2, 1], [3, 4], [4, 3], [5, 5]]), np.array([3.0, 6, 5, 9, 8])


@picture("predict_linear", inputs=lambda: [(POINTS[0], np.array([0.5]), 3.0), (TABLE[0][:3], np.array([2.0, 1]), 3.0)])
def predictions(figure, yours, right, X, w, b):
    row = np.argmin(np.isclose(yours, right, rtol=0.01))  # the first that is wrong
    axes, model = figure.subplots(), f"Predictions with w = {written(w)} and b = {b:g}"
    if len(w) == 1 and within_reach(np.append(right, 0), yours).all():
        x = np.array([0, X.max() + 0.5])
        axes.plot(x, w * x + b, label=f"{w[0]:g} x + {b:g}", **GUIDE)
        axes.scatter(X, yours, **YOUR_MARKS)
        axes.scatter(X, right, **RIGHT_MARKS)
        axes.set(xlabel="x", ylabel="prediction", xlim=x)
        model += " should lie on the line"
    else:
        near = slice(max(row - 2, 0), max(row + 1, 3))
        paired_bars(axes, [written(x) for x in X[near]], yours[near], right[near])
        axes.set(xlabel="row of X", ylabel="prediction")
    legend(figure)
    return f"{model}. At x = {written(X[row])}, yours is {written(yours[row])} and should be {written(right[row])}."


@picture("normal_equation", inputs=lambda: [POINTS, TABLE])
def least_squares(figure, yours, right, X, y):
    if X.shape[1] > 1:
        return f"Least squares with two features. {parameter_bars(figure, yours, right)}"
    lines = fitted_lines(figure, yours, right, X, y)
    return lines and f"Least squares through eight points. {lines}"


# The columns differ in mean and in deviation, and the test rows lie to one side of the training rows.
SPLIT = np.array([[1.0, 2], [2, 10], [4, 6], [9, 14]]), np.array([[7.0, 12], [11, 18]])


@picture("standardize", inputs=lambda: [SPLIT])
def standardized_values(figure, yours, right, X_train, X_test):
    your_values, right_values = np.vstack(yours), np.vstack(right)
    visible = within_reach(right_values, your_values)
    wrong = ~np.isclose(your_values, right_values, atol=0.03)
    column = np.argmax((wrong & visible).sum(axis=0))
    if not (wrong & visible).any():
        return None
    axes, raw, n = figure.subplots(), np.vstack([X_train, X_test])[:, column], len(X_train)
    places = np.append(np.arange(n), np.arange(n, len(raw)) + 0.6)
    axes.axhline(0, **GUIDE)
    axes.axvline(n - 0.2, linestyle=":", **GUIDE)
    axes.scatter(places, your_values[:, column], **YOUR_MARKS)
    axes.scatter(places, right_values[:, column], **RIGHT_MARKS)
    axes.set_xticks(places, map(written, raw))
    axes.set(xlabel=f"raw value in column {column}", ylabel="standardised value")
    parts = axes.secondary_xaxis("top")
    parts.set_xticks([places[:n].mean(), places[n:].mean()], ["training rows", "test rows"])
    parts.tick_params(length=0)
    parts.spines[:].set_visible(False)
    legend(figure)
    cut = keep_in_view(axes, right_values[:, column], your_values[:, column])
    if not wrong[:n, column].any():
        return f"Your training rows are right. The test rows should be shifted and scaled by the same amounts.{cut}"
    train = your_values[:n, column]
    return (
        f"One column of two. Your training values have mean {written(train.mean().round(3))} and deviation "
        f"{written(train.std())}; the right ones have mean 0 and deviation 1.{cut}"
    )


SLOPE = np.array([[-1.0], [0], [1], [2]]), np.array([1.0, 4, 5, 8])


@picture(
    "gradient_step",
    inputs=lambda: [(*SLOPE, np.array([0.5]), 1.0, 0.2), (*TABLE, np.array([0.5, -1]), 1.0, 0.01)],
)
def step_downhill(figure, yours, right, X, y, w, b, lr):
    start, your_end, right_end = np.append(w, b), np.append(*yours), np.append(*right)
    if len(w) > 1 or not np.abs(your_end - start).max() < 8:
        return f"One step from w = {written(w)}, b = {b:g}. {parameter_bars(figure, yours, right)}"
    axes, A = figure.subplots(), np.column_stack([X, np.ones(len(X))])
    best = np.linalg.lstsq(A, y)[0]
    marks = np.array([start, your_end, right_end, best])
    middle = (marks.min(axis=0) + marks.max(axis=0)) / 2
    half = (np.ptp(marks, axis=0).max() / 2 + 0.4) * np.array([1.5, 1])
    grid = np.meshgrid(*np.linspace(middle - half, middle + half, 40).T)
    errors = np.mean((np.dstack(grid) @ A.T - y) ** 2, axis=2)
    axes.contour(*grid, np.sqrt(errors), 7, colors="#d1d5db", linewidths=0.8, zorder=1)
    for name, point in (("start", start), ("least MSE", best)):
        axes.scatter(*point, zorder=5, **DATA)
        axes.annotate(name, point, (-6, 0), textcoords="offset points", ha="right", va="center")
    for end, line, mark in ((your_end, YOURS, YOUR_MARKS), (right_end, RIGHT, RIGHT_MARKS)):
        axes.plot(*np.transpose([start, end]), **line | {"label": None})
        axes.scatter(*end, **mark)
    axes.set(xlabel="w", ylabel="b", aspect="equal")
    legend(figure)
    return (
        f"One step from (w, b) = {written(start)}, over the contours of the MSE. Yours ends at {written(your_end)}, "
        f"and should end at {written(right_end)}."
    )


@picture("gradient_descent", inputs=lambda: [(*SLOPE, 0.05, 10)])
def loss_curve(figure, yours, right, X, y, lr, n_steps):
    if np.allclose(yours.losses, right.losses, rtol=0.02):
        return f"Your losses are right, but the model that you return is not. {parameter_bars(figure, yours, right)}"
    if not np.all(np.abs(yours.losses) < 1e100):
        return None
    axes, steps, cut = figure.subplots(), np.arange(1, n_steps + 1), ""
    axes.plot(steps, yours.losses, marker="x", **YOURS)
    axes.plot(steps, right.losses, marker="o", fillstyle="none", **RIGHT)
    axes.set(xlabel="step", ylabel="MSE after the step", xticks=steps)
    if within_reach(right.losses, yours.losses).sum() >= 3:
        cut = keep_in_view(axes, np.append(right.losses, 0), yours.losses)
    elif np.all(yours.losses > 0):
        axes.set(yscale="log", ylabel="MSE after the step (log scale)")
    else:
        return None
    legend(figure)
    your_fall, right_fall = (f"from {written(run.losses[0])} to {written(run.losses[-1])}" for run in (yours, right))
    return f"In {n_steps} steps with lr = {lr:g}, your loss goes {your_fall}, and should go {right_fall}.{cut}"
