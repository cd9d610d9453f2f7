"""Comparing sparse matrices, and arrays of text or of times."""

from typing import Any

import numpy as np

from lingrade.common.text import count
from lingrade.config import Tolerance
from lingrade.sandbox.tables import is_sparse, is_table
from lingrade.suite.compare.values import Mismatch, comparable, describe, show, wrong, wrong_form


def conform(actual: Any, expected: Any, label: str) -> Any:
    if not is_sparse(expected) and (is_table(actual) or isinstance(actual, list | tuple)):
        try:
            actual = np.asarray(actual, object)
        except ValueError:  # ragged
            raise wrong_form(actual, describe(expected), label) from None
    is_same_kind = is_sparse(actual) if is_sparse(expected) else isinstance(actual, np.ndarray)
    if not is_same_kind or actual.shape != expected.shape:
        raise wrong_form(actual, describe(expected), label)
    return actual


def select(actual: Any, expected: Any, part: str | int, label: str) -> tuple[Any, Any, str]:
    raise TypeError("check.part does not take an array apart")


def compare(actual: Any, expected: Any, tolerance: Tolerance, label: str) -> None:
    if is_sparse(expected):
        places, given, right = _stored_entries(actual, expected)
        differs = wrong(given, right, tolerance)
    else:
        places = np.indices(expected.shape).reshape(expected.ndim, -1).T
        given, right = (np.fromiter(map(comparable, array.flat), object, array.size) for array in (actual, expected))
        differs = np.array([one != other for one, other in zip(given, right, strict=True)], bool)
    if differs.any():
        first = int(differs.argmax())
        entry = f"Entry [{', '.join(map(str, places[first]))}] should be {show(comparable(right[first]))}"
        raise Mismatch(
            f"{label} has the right shape, but is wrong in {count(int(differs.sum()), 'place')}. {entry}, but is "
            f"{show(comparable(given[first]))}.",
            f"{label} has the right form, but not the right value.",
        )


def as_list(array: np.ndarray) -> Any:
    return (array.astype(f"{array.dtype.kind}8[us]") if array.dtype.kind in "Mm" else array).tolist()


def _stored_entries(actual: Any, expected: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each place where either has an entry, and what each has there. Neither is ever made dense."""
    both = [matrix.tocoo() for matrix in (actual, expected)]
    places, which = np.unique(np.hstack([matrix.coords for matrix in both]).T, axis=0, return_inverse=True)
    entries = []
    for matrix, own in zip(both, np.split(which.ravel(), [len(both[0].data)]), strict=True):
        values = np.zeros(len(places), np.result_type(matrix.data.real, np.int64))
        np.add.at(values, own, matrix.data.real)
        entries.append(values)
    return places, entries[0], entries[1]
