"""The look of the feedback's pictures. Yours and the right one differ in shape as well as in colour."""

import numpy as np

YOURS = {"color": "#c2410c", "linestyle": "-", "linewidth": 2, "label": "yours", "zorder": 3}
RIGHT = {"color": "#1d4ed8", "linestyle": "--", "linewidth": 2, "label": "right", "zorder": 4}
DATA = {"color": "#6b7280", "s": 18}
GUIDE = {"color": "#9ca3af", "linewidth": 0.8, "zorder": 1}
# A cross stays visible inside a ring.
YOUR_MARKS = {"color": YOURS["color"], "marker": "x", "s": 36, "linewidths": 2, "label": "yours", "zorder": 3}
RIGHT_MARKS = {"facecolors": "none", "edgecolors": RIGHT["color"], "s": 110, "label": "right", "zorder": 4}


def legend(figure):
    entries = figure.axes[0].get_legend_handles_labels()
    figure.legend(*entries, loc="outside upper center", ncols=5, columnspacing=1.2, handletextpad=0.5)


def written(values):
    """A number, or several in brackets, for a description."""
    text = ", ".join(f"{value + 0.0:.3g}".replace("nan", "NaN") for value in np.ravel(values))
    return f"({text})" if np.size(values) > 1 else text


def _reach(right):
    """How far the view may stretch before the right answer is too small to read."""
    low, high = np.min(right), np.max(right)
    span = (high - low) or 1
    return low - 3 * span, high + 3 * span


def within_reach(right, yours):
    """Which of your values `keep_in_view` would show."""
    low, high = _reach(right)
    return (yours >= low) & (yours <= high)


def keep_in_view(axes, right, yours):
    """Shows both where that leaves the right one readable. Returns a remark if yours had to be cut off."""
    yours = np.asarray(yours, float)
    yours = yours[~np.isnan(yours)]
    shown = np.append(right, np.clip(yours, *_reach(right)))
    margin = 0.06 * (np.ptp(shown) or 1)
    axes.set_ylim(shown.min() - margin, shown.max() + margin)
    return "" if within_reach(right, yours).all() else " Yours runs off the picture."


def tame(values):
    """Infinities and huge numbers would be left out of a line, or overflow in drawing it."""
    return np.clip(np.asarray(values, float), -1e6, 1e6)


def paired_bars(axes, names, yours, right):
    """Yours solid, and the right ones hatched. Each has its value on it, so that a 0 or a cut-off bar can be read."""
    low, high = _reach(np.append(right, 0))
    for shift, values, look in (
        (-0.2, yours, {"color": YOURS["color"], "label": "yours"}),
        (0.2, right, {"facecolor": "white", "edgecolor": RIGHT["color"], "hatch": "///", "label": "right"}),
    ):
        heights = np.clip(np.nan_to_num(np.asarray(values, float)), low, high)
        bars = axes.bar(np.arange(len(names)) + shift, heights, 0.36, **look)
        labels = [written(value) + "\n(cut off)" * bool(value < low or value > high) for value in values]
        axes.bar_label(bars, labels, padding=3, fontsize=9)
    axes.axhline(0, **GUIDE)
    axes.set_xticks(range(len(names)), names)
    axes.use_sticky_edges = False
    axes.margins(y=0.2)


def parameter_bars(figure, yours, right):
    """For two models `(w, b)`. Returns a sentence that names the parameters that differ."""
    names = np.array([*(f"w[{j}]" for j in range(len(right.w))), "b"])
    yours, right = np.append(yours.w, yours.b), np.append(right.w, right.b)
    axes = figure.subplots()
    paired_bars(axes, names, yours, right)
    axes.set(xlabel="parameter", ylabel="value")
    legend(figure)
    wrong = ~np.isclose(yours, right, rtol=0.005, atol=1e-4)
    listed = ", ".join(names[wrong])
    what = f"({listed})" if wrong.sum() > 1 else listed
    return f"Your {what} is {written(yours[wrong])}, and should be {written(right[wrong])}."


def fitted_lines(figure, yours, right, X, y):
    """For two models `(w, b)` of one feature. Returns a sentence, or None if your line is nowhere near the data."""
    x = np.linspace(min(0, X.min()), X.max() + 0.5, 30)
    your_line, right_line = (fit.w[0] * x + fit.b for fit in (yours, right))
    wanted = np.append(right_line, y)
    if within_reach(wanted, your_line).mean() < 0.2:
        return None
    axes = figure.subplots()
    axes.scatter(X, y, label="data", **DATA)
    axes.plot(x, tame(your_line), **YOURS)
    axes.plot(x, right_line, **RIGHT)
    axes.set(xlabel="x", ylabel="y", xlim=(x[0], x[-1]))
    keep_in_view(axes, wanted, your_line)
    legend(figure)
    return (
        f"Your line has slope {written(yours.w)} and intercept {written(yours.b)}; the right one has slope "
        f"{written(right.w)} and intercept {written(right.b)}."
    )


def plane(figure, X, margin=1.0):
    """Axes for two features on one scale, so that right angles look right."""
    axes, low, high = figure.subplots(), np.min(X, axis=0) - margin, np.max(X, axis=0) + margin
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), xlabel="feature 0", ylabel="feature 1", aspect="equal")
    return axes


def two_classes(axes, X, positive, names=("-1", "+1")):
    """Filled dots where `positive`, and hollow squares elsewhere."""
    grey = DATA["color"]
    axes.scatter(*X[positive].T, color=grey, s=30, label=names[1], zorder=2)
    axes.scatter(*X[~positive].T, facecolors="white", edgecolors=grey, marker="s", s=30, label=names[0], zorder=2)


def crossing(axes, w, b):
    """The two ends of the line w·x + b = 0 within the axes' limits, or None if there is no such line in view."""
    length = np.hypot(*w)
    if not (0 < length < np.inf and np.isfinite(b)):
        return None
    normal, (low, high) = np.divide(w, length), np.transpose([axes.get_xlim(), axes.get_ylim()])
    centre = (low + high) / 2
    nearest = centre - (normal @ centre + b / length) * normal
    points = nearest + np.outer(np.linspace(-0.5, 0.5, 500) * np.hypot(*(high - low)), [-normal[1], normal[0]])
    points = points[((points >= low) & (points <= high)).all(axis=1)]
    return points[[0, -1]] if len(points) > 50 else None


def boundary(axes, w, b, style, arrow_at=0.5):
    """Draws w·x + b = 0 on a `plane`, with an arrow to its positive side. Returns whether it is in view."""
    if (ends := crossing(axes, w, b)) is None:
        return False
    axes.plot(*ends.T, **style)
    foot = ends[0] + arrow_at * (ends[1] - ends[0])
    tip = foot + 0.07 * np.ptp(axes.get_xlim()) * np.divide(w, np.hypot(*w))
    arrow(axes, foot, tip, {**style, "linestyle": "-", "linewidth": 1.2})
    return True


def arrow(axes, start, end, style):
    look = {key: style[key] for key in ("color", "linestyle", "linewidth")}
    shape = {"arrowstyle": "-|>", "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", end, start, arrowprops=look | shape, annotation_clip=False).set_in_layout(False)
