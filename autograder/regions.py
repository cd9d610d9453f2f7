"""Which class an answer gives to each point of a square grid, beside the right map."""

import numpy as np

from autograder.drawing import YOURS

TINTS = ["#dbeafe", "#fef3c7", "#dcfce7", "#f3e8ff", "#e5e7eb", "#fce7f3"]
MOST_BORDERS = 400  # between neighbouring points; with more, the map is noise


def decision_regions(figure, yours, right, X):
    """`X` is the grid in the order of `np.mgrid`. Returns the description, or None if yours are hardly labels."""
    side = round(len(X) ** 0.5)
    grid, yours, right = X.T.reshape(2, side, side), yours.reshape(side, side).astype(float), right.reshape(side, side)
    classes = np.unique(right)
    strangers = np.setdiff1d(yours, classes)
    labels, wrong = np.append(classes, strangers), yours != right
    borders = np.count_nonzero(np.diff(yours, axis=0)) + np.count_nonzero(np.diff(yours, axis=1))
    if len(labels) > len(TINTS) or borders > MOST_BORDERS or wrong.mean() < 0.01 or not np.isfinite(yours).all():
        return None
    panels = figure.subplots(1, 2, sharex=True, sharey=True)
    for axes, title, answer in zip(panels, ["yours (hatched where wrong)", "right"], [yours, right], strict=True):
        for label, tint in zip(labels, TINTS, strict=False):
            _region(axes, grid, answer == label, f"{label:.4g}", tint)
        axes.set(title=title, xlabel="feature 0", aspect="equal")
    _fill(panels[0], grid, wrong, fill=False, hatch="///", edgecolor=YOURS["color"], linewidth=0)
    panels[0].set_ylabel("feature 1")
    said = f"The class given to each point of a grid; yours is wrong on {wrong.mean():.0%} of it."
    if len(strangers):
        return f"{said} You return {strangers[0]:.4g}, but the classes are {', '.join(map(str, classes))}."
    if len(missing := np.setdiff1d(classes, yours)):
        return f"{said} You never predict class {' or '.join(map(str, missing))}."
    return said


def _region(axes, grid, inside, name, tint):
    if not inside.any():
        return
    _fill(axes, grid, inside, facecolor=tint, edgecolor="black", linewidth=0.8)
    box = {"boxstyle": "round,pad=0.15", "facecolor": "white", "linewidth": 0}
    for number, (middle, size) in enumerate(_patches(inside)):
        if number == 0 or size >= 20:
            axes.text(*grid[:, *middle], name, ha="center", va="center", fontweight="bold", bbox=box)


def _patches(inside):
    """For each connected patch, the thickest first: a point deep inside it, and how many points it has."""
    for _ in range(3):
        if not inside.any():
            return
        core = inside
        while (inner := _neighbourhood(core).all(axis=0)).any():
            core = inner
        middle = tuple(np.argwhere(core)[core.sum() // 2])
        patch = np.zeros_like(inside)
        patch[middle] = True
        while (grown := _neighbourhood(patch).any(axis=0) & inside).sum() > patch.sum():
            patch = grown
        yield middle, patch.sum()
        inside = inside & ~patch


def _neighbourhood(mask):
    """Each point's own value and those of its four neighbours."""
    padded = np.pad(mask, 1)
    return np.stack([mask, padded[2:, 1:-1], padded[:-2, 1:-1], padded[1:-1, 2:], padded[1:-1, :-2]])


def _fill(axes, grid, inside, **look):
    """A filled contour less the points along its straight runs, which would double the picture's size."""
    from matplotlib.patches import PathPatch  # not at the top, since grading imports this file
    from matplotlib.path import Path

    contour = axes.contourf(*grid, inside, [0.5, 1.5])
    outline = contour.get_paths()[0]
    contour.remove()
    is_bend = np.abs(np.diff(outline.vertices, 2, axis=0)).max(axis=1) > 1e-9
    kept = np.pad(is_bend, 1) | (outline.codes != Path.LINETO)
    axes.add_artist(PathPatch(Path(outline.vertices[kept], outline.codes[kept]), **look))
