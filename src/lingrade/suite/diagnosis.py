"""Naming the mistake in a wrong answer. A wrong explanation is worse than none, so it must fit every input tried."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from lingrade.sandbox import codec
from lingrade.sandbox.replies import Reply
from lingrade.suite.catalogue import Variant
from lingrade.suite.check import Failed, Trial
from lingrade.suite.compare import Mismatch, agree, conform, is_telling, numbers_in
from lingrade.suite.oracle import Call, Case, Oracle
from lingrade.suite.patterns import general_diagnosis, rounding


def diagnose(trial: Trial, right_calls: Sequence[Call]) -> str | None:
    # A test stops at its first failure. The inputs that it did not reach are evidence too.
    for call in right_calls:
        if not any(call.case.arguments == made.case.arguments for made in trial.calls):
            with suppress(Failed):
                trial.call(call.case, call.exact)
            if trial.stopped:
                return None
    oracle, calls = trial.oracle, trial.distinct_calls
    with np.errstate(all="ignore"):
        if any(is_telling(call.reply.value) for call in calls):
            # A rounded answer is near enough to many things that a recogniser looks for.
            found = _known(_behaves_like, calls, oracle) or rounding(calls, oracle)
            if found := found or _known(is_recognised, calls, oracle):
                return found
        return general_diagnosis(calls, oracle, trial.answer)


def _known(
    matches: Callable[[Variant, Sequence[Call], Oracle], bool], calls: Sequence[Call], oracle: Oracle
) -> str | None:
    explanations = {mistake.explanation for mistake in oracle.mistakes if matches(mistake, calls, oracle)}
    return explanations.pop() if len(explanations) == 1 else None


def _behaves_like(mistake: Variant, calls: Sequence[Call], oracle: Oracle) -> bool:
    evidence = []
    some_exact = any(call.exact for call in calls)
    for call in calls:
        student, mistaken = call.reply, call.case.outcome(mistake)
        if student.error or mistaken.error:
            alike = bool(student.error and mistaken.error and student.error.type == mistaken.error.type)
        elif not (alike := agree(student.value, mistaken.value, oracle.tolerance)) and some_exact and not call.exact:
            # Where the statement leaves a choice, the two may have chosen differently.
            if _is_finite(student) and _is_finite(mistaken):
                continue
            alike = _is_finite(student) == _is_finite(mistaken)
        if not alike:
            return False
        evidence.append(call.case)
    return not all(agree(case.outcome(mistake).value, case.expected, oracle.tolerance) for case in evidence)


def is_recognised(mistake: Variant, calls: Sequence[Call], oracle: Oracle) -> bool:
    def shows_in(case: Case, answer: Any) -> bool:
        with suppress(Mismatch):
            answer = conform(answer, case.expected)
        try:
            return bool(mistake.recognise and mistake.recognise(answer, *codec.decode(case.arguments)))
        except Exception:  # it was not written for this form of answer
            return False

    if mistake.recognise is None:
        return False
    suspect = [
        call for call in calls if not (call.exact and agree(call.reply.value, call.case.expected, oracle.tolerance))
    ]
    if not all(shows_in(call.case, call.reply.value) for call in suspect):
        return False
    if all(shows_in(call.case, call.case.expected) for call in suspect):
        return False
    # An answer that is right on most inputs where the mistake is wrong resembles it on the others by chance.
    exposing = {
        call.case
        for call in calls
        if call.exact and not agree(call.case.outcome(mistake).value, call.case.expected, oracle.tolerance)
    }
    return 2 * len(exposing & {call.case for call in suspect}) >= len(exposing)


def _is_finite(reply: Reply) -> bool:
    return bool(np.isfinite(numbers_in(reply.value)).all())
