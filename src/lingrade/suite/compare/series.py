"""Comparing one line or image, or one set of points, bars or boxes, with another."""

import re
from dataclasses import replace

import numpy as np

from lingrade.common.text import count, printable
from lingrade.config import Tolerance
from lingrade.sandbox.plots import Panel, Series
from lingrade.suite.compare.values import show, wrong

_FINE_GRID = 20  # points


def is_straight(series: Series) -> bool:
    if series.kind != "line" or len(series.x) <= 2:
        return series.kind == "line"
    x, y = series.x - series.x[0], series.y - series.y[0]
    far = np.abs(x).argmax() if x.any() else np.abs(y).argmax()
    return bool((np.abs(x * y[far] - y * x[far]) <= 1e-9 * np.ptp(x) * np.ptp(y)).all())


def is_guide(series: Series) -> bool:
    """A level, upright or diagonal line that is drawn from end to end."""
    is_short = series.kind == "line" and len(series.x) <= 2
    return is_short and (not np.ptp(series.y) or not np.ptp(series.x) or np.array_equal(series.x, series.y))


def lies_on(series: Series, panel: Panel, wholly: bool) -> bool:
    """Whether these are points of one of the panel's lines; or, `wholly`, all of its points."""
    lines = (line for line in panel.series if line.kind == "line" and not (wholly and len(line.x) != len(series.x)))
    return series.kind == "points" and any(_corners(series) <= _corners(line) for line in lines)


def together(series: list[Series]) -> Series:
    x, y = (np.concatenate([getattr(each, axis) for each in series]) for axis in "xy")
    names = [name for each in series for name in each.names]
    is_stacked = any(each.is_stacked for each in series)
    names = names if len(names) == len(x) else []
    if series[0].kind == "points":  # one that is drawn twice is seen once
        kept = np.sort(np.unique([_rounded(x), _rounded(y)], axis=1, return_index=True)[1])
        x, y, names = x[kept], y[kept], [names[place] for place in kept] if names else []
    return replace(series[0], label="", x=x, y=y, names=names, is_stacked=is_stacked)


def is_part_of(series: Series, group: Series, tolerance: Tolerance) -> bool:
    """Whether each of its heights is one of the group's."""
    heights = np.sort(group.y)
    above = np.searchsorted(heights, series.y).clip(max=len(heights) - 1)
    return not (wrong(series.y, heights[above], tolerance) & wrong(series.y, heights[above - 1], tolerance)).any()


def in_words_of(names: list[str], right: list[str]) -> list[str]:
    """Each name as the reference spells it, where it plainly is one of the reference's: "Sunny" is "sun"."""
    spellings = {_folded(name): name for name in right}

    def meant(name: str) -> str:
        word = _folded(name)
        near = [known for known in spellings if _starts(known, word) or _starts(word, known)]
        return name if name in right else spellings.get(word) or (spellings[near[0]] if len(near) == 1 else name)

    return list(map(meant, names))


def difference(series: Series, right: Series, tolerance: Tolerance) -> str | None:
    """How they differ, to follow "It". A place on the x axis is its number, or the name that the axis gives it."""
    if _is_same_line(series, right, tolerance) or _is_same_curve(series, right, tolerance):
        return None
    if series.y.size != right.y.size:
        is_fit = is_straight(series) and is_straight(right)
        sizes = f"should have {count(right.y.size, 'value')}, but has {series.y.size}"
        return "has a straight line with the wrong slope or height" if is_fit else sizes
    if right.kind == "image":
        is_same = series.y.shape == right.y.shape and not wrong(series.y, right.y, tolerance).any()
        return None if is_same else "has other values in its image"
    if series.is_stacked != right.is_stacked:
        return f"should {'' if right.is_stacked else 'not '}have its bars stacked"
    series = replace(series, names=in_words_of(series.names, right.names))
    if series.names and sorted(series.names) == sorted(right.names):
        return _difference_at(np.array(series.names), np.array(right.names), series, right, tolerance)
    x, right_x = _places(series), _places(right)
    if right_x is None and not series.names:
        return "does not name its values on the axis"
    if x is not None and right_x is not None:
        return _difference_at(x, right_x, series, right, tolerance)
    if tolerance.any_row_order and right.kind == "bars":  # named in other words, so only their lengths can pair them
        series, right = replace(series, x=series.y), replace(right, x=right.y)
    ranks = (np.unique(_rounded(each.x), return_inverse=True)[1].astype(float) for each in (series, right))
    return _difference_at(next(ranks), next(ranks), series, right, tolerance) or _renamed(series, right)


def _corners(series: Series) -> set[tuple[float, float]]:
    return set(zip(series.x, series.y, strict=True))


def _folded(name: str) -> str:
    return re.sub(r"[\s_]+", "", name.casefold())


def _starts(word: str, start: str) -> bool:
    return len(start) >= 3 and start[-1].isalpha() and word.startswith(start)


def _is_same_line(series: Series, right: Series, tolerance: Tolerance) -> bool:
    """A straight line, such as a fit, may be drawn through any of its points."""
    if not (is_straight(series) and is_straight(right)):
        return False
    if not (np.ptp(series.x) and np.ptp(right.x)):
        are_upright = np.ptp(series.y) and np.ptp(right.y) and not (np.ptp(series.x) or np.ptp(right.x))
        return bool(are_upright and not wrong(series.x[0], right.x[0], tolerance))
    if right.names:
        return False
    first, last = series.x.argmin(), series.x.argmax()
    slope = (series.y[last] - series.y[first]) / (series.x[last] - series.x[first])
    return not wrong(series.y[first] + slope * (right.x - series.x[first]), right.y, tolerance).any()


def _is_same_curve(series: Series, right: Series, tolerance: Tolerance) -> bool:
    """A formula may be drawn on another fine grid. Data is not smooth, or else has whole steps, as epochs do."""
    if {series.kind, right.kind} != {"line"} or min(len(series.x), len(right.x)) < _FINE_GRID:
        return False
    steps, bend = np.diff(right.x), np.abs(np.diff(right.y, 2)).max()
    is_formula = np.allclose(steps, steps[0]) and steps[0] > 0 and steps[0] % 1 and bend < 0.05 * np.ptp(right.y)
    slack = 0.03 * np.ptp(right.x)  # np.arange stops short of its end
    if not is_formula or np.abs(series.x[[0, -1]] - right.x[[0, -1]]).max() > slack or np.diff(series.x).min() < 0:
        return False
    within = (right.x[0] <= series.x) & (series.x <= right.x[-1])
    between = tolerance.model_copy(update={"absolute": tolerance.absolute + bend / 2})  # what interpolating may miss
    return not wrong(series.y[within], np.interp(series.x[within], right.x, right.y), between).any()


def _places(series: Series) -> np.ndarray | None:
    """Its numbers on the x axis; None if it has only names. pandas draws at 0, 1, 2, whatever its index says."""
    counts = np.unique(series.x.round())
    if not series.names or not np.array_equal(counts, np.arange(len(counts))):
        return series.x
    try:
        return np.array([name.replace("\u2212", "-") for name in series.names], float)
    except ValueError:
        return None


def _renamed(series: Series, right: Series) -> str | None:
    """Other words for the names are fine, but not the right names on the wrong bars."""
    if not (series.names and right.names):
        return None
    given, wanted = ([each.names[n] for n in np.argsort(each.x, kind="stable")] for each in (series, right))
    moved = (name for name, right_name in zip(given, wanted, strict=True) if name != right_name and name in wanted)
    return next((f"has “{printable(name, 40)}” on another's bar" for name in moved), None)


def _difference_at(
    x: np.ndarray, right_x: np.ndarray, series: Series, right: Series, tolerance: Tolerance
) -> str | None:
    is_named = x.dtype != float
    if right.kind == "line":  # the order of its points is part of what it shows, but not its direction
        orders = [np.arange(len(each.x))[:: -1 if each.x[0] > each.x[-1] else 1] for each in (series, right)]
    elif is_named and right.kind != "points" and not tolerance.any_row_order:
        orders = [_by_name(series, 1), _by_name(right, 1)]
        if (series.is_horizontal or right.is_horizontal) and x[orders[0][0]] != right_x[orders[1][0]]:
            orders[0] = _by_name(series, -1)  # such bars are read from the top or from the bottom
    else:
        orders = [np.lexsort((each.y, _rounded(places))) for each, places in ((series, x), (right, right_x))]
    x, y, right_x, right_y = x[orders[0]], series.y[orders[0]], right_x[orders[1]], right.y[orders[1]]
    if is_named and (x != right_x).any():
        return f"should have its values in the order {printable(', '.join(dict.fromkeys(right_x)), 120)}"
    if not is_named:
        # Bars may be set side by side, or start at their number.
        slack = 0.5 * np.diff(np.unique(right_x)).min(initial=np.ptp(right_x) or 1) if right.kind == "bars" else 0
        misplaced = wrong(x, right_x, tolerance) & ~(np.abs(x - right_x) <= slack * (1 + 1e-9))
        if misplaced.any():
            first = misplaced.argmax()
            return f"has a value at x = {show(float(x[first]))} that should be at {show(float(right_x[first]))}"
    differs = wrong(y, right_y, tolerance)
    first = differs.argmax()
    at = f"“{printable(right_x[first], 40)}”" if is_named else f"x = {show(float(right_x[first]))}"
    return f"should be {show(float(right_y[first]))} at {at}, but is {show(float(y[first]))}" if differs.any() else None


def _by_name(series: Series, direction: int) -> np.ndarray:
    """The order of its names along the axis. Bars that share a name may stand in any order."""
    places = dict(zip(series.names, series.x, strict=True))
    along = [places[name] if name else x for name, x in zip(series.names, series.x, strict=True)]
    return np.lexsort((series.y, direction * np.array(along)))


def _rounded(places: np.ndarray) -> np.ndarray:
    """So that rounding errors do not decide the order."""
    return places if places.dtype != float else np.array([float(f"{place:.9g}") for place in places])
