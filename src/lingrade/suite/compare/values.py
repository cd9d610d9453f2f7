"""Where two numbers, arrays or other single values differ, and the words for that."""

from datetime import date, datetime, timedelta
from typing import Any

import numpy as np

from lingrade.common.text import count, printable, sentence
from lingrade.config import Tolerance
from lingrade.sandbox.codec import Opaque
from lingrade.sandbox.plots import Plot
from lingrade.sandbox.script import INSTANCE, SELF
from lingrade.sandbox.tables import is_missing, is_sparse, is_table

_EXACT = (str, set, int, type(None), date, timedelta, Opaque)  # what is not compared as an array


class Mismatch(Exception):
    """The message is for the student. The hint says as much as it can without a hidden value."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.hint = sentence(hint or message)


def show(value: Any) -> str:
    text = f"{{{', '.join(sorted(map(repr, value)))}}}" if isinstance(value, set) else repr(value)
    if isinstance(value, date | timedelta | float):
        text = (
            f"{value:.7g}".replace("nan", "NaN") if isinstance(value, float) else str(value).removesuffix(" 00:00:00")
        )
    return describe(value) if isinstance(value, Opaque) else printable(text, 80)


def describe(value: Any) -> str:
    match value:
        case None:
            return "None"
        case Opaque() if value in (SELF, INSTANCE):
            return "the object itself" if value == SELF else "an object of the class"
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
        case date() | timedelta():
            return "a date" if isinstance(value, date) else "a length of time"
        case Plot():
            return "a figure"
    if is_table(value):
        return "a DataFrame" if value.ndim == 2 else "a Series"
    return f"a sparse matrix of shape {value.shape}" if is_sparse(value) else "a single number"


def wrong_form(actual: Any, wanted: str, label: str) -> Mismatch:
    return Mismatch(f"{label} should be {wanted}, but is {describe(actual)}.")


def as_numbers(value: Any) -> np.ndarray | None:
    if is_table(value):  # its numbers mean nothing without its labels
        return None
    try:
        array = np.asarray(value)
    except (ValueError, MemoryError):  # ragged
        return None
    if array.dtype.kind == "c" and not array.imag.any():
        return array.real
    return array if array.dtype.kind in "biuf" else None


def wrong(actual: Any, expected: Any, tolerance: Tolerance, is_mixed: bool = False) -> np.ndarray:
    """Where two values of the same form differ. The entries of one that `is_mixed` may be in different units."""
    if isinstance(expected, _EXACT):
        near = isinstance(expected, int) and abs(actual - expected) <= tolerance.absolute
        return np.asarray(_moment(actual) != _moment(expected) and not near)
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
            median = ordered[(len(ordered) - 1) // 2]
            size = np.maximum(size, min(median, 1) if is_mixed else median)
        close = finite & (np.abs(actual - expected) <= relative * size + tolerance.absolute)
    return np.asarray(differs & ~close & ~(np.isnan(actual) & np.isnan(expected)))


def difference(actual: Any, expected: Any, places: np.ndarray) -> str:
    if isinstance(expected, _EXACT):
        return f"should be {show(expected)}, but is {show(actual)}"
    actual, expected = np.asarray(actual, float), np.asarray(expected, float)
    with np.errstate(all="ignore"):
        error = np.nan_to_num(np.abs(actual - expected), nan=np.inf)
    worst = np.unravel_index(np.argmax(np.where(places, error, -1)), places.shape)
    values = f"should be {expected[worst]:.7g}, but is {actual[worst]:.7g}".replace("nan", "NaN")
    if not places.ndim:
        return values
    share = f"{places.sum()} of {count(places.size, 'place')}"
    return f"has the right shape, but is wrong in {share}. Entry [{', '.join(map(str, worst))}] {values}"


def comparable(value: Any) -> Any:
    """One entry of a column or of an array of labels. All that is missing is None."""
    if isinstance(value, np.generic):
        value = value.astype(f"{value.dtype.kind}8[us]").item() if value.dtype.kind in "Mm" else value.item()
    if isinstance(value, np.ndarray | list | tuple):
        return tuple(map(comparable, np.atleast_1d(value) if isinstance(value, np.ndarray) else value))
    if is_missing(value) or (isinstance(value, float) and value != value):
        return None
    return float(f"{value:.10g}") if isinstance(value, float) else _moment(value)


def _moment(value: Any) -> Any:
    """A date is the same as its midnight."""
    return datetime(value.year, value.month, value.day) if type(value) is date else value
