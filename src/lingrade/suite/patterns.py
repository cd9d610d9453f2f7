"""Kinds of error that can happen in any exercise, recognised from the answers alone."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from lingrade.config import Tolerance
from lingrade.sandbox import codec
from lingrade.suite.bounds import OutOfTime, bounded
from lingrade.suite.compare import Mismatch, agree, as_numbers, is_telling, leaves, numbers_in
from lingrade.suite.oracle import Call, Oracle, run_locally
from lingrade.suite.raised import explain_raised

# Of one part of the answer: for each call, the student's array and the right one.
_Pairs = list[tuple[np.ndarray, np.ndarray]]
_LARGEST_TYPED_SIZE = 4  # a hard-coded size comes from a worked example, and those are small


def general_diagnosis(calls: Sequence[Call], oracle: Oracle) -> str | None:
    if all(call.reply.value is None and not call.reply.error for call in calls):
        return "Your function returns None. It needs a `return` on every path; printing a value does not return it."
    raised = [call for call in calls if call.reply.error]
    if raised and (found := explain_raised(raised, _sizes(raised, oracle))):
        return found
    exact = list({call.case: call for call in calls if call.exact}.values())
    if found := _not_finite(calls, oracle):
        return found
    if all(_is_right(call, oracle) for call in exact):
        return None
    if not any(call.reply.error for call in exact):
        for pattern in (_wrong_parts, _swapped_arguments):
            if found := pattern(exact, oracle):
                return found
    return _one_size(exact, oracle)


def _is_right(call: Call, oracle: Oracle) -> bool:
    return not call.reply.error and agree(call.reply.value, call.case.expected, oracle.tolerance)


def _not_finite(calls: Sequence[Call], oracle: Oracle) -> str | None:
    broken = [
        call
        for call in calls
        if np.isfinite(numbers_in(call.case.expected)).all() and not np.isfinite(numbers_in(call.reply.value)).all()
    ]
    others = [call for call in calls if call.exact and not any(call is other for other in broken)]
    if broken and others and all(_is_right(call, oracle) for call in others):
        return (
            "Your function is right on ordinary input, but gives NaN or infinity on extreme input. Look for an `exp` "
            "that overflows, the log of 0, a division by 0, or the root of a number just below 0."
        )
    return None


def _wrong_parts(calls: Sequence[Call], oracle: Oracle) -> str | None:
    """Each part of the answer is right, or stands in one simple relation to the right one."""
    parts: dict[str, _Pairs] = defaultdict(list)
    try:
        for call in calls:
            for label, actual, expected in leaves(call.reply.value, call.case.expected):
                if (array := as_numbers(actual)) is None or (right := as_numbers(expected)) is None:
                    return None
                parts[label].append((array.astype(float), right.astype(float)))
    except Mismatch:
        return None
    if any(len(pairs) != len(calls) for pairs in parts.values()):
        return None
    holds = partial(_holds, oracle.tolerance)
    wrong = {label: pairs for label, pairs in parts.items() if not holds(pairs)}
    if len(wrong) == 2:
        (first, ones), (second, others) = wrong.items()
        both = zip(ones + others, others + ones, strict=True)
        if holds([(actual, expected) for (actual, _), (_, expected) in both]):
            return f"The right values are there, but {first} and {second} have changed places."
    sizes = _sizes(calls, oracle)
    relations = {label: next(_relations(pairs, sizes, holds), None) for label, pairs in wrong.items()}
    if not relations or None in relations.values():
        return None
    return " ".join(f"{label[0].upper()}{label[1:]} {relation}." for label, relation in relations.items())


def _holds(tolerance: Tolerance, pairs: _Pairs) -> bool:
    return all(agree(actual, expected, tolerance) for actual, expected in pairs)


def _relations(pairs: _Pairs, sizes: dict[str, list[int]], holds: Callable[[_Pairs], bool]) -> Iterator[str]:
    if holds([(actual.T, expected) for actual, expected in pairs]):
        yield "is transposed: its rows should be its columns"
    if holds([(actual.ravel(), expected.ravel()) for actual, expected in pairs]):
        actual, expected = next(pair for pair in pairs if pair[0].shape != pair[1].shape)
        wanted = f"have shape {expected.shape}" if expected.ndim else "be a single number"
        yield f"has the right values in the wrong shape: {actual.shape}, where it should {wanted}"
    if any(actual.shape != expected.shape for actual, expected in pairs):
        return
    actuals, rights = (np.concatenate([pair[side].ravel() for pair in pairs]) for side in (0, 1))
    # Any one number is a multiple of any other, and a constant answer is no multiple of anything.
    if len(np.unique(rights[rights != 0])) < 2 or not np.isfinite(actuals).all() or np.ptp(actuals) == 0:
        return
    if holds([(-actual, expected) for actual, expected in pairs]):
        yield "has the right size but the wrong sign. Look for a subtraction or comparison the wrong way round"
    factor = float(actuals @ rights / (rights @ rights))
    if factor and holds([(actual / factor, expected) for actual, expected in pairs]):
        yield f"is always {_factor(factor)} times what it should be. Check the constants in the formula"
    for what, counts in sizes.items():
        n = np.array(counts, float)
        for scales, words in (
            (n, "is too large by a factor equal to {}. Look for a sum where a mean belongs"),
            (1 / n, "is too small by a factor equal to {}. Look for a mean where a sum belongs"),
            (n / (n - 1), "is n / (n - 1) times what it should be, where n is {}. Divide by n, not by n - 1"),
        ):
            if holds([(actual / scale, expected) for (actual, expected), scale in zip(pairs, scales, strict=True)]):
                yield words.format(what)
    offset = float(np.mean(actuals - rights))
    if holds([(actual - offset, expected) for actual, expected in pairs]):
        yield f"is always {abs(offset):.4g} too {'large' if offset > 0 else 'small'}"
    for digits in range(5):
        if np.abs(actuals - rights.round(digits)).max() < 1e-12:
            yield f"is rounded to {digits} decimals. Return the full value, and round only to print"


def _factor(factor: float) -> str:
    simple = Fraction(factor).limit_denominator(10)
    return str(simple) if abs(float(simple) / factor - 1) < 1e-4 else f"{factor:.4g}"


def _sizes(calls: Sequence[Call], oracle: Oracle) -> dict[str, list[int]]:
    """The length of each axis of each argument, in every call."""
    sizes = defaultdict(list)
    for call in calls:
        for name, value in zip(oracle.signature.parameters, codec.decode(call.case.arguments), strict=False):
            if isinstance(value, np.ndarray) and value.ndim in (1, 2):
                axes = ["the length"] if value.ndim == 1 else ["the number of rows", "the number of columns"]
                for axis, size in zip(axes, value.shape, strict=True):
                    sizes[f"{axis} of `{name}`"].append(size)
    return {what: counts for what, counts in sizes.items() if len(counts) == len(calls)}


def _swapped_arguments(calls: Sequence[Call], oracle: Oracle) -> str | None:
    def form(argument: Any) -> object:
        value = codec.decode(argument)
        return type(value), np.ndim(value) if isinstance(value, np.ndarray) else 0

    def fits(call: Call, i: int, j: int) -> bool:
        arguments = list(call.case.arguments)
        if max(i, j) >= len(arguments) or form(arguments[i]) != form(arguments[j]):
            return False
        arguments[i], arguments[j] = arguments[j], arguments[i]
        try:
            with bounded(seconds=1, memory_mb=256):
                swapped = run_locally(oracle.reference, arguments)
        except OutOfTime:
            return False
        return not swapped.error and agree(call.reply.value, swapped.value, oracle.tolerance)

    if not any(is_telling(call.reply.value) for call in calls):
        return None
    for (i, first), (j, second) in combinations(enumerate(oracle.signature.parameters), 2):
        if all(fits(call, i, j) for call in calls):
            return f"Your function would be right if `{first}` and `{second}` changed places. Check which is which."
    return None


def _one_size(calls: Sequence[Call], oracle: Oracle) -> str | None:
    right = [_is_right(call, oracle) for call in calls]
    # A few labels or counts are often right by luck.
    whole = not any(ok and (numbers_in(call.case.expected) % 1).any() for call, ok in zip(calls, right, strict=True))
    if whole and sum(right) < 3:
        return None
    for what, counts in _sizes(calls, oracle).items():
        good = [size for size, ok in zip(counts, right, strict=True) if ok]
        bad = {size for size, ok in zip(counts, right, strict=True) if not ok}
        # One right answer may owe nothing to its size, unless that size is 1.
        convincing = len(bad) >= 2 and (len(good) >= 2 or good == [1])
        if convincing and len(set(good)) == 1 and good[0] not in bad and good[0] <= _LARGEST_TYPED_SIZE:
            hint = "Look at how it combines several." if good[0] == 1 else "Look for a size or an index that is fixed."
            return f"Your function is right when {what} is {good[0]}, and wrong for every other size tried. {hint}"
    return None
