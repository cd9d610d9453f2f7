"""A small input on which a wrong answer fails in the same way as it failed the tests."""

import marshal
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from lingrade.common.text import sentence
from lingrade.grading.evidence.literal import SEED, can_be_written, script_source, shown
from lingrade.grading.evidence.shrink import Arguments, shape_of, shrink
from lingrade.records.results import Example
from lingrade.sandbox.plots import Plot
from lingrade.sandbox.replies import Reply
from lingrade.sandbox.script import Script, Step, frozen
from lingrade.sandbox.tables import is_sparse, is_table
from lingrade.suite.bounds import OutOfTime, bounded
from lingrade.suite.catalogue import Variant
from lingrade.suite.compare import Mismatch, agree, conform, describe, is_finite
from lingrade.suite.illustration import Illustration
from lingrade.suite.oracle import Answer, Call, Case, Oracle, arguments_of, encoded

MOST_NUMBERS = 40  # in the input of an example that a person can follow
_MOST_STARTS, _MOST_CALLS = 3, 150


@dataclass(frozen=True)
class _Failure:
    kind: str
    remark: str = ""


class ExampleSearch:
    """`answer` is the student's as it was judged; `as_written` is what pasting will call."""

    def __init__(self, oracle: Oracle, answer: Answer, as_written: Answer) -> None:
        self._oracle = oracle
        self.answer, self._as_written = answer, as_written
        self._calls_left = _MOST_CALLS

    def find(self, calls: Sequence[Call], reference_calls: Sequence[Call], diagnosis: str | None) -> Example | None:
        named = [mistake for mistake in self._oracle.mistakes if mistake.explanation == diagnosis]
        calls = [call for call in calls if not call.case.script.data and can_be_written(call.case.arguments)]
        failing = list({call.case: call for call in calls if self._failure(call.case, call.reply, call.exact)}.values())
        # After the first failure the smallest, in case that one will not shrink far enough.
        failing[1:] = sorted(failing[1:], key=lambda call: size_of(call.case.arguments))
        for call in failing[:_MOST_STARTS]:
            mistakes = [
                mistake
                for mistake in named
                if self._oracle.are_alike(call.reply, self._oracle.outcome(call.case, mistake))
            ]
            alike = (
                each.case for each in reference_calls if each.case.script.parameters == call.case.script.parameters
            )
            usual = [case.arguments for case in alike] or [call.case.arguments]
            example = self._shrunk_from(call, usual, mistakes)
            if example:
                return example
        return None

    def _shrunk_from(self, call: Call, usual: list[Arguments], mistakes: list[Variant]) -> Example | None:
        original = self._failure(call.case, call.reply, call.exact)

        def still_fails(arguments: Arguments) -> bool:
            case = covered_case(self._oracle, call, arguments) if self._calls_left > 0 else None
            if not case:
                return False
            self._calls_left -= 1
            reply = self.answer(case.script)
            failure = self._failure(case, reply, call.exact)
            # Otherwise the example could drift to another bug than the one that the page explains.
            shows_it = not mistakes or any(
                self._oracle.are_alike(reply, self._oracle.outcome(case, mistake)) for mistake in mistakes
            )
            return bool(failure and original and failure.kind == original.kind and shows_it)

        start = [
            np.random.default_rng(SEED) if isinstance(value, np.random.Generator) else value
            for value in call.case.arguments
        ]
        arguments = shrink(start, usual, still_fails)
        case = covered_case(self._oracle, call, arguments) if size_of(arguments) <= MOST_NUMBERS else None
        return self._confirmed(case, call.exact) if case else None

    def _confirmed(self, case: Case, exact: bool) -> Example | None:
        judged, pasted = self.answer(case.script), self._as_written(case.script)
        failure = self._failure(case, judged, exact)
        if not failure or not self._failure(case, pasted, exact):
            return None
        digits = next((n for n in (4, 6) if _outcome(judged, case, n) != shown(case.expected, n, case.expected)), 9)
        actual, today = _outcome(judged, case, digits), _outcome(pasted, case, digits)
        return Example(
            call=script_source(self._oracle.name, case.script.steps, case.arguments),
            expected=shown(case.expected, digits, case.expected),
            actual=actual,
            as_written=today if today != actual else "",
            remark=failure.remark,
            one_of_many=not exact,
        )

    def _failure(self, case: Case, reply: Reply, exact: bool) -> _Failure | None:
        if reply.error:
            return _Failure(f"{reply.error.type} {reply.error.cell} {reply.error.line}")
        try:
            value = conform(reply.value, case.expected)
        except Mismatch as mismatch:
            return _Failure(f"form {describe(reply.value).split(' of ')[0]}", sentence(str(mismatch)))
        objection = self._oracle.illustration.objection
        if exact and not agree(value, case.expected, self._oracle.tolerance):
            return _Failure("value" if is_finite(value) else "not finite")
        if objection and not exact and len(case.script.steps) == 1:
            with suppress(Exception), np.errstate(all="ignore"):  # it was not written for this answer
                remark = objection(value, *case.arguments)
                return _Failure("value", remark) if remark else None
        return None


def covered_case(oracle: Oracle, like: Call, arguments: Arguments) -> Case | None:
    """The case for an input that no test made. None if the exercise does not cover it."""
    return _remembered(oracle, like.case.script.steps, frozen(encoded(arguments)), like.exact)


@lru_cache(maxsize=10_000)  # students with like mistakes are led to the same inputs
def _remembered(oracle: Oracle, steps: tuple[Step, ...], arguments: bytes, exact: bool) -> Case | None:
    try:
        with bounded(seconds=5, memory_mb=512), np.errstate(all="ignore"):
            return _covered(oracle, Script(steps, marshal.loads(arguments)), exact)
    except (OutOfTime, Exception):  # none of the course's code was written for this input
        return None


def _covered(oracle: Oracle, script: Script, exact: bool) -> Case | None:
    declared = oracle.illustration if len(script.steps) == 1 else Illustration()
    if declared.is_valid and not declared.is_valid(*arguments_of(script)):
        return None
    case = oracle.new_case(script)
    if not is_finite(case.expected) or isinstance(case.expected, Plot):
        return None
    if not exact:
        return None if declared.objection and declared.objection(case.expected, *case.arguments) else case
    # Where right answers disagree, as on a tie, the exercise does not say what should happen.
    others = (oracle.reply_of(other, case.script) for other in oracle.alternatives)
    return case if all(oracle.accepts(case, other) for other in others) else None


def _outcome(reply: Reply, case: Case, digits: int) -> str:
    return f"{reply.error.type}: {reply.error.message}" if reply.error else shown(reply.value, digits, case.expected)


def size_of(arguments: Arguments) -> int:
    return sum(
        len(value)
        if isinstance(value, dict | set | tuple)
        else math.prod(value.shape)
        if is_table(value) or is_sparse(value)
        else int(np.prod(shape_of(value)))
        for value in arguments
    )
