"""A known mistake that is one of several faults. It shows by itself in some test, or in some part of the result."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from lingrade.config import Tolerance
from lingrade.suite.catalogue import Variant
from lingrade.suite.compare import Mismatch, agree, as_numbers, leaves
from lingrade.suite.kinship import distance_from_right
from lingrade.suite.oracle import Call, Oracle

_OF_METHODS = Tolerance(relative=1e-3, absolute=1e-4)  # where a test judges, answers stop at different places
# Numbers that are wrong in just the same way, which rules chance out. A label may be one of only two.
_FEWEST_FRACTIONS, _FEWEST_LABELS = 2, 20
_MOST_ALIKE = 3  # a value that more mistakes give, as when a branch is wrongly taken, tells none from another


def partly_known(calls: Sequence[Call], failed: Collection[str], oracle: Oracle) -> Variant | None:
    """In one of the `failed` tests, all that the mistake gets wrong the answer gets wrong in just the same way."""
    distance = partial(distance_from_right, oracle)
    for test in failed:
        own = [call for call in calls if call.test == test]
        showing = sorted((each for each in oracle.mistakes if _shows(each, own, oracle)), key=distance)
        # Others that fit may be the nearest with something on top that this test does not see.
        nearest = [each for each in showing if distance(each) == distance(showing[0])]
        if len({each.explanation for each in nearest}) == 1 and len(showing) <= 2 * len(nearest):
            return nearest[0]
    return None


def _shows(mistake: Variant, calls: Sequence[Call], oracle: Oracle) -> bool:
    evidence = [np.empty(0)]
    for call in calls:
        tolerance = oracle.tolerance if call.exact else _OF_METHODS
        theirs, mistaken = _parts(call.reply.value, call), _parts(oracle.outcome(call.case, mistake).value, call)
        if not (theirs and len(theirs) == len(mistaken)):
            return False
        for position, ((item, right), (wrong, _)) in enumerate(zip(theirs, mistaken, strict=True)):
            if not agree(wrong, right, tolerance):
                if not agree(item, wrong, tolerance):
                    return False
                evidence.append(_telling(wrong, right, position, call, oracle))
    numbers = np.concatenate(evidence, axis=None)
    return bool((numbers * 64 % 1 != 0).sum() >= _FEWEST_FRACTIONS or numbers.size >= _FEWEST_LABELS * len(calls) > 0)


def _telling(wrong: Any, right: Any, position: int, call: Call, oracle: Oracle) -> np.ndarray:
    """The numbers of a wrong part, unless many faults would give them."""
    numbers, wanted = as_numbers(wrong), as_numbers(right)
    if numbers is None or wanted is None or numbers.shape != wanted.shape or not numbers.size:
        return np.empty(0)
    others = (_parts(oracle.outcome(call.case, each).value, call)[position : position + 1] for each in oracle.mistakes)
    alike = sum(agree(other, wrong, oracle.tolerance) for parts in others for other, _ in parts)
    is_echo = any(agree(wrong, each, oracle.tolerance) for each in call.case.arguments if not callable(each))
    is_flat = numbers.size > 1 and numbers.min() == numbers.max()
    return np.empty(0) if alike > _MOST_ALIKE or is_echo or is_flat or not np.isfinite(numbers).all() else numbers


def _parts(value: Any, call: Call) -> list[tuple[Any, Any]]:
    with suppress(Mismatch):
        return [] if value is None else [(item, right) for _, item, right in leaves(value, call.case.expected)]
    return []
