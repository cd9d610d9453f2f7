"""A known mistake that is one of several faults. It shows by itself in some test, or in some part of the result."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

from lingrade.config import Tolerance
from lingrade.suite.catalogue import Variant
from lingrade.suite.compare import Mismatch, agree, is_finite, leaves, numbers_in
from lingrade.suite.kinship import distance_from_right
from lingrade.suite.oracle import Call, Oracle

_OF_METHODS = Tolerance(relative=1e-3, absolute=1e-4)  # where a test judges, answers stop at different places
# Numbers that are wrong in just the same way, which rules chance out. A label may be one of only two.
_FEWEST_FRACTIONS, _FEWEST_LABELS = 2, 20


def partly_known(calls: Sequence[Call], failed: Collection[str], oracle: Oracle) -> Variant | None:
    """In one of the `failed` tests, all that the mistake gets wrong the answer gets wrong in just the same way."""
    for test in failed:
        own = [call for call in calls if call.test == test]
        showing = sorted(
            (each for each in oracle.mistakes if _shows(each, own, oracle)),
            key=lambda each: distance_from_right(oracle, each),
        )
        # Others that fit may be the nearest with something on top that this test does not see.
        nearest = [
            each for each in showing if distance_from_right(oracle, each) == distance_from_right(oracle, showing[0])
        ]
        if len({each.explanation for each in nearest}) == 1 and len(showing) <= 2 * len(nearest):
            return nearest[0]
    return None


def _shows(mistake: Variant, calls: Sequence[Call], oracle: Oracle) -> bool:
    fractions = labels = 0
    for call in calls:
        tolerance = oracle.tolerance if call.exact else _OF_METHODS
        theirs, mistaken = (
            _parts(reply.value, call.case.expected) for reply in (call.reply, oracle.outcome(call.case, mistake))
        )
        if not (theirs and len(theirs) == len(mistaken)):
            return False
        for (item, right), (wrong, _) in zip(theirs, mistaken, strict=True):
            if not agree(wrong, right, tolerance):
                if not agree(item, wrong, tolerance):
                    return False
                numbers = numbers_in(wrong)
                is_echo = any(agree(wrong, each, tolerance) for each in call.case.arguments if not callable(each))
                if (
                    is_finite(wrong)
                    and not is_echo
                    and numbers.size
                    and (numbers.size == 1 or numbers.min() < numbers.max())
                ):
                    fractions += int((numbers * 64 % 1 != 0).sum())
                    labels += numbers.size
    return fractions >= _FEWEST_FRACTIONS or labels >= _FEWEST_LABELS * len(calls) > 0


def _parts(value: Any, expected: Any) -> list[tuple[Any, Any]]:
    with suppress(Mismatch):
        return [] if value is None else [(item, right) for _, item, right in leaves(value, expected)]
    return []
