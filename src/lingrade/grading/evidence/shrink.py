"""Making a failing input small and round. It knows only arrays, tables, lists, text and numbers."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from lingrade.sandbox.tables import is_table

Arguments = list[Any]
_Axis = tuple[int, int]  # which argument, and which of its axes


def shrink(arguments: Arguments, usual: Sequence[Arguments], still_fails: Callable[[Arguments], bool]) -> Arguments:
    """Goes below no size or count that occurs among the `usual` inputs, other than a size of 2."""

    def improve(candidates: Iterator[Arguments]) -> bool:
        nonlocal arguments
        found = next(filter(still_fails, candidates), None)
        arguments = found or arguments
        return found is not None

    # Axes that start out equally long are taken to be the same one, such as the rows of a table and of its targets.
    linked: dict[int, list[_Axis]] = defaultdict(list)
    for position, value in enumerate(arguments):
        for axis, size in enumerate(shape_of(value)):
            linked[size].append((position, axis))

    for _ in range(2):  # fewer columns may allow fewer rows
        for position in range(len(arguments)):
            improve(_lower(arguments, position, [each[position] for each in usual]))
        for _, axes in sorted(linked.items()):
            position, axis = axes[0]
            least = 1 if any(shape_of(each[position])[axis : axis + 1] == (1,) for each in usual) else 2
            while improve(_fewer(arguments, axes, least)):
                pass
    for position in range(len(arguments)):
        improve(_rounder(arguments, position))
    improve(_rounder_together(arguments))
    return arguments


def shape_of(value: Any) -> tuple[int, ...]:
    if isinstance(value, np.ndarray):
        return tuple(value.shape)
    if is_table(value):
        return (len(value),)  # its columns are the exercise's
    if isinstance(value, str):
        return (len(value.split(" ")),)
    return (len(value),) if isinstance(value, list) else ()


def _fewer(arguments: Arguments, axes: list[_Axis], least: int) -> Iterator[Arguments]:
    position, axis = axes[0]
    size = shape_of(arguments[position])[axis]
    for kept in _subsets(size, least):
        smaller = list(arguments)
        for position, axis in axes:
            smaller[position] = take(smaller[position], kept, axis)
        yield smaller


def _subsets(size: int, least: int) -> Iterator[list[int]]:
    """Which indices to keep. The boldest cuts come first, since most mistakes show on any few rows."""
    for keep in range(least, min(size - 1, 4)):
        yield list(range(keep))
    pieces = 2
    while size > least:
        pieces = min(pieces, size)
        for piece in range(pieces):
            kept = [index for index in range(size) if index * pieces // size != pieces - 1 - piece]
            if len(kept) >= least:
                yield kept
        if pieces >= min(size, 16):
            return
        pieces *= 2


def take(value: Any, kept: list[int], axis: int) -> Any:
    if isinstance(value, str):
        return " ".join(take(value.split(" "), kept, axis))
    if is_table(value):
        return value.iloc[kept]
    if not isinstance(value, np.ndarray):
        return [value[index] for index in kept]
    taken = value.take(kept, axis)
    if axis == value.ndim - 1 and _are_shares(value) and taken.sum(axis=-1).all():
        return taken / taken.sum(axis=-1, keepdims=True)
    return taken


def _are_shares(array: np.ndarray) -> bool:
    """Rows that add up to 1, as probabilities do, must go on doing so."""
    is_table = array.dtype == np.float64 and array.ndim > 0 and array.size > 0 and array.shape[-1] > 1
    return bool(is_table and (array >= 0).all() and (np.abs(array.sum(axis=-1) - 1) < 1e-12).all())


def _lower(arguments: Arguments, position: int, usual: list[Any]) -> Iterator[Arguments]:
    value = arguments[position]
    if type(value) is int and value > 0:
        least = max(1, min((each for each in usual if type(each) is int), default=value))
        for lower in dict.fromkeys([least, least + 1, least + 2, least + 4, value // 2]):
            if least <= lower < value:
                yield _with(arguments, position, lower)


def _rounder(arguments: Arguments, position: int) -> Iterator[Arguments]:
    value = arguments[position]
    if not isinstance(value, float) and not (isinstance(value, np.ndarray) and value.dtype.kind == "f" and value.size):
        return
    array = np.asarray(value)
    significant = [np.vectorize(lambda x, n=digits: float(f"{x:.{n}g}"))(array) for digits in (1, 2, 3, 4)]
    for rounded in [array.round(0), array.round(1), significant[0], array.round(2), *significant[1:]]:
        if np.array_equal(rounded, array):
            return
        if _are_shares(array):  # the largest takes up the slack
            largest = np.arange(array.shape[-1]) == array.argmax(axis=-1, keepdims=True)
            rounded = (rounded + largest * (1 - rounded.sum(axis=-1, keepdims=True))).round(12)
            if (rounded < 0).any():
                continue
        # A new zero makes a special case, and a rate or a probability must stay one.
        if ((rounded == 0) & (array != 0)).any() or (((array > 0) & (array < 1)).all() and (rounded >= 1).any()):
            continue
        rounded = (rounded + 0.0).astype(array.dtype)  # no -0.0
        yield _with(arguments, position, rounded if isinstance(value, np.ndarray) else float(rounded))


def _rounder_together(arguments: Arguments) -> Iterator[Arguments]:
    """Where a mistake shows only while two arguments hold the same number, neither can be rounded alone."""
    long = [position for position, value in enumerate(arguments) if _has_many_digits(value)]
    if len(long) < 2:
        return
    for digits in (1, 2):
        rounded = [value.round(digits) if position in long else value for position, value in enumerate(arguments)]
        if all(rounded[position].all() for position in long):
            yield rounded


def _has_many_digits(value: Any) -> bool:
    is_float = isinstance(value, np.ndarray) and value.dtype.kind == "f"
    return bool(is_float and (value != value.round(8)).any() and not _are_shares(value))


def _with(arguments: Arguments, position: int, value: Any) -> Arguments:
    return [*arguments[:position], value, *arguments[position + 1 :]]
