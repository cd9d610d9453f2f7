"""Comparing figures: what they show, and that they are labelled. Words, colours, sizes and limits are not compared."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lingrade.common.text import count, printable
from lingrade.config import Tolerance
from lingrade.sandbox.figures import Panel, Plot, Series
from lingrade.suite.compare.values import Mismatch, show, wrong, wrong_form

_LABELS = {"xlabel": "label on its x axis", "ylabel": "label on its y axis", "title": "title", "legend": "legend"}
_KINDS = {"line": "a line", "points": "points", "bars": "bars", "image": "an image"}
_PARTS = ("data", "labels")


@dataclass(frozen=True)
class Part:
    """What a test expects of one part of a figure."""

    plot: Plot
    name: str


def conform(actual: Any, expected: Plot | Part, label: str) -> Any:
    if not isinstance(actual, Plot):
        raise wrong_form(actual, "a figure", label)
    if not actual.panels:
        raise Mismatch(f"{label} is a figure with nothing drawn in it.")
    return actual


def select(actual: Any, expected: Plot, part: str | int, label: str) -> tuple[Any, Any, str]:
    if part not in _PARTS:
        raise KeyError(f'a figure has the parts "data" and "labels", not {part!r}')
    return actual, Part(expected, str(part)), label


def compare(actual: Plot, expected: Plot | Part, tolerance: Tolerance, label: str) -> None:
    right, parts = (expected.plot, (expected.name,)) if isinstance(expected, Part) else (expected, _PARTS)
    if len(actual.panels) != len(right.panels):
        message = f"{label} should have {count(len(right.panels), 'panel')}"
        raise Mismatch(f"{message}, but has {len(actual.panels)}.", f"{message}.")
    for number, (panel, right_panel) in enumerate(zip(actual.panels, right.panels, strict=True), 1):
        where = label if len(right.panels) == 1 else f"panel {number} of {label}"
        if "data" in parts:
            _compare_data(panel, right_panel, tolerance, where)
        for field, words in _LABELS.items() if "labels" in parts else ():
            if _says_something(getattr(right_panel, field)) and not _says_something(getattr(panel, field)):
                raise Mismatch(f"{where} has no {words}.")


def _says_something(text: str | list[str]) -> bool:
    return bool("".join(text).strip())


def _compare_data(panel: Panel, right: Panel, tolerance: Tolerance, label: str) -> None:
    given, wanted = _by_kind(panel, right), _by_kind(right, right)
    if given.keys() != wanted.keys():
        shown, asked = (" and ".join(_KINDS.get(kind, "other things") for kind in each) for each in (given, wanted))
        raise Mismatch(f"{label} should show {asked}, but shows {shown or 'no series'}.")
    for kind, series in wanted.items():
        if len(given[kind]) != len(series):
            message = f"{label} should have {count(len(series), kind)}"
            raise Mismatch(f"{message}, but has {len(given[kind])}.", f"{message}.")
        unmatched = list(given[kind])
        for each in series:  # in any order
            differences = [_difference(candidate, each, tolerance) for candidate in unmatched]
            if None not in differences:
                which = f"The line for “{printable(each.label, 40)}”" if len(series) > 1 and each.label else "It"
                closest = differences[0] if len(differences) == 1 else "is not there"
                hint = f"{label} does not show the right data."
                raise Mismatch(f"{hint} {which} {closest}.", hint)
            del unmatched[differences.index(None)]
    for axis, scale, right_scale in (("x", panel.xscale, right.xscale), ("y", panel.yscale, right.yscale)):
        if scale != right_scale:
            raise Mismatch(f"the {axis} axis of {label} should have a {right_scale} scale.")


def _by_kind(panel: Panel, right: Panel) -> dict[str, list[Series]]:
    """Without guides, such as a diagonal. Points and bars are each taken together, as one call may draw them all."""

    def is_guide(series: Series) -> bool:
        return series.kind == "line" and len(series.x) <= 2

    ignores_guides = not all(map(is_guide, right.series))
    kinds: dict[str, list[Series]] = {}
    for series in sorted(panel.series, key=lambda series: series.kind):
        if not (ignores_guides and is_guide(series)):
            kinds.setdefault(series.kind, []).append(series)
    for kind in kinds.keys() & {"points", "bars"}:
        x, y = (np.concatenate([getattr(series, axis) for series in kinds[kind]]) for axis in "xy")
        names = [name for series in kinds[kind] for name in series.names]
        kinds[kind] = [Series(kind, "", x, y, names if len(names) == len(x) else [])]
    return kinds


def _difference(series: Series, right: Series, tolerance: Tolerance) -> str | None:
    """How they differ, to follow "It". A place on the x axis is its number, or the name that the axis gives it."""
    if series.y.size != right.y.size:
        return f"should have {count(right.y.size, 'value')}, but has {series.y.size}"
    if right.kind == "image":
        is_same = series.y.shape == right.y.shape and not wrong(series.y, right.y, tolerance).any()
        return None if is_same else "has other values in its image"
    if series.names and right.names and sorted(series.names) == sorted(right.names):
        return _difference_at(np.array(series.names), np.array(right.names), series, right, tolerance)
    x, right_x = _places(series), _places(right)
    if right_x is None and not series.names:
        return "does not name its values on the axis"
    if x is None or right_x is None:
        ranks = (np.argsort(np.argsort(each.x)).astype(float) for each in (series, right))  # in other words
        difference = _difference_at(next(ranks), next(ranks), series, right, tolerance)
        return difference or (_renamed(series, right) if right.names else None)
    return _difference_at(x, right_x, series, right, tolerance)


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
    given, wanted = ([each.names[n] for n in np.argsort(each.x, kind="stable")] for each in (series, right))
    moved = (name for name, right_name in zip(given, wanted, strict=True) if name != right_name and name in wanted)
    return next((f"has “{printable(name, 40)}” on another's bar" for name in moved), None)


def _difference_at(
    x: np.ndarray, right_x: np.ndarray, series: Series, right: Series, tolerance: Tolerance
) -> str | None:
    is_named = x.dtype != float
    if right.kind == "line":  # the order of its points is part of what it shows, but not its direction
        orders = [np.arange(len(each.x))[:: -1 if each.x[0] > each.x[-1] else 1] for each in (series, right)]
    elif is_named and not tolerance.any_row_order:
        orders = [np.argsort(each.x, kind="stable") for each in (series, right)]
    else:
        orders = [np.lexsort((each.y, _rounded(places))) for each, places in ((series, x), (right, right_x))]
    x, y, right_x, right_y = x[orders[0]], series.y[orders[0]], right_x[orders[1]], right.y[orders[1]]
    if is_named and (x != right_x).any():
        return f"should have its values in the order {printable(', '.join(right_x), 120)}"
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


def _rounded(places: np.ndarray) -> np.ndarray:
    """So that rounding errors do not decide the order."""
    return places if places.dtype != float else np.array([float(f"{place:.9g}") for place in places])
