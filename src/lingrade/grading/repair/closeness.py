"""How near a reply is to the right one. The search goes on from edits that bring it nearer."""

from contextlib import suppress
from typing import Any

import numpy as np

from lingrade.config import Tolerance
from lingrade.sandbox.replies import Reply
from lingrade.sandbox.sightings import mark_of
from lingrade.suite.compare import Mismatch, agree, as_numbers, conform, is_finite, leaves, numbers_in, select
from lingrade.suite.oracle import Call, Oracle

RIGHT, UNDECIDED = 1.0, 0.9  # the latter where only a test can tell
KNOWN_MISTAKE = 0.65


def closeness(reply: Reply, call: Call, oracle: Oracle) -> float:
    """From 0 for an error. `call` is the reference's, on the same input."""
    actual, expected = reply.value, call.case.expected
    if reply.error:
        return 0
    with suppress(Mismatch):
        if call.part is not None:
            actual, expected, _ = select(actual, expected, call.part)
        if agree(actual, expected, oracle.tolerance):
            return RIGHT
        if not call.exact and (verdict := _objected(conform(actual, expected), call, oracle)):
            return verdict
        if isinstance(expected, list) and isinstance(actual, list | tuple):
            is_reordered = sorted(map(repr, actual)) == sorted(map(repr, expected))
            if is_reordered or as_numbers(expected) is None:
                return 0.7 if is_reordered else 0.4 if len(actual) == len(expected) else 0.3
        parts = [_of_part(item, right, oracle.tolerance) for _, item, right in leaves(actual, expected)]
        return min(sum(parts) / max(len(parts), 1), 0.85)
    return 0.1 if actual is None else 0.2


def mark(value: Any) -> str:
    """Equal for results that are equal up to rounding. Empty for those without numbers."""
    numbers = numbers_in(value)
    return f"{mark_of(numbers):.6e}" if numbers.size and (numbers.size > 2 or (numbers % 1).any()) else ""


def _objected(value: Any, call: Call, oracle: Oracle) -> float | None:
    objection = oracle.illustration.objection
    if not is_finite(value) and is_finite(call.case.expected):
        return None
    with suppress(Exception):  # it was not written for this answer
        if objection and call.part is None and objection(value, *call.case.arguments):
            return None
    return UNDECIDED


def _of_part(actual: Any, expected: Any, tolerance: Tolerance) -> float:
    if agree(actual, expected, tolerance):
        return RIGHT
    ours, right = as_numbers(actual), as_numbers(expected)
    if ours is None or right is None:
        return 0.4 if type(actual) is type(expected) else 0.1 if actual is None else 0.2
    ours, right = ours.astype(float), right.astype(float)
    if ours.shape != right.shape:
        is_rearranged = ours.size == right.size and agree(np.sort(ours, None), np.sort(right, None), tolerance)
        return 0.7 if is_rearranged else 0.3 if ours.ndim == right.ndim else 0.25
    if not np.isfinite(ours).all():
        return 0.3
    ratios = np.abs(ours[right != 0] / right[right != 0])
    is_multiple = ratios.size > 1 and ratios.min() > 0 and np.ptp(ratios) < 1e-5 * ratios.min()
    if is_multiple or (ratios.size == 1 and right.max() % 1 and _is_simple(ratios[0])):
        return 0.7
    return 0.4 + 0.25 * float(np.mean(np.abs(ours - right) <= 1e-5 * np.abs(right) + 1e-8))


def _is_simple(ratio: float) -> bool:
    """A whole number or its inverse, give or take a factor of 2."""
    larger = max(ratio, 1 / ratio) if ratio else 0
    return 0 < larger < 1e4 and abs(2 * larger - round(2 * larger)) < 1e-6 * larger
