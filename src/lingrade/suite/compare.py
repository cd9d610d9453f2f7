"""How an answer differs from the reference's: type, then shape, then values.

Lenient on form (a list for an array, a NumPy scalar for a float), strict on shapes and values.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from lingrade.common.text import code_list, count, printable, sentence
from lingrade.config import Tolerance
from lingrade.sandbox.codec import Opaque

_EXACT = (str, set, int, type(None))  # what is not compared as an array
RESULT = "the result"
ROUNDING = Tolerance(relative=1e-10, absolute=1e-12)  # what the order of a calculation can change


class Mismatch(Exception):
    """The message is for the student. The hint says as much as it can without a hidden value."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.hint = sentence(hint or message)


def conform(actual: Any, expected: Any, label: str = RESULT) -> Any:
    """The answer in the reference's types, once it has the reference's structure and shapes."""
    if actual is None and expected is not None and label == RESULT:
        raise Mismatch("the function returned None. Is a `return` missing?")
    if isinstance(expected, dict):
        return {key: conform(item, right, name) for key, name, item, right in _items(actual, expected, label)}
    if _is_record(expected):
        items = [conform(item, right, name) for _, name, item, right in _items(actual, expected, label)]
        return getattr(expected, "_make", tuple)(items)
    if isinstance(expected, int) and isinstance(actual, int):  # of any size
        return actual
    if expected is None or isinstance(expected, str | set):
        if type(actual) is not type(expected):
            raise _wrong_form(actual, expected, label)
        return actual
    array = as_numbers(actual)
    if array is None or array.shape != np.shape(expected):
        raise _wrong_form(actual if array is None else array, expected, label)
    return array if array.ndim else array.item()


def select(actual: Any, expected: Any, part: str | int) -> tuple[Any, Any, str]:
    """One entry of each dict or tuple, and what to call it."""
    if isinstance(expected, dict):
        if isinstance(actual, dict) and part in actual:  # the other keys are not this test's business
            actual = {part: actual[part]}
        expected = {part: expected[part]}
    elif isinstance(part, str):
        part = expected._fields.index(part)
    if actual is None:
        conform(actual, expected)
    return next((item, right, name) for key, name, item, right in _items(actual, expected, RESULT) if key == part)


def compare(actual: Any, expected: Any, tolerance: Tolerance, label: str = RESULT) -> None:
    """Raises Mismatch unless they agree."""
    for name, item, right in leaves(conform(actual, expected, label), expected, label):
        wrong = _wrong(item, right, tolerance)
        if wrong.any():
            hint = f"{name} has the right form, but not the right value."
            raise Mismatch(f"{name} {_difference(item, right, wrong)}.", hint)


def _show(value: Any) -> str:
    text = f"{{{', '.join(sorted(map(repr, value)))}}}" if isinstance(value, set) else repr(value)
    return printable(text, 80)


def agree(actual: Any, expected: Any, tolerance: Tolerance) -> bool:
    try:
        pairs = leaves(conform(actual, expected), expected)
        return not any(_wrong(item, right, tolerance).any() for _, item, right in pairs)
    except Mismatch:
        return False


def is_telling(value: Any) -> bool:
    """Whether it is evidence on its own. Errors, None and NaN look alike whatever their cause."""
    numbers = numbers_in(value)
    if numbers.size:
        return bool(np.isfinite(numbers).any())
    return isinstance(value, str | set | list | tuple | dict) and bool(value)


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


def describe(value: Any) -> str:
    match value:
        case None:
            return "None"
        case Opaque(type_name):
            return f"an object of type `{printable(type_name, 60)}`"
        case np.random.Generator():
            return "a random generator"
        case str():
            return "a string"
        case dict():
            return "a dict"
        case set():
            return "a set"
        case tuple() | list():
            return f"a {'list' if isinstance(value, list) else 'tuple'} of {count(len(value), 'item')}"
        case np.ndarray() if value.ndim:
            return f"an array of shape {value.shape}"
    return "a single number"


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
    else:
        wanted = describe(expected)
    return Mismatch(f"{label} should be {wanted}, but is {describe(actual)}.")


def as_numbers(value: Any) -> np.ndarray | None:
    try:
        array = np.asarray(value)
    except (ValueError, MemoryError):  # ragged
        return None
    if array.dtype.kind == "c" and not array.imag.any():
        return array.real
    return array if array.dtype.kind in "biuf" else None


def _wrong(actual: Any, expected: Any, tolerance: Tolerance) -> np.ndarray:
    """Where two values of the same form differ."""
    if isinstance(expected, _EXACT):
        near = isinstance(expected, int) and abs(actual - expected) <= tolerance.absolute
        return np.asarray(actual != expected and not near)
    actual, expected = np.asarray(actual), np.asarray(expected)
    differs = np.asarray(actual != expected)
    if {actual.dtype.kind, expected.dtype.kind} <= {"i", "u", "b"} or not differs.any():
        return differs
    relative = tolerance.relative if expected.dtype.kind == "f" else 0  # counts and labels are exact
    actual, expected = actual.astype(float), expected.astype(float)
    with np.errstate(all="ignore"):
        size = np.abs(expected)
        finite = np.isfinite(expected)
        if size.size > 1 and finite.any():
            # An entry that happens to lie near zero is held to the precision of the median one.
            ordered = np.sort(size[finite])
            size = np.maximum(size, ordered[(len(ordered) - 1) // 2])
        close = finite & (np.abs(actual - expected) <= relative * size + tolerance.absolute)
    return np.asarray(differs & ~close & ~(np.isnan(actual) & np.isnan(expected)))


def _difference(actual: Any, expected: Any, wrong: np.ndarray) -> str:
    if isinstance(expected, _EXACT):
        return f"should be {_show(expected)}, but is {_show(actual)}"
    actual, expected = np.asarray(actual, float), np.asarray(expected, float)
    with np.errstate(all="ignore"):
        error = np.nan_to_num(np.abs(actual - expected), nan=np.inf)
    worst = np.unravel_index(np.argmax(np.where(wrong, error, -1)), wrong.shape)
    values = f"should be {expected[worst]:.7g}, but is {actual[worst]:.7g}".replace("nan", "NaN")
    if not wrong.ndim:
        return values
    places = f"{wrong.sum()} of {count(wrong.size, 'place')}"
    return f"has the right shape, but is wrong in {places}. Entry [{', '.join(map(str, worst))}] {values}"
