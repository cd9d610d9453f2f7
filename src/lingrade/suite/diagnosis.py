"""Naming the mistake in a wrong answer. A wrong explanation is worse than none, so it must fit every input tried."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from lingrade.sandbox.replies import Reply
from lingrade.suite.catalogue import Variant
from lingrade.suite.compare import Mismatch, agree, as_numbers, conform, is_finite, is_telling, leaves
from lingrade.suite.kinship import is_near_a_right_answer, pairs_giving
from lingrade.suite.oracle import Call, Case, Oracle
from lingrade.suite.patterns import Pattern, general_diagnosis, rounding, simple_relation
from lingrade.suite.trial import Failed, Trial

_SLIPS = {"one slip": 1, "two slips": 2, "none": None}


@dataclass(frozen=True)
class Diagnosis:
    words: str
    mistakes: tuple[Variant, ...] = ()  # the one or two known ones that it names
    slips: int | None = None  # between the answer and a right one. None if it is more than slips, or is not known
    is_whole: bool = False  # those mistakes are all that is wrong


def diagnose(trial: Trial, reference_calls: Sequence[Call], said: Sequence[str] = ()) -> Diagnosis | None:
    """`said` are the failed tests' messages. One that is a known mistake's explanation names that mistake."""
    # A test stops at its first failure. The inputs that it did not reach are evidence too.
    for call in reference_calls:
        if not any(call.case.script.key == made.case.script.key for made in trial.calls):
            with suppress(Failed):
                trial.test = call.test
                trial.call(call.case, call.exact)
            if trial.stopped:
                return None
    oracle, calls = trial.oracle, trial.distinct_calls
    with np.errstate(all="ignore"):
        is_evidence = any(is_telling(call.reply.value) for call in calls)
        found = known_in(calls, oracle) if is_evidence else None
        for message in said:
            named = [each for each in oracle.mistakes if each.explanation == message]
            found = found or _named(named, oracle, calls, is_whole=all(each.credit for each in named))
        if is_evidence:
            # A rounded answer is near enough to many things that a recogniser looks for.
            found = found or _general(rounding(calls, oracle)) or _recognised(calls, oracle)
        return found or _general(general_diagnosis(calls, oracle, trial.answer))


def known_in(calls: Sequence[Call], oracle: Oracle) -> Diagnosis | None:
    """The known mistake that behaves as the answer does in these calls, or else the two that do so together."""
    alike = [each for each in oracle.mistakes if behaves_like(partial(oracle.outcome, variant=each), calls, oracle)]
    return _named(alike, oracle, calls) if alike else _two_together(calls, oracle)


def _general(pattern: Pattern | None) -> Diagnosis | None:
    return Diagnosis(pattern.words, (), pattern.slips) if pattern else None


def _recognised(calls: Sequence[Call], oracle: Oracle) -> Diagnosis | None:
    mistakes = [each for each in oracle.mistakes if is_recognised(each, calls, oracle)]
    found = _named(mistakes, oracle, calls, is_whole=any(_pins_down(each, calls, oracle) for each in mistakes))
    # A recogniser sees its mistake also where there is a further one, such as a missing guard.
    is_worse = found and any(_is_broken(c.reply) > _is_broken(oracle.outcome(c.case, mistakes[0])) for c in calls)
    return replace(found, slips=found.slips + 1) if found and found.slips and is_worse else found


def _pins_down(mistake: Variant, calls: Sequence[Call], oracle: Oracle) -> bool:
    """Whether its recogniser fixes the value of each wrong part. One that sees only a symptom fits nonsense too."""
    values = [call for call in calls if not _is_broken(call.reply)]
    with suppress(Mismatch):
        parts = [[*leaves(call.reply.value, call.case.expected)] for call in values]
        wrong = {
            n for each in parts for n, (_, item, right) in enumerate(each) if not agree(item, right, oracle.tolerance)
        }
        disturbed = ([replace(call, reply=_disturbed(call, position)) for call in values] for position in wrong)
        return not any(
            all(
                _shows_in(mistake, call.case, call.reply.value)
                for call in each
                if not call.exact or not oracle.accepts(call.case, call.reply)
            )
            for each in disturbed
        )
    return False


def _disturbed(call: Call, position: int) -> Reply:
    """With other numbers in one part of the result."""
    value, is_record = call.reply.value, isinstance(call.case.expected, tuple | dict)
    parts = dict(value) if isinstance(value, dict) else dict(enumerate(value if is_record else [value]))
    for key in list(parts)[position : position + 1]:
        if (numbers := as_numbers(parts[key])) is not None:
            factors = 1.3 + 0.2 * (np.arange(numbers.size) % 3).reshape(numbers.shape)
            parts[key] = numbers * factors + 0.1 if numbers.dtype.kind == "f" else numbers + 1
    return Reply(token="", value=parts if isinstance(value, dict) else tuple(parts.values()) if is_record else parts[0])


def _named(
    mistakes: Sequence[Variant], oracle: Oracle, calls: Sequence[Call], is_whole: bool = True
) -> Diagnosis | None:
    """If they all have the same explanation."""
    if len({each.explanation for each in mistakes}) != 1:
        return None
    slips = _fewest([_slips_in(each, oracle, calls) for each in mistakes], mistakes) if is_whole else None
    return Diagnosis(mistakes[0].explanation or "", (mistakes[0],), slips, is_whole)


def _fewest(slips: list[int | None], mistakes: Iterable[Variant]) -> int | None:
    """Of readings that the outputs cannot tell apart the kindest counts, unless an author has ruled credit out."""
    return None if any(each.credit == "none" for each in mistakes) else min(filter(None, slips), default=None)


def _is_broken(reply: Reply) -> bool:
    return bool(reply.error) or not is_finite(reply.value)


def _slips_in(mistake: Variant, oracle: Oracle, calls: Sequence[Call]) -> int | None:
    """As its author says; or else one if its code is nearly right, or as many as the general patterns see."""
    if mistake.credit:
        return _SLIPS[mistake.credit]
    if is_near_a_right_answer(oracle, mistake):
        return 1
    own = [replace(call, reply=oracle.outcome(call.case, mistake)) for call in calls]
    pattern = rounding(own, oracle) or simple_relation(own, oracle)
    return pattern.slips if pattern else None


def _two_together(calls: Sequence[Call], oracle: Oracle) -> Diagnosis | None:
    wrong = [call for call in calls if not oracle.accepts(call.case, call.reply)]
    if len(oracle.mistakes) < 2 or not wrong:
        return None
    # Sifted on one input, and the same for most of a class, so that each pair runs only once for all of them.
    sieve = min(wrong, key=lambda call: (not call.exact, _is_broken(call.reply), len(call.case.script.text) < 200))
    possible = pairs_giving(sieve.reply, sieve.case, oracle)
    matching = [pair.mistakes for pair in possible if behaves_like(pair.outcome, calls, oracle)]
    if len({frozenset(each.explanation for each in two) for two in matching}) != 1:
        return None
    one, other = matching[0]
    slips = [_slips_in(one, oracle, calls), _slips_in(other, oracle, calls)]
    words = f"There are two mistakes. (1) {one.explanation} (2) {other.explanation}"
    return Diagnosis(words, (one, other), sum(filter(None, slips)) if all(slips) else None, is_whole=True)


def behaves_like(outcome: Callable[[Case], Reply], calls: Sequence[Call], oracle: Oracle) -> bool:
    """`outcome` gives a mistake's reply."""
    evidence = []
    some_exact = any(call.exact for call in calls)
    for call in calls:
        student, mistaken = call.reply, outcome(call.case)
        if not oracle.are_alike(student, mistaken):
            # Where the statement leaves a choice, the two may have chosen differently.
            had_a_choice = some_exact and not call.exact and not (student.error or mistaken.error)
            if not had_a_choice or is_finite(student.value) != is_finite(mistaken.value):
                return False
            if is_finite(student.value):
                continue
        evidence.append((call.case, mistaken))
    return any(_exposes(case, mistaken, oracle) for case, mistaken in evidence)


def _exposes(case: Case, mistaken: Reply, oracle: Oracle) -> bool:
    return case.is_known and not agree(mistaken.value, case.expected, oracle.tolerance)


def is_recognised(mistake: Variant, calls: Sequence[Call], oracle: Oracle) -> bool:
    """Whether the mistake's `recognise` sees it in every answer that is not known to be right."""
    if mistake.recognise is None:
        return False
    tolerance = oracle.tolerance
    suspect = [call for call in calls if not (call.exact and agree(call.reply.value, call.case.expected, tolerance))]
    if not all(_shows_in(mistake, call.case, call.reply.value) for call in suspect):
        return False
    if all(_shows_in(mistake, call.case, call.case.expected) for call in suspect):
        return False
    # An answer that is right on most inputs where the mistake is wrong resembles it on the others by chance.
    exposing = {
        call.case for call in calls if call.exact and _exposes(call.case, oracle.outcome(call.case, mistake), oracle)
    }
    return 2 * len(exposing & {call.case for call in suspect}) >= len(exposing)


def _shows_in(mistake: Variant, case: Case, answer: Any) -> bool:
    with suppress(Mismatch):
        answer = conform(answer, case.expected)
    try:
        return bool(mistake.recognise and mistake.recognise(answer, *case.arguments))
    except Exception:  # it was not written for this form of answer
        return False
