"""How an answer differs from the reference's: type, then shape, then values.

Lenient on form (a list for an array, a NumPy scalar for a float), strict on shapes and values.
`values` has numbers and arrays; `tables`, `matrices` and `plots` each have `conform` and `compare` for their own kind.
"""

from collections import deque
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import islice
from typing import Any

import numpy as np

from lingrade.common.text import code_list, printable
from lingrade.config import Tolerance
from lingrade.sandbox.codec import Opaque
from lingrade.sandbox.plots import Plot
from lingrade.sandbox.script import INSTANCE, SELF
from lingrade.sandbox.tables import is_sparse, is_table
from lingrade.suite.compare import matrices, plots, tables
from lingrade.suite.compare.values import Mismatch, as_numbers, describe, difference, wrong, wrong_form

__all__ = [
    "RESULT",
    "ROUNDING",
    "Mismatch",
    "agree",
    "as_numbers",
    "compare",
    "conform",
    "describe",
    "has_objects",
    "is_finite",
    "is_telling",
    "leaves",
    "numbers_in",
    "select",
]

RESULT = "the result"
ROUNDING = Tolerance(relative=1e-10, absolute=1e-12)  # what the order of a calculation can change


def conform(actual: Any, expected: Any, label: str = RESULT) -> Any:
    """The answer in the reference's types, once it has the reference's structure and shapes."""
    if actual is None and expected is not None and label == RESULT:
        raise Mismatch("the function returned None. Is a `return` missing?")
    if kind := _own_kind(expected):
        return kind.conform(actual, expected, label)
    actual = _plain(actual, expected)
    if isinstance(expected, dict):
        return {key: conform(item, right, name) for key, name, item, right in _items(actual, expected, label)}
    if _is_record(expected):
        items = [conform(item, right, name) for _, name, item, right in _items(actual, expected, label)]
        return getattr(expected, "_make", tuple)(items)
    if isinstance(expected, int) and isinstance(actual, int):  # of any size
        return actual
    for single in (type(None), str, set, date, timedelta, Opaque):
        if isinstance(expected, single):
            if not isinstance(actual, single):
                raise _wrong_form(actual, expected, label)
            return actual
    array = as_numbers(actual)
    if array is None or array.shape != np.shape(expected):
        raise _wrong_form(actual if array is None else array, expected, label)
    return array if array.ndim else array.item()


def select(actual: Any, expected: Any, part: str | int, label: str = RESULT) -> tuple[Any, Any, str]:
    """One entry of each dict, tuple, table or figure, and what to call it."""
    if kind := _own_kind(expected):
        return kind.select(actual, expected, part, label)  # type: ignore[no-any-return]
    actual = _plain(actual, expected)
    if isinstance(expected, dict):
        if isinstance(actual, dict) and part in actual:  # the other keys are not this test's business
            actual = {part: actual[part]}
        expected = {part: expected[part]}
    elif isinstance(part, str):
        if part not in getattr(expected, "_fields", ()):
            raise KeyError(f"the right answer is {describe(expected)}, which has no part {part!r}")
        part = expected._fields.index(part)
    if actual is None:
        conform(actual, expected, label)
    return next((item, right, name) for key, name, item, right in _items(actual, expected, label) if key == part)


def compare(actual: Any, expected: Any, tolerance: Tolerance, label: str = RESULT) -> None:
    """Raises Mismatch unless they agree."""
    for name, item, right in leaves(conform(actual, expected, label), expected, label):
        if kind := _own_kind(right):
            kind.compare(item, right, tolerance, name)
        elif (places := wrong(item, right, tolerance)).any():
            hint = f"{name} has the right form, but not the right value."
            raise Mismatch(f"{name} {difference(item, right, places)}.", hint)


def agree(actual: Any, expected: Any, tolerance: Tolerance) -> bool:
    try:
        for name, item, right in leaves(conform(actual, expected), expected):
            if kind := _own_kind(right):
                kind.compare(item, right, tolerance, name)
            elif wrong(item, right, tolerance).any():  # without putting it into words, which takes longer
                return False
    except Mismatch:
        return False
    return True


def _own_kind(expected: Any) -> Any:
    """The module that compares such a value, unless it is this one."""
    if isinstance(expected, np.ndarray):
        return matrices if expected.dtype.kind in "OUMm" else None
    if isinstance(expected, Plot | plots.Part):
        return plots
    return tables if is_table(expected) else matrices if is_sparse(expected) else None


def _plain(actual: Any, expected: Any) -> Any:
    """A table or an array of text, where a dict, a list or numbers are expected."""
    if is_table(actual):
        if isinstance(expected, dict):
            return actual.to_dict() if actual.ndim == 1 and actual.index.is_unique else actual
        if not isinstance(expected, list | tuple | np.ndarray):
            return actual
        actual = actual.to_numpy()
    is_text = isinstance(actual, np.ndarray) and actual.dtype.kind in "OUMm"
    return matrices.as_list(actual) if is_text else actual


def has_objects(value: Any) -> bool:
    """Whether any of it is no plain data."""
    if isinstance(value, dict | list | tuple | deque):
        return any(map(has_objects, value.values() if isinstance(value, dict) else value))
    return isinstance(value, Opaque)


def is_telling(value: Any) -> bool:
    """Whether it is evidence on its own. Errors, None and NaN look alike whatever their cause."""
    numbers = numbers_in(value)
    if numbers.size:
        return bool(np.isfinite(numbers).any())
    return bool(_own_kind(value)) or (
        isinstance(value, str | set | list | tuple | dict | date | timedelta) and bool(value)
    )


def is_finite(value: Any) -> bool:
    return bool(np.isfinite(numbers_in(value)).all())


def numbers_in(value: Any) -> np.ndarray:
    """All its numbers, in one flat array."""
    if isinstance(value, dict) or _is_record(value):
        parts = value.values() if isinstance(value, dict) else value
        return np.concatenate([np.empty(0), *map(numbers_in, parts)])
    array = as_numbers(value)
    return np.empty(0) if array is None else array.astype(float).ravel()


def leaves(actual: Any, expected: Any, label: str = RESULT) -> Iterator[tuple[str, Any, Any]]:
    """The innermost parts of an answer: what to call each, the student's value and the right one."""
    if isinstance(expected, dict) or _is_record(expected):
        for _, name, item, right in _items(actual, expected, label):
            yield from leaves(item, right, name)
    else:
        yield label, actual, expected


def _is_record(value: Any) -> bool:
    """Several results side by side, as opposed to one array written as a list."""
    return isinstance(value, tuple) or (isinstance(value, list) and as_numbers(value) is None)


def _items(actual: Any, expected: Any, label: str) -> Iterator[tuple[Any, str, Any, Any]]:
    """For each entry of a dict or tuple: its key, what to call it, the student's value and the right one."""
    if isinstance(expected, dict):
        if not isinstance(actual, dict):
            raise _wrong_form(actual, expected, label)
        missing = [repr(key) for key in expected if key not in actual]
        if missing:
            found = f" It has {code_list(printable(repr(key), 30) for key in islice(actual, 6))}." if actual else ""
            raise Mismatch(f"{label} has no key {code_list(missing)}.{found}", f"{label} lacks a key.")
        extra = [printable(repr(key), 30) for key in actual if key not in expected]
        if extra:
            raise Mismatch(f"{label} should not have the key {code_list(extra[:5])}.", f"{label} has a key too many.")
        for key, right in expected.items():
            yield key, f"`{key}`", actual[key], right
        return
    stacked = isinstance(actual, np.ndarray) and actual.ndim > 1
    if not (stacked or isinstance(actual, tuple | list)) or len(actual) != len(expected):
        raise _wrong_form(actual, expected, label)
    fields = getattr(expected, "_fields", None)
    for index, right in enumerate(expected):
        yield index, f"`{fields[index]}`" if fields else f"item {index} of {label}", actual[index], right


def _wrong_form(actual: Any, expected: Any, label: str) -> Mismatch:
    if hasattr(expected, "_fields"):
        wanted = f"the tuple `({', '.join(expected._fields)})`"
    elif isinstance(expected, list) and not _is_record(expected):
        wanted = describe(np.asarray(expected))
    elif isinstance(expected, Opaque) and expected not in (SELF, INSTANCE):
        wanted = "an object, such as a fitted model"  # its type may be the answer
    else:
        wanted = describe(expected)
    return wrong_form(actual, wanted, label)
