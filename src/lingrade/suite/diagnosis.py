"""Naming the mistake in a wrong answer. A wrong explanation is worse than none, so it must fit every input tried."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from lingrade.suite.catalogue import Variant
from lingrade.suite.compare import Mismatch, agree, conform, is_finite, is_telling
from lingrade.suite.oracle import Call, Case, Oracle
from lingrade.suite.patterns import general_diagnosis, rounding
from lingrade.suite.trial import Failed, Trial

_Matcher = Callable[[Variant, Sequence[Call], Oracle], bool]


def diagnose(trial: Trial, reference_calls: Sequence[Call], said: Sequence[str] = ()) -> str | None:
    """`said` are the failed tests' messages. One that is a known mistake's explanation names that mistake."""
    # A test stops at its first failure. The inputs that it did not reach are evidence too.
    for call in reference_calls:
        if not any(call.case.script.key == made.case.script.key for made in trial.calls):
            with suppress(Failed):
                trial.call(call.case, call.exact)
            if trial.stopped:
                return None
    oracle = trial.oracle
    calls = trial.distinct_calls
    found = None
    with np.errstate(all="ignore"):
        is_evidence = any(is_telling(call.reply.value) for call in calls)
        if is_evidence:
            found = _known(_behaves_like, calls, oracle)
        explanations = {mistake.explanation for mistake in oracle.mistakes}
        found = found or next((message for message in said if message in explanations), None)
        if is_evidence:
            # A rounded answer is near enough to many things that a recogniser looks for.
            found = found or rounding(calls, oracle) or _known(is_recognised, calls, oracle)
        return found or general_diagnosis(calls, oracle, trial.answer)


def _known(matches: _Matcher, calls: Sequence[Call], oracle: Oracle) -> str | None:
    """The explanation of the known mistakes that match, if they all have the same."""
    explanations = {mistake.explanation for mistake in oracle.mistakes if matches(mistake, calls, oracle)}
    return explanations.pop() if len(explanations) == 1 else None


def _behaves_like(mistake: Variant, calls: Sequence[Call], oracle: Oracle) -> bool:
    evidence = []
    some_exact = any(call.exact for call in calls)
    for call in calls:
        student, mistaken = call.reply, oracle.outcome(call.case, mistake)
        if not oracle.are_alike(student, mistaken):
            # Where the statement leaves a choice, the two may have chosen differently.
            had_a_choice = some_exact and not call.exact and not (student.error or mistaken.error)
            if not had_a_choice or is_finite(student.value) != is_finite(mistaken.value):
                return False
            if is_finite(student.value):
                continue
        evidence.append(call.case)
    return any(_exposes(case, mistake, oracle) for case in evidence)


def _exposes(case: Case, mistake: Variant, oracle: Oracle) -> bool:
    return case.is_known and not agree(oracle.outcome(case, mistake).value, case.expected, oracle.tolerance)


def is_recognised(mistake: Variant, calls: Sequence[Call], oracle: Oracle) -> bool:
    """Whether the mistake's `recognise` sees it in every answer that is not known to be right."""

    def shows_in(case: Case, answer: Any) -> bool:
        with suppress(Mismatch):
            answer = conform(answer, case.expected)
        try:
            return bool(mistake.recognise and mistake.recognise(answer, *case.arguments))
        except Exception:  # it was not written for this form of answer
            return False

    if mistake.recognise is None:
        return False
    tolerance = oracle.tolerance
    suspect = [call for call in calls if not (call.exact and agree(call.reply.value, call.case.expected, tolerance))]
    if not all(shows_in(call.case, call.reply.value) for call in suspect):
        return False
    if all(shows_in(call.case, call.case.expected) for call in suspect):
        return False
    # An answer that is right on most inputs where the mistake is wrong resembles it on the others by chance.
    exposing = {call.case for call in calls if call.exact and _exposes(call.case, mistake, oracle)}
    return 2 * len(exposing & {call.case for call in suspect}) >= len(exposing)
