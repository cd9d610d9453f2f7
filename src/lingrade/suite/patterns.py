"""Kinds of error that can happen in any exercise, recognised from the answers alone."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import combinations, islice, product
from typing import Any, NamedTuple

import numpy as np

from lingrade.common.text import count, sentence
from lingrade.config import Tolerance
from lingrade.sandbox.process import Stopped
from lingrade.sandbox.script import Script
from lingrade.sandbox.tables import is_table
from lingrade.suite.bounds import OutOfTime, bounded
from lingrade.suite.compare import RESULT, ROUNDING, Mismatch, agree, as_numbers, is_finite, is_telling, leaves
from lingrade.suite.compare.tables import numbers_of
from lingrade.suite.oracle import Answer, Call, Case, Oracle, encoded
from lingrade.suite.raised import explain_raised

# Of one part of the answer: for each call, the student's array and the right one.
_Pairs = list[tuple[np.ndarray, np.ndarray]]
_LARGEST_TYPED_SIZE = 4  # a hard-coded size comes from a worked example, and those are small
_TYPED_NUMBERS = (*range(11), 20, 50, 100, 1000, 0.5, 0.2, 0.1, 0.05, 0.01, 0.001, 0.0001)
_MOST_DECIMALS = 8
_FEWEST_INPUTS, _MOST_INPUTS = 4, 12  # on which to confirm that an answer is right for one size


class Pattern(NamedTuple):
    words: str
    slips: int | None = None  # between the answer and a right one, where the pattern accounts for all that is wrong


def general_diagnosis(calls: Sequence[Call], oracle: Oracle, answer: Answer) -> Pattern | None:
    if oracle.kind != "function" or any(len(call.case.script.steps) > 1 for call in calls):
        return _of_a_value(calls, oracle)
    if all(call.reply.value is None and not call.reply.error for call in calls):
        return Pattern(
            "Your function returns None. It needs a `return` on every path; printing a value does not return it."
        )
    raised = [call for call in calls if call.reply.error]
    found = _symptom(explain_raised(raised, _sizes(raised)) if raised else None) or _symptom(_not_finite(calls, oracle))
    exact = _compared(calls)
    if found or all(oracle.accepts(call.case, call.reply) for call in exact):
        return found
    if not any(call.reply.error for call in exact):
        found = simple_relation(exact, oracle) or _swapped_arguments(exact, oracle) or _fixed_argument(exact, oracle)
    return found or _symptom(_one_size(exact, oracle, answer))


def _symptom(words: str | None) -> Pattern | None:
    return Pattern(words) if words else None


def _of_a_value(calls: Sequence[Call], oracle: Oracle) -> Pattern | None:
    """For a variable, or for the one method or attribute of an object that is wrong."""
    raised = [call for call in calls if call.reply.error]
    if raised:
        return _symptom(explain_raised(raised, {}))
    exact = _compared(calls)
    wrong = {oracle.label(call.case.script) for call in exact if not oracle.accepts(call.case, call.reply)}
    if len(wrong) != 1:
        return None
    (label,) = wrong
    own = [call for call in exact if oracle.label(call.case.script) == label]
    as_released = [call for call in own if not call.case.script.data and oracle.accepts(call.case, call.reply)]
    is_fixed = as_released and all(oracle.are_alike(call.reply, as_released[0].reply) for call in own)
    if oracle.kind == "variable" and is_fixed:
        return Pattern(
            f"{label} is right for the data that you were given, but stays the same on other data. "
            "Work it out in code, rather than typing it in."
        )
    found = simple_relation(own, oracle)
    return found and found._replace(words=found.words.replace(sentence(RESULT), sentence(label)))


def rounding(calls: Sequence[Call], oracle: Oracle) -> Pattern | None:
    """Says that the answer is rounded, or is not, if that is all that is wrong."""
    wrong = _wrong_pairs(_compared(calls), oracle)
    if not wrong:
        return None
    label = next(iter(wrong)) if len(wrong) == 1 else RESULT
    pairs = [pair for each in wrong.values() for pair in each]
    is_variable = oracle.kind == "variable"
    label = label.replace(RESULT, f"`{oracle.name}`") if is_variable else label
    if digits := _decimals([(expected, actual) for actual, expected in pairs], is_variable):
        return _in_words({label: f"is not rounded. It should have {count(digits, 'decimal')}"})
    rounded = _rounded(pairs, is_variable)
    found = _in_words({label: rounded.replace("Return", "Keep") if rounded and is_variable else rounded})
    actuals, rights = _flat(pairs) if found else (np.empty(0), np.empty(0))
    could_be_guessed = actuals.size < _FEWEST_INPUTS and not np.allclose(actuals, rights, rtol=0.01)
    return _symptom(found.words) if found and could_be_guessed else found


def _compared(calls: Sequence[Call]) -> list[Call]:
    """Those that were compared with the reference, one for each input."""
    return list({call.case: call for call in calls if call.exact}.values())


def _not_finite(calls: Sequence[Call], oracle: Oracle) -> str | None:
    broken = [call for call in calls if is_finite(call.case.expected) and not is_finite(call.reply.value)]
    others = [call for call in calls if call.exact and not any(call is other for other in broken)]
    if broken and others and all(oracle.accepts(call.case, call.reply) for call in others):
        return (
            "Your function gives NaN or infinity on some inputs, and is right on the others. Look for an `exp` that "
            "overflows, the log of 0, a division by 0, or the root of a number below 0."
        )
    return None


def _wrong_pairs(calls: Sequence[Call], oracle: Oracle) -> dict[str, _Pairs]:
    """For each part of the answer that is wrong. Nothing, unless every answer has all its parts, as numbers."""
    parts: dict[str, _Pairs] = defaultdict(list)
    try:
        for call in calls:
            for label, actual, expected in leaves(call.reply.value, call.case.expected):
                if is_table(expected):
                    array, right = numbers_of(actual, expected)
                else:
                    array, right = as_numbers(actual.to_numpy() if is_table(actual) else actual), as_numbers(expected)
                if array is None or right is None:
                    return {}
                parts[label].append((array.astype(float), right.astype(float)))
    except Mismatch:
        return {}
    if any(len(pairs) != len(calls) for pairs in parts.values()):
        return {}
    return {label: pairs for label, pairs in parts.items() if not _holds(oracle.tolerance, pairs)}


def simple_relation(calls: Sequence[Call], oracle: Oracle) -> Pattern | None:
    """Each part of the answer is right, or stands in one simple relation to the right one."""
    calls = _compared(calls)
    wrong = _wrong_pairs(calls, oracle)
    holds = partial(_holds, oracle.tolerance)
    if len(wrong) == 2:
        (first, ones), (second, others) = wrong.items()
        both = zip(ones + others, others + ones, strict=True)
        if holds([(actual, expected) for (actual, _), (_, expected) in both]):
            return Pattern(f"The right values are there, but {first} and {second} have changed places.", 1)
    sizes = _sizes(calls)
    return _in_words({label: next(_relations(pairs, sizes, holds), None) for label, pairs in wrong.items()})


def _in_words(relations: dict[str, str | None]) -> Pattern | None:
    if not relations or None in relations.values():
        return None
    # One slip may show in several parts, each with a number of its own. A negative factor is also a wrong sign.
    kinds = {re.sub(r"\d[^a-z]*", "", f"{relation}") for relation in relations.values()}
    slips = len(kinds) + any("always -" in kind for kind in kinds)
    return Pattern(" ".join(f"{sentence(label)} {relation}." for label, relation in relations.items()), slips)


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
    rounded = _rounded(pairs)
    if rounded:
        yield rounded
    actuals, rights = _flat(pairs)
    # Any one number is a multiple of any other, and a constant answer is no multiple of anything.
    if len(np.unique(rights[rights != 0])) < 2 or not np.isfinite(actuals).all() or np.ptp(actuals) == 0:
        return
    if holds([(-actual, expected) for actual, expected in pairs]):
        yield "has the right size but the wrong sign. Look for a subtraction or comparison the wrong way round"
    errors = actuals - rights

    def accounts_for(fitted: np.ndarray | float) -> bool:
        """Within the tolerance, any small error would pass for a factor near 1, or for a tiny offset."""
        return bool(np.all(np.abs(errors - fitted) <= 0.01 * np.abs(fitted) + _noise(rights)))

    factor = float(actuals @ rights / (rights @ rights))
    if factor and accounts_for((factor - 1) * rights) and holds([(actual / factor, right) for actual, right in pairs]):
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
    offset = float(np.median(errors))
    if accounts_for(offset) and holds([(actual - offset, expected) for actual, expected in pairs]):
        yield f"is always {abs(offset):.4g} too {'large' if offset > 0 else 'small'}"


def _flat(pairs: _Pairs) -> tuple[np.ndarray, np.ndarray]:
    actuals, rights = zip(*pairs, strict=True)
    return np.concatenate(actuals, axis=None), np.concatenate(rights, axis=None)


def _noise(rights: np.ndarray) -> np.ndarray:
    return np.asarray(ROUNDING.relative * np.abs(rights) + ROUNDING.absolute)


def _rounded(pairs: _Pairs, is_one_value: bool = False) -> str | None:
    digits = _decimals(pairs, is_one_value)
    places = count(digits, "decimal") if digits else "whole numbers"
    return None if digits is None else f"is rounded to {places}. Return the full value, and round only to print"


def _decimals(pairs: _Pairs, is_one_value: bool) -> int | None:
    """To how many the first of each pair is the second, rounded."""
    if any(actual.shape != expected.shape for actual, expected in pairs):
        return None
    actuals, rights = _flat(pairs)
    are_few = len(np.unique(actuals)) < 3  # a constant or a class can be the nearest whole number by chance
    if are_few and not (is_one_value and (actuals % 1).any()):
        return None
    for digits in range(_MOST_DECIMALS + 1):
        on_the_grid = np.allclose(actuals, actuals.round(digits), rtol=1e-14, atol=0)
        if on_the_grid and np.all(np.abs(actuals - rights) <= 0.5 * 10.0**-digits + _noise(rights)):
            return digits
    return None


def _factor(factor: float) -> str:
    if abs(factor - 1) < 0.01:
        return f"1 {'+' if factor > 1 else '-'} {abs(factor - 1):.2g}"
    simple = Fraction(factor).limit_denominator(10)
    return str(simple) if abs(float(simple) / factor - 1) < 1e-4 else f"{factor:.4g}"


def _sizes(calls: Sequence[Call]) -> dict[str, list[int]]:
    """The length of each axis of each argument, in every call."""
    return {what: counts for what, (_, _, counts) in _axes(calls).items()}


def _axes(calls: Sequence[Call]) -> dict[str, tuple[int, int, list[int]]]:
    """For each axis of each argument: the argument's position, the axis, and its length in every call."""
    found: dict[str, tuple[int, int, list[int]]] = {}
    for call in calls:
        given = zip(call.case.script.parameters, call.case.arguments, strict=True)
        for position, (name, value) in enumerate(given):
            if isinstance(value, np.ndarray) and value.ndim in (1, 2):
                words = ["the length"] if value.ndim == 1 else ["the number of rows", "the number of columns"]
                for axis, size in enumerate(value.shape):
                    found.setdefault(f"{words[axis]} of `{name}`", (position, axis, []))[2].append(size)
    return {what: axis for what, axis in found.items() if len(axis[2]) == len(calls)}


def _by_reference(oracle: Oracle, script: Script) -> Any:
    """The reference's answer to an input that no test made. None where it has no finite one."""
    try:
        with bounded(seconds=1, memory_mb=256):
            value = oracle.reply_of(None, script).value
    except OutOfTime:
        return None
    return value if is_finite(value) else None


def _is_answer(call: Call, expected: Any, oracle: Oracle) -> bool:
    return expected is not None and agree(call.reply.value, expected, oracle.tolerance)


@lru_cache(maxsize=2000)  # the whole class is tried on the same few
def _right_if_swapped(oracle: Oracle, case: Case, i: int, j: int) -> Any:
    def form(value: Any) -> object:
        return type(value), np.ndim(value) if isinstance(value, np.ndarray) else 0

    arguments = case.arguments
    if max(i, j) >= len(arguments) or form(arguments[i]) != form(arguments[j]):
        return None
    arguments[i], arguments[j] = arguments[j], arguments[i]
    return _by_reference(oracle, case.script.given(encoded(arguments)))


@lru_cache(maxsize=2000)
def _right_if_fixed(oracle: Oracle, case: Case, i: int, number: float) -> Any:
    arguments = case.arguments
    if i >= len(arguments) or not isinstance(arguments[i], int | float | np.number):
        return None
    return _by_reference(oracle, case.script.given(encoded([*arguments[:i], number, *arguments[i + 1 :]])))


def _swapped_arguments(calls: Sequence[Call], oracle: Oracle) -> Pattern | None:
    if not any(is_telling(call.reply.value) for call in calls):
        return None
    for (i, first), (j, second) in combinations(enumerate(oracle.signature.parameters), 2):
        if all(_is_answer(call, _right_if_swapped(oracle, call.case, i, j), oracle) for call in calls):
            words = f"Your function would be right if `{first}` and `{second}` changed places. Check which is which."
            return Pattern(words, 1)
    return None


def _fixed_argument(calls: Sequence[Call], oracle: Oracle) -> Pattern | None:
    """One number is used in place of an argument, and nothing else is wrong."""

    def fits(call: Call, i: int, number: float) -> bool:
        return _is_answer(call, _right_if_fixed(oracle, call.case, i, number), oracle)

    wrong = [call for call in calls if not oracle.accepts(call.case, call.reply)]
    if len(wrong) < 2 or not any(is_telling(call.reply.value) for call in wrong):  # nothing at all has many causes
        return None
    for i, name in enumerate(oracle.signature.parameters):
        fitting = [number for number in _TYPED_NUMBERS if all(fits(call, i, number) for call in (*wrong, *calls))]
        if len(fitting) == 1:
            return Pattern(
                f"Your function answers as if `{name}` were always {fitting[0]}. "
                f"Is the value that it is given for `{name}` left out, or overwritten?",
                1,
            )
    return None


def _one_size(calls: Sequence[Call], oracle: Oracle, answer: Answer) -> str | None:
    """The answer is right for one small length of an axis, and for no other."""
    right = [oracle.accepts(call.case, call.reply) for call in calls]
    wrong = [call for call, ok in zip(calls, right, strict=True) if not ok]
    axes = _axes(calls)
    for what, (_, _, counts) in axes.items():
        good = {size for size, ok in zip(counts, right, strict=True) if ok}
        bad = {size for size, ok in zip(counts, right, strict=True) if not ok}
        if len(good) != 1 or len(bad) < 2 or good & bad or min(good) > _LARGEST_TYPED_SIZE:
            continue
        (size,) = good
        alike = [(position, axis) for position, axis, others in axes.values() if others == counts]
        if _is_right_on(_cut_down(wrong, alike, size), oracle, answer):
            hint = "Look at how it combines several." if size == 1 else "Look for a size or an index that is fixed."
            return f"Your function is right when {what} is {size}, and wrong for every other size tried. {hint}"
    return None


def _cut_down(calls: Sequence[Call], axes: list[tuple[int, int]], size: int) -> Iterator[Script]:
    """Their arguments with `size` entries along these axes: the first of each call, then those one further on."""
    for start, call in product(range(_MOST_INPUTS), calls):
        arguments = call.case.arguments
        if all(start + size <= arguments[position].shape[axis] for position, axis in axes):
            for position, axis in axes:
                arguments[position] = arguments[position].take(range(start, start + size), axis)
            yield call.case.script.given(encoded(arguments))


def _is_right_on(inputs: Iterator[Script], oracle: Oracle, answer: Answer) -> bool:
    """The tests have few inputs of any one size, and an answer can be right on those by luck."""
    cases = [(script, _by_reference(oracle, script)) for script in islice(inputs, _MOST_INPUTS)]
    cases = [(script, expected) for script, expected in cases if expected is not None]
    agreements = (agree(answer(script).value, expected, oracle.tolerance) for script, expected in cases)
    try:
        return len(cases) >= _FEWEST_INPUTS and all(agreements)
    except Stopped:
        return False
