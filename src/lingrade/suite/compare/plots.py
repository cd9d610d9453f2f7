"""Comparing figures: what they show, and that they are labelled. Words, colours, sizes and limits are not compared."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from lingrade.common.text import count, printable
from lingrade.config import Tolerance
from lingrade.errors import GraderFault
from lingrade.sandbox.plots import Panel, Plot, Series
from lingrade.suite.compare.series import difference, in_words_of, is_guide, is_part_of, is_straight, lies_on, together
from lingrade.suite.compare.values import Mismatch, wrong_form

_LABELS = {"xlabel": "label on its x axis", "ylabel": "label on its y axis", "title": "title", "legend": "legend"}
_KINDS = {"line": "a line", "points": "points", "bars": "bars", "boxes": "boxes", "image": "an image"}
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
        right_panel = _turned_like(right_panel, panel)
        if "data" in parts:
            _compare_data(panel, right_panel, tolerance, where)
        if "labels" in parts:
            _compare_labels(panel, right_panel, tolerance, where)


def require_readable(right: Plot) -> None:
    """Or any figure would pass."""
    if not all(panel.series for panel in right.panels):
        raise GraderFault("only lines, points, bars, boxes and images in 2D can be compared. Leave these to a marker")


def _turned_like(right: Panel, panel: Panel) -> Panel:
    """With its axes' labels and scales swapped, if the other's bars lie the other way."""
    if any(each.is_horizontal for each in right.series) == any(each.is_horizontal for each in panel.series):
        return right
    return replace(right, xlabel=right.ylabel, ylabel=right.xlabel, xscale=right.yscale, yscale=right.xscale)


def _compare_labels(panel: Panel, right: Panel, tolerance: Tolerance, label: str) -> None:
    for field, words in _LABELS.items():
        if "".join(getattr(right, field)).strip() and not "".join(getattr(panel, field)).strip():
            raise Mismatch(f"{label} has no {words}.")
    for kind in _KINDS:
        named = {each.label for each in right.series if each.kind == kind and not _adorns(each, right)} & {
            *right.legend
        }
        if len({*panel.legend}) < len(named):
            raise Mismatch(f"the legend of {label} does not have a name of its own for each line or group.")
    misnamed, is_mixed = _misnamed(panel, right, tolerance), _mixes_groups(panel, right, tolerance)
    if (misnamed or is_mixed) and _has_the_data(panel, right, tolerance):  # wrong data costs only its own part
        if not misnamed:
            raise Mismatch(f"{label} does not give each group a colour of its own.")
        raise Mismatch(f"{label} has “{printable(misnamed, 40)}” on the wrong data.", f"{label} has a wrong legend.")


def _mixes_groups(panel: Panel, right: Panel, tolerance: Tolerance) -> bool:
    """Whether it draws points or bars alike that the reference's legend tells apart."""
    for kind in ("points", "bars") if right.legend else ():
        groups = _by_label(right.series, [each.label for each in right.series], kind).values()
        for each in (each for each in panel.series if each.kind == kind and not lies_on(each, panel, wholly=False)):
            if len(groups) > 1 and not any(is_part_of(each, group, tolerance) for group in groups):
                return True
    return False


def _by_label(series: list[Series], labels: list[str], kind: str) -> dict[str, Series]:
    groups: dict[str, list[Series]] = {}
    for each, label in zip(series, labels, strict=True):
        if each.kind == kind:
            groups.setdefault(label, []).append(each)
    return {label: together(some) for label, some in groups.items()}


def _misnamed(panel: Panel, right: Panel, tolerance: Tolerance) -> str | None:
    """A label of the reference's that the figure gives to other data than the reference does."""
    meant = in_words_of([each.label for each in panel.series], [each.label for each in right.series])
    found = {}
    for each in (each for each in right.series if each.label):
        pairs = zip(panel.series, meant, strict=True)
        given = [series for series, word in pairs if (word, series.kind) == (each.label, each.kind)]
        alike = [other for other in right.series if (other.label, other.kind) == (each.label, each.kind)]
        is_one = len(given) == len(alike) == 1 or (given and each.kind != "line")
        if is_one and difference(together(given), together(alike), tolerance):
            found[given[0].label] = each.label
    # One label that merely starts alike may mean something else, as "Rides, weekly mean" does beside "Rides".
    return next((own for own, word in found.items() if len(found) > 1 or own.casefold() == word.casefold()), None)


def _has_the_data(panel: Panel, right: Panel, tolerance: Tolerance) -> bool:
    with suppress(Mismatch):
        _compare_data(panel, right, tolerance, "")
        return True
    return False


def _compare_data(panel: Panel, right: Panel, tolerance: Tolerance, label: str) -> None:
    wanted = _by_kind([each for each in right.series if not _adorns(each, right)] or right.series)
    # Markers on a line, and further straight lines, do no harm.
    marks = [each for each in panel.series if "line" in wanted and lies_on(each, panel, wholly="points" in wanted)]
    given = _by_kind([each for each in panel.series if each not in marks])
    needed = _by_kind([each for each in panel.series if each not in marks and not is_straight(each)])
    if not needed.keys() <= wanted.keys() <= given.keys():
        shown, asked = (" and ".join(_KINDS.get(kind, "other things") for kind in each) for each in (given, wanted))
        raise Mismatch(f"{label} should show {asked}, but shows {shown or 'no series'}.")
    for kind, series in wanted.items():
        if not len(needed.get(kind, ())) <= len(series) <= len(given[kind]):
            message = f"{label} should have {count(len(series), kind)}"
            raise Mismatch(f"{message}, but has {len(given[kind])}.", f"{message}.")
        unmatched = sorted(given[kind], key=is_guide)
        for each in series:  # in any order
            differences = [difference(candidate, each, tolerance) for candidate in unmatched]
            if None not in differences:
                which = f"The line for “{printable(each.label, 40)}”" if len(series) > 1 and each.label else "It"
                closest = differences[0]
                if sum(not is_guide(other) for other in unmatched) > 1:
                    which, closest = which if each.label else "One of the lines", "is missing, or has wrong values"
                hint = f"{label} does not show the right data."
                raise Mismatch(f"{hint} {which} {closest}.", hint)
            del unmatched[differences.index(None)]
        if not all(map(is_straight, unmatched)):
            raise Mismatch(f"{label} has a line too many.")
    for axis, scale, right_scale in (("x", panel.xscale, right.xscale), ("y", panel.yscale, right.yscale)):
        if scale != right_scale:
            raise Mismatch(f"the {axis} axis of {label} should have a {right_scale} scale.")


def _adorns(series: Series, panel: Panel) -> bool:
    return is_guide(series) or lies_on(series, panel, wholly=True)


def _by_kind(series: list[Series]) -> dict[str, list[Series]]:
    """Points and bars are each taken together, as one call may draw them all."""
    kinds: dict[str, list[Series]] = {}
    for each in sorted(series, key=lambda each: each.kind):
        kinds.setdefault(each.kind, []).append(each)
    return {kind: [together(some)] if kind in {"points", "bars"} else some for kind, some in kinds.items()}
