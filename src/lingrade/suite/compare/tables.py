"""Comparing DataFrames and Series: their columns, then their rows, then their values.

A column is compared by what it holds, whatever its dtype: 1 is 1.0, a category is its text, and all that is missing is
alike. A Series' name is not compared.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from itertools import pairwise
from typing import Any

import numpy as np

from lingrade.common.text import code_list, count, printable
from lingrade.config import Tolerance
from lingrade.sandbox.tables import is_table
from lingrade.suite.compare.values import Mismatch, comparable, describe, show, wrong, wrong_form

_MOST_NAMED = 5
_MOVED = "moved by the grader"
_FEW_TIES = 5  # fewer may be in some order by chance


class OtherColumns(Mismatch):
    """Where many answers are right, that need be no fault."""


def conform(actual: Any, expected: Any, label: str) -> Any:
    """It has the right columns, in any order. Its rows are left to `compare`."""
    if expected.ndim == 1 and isinstance(actual, dict):
        return _as_series(actual, expected)
    is_flat = isinstance(actual, list | tuple) or (isinstance(actual, np.ndarray) and actual.ndim == 1)
    if expected.ndim == 1 and is_flat and _is_numbered(expected):
        return sys.modules["pandas"].Series(actual)
    if not is_table(actual) or actual.ndim != expected.ndim:
        raise wrong_form(actual, describe(expected), label)
    if expected.ndim == 2:
        actual = _indexed_like(actual, expected)
        given, right = Counter(_labels(actual.columns)), Counter(_labels(expected.columns))
        if right - given:
            raise _lacks_columns(actual, right - given, label)
        if given - right:
            message = f"{label} should not have the {_named('column', given - right)}."
            raise OtherColumns(message, f"{label} has a column too many.")
    return actual


def _indexed_like(actual: Any, expected: Any) -> Any:
    """A key, such as that of a `groupby`, may be a column or the index. It is put where the reference has it."""
    own = [name for name in actual.index.names if name is not None]
    wanted = [*expected.index.names] if None not in expected.index.names else []
    given, right = _labels(actual.columns), _labels(expected.columns)
    moved = [name for name in own if name in right] + [name for name in wanted if name in given and name not in right]
    names = [*own, *given]
    if not moved or actual.columns.nlevels > 1 or len({*names}) < len(names) or not {*wanted} <= {*names}:
        return actual
    table = actual.reset_index(own) if own else actual
    table = table.set_index(wanted) if wanted else table
    table.attrs[_MOVED] = moved[0]
    return table


def _as_series(actual: dict[Any, Any], expected: Any) -> Any:
    """The order of a dict counts only where the reference is sorted by its values."""
    series = sys.modules["pandas"].Series(list(actual.values()), list(actual), object)
    given, right = _labels(series.index), _labels(expected.index)
    is_ranked = expected.is_monotonic_increasing or expected.is_monotonic_decreasing
    return series.iloc[_positions(given, right)] if Counter(given) == Counter(right) and not is_ranked else series


def select(actual: Any, expected: Any, part: str | int, label: str) -> tuple[Any, Any, str]:
    """One column, or one entry of a Series."""
    if expected.ndim == 1:
        actual = conform(actual, expected, label)
    elif not is_table(actual) or actual.ndim != 2:
        raise wrong_form(actual, describe(expected), label)
    else:
        actual = _indexed_like(actual, expected)
    given, right = (_labels(table.axes[-1]) for table in (actual, expected))
    if part not in right:
        raise KeyError(f"the right answer has no {'column' if expected.ndim == 2 else 'row'} {part!r}")
    position = right.index(part)
    if given.count(part) != 1:
        message = f"{label} should have one row `{part}`."
        raise _lacks_columns(actual, [part], label) if expected.ndim == 2 else Mismatch(message)
    if expected.ndim == 1:
        return comparable(actual.iloc[given.index(part)]), comparable(expected.iloc[position]), f"`{part}` of {label}"
    return actual.iloc[:, given.index(part)], expected.iloc[:, position], f"the column `{part}` of {label}"


def compare(actual: Any, expected: Any, tolerance: Tolerance, label: str) -> None:
    if _MOVED in actual.attrs and not tolerance.any_index:
        key = actual.attrs[_MOVED]
        place = (
            "as its index, which `set_index` sets" if key in expected.index.names else "as a column: `reset_index()`"
        )
        raise Mismatch(f"{label} should have `{_text(key)}` {place}.")
    if expected.ndim == 2 and _labels(actual.columns) != _labels(expected.columns):
        if not tolerance.any_column_order:
            order = code_list(map(_text, _labels(expected.columns)[:12]))
            hint = f"{label} has its columns in another order."
            raise Mismatch(f"{hint} They should start {order}.", hint)
        actual = actual.iloc[:, _positions(_labels(actual.columns), _labels(expected.columns))]
    by_label = not (tolerance.any_row_numbers and _is_numbered(expected))
    _compare_rows(actual, expected, by_label, label)
    try:
        _compare_in_order(actual, expected, by_label, tolerance, label)
    except Mismatch as as_given:
        try:
            _compare_in_order(_sorted(actual, by_label), _sorted(expected, by_label), by_label, tolerance, label)
        except Mismatch as when_sorted:
            raise when_sorted if tolerance.any_row_order or by_label else as_given from None
        if not (tolerance.any_row_order or _differs_only_in_ties(actual, expected, by_label, tolerance)):
            hint = f"{label} has the right rows, but in another order."
            raise Mismatch(f"{hint} As it stands, {as_given}", hint) from None


def numbers_of(actual: Any, expected: Any) -> tuple[np.ndarray | None, np.ndarray | None]:
    """The columns of numbers of each, as an array, if the two agree in their labels and in all other columns."""
    try:
        actual = conform(actual, expected, "")
    except Mismatch:
        return None, None
    axes = slice(int(_is_numbered(expected)), None)
    if len(actual) != len(expected) or [*map(_labels, actual.axes[axes])] != [*map(_labels, expected.axes[axes])]:
        return None, None
    given, right = ([_labels(column, exact=True) for _, column in _columns(table)] for table in (actual, expected))
    numeric = [place for place, column in enumerate(right) if _contents(column) == _contents(given[place]) == "numbers"]
    if not numeric or any(given[place] != right[place] for place in range(len(right)) if place not in numeric):
        return None, None
    one, other = (np.array([columns[place] for place in numeric], float).T for columns in (given, right))
    return one, other


def _compare_rows(actual: Any, expected: Any, by_label: bool, label: str) -> None:
    size = f"{label} should have {count(len(expected), 'row')}, but has {len(actual)}."
    hint = f"{label} has too {'few' if len(actual) < len(expected) else 'many'} rows."
    if len(actual) == len(expected):
        size = hint = f"{label} has other row labels, in its index, than it should."
    given, right = (Counter(_labels(table.index) if by_label else ()) for table in (actual, expected))
    holds, should_hold = _contents([*given]), _contents([*right])
    if right - given and holds and should_hold and holds != should_hold and not _is_numbered(actual):
        raise Mismatch(f"the index of {label} should hold {should_hold}, but holds {holds}.")
    if right - given:
        advice = " Its rows are only numbered, as after `reset_index()`." if _is_numbered(actual) else ""
        raise Mismatch(f"{size} It lacks the {_named('row', right - given)}.{advice}", hint)
    if given - right:
        raise Mismatch(f"{size} It should not have the {_named('row', given - right)}.", hint)
    if len(actual) != len(expected):
        raise Mismatch(size, hint)


def _compare_in_order(actual: Any, expected: Any, by_label: bool, tolerance: Tolerance, label: str) -> None:
    if by_label and _labels(actual.index) != _labels(expected.index):
        pairs = zip(_labels(actual.index), _labels(expected.index), strict=True)
        given, right = next(pair for pair in pairs if pair[0] != pair[1])
        raise Mismatch(f"the row `{_text(given)}` is where `{_text(right)}` belongs.")
    for (_, column), (name, right_column) in zip(_columns(actual), _columns(expected), strict=True):
        if column.reset_index(drop=True).equals(right_column.reset_index(drop=True)):
            continue
        where = label if expected.ndim == 1 else f"the column `{_text(comparable(name))}` of {label}"
        given, right = _labels(column, exact=True), _labels(right_column, exact=True)
        holds, should_hold = _contents(given), _contents(right)
        if holds != should_hold and holds and should_hold:
            raise Mismatch(f"{where} should hold {should_hold}, but holds {holds}.")
        if should_hold == "numbers":
            numbers = np.array(given, float), np.array(right, float)
            are_whole = all(type(entry) is not float for entry in right)
            allowed = tolerance.model_copy(update={"relative": 0}) if are_whole else tolerance
            differs = wrong(*numbers, allowed, is_mixed=True)
        else:
            differs = np.array([one != other for one, other in zip(given, right, strict=True)], bool)
        if differs.any():
            first = int(differs.argmax())
            row = f"`{_text(comparable(actual.index[first]))}`"
            values = f"should be {_entry(right[first])}, but is {_entry(given[first])}"
            raise Mismatch(
                f"{where} is wrong in {differs.sum()} of {count(len(right), 'row')}. The row {row} {values}.",
                f"{where} does not have the right values.",
            )


def _differs_only_in_ties(actual: Any, expected: Any, by_label: bool, tolerance: Tolerance) -> bool:
    groups = _tied_groups(expected, by_label) if tolerance.any_tie_order else None
    if not groups:
        return False
    one, other = (_sorted(table, by_label, groups) for table in (actual, expected))
    with suppress(Mismatch):
        _compare_in_order(one, other, by_label, tolerance, "")
        return True
    return False


def _tied_groups(table: Any, by_label: bool) -> list[int] | None:
    """A number for each row, shared by those that tie in all that the table is sorted by. None if it is not sorted."""
    steps = [step for _, column in _columns(table) for step in _steps(column)]
    index = _steps(table.index) if by_label else []  # only as the first key: `groupby` leaves ties in its order
    tied = np.ones(len(table) - 1, bool)
    while keys := [step for step in steps + index if len({*step[tied]} - {0}) == 1]:
        tied, index = tied & ~np.any(keys, axis=0), []
        if tied.sum() < _FEW_TIES:
            break
    return None if tied.all() else [0, *np.cumsum(~tied).tolist()]


def _steps(column: Any) -> list[np.ndarray]:
    """1 where it rises to the next row, and -1 where it falls; with missing values as the least, and as the most."""
    ranks = ([(end,) if entry is None else _rank(entry, 12) for entry in _labels(column)] for end in (-1, 3))
    return [np.array([(a < b) - (a > b) for a, b in pairwise(each)]) for each in ranks]


def _sorted(table: Any, by_label: bool, groups: list[int] | None = None) -> Any:
    """In an order that rounding does not change: by label, by the columns without fractions, then by the others."""
    columns = [_labels(column) for _, column in _columns(table)]
    columns.sort(key=lambda entries: any(type(entry) is float and entry % 1 for entry in entries))
    columns[:0] = [*filter(None, [groups]), *[_labels(table.index)] * by_label]
    rows = [(_rank(row, 5), _rank(row, 17)) for row in zip(*columns, strict=True)]
    return table.iloc[sorted(range(len(rows)), key=rows.__getitem__)] if rows else table


def _rank(entry: Any, digits: int) -> tuple[Any, ...]:
    if isinstance(entry, tuple):
        return 0, [_rank(part, digits) for part in entry]
    if isinstance(entry, int | float):
        return 1, float(f"{entry:.{digits}g}") if entry % 1 else entry
    return 2, str(entry)


def _columns(table: Any) -> Iterable[tuple[Any, Any]]:
    return table.items() if table.ndim == 2 else [(None, table)]


def _labels(values: Any, exact: bool = False) -> list[Any]:
    entries = values.tolist()
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "biu":
        return entries  # type: ignore[no-any-return]
    kept = (entry if exact and type(entry) is float and entry == entry else comparable(entry) for entry in entries)
    return [entry if entry.__hash__ else repr(entry) for entry in kept]


def _positions(given: list[Any], right: list[Any]) -> list[int]:
    """Where each right label is among the given ones. A label may occur twice."""
    places = defaultdict(list)
    for position, label in enumerate(given):
        places[label].append(position)
    return [places[label].pop(0) for label in right]


def _is_numbered(table: Any) -> bool:
    """Whether its index only counts rows, as it does after reading a file and filtering it."""
    is_counted = table.ndim == 1 and table.name in ("count", "proportion")  # by `value_counts`
    return not is_counted and table.index.nlevels == 1 and table.index.name is None and table.index.dtype.kind in "iu"


def _contents(entries: list[Any]) -> str:
    words = {int | float: "numbers", str: "text", date: "dates", timedelta: "lengths of time"}
    types = set(map(type, entries)) - {type(None)}
    found = {next((word for kind, word in words.items() if issubclass(each, kind)), "other things") for each in types}
    return " and ".join(sorted(found))


def _lacks_columns(actual: Any, lacking: Iterable[Any], label: str) -> Mismatch:
    lacking = list(lacking)
    found = f" It has the {_named('column', _labels(actual.columns), 12)}." if len(actual.columns) else ""
    if not _is_numbered(actual) and {*lacking} <= {*_labels(actual.index)}:
        found = " It has that among its rows. Are its rows and columns swapped?"
    return OtherColumns(f"{label} lacks the {_named('column', lacking)}.{found}", f"{label} lacks a column.")


def _named(noun: str, labels: Iterable[Any], most: int = _MOST_NAMED) -> str:
    listed = list(labels)
    more = f", and {len(listed) - most} more" if len(listed) > most else ""
    return f"{noun}{'s' * (len(listed) > 1)} {code_list(map(_text, listed[:most]))}{more}"


def _text(label: Any) -> str:
    return printable(label, 40) if isinstance(label, str) else show(label)


def _entry(value: Any) -> str:
    return "missing" if value is None else show(value)
