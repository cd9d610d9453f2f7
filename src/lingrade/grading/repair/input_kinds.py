"""What can be said of an input in plain words, and the one such thing that all failing inputs have in common."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import permutations
from math import comb
from typing import Any

import numpy as np

from lingrade.suite.compare import as_numbers
from lingrade.suite.oracle import Case

_BY_CHANCE = 1e-3
_FEWEST_RIGHT = 8
_UNSAID = "~"  # before a fact that only tells which inputs an exercise covers


def facts_of(names: Sequence[str], arguments: Sequence[Any]) -> dict[str, bool]:
    given = [(f"`{name}`", value) for name, value in zip(names, arguments, strict=False)]
    facts = [fact for name, value in given for fact in _of_one(name, value)]
    facts += [fact for one, other in permutations(given, 2) for fact in _of_two(*one, *other)]
    return {words: bool(holds) for words, holds in facts}


@lru_cache(maxsize=4096)
def facts_in(case: Case) -> dict[str, bool]:
    return facts_of(case.script.parameters, case.arguments)


def kind_that_fails(cases: Sequence[Case], are_right: Sequence[bool]) -> str | None:
    """The narrowest fact that holds for every failing input. Most inputs that have it must fail, and not by chance."""
    wrong = [facts_in(case) for case, is_right in zip(cases, are_right, strict=True) if not is_right]
    right = [facts_in(case) for case, is_right in zip(cases, are_right, strict=True) if is_right]
    found: list[tuple[int, int, str]] = []
    for words in wrong[0] if wrong else ():
        if words[0] != _UNSAID and all(facts.get(words) for facts in wrong):
            spared = sum(facts.get(words, False) for facts in right)
            chance = comb(len(wrong) + spared, spared) / comb(len(cases), len(wrong))
            if spared <= len(wrong) / 2 and len(right) - spared >= _FEWEST_RIGHT and chance < _BY_CHANCE:
                found.append((spared, len(found), words))
    return min(found)[2] if found else None


def _of_one(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, int | float) and not isinstance(value, bool):
        yield from ((f"{name} is 0", value == 0), (f"{name} is 1", value == 1), (f"{name} is negative", value < 0))
    if isinstance(value, np.ndarray) and value.ndim == 2:
        rows, columns = value.shape
        yield from ((f"{name} has one row", rows == 1), (f"{name} has one column", columns == 1))
        yield from ((f"{name} has several rows", rows > 1), (f"{name} has several columns", columns > 1))
        yield f"{name} has more columns than rows", columns > rows
        yield f"{name} is not square", columns != rows
    if isinstance(value, np.ndarray):
        yield f"{name} is a flat array", value.ndim == 1
        yield f"{name} has more than one axis", value.ndim > 1
        yield f"{name} holds integers", value.dtype.kind in "iu"
    if isinstance(value, list | tuple | str | dict | set) or (isinstance(value, np.ndarray) and value.ndim == 1):
        yield from ((f"{name} is empty", not len(value)), (f"{name} has just one item", len(value) == 1))
        yield from _of_items(name, list(value))
    if isinstance(value, list | tuple):
        yield from ((f"{name} is a list", isinstance(value, list)), (f"{name} is a tuple", isinstance(value, tuple)))
        yield from (fact for column in _columns(name, value) for fact in _of_items(*column))
    numbers = as_numbers(value) if isinstance(value, list | tuple | np.ndarray) else None
    if numbers is not None and numbers.size:
        yield from ((f"{name} has a negative value", (numbers < 0).any()), (f"{name} has a 0", (numbers == 0).any()))
        yield f"{name} has a value of over 100 in size", (np.abs(numbers) > 100).any()
        if numbers.dtype.kind in "iu" and isinstance(value, np.ndarray):
            labels = np.unique(numbers)
            yield f"{name} has only one different value", len(labels) == 1
            yield f"{name} has more than two different values", len(labels) > 2
            yield f"the values in {name} are not 0, 1, 2 and so on", (labels != np.arange(len(labels))).any()


def _of_items(name: str, items: list[Any]) -> Iterator[tuple[str, Any]]:
    times = np.unique(list(map(repr, items)), return_counts=True)[1].max(initial=0)
    yield f"a value is repeated in {name}", times > 1
    yield f"a value occurs three times or more in {name}", times > 2
    yield f"no value is repeated in {name}", times <= 1
    with suppress(TypeError, ValueError):
        yield f"{_UNSAID}{name} is not sorted", items != sorted(items)
        yield f"{_UNSAID}{name} is not sorted downwards", items != sorted(items, reverse=True)


def _of_two(name: str, value: Any, other: str, items: Any) -> Iterator[tuple[str, Any]]:
    if not _is_sequence(items):
        return
    if _is_sequence(value):
        yield f"{_UNSAID}{name} is as long as {other}", len(value) == len(items)
    if not _is_atom(value):
        return
    atoms = list(_atoms(items))
    if isinstance(value, int):
        yield f"{name} is more than the length of {other}", value > len(items)
        yield f"{name} is the length of {other}", value == len(items)
    for where, some in ((other, atoms), *_columns(other, items)):
        yield f"{name} does not occur in {where}", value not in some
        yield f"{name} occurs in {where}", value in some
        yield f"{name} occurs more than once in {where}", some.count(value) > 1
    if not isinstance(value, str) and all(isinstance(atom, int | float) for atom in atoms):
        yield f"{name} is larger than all of {other}", atoms and value > max(atoms)
        yield f"{name} is smaller than all of {other}", atoms and value < min(atoms)
        yield f"{name} is the largest value in {other}", atoms and value == max(atoms)
        yield f"{name} lies between the ends of {other}", atoms and min(atoms) < value <= max(atoms)


def _columns(name: str, value: Any) -> Iterator[tuple[str, list[Any]]]:
    """Of a list of records."""
    if isinstance(value, list | tuple) and all(isinstance(item, list | tuple) for item in value):
        for position, column in enumerate(zip(*value, strict=False)):
            yield f"position {position} of the items of {name}", list(map(_plain, column))


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray) else value


def _is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)


def _is_atom(value: Any) -> bool:
    return isinstance(value, int | float | str) and not isinstance(value, bool)


def _atoms(value: Any) -> Iterator[Any]:
    if isinstance(value, np.ndarray):
        yield from value.ravel().tolist()
    elif isinstance(value, list | tuple):
        yield from (atom for item in value for atom in _atoms(item))
    else:
        yield value


def atoms_in(value: Any) -> list[Any]:
    return list(filter(_is_atom, _atoms(value)))
